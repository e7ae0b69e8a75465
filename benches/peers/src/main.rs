//! Runs Ganas and its peers interleaved, checks that they choose alike, and holds each ratio to its target.

mod big_brain_bots;
mod controller;
mod farmer;
mod games;
mod paths;
mod plugin;
mod rivals;
mod scorecard;
mod senses;
mod spatial;
mod squad;
mod timing;
mod trees;
mod workload;

use std::{env, process::ExitCode};

use scorecard::Scorecard;

const PARTS: [(&str, fn(&mut Scorecard)); 17] = [
    ("peers", plugin::against_peers),
    ("features", squad::feature_costs),
    ("rivals", rivals::against_rivals),
    ("farmer", farmer::against_big_brain),
    ("controller", controller::against_formulas),
    ("scale", plugin::at_other_sizes),
    ("threads", plugin::on_two_threads),
    ("switching", plugin::with_large_bots),
    ("brains", plugin::over_many_brains),
    ("scopes", controller::in_scopes),
    ("trees", trees::against_bonsai),
    ("paths", paths::against_pathfinding),
    ("memory", plugin::memory),
    ("senses", senses::at_two_sizes),
    ("places", spatial::places),
    ("influence", spatial::influence),
    ("games", games::whole_games),
];

fn main() -> ExitCode {
    let is_checking = env::args().skip(1).any(|word| word == "--check");
    let wanted: Vec<String> = env::args().skip(1).filter(|word| word != "--check").collect();
    let names = PARTS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|word| !names.contains(&word.as_str())) {
        eprintln!("there is no part {unknown:?}; give --check, and any of: {}", names.join(" "));
        return ExitCode::from(2);
    }
    let mut scorecard = Scorecard::default();
    for (name, part) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n{name}");
            part(&mut scorecard);
        }
    }
    if !is_checking {
        return ExitCode::SUCCESS;
    }
    println!("\n{} of {} targets met", scorecard.met, scorecard.met + scorecard.missed);
    if scorecard.missed > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
