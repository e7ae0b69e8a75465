//! What makes one run differ from another.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use bevy::prelude::*;

use crate::{file::choices, plugin::BrainFile};

/// The seed, the contenders and the brains of one run. It is also a resource of that run's world.
#[derive(Resource, Clone, Debug)]
pub struct RunSetup {
    pub(super) seed: u64,
    pub(super) purpose: Purpose,
    pub(super) rotation: usize,
    pub(super) length: Duration,
    pub(super) bots: Option<usize>,
    pub(super) playing: Vec<String>,
    /// The brain of each slot. Clones of the set-up share it.
    pub(super) brains: Arc<BTreeMap<String, SlotBrain>>,
}

#[derive(Debug)]
pub(super) struct SlotBrain {
    pub handle: Handle<BrainFile>,
    pub was_asked_for: AtomicBool,
}

/// What a run is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// A run by itself, as from `sim`.
    Simulation,
    /// One of a seed's runs in `compare` or `tune`.
    Comparison,
    /// A short run in which `check` looks for faults.
    Check,
}

impl RunSetup {
    /// The number that all of the run's chance must come from.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The names of the contenders that play, in the order of their starting places.
    ///
    /// A seed's runs rotate this order. With [`Matchup::Apart`](super::Matchup::Apart) there is one name.
    pub fn contenders(&self) -> impl Iterator<Item = &str> {
        self.playing.iter().map(String::as_str)
    }

    /// The brain for a slot: a contender's name, or `NAME.ROLE`. Under `tune` it is the candidate.
    ///
    /// # Panics
    /// If no contender has that slot.
    #[track_caller]
    pub fn brain_of(&self, slot: &str) -> Handle<BrainFile> {
        let Some(brain) = self.brains.get(slot) else {
            let slots = self.brains.keys().map(String::as_str);
            panic!("no contender has the slot {slot:?}: {}", choices("the slots are", slot, slots));
        };
        brain.was_asked_for.store(true, Relaxed);
        brain.handle.clone()
    }

    /// Whether [`brain_of`](Self::brain_of) has been called for a slot.
    pub(super) fn was_asked_for(&self, slot: &str) -> bool {
        self.brains[slot].was_asked_for.load(Relaxed)
    }

    /// The position among all contenders of the one that comes first in this run.
    pub fn rotation(&self) -> usize {
        self.rotation
    }

    /// The game time that the run is to last.
    pub fn length(&self) -> Duration {
        self.length
    }

    /// The number given with `--bots`, if the scenario [accepts](super::Scenario::accept_bots) it.
    pub fn bots(&self) -> Option<usize> {
        self.bots
    }

    /// What the run is for.
    pub fn purpose(&self) -> Purpose {
        self.purpose
    }
}
