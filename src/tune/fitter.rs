//! The two ways of finding numbers: correcting for a few examples, and learning from many.

use super::{
    Example,
    contests::{Contest, contests_for},
    model::{Numbers, ScoreModel},
    objective::{Loss, Objective},
};

/// The lead that a corrected node gets, so that the correction survives rounding and holds nearby too.
pub(super) const MARGIN: f64 = 0.02;
/// The weights of change that a correction tries in turn, each making change cheaper.
const CORRECTION_WEIGHTS: [f64; 4] = [3e-2, 3e-3, 1e-4, 1e-6];
const CORRECTION_ROUNDS: usize = 300;
/// Learning goes from hot to cold, so that it first gets the broad shape right.
const TEMPERATURES: [f64; 4] = [0.16, 0.08, 0.04, 0.02];
/// The weight of change against the examples' log loss.
const LEARNING_WEIGHT: f64 = 10.0;
const LEARNING_ROUNDS: usize = 200;
/// How many keys learning may slide to another place.
const MAX_SLIDES: usize = 4;

/// Fits subsets of a list of examples. Its methods take the examples' indices.
pub(super) struct Fitter<'a> {
    model: &'a ScoreModel<'a>,
    /// For each example, its contests or the reason why it cannot hold.
    contests: Vec<Result<Vec<Contest>, String>>,
    original: Numbers,
}

impl<'a> Fitter<'a> {
    pub fn new(model: &'a ScoreModel, examples: &[Example]) -> Self {
        let contests = examples.iter().map(|example| contests_for(model.knobs.brain(), example)).collect();
        Self { model, contests, original: model.knobs.numbers() }
    }

    /// Why no numbers could make an example hold, if none could.
    pub fn obstacle(&self, example: usize) -> Option<&str> {
        self.contests[example].as_ref().err().map(String::as_str)
    }

