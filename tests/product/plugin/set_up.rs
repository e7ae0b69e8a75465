//! Mistakes in how a game is set up. Each gets one message that says what to do.

use bevy::asset::AssetMode;

use super::{walking::*, *};

const WAIT: &str = r#"nodes: [(id: "wait", score: <a>, then: Action("wait"))]"#;
const GO: &str = r#"nodes: [(id: "go", for_each: "food", score: <worth>, then: Action("move_to"))]"#;
const READS_X: &str = r#"inputs: {"x": ()}, nodes: [
    (id: "a", score: Curve(input: "x", shape: Linear()), then: Action("A")),
    (id: "b", score: Constant(0.5), then: Action("B"))]"#;

#[track_caller]
fn assert_one_problem(game: &Game, words: &str) {
    assert_eq!(game.problems().matches(words).count(), 1, "{}", game.problems());
}

#[test]
fn sight_with_no_facing_in_a_2d_game_gets_one_warning() {
    let mut game = open_grid_game(9, 3);
    for _ in 0..3 {
        let bot = game.bot(WAIT, 1.0, 0.0);
        game.world().entity_mut(bot).insert((Sight::new(9.0, 90.0), Transform::from_xyz(1.0, 1.0, 0.0)));
    }
    game.spawn_at(Noticeable::new("wolf"), 5.0, 1.0);
    game.tick(30);
    assert_one_problem(&game, "add `Facing(Dir3::X)`");
}

#[test]
fn sight_with_no_facing_in_a_3d_game_gets_none() {
    let mut game = open_grid_game(9, 3);
    let bot = game.bot(WAIT, 1.0, 0.0);
    let transform = Transform::from_xyz(1.0, 1.0, 0.0).looking_to(Dir3::NEG_X, Dir3::Y);
    game.world().entity_mut(bot).insert((Sight::new(9.0, 90.0), transform));
    game.spawn_at(Noticeable::new("wolf"), 5.0, 1.0);
    game.tick(30);
    assert_eq!(game.problems(), "");
}

#[test]
fn a_mover_that_nothing_moves_gets_one_warning() {
    let mut game = open_grid_game(9, 3);
    game.walker(GO, 1.0, 1.0);
    game.bot(GO, 1.0, 0.0);
    game.spawn_at(Food(1.0), 5.0, 1.0);
    game.tick(80);
    assert_one_problem(&game, "nothing moves it");
}

#[test]
fn a_walker_with_no_grid_gets_one_warning() {
    let mut game = Game::new();
    game.walker(GO, 1.0, 1.0);
    game.spawn_at(Food(1.0), 5.0, 1.0);
    game.tick(80);
    assert_one_problem(&game, "GridTerrain::on_xy");
}

#[test]
fn senses_with_no_plugin_to_run_them_get_one_warning() {
    let mut game = Game::with_plugins(|app| _ = app.add_plugins(GanasPlugin::default()));
    game.world().spawn(Sight::new(9.0, 360.0));
    game.world().spawn(Hearing::new(9.0));
    game.tick(2);
    assert_one_problem(&game, "add `StockPlugin` or `GridPlugin`");
}

#[test]
fn a_stock_action_with_no_plugin_names_the_plugin() {
    let mut game = Game::with_plugins(|app| _ = app.add_plugins(GanasPlugin::default()));
    game.bot(GO, 1.0, 0.0);
    game.tick(2);
    assert_one_problem(&game, "add `StockPlugin` or `GridPlugin`");
}

#[test]
fn an_input_sees_what_has_changed_since_the_last_tick_for_every_bot() {
    let mut game = Game::new();
    game.app.add_input("x", |In(bot): In<Entity>, changed: Query<(), Changed<Dials>>| changed.contains(bot));
    let brain = game.brain(READS_X);
    let bots = [(); 3].map(|()| game.spawn(Bot::new(brain.clone()), 0.0, 0.0));
    game.tick(3);
    assert_eq!(bots.map(|bot| game.node(bot)), ["b", "b", "b"]);
    game.set(bots[0], 1.0, 0.0);
    game.set(bots[2], 1.0, 0.0);
    game.tick(1);
    assert_eq!(bots.map(|bot| game.node(bot)), ["a", "b", "a"]);
    game.tick(1);
    assert_eq!(bots.map(|bot| game.node(bot)), ["b", "b", "b"]);
}

#[derive(Message)]
struct Alarm;

