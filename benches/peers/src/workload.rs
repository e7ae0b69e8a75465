//! "8×3": eight inputs, and eight actions that are each scored by the product of three curves.

use ganas::curve::{Key, ResponseCurve, Segment};

pub type Readings = [f32; 8];

/// How far a score may be from that of the exact formulas.
const TOLERANCE: f32 = 1e-4;

#[derive(Clone, Copy, Debug)]
pub enum Curve {
    Linear { from: f32, to: f32 },
    Power { exponent: f32 },
    Logistic { steepness: f32, midpoint: f32 },
}

/// An action's three curves, each with the index of its input.
pub type Action = [(usize, Curve); 3];

const fn action(
    first: usize,
    [from, to]: [f32; 2],
    exponent: f32,
    [steepness, midpoint]: [f32; 2],
) -> Action {
    [
        (first, Curve::Linear { from, to }),
        ((first + 1) % 8, Curve::Power { exponent }),
        ((first + 3) % 8, Curve::Logistic { steepness, midpoint }),
    ]
}

pub const ACTIONS: [Action; 8] = [
    action(0, [0.2, 1.0], 2.0, [10.0, 0.5]),
    action(1, [1.0, 0.2], 1.5, [-8.0, 0.4]),
    action(2, [1.0, 0.1], 3.0, [12.0, 0.3]),
    action(3, [1.0, 0.0], 2.0, [-10.0, 0.6]),
    action(4, [0.3, 1.0], 2.5, [8.0, 0.5]),
    action(5, [1.0, 0.3], 1.5, [-12.0, 0.5]),
    action(6, [0.0, 1.0], 2.0, [-10.0, 0.5]),
    action(7, [0.9, 0.3], 0.5, [10.0, 0.7]),
];

impl Curve {
    #[inline(always)]
    pub fn at(self, x: f32) -> f32 {
        match self {
            Self::Linear { from, to } => from + (to - from) * x,
            Self::Power { exponent } => x.powf(exponent),
            Self::Logistic { steepness, midpoint } => 1.0 / (1.0 + (-steepness * (x - midpoint)).exp()),
        }
    }

    pub fn as_formula(self) -> String {
        match self {
            Self::Linear { from, to } => format!("Linear(from: {from}, to: {to})"),
            Self::Power { exponent } => format!("Power(exponent: {exponent})"),
            Self::Logistic { steepness, midpoint } => {
                format!("Logistic(steepness: {steepness}, midpoint: {midpoint})")
            }
        }
    }

    /// Four keys on the curve, joined by cubics, which are the most expensive segments.
    fn keys(self) -> [Key; 4] {
        [0.0, 0.33, 0.67, 1.0].map(|x| Key::new(x, self.at(x)).with_next(Segment::Cubic))
    }

    pub fn through_keys(self) -> ResponseCurve {
        ResponseCurve::from_keys(self.keys()).expect("the keys are finite")
    }

    pub fn as_keys(self) -> String {
        let keys = self.keys().map(|key| format!("(x: {}, y: {}, next: Cubic)", key.x, key.y));
        format!("Keys([{}])", keys.join(", "))
    }
}

/// Scores one action, with its numbers known to the compiler as they would be in hand-written code.
#[inline(always)]
pub fn score<const ACTION: usize>(readings: &Readings) -> f32 {
    let [(a, first), (b, second), (c, third)] = ACTIONS[ACTION];
    first.at(readings[a]) * second.at(readings[b]) * third.at(readings[c])
}

#[inline(always)]
pub fn scores(readings: &Readings) -> [f32; 8] {
    [
        score::<0>(readings),
        score::<1>(readings),
        score::<2>(readings),
        score::<3>(readings),
        score::<4>(readings),
        score::<5>(readings),
        score::<6>(readings),
        score::<7>(readings),
    ]
}

#[inline(always)]
pub fn best(readings: &Readings) -> usize {
    let scores = scores(readings);
    (1..8).fold(0, |best, action| if scores[action] > scores[best] { action } else { best })
}

/// Asserts that the chosen action has the highest score. A near tie may go either way.
#[track_caller]
pub fn assert_is_best(scores: &[f32], chosen: Option<usize>) {
    let highest = scores.iter().copied().fold(0.0, f32::max);
    let own = chosen.map_or(0.0, |action| scores[action]);
    assert!(highest - own <= TOLERANCE, "{chosen:?} was chosen from {scores:?}");
}

/// Triangle waves of 5 to 20 s at 60 Hz, with a phase for each bot.
#[inline(always)]
pub fn readings(bot: u32, tick: u32) -> Readings {
    std::array::from_fn(|input| {
        let hash = (bot * 8 + input as u32).wrapping_mul(0x9e37_79b9);
        let phase = ((hash ^ hash >> 15).wrapping_mul(0x85eb_ca6b) >> 8) as f32 / (1 << 24) as f32;
        let turns = phase + tick as f32 / (60.0 * (5.0 + 15.0 * input as f32 / 7.0));
        (2.0 * (turns - turns as u32 as f32) - 1.0).abs()
    })
}

pub fn node(id: usize, action: Action, shape: fn(Curve) -> String, then: &str) -> String {
    let curves = action.map(|(input, curve)| format!("Curve(input: \"{input}\", shape: {})", shape(curve)));
    format!("(id: \"{id}\", score: Product([{}]), then: {then}),", curves.join(", "))
}

pub fn brain_of(nodes: &str) -> String {
    let inputs: String = (0..8).map(|input| format!("\"{input}\": (),")).collect();
    format!("(inputs: {{{inputs}}}, nodes: [{nodes}])")
}

pub fn brain(actions: &[Action], shape: fn(Curve) -> String) -> String {
    let nodes = actions
        .iter()
        .enumerate()
        .map(|(id, action)| node(id, *action, shape, &format!("Action(\"{}\")", id % 8)));
    brain_of(&nodes.collect::<String>())
}

/// The actions with their inputs rotated and their numbers changed slightly. Variant 0 is the original.
pub fn variant(number: usize) -> [Action; 8] {
    let vary = |(input, curve): (usize, Curve), step: usize| {
        let curve = match curve {
            Curve::Linear { from, to } => Curve::Linear { from: from + number as f32 / 1000.0, to },
            other => other,
        };
        ((input + number * step) % 8, curve)
    };
    ACTIONS.map(|[first, second, third]| [vary(first, 0), vary(second, 1), vary(third, 1)])
}

pub fn exact_scores(actions: &[Action], readings: &Readings) -> Vec<f32> {
    actions
        .iter()
        .map(|action| action.iter().map(|(input, curve)| curve.at(readings[*input])).product())
        .collect()
}

/// Calls a macro with each action's number.
#[macro_export]
macro_rules! for_each_action {
    ($call:ident) => {
        $call!(0);
        $call!(1);
        $call!(2);
        $call!(3);
        $call!(4);
        $call!(5);
        $call!(6);
        $call!(7);
    };
}
