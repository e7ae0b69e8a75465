//! The systems that run around each tick of the bots: recording their decisions, and pausing the game.

use bevy::prelude::*;

use crate::{
    editor::Editor,
    plugin::{Bot, GanasSystems, History, bot_schedule},
    rewind::is_replaying,
};

/// Adds these systems to the schedule in which the game's bots run.
pub(crate) fn add_systems(app: &mut App) {
    let schedule = bot_schedule(app);
    let systems =
        (watch_bots.before(GanasSystems::Sense), pause_after_step_or_break.after(GanasSystems::Move));
    app.add_systems(schedule, systems.run_if(is_watching).ambiguous_with_all());
}

fn is_watching(world: &World) -> bool {
    !is_replaying(world) && world.resource::<Editor>().is_open
}

/// Records the decisions of the selected bot, and of as many others as there is room for.
fn watch_bots(world: &mut World, bots: &mut QueryState<Entity, With<Bot>>) {
    world.resource_scope(|world, mut editor: Mut<Editor>| {
        editor.playback.ensure_history(world);
        let history = world.resource::<History>();
        let room = History::MAX_BOTS.saturating_sub(history.tracks.len());
        let unwatched: Vec<Entity> =
            bots.iter(world).filter(|bot| history.track(*bot).is_none()).take(room).collect();
        let selected = editor.selected().filter(|bot| world.get::<Bot>(*bot).is_some());

        for bot in unwatched.into_iter().chain(selected) {
            world.resource_mut::<History>().watch(bot);
        }
    });
}

/// Pauses at the end of a single step, or of the tick in which the breakpoint's node has started.
fn pause_after_step_or_break(world: &mut World) {
    world.resource_scope(|world, mut editor: Mut<Editor>| {
        let selected = editor.selected();
        editor.playback.end_tick(world, selected);
    });
}