    fn contests_of<'s>(&'s self, examples: &[usize]) -> impl Iterator<Item = &'s [Contest]> {
        examples.iter().filter_map(|example| self.contests[*example].as_deref().ok())
    }

    fn objective(
        &self,
        examples: &[usize],
        loss: Loss,
        baseline: &Numbers,
        change_weight: f64,
    ) -> Objective<'_> {
        let contests: Vec<&[Contest]> = self.contests_of(examples).collect();
        Objective::new(self.model, &contests, loss, baseline, change_weight)
    }

    /// How many of the examples do not hold with these numbers.
    fn misses(&self, examples: &[usize], numbers: &Numbers) -> usize {
        let curves = self.model.curves(numbers);
        self.contests_of(examples).filter(|contests| self.model.least_lead(contests, &curves) <= 0.0).count()
    }

    /// Descends with change made ever cheaper, until the examples hold. Gives `None` if they never do.
    async fn enforce(
        &self,
        examples: &[usize],
        objective: &mut Objective<'_>,
        mut numbers: Numbers,
    ) -> Option<Numbers> {
        for (pass, weight) in CORRECTION_WEIGHTS.into_iter().enumerate() {
            objective.change_weight = weight;
            numbers = objective.descend(numbers, CORRECTION_ROUNDS).await;
            // The first pass weighs change too heavily to reach the margin.
            if pass > 0 && self.misses(examples, &numbers) == 0 {
                return Some(numbers);
            }
        }
        None
    }

    /// The smallest change that is found to make all the examples hold.
    pub async fn correct(&self, examples: &[usize]) -> Option<Numbers> {
        let loss = Loss::Margin { margin: MARGIN };
        let mut objective = self.objective(examples, loss, &self.original, CORRECTION_WEIGHTS[0]);
        let in_place = self.enforce(examples, &mut objective, self.original.clone()).await;

        objective.moves_keys = true;
        objective.change_weight = CORRECTION_WEIGHTS[0];
        let start = objective.slide_best_key(&self.original).await.unwrap_or_else(|| self.original.clone());
        let slid = self.enforce(examples, &mut objective, start).await;

        // A change of heights alone is easier to follow, so sliding keys must be clearly better.
        let prefers_sliding = match (&in_place, &slid) {
            (Some(in_place), Some(slid)) => {
                2.0 * total_change(&objective, slid) < total_change(&objective, in_place)
            }
            (Some(_), None) => false,
            (None, _) => true,
        };
        objective.moves_keys = prefers_sliding;
        let numbers = if prefers_sliding { slid? } else { in_place? };
        Some(self.with_fewer_parts(examples, &mut objective, numbers).await)
    }

    /// Tries a correction again without the parts that it changed least, and keeps the result unless it is much larger.
    async fn with_fewer_parts(
        &self,
        examples: &[usize],
        objective: &mut Objective<'_>,
        mut best: Numbers,
    ) -> Numbers {
        let changes = objective.changes(&best);
        let largest = changes.iter().copied().fold(0.0, f64::max);
        let total: f64 = changes.iter().sum();
        for least_share in [0.15, 0.99] {
            let mut start = best.clone();
            for (part, change) in changes.iter().enumerate() {
                objective.is_free[part] &= *change >= least_share * largest;
                if !objective.is_free[part] {
                    start[part].clone_from(&self.original[part]);
                }
            }
            if let Some(fewer) = self.enforce(examples, objective, start).await
                && total_change(objective, &fewer) <= 3.0 * total
            {
                best = fewer;
            }
        }
        best
    }

    /// Corrects for all the examples. If they cannot all hold, it drops each one that conflicts with those before it.
    pub async fn correct_in_order(&self, examples: &[usize]) -> Numbers {
        if let Some(numbers) = self.correct(examples).await {
            return numbers;
        }
        let mut kept = Vec::new();
        let mut numbers = self.original.clone();
        for &example in examples {
            kept.push(example);
            if self.misses(&kept, &numbers) == 0 {
                continue;
            }
            if let Some(corrected) = self.correct(&kept).await {
                numbers = corrected;
            } else {
                kept.pop();
            }
        }
        numbers
    }

    /// The numbers that best explain many examples, of which some may be mislabelled.
    pub async fn learn(&self, examples: &[usize]) -> Numbers {
        let objective_at = |temperature: f64| {
            self.objective(examples, Loss::Likelihood { temperature }, &self.original, LEARNING_WEIGHT)
        };
        let mut in_place = self.original.clone();
        for temperature in TEMPERATURES {
            in_place = objective_at(temperature).descend(in_place, LEARNING_ROUNDS).await;
        }

        let mut objective = objective_at(TEMPERATURES[TEMPERATURES.len() - 1]);
        objective.moves_keys = true;
        let mut slid = objective.descend(in_place.clone(), LEARNING_ROUNDS).await;
        for _ in 0..MAX_SLIDES {
            if self.misses(examples, &slid) == 0 {
                break;
            }
            let Some(start) = objective.slide_best_key(&slid).await else { break };
            slid = objective.descend(start, LEARNING_ROUNDS).await;
        }

        // Each number that sliding moved would lower the loss by about a half even on pure noise.
        let moved = slid.iter().flatten().zip(in_place.iter().flatten()).filter(|(a, b)| a != b).count();
        let prefers_sliding = objective.value(&slid) + moved as f64 / 2.0 < objective.value(&in_place);
        let best = if prefers_sliding { slid } else { in_place };

        // If only a few examples are missed, a small correction may make them hold too.
        let misses = self.misses(examples, &best);
        if misses == 0 || misses > examples.len() / 20 + 1 {
            return best;
        }
        let mut correction = self.objective(examples, Loss::Margin { margin: 0.002 }, &best, 0.0);
        correction.moves_keys = prefers_sliding;
        self.enforce(examples, &mut correction, best.clone()).await.unwrap_or(best)
    }
}

fn total_change(objective: &Objective, numbers: &Numbers) -> f64 {
    objective.changes(numbers).iter().sum()
}
