//! The squad's workloads against hand-written systems, and against the other AI crates for Bevy 0.19.

mod by_hand;
mod game;
mod in_bevior_tree;
mod in_cranium;
mod in_yoetz;
mod points;

use self::{game::RivalGame, in_cranium::Scoring};
use crate::{
    scorecard::Scorecard,
    squad::{
        game::GanasGame,
        workload::{BOTS, Features},
    },
    timing::best_times,
};

const ROUNDS: usize = 6;
const TICKS: usize = 15;
/// A rival that takes microseconds for a bot runs fewer ticks in a round.
const SLOW_TICKS: usize = 2;
const COMPARED_TICKS: usize = 10;

/// Ganas's scores are within 1e-4 of the formulas', so a near tie may go either way. About 1% of the bots
/// switch in a tick, so a rival that lagged by one tick would fall short of this share.
const MIN_AGREEMENT: f64 = 0.998;

struct Comparison {
    rival: RivalGame,
    /// How many ticks the rival runs in a round.
    ticks: usize,
    /// How many times as fast as the rival Ganas must be.
    target: f64,
}

pub fn against_rivals(scorecard: &mut Scorecard) {
    let plain = Features::default();
    let targets = Features { targets: true, ..plain };
    let trees = Features { guarded_trees: true, ..plain };

    let by_hand = Comparison { rival: by_hand::new_game(), ticks: TICKS, target: 1.0 };
    compare(scorecard, "squad", Features::SQUAD, &mut [by_hand]);

    for (workload, features) in [("plain", plain), ("targets", targets)] {
        let cranium = |scoring| Comparison {
            rival: in_cranium::new_game(features, scoring),
            ticks: SLOW_TICKS,
            target: 20.0,
        };
        let yoetz = Comparison { rival: in_yoetz::new_game(features), ticks: TICKS, target: 1.0 };
        compare(
            scorecard,
            workload,
            features,
            &mut [cranium(Scoring::Curves), cranium(Scoring::Fused), yoetz],
        );
    }

    let bevior_tree = Comparison { rival: in_bevior_tree::new_game(), ticks: TICKS, target: 10.0 };
    compare(scorecard, "guarded trees", trees, &mut [bevior_tree]);
}

/// Checks that each rival decides as Ganas does, and then times it against Ganas.
fn compare(scorecard: &mut Scorecard, workload: &str, features: Features, comparisons: &mut [Comparison]) {
    let mut ganas = GanasGame::new(features);
    // This comes before the timing, in which the games run different numbers of ticks.
    let agreements = lowest_agreements(&mut ganas, comparisons);

    for (Comparison { rival, ticks, target }, agreement) in comparisons.iter_mut().zip(agreements) {
        let name = rival.name;
        let [theirs, ours] = best_times(
            ROUNDS,
            "a bot",
            [
                (&format!("{workload}: {name}"), &mut || rival.round(*ticks)),
                (&format!("{workload}: Ganas"), &mut || ganas.round(TICKS)),
            ],
        );
        println!("  {:<58}{:>12.2} % of bots", "the same action and target", 100.0 * agreement);
        assert!(agreement >= MIN_AGREEMENT, "{name} decided differently");
        rival.assert_decided_in_every_tick();
        scorecard.at_least(&format!("{workload}, times as fast as {name}"), theirs / ours, *target);
    }
}

/// Runs all the games for some ticks. Returns, for each rival, the share of bots that agree in its worst tick.
fn lowest_agreements(ganas: &mut GanasGame, comparisons: &mut [Comparison]) -> Vec<f64> {
    let mut lowest = vec![1.0_f64; comparisons.len()];
    for _ in 0..COMPARED_TICKS {
        ganas.round(1);
        let ours = ganas.activities();
        for (Comparison { rival, .. }, lowest) in comparisons.iter_mut().zip(&mut lowest) {
            rival.round(1);
            let theirs = rival.reports();
            let agreeing = theirs.iter().filter(|report| report.activity == ours[report.bot as usize]);
            *lowest = lowest.min(agreeing.count() as f64 / BOTS as f64);
        }
    }
    lowest
}
