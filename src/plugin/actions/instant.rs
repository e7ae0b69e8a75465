//! Instant actions: systems that run once, and say whether they succeeded.

use bevy::{ecs::system::SystemId, prelude::*};

use super::{Action, ActionStart};
use crate::{
    controller::Outcome,
    plugin::target::{ChosenTargets, Target},
};

/// What an instant action is called with.
#[derive(Debug)]
#[non_exhaustive]
pub struct Call<P = ()> {
    /// The bot that chose it.
    pub bot: Entity,
    /// What its node, or one above it, chose with `for_each`.
    pub target: Option<Target>,
    /// The node's `with`.
    pub parameters: P,
    targets: ChosenTargets,
}

impl<P> Call<P> {
    /// The target that was chosen from a set, where one `for_each` is inside another.
    pub fn target_of(&self, set: &str) -> Option<Target> {
        self.targets.of_set(set)
    }
}

/// An instant action whose parameters are a `P`.
pub(crate) struct InstantAction<P: 'static>(pub SystemId<In<Call<P>>, bool>);

impl<P: Reflect + Default> Action for InstantAction<P> {
    fn default_parameters(&self) -> Box<dyn PartialReflect> {
        Box::new(P::default())
    }

    fn start(&self, world: &mut World, start: ActionStart) -> Option<Outcome> {
        let Some(parameters) = start.parameters.build_for(world, start.ticket.bot) else {
            return Some(Outcome::Failure);
        };
        let call = Call {
            bot: start.ticket.bot,
            target: start.targets.innermost,
            parameters,
            targets: start.targets,
        };
        Some(match world.run_system_with(self.0, call) {
            Ok(true) => Outcome::Success,
            Ok(false) => Outcome::Failure,
            Err(error) => {
                warn!("an instant action of {} could not run: {error}", start.ticket.bot);
                Outcome::Failure
            }
        })
    }
}
