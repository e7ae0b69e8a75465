//! Challenges. They are judged by playing the reader's files, so any solution counts.

use std::time::Duration;

use bevy::prelude::World;
use ganas::{
    file::{Diagnostic, Diagnostics},
    platform::yield_now,
    scenario::{Better, Progress},
};

use super::probe::RED;
use crate::playground::experiments::{Job, Setup};

/// The mean over this many seeds is judged, so that one lucky run does not pass.
const SEEDS: u32 = 10;
const RUN_LENGTH: Duration = Duration::from_secs(120);

/// What Red must reach.
#[derive(Clone, Copy)]
pub struct Goal {
    pub measure: &'static str,
    pub better: Better,
    pub limit: f64,
}

/// The goal of a step, if that is a challenge. A chapter's name is like `23-survive`.
pub fn goal(chapter: &str, step: &str) -> Option<Goal> {
    let points = |limit: f64| Goal { measure: "points", better: Better::More, limit };
    let (_number, topic) = chapter.split_once('-').filter(|_| step == "challenge")?;
    match topic {
        "survive" => Some(Goal { measure: "deaths", better: Better::Less, limit: 1.0 }),
        "medkit" => Some(points(80.0)),
        "coins" => Some(points(390.0)),
        "storms" => Some(points(58.0)),
        "levers" => Some(points(84.0)),
        _ => None,
    }
}

impl Goal {
    fn is_met_by(self, mean: f64) -> bool {
        if self.better == Better::Less { mean <= self.limit } else { mean >= self.limit }
    }
}

pub struct Attempt {
    pub goal: Goal,
    pub hints_shown: usize,
    judging: Option<Job<Result<f64, Diagnostics>>>,
    /// Red's mean in the last judging, or why there is none.
    pub result: Option<Result<f64, Diagnostics>>,
}

impl Attempt {
    pub fn new(goal: Goal) -> Self {
        Self { goal, hints_shown: 0, judging: None, result: None }
    }

    pub fn is_being_judged(&self) -> bool {
        self.judging.is_some()
    }

    pub fn has_passed(&self) -> bool {
        matches!(self.result, Some(Ok(mean)) if self.goal.is_met_by(mean))
    }

    /// Starts playing the saved files in the background.
    pub fn judge(&mut self, world: &World) {
        let setup = Setup::capture(world);
        let measure = self.goal.measure;
        self.judging = Some(Job::start(async move |progress| mean_of(&setup, measure, progress).await));
        self.result = None;
    }

    pub fn collect_result(&mut self) {
        if let Some(result) = self.judging.as_mut().and_then(Job::take_result) {
            self.result = Some(result.unwrap_or_else(|panic| Err(panic.into())));
            self.judging = None;
        }
    }
}

async fn mean_of(setup: &Setup, measure: &str, progress: &Progress) -> Result<f64, Diagnostics> {
    let runner = setup.runner(RUN_LENGTH.as_secs(), progress);
    let mut total = 0.0;
    for seed in (0..SEEDS).take_while(|_| !progress.is_stopped()) {
        let mut run = runner.simulate_async(seed.into()).await?;
        while run.elapsed() < RUN_LENGTH {
            run.step();
            yield_now().await;
        }
        total += run.measures().get(RED, measure).ok_or_else(|| {
            let error =
                Diagnostic::error("the challenge", format!("the map has no bot called {RED} to judge"));
            error.with_help("start this chapter over, from the list of chapters")
        })?;
    }
    Ok(total / f64::from(SEEDS))
}
