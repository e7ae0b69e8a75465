//! Taking the game to a recorded moment, in as many frames as that needs.

use std::time::Duration;

use bevy::{ecs::entity::EntityHashMap, platform::time::Instant, prelude::*};

use super::{
    BotId, Obstacle, Replaying, Rewind,
    edit::{Baseline, use_current_files, use_files},
    fingerprint::Fingerprint,
    game::clock_time,
    recorder::{StepEnd, fixed_time_of},
};
use crate::plugin::{Brains, History};

#[derive(Default)]
pub(super) struct Seeking {
    target: Option<StepEnd>,
    /// Whether the world is as the log has it at the recorder's time, and runs on the files of that time.
    is_on_log: bool,
    /// Who each entity in the history is. A restart gives the same bots other entities.
    watched: EntityHashMap<BotId>,
}

impl Rewind {
    pub(crate) fn is_seeking(&self) -> bool {
        self.seeking.target.is_some()
    }

    /// The share of the way that a seek has come, from 0 to 1.
    pub(crate) fn seek_progress(&self) -> Option<f32> {
        Some(self.now().div_duration_f32(self.seeking.target?.time).min(1.0))
    }

    /// Sets where the game is to go, and returns the time of that step.
    pub(crate) fn begin_seek(world: &mut World, time: Duration) -> Option<Duration> {
        world.try_resource_scope(|world, mut rewind: Mut<Self>| rewind.set_target(world, time)).flatten()
    }

    /// Replays for at most about `budget`. Returns the new entity of each watched bot that has got one.
    pub(crate) fn continue_seek(world: &mut World, budget: Option<Duration>) -> EntityHashMap<Entity> {
        let replaced = world.try_resource_scope(|world, mut rewind: Mut<Self>| {
            let target = rewind.seeking.target?;
            // The history keeps the first run's decisions, also those after the target.
            let history = world.remove_resource::<History>();
            if let Some(history) = &history {
                rewind.seeking.note_bots(world, history);
            }
            world.insert_resource(Replaying);
            let outcome = rewind.replay_towards(world, target.time, budget);
            world.remove_resource::<Replaying>();

            match outcome {
                Ok(()) if rewind.now() < target.time => {}
                Ok(()) => {
                    let differs = Fingerprint::of(world, &rewind.game).differs_from(&target.fingerprint);
                    rewind.recorder.obstacle = differs.then_some(Obstacle::Differs);
                    rewind.arrive(world);
                }
                Err(cause) => {
                    rewind.arrive(world);
                    let Self { recorder, game, .. } = &mut *rewind;
                    recorder.discard(world, game, Obstacle::Failed(cause));
                }
            }
            let mut history = history?;
            let replaced = rewind.seeking.follow_bots(world, &mut history);
            world.insert_resource(history);
            Some(replaced)
        });
        replaced.flatten().unwrap_or_default()
    }

    /// Leaves the game where a seek has got to.
    pub(super) fn end_seek(world: &mut World) {
        if world.get_resource::<Self>().is_some_and(Self::is_seeking) {
            world.resource_scope(|world, mut rewind: Mut<Self>| rewind.arrive(world));
        }
    }

    fn set_target(&mut self, world: &World, time: Duration) -> Option<Duration> {
        self.recorder.check_clock(world, &self.game);
        let target = self.recorder.step_at(time)?;
        if self.is_seeking() || target.time != self.now() {
            self.seeking.target = Some(target);
        }
        Some(target.time)
    }

    /// Puts the designer's edits aside. Returns whether there were none, so that a replay can go on from here.
    fn leave_present(&mut self, world: &mut World) -> bool {
        let Some(edit) = self.recorder.baseline.find_edit(world) else {
            // The files stay as they are even if they are edited on the way.
            use_files(world, &world.resource::<Brains>().texts_in_use());
            return true;
        };
        self.recorder.edited_bots.0.extend(edit.bots.0);
        false
    }

    fn replay_towards(
        &mut self,
        world: &mut World,
        target: Duration,
        budget: Option<Duration>,
    ) -> Result<(), String> {
        let started = Instant::now();
        let can_go_on = self.seeking.is_on_log || self.leave_present(world);
        self.seeking.is_on_log = true;

        let Self { recorder, game, .. } = self;
        let checkpoint = recorder.log.checkpoint_for(target).ok_or("that moment is no longer kept")?;
        if !can_go_on || !(checkpoint.time..=target).contains(&recorder.now) {
            checkpoint.prepare(world);
            checkpoint.load(world, game)?;
            recorder.log.set_position(checkpoint.time);
        }
        while clock_time(world) < target {
            recorder.log.apply_due(world);
            game.advance(world)?;
            if budget.is_some_and(|budget| started.elapsed() > budget) {
                break;
            }
        }
        recorder.now = clock_time(world);
        Ok(())
    }

    /// Gives the designer's edits back. The next step records them as made at this moment.
    fn arrive(&mut self, world: &mut World) {
        self.seeking.target = None;
        if !std::mem::take(&mut self.seeking.is_on_log) {
            return;
        }
        let recorder = &mut self.recorder;
        recorder.revision += 1;
        recorder.fixed_time = fixed_time_of(world);
        recorder.baseline = Baseline::of(world);
        use_current_files(world);
        recorder.absent_bots = recorder.edited_bots.apply(world);
    }
}

impl Seeking {
    fn note_bots(&mut self, world: &mut World, history: &History) {
        let present: EntityHashMap<BotId> =
            BotId::all(world).into_iter().map(|(id, bot)| (bot, id)).collect();
        let mut watched = EntityHashMap::new();
        for track in &history.tracks {
            let known = present.get(&track.bot).or(self.watched.get(&track.bot)).cloned();
            watched.insert(track.bot, known.unwrap_or_else(|| BotId::named(&track.name)));
        }
        self.watched = watched;
    }

    /// Hands the track of each bot whose entity is gone to the entity that the bot has now.
    fn follow_bots(&mut self, world: &mut World, history: &mut History) -> EntityHashMap<Entity> {
        let bots = BotId::all(world);
        let mut replaced = EntityHashMap::new();
        for track in &mut history.tracks {
            if world.get_entity(track.bot).is_err()
                && let Some(id) = self.watched.get(&track.bot).cloned()
                && let Some(entity) = id.find(world, &bots)
            {
                self.watched.insert(entity, id);
                replaced.insert(std::mem::replace(&mut track.bot, entity), entity);
            }
        }
        replaced
    }
}
