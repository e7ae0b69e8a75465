//! Carrying a decision out on a bot's state.

use std::time::Duration;

use super::{Choice, Rest, RunState, Step};
use crate::{
    brain::{Brain, LayerId, Node},
    clock::is_over,
    tree::{ActionCall, Leaves, Status},
};

/// Lets a tree's state be halted without touching its actions, which the caller of a decision stops.
struct IgnoredLeaves;

impl Leaves for IgnoredLeaves {
    fn tick(&mut self, _: &ActionCall, _: bool) -> Status {
        Status::Failed
    }

    fn stop(&mut self, _: &ActionCall) {}
}

impl RunState {
    /// Makes `won`, from the top down, a layer's running path. Returns whether the winner's action must start.
    pub(crate) fn follow(&mut self, brain: &Brain, layer: LayerId, won: &[Choice], now: Duration) -> bool {
        let node = |choice: &Choice| &brain.nodes()[choice.node];
        self.decisions = self.decisions.wrapping_add(brain.0.has_draws.into());
        if let Some(extras) = &mut self.extras {
            extras.rests.retain(|rest| !is_over(rest.until, now));
            extras.layers.retain(|own| brain.layer_index(own.id()).is_some());
        }
        if brain.0.has_machines || self.extras.is_some() {
            self.machines_mut(layer).follow(brain, won);
        }

        let path = self.path_of(layer);
        let kept =
            path.iter().zip(won).take_while(|(step, choice)| step.is(node(choice), choice.target)).count();
        let starts = kept < won.len() || path[..kept].last().is_some_and(|step| step.done);
        let stops = kept < path.len();
        for choice in &won[kept..] {
            // A node that only changes its target has not started again.
            if node(choice).is_timed && self.step_of(node(choice)).is_none() {
                self.note_change(node(choice), now);
            }
        }
        if stops || starts {
            self.stop_steps_from(kept, brain, layer, won, now);
        }

        let path = self.path_mut(layer);
        for (step, choice) in path.iter_mut().zip(won) {
            step.position = choice.node as u32;
            step.done = false;
        }
        for choice in &won[kept..] {
            path.push(Step {
                node: node(choice).key,
                position: choice.node as u32,
                target: choice.target.unwrap_or_default(),
                has_target: choice.target.is_some(),
                since: now.into(),
                done: false,
            });
        }
        starts
    }

    /// Removes a layer's running nodes from depth `first` down, and starts their cooldowns. The deepest node's
    /// tree is halted even if that node stays, since it is then to start again.
    fn stop_steps_from(
        &mut self,
        first: usize,
        brain: &Brain,
        layer: LayerId,
        won: &[Choice],
        now: Duration,
    ) {
        for depth in first..self.depth(layer) {
            let step = self.path_of(layer)[depth];
            let Some(node) = step.node(brain) else { continue };
            // A node that only changes its target has not stopped, though it has left that target.
            let continues = won.get(depth).is_some_and(|choice| step.is_of(&brain.nodes()[choice.node]));
            let keeps_target = won.get(depth).is_some_and(|choice| choice.target == step.target());
            if !continues {
                self.note_change(node, now);
            }
            if !continues || (node.cooldown_per_target && !keeps_target) {
                self.start_cooldown(node, step.target(), now);
            }
        }
        if let Some(deepest) = self.path_of(layer).last().and_then(|step| step.node(brain))
            && let Some(tree) = deepest.tree()
        {
            tree.stop(self.tree_mut(deepest), now, &mut IgnoredLeaves);
        }
        self.path_mut(layer).truncate(first);
    }

    /// Rests a node for its `cooldown`: on the target that it ran on if it asks for that, or else on all.
    pub(super) fn start_cooldown(&mut self, node: &Node, target: Option<u64>, now: Duration) {
        if !node.cooldown.is_zero() {
            let target = target.filter(|_| node.cooldown_per_target);
            let until = now.saturating_add(node.cooldown);
            self.add_rest(Rest { node: node.key, target, until, after_failure: false });
        }
    }

    /// Rests a node that has failed on a target, for the longer of its `cooldown` and its `retry`.
    pub(super) fn start_retry_wait(&mut self, node: &Node, target: Option<u64>, now: Duration) {
        let wait = node.cooldown.max(node.retry);
        if !wait.is_zero() {
            let until = now.saturating_add(wait);
            self.add_rest(Rest { node: node.key, target, until, after_failure: true });
        }
    }

    fn add_rest(&mut self, rest: Rest) {
        self.extras.get_or_insert_default().rests.push(rest);
    }
}
