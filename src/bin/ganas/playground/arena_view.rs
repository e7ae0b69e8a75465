//! The arena, in the window.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use ganas::{file::Diagnostics, prelude::*};

use super::{
    Game, Interface, Playground, bar, camera, controls, forget_history, level, map_tools, scene, scoreboard,
};
use crate::{
    games::{
        arena::{self, ArenaMap, ArenaPlugin, ArenaRun},
        grid_game::Setup,
    },
    maps::Level,
};

pub const GAME: Game = Game {
    link_state: arena::link_state,
    step: arena::step,
    elapsed: |world| world.resource::<ArenaRun>().clock.elapsed(),
    open,
};

pub fn add(app: &mut App, editor: GanasEditorPlugin, map: ArenaMap, setup: Setup) {
    let tools = (map_tools::show, map_tools::pointer.pipe(map_tools::use_tool));
    let interface =
        (bar::show, controls::use_mouse, scene::draw, scoreboard::show, bar::show_captions, tools.chain());
    app.add_plugins((ArenaPlugin, editor.with_level_edits(level::keep_in_map)))
        .insert_resource(GAME)
        // Before brains are linked, so that an edit to both a brain and the map reaches bots in one tick.
        .add_systems(First, (level::follow, select_wanted_bot).chain())
        .add_systems(Update, controls::use_keys)
        .add_systems(EguiPrimaryContextPass, interface.chain().in_set(Interface));
    Editor::track_file(app.world_mut(), map.file.source());
    stage(app.world_mut(), map, setup);
}

fn open(world: &mut World, name: &str) -> Result<bool, Diagnostics> {
    if let Ok(Level::Football(_) | Level::Roster(_)) = Level::open(name) {
        return Ok(false);
    }
    let map = level::open(world, name)?;
    stage(world, map, world.resource::<ArenaRun>().setup);
    Ok(true)
}

fn select_wanted_bot(world: &mut World) {
    let wanted = world.resource_mut::<Playground>().wanted_bot.take();
    select_by_name(world, wanted);
}

/// A restart keeps the camera, and the editor on the bot of the same name.
pub fn stage(world: &mut World, map: ArenaMap, setup: Setup) {
    let is_restart = world.get_resource::<ArenaRun>().is_some_and(|stage| stage.map.name == map.name);
    let mut wanted =
        world.resource::<Editor>().selected().and_then(|bot| world.get::<Name>(bot)).map(Name::to_string);
    if !is_restart {
        wanted = map.inspect.as_ref().map(|inspect| inspect.bot.clone());
        world.insert_resource(camera::Camera::default());
        world.resource_mut::<Playground>().tool = None;
    }
    let node = map.inspect.as_ref().filter(|_| !is_restart).map(|inspect| inspect.node.clone());
    world.resource_mut::<Playground>().map.clone_from(&map.name);
    world.resource_mut::<Time<Fixed>>().set_timestep(map.step);
    match map.crowd {
        Some(_) => world.insert_resource(DecisionCosts::default()),
        None => _ = world.remove_resource::<DecisionCosts>(),
    }
    arena::start_run(world, map, setup);
    forget_history(world);
    select_by_name(world, wanted);
    node.into_iter().for_each(|node| world.resource_mut::<Editor>().select_node(&node));
}

fn select_by_name(world: &mut World, name: Option<String>) {
    let Some(name) = name else { return };
    let is_wanted = |bot: &Entity| world.get::<Name>(*bot).is_some_and(|own| own.as_str() == name);
    if let Some(bot) = world.resource::<ArenaRun>().bots.iter().copied().find(is_wanted) {
        world.resource_mut::<Editor>().select(bot);
    }
}
