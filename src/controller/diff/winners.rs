//! The inputs for which two versions of a brain choose different nodes.
//!
//! Both decide on the same random inputs, as a bot that has nothing running and one candidate in each set. The
//! edges of what was found are then moved outwards by bisection.

use std::{collections::BTreeMap, fmt, time::Duration};

use fastrand::Rng;

use crate::{
    brain::{Brain, LayerId},
    controller::{Inputs, RunState, explain},
    platform::yield_now,
    score::{Condition, Input, Operand, Range, rounded},
    text::{t, tr},
};

const MAX_SAMPLES: usize = 20_000;
const MIN_SAMPLES: usize = 200;
/// About how many nodes and inputs are evaluated while sampling, and as many again while finding edges.
const BUDGET: usize = 2_000_000;
/// How many of a change's samples are kept, to search for its edges from.
const KEPT_POINTS: usize = 32;
const BISECTIONS: usize = 16;

/// Inputs for which one node wins in place of another.
pub(crate) struct WinnerChange {
    /// The path of the old winner, or `None` if the bot was idle.
    pub before: Option<String>,
    pub after: Option<String>,
    /// The share of evenly spread inputs for which it happens.
    pub share: f32,
    /// Each input that must be in a part of its range for it to happen. It is `None` if the search for those
    /// reached its limit.
    pub limits: Option<Vec<InputLimits>>,
}

pub(crate) struct InputLimits {
    pub input: Input,
    /// It is `None` if the change goes on to that end of the input's range.
    pub low: Option<f32>,
    pub high: Option<f32>,
}

impl fmt::Display for InputLimits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.input.name();
        match [self.low, self.high].map(|end| end.map(|end| self.input.quantity(end))) {
            [Some(low), Some(high)] if low == high => f.write_str(&tr!("{name} is {low}", name, low)),
            [Some(low), Some(high)] => f.write_str(&tr!("{name} is {low} to {high}", name, low, high)),
            [Some(low), None] => f.write_str(&tr!("{name} is {low} or more", name, low)),
            [None, high] => {
                f.write_str(&tr!("{name} is {high} or less", name, high = high.unwrap_or_default()))
            }
        }
    }
}

impl fmt::Display for WinnerChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.after, &self.before) {
            (Some(after), Some(before)) => {
                f.write_str(&tr!("{after} now wins in place of {before}", after, before))?
            }
            (Some(after), None) => f.write_str(&tr!("{after} now wins where nothing did", after))?,
            (None, before) => f.write_str(&tr!(
                "Nothing now wins where {before} did",
                before = before.as_deref().unwrap_or_default()
            ))?,
        }
        let limits: Vec<String> = self.limits.iter().flatten().map(ToString::to_string).collect();
        if !limits.is_empty() {
            f.write_str(&tr!(", only where {limits}", limits = limits.join(&format!(" {} ", t("and")))))?;
        }
        match self.share {
            0.001.. => f.write_str(&tr!(" ({share}% of all inputs).", share = rounded(100.0 * self.share))),
            _ => f.write_str(t(" (under 0.1% of all inputs).")),
        }
    }
}

pub(super) struct Search {
    pub changes: Vec<WinnerChange>,
    pub samples: usize,
}

/// An input of either brain.
struct Axis {
    input: Input,
    range: Range,
    /// Values that chance would never hit: the ends of its range, and the numbers that it is compared with.
    exact_values: Vec<f32>,
}

/// A value for each axis, and the seed of any draw.
#[derive(Clone)]
struct Point {
    values: Vec<f32>,
    seed: u64,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Switch {
    before: Option<String>,
    after: Option<String>,
}

#[derive(Default)]
struct Found {
    /// How many of the evenly spread samples it happened in.
    count: usize,
    points: Vec<Point>,
}

/// One version of the brain, ready to decide at any point.
struct Version {
    inputs: Inputs,
    /// The axis of each of its inputs.
    axes: Vec<usize>,
}

impl Version {
    fn winners(&mut self, point: &Point, layers: &[LayerId]) -> Vec<Option<String>> {
        for (input, axis) in self.axes.iter().enumerate() {
            self.inputs.values_mut(input).fill(point.values[*axis]);
        }
        let explanation = explain(&self.inputs, 0, &RunState::new(point.seed), Duration::ZERO);
        layers.iter().map(|layer| Some(explanation.winner_of(*layer)?.path().to_owned())).collect()
    }
}

struct Comparison {
    axes: Vec<Axis>,
    versions: [Version; 2],
    layers: Vec<LayerId>,
    evaluations_left: usize,
}

pub(super) async fn compare(old: &Brain, new: &Brain) -> Search {
    let size = [old, new].map(|brain| brain.nodes().len() + brain.inputs().len()).into_iter().sum::<usize>();
    let samples = (BUDGET / size).clamp(MIN_SAMPLES, MAX_SAMPLES);
    let mut comparison = Comparison::new(old, new);
    let even_samples = samples * 3 / 4;
    let mut found: BTreeMap<Switch, Found> = BTreeMap::new();
    let mut chance = Rng::with_seed(0);
    for sample in 0..samples {
        yield_now().await;
        let is_even = sample < even_samples;
        let point = comparison.draw(&mut chance, is_even);
        for switch in comparison.switches(&point) {
            let found = found.entry(switch).or_default();
            found.count += usize::from(is_even);
            if found.points.len() < KEPT_POINTS {
                found.points.push(point.clone());
            }
        }
    }

    let mut found: Vec<(Switch, Found)> = found.into_iter().collect();
    found.sort_by_key(|(_, found)| std::cmp::Reverse(found.count));
    comparison.evaluations_left = samples.max(BUDGET / size);
    let mut changes = Vec::new();
    for (switch, found) in found {
        changes.push(WinnerChange {
            limits: comparison.limits(&switch, found.points).await,
            share: found.count as f32 / even_samples as f32,
            before: switch.before,
            after: switch.after,
        });
    }
    Search { changes, samples }
}

impl Comparison {
    fn new(old: &Brain, new: &Brain) -> Self {
        let mut axes = Vec::new();
        let mut positions = BTreeMap::new();
        let mut layers = Vec::new();
        let [new, old] = [new, old].map(|brain| {
            let own_axes: Vec<usize> =
                brain.inputs().iter().map(|input| add_axis(&mut axes, &mut positions, input)).collect();
            for comparison in
                brain.nodes().iter().flat_map(|node| node.conditions()).flat_map(Condition::comparisons)
            {
                if let Operand::Number(limit) = comparison.limit {
                    axes[own_axes[comparison.input]].add_limit(limit);
                }
            }
            for layer in &brain.0.layers {
                if !layers.contains(&layer.id) {
                    layers.push(layer.id);
                }
            }
            let mut inputs = Inputs::new(brain, 1);
            for set in 0..brain.0.sets.len() {
                inputs.offer_in(0, set, 1);
            }
            Version { inputs, axes: own_axes }
        });
        Self { axes, versions: [old, new], layers, evaluations_left: 0 }
    }

