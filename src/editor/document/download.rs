//! What takes the place of saving in a web game, whose files are on a server.

use std::{io, path::PathBuf};

use crate::{
    file::{Archive, Source},
    platform::export,
    text::tr,
};

const ZIP_NAME: &str = "edited-assets.zip";

/// Returns the message to show.
pub(super) fn edited_files(files: &[Source]) -> Result<String, String> {
    let mut archive = Archive::default();
    for file in files {
        archive.insert(file.path(), file.text());
    }
    match export(ZIP_NAME, &archive.to_zip()) {
        Ok(()) => Ok(tr!("Unpack {zip} in the game's assets folder", zip = ZIP_NAME)),
        Err(error) => Err(tr!("Cannot save {path}: {error}", path = ZIP_NAME, error)),
    }
}

/// Returns the name of the copy.
pub(super) fn backup(file: &Source) -> io::Result<PathBuf> {
    let name = PathBuf::from(file.path()).with_added_extension("bak");
    export(&name, file.text().as_bytes()).map(|()| name)
}
