//! The checkpoint of an enumeration: a line that names the search, then a line for each finished batch.
//!
//! The file only grows, so an interruption can tear nothing but its last line, which is then done again.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde_json::json;
use v32_opt::superopt::{Batch, Space};

use super::json_line;
use crate::{Error, Result, output};

const VERSION: u32 = 1;

pub struct Checkpoint {
    path: PathBuf,
    file: File,
}

impl Checkpoint {
    /// Opens or starts the file. Also returns how many units it covers, and what they found.
    pub fn open(path: &Path, space: Space, units: usize) -> Result<(Checkpoint, usize, Batch)> {
        let dead: Vec<String> = space.dead.iter().map(|reg| reg.to_string()).collect();
        let header = json_line(&json!({
            "version": VERSION, "max_target": space.max_target, "registers": space.registers, "dead": dead, "units": units,
        }));
        if !path.exists() {
            output::write(path, &header)?;
        }
        let failed = |error| Error::at(path, format!("cannot use this checkpoint: {error}"));
        let mut file = File::options().read(true).write(true).open(path).map_err(failed)?;
        let (mut reader, mut line) = (BufReader::new(&file), Vec::new());
        let mut whole = reader.read_until(b'\n', &mut line).map_err(failed)?;
        if line.trim_ascii() != header.trim().as_bytes() {
            return Err(Error::at(
                path,
                "this is not the checkpoint of a search with these options; name another file",
            ));
        }
        let (mut done, mut found) = (0, Batch::default());
        for number in 2.. {
            line.clear();
            reader.read_until(b'\n', &mut line).map_err(failed)?;
            if !line.ends_with(b"\n") {
                break;
            }
            let entry = serde_json::from_slice(&line).ok().filter(|&(end, _)| done < end && end <= units);
            let (end, batch) = entry.ok_or_else(|| Error::at(path, format!("line {number} is damaged")))?;
            (done, found, whole) = (end, found.merge(batch), whole + line.len());
        }
        file.set_len(whole as u64).and_then(|()| file.seek(SeekFrom::End(0))).map_err(failed)?;
        Ok((Checkpoint { path: path.into(), file }, done, found))
    }

    /// Records that the units before `end` are done.
    pub fn add(&mut self, end: usize, batch: &Batch) -> Result<()> {
        self.file.write_all(json_line(&(end, batch)).as_bytes()).map_err(output::unwritable(&self.path))
    }
}
