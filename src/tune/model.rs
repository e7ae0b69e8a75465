//! A brain's scores as functions of its parts, which fitting can evaluate and differentiate.

use super::{
    Knobs,
    contests::{Contest, ContestEntry},
    part::Part,
};
use crate::{
    brain::Node,
    curve::ResponseCurve,
    score::{Combiner, CurveArgument, Score, VariableRange},
};

/// The numbers of each part.
pub(super) type Numbers = Vec<Vec<f32>>;

/// For each part, the slopes of the objective at the points where that part's curve was read.
pub(super) type HeightSlopes = Vec<Vec<HeightSlope>>;

/// How fast the objective grows as a curve's height at `x` does.
#[derive(Clone, Copy)]
pub(super) struct HeightSlope {
    pub x: f32,
    pub slope: f64,
}

impl HeightSlope {
    /// How much the objective grows at this point when `curve` becomes `moved`.
    pub fn growth(&self, curve: &ResponseCurve, moved: &ResponseCurve) -> f64 {
        self.slope * f64::from(moved.value_at(self.x) - curve.value_at(self.x))
    }
}

pub(super) struct ScoreModel<'a> {
    pub knobs: &'a Knobs,
    /// Each node's score plus its modifier.
    node_values: Vec<Expression>,
}

/// The best wanted entry of a contest, set against one rival.
pub(super) struct Comparison<'c> {
    pub wanted: &'c ContestEntry,
    pub rival: &'c ContestEntry,
    /// How far `wanted` is above `rival`.
    pub lead: f64,
}

/// A score in which curves and constants are replaced by the indices of their parts.
enum Expression {
    Fixed(f32),
    Input(usize),
    /// A part's curve at an argument. A constant or a modifier has none.
    Part {
        part: usize,
        argument: Option<Box<Argument>>,
        weight: f32,
    },
    Combined(Combiner, Vec<Expression>),
}

struct Argument {
    value: Expression,
    range: VariableRange,
}

/// The half-width of the central differences by which slopes are estimated.
const STEP: f32 = 2e-3;

impl<'a> ScoreModel<'a> {
    pub fn new(knobs: &'a Knobs) -> Self {
        let value_of = |node: &Node| {
            let modifier = Expression::number(node.modifier, knobs.modifiers.get(&node.index).copied());
            Expression::Combined(Combiner::Sum, vec![Expression::of(&node.score, knobs), modifier])
        };
        Self { knobs, node_values: knobs.brain.nodes().iter().map(value_of).collect() }
    }

    /// The curve that each part has with these numbers.
    pub fn curves(&self, numbers: &Numbers) -> Vec<ResponseCurve> {
        let mut curves = Vec::with_capacity(numbers.len());
        for (part, own) in self.knobs.parts.iter().zip(numbers) {
            curves.push(if *own == part.numbers { part.original.clone() } else { part.curve(own) });
        }
        curves
    }

    /// An entry's value, without its momentum.
    pub fn value(&self, entry: &ContestEntry, curves: &[ResponseCurve]) -> f64 {
        let value = entry.node.map_or(0.0, |node| self.node_values[node].value(&entry.inputs, curves));
        f64::from(entry.offset + value)
    }

    /// Passes the objective's slope at an entry's value on to the curves that make up that value.
    pub fn backpropagate(
        &self,
        entry: &ContestEntry,
        curves: &[ResponseCurve],
        slope: f64,
        slopes: &mut HeightSlopes,
    ) {
        if let Some(node) = entry.node
            && slope.abs() > 1e-4
        {
            self.node_values[node].backpropagate(&entry.inputs, curves, slope, slopes);
        }
    }

    /// Compares the best of a contest's wanted entries with each rival.
    pub fn comparisons<'c>(
        &self,
        contest: &'c Contest,
        curves: &[ResponseCurve],
    ) -> impl Iterator<Item = Comparison<'c>> {
        let valued = contest.wanted.iter().map(|entry| (entry, self.value(entry, curves)));
        let strength = |(entry, value): &(&ContestEntry, f64)| value + f64::from(entry.momentum);
        let best = valued.max_by(|a, b| strength(a).total_cmp(&strength(b)));
        let (wanted, value) = best.unwrap_or_else(|| (&contest.rivals[0], 0.0));

        contest.rivals.iter().map(move |rival| {
            let has_threshold = wanted.is_threshold() || rival.is_threshold();
            let momentum = if has_threshold { 0.0 } else { wanted.momentum - rival.momentum };
            Comparison { wanted, rival, lead: value - self.value(rival, curves) + f64::from(momentum) }
        })
    }

    /// The smallest lead in an example's contests. The example holds if that is above 0.
    pub fn least_lead(&self, contests: &[Contest], curves: &[ResponseCurve]) -> f64 {
        let mut least = f64::INFINITY;
        for comparison in contests.iter().flat_map(|contest| self.comparisons(contest, curves)) {
            // A rival at the threshold is ruled out as surely as one far below it.
            let is_ruled_out = comparison.wanted.is_threshold() && comparison.lead > -1e-4;
            if !is_ruled_out {
                least = least.min(comparison.lead);
            }
        }
        least
    }

    /// Says for each tunable curve or number whether it is unlocked and used by a node in these contests.
    pub fn free_parts<'c>(&self, contests: impl Iterator<Item = &'c Contest>) -> Vec<bool> {
        let mut is_contested = vec![false; self.node_values.len()];
        let entries = contests.flat_map(|contest| contest.wanted.iter().chain(&contest.rivals));
        for node in entries.filter_map(|entry| entry.node) {
            is_contested[node] = true;
        }
        let is_free = |part: &Part| {
            part.is_in_a_value && !part.is_locked && part.users.iter().any(|user| is_contested[user.node])
        };
        self.knobs.parts.iter().map(is_free).collect()
    }
}

