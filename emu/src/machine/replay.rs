//! Runs a machine against the events of another, without devices and without frames.

use super::{Machine, Ports, Shortcut, Site};
use crate::cpu::Stop;
use crate::devices::same_write;
use crate::event::Event;
use crate::isa::Port;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplayStop {
    /// Every event matched. The machine may have run on towards its next event, and can go on with the
    /// record's next part.
    Matched,
    /// The machine would make this event instead of the next one in the record. A read has the value 0.
    Differs(Event),
    OutOfFuel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Replay {
    /// How many events matched.
    pub matched: usize,
    pub cycles: u64,
    pub stop: ReplayStop,
    /// The address of the instruction at which the machine stopped.
    pub address: u32,
}

struct Player<'a> {
    rest: &'a [Event],
    declined: Event,
}

impl Player<'_> {
    #[inline(always)]
    fn step(&mut self, matches: bool, event: Event) -> bool {
        if matches {
            self.rest = &self.rest[1..];
        } else {
            self.declined = event;
        }
        matches
    }
}

impl Ports for Player<'_> {
    #[inline(always)]
    fn read(&mut self, port: Port, _: Site) -> Option<u32> {
        let value = match self.rest.first() {
            Some(&Event::Read(expected, value)) if expected == port => Some(value),
            _ => None,
        };
        self.step(value.is_some(), Event::Read(port, 0));
        value
    }

    #[inline(always)]
    fn write(&mut self, port: Port, value: u32, _: Site) -> bool {
        let matches = matches!(self.rest.first(), Some(&Event::Write(expected, written))
            if expected == port && (written == value || same_write(port, written, value)));
        self.step(matches, Event::Write(port, value))
    }

    fn write_card(&mut self, address: u32, value: u32, _: Site) -> bool {
        let event = Event::CardWrite { address, value };
        self.step(self.rest.first() == Some(&event), event)
    }

    fn shortcut(&self) -> Shortcut<'_> {
        Shortcut::Expected(self.rest)
    }

    fn skip_expected(&mut self, count: usize) {
        self.rest = &self.rest[count..];
    }
}

impl Machine {
    /// Runs until the machine has made all of `events`, makes another event, or has used `fuel` cycles. Port reads
    /// get the recorded values, and port writes are compared with `same_write`.
    ///
    /// A long record can be replayed in parts, split anywhere.
    pub fn replay(&mut self, events: &[Event], fuel: u64) -> Replay {
        let mut cycles = 0;
        let mut address = self.cpu.ip;
        let mut player = Player { rest: events, declined: Event::Wait };
        let stop = loop {
            if let Some(event) = self.unmatched_stop.take() {
                match player.rest.first() {
                    Some(&expected) if expected == event.0 => player.rest = &player.rest[1..],
                    expected => {
                        self.unmatched_stop = Some(event);
                        address = event.1;
                        break if expected.is_some() { ReplayStop::Differs(event.0) } else { ReplayStop::Matched };
                    }
                }
            }
            if player.rest.is_empty() {
                break ReplayStop::Matched;
            }
            let run = self.run(&mut player, fuel - cycles);
            cycles += run.cycles;
            address = run.address;
            match run.stop {
                None | Some(Stop::Declined) if player.rest.is_empty() => break ReplayStop::Matched,
                None => break ReplayStop::OutOfFuel,
                Some(Stop::Declined) => break ReplayStop::Differs(player.declined),
                Some(stop) => self.unmatched_stop = Event::of_stop(stop).map(|event| (event, address)),
            }
        };
        Replay { matched: events.len() - player.rest.len(), cycles, stop, address }
    }
}
