//! An input of a candidate is computed only when it can matter.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;

#[derive(Resource, Default)]
struct RayCasts(AtomicUsize);

const INPUTS: &str = r#"inputs: {"a": (), "worth": (of: "food"), "ray": (of: "food")}"#;
const PICK: &str =
    r#"id: "pick", for_each: "food", score: Curve(input: "ray", shape: Linear()), then: Action("A")"#;

/// How often one decision among 100 candidates calls the expensive input. `PICK` stands for a node's fields.
fn ray_casts(nodes: &str) -> usize {
    let mut game = Game::new();
    let ray = |_: In<(Entity, Target)>, casts: Res<RayCasts>| {
        casts.0.fetch_add(1, Relaxed);
        0.5
    };
    game.app.init_resource::<RayCasts>().add_input("ray", ray);
    for number in 0..100 {
        game.world().spawn(Food(number as f32 / 100.0));
    }
    game.bot(&format!("{INPUTS}, nodes: [{}]", nodes.replace("PICK", PICK)), 1.0, 0.0);
    game.tick(3);
    assert_eq!(game.problems(), "");
    game.world().resource::<RayCasts>().0.store(0, Relaxed);
    game.tick(1);
    game.world().resource::<RayCasts>().0.load(Relaxed)
}

#[test]
fn a_node_that_can_win_reads_each_candidate_once() {
    assert_eq!(ray_casts("(PICK)"), 100);
    assert_eq!(ray_casts(r#"(PICK, when: Above("ray", 0))"#), 100);
}

#[test]
fn a_node_that_cannot_win_reads_none() {
    let rival = r#"id: "rival", score: <a>, then: Action("B")"#;
    assert_eq!(ray_casts("(PICK, active: false)"), 0);
    assert_eq!(ray_casts(&format!("(PICK), ({rival}, rank: 1)")), 0);
    assert_eq!(ray_casts(r#"(PICK, when: Below("a", 0.5))"#), 0);
    assert_eq!(
        ray_casts(&format!(r#"(id: "s", score: Constant(0.1), then: Scope(nodes: [(PICK)])), ({rival})"#)),
        0
    );
}

#[test]
fn a_condition_on_a_cheap_input_spares_the_expensive_one() {
    assert_eq!(ray_casts(r#"(PICK, when: Below("worth", 0.045))"#), 5);
    assert_eq!(ray_casts(r#"(PICK, when: All([Below("worth", 0.045), Above("ray", 0)]))"#), 5);
}

#[test]
fn a_condition_sees_what_the_instant_leaf_before_it_changed() {
    let mut game = Game::new();
    game.app.add_instant_action("reload", |In(call): In<Call>, mut dials: Query<&mut Dials>| {
        dials.get_mut(call.bot).unwrap().a = 1.0;
        true
    });
    let tree = r#"(inputs: {"a": ()}, root: Sequence([
        Action("reload"), If(condition: Above("a", 0.5), then: Action("A"), otherwise: Action("B"))]))"#;
    let tree = game.world().add_asset(BrainFile::from_text("reload.tree.ron", tree));
    game.spawn(Bot::new(tree), 0.0, 0.0);
    assert_eq!(game.tick(3), "+A");
}
