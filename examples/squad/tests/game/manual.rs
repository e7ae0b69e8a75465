//! The Rust of the manual's page on 3D games, with what it needs to compile.

use avian3d::prelude::*;
use bevy_landmass::Landmass3dPlugin;
use squad::Layer;

use super::*;

fn add_plugins(app: &mut App) {
    app.add_plugins((PhysicsPlugins::default(), Landmass3dPlugin::default(), GanasPlugin::default()))
        .add_plugins(StockPlugin::<(AvianTerrain, LandmassTerrain)>::default())
        .add_plugins((GanasLandmassPlugin::default(), GanasAnimationPlugin::default()))
        .insert_resource(SightLayers::new(Layer::Level));

    app.add_input("cover_path_length", target_path_length)
        .add_input("cover_is_reachable", target_is_reachable);
}

fn spawn_guard(commands: &mut Commands, brain: Handle<BrainFile>) {
    let bot = (Bot::new(brain), Mover::new(3.5), NavmeshWalker::new(0.35), Memory::default());
    let torso = (Collider::capsule(0.3, 1.2), Transform::from_xyz(0.0, 0.9, 0.0));
    let eyes = (Sight::new(20.0, 120.0), Transform::from_xyz(0.0, 1.6, 0.0));
    commands.spawn((bot, RigidBody::Kinematic, Noticeable::new("guard"), children![torso, eyes]));
}

fn name_clips(commands: &mut Commands, soldier: Entity, [idle, walk, reload]: [AnimationNodeIndex; 3]) {
    let clips = BotAnimations::default().with("idle", idle).with("move", walk).with("reload", reload);
    commands.entity(soldier).insert(clips);
}

#[test]
fn the_manuals_guard_wanders_and_sees_what_is_ahead() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), TransformPlugin));
    add_plugins(&mut app);
    let mut game = TestGame::of(app);
    navmesh::spawn_navmesh(game.world());
    game.spawn_at(Vec3::NEG_Z * 3.0, Noticeable::new("thief"));
    let brain = game.bot_that_does("wander", "").brain().clone();
    spawn_guard(&mut game.world().commands(), brain);
    game.world().flush();
    let guard = game.world().query_filtered::<Entity, With<Bot>>().single(game.0.world()).unwrap();
    name_clips(&mut game.world().commands(), guard, [1, 2, 3].map(AnimationNodeIndex::new));

    game.play(1.0);
    assert!(game.world().get::<Memory>(guard).unwrap().awareness("thief") > 0.0);
    assert_ne!(game.position(guard), Vec3::ZERO);
    assert_eq!(game.problems(), "");
}
