//! Nodes that can never win.
//!
//! A node that ever wins has a first time, when it is not yet running. So it is judged with no
//! momentum, `keep` or commitment of its own, and with every other node running or not.

use crate::{
    brain::{Brain, Commit, Node},
    controller::analysis::{
        proof::{Breakpoints, prove},
        win_bounds::{Blocker, NodeFacts, Obstacle, WinBounds},
    },
    file::{Diagnostic, Diagnostics, Value},
    score::{Bounds, ClockKind, Combiner, Input, Range, Score, clears_threshold},
};

/// Comparing each node with each rival is quadratic. Past this many scores, nodes are judged alone.
const MAX_WORK: usize = 5_000_000;

pub(super) fn find(brain: &Brain, findings: &mut Diagnostics) {
    let mut win_bounds = WinBounds::new(brain, facts_in_any_run);
    let any_inputs = vec![Bounds::ANYTHING; brain.inputs().len()];
    let inputs_in_range: Vec<Bounds> = brain.inputs().iter().map(declared_bounds).collect();

    // Nothing is reported below a node that is off, or that has been reported itself.
    let mut is_skipped = vec![false; brain.nodes().len()];
    for node in brain.nodes() {
        is_skipped[node.index] = !node.active || node.parent.is_some_and(|parent| is_skipped[parent]);
        if is_skipped[node.index] || node.written.is_empty() || findings.is_full() {
            continue;
        }

        let facts = facts_in_any_run(node);
        win_bounds.facts[node.index] =
            NodeFacts { is_running: Some(false), is_committed: Some(false), ..facts };
        // The weaker claim is tried first, so that a node that can win costs only one attempt.
        if let Some(in_range) = prove_blocked(brain, &win_bounds, node, &inputs_in_range) {
            is_skipped[node.index] = true;
            let finding = match prove_blocked(brain, &win_bounds, node, &any_inputs) {
                Some(always) => never_wins(brain, node, &always, win_bounds.value(node, &any_inputs).high),
                None => wins_only_out_of_range(brain, node, &in_range),
            };
            findings.push(finding.about_node(node.path()));
        }
        win_bounds.facts[node.index] = facts;
    }
}

/// What is true of a node at any time, for a bot with no personality.
fn facts_in_any_run(node: &Node) -> NodeFacts {
    // Any action may fail, but an author who writes `retry` is counting on it.
    let is_expected_to_fail = node.written_field("retry").is_some() && !node.retry.is_zero();
    NodeFacts {
        is_on: node.active,
        may_be_ordered: false,
        is_running: None,
        is_committed: (node.commit == Commit::Never).then_some(false),
        may_drop_out: is_expected_to_fail || node.for_each.is_some() || !node.cooldown.is_zero(),
        modifier: 0.0,
    }
}

fn declared_bounds(input: &Input) -> Bounds {
    stated_range(input).map_or(Bounds::ANYTHING, |range| Bounds { low: range.min(), high: range.max() })
}

/// The range that an input is expected to keep to. A clock has one even by default, since it starts at its end.
fn stated_range(input: &Input) -> Option<Range> {
    let starts_at_end = input.clock().is_some_and(|clock| clock.kind == ClockKind::Since);
    input.range.fixed().filter(|_| input.has_range || starts_at_end)
}

/// The blockers that between them keep a node from winning anywhere in `whole`, if that can be proved.
fn prove_blocked(
    brain: &Brain,
    win_bounds: &WinBounds,
    node: &Node,
    whole: &[Bounds],
) -> Option<Vec<Blocker>> {
    if let Some(obstacle) = win_bounds.own_obstacle(node, whole) {
        return Some(vec![Blocker { node: node.index, obstacle }]);
    }
    let find_blocker = |inputs: &[Bounds]| {
        if win_bounds.work.get() < MAX_WORK { win_bounds.blocker(node, inputs) } else { None }
    };
    prove(brain, whole, find_blocker, |blocker| breakpoints_of(brain, &[*blocker]))
}

/// The breakpoints of all that some blockers depend on.
fn breakpoints_of(brain: &Brain, blockers: &[Blocker]) -> Breakpoints {
    let mut breakpoints = Breakpoints::default();
    for blocker in blockers {
        breakpoints.add_node(&brain.nodes()[blocker.node]);
        if let Obstacle::Rival(rival) = blocker.obstacle {
            breakpoints.add_subtree(brain, &brain.nodes()[rival]);
        }
    }
    breakpoints
}

/// The words after "can never win", and the advice that goes with them.
struct Cause {
    words: String,
    help: String,
}

