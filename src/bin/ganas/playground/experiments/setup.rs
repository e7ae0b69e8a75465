//! What an experiment plays: the open map with the choices made in the window, and the files that it reads.

use std::{num::NonZero, sync::Arc, thread, time::Duration};

use bevy::prelude::*;
use ganas::{
    file::Source,
    prelude::*,
    scenario::{Contender, Progress, Runner, Scenario, shell_quoted},
};

use crate::playground::current_view;

/// The game as it was when an experiment started.
#[derive(Clone)]
pub struct Setup {
    scenario: Arc<dyn Scenario>,
    /// The values of `--use` that give the choices made in the window.
    swaps: Vec<String>,
    /// The files of all its brains, as they were on disk.
    brain_files: Vec<Source>,
}

impl Setup {
    pub fn capture(world: &World) -> Self {
        let view = current_view(world);
        let scenario: Arc<dyn Scenario> = Arc::from(view.scenario(world));
        let files = scenario.files();
        let mut brain_files = Vec::new();
        for path in brain_paths(&*scenario) {
            // The runner reports a brain that does not load.
            if let Ok(brain) = Brain::load_with(&path, |path| files.read(path)) {
                brain_files.extend_from_slice(brain.files());
            }
        }
        Self { scenario, swaps: view.swaps(world), brain_files }
    }

    pub fn brain_files(&self) -> &[Source] {
        &self.brain_files
    }

    /// Whether the map, the choice of brains and their files are still as they were.
    pub fn is_current(&self, world: &World) -> bool {
        let now = current_view(world).scenario(world);
        let is_unchanged = |file: &Source| Editor::file(world, file.path()).is_none_or(|now| now == *file);
        now.settings() == self.scenario.settings()
            && brain_paths(&*now) == brain_paths(&*self.scenario)
            && self.brain_files.iter().all(is_unchanged)
    }

    pub fn runner(&self, seconds: u64, progress: &Progress) -> Runner {
        // One core is left for the window.
        let threads = thread::available_parallelism().map_or(1, NonZero::get).saturating_sub(1).max(1);
        Runner::shared(self.scenario.clone())
            .with_length(Duration::from_secs(seconds))
            .with_threads(threads)
            .with_progress(progress)
            .with_command(&self.command("compare"))
    }

    /// The start of a command line that plays the same map with the same brains.
    pub fn command(&self, verb: &str) -> String {
        let mut command = format!("ganas {verb} {}", shell_quoted(&self.scenario.name()));
        for swap in &self.swaps {
            command += &format!(" --use {}", shell_quoted(swap));
        }
        command
    }
}

fn brain_paths(scenario: &dyn Scenario) -> Vec<String> {
    let contenders = scenario.contenders();
    let paths = contenders.iter().flat_map(Contender::brains).map(|(_, path)| path.to_owned());
    paths.chain(scenario.other_brains()).collect()
}
