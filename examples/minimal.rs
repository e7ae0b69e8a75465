//! A whole bot: it works until it is tired, then sleeps. `cargo run --example minimal`

use bevy::prelude::*;
use ganas::prelude::*;

const BRAIN: &str = r#"(
    inputs: {"energy": (range: (0, 100))},
    momentum: 0.4, // The current node gets this bonus, so the bot does not keep switching.
    nodes: [
        (id: "work", score: Constant(0.5), then: Action("spend"), with: {"rate": 60}),
        (id: "sleep", score: Curve(input: "energy", shape: Linear(from: 1, to: 0)),
         then: Action("spend"), with: {"rate": -90}),
    ],
)"#;

#[derive(Component)]
struct Energy(f32);

/// An action is a component and a system. The component is on the bot while the action runs.
#[derive(Component, Reflect, Default)]
struct Spend {
    rate: f32,
}

fn spend(time: Res<Time>, mut bots: Query<(&Spend, &mut Energy)>) {
    for (spend, mut energy) in &mut bots {
        energy.0 -= spend.rate * time.delta_secs();
    }
}

fn report(bots: Query<(&Bot, &Energy), Changed<Bot>>) {
    for (bot, energy) in &bots {
        let Some(node) = bot.node() else { continue };
        println!("energy {:3.0}: {}", energy.0, node.path());
    }
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let brain = assets.add(BrainFile::from_text("worker", BRAIN));
    commands.spawn((Bot::new(brain), Energy(100.0)));
}

fn exit_after_five_seconds(time: Res<Time>, mut exit: MessageWriter<AppExit>) {
    if time.elapsed_secs() > 5.0 {
        exit.write(AppExit::Success);
    }
}

fn main() {
    App::new()
        .add_plugins((MinimalPlugins, AssetPlugin::default(), GanasPlugin::default()))
        .add_input("energy", |energy: &Energy| energy.0)
        .add_action::<Spend>("spend")
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, (spend, report, exit_after_five_seconds).in_set(GanasSystems::Act))
        .run();
}
