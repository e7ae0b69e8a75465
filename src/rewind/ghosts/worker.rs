//! The thread on which the ghosts are played, in a world of their own.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, Sender, TryRecvError},
    },
    thread,
};

use bevy::{ecs::message::message_update_system, prelude::*};

use super::{
    GHOST_LENGTH, Question,
    paths::{Futures, Ghosts},
};
use crate::{
    plugin::{Brains, SavedBots, wait_for_files},
    rewind::{
        edit::{Edit, SettingsByBot, use_files},
        fingerprint::Fingerprint,
        game::{Game, clock_time},
        log::{Checkpoint, Log},
        recorder::StepEnd,
    },
    scenario::headless_app::{finish_app, new_app, run_startup_systems},
};

/// As much as a program's main thread has on Linux, since a game's systems are written for that.
const STACK_BYTES: usize = 8 << 20;

pub(super) struct Job {
    pub question: Question,
    /// The step that the game is at.
    pub step: StepEnd,
    pub checkpoint: Arc<Checkpoint>,
    /// What was done between the checkpoint and that step.
    pub past: Log,
    pub moves_ahead: Log,
    pub absent_bots: SettingsByBot,
}

pub(super) struct Worker {
    jobs: Sender<Job>,
    /// The lock only makes the receiver fit in a resource.
    results: Mutex<Receiver<Result<Ghosts, String>>>,
    is_dropped: Arc<AtomicBool>,
}

impl Worker {
    pub fn start(game: Game) -> Self {
        let (jobs, job_receiver) = mpsc::channel();
        let (result_sender, results) = mpsc::channel();
        let is_dropped = Arc::new(AtomicBool::new(false));
        let is_cancelled = is_dropped.clone();
        let work = move || {
            let mut world = GhostWorld::new(game, is_cancelled);
            for job in job_receiver {
                let ghosts =
                    world.as_mut().map_err(|cause| cause.clone()).and_then(|world| world.answer(&job));
                _ = result_sender.send(ghosts);
            }
        };
        // If the thread does not start, its channel is closed, which `receive` reports.
        _ = thread::Builder::new().name("ganas ghosts".to_owned()).stack_size(STACK_BYTES).spawn(work);
        Self { jobs, results: Mutex::new(results), is_dropped }
    }

    pub fn send(&self, job: Job) {
        _ = self.jobs.send(job);
    }

    pub fn receive(&self) -> Option<Result<Ghosts, String>> {
        match self.results.lock().ok()?.try_recv() {
            Ok(ghosts) => Some(ghosts),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                Some(Err("the game panicked in the ghosts' world; the console says where".to_owned()))
            }
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.is_dropped.store(true, Relaxed);
    }
}

struct GhostWorld {
    app: App,
    game: Game,
    is_cancelled: Arc<AtomicBool>,
    /// The future with the saved files, which stays the same while a key is dragged.
    saved: Option<SavedFuture>,
}

struct SavedFuture {
    question: Question,
    futures: Futures,
}

impl GhostWorld {
    fn new(game: Game, is_cancelled: Arc<AtomicBool>) -> Result<Self, String> {
        let scenario = &*game.scenario;
        let mut app =
            new_app(scenario, |app| scenario.files().asset_plugin(app)).map_err(|error| error.to_string())?;
        finish_app(&mut app);
        run_startup_systems(app.world_mut());
        game.restart(app.world_mut());
        Ok(Self { app, game, is_cancelled, saved: None })
    }

    fn answer(&mut self, job: &Job) -> Result<Ghosts, String> {
        // The same bots decide at once in both futures, so that only what was edited can part them.
        let mut no_edit = job.question.edit.clone();
        no_edit.texts = job.question.saved_texts.clone();
        no_edit.bots = SettingsByBot::default();
        let question = Question { edit: no_edit, ..job.question.clone() };
        let saved = match self.saved.take().filter(|saved| saved.question == question) {
            Some(saved) => saved,
            None => {
                self.reach_present(job)?;
                self.switch_files_unnoticed(&question)?;
                SavedFuture { futures: self.play_ahead(job, &question.edit)?, question }
            }
        };

        let is_exact = self.reach_present(job)?;
        let edited = self.play_ahead(job, &job.question.edit)?;
        Ok(Ghosts::compare(&self.saved.insert(saved).futures, edited, is_exact))
    }

    /// Returns whether the world has arrived where the game's is.
    fn reach_present(&mut self, job: &Job) -> Result<bool, String> {
        job.checkpoint.prepare(self.app.world_mut());
        wait_for_files(self.app.world_mut(), Vec::new());
        job.checkpoint.load(self.app.world_mut(), &self.game)?;
        wait_for_files(self.app.world_mut(), Vec::new());

        let mut past = job.past.copy_ahead();
        while clock_time(self.app.world()) < job.step.time {
            self.step(&mut past)?;
        }
        let world = self.app.world_mut();
        let is_exact = !Fingerprint::of(world, &self.game).differs_from(&job.step.fingerprint);
        past.apply_due(world);
        Ok(is_exact)
    }

    /// Gives the bots the saved files, and lets them go on as if they had had those all along.
    fn switch_files_unnoticed(&mut self, question: &Question) -> Result<(), String> {
        let world = self.app.world_mut();
        let bots = SavedBots::of(world);
        use_files(world, &question.saved_texts);
        wait_for_files(world, Vec::new());
        bots.restore(world, Some).map_err(|errors| errors.to_string())
    }

    fn play_ahead(&mut self, job: &Job, edit: &Edit) -> Result<Futures, String> {
        let mut futures = Futures::default();
        futures.record_step(self.app.world_mut(), &self.game);
        edit.apply(self.app.world_mut());

        let mut moves = job.moves_ahead.copy_ahead();
        let mut absent_bots = job.absent_bots.clone();
        while clock_time(self.app.world()) < job.step.time + GHOST_LENGTH {
            absent_bots = absent_bots.apply(self.app.world_mut());
            self.step(&mut moves)?;
            futures.record_step(self.app.world_mut(), &self.game);
        }
        Ok(futures)
    }

    fn step(&mut self, log: &mut Log) -> Result<(), String> {
        if self.is_cancelled.load(Relaxed) {
            return Err("the run has been replaced".to_owned());
        }
        let world = self.app.world_mut();
        log.apply_due(world);
        let brains = world.resource::<Brains>();
        if brains.awaits_files() || brains.is_loading_options() {
            wait_for_files(world, Vec::new());
        }
        self.game.advance(world)?;

        // A frame would end here, and drop old messages and the record of removed components.
        _ = world.run_system_cached(message_update_system);
        world.clear_trackers();
        Ok(())
    }
}
