//! What a bot senses. Every contender has the same senses.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    Corner,
    field::{Coin, Field},
};

pub fn register(app: &mut App) {
    app.add_input("health", |field: &Field| field.health)
        .add_input("medkit_distance", |field: &Field| field.at.distance(field.medkit))
        .add_input("gauge", |field: &Field| field.gauge)
        .add_target_finder("coins", find_coins)
        .add_input("coin_worth", coin_worth)
        .add_input("coin_distance", coin_distance)
        .add_input("coin_time_to_spare", coin_time_to_spare);
}

fn find_coins(In(bot): In<Entity>, fields: Query<(&Field, &Corner)>) -> Vec<Target> {
    let Ok((field, corner)) = fields.get(bot) else { return Vec::new() };
    let as_target =
        |coin: &Coin| Target::Point { key: coin.number.into(), at: (corner.0 + coin.at).extend(0.0) };
    field.coins.iter().map(as_target).collect()
}

/// The coin that a target stands for, if it is still there.
pub fn coin_of(field: &Field, target: Target) -> Option<Coin> {
    let Target::Point { key, .. } = target else { return None };
    field.coin(key)
}

fn coin_worth(In((bot, target)): In<(Entity, Target)>, fields: Query<&Field>) -> Option<f32> {
    Some(coin_of(fields.get(bot).ok()?, target)?.worth)
}

fn coin_distance(In((bot, target)): In<(Entity, Target)>, fields: Query<&Field>) -> Option<f32> {
    let field = fields.get(bot).ok()?;
    Some(field.at.distance(coin_of(field, target)?.at))
}

/// How long the coin would still last when the bot got to it.
fn coin_time_to_spare(In((bot, target)): In<(Entity, Target)>, fields: Query<&Field>) -> Option<f32> {
    let field = fields.get(bot).ok()?;
    let coin = coin_of(field, target)?;
    Some(coin.seconds_left - field.at.distance(coin.at) / field.speed())
}
