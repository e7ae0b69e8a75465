//! Bots that all see and hear each other, at one density.

use bevy::prelude::*;
use ganas::prelude::*;

use crate::{
    plugin::{Step, new_app},
    race::{Card, nanoseconds_each, race, time},
    workload::readings,
};

const SQUARE_METRES_A_BOT: f32 = 25.0;
const TICKS: usize = 5;

fn crowd(bots: usize) -> impl FnMut() -> f64 {
    let mut app = new_app(1);
    let side = (bots as f32 * SQUARE_METRES_A_BOT).sqrt();
    app.add_plugins(GridPlugin::default()).insert_resource(GridTerrain::on_xy(Grid::from_fn(
        side as u32 + 1,
        side as u32 + 1,
        |_, _| true,
    )));
    let spawn = |bot: usize| {
        let [x, y, ..] = readings(bot as u32, 0);
        let at = Vec3::new(x, y, 0.0) * side;
        let senses = (Sight::new(10.0, 130.0), Hearing::new(8.0), Facing::default());
        (app.world_mut().spawn((Transform::from_translation(at), Noticeable::new("bot"), senses)).id(), at)
    };
    let everyone: Vec<(Entity, Vec3)> = (0..bots).map(spawn).collect();
    move || {
        let world = app.world_mut();
        let tick = |_| {
            everyone
                .iter()
                .for_each(|(bot, at)| world.resource_mut::<Noises>().make(Noise::new(*bot, *at, 0.5)));
            time(|| world.run_schedule(Step))
        };
        let cost = nanoseconds_each((0..TICKS).map(tick).sum(), bots * TICKS);
        assert!(
            world.query::<&Memory>().iter(world).filter(|memory| memory.sees("bot")).count() > bots * 9 / 10
        );
        cost
    }
}

pub fn at_two_sizes(card: &mut Card) {
    let [few, many] = race(
        6,
        "a bot",
        [("1,000 bots that sense each other", &mut crowd(1000)), ("10,000", &mut crowd(10_000))],
    );
    card.at_most("cost of a bot at 10,000, over that at 1,000", many / few, 1.5);
}
