//! The ghosts that the editor shows in a frame, and what they say in words.

mod world_paths;

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;

pub(crate) use self::world_paths::{Projection, paint_in_world};
use super::view::Playback;
use crate::{
    rewind::{BotId, Ghost, GhostPath, GhostState, Ghosts, Rewind},
    text::{t, tr},
};

pub(crate) const SAVED_LABEL: &str = "as saved";
pub(crate) const EDITED_LABEL: &str = "with edits";

#[derive(Default)]
pub(crate) struct ShownGhosts {
    ghosts: Option<Arc<Ghosts>>,
    /// Whether newer ones are being played.
    pub is_playing: bool,
    pub failure: Option<String>,
    entities: BTreeMap<BotId, Entity>,
}

impl ShownGhosts {
    pub fn refresh(&mut self, world: &mut World, playback: &Playback) {
        *self = Self::default();
        if !playback.is_live() || !playback.is_paused(world) || playback.wanted_time.is_some() {
            return;
        }
        match Rewind::ghost_state(world) {
            GhostState::Nothing => return,
            GhostState::Playing(outdated) => {
                self.ghosts = outdated;
                self.is_playing = true;
            }
            GhostState::Ready(ghosts) => self.ghosts = Some(ghosts),
            GhostState::Failed(cause) => self.failure = Some(cause),
        }
        self.entities = BotId::all(world);
    }

    pub fn all(&self) -> Option<&Ghosts> {
        self.ghosts.as_deref()
    }

    pub fn of(&self, bot: Option<Entity>) -> Option<&Ghost> {
        self.all()?.iter().find(|ghost| bot.is_some() && self.entities.get(&ghost.id).copied() == bot)
    }

    /// What the edits change first, for the selected bot if they change anything for it.
    pub fn summary(&self, selected: Option<Entity>) -> Option<String> {
        let ghosts = self.all()?;
        let own = self.of(selected).filter(|ghost| ghost.first_difference().is_some());
        let sentence = match own.or(ghosts.first_to_differ()) {
            Some(ghost) => describe_difference(ghost)?,
            None => t("Your edits change nothing in the next 10 s.").to_owned(),
        };
        let doubt = if ghosts.is_exact { "" } else { t(" This game does not replay exactly.") };
        Some(format!("{sentence}{doubt}"))
    }
}

fn describe_difference(ghost: &Ghost) -> Option<String> {
    let step = ghost.first_difference()?;
    let name = if ghost.name().is_empty() { t("A bot") } else { ghost.name() };
    let when = describe_delay(ghost.edited(), step);
    if !ghost.decides_otherwise() {
        return Some(tr!("{name} goes another way {when}.", name, when));
    }
    let saved = ghost.saved().activities(step);
    let edited = ghost.edited().activities(step);
    let instead = only_in(&saved, &edited);
    let choice = only_in(&edited, &saved);
    Some(tr!("{name}, {when}: {choice}, not {instead}.", name, when, choice, instead))
}

/// When a step comes, as in "in 1.2 s".
fn describe_delay(path: &GhostPath, step: usize) -> String {
    let seconds = format!("{:.1}", path.time_of(step).as_secs_f32());
    if step == 1 || seconds == "0.0" { t("at once").to_owned() } else { tr!("in {seconds} s", seconds) }
}

/// The activities of one ghost that the other lacks.
fn only_in(own: &[&str], others: &[&str]) -> String {
    let only: Vec<&str> = own.iter().copied().filter(|activity| !others.contains(activity)).collect();
    if only.is_empty() { t("idle").to_owned() } else { only.join(&format!(" {} ", t("and"))) }
}
