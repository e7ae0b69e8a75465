//! A cat that does what it feels like.

#[cfg(feature = "cli")]
mod scenario;

use std::process::ExitCode;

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

#[derive(Component)]
struct Hunger(f32);

#[derive(Component)]
struct Bowl {
    taste: f32,
}

fn bowl_bundle(name: &'static str, taste: f32, position: Vec3) -> impl Bundle {
    (
        Name::new(name),
        Bowl { taste },
        Sprite::from_color(Color::srgb(0.3, taste, taste), Vec2::new(36.0, 14.0)),
        Transform::from_translation(position),
    )
}

#[derive(Component, Reflect, Default)]
struct Eat;

fn eat(
    time: Res<Time>,
    mut cats: Query<(&mut Run<Eat>, &mut Transform, &mut Hunger)>,
    bowls: Query<&Transform, (With<Bowl>, Without<Hunger>)>,
) {
    for (mut run, mut transform, mut hunger) in &mut cats {
        let Some(Target::Entity(target)) = run.target() else {
            run.fail();
            continue;
        };
        let Ok(bowl) = bowls.get(target) else {
            run.fail();
            continue;
        };

        let step = 150.0 * time.delta_secs();
        transform.translation = transform.translation.move_towards(bowl.translation, step);
        if transform.translation.distance(bowl.translation) < 20.0 {
            hunger.0 = 0.0;
            run.succeed();
        }
    }
}

fn grow_hungry(time: Res<Time>, mut cats: Query<&mut Hunger>) {
    for mut hunger in &mut cats {
        hunger.0 += 6.0 * time.delta_secs();
    }
}

fn rules(app: &mut App) {
    app.add_input("energy", |energy: &Energy| energy.0)
        .add_action::<Play>("play")
        .add_action::<Nap>("nap")
        .add_systems(FixedUpdate, (play, nap).in_set(GanasSystems::Act));
    app.add_targets::<Bowl>("bowls")
        .add_input("hunger", |hunger: &Hunger| hunger.0)
        .add_input("taste", |bowl: &Bowl| bowl.taste)
        .add_input("bowl_distance", target_distance)
        .add_action::<Eat>("eat")
        .add_systems(FixedUpdate, (eat, grow_hungry).in_set(GanasSystems::Act));
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    commands.spawn(bowl_bundle("biscuits", 0.6, RUG - Vec3::X * 150.0));
    commands.spawn(bowl_bundle("fish", 1.0, RUG + Vec3::X * 300.0));
    commands.spawn((
        Name::new("cat"),
        Bot::new(assets.load("cat.brain.ron")),
        Energy(100.0),
        Hunger(0.0),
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

fn main() -> ExitCode {
    // A command, as in `cargo run -- compare`, runs with no window.
    #[cfg(feature = "cli")]
    if std::env::args_os().len() > 1 {
        return ganas::cli::run(scenario::Cats);
    }

    let mut app = App::new();
    app.add_plugins((DefaultPlugins, GanasPlugin::default(), rules));
    #[cfg(feature = "editor")]
    app.add_plugins(GanasEditorPlugin::default());
    app.add_systems(Startup, spawn);
    app.add_systems(Update, report);
    app.run();
    ExitCode::SUCCESS
}

#[cfg(test)]
mod tests {
    use bevy::time::TimeUpdateStrategy;

    use super::*;

    /// Returns the node that a cat chooses first, in a world with one bowl and no window.
    fn first_choice(energy: f32, hunger: f32) -> String {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, AssetPlugin::default(), GanasPlugin::default(), rules));
        app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));

        let brain: Handle<BrainFile> = app.world().resource::<AssetServer>().load("cat.brain.ron");
        while app.world().resource::<Brains>().state(&brain) == LinkState::Loading {
            app.update();
        }
        let problems = app.world().resource::<Brains>().problems();
        assert!(problems.is_empty(), "{problems}");

        let world = app.world_mut();
        world.spawn((Bowl { taste: 1.0 }, Transform::from_xyz(100.0, 0.0, 0.0)));
        let cat = world.spawn((Bot::new(brain), Energy(energy), Hunger(hunger), Transform::default())).id();
        for _ in 0..3 {
            app.update();
        }

        let bot = app.world().get::<Bot>(cat).unwrap();
        match bot.node() {
            Some(node) => node.path().to_owned(),
            None => "nothing".to_owned(),
        }
    }

    #[test]
    fn a_cat_sees_to_its_greatest_need() {
        assert_eq!(first_choice(100.0, 0.0), "play");
        assert_eq!(first_choice(10.0, 40.0), "nap");
        assert_eq!(first_choice(60.0, 95.0), "eat");
    }
}
