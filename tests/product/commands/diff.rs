//! `diff`, and `check --examples` for the examples beside each brain.

use super::*;

const BRAIN: &str = r#"(inputs: {"health": (range: (0, 100))}, nodes: [
    (id: "patrol", score: Constant(0.3), then: Action("patrol")),
    (id: "heal", score: Curve(input: "health", file: "heal.curve.ron"), then: Action("heal")),
])"#;

/// Two copies of a project, which differ in one curve's file.
fn two_versions() -> TestDir {
    let dir = TestDir::new();
    for (folder, top) in [("old", 0.5), ("new", 1.0)] {
        dir.write(&format!("{folder}/red.brain.ron"), BRAIN);
        dir.write(
            &format!("{folder}/heal.curve.ron"),
            format!("(shape: Keys([(x: 0, y: {top}), (x: 1, y: 0)]))"),
        );
    }
    dir
}

#[test]
fn a_change_is_given_as_the_inputs_at_which_another_node_wins() {
    let dir = two_versions();
    let diff = &dir.run("diff old/red.brain.ron new/red.brain.ron --json").json()[0];
    let [winner] = array(&diff["winners"]) else { panic!("{diff}") };
    assert_eq!(winner["old"], "patrol");
    assert_eq!(winner["new"], "heal");
    assert!((number(&winner["ranges"][0]["low"]) - 40.0).abs() < 0.01);
    assert!((number(&winner["ranges"][0]["high"]) - 70.0).abs() < 0.01);
    assert_eq!(
        diff["curves"],
        json!([{"nodes": ["heal"], "input": "health", "at": 0.0, "old": 0.5, "new": 1.0}])
    );

    let text = dir.run("diff old/red.brain.ron new/red.brain.ron --html page.html").stdout;
    assert!(text.contains("heal now wins in place of patrol, only where health is 40 to 70"), "{text}");
    assert_eq!(dir.read("page.html").matches("<polyline").count(), 2);
}

#[test]
fn curves_compare_by_themselves_but_not_with_brains() {
    let dir = two_versions();
    assert!(dir.run("diff old/heal.curve.ron new/heal.curve.ron").stdout.contains("scores 1, not 0.5"));
    assert_eq!(dir.run("diff old/red.brain.ron old/red.brain.ron").stdout, "The two do not differ.\n");
    dir.run("diff old/heal.curve.ron new/red.brain.ron").assert_fails(2, "two curves, or two brains");
    dir.run("diff old/red.brain.ron gone.brain.ron").assert_fails(1, "gone.brain.ron");
}

#[test]
fn every_brain_is_held_to_the_examples_beside_it() {
    let dir = two_versions();
    let without_any = dir.run("check old new --examples");
    assert_eq!(without_any.status, 1);
    assert!(without_any.stdout.contains("none of these brains has examples"), "{}", without_any.stdout);

    for folder in ["old", "new"] {
        dir.write(&format!("{folder}/red.examples.csv"), "health,expect\n10,heal\n60,patrol\n");
    }
    assert_eq!(dir.run("check old --examples").status, 0);
    assert_eq!(dir.run("check new").status, 0);
    let both = dir.run("check old new --examples");
    assert_eq!(both.status, 1);
    assert!(both.stdout.contains("new/red.examples.csv:3"), "{}", both.stdout);
    assert!(both.stdout.contains("1 error"), "{}", both.stdout);
}

#[test]
fn examples_are_checked_for_a_built_in_brain_and_are_an_error_if_their_brain_is_gone() {
    let dir = TestDir::new();
    dir.write("brains/red.examples.csv", "health,player_distance,expect\n10,20,heal\n");
    assert_eq!(dir.run("check brains --examples").status, 0);

    dir.write("brains/red.examples.csv", "health,player_distance,expect\n90,20,heal\n");
    let broken = dir.run("check brains --examples");
    assert!(broken.stdout.contains("expected heal, but the bot chooses patrol"), "{}", broken.stdout);

    dir.write("brains/renamed.examples.csv", "health,expect\n10,heal\n");
    let orphan = dir.run("check brains --examples");
    assert!(orphan.stdout.contains("brains/renamed.brain.ron"), "{}", orphan.stdout);
}
