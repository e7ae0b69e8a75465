//! The Build tab.

use super::*;

#[test]
fn a_modifier_or_switch_on_an_inherited_node_is_saved_as_an_override() {
    let mut bench = Bench::building(BRAIN);
    bench.type_into("modifier for the brain", "0.5");
    assert_eq!(bench.node(), "heal");
    bench.click("active for the brain");
    assert_eq!(bench.node(), "patrol");
    bench.click("Save");
    let overrides =
        "// inherited\n    overrides: {\n        \"heal\": (modifier: 0.5, active: false),\n    },";
    assert_eq!(
        [bench.file("bot.brain.ron"), bench.file("base.brain.ron")],
        [BRAIN.replace("// inherited", overrides), BASE.into()]
    );
}

#[test]
fn one_bots_personality_and_a_constant_are_edited_too() {
    let mut bench = Bench::building(BRAIN);
    bench.type_into("modifier for this bot", "0.5");
    assert_eq!(bench.node(), "heal");
    assert!(!bench.shows("unsaved"));
    bench.click("Undo");
    assert_eq!(bench.node(), "patrol");
    bench.click("Redo");
    bench.click("node patrol");
    bench.drag("constant", vec2(0.0, -300.0));
    bench.click("Save");
    assert_eq!(bench.node(), "patrol");
    assert_eq!(bench.file("base.brain.ron"), BASE.replace("0.3", "1.0"));
}

const OWN: &str = r#"(
    inputs: {"health": (range: (0, 100))},
    nodes: [
        // The usual.
        (id: "patrol", score: Constant(0.3), then: Action("idle")), // calm
        (id: "heal", score: Curve(input: "health", file: "heal.curve.ron"), then: Action("idle")),
    ],
)"#;

impl Bench {
    fn paths(&self) -> Vec<String> {
        self.brain().nodes().iter().map(|node| node.path().to_owned()).collect()
    }

