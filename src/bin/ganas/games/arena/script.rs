//! The scripted player, who provokes each behaviour in turn and says what to watch for.
//!
//! It does only what a human could: it walks, shoots and changes size.

use bevy::{ecs::query::QueryData, prelude::*};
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
use crate::games::ordering::least_by;

/// A cue that has not finished after this long is dropped, since an edited brain may never let it finish.
const GIVE_UP_SECONDS: f32 = 20.0;
/// The player shoots from no further than this.
const SHOOTING_DISTANCE: f32 = 9.5;
/// The player keeps at least this far from a bot that it does not want to frighten.
const SAFE_DISTANCE: f32 = 7.5;
/// The player comes this near to a bot that it approaches.
const CLOSE_DISTANCE: f32 = 3.0;

/// One line of a map's script.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cue {
    pub act: Act,
    /// A caption, which stays up until the next.
    #[serde(default)]
    pub say: Option<String>,
}

/// What the player does in a cue. A name means the nearest of the map's bot of that name and its copies.
#[derive(Clone, Deserialize)]
pub enum Act {
    Wait(f32),
    Size(f32),
    /// Roams for some seconds, and shoots at whichever bot it notices.
    Hunt(f32),
    /// Stands in front of the bot, until it flees or has seen the player for a while.
    Approach(String),
    /// Hits the bot once, from a distance.
    Shoot(String),
    /// Backs off until the bot is no longer near.
    Retreat(String),
    /// Keeps out of the bot's way until it is patrolling again.
    Watch(String),
}

impl Act {
    /// Returns the name of the bot that this act is directed at, if any.
    pub fn bot_name(&self) -> Option<&str> {
        match self {
            Self::Wait(_) | Self::Size(_) | Self::Hunt(_) => None,
            Self::Approach(name) | Self::Shoot(name) | Self::Retreat(name) | Self::Watch(name) => Some(name),
        }
    }
}

/// How far the scripted player has got.
#[derive(Resource, Clone)]
pub struct Script {
    /// Whether a human has taken over.
    pub is_stopped: bool,
    pub caption: String,
    /// The bot that the current cue is directed at, or that the last such cue was.
    pub subject: Option<Entity>,
    cue_index: usize,
    /// This is `None` until the cue has begun.
    seconds_in_cue: Option<f32>,
    /// For how long the condition that the cue waits for has held.
    seconds_held: f32,
    /// A small random delay for each cue, so that runs with different seeds diverge.
    extra_delay: f32,
    hunt: Hunt,
    rng: Rng,
}

/// What the scripted player can see of a living bot.
#[derive(QueryData)]
pub struct ObservedBot {
    entity: Entity,
    arena_bot: &'static ArenaBot,
    transform: &'static Transform,
    facing: &'static Facing,
    memory: &'static Memory,
    mover: &'static Mover,
    is_patrolling: Has<Patrol>,
    is_fleeing: Has<RunAway>,
}

type ObservedBots<'w, 's> = Query<'w, 's, ObservedBot, (With<Bot>, Without<ArenaPlayer>)>;

/// The player's surroundings in one step.
struct Surroundings<'a, 'w, 's> {
    here: Vec3,
    step_seconds: f32,
    arena: &'a ArenaRun,
    terrain: &'a GridTerrain,
    bots: &'a ObservedBots<'w, 's>,
}

impl Surroundings<'_, '_, '_> {
    /// Returns a point to back off to, if `spot` is too near.
    fn away_from(&self, spot: Vec3) -> Option<Vec3> {
        if spot.distance(self.here) >= SAFE_DISTANCE {
            return None;
        }
        self.terrain.point_away(self.here, spot, SAFE_DISTANCE)
    }

    /// Returns `current` if it is in the place of the map's bot `name`, or else the nearest bot that is.
    fn find_subject(&self, name: &str, current: Option<Entity>) -> Option<Entity> {
        let is_a_match = |bot: &ObservedBotItem| self.arena.map.bots[bot.arena_bot.place].name == name;
        if self.bots.iter_many(current).any(|bot| is_a_match(&bot)) {
            return current;
        }
        let matches = self.bots.iter_many(&self.arena.bots).filter(is_a_match);
        let nearest = least_by(matches, |bot| bot.transform.translation.distance(self.here))?;
        Some(nearest.entity)
    }
}

/// The result of one step of a cue.
enum CueStep {
    /// The cue goes on. The player walks to the point, or stands still if there is none.
    Continue(Option<Vec3>),
    Done,
}

impl CueStep {
    fn new(is_done: bool, destination: Option<Vec3>) -> Self {
        if is_done { Self::Done } else { Self::Continue(destination) }
    }
}

impl Script {
    pub fn new(rng: Rng) -> Self {
        Self {
            is_stopped: false,
            caption: String::new(),
            subject: None,
            cue_index: 0,
            seconds_in_cue: None,
            seconds_held: 0.0,
            extra_delay: 0.0,
            hunt: Hunt::default(),
            rng,
        }
    }

    fn begin_cue(&mut self, cue: &Cue, around: &Surroundings, journal: &mut ArenaLog) {
        self.seconds_held = 0.0;
        self.extra_delay = self.rng.f32() * 0.5;
        if let Some(name) = cue.act.bot_name() {
            self.subject = around.find_subject(name, self.subject);
        }
        if let Some(caption) = &cue.say {
            self.caption.clone_from(caption);
            journal.note(Event::Caption { text: caption.clone() });
        }
    }

