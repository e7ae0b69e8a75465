//! Moving curves until examples hold.
//!
//! A few examples are corrections: each must hold, by the smallest change. Many are a sample of behaviour, some of it
//! perhaps mislabelled: the curves that explain them best are found first, and only then is each made to hold if it can be.

use super::{
    Example, Knobs, Revision,
    contests::contests_for,
    example::RunningNode,
    fitter::{Fitter, MARGIN},
    model::{Numbers, ScoreModel},
};
use crate::{
    brain::Brain,
    file::{Diagnostic, Diagnostics},
    platform::block_on,
    score::{Combiner, Score},
};

/// Up to this many examples are treated as corrections.
const MAX_CORRECTIONS: usize = 30;
/// With more examples than this, an evenly spaced sample of them is fitted.
const MAX_FITTED: usize = 4000;
/// Except in a sum, the slope along each score of a list takes a pass over that list.
const MAX_COMBINED_SCORES: usize = 100;
/// Finding what an example conflicts with takes several fits, so it is done only for this many.
const MAX_DIAGNOSED: usize = 10;
/// How many of the most similar examples are searched for a conflict.
const MAX_CONFLICTS: usize = 8;

/// The result of [`fit`].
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

    /// The examples that still do not hold, in their order.
    pub fn unmet(&self) -> &[Unmet] {
        &self.unmet
    }
}

impl Unmet {
    /// The position of this example among those that were given.
    pub fn example(&self) -> usize {
        self.example
    }

    /// The positions of the examples that it conflicts with. They hold, and no fit was found in which it does too.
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
    block_on(fit_async(knobs, examples))
}

async fn fit_async(knobs: &Knobs, examples: &[Example]) -> Result<Fit, Diagnostics> {
    refuse_long_combinations(knobs.brain())?;
    let model = ScoreModel::new(knobs);
    let fitter = Fitter::new(&model, examples);
    let possible: Vec<usize> =
        (0..examples.len()).filter(|index| fitter.obstacle(*index).is_none()).collect();
    let are_corrections = possible.len() <= MAX_CORRECTIONS;

    let numbers = if possible.iter().all(|index| examples[*index].holds(knobs.brain())) {
        knobs.numbers()
    } else if are_corrections {
        fitter.correct_in_order(&possible).await
    } else {
        let sample: Vec<usize> =
            possible.iter().copied().step_by(possible.len().div_ceil(MAX_FITTED)).collect();
        fitter.learn(&sample).await
    };
    let rounded = Rounded::best(knobs, &numbers, examples, if are_corrections { 2 } else { 3 })?;

    let mut unmet = Vec::new();
    for index in (0..examples.len()).filter(|index| !rounded.holds[*index]) {
        let finds_conflicts = unmet.len() < MAX_DIAGNOSED;
        unmet.push(diagnose(&fitter, examples, index, &rounded.holds, finds_conflicts).await);
    }
    Ok(Fit { revision: rounded.revision, unmet })
}

fn refuse_long_combinations(brain: &Brain) -> Result<(), Diagnostic> {
    let Some(node) = brain.nodes().iter().find(|node| has_long_combination(&node.score)) else {
        return Ok(());
    };
    let message = format!(
        "{:?} combines more than {MAX_COMBINED_SCORES} scores in one list, which is the limit for fitting",
        node.path()
    );
    Err(Diagnostic::error(brain.path(), message).with_help("group them in shorter lists, or use a `Sum`"))
}

fn has_long_combination(score: &Score) -> bool {
    match score {
        Score::Constant(..) => false,
        Score::Curve(term) => term.inner_score().is_some_and(has_long_combination),
        Score::Combined(combiner, scores) => {
            let is_sum = matches!(combiner, Combiner::Sum | Combiner::Expected);
            (!is_sum && scores.len() > MAX_COMBINED_SCORES) || scores.iter().any(has_long_combination)
        }
    }
}

/// A revision with rounded numbers.
struct Rounded {
    revision: Revision,
    /// Whether each example holds in it.
    holds: Vec<bool>,
}

impl Rounded {
    /// People read these numbers, so they get no more decimals than the examples need.
    fn best(
        knobs: &Knobs,
        numbers: &Numbers,
        examples: &[Example],
        min_decimals: i32,
    ) -> Result<Self, Diagnostics> {
        const MAX_DECIMALS: i32 = 4;
        let with_decimals = |decimals: i32| -> Result<Self, Diagnostics> {
            let revision = Revision::new(knobs, numbers, decimals)?;
            let holds = examples.iter().map(|example| example.holds(revision.brain())).collect();
            Ok(Self { revision, holds })
        };
        let mut best = with_decimals(min_decimals)?;
        for decimals in min_decimals + 1..=MAX_DECIMALS {
            let finer = with_decimals(decimals)?;
            if finer.misses() < best.misses() {
                best = finer;
            }
        }
        Ok(best)
    }

    fn misses(&self) -> usize {
        self.holds.iter().filter(|holds| !**holds).count()
    }
}

