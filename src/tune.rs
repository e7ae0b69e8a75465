//! Tuning curves automatically. [`fit`] moves them until [`Example`]s hold, and `Search`, with the feature `tune`,
//! moves them until a game goes better. Either gives a [`Revision`]: the same files, with some numbers changed.
//!
//! ```
//! use ganas::{brain::Brain, file::Source, tune::{Example, Knobs, fit}};
//!
//! let brain = Brain::load("brains/red.brain.ron")?;
//! let table = Source::new("red.examples.csv", "health,player_distance,expect\n60,15,heal\n90,15,patrol");
//! let examples = Example::read_all(&brain, &table)?;
//! assert!(!examples[0].holds(&brain));
//!
//! let fitted = fit(&Knobs::of(&brain), &examples)?;
//! assert!(fitted.unmet().is_empty());
//! assert!(examples[0].holds(fitted.revision().brain()));
//! # Ok::<(), ganas::file::Diagnostics>(())
//! ```

mod contests;
mod descent;
mod example;
mod example_path;
mod example_table;
mod fit;
mod fitter;
mod knobs;
mod model;
mod objective;
mod part;
mod renaming;
mod revision;
#[cfg(feature = "tune")]
mod search;
mod settings;

#[cfg(test)]
mod tests;

pub use example::Example;
pub(crate) use example_path::{EXAMPLES_ENDING, examples_path};
pub(crate) use fit::fit_preserving;
pub use fit::{Fit, Unmet, fit};
pub use knobs::Knobs;
pub(crate) use renaming::{first_unknown_node, with_node_renamed};
pub use revision::{Change, Revision};
#[cfg(feature = "tune")]
pub(crate) use search::require_desktop;
#[cfg(feature = "tune")]
pub use search::{Gain, Goal, NumberKind, Search, Tuned};
