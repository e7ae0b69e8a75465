//! The bots that the user can choose from.

use bevy::prelude::*;

use super::playback::Playback;
use crate::{
    editor::document::catalog::empty_brain,
    plugin::{Bot, Brains, LinkState, name_of},
    text::{t, tr},
};

const MAX_LISTED: usize = 200;

pub(crate) struct ListedBot {
    pub entity: Entity,
    pub name: String,
}

/// The bots in order of name, including those that are gone but whose decisions are still kept.
///
/// Of a crowd, only the oldest and the selected one are listed.
pub(crate) fn list_bots(world: &mut World, playback: &Playback, selected: Option<Entity>) -> Vec<ListedBot> {
    let mut live = Vec::new();
    if playback.is_live() {
        live.extend(world.query_filtered::<Entity, With<Bot>>().iter(world));
    }
    if live.len() > MAX_LISTED {
        live.select_nth_unstable_by_key(MAX_LISTED, |bot| (Some(*bot) != selected, bot.index_u32()));
        live.truncate(MAX_LISTED);
    }
    let mut bots: Vec<ListedBot> =
        live.into_iter().map(|entity| ListedBot { entity, name: name_of(world, entity) }).collect();

    for track in playback.history(world).into_iter().flat_map(|history| &history.tracks) {
        let is_in_game = playback.is_live() && world.get::<Bot>(track.bot).is_some();
        if !is_in_game && !track.moments.is_empty() {
            bots.push(ListedBot { entity: track.bot, name: track.name.clone() });
        }
    }

    // Among names that differ only by a number, the shorter comes first: "bot 2" before "bot 10".
    bots.sort_by_cached_key(|bot| {
        let stem = bot.name.trim_end_matches(|c: char| c.is_ascii_digit());
        (stem.to_owned(), bot.name.len(), bot.name.clone(), bot.entity)
    });
    bots
}

/// Says why the selected bot has no decision to show.
pub(crate) fn why_no_view(world: &World, selected: Option<Entity>) -> String {
    let Some(entity) = selected.filter(|bot| world.get_entity(*bot).is_ok()) else {
        return t("There are no bots yet.").to_owned();
    };
    let name = name_of(world, entity);
    let Some(bot) = world.get::<Bot>(entity) else {
        return tr!(
            "{name} has no brain at the moment: the game has taken it away, perhaps for a person to play it, or on its death.",
            name
        );
    };
    if empty_brain(world, entity).is_some() {
        return tr!("The brain of {name} is empty. Give it a node, under Build.", name);
    }
    match world.resource::<Brains>().state(bot.brain()) {
        LinkState::Broken => tr!("The brain of {name} has an error.", name),
        _ => tr!("The brain of {name} is loading…", name),
    }
}
