//! Putting a map's walls, player, bots and medkits into the world.

use std::path::PathBuf;

use bevy::prelude::*;
use fastrand::Rng;
use ganas::{controller::Personality, prelude::*};

use super::{
    ArenaMap,
    crowd::Crowd,
    health::{Dead, FULL_HEALTH, Health, Medkit},
    journal::{ArenaLog, ReactionTimes},
    map::BotSpec,
    player::{ArenaControls, ArenaPlayer, PLAYER},
    script::Script,
};
use crate::games::{
    grid_game::{BotStats, Setup, on_floor, placed},
    portable::PortableRng,
};

const WALKING_SPEED: f32 = 2.0;

/// The run that is under way.
#[derive(Resource)]
pub struct ArenaRun {
    pub map: ArenaMap,
    pub setup: Setup,
    pub clock: Time,
    /// The bots are in the map's order, which unlike the order of a query is the same in every run.
    pub bots: Vec<Entity>,
    pub medkits: Vec<Entity>,
    pub player: Entity,
    pub brains: Vec<Handle<BrainFile>>,
}

/// One of the map's bots, alive or dead.
#[derive(Component)]
pub struct ArenaBot {
    /// The index of the map's bot that this is, or is a copy of.
    pub spec: usize,
    /// The index of the map's bot whose start, patrol and cues this takes. It differs when contenders are rotated.
    pub place: usize,
    pub home: Vec3,
    pub seed: u64,
}

fn load_brains(world: &World, map: &ArenaMap) -> Vec<Handle<BrainFile>> {
    let server = world.resource::<AssetServer>();
    map.bots.iter().map(|spec| server.load(PathBuf::from(&spec.brain))).collect()
}

fn personality_of(spec: &BotSpec) -> Personality {
    let mut personality = Personality::default();
    for (node, modifier) in &spec.modifiers {
        personality.set_modifier(node, *modifier);
    }
    personality
}

/// Goes on with the run under a map of the same layout, giving each bot its brain and modifiers.
pub fn update_brains(world: &mut World, map: ArenaMap) {
    let brains = load_brains(world, &map);
    world.resource_scope(|world, mut arena: Mut<ArenaRun>| {
        let mut bots = world.query::<(&ArenaBot, Option<&mut Bot>, Option<&mut Dead>)>();
        for (arena_bot, alive, dead) in bots.iter_mut(world) {
            let bot = match (alive, dead) {
                (Some(bot), _) => bot.into_inner(),
                (None, Some(dead)) => &mut dead.into_inner().bot,
                (None, None) => continue,
            };
            let old = &arena.map.bots[arena_bot.spec];
            let new = &map.bots[arena_bot.spec];
            if old.brain != new.brain {
                bot.set_brain(brains[arena_bot.spec].clone());
            }
            if old.brain != new.brain || old.modifiers != new.modifiers {
                *bot.personality_mut() = personality_of(new);
            }
        }
        arena.map = map;
        arena.brains = brains;
    });
}

/// Clears away any earlier run, and starts a new one.
pub fn start_run(world: &mut World, map: ArenaMap, setup: Setup) {
    // The brains are loaded before the old handles drop, so that a restart does not read the files again.
    let brains = load_brains(world, &map);
    start_run_with_brains(world, map, setup, brains);
}

/// Like [`start_run`], with a brain for each of the map's bots.
pub(super) fn start_run_with_brains(
    world: &mut World,
    map: ArenaMap,
    setup: Setup,
    brains: Vec<Handle<BrainFile>>,
) {
    if let Some(old) = world.remove_resource::<ArenaRun>() {
        for entity in old.bots.into_iter().chain(old.medkits).chain([old.player]) {
            world.despawn(entity);
        }
    }

    let mut chance = Rng::with_seed(setup.seed);
    let crowd = Crowd::new(&map, setup.bots, &mut chance);
    let player = world.spawn((ArenaPlayer::bundle(), placed(crowd.player))).id();
    let everyone = Group::new("bots");
    world.resource_mut::<GroupBlackboards>().get_mut(&everyone).set(PLAYER, player);
    let medkits = crowd.medkits.iter().map(|at| world.spawn((Medkit::default(), placed(*at))).id()).collect();
    // Seeds are drawn first, so that a contender keeps its own when it takes another's place.
    let seeds: Vec<u64> = crowd.bots.iter().map(|_| chance.u64(..)).collect();
    let rivals = map.rivals();

    let mut bots = Vec::new();
    for (number, (place, mut start)) in crowd.bots.into_iter().enumerate() {
        let mut arena_bot = ArenaBot { spec: place, place, home: on_floor(start.at), seed: seeds[number] };
        if let Some(position) = rivals.iter().position(|rival| *rival == number) {
            let contender = rivals[(position + setup.rotation) % rivals.len()];
            arena_bot.spec = contender;
            arena_bot.seed = seeds[contender];
            start.name.clone_from(&map.bots[contender].name);
        }
        let first_point = chance.index_below(start.patrol.len().max(1));
        start.patrol.rotate_left(first_point);

        let mut bot = Bot::new(brains[arena_bot.spec].clone()).with_seed(arena_bot.seed);
        *bot.personality_mut() = personality_of(&map.bots[arena_bot.spec]);
        bots.push(world.spawn((arena_bot, bot, body(start), everyone.clone())).id());
    }

    world.insert_resource(GridTerrain::on_xy((*map.grid).clone()));
    world.insert_resource(Script::new(chance));
    world.insert_resource(ArenaControls::default());
    world.insert_resource(ArenaLog::default());
    world.insert_resource(ArenaRun { map, setup, clock: Time::default(), bots, medkits, player, brains });
}

/// The components that every bot starts with, whatever its brain is.
fn body(start: BotSpec) -> impl Bundle {
    (
        Name::new(start.name),
        placed(start.at),
        GridWalker::default(),
        Mover::new(WALKING_SPEED),
        Health(FULL_HEALTH),
        Sight::new(10.0, 130.0),
        Hearing::new(8.0),
        Memory::fading_over(6.0),
        PatrolRoute::new(start.patrol.into_iter().map(on_floor)),
        BotStats::default(),
        ReactionTimes::default(),
    )
}
