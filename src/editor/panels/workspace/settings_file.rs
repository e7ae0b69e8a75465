//! The file in which the user's layout and language are remembered.

use std::{collections::BTreeSet, io};

use bevy::prelude::World;
use serde::{Deserialize, Serialize};

use super::{Tab, arrangement::Arrangement};
use crate::{
    editor::document::edits::locate,
    file::{MAX_FILE_BYTES, read_bytes, write_bytes},
    text::{Language, t, tr},
};

/// It is in the assets folder, beside the copy of unsaved edits.
const PATH: &str = ".ganas/workspace.ron";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Settings {
    /// With `None`, the panels are where they start out, at sizes that follow the window's.
    pub arrangement: Option<Arrangement>,
    pub closed: BTreeSet<Tab>,
    pub shows_timeline: bool,
    pub language: Option<Language>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { arrangement: None, closed: BTreeSet::new(), shows_timeline: true, language: None }
    }
}

impl Settings {
    pub fn read(world: &World) -> Result<Self, String> {
        let Ok(bytes) = locate(world, PATH).and_then(|path| read_bytes(path, MAX_FILE_BYTES)) else {
            return Ok(Self::default());
        };
        let problem = |cause: String| {
            tr!(
                "The panels are in their usual places, since {path} cannot be used: {cause}",
                path = PATH,
                cause
            )
        };
        let settings: Self = ron::de::from_bytes(&bytes).map_err(|error| problem(error.to_string()))?;
        let is_sound = settings.arrangement.as_ref().is_none_or(Arrangement::is_sound);
        if is_sound && !settings.closed.contains(&Tab::Game) {
            Ok(settings)
        } else {
            Err(problem(t("it must have the game once, and no panel twice").to_owned()))
        }
    }

    pub fn write(&self, world: &World) -> Result<(), String> {
        let write = || {
            let path = locate(world, PATH)?;
            write_bytes(&path, ron::to_string(self).map_err(io::Error::other)?.as_bytes())
        };
        write().map_err(|cause| {
            tr!("The layout will not be remembered: cannot write {path}: {cause}", path = PATH, cause)
        })
    }
}
