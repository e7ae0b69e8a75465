//! The editor's panels, clicked and dragged with no window, over a real game and real files.

mod building;
mod changes;
mod cost;
mod curves;
mod docking;
mod dropping;
mod forms;
mod machines;
mod probing;
mod saving;
mod spanish;
mod teaching;
mod trees;
mod understanding;
mod workspace;

use std::{
    fs,
    rc::Rc,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::Duration,
};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_egui::egui::{self, Modifiers, PointerButton, Pos2, Ui, vec2};
use bevy_window::{FileDragAndDrop, WindowCloseRequested};
use egui_kittest::{
    Harness,
    kittest::{NodeT, Queryable},
};
use tempfile::TempDir;

use super::*;
use crate::{
    brain::Brain,
    curve::{Key, ResponseCurve, Segment},
    plugin::*,
};

const TICK: Duration = Duration::from_millis(100);
const CURVE: &str = "// Kept.\n(shape: Keys([\n  (x: 0, y: 1, next: Cubic), // start\n  (x: 0.5, y: 0.1),\n  (x: 1, y: 0),\n]))\n";
const BASE: &str = r#"(inputs: {"health": (range: (0, 100))}, nodes: [
    (id: "patrol", score: Constant(0.3), then: Action("idle")), // usual
    (id: "heal", score: Curve(input: "health", file: "heal.curve.ron"), then: Action("idle")),
])"#;
const BRAIN: &str = "(\n    extends: \"base.brain.ron\", // inherited\n)";

#[derive(Component, Reflect, Default)]
struct Idle;

#[derive(Component, Reflect, Default)]
struct Walk {
    pace: f32,
    to: String,
}

#[derive(Component)]
struct Health(f32);

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Stamina {
    left: f32,
}

#[derive(Component)]
struct Food(f32);

/// How often `health` has been read.
#[derive(Resource, Default)]
struct Reads(AtomicUsize);

/// Asset changes and close requests that the game has seen.
#[derive(Resource, Default)]
struct Seen {
    changes: usize,
    closes: usize,
}

/// The editor over a small game with one bot, whose files are in a temporary folder.
struct EditorHarness {
    ui: Harness<'static, App>,
    folder: Rc<TempDir>,
    bot: Entity,
}

fn count_events(
    mut seen: ResMut<Seen>,
    brains: Res<Brains>,
    mut brain_events: MessageReader<AssetEvent<BrainFile>>,
    mut curve_events: MessageReader<AssetEvent<CurveFile>>,
    mut closes: MessageReader<WindowCloseRequested>,
) {
    seen.changes +=
        brain_events.read().count() + curve_events.read().count() + usize::from(brains.is_changed());
    seen.closes += closes.read().count();
}

impl EditorHarness {
    /// A bot with 60 health, which patrols.
    fn new() -> Self {
        Self::with_brain(BRAIN, 720.0)
    }

    /// Opens the Build tab, in a window that is high enough for a whole form.
    fn on_build_tab(brain: &str) -> Self {
        let mut harness = Self::with_brain(brain, 1500.0);
        harness.click("Build");
        harness
    }

