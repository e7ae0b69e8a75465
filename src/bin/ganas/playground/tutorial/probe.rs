//! Questions about how things really stand: in the game, in its brains and files, and on screen.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::Pos2;
use ganas::{
    brain::Node,
    controller::{Inputs, RunState, explain},
    file::Value,
    prelude::*,
};

use super::controls::Controls;
use crate::{
    files,
    games::{
        arena::{ArenaRun, Health},
        football::FootballRun,
    },
    playground::camera::Camera,
};

pub struct Probe<'a> {
    pub world: &'a World,
    pub controls: &'a Controls,
    /// The health that the first bot decides by, pinned or not.
    believed_health: Option<f32>,
}

impl<'a> Probe<'a> {
    pub fn new(world: &'a mut World, controls: &'a Controls) -> Self {
        let first = world.get_resource::<ArenaRun>().and_then(|stage| stage.bots.first().copied());
        let inspection = first.and_then(|bot| inspect(world, bot));
        let believed_health =
            inspection.and_then(|inspection| inspection.inputs().column("health")?.first().copied());
        Self { world, controls, believed_health }
    }

    fn entity(&self, name: &str) -> Option<Entity> {
        let is_named = |bot: &Entity| self.world.get::<Name>(*bot).is_some_and(|own| own.as_str() == name);
        self.world.get_resource::<ArenaRun>()?.bots.iter().copied().find(is_named)
    }

    pub fn place_of(&self, bot: &str) -> Option<Pos2> {
        let at = self.world.get::<Transform>(self.entity(bot)?)?.translation.xy();
        Some(self.world.resource::<Camera>().to_screen(at))
    }

    pub fn shows_bot(&self, name: &str) -> bool {
        let selected = self.world.resource::<Editor>().selected().and_then(|bot| self.world.get::<Name>(bot));
        selected.is_some_and(|selected| selected.as_str() == name)
    }

    pub fn shows_node(&self, path: &str) -> bool {
        self.controls.find(&format!("node {path}")).is_some_and(|row| row.is_on)
    }

    pub fn is_saved(&self) -> bool {
        !self.world.resource::<Editor>().has_unsaved_edits()
    }

    pub fn red_is_running(&self, path: &str) -> bool {
        self.entity("red")
            .and_then(|red| self.world.get::<Bot>(red)?.node())
            .is_some_and(|node| node.path() == path)
    }

    pub fn speed(&self) -> f32 {
        self.world.resource::<Time<Virtual>>().relative_speed()
    }

    pub fn believes_health_under(&self, limit: f32) -> bool {
        self.believed_health.is_some_and(|health| health < limit)
    }

    /// How far under its real health Red's is pinned.
    pub fn pretended_wound(&self) -> Option<f32> {
        Some(self.world.get::<Health>(self.entity("red")?)?.0 - self.believed_health?)
    }

    /// As the map has it, which holds while the bot is dead too.
    pub fn own_modifier(&self, bot: &str, node: &str) -> f32 {
        let role = self
            .world
            .get_resource::<ArenaRun>()
            .and_then(|stage| stage.map.bots.iter().find(|role| role.name == bot));
        role.and_then(|role| role.modifiers.get(node).copied()).unwrap_or(0.0)
    }

    fn brain_path(&self) -> Option<&str> {
        Some(&self.world.get_resource::<ArenaRun>()?.map.bots.first()?.brain)
    }

    /// Red's, or the home team's.
    pub fn brain(&self) -> Option<&Brain> {
        let brains = self.world.resource::<Brains>();
        match self.world.get_resource::<FootballRun>() {
            Some(lineup) => lineup
                .brains
                .iter()
                .filter_map(|brain| brains.get(brain))
                .find(|brain| brain.path() == lineup.map.teams[0].brain),
            None => brains.get(self.world.get_resource::<ArenaRun>()?.brains.first()?),
        }
    }

    pub fn node(&self, path: &str) -> Option<&Node> {
        self.brain()?.node(path)
    }

    pub fn node_count(&self) -> usize {
        self.brain().map_or(0, |brain| brain.nodes().len())
    }

    pub fn range_of(&self, input: &str) -> Option<(f32, f32)> {
        Some(self.brain()?.inputs().iter().find(|known| known.name() == input)?.range())
    }

    fn try_out<T>(
        &self,
        given: &[(&str, f32)],
        read: impl FnOnce(&ganas::controller::Explanation) -> Option<T>,
    ) -> Option<T> {
        let brain = self.brain()?;
        let mut inputs = Inputs::new(brain, 1);
        for input in brain.inputs() {
            let value = given
                .iter()
                .find(|(name, _)| *name == input.name())
                .map_or(input.range().1, |(_, value)| *value);
            inputs.column_mut(input.name())?.fill(value);
        }
        read(&explain(&inputs, 0, &RunState::new(0), Duration::ZERO))
    }

    /// Whether a fresh bot would choose a node. The inputs that are not given are at the top of their ranges.
    pub fn wins(&self, path: &str, given: &[(&str, f32)]) -> bool {
        self.try_out(given, |explanation| Some(explanation.winner()?.path() == path)) == Some(true)
    }

    /// NaN if the node is not scored.
    pub fn value(&self, path: &str, given: &[(&str, f32)]) -> f32 {
        self.try_out(given, |explanation| explanation.value(explanation.brain().node(path)?))
            .unwrap_or(f32::NAN)
    }

    /// The text of the brain's file whose path has this ending, with unsaved edits.
    pub fn text(&self, ending: &str) -> &str {
        let file =
            self.brain().and_then(|brain| brain.files().iter().find(|file| file.path().ends_with(ending)));
        file.map_or("", |file| file.text())
    }

    /// The height of one of the brain's curves.
    pub fn curve_at(&self, path: &str, x: f32) -> f32 {
        ResponseCurve::load_with(path, |_| Ok(self.text(path).into()))
            .map_or(f32::NAN, |curve| curve.value_at(x))
    }

    /// What the brain's own file says, at fields from its root. A node's id stands for the node.
    pub fn written(&self, place: &[&str]) -> Option<Value> {
        let root = Value::parse(&Editor::file(self.world, self.brain()?.path())?).ok()?;
        let node = |holder: &Value, id: &str| {
            let nodes = holder.field("nodes")?;
            let has_the_id = |node: &&Value| {
                node.field("id").is_some_and(|own| own.read::<String>().is_ok_and(|own| own == id))
            };
            (0..).map_while(|position| nodes.item(position)).find(has_the_id).cloned()
        };
        place
            .iter()
            .try_fold(root, |holder, part| holder.field(part).cloned().or_else(|| node(&holder, part)))
    }

    pub fn number(&self, place: &[&str]) -> f32 {
        self.written(place).and_then(|number| number.read().ok()).unwrap_or(0.0)
    }

    /// The first that no brain of this chapter has, saved or not.
    pub fn free_name(&self, names: &[&'static str]) -> &'static str {
        let is_free = |name: &&str| {
            let path =
                ganas::file::resolve(self.brain_path().unwrap_or_default(), &format!("{name}.brain.ron"));
            !files::exists(&path) && Editor::file(self.world, &path).is_none()
        };
        names.iter().copied().find(is_free).unwrap_or_default()
    }

    pub fn has_a_new_brain(&self) -> bool {
        self.brain_path().is_some_and(|path| !files::is_shipped(path))
    }
}
