//! What this program asks of each of its games, beyond what Ganas asks of any game.

use ganas::{
    cli::FileKind,
    file::{Diagnostic, Diagnostics, Value},
    scenario::{PageSection, Sample, Scenario},
};

/// One map of one game.
pub trait Game: Scenario {
    /// The map as the window shows it, with the values of `--seed` and `--bots`.
    #[cfg(feature = "playground")]
    fn view(&self, seed: u64, bots: Option<usize>) -> Box<dyn crate::playground::GameView>;

    /// Handles `--cast`, which chooses the contender that the window shows.
    ///
    /// It is called only for a game with `Matchup::Apart`, whose contenders each have a run of their own.
    fn choose_cast(&mut self, _name: &str) -> Result<(), Diagnostic> {
        Ok(())
    }
}

/// How to recognise and read the files of one game. `games::ALL` lists one for each game.
pub struct GameKind {
    /// Whether a `*.map.ron` file is for this game.
    pub recognises: fn(&Value) -> bool,
    /// Reads such a file, given the name that the user called it by.
    pub read: fn(&str, &Value) -> Result<Box<dyn Game>, Diagnostics>,
    /// The game's other kinds of file, for `ganas check`.
    pub file_kinds: &'static [FileKind],
    /// Draws the game's own part of a page for `ganas report`, if the sample is from this game.
    pub page_section: fn(&Sample) -> Option<PageSection>,
}
