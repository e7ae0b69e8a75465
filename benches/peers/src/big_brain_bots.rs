//! 8×3 in big-brain, written as its examples are: a component and a system for each scorer and action.

use std::time::Duration;

use big_brain::prelude::*;
use old_app::{App, Last, PreUpdate};
use old_ecs::{component::StorageType, prelude::*, schedule::ExecutorKind};

use crate::{
    for_each_action,
    timing::{nanoseconds_each, time},
    workload::{self, ACTIONS, Curve, Readings, assert_is_best, readings},
};

struct Body {
    number: u32,
    readings: Readings,
    counter: u32,
}

/// A scorer that gives one input.
#[derive(Clone, Debug)]
struct Reading(usize);

/// A scorer that gives one action's whole score.
#[derive(Clone, Debug)]
struct Fused<const ACTION: usize>;

#[derive(Clone, Debug)]
struct Doing<const ACTION: usize>;

// The derive macros would pick the newer Bevy.
impl Component for Body {
    const STORAGE_TYPE: StorageType = StorageType::Table;
}

macro_rules! builder {
    ($kind:ty, $builder:ident $(, $number:ident)?) => {
        impl$(<const $number: usize>)? Component for $kind {
            const STORAGE_TYPE: StorageType = StorageType::Table;
        }

        impl$(<const $number: usize>)? $builder for $kind {
            fn build(&self, commands: &mut Commands, own: Entity, _actor: Entity) {
                commands.entity(own).insert(self.clone());
            }
        }
    };
}
builder!(Reading, ScorerBuilder);
builder!(Fused<ACTION>, ScorerBuilder, ACTION);
builder!(Doing<ACTION>, ActionBuilder, ACTION);

/// big-brain's own sigmoid is a different formula, so its evaluators are not used.
impl Evaluator for Curve {
    fn evaluate(&self, value: f32) -> f32 {
        self.at(value)
    }
}

fn read(bodies: Query<&Body>, mut scorers: Query<(&Actor, &mut Score, &Reading)>) {
    for (Actor(actor), mut score, reading) in &mut scorers {
        if let Ok(body) = bodies.get(*actor) {
            score.set(body.readings[reading.0]);
        }
    }
}

fn fuse<const ACTION: usize>(
    bodies: Query<&Body>,
    mut scorers: Query<(&Actor, &mut Score), With<Fused<ACTION>>>,
) {
    for (Actor(actor), mut score) in &mut scorers {
        if let Ok(body) = bodies.get(*actor) {
            score.set(workload::score::<ACTION>(&body.readings));
        }
    }
}

fn act<const ACTION: usize>(
    mut bodies: Query<&mut Body>,
    mut actions: Query<(&Actor, &mut ActionState), With<Doing<ACTION>>>,
) {
    for (Actor(actor), mut state) in &mut actions {
        match *state {
            ActionState::Requested => *state = ActionState::Executing,
            ActionState::Executing => {
                if let Ok(mut body) = bodies.get_mut(*actor) {
                    body.counter += 1;
                }
            }
            ActionState::Cancelled => *state = ActionState::Failure,
            _ => {}
        }
    }
}

pub struct BigBrain {
    app: App,
    bots: usize,
    tick: u32,
}

impl BigBrain {
    pub fn new(bots: usize, is_fused: bool) -> Self {
        let mut app = App::new();
        app.add_plugins(BigBrainPlugin::new(PreUpdate))
            .add_systems(PreUpdate, read.in_set(BigBrainSet::Scorers));
        macro_rules! register {
            ($number:literal) => {
                app.add_systems(
                    PreUpdate,
                    (
                        fuse::<$number>.in_set(BigBrainSet::Scorers),
                        act::<$number>.in_set(BigBrainSet::Actions),
                    ),
                )
            };
        }
        for_each_action!(register);
        app.edit_schedule(PreUpdate, |schedule| _ = schedule.set_executor_kind(ExecutorKind::SingleThreaded));
        app.edit_schedule(Last, |schedule| _ = schedule.set_executor_kind(ExecutorKind::SingleThreaded));
        for number in 0..bots as u32 {
            let mut thinker = Thinker::build().picker(Highest);
            macro_rules! choice {
                ($number:literal) => {
                    let product = ACTIONS[$number].iter().fold(
                        ProductOfScorers::build(0.0),
                        |product, (input, curve)| {
                            product.push(EvaluatingScorer::build(Reading(*input), *curve))
                        },
                    );
                    thinker = if is_fused {
                        thinker.when(Fused::<$number>, Doing::<$number>)
                    } else {
                        thinker.when(product, Doing::<$number>)
                    };
                };
            }
            for_each_action!(choice);
            app.world_mut().spawn((Body { number, readings: [0.0; 8], counter: 0 }, thinker));
        }
        let mut game = Self { app, bots, tick: 0 };
        game.round(10);
        game
    }

    /// big-brain stops deciding after 10 ms in a tick. The bots that it then skips count as done, in its favour.
    pub fn round(&mut self, ticks: usize) -> f64 {
        let mut bodies = self.app.world_mut().query::<&mut Body>();
        let mut total = Duration::ZERO;
        for _ in 0..ticks {
            self.tick += 1;
            for mut body in bodies.iter_mut(self.app.world_mut()) {
                body.readings = readings(body.number, self.tick);
            }
            total += time(|| self.app.update());
        }
        nanoseconds_each(total, self.bots * ticks)
    }

    /// Checks each bot's action. big-brain takes some ticks to react, so the inputs are held still first.
    pub fn check(&mut self) {
        for _ in 0..30 {
            self.app.update();
        }
        let world = self.app.world_mut();
        let mut acting = 0;
        macro_rules! judge {
            ($number:literal) => {
                for (Actor(actor), state) in
                    world.query_filtered::<(&Actor, &ActionState), With<Doing<$number>>>().iter(world)
                {
                    if let Some(body) = world.get::<Body>(*actor).filter(|_| *state == ActionState::Executing)
                    {
                        assert_is_best(&workload::scores(&body.readings), Some($number));
                        acting += 1;
                    }
                }
            };
        }
        for_each_action!(judge);
        assert_eq!(acting, self.bots);
    }
}
