//! The scripted player, who provokes each behaviour in turn and says what to watch for.
//!
//! It does only what a person could: it walks, shoots and changes size.

use bevy::prelude::*;
use fastrand::Rng;
use ganas::prelude::*;
use serde::Deserialize;

use super::{
    ArenaRun,
    hunt::{Hunt, Prey},
    journal::{ArenaLog, Event},
    player::{ArenaControls, ArenaPlayer, PLAYER, line_of_fire},
    stage::ArenaBot,
};

/// A cue that has not come off by now is dropped: the brains may have been edited so that it cannot.
const GIVE_UP_SECONDS: f32 = 20.0;
/// Near enough to shoot from, and too far to frighten.
const SHOOTING_DISTANCE: f32 = 9.5;
const POLITE_DISTANCE: f32 = 7.5;
const FACE_TO_FACE: f32 = 3.0;

/// One line of a map's script.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cue {
    pub act: Act,
    /// A caption, which stays up until the next.
    #[serde(default)]
    pub say: Option<String>,
}

/// A name is that of a bot of the map, and means the nearest of that bot and its copies.
#[derive(Clone, Deserialize)]
pub enum Act {
    Wait(f32),
    Size(f32),
    /// Prowls for some seconds, and shoots at whichever bot it notices.
    Hunt(f32),
    /// Stands in its way, until it flees or has had a good look.
    Approach(String),
    /// Hits it once, from a distance.
    Shoot(String),
    /// Backs off until it is no longer near.
    Retreat(String),
    /// Keeps out of its way until it is patrolling again.
    Watch(String),
}

impl Act {
    pub fn role(&self) -> Option<&str> {
        match self {
            Self::Wait(_) | Self::Size(_) | Self::Hunt(_) => None,
            Self::Approach(role) | Self::Shoot(role) | Self::Retreat(role) | Self::Watch(role) => Some(role),
        }
    }
}

#[derive(Resource)]
pub struct Script {
    /// A person has taken over.
    pub is_stopped: bool,
    pub caption: String,
    /// The bot that the script is busy with, or last was.
    pub subject: Option<Entity>,
    cue: usize,
    /// `None` until the cue has begun.
    seconds_in_cue: Option<f32>,
    /// How long what the cue waits for has been so.
    seconds_fulfilled: f32,
    /// A little delay for each cue, so that no two seeds go alike.
    hesitation: f32,
    hunt: Hunt,
    chance: Rng,
}

impl Script {
    pub fn new(chance: Rng) -> Self {
        let (caption, seconds_fulfilled, hesitation) = Default::default();
        Self {
            is_stopped: false,
            caption,
            subject: None,
            cue: 0,
            seconds_in_cue: None,
            seconds_fulfilled,
            hesitation,
            hunt: Hunt::default(),
            chance,
        }
    }

    /// Counts time while `condition` holds, and says whether there has been enough.
    fn has_held(&mut self, condition: bool, seconds: f32, time: &Time) -> bool {
        self.seconds_fulfilled += if condition { time.delta_secs() } else { 0.0 };
        condition && self.seconds_fulfilled >= seconds + self.hesitation
    }
}

type Watched = (
    Entity,
    &'static ArenaBot,
    &'static Transform,
    &'static Facing,
    &'static Memory,
    &'static Mover,
    Has<Patrol>,
    Has<RunAway>,
);

