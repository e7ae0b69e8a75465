//! Bots that all see and hear each other, at one density.

use std::time::Duration;

use bevy::prelude::*;
use ganas::prelude::*;

use crate::{
    plugin::{Step, new_app},
    scorecard::Scorecard,
    timing::{best_times, nanoseconds_each, time},
    workload::readings,
};

const SQUARE_METRES_A_BOT: f32 = 25.0;
const TICKS: usize = 5;

/// Spawns the bots, and returns a function that times one round of their senses.
fn crowd(bots: usize) -> impl FnMut() -> f64 {
    let mut app = new_app(1);
    let side = (bots as f32 * SQUARE_METRES_A_BOT).sqrt();
    let grid = Grid::from_fn(side as u32 + 1, side as u32 + 1, |_, _| true);
    app.add_plugins(GridPlugin::default()).insert_resource(GridTerrain::on_xy(grid));

    let mut positions: Vec<(Entity, Vec3)> = Vec::new();
    for number in 0..bots as u32 {
        let [x, y, ..] = readings(number, 0);
        let position = Vec3::new(x, y, 0.0) * side;
        let senses = (Sight::new(10.0, 130.0), Hearing::new(8.0), Facing::default());
        let bot = app
            .world_mut()
            .spawn((Transform::from_translation(position), Noticeable::new("bot"), senses))
            .id();
        positions.push((bot, position));
    }

    move || {
        let world = app.world_mut();
        let mut total = Duration::ZERO;
        for _ in 0..TICKS {
            for (bot, position) in &positions {
                world.resource_mut::<Noises>().make(Noise::new(*bot, *position, 0.5));
            }
            total += time(|| world.run_schedule(Step));
        }

        let seeing = world.query::<&Memory>().iter(world).filter(|memory| memory.sees("bot")).count();
        assert!(seeing > bots * 9 / 10);
        nanoseconds_each(total, bots * TICKS)
    }
}

pub fn at_two_sizes(scorecard: &mut Scorecard) {
    let [few, many] = best_times(
        6,
        "a bot",
        [("1,000 bots that sense each other", &mut crowd(1000)), ("10,000", &mut crowd(10_000))],
    );
    scorecard.at_most("cost of a bot at 10,000, over that at 1,000", many / few, 1.5);
}
