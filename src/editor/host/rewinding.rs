//! Recording a game that has a [`Rewind`], and sending it to the time that the timeline shows.

use std::time::Duration;

use bevy::prelude::*;

use crate::{
    editor::Editor,
    plugin::History,
    rewind::{self, Rewind},
};

/// A longer replay goes on in the next frame, so that the window stays responsive.
const REPLAY_TIME_A_FRAME: Duration = Duration::from_millis(80);

pub(super) fn add_systems(app: &mut App) {
    let has_rewind = resource_exists::<Rewind>;
    app.add_systems(FixedFirst, rewind::begin_step.run_if(has_rewind).ambiguous_with_all())
        .add_systems(FixedLast, rewind::end_step.run_if(has_rewind).ambiguous_with_all())
        .add_systems(Last, follow_timeline.run_if(has_rewind).ambiguous_with_all());
}

/// `resumes_on_arrival` holds back a press of Resume that comes while the game is still on its way.
fn follow_timeline(world: &mut World, mut resumes_on_arrival: Local<bool>) {
    if let Some(wanted) = world.resource_mut::<Editor>().playback.wanted_time.take() {
        *resumes_on_arrival = false;
        watch_selected_bot(world);
        Rewind::begin_seek(world, wanted);
    }
    let was_seeking = world.resource::<Rewind>().is_seeking();
    let new_entities = Rewind::continue_seek(world, Some(REPLAY_TIME_A_FRAME));

    world.resource_scope(|world, mut editor: Mut<Editor>| {
        if let Some(bot) = editor.selected().and_then(|bot| new_entities.get(&bot)) {
            editor.selection.bot = Some(*bot);
        }
        let rewind = world.resource::<Rewind>();
        let playback = &mut editor.playback;
        if rewind.is_seeking() {
            *resumes_on_arrival |= !playback.is_paused(world);
            playback.set_paused(world, true);
        } else if std::mem::take(&mut *resumes_on_arrival) {
            playback.set_paused(world, false);
        } else if playback.is_live() && (was_seeking || rewind.is_in_past()) {
            playback.time = rewind.can_go_back().then(|| rewind.now());
        }
    });
}

/// Only the bots in the history are followed to their new entities.
fn watch_selected_bot(world: &mut World) {
    if let Some(bot) = world.resource::<Editor>().selected()
        && let Some(mut history) = world.get_resource_mut::<History>()
    {
        history.watch(bot);
    }
}
