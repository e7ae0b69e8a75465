//! A guard who patrols round a wall, and chases the player on sight.

use avian3d::prelude::*;
use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*};
use bevy_landmass::{NavMeshHandle, debug::Landmass3dDebugPlugin, prelude::*};
use ganas::prelude::*;

/// The sizes of the floor and the wall, in metres. Both are in the middle of the level.
const FLOOR: Vec3 = Vec3::new(16.0, 1.0, 12.0);
const WALL: Vec3 = Vec3::new(1.0, 2.0, 6.0);

fn painted(assets: &AssetServer, shape: impl Into<Mesh>, colour: Color) -> impl Bundle {
    let mesh = assets.add(shape.into());
    let material = assets.add(StandardMaterial::from(colour));
    (Mesh3d(mesh), MeshMaterial3d(material))
}

fn spawn_level(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((
        RigidBody::Static,
        Collider::cuboid(FLOOR.x, FLOOR.y, FLOOR.z),
        Transform::from_xyz(0.0, -FLOOR.y / 2.0, 0.0),
        painted(&assets, Cuboid::from_size(FLOOR), Color::srgb(0.2, 0.25, 0.27)),
    ));
    commands.spawn((
        RigidBody::Static,
        Collider::cuboid(WALL.x, WALL.y, WALL.z),
        Transform::from_xyz(0.0, WALL.y / 2.0, 0.0),
        painted(&assets, Cuboid::from_size(WALL), Color::srgb(0.6, 0.6, 0.65)),
    ));
}

