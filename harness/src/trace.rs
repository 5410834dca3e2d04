//! The trace file: one event a line. It is spooled to a file without a name, so that its length costs no memory and
//! an interrupted run leaves nothing behind.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use v32_emu::{End, Event};

use crate::output;

const HEADER: &str = "v32opt trace 1";

pub struct Trace(BufWriter<File>);

impl Trace {
    /// A trace that is to become the file `path`.
    pub fn new(path: &Path) -> io::Result<Trace> {
        let spool = tempfile::tempfile_in(output::folder_of(path)).or_else(|_| tempfile::tempfile())?;
        let mut file = BufWriter::new(spool);
        writeln!(file, "{HEADER}")?;
        Ok(Trace(file))
    }

    pub fn add(&mut self, events: &[Event]) -> io::Result<()> {
        events.iter().try_for_each(|event| match event {
            Event::Read(port, value) => writeln!(self.0, "R {:03x} {value:08x}", port.0),
            Event::Write(port, value) => writeln!(self.0, "W {:03x} {value:08x}", port.0),
            Event::CardWrite { address, value } => writeln!(self.0, "CARD {address:08x} {value:08x}"),
            Event::Wait => writeln!(self.0, "WAIT"),
            Event::End(End::Halt) => writeln!(self.0, "HLT"),
            Event::End(End::Fault(error)) => writeln!(self.0, "ERROR {}", error.code()),
        })
    }

    /// The whole text, ready to be read.
    pub fn finish(self) -> io::Result<File> {
        let mut file = self.0.into_inner()?;
        file.rewind()?;
        Ok(file)
    }
}
