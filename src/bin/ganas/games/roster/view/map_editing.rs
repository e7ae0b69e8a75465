//! Editing the map of the lab or the campus, and keeping the run in step with its file.

use bevy::prelude::*;
use ganas::{
    file::{Diagnostics, FileEdit, Source, Value},
    prelude::*,
};

use crate::games::{
    grid_game::{
        Point,
        map_edits::{EditableMap, MapItem, PlacingTool},
        map_tools::follow_file,
    },
    roster::{Roster, RosterMap},
};

/// The part of [`EditableMap`] that is about one game's section of the file.
pub trait SectionEditing {
    fn items(&self) -> Vec<MapItem>;

    fn placing_tools(&self) -> Vec<PlacingTool>;

    fn place(
        &self,
        tool: &str,
        edit: &mut FileEdit,
        grid: &Grid,
        selected: Option<&str>,
        at: Point,
    ) -> Option<String>;
}

/// Reads another version of a map's file, and keeps the cast and the brains that the user chose.
pub(super) fn read_again(old: &RosterMap, file: &Source) -> Result<RosterMap, Diagnostics> {
    let mut map = RosterMap::read(&old.name, &Value::parse(file)?, old.reader)?;
    map.keep_choices_of(old);
    Ok(map)
}

/// Starts the run over after an edit to its map's file, or after its undoing.
pub(super) fn follow_edits(world: &mut World, mut refused: Local<Option<Source>>) {
    let running_file = world.resource::<Roster>().map.file.source().clone();
    follow_file(world, &running_file, &mut refused, |world, file| {
        let roster = world.resource::<Roster>();
        let setup = roster.setup;
        let map = read_again(&roster.map, file)?;
        super::start_run(world, map, setup);
        Ok(())
    });
}

pub(super) fn running_map(world: &World) -> Option<Box<dyn EditableMap>> {
    let map = &world.resource::<Roster>().map;
    map.rules.editing().map(|_| Box::new(map.clone()) as _)
}

impl EditableMap for RosterMap {
    fn file(&self) -> &Source {
        self.file.source()
    }

    fn grid(&self) -> &Grid {
        &self.grid
    }

    fn check(&self, _: &World, file: &Source) -> Result<(), Diagnostics> {
        read_again(self, file).map(drop)
    }

    fn items(&self) -> Vec<MapItem> {
        self.rules.editing().map(SectionEditing::items).unwrap_or_default()
    }

    fn placing_tools(&self) -> Vec<PlacingTool> {
        self.rules.editing().map(SectionEditing::placing_tools).unwrap_or_default()
    }

    fn place(&self, tool: &str, edit: &mut FileEdit, selected: Option<&str>, at: Point) -> Option<String> {
        self.rules.editing()?.place(tool, edit, &self.grid, selected, at)
    }

    fn remove_mentions(&self, edit: &mut FileEdit, bot: &str) -> Option<()> {
        if self.inspect.as_ref().is_some_and(|selection| selection.bot == bot) {
            edit.remove(&["inspect"])?;
        }
        Some(())
    }
}
