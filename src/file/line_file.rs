//! Files that grow a line at a time while a program runs: traces and logs.

use std::{
    io,
    path::{Path, PathBuf},
};

use serde::Serialize;

use crate::platform::Appender;

/// A file of JSON lines. Each is one write, so a program that is killed leaves whole lines.
#[derive(Debug)]
pub(crate) struct LineFile {
    path: PathBuf,
    /// `None` until the first line, for as long as an earlier file is still in place.
    file: Option<Appender>,
}

impl LineFile {
    /// A file whose first line replaces any earlier one.
    pub fn replacing(path: &Path) -> Self {
        Self { path: path.to_owned(), file: None }
    }

    /// A file that starts with `earlier_lines`.
    pub fn starting_with(path: &Path, earlier_lines: &[u8]) -> io::Result<Self> {
        let mut file = Self::replacing(path);
        file.start(earlier_lines)?;
        Ok(file)
    }

    pub fn write(&mut self, line: &impl Serialize) -> io::Result<()> {
        let mut bytes = serde_json::to_vec(line)?;
        bytes.push(b'\n');
        let Some(file) = &mut self.file else { return self.start(&bytes) };
        file.append(&bytes)
    }

    /// Leaves an empty file if no line was written.
    pub fn close(mut self) -> io::Result<()> {
        if self.file.is_some() { Ok(()) } else { self.start(&[]) }
    }

    fn start(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file = Some(Appender::create(&self.path, bytes)?);
        Ok(())
    }
}
