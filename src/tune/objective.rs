//! What fitting makes small: how badly the examples are missed, plus how much the brain has changed.

use super::{
    Knobs,
    contests::{Contest, Entry},
    part::Role,
};
use crate::{
    curve::ResponseCurve,
    score::{Combiner, Range, Score},
};

/// For each part.
pub(super) type Numbers = Vec<Vec<f32>>;

/// A change to a curve is measured at this many places.
const PLACES: u16 = 24;
/// A number's own movement counts a little too, or one that changes nothing could wander.
const STIFFNESS: f64 = 0.02;
/// The chance that an example is simply wrong, which keeps one that is from pulling at the curves.
const MISTAKES: f64 = 0.02;

#[derive(Clone, Copy)]
pub(super) enum Loss {
    /// Each example is a draw by softmax at this temperature.
    Likelihood { temperature: f64 },
    /// Each comparison must be won by this much; or, if it is won by less at the anchor, by that.
    Margin { margin: f64 },
}

/// A node's score, with positions among the parts.
enum Term {
    Fixed(f32),
    Part { part: usize, reads: Option<(usize, Range)>, weight: f32 },
    Combined(Combiner, Vec<Term>),
}

pub(super) struct Model<'a> {
    pub knobs: &'a Knobs,
    /// For each node, with its modifier.
    terms: Vec<Term>,
}

/// For each part: places along it, each with how the objective moves as its height there does.
type Pulls = Vec<Vec<(f32, f64)>>;

impl<'a> Model<'a> {
    pub fn new(knobs: &'a Knobs) -> Self {
        let term = |node: &crate::brain::Node| {
            let modifier = knobs.modifiers.get(&node.index).copied();
            let modifier = modifier.map_or(Term::Fixed(node.modifier), |part| Term::Part {
                part,
                reads: None,
                weight: 1.0,
            });
            Term::Combined(Combiner::Sum, vec![Term::of(&node.score, knobs), modifier])
        };
        Self { knobs, terms: knobs.brain.nodes().iter().map(term).collect() }
    }

    pub fn curves(&self, numbers: &Numbers) -> Vec<ResponseCurve> {
        let parts = self.knobs.parts.iter().zip(numbers);
        parts
            .map(
                |(part, numbers)| {
                    if *numbers == part.numbers { part.original.clone() } else { part.curve(numbers) }
                },
            )
            .collect()
    }

    fn value(&self, entry: &Entry, curves: &[ResponseCurve]) -> f64 {
        (entry.offset + entry.node.map_or(0.0, |node| self.terms[node].value(&entry.inputs, curves))).into()
    }

    fn pull(&self, entry: &Entry, curves: &[ResponseCurve], slope: f64, pulls: Option<&mut Pulls>) {
        if let Some((node, pulls)) = entry.node.zip(pulls).filter(|_| slope.abs() > 1e-4) {
            self.terms[node].pull(&entry.inputs, curves, slope, pulls);
        }
    }

    /// The best of those that are wanted, and its lead over each rival.
    fn leads<'c>(
        &self,
        contest: &'c Contest,
        curves: &[ResponseCurve],
    ) -> (&'c Entry, impl Iterator<Item = (&'c Entry, f64)>) {
        let valued = contest.wanted.iter().map(|entry| (entry, self.value(entry, curves)));
        let strength = |(entry, value): &(&Entry, f64)| value + f64::from(entry.momentum);
        let (best, value) = valued
            .max_by(|a, b| strength(a).total_cmp(&strength(b)))
            .unwrap_or_else(|| (&contest.rivals[0], 0.0));
        let lead = move |rival: &'c Entry| {
            let momentum =
                if best.node.and(rival.node).is_some() { best.momentum - rival.momentum } else { 0.0 };
            (rival, value - self.value(rival, curves) + f64::from(momentum))
        };
        (best, contest.rivals.iter().map(lead))
    }

    /// The narrowest of an example's leads. It holds if that is above 0.
    pub fn least_lead(&self, contests: &[Contest], curves: &[ResponseCurve]) -> f64 {
        let leads = contests.iter().flat_map(|contest| {
            let (wanted, leads) = self.leads(contest, curves);
            // A rival at the threshold is as surely out as one far below it.
            leads.map(|(_, lead)| if wanted.node.is_none() && lead > -1e-4 { f64::INFINITY } else { lead })
        });
        leads.fold(f64::INFINITY, f64::min)
    }

    /// The parts that can sway some contests.
    pub fn parts_in<'c>(&self, contests: impl Iterator<Item = &'c Contest>) -> Vec<bool> {
        let mut is_in = vec![false; self.terms.len()];
        let entries = contests.flat_map(|contest| contest.wanted.iter().chain(&contest.rivals));
        entries.filter_map(|entry| entry.node).for_each(|node| is_in[node] = true);
        self.knobs
            .parts
            .iter()
            .map(|part| !part.is_locked && part.users.iter().any(|(node, _)| is_in[*node]))
            .collect()
    }
}

