//! The few things that a footballer's body can do. Trees put them together, and aim them.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    contact::TACKLING_RANGE,
    options::point_of,
    pitch::{self, GOAL},
    places::Place,
    player::{Effort, Player, Stance},
    state::Match,
};

/// From deciding on a kick to the ball leaving, once he faces the right way.
const WIND_UP: f32 = 0.2;
const FEINT_SECONDS: f32 = 0.35;
/// Nearer than this to a place, he does not trouble to move.
const NEAR_ENOUGH: f32 = 0.5;

#[derive(Component, Clone, Copy)]
pub struct Shirt(pub usize);

/// `run`
#[derive(Component, Reflect)]
pub struct RunTo {
    to: Place,
    /// The most of his top speed that he uses.
    #[reflect(@0.0..=1.0)]
    pace: f32,
    /// His speed for each metre that is left, so that he eases up as he gets there.
    #[reflect(@0.0..)]
    urgency: f32,
    stance: Stance,
    /// It succeeds after this long, and otherwise never ends.
    #[reflect(@0.0..)]
    seconds: Option<f32>,
}

impl Default for RunTo {
    fn default() -> Self {
        Self { to: Place::Station, pace: 0.6, urgency: 0.6, stance: Stance::Running, seconds: None }
    }
}

#[derive(Clone, Copy, Default, Reflect)]
enum Way {
    /// The node's target.
    #[default]
    Target,
    /// Round the nearest opponent, towards goal.
    PastTheMan,
    AwayFromTheMan,
}

/// `dribble`
#[derive(Component, Reflect)]
pub struct Dribble {
    way: Way,
    #[reflect(@0.0..=1.0)]
    pace: f32,
    stance: Stance,
    #[reflect(@0.0..)]
    seconds: f32,
}

impl Default for Dribble {
    fn default() -> Self {
        Self { way: Way::Target, pace: 0.6, stance: Stance::Running, seconds: 0.5 }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Reflect)]
enum Strike {
    /// The node's target.
    #[default]
    Pass,
    Shot,
    Clearance,
}

/// `kick`
#[derive(Component, Reflect, Default)]
pub struct Kick {
    strike: Strike,
}

/// `tackle`: closes on the ball and goes for it, once.
#[derive(Component, Reflect, Default)]
pub struct Tackle;

/// `feint`
#[derive(Component, Reflect, Default)]
pub struct Feint;

pub fn register(app: &mut App) {
    app.add_action::<RunTo>("run")
        .add_action::<Dribble>("dribble")
        .add_action::<Kick>("kick")
        .add_action::<Tackle>("tackle")
        .add_action::<Feint>("feint");
}

pub fn towards(player: &Player, aim: Vec2, pace: f32, urgency: f32) -> Effort {
    let way = aim - player.at;
    let speed = ((way.length() - NEAR_ENOUGH).max(0.0) * urgency).min(pace * player.skills.top_speed);
    Effort { velocity: way.normalize_or_zero() * speed, aim: Some(aim), ..default() }
}

pub fn run(mut game: ResMut<Match>, mut runners: Query<(&Shirt, &RunTo, &mut Run<RunTo>)>) {
    for (Shirt(index), action, mut run) in &mut runners {
        let player = &game.players[*index];
        let target = run.target().filter(|_| action.to == Place::Target);
        let man = target.and_then(Target::entity).and_then(|man| game.player_of(man));
        let aim = man
            .map(|man| game.goal_side_of(player, man))
            .or(target.and_then(point_of))
            .unwrap_or_else(|| game.place(player, action.to));
        let mut effort = towards(player, game.lawful(player, aim), action.pace, action.urgency);
        if action.to == Place::Ball && game.is_free() {
            // He keeps coming to a ball that is slow, or that an opponent might nick.
            let is_urgent = game.ball.velocity.length() < 4.0 || game.lead_to_ball(player) < 0.6;
            let needed = player.at.distance(aim) / (player.meeting.seconds - 0.25).max(0.15);
            effort.velocity =
                (aim - player.at).normalize_or_zero() * if is_urgent { needed.max(5.0) } else { needed };
        }
        game.players[*index].effort =
            Effort { stance: action.stance, mark: man.map(|man| man.index), ..effort };
        if action.seconds.is_some_and(|seconds| run.has_lasted(seconds)) {
            run.succeed();
        }
    }
}