#[test]
fn an_input_that_reads_messages_is_refused_with_the_reason() {
    let mut game = Game::new();
    game.app
        .add_message::<Alarm>()
        .add_input("x", |_: In<Entity>, mut alarms: MessageReader<Alarm>| alarms.read().count() > 0);
    game.bot(READS_X, 0.0, 0.0);
    assert_eq!(game.tick(3), "");
    assert_one_problem(&game, "the first bot would use them up");
}

#[test]
fn an_input_that_takes_commands_is_refused_with_the_reason() {
    let mut game = Game::new();
    game.app.add_input("x", |_: In<Entity>, _: Commands| 1.0);
    game.bot(READS_X, 0.0, 0.0);
    assert_eq!(game.tick(3), "");
    assert_one_problem(&game, "may only read");
}

const WITH_CURVE: &str = r#"(inputs: {"a": ()}, nodes: [(id: "a", score: Curve(input: "a", file: "a.curve.ron"), then: Action("A"))])"#;
const CURVE: &str = "(shape: Linear())";

fn meta_file(action: &str) -> String {
    format!(r#"(meta_format_version: "1.0", asset: {action})"#)
}

/// Loads a brain that names a curve, and returns its state once that is no longer `Loading`.
fn state_after_loading(game: &mut Game) -> LinkState {
    game.write("a.brain.ron", WITH_CURVE);
    game.write("a.curve.ron", CURVE);
    let brain = game.load("a.brain.ron");
    game.spawn(Bot::new(brain.clone()), 1.0, 0.0);
    game.until(|game| game.link_state(&brain) != LinkState::Loading);
    game.link_state(&brain)
}

#[test]
fn a_curve_whose_meta_file_keeps_it_from_loading_is_read_or_reported() {
    for meta in
        [meta_file("Ignore"), meta_file(r#"Load(loader: "gone::Loader", settings: ())"#), "(".to_owned()]
    {
        let mut game = Game::new();
        game.write("a.curve.ron.meta", &meta);
        let is_ready = state_after_loading(&mut game) == LinkState::Ready;
        assert!(is_ready || game.problems().contains("a.curve.ron"), "{meta}: {}", game.problems());
    }
}

#[test]
fn a_curve_with_the_meta_file_that_bevy_writes_loads() {
    let mut game = Game::new();
    game.write("a.curve.ron", CURVE);
    let server = game.world().resource::<AssetServer>().clone();
    bevy::tasks::block_on(server.write_default_loader_meta_file_for_path("a.curve.ron")).unwrap();
    assert_eq!(state_after_loading(&mut game), LinkState::Ready, "{}", game.problems());
}

#[test]
fn processed_assets_load_with_the_files_that_they_name() {
    // The processor's output: each file, beside a meta file that names its loader.
    let mut source = Game::new();
    state_after_loading(&mut source);
    let server = source.world().resource::<AssetServer>().clone();
    for file in ["a.brain.ron", "a.curve.ron"] {
        bevy::tasks::block_on(server.write_default_loader_meta_file_for_path(file)).unwrap();
    }

    let processed_file_path = source.folder.path().to_str().unwrap().into();
    let assets = AssetPlugin { mode: AssetMode::Processed, processed_file_path, ..default() };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, assets, GanasPlugin::default()))
        .add_input("a", |dials: &Dials| dials.a)
        .add_action::<A>("A");
    let mut game = Game { app, ..source };
    let brain = game.load("a.brain.ron");
    game.until(|game| game.link_state(&brain) != LinkState::Loading);
    assert_eq!(game.link_state(&brain), LinkState::Ready, "{}", game.problems());
}

#[test]
fn any_nesting_on_a_stack_of_one_megabyte_gets_an_error() {
    let check = || {
        let nested = |open: &str, close: &str, count: usize| {
            format!("{}Above(\"a\", 1){}", open.repeat(count), close.repeat(count))
        };
        for count in [120, 128, 5000] {
            for (open, close) in [("Not(", ")"), ("All([", "])"), ("Not(All([", "]))")] {
                let when = nested(open, close, count);
                let text = brain_text(&format!(
                    r#"nodes: [(id: "a", score: <a>, when: {when}, then: Action("A"))]"#
                ));
                let error = Brain::from_text("deep.brain.ron", &text).unwrap_err().to_string();
                assert!(error.contains("deeper than the limit"), "{count} of {open}");
            }
            for open in ["[", "(a: ", "A(a: ", "{1: ", "Some(", "{1: }, 1: ", "{1}, 1: ", "[), ", "A([a, "] {
                assert!(Brain::from_text("deep.brain.ron", &nested(open, "", count)).is_err());
            }
        }
    };
    thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}
