//! The editor's panels, clicked and dragged with no window, over a real game and real files.

use std::{fs, thread, time::Duration};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_egui::egui::{self, Modifiers, PointerButton, Pos2, vec2};
use bevy_window::WindowCloseRequested;
use egui_kittest::{Harness, kittest::Queryable};
use tempfile::TempDir;

use super::*;
use crate::{
    curve::{Key, ResponseCurve, Segment},
    plugin::*,
};

const CURVE: &str = "// Kept.\n(shape: Keys([\n  (x: 0, y: 1, next: Cubic), // start\n  (x: 0.5, y: 0.1),\n  (x: 1, y: 0),\n]))\n";
const BASE: &str = r#"(inputs: {"health": (range: (0, 100))}, nodes: [
    (id: "patrol", score: Constant(0.3), then: Action("idle")), // usual
    (id: "heal", score: Curve(input: "health", file: "heal.curve.ron"), then: Action("idle")),
])"#;
const BRAIN: &str = "(\n    extends: \"base.brain.ron\", // inherited\n)";

#[derive(Component, Reflect, Default)]
struct Idle;

/// Asset changes and close requests that the game has seen.
#[derive(Resource, Default)]
struct Seen {
    changes: usize,
    closes: usize,
}

struct Bench {
    harness: Harness<'static, App>,
    folder: TempDir,
    bot: Entity,
}

fn count(
    mut seen: ResMut<Seen>,
    brains: Res<Brains>,
    (mut brain_events, mut curve_events): (
        MessageReader<AssetEvent<BrainFile>>,
        MessageReader<AssetEvent<CurveFile>>,
    ),
    mut closes: MessageReader<WindowCloseRequested>,
) {
    seen.changes +=
        brain_events.read().count() + curve_events.read().count() + usize::from(brains.is_changed());
    seen.closes += closes.read().count();
}

impl Bench {
    /// A bot with 60 health, which patrols.
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("heal.curve.ron", CURVE), ("base.brain.ron", BASE), ("bot.brain.ron", BRAIN)] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let assets = AssetPlugin { file_path: folder.path().to_str().unwrap().into(), ..default() };
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, assets, GanasPlugin::new(Update).with_hot_reload(true)))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
            .init_resource::<Seen>()
            .add_input("health", || 60.0)
            .add_action::<Idle>("idle")
            .add_systems(Last, count);
        GanasEditorPlugin::default().add_state(&mut app);
        let brain = app.world().resource::<AssetServer>().load("bot.brain.ron");
        let bot = app.world_mut().spawn(Bot::new(brain)).id();
        let frame = |ui: &mut Ui, app: &mut App| {
            app.update();
            draw(app.world_mut(), ui);
        };
        let harness =
            Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.02).build_ui_state(frame, app);
        let mut bench = Self { harness, folder, bot };
        bench.until(|bench| bench.node() == "patrol");
        bench
    }

    #[track_caller]
    fn until(&mut self, condition: impl Fn(&Self) -> bool) {
        for _ in 0..10_000 {
            if condition(self) {
                return self.harness.run_steps(3);
            }
            self.harness.step();
            thread::sleep(Duration::from_millis(1));
        }
        panic!("it never happened");
    }

    fn world(&self) -> &World {
        self.harness.state().world()
    }

    fn node(&self) -> &str {
        self.world().get::<Bot>(self.bot).unwrap().node().map_or("idle", |node| node.path())
    }

    /// The curve that the bot runs on.
    fn curve(&self) -> ResponseCurve {
        let brain = self
            .world()
            .resource::<Brains>()
            .get(self.world().get::<Bot>(self.bot).unwrap().brain())
            .unwrap();
        brain.node("heal").unwrap().score.curves().next().unwrap().source.curve.clone()
    }

    fn keys(&self) -> Vec<Key> {
        self.curve().keys().unwrap().to_vec()
    }

    fn file(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    fn shows(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    fn place(&self, label: &str) -> Pos2 {
        self.harness.get_by_label(label).rect().center()
    }

    fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        // Long enough for the next click not to be a double one.
        self.harness.run_steps(20);
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.event(egui::Event::PointerMoved(pos));
        self.harness.event(egui::Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        self.harness.step();
    }

    fn drag(&mut self, label: &str, by: egui::Vec2) {
        let from = self.place(label);
        self.button(from, PointerButton::Primary, true);
        for share in [0.3, 0.6, 0.9] {
            self.harness.event(egui::Event::PointerMoved(from + by * share));
            self.harness.step();
        }
        self.button(from + by, PointerButton::Primary, false);
        self.harness.run_steps(20);
    }

    fn raise_middle_key(&mut self) {
        let up = self.place("key 1").y - self.place("key 2").y;
        self.drag("key 2", vec2(0.0, up));
    }

    fn type_into(&mut self, label: &str, text: &str) {
        self.click(label);
        self.harness.key_press_modifiers(Modifiers::COMMAND, egui::Key::A);
        self.harness.event(egui::Event::Text(text.to_owned()));
        self.harness.key_press(egui::Key::Enter);
        self.harness.run_steps(20);
    }

    fn ask_to_close(&mut self) {
        self.harness
            .state_mut()
            .world_mut()
            .write_message(WindowCloseRequested { window: Entity::PLACEHOLDER });
        self.harness.run_steps(4);
    }

    fn closes(&self) -> usize {
        self.world().resource::<Seen>().closes
    }
}

#[test]
fn an_untouched_editor_changes_nothing() {
    let mut bench = Bench::new();
    bench.click("key 1");
    let before = bench.world().resource::<Seen>().changes;
    bench.harness.run_steps(100);
    assert_eq!(bench.world().resource::<Seen>().changes, before);
    assert!(!bench.world().resource::<Editor>().has_unsaved_edits());
}

#[test]
fn the_inspector_says_what_would_change_the_bots_mind() {
    let mut bench = Bench::new();
    bench.click("Presets");
    bench.click("Fall");
    assert!(bench.shows("heal wins. If health rose past 70, patrol would."));
    assert!(bench.shows("health 60 › heal › 0.40"));
}

#[test]
fn a_drag_changes_the_decision_at_once_and_is_one_step_to_undo_and_redo() {
    let mut bench = Bench::new();
    bench.raise_middle_key();
    assert_eq!((bench.node(), bench.keys()[1]), ("heal", Key::new(0.5, 1.0)));
    assert!(bench.shows("unsaved") && bench.file("heal.curve.ron") == CURVE);
    bench.drag("key 3", vec2(0.0, -40.0));
    bench.click("Undo");
    assert_eq!((bench.keys()[1].y, bench.keys()[2].y), (1.0, 0.0));
    bench.click("Undo");
    assert!(bench.node() == "patrol" && !bench.shows("unsaved"));
    bench.harness.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, egui::Key::Z);
    bench.harness.run_steps(3);
    assert_eq!(bench.node(), "heal");
}

