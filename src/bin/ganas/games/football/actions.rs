//! A footballer's actions. Trees combine them and choose their targets.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    contact::{Challenge, Header},
    options::point_of,
    pitch::{self, GOAL},
    places::Place,
    player::{Effort, Player, Stance},
    state::{Match, RestartKind},
};

/// A kick takes at least this long, and longer if the player has to turn first.
const WIND_UP_SECONDS: f32 = 0.3;
/// A shot needs a longer backswing, which gives defenders time to get in its way.
const SHOT_WIND_UP_SECONDS: f32 = 0.45;
const FEINT_SECONDS: f32 = 0.35;
/// A player this near to a place has arrived.
const ARRIVED_METRES: f32 = 0.5;

/// Links a bot to its entry in the match's list of players.
#[derive(Component, Clone, Copy)]
pub struct Shirt(pub usize);

/// The action `run`: goes to a place, and follows it as it moves.
#[derive(Component, Reflect)]
pub struct RunTo {
    to: Place,
    /// The largest share of his top speed that he uses.
    #[reflect(@0.0..=1.0)]
    pace: f32,
    /// His speed for each metre that is left, so that he eases up as he gets there.
    #[reflect(@0.0..)]
    urgency: f32,
    stance: Stance,
    /// How far short of the place he stops, towards his own goal line, to leave room for a run.
    #[reflect(@0.0..)]
    short_by: f32,
    /// It succeeds after this long, and otherwise never ends.
    #[reflect(@0.0..)]
    seconds: Option<f32>,
}

