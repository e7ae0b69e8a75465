//! The numbers that footballers' brains are offered. `docs/football.md` says what each means.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    agreement::{PASSER, RECEIVER},
    kick::Delivery,
    options::point_of,
    pitch::{self, GOAL},
    player::Player,
    state::{Match, Purpose},
};

type Own = fn(&Match, &Player) -> f32;
type OfTarget = fn(&Match, &Player, Target) -> Option<f32>;

const OWN: [(&str, Own); 28] = [
    ("has_ball", |game, player| (game.owner == Some(player.index)).into()),
    ("team_has_ball", |game, player| (game.possession == Some(player.team)).into()),
    ("ball_is_open", |game, _| game.is_open().into()),
    ("ball_in_hands", |game, _| game.is_in_hands.into()),
    ("ball_is_loose", |game, _| {
        (game.is_free() && game.flight.is_none_or(|flight| flight.purpose == Purpose::Clearance)).into()
    }),
    ("takes_restart", |game, player| {
        game.restart().is_some_and(|restart| restart.taker == player.index).into()
    }),
    ("shot_coming", |game, player| {
        game.flight
            .is_some_and(|flight| {
                matches!(flight.purpose, Purpose::Shot { .. }) && game.players[flight.by].team != player.team
            })
            .into()
    }),
    ("first_to_ball", |game, player| {
        (game.is_free() && game.outlooks[player.team].first_to_ball == player.index).into()
    }),
    ("ball_lead", Match::lead_to_ball),
    ("nearest_to_ball", |game, player| {
        game.outlooks[player.team].nearest.iter().position(|near| *near == player.index).unwrap_or(2) as f32
            + 1.0
    }),
    ("ball_distance", |game, player| player.at.distance(game.play)),
    ("ball_x", |game, player| game.play.x * player.side()),
    ("ball_width", |game, _| game.play.y.abs()),
    ("ball_from_region", |game, player| {
        let ball = game.play * player.side();
        let region = player.post.region;
        ball.distance(ball.clamp(region.min, region.max))
    }),
    ("ahead_of_ball", |game, player| (player.at.x - game.play.x) * player.side()),
    ("station_distance", |game, player| player.at.distance(game.station(player))),
    ("forwardness", |_, player| player.post.offset.x),
    ("wideness", |_, player| player.post.offset.y.abs()),
    ("space", |game, player| game.space_at(player, player.at)),
    ("room_ahead", |game, player| {
        game.room_along(player, (GOAL * player.side() - player.at).normalize_or(Vec2::X))
    }),
    ("seconds_on_ball", |game, _| game.owner.map_or(0.0, |_| game.now - game.owned_since)),
    (
        "shot_chance",
        |game, player| if game.owner == Some(player.index) { game.shot_chance(player) } else { 0.0 },
    ),
    ("outnumbered", |game, player| {
        let near = |team: usize| {
            game.team(team).iter().filter(|other| other.at.distance_squared(player.at) < 100.0).count() as f32
        };
        near(1 - player.team) - near(player.team)
    }),
    ("carrier_space", |game, player| {
        game.space_at(&game.team(game.possession.unwrap_or(player.team))[0], game.play)
    }),
    ("carrier_drive", |game, _| game.carrier().map_or(0.0, |carrier| carrier.velocity.x * carrier.side())),
    ("tackle_distance", |game, player| {
        let is_there_to_take =
            game.is_open() && game.carrier().is_some_and(|carrier| carrier.team != player.team);
        if is_there_to_take { player.at.distance(game.ball.at.xy()) } else { 99.0 }
    }),
    ("danger", |game, player| pitch::threat(-game.play * player.side())),
    ("seconds_since_beaten", |game, player| game.now - player.beaten_at),
];

