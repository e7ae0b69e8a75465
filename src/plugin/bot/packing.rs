//! Packing what a bot runs, so that a decision which changes nothing need not read its full state.

use super::{Bot, state::BotState};
use crate::{
    clock::Nanos,
    controller::{PackedExtras, PackedState},
};

impl Bot {
    /// The bot's packed extras, if its header says that it has any.
    #[inline]
    pub(crate) fn packed_extras(&self) -> Option<&PackedExtras> {
        self.packed_extras.as_deref().filter(|_| self.header.packed.has(PackedState::HAS_EXTRAS))
    }

    /// Packs its state, and fills in its extras if it needs them.
    #[inline]
    pub(super) fn pack(&mut self) -> PackedState {
        let state = &*self.state;
        let Some(bound) = state.bound.as_ref().filter(|_| !state.is_awake) else {
            return PackedState::COMPLEX;
        };
        let trees = || state.layers().enumerate().filter(|(_, layer)| layer.tree_needs_tick);
        let has_quiet_tree = trees().any(|(index, _)| state.quiet_tree(index).is_some());
        let has_busy_tree = trees().any(|(index, _)| state.quiet_tree(index).is_none());
        // A held layer does not follow the decisions that the others make, and must learn when its hold ends.
        let is_partly_held =
            bound.brain.has_layers() && state.layers().any(|layer| layer.held_until() > Nanos(0));

        let packed =
            state.run_state.pack(&bound.brain, has_quiet_tree, || self.packed_extras.get_or_insert_default());
        if let Some(extras) = self.packed_extras.as_mut().filter(|_| packed.has(PackedState::HAS_EXTRAS)) {
            add_layers(extras, state);
        }
        packed.with(PackedState::MUST_REPORT, state.timing.is_some() || has_busy_tree || is_partly_held)
    }
}

/// Adds to the extras what only the plugin knows of each layer.
fn add_layers(extras: &mut PackedExtras, state: &BotState) {
    let mut report_from = extras.report_from;
    for (index, (packed, layer)) in extras.layers_mut().zip(state.layers()).enumerate() {
        if let Some(target) = layer.targets.innermost {
            packed.target_position = target.packed_position();
        }
        if let Some(tree) = state.quiet_tree(index).filter(|_| layer.tree_needs_tick) {
            packed.quiet_tree = tree.tick.clone();
            report_from = report_from.min(tree.until);
        }
    }
    extras.report_from = report_from;
}
