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
const ASTRAY_SECONDS: f32 = 1.2;

#[derive(Clone, Copy, PartialEq)]
struct Pass {
    passer: usize,
    receiver: usize,
}

/// The pass that is on a team's blackboard.
#[derive(Resource, Clone, Default)]
pub struct Agreed(Option<Pass>);

/// Returns the pass that is under way, unless it has gone astray.
fn current_pass(game: &Match) -> Option<Pass> {
    let flight = game.flight?;
    let Purpose::Pass { to } = flight.purpose else { return None };
    let receiver = &game.players[to];
    let first = &game.players[game.outlooks[receiver.team].first_to_ball];
    let is_astray =
        first.index != flight.by && receiver.meeting.seconds > first.meeting.seconds + ASTRAY_SECONDS;
    (!is_astray).then_some(Pass { passer: flight.by, receiver: to })
}

pub fn note_passes(
    mut game: ResMut<Match>,
    run: Res<FootballRun>,
    mut blackboards: ResMut<GroupBlackboards>,
    mut agreed: ResMut<Agreed>,
) {
    let pass = current_pass(&game);
    if agreed.0 == pass {
        return;
    }
    agreed.0 = pass;

    for group in &run.groups {
        let blackboard = blackboards.get_mut(group);
        blackboard.remove(RECEIVER);
        blackboard.remove(PASSER);
    }
    if let Some(Pass { passer, receiver }) = pass {
        let blackboard = blackboards.get_mut(&run.groups[game.players[passer].team]);
        blackboard.set(PASSER, game.players[passer].entity);
        blackboard.set(RECEIVER, game.players[receiver].entity);
        game.alert(receiver);
    }
}
