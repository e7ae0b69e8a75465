//! Moving curves until examples hold.
//!
//! A few examples are corrections: each must hold, by the smallest change. Many are a sample of behaviour, some of it
//! perhaps mislabelled: the curves that explain them best are found first, and only then is each made to hold if it can be.

use super::{
    Example, Knobs, Revision,
    contests::{Contest, stage},
    example::RunningNode,
    objective::{Loss, Model, Numbers, Objective},
};
use crate::file::Diagnostics;

/// Up to this many examples are corrections.
const FEW: usize = 30;
/// Of more than this many, an even sample is fitted to.
const MOST_FITTED: usize = 4000;
/// Finding what an example conflicts with takes several fits, so it is done for the first few.
const MOST_DIAGNOSED: usize = 10;
/// The lead that a corrected node gets, so that the correction outlasts rounding and holds nearby too.
const MARGIN: f64 = 0.02;
/// From hot to cold, so that the fit first gets the broad shape right.
const TEMPERATURES: [f64; 4] = [0.16, 0.08, 0.04, 0.02];
/// The weight of change against the examples' surprise.
const CAUTION: f64 = 10.0;

/// What came of [`fit`].
#[derive(Clone, Debug)]
pub struct Fit {
    revision: Revision,
    unmet: Vec<Unmet>,
}

/// An example that does not hold after a fit.
#[derive(Clone, Debug)]
pub struct Unmet {
    example: usize,
    conflicts: Vec<usize>,
    reason: String,
}

impl Fit {
    /// The fitted brain, and what has changed in it.
    pub fn revision(&self) -> &Revision {
        &self.revision
    }

    /// In the order of the examples.
    pub fn unmet(&self) -> &[Unmet] {
        &self.unmet
    }
}

impl Unmet {
    /// Its position among the examples.
    pub fn example(&self) -> usize {
        self.example
    }

    /// The positions of examples that hold, and that it was not found to hold together with.
    pub fn conflicts(&self) -> &[usize] {
        &self.conflicts
    }

    /// Why it does not hold, in words that the conflicts can be listed after.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

/// Changes the unlocked curves, constants and modifiers, as little as it can, so that the examples hold.
///
/// A curve that only rose, or only fell, still does. Of a few examples that cannot all hold, the earlier are kept.
pub fn fit(knobs: &Knobs, examples: &[Example]) -> Result<Fit, Diagnostics> {
    let model = Model::new(knobs);
    let brain = knobs.brain();
    let staged: Vec<Result<Vec<Contest>, String>> =
        examples.iter().map(|example| stage(brain, example)).collect();
    let possible: Vec<usize> = (0..examples.len()).filter(|example| staged[*example].is_ok()).collect();
    let fitter = Fitter { model: &model, staged: &staged, original: knobs.numbers() };
    let numbers = match possible.len() {
        _ if possible.iter().all(|example| examples[*example].holds(brain)) => knobs.numbers(),
        0..=FEW => fitter.correct_in_order(&possible),
        count => {
            fitter.learn(&possible.iter().copied().step_by(count.div_ceil(MOST_FITTED)).collect::<Vec<_>>())
        }
    };

    // People read these numbers, so they get no more decimals than the examples need.
    let mut revisions = Vec::new();
    for decimals in [2, 3, 4] {
        let revision = Revision::new(knobs, &numbers, decimals)?;
        revisions.push((
            examples.iter().map(|example| example.holds(revision.brain())).collect::<Vec<bool>>(),
            revision,
        ));
    }
    let misses = |holding: &[bool]| holding.iter().filter(|holds| !**holds).count();
    let fewest = revisions
        .iter()
        .enumerate()
        .skip(usize::from(possible.len() > FEW))
        .min_by_key(|(_, (holding, _))| misses(holding));
    let (holding, revision) = revisions.swap_remove(fewest.map_or(0, |(position, _)| position));
    let missed = (0..examples.len()).filter(|example| !holding[*example]).enumerate();
    let unmet = missed
        .map(|(count, example)| fitter.diagnose(example, examples, &holding, count < MOST_DIAGNOSED))
        .collect();
    Ok(Fit { revision, unmet })
}

/// As [`fit`], but the last example does not reach further than it must into what the bot was seen to do.
///
/// The least change to a curve's height is often a long shallow one, which turns "heal at 75" into "always heal".
/// So of the recorded decisions that it would overturn, the one that was furthest from the lesson is kept, if it can be.
pub(crate) fn fit_sparing(
    knobs: &Knobs,
    examples: &[Example],
    recorded: &[Example],
) -> Result<Fit, Diagnostics> {
    let plain = fit(knobs, examples)?;
    let model = Model::new(knobs);
    let brain = knobs.brain();
    let Some(lesson) = examples.last().filter(|_| examples.len() < FEW) else { return Ok(plain) };
    let curves = model.curves(&knobs.numbers());
    let lead_at = |moment: &Example| {
        let contests = stage(brain, &Example { expect: lesson.expect.clone(), ..moment.clone() }).ok()?;
        Some(model.least_lead(&contests, &curves))
    };
    let overturned =
        recorded.iter().filter(|moment| moment.holds(brain) && !moment.holds(plain.revision.brain()));
    let furthest = overturned
        .filter_map(|moment| Some((moment, lead_at(moment)?)))
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .filter(|(_, lead)| lead_at(lesson).is_some_and(|own| *lead < own - 2.0 * MARGIN));
    let Some((kept, _)) = furthest else { return Ok(plain) };
    // It must not hang on its momentum, or the taught node would take over there as soon as it had once won.
    let handicaps =
        [lesson.expect.clone().map(|taught| RunningNode { path: taught, targets: Vec::new() }), None];
    let mut handicapped = handicaps.into_iter().map(|running| Example { running, ..kept.clone() });
    let kept = handicapped.find(|kept| kept.holds(brain)).unwrap_or_else(|| kept.clone());
    // A proposal is easier to judge if that is done by reshaping what was to change anyway.
    let mut same_parts = knobs.clone();
    for part in &mut same_parts.parts {
        let mut changed = plain.revision.changes().iter().map(|change| &change.part);
        part.is_locked = !changed.any(|other| other.kind == part.kind && other.place.is(&part.place));
    }
    let unmet = |fit: &Fit| fit.unmet.iter().map(Unmet::example).collect::<Vec<_>>();
    for knobs in [&same_parts, knobs] {
        let sparing = fit(knobs, &[examples, std::slice::from_ref(&kept)].concat())?;
        if unmet(&sparing) == unmet(&plain) {
            return Ok(Fit { unmet: plain.unmet, ..sparing });
        }
    }
    Ok(plain)
}

struct Fitter<'a> {
    model: &'a Model<'a>,
    staged: &'a [Result<Vec<Contest>, String>],
    original: Numbers,
}

