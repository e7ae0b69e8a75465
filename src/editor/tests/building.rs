//! The Build tab.

use super::*;
use crate::{
    file::Family,
    score::{ConditionKind, ScoreKind},
};

#[test]
fn a_modifier_or_switch_on_an_inherited_node_is_saved_as_an_override() {
    let mut harness = EditorHarness::on_build_tab(BRAIN);
    harness.type_into("modifier for the brain", "0.5");
    assert_eq!(harness.running_node(), "heal");
    harness.click("active for the brain");
    assert_eq!(harness.running_node(), "patrol");
    harness.click("Save");
    let overrides =
        "// inherited\n    overrides: {\n        \"heal\": (modifier: 0.5, active: false),\n    },";
    assert_eq!(harness.file("bot.brain.ron"), BRAIN.replace("// inherited", overrides));
    assert_eq!(harness.file("base.brain.ron"), BASE);
}

#[test]
fn one_bots_personality_and_a_constant_are_edited_too() {
    let mut harness = EditorHarness::on_build_tab(BRAIN);
    harness.type_into("modifier for this bot", "0.5");
    assert_eq!(harness.running_node(), "heal");
    harness.assert_hides("unsaved");
    harness.click("Undo");
    assert_eq!(harness.running_node(), "patrol");
    harness.click("Redo");
    harness.click("node patrol");
    harness.drag("constant", vec2(0.0, -300.0));
    harness.click("Save");
    assert_eq!(harness.running_node(), "patrol");
    assert_eq!(harness.file("base.brain.ron"), BASE.replace("0.3", "1.0"));
}

pub(super) const OWN: &str = r#"(
    inputs: {"health": (range: (0, 100))},
    nodes: [
        // The usual.
        (id: "patrol", score: Constant(0.3), then: Action("idle")), // calm
        (id: "heal", score: Curve(input: "health", file: "heal.curve.ron"), then: Action("idle")),
    ],
)"#;

impl EditorHarness {
    fn paths(&self) -> Vec<String> {
        self.brain().nodes().iter().map(|node| node.path().to_owned()).collect()
    }

