//! Runs a rival's bots on the same inputs as Ganas's, and times them in the same way.

use std::time::Duration;

use bevy::{
    ecs::schedule::{InternedScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};

use crate::{
    squad::{
        game::Activity,
        workload::{BOTS, Counter, Features, InputMover, Number, STEP, Senses, WARM_UP_TICKS},
    },
    timing::{nanoseconds_each, time},
};

/// The number of the current tick. The step is fixed, so the rivals keep their timers in ticks.
#[derive(Resource)]
pub struct Now(pub u32);

pub const fn ticks_in(seconds: f32) -> u32 {
    (seconds / STEP.as_secs_f32()).round() as u32
}

/// What one bot is doing, and how often it has decided.
pub struct Report {
    pub bot: u32,
    pub activity: Activity,
    pub decisions: u32,
}

/// An app whose bots have been spawned, and how to run and read it.
pub struct Rival {
    pub name: &'static str,
    pub app: App,
    /// The schedules of one tick, in order.
    pub schedules: Vec<InternedScheduleLabel>,
    pub reports: fn(&mut World) -> Vec<Report>,
    /// Its decisions depend on earlier ticks, so it must play the whole warm-up to decide as Ganas does.
    pub has_timers: bool,
}

pub struct RivalGame {
    pub name: &'static str,
    app: App,
    schedules: Vec<InternedScheduleLabel>,
    reports: fn(&mut World) -> Vec<Report>,
    mover: InputMover,
    ticks_run: u32,
}

/// Spawns the bots with the components that Ganas's have, and with the rival's own.
pub fn spawn_bots<B: Bundle>(app: &mut App, features: Features, own: impl Fn(u32) -> B) {
    for number in 0..BOTS as u32 {
        let mut bot =
            app.world_mut().spawn((Senses([0.0; 8]), Number(number), Counter::default(), own(number)));
        if features.targets {
            bot.insert(Transform::default());
        }
    }
}

impl RivalGame {
    /// A game that is at the same tick as a new `GanasGame`.
    pub fn new(Rival { name, mut app, schedules, reports, has_timers }: Rival) -> Self {
        for label in &schedules {
            app.edit_schedule(*label, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
        }
        let warm_up = if has_timers { WARM_UP_TICKS } else { 3 };
        app.insert_resource(Now((WARM_UP_TICKS - warm_up) as u32));

        let mover = InputMover::new(app.world_mut());
        let mut game = Self { name, app, schedules, reports, mover, ticks_run: 0 };
        game.round(warm_up);
        game
    }

    /// Returns the nanoseconds for each bot and tick, without the time that moving the inputs takes.
    pub fn round(&mut self, ticks: usize) -> f64 {
        let world = self.app.world_mut();
        let mut total = Duration::ZERO;
        for _ in 0..ticks {
            let tick = world.resource::<Now>().0 + 1;
            world.resource_mut::<Now>().0 = tick;
            self.mover.move_to_tick(world, tick);
            total += time(|| self.schedules.iter().for_each(|label| world.run_schedule(*label)));
            self.ticks_run += 1;
        }
        nanoseconds_each(total, BOTS * ticks)
    }

    pub fn reports(&mut self) -> Vec<Report> {
        let reports = (self.reports)(self.app.world_mut());
        assert_eq!(reports.len(), BOTS, "{} has lost bots", self.name);
        reports
    }

    pub fn assert_decided_in_every_tick(&mut self) {
        let ticks = self.ticks_run;
        for Report { bot, decisions, .. } in self.reports() {
            assert!(
                decisions >= ticks,
                "{}: bot {bot} decided {decisions} times in {ticks} ticks",
                self.name
            );
        }
    }
}
