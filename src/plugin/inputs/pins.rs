//! Inputs that a designer holds at a value, whatever the game says.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::controller::Inputs;

/// The pinned values, by bot and by the input's name. The resource exists only while something is pinned.
#[derive(Resource, Clone, Default, PartialEq)]
pub(crate) struct Pins(pub BTreeMap<(Entity, String), f32>);

impl Pins {
    /// Whether any of a bot's inputs is pinned.
    pub fn holds(&self, bot: Entity) -> bool {
        self.0.keys().any(|(pinned, _)| *pinned == bot)
    }

    pub fn value(&self, bot: Entity, input: &str) -> Option<f32> {
        self.0.get(&(bot, input.to_owned())).copied()
    }

    /// Overwrites the pinned inputs of `bots`. A pinned input of a set gets its value for every candidate.
    pub fn apply(&self, bots: &[Entity], inputs: &mut Inputs) {
        for ((bot, name), value) in &self.0 {
            if let Some(row) = bots.iter().position(|other| other == bot)
                && let Some(input) = inputs.position(name)
            {
                let rows = inputs.rows_of_input(row, input);
                inputs.values_mut(input)[rows].fill(*value);
            }
        }
    }
}