impl Term {
    fn of(score: &Score, knobs: &Knobs) -> Self {
        match score {
            Score::Constant(constant, place) => (place.as_ref().and_then(|place| knobs.position(place)))
                .map_or(Self::Fixed(*constant), |part| Self::Part { part, reads: None, weight: 1.0 }),
            Score::Curve(term) => {
                let part = knobs.position(&term.source.place).unwrap_or_default();
                Self::Part { part, reads: Some((term.input, term.range)), weight: term.weight }
            }
            Score::Combined(combiner, parts) => {
                Self::Combined(*combiner, parts.iter().map(|part| Self::of(part, knobs)).collect())
            }
        }
    }

    fn value(&self, inputs: &[f32], curves: &[ResponseCurve]) -> f32 {
        match self {
            Self::Fixed(value) => *value,
            Self::Part { part, reads, weight } => weight * curves[*part].value_at(place(*reads, inputs)),
            Self::Combined(combiner, parts) => {
                combiner.fold(parts.iter().map(|part| part.value(inputs, curves)))
            }
        }
    }

    fn pull(&self, inputs: &[f32], curves: &[ResponseCurve], slope: f64, pulls: &mut Pulls) {
        match self {
            Self::Fixed(_) => {}
            Self::Part { part, reads, weight } => {
                pulls[*part].push((place(*reads, inputs), slope * f64::from(*weight)))
            }
            Self::Combined(Combiner::Sum | Combiner::Expected, parts) => {
                parts.iter().for_each(|part| part.pull(inputs, curves, slope, pulls))
            }
            Self::Combined(combiner, parts) => {
                const NUDGE: f32 = 2e-3;
                let values: Vec<f32> = parts.iter().map(|part| part.value(inputs, curves)).collect();
                for (position, part) in parts.iter().enumerate() {
                    let [up, down] = [NUDGE, -NUDGE].map(|nudge| {
                        combiner.fold(
                            values
                                .iter()
                                .enumerate()
                                .map(|(other, value)| value + if other == position { nudge } else { 0.0 }),
                        )
                    });
                    part.pull(inputs, curves, slope * f64::from((up - down) / (2.0 * NUDGE)), pulls);
                }
            }
        }
    }
}

fn place(reads: Option<(usize, Range)>, inputs: &[f32]) -> f32 {
    reads.map_or(0.0, |(input, range)| range.normalise(inputs[input]))
}

pub(super) struct Objective<'a> {
    pub model: &'a Model<'a>,
    /// For each example, with the most lead that it needs.
    pub examples: Vec<(&'a [Contest], f64)>,
    pub loss: Loss,
    /// What change is measured from, and how much it weighs.
    pub anchor: (Numbers, Vec<ResponseCurve>),
    pub caution: f64,
    /// For each part.
    pub is_free: Vec<bool>,
    pub moves_keys: bool,
}

