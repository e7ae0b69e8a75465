//! Ready-made actions.

mod attack;
mod clips;
mod flee;
mod roam;
mod use_object;
mod whereabouts;

use std::marker::PhantomData;

use bevy::{
    ecs::system::{SystemParam, SystemParamItem},
    prelude::*,
};

pub use attack::{Attack, Hit};
pub(crate) use clips::{ClipCue, ClipLengths};
pub use flee::RunAway;
pub use roam::{MoveTo, Patrol, PatrolRoute, Wait, Wander};
pub use use_object::{UseObject, Used};
pub use whereabouts::Whereabouts;

use super::{
    learning::{self, Lessons},
    mover::{self, Mover},
    senses::{Noises, hearing, memory, sight, warnings},
    terrain::Terrain,
    usable::{self, Reservations},
};
use crate::plugin::{
    GanasSystems,
    app::GanasApp,
    bot::Bot,
    bot_schedule,
    snapshot::{add_part, components::ResourcePart},
};

/// Adds senses, learning, usable objects, and the actions `move_to`, `attack`, `run_away`, `patrol`,
/// `wander`, `wait` and `use`.
///
/// `T` is the system parameter that is the game's [`Terrain`]: `StockPlugin::<Res<Level>>::default()`.
/// Moving is left to the game; see [`Mover`].
pub struct StockPlugin<T>(PhantomData<fn(T)>);

impl<T> Default for StockPlugin<T> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T: SystemParam + 'static> Plugin for StockPlugin<T>
where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    fn build(&self, app: &mut App) {
        let schedule = bot_schedule(app);
        let senses = (
            mover::copy_ground::<T>,
            memory::add_to_owners,
            memory::fade,
            hearing::hear,
            sight::see::<T>,
            learning::learn::<T>,
            warnings::warn_without_facing,
            mover::warn_if_nothing_moves,
        );
        let actions = (
            roam::move_to,
            roam::patrol,
            roam::wander::<T>,
            roam::wait,
            flee::run_away::<T>,
            attack::attack::<T>,
            use_object::use_object::<T>,
        );
        add_part(app, ResourcePart::<Noises>::new("Noises"));
        add_part(app, usable::ReservationSnapshot);
        app.register_type::<Noises>()
            .init_resource::<Noises>()
            .init_resource::<Lessons>()
            .init_resource::<usable::ReservedObjects>()
            .add_action::<MoveTo>("move_to")
            .add_action::<Attack>("attack")
            .add_action::<RunAway>("run_away")
            .add_action::<Patrol>("patrol")
            .add_action::<Wander>("wander")
            .add_action::<Wait>("wait")
            .add_action::<UseObject>("use")
            .add_observer(Reservations::release_after::<UseObject>)
            .add_observer(Reservations::release_after::<Bot>)
            .add_observer(usable::release_when_suspended)
            .add_observer(Mover::stop_after::<UseObject>)
            .add_observer(Mover::stop_after::<MoveTo>)
            .add_observer(Mover::stop_after::<Attack>)
            .add_observer(Mover::stop_after::<RunAway>)
            .add_observer(Mover::stop_after::<Patrol>)
            .add_observer(Mover::stop_after::<Wander>)
            .add_systems(schedule, senses.chain().in_set(GanasSystems::Sense))
            // A bot is in one action at a time, so their order against a game's own does not matter.
            .add_systems(
                schedule,
                actions.chain().in_set(GanasSystems::Act).ambiguous_with(GanasSystems::Act),
            );
    }
}
