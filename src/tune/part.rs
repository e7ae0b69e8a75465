//! A curve, a constant or a modifier, as a few numbers that may move. A plain number is a curve of one key.

use crate::{
    curve::{Formula, Key, ResponseCurve, Shape},
    file::Place,
};

/// Two keys that were apart stay at least this far apart.
const LEAST_GAP: f32 = 0.002;
const SAMPLES: u16 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Curve,
    Constant,
    Modifier,
}

/// What one number is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Height,
    /// Where a formula turns, or how sharply. The latter is kept as a logarithm, so that its sign stays.
    Form,
    /// Where a key or a step is.
    Position,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub kind: Kind,
    /// Where its shape or its number is written; for a modifier, the node's record.
    pub place: Place,
    pub original: ResponseCurve,
    /// Those that use it, each with the input that it reads there.
    pub users: Vec<(usize, Option<usize>)>,
    /// Its file's name, if it has a file of its own.
    pub file: Option<String>,
    pub is_locked: bool,
    /// 1 if it only rises, −1 if it only falls.
    trend: f32,
    /// The heights that it stays between.
    pub(super) bounds: [f32; 2],
    /// Heights first.
    pub(super) numbers: Vec<f32>,
    pub(super) roles: Vec<Role>,
}

pub(super) fn flat(height: f32) -> ResponseCurve {
    ResponseCurve::new(Shape::Keys(vec![Key::new(0.0, height)]))
}

fn is_a_sharpness(name: &str) -> bool {
    matches!(name, "exponent" | "steepness" | "width")
}

impl Part {
    pub(super) fn new(kind: Kind, place: &Place, original: ResponseCurve) -> Self {
        let numbers: Vec<(f32, Role)> = match *original.shape() {
            Shape::Keys(ref keys) => {
                let positions = keys.iter().filter(|_| keys.len() > 1).map(|key| (key.x, Role::Position));
                keys.iter().map(|key| (key.y, Role::Height)).chain(positions).collect()
            }
            Shape::Formula { mut formula, from, to } => {
                let own = formula.parameters_mut().into_iter().map(|(name, number)| match name {
                    "at" => (*number, Role::Position),
                    _ if is_a_sharpness(name) => (number.abs().max(1e-3).ln() / 4.0, Role::Form),
                    _ => (*number, Role::Form),
                });
                [(from, Role::Height), (to, Role::Height)].into_iter().chain(own).collect()
            }
        };
        let heights = numbers.iter().filter(|(_, role)| *role == Role::Height).map(|(height, _)| *height);
        let [low, high] =
            heights.fold([0.0f32; 2], |[low, high], height| [low.min(height), high.max(height)]);
        let bounds = match kind {
            // A score that was never negative must not become so, or a product of two would change its sign.
            Kind::Curve if high <= 0.0 && low < 0.0 => [low.min(-1.0), 0.0],
            Kind::Curve if high <= 1.0 => [low, 1.0],
            Kind::Curve => [low, 1.5 * high],
            Kind::Constant if low == 0.0 => [0.0, 1e6],
            _ => [-1e6, 1e6],
        };
        let trend = trend_of(&original);
        let (numbers, roles) = numbers.into_iter().unzip();
        Self {
            kind,
            place: place.clone(),
            original,
            users: Vec::new(),
            file: None,
            is_locked: false,
            trend,
            bounds,
            numbers,
            roles,
        }
    }

    /// Moves numbers to the nearest that keep its bounds, its trend and the order of its keys.
    pub(super) fn repair(&self, numbers: &mut [f32]) {
        let count = self.roles.iter().filter(|role| **role == Role::Height).count();
        let (heights, rest) = numbers.split_at_mut(count);
        match self.original.shape() {
            Shape::Keys(keys) => {
                make_steady(heights, self.trend);
                let mut least = f32::NEG_INFINITY;
                for (position, (x, key)) in rest.iter_mut().zip(keys).enumerate() {
                    let room = LEAST_GAP * (keys.len() - 1 - position) as f32;
                    *x = if *x == key.x { *x } else { x.clamp(key.x.min(0.0), key.x.max(1.0 - room)) }
                        .max(least);
                    least = *x
                        + keys.get(position + 1).map_or(0.0, |next| (next.x - key.x).min(LEAST_GAP) * 0.999);
                }
            }
            Shape::Formula { formula, from, to } => {
                make_steady(heights, if to == from { 0.0 } else { (to - from).signum() });
                for (number, original) in rest.iter_mut().zip(&self.numbers[count..]) {
                    *number = number.clamp(original - 1.0, original + 1.0);
                }
                match formula {
                    // A bell whose peak is out of reach only rises, or only falls.
                    Formula::Bell { centre, .. } if self.trend != 0.0 => rest[0] = *centre,
                    Formula::Power { .. } | Formula::Linear => {}
                    _ => rest[0] = rest[0].clamp(self.numbers[count].min(0.0), self.numbers[count].max(1.0)),
                }
            }
        }
        heights.iter_mut().for_each(|height| *height = height.clamp(self.bounds[0], self.bounds[1]));
    }

