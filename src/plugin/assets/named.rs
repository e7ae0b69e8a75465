//! Loading the files that brains name.
//!
//! Such a file is loaded as a [`NamedFile`], so that it is not linked as a brain by itself. But a `.meta` file
//! names the loader of another type, and Bevy then neither loads it nor reports a failure. Every processed
//! asset has one. So a file with a `.meta` is read from its asset source directly.

use std::io;

use bevy::{
    asset::{AssetPath, AssetServerMode, io::AssetReaderError},
    prelude::*,
    tasks::IoTaskPool,
};

use super::{RawAsset, RawFile, loader::read_raw_file};

#[derive(Asset, TypePath)]
pub(crate) struct NamedFile {
    raw_file: RawFile,
    /// The file has no `.meta`, and has yet to be loaded in the usual way, which Bevy's watcher follows.
    pub needs_loader: bool,
}

impl NamedFile {
    /// Starts to read a file, or to find out that it [needs its loader](Self::needs_loader).
    pub fn read(server: &AssetServer, path: AssetPath<'static>) -> Handle<Self> {
        // It is for Bevy to say whether a path outside its folder may be read.
        if path.is_unapproved() {
            return server.load(path);
        }
        // In a browser a read cannot be sent to another thread, as `add_async` demands, but its task can.
        server.add_async(IoTaskPool::get().spawn(read_if_it_has_meta(server.clone(), path)))
    }
}

async fn read_if_it_has_meta(server: AssetServer, path: AssetPath<'static>) -> io::Result<NamedFile> {
    let source = server.get_source(path.source()).map_err(io::Error::other)?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader().map_err(io::Error::other)?,
    };
    if reader.read_meta(path.path()).await.is_err() {
        return Ok(NamedFile { raw_file: RawFile::default(), needs_loader: true });
    }
    match reader.read(path.path()).await {
        Ok(mut file) => read_raw_file(&mut file, path.to_string()).await.map(NamedFile::wrap),
        // The loader reports a missing file as it does any other.
        Err(AssetReaderError::NotFound(_)) => {
            Ok(NamedFile { raw_file: RawFile::default(), needs_loader: true })
        }
        Err(error) => Err(io::Error::other(error)),
    }
}

impl RawAsset for NamedFile {
    const EXTENSIONS: &[&str] = &[];

    fn wrap(raw_file: RawFile) -> Self {
        Self { raw_file, needs_loader: false }
    }

    fn raw_file(&mut self) -> &mut RawFile {
        &mut self.raw_file
    }
}
