//! What the differences between two contenders amount to, in words.

use super::{Difference, MeasureResult};
use crate::scenario::measure::TIME_IN;

/// More nodes than this are counted and not named, or they would bury the game's own measures.
const MAX_NAMED_NODES: usize = 5;

/// `pair` is the position of the pair among each measure's differences.
pub(super) fn verdict(measures: &[MeasureResult], pair: usize, seeds: usize) -> String {
    let Difference { first, second, .. } = &measures[0].differences[pair];
    let opening = format!("{first} against {second}:");
    if seeds < 2 {
        return format!("{opening} no clear difference, as one seed cannot show any.");
    }
    let habits: Vec<String> =
        [first, second].iter().filter_map(|name| habits(measures, pair, name)).collect();
    let mut sentences = vec![habits.join("; ")];
    if habits.is_empty() {
        sentences = vec!["no clear difference in any measure".to_owned()];
    }
    let strengths: Vec<String> =
        [first, second].iter().filter_map(|name| strengths(measures, pair, name)).collect();
    if !strengths.is_empty() {
        sentences.push(format!("So {}", strengths.join(", and ")));
    }
    if !habits.is_empty()
        && let Some(names) = unclear_measures(measures, pair)
    {
        sentences.push(format!("There is no clear difference in {names}"));
    }
    sentences.extend(missing_values(measures, pair, seeds));
    format!("{opening} {}.", sentences.join(". "))
}

/// Such as "deaths, switches or the time in 12 of the nodes".
fn unclear_measures(measures: &[MeasureResult], pair: usize) -> Option<String> {
    let unclear = measures.iter().filter(|measure| {
        let difference = &measure.differences[pair];
        difference.estimate.is_some() && !difference.is_clear
    });
    let (nodes, others): (Vec<&str>, Vec<&str>) =
        unclear.map(|measure| measure.name.as_str()).partition(|name| name.starts_with(TIME_IN));
    if nodes.len() <= MAX_NAMED_NODES {
        return listed(others.into_iter().chain(nodes), "or");
    }
    let counted = format!("the time in {} of the nodes", nodes.len());
    listed(others.into_iter().chain([counted.as_str()]), "or")
}

/// Such as "Some seeds have no value, and are left out, for aim (3 of 50)".
fn missing_values(measures: &[MeasureResult], pair: usize, seeds: usize) -> Option<String> {
    let mut gaps = Vec::new();
    for measure in measures {
        let missing = seeds - measure.differences[pair].seeds;
        if missing > 0 {
            gaps.push(format!("{} ({missing} of {seeds})", measure.name));
        }
    }
    let gaps = listed(gaps.iter().map(String::as_str), "and")?;
    Some(format!("Some seeds have no value, and are left out, for {gaps}"))
}

/// Such as "red dies more often and switches more often".
fn habits(measures: &[MeasureResult], pair: usize, name: &str) -> Option<String> {
    let is_higher = |measure: &&MeasureResult| {
        measure.differences[pair].higher_and_lower().is_some_and(|[higher, _]| higher == name)
    };
    let phrases = listed(measures.iter().filter(is_higher).map(|measure| measure.phrase.as_str()), "and")?;
    Some(format!("{name} {phrases}"))
}

/// Such as "green is better in deaths".
fn strengths(measures: &[MeasureResult], pair: usize, name: &str) -> Option<String> {
    let is_won = |measure: &&MeasureResult| measure.differences[pair].winner(measure.better) == Some(name);
    let names = listed(measures.iter().filter(is_won).map(|measure| measure.name.as_str()), "and")?;
    Some(format!("{name} is better in {names}"))
}

/// Such as "a, b and c", or nothing if there are no items.
pub(super) fn listed<'a>(items: impl Iterator<Item = &'a str>, conjunction: &str) -> Option<String> {
    let items: Vec<&str> = items.collect();
    let (last, rest) = items.split_last()?;
    Some(if rest.is_empty() {
        (*last).to_owned()
    } else {
        format!("{} {conjunction} {last}", rest.join(", "))
    })
}
