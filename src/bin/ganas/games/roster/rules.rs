//! What a game that is played by casts has to supply.

use std::sync::Arc;

use bevy::prelude::*;
use ganas::{
    file::{Diagnostics, Value},
    nav::Grid,
    scenario::Measure,
};

/// The part of a map that belongs to its game, and the game's rules.
pub trait RosterRules: Send + Sync + 'static {
    /// The roles that every cast gives a brain.
    fn roles(&self) -> &'static [&'static str];

    /// A role that is the same under every cast, and the path of its brain.
    fn own_brain(&self) -> Option<(String, String)> {
        None
    }

    /// What is measured of a run.
    fn figures(&self) -> &'static [RosterFigure];

    /// Adds the game's inputs, actions and systems.
    fn build(&self, app: &mut App);

    /// Adds the game's own input and drawing to the window.
    #[cfg(feature = "playground")]
    fn add_scene(&self, app: &mut App);

    /// What the map's tools can do to the game's section, unless the map is generated.
    #[cfg(feature = "playground")]
    fn editing(&self) -> Option<&dyn super::view::SectionEditing>;

    /// Spawns the game's people and things.
    fn start(self: Arc<Self>, world: &mut World);
}

/// How to read the section of a map that is for one game.
#[derive(Clone, Copy)]
pub struct RulesReader {
    /// The name of the section.
    pub section: &'static str,
    /// Takes the map's file and its walls, if it has any, and gives the walls to play in.
    pub read: fn(&Value, Option<Grid>) -> Result<(Grid, Arc<dyn RosterRules>), Diagnostics>,
}

/// A measure, and how to read it at the end of a run.
pub struct RosterFigure {
    pub measure: Measure,
    /// Gives `None` if there was nothing to measure.
    pub read: fn(&World) -> Option<f64>,
}
