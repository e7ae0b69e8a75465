//! Trees, on their graph.

use super::*;

#[test]
fn a_running_tree_is_drawn_with_each_nodes_status() {
    let mut harness = EditorHarness::new();
    let tree = r#"(inputs: {"health": ()}, root: ReactiveSelector([
        Below("health", 10), Sequence([Wait(0), Action("idle")]), Fail,
    ]))"#;
    fs::write(harness.folder.path().join("walk.tree.ron"), tree).unwrap();
    let brain = r#"(extends: "base.brain.ron", overrides: {"patrol": (then: Tree("walk.tree.ron"))})"#;
    fs::write(harness.folder.path().join("bot.brain.ron"), brain).unwrap();
    harness.wait_until(|harness| harness.shows("idle, running"));
    for node in ["health < 10?, failed", "sequence, running", "pause 0 s, succeeded", "fail, inactive"] {
        harness.assert_shows(node);
    }
}

#[test]
fn a_tree_is_made_from_a_node_and_built_on_its_graph() {
    let mut harness = EditorHarness::on_build_tab(BRAIN);
    harness.click("node patrol");
    harness.choose("what it does", "a new tree");
    harness.wait_until(|harness| harness.shows("idle, running"));
    harness.choose("add a child", "action");
    harness.choose("action of the leaf", "walk");
    harness.type_into("pace field", "3");
    harness.choose("wrap it", "guard");
    harness.type_into("name field", "hurry");
    let guard = "hurry: when health > 50, inactive";
    let first = "idle, running";
    harness.drag(guard, harness.centre_of(first) - harness.centre_of(guard) - vec2(0.0, 6.0));
    assert_eq!(harness.world().get::<Bot>(harness.bot).unwrap().activity(), Some("patrol/hurry"));
    harness.click("sequence, running");
    harness.choose("kind of tree node", "reactive selector");

    harness.click("idle, inactive");
    harness.choose("kind of tree node", "utility");
    harness.click("option_1: 0.50, inactive");
    harness.choose("add a curve", "health");
    harness.click("show part 1 on the plot");
    harness.click("Presets");
    harness.click("Fall");
    harness.click("Tree");
    harness.assert_shows("option_1: 0.40");
    harness.click("utility, inactive");
    harness.click("Delete branch");
    harness.click("Save");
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
    assert_eq!(harness.file("patrol.tree.ron"), saved);
}

#[test]
fn the_menu_of_what_a_node_does_leaves_out_trees_that_this_game_cannot_run() {
    let mut harness = EditorHarness::on_build_tab(BRAIN);
    for (name, tree) in [
        ("stroll", r#"(inputs: {"health": ()}, root: Sequence([Above("health", 1), Action("walk")]))"#),
        ("dribble", r#"(root: Action("kick"))"#),
        ("study", r#"(inputs: {"boredom": ()}, root: Above("boredom", 1))"#),
    ] {
        fs::write(harness.folder.path().join(format!("{name}.tree.ron")), tree).unwrap();
    }
    harness.world_mut().resource_mut::<Editor>().document.catalog.request_scan();
    harness.click("what it does");
    harness.assert_shows("stroll");
    harness.assert_hides("dribble");
    harness.assert_hides("study");
}