pub fn dribble(mut game: ResMut<Match>, mut carriers: Query<(&Shirt, &Dribble, &mut Run<Dribble>)>) {
    for (Shirt(index), action, mut run) in &mut carriers {
        let player = &game.players[*index];
        let man = game.nearest_opponent(player, player.at).at - player.at;
        let ahead = (GOAL * player.side() - player.at).normalize_or_zero();
        let aim = match action.way {
            Way::Target => run.target().and_then(point_of),
            Way::PastTheMan => Some(
                player.at
                    + (ahead
                        - ahead.perp()
                            * 0.8f32.copysign(ahead.perp_dot(man))
                            * f32::from(man.dot(ahead) > 0.0))
                        * 8.0,
            ),
            Way::AwayFromTheMan => Some(player.at - man.normalize_or_zero() * 5.0),
        };
        match aim.filter(|_| game.owner == Some(*index)) {
            Some(aim) => {
                game.players[*index].effort = Effort {
                    stance: action.stance,
                    ..towards(player, pitch::keep_inside(aim, 1.5), action.pace, 2.0)
                };
                if run.has_lasted(action.seconds) {
                    run.succeed();
                }
            }
            None => run.fail(),
        }
    }
}

pub fn kick(mut game: ResMut<Match>, mut kickers: Query<(&Shirt, &Kick, &mut Run<Kick>)>) {
    for (Shirt(index), action, mut run) in &mut kickers {
        let player = &game.players[*index];
        let pass = run
            .target()
            .and_then(|target| game.pass_of(target))
            .map(|(mate, delivery)| (mate.index, game.meeting_point(mate, delivery), delivery));
        let aim = match action.strike {
            Strike::Pass => pass.map(|(_, point, _)| point),
            Strike::Shot => Some(GOAL * player.side()),
            Strike::Clearance => Some(player.at + game.clearance(*index)),
        };
        let Some(aim) = aim.filter(|_| game.owner == Some(*index)) else {
            run.fail();
            continue;
        };
        let way = (aim - player.at).normalize_or_zero();
        if !(run.has_lasted(WIND_UP) && player.facing.dot(way) > 0.2) {
            game.players[*index].effort =
                Effort { velocity: player.velocity * 0.8, facing: Some(way), aim: Some(aim), ..default() };
            continue;
        }
        match (action.strike, pass) {
            (Strike::Pass, Some((mate, point, delivery))) => game.pass(*index, mate, point, delivery),
            (Strike::Shot, _) => game.shoot(*index),
            _ => game.clear(*index),
        }
        run.succeed();
    }
}

pub fn tackle(mut game: ResMut<Match>, mut tacklers: Query<(&Shirt, &mut Run<Tackle>)>) {
    let mut nearest: Option<(f32, usize, Mut<Run<Tackle>>)> = None;
    for (Shirt(index), mut run) in &mut tacklers {
        let player = &game.players[*index];
        let Some(carrier) = game.carrier().filter(|carrier| carrier.team != player.team && game.is_open())
        else {
            run.fail();
            continue;
        };
        let distance = player.at.distance(game.ball.at.xy());
        let is_steady = game.now >= player.stumbles_until;
        game.players[*index].effort = Effort {
            stance: Stance::Reaching,
            ..towards(player, game.ball.at.xy() + carrier.velocity * 0.3, 1.0, 5.0)
        };
        // Of two who get there together the nearer goes in, whatever the order of the query.
        if is_steady && distance < nearest.as_ref().map_or(TACKLING_RANGE, |(least, ..)| *least) {
            nearest = Some((distance, *index, run));
        }
    }
    if let Some((_, index, mut run)) = nearest {
        if game.tackle(index) { run.succeed() } else { run.fail() }
    }
}

pub fn feint(mut game: ResMut<Match>, mut feinters: Query<(&Shirt, &mut Run<Feint>)>) {
    for (Shirt(index), mut run) in &mut feinters {
        if game.owner != Some(*index) {
            run.fail();
        } else if run.has_lasted(FEINT_SECONDS) {
            game.feint(*index);
            run.succeed();
        }
        game.players[*index].effort =
            Effort { velocity: game.players[*index].velocity * 0.8, stance: Stance::Dodging, ..default() };
    }
}
