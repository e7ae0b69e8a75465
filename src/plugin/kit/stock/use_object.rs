//! Reserving an object, going to it and using it.

use bevy::{
    ecs::system::{StaticSystemParam, SystemParam, SystemParamItem},
    prelude::*,
};

use super::{
    clips::{ClipCue, ClipLengths},
    whereabouts::Whereabouts,
};
use crate::plugin::{
    actions::{
        parameters::{ActionProgress, LeftOut, NamesAThing},
        run::Run,
    },
    kit::{
        mover::{Approach, Mover},
        terrain::Terrain,
        usable::{Reservations, Usable},
    },
};

/// The action `use`. It reserves a [`Usable`], walks to it, stays for a while and triggers [`Used`].
///
/// The object is the node's target, if that is one. Otherwise it is the nearest free one of `kind` that can
/// be reached. It fails if there is none, or if the object breaks or despawns. However it stops, the place is
/// released.
#[derive(Component, Reflect, Debug)]
#[reflect(Component, Default)]
#[require(Mover)]
#[non_exhaustive]
pub struct UseObject {
    /// The kind to look for. Left out, any will do.
    #[reflect(@LeftOut("any"))]
    pub kind: String,
    /// The room to look in, as [`Whereabouts::find_for`] reads it. Left out, it is the node's target, or else
    /// anywhere.
    #[reflect(@NamesAThing, @LeftOut("its target, or any"))]
    pub room: String,
    /// How long the use takes, once there. The default is 1.
    #[reflect(@0.0..)]
    pub seconds: f32,
    /// How near is near enough, in metres. The default is 1.
    #[reflect(@0.0..)]
    pub within: f32,
    /// How fast to go, in metres a second. Left out, it is the [`Mover`]'s own.
    #[reflect(@0.0.., @LeftOut("its own"))]
    pub speed: Option<f32>,
    /// The animation to play, once there. The use then lasts at least until its end.
    pub animation: String,
    #[reflect(@ActionProgress)]
    object: Option<Entity>,
    /// When it got to the object, in seconds from the start of the run.
    #[reflect(@ActionProgress)]
    arrival: Option<f32>,
}

impl UseObject {
    /// The object, once the bot has got to it.
    pub fn in_use(&self) -> Option<Entity> {
        self.arrival.and(self.object)
    }

    pub(crate) fn cue(&self) -> Option<ClipCue<'_>> {
        Some(ClipCue { clip: &self.animation, since: self.arrival? })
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
            animation: String::new(),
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
    mut bots: Query<(Entity, &mut UseObject, &mut Run<UseObject>, &mut Mover, Option<&ClipLengths>)>,
    mut order: Local<Vec<(u64, Entity)>>,
) where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    // Bots go in order of their runs' seeds, so who gets the last place is random, and the same in a replay.
    order.extend(bots.iter().map(|(bot, _, run, ..)| (run.seed(), bot)));
    order.sort_unstable();
    for (_, bot) in order.drain(..) {
        let Ok((_, mut action, mut run, mut mover, clips)) = bots.get_mut(bot) else { continue };
        let Some(here) = whereabouts.position(bot) else { continue };
        // A restored run whose object the game could not find looks for another.
        if action.object == Some(Entity::PLACEHOLDER) {
            action.object = None;
            action.arrival = None;
        }
        if action.object.is_none() {
            action.object = reserve(&action, &run, here, &*terrain, &whereabouts, &mut reservations);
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
        let Some(arrival) = action.arrival else { continue };
        let clip_seconds = ClipLengths::find(clips, &action.animation, bot, &mut commands).unwrap_or(0.0);
        if run.has_lasted(arrival + action.seconds.max(clip_seconds)) {
            commands.trigger(Used { entity: object, user: bot });
            run.succeed();
        }
    }
}

/// Reserves the object that the action is aimed at, or else the nearest that suits it.
fn reserve(
    action: &UseObject,
    run: &Run<UseObject>,
    here: Vec3,
    terrain: &impl Terrain,
    whereabouts: &Whereabouts,
    reservations: &mut Reservations,
) -> Option<Entity> {
    let bot = run.ticket().bot;
    let target = run.target().and_then(|target| target.entity());
    let target_is_object = target.is_some_and(|target| reservations.object(target).is_some());
    // This is the object itself, the room to look in, or nothing.
    let named = if target_is_object || action.room.is_empty() {
        target
    } else {
        let (_, room) = whereabouts.find_for(run, &action.room)?;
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
