//! A curve, a constant or a modifier, as a few numbers that may move. A plain number is a curve of one key.

use std::ops::RangeInclusive;

use crate::{
    curve::{Formula, Key, ORIGIN, ResponseCurve, Shape},
    file::{NumberField, Place},
    score::Range,
};

/// Two keys that were apart stay at least this far apart.
const MIN_KEY_GAP: f32 = 0.002;
/// A curve is sampled this often to tell whether it only rises or only falls.
const TREND_SAMPLES: u16 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PartKind {
    Curve,
    Constant,
    Modifier,
    /// That of a scope, or of a tree's `Utility`.
    Momentum,
    /// The number that a condition compares an input with.
    Limit,
    /// A length of time, such as a cooldown or a wait.
    Seconds,
}

/// What one of a part's numbers stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NumberRole {
    Height,
    /// Where a formula turns, or how sharply. A sharpness is kept as a logarithm, so that its sign cannot change.
    Parameter,
    /// The x of a key or of a step.
    Position,
}

/// A node that uses a part.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PartUser {
    pub node: usize,
    /// The input at which the node reads the part, if that is a curve on one.
    pub input: Option<CurveInput>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CurveInput {
    pub index: usize,
    /// The typical range that the curve spans.
    pub range: Range,
}

/// A curve, a constant or a modifier that tuning may change.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub kind: PartKind,
    /// Where its shape or its number is written; for a modifier, the node's record.
    pub place: Place,
    pub original: ResponseCurve,
    /// The nodes that use it. There is at least one.
    pub users: Vec<PartUser>,
    /// Its file's name, if it has a file of its own.
    pub file: Option<String>,
    pub is_locked: bool,
    /// Whether it is a part of a node's value. Examples say nothing about any other number.
    pub is_in_a_value: bool,
    /// How far its numbers move for a move of 1 in a height. For a limit, that is the width of its input's range.
    pub(super) scale: f32,
    /// What to call a number that is not in a node's value, such as `Below("health", 30)`.
    pub(super) label: Option<String>,
    /// 1 if it only rises, −1 if it only falls, and otherwise 0.
    trend: f32,
    /// The heights that it stays within.
    bounds: RangeInclusive<f32>,
    /// Its original numbers, with the heights first.
    pub(super) numbers: Vec<f32>,
    /// The role of each number.
    pub(super) roles: Vec<NumberRole>,
}

pub(super) fn flat_curve(height: f32) -> ResponseCurve {
    ResponseCurve::new(Shape::Keys(vec![Key::new(0.0, height)]))
}

fn is_a_sharpness(name: &str) -> bool {
    matches!(name, "exponent" | "steepness" | "width")
}

/// The parameters of a formula that may move. An origin at an end stays there, or the curve would turn back.
fn free_parameters(formula: &mut Formula) -> Vec<(NumberField, &mut f32)> {
    let mut parameters = formula.parameters_mut();
    parameters.retain(|(field, number)| *field != ORIGIN || (0.0 < **number && **number < 1.0));
    parameters
}

impl Part {
    pub(super) fn new(kind: PartKind, place: &Place, original: ResponseCurve) -> Self {
        let (numbers, roles): (Vec<f32>, Vec<NumberRole>) = numbers_of(original.shape()).into_iter().unzip();
        let bounds = height_bounds(kind, &numbers[..height_count(&roles)]);
        let trend = trend_of(&original);
        Self {
            kind,
            place: place.clone(),
            original,
            users: Vec::new(),
            file: None,
            is_locked: false,
            is_in_a_value: true,
            scale: 1.0,
            label: None,
            trend,
            bounds,
            numbers,
            roles,
        }
    }

    /// A number that is no part of a score, and stays within `bounds` or where it was.
    pub(super) fn setting(kind: PartKind, place: &Place, number: f32, bounds: RangeInclusive<f32>) -> Self {
        Self {
            is_in_a_value: false,
            scale: bounds.end() - bounds.start(),
            bounds: bounds.start().min(number)..=bounds.end().max(number),
            ..Self::new(kind, place, flat_curve(number))
        }
    }

