//! A dropped brain, tree or BehaviorTree.CPP file, which becomes unsaved files beside the selected bot's brain.

use std::path::Path;

use bevy::prelude::World;

use crate::{
    editor::{
        Editor,
        document::{
            catalog::{BRAIN, TREE, has_suffix, sibling_path},
            rewrite::FileChange,
            validation::first_fault,
        },
        panels::build::set_brain,
    },
    file::{Diagnostic, Diagnostics, MAX_FILE_BYTES, Source, read_bytes, short_name},
    plugin::{Bot, Brains},
    text::{t, tr},
    tree::Import,
};

const XML: &str = ".xml";
pub(super) const ENDINGS: [&str; 3] = [BRAIN, TREE, XML];

/// The files that a drop adds.
struct NewFiles {
    changes: Vec<FileChange>,
    /// The path of the one that the bot is to run.
    main: String,
}

pub(super) fn open(
    world: &mut World,
    editor: &mut Editor,
    path: &Path,
    name: &str,
) -> Result<(), Diagnostics> {
    let brain_of = |bot| world.resource::<Brains>().path_of(world.get::<Bot>(bot)?.brain());
    let Some((bot, neighbour)) = editor.selected().and_then(|bot| Some((bot, brain_of(bot)?))) else {
        return Err(Diagnostic::error(name, t("select the bot that is to have it, and drop it again")).into());
    };
    let NewFiles { changes, main } = match has_suffix(name, XML) {
        true => import_xml(world, editor, path, neighbour)?,
        false => copy(world, editor, path, neighbour)?,
    };

    // Files that cannot run here are added all the same, since an import often needs work by hand.
    if let Some(fault) = first_fault(&editor.document.faults_after(world, &main, &changes, true)) {
        editor.document.try_apply(world, Ok(changes));
        editor.document.report_error(tr!("Added {path}, which cannot run here: {fault}", path = main, fault));
    } else {
        set_brain(world, editor, bot, &main, changes);
        editor.document.report_success(tr!("This bot now runs {path}", path = main));
    }
    Ok(())
}

/// The copy is in the folder of the bot's brain, from where its references are most likely to lead to files.
fn copy(world: &World, editor: &Editor, path: &Path, neighbour: &str) -> Result<NewFiles, Diagnostic> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let bytes =
        read_bytes(path, MAX_FILE_BYTES).map_err(|error| Diagnostic::error(&name, error.to_string()))?;
    let dropped = Source::decode(&name, &bytes)?;
    let ending = if has_suffix(&name, BRAIN) { BRAIN } else { TREE };

    let catalog = &editor.document.catalog;
    let same_name = sibling_path(neighbour, short_name(&name), ending);
    if catalog.read(world, &same_name).is_ok_and(|known| known == dropped.text().as_bytes()) {
        return Ok(NewFiles { changes: Vec::new(), main: same_name });
    }
    let main = catalog.free_path(world, neighbour, short_name(&name), ending);
    Ok(NewFiles { changes: vec![FileChange::creating(&main, dropped.text())], main })
}

/// The trees name each other by their file names, so they get a folder in which all those are free.
fn import_xml(world: &World, editor: &Editor, path: &Path, neighbour: &str) -> Result<NewFiles, Diagnostics> {
    let path = path.to_string_lossy().replace('\\', "/");
    let import = Import::from_xml(&path, |path| read_bytes(path, MAX_FILE_BYTES))?;
    let main = import.main(None)?.file_name();

    let is_free = |folder: &String| {
        let mut paths = import.trees().iter().map(|tree| format!("{folder}{}", tree.file_name()));
        paths.all(|path| editor.document.catalog.is_free(world, &path))
    };
    let numbered = (2u32..).map(|number| format!("_{number}/"));
    let endings = std::iter::once("/".to_owned()).chain(numbered);
    let folder = endings.map(|ending| sibling_path(neighbour, short_name(&path), &ending)).find(is_free);
    let folder = folder.unwrap_or_default();

    let trees = import.trees().iter();
    let changes =
        trees.map(|tree| FileChange::creating(&format!("{folder}{}", tree.file_name()), tree.text()));
    Ok(NewFiles { changes: changes.collect(), main: format!("{folder}{main}") })
}
