//! Targets that are reserved, that have their own cooldowns, or that are chosen inside each other.

use super::*;

const EAT: &str =
    r#"nodes: [(id: "eat", for_each: "food", score: <worth>, when: Above("a", 0.5), then: Action("A"))]"#;

fn worth_of_target(game: &mut Game, bot: Entity) -> Option<f32> {
    let food = game.get::<Bot>(bot).target()?.entity()?;
    Some(game.get::<Food>(food).0)
}

#[test]
fn of_the_bots_that_want_one_reserved_target_one_gets_it_and_the_others_get_the_next_best() {
    let mut game = Game::new();
    game.app.reserve_targets("food");
    for worth in [0.6, 0.9, 0.7, 0.8] {
        game.world().spawn(Food(worth));
    }
    let brain = game.brain(EAT);
    let bots = [(); 5].map(|()| game.spawn(Bot::new(brain.clone()), 1.0, 0.0));
    assert_eq!(game.tick(1), "+A +A +A +A");
    let chosen = bots.map(|bot| worth_of_target(&mut game, bot));
    let mut sorted = chosen;
    sorted.sort_by(|a, b| b.partial_cmp(a).unwrap());
    assert_eq!(sorted, [Some(0.9), Some(0.8), Some(0.7), Some(0.6), None]);
    assert_eq!(game.tick(20), "", "nobody changes its mind");

    let holder = bots[chosen.iter().position(|worth| *worth == Some(0.9)).unwrap()];
    game.set(holder, 0.0, 0.0);
    game.tick(6);
    let chosen = bots.map(|bot| worth_of_target(&mut game, bot));
    assert_eq!(chosen.iter().filter(|worth| **worth == Some(0.9)).count(), 1);
    assert_eq!(chosen.iter().flatten().count(), 4);
}

#[test]
fn a_cooldown_for_each_target_leaves_the_other_targets_free() {
    let mut game = Game::new();
    game.act(|mut runs: Query<&mut Run<A>>| runs.iter_mut().for_each(|mut run| run.succeed()));
    for worth in [0.7, 0.9, 0.8] {
        game.world().spawn(Food(worth));
    }
    let bot = game.bot(&EAT.replace("then:", "cooldown: 1, cooldown_per_target: true, then:"), 1.0, 0.0);
    let mut chosen = Vec::new();
    for _ in 0..14 {
        game.tick(1);
        chosen.push(worth_of_target(&mut game, bot));
    }
    chosen.dedup();
    assert_eq!(chosen, [Some(0.9), Some(0.8), Some(0.7), None, Some(0.9), Some(0.8), Some(0.7)]);
}

#[derive(Component)]
struct Enemy;

#[test]
fn an_action_can_read_the_target_of_each_enclosing_node() {
    let mut game = Game::new();
    game.app.add_targets::<Enemy>("enemies");
    game.world().spawn(Food(0.2));
    let pie = game.world().spawn(Food(0.9)).id();
    let enemy = game.world().spawn(Enemy).id();
    let scope = r#"nodes: [(id: "item", for_each: "food", score: <worth>, then: Scope(nodes: [
        (id: "throw", for_each: "enemies", score: Constant(1), then: Action("A"))]))]"#;
    let bot = game.bot(scope, 0.0, 0.0);
    game.tick(1);
    let run = game.get::<Run<A>>(bot);
    assert_eq!(run.target(), Some(enemy.into()));
    assert_eq!(run.target_of("enemies"), Some(enemy.into()));
    assert_eq!(run.target_of("food"), Some(pie.into()));
    assert_eq!(run.target_of("doors"), None);
}
