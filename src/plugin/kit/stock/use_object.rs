//! Reserving an object, going to it and using it.

use bevy::{
    ecs::system::{StaticSystemParam, SystemParam, SystemParamItem},
    prelude::*,
};

use super::whereabouts::Whereabouts;
use crate::plugin::{
    actions::run::Run,
    kit::{
        mover::{Approach, Mover},
        terrain::Terrain,
        usable::{Reservations, Usable},
    },
    target::Target,
};

/// The action `use`. It reserves a [`Usable`], walks to it, stays for a while and triggers [`Used`].
///
/// The object is the node's target, if that is one. Otherwise it is the nearest free one of `kind` that can
/// be reached. It fails if there is none, or if the object breaks or despawns. However it stops, the place is
/// released.
#[derive(Component, Reflect, Debug)]
#[require(Mover)]
#[non_exhaustive]
pub struct UseObject {
    /// The kind to look for. Left out, any will do.
    pub kind: String,
    /// The room to look in, as [`Whereabouts::find`] reads it. Left out, it is the node's target, or else
    /// anywhere.
    pub room: String,
    /// How long the use takes, once there. The default is 1.
    #[reflect(@0.0..)]
    pub seconds: f32,
    /// How near is near enough, in metres. The default is 1.
    #[reflect(@0.0..)]
    pub within: f32,
    /// How fast to go, in metres a second. Left out, it is the [`Mover`]'s own.
    #[reflect(@0.0..)]
    pub speed: Option<f32>,
    #[reflect(ignore)]
    object: Option<Entity>,
    /// When it got to the object, in seconds from the start of the run.
    #[reflect(ignore)]
    arrival: Option<f32>,
}

impl UseObject {
    /// The object, once the bot has got to it.
    pub fn in_use(&self) -> Option<Entity> {
        self.arrival.and(self.object)
    }
}

impl Default for UseObject {
    fn default() -> Self {
        Self {
            kind: String::new(),
            room: String::new(),
            seconds: 1.0,
            within: 1.0,
            speed: None,
            object: None,
            arrival: None,
        }
    }
}

/// Triggered on an object that a bot has used to the end. What that does is up to the game's observer.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct Used {
    /// The object.
    pub entity: Entity,
    /// The bot.
    pub user: Entity,
}

pub(super) fn use_object<T: SystemParam + 'static>(
    mut commands: Commands,
    terrain: StaticSystemParam<T>,
    whereabouts: Whereabouts,
    mut reservations: Reservations,
    mut bots: Query<(Entity, &mut UseObject, &mut Run<UseObject>, &Transform, &mut Mover)>,
    mut order: Local<Vec<(u64, Entity)>>,
) where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    // Bots go in order of their runs' seeds, so who gets the last place is random, and the same in a replay.
    order.extend(bots.iter().map(|(bot, _, run, ..)| (run.seed(), bot)));
    order.sort_unstable();
    for (_, bot) in order.drain(..) {
        let Ok((_, mut action, mut run, transform, mut mover)) = bots.get_mut(bot) else { continue };
        let here = transform.translation;
        if action.object.is_none() {
            action.object =
                reserve(&action, bot, here, run.target(), &*terrain, &whereabouts, &mut reservations);
        }
        let held = action.object.filter(|object| reservations.held_by(bot) == Some(*object));
        let usable =
            held.and_then(|object| reservations.object(object)).filter(|(usable, _)| usable.is_in_order());
        let Some((object, (_, there))) = held.zip(usable) else {
            run.fail();
            continue;
        };
        if action.arrival.is_none() {
            match mover.approach(here, there, action.within, action.speed) {
                Approach::Moving => {}
                Approach::Arrived => action.arrival = Some(run.elapsed().as_secs_f32()),
                Approach::Unreachable => run.fail(),
            }
        }
        if action.arrival.is_some_and(|arrival| run.has_lasted(arrival + action.seconds)) {
            commands.trigger(Used { entity: object, user: bot });
            run.succeed();
        }
    }
}

/// Reserves the object that the action is aimed at, or else the nearest that suits it.
fn reserve(
    action: &UseObject,
    bot: Entity,
    here: Vec3,
    target: Option<Target>,
    terrain: &impl Terrain,
    whereabouts: &Whereabouts,
    reservations: &mut Reservations,
) -> Option<Entity> {
    let target = target.and_then(Target::entity);
    let target_is_object = target.is_some_and(|target| reservations.object(target).is_some());
    // This is the object itself, the room to look in, or nothing.
    let named = if target_is_object || action.room.is_empty() {
        target
    } else {
        let (_, room) = whereabouts.find(bot, None, &action.room)?;
        Some(room?)
    };
    if let Some(object) = named.filter(|named| reservations.object(*named).is_some()) {
        return reservations.reserve(bot, object).then_some(object);
    }
    reservations.reserve_nearest(bot, here, |usable: &Usable, there: Vec3| {
        (action.kind.is_empty() || usable.kind() == action.kind)
            && named.is_none_or(|room| usable.room() == Some(room))
            && terrain.is_reachable(here, there)
    })
}
