//! What a lesson can ask about the game, its brains and files, and the screen.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use bevy_egui::egui::Pos2;
use ganas::{
    brain::Node,
    controller::{Explanation, Inputs, RunState, explain},
    file::{Value, resolve},
    prelude::*,
    rewind::Rewind,
};

use super::controls::Controls;
use crate::{
    files,
    playground::{
        GameView, MapCamera, current_view, experiments::Experiments, selected_name, view::find_bot,
    },
};

/// The bot that the lessons are about.
pub const RED: &str = "red";

pub struct Probe<'a> {
    world: &'a World,
    view: Arc<dyn GameView>,
    pub controls: &'a Controls,
    /// The value of Red's input `health`, which the reader may have pinned.
    health_input: Option<f32>,
}

impl<'a> Probe<'a> {
    pub fn new(world: &'a mut World, controls: &'a Controls) -> Self {
        let health_input = read_health_input(world);
        Self { view: current_view(world), world, controls, health_input }
    }

    pub fn screen_position(&self, bot: &str) -> Option<Pos2> {
        let transform = self.world.get::<Transform>(find_bot(self.world, bot)?)?;
        Some(self.world.resource::<MapCamera>().to_screen(transform.translation.xy()))
    }

    pub fn shows_bot(&self, name: &str) -> bool {
        selected_name(self.world).is_some_and(|selected| selected == name)
    }

    pub fn shows_node(&self, path: &str) -> bool {
        self.is_on(&format!("node {path}"))
    }

    /// Whether a control is on screen, and ticked or selected.
    pub fn is_on(&self, control: &str) -> bool {
        self.controls.find(control).is_some_and(|control| control.is_on)
    }

    pub fn is_saved(&self) -> bool {
        !self.world.resource::<Editor>().has_unsaved_edits()
    }

    pub fn speed(&self) -> f32 {
        self.world.resource::<Time<Virtual>>().relative_speed()
    }

    /// Whether a comparison has finished on the files as they are now.
    pub fn has_fresh_verdict(&self) -> bool {
        self.world.resource::<Experiments>().has_verdict(self.world)
    }

    pub fn is_comparing(&self) -> bool {
        self.world.resource::<Experiments>().is_comparing()
    }

    pub fn is_tuning(&self) -> bool {
        self.world.resource::<Experiments>().is_tuning()
    }

    pub fn is_paused(&self) -> bool {
        self.world.resource::<Time<Virtual>>().is_paused()
    }

    /// Whether the game has been taken back, and has not played on since.
    pub fn is_in_past(&self) -> bool {
        self.world.get_resource::<Rewind>().is_some_and(Rewind::is_in_past)
    }

    pub fn shots_taken(&self) -> usize {
        self.view.shots_taken(self.world)
    }

    pub fn red_is_running(&self, path: &str) -> bool {
        let red = find_bot(self.world, RED).and_then(|red| self.world.get::<Bot>(red));
        red.is_some_and(|red| red.nodes().any(|node| node.path() == path))
    }

    /// The value at which Red's `health` is pinned, if that is not its real health.
    pub fn pinned_health(&self) -> Option<f32> {
        let real = self.real_health()?;
        self.health_input.filter(|input| *input != real)
    }

    /// Whether Red is alive, and decides by its real health.
    pub fn reads_real_health(&self) -> bool {
        self.health_input.is_some() && self.health_input == self.real_health()
    }

    pub fn real_health(&self) -> Option<f32> {
        self.view.health_of(self.world, find_bot(self.world, RED)?)
    }

    /// A bot's modifier for a node. It is read from the map, so it holds while the bot is dead too.
    pub fn own_modifier(&self, bot: &str, node: &str) -> f32 {
        self.view.modifier_in_map(self.world, bot, node).unwrap_or(0.0)
    }

    fn brain_path(&self) -> Option<String> {
        Some(self.view.lesson_brain(self.world)?.path()?.to_string())
    }

    fn brain(&self) -> Option<&Brain> {
        self.world.resource::<Brains>().get(&self.view.lesson_brain(self.world)?)
    }

    pub fn node(&self, path: &str) -> Option<&Node> {
        self.brain()?.node(path)
    }

    pub fn node_count(&self) -> usize {
        self.brain().map_or(0, |brain| brain.nodes().len())
    }

