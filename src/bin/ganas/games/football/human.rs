//! One player under a person's orders. His brain is set aside meanwhile.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    actions::towards,
    contact::TACKLING_RANGE,
    kick::Delivery,
    pitch::GOAL,
    player::{Effort, Stance},
    state::Match,
};

/// A kick that is aimed this near the goal is a shot.
const SHOOTING_METRES: f32 = 7.0;
const LOFTED_BEYOND: f32 = 30.0;
const SECONDS_BETWEEN_TACKLES: f32 = 1.0;

/// It is in the world only while a person plays.
#[derive(Resource)]
pub struct HumanPlayer {
    pub player: usize,
    pub destination: Option<Vec2>,
    /// Where to kick it, if he has the ball.
    pub kick_at: Option<Vec2>,
    tackles_at: f32,
    brain: Bot,
}

/// Takes over the home player who is nearest the ball.
pub fn take_control(world: &mut World) {
    give_back(world);
    let game = world.resource::<Match>();
    let distance = |at: Vec2| at.distance(game.ball.at.xy());
    let nearest = game.team(0).iter().min_by(|a, b| distance(a.at).total_cmp(&distance(b.at)));
    let Some((player, entity)) = nearest.map(|player| (player.index, player.entity)) else { return };
    if let Some(brain) = world.entity_mut(entity).take::<Bot>() {
        world.insert_resource(HumanPlayer {
            player,
            destination: None,
            kick_at: None,
            tackles_at: 0.0,
            brain: brain.clone(),
        });
    }
}

pub fn give_back(world: &mut World) {
    if let Some(human) = world.remove_resource::<HumanPlayer>() {
        let entity = world.resource::<Match>().players[human.player].entity;
        world.entity_mut(entity).insert(human.brain);
    }
}

/// He plays any ball that comes near, and tackles by running into its owner.
pub fn obey(mut game: ResMut<Match>, human: Option<ResMut<HumanPlayer>>) {
    let Some(mut human) = human else { return };
    let index = human.player;
    let player = &game.players[human.player];
    let destination = game.lawful(player, human.destination.unwrap_or(player.at));
    let effort = Effort { stance: Stance::Reaching, ..towards(player, destination, 1.0, 3.0) };
    let is_upon_the_ball = player.at.distance(game.ball.at.xy()) < TACKLING_RANGE
        && game.carrier().is_some_and(|carrier| carrier.team != player.team);

    if let Some(point) = human.kick_at.take().filter(|_| game.owner == Some(index)) {
        let mate = game
            .mates(player)
            .min_by(|a, b| a.at.distance(point).total_cmp(&b.at.distance(point)))
            .map_or(index, |mate| mate.index);
        let delivery =
            if point.distance(player.at) > LOFTED_BEYOND { Delivery::Lofted } else { Delivery::ToFeet };
        if point.distance(GOAL * player.side()) < SHOOTING_METRES {
            game.shoot(index)
        } else {
            game.pass(index, mate, point, delivery)
        }
    } else if is_upon_the_ball && game.now >= human.tackles_at {
        human.tackles_at = game.now + SECONDS_BETWEEN_TACKLES;
        game.tackle(index);
    }
    game.players[index].effort = effort;
}
