//! Response curves: how much a bot cares, for each value of an input.
//!
//! ```
//! use ganas::curve::{Key, ResponseCurve};
//!
//! let heal = ResponseCurve::from_keys([Key::new(0.0, 1.0), Key::new(0.5, 0.8), Key::new(1.0, 0.0)])?;
//! assert_eq!(heal.value_at(0.75), 0.4);
//! # Ok::<(), ganas::curve::CurveError>(())
//! ```
//!
//! A curve can be a field of a game's own asset or component. Serde reads it in the syntax of a
//! `*.curve.ron` file, and refuses an invalid one.
//!
//! ```
//! use ganas::curve::ResponseCurve;
//!
//! #[derive(serde::Deserialize)]
//! struct Weapon {
//!     falloff: ResponseCurve,
//! }
//!
//! let weapon: Weapon = ron::from_str("(falloff: (shape: Linear(from: 1, to: 0)))")?;
//! assert_eq!(weapon.falloff.value_at(0.25), 0.75);
//! # Ok::<(), ron::error::SpannedError>(())
//! ```

mod export;
mod fit;
mod formula;
mod import;
mod keys;
mod math;
mod pieces;
mod read;
mod serialise;
mod shape;
mod spline;
mod syntax;
mod write;

#[cfg(test)]
mod tests;

use std::{
    error::Error,
    fmt, io,
    sync::{Arc, OnceLock},
};

use crate::file::{self, Diagnostics, MAX_FILE_BYTES};

pub use import::ImportedCurve;
pub(crate) use import::TableLayout;
pub use keys::{Key, Segment};

pub(crate) use formula::Formula;
pub(crate) use keys::slopes;
pub(crate) use math::{root, sine_of_turns};
pub(crate) use read::{CurveSource, read_curve_file, read_shape};
pub(crate) use shape::Shape;
pub(crate) use syntax::{ORIGIN, ShapeKind};
pub(crate) use write::{shape_text, write_shape};

use pieces::Pieces;

/// The most keys that a curve may have.
pub(crate) const MAX_KEYS: usize = 10_000;

/// A checked curve, ready to sample. Cheap to clone.
///
/// It implements serde's `Serialize` and `Deserialize`. With the `plugin` feature it is also a Bevy `Curve<f32>`.
#[derive(Clone, Debug)]
pub struct ResponseCurve(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    shape: Shape,
    /// The compiled keys. A formula has none.
    pieces: Pieces,
    /// The extremes over 0..=1 are cached, since lint asks for them at each use of the curve.
    unit_extremes: OnceLock<(f32, f32)>,
}

impl ResponseCurve {
    /// A curve through keys, which may come in any order.
    pub fn from_keys(keys: impl IntoIterator<Item = Key>) -> Result<Self, CurveError> {
        let mut keys: Vec<Key> = keys.into_iter().take(MAX_KEYS + 1).collect();
        if keys.is_empty() {
            return Err(CurveError::NoKeys);
        }
        if keys.len() > MAX_KEYS {
            return Err(CurveError::TooManyKeys);
        }
        if !keys.iter().all(Key::is_finite) {
            return Err(CurveError::NotFinite);
        }
        keys.sort_by(Key::cmp_by_x);
        Ok(Self::new(Shape::Keys(keys)))
    }

    /// Reads a `*.curve.ron` file.
    pub fn load(path: &str) -> Result<Self, Diagnostics> {
        Self::load_with(path, |path| file::read_bytes(path, MAX_FILE_BYTES))
    }

    /// Like [`load`](Self::load), from wherever `read` finds a path's bytes.
    pub fn load_with(path: &str, read: impl FnMut(&str) -> io::Result<Vec<u8>>) -> Result<Self, Diagnostics> {
        file::load_with(path, read, |linker, path| Some(linker.root(path, read_curve_file)?.curve))
    }

    pub(crate) fn new(shape: Shape) -> Self {
        let pieces = match &shape {
            Shape::Keys(keys) => Pieces::new(keys),
            Shape::Formula { .. } => Pieces::default(),
        };
        Self(Arc::new(Compiled { shape, pieces, unit_extremes: OnceLock::new() }))
    }

    pub(crate) fn shape(&self) -> &Shape {
        &self.0.shape
    }

    /// The keys in order of x, or `None` for a formula.
    pub fn keys(&self) -> Option<&[Key]> {
        match self.shape() {
            Shape::Keys(keys) => Some(keys),
            Shape::Formula { .. } => None,
        }
    }

    /// The curve's height at `x`. Past its ends it holds their values; NaN gives NaN.
    pub fn value_at(&self, x: f32) -> f32 {
        match *self.shape() {
            Shape::Keys(_) => self.0.pieces.value_at(x),
            Shape::Formula { formula, from, to } => formula.value_at(x, from, to),
        }
    }

    /// A lower and an upper bound on [`value_at`](Self::value_at) from `low` to `high`, allowing for rounding.
    pub(crate) fn extremes(&self, low: f32, high: f32) -> (f32, f32) {
        if low == high {
            let height = self.value_at(low);
            return (height, height);
        }
        let compute = || match *self.shape() {
            Shape::Keys(_) => self.0.pieces.extremes(low, high),
            Shape::Formula { formula, from, to } => formula.extremes(low, high, from, to),
        };
        if low == 0.0 && high == 1.0 { *self.0.unit_extremes.get_or_init(compute) } else { compute() }
    }

    /// Writes [`value_at`](Self::value_at) of each x, bit for bit, but with SIMD instructions.
    #[inline(always)]
    pub(crate) fn map_column(&self, xs: &[f32], ys: &mut [f32]) {
        match *self.shape() {
            Shape::Keys(_) => self.0.pieces.map_column(xs, ys),
            Shape::Formula { formula, from, to } => formula.map_column(xs, ys, from, to),
        }
    }
}

impl PartialEq for ResponseCurve {
    fn eq(&self, other: &Self) -> bool {
        self.shape() == other.shape()
    }
}

/// Why keys or a spline do not make a curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CurveError {
    /// There are no keys.
    NoKeys,
    /// There are more than 10,000 keys.
    TooManyKeys,
    /// A position or a slope is NaN, infinite, or beyond ±1e12.
    NotFinite,
    /// The spline has a cosine or Catmull–Rom segment.
    UnsupportedSegment,
}

impl fmt::Display for CurveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoKeys => f.write_str("a curve needs at least one key"),
            Self::TooManyKeys => write!(f, "a curve has at most {MAX_KEYS} keys"),
            Self::NotFinite => f.write_str("a key's numbers must be finite and within ±1e12"),
            Self::UnsupportedSegment => f.write_str("only step, linear and Bézier segments convert"),
        }
    }
}

impl Error for CurveError {}
