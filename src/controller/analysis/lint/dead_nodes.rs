//! Nodes that can never win.
//!
//! A node that ever wins has a first time, when it is not yet running. So it is judged with no
//! momentum, `keep` or commitment of its own, and with every other node running or not.

use crate::{
    brain::{Brain, Commit, Node},
    controller::analysis::{
        proof::{Breakpoints, prove},
        win_bounds::{NodeFacts, Obstacle, WinBounds},
    },
    file::{Diagnostic, Diagnostics, Value},
    score::{Bounds, Combiner, Score, clears_threshold},
};

/// Comparing each node with each rival is quadratic. Past this many scores, nodes are judged alone.
const MAX_WORK: usize = 5_000_000;

fn facts(node: &Node) -> NodeFacts {
    // Any action may fail, but an author who writes `retry` is counting on it.
    let plans_to_fail = node.written_field("retry").is_some() && !node.retry.is_zero();
    NodeFacts {
        is_on: node.active,
        is_running: None,
        is_committed: (node.commit == Commit::Never).then_some(false),
        may_drop_out: plans_to_fail || node.for_each.is_some() || !node.cooldown.is_zero(),
        modifier: 0.0,
    }
}

pub(super) fn find(brain: &Brain, findings: &mut Diagnostics) {
    let mut win_bounds = WinBounds::new(brain, facts);
    let anything = vec![Bounds::ANYTHING; brain.inputs().len()];
    let in_range = brain.inputs().iter().map(|input| match input.has_range {
        true => Bounds { low: input.range.low, high: input.range.high },
        false => Bounds::ANYTHING,
    });
    let in_range: Vec<Bounds> = in_range.collect();
    // What is below a node that is off, or already reported, is no news.
    let mut is_settled = vec![false; brain.nodes().len()];
    for node in brain.nodes() {
        is_settled[node.index] = !node.active || node.parent.is_some_and(|parent| is_settled[parent]);
        if is_settled[node.index] || node.written.is_empty() || findings.is_full() {
            continue;
        }
        win_bounds.node_facts[node.index] =
            NodeFacts { is_running: Some(false), is_committed: Some(false), ..facts(node) };
        // The second claim follows from the first, so a node that can win costs one attempt.
        if let Some(within) = obstacles(brain, &win_bounds, node, &in_range) {
            is_settled[node.index] = true;
            findings.push(
                match obstacles(brain, &win_bounds, node, &anything) {
                    Some(always) => never_wins(brain, node, &always, win_bounds.value(node, &anything).high),
                    None => only_out_of_range(brain, node, &within),
                }
                .about_node(node.path()),
            );
        }
        win_bounds.node_facts[node.index] = facts(node);
    }
}

fn obstacles(
    brain: &Brain,
    win_bounds: &WinBounds,
    node: &Node,
    whole: &[Bounds],
) -> Option<Vec<(usize, Obstacle)>> {
    let has_time = || win_bounds.work.get() < MAX_WORK;
    if let Some(own) = win_bounds.own_obstacle(node, whole) {
        return Some(vec![(node.index, own)]);
    }
    let breakpoints = |&(blocked, obstacle): &(usize, Obstacle)| {
        let mut breakpoints = Breakpoints::default();
        breakpoints.add_node(&brain.nodes()[blocked]);
        if let Obstacle::Rival(rival) = obstacle {
            breakpoints.add_branch(brain, &brain.nodes()[rival]);
        }
        breakpoints
    };
    prove(brain, whole, |inputs| has_time().then(|| win_bounds.obstacle(node, inputs)).flatten(), breakpoints)
}

fn never_wins(brain: &Brain, node: &Node, obstacles: &[(usize, Obstacle)], highest: f32) -> Diagnostic {
    let rivals = obstacles.iter().filter_map(|(_, obstacle)| match obstacle {
        Obstacle::Rival(rival) => Some(&brain.nodes()[*rival]),
        _ => None,
    });
    let rivals: Vec<&Node> = rivals.collect();
    // The place is the node's own record, which may be innocent: it is this brain's changes that doom it.
    let is_here = |record: &Value| record.source().path() == brain.path();
    let is_this_brains_doing = !is_here(&node.written[0])
        && rivals.iter().copied().chain(brain.lineage(node)).flat_map(|node| &node.written).any(is_here);
    let whose = if is_this_brains_doing { format!(" in {}", brain.path()) } else { String::new() };
    let finding = |words: String| {
        node.written[0].error(format!("the node {:?} can never win{whose}{words}", node.path()))
    };
    let threshold = brain.scope_of(node).threshold;
    if !rivals.is_empty() {
        let names = rivals.iter().map(|rival| format!("{:?}", rival.path())).collect::<Vec<_>>().join(" or ");
        let is_below = |inner: &Node| {
            brain.lineage(inner).any(|above| rivals.iter().any(|rival| rival.index == above.index))
        };
        let rests =
            |inner: &Node| brain.child_scope(inner).is_none() && !inner.retry.is_zero() && is_below(inner);
        let cure = "raise its score, or give it a condition and a higher rank";
        return match brain.nodes().iter().any(rests) {
            true => finding(format!(", unless an action fails: {names} always beats it")).with_help(format!(
                "{cure}; if it is meant as a fall-back, set the `retry` of the node that may fail"
            )),
            false => finding(format!(": {names} always beats it")).with_help(cure),
        };
    }
    let is_own = |wanted: Obstacle| obstacles == [(node.index, wanted)];
    if is_own(Obstacle::Condition) {
        finding(": its `when` can never hold".to_owned())
            .with_help("look for limits that rule each other out, or `All` where `Any` was meant")
    } else if is_own(Obstacle::Threshold) {
        let is_a_product = matches!(node.score, Score::Combined(Combiner::Product, _));
        let (what, cure) = match is_a_product {
            true => (
                "product",
                "a product of scores under 1 is smaller than each: try `Compensated`, or lower the threshold",
            ),
            false => ("value", "raise its score or its modifier, or lower the threshold"),
        };
        let most = if !clears_threshold(highest, threshold) {
            format!(" is at most {}, and", (highest * 1e3).ceil() / 1e3 + 0.0)
        } else {
            String::new()
        };
        finding(format!(": its {what}{most} never clears the threshold of {threshold}")).with_help(cure)
    } else {
        finding(
            ": its conditions and scores, with those of the nodes above it, never all allow it".to_owned(),
        )
        .with_help(
            "look for a `when` that holds only where a score is 0, or where the scope's own `when` does not",
        )
    }
}

fn only_out_of_range(brain: &Brain, node: &Node, obstacles: &[(usize, Obstacle)]) -> Diagnostic {
    let mut breakpoints = Breakpoints::default();
    for (blocked, obstacle) in obstacles {
        breakpoints.add_node(&brain.nodes()[*blocked]);
        if let Obstacle::Rival(rival) = obstacle {
            breakpoints.add_branch(brain, &brain.nodes()[*rival]);
        }
    }
    let limited = breakpoints.limits.iter().map(|(input, limit)| (&brain.inputs()[*input], *limit));
    let stray = limited
        .filter(|(input, _)| input.has_range)
        .find(|(input, limit)| *limit <= input.range.low || *limit >= input.range.high);
    let words = stray.map_or("an input leaves its range".to_owned(), |(input, _)| {
        format!("{} leaves its range of {} to {}", input.name(), input.range.low, input.range.high)
    });
    let finding =
        node.written[0].error(format!("the node {:?} is always passed over until {words}", node.path()));
    finding.with_help("a condition compares with the input's own units; check its limit, and the range")
}
