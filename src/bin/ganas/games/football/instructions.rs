//! What a map tells a side to do differently from its team's files. The window's Coach panel writes these.

use bevy::math::Vec2;
use ganas::file::{Diagnostic, Value};
use serde::Deserialize;

use super::{
    coach::{Formation, Plan},
    fixture::Team,
    pitch::{HALF, REGIONS},
    state::TEAM_SIZE,
};
use crate::maps::locate;

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Instructions {
    /// This is added to the team's own mentality.
    pub mentality: f32,
    pub moves: Vec<Move>,
}

/// Another home for one player, in the team's usual formation.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    /// The number on his shirt, so that it holds for any team that plays on this side.
    pub number: usize,
    pub home: [f32; 2],
}

/// The last column and the last row of the formations' grid.
pub fn last_cell() -> Vec2 {
    Vec2::from(REGIONS.map(f32::from)) - 1.0
}

impl Instructions {
    /// Checks the values. `written` is where they were read from.
    pub fn check(&self, written: &Value) -> Result<(), Diagnostic> {
        if !(-2.0..=2.0).contains(&self.mentality) {
            let error = locate(written, "mentality").error("this mentality is not from -2 to 2");
            return Err(error.with_help("it is added to the team's own, and the sum is from -1 to 1"));
        }
        for (index, Move { number, home }) in self.moves.iter().enumerate() {
            let field = |name: &str| locate(written, &format!("moves.{index}.{name}"));
            if !(2..=TEAM_SIZE).contains(number) {
                let error = field("number").error(format!("no outfield player has the number {number}"));
                return Err(error.with_help("write a number from 2 to 11"));
            }
            let home = Vec2::from(*home);
            if !(home.cmpge(Vec2::ZERO).all() && home.cmple(last_cell()).all()) {
                let help = format!(
                    "write a column from 0 to {}, and a row from 0 to {}",
                    last_cell().x,
                    last_cell().y
                );
                return Err(field("home").error("this is not on the pitch").with_help(help));
            }
        }
        Ok(())
    }

    /// Returns a team's plan with these changes.
    pub fn applied_to(&self, team: &Team) -> Plan {
        let mut plan = team.plan.clone();
        plan.usual_mentality = (plan.usual_mentality + self.mentality).clamp(-1.0, 1.0);
        for Move { number, home } in &self.moves {
            let member = &team.members[number - 1];
            let cells = Vec2::from(*home) - member.home;
            let metres = cells * 2.0 * HALF / (last_cell() + 1.0);
            let post = &mut plan.posts[Formation::Usual as usize][number - 1];
            post.offset = member.post.offset + cells / member.formation_size;
            // His region grows, and does not move, so that he can still follow the play to either end.
            post.region.min = member.post.region.min + metres.min(Vec2::ZERO);
            post.region.max = member.post.region.max + metres.max(Vec2::ZERO);
        }
        plan
    }
}
