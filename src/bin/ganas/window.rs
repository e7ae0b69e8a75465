//! The playground: the arena in a window, under the editor.

mod bar;
mod camera;
mod controls;
mod level;
mod map_edits;
mod map_tools;
mod scene;
mod scoreboard;
mod screenshot;
#[cfg(test)]
mod tests;

use std::{panic, path::PathBuf, time::Duration};

use bevy::{log::LogPlugin, prelude::*, window::WindowResolution};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
use ganas::{
    editor::EditorSystems,
    file::{Diagnostic, Diagnostics},
    prelude::*,
};

use crate::{
    arena::{self, ArenaPlugin, Map, Setup, Stage, Trace},
    failure::Failure,
    files,
};

/// What the playground has been asked to do, and how it went.
#[derive(Resource, Default)]
struct Playground {
    /// A map to open, or to open again.
    wanted_map: Option<String>,

    /// Time does not move the game, though it is not shown as paused.
    is_frozen: bool,
    /// Why the last map that was asked for did not open.
    map_faults: Option<Diagnostics>,
    /// While the map is being edited.
    tool: Option<map_tools::Tool>,
    /// Why the tool's last use changed nothing.
    refusal: Option<String>,
    /// The name of a bot to select, once it is on the stage.
    wanted_bot: Option<String>,
    /// A moment of the run to hurry to, and pause at.
    wanted_time: Option<Duration>,
}

/// How the window starts.
pub struct Opening {
    pub trace: Option<Trace>,
    pub at: Option<Duration>,
    pub screenshot: Option<PathBuf>,
    pub recording: Option<(String, History)>,
}

impl Playground {
    fn is_running(&self) -> bool {
        !self.is_frozen && self.tool.is_none() && self.wanted_time.is_none()
    }
}

/// Why no window can be opened, if none can. Bevy would only panic.
pub fn missing_display() -> Option<&'static str> {
    #[cfg(all(unix, not(target_vendor = "apple")))]
    if x11rb::connect(None).is_err() {
        return Some("there is no display");
    }
    None
}

pub fn open(map: Map, setup: Setup, opening: Opening) -> Result<(), Failure> {
    let Opening { trace, at, screenshot, recording } = opening;
    if screenshot.is_some() {
        // With no one to mend a broken brain, the moment of the picture would never come.
        drop(arena::headless(map.clone(), setup)?);
    }
    let (sender, failures) = std::sync::mpsc::channel();
    let run = panic::catch_unwind(panic::AssertUnwindSafe(|| {
        let mut app = build();
        if let Some(trace) = trace {
            app.insert_resource(trace);
        }
        match screenshot {
            Some(path) => screenshot::take_and_quit(&mut app, path, at.unwrap_or_default(), sender.clone()),
            None => app.world_mut().resource_mut::<Playground>().wanted_time = at,
        }
        let close_trace = move |world: &mut World| {
            Trace::close(world).err().into_iter().for_each(|error| _ = sender.send(error))
        };
        app.add_systems(Last, close_trace.run_if(on_message::<AppExit>).after(bevy::window::ExitSystems));
        Editor::track_file(app.world_mut(), map.file.source());
        stage(app.world_mut(), map, setup);
        if let Some((name, history)) = recording {
            app.world_mut().resource_mut::<Time<Virtual>>().pause();
            app.world_mut().resource_mut::<Editor>().show_recording(&name, history);
        }
        app.run()
    }));
    if !matches!(run, Ok(AppExit::Success)) {
        let help =
            "it needs a Vulkan, Metal or DirectX driver and, on Linux, X11's libraries; see the README";
        return Err(Diagnostic::error("the window", "the window has failed").with_help(help).into());
    }
    failures.try_recv().map_or(Ok(()), |failure| Err(failure.into()))
}

