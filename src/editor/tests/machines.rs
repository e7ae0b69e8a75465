//! State machines, on their diagram and in the form.

use super::*;

const MACHINE: &str = r#"(inputs: {"health": (range: (0, 100))}, pick: Machine, nodes: [
    (id: "patrol", then: Action("idle"), next: [(when: Below("health", 30), to: "hurt")]),
    (id: "hurt", then: Scope(pick: Machine, nodes: [(id: "hide", then: Action("idle"))]), next: [(when: Above("health", 80), to: "patrol")]),
])"#;

#[test]
fn the_diagram_shows_the_state_that_the_bot_is_in_and_its_ways_out() {
    let mut harness = EditorHarness::with_brain(MACHINE, 720.0);
    for text in [
        "state patrol, current",
        "state hurt/hide, inactive",
        "1. to hurt when health is below 30",
        "now health 60",
    ] {
        harness.assert_shows(text);
    }
    harness.set_health(10.0);
    harness.wait_until(|harness| {
        harness.shows("state hurt/hide, current")
            && harness.shows("state hurt, current")
            && harness.shows("1. to patrol")
    });
}

#[test]
fn transitions_are_built_in_the_form_and_follow_a_renamed_or_deleted_state() {
    let mut harness = EditorHarness::on_build_tab(MACHINE);
    let targets = |harness: &EditorHarness, path: &str| {
        let transitions = harness.brain().node(path).unwrap().next.iter();
        transitions
            .map(|transition| harness.brain().nodes()[transition.to].id().to_owned())
            .collect::<Vec<_>>()
    };
    harness.click("state hurt, inactive");
    harness.type_into("name field", "wounded");
    assert_eq!(targets(&harness, "patrol"), ["wounded"]);

    harness.click("state patrol, current");
    harness.choose("add a transition", "wounded");
    harness.choose("add to transition 2", "health");
    assert_eq!(harness.running_node(), "patrol");
    harness.choose("ending of transition 2", "at any time");
    assert_eq!(harness.running_node(), "wounded/hide");
    harness.click("remove transition 1");
    assert_eq!(targets(&harness, "patrol").len(), 1);

    harness.click("state wounded, current");
    harness.click("Delete");
    assert_eq!(harness.brain().nodes().len(), 1, "{}", harness.labels());
    assert!(targets(&harness, "patrol").is_empty(), "{}", harness.labels());
}

#[test]
fn a_machine_too_wide_for_the_panel_opens_only_the_current_scope_and_the_one_clicked() {
    let scope = |id: &str| {
        let states =
            ["approach", "withdraw", "linger"].map(|id| format!(r#"(id: "{id}", then: Action("idle"))"#));
        format!(r#"(id: "{id}", then: Scope(pick: Machine, nodes: [{}]))"#, states.join(", "))
    };
    let scopes = ["one", "two", "three", "four"].map(scope).join(", ");
    let patrol = r#"(id: "patrol", then: Action("idle"), next: [(when: Below("health", 50), to: "one")])"#;
    let brain = format!(r#"(inputs: {{"health": ()}}, pick: Machine, nodes: [{patrol}, {scopes}])"#);
    let mut harness = EditorHarness::with_brain(&brain, 720.0);
    harness.set_health(10.0);
    harness.wait_until(|harness| harness.running_node() == "one/approach");
    harness.assert_shows("state one/approach, current");
    harness.assert_shows("state two, inactive");
    harness.assert_hides("state two/approach");
    harness.click("state two, inactive");
    harness.wait_until(|harness| {
        harness.shows("state two/approach, inactive") && harness.shows("state one/approach")
    });
}
