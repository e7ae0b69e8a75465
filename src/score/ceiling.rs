//! The best that a node can do on any candidate, from the bot's own inputs alone.

use super::{Bounds, Combiner, Condition, Input, Score};

/// What can be known of a node with `for_each` before its candidates are found. It reads no input with `of`.
#[derive(Clone, Debug)]
pub(crate) struct Ceiling {
    /// No candidate's score is above this, to the last bit, unless one of the two is NaN.
    pub score: Score,
    /// If this is false, so is the node's `when` for every candidate.
    pub when: Option<Condition>,
}

impl Ceiling {
    pub fn of(score: &Score, when: Option<&Condition>, inputs: &[Input]) -> Self {
        let varies = |input: usize| inputs[input].set.is_some();
        let parts = when.into_iter().flat_map(Condition::required_parts);
        let about_bot: Vec<Condition> =
            parts.filter(|part| part.find_input(&varies).is_none()).cloned().collect();
        Self {
            score: ceiling_of(score, &varies, &vec![Bounds::ANYTHING; inputs.len()]),
            when: (!about_bot.is_empty()).then_some(Condition::All(about_bot)),
        }
    }
}

/// The score, with each part that varies by candidate replaced by its upper bound.
fn ceiling_of(score: &Score, varies: &impl Fn(usize) -> bool, unknown: &[Bounds]) -> Score {
    let constant = |number: f32| Score::Constant(number, None);
    if score.find_input(varies).is_none() {
        return score.clone();
    }
    let (combiner, parts) = match score {
        Score::Combined(combiner, parts) if combiner.rises_with_positive_parts() => (*combiner, parts),
        _ => return constant(score.bounds(unknown).high),
    };

    let ceiling_of_part = |part: &Score| {
        let ceiling = ceiling_of(part, varies, unknown);
        let low = part.bounds(unknown).low;
        // Two negative factors make a positive product, so a factor counts by its greatest size.
        if combiner == Combiner::Product && low < 0.0 {
            Score::Combined(Combiner::Max, vec![ceiling, constant(-low)])
        } else {
            ceiling
        }
    };
    let ceiling = Score::Combined(combiner, parts.iter().map(ceiling_of_part).collect());

    // Only combiners that are never negative have a rounding error, so multiplying raises the ceiling.
    let margin = 2.0 * combiner.definition().rounding_error * parts.len() as f32;
    if margin > 0.0 {
        Score::Combined(Combiner::Product, vec![ceiling, constant(1.0 + margin)])
    } else {
        ceiling
    }
}
