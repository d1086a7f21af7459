//! Errors and warnings, printed as rustc prints them: what is wrong, where, then the fix.

use serde::{Deserialize, Serialize};
use std::fmt;

/// The result of anything in llspec that can refuse.
pub type Result<T> = std::result::Result<T, Error>;

/// A place in the user's source, from the input's debug info or annotations.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Location {
    /// The file, as the compiler named it.
    pub file: String,
    /// The line, counted from 1.
    pub line: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// A message for the user: the text of an [`Error`], or a warning.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// The function that it is wrong in.
    pub function: Option<String>,
    /// The variant that it is wrong in.
    pub variant: Option<String>,
    /// The source line.
    pub location: Option<Location>,
    /// What to change.
    pub help: Option<String>,
}

impl Diagnostic {
    /// A message that names no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// Names the function, by its symbol.
    pub fn function(self, symbol: &str) -> Self {
        Self { function: Some(crate::symbol::readable(symbol)), ..self }
    }

    /// Names the variant.
    pub fn variant(self, name: &str) -> Self {
        Self { variant: Some(name.into()), ..self }
    }

    /// Names the source line, if there is one.
    pub fn at(self, location: Option<Location>) -> Self {
        Self { location, ..self }
    }

    /// Says what to change.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// The input is invalid, past a limit, or has a meaning that llspec cannot keep.
    pub fn refused(self) -> Error {
        Error { kind: ErrorKind::Refused, diagnostic: Box::new(self) }
    }

    /// The options are wrong.
    pub fn usage(self) -> Error {
        Error { kind: ErrorKind::Usage, diagnostic: Box::new(self) }
    }

    /// llspec or LLVM is at fault.
    pub fn bug(self) -> Error {
        Error { kind: ErrorKind::Bug, diagnostic: Box::new(self) }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        let place: Vec<String> = [
            self.location.as_ref().map(Location::to_string),
            self.function.as_ref().map(|name| format!("in `{name}`")),
            self.variant.as_ref().map(|name| format!("variant {name}")),
        ]
        .into_iter()
        .flatten()
        .collect();
        if !place.is_empty() {
            write!(f, "\n  --> {}", place.join(", "))?;
        }
        match &self.help {
            Some(help) => write!(f, "\n  help: {help}"),
            None => Ok(()),
        }
    }
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorKind {
    /// The input's.
    Refused,
    /// The options'.
    Usage,
    /// llspec's or LLVM's.
    Bug,
}

/// Why llspec stopped.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{diagnostic}")]
pub struct Error {
    /// Whose fault it is.
    pub kind: ErrorKind,
    /// What to tell the user.
    pub diagnostic: Box<Diagnostic>,
}

/// `fs_err` has put the path and the operation in the message.
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Diagnostic::new(error.to_string()).refused()
    }
}
