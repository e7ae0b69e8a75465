//! One bot's decision at the time that is shown: live, or from its history.

use bevy::prelude::*;

use super::playback::Playback;
use crate::{
    brain::{Brain, NodeKey},
    controller::Inspection,
    plugin::{Bot, Brains, Moment, Pins, inspect},
    tree::TreeState,
};

pub(crate) struct ShownDecision {
    pub inspection: Inspection,
    pub activity: Option<String>,
    /// The state of each layer's running tree, after the key of its node.
    pub trees: Vec<(NodeKey, TreeState)>,
    /// Whether it is a past decision, and the brain or the personality has been edited since.
    pub is_outdated: bool,
    /// Whether it shows files that are not the ones in use, so that nothing in it can be edited.
    pub is_read_only: bool,
}

impl ShownDecision {
    pub fn of(world: &mut World, playback: &Playback, bot: Entity) -> Option<Self> {
        let is_in_game = playback.is_live() && world.get::<Bot>(bot).is_some();
        let track = playback.history(world).and_then(|history| history.track(bot));
        let moment = match playback.time {
            Some(time) => track.and_then(|track| track.at(time)),
            None if is_in_game => None,
            None => track.and_then(|track| track.moments.back()),
        };
        match moment {
            Some(moment) => Some(Self::past(world, playback, bot, moment)),
            None if playback.is_live() => Self::live(world, bot),
            None => None,
        }
    }

    fn live(world: &mut World, bot: Entity) -> Option<Self> {
        let inspection = inspect(world, bot)?;
        let component = world.get::<Bot>(bot)?;
        Some(Self {
            activity: component.activity().map(str::to_owned),
            inspection,
            trees: component.running_trees().collect(),
            is_outdated: false,
            is_read_only: false,
        })
    }

    fn past(world: &World, playback: &Playback, bot: Entity, moment: &Moment) -> Self {
        let original = &moment.inspection;
        let brain = if playback.is_live() { current_brain(world, bot, moment) } else { None };
        // A decision that was made with other options is shown as it was, since they are no edit.
        let brain = brain.filter(|brain| brain.0.options == original.brain().0.options);
        let replayed = brain.map(|brain| replay(world, bot, moment, brain));
        let is_outdated = replayed.as_ref().is_some_and(|replayed| {
            !replayed.brain().is_same_as(original.brain()) || replayed.state != original.state
        });

        let wants_original = is_outdated && playback.time.is_some() && playback.shows_as_it_was;
        let replayed = replayed.filter(|_| !wants_original);
        let is_read_only = replayed.is_none();
        let mut inspection = replayed.unwrap_or_else(|| original.clone());

        if let Some(pins) = world.get_resource::<Pins>().filter(|pins| pins.holds(bot)) {
            let mut inputs = inspection.inputs().clone();
            pins.apply(&[bot], &mut inputs);
            inspection = Inspection::of(inputs, inspection.state, inspection.now);
        }
        let first_tree = original.explanation().winner().map(|node| node.key).zip(moment.tree.clone());
        Self {
            inspection,
            activity: moment.activity.clone(),
            trees: first_tree.into_iter().chain(moment.layer_trees.iter().cloned()).collect(),
            is_outdated,
            is_read_only,
        }
    }
}

/// The brain that a bot runs on now, or would if it were still there.
pub(crate) fn current_brain<'w>(world: &'w World, bot: Entity, last: &Moment) -> Option<&'w Brain> {
    let brains = world.resource::<Brains>();
    match world.get::<Bot>(bot) {
        Some(bot) => brains.get(bot.brain_with_options()),
        None => brains.by_path(last.inspection.brain().path()),
    }
}

/// Makes a past decision again, with `brain` and with the bot's personality as it is now.
pub(crate) fn replay(world: &World, bot: Entity, moment: &Moment, brain: &Brain) -> Inspection {
    let mut state = moment.inspection.state.clone();
    if let Some(bot) = world.get::<Bot>(bot) {
        state.personality_mut().clone_from(bot.personality());
    }
    Inspection::of(moment.inspection.inputs().extract(0, brain), state, moment.time())
}
