//! Search, thumbnails, the bot's memory, several keys at once, and copying and pasting.

use super::*;

const WITH_TREE: &str = r#"(extends: "base.brain.ron", nodes: [
    (id: "hide", score: Curve(input: "health", shape: Keys([(x: 0, y: 2), (x: 0.2, y: 0)])), then: Tree("hide.tree.ron")),
])"#;
const TREE: &str = r#"(inputs: {"health": (range: (0, 100))}, root: Selector([
    Named("sneak", Sequence([Above("health", 50), Action("walk")])),
    Named("freeze", Guard(when: Below("health", 5), child: Action("idle"))),
]))"#;

impl EditorHarness {
    pub(super) fn with_tree() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let files = [
            ("heal.curve.ron", CURVE),
            ("base.brain.ron", BASE),
            ("bot.brain.ron", WITH_TREE),
            ("hide.tree.ron", TREE),
        ];
        for (name, text) in files {
            fs::write(folder.path().join(name), text).unwrap();
        }
        Self::open(Rc::new(folder))
    }

    fn search_for(&mut self, words: &str) {
        self.ui.key_press_modifiers(Modifiers::COMMAND, egui::Key::F);
        self.ui.run_steps(5);
        self.ui.event(egui::Event::Text(words.to_owned()));
        self.ui.run_steps(5);
    }

    /// Drags a box from above the gap before the middle key to below the last.
    fn select_last_two_keys(&mut self) {
        let from = self.centre_of("key 2") + vec2(-60.0, -60.0);
        let to = self.centre_of("key 3") + vec2(15.0, 15.0);
        self.set_button(from, PointerButton::Primary, true);
        for share in [0.3, 0.9] {
            self.ui.event(egui::Event::PointerMoved(from.lerp(to, share)));
            self.ui.step();
        }
        self.set_button(to, PointerButton::Primary, false);
        self.ui.run_steps(20);
    }

    fn key_points(&self) -> Vec<[f32; 2]> {
        self.keys().iter().map(|key| [key.x, key.y]).collect()
    }
}

#[test]
fn search_finds_bots_nodes_inputs_and_curves_and_goes_to_them() {
    let mut harness = EditorHarness::with_tree();
    let brain = harness.world().get::<Bot>(harness.bot).unwrap().brain().clone();
    let other = harness.world_mut().spawn((Bot::new(brain), Name::new("healer"), Health(90.0))).id();
    harness.search_for("HEAL");
    for hit in ["health in heal", "health in hide", "heal, of heal"] {
        harness.assert_shows(hit);
    }
    harness.ui.key_press(egui::Key::Enter);
    harness.ui.run_steps(5);
    assert_eq!(harness.world().resource::<Editor>().selected(), Some(other));
    harness.assert_hides("search field");

    harness.search_for("freez");
    harness.click("freeze");
    harness.assert_shows("freeze: when health < 5");
    harness.search_for("zzz");
    harness.assert_shows("Nothing in the game's bots");
}

#[test]
fn each_curve_has_a_thumbnail_with_its_live_value_which_opens_it() {
    let mut harness = EditorHarness::with_tree();
    harness.click("All curves");
    harness.assert_shows("heal: health 60 gives 0.08");
    harness.set_health(15.0);
    harness.ui.run_steps(3);
    harness.click("hide: health 15 gives 0.50");
    assert_eq!(harness.world().resource::<Editor>().selection.node, "hide");
    harness.assert_shows("key 2");
}

#[test]
fn why_not_names_the_conditions_of_a_tree() {
    let mut harness = EditorHarness::with_tree();
    harness.assert_shows("but its tree would fail unless health is above 50 (it is ");
    harness.set_health(2.0);
    harness.wait_until(|harness| harness.running_node() == "hide");
    harness.assert_shows("sneak cannot start unless health is above 50 (it is 2)");
    harness.assert_hides("freeze cannot start");
}

#[test]
fn a_fact_is_added_edited_and_removed() {
    let mut harness = EditorHarness::new();
    let ammo = |harness: &EditorHarness| harness.world().get::<Blackboard>(harness.bot)?.number("ammo");
    harness.click("Memory");
    harness.type_into("new own fact", "ammo");
    assert_eq!(ammo(&harness), Some(0.0));
    harness.type_into("own fact ammo", "12");
    assert_eq!(ammo(&harness), Some(12.0));
    harness.click("remove own fact ammo");
    assert_eq!(ammo(&harness), None);
}

