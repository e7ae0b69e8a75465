//! A cat that does what it feels like.

use bevy::prelude::*;
use ganas::prelude::*;

/// Where the cat plays. It is up and to the left, so the editor will not cover it.
const RUG: Vec3 = Vec3::new(-180.0, 170.0, 0.0);

#[derive(Component)]
struct Energy(f32);

#[derive(Component, Reflect, Default)]
struct Play;

fn play(time: Res<Time>, mut cats: Query<(&mut Transform, &mut Energy), With<Play>>) {
    for (mut transform, mut energy) in &mut cats {
        // The cat chases a toy that circles the rug.
        let direction = Vec2::from_angle(2.0 * time.elapsed_secs());
        let toy = RUG + direction.extend(0.0) * 80.0;
        transform.translation = transform.translation.move_towards(toy, 200.0 * time.delta_secs());
        energy.0 -= 10.0 * time.delta_secs();
    }
}

#[derive(Component, Reflect, Default)]
struct Nap;

fn nap(time: Res<Time>, mut cats: Query<(&mut Run<Nap>, &mut Energy)>) {
    for (mut run, mut energy) in &mut cats {
        energy.0 += 25.0 * time.delta_secs();
        if energy.0 >= 100.0 {
            run.succeed();
        }
    }
}

fn rules(app: &mut App) {
    app.add_input("energy", |energy: &Energy| energy.0)
        .add_action::<Play>("play")
        .add_action::<Nap>("nap")
        .add_systems(FixedUpdate, (play, nap).in_set(GanasSystems::Act));
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    commands.spawn((
        Name::new("cat"),
        Bot::new(assets.load("cat.brain.ron")),
        Energy(100.0),
        Sprite::from_color(Color::srgb(1.0, 0.6, 0.2), Vec2::splat(30.0)),
        Transform::from_translation(RUG),
    ));
}

fn report(bots: Query<&Bot, Changed<Bot>>) {
    for bot in &bots {
        if let Some(node) = bot.node() {
            println!("{}", node.path());
        }
    }
}

fn main() {
    let mut app = App::new();
    app.add_plugins((DefaultPlugins, GanasPlugin::default(), rules));
    app.add_systems(Startup, spawn);
    app.add_systems(Update, report);
    app.run();
}
