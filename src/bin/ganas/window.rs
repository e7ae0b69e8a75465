//! The playground: the arena in a window, under the editor.

mod bar;
mod camera;
mod controls;
mod scene;
mod scoreboard;
mod screenshot;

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
    wants_a_step: bool,
    /// Time does not move the game, though it is not shown as paused.
    is_frozen: bool,
    /// Why the last map that was asked for did not open.
    map_faults: Option<Diagnostics>,
}

/// Why no window can be opened, if none can. Bevy would only panic.
pub fn missing_display() -> Option<&'static str> {
    #[cfg(all(unix, not(target_vendor = "apple")))]
    if x11rb::connect(None).is_err() {
        return Some("there is no display");
    }
    None
}

pub fn open(
    map: Map,
    setup: Setup,
    trace: Option<Trace>,
    picture: Option<(PathBuf, Duration)>,
) -> Result<(), Failure> {
    if picture.is_some() {
        // With no one to mend a broken brain, the moment of the picture would never come.
        drop(arena::headless(map.clone(), setup)?);
    }
    let (sender, failures) = std::sync::mpsc::channel();
    let run = panic::catch_unwind(panic::AssertUnwindSafe(|| {
        let mut app = build();
        if let Some(trace) = trace {
            app.insert_resource(trace);
        }
        if let Some((path, at)) = picture {
            screenshot::take_and_quit(&mut app, path, at, sender.clone());
        }
        let close_trace = move |world: &mut World| {
            Trace::close(world).err().into_iter().for_each(|error| _ = sender.send(error))
        };
        app.add_systems(Last, close_trace.run_if(on_message::<AppExit>).after(bevy::window::ExitSystems));
        stage(app.world_mut(), map, setup);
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
        .set(LogPlugin { filter: "error,ganas=warn,bevy_render::renderer=warn".to_owned(), ..default() });
    let interface = (bar::show, controls::use_mouse, scene::draw, scoreboard::show, bar::show_captions);
    app.add_plugins((plugins, ArenaPlugin, GanasEditorPlugin::default()))
        .init_resource::<Playground>()
        .init_resource::<camera::Camera>()
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
        .add_systems(FixedUpdate, step.run_if(|playground: Res<Playground>| !playground.is_frozen))
        .add_systems(Update, (controls::use_keys, carry_out_requests).chain())
        .add_systems(EguiPrimaryContextPass, interface.chain().after(EditorSystems));
    app
}

fn step(world: &mut World) {
    if arena::link_state(world) == LinkState::Ready {
        arena::step(world);
    }
}

fn carry_out_requests(world: &mut World) {
    if std::mem::take(&mut world.resource_mut::<Playground>().wants_a_step) {
        step(world);
    }
    let Some(name) = world.resource_mut::<Playground>().wanted_map.take() else { return };
    let opened = Map::open(&name).map(|map| stage(world, map, world.resource::<Stage>().setup));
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
    }
    let node = map.inspect.as_ref().filter(|_| !is_restart).map(|inspect| inspect.node.clone());
    world.resource_mut::<Time<Fixed>>().set_timestep(map.step);
    arena::set_stage(world, map, setup);
    let is_wanted = |bot: &Entity| world.get::<Name>(*bot).map(Name::as_str) == wanted.as_deref();
    if let Some(bot) = world.resource::<Stage>().bots.iter().copied().find(is_wanted) {
        world.resource_mut::<Editor>().select(bot);
    }
    node.into_iter().for_each(|node| world.resource_mut::<Editor>().select_node(&node));
}

/// The part of the window that the editor leaves, as a place to put widgets and paint.
fn free_ui(contexts: &mut EguiContexts, editor: &Editor, name: &'static str) -> Option<egui::Ui> {
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(editor.free_area()?);
    let mut ui = egui::Ui::new(contexts.ctx_mut().ok()?.clone(), name.into(), builder);
    ui.ctx().set_theme(egui::Theme::Dark);
    ui.visuals_mut().override_text_color = Some(scene::TEXT);
    Some(ui)
}