#[test]
fn a_groups_point_is_edited_for_all_its_members() {
    let mut harness = EditorHarness::new();
    let group = Group::new("guards");
    let bot = harness.bot;
    harness.world_mut().entity_mut(bot).insert(group.clone());
    harness.world_mut().resource_mut::<GroupBlackboards>().get_mut(&group).set("post", Vec3::ONE);
    harness.click("Memory");
    harness.type_into("group's fact post y", "4");
    let post = harness.world().resource::<GroupBlackboards>().get(&group).unwrap().get("post");
    assert_eq!(post, Some(Fact::Point(Vec3::new(1.0, 4.0, 1.0))));
}

#[test]
fn keys_in_a_box_move_together_and_snap() {
    let mut harness = EditorHarness::new();
    harness.select_last_two_keys();
    harness.assert_shows("2 keys are selected");
    harness.click("Snap");
    let whole = harness.centre_of("key 3") - harness.centre_of("key 1");
    harness.drag("key 2", vec2(-0.21 * whole.x, -0.29 * whole.y));
    assert_eq!(harness.key_points(), [[0.0, 1.0], [0.3, 0.4], [0.8, 0.3]]);

    harness.click("Delete key");
    assert_eq!(harness.key_points(), [[0.0, 1.0]]);
    harness.click("Undo");
    assert_eq!(harness.keys().len(), 3);
}

#[test]
fn copied_keys_replace_those_at_the_same_inputs_of_another_curve() {
    let mut harness = EditorHarness::with_tree();
    harness.click("node heal");
    harness.select_last_two_keys();
    harness.click("Copy");
    harness.click("node hide");
    harness.click("Paste");
    let pasted = &harness.brain().node("hide").unwrap().score.curves().next().unwrap().source.curve;
    let inputs: Vec<f32> = pasted.keys().unwrap().iter().map(|key| key.x).collect();
    assert_eq!(inputs, [0.0, 0.2, 0.5, 1.0]);
}

#[test]
fn a_node_pastes_into_a_brain_in_another_folder_with_its_inputs_and_files() {
    let mut harness = EditorHarness::on_build_tab(BRAIN);
    harness.click("node heal");
    harness.click("copy the node");

    fs::create_dir(harness.folder.path().join("more")).unwrap();
    let text = r#"(nodes: [(id: "rest", score: Constant(0.1), then: Action("idle"))])"#;
    fs::write(harness.folder.path().join("more/other.brain.ron"), text).unwrap();
    let brain = harness.world().resource::<AssetServer>().load("more/other.brain.ron");
    let other = harness.world_mut().spawn((Bot::new(brain), Health(0.0))).id();
    harness.world_mut().resource_mut::<Editor>().select(other);
    harness.wait_until(|harness| harness.shows("node rest"));

    harness.click("paste the node");
    assert_eq!(harness.world().get::<Bot>(other).unwrap().activity(), Some("heal"));
    harness.click("Save");
    let saved = harness.file("more/other.brain.ron");
    assert!(saved.contains(r#"file: "../heal.curve.ron""#), "{saved}");
    assert!(saved.contains(r#""health": (range: (0"#), "{saved}");
}

#[test]
fn a_branch_pastes_as_a_child_and_the_graph_zooms() {
    let mut harness = EditorHarness::with_tree();
    harness.click("Tree");
    harness.click("walk, inactive");
    harness.click("Copy branch");
    harness.click("selector, inactive");
    harness.click("Paste as a child");
    assert_eq!(harness.brain().node("hide").unwrap().tree().unwrap().leaves().len(), 3);

    let width = |harness: &EditorHarness| harness.ui.get_by_label("idle, inactive").rect().width();
    let before = width(&harness);
    harness.ui.event(egui::Event::PointerMoved(harness.centre_of("idle, inactive")));
    harness.ui.event(egui::Event::Zoom(0.5));
    harness.ui.run_steps(5);
    assert!(width(&harness) < 0.6 * before);
    harness.click("Reset zoom");
    assert_eq!(width(&harness), before);
}
