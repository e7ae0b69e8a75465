//! A trial as a [`Scenario`], and the set of trials that `ganas compare` plays.

use std::time::Duration;

use bevy::prelude::*;
use ganas::{
    file::Diagnostics,
    scenario::{Contender, Files, FloorPlan, Matchup, Measure, Measures, Question, RunSetup, Scenario},
};

use super::{
    TrialsPlugin,
    field::{self, Field},
    map::{Rules, TrialMap},
};
use crate::{
    files::{self, MAP_ENDING},
    game::{Game, GameKind},
};

pub const KIND: GameKind = GameKind {
    recognises: |root| root.field("trial").is_some(),
    read: |name, root| Ok(Box::new(TrialMap::read(name, root)?)),
    file_kinds: &[],
    page_section: |_| None,
};

/// The maps whose names start with this make up the set.
const NAME_PREFIX: &str = "trial_";

const POINTS: Measure = Measure::more_is_better("points", "a run").with_phrase("gets more points");
const POINTS_BEFORE: Measure = Measure::more_is_better("points before the change", "a run")
    .with_phrase("gets more points before the change");
const POINTS_AFTER: Measure = Measure::more_is_better("points after the change", "a run")
    .with_phrase("gets more points after the change");
const DISTANCE: Measure = Measure::neutral("distance walked", "m").with_phrase("walks further");

pub fn questions() -> Result<Vec<Question>, Diagnostics> {
    let mut questions = Vec::new();
    for name in files::names_in("maps", MAP_ENDING).iter().filter(|name| name.starts_with(NAME_PREFIX)) {
        let map = TrialMap::open(name)?;
        questions.push(Question::new(name, &map.situation, &map.measure));
    }
    Ok(questions)
}

impl Rules {
    /// The measures that say what is better.
    pub fn judged_measures(&self) -> Vec<Measure> {
        if self.change_at.is_some() { vec![POINTS, POINTS_BEFORE, POINTS_AFTER] } else { vec![POINTS] }
    }
}

impl Game for TrialMap {
    #[cfg(feature = "playground")]
    fn view(&self, seed: u64, _bots: Option<usize>) -> Box<dyn crate::playground::GameView> {
        Box::new(super::view::TrialView { map: self.clone(), seed })
    }
}

impl Scenario for TrialMap {
    fn build(&self, app: &mut App) {
        app.add_plugins(TrialsPlugin);
    }

    fn contenders(&self) -> Vec<Contender> {
        self.contenders.iter().map(|entrant| Contender::new(&entrant.name, &entrant.brain)).collect()
    }

    fn measures(&self) -> Vec<Measure> {
        [self.rules.judged_measures(), vec![DISTANCE]].concat()
    }

    fn start(&self, world: &mut World, run: &RunSetup) {
        let contenders = run.contenders().map(|name| (name.to_owned(), run.brain_of(name))).collect();
        super::start_run(world, self, run.seed(), contenders);
    }

    fn measure(&self, world: &mut World, measures: &mut Measures) {
        for (name, field) in world.query::<(&Name, &Field)>().iter(world) {
            measures.record(name, POINTS, field.points);
            measures.record(name, DISTANCE, field.metres_walked);
            if let Some(change) = field.change {
                measures.record(name, POINTS_BEFORE, change.points_before);
                measures.record(name, POINTS_AFTER, field.points - change.points_before);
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
        field::STEP
    }

    fn step(&self, world: &mut World) {
        super::step(world);
    }

    fn files(&self) -> Files {
        files::disk_then_built_in()
    }

    fn settings(&self) -> Vec<String> {
        vec![self.file.text().to_owned()]
    }

    fn floor_plan(&self) -> Option<FloorPlan> {
        Some(FloorPlan::on_xy(Rect::new(0.0, 0.0, field::SIZE, field::SIZE)))
    }

    /// Only the first part of a path counts, since a tree divides an activity further than a brain does.
    fn node_label(&self, _role: Option<&str>, node: &str) -> Option<String> {
        node.split('/').next().map(str::to_owned)
    }

    fn use_file(&mut self, slot: &str, file: &str) -> Result<bool, Diagnostics> {
        // For a slot that is not there, Ganas gives the error.
        let Some(entrant) = self.contenders.iter_mut().find(|entrant| entrant.name == slot) else {
            return Ok(false);
        };
        entrant.brain = file.to_owned();
        entrant.is_swapped = true;
        Ok(true)
    }
}
