//! Control of one player by a human. The player's bot is set aside meanwhile.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    actions::run_towards,
    contact::{Challenge, Header},
    kick::Delivery,
    pitch::{self, GOAL},
    player::{Effort, Player, Stance},
    state::{Match, RestartKind},
};
use crate::games::ordering::least_by;

/// A kick that is aimed this near the goal is a shot.
const SHOOTING_METRES: f32 = 5.5;
/// A pass that is longer than this is lofted.
const LOFTED_METRES: f32 = 30.0;
const SECONDS_BETWEEN_MOVES: f32 = 1.0;
/// The share of his top speed at which he runs when he is not sprinting.
const RUNNING_PACE: f32 = 0.65;
/// A kick that is ordered before he has the ball is made if it reaches him within this long.
const ORDER_SECONDS: f32 = 1.5;

/// Something that a human has told the player to do once.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "playground"), allow(dead_code, reason = "only the window gives orders"))]
pub enum Order {
    /// A pass, a cross or a shot, by where it is aimed. It is a header if the ball comes at head height.
    KickAt(Vec2),
    Slide,
    Feint,
}

/// An order that the player has been given. It is kept after he carries it out, so that the window can show it.
#[derive(Clone, Copy)]
pub struct GivenOrder {
    pub order: Order,
    lapses_at: f32,
    is_done: bool,
}

/// The player that a human controls, and their orders. The resource exists only while a human plays.
#[derive(Resource, Clone)]
pub struct HumanPlayer {
    pub player: usize,
    pub destination: Option<Vec2>,
    pub is_sprinting: bool,
    /// An order that he has not yet been given. The next step takes it.
    pub order: Option<Order>,
    pub given: Option<GivenOrder>,
    /// The earliest time at which he tackles or feints again.
    next_move: f32,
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
            is_sprinting: false,
            order: None,
            given: None,
            next_move: 0.0,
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
    if !game.players[index].is_playing {
        return;
    }
    let lapses_at = game.now + ORDER_SECONDS;
    let new_order = human.order.take().map(|order| GivenOrder { order, lapses_at, is_done: false });
    human.given = new_order.or(human.given.filter(|given| game.now < given.lapses_at));
    let order = human.given.filter(|given| !given.is_done).map(|given| given.order);

    let player = &game.players[index];
    let takes_restart = game.restart().filter(|restart| restart.taker == index);
    let for_restart = takes_restart.map(|restart| game.taker_position(restart));
    // He closes on the carrier for a slide, since an order given out of range would otherwise seem to be ignored.
    let wants_to_slide = matches!(order, Some(Order::Slide)) && game.carrier_against(player).is_some();
    let for_slide = wants_to_slide.then_some(game.ball.at.xy());
    let destination = for_restart.or(for_slide).or(human.destination).unwrap_or(player.at);
    let pace = if human.is_sprinting || wants_to_slide { 1.0 } else { RUNNING_PACE };
    let effort = run_towards(player, game.legal_position(player, destination), pace, 3.0);
    let header = match order {
        Some(Order::KickAt(point)) if is_at_goal(player, point) => Header::AtGoal,
        Some(Order::KickAt(point)) => Header::To(receiver_at(&game, player, point)),
        _ => Header::LetItDrop,
    };
    let has_ball = game.has_ball(player);
    let can_move = game.now >= human.next_move.max(player.stumbles_until);
    let can_reach = |challenge: Challenge| {
        can_move
            && game.carrier_against(player).is_some()
            && player.at.distance(game.ball.at.xy()) < challenge.range()
    };

    match order {
        Some(Order::KickAt(point)) if has_ball => {
            human.finish_order();
            kick_towards(&mut game, index, point);
        }
        Some(Order::Feint) if has_ball && can_move && game.is_open() => {
            human.make_move(game.now);
            game.feint(index);
        }
        Some(Order::Slide) if can_reach(Challenge::Sliding) => {
            human.make_move(game.now);
            game.tackle(index, Challenge::Sliding);
        }
        _ if can_reach(Challenge::Standing) => {
            human.make_move(game.now);
            game.tackle(index, Challenge::Standing);
        }
        _ => {}
    }
    let player = &mut game.players[index];
    player.effort = Effort { stance: Stance::Reaching, ..effort };
    player.header = header;
}

impl HumanPlayer {
    fn finish_order(&mut self) {
        if let Some(given) = &mut self.given {
            given.is_done = true;
        }
    }

    fn make_move(&mut self, now: f32) {
        self.finish_order();
        self.next_move = now + SECONDS_BETWEEN_MOVES;
    }
}

fn is_at_goal(player: &Player, point: Vec2) -> bool {
    point.distance(GOAL * player.side()) < SHOOTING_METRES
}

/// Returns the team-mate who is nearest to a point.
fn receiver_at(game: &Match, player: &Player, point: Vec2) -> usize {
    least_by(game.mates(player), |mate| mate.at.distance(point)).map_or(player.index, |mate| mate.index)
}

/// Shoots if `point` is near the goal, crosses if it is in the box and he is wide of that, and otherwise passes.
fn kick_towards(game: &mut Match, index: usize, point: Vec2) {
    let player = &game.players[index];
    let can_shoot = !game.is_throw_in() && !game.is_restart(RestartKind::Corner);
    if game.is_restart(RestartKind::Penalty) || (can_shoot && is_at_goal(player, point)) {
        game.shoot(index);
        return;
    }
    let delivery = if pitch::is_in_own_box(-point * player.side()) && player.at.y.abs() > pitch::BOX.y {
        Delivery::Cross
    } else if point.distance(player.at) > LOFTED_METRES {
        Delivery::Lofted
    } else {
        Delivery::ToFeet
    };
    let point = if game.is_throw_in() { player.at.move_towards(point, LOFTED_METRES) } else { point };
    game.pass(index, receiver_at(game, player, point), point, delivery);
}
