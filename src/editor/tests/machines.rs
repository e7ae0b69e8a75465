//! State machines, on their diagram and in the form.

use super::*;

const MACHINE: &str = r#"(inputs: {"health": (range: (0, 100))}, pick: Machine, nodes: [
    (id: "patrol", then: Action("idle"), next: [(when: Below("health", 30), to: "hurt")]),
    (id: "hurt", then: Scope(pick: Machine, nodes: [(id: "hide", then: Action("idle"))]), next: [(when: Above("health", 80), to: "patrol")]),
])"#;

#[test]
fn the_diagram_shows_the_state_that_the_bot_is_in_and_its_ways_out() {
    let mut bench = Bench::with_brain(MACHINE, 720.0);
    for words in [
        "state patrol, current",
        "state hurt/hide, inactive",
        "1. to hurt when health is below 30",
        "now health 60",
    ] {
        assert!(bench.shows(words), "{words} is not among {}", bench.labels());
    }
    bench.set_health(10.0);
    bench.until(|bench| {
        bench.shows("state hurt/hide, current")
            && bench.shows("state hurt, current")
            && bench.shows("1. to patrol")
    });
}

#[test]
fn transitions_are_built_in_the_form_and_follow_a_renamed_or_deleted_state() {
    let mut bench = Bench::building(MACHINE);
    let targets = |bench: &Bench, path: &str| {
        let transitions = bench.brain().node(path).unwrap().next.iter();
        transitions.map(|transition| bench.brain().nodes()[transition.to].id().to_owned()).collect::<Vec<_>>()
    };
    bench.click("state hurt, inactive");
    bench.type_into("name field", "wounded");
    assert_eq!(targets(&bench, "patrol"), ["wounded"]);

    bench.click("state patrol, current");
    bench.choose("add a transition", "wounded");
    bench.choose("add to transition 2", "health");
    assert_eq!(bench.node(), "patrol");
    bench.choose("ending of transition 2", "at any time");
    assert_eq!(bench.node(), "wounded/hide");
    bench.click("remove transition 1");
    assert_eq!(targets(&bench, "patrol").len(), 1);

    bench.click("state wounded, current");
    bench.click("Delete");
    assert_eq!(bench.brain().nodes().len(), 1, "{}", bench.labels());
    assert!(targets(&bench, "patrol").is_empty(), "{}", bench.labels());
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
    let mut bench = Bench::with_brain(&brain, 720.0);
    bench.set_health(10.0);
    bench.until(|bench| bench.node() == "one/approach");
    assert!(bench.shows("state one/approach, current"));
    assert!(bench.shows("state two, inactive"));
    assert!(!bench.shows("state two/approach"), "{}", bench.labels());
    bench.click("state two, inactive");
    bench.until(|bench| bench.shows("state two/approach, inactive") && bench.shows("state one/approach"));
}
