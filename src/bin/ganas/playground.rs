//! The playground: a game in a window, under the editor.

mod arena_view;
mod bar;
mod camera;
mod campus_view;
mod canvas;
mod controls;
mod football_view;
mod level;
mod map_edits;
mod map_tools;
mod scene;
mod scoreboard;
mod screenshot;
mod stealth_view;
#[cfg(test)]
mod tests;
mod tutorial;
mod venue_view;
mod verdict;

use std::{
    env, panic,
    path::PathBuf,
    process::Command,
    sync::{Arc, OnceLock},
    time::Duration,
};

use bevy::{asset::AssetEventSystems, log::LogPlugin, prelude::*, window::WindowResolution};
use bevy_egui::{EguiContexts, EguiPostUpdateSet, EguiPrimaryContextPass, egui};
use ganas::{
    editor::EditorSystems,
    file::{Diagnostic, Diagnostics},
    prelude::*,
};

use self::tutorial::Tutorial;
use crate::{
    failure::Failure, files, games::grid_game::Setup, maps::Level, trace::Trace, tutorial::Language,
};

/// What the playground has been asked to do, and how it went.
#[derive(Resource, Default)]
struct Playground {
    /// The name of the map that is open.
    map: String,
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
    /// The part of the window that is kept for the tutorial's page.
    tutorial_area: Option<egui::Rect>,
}

/// Draws the game, and all around it that is not the editor's.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Interface;

/// How the window starts.
#[derive(Default)]
pub struct Opening {
    pub trace: Option<Trace>,
    pub at: Option<Duration>,
    pub screenshot: Option<PathBuf>,
    pub recording: Option<(String, History)>,
    pub tutorial: Option<Tutorial>,
}

impl Playground {
    fn restart(&mut self) {
        self.wanted_map = Some(self.map.clone());
    }

    /// What is left of the space under the bar, once the tutorial has its place.
    fn beside_the_tutorial(&mut self, space: egui::Rect, has_tutorial: bool) -> egui::Rect {
        let (left, right) = space.split_left_right_at_x(space.left() + tutorial::WIDTH);
        self.tutorial_area = has_tutorial.then_some(left);
        if has_tutorial { right } else { space }
    }

    fn is_running(&self) -> bool {
        !self.is_frozen && self.tool.is_none() && self.wanted_time.is_none()
    }
}

/// Why no window can be opened, if none can. Bevy would only panic.
pub fn missing_display() -> Option<&'static str> {
    #[cfg(all(unix, not(target_vendor = "apple")))]
    match x11rb::connect(None) {
        // A bare X server resets when its last client leaves, and would turn the window away meanwhile.
        Ok(connection) => std::mem::forget(connection),
        Err(_) => return Some("there is no display"),
    }
    None
}

/// Opens the tutorial where the reader left off, or at a chapter, counted from 1.
pub fn teach(language: Option<Language>, chapter: Option<usize>) -> Result<(), Failure> {
    let mut progress = tutorial::Progress::load()?;
    progress.language = language.unwrap_or(progress.language);
    progress.chapter = chapter.map_or(progress.chapter, |number| number - 1);
    let tutorial = Tutorial::new(progress);
    open(Level::open(&tutorial.map())?, Setup::default(), Opening { tutorial: Some(tutorial), ..default() })
}

pub fn open(level: Level, setup: Setup, opening: Opening) -> Result<(), Failure> {
    let Opening { trace, at, screenshot, recording, tutorial } = opening;
    if screenshot.is_some() {
        // With no one to mend a broken brain, the moment of the picture would never come.
        drop(level.clone().headless(setup)?);
    }
    let (sender, failures) = std::sync::mpsc::channel();
    let next_game = NextGame::default();
    let run = panic::catch_unwind(panic::AssertUnwindSafe(|| {
        let mut app = build(level, setup);
        app.insert_resource(next_game.clone());
        if let Some(tutorial) = tutorial {
            tutorial::add(&mut app, tutorial);
        }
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
    failures.try_recv().map_or(Ok(()), Err)?;
    let Some(arguments) = next_game.0.get() else { return Ok(()) };
    // A process can have only one window loop in its life.
    match env::current_exe().and_then(|program| hand_over(Command::new(program).args(arguments))) {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err(Failure::Reported),
        Err(error) => Err(Diagnostic::error("the window", format!("cannot open another window: {error}"))
            .with_help(format!("run `ganas {}`", arguments.join(" ")))
            .into()),
    }
}

/// Where it can, it becomes the other program, so that ending this one ends that window.
fn hand_over(command: &mut Command) -> std::io::Result<std::process::ExitStatus> {
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(command));
    #[cfg(not(unix))]
    command.status()
}

fn build(level: Level, setup: Setup) -> App {
    let mut app = App::new();
    let window = Window {
        title: "Ganas".to_owned(),
        resolution: WindowResolution::new(1280, 720),
        resize_constraints: WindowResizeConstraints { min_width: 1100.0, min_height: 620.0, ..default() },
        ..default()
    };
    // Ganas reports a missing file itself, and a brain that is not saved yet is no fault.
    let filter = "error,ganas=warn,bevy_asset=off,bevy_render::renderer=warn".to_owned();
    let plugins = DefaultPlugins
        .set(files::asset_plugin(&mut app))
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { filter, ..default() });
    app.add_plugins(plugins).add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d));
    // Otherwise a letter that is new to the font's texture is blank in its first frame.
    app.configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems));
    add_playground(&mut app, GanasEditorPlugin::default(), level, setup);
    app
}