    /// Saves, and returns the brain's file with its whitespace collapsed.
    pub(super) fn saved(&mut self) -> String {
        self.click("Save");
        self.file("bot.brain.ron").split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn nodes_are_added_renamed_copied_reordered_dragged_into_a_scope_and_deleted_under_one_undo() {
    let mut harness = EditorHarness::on_build_tab(OWN);
    harness.click("Add node");
    harness.type_into("name field", "rest");
    harness.choose("what it does", "a scope");
    harness.click("Duplicate");
    harness.click("move it up");
    assert_eq!(harness.paths(), ["patrol", "heal", "rest_2", "rest_2/idle", "rest", "rest/idle"]);
    harness.click("Delete");
    harness.drag("node patrol", harness.centre_of("node rest") - harness.centre_of("node patrol"));
    assert_eq!(harness.paths(), ["heal", "rest", "rest/idle", "rest/patrol"]);
    assert!(harness.saved().contains(r#"// The usual. // calm (id: "patrol""#));

    for _ in 0..7 {
        harness.click("Undo");
    }
    harness.click("Save");
    assert_eq!(harness.file("bot.brain.ron"), OWN);
}

#[test]
fn every_field_of_a_node_and_its_scope_is_set_by_its_form() {
    let mut harness = EditorHarness::on_build_tab(OWN);
    harness.choose("what it does", "walk");
    harness.type_into("pace field", "2,5");
    harness.type_into("to field", "the \"well\"");
    harness.choose("add a curve", "stamina_left");
    harness.choose("kind of group 1", "mean");
    harness.type_into("weight of part 2", "0.5");
    harness.choose("add to when", "health");
    harness.choose("kind of when", "below");
    harness.type_into("limit of when", "70");
    harness.choose("add to when", "worth");
    harness.click("Timing, rank and targets");
    harness.choose("commitment", "for seconds");
    harness.type_into("commitment field", "3");
    harness.type_into("cooldown field", "4");
    harness.type_into("rank field", "2");
    harness.type_into("note field", "Ouch");
    harness.click("Its scope");
    harness.choose("pick", "by chance");
    harness.type_into("momentum field", "0.1");
    harness.click("Ranges of the inputs");
    harness.type_into("high end of health", "150");
    let saved = harness.saved();
    for part in [
        r#"then: Action("walk"), with: {"pace": 2.5, "to": "the \"well\""}"#,
        r#"score: Mean([ Curve(input: "health", file: "heal.curve.ron"), Curve(input: "stamina_left""#,
        "weight: 0.5",
        r#"when: All([Below("health", 70), Above("worth", 5)]), for_each: "food", commit: Seconds(3), cooldown: 4, rank: 2, about: "Ouch""#,
        r#""health": (range: (0, 150)), "stamina_left": (range: (0, 50), field: "Stamina.left"), "worth": (range: (0, 10), of: "food")"#,
        "pick: Weighted(within: 0.2), momentum: 0.1",
    ] {
        assert!(saved.contains(part), "{part}\n{saved}");
    }
    harness.click("remove when 2");
    harness.click("remove part 1");
    let saved = harness.saved();
    assert!(saved.contains(r#"when: Below("health", 70)"#), "{saved}");
    assert!(saved.contains(r#"score: Curve(input: "stamina_left""#), "{saved}");
}

#[test]
fn a_score_can_be_changed_to_every_kind() {
    let mut harness = EditorHarness::on_build_tab(OWN);
    harness.click("node heal");
    let mut current = ScoreKind::Curve;
    for kind in ScoreKind::all() {
        let list = if current.is_term() { "kind of part 1" } else { "kind of group 1" };
        harness.choose(list, kind.description().label);
        let brain = harness.brain();
        let score = brain.node("heal").unwrap().written_field("score").unwrap();
        assert_eq!(ScoreKind::of(score), Some(kind));
        current = kind;
    }
}

#[test]
fn the_form_stays_on_a_node_that_loses_its_only_curve() {
    let mut harness = EditorHarness::on_build_tab(OWN);
    harness.choose("kind of part 1", ScoreKind::Constant.description().label);
    harness.type_into("value of part 1", "0.9");
    let brain = harness.brain();
    let score_of = |node| brain.node(node).unwrap().written_field("score").unwrap().excerpt().to_owned();
    assert_eq!(score_of("heal"), "Constant(0.9)");
    assert_eq!(score_of("patrol"), "Constant(0.3)");
}

#[test]
fn a_condition_can_be_changed_to_every_kind_and_back_to_its_comparison() {
    let mut harness = EditorHarness::on_build_tab(OWN);
    let written = |harness: &EditorHarness| {
        harness.brain().node("heal").unwrap().written_field("when").unwrap().clone()
    };
    harness.choose("add to when", "health");
    for kind in ConditionKind::all().skip(1) {
        harness.choose("kind of when", kind.description().label);
        assert_eq!(ConditionKind::of(&written(&harness)), Some(kind));
    }
    harness.choose("kind of when", "above");
    assert_eq!(written(&harness).excerpt(), r#"Above("health", 50)"#);
}

#[test]
fn the_list_of_inputs_has_live_values_and_survives_an_input_that_panics_on_the_wrong_entity() {
    let mut harness = EditorHarness::on_build_tab(OWN);
    harness.set_health(20.0);
    harness.ui.run_steps(10);
    let registered = &harness.world().resource::<Editor>().document.registered;
    let summary = |name: &str| registered.summary(registered.find_input(name, harness.brain()).unwrap());
    assert_eq!(summary("health"), "now 20, seen 20 to 60");
    assert_eq!(summary("worth"), "now 7, seen 7 to 7");
}

#[test]
fn an_edit_that_would_break_the_brain_is_refused_in_words() {
    let mut harness = EditorHarness::on_build_tab(OWN);
    harness.type_into("name field", "patrol");
    harness.assert_shows("There is already a node patrol");
    harness.choose("what it does", "walk");
    harness.type_into("pace field", "fast");
    harness.assert_shows("That would break bot: expected a number");
    harness.click("Delete");
    harness.click("Delete");
    harness.assert_shows("A scope needs at least one node");
    assert_eq!(harness.paths(), ["patrol"]);
}

#[test]
fn renaming_an_inherited_node_takes_along_the_overrides_of_brains_that_are_not_loaded() {
    let mut harness = EditorHarness::on_build_tab(BRAIN);
    let other = r#"(extends: "../base.brain.ron", overrides: {"heal": (modifier: 0.1)})"#;
    fs::create_dir(harness.folder.path().join("more")).unwrap();
    fs::write(harness.folder.path().join("more/other.brain.ron"), other).unwrap();
    harness.wait_until(|harness| {
        let brains = harness.world().resource::<Editor>().document.catalog.brains();
        brains.iter().any(|brain| brain.path() == "more/other.brain.ron")
    });
    harness.type_into("name field", "mend");
    harness.click("Save");
    assert_eq!(harness.file("base.brain.ron"), BASE.replace("id: \"heal", "id: \"mend"));
    assert_eq!(harness.file("more/other.brain.ron"), other.replace("heal", "mend"));
}

#[test]
fn a_new_brain_starts_empty_runs_before_it_is_saved_and_is_undone_whole() {
    let mut harness = EditorHarness::on_build_tab(BRAIN);
    harness.click("New…");
    harness.type_into("name of the new brain", "base");
    harness.click("Empty brain");
    harness.assert_shows("There is already a base.brain.ron");
    harness.type_into("name of the new brain", "fresh");
    harness.click("Empty brain");
    harness.assert_shows("This brain is empty");
    harness.assert_hides("error");
    assert_eq!(harness.running_node(), "idle");
    harness.click("Add node");
    assert_eq!(harness.running_node(), "node");
    assert!(!harness.folder.path().join("fresh.brain.ron").exists());

    for _ in 0..2 {
        harness.click("Undo");
    }
    harness.wait_until(|harness| harness.running_node() == "patrol");
    harness.assert_hides("unsaved");
    harness.assert_hides("error");
    for _ in 0..2 {
        harness.click("Redo");
    }
    harness.click("Save");
    assert_eq!(harness.running_node(), "node");
    assert!(harness.file("fresh.brain.ron").contains("id: \"node\""));
    harness.assert_hides("error");

    // The saved file is unloaded, and then made again as it is on disk.
    for _ in 0..2 {
        harness.click("Undo");
    }
    harness.wait_until(|harness| harness.running_node() == "patrol");
    harness.click("Redo");
    harness.click("Redo");
    harness.click("Save");
    harness.assert_hides("changed on disk");
}

#[test]
fn a_curve_that_is_added_is_the_one_that_a_preset_changes() {
    let mut harness = EditorHarness::on_build_tab(OWN);
    for (list, bells) in [("add a curve", 1), ("add a curve to group 1", 2)] {
        harness.choose(list, "stamina_left");
        harness.click("Presets");
        harness.click("Sweet spot");
        assert_eq!(harness.saved().matches("Bell(").count(), bells);
        assert_eq!(harness.file("heal.curve.ron"), CURVE);
    }
}

#[test]
fn what_is_being_typed_is_kept_by_a_save_and_by_a_click_that_also_does_its_own_work() {
    let mut harness = EditorHarness::on_build_tab(OWN);
    let append_to_name = |harness: &mut EditorHarness| {
        harness.click("name field");
        harness.ui.key_press(egui::Key::End);
        harness.ui.event(egui::Event::Text("s".to_owned()));
        harness.ui.run_steps(2);
    };
    append_to_name(&mut harness);
    harness.ui.key_press_modifiers(Modifiers::COMMAND, egui::Key::S);
    harness.ui.run_steps(10);
    assert!(harness.file("bot.brain.ron").contains("id: \"heals\""));
    append_to_name(&mut harness);
    harness.click("node patrol");
    assert_eq!(harness.paths(), ["patrol", "healss"]);
    harness.assert_shows("value of part 1");
    append_to_name(&mut harness);
    harness.click("what it does");
    assert_eq!(harness.paths(), ["patrols", "healss"]);
    harness.assert_shows("a new tree");

    harness.ui.key_press(egui::Key::Escape);
    harness.click("New…");
    assert!(harness.ui.get_by_label("name of the new brain").is_focused());
}