/// The finding for a node that can never win. `highest` is the upper bound of its value.
fn never_wins(brain: &Brain, node: &Node, blockers: &[Blocker], highest: f32) -> Diagnostic {
    let mut rivals = Vec::new();
    for blocker in blockers {
        if let Obstacle::Rival(rival) = blocker.obstacle {
            rivals.push(&brain.nodes()[rival]);
        }
    }
    let is_only_blocker = |obstacle: Obstacle| blockers == [Blocker { node: node.index, obstacle }];
    let Cause { words, help } = if !rivals.is_empty() {
        always_beaten(brain, &rivals)
    } else if is_only_blocker(Obstacle::Condition) {
        Cause {
            words: ": its `when` can never hold".to_owned(),
            help: "look for limits that rule each other out, or `All` where `Any` was meant".to_owned(),
        }
    } else if is_only_blocker(Obstacle::Threshold) {
        always_too_low(node, highest, brain.scope_of(node).threshold)
    } else {
        Cause {
            words: ": its conditions and scores, with those of the nodes above it, never all allow it".to_owned(),
            help: "look for a `when` that holds only where a score is 0, or where the scope's own `when` does not".to_owned(),
        }
    };

    // The finding points at the node's record. If that is in another file, and this brain's changes are the
    // cause, it says so.
    let is_in_this_file = |record: &Value| record.source().path() == brain.path();
    let involved = rivals.iter().copied().chain(brain.lineage(node));
    let is_caused_here =
        !is_in_this_file(&node.written[0]) && involved.flat_map(|node| &node.written).any(is_in_this_file);
    let in_brain = if is_caused_here { format!(" in {}", brain.path()) } else { String::new() };
    node.written[0]
        .error(format!("the node {:?} can never win{in_brain}{words}", node.path()))
        .with_help(help)
}

fn always_beaten(brain: &Brain, rivals: &[&Node]) -> Cause {
    let names: Vec<String> = rivals.iter().map(|rival| format!("{:?}", rival.path())).collect();
    let names = names.join(" or ");
    let help = "raise its score, or give it a condition and a higher rank";

    let is_rival = |node: &Node| rivals.iter().any(|rival| rival.index == node.index);
    let rests_after_failure = |node: &Node| brain.child_scope(node).is_none() && !node.retry.is_zero();
    let a_rival_may_rest =
        brain.nodes().iter().any(|node| rests_after_failure(node) && brain.lineage(node).any(is_rival));
    if a_rival_may_rest {
        Cause {
            words: format!(", unless an action fails: {names} always beats it"),
            help: format!("{help}; if it is meant as a fall-back, set the `retry` of the node that may fail"),
        }
    } else {
        Cause { words: format!(": {names} always beats it"), help: help.to_owned() }
    }
}

fn always_too_low(node: &Node, highest: f32, threshold: f32) -> Cause {
    let is_product = matches!(node.score, Score::Combined(Combiner::Product, _));
    let what = if is_product { "product" } else { "value" };
    let help = if is_product {
        "a product of scores under 1 is smaller than each: try `Compensated`, or lower the threshold"
    } else {
        "raise its score or its modifier, or lower the threshold"
    };
    let at_most = if clears_threshold(highest, threshold) {
        String::new()
    } else {
        // Adding 0 turns -0 into 0.
        format!(" is at most {}, and", (highest * 1e3).ceil() / 1e3 + 0.0)
    };
    Cause {
        words: format!(": its {what}{at_most} never clears the threshold of {threshold}"),
        help: help.to_owned(),
    }
}

/// The finding for a node that cannot win while the inputs keep to their declared ranges.
fn wins_only_out_of_range(brain: &Brain, node: &Node, blockers: &[Blocker]) -> Diagnostic {
    let breakpoints = breakpoints_of(brain, blockers);
    let input_with_limit_outside = breakpoints.limits.iter().find_map(|limit| {
        let input = &brain.inputs()[limit.input];
        let range = stated_range(input)?;
        (limit.value <= range.min() || limit.value >= range.max()).then_some((input, range))
    });
    let input_with_wider_curve = breakpoints.ranges.iter().find_map(|curve| {
        let input = &brain.inputs()[curve.input];
        let range = stated_range(input)?;
        (curve.range.min() < range.min() || curve.range.max() > range.max()).then_some((input, range))
    });
    let help = match (input_with_limit_outside, input_with_wider_curve) {
        (None, Some((input, _))) if input.clock().is_some() => {
            "a curve spans more than the clock's range, and `since` starts at the end of that; widen it"
        }
        (None, Some(_)) => "a curve spans more than the input's range; check the two ranges",
        _ => "a condition compares with the input's own units; check its limit, and the range",
    };
    let event = match input_with_limit_outside.or(input_with_wider_curve) {
        Some((input, range)) => {
            format!("{} leaves its range of {} to {}", input.name(), range.start, range.end)
        }
        None => "an input leaves its range".to_owned(),
    };
    let finding =
        node.written[0].error(format!("the node {:?} is always passed over until {event}", node.path()));
    finding.with_help(help)
}
