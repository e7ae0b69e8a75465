//! Calling a game's inputs on bots that they were not written for, without taking the game down.

use std::{
    collections::BTreeSet,
    panic::{AssertUnwindSafe, catch_unwind},
};

use bevy::prelude::*;

use crate::{
    plugin::{bot::Bot, link::Brains},
    score::{Input, Origin},
};

/// A function of the game's, and what it is called on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Callee {
    Targets(String),
    Input { name: String, of: Option<String> },
}

/// Decides which of a game's functions may be called. One that panics is not called again. Where a panic
/// aborts the program, only those are called that the bot's brain calls anyway.
pub(crate) struct Probe {
    can_unwind: bool,
    used_by_brain: BTreeSet<Callee>,
    panicked: BTreeSet<Callee>,
}

impl Default for Probe {
    fn default() -> Self {
        Self::new(cfg!(panic = "unwind"))
    }
}

impl Probe {
    pub fn new(can_unwind: bool) -> Self {
        Self { can_unwind, used_by_brain: BTreeSet::new(), panicked: BTreeSet::new() }
    }

    pub(super) fn trust_brain_of(&mut self, world: &World, bot: Entity) {
        self.used_by_brain.clear();
        let bound =
            world.get::<Bot>(bot).and_then(|bot| world.resource::<Brains>().bound(bot.brain_with_options()));
        let Some(brain) = bound.map(|bound| &bound.brain) else { return };
        self.used_by_brain.extend(brain.target_sets().map(|set| Callee::Targets(set.to_owned())));
        let is_registered = |input: &&Input| matches!(input.origin, Origin::Game);
        for input in brain.inputs().iter().filter(is_registered) {
            let of = input.of().map(str::to_owned);
            self.used_by_brain.insert(Callee::Input { name: input.name().to_owned(), of });
        }
    }

    pub(super) fn call(&mut self, callee: Callee, call: impl FnOnce()) {
        let is_safe = self.can_unwind || self.used_by_brain.contains(&callee);
        if is_safe && !self.panicked.contains(&callee) && catch_unwind(AssertUnwindSafe(call)).is_err() {
            self.panicked.insert(callee);
        }
    }
}
