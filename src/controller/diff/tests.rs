use super::*;

/// `heal` falls from `top` at no health to 0 at full health, and `flee` wins near an enemy.
fn brain(top: f32, more: &str) -> Brain {
    let text = format!(
        r#"(inputs: {{"health": (range: (0, 100)), "distance": (range: (0, 20), unit: "m"), "ammo": (range: (0, 9))}},
        nodes: [
            (id: "flee", score: Constant(2), when: Below("distance", 4), then: Action("run")),
            (id: "patrol", score: Constant(0.3), then: Action("walk")),
            (id: "heal", score: Curve(input: "health", shape: Keys([(x: 0, y: {top}), (x: 1, y: 0)])), then: Action("rest")),
            {more}
        ])"#
    );
    Brain::from_text("test.brain.ron", &text).unwrap()
}

fn edited(old: &Brain, from: &str, to: &str) -> Brain {
    let text = old.0.source.text();
    assert!(text.contains(from));
    Brain::from_text("test.brain.ron", &text.replace(from, to)).unwrap()
}

fn lines(changes: &[impl ToString]) -> Vec<String> {
    changes.iter().map(ToString::to_string).collect()
}

#[test]
fn comments_and_layout_are_no_change() {
    let old = brain(1.0, "");
    assert!(BrainDiff::between(&old, &edited(&old, "nodes: [", "nodes: // All of them.\n [")).is_empty());
}

#[test]
fn a_raised_curve_wins_between_the_inputs_where_each_version_crosses_its_rival() {
    let diff = BrainDiff::between(&brain(0.5, ""), &brain(1.0, ""));
    assert_eq!(lines(&diff.curves), ["It differs most at 0, where it scores 1, not 0.5."]);
    assert_eq!(diff.curves[0].title(), "heal, on health");
    assert!(diff.settings.is_empty());

    let [change] = &diff.winners[..] else { panic!("{:?}", lines(&diff.winners)) };
    let expected =
        "heal now wins in place of patrol, only where health is 40 to 70 and distance is 4 m or more";
    assert!(change.to_string().starts_with(expected), "{change}");
    // That is 30% of the health, times 80% of the distance.
    assert!((change.share - 0.24).abs() < 0.02, "{change}");
}

#[test]
fn a_change_at_one_exact_value_is_found() {
    let reload = r#"(id: "reload", score: Constant(3), when: Equals("ammo", 2), then: Action("load")),"#;
    let diff = BrainDiff::between(&brain(1.0, ""), &brain(1.0, reload));
    assert_eq!(lines(&diff.settings), ["reload is new."]);
    let expected = "reload now wins in place of flee, only where distance is 4 m or less and ammo is 2 (under 0.1% of all inputs).";
    assert!(lines(&diff.winners).contains(&expected.to_owned()), "{:?}", lines(&diff.winners));
}

#[test]
fn a_new_range_changes_the_curves_on_it() {
    let old = brain(1.0, "");
    let diff = BrainDiff::between(&old, &edited(&old, "(0, 100)", "(0, 200)"));
    assert_eq!(lines(&diff.curves), ["It differs most at 100, where it scores 0.5, not 0."]);
    assert!(diff.winners[0].to_string().contains("health is 70 to 140"), "{}", diff.winners[0]);
}

#[test]
fn a_setting_that_no_fresh_decision_shows_is_still_named() {
    let old = brain(1.0, "");
    let new = edited(&old, r#"Action("rest")"#, r#"Action("rest"), cooldown: 2, with: {"speed": 3}"#);
    let diff = BrainDiff::between(&old, &new);
    let expected =
        ["heal: cooldown is 2 s; it was 0 s.", "heal: what it does is rest(speed: 3); it was rest."];
    assert_eq!(lines(&diff.settings), expected);
    assert!(diff.winners.is_empty());
}

#[test]
fn a_changed_condition_in_a_tree_is_named() {
    let tree = |limit: u32| {
        let text =
            format!(r#"(inputs: {{"fear": ()}}, root: Sequence([Above("fear", {limit}), Action("run")]))"#);
        Brain::from_text("test.tree.ron", &text).unwrap()
    };
    let changes = lines(&BrainDiff::between(&tree(1), &tree(2)).settings);
    assert_eq!(changes.len(), 1);
    assert!(
        changes[0].ends_with(r#"node 2 of its tree is "fear is above 2"; it was "fear is above 1"."#),
        "{changes:?}"
    );
}
