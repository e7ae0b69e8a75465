//! Every stock action in a 3D game with its own movement and no grid: a wolf and a sheep on the XZ
//! plane. It runs headless. `cargo run --example own_movement`
//!
//! A real game would put its physics or navmesh where `Meadow` and `steer` are.

use std::{collections::BTreeSet, time::Duration};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use ganas::prelude::*;

/// A round field with a round rock in the middle, which hides what is behind it.
#[derive(Resource)]
struct Meadow {
    radius: f32,
    rock_radius: f32,
}

impl Meadow {
    fn nearest_grass(&self, point: Vec3) -> Vec3 {
        point.clamp_length(self.rock_radius, self.radius)
    }
}

impl Terrain for Meadow {
    fn is_visible(&self, from: Vec3, to: Vec3) -> bool {
        // The rock is at the origin, so find the point of the line of sight that is closest to there.
        let length_squared = from.distance_squared(to).max(1e-6);
        let fraction = -from.dot(to - from) / length_squared;
        let closest = from.lerp(to, fraction.clamp(0.0, 1.0));
        closest.length() >= self.rock_radius * 0.9
    }

    fn point_away(&self, from: Vec3, threat: Vec3, _distance: f32) -> Option<Vec3> {
        let directions = (0..12).map(|step| direction_at(step as f32 * 30.0));
        let candidates = directions.map(|direction| self.nearest_grass(from + direction * 4.0));
        candidates.max_by(|a, b| a.distance(threat).total_cmp(&b.distance(threat)))
    }

    fn point_near(&self, from: Vec3, radius: f32, seed: u64) -> Option<Vec3> {
        let direction = direction_at((seed % 360) as f32);
        Some(self.nearest_grass(from + direction * radius))
    }
}

/// The unit vector on the ground at an angle from the X axis.
fn direction_at(degrees: f32) -> Vec3 {
    Quat::from_rotation_y(degrees.to_radians()) * Vec3::X
}

/// The game's own movement. Ganas needs only that it takes each `Mover` to its destination, or gives up.
fn steer(time: Res<Time>, meadow: Res<Meadow>, mut animals: Query<(&mut Transform, &mut Mover)>) {
    for (mut transform, mut mover) in &mut animals {
        let Some(destination) = mover.destination() else { continue };
        let distance_from_grass = meadow.nearest_grass(destination).distance(destination);
        if distance_from_grass > 1.0 {
            mover.give_up();
            continue;
        }

        let step = mover.speed() * time.delta_secs();
        let next = transform.translation.move_towards(destination, step);
        transform.look_at(destination, Vec3::Y);
        transform.translation = meadow.nearest_grass(next);
    }
}

/// The wolf's brain reads this by `field: "Hunger.0"`, with no code.
#[derive(Component, Reflect)]
#[reflect(Component)]
struct Hunger(f32);

#[derive(Component)]
struct Pond;

/// The names of the actions that have run.
#[derive(Resource, Default)]
struct ActionsUsed(BTreeSet<String>);

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let route = [
        Vec3::new(12.0, 0.0, 0.0),
        Vec3::new(0.0, 0.0, 12.0),
        Vec3::new(-12.0, 0.0, 0.0),
        Vec3::new(0.0, 0.0, -12.0),
    ];
    commands.spawn((
        Name::new("wolf"),
        Noticeable::new("wolf"),
        Transform::from_xyz(12.0, 0.0, -4.0),
        Bot::new(assets.load("wolf.brain.ron")).with_seed(1),
        Sight::new(14.0, 160.0),
        Hunger(0.2),
        PatrolRoute::new(route),
    ));
    commands.spawn((
        Name::new("sheep"),
        Noticeable::new("sheep"),
        Transform::from_xyz(-8.0, 0.0, 8.0),
        Bot::new(assets.load("sheep.brain.ron")).with_seed(2),
        Sight::new(6.0, 300.0),
        Mover::new(1.5),
    ));
    commands.spawn((Pond, Transform::from_xyz(-10.0, 0.0, 3.0)));
    commands.spawn((Pond, Transform::from_xyz(9.0, 0.0, 9.0)));
}

fn grow_hungry(time: Res<Time>, mut hunger: Single<&mut Hunger>) {
    hunger.0 += time.delta_secs() / 30.0;
}

fn bite(hit: On<Hit>, mut wolves: Query<&mut Hunger>) -> Result {
    println!("          a bite, for {} damage", hit.damage);
    let mut hunger = wolves.get_mut(hit.attacker)?;
    hunger.0 = 0.0;
    Ok(())
}

fn report(time: Res<Time>, bots: Query<(&Name, &Bot), Changed<Bot>>, mut used: ResMut<ActionsUsed>) {
    for (name, bot) in &bots {
        let Some(node) = bot.node() else { continue };
        let Some(action) = node.action() else { continue };
        println!("{:6.1} s  {name}: {action}", time.elapsed_secs());
        used.0.insert(action.to_owned());
    }
}

/// Updates the app with its clock stopped until the brains have loaded, so that every run is the same.
fn wait_for_brains(app: &mut App) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    app.update();

    let mut bots = app.world_mut().query::<&Bot>();
    let brains: Vec<_> = bots.iter(app.world()).map(|bot| bot.brain().clone()).collect();
    for brain in &brains {
        while app.world().resource::<Brains>().state(brain) == LinkState::Loading {
            app.update();
        }
    }
}

fn main() {
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").into(),
        ..default()
    };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, assets, GanasPlugin::default(), StockPlugin::<Res<Meadow>>::default()))
        .insert_resource(Meadow { radius: 18.0, rock_radius: 2.5 })
        .init_resource::<ActionsUsed>()
        .register_type::<Hunger>()
        .add_input("sees_sheep", |memory: &Memory| memory.sees("sheep"))
        .add_input("aware_of_wolf", |memory: &Memory| memory.awareness("wolf"))
        .add_input("pond_distance", target_distance)
        .add_targets::<Pond>("ponds")
        .add_observer(bite)
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, (grow_hungry, report).in_set(GanasSystems::Act))
        .add_systems(FixedUpdate, steer.in_set(GanasSystems::Move));

    wait_for_brains(&mut app);

    // Play 90 seconds of game time, as fast as the computer can.
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
    for _ in 0..900 {
        app.update();
    }

    let problems = app.world().resource::<Brains>().problems();
    assert!(problems.is_empty(), "{problems}");
    let used: Vec<_> = app.world().resource::<ActionsUsed>().0.iter().collect();
    assert_eq!(used, ["attack", "move_to", "patrol", "run_away", "wait", "wander"]);
}

#[test]
fn every_stock_action_runs_without_a_grid() {
    main();
}