const OF_TARGETS: [(&str, OfTarget); 15] = [
    ("pass_chance", |game, passer, target| {
        let (mate, delivery) = game.pass_of(target)?;
        Some(game.pass_chance(passer, mate, point_of(target)?, delivery))
    }),
    ("pass_length", |_, passer, target| Some(point_of(target)?.distance(passer.at))),
    ("pass_progress", |_, passer, target| {
        Some(pitch::progress(passer.place(), point_of(target)? * passer.side()))
    }),
    ("pass_retreat", |_, passer, target| {
        Some((-pitch::progress(passer.place(), point_of(target)? * passer.side())).max(0.0))
    }),
    ("pass_threat", |_, passer, target| Some(pitch::threat(point_of(target)? * passer.side()))),
    ("pass_risk", |_, passer, target| {
        Some(pitch::threat(-point_of(target)?.midpoint(passer.at) * passer.side()))
    }),
    ("pass_space", |game, passer, target| Some(game.space_at(passer, point_of(target)?))),
    ("pass_is_return", |game, _, target| {
        Some((game.last_passer == Some(game.pass_of(target)?.0.index)).into())
    }),
    ("way_room", |game, carrier, target| {
        Some(game.room_along(carrier, (point_of(target)? - carrier.at).normalize_or_zero()))
    }),
    ("way_progress", |_, carrier, target| {
        Some(pitch::progress(carrier.place(), point_of(target)? * carrier.side()))
    }),
    ("spot_lane", |game, player, target| {
        Some(game.lane_margin(player, game.play, point_of(target)?, Delivery::ToFeet.arriving_speed()))
    }),
    ("spot_space", |game, player, target| {
        // A team-mate's spot is taken.
        let spot = point_of(target)?;
        let mates =
            game.mates(player).map(|mate| mate.last_effort.aim.unwrap_or(mate.at).distance_squared(spot));
        Some(game.space_at(player, spot).min(mates.fold(f32::MAX, f32::min).sqrt()))
    }),
    ("man_distance", |game, player, target| {
        Some(game.player_of(target.entity()?)?.at.distance(game.station(player)))
    }),
    ("man_threat", |game, _, target| Some(pitch::threat(game.player_of(target.entity()?)?.place()))),
    ("man_is_taken", |game, player, target| {
        let man = game.player_of(target.entity()?)?.index;
        let is_on_the_ball = game.owner == Some(man) && game.outlooks[player.team].nearest[0] != player.index;
        Some((is_on_the_ball || game.mates(player).any(|mate| mate.last_effort.mark == Some(man))).into())
    }),
];

const SETS: [(&str, fn(&Match, &Player) -> Vec<Target>); 4] =
    [("passes", Match::passes), ("ways", Match::ways), ("spots", Match::spots), ("men", Match::men)];

pub fn register(app: &mut App) {
    for (name, read) in OWN {
        app.add_input(name, move |In(bot): In<Entity>, game: Res<Match>| {
            Some(read(&game, game.player_of(bot)?))
        });
    }
    for (name, read) in OF_TARGETS {
        app.add_input(name, move |In((bot, target)): In<(Entity, Target)>, game: Res<Match>| {
            read(&game, game.player_of(bot)?, target)
        });
    }
    for (name, find) in SETS {
        app.add_target_finder(name, move |In(bot): In<Entity>, game: Res<Match>| {
            game.player_of(bot).map(|player| find(&game, player)).unwrap_or_default()
        });
    }
    app.add_input("part_in_pass", part_in_pass);
}

/// 1 for the receiver of a pass that his team has agreed, -1 for its passer, -0.5 for the others, and 0 with none agreed.
fn part_in_pass(
    In(bot): In<Entity>,
    groups: Query<&Group>,
    blackboards: Res<GroupBlackboards>,
) -> Option<f32> {
    let notes = blackboards.get(groups.get(bot).ok()?);
    Some(match [RECEIVER, PASSER].map(|note| notes?.get(note)) {
        [None, _] => 0.0,
        [receiver, _] if receiver == Some(Fact::Entity(bot)) => 1.0,
        [_, passer] if passer == Some(Fact::Entity(bot)) => -1.0,
        _ => -0.5,
    })
}
