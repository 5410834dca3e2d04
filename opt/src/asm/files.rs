//! Where the reader of assembly gets the files that a program names.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

/// A file system. An empty folder is the working folder.
pub trait Files {
    /// The existing file that `written` means when read from `folder`.
    fn locate(&self, folder: &Path, written: &str) -> io::Result<PathBuf>;

    /// The first `most` bytes of a file.
    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>>;
}

/// The real files, found whatever their letter case and whichever slash separates their folders.
pub struct Disk;

impl Files for Disk {
    fn locate(&self, folder: &Path, written: &str) -> io::Result<PathBuf> {
        v32_emu::path::locate(folder, written)
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// A file system with nothing in it.
pub(super) struct NoFiles;

impl Files for NoFiles {
    fn locate(&self, _: &Path, _: &str) -> io::Result<PathBuf> {
        Err(ErrorKind::NotFound.into())
    }

    fn read(&self, _: &Path, _: usize) -> io::Result<Vec<u8>> {
        Err(ErrorKind::NotFound.into())
    }
}
