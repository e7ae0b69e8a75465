//! 8×3 with the features that games use, one at a time and all together.

pub mod game;
pub mod workload;

use self::{game::GanasGame, workload::Features};
use crate::{scorecard::Scorecard, timing::best_times};

const ROUNDS: usize = 10;
const TICKS: usize = 30;

/// A brain, and the most that it may cost as a multiple of the plain one.
struct Row {
    name: &'static str,
    features: Features,
    target: f64,
}

fn rows() -> Vec<Row> {
    let plain = Features::default();
    let row = |name, features, target| Row { name, features, target };
    vec![
        row("a modifier on every bot", Features { modifiers: true, ..plain }, 1.2),
        row("a cooldown on every node", Features { cooldowns: true, ..plain }, 1.5),
        row("a weighted pick", Features { weighted_pick: true, ..plain }, 1.5),
        row("two inputs that are systems", Features { system_inputs: true, ..plain }, 1.3),
        row("a guard and a timeout over every action", Features { guarded_trees: true, ..plain }, 2.0),
        row("one node over 16 targets", Features { targets: true, ..plain }, 4.0),
        row(
            "16 targets, by distance alone",
            Features { targets: true, by_distance_alone: true, ..plain },
            4.0,
        ),
        row("all six: the squad", Features::SQUAD, 6.0),
        row("two layers, clocks and ranges", Features { layers: true, ..plain }, 2.5),
    ]
}

pub fn feature_costs(scorecard: &mut Scorecard) {
    let mut plain = GanasGame::new(Features::default());
    for Row { name, features, target } in rows() {
        let mut game = GanasGame::new(features);
        let [plain_time, time] = best_times(
            ROUNDS,
            "a bot, with its inputs moved",
            [
                ("plain", &mut || plain.round_with_inputs(TICKS)),
                (name, &mut || game.round_with_inputs(TICKS)),
            ],
        );
        println!("  {:<58}{:>12.2} % of bots a tick", "switches", 100.0 * game.switch_rate());
        scorecard.at_most(name, time / plain_time, target);
    }

    let mut moved = GanasGame::new(Features::default());
    best_times(ROUNDS, "a bot", [("moving the inputs alone", &mut || moved.round_of_inputs_alone(TICKS))]);
    let allocations = GanasGame::new(Features::SQUAD).allocations_in_steady_tick();
    scorecard.at_most("allocations in a steady tick of the squad", allocations, 0.0);
}
