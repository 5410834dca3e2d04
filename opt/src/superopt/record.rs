//! A replacement that was found, and its line in a JSONL rule file.

use serde::{Deserialize, Serialize};
use v32_emu::isa::RegSet;

use super::{Sequence, SequenceError, parse_register, spec};
use crate::prove::{Claim, Terms};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Line", try_from = "Line")]
pub struct Rewrite {
    pub target: Sequence,
    pub replacement: Sequence,
    /// The registers that must not be read afterwards.
    pub dead: RegSet,
}

impl Rewrite {
    pub fn claim<'a>(&self, terms: &'a Terms) -> Claim<'a> {
        spec::claim(terms, self.target.instrs(), self.replacement.instrs(), RegSet::ALL - self.dead)
    }

    pub fn cycles_saved(&self) -> i64 {
        i64::from(self.target.cost().cycles) - i64::from(self.replacement.cost().cycles)
    }

    /// Negative if the faster code is longer.
    pub fn words_saved(&self) -> i64 {
        i64::from(self.target.cost().words) - i64::from(self.replacement.cost().words)
    }
}

impl std::fmt::Display for Rewrite {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} => ", self.target)?;
        if self.replacement.instrs().is_empty() { f.write_str("nothing") } else { self.replacement.fmt(f) }
    }
}

/// The savings are there for readers, and are computed afresh from the code.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    version: u32,
    target: String,
    replacement: String,
    #[serde(default)]
    dead: Vec<String>,
    #[serde(default)]
    cycles_saved: i64,
    #[serde(default)]
    words_saved: i64,
}

impl From<Rewrite> for Line {
    fn from(rewrite: Rewrite) -> Line {
        Line {
            version: VERSION,
            target: rewrite.target.to_string(),
            replacement: rewrite.replacement.to_string(),
            dead: rewrite.dead.iter().map(|reg| reg.to_string()).collect(),
            cycles_saved: rewrite.cycles_saved(),
            words_saved: rewrite.words_saved(),
        }
    }
}

impl TryFrom<Line> for Rewrite {
    type Error = SequenceError;

    fn try_from(line: Line) -> Result<Rewrite, SequenceError> {
        if line.version != VERSION {
            return Err(SequenceError(format!("this rule has version {}, and only {VERSION} is known", line.version)));
        }
        let dead = line.dead.iter().map(|name| parse_register(name)).collect::<Result<_, _>>()?;
        Ok(Rewrite { target: line.target.parse()?, replacement: line.replacement.parse()?, dead })
    }
}
