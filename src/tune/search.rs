//! Tuning by play, with CMA-ES (Hansen and Ostermeier, 2001), which uses only the ranking of candidates and so tolerates noise.

use std::{
    ops::Range,
    sync::{Mutex, PoisonError},
};

use cmaes::{CMAESOptions, DVector};
use rayon::prelude::*;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{
    Knobs, Revision,
    part::{NumberRole, Part, PartKind},
};
use crate::{
    brain::Brain,
    file::{Diagnostic, Diagnostics},
};

/// Training counts its seeds from here, clear of the closing test and of `compare`, which count from 0.
const FIRST_TRAINING_SEED: u64 = 1_000_000;
/// The standard deviation with which CMA-ES draws its first candidates.
const INITIAL_STEP_SIZE: f64 = 0.6;
/// CMA-ES learns from the better half of a round, which must be more than one candidate.
const MIN_CANDIDATES: usize = 4;
/// The cost of a candidate for which nothing could be measured.
const WORST_COST: f64 = 1e300;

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
    /// How good one result is, where more is better. For a target, `mean` says which side of it the brain is on.
    fn merit(self, mean: f64, result: f64) -> f64 {
        match self {
            Self::Most => result,
            Self::Least => -result,
            Self::Near(target) => (target - mean).signum() * (result - target),
        }
    }
}

/// A kind of number that a [`Search`] may move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum NumberKind {
    /// The heights of curves, the numbers of formulas, and constants.
    Heights,
    /// Where keys and steps are along their input.
    Positions,
    /// The nodes' modifiers, and any momentum that is written out.
    Modifiers,
    /// The numbers in conditions, and cooldowns, commitments, waits and timeouts.
    Limits,
}

impl NumberKind {
    fn of(part: &Part, role: NumberRole) -> Self {
        match part.kind {
            PartKind::Modifier | PartKind::Momentum => Self::Modifiers,
            PartKind::Limit | PartKind::Seconds => Self::Limits,
            PartKind::Curve if role == NumberRole::Position => Self::Positions,
            PartKind::Curve | PartKind::Constant => Self::Heights,
        }
    }
}

/// A search for better values of a brain's unlocked numbers, with a simulation of yours.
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
    kinds: Vec<NumberKind>,
    candidates: Option<usize>,
}

/// The result of a [`Search`].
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
    /// The mean of the measure with the tuned brain.
    pub after: f64,
    /// How much nearer to the goal the tuned brain is, on average.
    pub mean: f64,
    /// The 95% confidence interval of `mean`, by Student's t. With fewer than two seeds it is infinite.
    pub interval: (f64, f64),
}

impl Gain {
    /// Whether luck is unlikely to explain it.
    pub fn is_real(&self) -> bool {
        self.interval.0 > 0.0
    }

