//! Standard output and standard error.
//!
//! A closed pipe, as in `dsc check | head`, neither stops the work nor changes the exit code. Any other failure to
//! write, such as a full disk, fails the run when it ends.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::OnceLock;

static FAILURE: OnceLock<String> = OnceLock::new();

#[derive(Clone, Copy)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    pub fn is_terminal(self) -> bool {
        match self {
            Self::Stdout => io::stdout().is_terminal(),
            Self::Stderr => io::stderr().is_terminal(),
        }
    }

    pub fn line(self, text: impl Display) {
        let line = format!("{text}\n");
        self.record(match self {
            Self::Stdout => io::stdout().write_all(line.as_bytes()),
            Self::Stderr => io::stderr().write_all(line.as_bytes()),
        });
    }

    /// Takes the result of a write to this stream.
    pub fn record(self, result: io::Result<()>) {
        let name = match self {
            Self::Stdout => "standard output",
            Self::Stderr => "standard error",
        };
        if let Some(error) = result.err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
            FAILURE.get_or_init(|| format!("cannot write to {name}: {error}"));
        }
    }
}

pub fn print(text: impl Display) {
    Stream::Stdout.line(text);
}

pub fn note(text: impl Display) {
    Stream::Stderr.line(format_args!("dsc: note: {text}"));
}

pub fn warn(text: impl Display) {
    Stream::Stderr.line(format_args!("dsc: warning: {text}"));
}

pub fn error(text: impl Display) {
    Stream::Stderr.line(format_args!("dsc: error: {text:#}"));
}

/// Returns whether all output was written, and says why if not.
pub fn finish() -> bool {
    Stream::Stdout.record(io::stdout().flush());
    FAILURE.get().inspect(|failure| error(failure)).is_none()
}
