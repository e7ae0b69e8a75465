//! Runs Ganas and its peers interleaved, checks that they choose alike, and holds each ratio to its target.

mod arena;
mod big_brain_bots;
mod controller;
mod paths;
mod plugin;
mod race;
mod senses;
mod trees;
mod workload;

use std::{env, process::ExitCode};

use race::Card;

const PARTS: [(&str, fn(&mut Card)); 11] = [
    ("peers", plugin::against_peers),
    ("controller", controller::against_formulas),
    ("scale", plugin::at_other_sizes),
    ("threads", plugin::on_two_threads),
    ("brains", plugin::over_many_brains),
    ("scopes", controller::in_scopes),
    ("trees", trees::against_bonsai),
    ("paths", paths::against_pathfinding),
    ("memory", plugin::memory),
    ("senses", senses::at_two_sizes),
    ("games", arena::games),
];

fn main() -> ExitCode {
    let (flags, wanted): (Vec<String>, Vec<String>) = env::args().skip(1).partition(|word| word == "--check");
    let names = PARTS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|word| !names.contains(&word.as_str())) {
        eprintln!("there is no part {unknown:?}; give --check, and any of: {}", names.join(" "));
        return ExitCode::from(2);
    }
    let mut card = Card::default();
    for (name, part) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n{name}");
            part(&mut card);
        }
    }
    if flags.is_empty() {
        return ExitCode::SUCCESS;
    }
    println!("\n{} of {} targets met", card.met, card.met + card.missed);
    ExitCode::from(u8::from(card.missed > 0))
}