fn add_playground(app: &mut App, editor: GanasEditorPlugin, level: Level, setup: Setup) {
    app.init_resource::<Playground>()
        .init_resource::<camera::Camera>()
        .init_resource::<verdict::Verdict>()
        .configure_sets(EguiPrimaryContextPass, Interface.after(EditorSystems))
        .add_systems(FixedUpdate, step.run_if(|playground: Res<Playground>| playground.is_running()))
        .add_systems(Update, (controls::use_common_keys, carry_out_requests).chain());
    let editor = editor.with_built_in_files(files::built_in());
    match level {
        Level::Arena(map) => arena_view::add(app, editor, *map, setup),
        Level::Football(map) => football_view::add(app, editor, *map, setup.seed),
        Level::Roster(map) => venue_view::add(app, editor, *map, setup),
    }
}

/// What the window needs of whichever game it shows.
#[derive(Resource, Clone, Copy)]
struct Game {
    link_state: fn(&World) -> LinkState,
    step: fn(&mut World),
    elapsed: fn(&World) -> Duration,
    /// Stages a map of its own kind. Says whether the map was one.
    open: fn(&mut World, &str) -> Result<bool, Diagnostics>,
}

/// Runs to a moment at once, if the game is ready to. Says whether it was.
fn hurry_to(world: &mut World, time: Duration) -> bool {
    let game = *world.resource::<Game>();
    let is_ready = (game.link_state)(world) == LinkState::Ready;
    while is_ready && (game.elapsed)(world) < time {
        (game.step)(world);
    }
    is_ready
}

fn step(world: &mut World) {
    let game = *world.resource::<Game>();
    if (game.link_state)(world) == LinkState::Ready {
        (game.step)(world);
    }
}

fn carry_out_requests(world: &mut World) {
    let wanted_time = world.resource::<Playground>().wanted_time;
    if wanted_time.is_some_and(|time| hurry_to(world, time)) {
        world.resource_mut::<Playground>().wanted_time = None;
        world.resource_mut::<Time<Virtual>>().pause();
    }
    let Some(name) = world.resource_mut::<Playground>().wanted_map.take() else { return };
    let opened = match (world.resource::<Game>().open)(world, &name) {
        Ok(false) if world.resource::<Editor>().has_unsaved_edits() => {
            let error =
                Diagnostic::error(&name, format!("{name} is another game, which opens in a new window"));
            Err(error.with_help("save or revert your edits first").into())
        }
        Ok(false) => {
            let chapter = world.get_resource::<Tutorial>().and_then(|tutorial| tutorial.command_for(&name));
            world.resource::<NextGame>().0.get_or_init(|| chapter.unwrap_or(vec!["play".to_owned(), name]));
            world.write_message(AppExit::Success);
            Ok(())
        }
        other => other.map(drop),
    };
    world.resource_mut::<Playground>().map_faults = opened.err();
}

/// The arguments that open a map of another game, once this window has closed. Each game has its own inputs and actions, and so its own app.
#[derive(Resource, Clone, Default)]
struct NextGame(Arc<OnceLock<Vec<String>>>);

fn forget_history(world: &mut World) {
    world.get_resource_mut::<History>().into_iter().for_each(|mut history| history.clear());
}

/// The part of the window that the editor leaves, as a place to put widgets and paint.
fn free_ui(contexts: &mut EguiContexts, editor: &Editor, name: &'static str) -> Option<egui::Ui> {
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(editor.free_area()?);
    let mut ui = egui::Ui::new(contexts.ctx_mut().ok()?.clone(), name.into(), builder);
    ui.ctx().set_theme(egui::Theme::Dark);
    ui.visuals_mut().override_text_color = Some(canvas::TEXT);
    Some(ui)
}
