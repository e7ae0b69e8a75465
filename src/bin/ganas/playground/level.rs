//! Keeping the stage in step with its map's file, through the editor's undo history and its saving.

use bevy::prelude::*;
use ganas::{
    editor::BotEdit,
    file::{Diagnostics, FileEdit, Source, reference},
    prelude::*,
};

use super::Playground;
use crate::{
    files,
    games::arena::{self, ArenaBot, ArenaMap, ArenaRun},
};

/// A brain may be one that was made in the editor, and is not saved yet.
pub fn read(world: &World, name: &str, file: &Source) -> Result<ArenaMap, Diagnostics> {
    ArenaMap::read(name, file, |brain| files::exists(brain) || Editor::file(world, brain).is_some())
}

/// From the disk, unless it has unsaved edits.
pub fn open(world: &mut World, name: &str) -> Result<ArenaMap, Diagnostics> {
    ArenaMap::open_with(name, |on_disk| {
        let file = Editor::track_file(world, &on_disk);
        read(world, name, &file)
    })
}

/// Takes up an edit to the map, or its undoing. A new layout starts the run over.
pub fn follow(world: &mut World, mut seen: Local<Option<Source>>) {
    let stage = world.resource::<ArenaRun>();
    let staged = stage.map.file.source();
    let current = Editor::file(world, staged.path())
        .filter(|file| stage.map.is_editable() && seen.as_ref() != Some(file));
    let Some(file) = current.filter(|file| file != staged || seen.take().is_some()) else { return };
    let map = read(world, &stage.map.name, &file);
    let setup = stage.setup;
    let goes_on = map.as_ref().is_ok_and(|map| map.has_the_layout_of(&stage.map));
    *seen = map.is_err().then_some(file);
    let staged = map.map(|map| {
        if goes_on { arena::update_brains(world, map) } else { super::arena_view::stage(world, map, setup) }
    });
    world.resource_mut::<Playground>().map_faults = staged.err();
}

/// An edit that has changed nothing yet, to the map as it is staged.
pub fn begin_edit(map: &ArenaMap) -> Option<FileEdit> {
    FileEdit::new(map.file.source()).ok().filter(|_| map.is_editable())
}

/// Writes into the map what the designer has done to a bot, or to a node that the map names.
pub fn keep_in_map(world: &World, change: &BotEdit) -> Option<FileEdit> {
    let map = &world.resource::<ArenaRun>().map;
    let mut edit = begin_edit(map)?;
    match change {
        BotEdit::Brain { bot, path, .. } => {
            let role = world.get::<ArenaBot>(*bot)?.cast;
            edit.set(
                &["bots", &role.to_string(), "brain"],
                &format!("{:?}", reference(edit.before().path(), path)),
            )?;
            move_nodes(&mut edit, map, role, |_| None)?;
        }
        BotEdit::Modifier { bot, node, modifier, .. } => {
            let role = world.get::<ArenaBot>(*bot)?.cast.to_string();
            if edit.get(&["bots", &role, "modifiers"]).is_none() {
                edit.set(&["bots", &role, "modifiers"], "{}")?;
            }
            edit.set(&["bots", &role, "modifiers", node], &modifier.to_string())?;
        }
        BotEdit::NodeMoved { brains, from, to, .. } => {
            let moved = |node: &str| match node
                .strip_prefix(from)
                .filter(|below| below.is_empty() || below.starts_with('/'))
            {
                Some(below) => to.as_ref().map(|to| format!("{to}{below}")),
                None => Some(node.to_owned()),
            };
            for (role, _) in map.bots.iter().enumerate().filter(|(_, role)| brains.contains(&role.brain)) {
                move_nodes(&mut edit, map, role, moved)?;
            }
        }
        _ => return None,
    }
    Some(edit)
}

/// Renames each node that the map names for a bot, or drops the mention where `moved` gives no path.
fn move_nodes(
    edit: &mut FileEdit,
    map: &ArenaMap,
    role: usize,
    moved: impl Fn(&str) -> Option<String>,
) -> Option<()> {
    let position = role.to_string();
    for (node, modifier) in
        map.bots[role].modifiers.iter().filter(|(node, _)| moved(node).as_ref() != Some(node))
    {
        edit.remove(&["bots", &position, "modifiers", node])?;
        if let Some(new) = moved(node) {
            edit.set(&["bots", &position, "modifiers", &new], &modifier.to_string())?;
        }
    }
    match map
        .inspect
        .as_ref()
        .filter(|inspect| inspect.bot == map.bots[role].name)
        .map(|inspect| (&inspect.node, moved(&inspect.node)))
    {
        Some((old, Some(new))) if *old != new => edit.set(&["inspect", "node"], &format!("{new:?}")),
        Some((_, None)) => edit.remove(&["inspect"]),
        _ => Some(()),
    }
}
