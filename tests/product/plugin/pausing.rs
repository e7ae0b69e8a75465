//! Games that pause, and bots that are paused, disabled or pooled.

use bevy::ecs::entity_disabling::Disabled;

use super::{walking::*, *};

/// `a` waits for a second, and then rests for three.
const RESTS: &str = r#"nodes: [
    (id: "a", score: <a>, cooldown: 3, then: Action("wait"), with: {"seconds": 1}),
    (id: "b", score: <b>, then: Action("B"))]"#;

/// The node in each of 60 ticks of play. After every fifth, `pause` is called with `true`, 10 s pass, and it is
/// called with `false`.
fn nodes_with_pauses(mut game: Game, pause: Option<fn(&mut World, bool)>) -> Vec<String> {
    let bot = game.bot(RESTS, 1.0, 0.5);
    let mut nodes = Vec::new();
    for tick in 0..60 {
        game.tick(1);
        let node = game.node(bot).to_owned();
        if let Some(pause) = pause.filter(|_| tick % 5 == 0) {
            pause(game.world(), true);
            game.set(bot, 0.0, 0.0);
            game.tick(100);
            assert_eq!(game.node(bot), node, "it decided while the game was paused");
            game.set(bot, 1.0, 0.5);
            pause(game.world(), false);
        }
        nodes.push(node);
    }
    nodes
}

#[derive(Resource)]
struct Menu;

#[test]
fn waits_and_cooldowns_stand_still_while_the_sets_are_gated() {
    let mut game = Game::new();
    let sets = (GanasSystems::Sense, GanasSystems::Decide, GanasSystems::Act, GanasSystems::Move);
    game.app.configure_sets(FixedUpdate, sets.run_if(not(resource_exists::<Menu>)));
    let pause = |world: &mut World, is_paused: bool| {
        if is_paused {
            world.insert_resource(Menu);
        } else {
            world.remove_resource::<Menu>();
        }
    };
    let unbroken = nodes_with_pauses(Game::new(), None);
    assert_eq!(unbroken.chunk_by(|a, b| a == b).count(), 4);
    assert_eq!(nodes_with_pauses(game, Some(pause)), unbroken);
}

#[test]
fn bots_in_update_stand_still_while_virtual_time_is_paused() {
    let game =
        || Game::with_plugins(|app| _ = app.add_plugins((GanasPlugin::new(Update), GridPlugin::default())));
    let pause = |world: &mut World, is_paused: bool| {
        let mut time = world.resource_mut::<Time<Virtual>>();
        if is_paused { time.pause() } else { time.unpause() }
    };
    assert_eq!(nodes_with_pauses(game(), Some(pause)), nodes_with_pauses(game(), None));
}

fn assert_suspends_and_resumes<Marker: Component + Default>() {
    let mut game = open_grid_game(30, 3);
    game.app.add_observer(|_: On<ActionStarted>, mut log: ResMut<Log>| log.0.push("start"));
    game.app.add_observer(|_: On<ActionEnded>, mut log: ResMut<Log>| log.0.push("end"));
    let scope = r#"nodes: [(id: "sit", score: <a>, retry: 0, then: Action("use"), with: {"kind": "seat"})]"#;
    let seat = game.spawn_at(Usable::new("seat"), 25.5, 1.5);
    let bot = game.walker(scope, 1.5, 1.5);
    assert_eq!(game.tick(5), "start");
    assert_eq!(game.get::<Usable>(seat).users().len(), 1);

    game.world().entity_mut(bot).insert(Marker::default());
    let place = game.position(bot);
    assert_eq!(game.tick(20), "end");
    assert_eq!(game.get::<Usable>(seat).users().len(), 0);
    assert_eq!(game.get::<Mover>(bot).destination(), None);
    assert_eq!(game.position(bot), place);
    let saved: serde_json::Value = serde_json::from_str(&SavedBots::of(game.world()).to_json()).unwrap();
    assert_eq!(saved["bots"][0]["entity"], bot.to_bits());

    game.world().entity_mut(bot).remove::<Marker>();
    assert_eq!(game.tick(5), "start");
    assert_eq!(game.get::<Usable>(seat).users().len(), 1);
    assert!(game.position(bot).x > place.x);
}

#[test]
fn a_disabled_bot_stops_once_lets_go_is_saved_and_resumes() {
    assert_suspends_and_resumes::<Disabled>();
}

#[test]
fn a_paused_bot_stops_once_lets_go_is_saved_and_resumes() {
    assert_suspends_and_resumes::<BotPaused>();
}

#[test]
fn a_bot_from_a_pool_has_no_cooldowns_and_no_memory() {
    let mut game = open_grid_game(9, 3);
    let bot = game.bot(RESTS, 1.0, 0.5);
    game.world().entity_mut(bot).insert((Sight::new(9.0, 360.0), Transform::from_xyz(1.0, 1.0, 0.0)));
    let wolf = game.spawn_at(Noticeable::new("wolf"), 5.0, 1.0);
    game.tick(15);
    game.world().despawn(wolf);
    game.tick(1);
    assert_eq!(game.node(bot), "b");
    assert!(game.get::<Memory>(bot).of(wolf).is_some());

    reset_bot(game.world().entity_mut(bot));
    assert_eq!(game.tick(1), "-B");
    assert_eq!(game.node(bot), "a");
    assert!(game.get::<Memory>(bot).of(wolf).is_none());
}
