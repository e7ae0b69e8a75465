//! Linking the inputs that have `since` or `running` to their nodes.

use std::collections::HashMap;

use super::{Node, NodeKey};
use crate::{
    file::{Diagnostic, Diagnostics},
    score::{ClockKind, Input, NodeClock, Origin},
};

/// Finds each clock's nodes, and marks them as timed. Returns the clocks, in the order in which to compute them.
pub(super) fn link_clocks(
    inputs: &mut [Input],
    nodes: &mut [Node],
    by_key: &HashMap<NodeKey, usize>,
    faults: &mut Diagnostics,
) -> Vec<usize> {
    let mut clocks = Vec::new();
    for (index, input) in inputs.iter_mut().enumerate() {
        let Origin::Clock(clock) = &mut input.origin else { continue };
        clocks.push(index);
        clock.nodes = clock.paths.iter().filter_map(|path| by_key.get(&NodeKey::of(path)).copied()).collect();
        if clock.nodes.len() < clock.paths.len() && !faults.is_full() {
            faults.push(unknown_node(clock, nodes));
        }
        for node in &clock.nodes {
            nodes[*node].is_timed = true;
        }
    }

    for &clock in &clocks {
        faults.extend(check_range(&inputs[clock], inputs).err());
    }
    clocks.sort_by_key(|clock| reads_its_range(&inputs[*clock]));
    clocks
}

fn unknown_node(clock: &NodeClock, nodes: &[Node]) -> Diagnostic {
    let written = clock.written.text().unwrap_or_default();
    let prefix = clock.paths[0].strip_suffix(written).unwrap_or_default();
    let paths = nodes.iter().filter_map(|node| node.path().strip_prefix(prefix));
    let error = clock.written.error(format!("there is no node {written:?} for this clock to time"));
    match paths.clone().find(|path| path.rsplit('/').next() == Some(written)) {
        Some(whole) => error.with_help(format!("write the node's whole path: did you mean {whole:?}?")),
        None => error.with_choices("the nodes are", written, paths),
    }
}

/// Whether the input's value can depend on other inputs. `since` is the larger end of its range at first.
fn reads_its_range(input: &Input) -> bool {
    input.clock().is_some_and(|clock| clock.kind == ClockKind::Since) && input.range.fixed().is_none()
}

fn check_range(clock: &Input, inputs: &[Input]) -> Result<(), Diagnostic> {
    if !reads_its_range(clock) {
        return Ok(());
    }
    for end in clock.range.inputs().map(|end| &inputs[end]) {
        let problem = if end.of.is_some() {
            "which describes a target"
        } else if reads_its_range(end) {
            "a clock that depends on its own range in turn"
        } else {
            continue;
        };
        let message = format!("the range of the clock {:?} depends on {:?}, {problem}", clock.name, end.name);
        return Err(clock
            .place
            .error(message)
            .with_help("write a number there, or give the curve its own `range`"));
    }
    Ok(())
}