impl Default for RunTo {
    fn default() -> Self {
        Self {
            to: Place::Station,
            pace: 0.6,
            urgency: 0.6,
            stance: Stance::Running,
            short_by: 0.0,
            seconds: None,
        }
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

/// The action `dribble`: runs with the ball for some seconds.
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

/// The action `kick`: turns to the target, and passes, shoots or clears.
#[derive(Component, Reflect, Default)]
pub struct Kick {
    strike: Strike,
}

/// The action `tackle`: closes on the ball and goes for it, once.
#[derive(Component, Reflect, Default)]
pub struct Tackle {
    slide: bool,
}

#[derive(Clone, Copy, Default, Reflect)]
enum HeaderAim {
    #[default]
    Away,
    Goal,
    /// The team-mate who is the node's target.
    Target,
    /// He lets the ball drop to his chest or foot.
    Nowhere,
}

/// The action `head`: says what he will do with a ball at head height. It belongs in a layer, and never ends.
#[derive(Component, Reflect, Default)]
pub struct Head {
    to: HeaderAim,
}

/// The action `limit_pace`: caps the pace of whatever else he does. It belongs in a layer, and never ends.
#[derive(Component, Reflect)]
pub struct LimitPace {
    #[reflect(@0.0..=1.0)]
    pace: f32,
}

impl Default for LimitPace {
    fn default() -> Self {
        Self { pace: 1.0 }
    }
}

/// The action `feint`: tries to put the nearest opponent off balance.
#[derive(Component, Reflect, Default)]
pub struct Feint;

pub fn register(app: &mut App) {
    app.add_action::<RunTo>("run")
        .add_action::<Dribble>("dribble")
        .add_action::<Kick>("kick")
        .add_action::<Tackle>("tackle")
        .add_action::<Feint>("feint")
        .add_action::<Head>("head")
        .add_action::<LimitPace>("limit_pace");
}

pub fn limit_pace(mut game: ResMut<Match>, players: Query<(&Shirt, Option<&LimitPace>)>) {
    for (&Shirt(index), limit) in &players {
        game.players[index].pace_limit = limit.map_or(1.0, |limit| limit.pace);
    }
}

pub fn head(mut game: ResMut<Match>, players: Query<(&Shirt, &Bot, Option<(&Head, &Run<Head>)>)>) {
    for (&Shirt(index), bot, action) in &players {
        // A brain with no layers cannot say that it wants to control a pass, and would head every one away.
        let receives_unasked = game.was_kicked_by(game.players[index].team) && bot.nodes().nth(1).is_none();
        let otherwise = if receives_unasked { Header::LetItDrop } else { Header::Away };
        let header = action.map_or(otherwise, |(action, run)| match action.to {
            HeaderAim::Away => Header::Away,
            HeaderAim::Goal => Header::AtGoal,
            HeaderAim::Nowhere => Header::LetItDrop,
            HeaderAim::Target => {
                let mate = run.target().and_then(Target::entity).and_then(|entity| game.player_of(entity));
                mate.map_or(Header::Away, |mate| Header::To(mate.index))
            }
        });
        game.players[index].header = header;
    }
}

/// Returns the intent to run to a point, slowing down on arrival.
pub fn run_towards(player: &Player, aim: Vec2, pace: f32, urgency: f32) -> Effort {
    let offset = aim - player.at;
    let metres_left = (offset.length() - ARRIVED_METRES).max(0.0);
    let speed = (metres_left * urgency).min(pace * player.top_speed());
    Effort { velocity: offset.normalize_or_zero() * speed, aim: Some(aim), ..default() }
}

pub fn run(mut game: ResMut<Match>, mut runners: Query<(&Shirt, &RunTo, &mut Run<RunTo>)>) {
    for (&Shirt(index), action, mut run) in &mut runners {
        let player = &game.players[index];
        let target = run.target().filter(|_| action.to == Place::Target);
        let opponent = target.and_then(Target::entity).and_then(|entity| game.player_of(entity));
        let shortfall = Vec2::X * player.side() * action.short_by;
        let aim = match opponent {
            Some(opponent) => game.goal_side_of(player, opponent) - shortfall,
            None => match target.and_then(point_of) {
                Some(point) => game.onside_on_pitch(player, (point - shortfall) * player.side()),
                None => game.position_of(player, action.to) - shortfall,
            },
        };
        let aim = if target.is_some() { game.on_the_line(player, aim) } else { aim };

        let mut effort = run_towards(player, game.legal_position(player, aim), action.pace, action.urgency);
        effort.stance = action.stance;
        effort.mark = opponent.map(|opponent| opponent.index);
        if action.to == Place::Ball && game.is_free() {
            effort.velocity = velocity_to_intercept(&game, player, aim);
        }
        game.players[index].effort = effort;

        if action.seconds.is_some_and(|seconds| run.has_lasted(seconds)) {
            run.succeed();
        }
    }
}

/// Returns the velocity that gets a player to the point where he meets a free ball, just before the ball does.
fn velocity_to_intercept(game: &Match, player: &Player, point: Vec2) -> Vec2 {
    let needed_speed = player.at.distance(point) / (player.meeting.seconds - 0.25).max(0.15);
    // He does not wait for a ball that is slow, or that an opponent might reach first.
    let is_urgent = game.ball.velocity.length() < 4.0 || game.lead_to_ball(player) < 0.6;
    let speed = if is_urgent { needed_speed.max(5.0) } else { needed_speed };
    (point - player.at).normalize_or_zero() * speed
}

pub fn dribble(mut game: ResMut<Match>, mut carriers: Query<(&Shirt, &Dribble, &mut Run<Dribble>)>) {
    for (&Shirt(index), action, mut run) in &mut carriers {
        let player = &game.players[index];
        let to_opponent = game.nearest_opponent(player, player.at).at - player.at;
        let aim = match action.way {
            Way::Target => run.target().and_then(point_of),
            Way::PastTheMan => Some(point_past_opponent(player, to_opponent)),
            Way::AwayFromTheMan => Some(player.at - to_opponent.normalize_or_zero() * 5.0),
        };
        let Some(aim) = aim.filter(|_| game.has_ball(player)) else {
            run.fail();
            continue;
        };

        let effort = run_towards(player, pitch::keep_inside(aim, 1.5), action.pace, 2.0);
        game.players[index].effort = Effort { stance: action.stance, ..effort };
        if run.has_lasted(action.seconds) {
            run.succeed();
        }
    }
}

/// Returns a point towards the goal, swerving round the opponent if he is in front.
fn point_past_opponent(player: &Player, to_opponent: Vec2) -> Vec2 {
    let ahead = (GOAL * player.side() - player.at).normalize_or_zero();
    let is_in_front = to_opponent.dot(ahead) > 0.0;
    let towards_his_side = ahead.perp() * 0.8f32.copysign(ahead.perp_dot(to_opponent));
    player.at + (ahead - towards_his_side * f32::from(is_in_front)) * 8.0
}

pub fn kick(mut game: ResMut<Match>, mut kickers: Query<(&Shirt, &Kick, &mut Run<Kick>)>) {
    for (&Shirt(index), action, mut run) in &mut kickers {
        let player = &game.players[index];
        let pass = run.target().and_then(|target| game.pass_of(target));
        // A brain that knows nothing of penalties still takes them.
        let strike = if game.is_restart(RestartKind::Penalty) { Strike::Shot } else { action.strike };
        let aim = match strike {
            Strike::Pass => pass.map(|(mate, delivery)| game.pass_destination(mate, delivery)),
            Strike::Shot => Some(GOAL * player.side()),
            Strike::Clearance => Some(player.at + game.clearance_offset(index)),
        };
        let Some(aim) = aim.filter(|_| game.has_ball(player)) else {
            run.fail();
            continue;
        };

        let direction = (aim - player.at).normalize_or_zero();
        let wind_up = if strike == Strike::Shot { SHOT_WIND_UP_SECONDS } else { WIND_UP_SECONDS };
        let is_wound_up = game.has_run_up() || run.has_lasted(wind_up);
        let is_ready = is_wound_up && player.facing.dot(direction) > 0.2;
        if !is_ready {
            let velocity = player.velocity * 0.8;
            game.players[index].effort =
                Effort { velocity, facing: Some(direction), aim: Some(aim), ..default() };
            continue;
        }
        match (strike, pass) {
            (Strike::Pass, Some((&Player { index: receiver, .. }, delivery))) => {
                game.pass(index, receiver, aim, delivery)
            }
            (Strike::Shot, _) => {
                game.shoot(index);
                game.shot_chosen_at = game.now - run.elapsed().as_secs_f32();
            }
            _ => game.clear(index),
        }
        run.succeed();
    }
}

pub fn tackle(mut game: ResMut<Match>, mut tacklers: Query<(&Shirt, &Tackle, &mut Run<Tackle>)>) {
    // Of two players in range only the nearer tackles, so that the order of the query does not matter.
    let mut nearest = None;
    let mut nearest_distance = f32::MAX;
    for (&Shirt(index), action, mut run) in &mut tacklers {
        let player = &game.players[index];
        let Some(carrier) = game.carrier_against(player) else {
            run.fail();
            continue;
        };
        let challenge = if action.slide { Challenge::Sliding } else { Challenge::Standing };
        let ball = game.ball.at.xy();
        let distance = player.at.distance(ball);
        if game.now >= player.stumbles_until && distance < challenge.range().min(nearest_distance) {
            nearest = Some((index, challenge, run));
            nearest_distance = distance;
        }
        let effort = run_towards(player, ball + carrier.velocity * 0.3, 1.0, 5.0);
        game.players[index].effort = Effort { stance: Stance::Reaching, ..effort };
    }
    if let Some((index, challenge, mut run)) = nearest {
        if game.tackle(index, challenge) { run.succeed() } else { run.fail() }
    }
}

pub fn feint(mut game: ResMut<Match>, mut feinters: Query<(&Shirt, &mut Run<Feint>)>) {
    for (&Shirt(index), mut run) in &mut feinters {
        if game.owner != Some(index) {
            run.fail();
        } else if run.has_lasted(FEINT_SECONDS) {
            game.feint(index);
            run.succeed();
        }
        let player = &mut game.players[index];
        player.effort = Effort { velocity: player.velocity * 0.8, stance: Stance::Dodging, ..default() };
    }
}
