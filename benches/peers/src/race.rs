//! Timing contenders in turn, and keeping the score.

use std::time::{Duration, Instant};

/// Does one round of its work, and gives the time that counts for each unit of it, in nanoseconds.
pub type Contender<'a> = (&'a str, &'a mut dyn FnMut() -> f64);

/// Each one's best round. They take turns, so that a busy spell falls on all alike.
pub fn race<const N: usize>(rounds: usize, unit: &str, mut contenders: [Contender; N]) -> [f64; N] {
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

#[derive(Default)]
pub struct Card {
    pub met: usize,
    pub missed: usize,
}

impl Card {
    pub fn at_least(&mut self, what: &str, figure: f64, target: f64) {
        self.note(what, figure, &format!("at least {target}"), figure >= target);
    }

    pub fn at_most(&mut self, what: &str, figure: f64, target: f64) {
        self.note(what, figure, &format!("at most {target}"), figure <= target);
    }

    /// A target that could not be measured is not met.
    pub fn skip(&mut self, why: &str) {
        println!("  SKIPPED: {why}");
        self.missed += 1;
    }

    fn note(&mut self, what: &str, figure: f64, target: &str, is_met: bool) {
        println!("  → {what:<56}{figure:>12.2}    {target}: {}", if is_met { "met" } else { "MISSED" });
        *(if is_met { &mut self.met } else { &mut self.missed }) += 1;
    }
}
