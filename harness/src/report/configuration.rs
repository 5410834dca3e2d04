//! The ways of building a program that a report compares.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};
use v32_opt::{Level, Options, Pass, PassSet};

use crate::flags;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Configuration {
    /// What `v32opt` makes at this level, without a profile.
    Tier(Level),
    /// What the main command makes.
    Searched,
    /// Another optimizer's output. `{}` in the path stands for the program's name.
    Against(PathBuf),
    Alone(Pass),
    Without(Pass),
}

impl Configuration {
    pub const TIERS: [Configuration; 6] = [
        Configuration::Tier(Level::O0),
        Configuration::Tier(Level::O1),
        Configuration::Tier(Level::O2),
        Configuration::Tier(Level::O3),
        Configuration::Tier(Level::Os),
        Configuration::Searched,
    ];

    /// One of [`Configuration::TIERS`] by its name, with or without the `-` or the `-O`.
    pub fn parse_tier(text: &str) -> Result<Configuration, String> {
        let bare = |name: &str| name.to_lowercase().trim_start_matches(['-', 'o']).to_owned();
        let tier = Configuration::TIERS.into_iter().find(|tier| bare(&tier.to_string()) == bare(text));
        tier.ok_or_else(|| "the tiers are O0, O1, O2, O3, Os and searched".to_owned())
    }

    /// Each pass alone and left out.
    pub fn of_passes() -> impl Iterator<Item = Configuration> {
        Pass::ALL.iter().flat_map(|&pass| [Configuration::Alone(pass), Configuration::Without(pass)])
    }

    /// The tier that `pass` is left out of: the fastest that has it.
    pub fn home(pass: Pass) -> Level {
        if pass.levels().contains(&Level::Os) && !pass.levels().contains(&Level::O3) { Level::Os } else { Level::O3 }
    }

    pub fn is_of_pass(&self) -> bool {
        matches!(self, Configuration::Alone(_) | Configuration::Without(_))
    }

    /// What to give the optimizer, if that is all there is to do.
    pub fn options(&self) -> Option<Options> {
        match *self {
            Configuration::Tier(level) => Some(Options::at(level)),
            Configuration::Alone(pass) => {
                Some(Options { passes: PassSet::from_iter([pass]), ..Options::at(Configuration::home(pass)) })
            }
            Configuration::Without(pass) => {
                let mut options = Options::at(Configuration::home(pass));
                options.passes.set(pass, false);
                Some(options)
            }
            Configuration::Searched | Configuration::Against(_) => None,
        }
    }

    /// The file that holds another optimizer's output for `program`.
    pub fn file(&self, program: &Path) -> Option<PathBuf> {
        let Configuration::Against(pattern) = self else { return None };
        let name = program.file_stem().unwrap_or_default().to_string_lossy();
        Some(pattern.to_str().map_or_else(|| pattern.clone(), |pattern| pattern.replace("{}", &name).into()))
    }
}

impl fmt::Display for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Configuration::Tier(level) => f.write_str(&flags::level_flag(*level)),
            Configuration::Searched => f.write_str("searched"),
            Configuration::Against(path) => path.display().fmt(f),
            Configuration::Alone(pass) => write!(f, "only {}", pass.name()),
            Configuration::Without(pass) => write!(f, "without {}", pass.name()),
        }
    }
}

impl Serialize for Configuration {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