impl<'a> Objective<'a> {
    pub fn new(
        model: &'a Model,
        examples: &[&'a [Contest]],
        loss: Loss,
        anchor: &Numbers,
        caution: f64,
    ) -> Self {
        let curves = model.curves(anchor);
        let needed = |contests: &[Contest]| {
            Some(model.least_lead(contests, &curves)).filter(|lead| *lead > 0.0).unwrap_or(f64::INFINITY)
        };
        let is_free = model.parts_in(examples.iter().copied().flatten());
        let examples = examples.iter().map(|contests| (*contests, needed(contests))).collect();
        Self { model, examples, loss, anchor: (anchor.clone(), curves), caution, is_free, moves_keys: false }
    }

    pub fn may_move(&self, part: usize, number: usize) -> bool {
        self.is_free[part]
            && (self.moves_keys || self.model.knobs.parts[part].roles[number] != Role::Position)
    }

    pub fn value(&self, numbers: &Numbers) -> f64 {
        self.evaluate(numbers, &self.model.curves(numbers), None)
    }

    /// With its slope along each number.
    pub fn gradient(&self, numbers: &Numbers) -> (f64, Vec<Vec<f64>>) {
        const NUDGE: f32 = 1e-3;
        let curves = self.model.curves(numbers);
        let mut pulls = vec![Vec::new(); numbers.len()];
        let value = self.evaluate(numbers, &curves, Some(&mut pulls));
        let slopes = self.model.knobs.parts.iter().zip(numbers).enumerate().map(|(position, (part, own))| {
            let mut moved = own.clone();
            let slope = |number: usize| {
                if !self.may_move(position, number) {
                    return 0.0;
                }
                moved[number] += NUDGE;
                let nudged = part.curve(&moved);
                moved[number] = own[number];
                let pulled = pulls[position]
                    .iter()
                    .map(|(x, pull)| pull * f64::from(nudged.value_at(*x) - curves[position].value_at(*x)));
                pulled.sum::<f64>() / f64::from(NUDGE)
                    + 2.0
                        * self.caution
                        * STIFFNESS
                        * f64::from(own[number] - self.anchor.0[position][number])
            };
            (0..own.len()).map(slope).collect()
        });
        (value, slopes.collect())
    }

    /// The mean square of a part's change in height: so a key is cheaper to move than a modifier, which reaches every input.
    pub fn change_of(
        &self,
        part: usize,
        own: &[f32],
        curve: &ResponseCurve,
        mut pull: impl FnMut(f32, f64),
    ) -> f64 {
        let count = if own.len() == 1 { 1 } else { PLACES };
        let heights = (0..count).map(|step| {
            let x = (f32::from(step) + 0.5) / f32::from(count);
            let change = f64::from(curve.value_at(x) - self.anchor.1[part].value_at(x));
            pull(x, 2.0 * change / f64::from(count));
            change * change / f64::from(count)
        });
        heights.sum::<f64>()
            + STIFFNESS
                * own.iter().zip(&self.anchor.0[part]).map(|(a, b)| f64::from(a - b).powi(2)).sum::<f64>()
    }

    fn evaluate(&self, numbers: &Numbers, curves: &[ResponseCurve], mut pulls: Option<&mut Pulls>) -> f64 {
        let mut total = 0.0;
        for part in (0..numbers.len()).filter(|part| numbers[*part] != self.anchor.0[*part]) {
            let pull = |x: f32, slope: f64| {
                pulls.iter_mut().for_each(|pulls| pulls[part].push((x, self.caution * slope)))
            };
            total += self.caution * self.change_of(part, &numbers[part], &curves[part], pull);
        }
        // Each comparison, with how the example's loss falls as its lead grows.
        let mut slopes: Vec<(&Entry, &Entry, f64)> = Vec::new();
        for (contests, needed) in &self.examples {
            total += match self.loss {
                Loss::Margin { margin } => self.shortfall(contests, curves, margin.min(*needed), &mut slopes),
                Loss::Likelihood { temperature } => self.surprise(contests, curves, temperature, &mut slopes),
            };
            for (wanted, rival, slope) in slopes.drain(..) {
                self.model.pull(wanted, curves, -slope, pulls.as_deref_mut());
                self.model.pull(rival, curves, slope, pulls.as_deref_mut());
            }
        }
        total
    }

    fn shortfall(
        &self,
        contests: &'a [Contest],
        curves: &[ResponseCurve],
        margin: f64,
        slopes: &mut Vec<(&'a Entry, &'a Entry, f64)>,
    ) -> f64 {
        let mut total = 0.0;
        for (wanted, leads) in contests.iter().map(|contest| self.model.leads(contest, curves)) {
            for (rival, lead) in leads {
                // Being at the threshold is being ruled out, and a score cannot always go lower.
                let was_out = || self.model.value(rival, &self.anchor.1) <= wanted.offset.into();
                let missing = if wanted.node.is_none() && was_out() { 0.0 } else { margin } - lead;
                total += missing.max(0.0).powi(2);
                slopes.extend((missing > 0.0).then_some((wanted, rival, 2.0 * missing)));
            }
        }
        total
    }

    fn surprise(
        &self,
        contests: &'a [Contest],
        curves: &[ResponseCurve],
        temperature: f64,
        slopes: &mut Vec<(&'a Entry, &'a Entry, f64)>,
    ) -> f64 {
        let mut chance = 1.0;
        for (wanted, leads) in contests.iter().map(|contest| self.model.leads(contest, curves)) {
            let first = slopes.len();
            slopes.extend(leads.map(|(rival, lead)| (wanted, rival, (-lead / temperature).min(50.0).exp())));
            let odds = 1.0 + slopes[first..].iter().map(|slope| slope.2).sum::<f64>();
            slopes[first..].iter_mut().for_each(|slope| slope.2 /= odds * temperature);
            chance /= odds;
        }
        slopes.iter_mut().for_each(|slope| slope.2 *= chance / (chance + MISTAKES));
        -(chance + MISTAKES).ln()
    }
}
