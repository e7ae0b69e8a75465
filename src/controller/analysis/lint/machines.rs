//! States that no transition leads to, and transitions that are never followed.

use std::collections::HashSet;

use crate::{
    brain::{Brain, Node, Pick, Scope},
    file::{Diagnostic, Diagnostics},
    score::{Score, clears_threshold},
};

pub(super) fn find(brain: &Brain, findings: &mut Diagnostics) {
    for scope in &brain.0.scopes {
        if scope.pick == Pick::Machine {
            findings.extend(unreachable_states(brain, scope).into_iter().map(unreachable_state_finding));
        } else {
            findings.extend(brain.nodes_in(scope).filter_map(ignored_transition_finding));
        }
    }
}

fn unreachable_state_finding(node: &Node) -> Diagnostic {
    let message = format!("the state {:?} is unreachable: no transition leads to it", node.path());
    let help =
        format!("add `(when: …, to: {:?})` to the `next` of a state that the machine gets to", node.id());
    node.written[0].error(message).with_help(help).about_node(node.path())
}

/// The finding for a node that is not in a machine, if it has transitions.
fn ignored_transition_finding(node: &Node) -> Option<Diagnostic> {
    let finding = node.next.first()?.id.error(format!("the `next` of {:?} is never followed", node.path()));
    Some(finding.with_help("give its scope `pick: Machine`, or remove it").about_node(node.path()))
}

fn unreachable_states<'a>(brain: &'a Brain, scope: &'a Scope) -> Vec<&'a Node> {
    let states = || brain.nodes_in(scope).filter(|node| node.active);

    // A machine starts at the first state that is eligible, and a higher rank needs no transition.
    let first_certain = states().position(|node| is_always_eligible(node, scope));
    let possible_starts = states().take(first_certain.map_or(usize::MAX, |position| position + 1));
    let lowest_rank = states().map(|node| node.rank).min();
    let higher_ranked = states().filter(|node| Some(node.rank) > lowest_rank);

    let mut to_visit: Vec<&Node> = possible_starts.chain(higher_ranked).collect();
    let mut reached = HashSet::new();
    while let Some(node) = to_visit.pop() {
        if reached.insert(node.index) {
            to_visit.extend(node.next.iter().map(|transition| &brain.nodes()[transition.to]));
        }
    }
    states().filter(|node| !reached.contains(&node.index)).collect()
}

fn is_always_eligible(node: &Node, scope: &Scope) -> bool {
    let Score::Constant(score, _) = node.score else { return false };
    clears_threshold(score + node.modifier, scope.threshold)
        && node.when.is_none()
        && node.keep.is_none()
        && node.for_each.is_none()
        && node.cooldown.is_zero()
}
