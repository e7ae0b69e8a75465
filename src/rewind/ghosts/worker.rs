//! The task in which the ghosts are played, in a world of their own.

use std::sync::{
    Arc, Mutex,
    mpsc::{self, Receiver, Sender, TryRecvError},
};

use bevy::{ecs::message::message_update_system, prelude::*};

use super::{
    GHOST_LENGTH, Question,
    paths::{Futures, Ghosts},
};
use crate::{
    platform::{Task, receive, yield_now},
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
    _task: Task<()>,
}

impl Worker {
    pub fn start(game: Game) -> Self {
        let (jobs, job_receiver) = mpsc::channel();
        let (result_sender, results) = mpsc::channel();
        let task = Task::spawn(async move || {
            let mut world = GhostWorld::new(game);
            while let Some(job) = receive(&job_receiver).await {
                _ = result_sender.send(match &mut world {
                    Ok(world) => world.answer(&job).await,
                    Err(cause) => Err(cause.clone()),
                });
            }
        });
        Self { jobs, results: Mutex::new(results), _task: task }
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

struct GhostWorld {
    app: App,
    game: Game,
    /// The future with the saved files, which stays the same while a key is dragged.
    saved: Option<SavedFuture>,
}

struct SavedFuture {
    question: Question,
    futures: Futures,
}

impl GhostWorld {
    fn new(game: Game) -> Result<Self, String> {
        let scenario = &*game.scenario;
        let mut app =
            new_app(scenario, |app| scenario.files().asset_plugin(app)).map_err(|error| error.to_string())?;
        finish_app(&mut app);
        run_startup_systems(app.world_mut());
        game.restart(app.world_mut());
        Ok(Self { app, game, saved: None })
    }

    async fn answer(&mut self, job: &Job) -> Result<Ghosts, String> {
        // The same bots decide at once in both futures, so that only what was edited can part them.
        let mut no_edit = job.question.edit.clone();
        no_edit.texts = job.question.saved_texts.clone();
        no_edit.bots = SettingsByBot::default();
        let question = Question { edit: no_edit, ..job.question.clone() };
        let saved = match self.saved.take().filter(|saved| saved.question == question) {
            Some(saved) => saved,
            None => {
                self.reach_present(job).await?;
                self.switch_files_unnoticed(&question).await?;
                SavedFuture { futures: self.play_ahead(job, &question.edit).await?, question }
            }
        };

        let is_exact = self.reach_present(job).await?;
        let edited = self.play_ahead(job, &job.question.edit).await?;
        Ok(Ghosts::compare(&self.saved.insert(saved).futures, edited, is_exact))
    }

    /// Returns whether the world has arrived where the game's is.
    async fn reach_present(&mut self, job: &Job) -> Result<bool, String> {
        job.checkpoint.prepare(self.app.world_mut());
        wait_for_files(self.app.world_mut(), Vec::new()).await;
        job.checkpoint.load(self.app.world_mut(), &self.game)?;
        wait_for_files(self.app.world_mut(), Vec::new()).await;

        let mut past = job.past.copy_ahead();
        while clock_time(self.app.world()) < job.step.time {
            self.step(&mut past).await?;
        }
        let world = self.app.world_mut();
        let is_exact = !Fingerprint::of(world, &self.game).differs_from(&job.step.fingerprint);
        past.apply_due(world);
        Ok(is_exact)
    }

    /// Gives the bots the saved files, and lets them go on as if they had had those all along.
    async fn switch_files_unnoticed(&mut self, question: &Question) -> Result<(), String> {
        let world = self.app.world_mut();
        let bots = SavedBots::of(world);
        use_files(world, &question.saved_texts);
        wait_for_files(world, Vec::new()).await;
        bots.restore(world, Some).map_err(|errors| errors.to_string())
    }

    async fn play_ahead(&mut self, job: &Job, edit: &Edit) -> Result<Futures, String> {
        let mut futures = Futures::default();
        futures.record_step(self.app.world_mut(), &self.game);
        edit.apply(self.app.world_mut());

        let mut moves = job.moves_ahead.copy_ahead();
        let mut absent_bots = job.absent_bots.clone();
        while clock_time(self.app.world()) < job.step.time + GHOST_LENGTH {
            absent_bots = absent_bots.apply(self.app.world_mut());
            self.step(&mut moves).await?;
            futures.record_step(self.app.world_mut(), &self.game);
        }
        Ok(futures)
    }

    async fn step(&mut self, log: &mut Log) -> Result<(), String> {
        yield_now().await;
        let world = self.app.world_mut();
        log.apply_due(world);
        let brains = world.resource::<Brains>();
        if brains.awaits_files() || brains.is_loading_options() {
            wait_for_files(world, Vec::new()).await;
        }
        self.game.advance(world)?;

        // A frame would end here, and drop old messages and the record of removed components.
        _ = world.run_system_cached(message_update_system);
        world.clear_trackers();
        Ok(())
    }
}
