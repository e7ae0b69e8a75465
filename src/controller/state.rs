//! What a bot remembers from one decision to the next.

mod clocks;
mod follow;
mod layers;
mod machines;
mod order;
mod packed;
mod packed_extras;
mod personality;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use self::personality::Personality;
pub(crate) use self::{
    clocks::ClockStart,
    layers::path_in,
    machines::{MachineState, Machines},
    order::ActiveOrder,
    packed::PackedState,
    packed_extras::{Adjustment, PackedExtras, PackedLayer},
};

use crate::{
    brain::{Brain, Commit, LayerId, Node, NodeKey},
    clock::{Nanos, is_over},
    hash::mix,
    tree::TreeState,
};

/// How an action ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// It did what it set out to do.
    Success,
    /// It could not. Its node rests for its `retry`.
    Failure,
}

/// One bot's running nodes, rests and personality: plain data, which survives edits to the brain.
///
/// Times are the game's own clock, whose zero may be anywhere.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RunState {
    /// The running nodes of the first layer, from the root scope down.
    path: Path,
    extras: Option<Box<Extras>>,
    seed: u64,
    /// How many decisions it has made with a brain that has weighted picks. It varies the draws.
    decisions: u64,
}

type Path = SmallVec<[Step; 1]>;

impl PartialEq for RunState {
    fn eq(&self, other: &Self) -> bool {
        // Extras that were never allocated equal extras that are empty.
        let empty = Extras::default();
        self.path == other.path
            && self.extras.as_deref().unwrap_or(&empty) == other.extras.as_deref().unwrap_or(&empty)
            && self.seed == other.seed
            && self.decisions == other.decisions
    }
}

/// The parts of the state that most bots of a crowd never need, and so are allocated on first use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Extras {
    rests: Vec<Rest>,
    /// The state of each tree that has run. It outlives the run, since it holds the tree's cooldowns.
    trees: SmallVec<[(NodeKey, TreeState); 1]>,
    personality: Personality,
    #[serde(default)]
    machines: Machines,
    #[serde(default)]
    last_changes: Vec<clocks::LastChange>,
    /// The layers after the first.
    #[serde(default)]
    layers: Vec<layers::LayerPath>,
    #[serde(default)]
    order: Option<order::Order>,
}

/// A node, with its target if it has one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Choice {
    /// The node's index in its brain.
    pub node: usize,
    /// The key of its own candidate, or of the one passed down to it.
    pub target: Option<u64>,
    /// The row of its own candidate in the columns of its set.
    pub row: Option<usize>,
}

/// A running node.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Step {
    node: NodeKey,
    /// The node's index in its brain. It is out of date if the brain has been edited since.
    position: u32,
    /// Its own target, or the one passed down to it. An `Option` would take eight bytes more.
    target: u64,
    has_target: bool,
    since: Nanos,
    /// The action below it has ended since the last decision.
    pub done: bool,
}

/// A time for which a node is not eligible: its cooldown, or its wait before a retry.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Rest {
    node: NodeKey,
    /// `None` rests the node for every target.
    target: Option<u64>,
    until: Duration,
    after_failure: bool,
}

static NO_PERSONALITY: Personality = Personality::NONE;

impl Step {
    /// Whether this step runs the node on the target.
    #[inline]
    pub fn is(&self, node: &Node, target: Option<u64>) -> bool {
        self.node == node.key && self.target() == target
    }

    fn target(&self) -> Option<u64> {
        self.has_target.then_some(self.target)
    }

    /// The step's node, if it is still at the index that was remembered.
    #[inline]
    fn node_in_place<'a>(&self, brain: &'a Brain) -> Option<&'a Node> {
        brain.nodes().get(self.position as usize).filter(|node| node.key == self.node)
    }

    fn node<'a>(&self, brain: &'a Brain) -> Option<&'a Node> {
        self.node_in_place(brain).or_else(|| brain.node_by_key(self.node))
    }

    /// Whether this step runs the node, on any target.
    pub fn is_of(&self, node: &Node) -> bool {
        self.node == node.key
    }

    pub fn is_committed(&self, node: &Node, now: Duration) -> bool {
        match node.commit {
            Commit::Never => false,
            Commit::For(length) => !is_over(self.since.duration().saturating_add(length), now),
            Commit::UntilDone => !self.done,
        }
    }
}

