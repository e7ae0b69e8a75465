//! Saving the timeline as a file, and opening one in place of the game.

use std::path::Path;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Area, Id, Layout, RichText, Sense, Ui, UiBuilder};

use crate::{
    editor::{
        Editor,
        document::{catalog::RECORDING, edits::locate, propose::first_fault},
        panels::{inspector::what_if, view::Side},
        widgets::{self, style},
    },
    file::{Diagnostic, Diagnostics, MAX_TABLE_BYTES, Source, read_bytes, write_atomically},
    plugin::History,
};

impl Editor {
    /// Opens the editor on a history from [`History::from_recording`], until the user closes that.
    pub fn show_recording(&mut self, name: &str, history: History) {
        self.playback.time = Some(history.now);
        self.playback.shows_as_it_was = true;
        self.is_open = true;
        self.selection.bot = history.tracks.last().map(|track| track.bot);
        self.selection.side = Side::Why;
        self.playback.recording = Some((name.to_owned(), history));
    }

    pub(crate) fn open_recording(&mut self, world: &mut World, path: &Path) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let read = || -> Result<History, Diagnostics> {
            let bytes = read_bytes(path, MAX_TABLE_BYTES)
                .map_err(|error| Diagnostic::error(&name, error.to_string()))?;
            History::from_recording(&Source::decode(&name, &bytes)?)
        };
        match read() {
            Ok(history) => {
                what_if::unpin_all(world);
                (self.pause.set_paused)(world, true);
                self.show_recording(&name, history);
            }
            Err(faults) => {
                self.edits.report =
                    first_fault(&faults).map(|words| Err(format!("Cannot open {name}: {words}")))
            }
        }
    }
}

/// `bots` are those whose strips are showing.
pub(crate) fn menu(ui: &mut Ui, world: &mut World, editor: &mut Editor, bots: &[Entity]) {
    let picked = widgets::choice(ui, "recording", "Recording", 96.0, |ui| {
        let is_saved = editor.playback.recording.is_none()
            && widgets::explained(ui, "Save these strips", "with their brains, for a bug report");
        widgets::heading(ui, "open one, or drop one on the window");
        widgets::pick(ui, editor.shelf.paths(RECORDING).map(|path| (Some(path.to_owned()), path)))
            .or(is_saved.then_some(None))
    });
    match picked {
        Some(Some(path)) => {
            locate(world, &path).into_iter().for_each(|place| editor.open_recording(world, &place))
        }
        Some(None) => editor.edits.report = Some(save(world, editor, bots)),
        None => {}
    }
}

fn save(world: &World, editor: &mut Editor, bots: &[Entity]) -> Result<String, String> {
    let has_decisions = |history: &&History| bots.iter().any(|bot| history.decisions(*bot).next().is_some());
    let history =
        world.get_resource::<History>().filter(has_decisions).ok_or("There are no decisions to save yet.")?;
    let name = editor.selected().and_then(|bot| history.track(bot)).map_or("bots", |track| &track.name);
    let path = editor.shelf.free_path(world, "recordings/", name, RECORDING);
    let text = history.recording_of(|bot| bots.contains(&bot));
    locate(world, &path)
        .and_then(|place| write_atomically(&place, text.as_bytes()))
        .map_err(|error| format!("Cannot save {path}: {error}"))?;
    editor.shelf.forget();
    Ok(format!("Saved {path}"))
}

/// The game has nothing to do with a recording, and would only mislead.
pub(crate) fn cover_game(ui: &Ui, world: &mut World, editor: &mut Editor, free: egui::Rect) {
    let Some((name, _)) = &editor.playback.recording else { return };
    let cover = Area::new(Id::new("ganas recording")).fixed_pos(free.min).constrain(false).fade_in(false).show(ui.ctx(), |ui| {
        style::apply(ui);
        ui.allocate_rect(free, Sense::hover());
        ui.painter().rect_filled(free, 0, style::WELL);
        let mut ui = ui.new_child(UiBuilder::new().max_rect(free.with_min_y(free.center().y - 50.0)).layout(Layout::top_down(Align::Center)));
        ui.label(RichText::new(name).size(18.0));
        ui.weak("A recording holds decisions and the brains that made them, and not the game. Click along a strip below.");
        ui.add_space(6.0);
        ui.button("Close the recording").clicked()
    });
    if cover.inner {
        what_if::unpin_all(world);
        editor.playback.recording = None;
        editor.playback.time = None;
        editor.selection.bot = None;
    }
}