    fn saved(&mut self) -> String {
        self.click("Save");
        self.file("bot.brain.ron").split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn nodes_are_added_renamed_copied_reordered_dragged_into_a_scope_and_deleted_under_one_undo() {
    let mut bench = Bench::building(OWN);
    bench.click("Add node");
    bench.type_into("name field", "rest");
    bench.choose("what it does", "a scope");
    bench.click("Duplicate");
    bench.click("move it up");
    assert_eq!(bench.paths(), ["patrol", "heal", "rest_2", "rest_2/idle", "rest", "rest/idle"]);
    bench.click("Delete");
    bench.drag("node patrol", bench.place("node rest") - bench.place("node patrol"));
    assert_eq!(bench.paths(), ["heal", "rest", "rest/idle", "rest/patrol"]);
    assert!(bench.saved().contains(r#"// The usual. // calm (id: "patrol""#));

    (0..7).for_each(|_| bench.click("Undo"));
    bench.click("Save");
    assert_eq!(bench.file("bot.brain.ron"), OWN);
}

#[test]
fn every_field_of_a_node_and_its_scope_is_set_by_its_form() {
    let mut bench = Bench::building(OWN);
    bench.choose("what it does", "walk");
    bench.type_into("pace field", "2,5");
    bench.type_into("to field", "the \"well\"");
    bench.choose("add a curve", "stamina_left");
    bench.choose("kind of group 1", "mean");
    bench.type_into("weight of part 2", "0.5");
    bench.choose("add to when", "health");
    bench.choose("kind of when", "below");
    bench.type_into("limit of when", "70");
    bench.choose("add to when", "worth");
    bench.click("Timing, rank and targets");
    bench.choose("commitment", "for seconds");
    [("commitment field", "3"), ("cooldown field", "4"), ("rank field", "2"), ("note field", "Ouch")]
        .iter()
        .for_each(|(field, text)| bench.type_into(field, text));
    bench.click("Its scope");
    bench.choose("pick", "by chance");
    bench.type_into("momentum field", "0.1");
    bench.click("Ranges of the inputs");
    bench.type_into("high end of health", "150");
    let saved = bench.saved();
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
    bench.click("remove when 2");
    bench.click("remove part 1");
    assert!(
        [r#"when: Below("health", 70)"#, r#"score: Curve(input: "stamina_left""#]
            .iter()
            .all(|part| bench.saved().contains(part))
    );
}

#[test]
fn the_list_of_inputs_has_live_values_and_survives_an_input_that_panics_on_a_stranger() {
    let mut bench = Bench::building(OWN);
    bench.set_health(20.0);
    bench.harness.run_steps(10);
    let offers = &bench.world().resource::<Editor>().offers;
    let summary = |name: &str| offers.summary(offers.behind(name, bench.brain()).unwrap());
    assert_eq!([summary("health"), summary("worth")], ["now 20, seen 20 to 60", "now 7, seen 7 to 7"]);
}

#[test]
fn an_edit_that_would_break_the_brain_is_refused_in_words() {
    let mut bench = Bench::building(OWN);
    bench.type_into("name field", "patrol");
    assert!(bench.shows("There is already a node patrol"));
    bench.choose("what it does", "walk");
    bench.type_into("pace field", "fast");
    assert!(bench.shows("That would break bot: expected a number"));
    bench.click("Delete");
    bench.click("Delete");
    assert!(bench.shows("A scope needs at least one node"));
    assert!(bench.paths() == ["patrol"]);
}

#[test]
fn renaming_an_inherited_node_takes_along_the_overrides_of_brains_that_are_not_loaded() {
    let mut bench = Bench::building(BRAIN);
    let other = r#"(extends: "../base.brain.ron", overrides: {"heal": (modifier: 0.1)})"#;
    fs::create_dir(bench.folder.path().join("more")).unwrap();
    fs::write(bench.folder.path().join("more/other.brain.ron"), other).unwrap();
    bench.until(|bench| bench.shows("other's heal"));
    bench.type_into("name field", "mend");
    bench.click("Save");
    assert_eq!(
        [bench.file("base.brain.ron"), bench.file("more/other.brain.ron")],
        [BASE.replace("id: \"heal", "id: \"mend"), other.replace("heal", "mend")]
    );
}

#[test]
fn a_new_brain_starts_empty_runs_before_it_is_saved_and_is_undone_whole() {
    let mut bench = Bench::building(BRAIN);
    bench.click("New…");
    bench.type_into("name of the new brain", "base");
    bench.click("Empty brain");
    assert!(bench.shows("There is already a base.brain.ron"));
    bench.type_into("name of the new brain", "fresh");
    bench.click("Empty brain");
    assert!(bench.shows("This brain is empty"));
    assert!(!bench.shows("error"));
    assert_eq!(bench.node(), "idle");
    bench.click("Add node");
    assert_eq!(bench.node(), "node");
    assert!(!bench.folder.path().join("fresh.brain.ron").exists());

    (0..2).for_each(|_| bench.click("Undo"));
    bench.until(|bench| bench.node() == "patrol");
    assert!(!bench.shows("unsaved"));
    assert!(!bench.shows("error"));
    (0..2).for_each(|_| bench.click("Redo"));
    bench.click("Save");
    assert_eq!(bench.node(), "node");
    assert!(bench.file("fresh.brain.ron").contains("id: \"node\""));
    assert!(!bench.shows("error"));

    // The saved file is unloaded, and then made again as it is on disk.
    (0..2).for_each(|_| bench.click("Undo"));
    bench.until(|bench| bench.node() == "patrol");
    ["Redo", "Redo", "Save"].iter().for_each(|label| bench.click(label));
    assert!(!bench.shows("changed on disk"), "{}", bench.labels());
}

#[test]
fn a_curve_that_is_added_is_the_one_that_a_preset_changes() {
    let mut bench = Bench::building(OWN);
    for (list, part) in [("add a curve", 2), ("add a curve to group 1", 3)] {
        bench.choose(list, "stamina_left");
        ["Presets", "Sweet spot"].iter().for_each(|label| bench.click(label));
        assert!(bench.saved().matches("Bell(").count() == part - 1);
        assert!(bench.file("heal.curve.ron") == CURVE);
    }
}

#[test]
fn what_is_being_typed_is_kept_by_a_save_and_by_a_click_that_also_does_its_own_work() {
    let mut bench = Bench::building(OWN);
    let type_on = |bench: &mut Bench| {
        bench.click("name field");
        bench.harness.key_press(egui::Key::End);
        bench.harness.event(egui::Event::Text("s".to_owned()));
        bench.harness.run_steps(2);
    };
    type_on(&mut bench);
    bench.harness.key_press_modifiers(Modifiers::COMMAND, egui::Key::S);
    bench.harness.run_steps(10);
    assert!(bench.file("bot.brain.ron").contains("id: \"heals\""));
    type_on(&mut bench);
    bench.click("node patrol");
    assert!(bench.paths() == ["patrol", "healss"]);
    assert!(bench.shows("value of part 1"));
    type_on(&mut bench);
    bench.click("what it does");
    assert!(bench.paths() == ["patrols", "healss"]);
    assert!(bench.shows("a new tree"));

    bench.harness.key_press(egui::Key::Escape);
    bench.click("New…");
    assert!(bench.harness.get_by_label("name of the new brain").is_focused());
}
