//! A game that tells a bot what to run.

use super::*;

const FOLLOWER: &str = r#"nodes: [
    (id: "idle", score: Constant(1), then: Action("B")),
    (id: "go", active: false, score: Constant(0), then: Action("A")),
    (id: "eat", for_each: "food", when: Above("worth", 2), score: <worth>, then: Action("A")),
]"#;

fn follower(game: &mut Game) -> Entity {
    let bot = game.bot(FOLLOWER, 0.0, 0.0);
    game.get::<Bot>(bot).set_cadence(Cadence::Every(Duration::from_secs(1000)));
    assert_eq!(game.tick(1), "+B");
    bot
}

#[test]
fn an_order_runs_at_once_on_its_target_and_ends_with_its_action() {
    let mut game = Game::new();
    game.end_after::<A>(0.3);
    let bot = follower(&mut game);
    let place = Target::Point { key: 1, at: Vec3::X };
    game.get::<Bot>(bot).order_on("go", place);
    assert_eq!(game.tick(1), "-B +A");
    assert_eq!(game.get::<Run<A>>(bot).target(), Some(place));
    assert_eq!(inspect(game.world(), bot).unwrap().why(), "go runs because the game ordered it.");

    assert_eq!(game.tick(4), "-A +B");
    assert_eq!(game.get::<Bot>(bot).ordered_node(), None);
}

#[test]
fn an_order_ends_when_it_is_released_or_its_target_despawns() {
    let mut game = Game::new();
    let bot = follower(&mut game);
    game.get::<Bot>(bot).order("go");
    assert_eq!(game.tick(3), "-B +A");
    game.get::<Bot>(bot).release();
    assert_eq!(game.tick(1), "-A +B");

    // The target is in no set, and the node's condition cannot even be read for it.
    let stone = game.world().spawn_empty().id();
    game.get::<Bot>(bot).order_on("eat", stone);
    assert_eq!(game.tick(1), "-B +A");
    assert_eq!(game.get::<Bot>(bot).target_of("food"), Some(stone.into()));
    game.world().despawn(stone);
    assert_eq!(game.tick(1), "-A +B");
    assert_eq!(game.get::<Bot>(bot).ordered_node(), None);
}

#[test]
fn an_order_that_is_repeated_in_every_tick_moves_its_point_and_restarts_nothing() {
    let mut game = Game::new();
    let bot = follower(&mut game);
    let mut log = String::new();
    for x in [1.0, 2.0, 3.0] {
        game.get::<Bot>(bot).order_on("go", Target::Point { key: 1, at: Vec3::X * x });
        log += &game.tick(1);
    }
    assert_eq!(log, "-B +A");
    assert_eq!(game.get::<Run<A>>(bot).target(), Some(Target::Point { key: 1, at: Vec3::X * 3.0 }));
}

#[test]
fn a_snapshot_keeps_an_order() {
    let mut game = Game::new();
    let bot = follower(&mut game);
    let door = game.world().spawn_empty().id();
    game.get::<Bot>(bot).order_on("go", door);
    let saved = game.snapshot();
    game.get::<Bot>(bot).release();
    game.restore(&saved);
    assert_eq!(game.tick(1), "-B +A");
    assert_eq!(game.get::<Bot>(bot).target(), Some(door.into()));
}

#[test]
fn an_order_for_an_unknown_node_is_dropped_with_a_warning() {
    let mut game = Game::new();
    let bot = follower(&mut game);
    game.get::<Bot>(bot).order("eta");
    assert_eq!(game.tick(2), "");
    assert_eq!(game.get::<Bot>(bot).ordered_node(), None);
    assert!(game.problems().contains("names \"eta\", which is not a node"), "{}", game.problems());
}

#[test]
fn an_order_waits_for_a_target_that_another_bot_has_reserved() {
    let mut game = Game::new();
    game.app.reserve_targets("food");
    let cake = game.world().spawn(Food(0.5)).id();
    let [first, second] = [(); 2].map(|()| follower(&mut game));
    game.get::<Bot>(first).order_on("eat", cake);
    game.tick(1);
    game.get::<Bot>(second).order_on("eat", cake);
    game.tick(1);
    assert_eq!([game.node(first), game.node(second)], ["eat", "idle"]);

    game.get::<Bot>(first).release();
    game.tick(1);
    game.get::<Bot>(second).wake();
    game.tick(1);
    assert_eq!(game.node(second), "eat");
}