    /// `before` and `after` have a result for each seed. A seed that lacks either is left out.
    fn of(goal: Goal, before: Vec<f64>, after: Vec<f64>) -> Self {
        let pairs = before.into_iter().zip(after).filter(|(old, new)| (old + new).is_finite());
        let (before, after): (Vec<f64>, Vec<f64>) = pairs.unzip();
        let old_mean = finite_mean(&before);
        let new_mean = finite_mean(&after);
        let gain_of = |(old, new): (&f64, &f64)| goal.merit(new_mean, *new) - goal.merit(old_mean, *old);
        let gains: Vec<f64> = before.iter().zip(&after).map(gain_of).collect();

        let count = gains.len() as f64;
        let mean = finite_mean(&gains);
        let variance = gains.iter().map(|gain| (gain - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let standard_error = (variance / count).sqrt();
        let interval = match StudentsT::new(0.0, 1.0, count - 1.0) {
            Ok(distribution) => {
                let half_width = distribution.inverse_cdf(0.975) * standard_error;
                (mean - half_width, mean + half_width)
            }
            Err(_) => (f64::NEG_INFINITY, f64::INFINITY),
        };
        Self { before: old_mean, after: new_mean, mean, interval }
    }
}

impl Tuned {
    /// The tuned brain, and what has changed in it.
    pub fn revision(&self) -> &Revision {
        &self.revision
    }

    /// How much better the tuned brain did in the closing test.
    pub fn gain(&self) -> Gain {
        self.gain
    }

    /// The mean of the measure over each round's candidates.
    pub fn rounds(&self) -> &[f64] {
        &self.rounds
    }
}

/// One of the numbers that a search moves.
struct FreeNumber {
    part: usize,
    index: usize,
}

/// What the threads of a round share.
struct RoundState {
    first_seed: u64,
    /// The mean result of each candidate that has finished.
    means: Vec<f64>,
    first_error: Option<Diagnostics>,
}

/// The `cmaes` crate reads the standard library's clock, which panics in a browser, and cannot pause in a round.
pub(crate) fn require_desktop(subject: &str) -> Result<(), Diagnostic> {
    if crate::platform::IS_BROWSER {
        let error = Diagnostic::error(subject, "tuning by play does not run in a browser");
        return Err(error.with_help("run it on the desktop"));
    }
    Ok(())
}

/// The mean of the results that are finite.
fn finite_mean(results: &[f64]) -> f64 {
    let finite = || results.iter().filter(|result| result.is_finite());
    finite().sum::<f64>() / finite().count() as f64
}

impl<'a> Search<'a> {
    /// A search with 30 rounds of 8 seeds, a test on 100, a reach of 0.5, and all cores.
    ///
    /// It moves heights. In a brain that is a tree alone, it moves limits too.
    pub fn new(knobs: &'a Knobs, goal: Goal) -> Self {
        let mut kinds = vec![NumberKind::Heights];
        if knobs.brain.is_a_tree_alone() {
            kinds.push(NumberKind::Limits);
        }
        Self {
            knobs,
            goal,
            rounds: 30,
            seeds: 8,
            test_seeds: 100,
            reach: 0.5,
            threads: 0,
            kinds,
            candidates: None,
        }
    }

    /// Sets which kinds of number it moves.
    #[must_use]
    pub fn with_moving(self, kinds: &[NumberKind]) -> Self {
        Self { kinds: kinds.to_vec(), ..self }
    }

    /// Sets how many candidates a round has, which is at least 4. Two brains can then be given the same number of
    /// runs. By default, a brain with more numbers gets more.
    #[must_use]
    pub fn with_candidates(self, candidates: usize) -> Self {
        Self { candidates: Some(candidates.max(MIN_CANDIDATES)), ..self }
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
    /// A steepness, an exponent or a width may change by a factor of e^(4 × `reach`). A limit may move by that
    /// share of its input's range, and a time by twice that share of itself.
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
        self.free_numbers().len()
    }

    /// How many times it will call the simulation.
    pub fn runs(&self) -> u64 {
        let runs_per_round = (self.candidates() as u64).saturating_mul(self.seeds);
        let training_runs = (self.rounds as u64).saturating_mul(runs_per_round);
        training_runs.saturating_add(2 * self.test_seeds)
    }

    /// The number of candidates in a round. The default is twice the usual for CMA-ES, so that their mean is steadier under noise.
    fn candidates(&self) -> usize {
        self.candidates.unwrap_or_else(|| 2 * (4 + (3.0 * (self.numbers().max(1) as f64).ln()) as usize))
    }

    fn free_numbers(&self) -> Vec<FreeNumber> {
        let mut free = Vec::new();
        for (part_index, part) in self.knobs.parts.iter().enumerate().filter(|(_, part)| !part.is_locked) {
            let is_moved = |index: &usize| self.kinds.contains(&NumberKind::of(part, part.roles[*index]));
            let indices = (0..part.roles.len()).filter(is_moved);
            free.extend(indices.map(|index| FreeNumber { part: part_index, index }));
        }
        free
    }

    /// The brain at a point of the search space, which has a coordinate for each free number.
    fn revision(&self, point: &DVector<f64>) -> Result<Revision, Diagnostics> {
        let mut numbers = self.knobs.numbers();
        for (free, coordinate) in self.free_numbers().into_iter().zip(point) {
            let reach = self.reach * self.knobs.parts[free.part].scale;
            numbers[free.part][free.index] += reach * coordinate.tanh() as f32;
        }
        for (part, own) in self.knobs.parts.iter().zip(&mut numbers) {
            if *own != part.numbers {
                part.constrain(own);
            }
        }
        Revision::new(self.knobs, &numbers, 3)
    }

    /// Runs the search.
    ///
    /// `play` gives the measure for a brain on a seed, or NaN if there was nothing to measure. Its first error ends the search.
    pub fn run(
        &self,
        play: impl Fn(&Brain, u64) -> Result<f64, Diagnostics> + Sync,
    ) -> Result<Tuned, Diagnostics> {
        let error = |message: String| Diagnostic::error(self.knobs.brain.path(), message);
        require_desktop(self.knobs.brain.path())?;
        if self.numbers() == 0 {
            let error = error("there is nothing to tune".to_owned());
            return Err(error
                .with_help("unlock a curve or a constant, or move another kind of number")
                .into());
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool = pool.map_err(|cause| error(cause.to_string()))?;
        let play_seeds = |brain: &Brain, seeds: Range<u64>| -> Result<Vec<f64>, Diagnostics> {
            seeds.into_par_iter().map(|seed| play(brain, seed)).collect()
        };

        let round =
            Mutex::new(RoundState { first_seed: FIRST_TRAINING_SEED, means: Vec::new(), first_error: None });
        let lock_round = || round.lock().unwrap_or_else(PoisonError::into_inner);
        // The optimiser cannot be given an error, so one is kept until the round ends.
        let cost = |point: &DVector<f64>| {
            if lock_round().first_error.is_some() {
                return 0.0;
            }
            let first_seed = lock_round().first_seed;
            let seeds = first_seed..first_seed + self.seeds;
            match self.revision(point).and_then(|candidate| play_seeds(candidate.brain(), seeds)) {
                Ok(results) => {
                    let mean = finite_mean(&results);
                    lock_round().means.push(mean);
                    if mean.is_nan() { WORST_COST } else { -self.goal.merit(mean, mean) }
                }
                Err(error) => {
                    lock_round().first_error.get_or_insert(error);
                    0.0
                }
            }
        };

        let mut optimiser = CMAESOptions::new(vec![0.0; self.numbers()], INITIAL_STEP_SIZE)
            .population_size(self.candidates())
            .seed(0)
            .build(cost)
            .map_err(|cause| error(format!("the search cannot start: {cause:?}")))?;
        let mut rounds = Vec::new();
        for _ in 0..self.rounds {
            // Its advice to stop at a plateau is ignored, since each round has new seeds.
            _ = pool.install(|| optimiser.next_parallel());
            let mut round = lock_round();
            if let Some(error) = round.first_error.take() {
                return Err(error);
            }
            // Sorting makes the sum independent of the order in which the threads finished.
            round.means.sort_by(f64::total_cmp);
            rounds.push(finite_mean(&round.means));
            round.means.clear();
            round.first_seed += self.seeds;
        }

        let revision = self.revision(optimiser.mean())?;
        let before = pool.install(|| play_seeds(&self.knobs.brain, 0..self.test_seeds))?;
        let after = pool.install(|| play_seeds(revision.brain(), 0..self.test_seeds))?;
        Ok(Tuned { gain: Gain::of(self.goal, before, after), revision, rounds })
    }
}
