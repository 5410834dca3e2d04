//! Output files, which appear whole or not at all.
//!
//! Each file is written beside its target and renamed over it. Ctrl-C is held back for as long as a temporary
//! file has a name, so that none is left behind.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use tempfile::NamedTempFile;

use crate::{Error, Result};

/// Writes one file.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_all([(path, bytes.as_ref())])
}

/// Writes several files, replacing none until all of them are on disk.
pub fn write_all<'a>(files: impl IntoIterator<Item = (&'a Path, impl Read)>) -> Result<()> {
    let _interrupts = HeldInterrupts::new();
    let mut staged = Vec::new();
    for (path, mut content) in files {
        let mut stage = Stage::open(path).map_err(unwritable(path))?;
        io::copy(&mut content, stage.file()).map_err(unwritable(path))?;
        staged.push((path, stage));
    }
    staged.into_iter().try_for_each(|(path, stage)| stage.commit().map_err(unwritable(path)))
}

/// Fails now if [`write`] is bound to fail later, so that a mistyped path does not cost a long run.
pub fn check_writable(path: &Path) -> Result<()> {
    let _interrupts = HeldInterrupts::new();
    Stage::open(path).map(drop).map_err(unwritable(path))
}

/// Fails if `output` is the file `input` under any name.
pub fn refuse_overwrite(input: &Path, output: &Path) -> Result<()> {
    if output.is_file() && same_file::is_same_file(input, output).unwrap_or(false) {
        return Err(Error::at(output, "this is an input file, and inputs are never overwritten; name another output"));
    }
    Ok(())
}

/// Fails if two of these outputs, which need not exist yet, are one file.
pub fn check_distinct<'a>(outputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let is_same = |a: &Path, b: &Path| match (a.exists(), b.exists()) {
        (false, false) => {
            a.file_name() == b.file_name() && same_file::is_same_file(folder_of(a), folder_of(b)).unwrap_or(false)
        }
        _ => refuse_overwrite(a, b).is_err(),
    };
    let outputs: Vec<&Path> = outputs.into_iter().collect();
    let twice = (1..outputs.len()).find(|&later| outputs[..later].iter().any(|first| is_same(first, outputs[later])));
    twice.map_or(Ok(()), |later| Err(Error::at(outputs[later], "two outputs would be written to this file")))
}

/// Prints to standard output. A reader that has gone away, as `head` does, is no error.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    match io::stdout().write_all(text.as_ref()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::new(format!("cannot print: {error}"))),
        _ => Ok(()),
    }
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Turns a failure to write `path` into its message.
pub fn unwritable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::at(path, format!("cannot write: {error}"))
}

enum Stage {
    Temporary(NamedTempFile, PathBuf),
    /// A device or a pipe, which must not be replaced by a file.
    Direct(File),
}

impl Stage {
    fn open(path: &Path) -> io::Result<Stage> {
        let existing = fs::metadata(path).ok();
        let target = match &existing {
            Some(found) if found.is_dir() => return Err(io::Error::other("it is a folder")),
            Some(found) if found.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            Some(found) if !found.is_file() => return File::options().write(true).open(path).map(Stage::Direct),
            Some(_) => fs::canonicalize(path)?,
            None => path.to_owned(),
        };
        let folder = folder_of(&target);
        if !folder.is_dir() {
            return Err(io::Error::other(format!("there is no folder {}", folder.display())));
        }
        // Opening it ourselves gives the permissions of an ordinary new file.
        let temporary = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Some(found) = existing {
            temporary.as_file().set_permissions(found.permissions())?;
        }
        Ok(Stage::Temporary(temporary, target))
    }

    fn file(&mut self) -> &mut File {
        match self {
            Stage::Temporary(temporary, _) => temporary.as_file_mut(),
            Stage::Direct(file) => file,
        }
    }

    fn commit(self) -> io::Result<()> {
        if let Stage::Temporary(temporary, target) = self {
            temporary.persist(target)?;
        }
        Ok(())
    }
}

/// While one exists, Ctrl-C and SIGTERM are noted; they end the process when it is dropped.
struct HeldInterrupts(MutexGuard<'static, Signals>);

struct Signals {
    act_at_once: Arc<AtomicBool>,
    received: Arc<AtomicBool>,
}

impl HeldInterrupts {
    fn new() -> HeldInterrupts {
        static SIGNALS: LazyLock<Mutex<Signals>> = LazyLock::new(|| {
            let signals = Signals { act_at_once: Arc::new(true.into()), received: Arc::default() };
            for signal in [SIGINT, SIGTERM] {
                signal_hook::flag::register_conditional_default(signal, signals.act_at_once.clone())
                    .and_then(|_| signal_hook::flag::register(signal, signals.received.clone()))
                    .expect("both signals can be caught");
            }
            Mutex::new(signals)
        });
        let signals = SIGNALS.lock().unwrap_or_else(PoisonError::into_inner);
        signals.act_at_once.store(false, Ordering::SeqCst);
        HeldInterrupts(signals)
    }
}

impl Drop for HeldInterrupts {
    fn drop(&mut self) {
        self.0.act_at_once.store(true, Ordering::SeqCst);
        if self.0.received.load(Ordering::SeqCst) {
            std::process::exit(128 + SIGINT);
        }
    }
}
