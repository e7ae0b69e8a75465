//! Why a command stopped, and the exit status for it.

use std::{io, process::ExitCode};

use crate::file::{Diagnostic, Diagnostics};

/// The status that shells give a program that Ctrl+C has ended.
pub(super) const INTERRUPTED_STATUS: u8 = 130;

/// Why a command stopped.
#[derive(Debug)]
#[non_exhaustive]
pub enum Failure {
    /// A file or a run has faults. The exit status is 1.
    Input(Diagnostics),
    /// Faults were found, and have already been printed. The exit status is 1.
    Reported,
    /// The command was called wrongly. The exit status is 2.
    Usage(String),
    /// Standard output could not be written. The exit status is 1, or 0 if its reader has closed it.
    Output(io::Error),
    /// Ctrl+C stopped the work; the text says what was kept. The exit status is 130.
    Interrupted(String),
}

impl Failure {
    /// Prints the failure on standard error, and gives the exit status.
    pub fn report(self) -> ExitCode {
        let (message, status) = match self {
            // The reader, such as `head`, has had all that it wants.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Self::Reported => return ExitCode::FAILURE,
            Self::Output(error) => (format!("error: cannot write the output: {error}"), 1),
            Self::Input(faults) => (faults.to_string(), 1),
            Self::Usage(message) => (format!("error: {message}"), 2),
            Self::Interrupted(message) => (message, INTERRUPTED_STATUS),
        };
        eprintln!("{message}");
        ExitCode::from(status)
    }
}

impl From<Diagnostics> for Failure {
    fn from(faults: Diagnostics) -> Self {
        Self::Input(faults)
    }
}

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Self::Input(fault.into())
    }
}
