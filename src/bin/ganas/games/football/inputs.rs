//! The inputs and target finders that football offers to brains. `docs/football.md` says what each means.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    agreement::{PASSER, RECEIVER},
    ball::GRAVITY,
    contact::{CHEST_HEIGHT, Challenge},
    kick::Delivery,
    options::point_of,
    pitch::{self, GOAL},
    player::Player,
    state::{Match, Purpose, RestartKind},
};

type PlayerInput = fn(&Match, &Player) -> f32;
type TargetInput = fn(&Match, &Player, Target) -> Option<f32>;
type TargetFinder = fn(&Match, &Player) -> Vec<Target>;

/// Players within this distance count towards `outnumbered`.
const NEARBY_METRES: f32 = 10.0;
/// `tackle_distance` has this value when there is nobody to tackle.
const OUT_OF_REACH: f32 = 99.0;
/// `seconds_since_won` has this value after a restart.
const LONG_AGO: f32 = 99.0;

const PLAYER_INPUTS: &[(&str, PlayerInput)] = &[
    ("has_ball", |game, player| game.has_ball(player).into()),
    ("team_has_ball", |game, player| game.team_has_ball(player).into()),
    ("ball_is_open", |game, _| game.is_open().into()),
    ("ball_is_dead", |game, _| game.restart().is_some().into()),
    ("ball_in_hands", |game, _| game.is_in_hands.into()),
    ("ball_is_loose", ball_is_loose),
    ("takes_restart", |game, player| {
        game.restart().is_some_and(|restart| restart.taker == player.index).into()
    }),
    ("shot_coming", |game, player| (game.is_shot_in_flight() && !game.was_kicked_by(player.team)).into()),
    ("first_to_ball", first_to_ball),
    ("ball_lead", Match::lead_to_ball),
    ("nearest_to_ball", nearest_to_ball),
    ("ball_distance", |game, player| player.at.distance(game.play)),
    ("ball_x", |game, player| game.play.x * player.side()),
    ("ball_width", |game, _| game.play.y.abs()),
    ("ball_from_region", ball_from_region),
    ("ahead_of_ball", |game, player| (player.at.x - game.play.x) * player.side()),
    ("station_distance", |game, player| player.at.distance(game.station(player))),
    ("forwardness", |_, player| player.post.offset.x),
    ("wideness", |_, player| player.post.offset.y.abs()),
    ("space", |game, player| game.space_at(player, player.at)),
    ("room_ahead", room_ahead),
    ("seconds_on_ball", |game, _| game.owner.map_or(0.0, |_| game.now - game.owned_since)),
    ("shot_chance", |game, player| if game.has_ball(player) { game.shot_chance(player) } else { 0.0 }),
    ("outnumbered", outnumbered),
    ("carrier_space", carrier_space),
    ("carrier_drive", |game, _| game.carrier().map_or(0.0, |carrier| carrier.velocity.x * carrier.side())),
    ("tackle_distance", tackle_distance),
    ("danger", |game, player| pitch::threat(-game.play * player.side())),
    ("seconds_since_beaten", |game, player| game.now - player.beaten_at),
    ("seconds_since_won", |game, _| game.won_at.map_or(LONG_AGO, |won_at| game.now - won_at)),
    ("defenders_behind_ball", defenders_behind_ball),
    ("mentality", |game, player| game.plans[player.team].mentality()),
    ("energy", |_, player| player.fitness.energy),
    ("breath", |_, player| player.fitness.breath),
    ("is_booked", |_, player| player.card.is_some().into()),
    ("heading_skill", |_, player| player.skills.heading),
    ("tackle_chance", |game, player| {
        game.carrier_against(player).map_or(0.0, |carrier| game.tackle_chance(player, carrier))
    }),
    ("foul_chance", foul_chance),
    ("ball_is_lofted", ball_is_lofted),
    ("header_chance", |_, player| pitch::shot_chance(player.meeting.at * player.side())),
    ("header_space", |game, player| game.space_at(player, player.meeting.at)),
    ("set_piece", |game, player| match game.set_piece_team() {
        None => 0.0,
        Some(team) if team == player.team => 1.0,
        Some(_) => -1.0,
    }),
    ("is_penalty", |game, _| game.is_restart(RestartKind::Penalty).into()),
    ("is_corner", |game, _| game.is_restart(RestartKind::Corner).into()),
    ("is_kick_off", |game, _| game.is_restart(RestartKind::KickOff).into()),
    ("routine", |game, _| game.routine),
    ("has_just_scored", |game, player| game.may_celebrate(player).into()),
    ("awaits_whistle", |game, _| game.restart().is_some_and(|restart| !restart.is_whistled).into()),
    ("is_encroaching", |game, player| f32::from(game.is_encroaching(player))),
    ("free_kick_chance", free_kick_chance),
    ("wall_turn", |game, player| game.wall_turn(player).unwrap_or(0) as f32),
];

