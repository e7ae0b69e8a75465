//! The Rust of the manual's page on 3D games, with what it needs to compile.

use avian3d::prelude::*;
use bevy_landmass::{NavMeshHandle, prelude::*};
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
    let bot = (Bot::new(brain), Mover::new(3.5), NavmeshWalker::new(0.35), Memory::default());   // m/s; its radius
    let torso = (Collider::capsule(0.3, 1.2), Transform::from_xyz(0.0, 0.9, 0.0));
    let eyes = (Sight::new(20.0, 120.0), Transform::from_xyz(0.0, 1.6, 0.0));                    // metres, degrees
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

fn spawn_agent(commands: &mut Commands, brain: Handle<BrainFile>) -> Entity {
    let mut options = ArchipelagoOptions::<ThreeD>::from_agent_radius(0.35);
    options.point_sample_distance.distance_below = 2.0;        // more than the height of a body's origin
    options.point_sample_distance.horizontal_distance = 1.0;   // as far as a body can be pushed off the navmesh
    let archipelago = commands.spawn(Archipelago3d::new(options)).id();

    let settings = AgentSettings { radius: 0.35, desired_speed: 3.0, max_speed: 6.0 };
    let agent = Agent3dBundle { agent: default(), settings, archipelago_ref: ArchipelagoRef3d::new(archipelago) };
    let body = (RigidBody::Dynamic, Collider::capsule(0.35, 1.1), LockedAxes::ROTATION_LOCKED);
    commands.spawn((Bot::new(brain), Mover::new(3.0), agent, body, Transform::from_xyz(0.0, 0.9, 0.0)));
    archipelago
}

/// Add it after `GanasSystems::Move`.
fn steer(mut agents: Query<(&AgentDesiredVelocity3d, &mut Velocity3d, &mut LinearVelocity, &mut Transform)>) {
    for (desired, mut reported, mut velocity, mut transform) in &mut agents {
        reported.velocity = velocity.0;
        velocity.0 = desired.velocity().with_y(velocity.y);
        if let Ok(heading) = Dir3::new(velocity.with_y(0.0)) {
            transform.look_to(heading, Dir3::Y);
        }
    }
}

#[test]
fn the_manuals_dynamic_agent_walks_round_a_wall_to_its_goal() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), TransformPlugin));
    add_plugins(&mut app);
    app.add_systems(FixedUpdate, steer.after(GanasSystems::Move));
    let mut game = TestGame::of(app);
    let brain = game.bot_that_does("move_to", r#"for_each: "goals""#).brain().clone();
    let archipelago_ref = ArchipelagoRef3d::new(spawn_agent(&mut game.world().commands(), brain));
    game.world().flush();
    let nav_mesh = NavMeshHandle(game.world().add_asset(NavMesh3d { nav_mesh: squad::navmesh::build().into() }));
    game.world().spawn(Island3dBundle { island: Island, archipelago_ref, nav_mesh });
    game.spawn_at(Vec3::NEG_Y / 2.0, (RigidBody::Static, Collider::cuboid(40.0, 1.0, 26.0)));
    game.spawn_at(Vec3::new(-4.5, 0.0, 5.5), Goal);

    game.play(6.0);
    assert_eq!(game.outcomes(), [Some(Outcome::Success)]);
    assert_eq!(game.problems(), "");
}
