//! Closing in and striking.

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
        terrain::{SightLine, Terrain},
    },
};

/// A victim that has stepped back during the swing is still hit, up to this many times the reach.
const FOLLOW_THROUGH: f32 = 1.5;

/// The action `attack`. It gets within reach with nothing in between, swings without being interrupted, and
/// triggers a [`Hit`]. It fails if there is no victim or no way to it, or if the swing misses.
#[derive(Component, Reflect, Debug)]
#[reflect(Component, Default)]
#[require(Mover)]
#[non_exhaustive]
pub struct Attack {
    /// Whom to attack, as [`Whereabouts::find_for`] reads it. Left out, it is the node's target.
    #[reflect(@NamesAThing, @LeftOut("its target"))]
    pub victim: String,
    /// How near it must be to swing, in metres. The default is 1.5.
    #[reflect(@0.0..)]
    pub reach: f32,
    /// Passed on in the [`Hit`]. The default is 10.
    pub damage: f32,
    /// How long the swing takes, in seconds. The default is 0.5.
    #[reflect(@0.0..)]
    pub swing: f32,
    /// How fast to go, in metres a second. Left out, it is the [`Mover`]'s own.
    #[reflect(@0.0.., @LeftOut("its own"))]
    pub speed: Option<f32>,
    /// The animation to play from the start of the swing. The run then lasts until its end.
    pub animation: String,
    /// The swing that is under way.
    #[reflect(@ActionProgress)]
    blow: Option<Blow>,
}

#[derive(Reflect, Clone, Copy, Debug)]
struct Blow {
    victim: Entity,
    /// When it began, in seconds from the start of the run.
    began_at: f32,
    /// When it lands, in seconds from the start of the run.
    lands_at: f32,
    /// Whether it hit, once it has landed.
    has_hit: Option<bool>,
}

impl Attack {
    /// The victim, from the start of the swing. A game can turn the bot to face it.
    pub fn swinging_at(&self) -> Option<Entity> {
        Some(self.blow?.victim)
    }

    pub(crate) fn cue(&self) -> Option<ClipCue<'_>> {
        Some(ClipCue { clip: &self.animation, since: self.blow?.began_at })
    }
}

impl Default for Attack {
    fn default() -> Self {
        Self {
            victim: String::new(),
            reach: 1.5,
            damage: 10.0,
            swing: 0.5,
            speed: None,
            animation: String::new(),
            blow: None,
        }
    }
}

/// Triggered on the victim of an [`Attack`]. What damage does is up to the game's observer.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// The victim.
    pub entity: Entity,
    /// The bot that struck.
    pub attacker: Entity,
    /// The attack's `damage`.
    pub damage: f32,
}

pub(super) fn attack<T: SystemParam + 'static>(
    mut commands: Commands,
    terrain: StaticSystemParam<T>,
    whereabouts: Whereabouts,
    mut bots: Query<(Entity, &mut Attack, &mut Run<Attack>, &mut Mover, Option<&ClipLengths>)>,
    mut hits: Local<Vec<(u64, Hit)>>,
) where
    for<'w, 's> SystemParamItem<'w, 's, T>: Terrain,
{
    for (bot, mut action, mut run, mut mover, clips) in &mut bots {
        let Some(here) = whereabouts.position(bot) else { continue };
        let is_clear =
            |victim: Entity, there: Vec3| terrain.can_see(SightLine::new(bot, here, victim, there));
        let Some(mut blow) = action.blow else {
            let Some((there, Some(victim))) = whereabouts.find_for(&run, &action.victim) else {
                run.fail();
                continue;
            };
            // With a wall in between, it goes on toward its victim.
            let is_blocked = mover.least_distance(here, there) <= action.reach && !is_clear(victim, there);
            let within = if is_blocked { 0.0 } else { action.reach };
            match mover.approach(here, there, within, action.speed) {
                Approach::Moving => {}
                Approach::Unreachable => run.fail(),
                Approach::Arrived => {
                    let began_at = run.elapsed().as_secs_f32();
                    action.blow =
                        Some(Blow { victim, began_at, lands_at: began_at + action.swing, has_hit: None });
                    // The run ends itself after the blow lands; a hold that ended then could lose the blow.
                    run.uninterruptible_for(f32::INFINITY);
                }
            }
            continue;
        };

        if blow.has_hit.is_none() && run.has_lasted(blow.lands_at) {
            let can_be_struck = |there: Vec3| {
                mover.least_distance(here, there) <= action.reach * FOLLOW_THROUGH
                    && is_clear(blow.victim, there)
            };
            let has_hit = whereabouts.position(blow.victim).is_some_and(can_be_struck);
            if has_hit {
                hits.push((run.seed(), Hit { entity: blow.victim, attacker: bot, damage: action.damage }));
            }
            blow.has_hit = Some(has_hit);
            action.blow = Some(blow);
        }

        let clip_seconds = ClipLengths::find(clips, &action.animation, bot, &mut commands).unwrap_or(0.0);
        match blow.has_hit.filter(|_| run.has_lasted(blow.began_at + clip_seconds)) {
            Some(true) => run.succeed(),
            Some(false) => run.fail(),
            None => {}
        }
    }

    // A query's order is not the same after a rollback.
    hits.sort_by_key(|(seed, _)| *seed);
    for (_, hit) in hits.drain(..) {
        commands.trigger(hit);
    }
}
