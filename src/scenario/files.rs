//! Where the tools read a game's files from, and the rules for the files that they write.

use std::{
    fmt::Display,
    io,
    path::{Path, PathBuf},
};

use bevy::{
    asset::{
        AssetMetaCheck, UnapprovedPathMode,
        io::{
            AssetReader, AssetReaderError, AssetSourceBuilder, AssetSourceId, PathStream, Reader, VecReader,
        },
    },
    prelude::*,
};

use crate::{
    file::{Diagnostic, MAX_FILE_BYTES, Source, read_bytes, resolve},
    platform::{self, check_writable},
    plugin::ReadsFromStorage,
};

/// Output never replaces a file with one of these endings, which a person is likely to have made.
const HAND_MADE_ENDINGS: &[&str] = &[
    ".ron",
    ".map",
    ".xml",
    ".csv",
    ".tsv",
    ".scen",
    ".tres",
    ".tscn",
    ".asset",
    ".anim",
    ".curves",
    ".playable",
    ".prefab",
    ".unity",
    ".bak",
    ".rs",
    ".toml",
    ".md",
];

/// Where a game's files are: an assets folder on disk, and perhaps copies inside the program.
///
/// The paths that its methods take start from the current folder, as those on a command line do.
#[derive(Clone, Debug)]
pub struct Files {
    asset_folder: PathBuf,
    built_in: fn(&str) -> Option<&'static [u8]>,
    /// Whether Bevy is to fetch the assets from the page's server.
    is_served: bool,
}

impl Default for Files {
    /// The `assets` folder that Bevy's `AssetPlugin` uses by default. In a browser it is on the page's server.
    fn default() -> Self {
        Self { is_served: platform::IS_BROWSER, ..Self::in_folder(platform::asset_base().join("assets")) }
    }
}

impl Files {
    /// Uses another folder as the assets folder.
    pub fn in_folder(asset_folder: impl Into<PathBuf>) -> Self {
        Self { asset_folder: asset_folder.into(), built_in: |_| None, is_served: false }
    }

    /// Looks a file up inside the program when it is not on disk.
    #[must_use]
    pub fn with_built_in(self, built_in: fn(&str) -> Option<&'static [u8]>) -> Self {
        Self { built_in, is_served: false, ..self }
    }

    /// Gives a path one spelling, which is relative if the path is inside the current folder.
    pub fn tidy(path: impl AsRef<Path>) -> String {
        let path = path.as_ref();
        let current_folder = platform::current_folder();
        resolve("", &path.strip_prefix(current_folder).unwrap_or(path).to_string_lossy())
    }

    /// Refuses a file whose name says that it is of another kind, such as a curve where a `"brain"` is wanted.
    pub fn expect_kind(path: &str, wanted: &str) -> Result<(), Diagnostic> {
        for kind in ["brain", "curve", "tree", "map", "tactic", "team"] {
            if kind != wanted && has_ending(path, &format!(".{kind}.ron")) {
                let error = Diagnostic::error(path, format!("{path} is a {kind}, not a {wanted}"));
                return Err(error.with_help(format!("give a *.{wanted}.ron file")));
            }
        }
        Ok(())
    }

