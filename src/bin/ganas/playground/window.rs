//! Opening the real window, and reporting how it ended.

use std::{
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
    sync::mpsc::{self, Sender},
    time::Duration,
};

use bevy::{
    asset::AssetEventSystems,
    log::LogPlugin,
    prelude::*,
    window::{ExitSystems, WindowResolution},
};
use bevy_egui::EguiPostUpdateSet;
use ganas::{file::Diagnostic, platform::IS_BROWSER, prelude::*, scenario::Trace};

use super::{GameView, MapOpener, Playground, Tutorial, screenshot, tutorial};
use crate::files;

/// What the window does at its start, besides running a map.
#[derive(Default)]
pub struct WindowStart {
    pub trace: Option<Trace>,
    /// A moment of the run to go to at once.
    pub at: Option<Duration>,
    /// Where to save a picture of the window before quitting.
    pub screenshot: Option<PathBuf>,
    /// The name and the content of a recording to show in place of the game.
    pub recording: Option<(String, History)>,
    pub tutorial: Option<Tutorial>,
    /// Adds what only this way of starting needs, such as the link to a web page.
    pub extension: Option<Box<dyn FnOnce(&mut App)>>,
}

/// Shows a map until the window is closed. `open_map` opens those that the user chooses later.
pub fn open_window(
    view: Box<dyn GameView>,
    open_map: MapOpener,
    start: WindowStart,
) -> Result<(), Diagnostic> {
    let (failure_sender, failures) = mpsc::channel();
    let exit = panic::catch_unwind(AssertUnwindSafe(|| {
        let mut app = windowed_app();
        super::add(&mut app, GanasEditorPlugin::default(), view, open_map);
        apply_start(&mut app, start, failure_sender);
        app.run()
    }));
    if !matches!(exit, Ok(AppExit::Success)) {
        let help = "it needs a Vulkan, Metal or DirectX driver and, on Linux, X11's or Wayland's libraries; see the README";
        return Err(Diagnostic::error("the window", "the window has failed").with_help(help));
    }
    failures.try_recv().map_or(Ok(()), Err)
}

fn windowed_app() -> App {
    let window = Window {
        title: "Ganas".to_owned(),
        resolution: WindowResolution::new(1280, 720),
        // A page's style sets the least size there.
        resize_constraints: match IS_BROWSER {
            true => default(),
            false => WindowResizeConstraints { min_width: 1100.0, min_height: 620.0, ..default() },
        },
        canvas: Some("#game".to_owned()),
        fit_canvas_to_parent: true,
        ..default()
    };
    // Ganas reports a missing file itself, and a brain that is not saved yet is no fault.
    let filter = "error,ganas=warn,bevy_asset=off,bevy_render::renderer=warn".to_owned();

    let mut app = App::new();
    let plugins = DefaultPlugins
        .set(files::asset_plugin(&mut app))
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { filter, ..default() });
    app.add_plugins(plugins).add_systems(Startup, spawn_camera);
    // Without this order, a letter that is new to the font's texture is blank in its first frame.
    app.configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems));
    app
}

fn spawn_camera(mut commands: Commands) {
    // egui smooths its own edges.
    commands.spawn((Camera2d, Msaa::Off));
}

fn apply_start(app: &mut App, start: WindowStart, failures: Sender<Diagnostic>) {
    if let Some(extend) = start.extension {
        extend(app);
    }
    if let Some(tutorial) = start.tutorial {
        tutorial::add(app, tutorial);
    }
    match start.screenshot {
        Some(path) => screenshot::take_and_quit(app, path, start.at.unwrap_or_default(), failures.clone()),
        None => app.world_mut().resource_mut::<Playground>().pause_at = start.at,
    }
    if let Some((name, history)) = start.recording {
        app.world_mut().resource_mut::<Time<Virtual>>().pause();
        app.world_mut().resource_mut::<Editor>().show_recording(&name, history);
    }
    if let Some(trace) = start.trace {
        let close_trace = move |world: &mut World| {
            if let Err(error) = Trace::close(world) {
                _ = failures.send(error);
            }
        };
        app.insert_resource(trace)
            .add_systems(Last, close_trace.run_if(on_message::<AppExit>).after(ExitSystems));
    }
}