pub fn perform(
    (time, arena, terrain): (Res<Time>, Res<ArenaRun>, Res<GridTerrain>),
    (mut script, mut controls, mut journal): (ResMut<Script>, ResMut<ArenaControls>, ResMut<ArenaLog>),
    player: Single<(&Transform, &mut Mover), With<ArenaPlayer>>,
    bots: Query<Watched, (With<Bot>, Without<ArenaPlayer>)>,
) {
    let (transform, mut legs) = player.into_inner();
    let here = transform.translation;
    let Some(cue) = arena.map.script.get(script.cue).filter(|_| !script.is_stopped) else {
        return legs.stop();
    };
    if script.seconds_in_cue.is_none() {
        script.seconds_fulfilled = 0.0;
        script.hesitation = script.chance.f32() * 0.5;
        if let Some(role) = cue.act.role() {
            let plays_it =
                |bot: &Entity| bots.get(*bot).is_ok_and(|bot| arena.map.bots[bot.1.role].name == role);
            let distance = |bot: &Entity| bots.get(*bot).map_or(0.0, |bot| bot.2.translation.distance(here));
            let nearest = || {
                arena.bots.iter().copied().filter(plays_it).min_by(|a, b| distance(a).total_cmp(&distance(b)))
            };
            script.subject = script.subject.filter(plays_it).or_else(nearest);
        }
        if let Some(caption) = &cue.say {
            script.caption.clone_from(caption);
            journal.note(Event::Caption { text: caption.clone() });
        }
    }
    let seconds = script.seconds_in_cue.unwrap_or(0.0) + time.delta_secs();

    let mut heading = None;
    let is_done = match (&cue.act, script.subject.and_then(|bot| bots.get(bot).ok())) {
        (Act::Wait(length), _) => script.has_held(true, *length, &time),
        (Act::Size(size), _) => controls.size.replace(*size).is_none(),
        (Act::Hunt(length), _) => {
            let prey = bots.iter().map(|bot| Prey {
                entity: bot.0,
                at: bot.2.translation,
                is_moving: bot.5.destination().is_some(),
            });
            let Script { hunt, chance, .. } = &mut *script;
            heading = hunt.step(
                here,
                &prey.collect::<Vec<_>>(),
                &terrain,
                time.delta_secs(),
                chance,
                &mut controls,
            );
            seconds >= *length
        }
        (_, None) => true,
        _ if seconds > GIVE_UP_SECONDS => true,
        (act, Some((bot, _, place, facing, memory, mover, is_patrolling, is_fleeing))) => {
            let there = place.translation;
            let distance = place.translation.distance(here);
            let away_from = |spot: Vec3| {
                (spot.distance(here) < POLITE_DISTANCE)
                    .then(|| terrain.point_away(here, spot, POLITE_DISTANCE))
                    .flatten()
            };
            match act {
                Act::Approach(_) => {
                    let in_front = there + facing.0 * (FACE_TO_FACE - 0.5);
                    heading = Some(if terrain.is_visible(there, in_front) { in_front } else { there });
                    is_fleeing || script.has_held(memory.sees(PLAYER) && distance < FACE_TO_FACE, 2.0, &time)
                }
                Act::Shoot(_) => {
                    let everyone = bots.iter().map(|bot| (bot.0, bot.2.translation.xy()));
                    let (_, hit) = line_of_fire(terrain.grid(), here.xy(), there.xy(), everyone);
                    let is_lined_up = hit == Some(bot) && distance <= SHOOTING_DISTANCE;
                    heading = if is_lined_up || is_fleeing || distance < POLITE_DISTANCE {
                        away_from(there)
                    } else {
                        Some(there)
                    };
                    let fires = script.has_held(is_lined_up && !is_fleeing, 0.2, &time);
                    controls.shoot_at = controls.shoot_at.or(fires.then_some(there.xy()));
                    fires
                }
                Act::Retreat(_) => {
                    heading = away_from(there);
                    heading.is_none()
                }
                _ => {
                    heading =
                        away_from(there).or_else(|| away_from(mover.destination().filter(|_| !is_fleeing)?));
                    script.has_held(is_patrolling, 1.0, &time)
                }
            }
        }
    };
    match heading.filter(|_| !is_done) {
        Some(to) => _ = legs.approach(here, to, 0.2, None),
        None => legs.stop(),
    }
    script.seconds_in_cue = (!is_done).then_some(seconds);
    script.cue = (script.cue + usize::from(is_done)) % arena.map.script.len();
}
