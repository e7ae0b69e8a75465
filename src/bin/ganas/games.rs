//! The games that ship with Ganas, and the parts that several of them share.
//!
//! No game imports another, and only this file names them all.

pub mod arena;
pub mod campus;
pub mod football;
pub mod grid_game;
mod ordering;
mod portable;
pub mod roster;
pub mod stealth;
pub mod trials;

use ganas::{
    cli::{Catalog, FileKind},
    file::Diagnostics,
    scenario::{Files, PageSection, Question, Sample, Scenario},
};

use crate::{
    files::{self, GRID_ENDING, MAP_ENDING, has_ending},
    game::{Game, GameKind},
    maps,
};

/// A map is for the first of these that recognises it. The arena takes any map, so it comes last.
const ALL: &[GameKind] = &[football::KIND, campus::KIND, stealth::KIND, trials::KIND, arena::KIND];

/// Opens a map of any game, by its name or its path.
pub fn open(name: &str) -> Result<Box<dyn Game>, Diagnostics> {
    // A bare Moving AI grid is filled with the arena's bots.
    if has_ending(&maps::path_of(name)?, GRID_ENDING) {
        return Ok(Box::new(arena::ArenaMap::open(name)?));
    }
    let root = maps::parse(name)?;
    let kind = ALL.iter().find(|kind| (kind.recognises)(&root)).unwrap_or(&arena::KIND);
    (kind.read)(name, &root)
}

/// The maps of all the games, for the library's commands.
pub struct AllMaps;

impl Catalog for AllMaps {
    fn open(&self, map: &str) -> Result<Box<dyn Scenario>, Diagnostics> {
        Ok(open(map)?)
    }

    fn files(&self) -> Files {
        files::disk_then_built_in()
    }

    fn file_kinds(&self) -> Vec<FileKind> {
        let of_games = ALL.iter().flat_map(|kind| kind.file_kinds).copied();
        of_games.chain([FileKind::map(MAP_ENDING)]).collect()
    }

    fn questions(&self) -> Result<Vec<Question>, Diagnostics> {
        trials::questions()
    }

    fn page_section(&self, sample: &Sample) -> Option<PageSection> {
        ALL.iter().find_map(|kind| (kind.page_section)(sample))
    }
}
