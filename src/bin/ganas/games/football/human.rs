//! Control of one player by a human. The player's bot is set aside meanwhile.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    actions::run_towards,
    contact::TACKLING_RANGE,
    kick::Delivery,
    pitch::GOAL,
    player::{Effort, Stance},
    state::Match,
};
use crate::games::ordering::least_by;

/// A kick that is aimed this near the goal is a shot.
const SHOOTING_METRES: f32 = 7.0;
/// A pass that is longer than this is lofted.
const LOFTED_METRES: f32 = 30.0;
const SECONDS_BETWEEN_TACKLES: f32 = 1.0;

/// The player that a human controls, and their orders. The resource exists only while a human plays.
#[derive(Resource, Clone)]
pub struct HumanPlayer {
    pub player: usize,
    pub destination: Option<Vec2>,
    /// Where to kick it, if he has the ball.
    pub kick_at: Option<Vec2>,
    /// The earliest time at which he tackles again.
    next_tackle: f32,
    bot: Bot,
}

/// Takes over the home player who is nearest the ball.
pub fn take_control(world: &mut World) {
    give_back(world);
    let game = world.resource::<Match>();
    let Some(nearest) = least_by(game.team(0), |player| player.at.distance(game.ball.at.xy())) else {
        return;
    };
    let player = nearest.index;
    let entity = nearest.entity;
    if let Some(bot) = world.entity_mut(entity).take::<Bot>() {
        // A clone has the same brain and personality, and no actions running.
        let bot = bot.clone();
        world.insert_resource(HumanPlayer {
            player,
            destination: None,
            kick_at: None,
            next_tackle: 0.0,
            bot,
        });
    }
}

impl HumanPlayer {
    /// Hands the same player to a human in a match that has been loaded, which may be in another world.
    #[cfg(feature = "playground")]
    pub(super) fn load(&self, world: &mut World) {
        let entity = world.resource::<Match>().players[self.player].entity;
        if let Some(bot) = world.entity_mut(entity).take::<Bot>() {
            world.insert_resource(Self { bot: bot.clone(), ..*self });
        }
    }
}

/// Returns the human's player to his bot.
pub fn give_back(world: &mut World) {
    if let Some(human) = world.remove_resource::<HumanPlayer>() {
        let entity = world.resource::<Match>().players[human.player].entity;
        world.entity_mut(entity).insert(human.bot);
    }
}

/// Carries out the human's orders. The player plays any ball that comes near, and tackles by running into its owner.
pub fn obey(mut game: ResMut<Match>, human: Option<ResMut<HumanPlayer>>) {
    let Some(mut human) = human else { return };
    let index = human.player;
    let player = &game.players[index];
    let destination = game.legal_position(player, human.destination.unwrap_or(player.at));
    let effort = Effort { stance: Stance::Reaching, ..run_towards(player, destination, 1.0, 3.0) };
    let opponent_has_ball = game.carrier().is_some_and(|carrier| carrier.team != player.team);
    let can_tackle = opponent_has_ball && player.at.distance(game.ball.at.xy()) < TACKLING_RANGE;

    if let Some(point) = human.kick_at.take()
        && game.has_ball(player)
    {
        kick_towards(&mut game, index, point);
    } else if can_tackle && game.now >= human.next_tackle {
        human.next_tackle = game.now + SECONDS_BETWEEN_TACKLES;
        game.tackle(index);
    }
    game.players[index].effort = effort;
}

/// Shoots if `point` is near the goal, and otherwise passes to it, for the team-mate who is nearest to it.
fn kick_towards(game: &mut Match, index: usize, point: Vec2) {
    let player = &game.players[index];
    if point.distance(GOAL * player.side()) < SHOOTING_METRES {
        game.shoot(index);
        return;
    }
    let receiver =
        least_by(game.mates(player), |mate| mate.at.distance(point)).map_or(index, |mate| mate.index);
    let delivery =
        if point.distance(player.at) > LOFTED_METRES { Delivery::Lofted } else { Delivery::ToFeet };
    game.pass(index, receiver, point, delivery);
}