const TARGET_INPUTS: &[(&str, TargetInput)] = &[
    ("pass_chance", pass_chance),
    ("pass_length", |_, passer, target| Some(point_of(target)?.distance(passer.at))),
    ("pass_progress", |_, passer, target| progress_to(passer, target)),
    ("pass_retreat", |_, passer, target| Some((-progress_to(passer, target)?).max(0.0))),
    ("pass_threat", |_, passer, target| Some(pitch::threat(point_of(target)? * passer.side()))),
    ("pass_risk", pass_risk),
    ("pass_space", |game, passer, target| Some(game.space_at(passer, point_of(target)?))),
    ("pass_is_return", pass_is_return),
    ("way_room", way_room),
    ("way_progress", |_, carrier, target| progress_to(carrier, target)),
    ("spot_lane", spot_lane),
    ("spot_space", spot_space),
    ("spot_offside", |game, player, target| {
        Some(point_of(target)?.x * player.side() - game.outlooks[player.team].offside_line)
    }),
    ("man_distance", man_distance),
    ("man_threat", |game, _, target| Some(pitch::threat(game.player_of(target.entity()?)?.place()))),
    ("man_is_taken", man_is_taken),
    ("cross_threat", |_, passer, target| Some(pitch::shot_chance(point_of(target)? * passer.side()))),
    ("cross_space", |game, passer, target| Some(game.space_at(passer, point_of(target)?))),
    ("cross_heading", |game, _, target| Some(game.pass_of(target)?.0.skills.heading)),
    ("cross_side", side_of_goal),
    ("mate_space", |game, player, target| Some(game.space_at(player, game.player_of(target.entity()?)?.at))),
    ("mate_progress", |game, player, target| {
        Some(pitch::progress(player.meeting.at * player.side(), game.player_of(target.entity()?)?.place()))
    }),
    ("threat_heading", |game, _, target| Some(game.player_of(target.entity()?)?.skills.heading)),
    ("place_depth", |_, player, target| Some(GOAL.x - point_of(target)?.x * player.side())),
    ("place_side", side_of_goal),
];

const TARGET_FINDERS: &[(&str, TargetFinder)] = &[
    ("passes", Match::pass_options),
    ("ways", Match::dribble_options),
    ("spots", Match::support_options),
    ("men", Match::marking_options),
    ("crosses", Match::cross_options),
    ("mates", Match::heading_options),
    ("threats", Match::threats),
    ("station", Match::own_station),
];

pub fn register(app: &mut App) {
    for &(name, read) in PLAYER_INPUTS {
        app.add_input(name, move |In(bot): In<Entity>, game: Res<Match>| {
            Some(read(&game, game.player_of(bot)?))
        });
    }
    for &(name, read) in TARGET_INPUTS {
        app.add_input(name, move |In((bot, target)): In<(Entity, Target)>, game: Res<Match>| {
            read(&game, game.player_of(bot)?, target)
        });
    }
    for &(name, find) in TARGET_FINDERS {
        app.add_target_finder(name, move |In(bot): In<Entity>, game: Res<Match>| {
            game.player_of(bot).map(|player| find(&game, player)).unwrap_or_default()
        });
    }
    app.add_input("part_in_pass", part_in_pass).reserve_targets("threats");
}

/// Returns how many of the defending team's outfield players are between the ball and their goal line.
fn defenders_behind_ball(game: &Match, player: &Player) -> f32 {
    let defending = 1 - game.possession.unwrap_or(player.team);
    let is_behind = |other: &&Player| !other.is_keeper && (other.at.x - game.play.x) * other.side() < 0.0;
    game.team(defending).filter(is_behind).count() as f32
}

/// Returns the chance that a standing tackle from here ends in a foul.
fn foul_chance(game: &Match, player: &Player) -> f32 {
    let Some(carrier) = game.carrier_against(player) else { return 0.0 };
    (1.0 - game.tackle_chance(player, carrier)) * game.foul_chance(player, carrier, Challenge::Standing)
}

/// Returns 1 if the ball is free, and is above chest height or rising fast enough to get there.
fn ball_is_lofted(game: &Match, _: &Player) -> f32 {
    let rise = game.ball.velocity.z.max(0.0);
    let peak = game.ball.at.z + rise * rise / (2.0 * GRAVITY);
    f32::from(game.is_free() && peak > CHEST_HEIGHT)
}

/// Returns the chance of a real shot from the spot of a direct free kick, for the goal that it is aimed at.
fn free_kick_chance(game: &Match, _: &Player) -> f32 {
    let free_kick = game.restart().filter(|restart| restart.kind == RestartKind::FreeKick);
    free_kick.map_or(0.0, |restart| pitch::shot_chance(restart.spot * game.players[restart.taker].side()))
}

/// Returns the metres from the middle of the pitch towards the side that the ball is played from.
fn side_of_goal(game: &Match, _: &Player, target: Target) -> Option<f32> {
    let from = game.flight.map_or(game.ball.at.xy(), |flight| flight.from);
    Some(point_of(target)?.y * from.y.signum())
}

fn ball_is_loose(game: &Match, _: &Player) -> f32 {
    let is_aimless = game.flight.is_none_or(|flight| flight.purpose == Purpose::Clearance);
    f32::from(game.is_free() && is_aimless)
}

