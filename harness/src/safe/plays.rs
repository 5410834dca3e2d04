//! The plays that a build is checked on.

use v32_opt::Fingerprint;

use crate::coverage::Code;
use crate::explore;
use crate::game::Game;
use crate::play::{Kind, Play, Playbook, Start};
use crate::progress::Progress;

/// A game's menu leads to different places, so gameplay is several plays.
const RANDOM_PLAYS: u64 = 3;

pub struct PlaySettings {
    pub seed: u64,
    /// Of each random play.
    pub frames: u32,
    /// The user's own plays, which stand in for the random ones.
    pub given: Option<Playbook>,
    /// The cycles to explore for. `None` goes by the size of the program.
    pub budget: Option<u64>,
}

impl PlaySettings {
    /// Whether a play of `book` is one of the random ones that these settings make.
    pub fn includes(&self, book: &Playbook) -> bool {
        let own = random_plays(self.seed, self.frames).plays;
        let mut plays = (0..book.plays.len()).filter(|&index| book.plays[index].kind == Kind::Gameplay);
        plays.any(|index| own.iter().any(|own| own.inputs().eq(book.from_power_on(index).inputs())))
    }
}

/// Gameplay and exploration. `earlier` holds the plays of the last build: they are taken as they are if nothing has
/// changed, and otherwise exploration starts from them. Those that the user has named are always kept.
pub fn gather_plays(
    game: &Game,
    code: &Code,
    settings: PlaySettings,
    earlier: Option<Playbook>,
    progress: &Progress,
) -> Playbook {
    let PlaySettings { seed, frames, given, budget } = settings;
    let budget = budget.unwrap_or_else(|| explore::default_budget(code));
    let mut known = given.unwrap_or_else(|| random_plays(seed, frames));
    if let Some(earlier) = &earlier {
        let is_new = |name: &str| !is_generated(name) && known.plays.iter().all(|play| play.name != name);
        let added = (0..earlier.plays.len()).filter(|&index| is_new(&earlier.plays[index].name));
        let added: Vec<Play> = added.map(|index| earlier.from_power_on(index)).collect();
        known.plays.extend(added);
    }
    let made_for = Some(key(game, &known, seed, budget));
    match earlier {
        Some(earlier) if earlier.made_for == made_for => return earlier,
        _ if budget == 0 => return Playbook { made_for, ..known },
        _ => {}
    }

    let required = known.plays.len();
    if let Some(earlier) = earlier {
        for play in earlier.only(|play| play.kind == Kind::Exploration).plays {
            let start = play.earlier().map_or(play.start, |earlier| Start::After(required + earlier));
            known.plays.push(Play { kind: Kind::Exploration, start, ..play });
        }
    }
    progress.show("playing");
    let book = explore::explore(game, code, &known, required, seed, budget, |spent, coverage| {
        let done = (100 * u128::from(spent) / u128::from(budget)).min(100);
        progress.show(format!("playing: {done}% done, {:.0}% of the instructions reached", coverage.percent()));
    });
    Playbook { made_for, ..book }
}

/// These differ from the play that `run` and `diff` make of any small seed, which so remains an independent test.
fn random_plays(seed: u64, frames: u32) -> Playbook {
    let play = |number: u64| Play { name: format!("random-{number}"), ..Play::random(seed ^ number << 60, frames) };
    Playbook { made_for: None, plays: (1..=RANDOM_PLAYS).map(play).collect() }
}

/// Whether the name is one that a build gives: `random-1`, or one with a number like `found.12`.
fn is_generated(name: &str) -> bool {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    stem.len() < name.len() && (stem == "random-" || stem.ends_with('.'))
}

/// A digest of all that the plays depend on.
fn key(game: &Game, known: &Playbook, seed: u64, budget: u64) -> String {
    let assets = &game.cartridge.assets;
    let settings = format!("{} {known} {seed} {budget} {assets:?}", env!("CARGO_PKG_VERSION"));
    let bios = game.bios().map_or(&[][..], |bios| bios.program());
    let rest: Vec<u32> = settings.bytes().map(u32::from).chain(bios.iter().copied()).collect();
    format!("{} {}", Fingerprint::of(&game.cartridge.program), Fingerprint::of(&rest))
}
