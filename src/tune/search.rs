//! Tuning by play, with CMA-ES (Hansen and Ostermeier, 2001), which goes by the order of candidates and so stands noise.

use std::sync::{Mutex, PoisonError};

use cmaes::{CMAESOptions, DVector};
use rayon::prelude::*;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{
    Knobs, Revision,
    part::{Kind, Role},
};
use crate::{
    brain::Brain,
    file::{Diagnostic, Diagnostics},
};

/// Training takes its seeds from here on, clear of those that people give to `compare`, and the test from 0.
const FIRST_TRAINING_SEED: u64 = 1_000_000;

/// Which way a measure should go.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Goal {
    /// As high as can be.
    Most,
    /// As low as can be.
    Least,
    /// As near to this, on average, as can be.
    Near(f64),
}

impl Goal {
    /// 1 if more is better at this mean, and −1 if less is; with the value from which that counts.
    fn slope(self, mean: f64) -> (f64, f64) {
        match self {
            Self::Most => (1.0, 0.0),
            Self::Least => (-1.0, 0.0),
            Self::Near(wanted) => ((wanted - mean).signum(), wanted),
        }
    }

    fn merit(self, mean: f64, result: f64) -> f64 {
        let (slope, origin) = self.slope(mean);
        slope * (result - origin)
    }
}

/// A search for better heights of the unlocked curves, with a simulation of yours.
///
/// It is the same every time, so a search is resumed by running it again on remembered results.
///
/// ```
/// use ganas::{brain::Brain, tune::{Goal, Knobs, Search}};
///
/// let mut knobs = Knobs::of(&Brain::load("brains/red.brain.ron")?);
/// knobs.lock_all_but(&["patrol"])?;
/// # let play = |brain: &Brain, _: u64| f64::from(ganas::controller::explain(&ganas::controller::Inputs::new(brain, 1), 0, &Default::default(), Default::default()).value(brain.node("patrol").unwrap()).unwrap_or(0.0));
/// let tuned = Search::new(&knobs, Goal::Near(0.5)).with_rounds(15).run(|brain, seed| Ok(play(brain, seed)))?;
/// assert!(tuned.gain().is_real());
/// # Ok::<(), ganas::file::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
pub struct Search<'a> {
    knobs: &'a Knobs,
    goal: Goal,
    rounds: usize,
    seeds: u64,
    test_seeds: u64,
    reach: f32,
    threads: usize,
}

/// What came of a [`Search`].
#[derive(Clone, Debug)]
pub struct Tuned {
    revision: Revision,
    gain: Gain,
    rounds: Vec<f64>,
}

/// The brain before and after, on the same seeds, none of which it was tuned on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Gain {
    /// The mean of the measure with the brain as it was.
    pub before: f64,
    /// And with the tuned one.
    pub after: f64,
    /// How much nearer to the goal that is.
    pub mean: f64,
    /// The 95% interval of that, by Student's t. With fewer than two seeds it is endless.
    pub interval: (f64, f64),
}

impl Gain {
    /// Whether luck is unlikely to explain it.
    pub fn is_real(&self) -> bool {
        self.interval.0 > 0.0
    }

    fn of(goal: Goal, [before, after]: [Vec<f64>; 2]) -> Self {
        let (before, after): (Vec<f64>, Vec<f64>) =
            before.into_iter().zip(after).filter(|(a, b)| (a + b).is_finite()).unzip();
        let old = mean(&before);
        let new = mean(&after);
        let gains: Vec<f64> =
            before.iter().zip(&after).map(|(a, b)| goal.merit(new, *b) - goal.merit(old, *a)).collect();
        let count = gains.len() as f64;
        let gain = mean(&gains);
        let error =
            (gains.iter().map(|each| (each - gain).powi(2)).sum::<f64>() / (count - 1.0) / count).sqrt();
        let interval = StudentsT::new(0.0, 1.0, count - 1.0).map(|t| t.inverse_cdf(0.975) * error);
        Self {
            before: old,
            after: new,
            mean: gain,
            interval: interval
                .map_or((f64::NEG_INFINITY, f64::INFINITY), |reach| (gain - reach, gain + reach)),
        }
    }
}

impl Tuned {
    /// The tuned brain, and what has changed in it.
    pub fn revision(&self) -> &Revision {
        &self.revision
    }

    /// Whether it is any better.
    pub fn gain(&self) -> Gain {
        self.gain
    }

    /// The mean of the measure over each round's candidates.
    pub fn rounds(&self) -> &[f64] {
        &self.rounds
    }
}

/// Of those that are numbers.
fn mean(results: &[f64]) -> f64 {
    let finite = || results.iter().filter(|result| result.is_finite());
    finite().sum::<f64>() / finite().count() as f64
}

impl<'a> Search<'a> {
    /// 30 rounds of 8 seeds, a test on 100, a reach of 0.5, and all cores.
    pub fn new(knobs: &'a Knobs, goal: Goal) -> Self {
        Self { knobs, goal, rounds: 30, seeds: 8, test_seeds: 100, reach: 0.5, threads: 0 }
    }

    /// Sets how many rounds of candidates are tried.
    #[must_use]
    pub fn with_rounds(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }

