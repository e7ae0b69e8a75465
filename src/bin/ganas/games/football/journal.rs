//! What has happened in a match: events for the trace, and each team's figures.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    pitch,
    state::{Flight, Match, Purpose, RestartKind, TEAMS},
};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ShotOutcome {
    Goal,
    Saved,
    Blocked,
    Wide,
}

#[derive(Clone, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Deed {
    Pass { from: [f32; 2], to: [f32; 2], outcome: &'static str },
    Shot { from: [f32; 2], outcome: ShotOutcome },
    Restart { r#type: RestartKind },
}

#[derive(Clone, Serialize)]
pub struct Event {
    #[serde(flatten)]
    pub deed: Deed,
    pub team: &'static str,
    pub by: String,
}

/// As its team sees the pitch.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Shot {
    pub from: [f32; 2],
    /// Of scoring from there, in real football.
    pub chance: f32,
    pub outcome: ShotOutcome,
}

#[derive(Clone, Default)]
pub struct Figures {
    pub shots: Vec<Shot>,
    pub passes: u32,
    pub completed: u32,
    pub pass_metres: f32,
    /// Completed passes, from and to a position in the team.
    pub links: BTreeMap<[usize; 2], u32>,
    pub tackles: u32,
    pub tackles_won: u32,
    pub offsides: u32,
    pub corners: u32,
    pub throw_ins: u32,
    /// How far up the pitch it was each time that it won the ball in open play.
    pub wins: Vec<f32>,
    pub seconds_in_possession: f32,
    /// The ball's metres to its right of the middle, summed over those seconds.
    pub rightward: f32,
}

#[derive(Clone, Default)]
pub struct MatchLog {
    /// Since the trace's last line.
    pub events: Vec<Event>,
    pub teams: [Figures; 2],
    /// For each node, the seconds that each team's players have spent in it.
    pub nodes: [BTreeMap<String, f32>; 2],
    /// The longest that the ball has been dead, or has stayed within a few metres.
    pub longest_lull: f32,
    pub lull: (bevy::math::Vec2, f32),
    /// For the window: what has just happened, and when.
    pub headline: (String, f32),
}

impl Match {
    pub fn note(&mut self, by: usize, deed: Deed) {
        let player = &self.players[by];
        self.journal.events.push(Event { deed, team: TEAMS[player.team], by: player.name.clone() });
    }

    pub fn announce(&mut self, words: String) {
        self.journal.headline = (words, self.now);
    }

    /// Ends a kick: it has reached a player, or else has gone dead. `scored` is whether it went in.
    pub fn settle_flight(&mut self, reached: Option<usize>, scored: bool) {
        let Some(Flight { purpose, by, from, is_open_play, .. }) = self.flight.take() else { return };
        let team = self.players[by].team;
        let side = self.players[by].side();
        let to = self.ball.at.truncate();
        let toucher = reached.map(|index| &self.players[index]);
        let mate =
            toucher.filter(|toucher| toucher.team == team && toucher.index != by).map(|mate| mate.index);
        match purpose {
            Purpose::Shot { is_on_target } => {
                let outcome = match toucher {
                    Some(keeper) if keeper.is_keeper && is_on_target => ShotOutcome::Saved,
                    Some(other) if !other.is_keeper => ShotOutcome::Blocked,
                    _ if scored => ShotOutcome::Goal,
                    _ => ShotOutcome::Wide,
                };
                self.journal.teams[team].shots.push(Shot {
                    from: (from * side).into(),
                    chance: pitch::shot_chance(from * side),
                    outcome,
                });
                self.note(by, Deed::Shot { from: from.into(), outcome });
                let words = ["scores!", "shoots: saved", "shoots: blocked", "shoots wide"][outcome as usize];
                self.announce(format!("{} {words}", self.players[by].name));
            }
            Purpose::Pass { .. } if is_open_play => {
                let figures = &mut self.journal.teams[team];
                figures.passes += 1;
                figures.pass_metres += from.distance(to);
                if let Some(mate) = mate {
                    figures.completed += 1;
                    *figures
                        .links
                        .entry([by, mate].map(|index| index % super::state::TEAM_SIZE))
                        .or_default() += 1;
                }
                self.note(
                    by,
                    Deed::Pass {
                        from: from.into(),
                        to: to.into(),
                        outcome: if mate.is_some() { "complete" } else { "lost" },
                    },
                );
            }
            _ => {}
        }
        self.last_passer = mate.map(|_| by);
    }
}
