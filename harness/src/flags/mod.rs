//! The optimizer's flags, which both binaries take, and the way back from [`Options`] to a command line.
//!
//! Order does not matter between a level and the switches: `-fno-cse -O2` is `-O2 -fno-cse`. Of two switches for
//! one pass, the later wins.

mod aliases;
mod command;
mod switch;

use clap::ArgAction;
use v32_opt::{Level, Options};

pub use command::{arguments, command_line};
use switch::Switch;
pub use switch::parse_pass;

/// Each level as it follows `-O`.
const LEVELS: [(&str, Level); 5] =
    [("0", Level::O0), ("1", Level::O1), ("2", Level::O2), ("3", Level::O3), ("s", Level::Os)];

/// The flag that selects a level, such as `-O2`.
pub fn level_flag(level: Level) -> String {
    format!("-O{}", LEVELS.iter().find(|row| row.1 == level).expect("every level is listed").0)
}

fn parse_level(text: &str) -> Result<Level, &'static str> {
    LEVELS.iter().find(|row| row.0 == text).map(|row| row.1).ok_or("the levels are -O0, -O1, -O2, -O3 and -Os")
}

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Optimizer")]
pub struct OptimizerFlags {
    /// 0: nothing; 1: peepholes; 2: within functions; 3: across functions; s: fewest words
    #[arg(short = 'O', value_name = "LEVEL", value_parser = parse_level, overrides_with = "level")]
    pub level: Option<Level>,

    /// Switches a pass on (-fcse) or off (-fno-cse), or sets a limit
    #[arg(short = 'f', value_name = "SWITCH", value_parser = switch::parse, long_help = switch::help())]
    switches: Vec<Switch>,

    /// Makes only the first N rewrites, for bisecting; negative for all
    #[arg(long, value_name = "N", allow_negative_numbers = true, overrides_with = "trigger_max")]
    trigger_max: Option<i64>,

    /// Marks each change in the output with a `; [DEBUG pass]` comment
    #[arg(short = 'd', action = ArgAction::Count)]
    mark_changes: u8,

    /// Drops the `;@src` markers of third-party compilers
    #[arg(long)]
    strip_src: bool,

    /// Checks the optimizer's own state after every pass
    #[arg(long)]
    verify_passes: bool,
}

impl OptimizerFlags {
    /// The options that the flags ask for, starting from `default` if they give no level.
    pub fn options(&self, default: Level) -> Options {
        let mut options = Options {
            trigger_max: self.trigger_max.and_then(|max| max.try_into().ok()),
            mark_changes: self.mark_changes > 0,
            strip_source_markers: self.strip_src,
            verify: self.verify_passes,
            ..Options::at(self.level.unwrap_or(default))
        };
        self.switches.iter().for_each(|switch| switch.apply(&mut options));
        options
    }

    /// A line for each flag that was accepted and has no effect.
    pub fn notices(&self) -> impl Iterator<Item = &str> {
        self.switches.iter().filter_map(Switch::notice)
    }
}
