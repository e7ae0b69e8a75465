//! Options in the slots of a brain.

use super::*;

const HOST: &str = r#"(nodes: [
    (id: "idle", score: Constant(0.1), then: Action("wait")),
    (id: "use", score: Constant(1), then: Scope(slot: "items")),
])"#;
const POTION: &str = r#"(slot: "items", inputs: {"sober_for": (since: "drink", range: (0, 60))},
    nodes: [(id: "drink", score: Curve(input: "sober_for", shape: Linear()), then: Action("drink"))])"#;

fn with_options(host: &str, options: &[(&str, &str)]) -> Result<Brain, Diagnostics> {
    let paths: Vec<&str> = options.iter().map(|(path, _)| *path).collect();
    Brain::load_with_options("host", &paths, |path| {
        Ok(options.iter().find(|(own, _)| *own == path).map_or(host, |(_, text)| *text).into())
    })
}

#[test]
fn options_join_the_scope_that_has_their_slot_and_time_their_own_nodes() {
    assert_eq!(with_options(HOST, &[]).unwrap().nodes().len(), 2);
    let brain = with_options(HOST, &[("potion.options.ron", POTION)]).unwrap();
    let drink = brain.node("use/drink").unwrap();
    assert_eq!(brain.inputs()[0].clock().unwrap().nodes, [drink.index]);
}

#[test]
fn a_copy_of_a_brain_keeps_its_options() {
    let brain = with_options(HOST, &[("items/potion.options.ron", POTION)]).unwrap();
    let copy = brain.copied_to("copy").unwrap();
    assert_eq!(copy.0.options, ["copy/potion.options.ron"]);
    assert!(copy.node("use/drink").is_some());
}

#[test]
fn options_that_do_not_fit_are_refused_with_the_cure() {
    let misspelt = POTION.replace("items", "itmes");
    let faults = with_options(HOST, &[("a.options.ron", &misspelt)]).unwrap_err().to_string();
    assert!(faults.contains("did you mean \"items\"?"), "{faults}");

    let twice = [("a.options.ron", POTION), ("b.options.ron", POTION)];
    let faults = with_options(HOST, &twice).unwrap_err().to_string();
    assert!(faults.contains("the id \"drink\" is repeated"), "{faults}");
    assert!(faults.contains("than the node in a.options.ron"), "{faults}");

    let timing_the_host = POTION.replace(r#"since: "drink""#, r#"since: "idle""#);
    let faults = with_options(HOST, &[("a.options.ron", &timing_the_host)]).unwrap_err().to_string();
    assert!(faults.contains("there is no node \"idle\""), "{faults}");
}

#[test]
fn sources_may_not_take_the_name_of_places_and_neither_is_an_anchor() {
    let host = |places: &str| HOST.replacen("(nodes", &format!("(places: {{\"spots\": {places}}}, nodes"), 1);
    let bringing = POTION.replace("inputs:", r#"sources: "spots", inputs:"#);
    let faults = with_options(&host("Grid(radius: 4)"), &[("a.options.ron", &bringing)]).unwrap_err();
    assert!(faults.to_string().contains("the `sources` of a.options.ron"), "{faults}");

    let faults = with_options(&host(r#"Grid(radius: 4, around: Each("spots"))"#), &[]).unwrap_err();
    assert!(faults.to_string().contains("\"spots\" cannot be an anchor"), "{faults}");
}

#[test]
fn a_clock_in_an_included_brain_times_the_node_wherever_that_is_included() {
    let inner = POTION.replace("slot: \"items\",", "");
    let outer = r#"(pick: First, nodes: [(id: "a", then: Brain("inner")), (id: "b", then: Brain("inner"))])"#;
    let brain = load(&[("outer", outer), ("inner", &inner)]).unwrap();
    assert_eq!(brain.inputs()[0].clock().unwrap().paths, ["a/drink", "b/drink"]);
}
