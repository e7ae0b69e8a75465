//! Sight, hearing, and a memory that fades.

pub(super) mod hearing;
pub(super) mod memory;
pub(super) mod owners;
mod settings;
pub(crate) mod sight;
pub(super) mod warnings;

use bevy::prelude::*;

pub use hearing::{Hearing, Noise, Noises};
pub use memory::{Memory, Recollection, remembered};
pub use settings::SenseSettings;
pub use sight::{Facing, Sight};

use super::kind::Kind;

/// Marks what bots can see and hear, and says what kind of thing it is, such as `"player"`.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Clone, Debug)]
#[require(Transform)]
pub struct Noticeable(Kind);

impl Noticeable {
    /// A thing of this kind.
    pub fn new(kind: &str) -> Self {
        Self(kind.into())
    }

    pub(crate) fn kind(&self) -> &str {
        &self.0
    }
}

/// The mean of the values that are finite.
fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let mut sum = 0.0;
    let mut count = 0.0;
    for value in values.filter(|value| value.is_finite()) {
        sum += value;
        count += 1.0;
    }
    sum / count
}