impl Expression {
    fn of(score: &Score, knobs: &Knobs) -> Self {
        match score {
            Score::Constant(constant, place) => {
                Self::number(*constant, place.as_ref().and_then(|place| knobs.part_at(place)))
            }
            Score::Curve(term) => {
                let value = match &term.argument {
                    CurveArgument::Input(input) => Self::Input(*input),
                    CurveArgument::Score(inner) => Self::of(inner, knobs),
                };
                Self::Part {
                    part: knobs.part_at(&term.source.place).unwrap_or_default(),
                    argument: Some(Box::new(Argument { value, range: term.range })),
                    weight: term.weight,
                }
            }
            Score::Combined(combiner, scores) => {
                Self::Combined(*combiner, scores.iter().map(|score| Self::of(score, knobs)).collect())
            }
        }
    }

    /// A constant or a modifier, which is fixed unless it has a part.
    fn number(value: f32, part: Option<usize>) -> Self {
        part.map_or(Self::Fixed(value), |part| Self::Part { part, argument: None, weight: 1.0 })
    }

    fn value(&self, inputs: &[f32], curves: &[ResponseCurve]) -> f32 {
        match self {
            Self::Fixed(value) => *value,
            Self::Input(input) => inputs[*input],
            Self::Part { part, argument, weight } => {
                let x = argument.as_ref().map_or(0.0, |argument| argument.x(inputs, curves, 0.0));
                weight * curves[*part].value_at(x)
            }
            Self::Combined(combiner, terms) => {
                combiner.fold(terms.iter().map(|term| term.value(inputs, curves)))
            }
        }
    }

    fn backpropagate(&self, inputs: &[f32], curves: &[ResponseCurve], slope: f64, slopes: &mut HeightSlopes) {
        match self {
            Self::Fixed(_) | Self::Input(_) => {}
            Self::Part { part, argument, weight } => {
                let slope = slope * f64::from(*weight);
                let x_at =
                    |step: f32| argument.as_ref().map_or(0.0, |argument| argument.x(inputs, curves, step));
                slopes[*part].push(HeightSlope { x: x_at(0.0), slope });
                if let Some(argument) =
                    argument.as_ref().filter(|argument| !matches!(argument.value, Self::Input(_)))
                {
                    let rise = curves[*part].value_at(x_at(STEP)) - curves[*part].value_at(x_at(-STEP));
                    argument.value.backpropagate(
                        inputs,
                        curves,
                        slope * f64::from(rise / (2.0 * STEP)),
                        slopes,
                    );
                }
            }
            Self::Combined(Combiner::Sum | Combiner::Expected, terms) => {
                for term in terms {
                    term.backpropagate(inputs, curves, slope, slopes);
                }
            }
            Self::Combined(combiner, terms) => {
                let values: Vec<f32> = terms.iter().map(|term| term.value(inputs, curves)).collect();
                for (index, term) in terms.iter().enumerate() {
                    let derivative = partial_derivative(*combiner, &values, index);
                    term.backpropagate(inputs, curves, slope * f64::from(derivative), slopes);
                }
            }
        }
    }
}

impl Argument {
    /// The point at which the curve is read, if `step` is added to the argument.
    fn x(&self, inputs: &[f32], curves: &[ResponseCurve], step: f32) -> f32 {
        self.range.resolve(&|end| inputs[end]).normalise_or_nan(self.value.value(inputs, curves) + step)
    }
}

/// The slope of a combiner's result along one of its values, by central differences.
fn partial_derivative(combiner: Combiner, values: &[f32], index: usize) -> f32 {
    let result_with = |step: f32| {
        let values = values.iter().enumerate();
        combiner.fold(values.map(|(other, value)| value + if other == index { step } else { 0.0 }))
    };
    (result_with(STEP) - result_with(-STEP)) / (2.0 * STEP)
}
