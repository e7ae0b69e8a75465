//! Items and objects that bring nodes into the slots of brains.

use super::*;

const HOST: &str = r#"slot: "things", nodes: [(id: "idle", score: Constant(0.2), then: Action("B"))]"#;
const FOUNTAIN: &str = r#"(slot: "things", sources: "fountains", reserved: true,
    inputs: {"fountain_distance": (of: "fountains", measure: Distance, range: (20, 0))},
    nodes: [(id: "drink", for_each: "fountains", score: Curve(input: "fountain_distance", shape: Linear()), then: Action("A"))])"#;
const POTION: &str = r#"(slot: "things", nodes: [(id: "quaff", score: Constant(0.99), then: Action("A"), with: {"power": 3})])"#;

fn game_with_bots<const N: usize>() -> (Game, [Entity; N]) {
    let mut game = Game::new();
    game.write("fountain.options.ron", FOUNTAIN);
    game.write("potion.options.ron", POTION);
    let brain = game.brain(HOST);
    let bots = [(); N].map(|()| game.world().spawn((Bot::new(brain.clone()), Transform::default())).id());
    game.tick(1);
    (game, bots)
}

fn fountain(game: &mut Game, x: f32) -> Entity {
    game.world().spawn((LevelOptions::new("fountain.options.ron"), Transform::from_xyz(x, 0.0, 0.0))).id()
}

#[test]
fn a_new_kind_of_object_changes_what_bots_do_with_no_edit_to_their_brain() {
    let (mut game, [bot]) = game_with_bots();
    let [far, near] = [12.0, 4.0].map(|x| fountain(&mut game, x));
    game.until(|game| game.node(bot) == "drink");
    assert_eq!(game.get::<Bot>(bot).target(), Some(near.into()));

    game.world().despawn(near);
    game.tick(1);
    assert_eq!(game.get::<Bot>(bot).target(), Some(far.into()));
    game.world().despawn(far);
    assert_eq!(game.tick(1), "-A +B");
    assert_eq!(game.problems(), "");
}

#[test]
fn bots_with_the_same_options_share_one_brain_and_a_reserved_source_goes_to_one() {
    let (mut game, bots) = game_with_bots::<3>();
    fountain(&mut game, 1.0);
    game.world().spawn((CarriedOptions::new("potion.options.ron"), ChildOf(bots[2])));
    game.until(|game| game.node(bots[2]) == "quaff" && bots.iter().any(|bot| game.node(*bot) == "drink"));
    let [first, second, third] = bots.map(|bot| game.get::<Bot>(bot).brain_with_options());
    assert_eq!(first, second);
    assert_ne!(first, third);
    assert_eq!(bots.iter().filter(|bot| game.node(**bot) == "drink").count(), 1);
}

#[test]
fn an_item_offers_one_file_on_the_ground_and_another_once_it_is_carried() {
    let (mut game, [bot, other]) = game_with_bots();
    let item = fountain(&mut game, 1.0);
    game.world().entity_mut(item).insert(CarriedOptions::new("potion.options.ron"));
    game.until(|game| game.node(bot) == "drink" || game.node(other) == "drink");

    game.world().entity_mut(item).insert(ChildOf(bot));
    game.until(|game| game.node(bot) == "quaff");
    assert_eq!(game.node(other), "idle");
}

#[test]
fn options_that_come_restart_nothing_that_still_wins() {
    let (mut game, [bot]) = game_with_bots();
    fountain(&mut game, 100.0);
    game.until(|game| {
        let bot = game.app.world().get::<Bot>(bot).unwrap();
        bot.brain_with_options() != bot.brain().id()
    });
    assert_eq!(game.tick(2), "");
}

#[test]
fn an_edit_to_options_reaches_the_running_action_and_a_snapshot_keeps_them() {
    let (mut game, [bot]) = game_with_bots();
    let potion = game.world().spawn((CarriedOptions::new("potion.options.ron"), ChildOf(bot))).id();
    game.until(|game| game.node(bot) == "quaff");
    game.write("potion.options.ron", &POTION.replace("3}", "5.5}"));
    game.until(|game| game.app.world().get::<A>(bot).unwrap().power == 5.5);
    assert_eq!(game.tick(1), "-B +A");

    let saved = game.snapshot();
    game.world().despawn(potion);
    assert_eq!(game.tick(2), "-A +B");
    game.restore(&saved);
    assert_eq!(game.node(bot), "quaff");
    assert_eq!(game.tick(1), "-B +A -A +B");
}

#[test]
fn options_for_a_slot_that_no_brain_has_are_warned_of() {
    let (mut game, [bot]) = game_with_bots();
    game.write("typo.options.ron", &POTION.replace("things", "thngs"));
    game.world().spawn(LevelOptions::new("typo.options.ron"));
    game.until(|game| game.problems().contains("no brain has the slot"));
    assert!(game.problems().contains("did you mean \"things\"?"), "{}", game.problems());
    assert_eq!(game.node(bot), "idle");
}

#[test]
fn a_broken_brain_is_not_taken_to_lack_its_slot() {
    let mut game = Game::new();
    game.write("potion.options.ron", POTION);
    game.write("broken.brain.ron", &format!("({})", HOST.replace("\"B\"", "\"unknown\"")));
    let server = game.world().resource::<AssetServer>().clone();
    let options = server.load::<BrainFile>("potion.options.ron");
    game.world().spawn((Bot::new(server.load("broken.brain.ron")), LevelOptions::new("potion.options.ron")));
    game.until(|game| game.problems().contains("no action"));
    game.until(|game| game.app.world().resource::<Brains>().state(&options) == LinkState::Ready);
    game.tick(2);
    assert!(!game.problems().contains("no brain has the slot"), "{}", game.problems());
}

#[test]
fn sources_may_not_take_the_name_of_a_set_of_the_games() {
    let (mut game, [bot]) = game_with_bots();
    game.write("fountain.options.ron", &FOUNTAIN.replace("fountains", "food"));
    fountain(&mut game, 1.0);
    game.until(|game| game.problems().contains("rename the one in fountain.options.ron"));
    assert_eq!(game.node(bot), "idle");
}

#[test]
fn an_order_for_an_option_waits_for_its_file() {
    let (mut game, [bot]) = game_with_bots();
    game.write("potion.options.ron", &POTION.replace("0.99", "0.01"));
    game.world().spawn((CarriedOptions::new("potion.options.ron"), ChildOf(bot)));
    game.get::<Bot>(bot).order("quaff");
    // No file can load between this tick and the spawning.
    game.world().run_schedule(FixedUpdate);
    game.until(|game| game.node(bot) == "quaff");
    assert_eq!(game.problems(), "");
}

#[test]
fn options_load_while_no_bot_ticks() {
    let (mut game, _) = game_with_bots::<1>();
    game.world().resource_mut::<Time<Virtual>>().pause();
    fountain(&mut game, 1.0);
    game.until(|game| {
        let world = game.app.world();
        let file = world.resource::<AssetServer>().get_handle::<BrainFile>("fountain.options.ron");
        file.is_some_and(|file| world.resource::<Brains>().state(&file) == LinkState::Ready)
    });
}
