//! The editor in a game of your own: moths round a lamp. `cargo run --example editor`

use bevy::prelude::*;
use ganas::prelude::*;

const LAMP: Vec3 = Vec3::new(-170.0, 160.0, 0.0);

#[derive(Component)]
struct Heat(f32);

#[derive(Component, Reflect, Default)]
struct Fly {
    outwards: f32,
}

fn fly(time: Res<Time>, mut moths: Query<(&Fly, &mut Transform, &mut Heat)>) {
    for (fly, mut transform, mut heat) in &mut moths {
        let offset = transform.translation - LAMP;
        let distance = (offset.length() + fly.outwards * time.delta_secs()).clamp(30.0, 180.0);
        transform.translation =
            LAMP + Quat::from_rotation_z(time.delta_secs()) * offset.normalize() * distance;
        heat.0 += (2000.0 / distance - heat.0) * time.delta_secs();
    }
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    commands.spawn((
        Sprite::from_color(Color::srgb(1.0, 0.9, 0.5), Vec2::splat(28.0)),
        Transform::from_translation(LAMP),
    ));
    for (name, daring, way) in
        [("timid", -0.1, Vec3::X), ("plain", 0.0, Vec3::Y), ("daring", 0.15, Vec3::NEG_X)]
    {
        let bot = Bot::new(assets.load("moth.brain.ron")).with_modifier("approach", daring);
        let body = (
            Sprite::from_color(Color::srgb(0.8, 0.8, 0.9), Vec2::splat(10.0)),
            Transform::from_translation(LAMP + way * 150.0),
        );
        commands.spawn((Name::new(name), bot, Heat(15.0), body));
    }
}

fn main() {
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").into(),
        ..default()
    };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), GanasPlugin::default()))
        .add_plugins(GanasEditorPlugin::default())
        .add_input("heat", |heat: &Heat| heat.0)
        .add_action::<Fly>("fly")
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, fly.in_set(GanasSystems::Act))
        .run();
}
