//! The line that shows what a long command is doing. It is drawn only on a terminal, and uses no colour.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(shown: bool) -> Progress {
        let bar = if shown { ProgressBar::new_spinner() } else { ProgressBar::hidden() };
        let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}").expect("the template is valid");
        bar.set_style(style.tick_chars("|/-\\ "));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(120));
        }
        Progress(bar.with_finish(ProgressFinish::AndClear))
    }

    pub fn clear(&self) {
        self.0.finish_and_clear();
    }

    pub fn show(&self, doing: impl Into<String>) {
        self.0.set_message(doing.into());
    }
}
