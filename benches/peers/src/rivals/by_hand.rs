//! The squad as one hand-written system. It adds and removes no components, which is the cheapest way.

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};

use super::{
    game::{Now, Report, Rival, RivalGame, spawn_bots, ticks_in},
    points::{POINT_COUNT, Points},
};
use crate::{
    plugin::Step,
    squad::{
        game::Activity,
        workload::{
            COOLDOWN_SECONDS, Counter, Features, GUARD_LIMIT, Number, RETRY_SECONDS, Senses, TARGETED_ACTION,
            TIMEOUT_SECONDS, WITHIN, guard_input, modifier_of,
        },
    },
    workload,
};

const COOLDOWN_TICKS: u32 = ticks_in(COOLDOWN_SECONDS);
const TIMEOUT_TICKS: u32 = ticks_in(TIMEOUT_SECONDS);
const FAILURE_REST_TICKS: u32 = ticks_in(RETRY_SECONDS.max(COOLDOWN_SECONDS));

#[derive(Clone, Copy, PartialEq)]
struct Choice {
    action: usize,
    point: Option<usize>,
}

#[derive(Component, Default)]
struct Soldier {
    running: Option<Choice>,
    started_at: u32,
    action_rests_until: [u32; 8],
    point_rests_until: [u32; POINT_COUNT],
    modifiers: [f32; 8],
    seed: u64,
    decisions: u32,
}

/// What one bot knows in one tick.
struct Situation<'a> {
    scores: [f32; 8],
    position: Vec3,
    points: &'a Points,
    now: u32,
}

pub fn new_game() -> RivalGame {
    let mut app = App::new();
    app.init_resource::<Points>().add_systems(Step, decide_and_act);
    spawn_bots(&mut app, Features::SQUAD, Soldier::new);
    let schedules = vec![Step.intern()];
    RivalGame::new(Rival { name: "the hand-written system", app, schedules, reports, has_timers: true })
}

fn decide_and_act(
    mut bots: Query<(&Senses, &Transform, &mut Soldier, &mut Counter)>,
    points: Res<Points>,
    now: Res<Now>,
) {
    for (senses, transform, mut soldier, mut counter) in &mut bots {
        let scores = workload::scores(&senses.0);
        let situation = Situation { scores, position: transform.translation, points: &points, now: now.0 };
        soldier.update(senses, &situation);
        if soldier.running.is_some() {
            counter.0 += 1;
        }
    }
}

impl Soldier {
    fn new(bot: u32) -> Self {
        let modifier = modifier_of(bot);
        let mut soldier = Self { seed: bot.into(), ..default() };
        soldier.modifiers[modifier.action] = modifier.amount;
        soldier
    }

    fn update(&mut self, senses: &Senses, situation: &Situation) {
        let now = situation.now;
        loop {
            let winner = self.pick(situation);
            self.decisions += 1;
            let continues = winner == self.running;
            if !continues {
                self.switch_to(winner, now);
            }

            let Some(choice) = winner else { return };
            let guard_holds = senses.0[guard_input(choice.action)] < GUARD_LIMIT;
            if guard_holds && now < self.started_at + TIMEOUT_TICKS {
                return;
            }
            self.fail(choice, now);
            // As in Ganas, a bot decides again at once unless its action failed as soon as it started.
            if !continues {
                return;
            }
        }
    }

    fn switch_to(&mut self, winner: Option<Choice>, now: u32) {
        // A change of target starts no cooldown.
        if let Some(old) = self.running
            && winner.is_none_or(|new| new.action != old.action)
        {
            self.action_rests_until[old.action] = now + COOLDOWN_TICKS;
        }
        self.running = winner;
        self.started_at = now;
    }

    fn fail(&mut self, choice: Choice, now: u32) {
        match choice.point {
            Some(point) => self.point_rests_until[point] = now + FAILURE_REST_TICKS,
            None => self.action_rests_until[choice.action] = now + FAILURE_REST_TICKS,
        }
        self.running = None;
    }

    fn pick(&self, situation: &Situation) -> Option<Choice> {
        let is_rested = |point: usize| self.point_rests_until[point] <= situation.now;
        let nearest = situation.points.nearest(situation.position, is_rested);
        let choice_of = |action| Choice { action, point: nearest.filter(|_| action == TARGETED_ACTION) };

        // An action is eligible only if its value is above 0.
        let values: [f32; 8] = std::array::from_fn(|action| {
            let is_resting = situation.now < self.action_rests_until[action];
            let lacks_target = action == TARGETED_ACTION && nearest.is_none();
            if is_resting || lacks_target { 0.0 } else { self.value(choice_of(action), situation) }
        });
        let highest = values.into_iter().fold(0.0, f32::max);
        let is_in_band = |value: f32| value > 0.0 && value >= highest - WITHIN;
        if self.running.is_some_and(|running| is_in_band(self.value(running, situation))) {
            return self.running;
        }

        let band = || (0..8).filter(|action| is_in_band(values[*action]));
        let total: f32 = band().map(|action| values[action]).sum();
        let mut remaining = self.draw(&values, situation)? * total;
        for action in band() {
            remaining -= values[action];
            if remaining < 0.0 {
                return Some(choice_of(action));
            }
        }
        // Rounding can leave a remainder, which goes to the best.
        band().find(|action| values[*action] == highest).map(choice_of)
    }

    fn value(&self, choice: Choice, situation: &Situation) -> f32 {
        let mut score = situation.scores[choice.action];
        if let Some(point) = choice.point {
            score *= situation.points.distance_factor(situation.position, point);
        }
        score + self.modifiers[choice.action]
    }

    /// The number in 0..1 that Ganas draws, or `None` if nothing is eligible.
    ///
    /// A game would use any generator. This one runs only when a bot switches, so it costs little more.
    fn draw(&self, values: &[f32; 8], situation: &Situation) -> Option<f32> {
        let first_eligible = values.iter().position(|value| *value > 0.0)?;
        let is_eligible_on = |point: &usize| {
            let choice = Choice { action: TARGETED_ACTION, point: Some(*point) };
            self.point_rests_until[*point] <= situation.now && self.value(choice, situation) > 0.0
        };
        let bids_of = |action: usize| match action {
            TARGETED_ACTION => (0..POINT_COUNT).filter(is_eligible_on).count(),
            _ => 1,
        };
        let bids: usize = (0..8).filter(|action| values[*action] > 0.0).map(bids_of).sum();

        let salt = node_key(first_eligible).wrapping_add(bids as u64);
        let seed = mix(mix(self.seed, self.decisions.into()), salt);
        Some(fastrand::Rng::with_seed(seed).f32())
    }
}

/// Ganas's key for an action's node: the FNV-1a hash of its id, which is one digit.
fn node_key(action: usize) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;
    let digit = u64::from(b'0') + action as u64;
    (OFFSET_BASIS ^ digit).wrapping_mul(PRIME)
}

/// Combines two numbers into a seed, as Ganas does.
fn mix(seed: u64, salt: u64) -> u64 {
    let scramble = |seed: u64| fastrand::Rng::with_seed(seed).u64(..);
    scramble(scramble(seed) ^ salt)
}

fn reports(world: &mut World) -> Vec<Report> {
    let report = |(bot, soldier): (&Number, &Soldier)| {
        let action = soldier.running.map(|choice| choice.action);
        let point = soldier.running.and_then(|choice| choice.point);
        Report { bot: bot.0, activity: Activity { action, point }, decisions: soldier.decisions }
    };
    world.query::<(&Number, &Soldier)>().iter(world).map(report).collect()
}
