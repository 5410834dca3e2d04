//! Finding the file that a project names. Most projects are written on Windows, where a backslash separates
//! folders and letter case does not matter.

use std::io::{Error, ErrorKind, Result};
use std::path::{Path, PathBuf};

/// The existing file that `written` means when read from `folder`. An exact spelling wins over other cases.
pub fn locate(folder: &Path, written: &str) -> Result<PathBuf> {
    let exact = folder.join(written);
    if exact.exists() {
        return Ok(exact);
    }
    let mut path = folder.to_owned();
    for part in Path::new(&written.replace('\\', "/")) {
        if path.join(part).exists() {
            path.push(part);
            continue;
        }
        let wanted = part.to_string_lossy().to_lowercase();
        let entries = Path::new(".").join(&path).read_dir()?.flatten().map(|entry| entry.file_name());
        let mut names = entries.filter(|name| name.to_string_lossy().to_lowercase() == wanted);
        path.push(names.next().ok_or_else(|| Error::new(ErrorKind::NotFound, "there is no such file"))?);
        if names.next().is_some() {
            return Err(Error::other(format!("several names differ from `{}` only in letter case", part.display())));
        }
    }
    Ok(path)
}
