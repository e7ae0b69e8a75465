//! Times several implementations in interleaved rounds.

use std::time::{Duration, Instant};

/// A name, and a function that does one round of work and returns the nanoseconds that each unit of it took.
pub type Contender<'a> = (&'a str, &'a mut dyn FnMut() -> f64);

/// Prints and returns each contender's best round. They take turns, so that other load slows all alike.
pub fn best_times<const N: usize>(rounds: usize, unit: &str, mut contenders: [Contender; N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (best, (_, round)) in best.iter_mut().zip(&mut contenders) {
            *best = best.min(round());
        }
    }
    for (best, (name, _)) in best.iter().zip(&contenders) {
        println!("  {name:<58}{best:>12.1} ns {unit}");
    }
    best
}

pub fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

pub fn nanoseconds_each(total: Duration, count: usize) -> f64 {
    total.as_secs_f64() * 1e9 / count as f64
}