fn first_to_ball(game: &Match, player: &Player) -> f32 {
    f32::from(game.is_free() && game.outlooks[player.team].first_to_ball == player.index)
}

/// Returns 1 for the team's nearest player to the play, 2 for the next, and 3 for the rest.
fn nearest_to_ball(game: &Match, player: &Player) -> f32 {
    let nearest = game.outlooks[player.team].nearest;
    let rank = nearest.iter().position(|index| *index == player.index).unwrap_or(nearest.len());
    rank as f32 + 1.0
}

fn ball_from_region(game: &Match, player: &Player) -> f32 {
    let ball = game.play * player.side();
    let region = player.post.region;
    ball.distance(ball.clamp(region.min, region.max))
}

fn room_ahead(game: &Match, player: &Player) -> f32 {
    let towards_goal = (GOAL * player.side() - player.at).normalize_or(Vec2::X);
    game.room_along(player, towards_goal)
}

fn outnumbered(game: &Match, player: &Player) -> f32 {
    let is_near = |other: &&Player| other.at.distance_squared(player.at) < NEARBY_METRES * NEARBY_METRES;
    let count_near = |team: usize| game.team(team).filter(is_near).count() as f32;
    count_near(1 - player.team) - count_near(player.team)
}

fn carrier_space(game: &Match, player: &Player) -> f32 {
    let team = game.possession.unwrap_or(player.team);
    // Any player of that team will do, since they all have the same opponents.
    game.space_at(game.keeper(team), game.play)
}

fn tackle_distance(game: &Match, player: &Player) -> f32 {
    game.carrier_against(player).map_or(OUT_OF_REACH, |_| player.at.distance(game.ball.at.xy()))
}

fn progress_to(player: &Player, target: Target) -> Option<f32> {
    Some(pitch::progress(player.place(), point_of(target)? * player.side()))
}

fn pass_chance(game: &Match, passer: &Player, target: Target) -> Option<f32> {
    let (mate, delivery) = game.pass_of(target)?;
    Some(game.pass_chance(passer, mate, point_of(target)?, delivery))
}

/// Returns the threat that the opponents would have if they cut the pass out halfway.
fn pass_risk(_: &Match, passer: &Player, target: Target) -> Option<f32> {
    let halfway = point_of(target)?.midpoint(passer.at);
    Some(pitch::threat(-halfway * passer.side()))
}

fn pass_is_return(game: &Match, _: &Player, target: Target) -> Option<f32> {
    let (mate, _) = game.pass_of(target)?;
    Some(f32::from(game.last_passer == Some(mate.index)))
}

fn way_room(game: &Match, carrier: &Player, target: Target) -> Option<f32> {
    let direction = (point_of(target)? - carrier.at).normalize_or_zero();
    Some(game.room_along(carrier, direction))
}

fn spot_lane(game: &Match, player: &Player, target: Target) -> Option<f32> {
    Some(game.lane_margin(player, game.play, point_of(target)?, Delivery::ToFeet.arrival_speed()))
}

/// Returns the distance from a spot to the nearest opponent, or to where a team-mate is going if that is nearer.
fn spot_space(game: &Match, player: &Player, target: Target) -> Option<f32> {
    let spot = point_of(target)?;
    let destinations = game.mates(player).map(|mate| mate.last_effort.aim.unwrap_or(mate.at));
    let from_mates = destinations.map(|at| at.distance_squared(spot)).fold(f32::MAX, f32::min).sqrt();
    Some(game.space_at(player, spot).min(from_mates))
}

fn man_distance(game: &Match, player: &Player, target: Target) -> Option<f32> {
    let opponent = game.player_of(target.entity()?)?;
    Some(opponent.at.distance(game.station(player)))
}

/// Returns 1 if a team-mate is marking the opponent, or is nearer to him when he has the ball.
fn man_is_taken(game: &Match, player: &Player, target: Target) -> Option<f32> {
    let opponent = game.player_of(target.entity()?)?;
    let is_pressed = game.has_ball(opponent) && game.outlooks[player.team].nearest[0] != player.index;
    let is_marked = game.mates(player).any(|mate| mate.last_effort.mark == Some(opponent.index));
    Some(f32::from(is_pressed || is_marked))
}

/// Returns 1 for the receiver of a pass that his team has agreed, -1 for its passer, and -0.5 for the others.
/// It is 0 when no pass is agreed.
fn part_in_pass(
    In(bot): In<Entity>,
    groups: Query<&Group>,
    blackboards: Res<GroupBlackboards>,
) -> Option<f32> {
    let blackboard = blackboards.get(groups.get(bot).ok()?);
    let fact = |name: &str| blackboard?.get(name);
    let part = match fact(RECEIVER) {
        None => 0.0,
        Some(Fact::Entity(receiver)) if receiver == bot => 1.0,
        Some(_) if fact(PASSER) == Some(Fact::Entity(bot)) => -1.0,
        Some(_) => -0.5,
    };
    Some(part)
}