fn build() -> App {
    let mut app = App::new();
    let window = Window {
        title: "Ganas".to_owned(),
        resolution: WindowResolution::new(1280, 720),
        resize_constraints: WindowResizeConstraints { min_width: 1100.0, min_height: 620.0, ..default() },
        ..default()
    };
    let plugins = DefaultPlugins
        .set(files::asset_plugin(&mut app))
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin {
            filter: "error,ganas=warn,bevy_asset=off,bevy_render::renderer=warn".to_owned(),
            ..default()
        });
    let interface = (
        bar::show,
        controls::use_mouse,
        scene::draw,
        scoreboard::show,
        bar::show_captions,
        map_tools::show,
        map_tools::pointer.pipe(map_tools::use_tool),
    );
    let editor = GanasEditorPlugin::default()
        .with_level_edits(level::keep_in_map)
        .with_built_in_files(files::built_in());
    app.add_plugins((plugins, ArenaPlugin, editor))
        .init_resource::<Playground>()
        .init_resource::<camera::Camera>()
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
        .add_systems(FixedUpdate, step.run_if(|playground: Res<Playground>| playground.is_running()))
        .add_systems(Update, (controls::use_keys, carry_out_requests).chain())
        // Before brains are linked, so that an edit to both a brain and the map reaches bots in one tick.
        .add_systems(First, level::follow)
        .add_systems(EguiPrimaryContextPass, interface.chain().after(EditorSystems));
    app
}

fn step(world: &mut World) {
    if arena::link_state(world) == LinkState::Ready {
        arena::step(world);
    }
}

fn carry_out_requests(world: &mut World) {
    let is_ready = arena::link_state(world) == LinkState::Ready;
    if let Some(time) = world.resource_mut::<Playground>().wanted_time.take_if(|_| is_ready) {
        while world.resource::<Stage>().clock.elapsed() < time {
            arena::step(world);
        }
        world.resource_mut::<Time<Virtual>>().pause();
    }
    let wanted_bot = world.resource_mut::<Playground>().wanted_bot.take();
    select_by_name(world, wanted_bot);
    let Some(name) = world.resource_mut::<Playground>().wanted_map.take() else { return };
    let opened = level::open(world, &name).map(|map| stage(world, map, world.resource::<Stage>().setup));
    world.resource_mut::<Playground>().map_faults = opened.err();
}

/// A restart keeps the camera, and the editor on the bot of the same name.
fn stage(world: &mut World, map: Map, setup: Setup) {
    let is_restart = world.get_resource::<Stage>().is_some_and(|stage| stage.map.name == map.name);
    let mut wanted =
        world.resource::<Editor>().selected().and_then(|bot| world.get::<Name>(bot)).map(Name::to_string);
    if !is_restart {
        wanted = map.inspect.as_ref().map(|inspect| inspect.bot.clone());
        world.insert_resource(camera::Camera::default());
        world.resource_mut::<Playground>().tool = None;
    }
    let node = map.inspect.as_ref().filter(|_| !is_restart).map(|inspect| inspect.node.clone());
    world.resource_mut::<Time<Fixed>>().set_timestep(map.step);
    arena::set_stage(world, map, setup);
world.get_resource_mut::<History>().into_iter().for_each(|mut history| history.clear());
    select_by_name(world, wanted);
    node.into_iter().for_each(|node| world.resource_mut::<Editor>().select_node(&node));
}

fn select_by_name(world: &mut World, name: Option<String>) {
    let Some(name) = name else { return };
    let is_wanted = |bot: &Entity| world.get::<Name>(*bot).is_some_and(|own| own.as_str() == name);
    if let Some(bot) = world.resource::<Stage>().bots.iter().copied().find(is_wanted) {
        world.resource_mut::<Editor>().select(bot);
    }
}

/// The part of the window that the editor leaves, as a place to put widgets and paint.
fn free_ui(contexts: &mut EguiContexts, editor: &Editor, name: &'static str) -> Option<egui::Ui> {
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(editor.free_area()?);
    let mut ui = egui::Ui::new(contexts.ctx_mut().ok()?.clone(), name.into(), builder);
    ui.ctx().set_theme(egui::Theme::Dark);
    ui.visuals_mut().override_text_color = Some(scene::TEXT);
    Some(ui)
}
