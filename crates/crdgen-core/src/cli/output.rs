//! What a command gives back: text on stdout and stderr, and an outcome.

use std::io::{self, Write};

use super::report::{Annotations, one_line, without_commands};

/// How a command that did its job ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// Nothing was found.
    Clean = 0,
    /// Findings or differences.
    Findings = 1,
    /// Part of the job could not be done, and the command has said why.
    Failed = 2,
}

impl Outcome {
    pub(super) fn of(has_findings: bool) -> Self {
        if has_findings {
            Self::Findings
        } else {
            Self::Clean
        }
    }
}

/// Writes one line to stdout. Line breaks and control characters in `text` are made harmless.
pub fn print_line(text: &str) -> io::Result<()> {
    print(&format!("{}\n", one_line(text)))
}

/// Prints one line to stderr.
pub fn eprint_line(text: &str) {
    eprint(&format!("{}\n", one_line(text)));
}

pub(super) fn print(text: &str) -> io::Result<()> {
    write_out(io::stdout().lock(), &without_commands(text))
}

/// As [`print`], but drops colour unless the terminal and `NO_COLOR` allow it.
pub(super) fn print_styled(text: &str) -> io::Result<()> {
    write_out(anstream::stdout().lock(), &without_commands(text))
}

/// This is the only way to print a line that a CI runner obeys.
pub(super) fn print_annotations(annotations: &Annotations) -> io::Result<()> {
    write_out(io::stdout().lock(), annotations.as_str())
}

/// Prints to stderr, and ignores a failure because there is nowhere left to report it.
pub(super) fn eprint(text: &str) {
    let _ = write_out(anstream::stderr().lock(), &without_commands(text));
}

/// A reader such as `head` closes the pipe when it has read enough, so a closed pipe is no error.
fn write_out(mut stream: impl Write, text: &str) -> io::Result<()> {
    match stream
        .write_all(text.as_bytes())
        .and_then(|()| stream.flush())
    {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
