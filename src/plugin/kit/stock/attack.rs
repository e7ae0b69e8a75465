//! Closing in and striking.

use bevy::prelude::*;

use super::whereabouts::Whereabouts;
use crate::plugin::{
    actions::run::Run,
    kit::mover::{Approach, Mover},
};

/// A victim that has stepped back during the swing is still hit, up to this many times the reach.
const FOLLOW_THROUGH: f32 = 1.5;

/// The action `attack`. It gets within reach, swings without being interrupted, and triggers a
/// [`Hit`]. It fails if there is no victim or no way to it, or if the swing misses.
#[derive(Component, Reflect, Debug)]
#[require(Mover)]
#[non_exhaustive]
pub struct Attack {
    /// Whom to attack, as [`Whereabouts::find`] reads it. Left out, it is the node's target.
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
    #[reflect(@0.0..)]
    pub speed: Option<f32>,
    /// The swing that is under way.
    #[reflect(ignore)]
    blow: Option<Blow>,
}

#[derive(Clone, Copy, Debug)]
struct Blow {
    victim: Entity,
    /// When it lands, in seconds from the start of the run.
    lands_at: f32,
}

impl Default for Attack {
    fn default() -> Self {
        Self { victim: String::new(), reach: 1.5, damage: 10.0, swing: 0.5, speed: None, blow: None }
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

pub(super) fn attack(
    mut commands: Commands,
    whereabouts: Whereabouts,
    mut bots: Query<(Entity, &mut Attack, &mut Run<Attack>, &Transform, &mut Mover)>,
) {
    for (bot, mut action, mut run, transform, mut mover) in &mut bots {
        let here = transform.translation;
        if let Some(Blow { victim, lands_at }) = action.blow {
            if !run.has_lasted(lands_at) {
                continue;
            }
            let is_in_reach = |there: Vec3| here.distance(there) <= action.reach * FOLLOW_THROUGH;
            if whereabouts.position(victim).is_some_and(is_in_reach) {
                commands.trigger(Hit { entity: victim, attacker: bot, damage: action.damage });
                run.succeed();
            } else {
                run.fail();
            }
        } else if let Some((there, Some(victim))) = whereabouts.find(bot, run.target(), &action.victim) {
            match mover.approach(here, there, action.reach, action.speed) {
                Approach::Moving => {}
                Approach::Unreachable => run.fail(),
                Approach::Arrived => {
                    action.blow = Some(Blow { victim, lands_at: run.elapsed().as_secs_f32() + action.swing });
                    // The run ends itself when the blow lands; a hold that ended then could lose the blow.
                    run.uninterruptible_for(f32::INFINITY);
                }
            }
        } else {
            run.fail();
        }
    }
}
