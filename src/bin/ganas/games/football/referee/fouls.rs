//! Fouls, cards and advantage.

use bevy::math::Vec2;
use serde::Serialize;

use super::clock::CARD_SECONDS;
use crate::games::football::{
    journal::{Deed, News},
    pitch::{self, GOAL, HALF},
    player::Player,
    state::{EVERYONE, Match, MatchPhase, RestartKind},
};

/// Play is called back if the team that was fouled loses the ball within this long.
const ADVANTAGE_SECONDS: f32 = 3.0;
/// A foul by the last outfield player, this near to his goal, denies a clear chance.
const CLEAR_CHANCE_METRES: f32 = 28.0;
/// The share of fouls that are sent off for their force alone.
const SERIOUS_FOUL_SHARE: f32 = 0.003;
/// A team with fewer players could not go on, so a card that would leave it so is not shown.
const MIN_PLAYERS: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Card {
    Yellow,
    Red,
}

/// A foul, as the referee sees it.
#[derive(Clone, Copy)]
pub struct Offence {
    pub by: usize,
    pub on: usize,
    /// The chance that the challenge itself earns a yellow card, whatever it stopped.
    pub recklessness: f32,
    /// Whether the player who was fouled is still on his feet, with the ball.
    pub keeps_ball: bool,
}

/// A free kick that the referee has held back, to see whether its team does better by playing on.
#[derive(Clone, Copy)]
pub struct Advantage {
    team: usize,
    spot: Vec2,
    until: f32,
}

impl Match {
    pub fn call_foul(&mut self, offence: Offence) {
        let victim = &self.players[offence.on];
        let team = victim.team;
        let spot = pitch::keep_inside(victim.at, 0.5);
        let is_a_penalty = pitch::is_in_own_box(-spot * victim.side());
        let is_attacking = victim.place().x > -15.0;
        let card = self.card_for(offence, is_a_penalty);

        self.journal.teams[1 - team].fouls += 1;
        self.note(offence.by, Deed::Foul { at: spot.into(), card });
        let plays_on = offence.keeps_ball && is_attacking && !is_a_penalty && card != Some(Card::Red);
        self.announce_foul(offence.by, card, is_a_penalty, plays_on);
        if let Some(card) = card {
            self.show_card(offence.by, card);
        }

        if plays_on {
            self.advantage = Some(Advantage { team, spot, until: self.now + ADVANTAGE_SECONDS });
            return;
        }
        self.advantage = None;
        self.settle_flight(None, false);
        self.players[offence.on].stumbles_until = self.now + 3.0;
        if is_a_penalty {
            self.award_penalty(team);
        } else {
            self.award(RestartKind::FreeKick, team, spot);
        }
    }

    fn card_for(&mut self, offence: Offence, is_a_penalty: bool) -> Option<Card> {
        let offender = &self.players[offence.by];
        let victim = &self.players[offence.on];
        let is_booked = offender.card.is_some();
        // A keeper who is sent off would have to be replaced, which the game cannot do.
        let can_be_sent_off = !offender.is_keeper && self.team(offender.team).count() > MIN_PLAYERS;
        let denies_clear_chance = self.has_ball(victim) && self.is_through_on_goal(victim, offender);
        let stops_attack = self.has_ball(victim) && victim.velocity.x * victim.side() > 3.0;
        let mut yellow_chance = offence.recklessness + 0.16 * f32::from(stops_attack);
        // Referees are slower to show a second yellow card than a first.
        if is_booked {
            yellow_chance *= 0.3;
        }

        // In the box the penalty gives the chance back, so an attempt at the ball earns only a yellow card.
        let is_red = (denies_clear_chance && !is_a_penalty) || self.happens(SERIOUS_FOUL_SHARE);
        let is_yellow = denies_clear_chance || self.happens(yellow_chance);
        if is_red || (is_yellow && is_booked) {
            can_be_sent_off.then_some(Card::Red)
        } else {
            is_yellow.then_some(Card::Yellow)
        }
    }

    /// Returns whether a player is running at goal, with only the keeper and one opponent able to stop him.
    fn is_through_on_goal(&self, player: &Player, opponent: &Player) -> bool {
        let to_goal = GOAL * player.side() - player.at;
        let is_covering = |other: &Player| {
            let is_as_near = other.at.distance(GOAL * player.side()) < to_goal.length() + 6.0;
            !other.is_keeper && other.index != opponent.index && is_as_near
        };
        to_goal.length() < CLEAR_CHANCE_METRES
            && player.velocity.dot(to_goal) > 3.0 * to_goal.length()
            && !self.opponents(player).any(is_covering)
    }

    fn announce_foul(&mut self, by: usize, card: Option<Card>, is_a_penalty: bool, plays_on: bool) {
        let player = &self.players[by];
        let (news, what) = match card {
            None => (News::Foul, "Foul by"),
            Some(Card::Yellow) => (News::YellowCard, "Yellow card for"),
            Some(Card::Red) => (News::RedCard, "Red card for"),
        };
        let outcome = if is_a_penalty {
            ". Penalty!"
        } else if plays_on {
            ". Advantage"
        } else {
            ""
        };
        self.announce(news, format!("{what} {}{outcome}", player.name));
    }

    fn show_card(&mut self, index: usize, card: Card) {
        self.clock.add_time(CARD_SECONDS);
        self.players[index].card = Some(card);
        let stats = &mut self.journal.teams[self.players[index].team];
        match card {
            Card::Yellow => stats.yellow_cards += 1,
            Card::Red => {
                stats.red_cards += 1;
                self.take_off_pitch(index);
            }
        }
    }

    /// Takes a player out of the match, leaving his team one short.
    pub fn take_off_pitch(&mut self, index: usize) {
        let player = &mut self.players[index];
        player.is_playing = false;
        player.at = Vec2::new(-5.0 * player.side(), HALF.y + 30.0);
        player.was_at = player.at;
        player.velocity = Vec2::ZERO;
        self.has_lineup_changed = true;
        self.has_changed = true;
        self.alerted = EVERYONE;
    }

    pub(super) fn watch_advantage(&mut self) {
        let Some(Advantage { team, spot, until }) = self.advantage else { return };
        let has_lost_ball = self.possession != Some(team) || (self.is_free() && self.flight.is_none());
        if has_lost_ball {
            self.advantage = None;
            self.settle_flight(None, false);
            self.announce(News::Foul, "No advantage: back for the foul".to_owned());
            self.award(RestartKind::FreeKick, team, spot);
        } else if self.now > until || self.is_shot_in_flight() || self.phase != MatchPhase::Live {
            self.advantage = None;
        }
    }
}
