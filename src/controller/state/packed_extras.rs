//! What the SIMD evaluator needs of a bot whose state does not fit in four bytes.
//!
//! It is made from the full state whenever that changes, with nodes as indices and all in one place. A decision
//! that changes nothing then looks nothing up.

use std::{hint::black_box, iter};

use smallvec::SmallVec;

use super::{ClockStart, PackedState, RunState, Step};
use crate::{
    brain::{Brain, LayerId, Then},
    clock::Nanos,
    tree::QuietTick,
};

/// Reading these is most of what a bot with extras costs, so they are laid out by cache line. A bot with only a
/// personality or rests needs the first line, and one with a tree or a target the second too.
#[derive(Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct PackedExtras {
    /// From this time the bot's decisions are reported, since a rest or a tree's timer has run out.
    pub report_from: Nanos,
    pub adjustments: SmallVec<[Adjustment; 3]>,
    first_layer: PackedLayer,
    later_layers: SmallVec<[PackedLayer; 1]>,
    /// The start of each of the brain's clocks.
    pub clocks: SmallVec<[ClockStart; 2]>,
}

impl PackedExtras {
    /// The layer at a position among the brain's.
    #[inline]
    pub fn layer(&self, index: usize) -> &PackedLayer {
        index.checked_sub(1).map_or(&self.first_layer, |later| &self.later_layers[later])
    }

    pub fn layers_mut(&mut self) -> impl Iterator<Item = &mut PackedLayer> {
        iter::once(&mut self.first_layer).chain(&mut self.later_layers)
    }

    /// Brings into the cache what will be read of some bots' extras.
    ///
    /// These loops have no branch to mispredict, so their cache misses overlap. Those that do the work have many.
    pub fn preload(all: &[Option<&Self>], brain: &Brain, has_layers: bool) {
        let none = Self::default();
        let all = all.iter().map(|extras| extras.unwrap_or(&none));
        let first_line = |extras: &Self| extras.report_from.0;
        let two_lines = |extras: &Self| first_line(extras) | extras.first_layer.target;
        let bits = if brain.has_layers() || !brain.0.clocks.is_empty() {
            all.fold(0, |bits, extras| bits | two_lines(extras) | extras.clocks.len() as u64)
        } else if has_layers {
            all.fold(0, |bits, extras| bits | two_lines(extras))
        } else {
            all.fold(0, |bits, extras| bits | first_line(extras))
        };
        black_box(bits);
    }
}

/// A bot's own modifier for a node, or a time for which that node is off.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Adjustment {
    pub node: u32,
    /// NaN switches the node off.
    pub modifier: f32,
    pub until: Nanos,
}

/// What a bot runs in one layer.
#[derive(Debug, Default)]
pub(crate) struct PackedLayer {
    pub state: PackedState,
    /// The key of the running node's candidate, if it has `for_each`.
    pub target: u64,
    /// Where that candidate was at the last decision. A game must be told if it moves.
    pub target_position: [f32; 3],
    /// The answers that spare the running tree its tick. If a tree needs one in any case, the bot must report.
    pub quiet_tree: QuietTick,
}

impl RunState {
    /// Packs this state. `extras` is called only if the result has [`PackedState::HAS_EXTRAS`].
    ///
    /// With `forces_extras` it has them unless it is complex, so that the caller can add to them.
    #[inline]
    pub(crate) fn pack<'a>(
        &self,
        brain: &Brain,
        forces_extras: bool,
        extras: impl FnOnce() -> &'a mut PackedExtras,
    ) -> PackedState {
        let first = pack_path(&self.path, brain);
        if !first.state.is_simple() {
            return PackedState::COMPLEX;
        }
        let needs_layers =
            forces_extras || self.path.last().is_some_and(|step| step.has_target) || brain.has_layers();
        let has_settings = self.personality().settings().next().is_some();
        let needs_extras =
            needs_layers || has_settings || !self.rests().is_empty() || !brain.0.clocks.is_empty();
        if self.needs_general_evaluator(brain) {
            return PackedState::COMPLEX;
        }
        if !needs_extras {
            return first.state;
        }

        let packed =
            first.state.with(PackedState::HAS_EXTRAS, true).with(PackedState::HAS_LAYERS, needs_layers);
        let extras = extras();
        extras.first_layer = first;
        extras.later_layers.clear();
        for layer in &brain.0.layers[1..] {
            extras.later_layers.push(pack_path(self.path_of(layer.id), brain));
        }
        if extras.later_layers.iter().any(|layer| !layer.state.is_simple()) {
            return PackedState::COMPLEX;
        }
        self.pack_adjustments(brain, extras);
        extras.clocks.clear();
        extras.clocks.extend((0..brain.0.clocks.len()).map(|clock| self.clock_start(brain, clock)));
        packed
    }

    /// Whether it has an order, a rest on one target, or other layers than the brain has.
    #[inline]
    fn needs_general_evaluator(&self, brain: &Brain) -> bool {
        let Some(extras) = &self.extras else { return brain.has_layers() };
        let is_in_brain = |id: LayerId| brain.layer_index(id).is_some();
        extras.order.is_some()
            || extras.rests.iter().any(|rest| rest.target.is_some())
            || extras.layers.len() + 1 != brain.0.layers.len()
            || !extras.layers.iter().all(|layer| is_in_brain(layer.id()))
    }

    fn pack_adjustments(&self, brain: &Brain, extras: &mut PackedExtras) {
        // Only following a decision drops the rests that are over.
        extras.report_from = self.rests().iter().map(|rest| rest.until.into()).min().unwrap_or(Nanos::NEVER);

        extras.adjustments.clear();
        let mut add = |key, modifier: f32, until: Nanos| {
            if let Some(node) = brain.node_by_key(key) {
                extras.adjustments.push(Adjustment { node: node.index as u32, modifier, until });
            }
        };
        for (key, modifier) in self.personality().settings() {
            add(key, modifier.unwrap_or(f32::NAN), Nanos::NEVER);
        }
        for rest in self.rests() {
            add(rest.node, f32::NAN, rest.until.into());
        }
    }
}

#[inline]
fn pack_path(path: &[Step], brain: &Brain) -> PackedLayer {
    let is_simple = |deepest: &Step, above: &[Step]| {
        let Some(node) = deepest.node_in_place(brain) else { return false };
        !deepest.done
            && !matches!(node.then, Then::Scope(_))
            && deepest.has_target == node.for_each.is_some()
            && !above.iter().any(|step| step.has_target)
    };
    let state = match path.split_last() {
        None => PackedState::IDLE,
        Some((deepest, above)) if is_simple(deepest, above) => PackedState::running(deepest.position),
        Some(_) => PackedState::COMPLEX,
    };
    PackedLayer {
        state,
        target: path.last().map_or(0, |step| step.target),
        target_position: [0.0; 3],
        quiet_tree: QuietTick::default(),
    }
}