    pub fn top_of_range(&self, input: &str) -> Option<f32> {
        let (_, high) = self.brain()?.inputs().iter().find(|known| known.name() == input)?.range();
        Some(high)
    }

    /// Lets a fresh bot decide, with one candidate in each set. The inputs that are not given are at the top of their ranges.
    fn decide<T>(&self, given: &[(&str, f32)], read: impl FnOnce(&Explanation) -> Option<T>) -> Option<T> {
        let brain = self.brain()?;
        let mut inputs = Inputs::new(brain, 1);
        for set in brain.target_sets() {
            inputs.offer(0, set, 0);
        }
        for input in brain.inputs() {
            let (_, high) = input.range();
            let value =
                given.iter().find(|(name, _)| *name == input.name()).map_or(high, |(_, value)| *value);
            inputs.column_mut(input.name())?.fill(value);
        }
        read(&explain(&inputs, 0, &RunState::new(0), Duration::ZERO))
    }

    /// Whether a fresh bot would choose a node.
    pub fn wins(&self, path: &str, given: &[(&str, f32)]) -> bool {
        self.decide(given, |explanation| Some(explanation.winner()?.path() == path)).unwrap_or(false)
    }

    /// The value that a fresh bot would give a node, or NaN if the node is not scored.
    pub fn value(&self, path: &str, given: &[(&str, f32)]) -> f32 {
        self.decide(given, |explanation| explanation.value(explanation.brain().node(path)?))
            .unwrap_or(f32::NAN)
    }

    /// The text, with unsaved edits, of the brain's file whose path has this ending.
    pub fn text(&self, ending: &str) -> &str {
        let Some(brain) = self.brain() else { return "" };
        brain.files().iter().find(|file| file.path().ends_with(ending)).map_or("", |file| file.text())
    }

    /// The height of one of the brain's curves.
    pub fn curve_at(&self, path: &str, x: f32) -> f32 {
        let curve = ResponseCurve::load_with(path, |_| Ok(self.text(path).into()));
        curve.map_or(f32::NAN, |curve| curve.value_at(x))
    }

    /// What the brain's own file says at a path of fields. In the path, a node's id stands for the node.
    pub fn written(&self, path: &[&str]) -> Option<Value> {
        let file = Editor::file(self.world, self.brain()?.path())?;
        let root = Value::parse(&file).ok()?;
        let mut value = &root;
        for part in path {
            value = value.field(part).or_else(|| node_with_id(value, part))?;
        }
        Some(value.clone())
    }

    /// The number that is [`written`](Self::written) at a path, or 0.
    pub fn number(&self, path: &[&str]) -> f32 {
        self.written(path).and_then(|number| number.read().ok()).unwrap_or(0.0)
    }

    /// The first of some names that no brain of this chapter has, saved or not.
    pub fn free_name(&self, names: &[&'static str]) -> &'static str {
        let neighbour = self.brain_path().unwrap_or_default();
        let is_free = |name: &&str| {
            let path = resolve(&neighbour, &format!("{name}.brain.ron"));
            !files::exists(&path) && Editor::file(self.world, &path).is_none()
        };
        names.iter().copied().find(is_free).unwrap_or_default()
    }

    /// Whether the brain's file differs from the one that the chapter starts with.
    pub fn has_an_edited_brain(&self) -> bool {
        let is_as_shipped = |brain: &Brain| {
            let own = brain.files().iter().find(|file| file.path() == brain.path());
            own.map(|file| file.text().as_bytes()) == files::embedded(brain.path())
        };
        self.brain().is_some_and(|brain| !is_as_shipped(brain))
    }

    pub fn has_a_new_brain(&self) -> bool {
        self.brain_path().is_some_and(|path| !files::is_shipped(&path))
    }
}

fn read_health_input(world: &mut World) -> Option<f32> {
    let red = find_bot(world, RED)?;
    inspect(world, red)?.inputs().column("health")?.first().copied()
}

fn node_with_id<'v>(scope: &'v Value, id: &str) -> Option<&'v Value> {
    let nodes = scope.field("nodes")?;
    let id_of = |node: &Value| node.field("id")?.read::<String>().ok();
    (0..).map_while(|index| nodes.item(index)).find(|node| id_of(node).is_some_and(|own| own == id))
}
