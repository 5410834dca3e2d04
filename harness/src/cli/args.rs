//! The options that several subcommands share.

use std::path::PathBuf;

use v32_emu::Engine;
use v32_emu::media::{Cartridge, RomKind};
use v32_emu::screen::Textures;

use crate::assets::AssetSource;
use crate::game::Game;
use crate::play::{MAX_FRAMES, Playbook};
use crate::safe::PlaySettings;
use crate::source::{self, Source};
use crate::{Error, Result, output};

/// Half a minute.
const DEFAULT_FRAMES: u32 = 1800;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum EngineName {
    /// Native code, where this machine has a back end
    #[default]
    Jit,
    /// The reference interpreter
    Interp,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Console")]
pub struct ConsoleArgs {
    /// The ROM definition (.xml) or cartridge (.v32) that has the textures and sounds [default: the one nearby]
    #[arg(long, value_name = "FILE")]
    rom: Option<PathBuf>,

    /// Boots this BIOS, instead of starting where the standard one hands over
    #[arg(long, value_name = "FILE")]
    bios: Option<PathBuf>,

    /// What runs the instructions; the results are the same
    #[arg(long, value_enum, default_value_t)]
    engine: EngineName,
}

/// A program that is ready to play.
pub struct Loaded {
    pub source: Source,
    pub assets: AssetSource,
    pub game: Game,
    bios: Option<PathBuf>,
}

impl ConsoleArgs {
    pub fn load(&self, program: &std::path::Path) -> Result<Loaded> {
        let source = Source::load(program)?;
        let assets = AssetSource::find(&source, self.rom.as_deref())?;
        let engine = match self.engine {
            EngineName::Jit => Engine::Jit,
            EngineName::Interp => Engine::Interpreter,
        };
        let mut game = Game::new(Cartridge::new(source.words.clone(), assets.assets()?), engine);
        if let Some(path) = &self.bios {
            game = game.with_bios(source::load_rom(path, RomKind::Bios)?).map_err(|error| Error::at(path, error))?;
        }
        Ok(Loaded { source, assets, game, bios: self.bios.clone() })
    }
}

impl Loaded {
    /// What the game draws with.
    pub fn textures(&self) -> Result<Textures> {
        Ok(Textures::new(self.game.bios().and_then(|bios| bios.textures().next()), self.assets.textures()?))
    }

    /// Fails if `path` cannot be written or is one of the files that were read, `plays.inputs` included.
    pub fn check_output(&self, path: &std::path::Path, plays: &PlayArgs) -> Result<()> {
        let mut inputs = [self.assets.path(), self.bios.as_deref(), plays.inputs.as_deref()].into_iter().flatten();
        inputs.try_for_each(|input| output::refuse_overwrite(input, path))?;
        self.source.check_output(path)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Play")]
pub struct PlayArgs {
    /// The length of a random play, at 60 frames a second [default: 1800]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_FRAMES)))]
    pub frames: Option<u32>,

    /// Chooses the random input
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,

    /// A file of plays to use instead of random input
    #[arg(long, value_name = "FILE")]
    pub inputs: Option<PathBuf>,

    /// Takes only this play of --inputs, from power-on; --frames then cuts or extends it
    #[arg(long, value_name = "NAME", requires = "inputs")]
    play: Option<String>,
}

impl PlayArgs {
    pub fn frames(&self) -> u32 {
        self.frames.unwrap_or(DEFAULT_FRAMES)
    }

    /// The plays of `--inputs`, or else a random one.
    pub fn playbook(&self) -> Result<Playbook> {
        let Some(path) = &self.inputs else { return Ok(Playbook::random(self.seed, self.frames())) };
        let book = Playbook::load(path)?;
        let index = match (&self.play, self.frames) {
            (Some(name), _) => {
                let index = book.plays.iter().position(|play| play.name == name.to_lowercase());
                index.ok_or_else(|| Error::at(path, format!("no play is named `{name}`")))?
            }
            (None, None) => return Ok(book),
            (None, Some(_)) if book.plays.len() == 1 => 0,
            (None, Some(_)) => return Err(Error::at(path, "--frames needs one play of these; name it with --play")),
        };
        let mut play = book.from_power_on(index);
        if let Some(frames) = self.frames {
            play.set_frames(frames);
        }
        Ok(Playbook { made_for: None, plays: vec![play] })
    }
}

#[derive(clap::Args)]
pub struct ExploreArgs {
    /// Millions of cycles to spend on looking for code that gameplay misses [default: by the size of the program]
    #[arg(long, value_name = "N", help_heading = "Play")]
    explore: Option<u32>,
}

impl ExploreArgs {
    pub fn settings(&self, plays: &PlayArgs, given: Option<Playbook>) -> PlaySettings {
        let budget = self.explore.map(|millions| u64::from(millions) * 1_000_000);
        PlaySettings { seed: plays.seed, frames: plays.frames(), given, budget }
    }
}
