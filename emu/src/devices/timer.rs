//! The frame counter and the calendar.

const SECONDS_PER_DAY: u32 = 86_400;

/// A moment, as the timer's ports give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// The year in the high half, and the day of the year, from 0, in the low half.
    pub date: u32,
    /// The second of the day.
    pub time: u32,
}

impl Default for Clock {
    /// Noon on the first day of 2024.
    fn default() -> Clock {
        Clock { date: 2024 << 16, time: SECONDS_PER_DAY / 2 }
    }
}

impl Clock {
    fn tick(&mut self) {
        self.time = self.time.saturating_add(1);
        if self.time < SECONDS_PER_DAY {
            return;
        }
        self.time = 0;
        let (year, day) = (self.date >> 16, (self.date & 0xFFFF) + 1);
        // The console does not know the 400-year rule.
        let days = 365 + u32::from(year % 4 == 0 && year % 100 != 0);
        self.date = if day < days { year << 16 | day } else { (year + 1) << 16 };
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Timer {
    pub clock: Clock,
    pub frame_counter: u32,
}

impl Timer {
    pub fn begin_frame(&mut self) {
        self.frame_counter = self.frame_counter.wrapping_add(1);
        if self.frame_counter.is_multiple_of(60) {
            self.clock.tick();
        }
    }
}