#[test]
fn a_save_changes_only_the_number_and_can_still_be_undone() {
    let mut bench = Bench::new();
    bench.raise_middle_key();
    bench.click("Save");
    assert_eq!(bench.file("heal.curve.ron"), CURVE.replace("y: 0.1", "y: 1.0"));
    bench.click("Undo");
    bench.click("Save");
    assert_eq!((bench.node(), bench.file("heal.curve.ron").as_str()), ("patrol", CURVE));
}

#[test]
fn revert_goes_back_to_the_file_and_loses_nothing() {
    let mut bench = Bench::new();
    bench.raise_middle_key();
    bench.click("Revert");
    assert_eq!(bench.node(), "patrol");
    bench.click("Undo");
    assert_eq!(bench.node(), "heal");
}

#[test]
fn keys_are_added_and_deleted_but_the_last_stays() {
    let mut bench = Bench::new();
    let spot = bench.place("key 2").lerp(bench.place("key 3"), 0.5) - vec2(0.0, 60.0);
    [true, false, true, false]
        .into_iter()
        .for_each(|pressed| bench.button(spot, PointerButton::Primary, pressed));
    bench.harness.run_steps(20);
    assert_eq!(bench.keys()[2].x, 0.75);
    bench.click("Add key");
    assert_eq!(bench.keys().iter().map(|key| key.x).collect::<Vec<_>>(), [0.0, 0.25, 0.5, 0.75, 1.0]);
    bench.click("Delete key");
    for left in [3, 2, 1, 1] {
        let key = bench.place("key 1");
        [true, false].into_iter().for_each(|pressed| bench.button(key, PointerButton::Secondary, pressed));
        bench.harness.run_steps(20);
        assert_eq!(bench.keys().len(), left);
    }
    bench.click("Save");
    assert!(bench.file("heal.curve.ron").contains("// start"));
}

#[test]
fn a_key_takes_exact_numbers_a_kind_of_segment_and_a_dragged_slope() {
    let mut bench = Bench::new();
    bench.click("key 2");
    bench.type_into("input field", "42");
    bench.type_into("score field", "0,125");
    bench.type_into("score field", "inf");
    bench.click("Step");
    assert_eq!(bench.keys()[1], Key::new(0.42, 0.125).with_next(Segment::Step));
    bench.click("key 1");
    bench.drag("slope out handle", vec2(0.0, 30.0));
    assert!(bench.keys()[0].slope_out.unwrap() < -1.0);
    bench.click("Automatic slopes");
    assert_eq!(bench.keys()[0].slope_out, None);
}

#[test]
fn a_preset_formula_is_edited_and_turned_into_keys() {
    let mut bench = Bench::new();
    bench.click("Presets");
    bench.click("S fall");
    bench.type_into("midpoint field", "80");
    let formula = bench.curve();
    assert!(formula.keys().is_none() && formula.value_at(0.8) == 0.5);
    bench.click("Turn into keys");
    assert!(bench.keys().len() > 2 && (bench.curve().value_at(0.7) - formula.value_at(0.7)).abs() < 0.005);
    bench.click("Save");
    assert_eq!(
        ResponseCurve::load(bench.folder.path().join("heal.curve.ron").to_str().unwrap()).unwrap(),
        bench.curve()
    );
    assert!(["// Kept.", "// start"].iter().all(|comment| bench.file("heal.curve.ron").contains(comment)));
}

