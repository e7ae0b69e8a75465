//! A pass is agreed on the team's blackboard, so that its receiver goes to meet it and nobody else does.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    FootballRun,
    state::{Match, Purpose},
};

pub const RECEIVER: &str = "receiver";
pub const PASSER: &str = "passer";
/// A pass has gone astray when a team-mate would get to it this many seconds before its receiver.
const ASTRAY: f32 = 1.2;

/// The pass that is noted, from and to.
#[derive(Resource, Default)]
pub struct Agreed(Option<[usize; 2]>);

pub fn note_passes(
    mut game: ResMut<Match>,
    lineup: Res<FootballRun>,
    mut blackboards: ResMut<GroupBlackboards>,
    mut agreed: ResMut<Agreed>,
) {
    let under_way = game.flight.and_then(|flight| {
        let Purpose::Pass { to } = flight.purpose else { return None };
        let receiver = &game.players[to];
        let first = game.outlooks[game.players[to].team].first_to_ball;
        let is_astray =
            first != flight.by && receiver.meeting.seconds > game.players[first].meeting.seconds + ASTRAY;
        (!is_astray).then_some([flight.by, to])
    });
    if std::mem::replace(&mut agreed.0, under_way) == under_way {
        return;
    }
    for group in &lineup.groups {
        [RECEIVER, PASSER].into_iter().for_each(|note| _ = blackboards.get_mut(group).remove(note));
    }
    if let Some([passer, receiver]) = under_way {
        let notes = blackboards.get_mut(&lineup.groups[game.players[passer].team]);
        notes.set(PASSER, game.players[passer].entity);
        notes.set(RECEIVER, game.players[receiver].entity);
        game.alert(receiver);
    }
}
