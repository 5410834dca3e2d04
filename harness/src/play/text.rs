//! The text form of a [`Playbook`], which people edit. `docs/formats.md` describes it.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::{Buttons, Conditions, Kind, Pads, Play, Playbook, Start, Step};
use crate::Error;

const HEADER: &str = "v32opt plays";
const VERSION: &str = "1";
const MAX_FILE_BYTES: u64 = 64 << 20;
/// Nineteen days of play.
pub const MAX_FRAMES: u32 = 100_000_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ParseError {
    pub line: usize,
    pub cause: String,
}

impl Playbook {
    pub fn load(path: &Path) -> crate::Result<Playbook> {
        let bytes = crate::input::read(path, MAX_FILE_BYTES)?;
        Playbook::parse(&String::from_utf8_lossy(&bytes)).map_err(|error| Error::at(path, error))
    }

    pub fn parse(text: &str) -> Result<Playbook, ParseError> {
        let mut parser = Parser::default();
        let mut line = 1;
        for (number, text) in (1..).zip(text.trim_start_matches('\u{FEFF}').lines()) {
            let text = text.split(['#', ';']).next().unwrap_or_default().to_lowercase();
            let words: Vec<&str> = text.split_whitespace().collect();
            line = number;
            parser.line(&words).map_err(|cause| ParseError { line, cause })?;
        }
        if parser.book.plays.is_empty() {
            return Err(ParseError { line, cause: "the file holds no play; start one with `play NAME`".into() });
        }
        Ok(parser.book)
    }
}

#[derive(Default)]
struct Parser {
    has_header: bool,
    book: Playbook,
    by_name: FxHashMap<String, usize>,
    /// How many gamepads each play has.
    pad_counts: Vec<u8>,
    frames: u32,
}

impl Parser {
    fn line(&mut self, words: &[&str]) -> Result<(), String> {
        match words {
            [] => {}
            _ if !self.has_header => self.header(words)?,
            ["made-for", key @ ..] => self.book.made_for = Some(key.join(" ")),
            ["play", rest @ ..] => self.open(Kind::Gameplay, rest)?,
            ["explore", rest @ ..] => self.open(Kind::Exploration, rest)?,
            [count, pads @ ..] if !count.starts_with(char::is_alphabetic) => self.step(count, pads)?,
            [name, value @ ..] => self.condition(name, &value.join(" "))?,
        }
        Ok(())
    }

    fn header(&mut self, words: &[&str]) -> Result<(), String> {
        self.has_header = true;
        match words.join(" ").strip_prefix(HEADER).map(str::trim) {
            Some(VERSION) => Ok(()),
            Some(other) => Err(format!("the file has version `{other}`, and this program reads version {VERSION}")),
            None => Err(format!("not a file of plays: it must start with `{HEADER} {VERSION}`")),
        }
    }

    fn open(&mut self, kind: Kind, words: &[&str]) -> Result<(), String> {
        let (name, start, pads) = match *words {
            [name] => (name, Start::PowerOn(Conditions::default()), Conditions::default().pads),
            [name, "after", earlier] => {
                let &index = self.by_name.get(earlier).ok_or(format!("no play above is named `{earlier}`"))?;
                (name, Start::After(index), self.pad_counts[index])
            }
            _ => return Err("expected a name of one word, then perhaps `after` and another play's name".into()),
        };
        if self.by_name.insert(name.to_owned(), self.book.plays.len()).is_some() {
            return Err(format!("there is already a play named `{name}`"));
        }
        self.pad_counts.push(pads);
        self.book.plays.push(Play { name: name.to_owned(), kind, start, steps: Vec::new() });
        Ok(())
    }

    fn step(&mut self, count: &str, held: &[&str]) -> Result<(), String> {
        let frames = number(count, "a number of frames", 1..=MAX_FRAMES)?;
        self.frames += frames;
        if self.frames > MAX_FRAMES {
            return Err(format!("the plays are longer than {MAX_FRAMES} frames in all"));
        }
        let play = self.book.plays.last_mut().ok_or("input comes before any `play NAME` line")?;
        let connected = self.pad_counts[self.pad_counts.len() - 1];
        if held.len() > connected.into() {
            let count = held.len();
            return Err(format!(
                "input for {count} gamepads, with {connected} connected; join one pad's controls by `+`"
            ));
        }
        let mut pads = Pads::default();
        for (pad, text) in pads.iter_mut().zip(held) {
            *pad = buttons(text)?;
        }
        play.steps.push(Step { frames, pads });
        Ok(())
    }

