//! What fitting minimises: how badly the examples are missed, plus how much the brain has changed.

use super::{
    contests::Contest,
    model::{Comparison, HeightSlope, HeightSlopes, Numbers, ScoreModel},
    part::NumberRole,
};
use crate::curve::ResponseCurve;

/// A change to a curve is measured at this many points.
const CHANGE_SAMPLES: u16 = 24;
/// The weight of a number's own movement. Without it, a number that changes no height could drift.
const DRIFT_PENALTY: f64 = 0.02;
/// The chance that an example is mislabelled. Allowing for that keeps such an example from pulling at the curves.
const LABEL_NOISE: f64 = 0.02;

/// The step of the forward differences.
const STEP: f32 = 1e-3;
const MAX_KEYS_MOVED_SINGLY: usize = 40;
/// In a longer curve, keys this many apart move together.
const KEY_SPACING: usize = 8;

/// How a missed example is measured.
#[derive(Clone, Copy)]
pub(super) enum Loss {
    /// Each example is a draw by softmax at this temperature.
    Likelihood { temperature: f64 },
    /// Each comparison must be won by this much. An example that already holds by less keeps its smaller lead.
    Margin { margin: f64 },
}

pub(super) struct Objective<'a> {
    pub model: &'a ScoreModel<'a>,
    examples: Vec<FittedExample<'a>>,
    loss: Loss,
    /// The numbers from which change is measured.
    baseline: Numbers,
    baseline_curves: Vec<ResponseCurve>,
    /// The weight of change against the examples' loss.
    pub change_weight: f64,
    /// Whether each part may change.
    pub is_free: Vec<bool>,
    /// Whether keys may move sideways, as well as up and down.
    pub moves_keys: bool,
}

struct FittedExample<'a> {
    contests: &'a [Contest],
    /// The example's least lead at the baseline, or infinity if it does not hold there.
    max_margin: f64,
}

/// A comparison, and how fast its example's loss falls as the lead grows.
struct LeadSlope<'a> {
    comparison: Comparison<'a>,
    slope: f64,
}

impl<'a> Objective<'a> {
    pub fn new(
        model: &'a ScoreModel,
        examples: &[&'a [Contest]],
        loss: Loss,
        baseline: &Numbers,
        change_weight: f64,
    ) -> Self {
        let baseline_curves = model.curves(baseline);
        let fitted_example = |contests: &'a [Contest]| {
            let lead = model.least_lead(contests, &baseline_curves);
            FittedExample { contests, max_margin: if lead > 0.0 { lead } else { f64::INFINITY } }
        };
        Self {
            model,
            examples: examples.iter().copied().map(fitted_example).collect(),
            loss,
            baseline: baseline.clone(),
            baseline_curves,
            change_weight,
            is_free: model.free_parts(examples.iter().copied().flatten()),
            moves_keys: false,
        }
    }

    fn may_move(&self, part: usize, index: usize) -> bool {
        let is_position = self.model.knobs.parts[part].roles[index] == NumberRole::Position;
        self.is_free[part] && (self.moves_keys || !is_position)
    }

    pub fn value(&self, numbers: &Numbers) -> f64 {
        self.evaluate(numbers, &self.model.curves(numbers), None)
    }

    /// The objective's value, and its slope along each number of each part.
    pub fn value_and_gradient(&self, numbers: &Numbers) -> (f64, Vec<Vec<f64>>) {
        let curves = self.model.curves(numbers);
        let mut slopes = vec![Vec::new(); numbers.len()];
        let value = self.evaluate(numbers, &curves, Some(&mut slopes));
        let of_part = |part: usize| self.part_gradient(part, &numbers[part], &curves[part], &slopes[part]);
        (value, (0..numbers.len()).map(of_part).collect())
    }