    /// Sets how many seeds each candidate plays. All those of a round play the same, and each round has new ones.
    #[must_use]
    pub fn with_seeds(self, seeds: u64) -> Self {
        Self { seeds: seeds.max(1), ..self }
    }

    /// Sets how many seeds the closing test plays, from 0.
    #[must_use]
    pub fn with_test_seeds(self, test_seeds: u64) -> Self {
        Self { test_seeds: test_seeds.min(FIRST_TRAINING_SEED), ..self }
    }

    /// Sets the furthest that a height, a constant or a formula's midpoint may move, which keeps a bot like itself.
    /// A steepness, an exponent or a width may change by a factor of e^(4 × `reach`).
    #[must_use]
    pub fn with_reach(self, reach: f32) -> Self {
        Self { reach: reach.abs(), ..self }
    }

    /// Sets how many simulations run at once. The result is the same on any number.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// How many numbers it moves.
    pub fn numbers(&self) -> usize {
        self.free().len()
    }

    /// How many times it will call the simulation.
    pub fn runs(&self) -> u64 {
        (self.rounds as u64)
            .saturating_mul(self.candidates() as u64)
            .saturating_mul(self.seeds)
            .saturating_add(2 * self.test_seeds)
    }

    /// Twice the usual number, whose mean is steadier under noise.
    fn candidates(&self) -> usize {
        2 * (4 + (3.0 * (self.numbers().max(1) as f64).ln()) as usize)
    }

    /// Each as a part and one of its numbers. A modifier would only repeat what the node's own curves can do.
    fn free(&self) -> Vec<(usize, usize)> {
        let parts = self
            .knobs
            .parts
            .iter()
            .enumerate()
            .filter(|(_, part)| !part.is_locked && part.kind != Kind::Modifier);
        let numbers = parts.flat_map(|(position, part)| {
            part.roles.iter().enumerate().map(move |(number, role)| (position, number, *role))
        });
        numbers.filter(|(.., role)| *role != Role::Position).map(|(part, number, _)| (part, number)).collect()
    }

    fn revision(&self, point: &DVector<f64>) -> Result<Revision, Diagnostics> {
        let mut numbers = self.knobs.numbers();
        for ((part, number), step) in self.free().into_iter().zip(point) {
            numbers[part][number] += self.reach * step.tanh() as f32;
        }
        self.knobs
            .parts
            .iter()
            .zip(&mut numbers)
            .filter(|(part, own)| part.numbers != **own)
            .for_each(|(part, own)| part.repair(own));
        Revision::new(self.knobs, &numbers, 3)
    }

    /// `play` gives the measure for a brain on a seed, or NaN if there was nothing to measure. Its first error ends the search.
    pub fn run(
        &self,
        play: impl Fn(&Brain, u64) -> Result<f64, Diagnostics> + Sync,
    ) -> Result<Tuned, Diagnostics> {
        let error = |message: String| Diagnostics::from(Diagnostic::error(self.knobs.brain.path(), message));
        if self.numbers() == 0 {
            return Err(Diagnostic::error(self.knobs.brain.path(), "there is nothing to tune")
                .with_help("unlock a curve or a constant")
                .into());
        }
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads)
            .build()
            .map_err(|cause| error(cause.to_string()))?;
        let results = |brain: &Brain, first: u64, count: u64| {
            (first..first + count)
                .into_par_iter()
                .map(|seed| play(brain, seed))
                .collect::<Result<Vec<f64>, _>>()
        };

        // The first seed of the round in hand, each candidate's mean so far, and the first fault.
        let round: Mutex<(u64, Vec<f64>, Option<Diagnostics>)> =
            Mutex::new((FIRST_TRAINING_SEED, Vec::new(), None));
        let lock = || round.lock().unwrap_or_else(PoisonError::into_inner);
        let cost = |point: &DVector<f64>| {
            let Some(first) = Some(lock()).filter(|round| round.2.is_none()).map(|round| round.0) else {
                return 0.0;
            };
            match self
                .revision(point)
                .and_then(|candidate| results(candidate.brain(), first, self.seeds))
                .map(|results| mean(&results))
            {
                Ok(mean) => {
                    lock().1.push(mean);
                    if mean.is_nan() { 1e300 } else { -self.goal.merit(mean, mean) }
                }
                Err(fault) => (lock().2.get_or_insert(fault), 0.0).1,
            }
        };
        let options =
            CMAESOptions::new(vec![0.0; self.numbers()], 0.6).population_size(self.candidates()).seed(0);
        let mut optimiser =
            options.build(cost).map_err(|cause| error(format!("the search cannot start: {cause:?}")))?;
        let mut rounds = Vec::new();
        for _ in 0..self.rounds {
            // It would stop at a plateau, which with new seeds in each round proves nothing.
            _ = pool.install(|| optimiser.next_parallel());
            let mut round = lock();
            round.2.take().map_or(Ok(()), Err)?;
            round.1.sort_by(f64::total_cmp);
            rounds.push(mean(&std::mem::take(&mut round.1)));
            round.0 += self.seeds;
        }
        let revision = self.revision(optimiser.mean())?;
        let [before, after] = [&self.knobs.brain, revision.brain()]
            .map(|brain| pool.install(|| results(brain, 0, self.test_seeds)));
        Ok(Tuned { gain: Gain::of(self.goal, [before?, after?]), revision, rounds })
    }
}
