//! The past decisions that would go differently with the brain as it is now.

use std::{collections::HashMap, time::Duration};

use bevy::prelude::{Entity, World};

use crate::{
    brain::{Brain, Layer},
    controller::{Inspection, Personality},
    editor::panels::view::{current_brain, replay},
    plugin::{Bot, Moment, Track},
};

/// How many nodes are scored for one bot in one frame. A longer history takes several.
const BUDGET: usize = 20_000;

#[derive(Default)]
pub(crate) struct ChangedDecisions(HashMap<Entity, Review>);

/// One bot's past decisions, replayed with a brain and a personality.
pub(crate) struct Review {
    brain: Brain,
    personality: Option<Personality>,
    /// The time of the last decision that has been replayed.
    reviewed_until: Option<Duration>,
    pub changes: Vec<ChangedDecision>,
    /// An input that the brain reads now, and that some of the decisions were made without.
    pub missing_input: Option<String>,
}

pub(crate) struct ChangedDecision {
    pub from: Duration,
    pub until: Duration,
    /// The node that would win now.
    pub node: Option<String>,
}

impl ChangedDecisions {
    pub fn keep_only(&mut self, bots: &[Entity]) {
        self.0.retain(|bot, _| bots.contains(bot));
    }

    /// Replays some more of a bot's decisions, and returns what has been found so far.
    pub fn review(&mut self, world: &World, track: &Track) -> Option<&Review> {
        let first = track.moments.front()?;
        let last = track.moments.back()?;
        let brain = current_brain(world, track.bot, last)?;
        let personality = world.get::<Bot>(track.bot).map(Bot::personality);
        let new_review = || Review {
            brain: brain.clone(),
            personality: personality.cloned(),
            reviewed_until: None,
            changes: Vec::new(),
            missing_input: None,
        };
        let review = self.0.entry(track.bot).or_insert_with(new_review);
        if !review.brain.is_same_as(brain)
            || review.personality.as_ref() != personality
            || review.reviewed_until > Some(last.time())
        {
            *review = new_review();
        }
        review.changes.retain(|changed| changed.until >= first.time());

        let next = track.moments.partition_point(|moment| Some(moment.time()) <= review.reviewed_until);
        for moment in track.moments.range(next..).take((BUDGET / brain.nodes().len()).max(1)) {
            review.add(world, track.bot, moment);
        }
        Some(review)
    }
}

impl Review {
    fn add(&mut self, world: &World, bot: Entity, moment: &Moment) {
        self.reviewed_until = Some(moment.time());
        let original = &moment.inspection;
        let has_same_personality =
            self.personality.as_ref().is_none_or(|own| own == original.state.personality());
        if original.brain().is_same_as(&self.brain) && has_same_personality {
            return;
        }
        // Options that have come or gone since then are no edit.
        if original.brain().0.options != self.brain.0.options {
            return;
        }
        let missing =
            self.brain.inputs().iter().find(|input| original.inputs().position(input.name()).is_none());
        if let Some(input) = missing {
            self.missing_input = Some(input.name().to_owned());
            return;
        }

        let replayed = replay(world, bot, moment, &self.brain);
        let winner = |decision: &Inspection, layer: &Layer| {
            decision.explanation().winner_of(layer.id).map(|node| node.path().to_owned())
        };
        let mut layers = self.brain.0.layers.iter();
        if let Some(layer) = layers.find(|layer| winner(&replayed, layer) != winner(original, layer)) {
            let node = winner(&replayed, layer);
            self.changes.push(ChangedDecision { from: moment.time(), until: moment.until, node });
        }
    }
}
