//! The playground: a game in a window, under the editor.
//!
//! It knows games only through [`GameView`]. A game's view may use the drawing and input parts that are exported here.

mod bar;
mod camera;
pub mod canvas;
mod display;
mod dropped;
mod experiments;
mod input;
mod screen;
mod screenshot;
mod switching;
#[cfg(test)]
pub mod testing;
mod tutorial;
mod view;
mod window;

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use ganas::{editor::EditorSystems, file::Diagnostics, prelude::*, rewind::Rewind};

pub use self::{
    camera::MapCamera,
    display::missing_display,
    input::{HeldKeys, MapMouse, just_pressed},
    screen::{BROKEN_BRAIN, CAPTION_HEIGHT, NO_SHOT_WHILE_PAUSED, Screen, egui_context},
    tutorial::Tutorial,
    view::{GameView, ViewLayout, ViewSchedule, current_view, select_bot, selected_name},
    window::{WindowStart, open_window},
};
use crate::{files, stepping};

/// Opens a map by its name or path, whichever game it is for.
pub type MapOpener = Arc<dyn Fn(&str) -> Result<Box<dyn GameView>, Diagnostics> + Send + Sync>;

/// The state of the window that outlives each game.
#[derive(Resource)]
pub struct Playground {
    open_map: MapOpener,
    /// The name of the map that is open.
    map: String,
    request: Option<Request>,
    /// Why the last map that was asked for did not open.
    pub map_faults: Option<Diagnostics>,
    /// Set by a view to stop the game without pausing it, as while its map is edited.
    pub is_held: bool,
    /// Set while a screenshot is being taken, when only [`fast_forward`] moves the game.
    is_frozen: bool,
    /// A moment of the run to fast-forward to, and pause at.
    pause_at: Option<Duration>,
    /// The width at the left of the window that is kept for the tutorial's page.
    tutorial_width: f32,
    areas: screen::Areas,
    click_note: Option<bar::ClickNote>,
}

/// A change of run, which waits for a point in the frame where no view is drawing.
enum Request {
    Open(String),
    Restart,
}

impl Playground {
    fn new(open_map: MapOpener) -> Self {
        Self {
            open_map,
            map: String::new(),
            request: None,
            map_faults: None,
            is_held: false,
            is_frozen: false,
            pause_at: None,
            tutorial_width: 0.0,
            areas: default(),
            click_note: None,
        }
    }

    /// Asks for the map to be read again, and the run to start over.
    pub fn restart(&mut self) {
        self.request = Some(Request::Restart);
    }

    /// Says for a moment, at a point of the map, why a click there has done nothing.
    pub fn explain_click(&mut self, point: Vec2, text: &'static str) {
        self.click_note = Some(bar::ClickNote::new(point, text));
    }

    /// Asks for a map of any game to replace the one that is open.
    fn open(&mut self, map: String) {
        self.request = Some(Request::Open(map));
    }

    /// Opens the same map again, and all later ones, in another way: with another seed, for one.
    #[cfg(target_family = "wasm")]
    pub fn reopen_with(&mut self, open_map: MapOpener) {
        self.open_map = open_map;
        self.open(self.map.clone());
    }

    fn is_running(&self) -> bool {
        !self.is_frozen && !self.is_held && self.pause_at.is_none()
    }
}

/// Draws the game, and all around it that is not the editor's.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct DrawSystems;

/// Adds the playground to an app that already has Bevy's plugins, and starts a game in it.
fn add(app: &mut App, editor: GanasEditorPlugin, view: Box<dyn GameView>, open_map: MapOpener) {
    let editor = editor
        .with_built_in_files(files::built_in())
        .with_projection(project)
        .with_dropped_files(dropped::open)
        .with_level_edits(|world, edit| current_view(world).map_edit_for(world, edit));
    let update = (input::use_common_keys, run_view(ViewSchedule::Update), reach_pause_time, handle_request);
    let draw = (
        egui_context.pipe(bar::show),
        run_view(ViewSchedule::Draw),
        egui_context.pipe(bar::show_over_map),
        egui_context.pipe(experiments::show),
    );

    stepping::add_ganas(app);
    app.add_plugins(editor)
        .insert_resource(Playground::new(open_map))
        .configure_sets(EguiPrimaryContextPass, DrawSystems.after(EditorSystems))
        .add_systems(First, run_view(ViewSchedule::First))
        .add_systems(FixedUpdate, step.run_if(|playground: Res<Playground>| playground.is_running()))
        .add_systems(Update, update.chain())
        .add_systems(EguiPrimaryContextPass, draw.chain().in_set(DrawSystems));
    switching::switch_to(app.world_mut(), view);
}

/// Returns a system that runs one of the view's schedules, if the view has it.
fn run_view(schedule: ViewSchedule) -> impl FnMut(&mut World) {
    move |world| _ = world.try_run_schedule(schedule)
}

fn link_state(world: &World) -> LinkState {
    stepping::link_state(world, &current_view(world).brains(world))
}

fn step(world: &mut World) {
    /// A dull stretch of a game is played this many times as fast.
    const HURRY: usize = 8;
    if link_state(world) != LinkState::Ready {
        return;
    }
    let view = current_view(world);
    for _ in 0..HURRY {
        Rewind::step(world);
        // A step by hand is always one step, and a break pauses the game in the step that it is for.
        if world.resource::<Time<Virtual>>().is_paused() || !view.is_dull(world) {
            break;
        }
    }
}

/// Runs the game to a moment at once. Returns false if its brains are not ready.
fn fast_forward(world: &mut World, time: Duration) -> bool {
    if link_state(world) != LinkState::Ready {
        return false;
    }
    let view = current_view(world);
    while view.elapsed(world) < time {
        if !Rewind::step(world) {
            return false;
        }
    }
    true
}

fn reach_pause_time(world: &mut World) {
    /// A distant moment is reached over several frames, so that the window shows the game on its way.
    const MOST_IN_A_FRAME: Duration = Duration::from_secs(60);
    let Some(time) = world.resource::<Playground>().pause_at else { return };
    let in_this_frame = time.min(current_view(world).elapsed(world) + MOST_IN_A_FRAME);
    if fast_forward(world, in_this_frame) && in_this_frame == time {
        world.resource_mut::<Playground>().pause_at = None;
        world.resource_mut::<Time<Virtual>>().pause();
    }
}

fn handle_request(world: &mut World) {
    let Some(request) = world.resource_mut::<Playground>().request.take() else { return };
    let outcome = match request {
        Request::Restart => current_view(world).restart(world),
        Request::Open(map) => {
            let opened = (world.resource::<Playground>().open_map)(&map);
            opened.map(|view| switching::switch_to(world, view))
        }
    };
    world.resource_mut::<Playground>().map_faults = outcome.err();
}

/// Starts a run with steps of this length, in place of any other.
pub fn begin_run(world: &mut World, step: Duration, run: Rewind) {
    world.resource_mut::<Time<Fixed>>().set_timestep(step);
    if let Some(mut history) = world.get_resource_mut::<History>() {
        history.clear();
    }
    run.start(world);
}

/// Where a position in the game is on the screen, if it is on the part of the map that shows.
fn project(world: &World, position: Vec3) -> Option<Vec2> {
    let camera = world.resource::<MapCamera>();
    let point = camera.to_screen(current_view(world).point_on_map(world, position));
    camera.area().contains(point).then(|| Vec2::new(point.x, point.y))
}
