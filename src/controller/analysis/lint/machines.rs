//! States that nothing leads to, and transitions that nothing follows.

use crate::{
    brain::{Brain, Node, Pick, Scope},
    file::Diagnostics,
    score::{Score, clears_threshold},
};

pub(super) fn find(brain: &Brain, findings: &mut Diagnostics) {
    for scope in &brain.0.scopes {
        if scope.pick == Pick::Machine {
            findings.extend(unreached(brain, scope).into_iter().map(|node| {
                let finding = node.written[0]
                    .error(format!("the state {:?} is unreachable: no transition leads to it", node.path()));
                let cure = format!(
                    "add `(when: …, to: {:?})` to the `next` of a state that the machine gets to",
                    node.id()
                );
                finding.with_help(cure).about_node(node.path())
            }));
        } else {
            findings.extend(brain.nodes_in(scope).filter_map(|node| {
                let finding =
                    node.next.first()?.id.error(format!("the `next` of {:?} is never followed", node.path()));
                Some(
                    finding.with_help("give its scope `pick: Machine`, or remove it").about_node(node.path()),
                )
            }));
        }
    }
}

fn unreached<'a>(brain: &'a Brain, scope: &'a Scope) -> Vec<&'a Node> {
    let states = || brain.nodes_in(scope).filter(|node| node.active);
    let is_sure = |node: &Node| {
        let clears = matches!(node.score, Score::Constant(score, _) if clears_threshold(score + node.modifier, scope.threshold));
        clears
            && node.when.is_none()
            && node.keep.is_none()
            && node.for_each.is_none()
            && node.cooldown.is_zero()
    };
    // A machine starts at the first that is eligible, and a higher rank needs no transition.
    let starts = states().position(is_sure).map_or(usize::MAX, |position| position + 1);
    let lowest_rank = states().map(|node| node.rank).min();
    let mut open: Vec<&Node> =
        states().take(starts).chain(states().filter(|node| Some(node.rank) > lowest_rank)).collect();
    let mut reached = std::collections::HashSet::new();
    while let Some(node) = open.pop() {
        if reached.insert(node.index) {
            open.extend(node.next.iter().map(|transition| &brain.nodes()[transition.to]));
        }
    }
    states().filter(|node| !reached.contains(&node.index)).collect()
}
