//! A map with casts as a [`Scenario`]. Each cast is a contender, and plays by itself.

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use bevy::prelude::*;
use ganas::{
    file::{Diagnostic, Diagnostics},
    scenario::{Contender, Files, FloorPlan, Matchup, Measure, Measures, RunSetup, Scenario, Summary},
};

use super::{Roster, RosterMap, RosterSummary, add_game, start_run_with_brains};
use crate::{
    files,
    game::Game,
    games::grid_game::{self, Setup},
};

impl Game for RosterMap {
    #[cfg(feature = "playground")]
    fn view(&self, seed: u64, bots: Option<usize>) -> Box<dyn crate::playground::GameView> {
        Box::new(super::view::RosterView::new(self.clone(), Setup { seed, bots, rotation: 0 }))
    }

    fn choose_cast(&mut self, name: &str) -> Result<(), Diagnostic> {
        RosterMap::choose_cast(self, name)
    }
}

impl Scenario for RosterMap {
    fn build(&self, app: &mut App) {
        add_game(app, &*self.rules);
    }

    fn contenders(&self) -> Vec<Contender> {
        let mut contenders = Vec::new();
        for cast in &self.casts {
            let mut contender = Contender::team(&cast.name);
            for (role, brain) in &cast.brains {
                contender = contender.with_role(role, brain);
            }
            contenders.push(contender);
        }
        contenders
    }

    fn measures(&self) -> Vec<Measure> {
        self.rules.figures().iter().map(|figure| figure.measure).collect()
    }

    fn start(&self, world: &mut World, run: &RunSetup) {
        let map = Self { playing: run.rotation(), ..self.clone() };
        let cast = map.cast();
        let mut brains = BTreeMap::new();
        for role in cast.brains.keys() {
            brains.insert(role.clone(), run.brain_of(&format!("{}.{role}", cast.name)));
        }
        if let Some((role, path)) = self.rules.own_brain() {
            brains.insert(role, world.resource::<AssetServer>().load(PathBuf::from(path)));
        }
        let setup = Setup { seed: run.seed(), bots: run.bots(), rotation: 0 };
        start_run_with_brains(world, map, setup, brains);
    }

    fn measure(&self, world: &mut World, measures: &mut Measures) {
        let cast = world.resource::<Roster>().map.cast();
        for figure in self.rules.figures() {
            if let Some(value) = (figure.read)(world) {
                measures.record(&cast.name, figure.measure, value);
            }
        }
    }

    fn name(&self) -> String {
        self.name.clone()
    }

    fn matchup(&self) -> Matchup {
        Matchup::Apart
    }

    fn length(&self) -> Duration {
        self.length
    }

    fn step_length(&self) -> Duration {
        self.step
    }

    fn step(&self, world: &mut World) {
        super::step(world);
    }

    fn files(&self) -> Files {
        files::disk_then_built_in()
    }

    fn other_brains(&self) -> Vec<String> {
        self.rules.own_brain().map(|(_, path)| path).into_iter().collect()
    }

    fn settings(&self) -> Vec<String> {
        vec![self.file.source().text().to_owned()]
    }

    fn floor_plan(&self) -> Option<FloorPlan> {
        Some(FloorPlan::of_grid(self.grid.clone()))
    }

    /// Only the last part of a node's path counts, because casts group the same things differently.
    fn node_label(&self, role: Option<&str>, node: &str) -> Option<String> {
        Some(format!("{}'s {}", role?, node.rsplit('/').next()?))
    }

    fn accept_bots(&self, count: usize) -> Result<(), String> {
        grid_game::accept_bots(&self.grid, count)
    }

    fn use_file(&mut self, slot: &str, file: &str) -> Result<bool, Diagnostics> {
        self.swap_in(slot, file)?;
        Ok(true)
    }

    fn writes_trace(&self) -> bool {
        true
    }

    fn summarizer(&self) -> Option<fn(&World) -> Summary> {
        Some(|world| Summary::new(&RosterSummary::of(world)))
    }
}
