//! Files that are edited, broken or removed while the game runs.

use super::*;

const BY_FILE: &str = r#"nodes: [(id: "a", score: Curve(input: "a", file: "level.curve.ron"), then: Action("A")),
    (id: "b", score: Constant(0.5), then: Action("B"))]"#;

/// The text of a flat curve. The tests use heights of different lengths, so that they notice each edit by the
/// file's size and do not depend on the resolution of its timestamp.
fn flat_curve(height: &str) -> String {
    format!("(shape: Keys([(x: 0, y: {height})]))")
}

fn bot_from_file(game: &mut Game, name: &str, scope: &str) -> Entity {
    game.write(name, &brain_text(scope));
    let brain = game.load(name);
    game.spawn(Bot::new(brain), 0.0, 0.0)
}

/// Makes a game with one bot, which runs the node `a` of `bot.brain.ron`.
fn running_a() -> (Game, Entity) {
    let mut game = Game::new();
    game.write("level.curve.ron", &flat_curve("1"));
    let bot = bot_from_file(&mut game, "bot.brain.ron", BY_FILE);
    game.until(|game| game.node(bot) == "a");
    game.tick(5);
    (game, bot)
}

#[test]
fn a_file_that_is_missing_or_broken_at_the_start_loads_once_it_is_fixed() {
    let mut game = Game::new();
    let brain = game.load("bot.brain.ron");
    let bot = game.spawn(Bot::new(brain.clone()), 0.0, 0.0);
    game.until(|game| game.problems().contains("cannot find the file bot.brain.ron"));
    game.write("bot.brain.ron", &brain_text(BY_FILE));
    game.until(|game| game.problems().contains("cannot find the file level.curve.ron"));
    game.write("level.curve.ron", "(shape: Linera())");
    game.until(|game| game.problems().contains("did you mean \"Linear\"?"));
    assert_eq!(game.link_state(&brain), LinkState::Broken);
    game.write("level.curve.ron", &flat_curve("1"));
    game.until(|game| game.node(bot) == "a" && game.problems().is_empty());
}

#[test]
fn a_save_by_delete_and_create_or_by_rename_is_used() {
    let (mut game, bot) = running_a();
    let path = game.folder.path().join("level.curve.ron");
    fs::remove_file(&path).unwrap();
    game.until(|game| game.problems().contains("cannot find"));
    assert_eq!(game.tick(3), "");
    game.write("level.curve.ron", &flat_curve("0.1"));
    game.until(|game| game.node(bot) == "b");
    game.write("draft", &flat_curve("0.95"));
    game.tick(5);
    fs::rename(game.folder.path().join("draft"), path).unwrap();
    game.until(|game| game.node(bot) == "a");
}

#[test]
fn a_half_written_file_leaves_the_last_good_curve_running() {
    let (mut game, bot) = running_a();
    game.write("level.curve.ron", &flat_curve("0.9")[..15]);
    game.until(|game| game.problems().contains("level.curve.ron:1:"));
    game.write("level.curve.ron", &flat_curve("0.9"));
    game.until(|game| game.problems().is_empty());
    assert_eq!(game.tick(2), "");
    let inspection = inspect(game.world(), bot).unwrap();
    let explanation = inspection.explanation();
    assert_eq!(explanation.value(explanation.winner().unwrap()), Some(0.9));
}

#[test]
fn three_brains_and_the_game_itself_follow_a_shared_curve() {
    let (mut game, first) = running_a();
    let bots = [
        first,
        bot_from_file(&mut game, "2.brain.ron", BY_FILE),
        bot_from_file(&mut game, "3.brain.ron", r#"extends: "2.brain.ron""#),
    ];
    let curve: Handle<CurveFile> = game.load("level.curve.ron");
    let height = |game: &Game| {
        let file = game.app.world().resource::<Assets<CurveFile>>().get(&curve)?;
        file.curve()?.sample(0.5)
    };
    game.until(|game| bots.iter().all(|bot| game.node(*bot) == "a") && height(game) == Some(1.0));
    game.write("level.curve.ron", &flat_curve("0.25"));
    game.until(|game| bots.iter().all(|bot| game.node(*bot) == "b") && height(game) == Some(0.25));
}

#[test]
fn a_node_added_to_a_running_brain_wins_the_next_decision() {
    let (mut game, bot) = running_a();
    game.write("level.curve.ron", &flat_curve("0.6"));
    let scope =
        BY_FILE.replace("nodes: [", r#"nodes: [(id: "new", score: Constant(0.9), then: Action("B")),"#);
    game.write("bot.brain.ron", &brain_text(&scope));
    game.until(|game| game.node(bot) == "new");
    assert_eq!(game.tick(1), "-A +B");
}

#[test]
fn an_edited_parameter_reaches_the_running_action_without_a_restart() {
    let (mut game, bot) = running_a();
    let power = |game: &Game| game.app.world().get::<A>(bot).unwrap().power;
    game.write("bot.brain.ron", &brain_text(&BY_FILE.replace(r#""A")"#, r#""A"), with: {"power": 3}"#)));
    game.until(|game| power(game) == 3.0);
    game.write("bot.brain.ron", &brain_text(BY_FILE));
    game.until(|game| power(game) == 0.0);
    assert_eq!(game.tick(0), "");
    assert!(game.get::<A>(bot).ticks > 5);
}

#[test]
fn an_edit_that_names_what_the_game_lacks_leaves_the_last_good_brain_running() {
    let (mut game, bot) = running_a();
    game.write("bot.brain.ron", &brain_text(&BY_FILE.replace("\"A\"", "\"Nope\"")));
    game.until(|game| game.problems().contains("no action \"Nope\""));
    assert_eq!(game.tick(3), "");
    assert_eq!(game.node(bot), "a");
}

#[test]
fn a_file_outside_the_assets_folder_is_an_error_and_not_a_wait() {
    let mut game = Game::new();
    bot_from_file(&mut game, "bot.brain.ron", &BY_FILE.replace("level", "../level"));
    game.until(|game| game.problems().contains("outside the assets folder"));
}

#[test]
fn a_brain_in_memory_runs_with_its_own_copies_of_the_files_that_it_names() {
    let mut game = Game::new();
    game.write("high.curve.ron", "(shape: Linear(to: 0))");
    let nodes = r#"nodes: [
        (id: "a", score: Constant(0.5), then: Action("A")),
        (id: "b", score: Curve(input: "b", file: "high.curve.ron"), then: Action("B")),
    ]"#;
    let text = |path: &str| {
        if path.ends_with(".curve.ron") { "(shape: Linear())".to_owned() } else { brain_text(nodes) }
    };
    let brain = Brain::load_with("candidate.brain.ron", |path| Ok(text(path).into())).unwrap();
    let handle = game.world().resource_mut::<Assets<BrainFile>>().add(BrainFile::from_brain(&brain));
    let bot = game.spawn(Bot::new(handle), 0.0, 1.0);
    game.tick(2);
    assert_eq!(game.get::<Bot>(bot).activity(), Some("b"));
}
