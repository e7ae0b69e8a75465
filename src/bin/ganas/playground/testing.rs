//! The playground with no real window, for tests to click and type in.

use std::{env, process::Command, thread, time::Duration};

use bevy::{
    input::{ButtonState, InputPlugin, mouse::MouseButtonInput},
    prelude::*,
    time::TimeUpdateStrategy,
};
use bevy_egui::{EguiContext, EguiPrimaryContextPass, EguiUserTextures, PrimaryEguiContext, egui};
use egui_kittest::{Harness, kittest::Queryable};
use ganas::prelude::*;

use super::{MapCamera, Playground, link_state};
use crate::{commands::play::window::map_opener, files};

const FRAME: Duration = Duration::from_millis(50);
/// How many frames a click takes to have all its effects.
const SETTLING_FRAMES: usize = 10;
const IS_IN_ITS_FOLDER: &str = "GANAS_TEST_IS_IN_ITS_FOLDER";

/// Runs a test in a process of its own, since the playground saves to the current folder, which all threads share.
pub fn in_an_empty_folder(test: impl FnOnce()) {
    if env::var_os(IS_IN_ITS_FOLDER).is_some() {
        return test();
    }
    let folder = tempfile::tempdir().unwrap();
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap()])
        .env(IS_IN_ITS_FOLDER, "1")
        .current_dir(folder.path())
        .output()
        .unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(report.contains("1 passed"), "{report}");
}

pub struct TestWindow {
    harness: Harness<'static, App>,
}

impl TestWindow {
    pub fn open(map: &str) -> Self {
        Self::open_with(map, |_| {})
    }

    /// Opens a map, and lets `prepare` change the app before its first frame.
    pub fn open_with(map: &str, prepare: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        let assets = files::asset_plugin(&mut app);
        app.add_plugins((MinimalPlugins, InputPlugin, assets))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
            .init_resource::<EguiUserTextures>();
        let open_map = map_opener(0);
        super::add(&mut app, GanasEditorPlugin::default().drawn_by_game(), open_map(map).unwrap(), open_map);
        prepare(&mut app);

        let screen = app.world_mut().spawn(PrimaryEguiContext).id();
        let harness = Harness::builder()
            .with_size([1280.0, 720.0])
            .with_step_dt(FRAME.as_secs_f32())
            .build_ui_state(move |ui, app| run_frame(app, screen, ui.ctx()), app);
        let mut window = Self { harness };
        window.wait_for_brains();
        window
    }

    pub fn world(&self) -> &World {
        self.harness.state().world()
    }

    pub fn world_mut(&mut self) -> &mut World {
        self.harness.state_mut().world_mut()
    }

    pub fn run_frames(&mut self, count: usize) {
        self.harness.run_steps(count);
    }

    /// Runs frames until a condition holds. Files are read, and comparisons played, on other threads.
    #[track_caller]
    pub fn wait_for(&mut self, what: &str, condition: impl Fn(&Self) -> bool) {
        for _ in 0..12_000 {
            if condition(self) {
                return;
            }
            self.harness.step();
            let is_playing_seeds = self.shows("Playing");
            thread::sleep(Duration::from_millis(if is_playing_seeds { 50 } else { 1 }));
        }
        panic!("waited in vain for {what}");
    }

    pub fn wait_for_brains(&mut self) {
        self.wait_for("the brains", |window| link_state(window.world()) == LinkState::Ready);
        self.run_frames(5);
    }

    /// Whether some text on screen contains these words.
    pub fn shows(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    /// Clicks the last control with this label, once there is one.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.wait_for(label, |window| window.harness.query_all_by_label(label).next().is_some());
        self.harness.query_all_by_label(label).last().unwrap().click();
        self.run_frames(SETTLING_FRAMES);
    }

    #[track_caller]
    pub fn click_each(&mut self, labels: &[&str]) {
        for label in labels {
            self.click(label);
        }
    }

    #[track_caller]
    pub fn type_into(&mut self, label: &str, text: &str) {
        self.click(label);
        self.harness.event(egui::Event::Text(text.to_owned()));
        self.harness.key_press(egui::Key::Enter);
        self.run_frames(SETTLING_FRAMES);
    }

    pub fn click_at(&mut self, point: egui::Pos2) {
        self.harness.hover_at(point);
        self.run_frames(1);
        self.harness.drag_at(point);
        self.run_frames(1);
        self.harness.drop_at(point);
        self.run_frames(SETTLING_FRAMES);
    }

    /// Types over all the text of the field that has the focus.
    pub fn replace_text(&mut self, text: &str) {
        self.harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        self.harness.event(egui::Event::Text(text.to_owned()));
        self.harness.key_press(egui::Key::Enter);
        self.run_frames(SETTLING_FRAMES);
    }

    /// Drags the control with this label by some points.
    #[track_caller]
    pub fn drag(&mut self, label: &str, by: Vec2) {
        let from = self.harness.get_by_label(label).rect().center();
        let to = from + egui::vec2(by.x, by.y);
        self.harness.hover_at(from);
        self.run_frames(1);
        self.harness.drag_at(from);
        self.run_frames(1);
        self.harness.hover_at(to);
        self.run_frames(2);
        self.harness.drop_at(to);
        self.run_frames(SETTLING_FRAMES);
    }

    /// Presses the left button at one point of the map, and releases it at another.
    pub fn drag_on_map(&mut self, from: Vec2, to: Vec2) {
        let window = self.world_mut().spawn(Window::default()).id();
        for (point, state) in
            [(from, Some(ButtonState::Pressed)), (to, None), (to, Some(ButtonState::Released))]
        {
            let world = self.world_mut();
            let pointer = world.resource::<MapCamera>().to_screen(point);
            world
                .get_mut::<Window>(window)
                .unwrap()
                .set_cursor_position(Some(Vec2::new(pointer.x, pointer.y)));
            if let Some(state) = state {
                world.write_message(MouseButtonInput { button: MouseButton::Left, state, window });
            }
            self.run_frames(2);
        }
        self.world_mut().despawn(window);
        self.run_frames(SETTLING_FRAMES);
    }

    /// Chooses a shipped map from the bar's menu.
    #[track_caller]
    pub fn choose_map(&mut self, map: &str) {
        self.click_each(&["map", map]);
        self.wait_for_brains();
        assert_eq!(self.world().resource::<Playground>().map, map);
    }
}

/// Does what `EguiPlugin` would in a real window.
fn run_frame(app: &mut App, screen: Entity, context: &egui::Context) {
    *app.world_mut().get_mut::<EguiContext>(screen).unwrap().get_mut() = context.clone();
    if context.current_pass_index() == 0 {
        app.update();
    }
    let whole =
        egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    Editor::draw(app.world_mut(), &mut egui::Ui::new(context.clone(), "editor".into(), whole));
    app.world_mut().run_schedule(EguiPrimaryContextPass);
}
