//! A file's text, and places in it.

use std::{
    fmt, io,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Diagnostic, MAX_TABLE_BYTES, read_bytes, write_backup, write_bytes};

/// The text of a file, with the path that errors call it by. Cheap to clone.
#[derive(Clone, PartialEq)]
pub struct Source {
    path: Arc<str>,
    text: Arc<str>,
}

impl Source {
    /// Wraps text that is already in memory. A byte-order mark is dropped.
    pub fn new(path: &str, text: &str) -> Self {
        Self { path: path.into(), text: text.strip_prefix('\u{feff}').unwrap_or(text).into() }
    }

    /// Decodes UTF-8, or UTF-16 that starts with a byte-order mark.
    pub fn decode(path: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Self::new(path, &text);
        if !malformed {
            return Ok(source);
        }
        let start = source.text.find('\u{fffd}').unwrap_or(0);
        Err(source
            .error(start..start, "this file is not UTF-8 text")
            .with_help("save it again with the encoding UTF-8"))
    }

    /// The file's path.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The file's text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Writes the text to its path atomically. A different file that is there is first kept beside it, as `NAME.1.bak`.
    pub fn save(&self) -> Result<(), Diagnostic> {
        self.save_and_name_backup().map(drop)
    }

    /// Like [`save`](Self::save), and gives the path of the backup if it made one.
    pub(crate) fn save_and_name_backup(&self) -> Result<Option<PathBuf>, Diagnostic> {
        self.write_with_backup().map_err(|error| {
            Diagnostic::error(self.path(), format!("cannot write {}: {error}", self.path))
                .with_help("choose another place")
        })
    }

    fn write_with_backup(&self) -> io::Result<Option<PathBuf>> {
        let path = Path::new(self.path());
        let backup = match read_bytes(path, MAX_TABLE_BYTES) {
            Ok(old) if old == self.text.as_bytes() => return Ok(None),
            Ok(old) => Some(write_backup(path, &old)?),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        write_bytes(path, self.text.as_bytes())?;
        Ok(backup)
    }

    /// An error that points at a line, counted from 1.
    pub fn error_at_line(&self, line: usize, message: impl Into<String>) -> Diagnostic {
        let before = self.text.split_inclusive('\n').take(line.saturating_sub(1));
        let start: usize = before.map(str::len).sum();
        let length = self.text[start..].lines().next().map_or(0, str::len);
        self.error(start..start + length, message)
    }

    pub(crate) fn error(&self, span: Range<usize>, message: impl Into<String>) -> Diagnostic {
        self.place(span).error(message)
    }

    /// The place of some bytes, widened to whole characters.
    pub(crate) fn place(&self, span: Range<usize>) -> Place {
        let start = self.text.floor_char_boundary(span.start);
        let end = self.text.ceil_char_boundary(span.end).max(start);
        Place { source: self.clone(), span: start..end }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path)
    }
}

/// A range of bytes in one version of a file.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub source: Source,
    pub span: Range<usize>,
}

impl Place {
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.source.path(), message).at(self.clone())
    }

    pub fn text(&self) -> &str {
        &self.source.text()[self.span.clone()]
    }

    pub fn line(&self) -> usize {
        self.source.text()[..self.span.start].matches('\n').count() + 1
    }

    pub fn column(&self) -> usize {
        let before = &self.source.text()[..self.span.start];
        before.chars().rev().take_while(|&c| c != '\n').count() + 1
    }

    /// Whether both start at the same spot of the same file.
    pub fn is(&self, other: &Place) -> bool {
        self.span.start == other.span.start && self.source.path() == other.source.path()
    }
}
