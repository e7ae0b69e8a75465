//! The tutorial's chapters, and their files inside the binary.

use include_dir::{Dir, include_dir};
use serde::Deserialize;

pub static START: Dir = include_dir!("$CARGO_MANIFEST_DIR/tutorial/start");
pub static FINISHED: Dir = include_dir!("$CARGO_MANIFEST_DIR/tutorial/finished");

/// Where a reader's copies of the starting files are saved, so that in a clone the originals stay as they are.
/// It is as deep as `tutorial/start`, so that their references to other files still work.
pub const WORK_FOLDER: &str = "my-tutorial/chapters";

#[derive(Clone, Copy, Default, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    En,
    Es,
}

impl Language {
    pub fn code(self) -> &'static str {
        match self {
            Self::En => "en",
            Self::Es => "es",
        }
    }
}

/// The folder of the chapter with this number, among `START` or `FINISHED`.
pub fn chapter_in(folders: &'static Dir, number: usize) -> Option<&'static Dir<'static>> {
    folders.dirs().find(|folder| chapter_number(folder) == Some(number))
}

/// The number at the start of a chapter's folder, such as 2 for `02-curves`.
pub fn chapter_number(folder: &Dir) -> Option<usize> {
    folder.path().to_str()?.split_once('-')?.0.parse().ok()
}
