//! The loader for all of the plugin's assets, which only reads their bytes.

use std::{io, marker::PhantomData};

use bevy::{
    asset::{AssetLoader, AsyncReadExt, LoadContext, io::Reader},
    prelude::*,
};

use super::{RawAsset, RawFile};
use crate::file::MAX_FILE_BYTES;

#[derive(TypePath)]
struct BytesLoader<A>(PhantomData<A>);

impl<A: RawAsset> AssetLoader for BytesLoader<A> {
    type Asset = A;
    type Settings = ();
    type Error = io::Error;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> io::Result<A> {
        read_raw_file(reader, context.path().to_string()).await.map(A::wrap)
    }

    fn extensions(&self) -> &[&str] {
        A::EXTENSIONS
    }
}

pub(super) fn register<A: RawAsset>(app: &mut App) {
    app.init_asset::<A>().register_asset_loader(BytesLoader::<A>(PhantomData));
}

pub(super) async fn read_raw_file(reader: &mut dyn Reader, path: String) -> io::Result<RawFile> {
    let mut bytes = Vec::new();
    // One byte over the limit is enough for the linker to refuse the file.
    reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).await?;
    Ok(RawFile { path, bytes: Some(bytes), in_memory: Vec::new() })
}
