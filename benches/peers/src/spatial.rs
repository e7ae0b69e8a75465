//! Bots that score places, and sources that move over an influence map, at two sizes.

use std::time::Duration;

use bevy::prelude::*;
use ganas::prelude::*;

use crate::{
    plugin::{Step, new_app},
    scorecard::Scorecard,
    timing::{best_times, nanoseconds_each, time},
};

const MAP_SIDE: u32 = 512;
const TICKS_A_SECOND: u32 = 60;
const QUARTER_FRAME_MS: f64 = 4.16;
const THREAT_DISTANCE: f32 = 12.0;
/// Metres a second, which is a run.
const SOURCE_SPEED: f32 = 6.0;

/// Each place costs a line of sight and two distances.
const HIDER: &str = r#"(
    places: {"spots": Ring(radius: 8, points: 16, rings: 4)},
    inputs: {
        "exposure": (of: "spots", measure: Visible(from: Fact("threat"))),
        "gap": (of: "spots", measure: Distance(to: Fact("threat")), range: (0, 20)),
        "way": (of: "spots", measure: Distance, range: (8, 0)),
    },
    nodes: [(
        id: "hide",
        for_each: "spots",
        score: Product([
            Curve(input: "exposure", shape: Linear(from: 1, to: 0.1)),
            Curve(input: "gap", shape: Linear(from: 0.5, to: 1)),
            Curve(input: "way", shape: Linear(from: 0.5, to: 1)),
        ]),
        then: Action("wait_there"),
    )],
)"#;

const READER: &str = r#"(
    influence: {"danger": (radius: 8, shape: Linear(from: 1, to: 0))},
    inputs: {"danger": (measure: Influence(map: "danger"))},
    nodes: [(id: "fear", score: Curve(input: "danger", shape: Linear(from: 0.1)), then: Action("wait_there"))],
)"#;

#[derive(Component, Reflect, Default)]
struct WaitThere;

/// Metres a second.
#[derive(Component)]
struct Velocity(Vec3);

/// A game on a floor with a pillar of 2 by 2 m in every 8 by 8 m.
struct Level {
    app: App,
    brain: Handle<BrainFile>,
    random: fastrand::Rng,
}

impl Level {
    fn new(brain: &str) -> Self {
        let mut app = new_app(1);
        let grid = Grid::from_fn(MAP_SIDE, MAP_SIDE, |x, y| x % 8 < 6 || y % 8 < 6);
        app.add_plugins(GridPlugin::default())
            .insert_resource(GridTerrain::on_xy(grid))
            .add_action::<WaitThere>("wait_there");
        let file = BrainFile::from_text("spatial.brain.ron", brain);
        let brain = app.world_mut().resource_mut::<Assets<BrainFile>>().add(file);
        while app.world().resource::<Brains>().state(&brain) == LinkState::Loading {
            app.update();
        }
        Self { app, brain, random: fastrand::Rng::with_seed(1) }
    }

    /// A point on the floor, far enough from the edges for all of a bot's places to be on the map.
    fn random_point(&mut self) -> Vec3 {
        let mut coordinate = || (self.random.u32(2..MAP_SIDE / 8 - 2) * 8) as f32 + self.random.f32() * 6.0;
        Vec3::new(coordinate(), coordinate(), 0.0)
    }

    fn random_direction(&mut self) -> Vec3 {
        Vec2::from_angle(self.random.f32() * std::f32::consts::TAU).extend(0.0)
    }

    /// Plays a second, and returns the nanoseconds of a tick. Moving the sources is the game's work, and is not timed.
    fn second(&mut self) -> f64 {
        let tick = Duration::from_secs(1) / TICKS_A_SECOND;
        let world = self.app.world_mut();
        let mut movers = world.query::<(&mut Transform, &Velocity)>();
        let mut total = Duration::ZERO;
        for _ in 0..TICKS_A_SECOND {
            for (mut transform, velocity) in movers.iter_mut(world) {
                let moved = transform.translation + velocity.0 * tick.as_secs_f32();
                transform.translation = moved.rem_euclid(Vec3::splat(MAP_SIDE as f32));
            }
            world.resource_mut::<Time>().advance_by(tick);
            total += time(|| world.run_schedule(Step));
        }
        nanoseconds_each(total, TICKS_A_SECOND as usize)
    }
}

fn hiders(bots: usize, brain: &str) -> impl FnMut() -> f64 + use<> {
    let mut level = Level::new(brain);
    for _ in 0..bots {
        let position = level.random_point();
        let mut blackboard = Blackboard::default();
        blackboard.set("threat", position + level.random_direction() * THREAT_DISTANCE);
        let mut bot = Bot::new(level.brain.clone());
        bot.set_cadence(Cadence::Every(Duration::from_millis(500)));
        level.app.world_mut().spawn((bot, blackboard, Transform::from_translation(position)));
    }
    move || {
        let tick = level.second();
        let world = level.app.world_mut();
        assert_eq!(world.query::<&Bot>().iter(world).filter(|bot| bot.target().is_some()).count(), bots);
        tick
    }
}

fn sources(count: usize) -> impl FnMut() -> f64 {
    let mut level = Level::new(READER);
    level.app.world_mut().spawn((Bot::new(level.brain.clone()), Transform::default()));
    for _ in 0..count {
        let transform = Transform::from_translation(level.random_point());
        let velocity = Velocity(level.random_direction() * SOURCE_SPEED);
        level.app.world_mut().spawn((Influence::new("danger", 1.0), transform, velocity));
    }
    move || {
        let tick = level.second();
        let world = level.app.world_mut();
        let mut sources = world.query_filtered::<&Transform, With<Influence>>();
        let maps = world.resource::<InfluenceMaps>();
        for source in sources.iter(world) {
            assert!(maps.value_at("danger", source.translation) >= Some(1.0));
        }
        tick
    }
}

fn judge(scorecard: &mut Scorecard, [few, many]: [f64; 2]) {
    scorecard.at_most("milliseconds a tick at 1,000", few / 1e6, QUARTER_FRAME_MS);
    scorecard.at_most("a tick at 10,000, over one at 1,000", many / few, 12.0);
}

pub fn places(scorecard: &mut Scorecard) {
    let by_path = HIDER.replace("measure: Distance,", "measure: PathLength,");
    let [few, many, _] = best_times(
        4,
        "a tick",
        [
            ("1,000 bots that score 64 places twice a second", &mut hiders(1000, HIDER)),
            ("10,000", &mut hiders(10_000, HIDER)),
            ("1,000, with a path to every place", &mut hiders(1000, &by_path)),
        ],
    );
    judge(scorecard, [few, many]);
}

pub fn influence(scorecard: &mut Scorecard) {
    let ticks = best_times(
        6,
        "a tick",
        [("1,000 moving sources on 512 × 512 cells", &mut sources(1000)), ("10,000", &mut sources(10_000))],
    );
    judge(scorecard, ticks);
}
