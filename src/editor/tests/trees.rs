//! Trees, on their graph.

use super::*;

#[test]
fn a_running_tree_is_drawn_with_each_nodes_status() {
    let mut bench = Bench::new();
    let tree = r#"(inputs: {"health": ()}, root: ReactiveSelector([
        Below("health", 10), Sequence([Wait(0), Action("idle")]), Fail,
    ]))"#;
    fs::write(bench.folder.path().join("walk.tree.ron"), tree).unwrap();
    let brain = r#"(extends: "base.brain.ron", overrides: {"patrol": (then: Tree("walk.tree.ron"))})"#;
    fs::write(bench.folder.path().join("bot.brain.ron"), brain).unwrap();
    bench.until(|bench| bench.shows("idle, running"));
    for node in ["health < 10?, failed", "sequence, running", "pause 0 s, succeeded", "fail, inactive"] {
        assert!(bench.shows(node), "{node}");
    }
}

#[test]
fn a_tree_is_made_from_a_node_and_built_on_its_graph() {
    let mut bench = Bench::building(BRAIN);
    bench.click("node patrol");
    bench.choose("what it does", "a new tree");
    bench.until(|bench| bench.shows("idle, running"));
    bench.choose("add a child", "action");
    bench.choose("action of the leaf", "walk");
    bench.type_into("pace field", "3");
    bench.choose("wrap it", "guard");
    bench.type_into("name field", "hurry");
    let guard = "hurry: when health > 50, inactive";
    let first = "idle, running";
    bench.drag(guard, bench.place(first) - bench.place(guard) - vec2(0.0, 6.0));
    assert_eq!(bench.world().get::<Bot>(bench.bot).unwrap().activity(), Some("patrol/hurry"));
    bench.click("sequence, running");
    bench.choose("kind of tree node", "reactive selector");

    bench.click("idle, inactive");
    bench.choose("kind of tree node", "utility");
    bench.click("option_1: 0.50, inactive");
    bench.choose("add a curve", "health");
    bench.click("show part 1 on the plot");
    bench.click("Presets");
    bench.click("Fall");
    bench.click("Tree");
    assert!(bench.shows("option_1: 0.40"));
    bench.click("utility, inactive");
    bench.click("Delete branch");
    bench.click("Save");
    let saved = r#"(
    inputs: {
        "health": (range: (0, 100)),
    },
    root: ReactiveSelector([
        Named("hurry", Guard(
            when: Above("health", 50),
            child: Action(name: "walk", with: {"pace": 3}),
        )),
    ]),
)
"#;
    assert_eq!(bench.file("patrol.tree.ron"), saved);
}
