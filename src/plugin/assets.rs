//! Brains and curves as Bevy assets.
//!
//! A loader only delivers a file's bytes, and linking comes after. Bevy remembers what a load
//! depended on only if it succeeded, so a loader that failed on a broken curve would never be run
//! again when that curve is mended.

mod loader;
pub(super) mod named;

use bevy::prelude::*;
use bevy_math::curve::{Curve, Interval};

use self::named::NamedFile;
use crate::{brain::Brain, curve::ResponseCurve, file::Source};

/// A `*.brain.ron` or `*.tree.ron` file for a [`Bot`](super::Bot), or a `*.tactic.ron` file for a
/// [`Squad`](super::Squad).
#[derive(Asset, Reflect, Debug)]
pub struct BrainFile(#[reflect(ignore)] RawFile);

impl BrainFile {
    /// A brain written in code. Errors call it `path`, and the files that it names are relative to that.
    ///
    /// Its bots run this text even if another brain has the same path. Give it a path of its own if other
    /// files name it, or the editor is to change it.
    pub fn from_text(path: &str, text: &str) -> Self {
        let in_memory = vec![Source::new(path, text)];
        Self(RawFile { path: path.to_owned(), bytes: Some(text.into()), in_memory })
    }

    /// A brain that is in memory with all its files, such as one that was
    /// [built in Rust](crate::brain::BrainBuilder) or is being tuned. No other brain sees those files.
    pub fn from_brain(brain: &Brain) -> Self {
        let own = &brain.0.source;
        Self(RawFile { in_memory: brain.files().to_vec(), ..Self::from_text(own.path(), own.text()).0 })
    }
}

/// A `*.curve.ron` file, for a game that wants to sample one itself.
#[derive(Asset, TypePath, Debug)]
pub struct CurveFile {
    raw_file: RawFile,
    pub(crate) curve: Option<ResponseCurve>,
}

impl CurveFile {
    /// The last good version of the curve, with unsaved edits; `None` until there has been one.
    pub fn curve(&self) -> Option<&ResponseCurve> {
        self.curve.as_ref()
    }
}

/// A file's content, until the linker takes it.
#[derive(Debug, Default)]
pub(crate) struct RawFile {
    pub path: String,
    /// `None` once the linker has taken them.
    pub bytes: Option<Vec<u8>>,
    /// The file itself and any that come with it, if it was made in memory and not loaded.
    pub in_memory: Vec<Source>,
}

/// An asset that is loaded as a [`RawFile`].
pub(crate) trait RawAsset: Asset {
    const EXTENSIONS: &[&str];
    fn wrap(raw_file: RawFile) -> Self;
    fn raw_file(&mut self) -> &mut RawFile;
}

impl RawAsset for BrainFile {
    const EXTENSIONS: &[&str] = &["brain.ron", "tree.ron", "tactic.ron", "options.ron"];

    fn wrap(raw_file: RawFile) -> Self {
        Self(raw_file)
    }

    fn raw_file(&mut self) -> &mut RawFile {
        &mut self.0
    }
}

impl RawAsset for CurveFile {
    const EXTENSIONS: &[&str] = &["curve.ron"];

    fn wrap(raw_file: RawFile) -> Self {
        Self { raw_file, curve: None }
    }

    fn raw_file(&mut self) -> &mut RawFile {
        &mut self.raw_file
    }
}

/// Adds the asset types and their loaders.
pub(crate) fn register(app: &mut App) {
    loader::register::<BrainFile>(app);
    loader::register::<CurveFile>(app);
    loader::register::<NamedFile>(app);
    app.register_asset_reflect::<BrainFile>();
}

impl Curve<f32> for ResponseCurve {
    /// 0..=1, widened to take in any keys outside it.
    fn domain(&self) -> Interval {
        let keys = self.keys().unwrap_or_default();
        let first = keys.first().map_or(0.0, |key| key.x);
        let last = keys.last().map_or(1.0, |key| key.x);
        Interval::new(first.min(0.0), last.max(1.0)).unwrap_or(Interval::UNIT)
    }

    fn sample_unchecked(&self, t: f32) -> f32 {
        self.value_at(t)
    }
}
