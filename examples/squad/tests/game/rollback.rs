//! bevy_ggrs's sync test, which rolls back in every frame and compares checksums.

use std::{
    collections::BTreeSet,
    hash::{BuildHasher, Hash},
};

use bevy::{ecs::entity::EntityHashMap, platform::hash::FixedHasher};
use bevy_ggrs::{
    LoadWorld, LoadWorldSystems, LocalInputs, RollbackEntityMap, RollbackFrameCount, SaveWorld,
    SaveWorldSystems, SyncTestMismatch, prelude::*,
};
use bevy_landmass::Landmass3dPlugin;

use super::*;

type Config = GgrsConfig<u8>;

const BRAIN: &str = r#"(
    inputs: {"wolf": ()},
    root: ReactiveSelector([
        Named("flee", Guard(when: Above("wolf", 0.5), child: Action(name: "run_away", with: {"from": "wolf"}))),
        Named("roam", Loop(Sequence([Action("wander"), Wait(0.2)]))),
    ]),
)"#;

/// The bots' state, as a resource that bevy_ggrs rolls back.
#[derive(Resource, Clone)]
struct BotSnapshot(SavedBots);

fn save_bots(world: &mut World) {
    let saved = SavedBots::of(world);
    world.insert_resource(BotSnapshot(saved));
}

fn load_bots(world: &mut World) -> Result {
    let saved = world.resource::<BotSnapshot>().0.clone();
    let respawned: EntityHashMap<Entity> = world.resource::<RollbackEntityMap>().iter().collect();
    Ok(saved.restore(world, |old| Some(respawned.get(&old).copied().unwrap_or(old)))?)
}

fn roll_back_bots(app: &mut App) {
    app.rollback_resource_with_clone::<BotSnapshot>()
        .add_systems(SaveWorld, save_bots.before(SaveWorldSystems::Checksum))
        .add_systems(LoadWorld, load_bots.after(LoadWorldSystems::Mapping));
}

fn hash_of(value: impl Hash) -> u64 {
    FixedHasher.hash_one(value)
}

#[derive(Resource, Default)]
struct Mismatches(usize);

struct SyncTest {
    mismatches: usize,
    frames: i32,
    activities: BTreeSet<String>,
}

fn sync_test(add_rollback: fn(&mut App)) -> SyncTest {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), TransformPlugin, Landmass3dPlugin::default()))
        .add_plugins((GgrsPlugin::<Config>::default(), GanasPlugin::new(GgrsSchedule)))
        .add_plugins((StockPlugin::<LandmassTerrain>::default(), GanasLandmassPlugin::default()))
        .add_input("wolf", |memory: &Memory| memory.awareness("wolf"))
        .rollback_component_with_copy::<Transform>()
        .checksum_component::<Transform>(|transform| {
            hash_of(transform.translation.to_array().map(f32::to_bits))
        })
        .add_systems(ReadInputs, |mut commands: Commands| {
            commands.insert_resource(LocalInputs::<Config>([(0, 0)].into()))
        })
        .init_resource::<Mismatches>()
        .add_observer(|_: On<SyncTestMismatch>, mut mismatches: ResMut<Mismatches>| mismatches.0 += 1);
    add_rollback(&mut app);
    let mut game = TestGame::of(app);
    navmesh::spawn_navmesh(game.world());

    let brain = game.world().add_asset(BrainFile::from_text("sheep.tree.ron", BRAIN));
    for number in 0..8 {
        let kind = Noticeable::new(if number % 4 == 0 { "wolf" } else { "sheep" });
        let senses = (
            Sight::new(6.0, 200.0),
            SenseSettings::default().looking_every(5 * STEP),
            Memory::fading_over(2.0),
        );
        let bot = (Bot::new(brain.clone()).with_seed(number), Mover::new(4.0), NavmeshWalker::default());
        game.spawn_at(Vec3::new(-18.0, 0.0, 2.0 * number as f32 - 7.0), (bot, kind, senses, Rollback));
    }
    // The brain and the navmesh are ready before the session starts.
    game.play(0.1);
    let session = SessionBuilder::<Config>::new().with_num_players(1).unwrap().with_check_distance(7);
    let session = session.add_player(PlayerType::Local, 0).unwrap().start_synctest_session().unwrap();
    game.world().insert_resource(Session::SyncTest(session));

    let mut activities = BTreeSet::new();
    for _ in 0..100 {
        game.play(0.1);
        let world = game.world();
        activities
            .extend(world.query::<&Bot>().iter(world).filter_map(|bot| Some(bot.activity()?.to_owned())));
    }
    assert_eq!(game.problems(), "");
    let world = game.world();
    SyncTest {
        mismatches: world.resource::<Mismatches>().0,
        frames: world.resource::<RollbackFrameCount>().0,
        activities,
    }
}

#[test]
fn the_sync_test_passes_with_bots_that_sense_wander_flee_and_run_trees() {
    let test = sync_test(|app| {
        roll_back_bots(app);
        app.checksum_resource::<BotSnapshot>(|snapshot| hash_of(snapshot.0.to_json()));
    });
    assert_eq!(test.mismatches, 0);
    assert!(test.frames > 590, "{}", test.frames);
    assert!(test.activities.iter().any(|activity| activity.ends_with("flee")), "{:?}", test.activities);
    assert!(test.activities.iter().any(|activity| activity.ends_with("roam")), "{:?}", test.activities);
}

#[test]
fn the_sync_test_fails_if_the_bots_are_not_rolled_back() {
    assert!(sync_test(|_| {}).mismatches > 0);
}
