//! Measures Ganas's share of a tick with 2,000 soldiers.
//!
//! `cargo run --release -p squad --no-default-features --example crowd`

use std::{
    error::Error,
    time::{Duration, Instant},
};

use bevy::diagnostic::DiagnosticsStore;
use ganas::{prelude::*, scenario::*};
use squad::Skirmish;

const SOLDIERS: usize = 2000;
/// By then the squads have met.
const WARM_UP_TICKS: u32 = 10 * 64;
const MEASURED_TICKS: u32 = 10 * 64;

fn main() -> Result<(), Box<dyn Error>> {
    let mut battle = Runner::new(Skirmish).with_bot_count(SOLDIERS)?.simulate(1)?;
    for _ in 0..WARM_UP_TICKS {
        battle.step();
    }

    let times = [
        GanasDiagnosticsPlugin::SENSE_TIME,
        GanasDiagnosticsPlugin::DECIDE_TIME,
        GanasDiagnosticsPlugin::ACT_TIME,
        GanasDiagnosticsPlugin::MOVE_TIME,
    ];
    let counts = [
        GanasDiagnosticsPlugin::DECISIONS,
        GanasDiagnosticsPlugin::LOOKS,
        GanasDiagnosticsPlugin::SIGHT_RAYS,
    ];
    let mut time_sums = [0.0; 4];
    let mut count_sums = [0.0; 3];
    let mut total = Duration::ZERO;
    for _ in 0..MEASURED_TICKS {
        let start = Instant::now();
        battle.step();
        total += start.elapsed();
        let store = battle.world().resource::<DiagnosticsStore>();
        for (sum, path) in time_sums.iter_mut().zip(&times).chain(count_sums.iter_mut().zip(&counts)) {
            *sum +=
                store.get(path).and_then(|diagnostic| diagnostic.value()).ok_or("a diagnostic is missing")?;
        }
    }

    let ticks = f64::from(MEASURED_TICKS);
    let total_ms = total.as_secs_f64() * 1000.0;
    println!("{SOLDIERS} soldiers, one thread: {:.2} ms a tick", total_ms / ticks);
    for (sum, path) in time_sums.iter().zip(&times) {
        println!("{:<20} {:>7.2} ms {:>4.0}%", path.as_str(), sum / ticks, 100.0 * sum / total_ms);
    }
    for (sum, path) in count_sums.iter().zip(&counts) {
        println!("{:<20} {:>7.1} a tick", path.as_str(), sum / ticks);
    }
    Ok(())
}