    fn draw(&self, chance: &mut Rng, is_even: bool) -> Point {
        let value_on = |axis: &Axis| match is_even || chance.bool() {
            true => axis.range.at(chance.f32()),
            false => axis.exact_values[chance.u64(..axis.exact_values.len() as u64) as usize],
        };
        Point { values: self.axes.iter().map(value_on).collect(), seed: chance.u64(..) }
    }

    /// How the winner changes at a point, in each layer in which it does.
    fn switches(&mut self, point: &Point) -> Vec<Switch> {
        let [old, new] = self.versions.each_mut().map(|version| version.winners(point, &self.layers));
        let all = old.into_iter().zip(new).map(|(before, after)| Switch { before, after });
        all.filter(|switch| switch.before != switch.after).collect()
    }

    /// Whether a switch also happens with one of a point's values replaced. It is `None` once the budget is spent.
    async fn happens_with(
        &mut self,
        switch: &Switch,
        point: &Point,
        axis: usize,
        value: f32,
    ) -> Option<bool> {
        self.evaluations_left = self.evaluations_left.checked_sub(1)?;
        yield_now().await;
        let mut moved = point.clone();
        moved.values[axis] = value;
        Some(self.switches(&moved).contains(switch))
    }

    async fn limits(&mut self, switch: &Switch, mut points: Vec<Point>) -> Option<Vec<InputLimits>> {
        // An edge that slants is furthest out where other inputs are at theirs, so a second round starts from
        // the points that the first has found.
        let mut edges = vec![[Some(0.0); 2]; self.axes.len()];
        for _ in 0..2 {
            for (axis, edges) in edges.iter_mut().enumerate() {
                let range = self.axes[axis].range;
                for (edge, end) in edges.iter_mut().zip([range.start, range.end]) {
                    if edge.is_some() {
                        let point = self.furthest_point(switch, &points, axis, end).await?;
                        *edge = Some(point.values[axis]).filter(|edge| *edge != end);
                        points.push(point);
                    }
                }
            }
        }
        let limited = self.axes.iter().zip(edges).filter(|(_, edges)| *edges != [None, None]);
        Some(
            limited.map(|(axis, [low, high])| InputLimits { input: axis.input.clone(), low, high }).collect(),
        )
    }

    /// The point of a switch that is nearest to one end of an axis.
    async fn furthest_point(
        &mut self,
        switch: &Switch,
        points: &[Point],
        axis: usize,
        end: f32,
    ) -> Option<Point> {
        let distance = |point: &&Point| (point.values[axis] - end).abs();
        let mut best = points.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?.clone();
        for point in points {
            let mut inside = best.values[axis];
            let mut outside = end;
            if self.happens_with(switch, point, axis, end).await? {
                inside = end;
            } else if self.happens_with(switch, point, axis, inside).await? {
                for _ in 0..BISECTIONS {
                    let middle = inside.midpoint(outside);
                    let side = if self.happens_with(switch, point, axis, middle).await? {
                        &mut inside
                    } else {
                        &mut outside
                    };
                    *side = middle;
                }
            }
            if inside != best.values[axis] {
                best = point.clone();
                best.values[axis] = inside;
            }
            if inside == end {
                break;
            }
        }
        Some(best)
    }
}

/// Returns the position of an input's axis, which it widens to hold that input's range.
fn add_axis(axes: &mut Vec<Axis>, positions: &mut BTreeMap<String, usize>, input: &Input) -> usize {
    let range = input.range.typical.rising();
    let position = *positions.entry(input.name().to_owned()).or_insert_with(|| {
        axes.push(Axis { input: input.clone(), range, exact_values: Vec::new() });
        axes.len() - 1
    });
    axes[position].add_value(range.start);
    axes[position].add_value(range.end);
    position
}

impl Axis {
    fn add_value(&mut self, value: f32) {
        self.range = Range { start: self.range.start.min(value), end: self.range.end.max(value) };
        self.exact_values.push(value);
    }

    /// An input that only conditions read needs no range, so its limits give it one.
    fn add_limit(&mut self, limit: f32) {
        if (self.range.start..=self.range.end).contains(&limit) {
            self.exact_values.push(limit);
        } else if !self.input.has_range {
            self.add_value(limit);
            self.add_value(2.0 * limit);
        }
    }
}