fn spawn_camera(mut commands: Commands) {
    // The camera aims to the right of the level and short of it, so the editor will not cover it.
    let camera = Transform::from_xyz(5.0, 24.0, 22.0).looking_at(Vec3::new(5.0, 0.0, 7.0), Vec3::Y);
    // The default tonemapping needs a feature of Bevy that this game leaves off.
    commands.spawn((Camera3d::default(), Tonemapping::None, camera));

    let sun = Transform::from_xyz(-4.0, 10.0, 6.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((DirectionalLight { illuminance: 3500.0, ..default() }, sun));
}

/// The player and the guard are capsules 1.8 m tall, with their origins in the middle.
const BODY: Capsule3d = Capsule3d { radius: 0.4, half_length: 0.5 };
const PLAYER_START: Vec3 = Vec3::new(6.0, 0.9, -2.0);
const PLAYER_SPEED: f32 = 5.0;

#[derive(Component)]
struct Player;

fn spawn_player(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((
        Player,
        Noticeable::new("player"),
        RigidBody::Dynamic,
        Collider::from(BODY),
        LockedAxes::ROTATION_LOCKED,
        Transform::from_translation(PLAYER_START),
        painted(&assets, BODY, Color::srgb(0.2, 0.5, 1.0)),
    ));
}

fn move_player(
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<(&mut LinearVelocity, &mut Transform), With<Player>>,
) {
    let controls = [
        (KeyCode::KeyW, Vec3::NEG_Z),
        (KeyCode::KeyA, Vec3::NEG_X),
        (KeyCode::KeyS, Vec3::Z),
        (KeyCode::KeyD, Vec3::X),
    ];
    let mut heading = Vec3::ZERO;
    for (key, direction) in controls {
        if keys.pressed(key) {
            heading += direction;
        }
    }

    let (mut velocity, mut transform) = player.into_inner();
    let walk = heading.normalize_or_zero() * PLAYER_SPEED;
    velocity.x = walk.x;
    velocity.z = walk.z;

    // A player who falls off the floor starts again.
    if transform.translation.y < -5.0 {
        transform.translation = PLAYER_START;
        velocity.y = 0.0;
    }
}

/// The corners of a box's outline on the ground, with a margin added on every side.
fn corners(size: Vec3, margin: f32) -> [Vec3; 4] {
    let x = size.x / 2.0 + margin;
    let z = size.z / 2.0 + margin;
    [Vec3::new(-x, 0.0, -z), Vec3::new(x, 0.0, -z), Vec3::new(x, 0.0, z), Vec3::new(-x, 0.0, z)]
}

fn spawn_navmesh(mut commands: Commands, mut navmeshes: ResMut<Assets<NavMesh3d>>) {
    // Vertices 0 to 3 are the floor's corners, and 4 to 7 are the wall's.
    let vertices = [corners(FLOOR, -BODY.radius), corners(WALL, BODY.radius)].concat();
    // Each polygon lists its vertices clockwise, as seen from above.
    let polygons = vec![vec![0, 1, 5, 4], vec![1, 2, 6, 5], vec![2, 3, 7, 6], vec![3, 0, 4, 7]];
    let polygon_type_indices = vec![0; polygons.len()];
    let mesh = NavigationMesh3d { vertices, polygons, polygon_type_indices, height_mesh: None };
    let mesh = mesh.validate().expect("the navmesh should be valid");

    let options = ArchipelagoOptions::from_agent_radius(BODY.radius);
    let archipelago = commands.spawn(Archipelago3d::new(options)).id();
    commands.spawn(Island3dBundle {
        island: Island,
        archipelago_ref: ArchipelagoRef3d::new(archipelago),
        nav_mesh: NavMeshHandle(navmeshes.add(NavMesh3d { nav_mesh: mesh.into() })),
    });
}

fn rules(app: &mut App) {
    app.add_plugins(GanasPlugin::default())
        .add_plugins(StockPlugin::<(AvianTerrain, LandmassTerrain)>::default())
        .add_plugins(GanasLandmassPlugin::default())
        .add_input("aware_of_player", |memory: &Memory| memory.awareness("player"));
}

fn guard_bundle(brain: Handle<BrainFile>) -> impl Bundle {
    (
        Name::new("guard"),
        Bot::new(brain),
        Sight::new(14.0, 120.0),
        Memory::fading_over(5.0),
        Mover::new(2.0),
        NavmeshWalker::new(BODY.radius),
        PatrolRoute::new([Vec3::new(4.0, 0.0, 2.0), Vec3::new(-6.0, 0.0, 1.0)]),
        RigidBody::Kinematic,
        Collider::from(BODY),
        Transform::from_xyz(-6.0, 0.9, 1.0).looking_to(Vec3::X, Vec3::Y),
    )
}

fn spawn_guard(mut commands: Commands, assets: Res<AssetServer>) {
    let brain = assets.load("guard.brain.ron");
    commands.spawn((guard_bundle(brain), painted(&assets, BODY, Color::srgb(1.0, 0.25, 0.2))));
}

fn main() {
    let mut app = App::new();
    app.add_plugins((DefaultPlugins, PhysicsPlugins::default()));
    app.add_systems(Startup, (spawn_level, spawn_camera));

    app.add_systems(Startup, spawn_player);
    app.add_systems(FixedUpdate, move_player);

    app.add_plugins((Landmass3dPlugin::default(), Landmass3dDebugPlugin::default()));
    app.add_systems(Startup, spawn_navmesh);

    app.add_plugins(rules);
    app.add_systems(Startup, spawn_guard);

    app.add_plugins((GanasEditorPlugin::default(), GanasOverlayPlugin::default()));

    app.run();
}

#[cfg(test)]
mod tests {
    use bevy::time::TimeUpdateStrategy;

    use super::*;

    const TICKS_PER_SECOND: usize = 64;

    /// Returns the game with no window, and its guard. The wall is between the guard and the player.
    fn start_game() -> (App, Entity) {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, AssetPlugin::default(), TransformPlugin));
        app.add_plugins((PhysicsPlugins::default(), Landmass3dPlugin::default(), rules));
        app.init_asset::<Mesh>().init_asset::<StandardMaterial>();
        app.add_systems(Startup, (spawn_level, spawn_player, spawn_navmesh));
        app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        app.finish();
        app.cleanup();

        let file = BrainFile::from_text("guard.brain.ron", include_str!("../assets/guard.brain.ron"));
        let brain = app.world_mut().add_asset(file);
        let guard = app.world_mut().spawn(guard_bundle(brain)).id();
        (app, guard)
    }

    /// Whether the guard notices a player who stands at this place while the game starts.
    fn notices_player_at(place: Vec3) -> bool {
        let (mut app, guard) = start_game();
        app.update();
        let world = app.world_mut();
        let mut players = world.query_filtered::<&mut Transform, With<Player>>();
        players.single_mut(world).unwrap().translation = place;

        for _ in 0..10 {
            app.update();
        }
        app.world().get::<Memory>(guard).unwrap().awareness("player") > 0.0
    }

    #[test]
    fn the_guard_does_not_see_through_the_wall() {
        assert!(notices_player_at(Vec3::new(-1.0, 0.9, 1.0)));
        assert!(!notices_player_at(Vec3::new(1.0, 0.9, 1.0)));
    }

    #[test]
    fn the_guard_reaches_the_player_round_the_wall() {
        let (mut app, guard) = start_game();
        let wall = Rect::from_center_size(Vec2::ZERO, WALL.xz());
        let mut position = Vec3::ZERO;
        for _ in 0..10 * TICKS_PER_SECOND {
            app.update();
            position = app.world().get::<Transform>(guard).unwrap().translation;
            assert!(!wall.contains(position.xz()), "the guard is in the wall, at {position}");
        }
        assert!(position.distance(PLAYER_START) < 1.1, "the guard ends at {position}");
    }
}
