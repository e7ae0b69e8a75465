//! Keeping the run in step with its map's file, through the editor's undo history and its saving.

use bevy::prelude::*;
use ganas::{
    editor::BotEdit,
    file::{Diagnostics, FileEdit, Source, reference},
    prelude::*,
};

use crate::{
    files,
    games::{
        arena::{self, ArenaBot, ArenaMap, ArenaRun},
        grid_game::map_tools::follow_file,
    },
};

/// Reads a map whose brains may have been made in the editor, and not saved yet.
pub fn read(world: &World, name: &str, file: &Source) -> Result<ArenaMap, Diagnostics> {
    ArenaMap::read(name, file, |brain| files::exists(brain) || Editor::file(world, brain).is_some())
}

/// Opens a map from the disk, unless it has unsaved edits.
pub fn open(world: &mut World, name: &str) -> Result<ArenaMap, Diagnostics> {
    ArenaMap::open_with(name, |on_disk| {
        let file = Editor::track_file(world, &on_disk);
        read(world, name, &file)
    })
}

/// Makes a map's file editable, and returns the map with any edits that an earlier visit left unsaved.
pub fn with_unsaved_edits(world: &mut World, saved: &ArenaMap) -> ArenaMap {
    let file = Editor::track_file(world, saved.file.source());
    if file == *saved.file.source() {
        return saved.clone();
    }
    // If the edits do not read, `follow_edits` says why.
    read(world, &saved.name, &file).unwrap_or_else(|_| saved.clone())
}

/// Applies an edit to the map's file, or its undoing, to the run. A new layout starts the run over.
pub fn follow_edits(world: &mut World, mut refused: Local<Option<Source>>) {
    let running = &world.resource::<ArenaRun>().map;
    if !running.is_editable() {
        return;
    }
    let running_file = running.file.source().clone();
    follow_file(world, &running_file, &mut refused, |world, file| {
        let running = &world.resource::<ArenaRun>().map;
        let map = read(world, &running.name, file)?;
        if map.has_the_layout_of(running) {
            arena::update_brains(world, map);
        } else {
            super::restart_run(world, map);
        }
        Ok(())
    });
}

/// An edit to a map's file that has changed nothing yet, if the map can be edited.
fn begin_edit(map: &ArenaMap) -> Option<FileEdit> {
    if map.is_editable() { FileEdit::new(map.file.source()).ok() } else { None }
}

/// The edit that writes into the map what the designer has done to a bot, or to a node that the map names.
pub fn edit_for(world: &World, change: &BotEdit) -> Option<FileEdit> {
    let map = &world.resource::<ArenaRun>().map;
    let mut edit = begin_edit(map)?;
    match change {
        BotEdit::Brain { bot, path, .. } => {
            let index = world.get::<ArenaBot>(*bot)?.spec;
            let brain = reference(edit.before().path(), path);
            edit.set(&["bots", &index.to_string(), "brain"], &format!("{brain:?}"))?;
            rename_nodes(&mut edit, map, index, |_| None)?;
        }
        BotEdit::Modifier { bot, node, modifier, .. } => {
            let index = world.get::<ArenaBot>(*bot)?.spec.to_string();
            if edit.get(&["bots", &index, "modifiers"]).is_none() {
                edit.set(&["bots", &index, "modifiers"], "{}")?;
            }
            edit.set(&["bots", &index, "modifiers", node], &modifier.to_string())?;
        }
        BotEdit::NodeMoved { brains, from, to, .. } => {
            for (index, spec) in map.bots.iter().enumerate() {
                if brains.contains(&spec.brain) {
                    rename_nodes(&mut edit, map, index, |node| path_after_move(node, from, to.as_deref()))?;
                }
            }
        }
        _ => return None,
    }
    Some(edit)
}

/// A node's path once the node `from` has moved to `to`, or `None` if it was deleted with that.
fn path_after_move(node: &str, from: &str, to: Option<&str>) -> Option<String> {
    match node.strip_prefix(from) {
        Some(below) if below.is_empty() || below.starts_with('/') => Some(format!("{}{below}", to?)),
        _ => Some(node.to_owned()),
    }
}

/// Renames each node that the map names for one bot, or drops the mention where `new_path` gives none.
fn rename_nodes(
    edit: &mut FileEdit,
    map: &ArenaMap,
    bot: usize,
    new_path: impl Fn(&str) -> Option<String>,
) -> Option<()> {
    let spec = &map.bots[bot];
    let index = bot.to_string();
    for (node, modifier) in &spec.modifiers {
        let new = new_path(node);
        if new.as_ref() == Some(node) {
            continue;
        }
        edit.remove(&["bots", &index, "modifiers", node])?;
        if let Some(new) = new {
            edit.set(&["bots", &index, "modifiers", &new], &modifier.to_string())?;
        }
    }

    let Some(selection) = map.inspect.as_ref().filter(|selection| selection.bot == spec.name) else {
        return Some(());
    };
    match new_path(&selection.node) {
        Some(new) if new == selection.node => Some(()),
        Some(new) => edit.set(&["inspect", "node"], &format!("{new:?}")),
        None => edit.remove(&["inspect"]),
    }
}
