//! The game with no window, for Ganas to simulate, compare and tune.

use std::time::Duration;

use bevy::{prelude::*, state::app::StatesPlugin};
use ganas::scenario::*;

use crate::{
    ASSETS, SquadPlugin,
    battle::{Battle, Score},
    level::YARD,
    soldier::{SQUAD_SIZE, Side},
};

pub(crate) const BRAINS: [&str; 2] = ["careful.brain.ron", "bold.brain.ron"];
const SOLDIERS_IN_A_YARD: usize = 2 * SQUAD_SIZE;

const TAKEDOWNS: Measure =
    Measure::more_is_better("takedowns", "a run").with_phrase("takes down more enemies");
const REVIVALS: Measure = Measure::neutral("revivals", "a run").with_phrase("revives more friends");
const GRENADES: Measure = Measure::neutral("grenades", "a run").with_phrase("throws more grenades");
const HITS: Measure = Measure::more_is_better("hits", "a run").with_phrase("lands more shots");

pub struct Skirmish;

/// The contenders that play blue and red in this run.
#[derive(Resource)]
struct Lineup(Vec<String>);

impl Scenario for Skirmish {
    fn build(&self, app: &mut App) {
        // With no window nothing needs to be posed, but actions still last as long as their clips.
        app.init_asset::<AnimationClip>().init_asset::<AnimationGraph>();
        app.add_plugins((TransformPlugin, StatesPlugin, SquadPlugin));
    }

    fn contenders(&self) -> Vec<Contender> {
        vec![Contender::new("careful", BRAINS[0]), Contender::new("bold", BRAINS[1])]
    }

    fn measures(&self) -> Vec<Measure> {
        vec![TAKEDOWNS, HITS, REVIVALS, GRENADES]
    }

    fn start(&self, world: &mut World, run: &RunSetup) {
        let lineup: Vec<String> = run.contenders().map(str::to_owned).collect();
        let brains = [run.brain_of(&lineup[0]), run.brain_of(&lineup[1])];
        let yards = run.bots().map_or(1, |soldiers| soldiers / SOLDIERS_IN_A_YARD);
        Battle { seed: run.seed(), brains, yards }.start(world);
        world.insert_resource(Lineup(lineup));
    }

    fn measure(&self, world: &mut World, measures: &mut Measures) {
        for (side, name) in Side::BOTH.into_iter().zip(&world.resource::<Lineup>().0) {
            let tally = world.resource::<Score>().of(side);
            measures.record(name, TAKEDOWNS, tally.takedowns);
            measures.record(name, HITS, tally.hits);
            measures.record(name, REVIVALS, tally.revivals);
            measures.record(name, GRENADES, tally.grenades);
        }
    }

    fn length(&self) -> Duration {
        Duration::from_secs(60)
    }

    fn files(&self) -> Files {
        Files::in_folder(ASSETS)
    }

    fn floor_plan(&self) -> Option<FloorPlan> {
        Some(FloorPlan::on_xz(YARD))
    }

    fn accept_bots(&self, count: usize) -> Result<(), String> {
        if count == 0 || !count.is_multiple_of(SOLDIERS_IN_A_YARD) {
            return Err(format!(
                "each copy of the level holds {SOLDIERS_IN_A_YARD} soldiers; give a multiple of that"
            ));
        }
        Ok(())
    }
}
