//! How often each instruction of a program ran. A profile chooses between correct versions of the code; it
//! never justifies one.
//!
//! Counts are keyed by address, so they mean something only for the very words that were played. The file
//! therefore carries a fingerprint of those words, and does not load for any others.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

const HEADER: &str = "v32opt profile";
const VERSION: &str = "1";
/// Leaves the optimizer room to add and scale counts without overflow.
const MAX_RUNS: u64 = 1 << 48;

/// Executions of one instruction, possibly weighted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub runs: u64,
    /// For JT and JF: how many of the runs jumped.
    pub taken: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// By the instruction's offset in words from the start of the program. An absent one never ran.
    pub tallies: BTreeMap<u32, Tally>,
}

/// Tells one assembled program from another: the 64-bit FNV-1a hash of its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(words: &[u32]) -> Fingerprint {
        let bytes = words.iter().flat_map(|word| word.to_le_bytes());
        Fingerprint(
            bytes.fold(0xCBF2_9CE4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)),
        )
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProfileError {
    #[error("not a profile: the first line must be `{HEADER} {VERSION}`")]
    NotAProfile,
    #[error("the profile has version {0}, and this program reads version {VERSION}")]
    Version(String),
    #[error("the profile is stale: it was recorded for another build of the program; run v32opt-safe to renew it")]
    Stale,
    #[error("line {line}: {cause}")]
    Line { line: usize, cause: &'static str },
    #[error("the profile is cut short: its last line must be `end`")]
    Truncated,
}

impl Profile {
    /// The file form of a profile of the program `words`.
    pub fn to_text(&self, words: &[u32]) -> String {
        let mut text = format!("{HEADER} {VERSION}\nprogram {}\n", Fingerprint::of(words));
        for (offset, Tally { runs, taken }) in &self.tallies {
            writeln!(text, "{offset} {runs} {taken}").expect("a string grows");
        }
        text + "end\n"
    }

    /// Reads the file form, which must have been recorded for the program `words`.
    pub fn parse(text: &str, words: &[u32]) -> Result<Profile, ProfileError> {
        let lines = text.trim_start_matches('\u{FEFF}').lines().map(str::trim);
        let mut lines = (1..).zip(lines).filter(|(_, text)| !text.is_empty());
        let version = lines.next().and_then(|(_, text)| text.strip_prefix(HEADER)).ok_or(ProfileError::NotAProfile)?;
        if version.trim() != VERSION {
            return Err(ProfileError::Version(version.trim().to_owned()));
        }
        let (line, program) = lines.next().ok_or(ProfileError::Truncated)?;
        let cause = "expected `program` and a fingerprint";
        let fingerprint = program.strip_prefix("program").ok_or(ProfileError::Line { line, cause })?;
        if !fingerprint.trim().eq_ignore_ascii_case(&Fingerprint::of(words).to_string()) {
            return Err(ProfileError::Stale);
        }

        let mut profile = Profile::default();
        while let Some((line, text)) = lines.next() {
            if text == "end" {
                let extra = lines.next().map(|(line, _)| ProfileError::Line { line, cause: "text after `end`" });
                return extra.map_or(Ok(profile), Err);
            }
            profile.add_line(text, words.len()).map_err(|cause| ProfileError::Line { line, cause })?;
        }
        Err(ProfileError::Truncated)
    }

    fn add_line(&mut self, text: &str, program_words: usize) -> Result<(), &'static str> {
        let numbers: Result<Vec<u64>, _> = text.split_whitespace().map(str::parse).collect();
        let Ok(&[offset, runs, taken]) = numbers.as_deref() else {
            return Err("expected three whole numbers: offset, runs and jumps taken");
        };
        if offset >= program_words as u64 {
            Err("the offset is past the end of the program")
        } else if runs > MAX_RUNS {
            Err("more than 2^48 runs")
        } else if taken > runs {
            Err("more jumps taken than runs")
        } else if self.tallies.insert(offset as u32, Tally { runs, taken }).is_some() {
            Err("this offset already has a line")
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORDS: [u32; 4] = [1, 2, 3, 4];

    fn sample() -> Profile {
        Profile { tallies: [(0, Tally { runs: 9, taken: 0 }), (2, Tally { runs: 7, taken: 3 })].into() }
    }

    #[test]
    fn survives_saving_on_windows() {
        let text = format!("\u{FEFF}{}", sample().to_text(&WORDS).replace('\n', "\r\n"));
        assert_eq!(Profile::parse(&text, &WORDS), Ok(sample()));
    }

    #[test]
    fn is_stale_after_one_word_changes() {
        assert_eq!(Profile::parse(&sample().to_text(&WORDS), &[1, 2, 3, 5]), Err(ProfileError::Stale));
    }

    #[test]
    fn damage_is_named() {
        let error = |from, to| Profile::parse(&sample().to_text(&WORDS).replace(from, to), &WORDS).unwrap_err();
        assert_eq!(error("end\n", ""), ProfileError::Truncated);
        assert_eq!(error("profile 1", "profile 2"), ProfileError::Version("2".into()));
        assert_eq!(error("v32opt", "gcc"), ProfileError::NotAProfile);
        for bad in ["2 7", "2 7 8", "4 7 3", "0 7 3", "2 -7 3"] {
            assert!(matches!(error("2 7 3", bad), ProfileError::Line { line: 4, .. }), "{bad}");
        }
    }
}
