//! What has happened in a match: events for the trace, and each team's figures.

use std::{collections::BTreeMap, ops::Not};

use bevy::math::Vec2;
use serde::{Deserialize, Serialize};

use super::{
    pitch,
    referee::Card,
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
    Pass {
        from: [f32; 2],
        to: [f32; 2],
        outcome: &'static str,
        #[serde(skip_serializing_if = "Not::not")]
        head: bool,
    },
    Shot {
        from: [f32; 2],
        outcome: ShotOutcome,
        #[serde(skip_serializing_if = "Not::not")]
        head: bool,
    },
    Restart {
        r#type: RestartKind,
    },
    Foul {
        at: [f32; 2],
        card: Option<Card>,
    },
    Offside,
    Substitution,
}

/// What a headline is about, which sets how it is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum News {
    Play,
    Foul,
    YellowCard,
    RedCard,
    Goal,
}

#[derive(Clone)]
#[cfg_attr(not(feature = "playground"), allow(dead_code, reason = "only the window shows it"))]
pub struct Headline {
    pub news: News,
    pub words: String,
    pub since: f32,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "playground"), allow(dead_code, reason = "only the window shows it"))]
pub struct Goal {
    pub team: usize,
    /// The scorer, who is of the other team if it is an own goal.
    pub by: usize,
    /// The seconds since the match began.
    pub time: f32,
    /// When the scorer chose to shoot, or else the step before the ball was last touched.
    pub chosen_at: f32,
    pub minute: u32,
    /// Where the ball crossed the line.
    pub at: Vec2,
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
    pub fouls: u32,
    pub yellow_cards: u32,
    pub red_cards: u32,
    pub penalties: u32,
    pub headers: u32,
    pub crosses: u32,
    pub substitutions: u32,
    /// The metres that its outfield players have run, together.
    pub metres_run: f64,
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
    pub lull: (Vec2, f32),
    pub goals: Vec<Goal>,
    pub headline: Option<Headline>,
}

impl Match {
    pub fn note(&mut self, by: usize, deed: Deed) {
        let player = &self.players[by];
        self.journal.events.push(Event { deed, team: TEAMS[player.team], by: player.name.clone() });
    }

    pub fn announce(&mut self, news: News, words: String) {
        self.journal.headline = Some(Headline { news, words, since: self.now });
    }

    /// Ends a kick: it has reached a player, or else has gone dead. `scored` is whether it went in.
    pub fn settle_flight(&mut self, reached: Option<usize>, scored: bool) {
        let Some(Flight { purpose, by, from, restart, is_header, .. }) = self.flight.take() else { return };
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
                    chance: expected_goals(from * side, restart, is_header),
                    outcome,
                });
                self.note(by, Deed::Shot { from: from.into(), outcome, head: is_header });
                let verb = if is_header { "heads" } else { "shoots" };
                let ending = match outcome {
                    ShotOutcome::Goal => " and scores",
                    ShotOutcome::Saved => ": saved",
                    ShotOutcome::Blocked => ": blocked",
                    ShotOutcome::Wide => " off target",
                };
                self.announce(News::Play, format!("{} {verb}{ending}", self.players[by].name));
            }
            Purpose::Pass { .. } if restart.is_none() => {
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
                        head: is_header,
                    },
                );
            }
            _ => {}
        }
        self.last_passer = mate.map(|_| by);
    }
}

/// Returns the chance that such a shot scores in real football. `from` is in team coordinates.
fn expected_goals(from: Vec2, restart: Option<RestartKind>, is_header: bool) -> f32 {
    const PENALTY: f32 = 0.72;
    /// The model is of shots with the foot. This is our own allowance for a header from the same place.
    const HEADER_SHARE: f32 = 0.5;
    match restart {
        Some(RestartKind::Penalty) => PENALTY,
        _ if is_header => HEADER_SHARE * pitch::shot_chance(from),
        _ => pitch::shot_chance(from),
    }
}
