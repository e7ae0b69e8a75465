//! The Rust of the README and the manual, with what it needs to compile.

use std::{collections::HashMap, time::Duration};

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use ganas::prelude::*;

#[derive(Component)]
struct Health(f32);

#[derive(Component)]
struct Thirst(f32);

#[derive(Component)]
struct Player;

#[derive(Resource)]
struct Alarm { is_on: bool }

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

// The rest is for `docs/bevy.md`, in the order of that page.

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, GanasPlugin::default()))
        .add_input("health", |health: &Health| health.0)
        .add_action::<Heal>("heal")
        .add_systems(Startup, spawn_guard)
        .add_systems(FixedUpdate, heal.in_set(GanasSystems::Act))
        .run();
}

fn spawn_guard(mut commands: Commands, assets: Res<AssetServer>) {
    let brain = assets.load("guard.brain.ron");
    commands.spawn((Bot::new(brain), Health(40.0)));
}

fn report_changes(bots: Query<(&Name, &Bot), Changed<Bot>>) {
    for (name, bot) in &bots {
        if let Some(node) = bot.node() {
            info!("{name} is now running {}", node.path());
        }
    }
}

fn explain(world: &mut World, bot: Entity) {
    if let Some(inspection) = inspect(world, bot) {
        info!("{}", inspection.why());
    }
}

fn player_distance(
    In(bot): In<Entity>,
    player: Single<Entity, With<Player>>,
    positions: WorldPositions,
) -> Option<f32> {
    let bot_position = positions.of(bot)?;
    let player_position = positions.of(*player)?;
    Some(bot_position.distance(player_position))
}

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Stamina {
    current: f32,
}

fn register_field(app: &mut App) {
    app.register_type::<Stamina>();
}

#[derive(Component, Reflect, Default)]
struct Reload {
    #[reflect(@0.0..)]
    seconds: f32,
    #[reflect(@ActionProgress)]
    rounds_loaded: u32,
}

fn shout(In(call): In<Call>) -> bool {
    info!("{} shouts", call.bot);
    true
}

fn add_instant_action(app: &mut App) {
    app.add_instant_action("shout", shout);
}

#[derive(Component)]
struct Medkit {
    healing: f32,
}

fn add_medkits(app: &mut App) {
    app.add_targets::<Medkit>("medkits")
        .add_input("medkit_healing", |medkit: &Medkit| medkit.healing)
        .add_input("medkit_distance", target_distance);
}

#[derive(Component)]
struct KnownCover {
    spots: Vec<Entity>,
}

fn find_cover(In(bot): In<Entity>, known: Query<&KnownCover>) -> Vec<Entity> {
    match known.get(bot) {
        Ok(cover) => cover.spots.clone(),
        Err(_) => Vec::new(),
    }
}

fn add_cover(app: &mut App) {
    app.add_target_finder("cover", find_cover)
        .reserve_targets("cover");
}

fn spawn_with_blackboard(mut commands: Commands, brain: Handle<BrainFile>) {
    let mut blackboard = Blackboard::default();
    blackboard.set("ammo", 12.0);
    blackboard.set("post", Vec3::new(4.0, 0.0, 9.0));
    commands.spawn((Bot::new(brain), blackboard, Group::new("guards")));
}

fn raise_alert_level(mut blackboards: ResMut<GroupBlackboards>) {
    let guards = Group::new("guards");
    blackboards.get_mut(&guards).set("alert_level", 2.0);
}

fn order_to_shoot(bot: &mut Bot, enemy: Entity) {
    bot.order_on("fight/shoot", enemy);
}

fn cancel_order(bot: &mut Bot) {
    bot.release();
}

fn report_guns(bots: Query<(&Name, &Bot), Changed<Bot>>) {
    for (name, bot) in &bots {
        if let Some(node) = bot.node_in("gun") {
            info!("{name}'s gun is running {}", node.path());
        }
    }
}

fn add_grid(app: &mut App) {
    app.add_plugins(GridPlugin::default());
}

fn spawn_level(mut commands: Commands, assets: Res<AssetServer>) {
    let is_floor = |x, y| x != 10 || y == 5;   // a wall with one door
    let grid = Grid::from_fn(20, 12, is_floor);
    commands.insert_resource(GridTerrain::on_xy(grid));   // or `on_xz`, in 3D

    commands.spawn((
        Bot::new(assets.load("guard.brain.ron")),
        GridWalker::new(0.3),
        Transform::from_xyz(2.5, 2.5, 0.0),
    ));
}

/// Open ground, with nothing in the way.
#[derive(Resource)]
struct Level;

impl Terrain for Level {
    fn is_visible(&self, _from: Vec3, _to: Vec3) -> bool {
        true
    }

    fn point_away(&self, from: Vec3, threat: Vec3, distance: f32) -> Option<Vec3> {
        let direction = (from - threat).try_normalize()?;
        Some(threat + direction * distance)
    }

    fn point_near(&self, from: Vec3, _radius: f32, _seed: u64) -> Option<Vec3> {
        Some(from)
    }
}

fn add_own_movement(app: &mut App) {
    app.add_plugins(StockPlugin::<Res<Level>>::default())
        .add_systems(FixedUpdate, walk_straight.in_set(GanasSystems::Move));
}

