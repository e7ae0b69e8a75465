//! Saving the timeline as a file, and opening one in place of the game.

use std::path::Path;

use bevy::prelude::{Entity, World};
use bevy_egui::egui::{Align, Area, Id, Layout, Rect, RichText, Sense, Ui, UiBuilder};

use crate::{
    editor::{
        Editor,
        document::{catalog::RECORDING, edits::locate, validation::first_fault},
        panels::inspector::what_if,
        widgets::{self, style},
    },
    file::{Diagnostic, Diagnostics, MAX_TABLE_BYTES, Source, read_bytes},
    platform::export,
    plugin::History,
    text::{t, tr},
};

const COVER_NOTE: &str =
    "A recording holds decisions and the brains that made them, and not the game. Click along a strip below.";

enum MenuItem {
    Save,
    Open(String),
}

/// Pauses the game, and shows the recording at `path` in its place.
pub(crate) fn open(world: &mut World, editor: &mut Editor, path: &Path) -> Result<(), Diagnostics> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let bytes =
        read_bytes(path, MAX_TABLE_BYTES).map_err(|error| Diagnostic::error(&name, error.to_string()))?;
    let history = History::from_recording(&Source::decode(&name, &bytes)?)?;
    what_if::unpin_all(world);
    editor.playback.set_paused(world, true);
    editor.show_recording(&name, history);
    Ok(())
}

/// Adds the menu that saves and opens recordings. `bots` are those whose strips are showing.
pub(super) fn menu(ui: &mut Ui, world: &mut World, editor: &mut Editor, bots: &[Entity]) {
    let picked = widgets::choice(ui, "recording", t("Recording"), 96.0, |ui| {
        let wants_save = editor.playback.is_live()
            && widgets::explained(ui, t("Save these strips"), t("with their brains, for a bug report"));
        widgets::heading(ui, t("open one, or drop one on the window"));
        let files =
            editor.document.catalog.paths(RECORDING).map(|path| (MenuItem::Open(path.to_owned()), path));
        widgets::pick(ui, files).or(wants_save.then_some(MenuItem::Save))
    });
    match picked {
        Some(MenuItem::Open(path)) => {
            if let Ok(disk_path) = locate(world, &path)
                && let Err(faults) = open(world, editor, &disk_path)
            {
                let fault = first_fault(&faults).unwrap_or_default();
                editor.document.report_error(tr!(
                    "Cannot open {name}: {fault}",
                    name = style::last_segment(&path),
                    fault
                ));
            }
        }
        Some(MenuItem::Save) => editor.document.edits.report = Some(save(world, editor, bots)),
        None => {}
    }
}

/// Saves some bots' decisions in a new file, and returns the message to show.
fn save(world: &World, editor: &mut Editor, bots: &[Entity]) -> Result<String, String> {
    let has_decisions = |history: &&History| bots.iter().any(|bot| history.decisions(*bot).next().is_some());
    let history = world
        .get_resource::<History>()
        .filter(has_decisions)
        .ok_or(t("There are no decisions to save yet."))?;
    let name = editor.selected().and_then(|bot| history.track(bot)).map_or("bots", |track| &track.name);
    let path = editor.document.catalog.free_path(world, "recordings/", name, RECORDING);
    let text = history.recording_of(|bot| bots.contains(&bot));

    locate(world, &path)
        .and_then(|disk_path| export(&disk_path, text.as_bytes()))
        .map_err(|error| tr!("Cannot save {path}: {error}", path, error))?;
    editor.document.catalog.request_scan();
    Ok(tr!("Saved {path}", path))
}

/// Hides the game while a recording is open, since it has nothing to do with the recording and would mislead.
pub(crate) fn cover_game(ui: &Ui, world: &mut World, editor: &mut Editor, free_area: Rect) {
    let Some(recording) = &editor.playback.recording else { return };
    let area = Area::new(Id::new("ganas recording")).fixed_pos(free_area.min).constrain(false).fade_in(false);
    let close_button = area.show(ui.ctx(), |ui| {
        style::apply(ui);
        ui.allocate_rect(free_area, Sense::hover());
        ui.painter().rect_filled(free_area, 0, style::WELL);

        let text_area = free_area.with_min_y(free_area.center().y - 50.0);
        let mut ui =
            ui.new_child(UiBuilder::new().max_rect(text_area).layout(Layout::top_down(Align::Center)));
        ui.label(RichText::new(&recording.name).size(18.0));
        ui.weak(t(COVER_NOTE));
        ui.add_space(6.0);
        ui.button(t("Close the recording"))
    });
    if close_button.inner.clicked() {
        what_if::unpin_all(world);
        editor.playback.recording = None;
        editor.playback.time = None;
        editor.selection.bot = None;
    }
}