    fn condition(&mut self, name: &str, value: &str) -> Result<(), String> {
        let conditions = match self.book.plays.last_mut() {
            Some(Play { start: Start::PowerOn(conditions), steps, .. }) if steps.is_empty() => Ok(conditions),
            _ => Err(format!("`{name}` belongs above the input of a play that starts at power-on")),
        };
        match name {
            "year" => conditions?.year = number(value, "a year", 0..=65535)? as u16,
            "day" => conditions?.day = number(value, "a day of the year", 0..=365)? as u16,
            "time" => conditions?.second = time(value)?,
            "rng" => conditions?.rng = number(value, "a start for the RNG", 1..=0x7FFF_FFFE)?,
            "card" if matches!(value, "blank" | "none") => conditions?.card = value == "blank",
            "card" => return Err(format!("expected `card blank` or `card none`, not `card {value}`")),
            "pads" => {
                let count = number(value, "a number of gamepads", 0..=4)? as u8;
                conditions?.pads = count;
                self.pad_counts[self.book.plays.len() - 1] = count;
            }
            _ => {
                return Err(format!(
                    "unknown word `{name}`; a line starts with a number of frames, or with play, explore, year, day, \
                     time, rng, card or pads"
                ));
            }
        }
        Ok(())
    }
}

fn number(text: &str, what: &str, allowed: RangeInclusive<u32>) -> Result<u32, String> {
    let found = text.parse().ok().filter(|number| allowed.contains(number));
    found.ok_or_else(|| format!("expected {what} from {} to {}, not `{text}`", allowed.start(), allowed.end()))
}

fn time(text: &str) -> Result<u32, String> {
    let [hour, minute, second] = text.split(':').collect::<Vec<_>>()[..] else {
        return Err(format!("expected a time like 18:30:00, not `{text}`"));
    };
    let minutes = 60 * number(hour, "an hour", 0..=23)? + number(minute, "a minute", 0..=59)?;
    Ok(60 * minutes + number(second, "a second", 0..=59)?)
}

fn buttons(text: &str) -> Result<Buttons, String> {
    if text == "-" {
        return Ok(Buttons::NONE);
    }
    let mut held = Buttons::NONE;
    for name in text.split('+') {
        let Some(bit) = Buttons::NAMES.iter().position(|&known| known == name) else {
            let names = Buttons::NAMES.join(", ");
            return Err(format!(
                "unknown control `{name}`; use {names}, joined by `+` without spaces, or `-` for none"
            ));
        };
        held = held | Buttons(1 << bit);
    }
    if held.contains(Buttons::LEFT | Buttons::RIGHT) || held.contains(Buttons::UP | Buttons::DOWN) {
        return Err(format!("`{text}` holds opposite directions, which a gamepad cannot"));
    }
    Ok(held)
}

impl fmt::Display for Buttons {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let held = (0..).zip(Buttons::NAMES).filter(|&(bit, _)| self.contains(Buttons(1 << bit)));
        let names: Vec<&str> = held.map(|(_, name)| name).collect();
        f.write_str(&if names.is_empty() { "-".to_owned() } else { names.join("+") })
    }
}

impl fmt::Display for Playbook {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{HEADER} {VERSION}")?;
        if let Some(key) = &self.made_for {
            writeln!(f, "made-for {key}")?;
        }
        for play in &self.plays {
            write!(f, "\n{} {}", if play.kind == Kind::Gameplay { "play" } else { "explore" }, play.name)?;
            match play.start {
                Start::After(earlier) => writeln!(f, " after {}", self.plays[earlier].name)?,
                Start::PowerOn(Conditions { year, day, second, rng, card, pads }) => {
                    writeln!(f, "\n  year {year}\n  day {day}")?;
                    writeln!(f, "  time {:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60)?;
                    writeln!(f, "  rng {rng}\n  card {}\n  pads {pads}", if card { "blank" } else { "none" })?;
                }
            }
            for Step { frames, pads } in &play.steps {
                let used = pads.iter().rposition(|&held| held != Buttons::NONE).map_or(0, |last| last + 1);
                write!(f, "  {frames}")?;
                pads[..used].iter().try_for_each(|held| write!(f, " {held}"))?;
                writeln!(f)?;
            }
        }
        Ok(())
    }
}
