//! The editor in a game of your own: moths round a lamp. `cargo run --example editor`

use bevy::prelude::*;
use ganas::prelude::*;

const LAMP: Vec3 = Vec3::new(-170.0, 160.0, 0.0);

/// How hot a moth is, in °C. Its brain reads this as the input `heat`.
#[derive(Component)]
struct Heat(f32);

/// The action `fly`, which circles the lamp.
#[derive(Component, Reflect, Default)]
struct Fly {
    /// The speed away from the lamp, in pixels a second. The brain file sets it for each node.
    outwards: f32,
}

fn fly(time: Res<Time>, mut moths: Query<(&Fly, &mut Transform, &mut Heat)>) {
    let seconds = time.delta_secs();
    for (fly, mut transform, mut heat) in &mut moths {
        let offset = transform.translation - LAMP;
        let direction = Quat::from_rotation_z(seconds) * offset.normalize();
        let distance = (offset.length() + fly.outwards * seconds).clamp(30.0, 180.0);
        transform.translation = LAMP + direction * distance;

        let air_temperature = 2000.0 / distance;
        heat.0 += (air_temperature - heat.0) * seconds;
    }
}

/// `daring` is added to the value of the node `approach`, so moths with one brain behave differently.
fn moth(name: &'static str, brain: Handle<BrainFile>, daring: f32, direction: Vec3) -> impl Bundle {
    (
        Name::new(name),
        Bot::new(brain).with_modifier("approach", daring),
        Heat(15.0),
        Sprite::from_color(Color::srgb(0.8, 0.8, 0.9), Vec2::splat(10.0)),
        Transform::from_translation(LAMP + direction * 150.0),
    )
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    commands.spawn((
        Sprite::from_color(Color::srgb(1.0, 0.9, 0.5), Vec2::splat(28.0)),
        Transform::from_translation(LAMP),
    ));

    let brain = assets.load("moth.brain.ron");
    commands.spawn(moth("timid", brain.clone(), -0.1, Vec3::X));
    commands.spawn(moth("plain", brain.clone(), 0.0, Vec3::Y));
    commands.spawn(moth("daring", brain, 0.15, Vec3::NEG_X));
}

fn main() {
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").into(),
        ..default()
    };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), GanasPlugin::default()))
        .add_plugins((GanasEditorPlugin::default(), GanasOverlayPlugin::default()))
        .add_input("heat", |heat: &Heat| heat.0)
        .add_action::<Fly>("fly")
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, fly.in_set(GanasSystems::Act))
        .run();
}