    /// Turns the slopes along a curve's heights into slopes along its numbers, by forward differences.
    fn part_gradient(
        &self,
        part: usize,
        own: &[f32],
        curve: &ResponseCurve,
        slopes: &[HeightSlope],
    ) -> Vec<f64> {
        let growths = match curve.keys() {
            Some(keys) if keys.len() > MAX_KEYS_MOVED_SINGLY => {
                self.growths_by_groups(part, own, curve, slopes)
            }
            _ => self.growths_singly(part, own, curve, slopes),
        };
        let slope_along = |index: usize| {
            let drift = f64::from(own[index] - self.baseline[part][index]);
            growths[index] / f64::from(STEP) + 2.0 * self.change_weight * DRIFT_PENALTY * drift
        };
        (0..own.len())
            .map(|index| if self.may_move(part, index) { slope_along(index) } else { 0.0 })
            .collect()
    }

    /// How much the objective grows when each number of a part does by [`STEP`].
    fn growths_singly(
        &self,
        part: usize,
        own: &[f32],
        curve: &ResponseCurve,
        slopes: &[HeightSlope],
    ) -> Vec<f64> {
        let mut growths = vec![0.0; own.len()];
        let mut moved = own.to_vec();
        for index in (0..own.len()).filter(|index| self.may_move(part, *index)) {
            moved[index] += STEP;
            let moved_curve = self.model.knobs.parts[part].curve(&moved);
            moved[index] = own[index];
            growths[index] = slopes.iter().map(|height| height.growth(curve, &moved_curve)).sum();
        }
        growths
    }

    /// Like [`growths_singly`](Self::growths_singly), for a curve of many keys, which would be built once for each.
    ///
    /// A key shapes only the segments near it, so keys that are far apart move together, and each point's change
    /// is put down to the nearest of them.
    fn growths_by_groups(
        &self,
        part: usize,
        own: &[f32],
        curve: &ResponseCurve,
        slopes: &[HeightSlope],
    ) -> Vec<f64> {
        let keys = curve.keys().unwrap_or_default();
        let mut growths = vec![0.0; own.len()];
        // The heights of all the keys come first, and then their positions.
        for start in [0, keys.len()].into_iter().filter(|start| self.may_move(part, *start)) {
            for first_key in 0..KEY_SPACING {
                let mut moved = own.to_vec();
                for key in (first_key..keys.len()).step_by(KEY_SPACING) {
                    moved[start + key] += STEP;
                }
                let moved_curve = self.model.knobs.parts[part].curve(&moved);
                for height in slopes {
                    let next_key = keys.partition_point(|key| key.x <= height.x);
                    let groups = (next_key + KEY_SPACING / 2).saturating_sub(first_key + 1) / KEY_SPACING;
                    let nearest = first_key + groups * KEY_SPACING;
                    if nearest < keys.len() {
                        growths[start + nearest] += height.growth(curve, &moved_curve);
                    }
                }
            }
        }
        growths
    }

    /// How strongly the examples pull at each part's heights.
    pub fn pulls(&self, numbers: &Numbers) -> Vec<f64> {
        let mut slopes = vec![Vec::new(); numbers.len()];
        self.evaluate(numbers, &self.model.curves(numbers), Some(&mut slopes));
        slopes.iter().map(|heights| heights.iter().map(|height| height.slope.abs()).sum()).collect()
    }

    /// How much each part has changed from the baseline.
    pub fn changes(&self, numbers: &Numbers) -> Vec<f64> {
        let curves = self.model.curves(numbers);
        (0..numbers.len()).map(|part| self.change_of(part, &numbers[part], &curves[part], |_| {})).collect()
    }

