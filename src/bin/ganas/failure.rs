//! Why a command stopped, and the exit status for it.

use std::{io, process::ExitCode};

use ganas::file::{Diagnostic, Diagnostics};

pub enum Failure {
    /// A fault in a file.
    Input(Diagnostics),
    /// Faults in files, which have been printed.
    Reported,
    /// A wrong call.
    Usage(String),
    /// Standard output could not be written.
    Output(io::Error),
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let (message, status) = match self {
            // The reader, such as `head`, has had all that it wants.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Self::Reported => return ExitCode::FAILURE,
            Self::Output(error) => (format!("error: cannot write the output: {error}"), 1),
            Self::Input(faults) => (faults.to_string(), 1),
            Self::Usage(message) => (format!("error: {message}"), 2),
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