    fn with_brain(brain: &str, height: f32) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("heal.curve.ron", CURVE), ("base.brain.ron", BASE), ("bot.brain.ron", brain)] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let mut harness = Self::open(Rc::new(folder));
        harness.ui.set_size(vec2(1280.0, height));
        harness.ui.run_steps(3);
        harness
    }

    fn open(folder: Rc<TempDir>) -> Self {
        let assets = AssetPlugin { file_path: folder.path().to_str().unwrap().into(), ..default() };
        let health = |In(bot): In<Entity>, bots: Query<&Health>, reads: Res<Reads>| {
            reads.0.fetch_add(1, Ordering::Relaxed);
            bots.get(bot).ok().map(|health| health.0)
        };
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            assets,
            GanasPlugin::default().with_hot_reload(true),
            GanasEditorPlugin::default().drawn_by_game(),
        ))
        .insert_resource(Time::<Fixed>::from_duration(TICK))
        .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
        .init_resource::<Seen>()
        .init_resource::<Reads>()
        .register_type::<Stamina>()
        .add_input("health", health)
        .add_input("worth", |In(food): In<Entity>, all: Query<&Food>| {
            all.get(food).expect("only food is asked").0
        })
        .add_targets::<Food>("food")
        .add_action::<Idle>("idle")
        .add_action::<Walk>("walk")
        .add_systems(Last, count_events);
        let brain = app.world().resource::<AssetServer>().load("bot.brain.ron");
        let bot = app
            .world_mut()
            .spawn((Bot::new(brain), Name::new("subject"), Health(60.0), Stamina { left: 35.0 }))
            .id();
        app.world_mut().spawn(Food(7.0));

        let frame = |ui: &mut Ui, app: &mut App| {
            if ui.ctx().current_pass_index() == 0 {
                app.update();
            }
            Editor::draw(app.world_mut(), ui);
        };
        let ui = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.02).build_ui_state(frame, app);
        let mut harness = Self { ui, folder, bot };
        harness.wait_until(|harness| harness.running_node() == "patrol");
        harness
    }

    fn set_health(&mut self, health: f32) {
        let bot = self.bot;
        self.world_mut().entity_mut(bot).insert(Health(health));
    }

    fn set_open(&mut self, is_open: bool) {
        self.world_mut().resource_mut::<Editor>().set_open(is_open);
        self.ui.run_steps(3);
    }

    fn brain(&self) -> &Brain {
        self.world().resource::<Brains>().get(self.world().get::<Bot>(self.bot).unwrap().brain()).unwrap()
    }

    /// Clicks an item of the open list, and runs no frame. A heading may have the same text.
    fn click_item(&mut self, item: &str) {
        let is_item =
            |node: &egui_kittest::Node| node.accesskit_node().role() != egui::accesskit::Role::Label;
        self.ui.get_all_by_label(item).rfind(is_item).unwrap().click_accesskit();
    }

    /// Opens a drop-down list, and clicks an item.
    fn choose(&mut self, list: &str, item: &str) {
        self.click(list);
        self.click_item(item);
        self.ui.run_steps(20);
        self.ui.key_press(egui::Key::Escape);
        self.ui.run_steps(20);
    }

    #[track_caller]
    fn wait_until(&mut self, condition: impl Fn(&Self) -> bool) {
        for _ in 0..10_000 {
            if condition(self) {
                self.ui.run_steps(3);
                return;
            }
            self.ui.step();
            thread::sleep(Duration::from_millis(1));
        }
        panic!("it never happened: {}", self.labels());
    }

    fn world(&self) -> &World {
        self.ui.state().world()
    }

    fn world_mut(&mut self) -> &mut World {
        self.ui.state_mut().world_mut()
    }

    fn running_node(&self) -> &str {
        self.world().get::<Bot>(self.bot).unwrap().node().map_or("idle", |node| node.path())
    }

    /// The curve that the bot runs on.
    fn curve(&self) -> ResponseCurve {
        self.brain().node("heal").unwrap().score.curves().next().unwrap().source.curve.clone()
    }

    fn keys(&self) -> Vec<Key> {
        self.curve().keys().unwrap().to_vec()
    }

    fn file(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    fn shows(&self, text: &str) -> bool {
        self.ui.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    fn assert_shows(&self, text: &str) {
        assert!(self.shows(text), "{text:?} is not among {}", self.labels());
    }

    #[track_caller]
    fn assert_hides(&self, text: &str) {
        assert!(!self.shows(text), "{text:?} is among {}", self.labels());
    }

    fn centre_of(&self, label: &str) -> Pos2 {
        self.ui.get_by_label(label).rect().center()
    }

    /// All that can be read on screen, for a failure to quote.
    fn labels(&self) -> String {
        let nodes = self.ui.query_all_by(|_| true).map(|node| node.accesskit_node());
        nodes
            .filter_map(|node| {
                node.label().or(node.value().filter(|_| node.role() == egui::accesskit::Role::Label))
            })
            .collect::<Vec<_>>()
            .join(" | ")
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        let Some(control) = self.ui.query_by_label(label) else {
            panic!("there is no {label:?} among {}", self.labels())
        };
        control.click();
        // This is long enough for the next click not to be a double one.
        self.ui.run_steps(20);
    }

    fn set_button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.ui.event(egui::Event::PointerMoved(pos));
        self.ui.event(egui::Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        self.ui.step();
    }

    fn drag(&mut self, label: &str, by: egui::Vec2) {
        let from = self.centre_of(label);
        self.set_button(from, PointerButton::Primary, true);
        for share in [0.3, 0.6, 0.9] {
            self.ui.event(egui::Event::PointerMoved(from + by * share));
            self.ui.step();
        }
        self.set_button(from + by, PointerButton::Primary, false);
        self.ui.run_steps(20);
    }

    /// Drags the curve's middle key up to 1, which makes the bot heal.
    fn raise_middle_key(&mut self) {
        let up = self.centre_of("key 1").y - self.centre_of("key 2").y;
        self.drag("key 2", vec2(0.0, up));
    }

    fn type_into(&mut self, label: &str, text: &str) {
        self.click(label);
        self.ui.key_press_modifiers(Modifiers::COMMAND, egui::Key::A);
        self.ui.event(egui::Event::Text(text.to_owned()));
        self.ui.key_press(egui::Key::Enter);
        self.ui.run_steps(20);
    }

    fn ask_to_close(&mut self) {
        self.world_mut().write_message(WindowCloseRequested { window: Entity::PLACEHOLDER });
        self.ui.run_steps(4);
    }

    fn closes(&self) -> usize {
        self.world().resource::<Seen>().closes
    }
}
