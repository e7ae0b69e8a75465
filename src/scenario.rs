//! Simulating, comparing, tuning and checking the bots of any game, with no window.
//!
//! A game implements [`Scenario`]. With the feature `cli`, `ganas::cli::run` then gives it the
//! commands `sim`, `compare`, `report`, `tune` and `check`. A [`Runner`] does the same from a test.
//! The manual's page `docs/scenarios.md` goes through `examples/compare.rs`, which is a whole game.

mod activity;
mod check;
#[cfg(feature = "cli")]
mod comparison;
mod contender;
mod determinism;
mod files;
mod floor_plan;
pub(crate) mod headless_app;
#[cfg(feature = "cli")]
pub(crate) mod html;
mod loaded;
mod measure;
mod progress;
mod report;
mod run_setup;
mod runner;
mod simulation;
mod standard_summary;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod trace;
mod trial_run;
#[cfg(feature = "cli")]
mod tuning;

use std::time::Duration;

use bevy::prelude::*;

#[cfg(feature = "cli")]
pub use self::{
    comparison::{Comparison, Difference, Estimate, MeasureResult, Question, Stopped, shell_quoted},
    tuning::{Tuning, TuningPlan},
};
pub use self::{
    contender::{Contender, Matchup},
    files::Files,
    floor_plan::FloorPlan,
    measure::{Better, Measure, Measures},
    progress::Progress,
    report::{PageSection, Sample, Summary},
    run_setup::{Purpose, RunSetup},
    runner::Runner,
    simulation::Simulation,
    trace::{Trace, TracedBot, TracedInputs},
};

#[cfg(feature = "cli")]
pub(crate) use self::{
    comparison::{Event, Seeds, Study, program_name},
    files::{cannot_write, check_output, has_ending},
    simulation::catch_panic,
    tuning::{Locks, save_brain},
};

use crate::file::Diagnostics;

/// A game, or one level of it, that Ganas can play with no window.
///
/// Five methods are required. Each run has a new `App`, so nothing needs to be cleared between runs.
/// Draw every random number from [`RunSetup::seed`]; a scenario that does not replay is reported.
pub trait Scenario: Send + Sync + 'static {
    /// Adds the game's inputs, actions and systems.
    ///
    /// The app has `MinimalPlugins` and `AssetPlugin`. Add [`GanasPlugin`](crate::plugin::GanasPlugin) first.
    fn build(&self, app: &mut App);

    /// The brains to compare, each under a name.
    fn contenders(&self) -> Vec<Contender>;

    /// What is compared. Switches, the time in each node and the cost of a decision are always added.
    fn measures(&self) -> Vec<Measure>;

    /// Spawns one run. It is called after the `Startup` systems.
    ///
    /// A bot counts as a contender's if its brain came from [`RunSetup::brain_of`].
    fn start(&self, world: &mut World, run: &RunSetup);

    /// Records how each contender did, at the end of a run.
    fn measure(&self, world: &mut World, measures: &mut Measures);

    /// The name in reports and errors. The default is the name of the type.
    fn name(&self) -> String {
        ShortName::of::<Self>().to_string()
    }

    /// Whether the contenders share a run, which is the default, or each has its own.
    fn matchup(&self) -> Matchup {
        Matchup::Together
    }

    /// The game time that a run lasts, unless `--seconds` is given. The default is two minutes.
    fn length(&self) -> Duration {
        Duration::from_secs(120)
    }

    /// Whether the run has ended. Override it to end early, or to play a little past the time.
    fn is_over(&self, _world: &World, is_time_up: bool) -> bool {
        is_time_up
    }

    /// The game time that one step takes. The default is Bevy's fixed timestep, 1/64 s.
    fn step_length(&self) -> Duration {
        Time::<Fixed>::default().timestep()
    }

    /// Advances the game by one step. The default runs one frame, with one `FixedUpdate` in it.
    fn step(&self, world: &mut World) {
        world.run_schedule(Main);
    }

    /// Where the game's files are. The default is Bevy's `assets` folder.
    fn files(&self) -> Files {
        Files::default()
    }

    /// The paths of the brains that play without being compared, such as those of enemies.
    ///
    /// They are loaded before the run starts, so that a bot that is spawned later does not wait for the disk.
    fn other_brains(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whatever else the results depend on, such as a level's text or the game's version.
    ///
    /// Shards merge only if they agree in this, in the brains and in the length of a run.
    fn settings(&self) -> Vec<String> {
        Vec::new()
    }

    /// The area that the page's heat maps cover. With none, the page has no heat maps.
    fn floor_plan(&self) -> Option<FloorPlan> {
        None
    }

    /// The name under which the time in a node is compared, or `None` to leave the node out.
    ///
    /// `role` is given for a brain that was added by [`Contender::with_role`].
    fn node_label(&self, role: Option<&str>, node: &str) -> Option<String> {
        match role {
            Some(role) => Some(format!("{role}'s {node}")),
            None => Some(node.to_owned()),
        }
    }

    /// Finds faults that show only once the brains are loaded. An error stops the run before its first step.
    fn validate(&self, _world: &World) -> Diagnostics {
        Diagnostics::default()
    }

    /// Accepts `--bots`, which then arrives as [`RunSetup::bots`], or says why not.
    fn accept_bots(&self, _count: usize) -> Result<(), String> {
        Err(format!("{} takes no --bots", self.name()))
    }

    /// Handles `--use SLOT=FILE` and returns `true`, for a game in which that changes more than one brain.
    ///
    /// The default returns `false`, and Ganas then gives the slot that brain.
    fn use_file(&mut self, _slot: &str, _file: &str) -> Result<bool, Diagnostics> {
        Ok(false)
    }

    /// Whether the game's own systems write the lines of a [`Trace`], in place of the standard ones.
    fn writes_trace(&self) -> bool {
        false
    }

    /// A function that gives what `sim` prints, in place of the standard table of measures.
    fn summarizer(&self) -> Option<fn(&World) -> Summary> {
        None
    }

    /// A part of the comparison's page that shows one run, in place of the timeline.
    fn page_section(&self, _sample: &Sample) -> Option<PageSection> {
        None
    }
}
