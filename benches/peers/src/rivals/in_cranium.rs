//! The plain brain and the targets in cranium, with a decision requested for every bot in every tick.
//!
//! cranium raises a product by more when it has more factors, which favours the targeted action. It still
//! picks as Ganas does, because that action is the last, and cranium first drops any candidate whose plain
//! product does not beat the earlier ones.

use bevy::{ecs::schedule::ScheduleLabel, math::curve::Interval, prelude::*, time::TimePlugin};
use cranium::{
    action_runtime::{ActionTracker, UserDefaultActionTrackerSpawnConfig},
    actions::ActionTemplate,
    actionset::ActionSet,
    ai::AIController,
    considerations::{AcceptsConsiderationRegistrations, ConsiderationData, ConsiderationInputs},
    context_fetchers::{AcceptsContextFetcherRegistrations, ContextFetcherInputs},
    curves::{AcceptsCurveRegistrations, UtilityCurve},
    events::AiDecisionRequested,
    prelude::CraniumPlugin,
    smart_object::{ActionSetStore, SmartObjects},
    types::ThreadSafeRef,
};

use super::{
    game::{Report, Rival, RivalGame, spawn_bots},
    points::POINT_COUNT,
};
use crate::{
    for_each_action,
    squad::{
        game::Activity,
        workload::{Counter, DISTANCE_CURVE, FIELD_SIZE, Features, Number, Senses, TARGETED_ACTION, point},
    },
    workload::{self, ACTIONS},
};

const ACTION_SET: &str = "bot";

#[derive(Clone, Copy)]
pub enum Scoring {
    /// Each factor is a consideration that reads an input, and a curve. This is how cranium's guide does it.
    Curves,
    /// One consideration computes an action's three factors in Rust, which is faster but cannot be tuned as data.
    Fused,
}

#[derive(Component)]
struct Point(usize);

struct Formula(workload::Curve);

impl bevy::math::Curve<f32> for Formula {
    fn domain(&self) -> Interval {
        Interval::UNIT
    }

    fn sample_unchecked(&self, x: f32) -> f32 {
        self.0.at(x)
    }
}

impl UtilityCurve for Formula {}

pub fn new_game(features: Features, scoring: Scoring) -> RivalGame {
    let mut app = App::new();
    app.add_plugins((TimePlugin, CraniumPlugin)).add_systems(FixedUpdate, (request_decisions, act).chain());
    register(&mut app);

    let world = app.world_mut();
    // A bot is its own tracker, so a record of the owner would only cost time.
    world
        .resource_mut::<UserDefaultActionTrackerSpawnConfig>()
        .with_config_builder(|config| config.set_track_owner_ai(false));
    let templates = (0..8).map(|action| template(action, features, scoring)).collect();
    let action_set = ActionSet::new(ACTION_SET, templates);
    world.resource_mut::<ActionSetStore>().map_by_name.insert(ACTION_SET.to_owned(), action_set);
    for index in 0..POINT_COUNT {
        world.spawn((Point(index), Transform::from_translation(point(index))));
    }

    let smart_objects = SmartObjects { actionset_refs: ThreadSafeRef::new(vec![ACTION_SET.to_owned()]) };
    spawn_bots(&mut app, features, |_| (AIController::default(), smart_objects.clone()));
    let name = match scoring {
        Scoring::Curves => "cranium's own curves",
        Scoring::Fused => "cranium, hand-fused",
    };
    let schedules = vec![FixedFirst.intern(), FixedUpdate.intern(), FixedPostUpdate.intern()];
    RivalGame::new(Rival { name, app, schedules, reports, has_timers: false })
}

fn register(app: &mut App) {
    macro_rules! register {
        ($number:literal) => {
            app.register_consideration(read_input::<$number>, concat!("input ", $number));
            app.register_consideration(fused_score::<$number>, concat!("score ", $number));
        };
    }
    for_each_action!(register);
    app.register_consideration(distance, "distance");
    app.register_context_fetcher(fetch_self, "self");
    app.register_context_fetcher(fetch_points, "points");

    app.register_utility_curve(Formula(DISTANCE_CURVE), "nearness");
    for (action, factors) in ACTIONS.into_iter().enumerate() {
        for (input, curve) in factors {
            app.register_utility_curve(Formula(curve), curve_name(action, input));
        }
    }
}

fn curve_name(action: usize, input: usize) -> String {
    format!("{action} on {input}")
}

fn template(action: usize, features: Features, scoring: Scoring) -> ActionTemplate {
    let on_input =
        |input| ConsiderationData::new(format!("input {input}"), curve_name(action, input), 0.0, 1.0);
    let mut considerations = match scoring {
        Scoring::Curves => ACTIONS[action].iter().map(|(input, _)| on_input(*input)).collect(),
        Scoring::Fused => vec![ConsiderationData::new(format!("score {action}"), "Linear", 0.0, 1.0)],
    };
    let mut fetcher = "self";
    if features.targets && action == TARGETED_ACTION {
        fetcher = "points";
        considerations.push(ConsiderationData::new("distance", "nearness", 0.0, FIELD_SIZE));
    }
    let priority = 1.0;
    ActionTemplate::new(action.to_string(), fetcher, considerations, priority, action.to_string(), None, None)
}

/// cranium scores an action only on a context, so one with no target takes the bot itself.
fn fetch_self(In((bot, _)): ContextFetcherInputs) -> Vec<Entity> {
    vec![bot]
}

fn fetch_points(_: ContextFetcherInputs, points: Query<Entity, With<Point>>) -> Vec<Entity> {
    points.iter().collect()
}

fn read_input<const INPUT: usize>(In((bot, ..)): ConsiderationInputs, senses: Query<&Senses>) -> Option<f32> {
    Some(senses.get(bot).ok()?.0[INPUT])
}

fn fused_score<const ACTION: usize>(
    In((bot, ..)): ConsiderationInputs,
    senses: Query<&Senses>,
) -> Option<f32> {
    Some(workload::score::<ACTION>(&senses.get(bot).ok()?.0))
}

fn distance(In((bot, _, point)): ConsiderationInputs, transforms: Query<&Transform>) -> Option<f32> {
    let from = transforms.get(bot).ok()?.translation;
    let to = transforms.get(point).ok()?.translation;
    Some(from.distance(to))
}

fn request_decisions(bots: Query<(Entity, &SmartObjects)>, mut commands: Commands) {
    for (entity, smart_objects) in &bots {
        let smart_objects = Some(smart_objects.clone());
        commands.trigger(AiDecisionRequested { entity, request_key: None, smart_objects });
    }
}

/// Reading the tracker is cheaper than cranium's action handlers, which take a message for each bot and tick.
/// Each decision replaces the tracker, so the counter also counts the decisions.
fn act(mut bots: Query<&mut Counter, Changed<ActionTracker>>) {
    bots.iter_mut().for_each(|mut counter| counter.0 += 1);
}

fn reports(world: &mut World) -> Vec<Report> {
    let mut bots = world.query::<(&Number, &ActionTracker, &Counter)>();
    let report = |(bot, tracker, counter): (&Number, &ActionTracker, &Counter)| {
        let picked = &tracker.0.action;
        let action = picked.action_key.parse().ok();
        let point = world.get::<Point>(picked.context).map(|point| point.0);
        Report { bot: bot.0, activity: Activity { action, point }, decisions: counter.0 }
    };
    bots.iter(world).map(report).collect()
}
