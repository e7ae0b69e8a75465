//! The versions of brains that bots are running on, each in a slot that a bot's card can name.

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*};

use crate::plugin::{
    assets::BrainFile,
    bot::Bot,
    link::{Brains, bind::BoundBrain},
};

/// A tag's low bits are its slot. The rest count the slot's uses, so that a card from before an edit matches none.
const SLOTS: u32 = 1 << 20;

#[derive(Default)]
pub(super) struct Cohorts {
    /// For each slot. Even a vacant one has a tag, which is on no card.
    tags: Vec<u32>,
    slots: Vec<Option<Cohort>>,
    vacant: Vec<usize>,
    by_brain: HashMap<AssetId<BrainFile>, usize>,
}

pub(super) struct Cohort {
    pub brain: AssetId<BrainFile>,
    pub bound: Arc<BoundBrain>,
}

impl Cohorts {
    pub fn drop_replaced(&mut self, brains: &Brains) {
        for (position, slot) in self.slots.iter_mut().enumerate() {
            let is_replaced = |cohort: &mut Cohort| {
                brains.bound(cohort.brain).is_none_or(|bound| !Arc::ptr_eq(bound, &cohort.bound))
            };
            if let Some(cohort) = slot.take_if(is_replaced) {
                self.by_brain.remove(&cohort.brain);
                self.tags[position] =
                    self.tags[position].checked_add(SLOTS).unwrap_or(SLOTS + position as u32);
                self.vacant.push(position);
            }
        }
    }

    /// 0 if the brain is not ready.
    pub fn tag_for(&mut self, brain: AssetId<BrainFile>, brains: &Brains) -> u32 {
        if let Some(slot) = self.by_brain.get(&brain) {
            return self.tags[*slot];
        }
        let Some(bound) = brains.bound(brain) else { return 0 };
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.tags.push(SLOTS + self.slots.len() as u32);
            self.slots.push(None);
            self.slots.len() - 1
        });
        self.slots[slot] = Some(Cohort { brain, bound: bound.clone() });
        self.by_brain.insert(brain, slot);
        self.tags[slot]
    }

    #[inline(always)]
    pub fn slot_of(&self, bot: &Bot) -> Option<usize> {
        let slot = (bot.header.cohort % SLOTS) as usize;
        (self.tags.get(slot) == Some(&bot.header.cohort)).then_some(slot)
    }

    /// Whether it must be enrolled, or enrolled again, before it can decide.
    pub fn is_stranger(&self, bot: &Bot, world: &World) -> bool {
        let is_wary = bot.header.turn.is_watchful() || bot.header.turn.is_waiting();
        self.slot_of(bot).is_none() || is_wary && bot.target().is_some_and(|target| target.is_gone(world))
    }

    pub fn get(&self, slot: usize) -> Option<&Cohort> {
        self.slots.get(slot)?.as_ref()
    }

    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }
}
