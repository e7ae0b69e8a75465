//! The forms for what a brain declares by itself: ranges, clocks, facts, layers, slots, places and influence.

use super::{building::OWN, *};
use crate::{curve::Shape, nav::Grid};

#[track_caller]
fn assert_saves(harness: &mut EditorHarness, part: &str) {
    let saved = harness.saved();
    assert!(saved.contains(part), "{part}\n{saved}");
}

#[test]
fn a_limit_and_the_end_of_a_range_can_be_other_inputs() {
    let mut harness = EditorHarness::on_build_tab(OWN);
    harness.choose("add to when", "health");
    harness.choose("source of limit of when", "stamina_left");
    assert_saves(&mut harness, r#"when: Above("health", "stamina_left")"#);
    harness.choose("source of limit of when", "a number");
    assert_saves(&mut harness, r#"when: Above("health", 0)"#);

    harness.click("Ranges of the inputs");
    harness.choose("source of low end of health", "stamina_left");
    assert_saves(&mut harness, r#""health": (range: ("stamina_left", 100))"#);
}

#[test]
fn a_curve_gets_a_reversed_range_of_its_own_and_then_a_curve_over_it() {
    let mut harness = EditorHarness::on_build_tab(OWN);
    harness.click("node heal");
    harness.choose("input of part 1", "its own range");
    harness.type_into("low end of part 1", "70");
    harness.type_into("high end of part 1", "0");
    assert_eq!(harness.running_node(), "heal");
    assert_saves(&mut harness, "range: (70, 0)");

    harness.choose("input of part 1", "a score");
    assert_saves(&mut harness, r#"shape: Linear(), score: Curve(input: "health""#);
    assert_eq!(harness.running_node(), "heal");
}

#[test]
fn a_clock_and_a_fact_are_added_as_inputs() {
    let mut harness = EditorHarness::on_build_tab(OWN);
    harness.click("Ranges of the inputs");
    harness.choose("add a clock", "since_heal");
    harness.type_into("add a fact", "alarm");
    harness.type_into("default of alarm", "0,5");
    assert_saves(&mut harness, r#""since_heal": (since: "heal", range: (0, 10))"#);
    assert_saves(&mut harness, r#""alarm": (fact: "alarm", default: 0.5)"#);
}

#[test]
fn a_clock_follows_its_node_when_that_is_renamed_or_moved() {
    let brain = OWN.replace("inputs: {", r#"inputs: {"rest": (since: "heal"), "#);
    let mut harness = EditorHarness::on_build_tab(&brain);
    harness.click("node heal");
    harness.type_into("name field", "mend");
    assert_saves(&mut harness, r#""rest": (since: "mend")"#);

    harness.click("Add node");
    harness.type_into("name field", "care");
    harness.choose("what it does", "a scope");
    harness.drag("node mend", harness.centre_of("node care") - harness.centre_of("node mend"));
    assert_saves(&mut harness, r#""rest": (since: "care/mend")"#);
}

#[test]
fn a_node_becomes_a_layer_and_a_scope_gets_a_slot() {
    let mut harness = EditorHarness::on_build_tab(OWN);
    harness.click("Its scope");
    harness.type_into("slot field", "use");
    assert_saves(&mut harness, r#"slot: "use""#);

    harness.click("node heal");
    harness.choose("what it does", "walk");
    harness.click("Timing, rank and targets");
    harness.click("runs beside the others");
    assert_saves(&mut harness, "layer: true");
    let bot = harness.world().get::<Bot>(harness.bot).unwrap();
    assert_eq!(bot.nodes().map(|node| node.path()).collect::<Vec<_>>(), ["patrol", "heal"]);
}

/// Opens the Build tab of a game that has a terrain.
fn on_a_floor(brain: &str) -> EditorHarness {
    let mut harness = EditorHarness::on_build_tab(brain);
    let bot = harness.bot;
    SpatialPlugin::<Res<GridTerrain>>::default().build(harness.ui.state_mut());
    let world = harness.world_mut();
    world.insert_resource(GridTerrain::on_xy(Grid::from_fn(20, 20, |_, _| true)));
    world.entity_mut(bot).insert(Transform::from_xyz(10.5, 10.5, 0.0));
    harness
}

#[test]
fn places_are_declared_measured_and_chosen_among() {
    let mut harness = on_a_floor(OWN);
    harness.click("Places and influence");
    harness.type_into("add places", "spots");
    harness.choose("pattern of spots", "ring");
    harness.type_into("radius field", "3");
    harness.click("one bot for each place");
    assert_saves(&mut harness, r#""spots": Ring(radius: 3, reserved: true)"#);

    harness.click("Ranges of the inputs");
    harness.choose("add a measure", "spots_path_length");
    harness.click("node patrol");
    harness.choose("add to when", "spots_path_length");
    harness.type_into("limit of when", "1");
    assert_saves(&mut harness, r#"for_each: "spots""#);
    let target = harness.world().get::<Bot>(harness.bot).unwrap().target();
    assert!(matches!(target, Some(Target::Point { .. })), "{target:?}");
}

#[test]
fn an_influence_map_is_declared_and_its_falloff_dragged_beside_its_heat_map() {
    let mut harness = on_a_floor(OWN);
    harness.world_mut().spawn((Influence::new("danger", 1.0), Transform::from_xyz(14.5, 10.5, 0.0)));
    harness.click("Places and influence");
    harness.type_into("add an influence map", "danger");
    let at_bot = |harness: &EditorHarness| {
        harness.world().resource::<InfluenceMaps>().value_at("danger", Vec3::new(10.5, 10.5, 0.0)).unwrap()
    };
    assert_eq!(at_bot(&harness), 0.5);

    harness.click("Influence");
    harness.assert_shows("heat map");
    let up = harness.centre_of("start").y - harness.centre_of("end").y;
    harness.drag("end", vec2(0.0, up));
    assert!((at_bot(&harness) - 1.0).abs() < 0.02, "{}", at_bot(&harness));
}

#[test]
fn each_handle_of_a_formula_follows_the_pointer() {
    let sideways = vec2(20.0, 0.0);
    let upwards = vec2(0.0, -15.0);
    for (preset, handle, by) in [
        ("Late rise", "bend", upwards),
        ("Quick fall", "bend", upwards),
        ("Valley", "start", sideways),
        ("S rise", "shoulder", sideways),
        ("S fall", "turning point", sideways),
        ("Logit rise", "shoulder", upwards),
        ("Sweet spot", "shoulder", sideways),
        ("Dip", "peak", sideways),
        ("Wave", "crest", sideways),
        ("Wave", "trough", sideways),
    ] {
        let mut harness = EditorHarness::new();
        harness.click("Presets");
        harness.click(preset);
        let goal = harness.centre_of(handle) + by;
        harness.drag(handle, by);
        assert!(harness.centre_of(handle).distance(goal) < 3.0, "{handle} of {preset}");
        assert!(matches!(harness.curve().shape(), Shape::Formula { .. }), "{preset}");
    }
}
