//! Putting a map's walls, player, bots and medkits into the world.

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
use crate::games::grid_game::{BotStats, Setup, on_floor, placed};

const WALKING_SPEED: f32 = 2.0;

/// The run that is under way.
#[derive(Resource)]
pub struct ArenaRun {
    pub map: ArenaMap,
    pub setup: Setup,
    pub clock: Time,
    /// In the map's order, which unlike the order of a query is the same in every run.
    pub bots: Vec<Entity>,
    pub medkits: Vec<Entity>,
    pub player: Entity,
    pub brains: Vec<Handle<BrainFile>>,
}

/// One of the map's bots, alive or dead.
#[derive(Component)]
pub struct ArenaBot {
    /// The position among the map's bots of the one that it is, or is a copy of.
    pub cast: usize,
    /// And of the one whose place it takes, which is the same unless rivals are rotated.
    pub role: usize,
    pub home: Vec3,
    pub seed: u64,
}

fn load_brains(world: &World, map: &ArenaMap) -> Vec<Handle<BrainFile>> {
    map.bots
        .iter()
        .map(|role| world.resource::<AssetServer>().load(std::path::PathBuf::from(&role.brain)))
        .collect()
}

fn personality_of(role: &BotSpec) -> Personality {
    let mut personality = Personality::default();
    role.modifiers.iter().for_each(|(node, modifier)| personality.set_modifier(node, *modifier));
    personality
}

/// Goes on with the run under a map of the same layout, giving each bot its brain and modifiers.
pub fn update_brains(world: &mut World, map: ArenaMap) {
    let brains = load_brains(world, &map);
    world.resource_scope(|world, mut arena: Mut<ArenaRun>| {
        let mut bots = world.query::<(&ArenaBot, Option<&mut Bot>, Option<&mut Dead>)>();
        for (actor, alive, dead) in bots.iter_mut(world) {
            let Some(bot) = alive.map(Mut::into_inner).or(dead.map(|dead| &mut dead.into_inner().bot)) else {
                continue;
            };
            let old = &arena.map.bots[actor.cast];
            let new = &map.bots[actor.cast];
            if old.brain != new.brain {
                bot.set_brain(brains[actor.cast].clone());
            }
            if (&old.brain, &old.modifiers) != (&new.brain, &new.modifiers) {
                *bot.personality_mut() = personality_of(new);
            }
        }
        arena.map = map;
        arena.brains = brains;
    });
}

/// Clears away any earlier run, and starts a new one.
pub fn start_run(world: &mut World, map: ArenaMap, setup: Setup) {
    // Loaded before the old handles drop, so that a restart does not read the files again.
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
    // A bot's own chance goes with it into another's place.
    let seeds: Vec<u64> = crowd.bots.iter().map(|_| chance.u64(..)).collect();
    let rivals = map.rivals();
    let spawn = |(number, (position, mut role)): (usize, (usize, BotSpec))| {
        let moved_in = rivals
            .iter()
            .position(|rival| *rival == number)
            .map(|seat| rivals[(seat + setup.rotation) % rivals.len()]);
        let cast = moved_in.unwrap_or(position);
        let seed = seeds[moved_in.unwrap_or(number)];
        role.name = moved_in.map_or(role.name, |cast| map.bots[cast].name.clone());
        let mut bot = Bot::new(brains[cast].clone()).with_seed(seed);
        *bot.personality_mut() = personality_of(&map.bots[cast]);
        let first = chance.usize(..role.patrol.len().max(1));
        role.patrol.rotate_left(first);
        let body = (placed(role.at), GridWalker::default(), Mover::new(WALKING_SPEED), Health(FULL_HEALTH));
        let senses = (Sight::new(10.0, 130.0), Hearing::new(8.0), Memory::fading_over(6.0), everyone.clone());
        let route = PatrolRoute::new(role.patrol.into_iter().map(on_floor));
        let actor = ArenaBot { cast, role: position, home: on_floor(role.at), seed };
        world
            .spawn((
                Name::new(role.name),
                actor,
                bot,
                body,
                senses,
                route,
                BotStats::default(),
                ReactionTimes::default(),
            ))
            .id()
    };
    let bots = crowd.bots.into_iter().enumerate().map(spawn).collect();

    world.insert_resource(GridTerrain::on_xy((*map.grid).clone()));
    world.insert_resource(Script::new(chance));
    world.insert_resource(ArenaControls::default());
    world.insert_resource(ArenaLog::default());
    world.insert_resource(ArenaRun { map, setup, clock: Time::default(), bots, medkits, player, brains });
}
