//! Finding what is valid in a brain, but cannot be what its author meant.

mod dead_nodes;
mod machines;
mod unreachable;

use super::proof::Breakpoints;
use crate::{
    brain::{Brain, Node},
    curve::{CurveSource, read_shape},
    file::{Diagnostic, Diagnostics, Source, Value, closest_name},
    score::{Range, Score},
    tree::TreeRow,
};

/// Warnings of nodes that can never win, states and tree branches that are never reached, keys that no input
/// can reach, and inputs that nothing reads.
///
/// "Never" is proved for all inputs that are numbers, and for a bot with no personality of its own.
/// What cannot be proved is not reported.
pub fn lint(brain: &Brain) -> Diagnostics {
    let mut findings = Diagnostics::default();
    dead_nodes::find(brain, &mut findings);
    machines::find(brain, &mut findings);
    unreachable::find(brain, &mut findings);
    for node in brain.nodes() {
        for term in node.scores().flat_map(Score::curves) {
            if findings.is_full() {
                return findings;
            }
            let argument = term.input().map_or("a score", |input| brain.inputs()[input].name());
            let owner = format!("the curve of {:?} on {argument}", node.path());
            let finding = key_out_of_range(&term.source, &owner, term.range.typical);
            findings.extend(finding.map(|finding| finding.about_node(node.path())));
        }
    }
    unused_inputs(brain, &mut findings);
    misspelt_sets(brain, &mut findings);
    findings
}

/// The warnings of [`lint`] that a curve file has by itself. A file with errors has none.
pub fn lint_curve(file: &Source) -> Diagnostics {
    let root = Value::parse(file).ok();
    let curve = root.as_ref().and_then(|root| read_shape(root.field("shape")?, &mut Diagnostics::default()));
    let finding =
        curve.and_then(|curve| key_out_of_range(&curve, "this curve", Range { start: 0.0, end: 100.0 }));
    finding.map(|finding| finding.into_warning().into()).unwrap_or_default()
}

fn tree_rows_of(node: &Node) -> impl Iterator<Item = &TreeRow> {
    node.tree().into_iter().flat_map(|tree| &tree.rows)
}

/// A finding for a key whose x is outside 0..1, which usually means that it was written in the input's own
/// units.
fn key_out_of_range(source: &CurveSource, owner: &str, range: Range) -> Option<Diagnostic> {
    let x = source.curve.shape().breakpoints().into_iter().find(|x| !(0.0..=1.0).contains(x))?;
    let what = if source.curve.keys().is_some() { "a key" } else { "its turning point" };
    // The finding points at the number itself, if that can be found in the text.
    let root = Value::parse(&source.place.source).ok()?;
    let written = root.starting_at(source.place.span.start)?.descendants();
    let number = written
        .into_iter()
        .flat_map(Value::entries)
        .find(|entry| &*entry.name != "y" && entry.value.number().is_ok_and(|number| number == x));
    let example = if (range.min()..=range.max()).contains(&x) { x } else { range.at(0.3) };
    let help = format!(
        "x is a share of the input's range: for {example} of {} to {}, write {}",
        range.start,
        range.end,
        (range.normalise(example) * 1e4).round() / 1e4
    );
    let message = format!("{owner} has {what} at x = {x}, outside the 0..1 that an input can reach");
    Some(number.map_or(&source.place, |entry| &entry.value.place).error(message).with_help(help))
}

fn unused_inputs(brain: &Brain, findings: &mut Diagnostics) {
    let is_read = inputs_read(brain);
    for (input, is_read) in brain.inputs().iter().zip(is_read) {
        // An input that an included brain declares may be there for that brain's own sake.
        let file = input.place.source.path();
        let is_declared_here = file == brain.path() || file.to_lowercase().ends_with(".tree.ron");
        if is_declared_here && !is_read {
            let finding = input.place.error(format!("the input {:?} is unused", input.name()));
            findings
                .push(finding.with_help("read it in a curve or a condition, or remove it").into_warning());
        }
    }
}

/// Finds a set that is nearly the name of places or `sources` which nothing uses. Only a game knows its own sets.
fn misspelt_sets(brain: &Brain, findings: &mut Diagnostics) {
    let places = brain.0.places.iter().map(|places| places.name.as_str());
    let sources = brain.0.option_headers.iter().filter_map(|header| header.sources.as_deref());
    let declared: Vec<&str> = places.chain(sources).collect();
    let is_unused = |name: &&str| brain.target_sets().all(|used| used != *name);
    let unused: Vec<&str> = declared.iter().copied().filter(is_unused).collect();
    for set in brain.0.sets.iter().filter(|set| !declared.contains(&set.name.as_str())) {
        if let Some(meant) = closest_name(&set.name, &unused) {
            let finding =
                set.place.error(format!("no file declares {:?}, and {meant:?} is unused", set.name));
            findings.push(finding.with_help(format!("did you mean {meant:?}?")).into_warning());
        }
    }
}

/// For each input, whether any curve or condition reads it.
fn inputs_read(brain: &Brain) -> Vec<bool> {
    let mut breakpoints = Breakpoints::default();
    for node in brain.nodes() {
        breakpoints.add_node(node);
        for row in tree_rows_of(node) {
            breakpoints.add_conditions(row.kind.conditions());
            if let Some(score) = row.kind.score() {
                breakpoints.add_score(score);
            }
        }
    }
    if let Some(rules) = &brain.0.tactic {
        breakpoints.add_conditions(rules.end.iter().chain([&rules.start]));
    }

    let mut is_read = vec![false; brain.inputs().len()];
    for limit in &breakpoints.limits {
        is_read[limit.input] = true;
    }
    for curve in &breakpoints.ranges {
        is_read[curve.input] = true;
    }
    for input in breakpoints.compared {
        is_read[input] = true;
    }
    // A clock whose node has never run reads the ends of its range.
    for &clock in &brain.0.clocks {
        for end in brain.inputs()[clock].range.inputs() {
            is_read[end] |= is_read[clock];
        }
    }
    is_read
}
