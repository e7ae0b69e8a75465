//! The arena in the window.

mod controls;
mod map_edits;
mod map_file;
mod painting;
mod scoreboard;
#[cfg(test)]
mod tests;

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::Ui;
use ganas::{
    editor::BotEdit,
    file::{Diagnostics, FileEdit},
    prelude::*,
    rewind::Rewind,
    scenario::Scenario,
};

use super::{ArenaMap, ArenaPlugin, ArenaRun, Health, Script, snapshot::ArenaSnapshot};
use crate::{
    games::{
        arena,
        grid_game::{
            Setup,
            map_tools::{self, FollowEdits, ToolSystems},
        },
    },
    playground::{
        self, BROKEN_BRAIN, CAPTION_HEIGHT, GameView, Screen, ViewLayout, ViewSchedule, select_bot,
        selected_name,
    },
};

const KEYS: &[&str] = &[
    "WASD walk",
    "click: shoot and inspect",
    "P pause",
    "R restart",
    "Q size",
    "right-click: inspect",
    "wheel: zoom",
    "right-drag: pan",
    "F1 editor",
];

pub struct ArenaView {
    map: ArenaMap,
    setup: Setup,
}

impl ArenaView {
    pub fn new(map: ArenaMap, setup: Setup) -> Self {
        Self { map, setup }
    }
}

impl GameView for ArenaView {
    fn map_name(&self) -> &str {
        &self.map.name
    }

    fn build(&self, app: &mut App) {
        let draw = (
            controls::use_mouse,
            painting::draw,
            scoreboard::show,
            show_caption.run_if(not(map_tools::is_editing)),
        );
        map_tools::add(app, map_edits::running_map);
        app.add_plugins(ArenaPlugin)
            // The map is followed before brains are linked, so that an edit to both reaches the bots in one tick.
            .add_systems(ViewSchedule::First, map_file::follow_edits.in_set(FollowEdits))
            .add_systems(ViewSchedule::Update, controls::use_keys)
            .add_systems(ViewSchedule::Draw, draw.chain().before(ToolSystems));
    }

    fn start(&self, world: &mut World) {
        let map = map_file::with_unsaved_edits(world, &self.map);
        let selection = map.inspect.clone();
        start_run(world, map, self.setup);
        if let Some(selection) = selection {
            select_bot(world, &selection.bot);
            world.resource_mut::<Editor>().select_node(&selection.node);
        }
    }

    fn restart(&self, world: &mut World) -> Result<(), Diagnostics> {
        let map = map_file::open(world, &self.map.name)?;
        restart_run(world, map);
        Ok(())
    }

    fn despawn(&self, world: &mut World) {
        let run = world.resource::<ArenaRun>();
        for entity in [&run.bots[..], &run.medkits, &[run.player]].concat() {
            world.despawn(entity);
        }
    }

    fn elapsed(&self, world: &World) -> Duration {
        world.resource::<ArenaRun>().clock.elapsed()
    }

    fn bots(&self, world: &World) -> Vec<Entity> {
        world.resource::<ArenaRun>().bots.clone()
    }

    fn brains(&self, world: &World) -> Vec<Handle<BrainFile>> {
        world.resource::<ArenaRun>().brains.clone()
    }

    fn scenario(&self, world: &World) -> Box<dyn Scenario> {
        Box::new(world.resource::<ArenaRun>().map.clone())
    }

    fn swaps(&self, world: &World) -> Vec<String> {
        let map = &world.resource::<ArenaRun>().map;
        let Ok(as_written) = ArenaMap::open(&map.name) else { return Vec::new() };
        let pairs = map.bots.iter().zip(&as_written.bots);
        let swapped = pairs.filter(|(bot, written)| bot.brain != written.brain);
        swapped.map(|(bot, _)| format!("{}={}", bot.name, bot.brain)).collect()
    }

    fn layout(&self, world: &World) -> ViewLayout {
        let map = &world.resource::<ArenaRun>().map;
        ViewLayout {
            map_size: Vec2::new(map.grid.width() as f32, map.grid.height() as f32),
            side_panel_width: scoreboard::width(map),
            caption_height: CAPTION_HEIGHT,
        }
    }

    fn show_controls(&self, ui: &mut Ui, world: &mut World) {
        map_tools::edit_button(ui, world);
    }

    fn about<'w>(&self, world: &'w World) -> &'w str {
        &world.resource::<ArenaRun>().map.about
    }

    fn map_edit_for(&self, world: &World, edit: &BotEdit) -> Option<FileEdit> {
        map_file::edit_for(world, edit)
    }

    fn health_of(&self, world: &World, bot: Entity) -> Option<f32> {
        Some(world.get::<Health>(bot)?.0)
    }

    fn modifier_in_map(&self, world: &World, bot: &str, node: &str) -> Option<f32> {
        let spec = world.resource::<ArenaRun>().map.bots.iter().find(|spec| spec.name == bot)?;
        spec.modifiers.get(node).copied()
    }

    fn shoot_at(&self, world: &mut World, point: Vec2) {
        controls::shot_at(point).apply(world);
    }
}

fn start_run(world: &mut World, map: ArenaMap, setup: Setup) {
    if map.crowd.is_some() {
        world.insert_resource(DecisionCosts::default());
    } else {
        world.remove_resource::<DecisionCosts>();
    }
    let step = map.step;
    let run = Rewind::new(map.clone(), move |world| arena::start_run(world, map.clone(), setup));
    let run = run.with_step(arena::step).with_snapshots(ArenaSnapshot::of, ArenaSnapshot::load);
    playground::begin_run(world, step, run);
}

/// Starts over on another version of the map, with the editor on the bot of the same name.
fn restart_run(world: &mut World, map: ArenaMap) {
    let selected = selected_name(world);
    start_run(world, map, world.resource::<ArenaRun>().setup);
    if let Some(name) = selected {
        select_bot(world, &name);
    }
}

fn show_caption(
    mut screen: Screen,
    run: Res<ArenaRun>,
    script: Res<Script>,
    brains: Res<Brains>,
    costs: Option<Res<DecisionCosts>>,
    mut mean_milliseconds: Local<f32>,
) {
    let caption = if run.brains.iter().any(|brain| brains.state(brain) == LinkState::Broken) {
        BROKEN_BRAIN
    } else if let Some(costs) = costs.filter(|costs| costs.last_decisions() > 0) {
        &describe_costs(&costs, &mut mean_milliseconds)
    } else if script.is_stopped {
        "You are the player. Restart to hand back to the script."
    } else {
        &script.caption
    };
    screen.show_caption(caption, KEYS);
}

/// Says how long deciding takes. The time is a running mean, so that it holds still enough to be read.
fn describe_costs(costs: &DecisionCosts, mean_milliseconds: &mut f32) -> String {
    let latest = costs.last_tick().as_secs_f32() * 1e3;
    *mean_milliseconds += (latest - *mean_milliseconds) * 0.1;

    let decisions = costs.last_decisions();
    let nanoseconds_each = *mean_milliseconds * 1e6 / decisions as f32;
    let hint = if cfg!(debug_assertions) { "; a release build is faster" } else { "" };
    format!(
        "{decisions} decisions a step take {mean_milliseconds:.2} ms, or {nanoseconds_each:.0} ns each{hint}"
    )
}
