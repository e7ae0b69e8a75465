//! Files that grow a line at a time while a program runs: traces and logs.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::Serialize;

use super::write_bytes;

/// A file of JSON lines. Each is one write, so a program that is killed leaves whole lines.
#[derive(Debug)]
pub(crate) struct LineFile {
    path: PathBuf,
    /// `None` until the first line, for as long as an earlier file is still in place.
    file: Option<File>,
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
        let length = file.metadata()?.len();
        // On a full disk a part of the line may be written. The write's own error is the one to report.
        file.write_all(&bytes).inspect_err(|_| _ = file.set_len(length))
    }

    /// Leaves an empty file if no line was written.
    pub fn close(mut self) -> io::Result<()> {
        if self.file.is_some() { Ok(()) } else { self.start(&[]) }
    }

    fn start(&mut self, bytes: &[u8]) -> io::Result<()> {
        // A named pipe ends for its reader when the last writer closes it, so it is held open meanwhile.
        let _held_open = File::options().append(true).open(&self.path);
        write_bytes(&self.path, bytes)?;
        self.file = Some(File::options().append(true).open(&self.path)?);
        Ok(())
    }
}
