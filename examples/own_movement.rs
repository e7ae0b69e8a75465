//! Every stock action in a 3D game with its own movement and no grid: a wolf and a sheep on the XZ
//! plane. It runs headless. `cargo run --example own_movement`
//!
//! A real game would put its physics or navmesh where `Meadow` and `steer` are.

use std::time::Duration;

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
        let along = (-from.dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0);
        from.lerp(to, along).length() >= self.rock_radius * 0.9
    }

    fn point_away(&self, from: Vec3, threat: Vec3, _distance: f32) -> Option<Vec3> {
        let ways = (0..12).map(|hour| Quat::from_rotation_y(hour as f32 * 30f32.to_radians()) * Vec3::X);
        ways.map(|way| self.nearest_grass(from + way * 4.0))
            .max_by(|a, b| a.distance(threat).total_cmp(&b.distance(threat)))
    }

    fn point_near(&self, from: Vec3, radius: f32, seed: u64) -> Option<Vec3> {
        let way = Quat::from_rotation_y(((seed % 360) as f32).to_radians()) * Vec3::X;
        Some(self.nearest_grass(from + way * radius))
    }
}

/// The game's own mover. All that it owes Ganas is to take each `Mover` to its destination.
fn steer(time: Res<Time>, meadow: Res<Meadow>, mut animals: Query<(&mut Transform, &mut Mover)>) {
    for (mut transform, mut mover) in &mut animals {
        let Some(destination) = mover.destination() else { continue };
        if meadow.nearest_grass(destination).distance(destination) > 1.0 {
            mover.give_up();
            continue;
        }
        let next = transform.translation.move_towards(destination, mover.speed() * time.delta_secs());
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

/// The actions that have run.
#[derive(Resource, Default)]
struct Diary(std::collections::BTreeSet<String>);

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let round = [(12.0, 0.0), (0.0, 12.0), (-12.0, 0.0), (0.0, -12.0)].map(|(x, z)| Vec3::new(x, 0.0, z));
    commands.spawn((
        (Name::new("wolf"), Noticeable::new("wolf"), Transform::from_xyz(12.0, 0.0, -4.0)),
        (
            Bot::new(assets.load("wolf.brain.ron")).with_seed(1),
            Sight::new(14.0, 160.0),
            Hunger(0.2),
            PatrolRoute::new(round),
        ),
    ));
    commands.spawn((
        (Name::new("sheep"), Noticeable::new("sheep"), Transform::from_xyz(-8.0, 0.0, 8.0)),
        (Bot::new(assets.load("sheep.brain.ron")).with_seed(2), Sight::new(6.0, 300.0), Mover::new(1.5)),
    ));
    for (x, z) in [(-10.0, 3.0), (9.0, 9.0)] {
        commands.spawn((Pond, Transform::from_xyz(x, 0.0, z)));
    }
}

fn grow_hungry(time: Res<Time>, mut hunger: Single<&mut Hunger>) {
    hunger.0 += time.delta_secs() / 30.0;
}

fn bite(hit: On<Hit>, mut hunger: Query<&mut Hunger>) -> Result {
    println!("          a bite, for {} damage", hit.damage);
    hunger.get_mut(hit.attacker)?.0 = 0.0;
    Ok(())
}

fn report(time: Res<Time>, bots: Query<(&Name, &Bot), Changed<Bot>>, mut diary: ResMut<Diary>) {
    for (name, action) in bots.iter().filter_map(|(name, bot)| Some((name, bot.node()?.action()?))) {
        println!("{:6.1} s  {name}: {action}", time.elapsed_secs());
        diary.0.insert(action.to_owned());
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
        .init_resource::<Diary>()
        .register_type::<Hunger>()
        .add_input("sees_sheep", |memory: &Memory| memory.sees("sheep"))
        .add_input("aware_of_wolf", |memory: &Memory| memory.awareness("wolf"))
        .add_input("pond_distance", target_distance)
        .add_targets::<Pond>("ponds")
        .add_observer(bite)
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, (grow_hungry, report).in_set(GanasSystems::Act))
        .add_systems(FixedUpdate, steer.in_set(GanasSystems::Move));

    // The clock stands still until the brains have loaded, and then runs as fast as it can.
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO)).update();
    let brains: Vec<_> =
        app.world_mut().query::<&Bot>().iter(app.world()).map(|bot| bot.brain().clone()).collect();
    while brains.iter().any(|brain| app.world().resource::<Brains>().state(brain) == LinkState::Loading) {
        app.update();
    }
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
    (0..900).for_each(|_| app.update());

    let (used, problems) = (&app.world().resource::<Diary>().0, app.world().resource::<Brains>().problems());
    assert!(problems.is_empty(), "{problems}");
    assert_eq!(Vec::from_iter(used), ["attack", "move_to", "patrol", "run_away", "wait", "wander"]);
}

#[test]
fn every_stock_action_runs_without_a_grid() {
    main();
}
