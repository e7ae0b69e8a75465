//! Bots in Bevy's scenes, and in inspectors that work by reflection.

use std::{any::TypeId, fs, thread, time::Instant};

use bevy::{
    ecs::entity::EntityHashMap,
    world_serialization::{DynamicWorld, DynamicWorldBuilder, WorldSerializationPlugin},
};

use super::*;

const BRAIN: &str = r#"(nodes: [
    (id: "wait", score: Constant(0.5), then: Action("wait")),
    (id: "patrol", score: Constant(0.4), then: Action("patrol")),
])"#;

fn game_in(folder: &tempfile::TempDir) -> TestGame {
    let assets = AssetPlugin { file_path: folder.path().to_str().unwrap().into(), ..default() };
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        assets,
        WorldSerializationPlugin,
        GanasPlugin::default(),
        GridPlugin::default(),
    ))
    .register_type::<Transform>()
    .insert_resource(GridTerrain::on_xz(Grid::from_fn(20, 20, |_, _| true)));
    TestGame::of(app)
}

/// Files load on other threads, so no number of ticks is enough.
fn wait_until(game: &mut TestGame, condition: impl Fn(&World) -> bool) {
    let start = Instant::now();
    while !condition(game.world()) {
        assert!(start.elapsed() < Duration::from_secs(30), "it never happened\n{}", game.problems());
        game.0.update();
        thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn a_bot_that_is_written_to_a_scene_loads_from_it_and_runs() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("guard.brain.ron"), BRAIN).unwrap();
    let mut level_editor = game_in(&folder);
    let bot = Bot::new(level_editor.world().load_asset("guard.brain.ron")).with_modifier("patrol", 0.2);
    let senses = (Sight::new(12.0, 360.0), Hearing::new(5.0), SenseSettings::default().only_kinds(["wolf"]));
    let movement = (Mover::new(3.0), GridWalker::new(0.4), PatrolRoute::new([Vec3::new(15.5, 0.0, 1.5)]));
    let guard =
        level_editor.spawn_at(Vec3::new(1.5, 0.0, 1.5), (bot, senses, movement, Group::new("guards")));
    let wolf = level_editor.spawn_at(Vec3::new(5.0, 0.0, 5.0), Noticeable::new("wolf"));
    let world = &*level_editor.world();
    let types = world.resource::<AppTypeRegistry>().read();
    let scene =
        DynamicWorldBuilder::from_world(world, &types).extract_entities([guard, wolf].into_iter()).build();
    fs::write(folder.path().join("level.scn.ron"), scene.serialize(&types).unwrap()).unwrap();

    let mut game = game_in(&folder);
    let scene: Handle<DynamicWorld> = game.world().load_asset("level.scn.ron");
    wait_until(&mut game, |world| world.resource::<Assets<DynamicWorld>>().contains(&scene));
    let scene = game.world().resource_mut::<Assets<DynamicWorld>>().remove(&scene).unwrap();
    let mut spawned = EntityHashMap::default();
    scene.write_to_world(game.world(), &mut spawned).unwrap();
    let guard = spawned[&guard];
    wait_until(&mut game, |world| world.get::<Bot>(guard).unwrap().activity().is_some());

    game.play(1.0);
    assert_eq!(game.world().get::<Bot>(guard).unwrap().activity(), Some("patrol"));
    assert!((game.position(guard).x - 4.5).abs() < 0.2, "{}", game.position(guard));
    assert!(game.world().get::<Memory>(guard).unwrap().sees("wolf"));
    assert_eq!(game.world().get::<Group>(guard).unwrap().name(), "guards");
}

#[test]
fn every_public_component_is_registered_for_inspectors() {
    let mut game = TestGame::new(|app| {
        app.add_plugins((
            GridPlugin::default(),
            GanasLandmassPlugin::default(),
            GanasAnimationPlugin::default(),
        ));
    });
    macro_rules! named_ids {
        ($($name:ty),*) => { [$((stringify!($name), TypeId::of::<$name>())),*] };
    }
    let components = named_ids![
        Blackboard,
        Bot,
        BotAnimations,
        BotPaused,
        Experience,
        Facing,
        GridWalker,
        Group,
        Hearing,
        Inbox,
        Memory,
        Mover,
        NavmeshWalker,
        Noticeable,
        PatrolRoute,
        SenseSettings,
        Sight,
        Squad,
        Usable,
        Attack,
        MoveTo,
        Patrol,
        RunAway,
        UseObject,
        Wait,
        Wander,
        ganas::animation::Animate
    ];
    let types = game.world().resource::<AppTypeRegistry>().read();
    for (name, id) in components {
        assert!(types.get_type_data::<ReflectComponent>(id).is_some(), "{name}");
    }
}
