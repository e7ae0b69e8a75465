//! Tactics through the real plugin.

use super::*;

#[test]
fn the_best_of_a_group_join_a_tactic_and_their_brains_know_at_once() {
    let mut game = Game::new();
    let tactic = brain_text(
        r#"inputs: {"a": (), "b": ()}, start: Above("b", 0.5), members: (1, 1), score: <a>, every: 0"#,
    );
    game.write("raid.tactic.ron", &tactic);
    let tactic: Handle<BrainFile> = game.load("raid.tactic.ron");
    let brain = game.brain(
        r#"inputs: {"raiding": (tactic: "raid")}, pick: First, nodes: [
            (id: "raid", when: Above("raiding", 0), then: Action("A")), (id: "rest", then: Action("B"))]"#,
    );
    let squad = game.world().spawn(Squad::new(tactic, Group::new("us"))).id();
    let [first, second, stranger] = [("us", 0.3), ("us", 0.6), ("them", 0.9)].map(|(group, a)| {
        let slow = Cadence::Every(Duration::from_secs(9999));
        let bot = game.spawn(Bot::new(brain.clone()).with_cadence(slow), a, 1.0);
        game.world().entity_mut(bot).insert(Group::new(group)).id()
    });
    let nodes = |game: &Game| [first, second, stranger].map(|bot| game.node(bot).to_owned());
    game.until(|game| nodes(game) == ["rest", "raid", "rest"]);

    game.set(first, 0.8, 1.0);
    game.tick(1);
    assert_eq!(nodes(&game), ["raid", "rest", "rest"]);
    game.world().entity_mut(first).remove::<Group>();
    game.tick(1);
    assert_eq!(nodes(&game), ["rest", "raid", "rest"]);
    game.world().despawn(squad);
    game.tick(1);
    assert_eq!(nodes(&game), ["rest"; 3]);
}