fn walk_straight(time: Res<Time>, mut bots: Query<(&Mover, &mut Transform)>) {
    for (mover, mut transform) in &mut bots {
        let Some(destination) = mover.destination() else { continue };
        let step = mover.speed() * time.delta_secs();
        transform.translation = transform.translation.move_towards(destination, step);
    }
}

fn spawn_patrol(mut commands: Commands, brain: Handle<BrainFile>) {
    let route = PatrolRoute::new([Vec3::new(2.0, 2.0, 0.0), Vec3::new(8.0, 2.0, 0.0)]);
    commands.spawn((Bot::new(brain), GridWalker::new(0.3), route));
}

fn take_damage(hit: On<Hit>, mut victims: Query<&mut Health>) {
    if let Ok(mut health) = victims.get_mut(hit.entity) {
        health.0 -= hit.damage;
    }
}

fn observe_hits(app: &mut App) {
    app.add_observer(take_damage);
}

fn spawn_with_senses(mut commands: Commands, brain: Handle<BrainFile>) {
    commands.spawn((Player, Noticeable::new("player")));
    commands.spawn((
        Bot::new(brain),
        Sight::new(10.0, 130.0),   // its range in metres, and its cone in degrees
        Hearing::new(8.0),         // its range in metres
    ));
}

fn read_memory(app: &mut App) {
    app.add_input("sees_player", |memory: &Memory| memory.sees("player"))
        .add_input("aware_of_player", |memory: &Memory| memory.awareness("player"))
        .add_target_finder("enemies", remembered("soldier"));
}

fn make_gunshot(noises: &mut Noises, shooter: Entity, position: Vec3) {
    let loudness = 3.0;
    noises.make(Noise::new(shooter, position, loudness));
}

fn spawn_learner(mut commands: Commands, brain: Handle<BrainFile>) {
    commands.spawn((Bot::new(brain), Experience::learning_at(0.5)));
}

fn learn_from_poison(lessons: &mut Lessons, eater: Entity) {
    lessons.teach(eater, "mushroom", -1.0);
}

fn read_experience(app: &mut App) {
    app.add_input("food_worth", target_experience);
}

fn slow_down_distant_bots(
    player: Single<&Transform, With<Player>>,
    mut bots: Query<(&mut Bot, &Transform)>,
) {
    for (mut bot, transform) in &mut bots {
        let distance = transform.translation.distance(player.translation);
        let cadence = if distance > 50.0 {
            Cadence::Every(Duration::from_secs(1))
        } else {
            Cadence::EveryTick
        };
        // Writing only on a change keeps `Changed<Bot>` meaningful.
        if bot.cadence() != cadence {
            bot.set_cadence(cadence);
        }
    }
}

fn set_budget(app: &mut App) {
    app.insert_resource(DecisionBudget::per_tick(500));
}

#[derive(Resource)]
struct PauseMenu {
    is_open: bool,
}

fn is_playing(menu: Res<PauseMenu>) -> bool {
    !menu.is_open
}

fn pause_by_condition(app: &mut App) {
    let all_sets = (GanasSystems::Sense, GanasSystems::Decide, GanasSystems::Act, GanasSystems::Move);
    app.configure_sets(FixedUpdate, all_sets.run_if(is_playing));
}

fn stun(mut commands: Commands, bot: Entity) {
    commands.entity(bot).insert(BotPaused);
}

fn put_in_pool(commands: &mut Commands, bot: Entity) {
    commands.entity(bot).insert_recursive::<Children>(Disabled);
}

fn take_from_pool(commands: &mut Commands, bot: Entity) {
    commands.entity(bot).remove_recursive::<Children, Disabled>();
    commands.entity(bot).queue(reset_bot);
}

fn save_as_json(world: &mut World) -> String {
    SavedBots::of(world).to_json()
}

fn load_from_json(world: &mut World, json: &str, new_entities: &HashMap<Entity, Entity>) -> Result {
    let source = ganas::file::Source::new("bots.json", json);   // errors give this name
    let saved = SavedBots::from_json(&source)?;
    saved.restore(world, |old| new_entities.get(&old).copied())?;
    Ok(())
}

fn always_hot_reload(app: &mut App) {
    app.add_plugins(GanasPlugin::default().with_hot_reload(true));
}

fn add_editor(app: &mut App) {
    let editor = GanasEditorPlugin::default().closed().with_toggle_key(KeyCode::F12);
    app.add_plugins((GanasPlugin::default(), editor));
}

fn start_recording(commands: &mut Commands, bot: Entity) {
    let mut history = History::default();
    history.watch(bot);
    commands.insert_resource(history);
}

fn save_recording(history: Res<History>) -> Result {
    std::fs::write("bug.recording.json", history.to_recording())?;
    Ok(())
}

#[cfg(feature = "overlay")]
fn add_overlay(app: &mut App) {
    app.add_plugins(GanasOverlayPlugin::default());
}

fn add_diagnostics(app: &mut App) {
    app.add_plugins(GanasDiagnosticsPlugin::default());
}

fn print_problems(brains: Res<Brains>) {
    let problems = brains.problems();
    if !problems.is_empty() {
        println!("{problems}");
    }
}
