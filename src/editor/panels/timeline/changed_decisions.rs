//! The past decisions that would go differently with the brain as it is now.

use std::{collections::HashMap, time::Duration};

use bevy::prelude::{Entity, World};

use crate::{
    brain::Brain,
    controller::{Inspection, Personality},
    editor::panels::view::{present_brain, retaken},
    plugin::{Bot, Track},
};

/// How many nodes are scored for one bot in one frame. A longer history takes several.
const BUDGET: usize = 20_000;

#[derive(Default)]
pub(crate) struct Hindsight(HashMap<Entity, Review>);

pub(crate) struct Review {
    brain: Brain,
    personality: Option<Personality>,
    /// The time of the last decision that has been taken again.
    done: Option<Duration>,
    pub changes: Vec<Changed>,
    /// An input that the brain reads now, and that some of the decisions were made without.
    pub lacking: Option<String>,
}

pub(crate) struct Changed {
    pub from: Duration,
    pub until: Duration,
    /// The node that would win now.
    pub node: Option<String>,
}

impl Hindsight {
    pub fn keep_only(&mut self, bots: &[Entity]) {
        self.0.retain(|bot, _| bots.contains(bot));
    }

    pub fn review(&mut self, world: &World, track: &Track) -> Option<&Review> {
        let (first, last) = track.moments.front().zip(track.moments.back())?;
        let brain = present_brain(world, track.bot, last)?;
        let personality = world.get::<Bot>(track.bot).map(Bot::personality);
        let afresh = || Review {
            brain: brain.clone(),
            personality: personality.cloned(),
            done: None,
            changes: Vec::new(),
            lacking: None,
        };
        let review = self.0.entry(track.bot).or_insert_with(afresh);
        if !review.brain.is_same_as(brain)
            || review.personality.as_ref() != personality
            || review.done > Some(last.time())
        {
            *review = afresh();
        }
        review.changes.retain(|changed| changed.until >= first.time());

        let next = track.moments.partition_point(|moment| Some(moment.time()) <= review.done);
        for moment in track.moments.range(next..).take((BUDGET / brain.nodes().len()).max(1)) {
            let then = &moment.inspection;
            review.done = Some(moment.time());
            if then.brain().is_same_as(brain) && personality.is_none_or(|own| own == then.state.personality())
            {
                continue;
            } else if let Some(input) =
                brain.inputs().iter().find(|input| then.inputs().position(input.name()).is_none())
            {
                review.lacking = Some(input.name().to_owned());
                continue;
            }
            let winner =
                |decision: &Inspection| decision.explanation().winner().map(|node| node.path().to_owned());
            let node = winner(&retaken(world, track.bot, moment, brain));
            review.changes.extend((node != winner(then)).then_some(Changed {
                from: moment.time(),
                until: moment.until,
                node,
            }));
        }
        Some(review)
    }
}