#[test]
fn a_modifier_or_switch_on_an_inherited_node_is_saved_as_an_override() {
    let mut bench = Bench::new();
    bench.type_into("modifier for the brain", "0.5");
    assert_eq!(bench.node(), "heal");
    bench.click("active for the brain");
    assert_eq!(bench.node(), "patrol");
    bench.click("Save");
    let overrides = "// inherited\n    overrides: {\"heal\": (modifier: 0.5, active: false)},";
    assert_eq!(
        [bench.file("bot.brain.ron"), bench.file("base.brain.ron")],
        [BRAIN.replace("// inherited", overrides), BASE.into()]
    );
}

#[test]
fn one_bots_personality_and_a_constant_are_edited_too() {
    let mut bench = Bench::new();
    bench.type_into("modifier for this bot", "0.5");
    assert!(bench.node() == "heal" && !bench.shows("unsaved"));
    bench.harness.get_by_label("always 0.30").click();
    bench.harness.run_steps(20);
    bench.drag("constant", vec2(0.0, -300.0));
    bench.click("Save");
    assert_eq!((bench.node(), bench.file("base.brain.ron")), ("patrol", BASE.replace("0.3", "1.0")));
}

#[test]
fn a_broken_save_shows_its_error_even_while_the_editor_is_closed() {
    let mut bench = Bench::new();
    bench.harness.state_mut().world_mut().resource_mut::<Editor>().set_open(false);
    fs::write(bench.folder.path().join("heal.curve.ron"), "(shape: Kyes([]))").unwrap();
    bench.until(|bench| bench.shows("heal.curve.ron:1:9"));
    assert!(bench.node() == "patrol" && !bench.shows("Presets"));
    fs::write(bench.folder.path().join("heal.curve.ron"), CURVE).unwrap();
    bench.until(|bench| !bench.shows("error"));
}

#[test]
fn when_the_disk_changes_under_unsaved_edits_the_user_chooses_and_both_versions_stay() {
    let (theirs, mine) = ("(shape: Linear(to: 0.1)) // theirs", CURVE.replace("y: 0.1", "y: 1.0"));
    for (choice, kept, aside, node) in
        [("Save my edits", &*mine, theirs, "heal"), ("Use the file on disk", theirs, &*mine, "patrol")]
    {
        let mut bench = Bench::new();
        bench.raise_middle_key();
        fs::write(bench.folder.path().join("heal.curve.ron"), theirs).unwrap();
        bench.click("Save");
        assert_eq!((bench.node(), bench.file("heal.curve.ron").as_str()), ("heal", theirs));
        bench.click(choice);
        assert_eq!([bench.file("heal.curve.ron"), bench.file("heal.curve.ron.1.bak")], [kept, aside]);
        assert!(bench.node() == node && !bench.shows("changed on disk"));
    }
}

#[test]
fn closing_with_unsaved_edits_asks_first() {
    let mut bench = Bench::new();
    bench.ask_to_close();
    assert_eq!(bench.closes(), 1);
    bench.raise_middle_key();
    for (answer, closes, is_saved) in
        [("Cancel", 1, false), ("Close without saving", 2, false), ("Save and close", 3, true)]
    {
        bench.ask_to_close();
        bench.click(answer);
        assert_eq!((bench.closes(), bench.file("heal.curve.ron") != CURVE), (closes, is_saved));
    }
}

#[test]
fn a_save_that_fails_says_so_and_keeps_the_edits_and_the_window() {
    let mut bench = Bench::new();
    bench.raise_middle_key();
    let path = bench.folder.path().join("heal.curve.ron");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    bench.ask_to_close();
    bench.click("Save and close");
    assert!(
        bench.closes() == 0 && bench.shows("read-only") && bench.shows("unsaved") && bench.node() == "heal"
    );
}

#[test]
fn the_pause_button_goes_through_the_hook() {
    let mut bench = Bench::new();
    bench.click("Pause");
    assert!(bench.world().resource::<Time<Virtual>>().is_paused());
    bench.click("Resume");
    assert!(!bench.world().resource::<Time<Virtual>>().is_paused());
}

#[test]
fn a_running_tree_is_drawn_with_each_nodes_status() {
    let mut bench = Bench::new();
    let tree = r#"(inputs: {"health": ()}, root: ReactiveSelector([
        Below("health", 10), Sequence([Wait(0), Action("idle")]), Fail,
    ]))"#;
    fs::write(bench.folder.path().join("walk.tree.ron"), tree).unwrap();
    let brain = r#"(extends: "base.brain.ron", overrides: {"patrol": (then: Tree("walk.tree.ron"))})"#;
    fs::write(bench.folder.path().join("bot.brain.ron"), brain).unwrap();
    bench.until(|bench| bench.shows("idle, running"));
    for node in ["health < 10?, failed", "sequence, running", "wait 0 s, succeeded", "fail, inactive"] {
        assert!(bench.shows(node), "{node}");
    }
}