/// Says why the example at `index` does not hold.
async fn diagnose(
    fitter: &Fitter<'_>,
    examples: &[Example],
    index: usize,
    holds: &[bool],
    finds_conflicts: bool,
) -> Unmet {
    const OUTWEIGHED: &str = "the fit that suits the others best misses it";
    let unmet = |reason: &str| Unmet { example: index, conflicts: Vec::new(), reason: reason.to_owned() };
    if let Some(obstacle) = fitter.obstacle(index) {
        return unmet(obstacle);
    }
    if !finds_conflicts {
        return unmet(OUTWEIGHED);
    }
    if fitter.correct(&[index]).await.is_none() {
        return unmet("no change to what is unlocked makes it hold, with each curve still going its way");
    }

    // The likeliest conflicts are the nearest examples that expect another node.
    let example = &examples[index];
    let mut conflicts: Vec<usize> = (0..examples.len()).filter(|other| holds[*other]).collect();
    conflicts.sort_by_cached_key(|other| {
        let other = &examples[*other];
        (other.expect == example.expect, other.distance(example).to_bits())
    });
    conflicts.truncate(MAX_CONFLICTS);
    let conflicts_with =
        async |others: &[usize]| fitter.correct(&[others, &[index]].concat()).await.is_none();
    if !conflicts_with(&conflicts).await {
        return unmet(OUTWEIGHED);
    }

    // Keep only those without which the conflict would go away.
    for position in (0..conflicts.len()).rev() {
        let dropped = conflicts.remove(position);
        if !conflicts_with(&conflicts).await {
            conflicts.insert(position, dropped);
        }
    }
    conflicts.sort_unstable();
    Unmet { conflicts, ..unmet("it cannot hold together with") }
}

/// Like [`fit`], but the last example overturns no more of the bot's recorded decisions than it must.
///
/// The least change to a curve's height is often a long shallow one, which turns "heal at 75" into "always heal".
/// So of the recorded decisions that a plain fit overturns, the one furthest from the new example is kept, if it can be.
pub(crate) async fn fit_preserving(
    knobs: &Knobs,
    examples: &[Example],
    recorded: &[Example],
) -> Result<Fit, Diagnostics> {
    let plain = fit_async(knobs, examples).await?;
    let Some(newest) = examples.last().filter(|_| examples.len() < MAX_CORRECTIONS) else { return Ok(plain) };
    let Some(furthest) = furthest_overturned(knobs, newest, recorded, plain.revision.brain()) else {
        return Ok(plain);
    };
    let mut examples = examples.to_vec();
    examples.push(without_own_momentum(furthest, newest, knobs.brain()));

    // A proposal is easier to judge if it changes only the parts that the plain fit changed.
    let mut same_parts = knobs.clone();
    for part in &mut same_parts.parts {
        let mut changed = plain.revision.changes().iter().map(|change| &change.part);
        part.is_locked = !changed.any(|other| other.kind == part.kind && other.place.is(&part.place));
    }
    for knobs in [&same_parts, knobs] {
        let preserving = fit_async(knobs, &examples).await?;
        if preserving.unmet.iter().map(Unmet::example).eq(plain.unmet.iter().map(Unmet::example)) {
            return Ok(Fit { revision: preserving.revision, unmet: plain.unmet });
        }
    }
    Ok(plain)
}

/// Of the recorded decisions that `fitted` overturns, the one in which the new example's node was furthest from winning.
/// There is none unless it was clearly further from winning there than in the new example itself.
fn furthest_overturned<'a>(
    knobs: &Knobs,
    newest: &Example,
    recorded: &'a [Example],
    fitted: &Brain,
) -> Option<&'a Example> {
    let brain = knobs.brain();
    let model = ScoreModel::new(knobs);
    let curves = model.curves(&knobs.numbers());
    let lead_at = |moment: &Example| {
        let relabelled = Example { expect: newest.expect.clone(), ..moment.clone() };
        Some(model.least_lead(&contests_for(brain, &relabelled).ok()?, &curves))
    };

    let overturned = recorded.iter().filter(|moment| moment.holds(brain) && !moment.holds(fitted));
    let with_leads = overturned.filter_map(|moment| Some((moment, lead_at(moment)?)));
    let (furthest, lead) = with_leads.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
    (lead < lead_at(newest)? - 2.0 * MARGIN).then_some(furthest)
}

/// The strictest form of a recorded decision that still holds: with the new example's node running, or else with none.
///
/// If the decision relied on its own momentum, the new example's node would take over there once it had won.
fn without_own_momentum(recorded: &Example, newest: &Example, brain: &Brain) -> Example {
    let rival = newest.expect.clone().map(|path| RunningNode { path, targets: Vec::new() });
    let mut stricter = [rival, None].into_iter().map(|running| Example { running, ..recorded.clone() });
    stricter.find(|example| example.holds(brain)).unwrap_or_else(|| recorded.clone())
}