    /// `tidy` rounds each number that has moved.
    pub(super) fn shape(&self, numbers: &[f32], tidy: impl Fn(f32) -> f32) -> Shape {
        let moved =
            |position: usize| Some(numbers[position]).filter(|number| *number != self.numbers[position]);
        let number = |position: usize| moved(position).map_or(self.numbers[position], &tidy);
        match *self.original.shape() {
            Shape::Keys(ref old) => {
                let x = |position: usize| if old.len() > 1 { number(old.len() + position) } else { old[0].x };
                let mut keys: Vec<Key> = old
                    .iter()
                    .enumerate()
                    .map(|(position, key)| Key { x: x(position), y: number(position), ..*key })
                    .collect();
                (1..keys.len())
                    .for_each(|position| keys[position].x = keys[position].x.max(keys[position - 1].x));
                if self.trend != 0.0 && keys != *old {
                    tame_slopes(&mut keys);
                }
                Shape::Keys(keys)
            }
            Shape::Formula { mut formula, .. } => {
                for (position, (name, parameter)) in (2..).zip(formula.parameters_mut()) {
                    *parameter = match moved(position) {
                        Some(logarithm) if is_a_sharpness(name) => {
                            tidy((4.0 * logarithm).exp()).max(1e-3).copysign(*parameter)
                        }
                        _ if is_a_sharpness(name) => *parameter,
                        _ => number(position),
                    };
                }
                Shape::Formula { formula, from: number(0), to: number(1) }
            }
        }
    }

    pub(super) fn curve(&self, numbers: &[f32]) -> ResponseCurve {
        ResponseCurve::new(self.shape(numbers, |number| number))
    }
}

fn trend_of(curve: &ResponseCurve) -> f32 {
    let mut xs: Vec<f32> = (0..=SAMPLES).map(|step| f32::from(step) / f32::from(SAMPLES)).collect();
    xs.extend(curve.keys().unwrap_or_default().iter().map(|key| key.x));
    xs.sort_by(f32::total_cmp);
    let changes = || xs.windows(2).map(|pair| curve.value_at(pair[1]) - curve.value_at(pair[0]));
    f32::from(changes().any(|change| change > 1e-5)) - f32::from(changes().any(|change| change < -1e-5))
}

/// The nearest heights that never go against a trend: neighbours that do are pooled at their mean.
fn make_steady(heights: &mut [f32], trend: f32) {
    let mut pools: Vec<(f32, usize)> = Vec::with_capacity(heights.len());
    for &height in &*heights {
        let mut mean = height;
        let mut count = 1;
        while let Some((last, size)) = pools.pop_if(|(last, _)| (mean - *last) * trend < 0.0) {
            mean = (mean * count as f32 + last * size as f32) / (count + size) as f32;
            count = count + size;
        }
        pools.push((mean, count));
    }
    let pooled = pools.into_iter().flat_map(|(mean, count)| std::iter::repeat_n(mean, count));
    heights.iter_mut().zip(pooled).for_each(|(height, mean)| *height = mean);
}

/// A cubic cannot turn back if its slopes are between nothing and three times the straight line's.
fn tame_slopes(keys: &mut [Key]) {
    for position in 1..keys.len() {
        let run = keys[position].x - keys[position - 1].x;
        let rise = keys[position].y - keys[position - 1].y;
        let steepest = if run > 0.0 { (3e3 * rise / run).trunc() / 1e3 } else { 0.0 };
        let tame = |slope: Option<f32>| slope.map(|slope| slope.clamp(steepest.min(0.0), steepest.max(0.0)));
        keys[position - 1].slope_out = tame(keys[position - 1].slope_out);
        keys[position].slope_in = tame(keys[position].slope_in);
    }
}
