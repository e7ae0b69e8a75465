//! The guarded trees in bevior_tree: a loop around a scored selector, with a task for each action.
//!
//! The selector scores only when it is entered, so a task ends as soon as another action outscores it. The
//! crate has no timeout, no retry delay and no guard that is checked again, so the task's checker does those
//! too. That is faster than running them as parallel nodes.

use bevior_tree::{
    BehaviorTree, BehaviorTreePlugin, BehaviorTreeRoot, BehaviorTreeSystemSet,
    conditional::variants::InfiniteLoop,
    node::{Node, NodeResult},
    sequential::{Scorer, ScorerBuilder, variants::sorted::ScoredForcedSelector},
    task::{
        TaskBridge, TaskChecker, TaskDefinition, TaskEvent, TaskEventListener, TaskStatus,
        insert_while_running,
    },
};
use bevy::{ecs::schedule::ScheduleLabel, prelude::*};

use super::game::{Now, Report, Rival, RivalGame, spawn_bots, ticks_in};
use crate::{
    for_each_action,
    plugin::Step,
    squad::{
        game::Activity,
        workload::{
            Counter, Features, GUARD_LIMIT, Number, RETRY_SECONDS, Senses, TIMEOUT_SECONDS, guard_input,
        },
    },
    workload,
};

const TIMEOUT_TICKS: u32 = ticks_in(TIMEOUT_SECONDS);
const RETRY_TICKS: u32 = ticks_in(RETRY_SECONDS);

/// An action's marker, task and scorer. The marker is in a sparse set, as in the crate's example.
#[derive(Component, Clone, Copy, Debug)]
#[component(storage = "SparseSet")]
struct Doing<const ACTION: usize>;

/// A task that lasts for one tick, and its scorer. Without it, the loop would never end while all actions rest.
#[derive(Clone, Copy, Debug)]
struct Idle;

#[derive(Component, Default)]
struct Timers {
    started_at: u32,
    rests_until: [u32; 8],
    /// The last tick in which an action failed as soon as it started. As in Ganas, the bot idles for that tick.
    idle_at: u32,
    /// How many ticks have ended with a task that was just chosen, or just compared with the others.
    decisions: u32,
}

pub fn new_game() -> RivalGame {
    let mut app = App::new();
    app.add_plugins(BehaviorTreePlugin::default().in_schedule(Step));

    let mut options = Vec::new();
    macro_rules! add_action {
        ($number:literal) => {
            options.push(option(Doing::<$number>));
            app.add_systems(Step, act::<$number>.after(BehaviorTreeSystemSet::Update));
        };
    }
    for_each_action!(add_action);
    // The selector gives a tie to the last option, so an action must score above 0 to win.
    options.push(option(Idle));

    let root = InfiniteLoop::new(ScoredForcedSelector::new(options));
    let tree = BehaviorTree::from_node(root, &mut app.world_mut().resource_mut::<Assets<BehaviorTreeRoot>>());
    spawn_bots(&mut app, Features::default(), |_| (tree.clone(), Timers::default()));
    let schedules = vec![Step.intern()];
    RivalGame::new(Rival { name: "bevior_tree", app, schedules, reports, has_timers: true })
}

fn option(task: impl TaskDefinition + ScorerBuilder + Copy) -> (Box<dyn Node>, Box<dyn ScorerBuilder>) {
    (Box::new(TaskBridge::new(Box::new(task))), Box::new(task))
}

impl<const ACTION: usize> ScorerBuilder for Doing<ACTION> {
    fn build(&self) -> Box<Scorer> {
        Box::new(IntoSystem::into_system(score_action::<ACTION>))
    }
}

impl<const ACTION: usize> TaskDefinition for Doing<ACTION> {
    fn build_checker(&self) -> Box<TaskChecker> {
        Box::new(IntoSystem::into_system(check_action::<ACTION>))
    }

    fn build_event_listeners(&self) -> Vec<(TaskEvent, Box<TaskEventListener>)> {
        let mut listeners = insert_while_running(*self);
        listeners.push((TaskEvent::Enter, Box::new(IntoSystem::into_system(note_start))));
        listeners
    }
}

impl ScorerBuilder for Idle {
    fn build(&self) -> Box<Scorer> {
        Box::new(IntoSystem::into_system(score_idle))
    }
}

impl TaskDefinition for Idle {
    fn build_checker(&self) -> Box<TaskChecker> {
        Box::new(IntoSystem::into_system(check_idle))
    }

    fn build_event_listeners(&self) -> Vec<(TaskEvent, Box<TaskEventListener>)> {
        vec![(TaskEvent::Enter, Box::new(IntoSystem::into_system(note_start)))]
    }
}

fn score_action<const ACTION: usize>(
    In(bot): In<Entity>,
    bots: Query<(&Senses, &Timers)>,
    now: Res<Now>,
) -> f32 {
    let (senses, timers) = bots.get(bot).expect("only bots have trees");
    if now.0 < timers.rests_until[ACTION] { 0.0 } else { workload::score::<ACTION>(&senses.0) }
}

fn score_idle(In(bot): In<Entity>, bots: Query<&Timers>, now: Res<Now>) -> f32 {
    let timers = bots.get(bot).expect("only bots have trees");
    if timers.idle_at == now.0 { f32::INFINITY } else { 0.0 }
}

fn note_start(In(bot): In<Entity>, mut bots: Query<&mut Timers>, now: Res<Now>) {
    bots.get_mut(bot).expect("only bots have trees").started_at = now.0;
}

fn check_action<const ACTION: usize>(
    In(bot): In<Entity>,
    mut bots: Query<(&Senses, &mut Timers)>,
    now: Res<Now>,
) -> TaskStatus {
    let (senses, mut timers) = bots.get_mut(bot).expect("only bots have trees");
    let now = now.0;
    let is_new = timers.started_at == now;
    if !is_new {
        let scores = workload::scores(&senses.0);
        let wins = |other: usize| timers.rests_until[other] <= now && scores[other] > scores[ACTION];
        if (0..8).any(wins) {
            return TaskStatus::Complete(NodeResult::Success);
        }
    }

    let guard_holds = senses.0[guard_input(ACTION)] < GUARD_LIMIT;
    if guard_holds && now < timers.started_at + TIMEOUT_TICKS {
        timers.decisions += 1;
        return TaskStatus::Running;
    }
    timers.rests_until[ACTION] = now + RETRY_TICKS;
    if is_new {
        timers.idle_at = now;
    }
    TaskStatus::Complete(NodeResult::Failure)
}

fn check_idle(In(bot): In<Entity>, mut bots: Query<&mut Timers>, now: Res<Now>) -> TaskStatus {
    let mut timers = bots.get_mut(bot).expect("only bots have trees");
    if timers.started_at < now.0 {
        return TaskStatus::Complete(NodeResult::Success);
    }
    timers.decisions += 1;
    TaskStatus::Running
}

fn act<const ACTION: usize>(mut bots: Query<&mut Counter, With<Doing<ACTION>>>) {
    bots.iter_mut().for_each(|mut counter| counter.0 += 1);
}

fn reports(world: &mut World) -> Vec<Report> {
    let mut bots = world.query::<(Entity, &Number, &Timers)>();
    let report = |(entity, bot, timers): (Entity, &Number, &Timers)| {
        let mut activity = Activity::default();
        macro_rules! read_marker {
            ($number:literal) => {
                if world.entity(entity).contains::<Doing<$number>>() {
                    activity.action = Some($number);
                }
            };
        }
        for_each_action!(read_marker);
        Report { bot: bot.0, activity, decisions: timers.decisions }
    };
    bots.iter(world).map(report).collect()
}
