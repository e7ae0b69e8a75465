//! Looking for an intruder, and telling the others of one.

use std::f32::consts::TAU;

use bevy::prelude::*;
use fastrand::Rng;
use ganas::prelude::*;

use super::{ALARM, MEMORY_SECONDS, PLAYER, SOLDIER, lab::Attributes};
use crate::games::roster::Roster;

const SEARCH_METRES: f32 = 7.0;
/// A lead that has moved this far is a new one.
const NEW_LEAD_METRES: f32 = 2.5;
const TURN_SECONDS: f32 = 1.2;

/// The action `search`: goes to where something was last sensed or reported, looks round there and at some
/// places nearby, and then forgets it. The more intelligent try more places, and those that they have not yet seen into.
#[derive(Component, Reflect, Default)]
pub struct Search {
    around: String,
    #[reflect(@0.0..)]
    speed: Option<f32>,
    #[reflect(ignore)]
    lead: Option<Vec3>,
    /// The last is the one in hand.
    #[reflect(ignore)]
    places: Vec<Vec3>,
    #[reflect(ignore)]
    seconds_turning: f32,
}

impl Search {
    fn next_place(&self, terrain: &GridTerrain, intelligence: f32, seed: u64) -> Option<Vec3> {
        let lead = self.lead?;
        let mut chance = Rng::with_seed(seed.wrapping_add(self.places.len() as u64));
        let ideas = (0..=(11.0 * intelligence) as u32)
            .filter_map(|_| terrain.point_near(lead, SEARCH_METRES, chance.u64(..)));
        let is_unseen = |idea: &Vec3| self.places.iter().all(|place| !terrain.is_visible(*place, *idea));
        let best = ideas.min_by_key(|idea| (!is_unseen(idea), idea.distance(lead).to_bits()));
        best.filter(|_| self.places.len() <= 1 + (3.0 * intelligence) as usize)
    }
}

fn turn(facing: &mut Facing, radians: f32) {
    let (sine, cosine) = libm::sincosf(radians);
    facing.0 = Dir3::new(Vec2::new(cosine, sine).rotate(facing.0.xy()).extend(0.0)).unwrap_or(facing.0);
}

fn forget(bot: Entity, lead: String) -> impl Command<Out = ()> {
    move |world: &mut World| {
        world.get_mut::<Memory>(bot).into_iter().for_each(|mut memory| memory.forget(&lead));
        world.get_mut::<Inbox>(bot).into_iter().for_each(|mut inbox| inbox.forget(&lead));
    }
}

pub fn search(
    mut commands: Commands,
    (time, terrain, whereabouts): (Res<Time>, Res<GridTerrain>, Whereabouts),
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
        let lead = whereabouts.find(bot, run.target(), &action.around).map(|(at, _)| at);
        if let Some(new) =
            lead.filter(|new| action.lead.is_none_or(|old| old.distance(*new) > NEW_LEAD_METRES))
        {
            action.lead = Some(new);
            action.places = vec![new];
            action.seconds_turning = 0.0;
        }
        let approach = action
            .places
            .last()
            .map(|place| mover.approach(transform.translation, *place, 1.0, action.speed));
        match approach {
            Some(Approach::Moving) => {}
            Some(Approach::Arrived) if action.seconds_turning < TURN_SECONDS => {
                action.seconds_turning += time.delta_secs();
                turn(&mut facing, TAU * time.delta_secs() / TURN_SECONDS);
            }
            _ => match action.next_place(&terrain, attributes.intelligence, run.seed()) {
                Some(place) => {
                    action.places.push(place);
                    action.seconds_turning = 0.0;
                }
                None => {
                    commands.queue(forget(bot, action.around.clone()));
                    if approach == Some(Approach::Arrived) { run.succeed() } else { run.fail() }
                }
            },
        }
    }
}

/// The action `look_around`: stands and faces the freshest noise, and then thinks no more of it.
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
    const NOISES: [&str; 2] = [super::GUNSHOT, super::FOOTSTEPS];
    for (action, mut run, transform, mut memory, mut facing) in &mut bots {
        let noises = NOISES.into_iter().flat_map(|kind| memory.recall(kind));
        let freshest = noises.max_by_key(|noise| (noise.strength().to_bits(), noise.position().x.to_bits()));
        facing.0 = freshest
            .and_then(|noise| Dir3::new(noise.position() - transform.translation).ok())
            .unwrap_or(facing.0);
        if run.has_lasted(action.seconds) {
            NOISES.into_iter().for_each(|kind| memory.forget(kind));
            run.succeed();
        }
    }
}

/// The instant action `raise_alarm`: tells the soldiers where it last saw an intruder.
pub fn raise_alarm(
    In(call): In<Call>,
    whereabouts: Whereabouts,
    (mut outbox, mut roster): (ResMut<Outbox>, ResMut<Roster>),
    names: Query<&Name>,
) -> bool {
    let Some(((at, _), name)) = whereabouts.find(call.bot, None, PLAYER).zip(names.get(call.bot).ok()) else {
        return false;
    };
    outbox.send_to_group(Group::new(SOLDIER), BotMessage::new(ALARM).about(at).fading_over(MEMORY_SECONDS));
    roster.note("alarm", name);
    true
}
