//! A whole bot: it works until it is tired, then sleeps. `cargo run --example minimal`

use bevy::prelude::*;
use ganas::prelude::*;

const BRAIN: &str = r#"(
    inputs: {"energy": (range: (0, 100))},
    momentum: 0.4, // finish a good sleep, and a good day's work
    nodes: [
        (id: "work", score: Constant(0.5), then: Action("spend"), with: {"rate": 60}),
        (id: "sleep", score: Curve(input: "energy", shape: Linear(from: 1, to: 0)),
         then: Action("spend"), with: {"rate": -90}),
    ],
)"#;

#[derive(Component)]
struct Energy(f32);

/// An action is a component, which is on the bot while it runs, and a system.
#[derive(Component, Reflect, Default)]
struct Spend {
    rate: f32,
}

fn spend(time: Res<Time>, mut bots: Query<(&Spend, &mut Energy)>) {
    for (spend, mut energy) in &mut bots {
        energy.0 -= spend.rate * time.delta_secs();
    }
}

fn report(bots: Query<(&Bot, &Energy), Changed<Bot>>, time: Res<Time>, mut exit: MessageWriter<AppExit>) {
    for (node, energy) in bots.iter().filter_map(|(bot, energy)| Some((bot.node()?, energy))) {
        println!("energy {:3.0}: {}", energy.0, node.path());
    }
    exit.write_batch((time.elapsed_secs() > 5.0).then_some(AppExit::Success));
}

fn main() {
    App::new()
        .add_plugins((MinimalPlugins, AssetPlugin::default(), GanasPlugin::default()))
        .add_input("energy", |energy: &Energy| energy.0)
        .add_action::<Spend>("spend")
        .add_systems(FixedUpdate, (spend, report).in_set(GanasSystems::Act))
        .add_systems(Startup, |mut commands: Commands, assets: Res<AssetServer>| {
            commands.spawn((Energy(100.0), Bot::new(assets.add(BrainFile::from_text("worker", BRAIN)))));
        })
        .run();
}
