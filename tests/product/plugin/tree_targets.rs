//! Options with `for_each`, in a tree's `Utility`.

use super::*;

const FORAGE: &str = r#"(inputs: {"worth": (of: "food")}, root: Utility(options: [
    (id: "eat", for_each: "food", score: Curve(input: "worth", shape: Linear()), then: Action("A")),
    (id: "rest", score: Constant(0.1), then: Action("B")),
]))"#;

fn forager(game: &mut Game) -> Entity {
    let scope = r#"pick: First, nodes: [(id: "live", then: Tree("forage.tree.ron"))]"#;
    game.bot_with_files(scope, &[("forage.tree.ron", FORAGE)])
}

fn meal(game: &mut Game, bot: Entity) -> Option<Entity> {
    game.world().get::<Run<A>>(bot)?.target()?.entity()
}

#[test]
fn a_leaf_runs_on_its_options_target_and_stops_when_that_despawns() {
    let mut game = Game::new();
    let [crumb, cake] = [0.3, 0.9].map(|worth| game.world().spawn(Food(worth)).id());
    let bot = forager(&mut game);
    game.get::<Bot>(bot).set_cadence(Cadence::Every(Duration::from_secs(1000)));
    assert_eq!(game.tick(2), "+A");
    assert_eq!(meal(&mut game, bot), Some(cake));

    let saved = game.snapshot();
    game.restore(&saved);
    assert_eq!(game.tick(1), "");
    assert_eq!(meal(&mut game, bot), Some(cake));

    game.world().despawn(cake);
    assert_eq!(game.tick(1), "-A +A");
    assert_eq!(meal(&mut game, bot), Some(crumb));
    game.world().despawn(crumb);
    assert_eq!(game.tick(1), "-A +B");
}

#[test]
fn trees_do_not_share_a_reserved_target() {
    let mut game = Game::new();
    game.app.reserve_targets("food");
    game.world().spawn_batch([Food(0.3), Food(0.9)]);
    let first = forager(&mut game);
    let twin = game.get::<Bot>(first).clone();
    let second = game.spawn(twin, 0.0, 0.0);
    assert_eq!(game.tick(5), "+A +A");
    assert_ne!(meal(&mut game, first), meal(&mut game, second));
}
