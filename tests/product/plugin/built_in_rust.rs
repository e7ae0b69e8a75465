//! Brains that are made in memory.

use ganas::{
    brain::{BrainBuilder, NodeBuilder},
    curve::Key,
};

use super::*;

#[test]
fn a_brain_built_in_rust_runs_with_its_curves_scopes_targets_and_parameters() {
    let rising = ResponseCurve::from_keys([Key::new(0.0, 0.0), Key::new(1.0, 1.0)]).unwrap();
    let eat = NodeBuilder::action("eat", "A").for_each("food").curve("worth", &rising).with("power", 2.5);
    let brain = BrainBuilder::default()
        .input("a", 0.0..=10.0)
        .input_of("food", "worth", 0.0..=1.0)
        .node(NodeBuilder::scope("live \"well\"", [eat]).curve("a", &rising).constant(0.5))
        .node(NodeBuilder::action("rest", "B").constant(0.3))
        .build("built.brain.ron")
        .unwrap();

    let mut game = Game::new();
    game.world().spawn(Food(0.2));
    let pie = game.world().spawn(Food(0.9)).id();
    let brain = game.world().add_asset(BrainFile::from_brain(&brain));
    let bot = game.spawn(Bot::new(brain), 5.9, 0.0);
    assert_eq!(game.tick(1), "+B");
    game.set(bot, 6.1, 0.0);
    assert_eq!(game.tick(1), "-B +A");
    assert_eq!(game.get::<A>(bot).power, 2.5);
    assert_eq!(game.get::<Bot>(bot).target(), Some(pie.into()));
}

#[test]
fn a_mistake_in_a_built_brain_is_reported_as_in_a_file() {
    let node = NodeBuilder::action("rest", "B").constant(0.3).field("cooldwn", "2");
    let error = BrainBuilder::default().node(node).build("built.brain.ron").unwrap_err().to_string();
    assert!(error.contains("built.brain.ron:"), "{error}");
    assert!(error.contains("cooldown"), "{error}");
}

#[test]
fn two_brains_with_one_path_each_run_their_own_bots() {
    let mut game = Game::new();
    let bot_with = |game: &mut Game, action: &str, constant: f32| {
        let read = |path: &str| {
            let brain = format!(
                r#"(inputs: {{"a": ()}}, nodes: [(id: "half", score: Constant(0.5), then: Action("wait")),
                (id: "{action}", score: Curve(input: "a", file: "same.curve.ron"), then: Action("{action}"))])"#
            );
            let curve = format!("(shape: Linear(from: {constant}, to: {constant}))");
            Ok(if path.ends_with("curve.ron") { curve } else { brain }.into_bytes())
        };
        let brain = Brain::load_with("same.brain.ron", read).unwrap();
        let brain = game.world().add_asset(BrainFile::from_brain(&brain));
        game.spawn(Bot::new(brain), 0.0, 0.0)
    };
    let bots = [bot_with(&mut game, "A", 0.9), bot_with(&mut game, "A", 0.1), bot_with(&mut game, "B", 0.9)];
    game.tick(2);
    assert_eq!(bots.map(|bot| game.node(bot)), ["A", "half", "B"]);
}