    /// Moves numbers to the nearest that keep the part's bounds, its trend and the order of its keys.
    pub(super) fn constrain(&self, numbers: &mut [f32]) {
        let (heights, rest) = numbers.split_at_mut(height_count(&self.roles));
        match self.original.shape() {
            Shape::Keys(keys) => {
                make_monotonic(heights, self.trend);
                constrain_positions(rest, keys);
            }
            Shape::Formula { formula, from, to } => {
                make_monotonic(heights, if to == from { 0.0 } else { (to - from).signum() });
                self.constrain_parameters(rest, formula);
            }
        }
        for height in heights {
            *height = height.clamp(*self.bounds.start(), *self.bounds.end());
        }
    }

    fn constrain_parameters(&self, parameters: &mut [f32], formula: &Formula) {
        let originals = &self.numbers[height_count(&self.roles)..];
        for (parameter, original) in parameters.iter_mut().zip(originals) {
            *parameter = parameter.clamp(original - 1.0, original + 1.0);
        }
        match formula {
            // A bell whose peak is outside the range only rises or only falls, so the peak must stay there.
            Formula::Bell { centre, .. } if self.trend != 0.0 => parameters[0] = *centre,
            // The first parameter of these is an x, which must not move further outside the range.
            Formula::Bell { .. } | Formula::Logistic { .. } | Formula::Step { .. } => {
                parameters[0] = parameters[0].clamp(originals[0].min(0.0), originals[0].max(1.0));
            }
            // A part of a wave that only rises or only falls would turn back if it moved.
            Formula::Sine { .. } if self.trend != 0.0 => parameters.copy_from_slice(originals),
            Formula::Power { .. } => {
                if let [_, origin] = parameters {
                    *origin = origin.clamp(0.0, 1.0);
                }
            }
            Formula::Linear | Formula::Logit { .. } | Formula::Sine { .. } => {}
        }
    }

    /// The shape that these numbers give. `round` is applied to each number that has moved.
    pub(super) fn shape(&self, numbers: &[f32], round: impl Fn(f32) -> f32) -> Shape {
        let has_moved = |index: usize| numbers[index] != self.numbers[index];
        let number =
            |index: usize| if has_moved(index) { round(numbers[index]) } else { self.numbers[index] };
        match *self.original.shape() {
            Shape::Keys(ref original) => {
                let mut keys = original.clone();
                for (index, key) in keys.iter_mut().enumerate() {
                    key.y = number(index);
                    if original.len() > 1 {
                        key.x = number(original.len() + index);
                    }
                }
                // Rounding must not reorder the keys.
                for index in 1..keys.len() {
                    keys[index].x = keys[index].x.max(keys[index - 1].x);
                }
                if self.trend != 0.0 && keys != *original {
                    limit_slopes(&mut keys);
                }
                Shape::Keys(keys)
            }
            Shape::Formula { mut formula, .. } => {
                // The parameters follow the two heights.
                for (index, (field, parameter)) in (2..).zip(free_parameters(&mut formula)) {
                    if !is_a_sharpness(field.name) {
                        *parameter = number(index);
                    } else if has_moved(index) {
                        *parameter = round((4.0 * numbers[index]).exp()).max(1e-3).copysign(*parameter);
                    }
                }
                Shape::Formula { formula, from: number(0), to: number(1) }
            }
        }
    }

    pub(super) fn curve(&self, numbers: &[f32]) -> ResponseCurve {
        ResponseCurve::new(self.shape(numbers, |number| number))
    }
}

/// Each number of a shape that may move, with the heights first.
fn numbers_of(shape: &Shape) -> Vec<(f32, NumberRole)> {
    match *shape {
        Shape::Keys(ref keys) => {
            let mut numbers: Vec<_> = keys.iter().map(|key| (key.y, NumberRole::Height)).collect();
            if keys.len() > 1 {
                numbers.extend(keys.iter().map(|key| (key.x, NumberRole::Position)));
            }
            numbers
        }
        Shape::Formula { mut formula, from, to } => {
            let parameters =
                free_parameters(&mut formula).into_iter().map(|(field, number)| match field.name {
                    "at" => (*number, NumberRole::Position),
                    name if is_a_sharpness(name) => {
                        (number.abs().max(1e-3).ln() / 4.0, NumberRole::Parameter)
                    }
                    _ => (*number, NumberRole::Parameter),
                });
            [(from, NumberRole::Height), (to, NumberRole::Height)].into_iter().chain(parameters).collect()
        }
    }
}