impl<'a> Fitter<'a> {
    fn objective(&self, examples: &[usize], loss: Loss, anchor: &Numbers, caution: f64) -> Objective<'a> {
        let contests: Vec<&[Contest]> =
            examples.iter().filter_map(|example| self.staged[*example].as_deref().ok()).collect();
        Objective::new(self.model, &contests, loss, anchor, caution)
    }

    fn misses(&self, examples: &[usize], numbers: &Numbers) -> usize {
        let curves = self.model.curves(numbers);
        let staged = examples.iter().filter_map(|example| self.staged[*example].as_ref().ok());
        staged.filter(|contests| self.model.least_lead(contests, &curves) <= 0.0).count()
    }

    /// Change is made ever cheaper, until the examples hold. `None` if they never do.
    fn enforce(
        &self,
        examples: &[usize],
        objective: &mut Objective,
        mut numbers: Numbers,
    ) -> Option<Numbers> {
        for caution in [3e-2, 3e-3, 1e-4, 1e-6] {
            objective.caution = caution;
            numbers = objective.descend(numbers, 300);
            if caution < 1e-2 && self.misses(examples, &numbers) == 0 {
                return Some(numbers);
            }
        }
        None
    }

    /// The smallest change that is found: with keys kept in their places or slid, and then with its lesser parts left out.
    fn correct(&self, examples: &[usize]) -> Option<Numbers> {
        let mut objective = self.objective(examples, Loss::Margin { margin: MARGIN }, &self.original, 3e-2);
        let in_place =
            self.enforce(examples, &mut objective, self.original.clone()).map(|numbers| (numbers, false));
        objective.moves_keys = true;
        objective.caution = 3e-2;
        let slid = objective.slide_a_key(&self.original).unwrap_or_else(|| self.original.clone());
        let slid = self.enforce(examples, &mut objective, slid).map(|numbers| (numbers, true));
        let sizes = |objective: &Objective, numbers: &Numbers| -> Vec<f64> {
            let curves = self.model.curves(numbers);
            (0..numbers.len())
                .map(|part| objective.change_of(part, &numbers[part], &curves[part], |_, _| {}))
                .collect()
        };
        // Heights alone are easier to follow, so sliding must be clearly better.
        let size = |(numbers, is_slid): &(Numbers, bool)| {
            sizes(&objective, numbers).iter().sum::<f64>() * if *is_slid { 2.0 } else { 1.0 }
        };
        let (mut best, moves_keys) =
            in_place.into_iter().chain(slid).min_by(|a, b| size(a).total_cmp(&size(b)))?;

        let parts = sizes(&objective, &best);
        let largest = parts.iter().copied().fold(0.0, f64::max);
        let total = parts.iter().sum::<f64>();
        objective.moves_keys = moves_keys;
        for share in [0.15, 0.99] {
            objective
                .is_free
                .iter_mut()
                .zip(&parts)
                .for_each(|(is_free, size)| *is_free &= *size >= share * largest);
            let start = (0..best.len())
                .map(|part| if objective.is_free[part] { &best } else { &self.original }[part].clone())
                .collect();
            let fewer = self.enforce(examples, &mut objective, start);
            best = fewer
                .filter(|fewer| sizes(&objective, fewer).iter().sum::<f64>() <= 3.0 * total)
                .unwrap_or(best);
        }
        Some(best)
    }

    fn correct_in_order(&self, examples: &[usize]) -> Numbers {
        self.correct(examples).unwrap_or_else(|| {
            let mut kept = Vec::new();
            let mut numbers = self.original.clone();
            for &example in examples {
                kept.push(example);
                if self.misses(&kept, &numbers) > 0 {
                    match self.correct(&kept) {
                        Some(corrected) => numbers = corrected,
                        None => _ = kept.pop(),
                    }
                }
            }
            numbers
        })
    }

    fn learn(&self, examples: &[usize]) -> Numbers {
        let at = |temperature: f64| {
            self.objective(examples, Loss::Likelihood { temperature }, &self.original, CAUTION)
        };
        let cool = |start: Numbers| {
            TEMPERATURES.into_iter().fold(start, |numbers, temperature| at(temperature).descend(numbers, 200))
        };
        let in_place = cool(self.original.clone());
        let mut objective = at(TEMPERATURES[TEMPERATURES.len() - 1]);
        objective.moves_keys = true;
        let mut slid = objective.descend(in_place.clone(), 200);
        for _ in 0..4 {
            let Some(further) =
                (self.misses(examples, &slid) > 0).then(|| objective.slide_a_key(&slid)).flatten()
            else {
                break;
            };
            slid = objective.descend(further, 200);
        }
        // Each freed number would explain about this much of mere noise.
        let freed =
            slid.iter().flatten().zip(in_place.iter().flatten()).filter(|(a, b)| a != b).count() as f64 / 2.0;
        let is_better = objective.value(&slid) + freed < objective.value(&in_place);
        let best = if is_better { slid } else { in_place };

        let mut polish = self.objective(examples, Loss::Margin { margin: 0.002 }, &best, 0.0);
        polish.moves_keys = is_better;
        let is_worth_trying = (1..=examples.len() / 20 + 1).contains(&self.misses(examples, &best));
        is_worth_trying.then(|| self.enforce(examples, &mut polish, best.clone())).flatten().unwrap_or(best)
    }

    fn diagnose(&self, example: usize, examples: &[Example], holding: &[bool], is_thorough: bool) -> Unmet {
        let unmet =
            |reason: &str, conflicts: Vec<usize>| Unmet { example, conflicts, reason: reason.to_owned() };
        if let Err(reason) = &self.staged[example] {
            return unmet(reason, Vec::new());
        } else if !is_thorough {
            return unmet("the fit that suits the others best misses it", Vec::new());
        } else if self.correct(&[example]).is_none() {
            return unmet(
                "no change to what is unlocked makes it hold, with each curve still going its way",
                Vec::new(),
            );
        }
        let mut others: Vec<usize> = (0..examples.len()).filter(|other| holding[*other]).collect();
        let unlikeness = |other: &usize| {
            (
                examples[*other].expect == examples[example].expect,
                examples[*other].distance(&examples[example]).to_bits(),
            )
        };
        others.sort_by_cached_key(unlikeness);
        others.truncate(8);
        let clashes = |others: &[usize]| self.correct(&[others, &[example]].concat()).is_none();
        if !clashes(&others) {
            return unmet("the fit that suits the others best misses it", Vec::new());
        }
        for position in (0..others.len()).rev() {
            let dropped = others.remove(position);
            if !clashes(&others) {
                others.insert(position, dropped);
            }
        }
        others.sort_unstable();
        unmet("it cannot hold together with", others)
    }
}
