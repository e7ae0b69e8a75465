//! The arena as a [`Scenario`]: its contenders, its measures, and how a run starts.

use std::{path::PathBuf, time::Duration};

use bevy::prelude::*;
use ganas::{
    cli::FileKind,
    file::{Diagnostics, MAX_TABLE_BYTES},
    prelude::*,
    scenario::{Contender, Files, FloorPlan, Measure, Measures, Purpose, RunSetup, Scenario, Summary},
};

use super::{
    ArenaMap, ArenaPlugin, ArenaRun, ArenaSummary,
    journal::{ArenaLog, ReactionTimes},
    stage::start_run_with_brains,
};
use crate::{
    files::{self, GRID_ENDING},
    game::{Game, GameKind},
    games::grid_game::{self, Setup},
};

pub const KIND: GameKind = GameKind {
    recognises: |_| true,
    read: |name, root| Ok(Box::new(ArenaMap::read(name, root.source(), files::exists)?)),
    file_kinds: &[FileKind::new(GRID_ENDING, check_grid)],
    page_section: |_| None,
};

const MEDKITS: Measure = Measure::neutral("medkits", "a run").with_phrase("uses more medkits");
const DAMAGE: Measure = Measure::less_is_better("damage taken", "a run").with_phrase("takes more damage");
const DEATHS: Measure = Measure::less_is_better("deaths", "a run").with_phrase("dies more often");
const REACTION_TIME: Measure = Measure::less_is_better("reaction time", "s").with_phrase("is slower to flee");

fn check_grid(path: &str) -> Result<(), Diagnostics> {
    Grid::from_moving_ai(&files::read_text(path, MAX_TABLE_BYTES)?)?;
    Ok(())
}

impl Game for ArenaMap {
    #[cfg(feature = "playground")]
    fn view(&self, seed: u64, bots: Option<usize>) -> Box<dyn crate::playground::GameView> {
        Box::new(super::view::ArenaView::new(self.clone(), Setup { seed, bots, rotation: 0 }))
    }
}

impl Scenario for ArenaMap {
    fn build(&self, app: &mut App) {
        app.add_plugins(ArenaPlugin);
    }

    fn contenders(&self) -> Vec<Contender> {
        let rivals = self.rivals().into_iter().map(|rival| &self.bots[rival]);
        rivals.map(|bot| Contender::new(&bot.name, &bot.brain)).collect()
    }

    fn measures(&self) -> Vec<Measure> {
        vec![MEDKITS, DAMAGE, DEATHS, Measure::SWITCHES, REACTION_TIME]
    }

    fn start(&self, world: &mut World, run: &RunSetup) {
        let mut brains = Vec::new();
        for (index, bot) in self.bots.iter().enumerate() {
            brains.push(if self.is_rival(index) {
                run.brain_of(&bot.name)
            } else {
                world.resource::<AssetServer>().load(PathBuf::from(&bot.brain))
            });
        }
        let bots = match run.purpose() {
            // Copies of a bot would show no fault that the bot itself does not.
            Purpose::Check => Some(self.bots.len().min(History::MAX_BOTS)),
            // A bare grid would otherwise be filled with a crowd.
            Purpose::Comparison if self.player.is_none() => Some(self.bots.len()),
            _ => run.bots(),
        };
        let setup = Setup { seed: run.seed(), bots, rotation: run.rotation() };
        start_run_with_brains(world, self.clone(), setup, brains);
    }

    fn measure(&self, world: &mut World, measures: &mut Measures) {
        let log = world.resource::<ArenaLog>();
        let bots = &world.resource::<ArenaRun>().bots;
        // The rivals change places among themselves, and each takes its name along.
        for &bot in self.rivals().iter().filter_map(|place| bots.get(*place)) {
            let Some(name) = world.get::<Name>(bot) else { continue };
            let stats = log.counts.get(name.as_str()).copied().unwrap_or_default();
            measures.record(name, MEDKITS, stats.medkits);
            measures.record(name, DAMAGE, stats.damage);
            measures.record(name, DEATHS, stats.deaths);
            for time in world.get::<ReactionTimes>(bot).iter().flat_map(|reactions| &reactions.times) {
                measures.record(name, REACTION_TIME, time.as_secs_f64());
            }
        }
    }

    fn name(&self) -> String {
        self.name.clone()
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
        let others = self.bots.iter().enumerate().filter(|(index, _)| !self.is_rival(*index));
        others.map(|(_, bot)| bot.brain.clone()).collect()
    }

    fn settings(&self) -> Vec<String> {
        // `--use` drops a bot's modifiers, so they may differ from those in the file.
        let modifiers = self.bots.iter().map(|bot| format!("{:?}", bot.modifiers));
        modifiers.chain([self.file.source().text().to_owned()]).collect()
    }

    fn floor_plan(&self) -> Option<FloorPlan> {
        Some(FloorPlan::of_grid(self.grid.clone()))
    }

    fn validate(&self, world: &World) -> Diagnostics {
        let brains = world.resource::<Brains>();
        let handles = &world.resource::<ArenaRun>().brains;
        let linked: Option<Vec<&Brain>> = handles.iter().map(|brain| brains.get(brain)).collect();
        linked.map(|linked| self.unknown_nodes(&linked)).unwrap_or_default()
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
        Some(|world| Summary::new(&ArenaSummary::of(world)))
    }
}

impl ArenaMap {
    fn is_rival(&self, bot: usize) -> bool {
        self.contenders.is_empty() || self.contenders.contains(&bot)
    }
}