fn height_count(roles: &[NumberRole]) -> usize {
    roles.iter().filter(|role| **role == NumberRole::Height).count()
}

/// A score that was never negative must not become so, or a product of two scores would change its sign.
fn height_bounds(kind: PartKind, heights: &[f32]) -> RangeInclusive<f32> {
    let low = heights.iter().copied().fold(0.0, f32::min);
    let high = heights.iter().copied().fold(0.0, f32::max);
    match kind {
        PartKind::Curve if high <= 0.0 && low < 0.0 => low.min(-1.0)..=0.0,
        PartKind::Curve if high <= 1.0 => low..=1.0,
        PartKind::Curve => low..=1.5 * high,
        PartKind::Constant if low == 0.0 => 0.0..=1e6,
        PartKind::Constant | PartKind::Modifier | PartKind::Limit => -1e6..=1e6,
        PartKind::Momentum | PartKind::Seconds => 0.0..=1e6,
    }
}

/// Keeps the keys' positions in order and apart, and no further outside 0..1 than they were.
fn constrain_positions(positions: &mut [f32], keys: &[Key]) {
    let mut least = f32::NEG_INFINITY;
    for (index, (x, key)) in positions.iter_mut().zip(keys).enumerate() {
        if *x != key.x {
            let room_for_later_keys = MIN_KEY_GAP * (keys.len() - 1 - index) as f32;
            *x = x.clamp(key.x.min(0.0), key.x.max(1.0 - room_for_later_keys));
        }
        *x = x.max(least);
        let gap = keys.get(index + 1).map_or(0.0, |next| (next.x - key.x).min(MIN_KEY_GAP) * 0.999);
        least = *x + gap;
    }
}

fn trend_of(curve: &ResponseCurve) -> f32 {
    let mut xs: Vec<f32> =
        (0..=TREND_SAMPLES).map(|step| f32::from(step) / f32::from(TREND_SAMPLES)).collect();
    xs.extend(curve.keys().unwrap_or_default().iter().map(|key| key.x));
    xs.sort_by(f32::total_cmp);
    let changes = || xs.windows(2).map(|pair| curve.value_at(pair[1]) - curve.value_at(pair[0]));
    let rises = changes().any(|change| change > 1e-5);
    let falls = changes().any(|change| change < -1e-5);
    f32::from(rises) - f32::from(falls)
}

/// Isotonic regression: neighbouring heights that go against the trend are pooled at their mean.
fn make_monotonic(heights: &mut [f32], trend: f32) {
    struct Pool {
        mean: f32,
        count: usize,
    }

    let mut pools: Vec<Pool> = Vec::with_capacity(heights.len());
    for &height in &*heights {
        let mut pool = Pool { mean: height, count: 1 };
        while let Some(last) = pools.pop_if(|last| (pool.mean - last.mean) * trend < 0.0) {
            let sum = pool.mean * pool.count as f32 + last.mean * last.count as f32;
            pool.count += last.count;
            pool.mean = sum / pool.count as f32;
        }
        pools.push(pool);
    }
    let means = pools.into_iter().flat_map(|pool| std::iter::repeat_n(pool.mean, pool.count));
    for (height, mean) in heights.iter_mut().zip(means) {
        *height = mean;
    }
}

/// Keeps each segment monotonic. A cubic cannot turn back if its slopes are between zero and three times the secant's.
fn limit_slopes(keys: &mut [Key]) {
    for index in 1..keys.len() {
        let run = keys[index].x - keys[index - 1].x;
        let rise = keys[index].y - keys[index - 1].y;
        // The limit is cut to three decimals, since it may be written to a file.
        let steepest = if run > 0.0 { (3e3 * rise / run).trunc() / 1e3 } else { 0.0 };
        let limit = |slope: f32| slope.clamp(steepest.min(0.0), steepest.max(0.0));
        keys[index - 1].slope_out = keys[index - 1].slope_out.map(limit);
        keys[index].slope_in = keys[index].slope_in.map(limit);
    }
}
