//! Reading, linking and saving files, and saying what is wrong with them.
//!
//! Curves and brains load themselves; see [`Brain::load`](crate::brain::Brain::load). A game that
//! keeps RON files of its own can read them with [`Value`], and gets the same kind of errors.

#[cfg(any(feature = "editor", feature = "cli"))]
mod archive;
mod bytes;
mod deserialize;
mod diagnostic;
mod edit;
mod json;
mod library;
mod line_file;
mod parse;
mod path;
mod record;
mod source;
mod splice;
mod syntax;
mod table;
mod value;

#[cfg(test)]
mod tests;

#[cfg(any(feature = "editor", feature = "cli"))]
pub use archive::Archive;
pub use bytes::{read_bytes, write_bytes};
pub use diagnostic::{Diagnostic, Diagnostics, Level};
pub use edit::FileEdit;
pub use path::{reference, resolve};
pub use source::Source;
pub use value::Value;

pub(crate) use bytes::write_backup;
pub(crate) use diagnostic::choices;
pub(crate) use diagnostic::closest_name;
pub(crate) use json::read_versioned;
pub(crate) use library::{Library, Linker, OwnFiles, load_with};
pub(crate) use line_file::LineFile;
pub(crate) use path::{is_device_name, normalise, short_name};
pub(crate) use record::Record;
pub(crate) use source::Place;
pub(crate) use splice::{Splicer, block, number_text};
pub(crate) use syntax::{Description, Domain, Family, Field, NumberField};
pub(crate) use table::{RowWidth, Rows, Table, TableRow, TitledCell, row_text, same_word};

/// The most bytes that a curve, brain or map file may have.
pub const MAX_FILE_BYTES: u64 = 16 << 20;
/// The most bytes that a grid or a table may have.
pub const MAX_TABLE_BYTES: u64 = 256 << 20;
/// How deep scopes, scores, conditions and files may nest.
pub(crate) const MAX_NESTING: usize = 32;
/// The newest `version` that this build reads.
pub(crate) const FORMAT_VERSION: u32 = 1;