    /// Reads a text file of at most `limit` bytes.
    pub fn read_text(&self, path: &str, limit: u64) -> Result<Source, Diagnostic> {
        let bytes = self.read_up_to(path, limit).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                Diagnostic::error(path, format!("cannot find the file {path}")).with_help("check the path")
            }
            _ => Diagnostic::error(path, format!("cannot read {path}: {error}")),
        })?;
        Source::decode(path, &bytes)
    }

    /// Reads a brain, a curve or a tree, as [`Brain::load_with`](crate::brain::Brain::load_with) asks.
    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.read_up_to(path, MAX_FILE_BYTES)
    }

    /// Makes an app load its assets from these files. Add the plugin that this returns.
    pub fn asset_plugin(&self, app: &mut App) -> AssetPlugin {
        if self.is_served {
            return AssetPlugin { meta_check: AssetMetaCheck::Never, ..default() };
        }
        let files = self.clone();
        self.asset_plugin_reading(app, move |asset| files.read(&files.path_of_asset(asset)))
    }

    /// Like [`asset_plugin`](Self::asset_plugin), with a function that reads an asset by its asset path.
    pub(super) fn asset_plugin_reading(
        &self,
        app: &mut App,
        read: impl Fn(&str) -> io::Result<Vec<u8>> + Clone + Send + Sync + 'static,
    ) -> AssetPlugin {
        let source = AssetSourceBuilder::new(move || Box::new(FunctionReader(read.clone())));
        app.register_asset_source(AssetSourceId::Default, source).insert_resource(ReadsFromStorage);
        let folder = platform::current_folder().join(&self.asset_folder);
        AssetPlugin {
            // Hot reload looks for changes here, and the editor saves here.
            file_path: folder.components().as_path().to_string_lossy().into_owned(),
            watch_for_changes_override: Some(false),
            meta_check: AssetMetaCheck::Never,
            unapproved_path_mode: UnapprovedPathMode::Allow,
            ..default()
        }
    }

    /// Says so if the assets folder is not there, as when the program is not started by Cargo.
    pub(super) fn missing_folder_error(&self) -> Option<Diagnostic> {
        let folder = self.asset_folder.to_string_lossy();
        if self.is_served {
            let error =
                Diagnostic::error(&folder, "in a browser, a `Runner` cannot fetch files from the server");
            return Some(error.with_help("put the brains inside the program, with `Files::with_built_in`"));
        }
        if folder.is_empty() || self.asset_folder.is_dir() {
            return None;
        }
        let error = Diagnostic::error(&folder, format!("there is no assets folder at {folder}"));
        Some(error.with_help("use `cargo run`, put `assets` beside the program, or set BEVY_ASSET_ROOT to the folder that holds it"))
    }

    pub(crate) fn asset_folder(&self) -> &Path {
        &self.asset_folder
    }

    /// Turns a path that starts from the assets folder into one that starts from the current folder.
    pub(super) fn path_of_asset(&self, asset: &str) -> String {
        Self::tidy(self.asset_folder.join(asset))
    }

    pub(super) fn is_built_in(&self, path: &str) -> bool {
        (self.built_in)(path).is_some()
    }

    pub(super) fn read_up_to(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        read_bytes(path, limit).or_else(|error| match (self.built_in)(path) {
            Some(bytes) if error.kind() == io::ErrorKind::NotFound => Ok(bytes.to_vec()),
            _ => Err(error),
        })
    }
}

pub(crate) fn has_ending(path: &str, ending: &str) -> bool {
    path.to_lowercase().ends_with(ending)
}

/// Checks that output can go to a path. It may replace earlier output, but not a file that output is made from.
pub(crate) fn check_output(path: &Path) -> Result<(), Diagnostic> {
    let is_hand_made =
        |path: &Path| HAND_MADE_ENDINGS.iter().any(|ending| has_ending(&path.to_string_lossy(), ending));
    // A link may lead to a file with another ending.
    if path.canonicalize().is_ok_and(|real| is_hand_made(path) || is_hand_made(&real)) {
        return Err(cannot_write(path, "that would overwrite a file of yours"));
    }
    check_writable(path).map_err(|cause| cannot_write(path, cause))
}

pub(crate) fn cannot_write(path: &Path, cause: impl Display) -> Diagnostic {
    let name = path.to_string_lossy();
    Diagnostic::error(&name, format!("cannot write {name}: {cause}"))
        .with_help("choose another name or place")
}

struct FunctionReader<F>(F);

impl<F: Fn(&str) -> io::Result<Vec<u8>> + Send + Sync + 'static> AssetReader for FunctionReader<F> {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        match (self.0)(&path.to_string_lossy()) {
            Ok(bytes) => Ok(VecReader::new(bytes)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(AssetReaderError::NotFound(path.to_owned()))
            }
            Err(error) => Err(error.into()),
        }
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        Err::<VecReader, _>(AssetReaderError::NotFound(path.to_owned()))
    }

    async fn read_directory<'a>(&'a self, path: &'a Path) -> Result<Box<PathStream>, AssetReaderError> {
        Err(AssetReaderError::NotFound(path.to_owned()))
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        Ok(path.is_dir())
    }
}
