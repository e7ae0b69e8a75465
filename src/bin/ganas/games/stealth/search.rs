//! Looking for an intruder, and raising the alarm.

use std::f32::consts::TAU;

use bevy::prelude::*;
use fastrand::Rng;
use ganas::prelude::*;

use super::{ALARM, FOOTSTEPS, GUNSHOT, MEMORY_SECONDS, PLAYER, SOLDIER, config::Attributes};
use crate::games::roster::Roster;

const SEARCH_METRES: f32 = 7.0;
/// The search starts again when the lead moves this far.
const NEW_LEAD_METRES: f32 = 2.5;
const TURN_SECONDS: f32 = 1.2;

/// The action `search`: goes to where something was last sensed or reported, looks round there and at some
/// places nearby, and then forgets it. A more intelligent bot tries more places, and is better at
/// choosing ones that it has not yet seen.
#[derive(Component, Reflect, Default)]
pub struct Search {
    around: String,
    #[reflect(@0.0..)]
    speed: Option<f32>,
    /// The position that the search is centred on.
    #[reflect(ignore)]
    lead: Option<Vec3>,
    /// The places tried so far, ending with the current one.
    #[reflect(ignore)]
    places: Vec<Vec3>,
    #[reflect(ignore)]
    seconds_turning: f32,
}

impl Search {
    fn next_place(&self, terrain: &GridTerrain, intelligence: f32, seed: u64) -> Option<Vec3> {
        let lead = self.lead?;
        let max_extra_places = 1 + (3.0 * intelligence) as usize;
        if self.places.len() > max_extra_places {
            return None;
        }
        let mut rng = Rng::with_seed(seed.wrapping_add(self.places.len() as u64));
        let tries = 1 + (11.0 * intelligence) as u32;
        let candidates = (0..tries).filter_map(|_| terrain.point_near(lead, SEARCH_METRES, rng.u64(..)));
        let is_seen = |point: Vec3| self.places.iter().any(|place| terrain.is_visible(*place, point));
        // Unseen points come first, and among them the nearest to the lead.
        candidates.min_by_key(|point| (is_seen(*point), point.distance(lead).to_bits()))
    }

    fn follow_lead(&mut self, lead: Vec3) {
        if self.lead.is_none_or(|old| old.distance(lead) > NEW_LEAD_METRES) {
            self.lead = Some(lead);
            self.places = vec![lead];
            self.seconds_turning = 0.0;
        }
    }
}

fn turn(facing: &mut Facing, radians: f32) {
    let (sine, cosine) = libm::sincosf(radians);
    let direction = Vec2::new(cosine, sine).rotate(facing.0.xy());
    facing.0 = Dir3::new(direction.extend(0.0)).unwrap_or(facing.0);
}

/// Removes a kind of thing from a bot's memory, and the topic of the same name from its inbox.
fn forget(bot: Entity, kind: String) -> impl Command<Out = ()> {
    move |world: &mut World| {
        if let Some(mut memory) = world.get_mut::<Memory>(bot) {
            memory.forget(&kind);
        }
        if let Some(mut inbox) = world.get_mut::<Inbox>(bot) {
            inbox.forget(&kind);
        }
    }
}

pub fn search(
    mut commands: Commands,
    time: Res<Time>,
    terrain: Res<GridTerrain>,
    whereabouts: Whereabouts,
    mut bots: Query<(
        Entity,
        &mut Search,
        &mut Run<Search>,
        &Transform,
        &mut Mover,
        &mut Facing,
        &Attributes,
    )>,
) {
    for (bot, mut action, mut run, transform, mut mover, mut facing, attributes) in &mut bots {
        if let Some((lead, _)) = whereabouts.find(bot, run.target(), &action.around) {
            action.follow_lead(lead);
        }
        let here = transform.translation;
        let approach = action.places.last().map(|place| mover.approach(here, *place, 1.0, action.speed));
        if approach == Some(Approach::Moving) {
            continue;
        }

        let has_arrived = approach == Some(Approach::Arrived);
        if has_arrived && action.seconds_turning < TURN_SECONDS {
            action.seconds_turning += time.delta_secs();
            turn(&mut facing, TAU * time.delta_secs() / TURN_SECONDS);
        } else if let Some(place) = action.next_place(&terrain, attributes.intelligence, run.seed()) {
            action.places.push(place);
            action.seconds_turning = 0.0;
        } else {
            commands.queue(forget(bot, action.around.clone()));
            if has_arrived { run.succeed() } else { run.fail() }
        }
    }
}

/// The action `look_around`: stands and faces the freshest noise, and then forgets all noises.
#[derive(Component, Reflect)]
pub struct LookAround {
    #[reflect(@0.0..)]
    seconds: f32,
}

impl Default for LookAround {
    fn default() -> Self {
        Self { seconds: 3.0 }
    }
}

pub fn look_around(
    mut bots: Query<(&LookAround, &mut Run<LookAround>, &Transform, &mut Memory, &mut Facing)>,
) {
    const NOISES: [&str; 2] = [GUNSHOT, FOOTSTEPS];
    for (action, mut run, transform, mut memory, mut facing) in &mut bots {
        let noises = NOISES.into_iter().flat_map(|kind| memory.recall(kind));
        // The position breaks ties, which would otherwise depend on the order of entities.
        let freshest = noises.max_by_key(|noise| (noise.strength().to_bits(), noise.position().x.to_bits()));
        if let Some(noise) = freshest {
            facing.0 = Dir3::new(noise.position() - transform.translation).unwrap_or(facing.0);
        }
        if run.has_lasted(action.seconds) {
            for kind in NOISES {
                memory.forget(kind);
            }
            run.succeed();
        }
    }
}

/// The instant action `raise_alarm`: tells the soldiers where the bot last saw an intruder.
pub fn raise_alarm(
    In(call): In<Call>,
    whereabouts: Whereabouts,
    mut outbox: ResMut<Outbox>,
    mut roster: ResMut<Roster>,
    names: Query<&Name>,
) -> bool {
    let Some((at, _)) = whereabouts.find(call.bot, None, PLAYER) else { return false };
    let Ok(name) = names.get(call.bot) else { return false };
    outbox.send_to_group(Group::new(SOLDIER), BotMessage::new(ALARM).about(at).fading_over(MEMORY_SECONDS));
    roster.note("alarm", name);
    true
}
