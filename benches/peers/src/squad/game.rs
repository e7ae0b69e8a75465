//! The workload in Ganas, through the public plugin.

use std::{io, time::Duration};

use bevy::prelude::*;
use ganas::{brain::Brain, prelude::*};

use super::workload::{
    BOTS, Counter, Features, InputMover, Number, STEP, Senses, WARM_UP_TICKS, brain_files, modifier_of, point,
};
use crate::{
    for_each_action,
    plugin::{Doing, Step, add_action, new_app},
    timing::{nanoseconds_each, time},
};

fn read_by_system<const INPUT: usize>(In(bot): In<Entity>, senses: Query<&Senses>) -> Option<f32> {
    Some(senses.get(bot).ok()?.0[INPUT])
}

#[derive(Resource)]
struct Points([Vec3; 16]);

fn find_points(_: In<Entity>, points: Res<Points>) -> [Target; 16] {
    std::array::from_fn(|index| Target::Point { key: index as u64, at: points.0[index] })
}

/// What one bot is doing in its first layer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Activity {
    pub action: Option<usize>,
    /// The index of the point that the action is on.
    pub point: Option<usize>,
}

pub struct GanasGame {
    app: App,
    mover: InputMover,
    tick: u32,
}

impl GanasGame {
    /// A game that has run for [`WARM_UP_TICKS`]. Each bot's seed is its number.
    pub fn new(features: Features) -> Self {
        let mut app = new_app(1);
        register(&mut app, features);
        let brain = load_brain(&mut app, features);

        for number in 0..BOTS as u32 {
            let mut bot = Bot::new(brain.clone()).with_seed(number.into());
            if features.modifiers {
                let modifier = modifier_of(number);
                bot = bot.with_modifier(&modifier.action.to_string(), modifier.amount);
            }
            let mut entity =
                app.world_mut().spawn((Senses([0.0; 8]), Number(number), Counter::default(), bot));
            if features.targets {
                entity.insert(Transform::default());
            }
        }
        let mut game = Self { mover: InputMover::new(app.world_mut()), app, tick: 0 };
        game.round(WARM_UP_TICKS);
        game
    }

    fn move_inputs(&mut self) {
        self.tick += 1;
        self.mover.move_to_tick(self.app.world_mut(), self.tick);
        self.app.world_mut().resource_mut::<Time>().advance_by(STEP);
    }

    /// Returns the nanoseconds for each bot and tick, without the time that moving the inputs takes.
    pub fn round(&mut self, ticks: usize) -> f64 {
        let mut total = Duration::ZERO;
        for _ in 0..ticks {
            self.move_inputs();
            total += time(|| self.app.world_mut().run_schedule(Step));
        }
        nanoseconds_each(total, BOTS * ticks)
    }

    pub fn round_with_inputs(&mut self, ticks: usize) -> f64 {
        nanoseconds_each(time(|| _ = self.round(ticks)), BOTS * ticks)
    }

    pub fn round_of_inputs_alone(&mut self, ticks: usize) -> f64 {
        let total = time(|| (0..ticks).for_each(|_| self.move_inputs()));
        nanoseconds_each(total, BOTS * ticks)
    }

    /// The activities, in order of bot.
    pub fn activities(&mut self) -> Vec<Activity> {
        let world = self.app.world_mut();
        let mut activities = vec![Activity::default(); BOTS];
        macro_rules! collect {
            ($number:literal) => {
                for (bot, run) in world.query::<(&Number, &Run<Doing<$number>>)>().iter(world) {
                    let point = run.target().map(|target| target.key() as u8 as usize);
                    activities[bot.0 as usize] = Activity { action: Some($number), point };
                }
            };
        }
        for_each_action!(collect);
        activities
    }

    /// The share of the bots whose action or target changes in a tick.
    pub fn switch_rate(&mut self) -> f64 {
        const TICKS: usize = 20;
        let mut switches = 0;
        for _ in 0..TICKS {
            let before = self.activities();
            self.round(1);
            switches += self.activities().iter().zip(&before).filter(|(now, before)| now != before).count();
        }
        switches as f64 / (BOTS * TICKS) as f64
    }

    /// A tick is steady once the inputs and the clock have stood still for a few ticks.
    pub fn allocations_in_steady_tick(&mut self) -> f64 {
        const TICKS: usize = 30;
        let world = self.app.world_mut();
        let mut run = || (0..TICKS).for_each(|_| world.run_schedule(Step));
        run();
        allocation_counter::measure(run).count_total as f64 / TICKS as f64
    }
}

fn register(app: &mut App, features: Features) {
    macro_rules! register {
        ($number:literal) => {
            app.add_input(stringify!($number), |senses: &Senses| senses.0[$number]);
            add_action::<Doing<$number>>(app, stringify!($number));
        };
    }
    for_each_action!(register);
    if features.system_inputs {
        app.add_input("6", read_by_system::<6>).add_input("7", read_by_system::<7>);
    }
    app.add_input("limit", |bot: &Number| 0.8 + (bot.0 % 5) as f32 / 10.0)
        .insert_resource(Points(std::array::from_fn(point)))
        .add_target_finder("points", find_points)
        .add_input("distance", target_distance);
}

fn load_brain(app: &mut App, features: Features) -> Handle<BrainFile> {
    let files = brain_files(features);
    let read = |path: &str| {
        let (_, text) = files.iter().find(|(own, _)| own == path).ok_or(io::ErrorKind::NotFound)?;
        Ok(text.clone().into_bytes())
    };
    let brain = Brain::load_with(&files[0].0, read).unwrap_or_else(|problems| panic!("{problems}"));
    let brain = app.world_mut().resource_mut::<Assets<BrainFile>>().add(BrainFile::from_brain(&brain));
    while app.world().resource::<Brains>().state(&brain) == LinkState::Loading {
        app.update();
    }
    let problems = app.world().resource::<Brains>().problems();
    assert!(!problems.has_errors(), "{problems}");
    brain
}
