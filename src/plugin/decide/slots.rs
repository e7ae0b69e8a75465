//! The versions of brains that bots are running on, each in a slot that a bot's header can name.

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*};

use crate::plugin::{
    assets::BrainFile,
    bot::{Bot, header::BotHeader},
    bound::BoundBrain,
    link::Brains,
};

/// A tag's low bits are its slot. The rest count the slot's uses, so that a tag from before an edit matches
/// no slot.
const MAX_SLOTS: u32 = 1 << 20;

#[derive(Default)]
pub(super) struct BrainSlots {
    /// Each slot's tag. Even a vacant slot has one, which no bot carries.
    tags: Vec<u32>,
    slots: Vec<Option<BrainVersion>>,
    vacant: Vec<usize>,
    by_brain: HashMap<AssetId<BrainFile>, usize>,
}

/// A brain's asset, with the version of it that was linked last.
pub(super) struct BrainVersion {
    pub asset: AssetId<BrainFile>,
    /// The id that it is linked under, which is another if it has options in its slots.
    linked_as: AssetId<BrainFile>,
    pub bound: Arc<BoundBrain>,
}

impl BrainSlots {
    /// Empties the slots of the brains that have been edited or unloaded.
    pub fn drop_replaced(&mut self, brains: &Brains) {
        let is_replaced = |version: &mut BrainVersion| {
            brains.bound(version.linked_as).is_none_or(|bound| !Arc::ptr_eq(bound, &version.bound))
        };
        for (position, slot) in self.slots.iter_mut().enumerate() {
            if let Some(version) = slot.take_if(is_replaced) {
                self.by_brain.remove(&version.linked_as);
                self.tags[position] =
                    self.tags[position].checked_add(MAX_SLOTS).unwrap_or(first_tag(position));
                self.vacant.push(position);
            }
        }
    }

    /// The tag of a brain's slot, which is filled if need be. It is [`BotHeader::NO_BRAIN`] if the brain is
    /// not ready.
    pub fn tag_for(&mut self, asset: AssetId<BrainFile>, brains: &Brains) -> u32 {
        if let Some(slot) = self.by_brain.get(&asset) {
            return self.tags[*slot];
        }
        let Some(bound) = brains.bound(asset) else { return BotHeader::NO_BRAIN };

        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.tags.push(first_tag(self.slots.len()));
            self.slots.push(None);
            self.slots.len() - 1
        });
        self.slots[slot] = Some(BrainVersion {
            asset: brains.without_options(asset),
            linked_as: asset,
            bound: bound.clone(),
        });
        self.by_brain.insert(asset, slot);
        self.tags[slot]
    }

    /// The slot that a bot's tag names, unless the tag is out of date.
    #[inline(always)]
    pub fn slot_of(&self, bot: &Bot) -> Option<usize> {
        let slot = (bot.header.brain_tag % MAX_SLOTS) as usize;
        (self.tags.get(slot) == Some(&bot.header.brain_tag)).then_some(slot)
    }

    /// Whether a bot must be written to before it can decide, since it has no slot or its target has
    /// despawned.
    pub fn needs_preparing(&self, bot: &Bot, world: &World) -> bool {
        let next = bot.header.next_decision;
        let may_have_target = next.is_polled() || next.is_waiting();
        self.slot_of(bot).is_none() || (may_have_target && bot.state.has_lost_target(world))
    }

    pub fn get(&self, slot: usize) -> Option<&BrainVersion> {
        self.slots.get(slot)?.as_ref()
    }

    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }
}

fn first_tag(slot: usize) -> u32 {
    MAX_SLOTS + slot as u32
}
