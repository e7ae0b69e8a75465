//! Inputs that a designer holds at a value, whatever the game says.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::controller::Inputs;

/// By bot, and by the input's name. It is in the world only while something is pinned.
#[derive(Resource, Clone, Default, PartialEq)]
pub(crate) struct Pins(pub BTreeMap<(Entity, String), f32>);

impl Pins {
    pub fn holds(&self, bot: Entity) -> bool {
        self.0.keys().any(|(pinned, _)| *pinned == bot)
    }

    /// A pinned input of a set has that value for every candidate.
    pub fn apply(&self, bots: &[Entity], inputs: &mut Inputs) {
        for ((bot, name), value) in &self.0 {
            if let Some((row, input)) = bots.iter().position(|other| other == bot).zip(inputs.position(name))
            {
                let rows = inputs.rows_of_input(row, input);
                inputs.values_mut(input)[rows].fill(*value);
            }
        }
    }
}