    /// Counts the time for which `condition` holds, and returns whether that has reached `seconds`.
    fn has_held(&mut self, condition: bool, seconds: f32, around: &Surroundings) -> bool {
        if !condition {
            return false;
        }
        self.seconds_held += around.step_seconds;
        self.seconds_held >= seconds + self.extra_delay
    }

    /// Carries out one step of an act that has lasted `seconds`.
    fn step(
        &mut self,
        act: &Act,
        seconds: f32,
        around: &Surroundings,
        controls: &mut ArenaControls,
    ) -> CueStep {
        let subject = self.subject.and_then(|bot| around.bots.get(bot).ok());
        match (act, subject) {
            (Act::Wait(length), _) => CueStep::new(self.has_held(true, *length, around), None),
            (Act::Size(size), _) => {
                let has_pending_resize = controls.size.replace(*size).is_some();
                CueStep::new(!has_pending_resize, None)
            }
            (Act::Hunt(length), _) => CueStep::new(seconds >= *length, self.hunt(around, controls)),
            (_, None) => CueStep::Done,
            _ if seconds > GIVE_UP_SECONDS => CueStep::Done,
            (Act::Approach(_), Some(bot)) => self.approach(&bot, around),
            (Act::Shoot(_), Some(bot)) => self.shoot(&bot, around, controls),
            (Act::Retreat(_), Some(bot)) => {
                let destination = around.away_from(bot.transform.translation);
                CueStep::new(destination.is_none(), destination)
            }
            (Act::Watch(_), Some(bot)) => self.watch(&bot, around),
        }
    }

    fn hunt(&mut self, around: &Surroundings, controls: &mut ArenaControls) -> Option<Vec3> {
        let as_prey = |bot: ObservedBotItem| Prey {
            entity: bot.entity,
            at: bot.transform.translation,
            is_moving: bot.mover.destination().is_some(),
        };
        let prey: Vec<Prey> = around.bots.iter().map(as_prey).collect();
        self.hunt.step(around.here, &prey, around.terrain, around.step_seconds, &mut self.rng, controls)
    }

    fn approach(&mut self, bot: &ObservedBotItem, around: &Surroundings) -> CueStep {
        let there = bot.transform.translation;
        let in_front = there + bot.facing.0 * (CLOSE_DISTANCE - 0.5);
        let destination = if around.terrain.is_visible(there, in_front) { in_front } else { there };
        let is_face_to_face = bot.memory.sees(PLAYER) && there.distance(around.here) < CLOSE_DISTANCE;
        let is_done = bot.is_fleeing || self.has_held(is_face_to_face, 2.0, around);
        CueStep::new(is_done, Some(destination))
    }

    fn shoot(
        &mut self,
        bot: &ObservedBotItem,
        around: &Surroundings,
        controls: &mut ArenaControls,
    ) -> CueStep {
        let there = bot.transform.translation;
        let distance = there.distance(around.here);
        let everyone = around.bots.iter().map(|other| (other.entity, other.transform.translation.xy()));
        let shot = line_of_fire(around.terrain.grid(), around.here.xy(), there.xy(), everyone);
        let is_lined_up = shot.hit == Some(bot.entity) && distance <= SHOOTING_DISTANCE;
        if self.has_held(is_lined_up && !bot.is_fleeing, 0.2, around) {
            // A shot that a human has already asked for takes precedence.
            controls.shoot_at.get_or_insert(there.xy());
            return CueStep::Done;
        }
        let keeps_away = is_lined_up || bot.is_fleeing || distance < SAFE_DISTANCE;
        CueStep::Continue(if keeps_away { around.away_from(there) } else { Some(there) })
    }

    fn watch(&mut self, bot: &ObservedBotItem, around: &Surroundings) -> CueStep {
        let bot_destination = if bot.is_fleeing { None } else { bot.mover.destination() };
        let destination =
            around.away_from(bot.transform.translation).or_else(|| around.away_from(bot_destination?));
        CueStep::new(self.has_held(bot.is_patrolling, 1.0, around), destination)
    }
}

#[expect(clippy::too_many_arguments, reason = "a system's parameters are its access to the world")]
pub fn perform(
    time: Res<Time>,
    arena: Res<ArenaRun>,
    terrain: Res<GridTerrain>,
    mut script: ResMut<Script>,
    mut controls: ResMut<ArenaControls>,
    mut journal: ResMut<ArenaLog>,
    player: Single<(&Transform, &mut Mover), With<ArenaPlayer>>,
    bots: ObservedBots,
) {
    let (transform, mut mover) = player.into_inner();
    let cues = &arena.map.script;
    let Some(cue) = cues.get(script.cue_index).filter(|_| !script.is_stopped) else {
        mover.stop();
        return;
    };
    let here = transform.translation;
    let around =
        Surroundings { here, step_seconds: time.delta_secs(), arena: &arena, terrain: &terrain, bots: &bots };
    if script.seconds_in_cue.is_none() {
        script.begin_cue(cue, &around, &mut journal);
    }

    let seconds = script.seconds_in_cue.unwrap_or(0.0) + time.delta_secs();
    script.seconds_in_cue = Some(seconds);
    match script.step(&cue.act, seconds, &around, &mut controls) {
        CueStep::Continue(Some(destination)) => {
            mover.approach(here, destination, 0.2, None);
        }
        CueStep::Continue(None) => mover.stop(),
        CueStep::Done => {
            mover.stop();
            script.seconds_in_cue = None;
            script.cue_index = (script.cue_index + 1) % cues.len();
        }
    }
}