impl RunState {
    /// A bot that has decided nothing yet. The seed sets its weighted draws, and those of its trees.
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// The bot's own modifiers.
    pub fn personality(&self) -> &Personality {
        self.extras.as_ref().map_or(&NO_PERSONALITY, |extras| &extras.personality)
    }

    /// The bot's own modifiers, to change.
    pub fn personality_mut(&mut self) -> &mut Personality {
        &mut self.extras.get_or_insert_default().personality
    }

    /// Reports that the running action has ended. Its node stops; those above it go on.
    pub fn finish(&mut self, brain: &Brain, outcome: Outcome, now: Duration) {
        self.finish_layer(brain, LayerId::FIRST, outcome, now);
    }

    /// Like [`finish`](Self::finish), for the action of the layer that a node is in.
    pub fn finish_in(&mut self, brain: &Brain, layer: &Node, outcome: Outcome, now: Duration) {
        self.finish_layer(brain, layer.layer, outcome, now);
    }

    pub(crate) fn finish_layer(&mut self, brain: &Brain, layer: LayerId, outcome: Outcome, now: Duration) {
        let Some(step) = self.path_of(layer).last().copied().filter(|step| !step.done) else { return };
        self.path_mut(layer).pop();
        self.mark_done(layer);
        if self.extras.is_some() {
            self.machines_mut(layer).record_ending(outcome);
            self.end_order_of(step.node);
        }

        let Some(node) = step.node(brain) else { return };
        self.note_change(node, now);
        match outcome {
            Outcome::Success => self.start_cooldown(node, step.target(), now),
            Outcome::Failure => self.start_retry_wait(node, step.target(), now),
        }
    }

    /// The bot's place in a node's tree, to tick it with. When a decision leaves or restarts the node,
    /// the tree is halted here; stopping its running leaves is then up to the caller.
    pub fn tree_mut(&mut self, node: &Node) -> &mut TreeState {
        let trees = &mut self.extras.get_or_insert_default().trees;
        let position = trees.iter().position(|(key, _)| *key == node.key).unwrap_or_else(|| {
            trees.push((node.key, TreeState::with_seed(mix(self.seed, node.key.0))));
            trees.len() - 1
        });
        &mut trees[position].1
    }

    pub(crate) fn tree(&self, node: &Node) -> Option<&TreeState> {
        self.extras.as_ref()?.trees.iter().find(|(key, _)| *key == node.key).map(|(_, state)| state)
    }

    /// Whether a node is the state that its machine is in, be it running or resting.
    pub(crate) fn is_in_state(&self, node: &Node) -> bool {
        self.machines(node.layer).is_some_and(|machines| machines.is_in(node))
    }

    fn rests(&self) -> &[Rest] {
        self.extras.as_ref().map_or(&[], |extras| &extras.rests)
    }

    /// A copy with the same seed and personality, but with nothing running or resting.
    pub(crate) fn cleared(&self) -> Self {
        let personality = Some(self.personality()).filter(|own| **own != NO_PERSONALITY).cloned();
        let extras = personality.map(|personality| Box::new(Extras { personality, ..Extras::default() }));
        Self { extras, ..Self::new(self.seed) }
    }

    /// A copy with the same nodes running and none resting, as if its action had just ended.
    pub(crate) fn with_action_ended(&self) -> Self {
        let mut copy = self.cleared();
        for (layer, path) in self.paths() {
            copy.path_mut(layer).clone_from(path);
            copy.mark_done(layer);
        }
        copy
    }

    /// Changes the key of each target that it remembers, as when a saved game is loaded and its things have
    /// new keys.
    pub fn rekey(&mut self, new_key: impl Fn(u64) -> u64) {
        let layers = self.extras.iter_mut().flat_map(|extras| &mut extras.layers);
        for step in self
            .path
            .iter_mut()
            .chain(layers.flat_map(|layer| &mut layer.path))
            .filter(|step| step.has_target)
        {
            step.target = new_key(step.target);
        }
        if let Some(extras) = &mut self.extras {
            let resting = extras.rests.iter_mut().flat_map(|rest| &mut rest.target);
            let in_trees = extras.trees.iter_mut().flat_map(|(_, tree)| tree.targets_mut());
            let machines =
                extras.layers.iter_mut().map(|layer| &mut layer.machines).chain([&mut extras.machines]);
            let ordered = extras.order.iter_mut().flat_map(|order| &mut order.target);
            for key in resting.chain(in_trees).chain(machines.flat_map(Machines::targets_mut)).chain(ordered)
            {
                *key = new_key(*key);
            }
        }
    }

