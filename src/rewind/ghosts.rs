//! The next seconds as they would go with the unsaved edits, and as they would go without.

mod paths;
mod worker;

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;

pub use self::paths::{Ghost, GhostPath, Ghosts};
use self::worker::{Job, Worker};
use super::{
    BotId, Rewind,
    edit::{Edit, SettingsByBot},
};
use crate::plugin::{Brains, versions::Texts};

/// How far ahead the ghosts go.
pub(crate) const GHOST_LENGTH: Duration = Duration::from_secs(10);

pub(crate) enum GhostState {
    /// There are no edits, or no recorded moment to start from.
    Nothing,
    /// They are being played. These are the last ones of the same moment, if there are any.
    Playing(Option<Arc<Ghosts>>),
    Ready(Arc<Ghosts>),
    Failed(String),
}

/// All that the ghosts depend on.
#[derive(Clone, PartialEq)]
struct Question {
    /// The recorder's revision, which stands for the game's state.
    moment: u64,
    saved_texts: Arc<Texts>,
    /// What the game's next step would record.
    edit: Edit,
}

struct Answer {
    question: Question,
    ghosts: Result<Arc<Ghosts>, String>,
}

#[derive(Default)]
pub(super) struct GhostRequests {
    /// It is started when it is first needed.
    worker: Option<Worker>,
    /// What the worker is busy with. A new question waits for that, so that ghosts keep coming during a drag.
    asked: Option<Question>,
    latest: Option<Answer>,
}

impl Rewind {
    /// Takes in any ghosts that are ready, and asks for new ones if they are out of date. It never waits.
    pub(crate) fn ghost_state(world: &mut World) -> GhostState {
        let state = world.try_resource_scope(|world, mut rewind: Mut<Self>| {
            rewind.ghosts.receive();
            let question = rewind.question(world)?;
            let latest = rewind.ghosts.latest.as_ref();
            if let Some(answer) = latest.filter(|answer| answer.question == question) {
                return Some(answer.ghosts.clone().map_or_else(GhostState::Failed, GhostState::Ready));
            }
            let of_this_moment = latest.filter(|answer| answer.question.moment == question.moment);
            let outdated = of_this_moment.and_then(|answer| answer.ghosts.clone().ok());
            if rewind.ghosts.asked.is_none() {
                rewind.ask(world, question);
            }
            Some(GhostState::Playing(outdated))
        });
        state.flatten().unwrap_or(GhostState::Nothing)
    }

    fn question(&mut self, world: &mut World) -> Option<Question> {
        self.recorder.check_clock(world, &self.game);
        if !self.can_go_back() || self.is_seeking() {
            return None;
        }
        let edit = self.recorder.baseline.find_edit(world).unwrap_or_else(|| Edit::unchanged(world));
        let saved_texts = Arc::new(world.resource::<Brains>().as_saved(&edit.texts));
        let is_edited = saved_texts != edit.texts || !edit.bots.0.is_empty();
        is_edited.then_some(Question { moment: self.recorder.revision, saved_texts, edit })
    }

    fn ask(&mut self, world: &mut World, question: Question) {
        let recorder = &self.recorder;
        let Some(checkpoint) = recorder.log.checkpoint_for(recorder.now) else { return };
        let Some(step) = recorder.step_at(recorder.now) else { return };
        // A bot that is dead now may come back within the ten seconds, with its edits.
        let present = BotId::all(world);
        let mut absent_bots = SettingsByBot::clone(&recorder.edited_bots);
        absent_bots.0.retain(|id, _| !present.contains_key(id));

        let job = Job {
            question: question.clone(),
            step,
            past: recorder.log.since(&checkpoint),
            moves_ahead: recorder.log.moves_ahead(),
            checkpoint,
            absent_bots,
        };
        self.ghosts.worker.get_or_insert_with(|| Worker::start(self.game.clone())).send(job);
        self.ghosts.asked = Some(question);
    }
}

impl GhostRequests {
    fn receive(&mut self) {
        if self.asked.is_some()
            && let Some(ghosts) = self.worker.as_ref().and_then(Worker::receive)
        {
            self.latest = self.asked.take().map(|question| Answer { question, ghosts: ghosts.map(Arc::new) });
        }
    }
}
