//! What the window asks of a game.

use std::{sync::Arc, time::Duration};

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};
use bevy_egui::egui::Ui;
use ganas::{
    editor::BotEdit,
    file::{Diagnostics, FileEdit},
    prelude::*,
    scenario::Scenario,
};

/// One map of one game, as the window runs and shows it.
///
/// The value holds the map as it was opened. Whatever changes after that is kept in the world.
pub trait GameView: Send + Sync + 'static {
    /// The map's name or path, as the user gave it.
    fn map_name(&self) -> &str;

    /// Adds the game and its view to an app that has `GanasPlugin` and the editor.
    ///
    /// Systems go only in `GameStep` and the [`ViewSchedule`]s. Those are removed when another map opens,
    /// as are the observers that this adds, and the resources that this and [`start`](Self::start) add.
    fn build(&self, app: &mut App);

    /// Starts the first run with [`begin_run`](super::begin_run), and selects a bot in the editor.
    fn start(&self, world: &mut World);

    /// Reads the map again and starts a new run, keeping the user's choices. After an error the old run goes on.
    fn restart(&self, world: &mut World) -> Result<(), Diagnostics>;

    /// Despawns all of the game's entities.
    fn despawn(&self, world: &mut World);

    /// The time since the run started, by the game's clock.
    fn elapsed(&self, world: &World) -> Duration;

    /// The run's bots, in the same order in every run.
    fn bots(&self, world: &World) -> Vec<Entity>;

    /// The run's brains. The game waits until all of them are linked.
    fn brains(&self, world: &World) -> Vec<Handle<BrainFile>>;

    /// The map that is running, with the choices made in the window, for comparing and tuning.
    fn scenario(&self, world: &World) -> Box<dyn Scenario>;

    /// The values of `--use`, as `SLOT=FILE`, that turn the map's file into that scenario.
    fn swaps(&self, world: &World) -> Vec<String>;

    /// The size of the map, and the room that the view needs around it.
    fn layout(&self, world: &World) -> ViewLayout;

    /// Where on the map a position in the game is.
    fn point_on_map(&self, _world: &World, position: Vec3) -> Vec2 {
        position.xy()
    }

    /// Whether nothing worth watching is happening, so that the game is to be played faster for now.
    fn is_dull(&self, _world: &World) -> bool {
        false
    }

    /// Adds the game's own controls to the bar.
    fn show_controls(&self, ui: &mut Ui, world: &mut World);

    /// A line about the map, for the end of the bar.
    fn about<'w>(&self, _world: &'w World) -> &'w str {
        ""
    }

    /// The edit to the map's file that keeps a change made to a bot in the editor. With `None`, the change lasts one run.
    fn map_edit_for(&self, _world: &World, _edit: &BotEdit) -> Option<FileEdit> {
        None
    }

    // Only a game that the tutorial teaches with needs the methods below.

    /// The brain that a lesson has the reader edit.
    fn lesson_brain(&self, world: &World) -> Option<Handle<BrainFile>> {
        self.brains(world).into_iter().next()
    }

    /// A bot's real health, whatever its input is pinned to.
    fn health_of(&self, _world: &World, _bot: Entity) -> Option<f32> {
        None
    }

    /// The modifier that the map gives one of a bot's nodes.
    fn modifier_in_map(&self, _world: &World, _bot: &str, _node: &str) -> Option<f32> {
        None
    }

    /// How many shots the reader's team has taken.
    fn shots_taken(&self, _world: &World) -> usize {
        0
    }

    /// Makes the player shoot at a point of the map.
    fn shoot_at(&self, _world: &mut World, _point: Vec2) {}
}

/// How a view divides the space under the bar.
pub struct ViewLayout {
    /// The size of the map, in metres.
    pub map_size: Vec2,
    /// The width of the panel at the right of the map, in points.
    pub side_panel_width: f32,
    /// The height of the strip under the map, in points.
    pub caption_height: f32,
}

/// The schedules for a view's systems. Each runs once a frame.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ViewSchedule {
    /// Runs before edited brains are linked.
    First,
    /// Runs in `Update`, for reading the keyboard.
    Update,
    /// Runs in egui's pass, after the editor and the bar have taken their space.
    Draw,
}

impl ViewSchedule {
    pub(super) const ALL: [Self; 3] = [Self::First, Self::Update, Self::Draw];
}

#[derive(Resource)]
pub(super) struct CurrentView(pub Arc<dyn GameView>);

/// The view of the map that is open.
pub fn current_view(world: &World) -> Arc<dyn GameView> {
    world.resource::<CurrentView>().0.clone()
}

pub(super) fn find_bot(world: &World, name: &str) -> Option<Entity> {
    let has_the_name = |bot: &Entity| world.get::<Name>(*bot).is_some_and(|own| own.as_str() == name);
    current_view(world).bots(world).into_iter().find(has_the_name)
}

/// Shows the bot with this name in the editor, if there is one.
pub fn select_bot(world: &mut World, name: &str) {
    if let Some(bot) = find_bot(world, name) {
        world.resource_mut::<Editor>().select(bot);
    }
}

/// The name of the bot that the editor shows.
pub fn selected_name(world: &World) -> Option<String> {
    let bot = world.resource::<Editor>().selected()?;
    world.get::<Name>(bot).map(Name::to_string)
}