    /// Marks each running node as done, which ends commitments that last until the action does.
    pub(crate) fn mark_done(&mut self, layer: LayerId) {
        for step in self.path_mut(layer) {
            step.done = true;
        }
    }

    /// The deepest running node, with the target of each node above it and its own, from the root down.
    pub(crate) fn running<'a>(
        &self,
        brain: &'a Brain,
        layer: LayerId,
    ) -> Option<(&'a Node, Vec<Option<u64>>)> {
        let path = self.path_of(layer);
        Some((path.last()?.node(brain)?, path.iter().map(Step::target).collect()))
    }

    /// The target on which a node is running, if it is: `Some(None)` for none.
    pub(crate) fn running_on(&self, node: &Node) -> Option<Option<u64>> {
        self.step_of(node).map(Step::target)
    }

    fn step_of(&self, node: &Node) -> Option<&Step> {
        self.path_of(node.layer).iter().find(|step| step.is_of(node))
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    pub(crate) fn reseed(&mut self, seed: u64) {
        self.seed = seed;
    }

    /// The next moment at which a rest or a commitment ends.
    pub(crate) fn next_deadline(&self, brain: &Brain, now: Duration) -> Option<Duration> {
        let commitments =
            self.paths().flat_map(|(_, path)| path).filter_map(|step| match step.node(brain)?.commit {
                Commit::For(length) => Some(step.since.duration().saturating_add(length)),
                Commit::Never | Commit::UntilDone => None,
            });
        let rests = self.rests().iter().map(|rest| rest.until);
        rests.chain(commitments).filter(|until| !is_over(*until, now)).min()
    }

    /// How many nodes are running in a layer.
    pub(crate) fn depth(&self, layer: LayerId) -> usize {
        self.path_of(layer).len()
    }

    /// The running node of a layer at a depth, where its top is 0.
    #[inline]
    pub(crate) fn step(&self, layer: LayerId, depth: usize) -> Option<&Step> {
        self.path_of(layer).get(depth)
    }

    /// When a node's rest on a target ends, if it is resting.
    #[inline]
    pub(crate) fn resting_until(&self, node: &Node, target: Option<u64>, now: Duration) -> Option<Duration> {
        let applies =
            |rest: &&Rest| rest.node == node.key && (rest.target.is_none() || rest.target == target);
        self.rests().iter().filter(applies).map(|rest| rest.until).max().filter(|until| !is_over(*until, now))
    }

    /// Whether any node in the scope of `above`, at any depth, is resting.
    pub(crate) fn has_rest_below(&self, brain: &Brain, above: &Node, now: Duration) -> bool {
        let is_below =
            |node: &Node| node.path().strip_prefix(above.path()).is_some_and(|rest| rest.starts_with('/'));
        self.rests()
            .iter()
            .any(|rest| !is_over(rest.until, now) && brain.node_by_key(rest.node).is_some_and(is_below))
    }

    /// Whether a node rests because its action failed.
    pub(crate) fn has_failed(&self, node: &Node) -> bool {
        self.rests().iter().any(|rest| rest.node == node.key && rest.after_failure)
    }

    /// Does all that following a decision would, if that decision changes nothing.
    #[inline]
    pub(crate) fn count_unchanged_decision(&mut self, brain: &Brain) {
        self.decisions =
            self.decisions.wrapping_add(u64::from(brain.0.has_draws) * brain.0.layers.len() as u64);
    }

    /// A random number in 0..1 that depends only on the bot's seed, its count of decisions, and `salt`.
    pub(crate) fn draw(&self, salt: u64) -> f32 {
        fastrand::Rng::with_seed(mix(mix(self.seed, self.decisions), salt)).f32()
    }
}
