//! Minimising an objective: gradient descent, and a coarse search over the positions of keys.

use super::{
    model::Numbers,
    objective::Objective,
    part::{NumberRole, Part},
};
use crate::platform::yield_now;

/// The input's range is divided into this many steps, and a key is tried at each.
const KEY_STEPS: u8 = 40;
/// Each try evaluates the whole brain, so only this many curves are tried.
const MAX_CURVES_TRIED: usize = 24;
/// Only this many keys of one curve are tried.
const MAX_KEYS_TRIED: usize = 40;
/// How often the line search shortens its step before it gives up.
const MAX_BACKTRACKS: usize = 25;
/// Descent stops after more rounds than this in a row that gain almost nothing.
const MAX_STALLED_ROUNDS: usize = 10;

/// Some numbers, and the objective's value at them.
struct Trial {
    numbers: Numbers,
    value: f64,
}

fn flatten(numbers: &Numbers) -> impl Iterator<Item = f64> {
    numbers.iter().flatten().map(|number| f64::from(*number))
}

impl Objective<'_> {
    fn trial(&self, numbers: Numbers) -> Trial {
        Trial { value: self.value(&numbers), numbers }
    }

    /// Moves each number of each free part by `change(part, index)`, and then restores that part's constraints.
    fn moved(&self, from: &Numbers, change: impl Fn(usize, usize) -> f64) -> Numbers {
        let mut moved = from.clone();
        for (part, own) in moved.iter_mut().enumerate().filter(|(part, _)| self.is_free[*part]) {
            for (index, number) in own.iter_mut().enumerate() {
                *number += change(part, index) as f32;
            }
            self.model.knobs.parts[part].constrain(own);
        }
        moved
    }

    /// Projected gradient descent with Nesterov's momentum, which is dropped whenever it leads uphill.
    pub async fn descend(&self, start: Numbers, rounds: usize) -> Numbers {
        let mut look_ahead = start.clone();
        let mut best = self.trial(start);
        let mut step_size = 1e-3;
        let mut steps_since_restart = 0.0;
        let mut stalled_rounds = 0;
        for _ in 0..rounds {
            yield_now().await;
            let next = self.line_search(&look_ahead, &mut step_size);
            let Some(next) = next.filter(|next| next.value < best.value) else {
                if steps_since_restart == 0.0 {
                    break;
                }
                look_ahead = best.numbers.clone();
                steps_since_restart = 0.0;
                continue;
            };

            let has_stalled = best.value - next.value < 1e-6 * best.value.abs();
            stalled_rounds = if has_stalled { stalled_rounds + 1 } else { 0 };
            steps_since_restart += 1.0;
            let momentum = steps_since_restart / (steps_since_restart + 3.0);
            look_ahead = self.moved(&next.numbers, |part, index| {
                momentum * f64::from(next.numbers[part][index] - best.numbers[part][index])
            });
            best = next;
            if stalled_rounds > MAX_STALLED_ROUNDS {
                break;
            }
        }
        best.numbers
    }

    /// Takes one step down the gradient, shortening `step_size` until the step gains what the gradient predicts.
    fn line_search(&self, from: &Numbers, step_size: &mut f64) -> Option<Trial> {
        let (start_value, gradient) = self.value_and_gradient(from);
        for _ in 0..MAX_BACKTRACKS {
            let size = *step_size;
            let next = self.trial(self.moved(from, |part, index| -size * gradient[part][index]));
            let steps = flatten(&next.numbers).zip(flatten(from)).map(|(new, old)| new - old);
            let slopes = gradient.iter().flatten();
            let predicted: f64 =
                steps.zip(slopes).map(|(step, slope)| step * slope + step * step / (2.0 * size)).sum();
            if next.value <= start_value + predicted {
                *step_size *= 1.2;
                return Some(next);
            }
            *step_size *= 0.4;
        }
        None
    }

    /// Moves sideways the one key or step that helps most, if any does.
    /// The gradient cannot find such a move where a curve is level or jumps.
    pub async fn slide_best_key(&self, from: &Numbers) -> Option<Numbers> {
        let mut best: Option<Trial> = None;
        for part_index in self.parts_to_slide(from) {
            let part = &self.model.knobs.parts[part_index];
            let positions = (0..part.roles.len()).filter(|index| part.roles[*index] == NumberRole::Position);
            for index in positions.take(MAX_KEYS_TRIED) {
                for step in 0..=KEY_STEPS {
                    yield_now().await;
                    let mut numbers = from.clone();
                    slide_key(part, &mut numbers[part_index], index, f32::from(step) / f32::from(KEY_STEPS));
                    let trial = self.trial(numbers);
                    if best.as_ref().is_none_or(|best| trial.value.total_cmp(&best.value).is_lt()) {
                        best = Some(trial);
                    }
                }
            }
        }
        best.filter(|best| best.value < self.value(from)).map(|best| best.numbers)
    }

    /// The free parts that have keys or a step, in order. Of too many, those that the examples pull at most.
    fn parts_to_slide(&self, from: &Numbers) -> Vec<usize> {
        let parts = &self.model.knobs.parts;
        let can_slide =
            |part: &usize| self.is_free[*part] && parts[*part].roles.contains(&NumberRole::Position);
        let mut chosen: Vec<usize> = (0..parts.len()).filter(can_slide).collect();
        if chosen.len() > MAX_CURVES_TRIED {
            let pulls = self.pulls(from);
            chosen.sort_by(|a, b| pulls[*b].total_cmp(&pulls[*a]));
            chosen.truncate(MAX_CURVES_TRIED);
            chosen.sort_unstable();
        }
        chosen
    }
}

/// Moves the position at `index` to `x`, and pushes along the keys that are in its way.
fn slide_key(part: &Part, numbers: &mut [f32], index: usize, x: f32) {
    numbers[index] = x;
    for earlier in (0..index).rev().take_while(|earlier| part.roles[*earlier] == NumberRole::Position) {
        let limit = (x - 0.01 * (index - earlier) as f32).max(0.0);
        numbers[earlier] = numbers[earlier].min(limit);
    }
    // This pushes along the later keys.
    part.constrain(numbers);
}
