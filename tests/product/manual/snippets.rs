//! The Rust of the README and the manual, with what it needs to compile.

use std::time::Duration;

use bevy::prelude::*;
use ganas::prelude::*;

#[derive(Component)]
struct Health(f32);

#[derive(Component)]
struct Thirst(f32);

#[derive(Resource)]
struct Alarm { is_on: bool }

fn player_distance(In(bot): In<Entity>, transforms: Query<&Transform>) -> Option<f32> {
    let transform = transforms.get(bot).ok()?;
    Some(transform.translation.length())
}

#[derive(Component, Reflect, Default)]
struct Heal { rate: f32 }

fn heal(time: Res<Time>, mut bots: Query<(&Heal, &mut Run<Heal>, &mut Health)>) {
    for (heal, mut run, mut health) in &mut bots {
        health.0 += heal.rate * time.delta_secs();
        if health.0 >= 100.0 {
            run.succeed();
        }
    }
}

#[derive(Component, Reflect, Default)]
struct Drink { rate: f32 }

fn drink(time: Res<Time>, mut bots: Query<(&Drink, &mut Run<Drink>, &mut Thirst)>) {
    for (drink, mut run, mut thirst) in &mut bots {
        thirst.0 -= drink.rate * time.delta_secs();
        if thirst.0 <= 0.0 {
            run.succeed();
        }
    }
}

fn setting_up(app: &mut App) {
    App::new()
        .add_plugins((DefaultPlugins, GanasPlugin::default(), GanasEditorPlugin::default()))
        .add_input("health", |health: &Health| health.0)
        .add_action::<Heal>("heal")                        // Heal is on the bot while the action runs
        .add_systems(FixedUpdate, heal.in_set(GanasSystems::Act));

    app.add_input("health", |health: &Health| health.0)         // one to three of the bot's components
        .add_input("alarm", |alarm: Res<Alarm>| alarm.is_on)    // the world, the same for all bots
        .add_input("player_distance", player_distance);         // a system with In<Entity>, for each bot

    app.add_input("thirst", |thirst: &Thirst| thirst.0)
        .add_action::<Drink>("drink")
        .add_systems(FixedUpdate, drink.in_set(GanasSystems::Act));
}

fn spawning(mut commands: Commands, assets: Res<AssetServer>, brain: Handle<BrainFile>) {
    commands.spawn((Health(100.0), Bot::new(assets.load("guard.brain.ron"))));

    let bot = Bot::new(assets.load("brains/green.brain.ron"))
        .with_modifier("fear", 0.23)                               // its personality
        .with_cadence(Cadence::Every(Duration::from_millis(250)))
        .with_seed(7);                                             // for runs that replay exactly
    commands.spawn(bot);

    commands.spawn(Squad::new(assets.load("press.tactic.ron"), Group::new("home")));
    commands.spawn((Bot::new(brain), Group::new("home")));
}

fn messages_and_objects(mut commands: Commands, mut outbox: ResMut<Outbox>, place: Vec3, classroom: Entity) {
    let alarm = BotMessage::new("alarm").about(place).fading_over(20.0);
    outbox.send_to_group(Group::new("guards"), alarm);   // or `send`, to one bot

    let seat = Usable::new("seat").with_capacity(4).in_room(classroom);
    commands.spawn((seat, Transform::default()));
}

fn built_in_rust(falling: ResponseCurve, mut brains: ResMut<Assets<BrainFile>>) -> Result<Bot, ganas::file::Diagnostics> {
    use ganas::brain::{BrainBuilder, NodeBuilder};

    let brain = BrainBuilder::default()
        .input("health", 0.0..=100.0)
        .node(NodeBuilder::action("patrol", "patrol").constant(0.3).with("speed", 2.5))
        .node(NodeBuilder::action("heal", "heal").curve("health", &falling).field("cooldown", "5"))
        .build("generated.brain.ron")?;
    let bot = Bot::new(brains.add(BrainFile::from_brain(&brain)));
    Ok(bot)
}

fn loading(world: &mut World, text: &str, spawned: &std::collections::HashMap<Entity, Entity>) -> Result {
    let saved = SavedBots::from_json(&ganas::file::Source::new("bots.json", text))?;   // errors give that name
    saved.restore(world, |old| spawned.get(&old).copied())?;
    Ok(())
}

fn events_and_senses(app: &mut App) -> SenseSettings {
    app.add_observer(|ended: On<ActionEnded>| {
        if ended.action == "reload" && ended.outcome == Some(Outcome::Success) {
            println!("{}: Ready!", ended.entity);
        }
    });

    let settings = SenseSettings::default()
        .looking_every(Duration::from_millis(250))   // bots are staggered
        .only_kinds(["soldier", "grenade"])
        .ignoring_own_group();                       // those with the bot's `Group`
    settings.clone()
}

#[test]
fn a_curve_in_an_asset() -> Result<(), ron::error::SpannedError> {
    #[derive(serde::Deserialize)]
    struct Weapon {
        damage: f32,
        falloff: ResponseCurve,
    }

    let weapon: Weapon = ron::from_str("(damage: 40, falloff: (shape: Power(exponent: 2, from: 1, to: 0)))")?;
    let damage = weapon.damage * weapon.falloff.value_at(0.5);   // 30

    approx::assert_abs_diff_eq!(damage, 30.0, epsilon = 1e-3);
    Ok(())
}

#[cfg(feature = "tune")]
fn tuning(shots_in_a_match: fn(&ganas::brain::Brain, u64) -> f64) -> Result<bool, ganas::file::Diagnostics> {
    use ganas::{brain::Brain, tune::{Goal, Knobs, Search}};

    let brain = Brain::load("assets/guard.brain.ron")?;
    let knobs = Knobs::of(&brain);
    let search = Search::new(&knobs, Goal::Near(20.0));
    let tuned = search.run(|candidate, seed| Ok(shots_in_a_match(candidate, seed)))?;
    Ok(tuned.gain().is_real())
}
