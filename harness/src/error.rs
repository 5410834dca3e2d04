//! The one error that commands return: something wrong with the user's input or files.

use std::fmt::Display;
use std::path::Path;

/// A complete message for the user, without the leading `error:`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(message: impl Display) -> Error {
        Error(message.to_string())
    }

    /// A problem with the file at `path`.
    pub fn at(path: &Path, cause: impl Display) -> Error {
        Error(format!("{}: {cause}", path.display()))
    }
}

impl From<v32_opt::asm::Error> for Error {
    fn from(error: v32_opt::asm::Error) -> Error {
        Error::new(crate::diagnostic::render(&error).trim_start_matches("error: "))
    }
}

impl From<v32_emu::media::DefinitionError> for Error {
    fn from(error: v32_emu::media::DefinitionError) -> Error {
        Error::new(error)
    }
}