    /// The mean square of a part's change in height, plus a penalty for drift. `on_slope` is given the slopes of the former.
    ///
    /// This makes a key cheaper to move than a modifier, which changes the value at every input.
    fn change_of(
        &self,
        part: usize,
        own: &[f32],
        curve: &ResponseCurve,
        mut on_slope: impl FnMut(HeightSlope),
    ) -> f64 {
        let samples = if own.len() == 1 { 1 } else { CHANGE_SAMPLES };
        let mut mean_square = 0.0;
        for sample in 0..samples {
            let x = (f32::from(sample) + 0.5) / f32::from(samples);
            let change = f64::from(curve.value_at(x) - self.baseline_curves[part].value_at(x));
            on_slope(HeightSlope { x, slope: 2.0 * change / f64::from(samples) });
            mean_square += change * change / f64::from(samples);
        }
        let drift: f64 =
            own.iter().zip(&self.baseline[part]).map(|(new, old)| f64::from(new - old).powi(2)).sum();
        mean_square + DRIFT_PENALTY * drift
    }

    /// The objective's value. If `slopes` is given, it is filled in too.
    fn evaluate(
        &self,
        numbers: &Numbers,
        curves: &[ResponseCurve],
        mut slopes: Option<&mut HeightSlopes>,
    ) -> f64 {
        let mut total = 0.0;
        for part in (0..numbers.len()).filter(|part| numbers[*part] != self.baseline[*part]) {
            let change = self.change_of(part, &numbers[part], &curves[part], |height| {
                if let Some(slopes) = &mut slopes {
                    slopes[part].push(HeightSlope { slope: self.change_weight * height.slope, ..height });
                }
            });
            total += self.change_weight * change;
        }

        let mut leads = Vec::new();
        for example in &self.examples {
            leads.clear();
            total += match self.loss {
                Loss::Margin { margin } => {
                    self.hinge_loss(example.contests, curves, margin.min(example.max_margin), &mut leads)
                }
                Loss::Likelihood { temperature } => {
                    self.log_loss(example.contests, curves, temperature, &mut leads)
                }
            };
            let Some(slopes) = &mut slopes else { continue };
            for lead in &leads {
                self.model.backpropagate(lead.comparison.wanted, curves, -lead.slope, slopes);
                self.model.backpropagate(lead.comparison.rival, curves, lead.slope, slopes);
            }
        }
        total
    }

    /// The sum of the squares by which an example's leads fall short of the margin.
    fn hinge_loss(
        &self,
        contests: &'a [Contest],
        curves: &[ResponseCurve],
        margin: f64,
        leads: &mut Vec<LeadSlope<'a>>,
    ) -> f64 {
        let mut total = 0.0;
        for comparison in contests.iter().flat_map(|contest| self.model.comparisons(contest, curves)) {
            // A rival that was already ruled out needs no margin, since its score may be unable to go lower.
            let was_ruled_out = comparison.wanted.is_threshold()
                && self.model.value(comparison.rival, &self.baseline_curves)
                    <= comparison.wanted.offset.into();
            let needed = if was_ruled_out { 0.0 } else { margin };
            let shortfall = needed - comparison.lead;
            if shortfall > 0.0 {
                total += shortfall.powi(2);
                leads.push(LeadSlope { comparison, slope: 2.0 * shortfall });
            }
        }
        total
    }

    /// The negative logarithm of the chance that softmax draws give an example's label. `leads` starts empty.
    fn log_loss(
        &self,
        contests: &'a [Contest],
        curves: &[ResponseCurve],
        temperature: f64,
        leads: &mut Vec<LeadSlope<'a>>,
    ) -> f64 {
        let mut chance = 1.0;
        for contest in contests {
            let first = leads.len();
            let mut rivals_odds = 0.0;
            for comparison in self.model.comparisons(contest, curves) {
                let odds = (-comparison.lead / temperature).min(50.0).exp();
                rivals_odds += odds;
                leads.push(LeadSlope { comparison, slope: odds });
            }
            let total_odds = 1.0 + rivals_odds;
            for lead in &mut leads[first..] {
                lead.slope /= total_odds * temperature;
            }
            chance /= total_odds;
        }
        for lead in leads {
            lead.slope *= chance / (chance + LABEL_NOISE);
        }
        -(chance + LABEL_NOISE).ln()
    }
}
