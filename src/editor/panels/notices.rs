//! What must be seen whether the editor is open or not: errors, conflicts, and unsaved edits at closing.

use bevy::prelude::{Entity, With, World};
use bevy_egui::egui::{
    Align2, Area, Color32, Frame, Id, Modal, Order, Rect, RichText, ScrollArea, Stroke, Ui, vec2,
};
use bevy_window::WindowCloseRequested;

use super::{expectations::Broken, view::SideTab};
use crate::{
    editor::{
        Editor,
        document::{catalog::empty_brain, edits::KeptVersion},
        widgets::style,
    },
    file::{Diagnostics, Level},
    platform,
    plugin::{Bot, Brains, name_of},
    text::{t, tr},
};

#[derive(Default)]
pub(crate) struct Notices {
    /// A window that will close once the user has said what to do with the unsaved edits.
    pub closing: Option<Entity>,
    /// Whether the user has chosen to close without saving, so that the next request goes through.
    pub may_close: bool,
    has_cards: bool,
    /// Whether the user has dismissed the warning about the browser's storage.
    hides_storage: bool,
}

impl Notices {
    /// Whether a dialog is open that takes all input.
    pub fn has_modal(&self) -> bool {
        self.closing.is_some()
    }

    pub fn is_showing(&self) -> bool {
        self.has_cards || self.has_modal()
    }
}

/// One card at the top right of the game.
enum Notice {
    /// The browser is not keeping the files, for this reason.
    Storage(&'static str),
    /// An earlier run left unsaved edits to these files.
    Leftover(Vec<String>),
    /// This bot's brain has no nodes yet.
    EmptyBrain(Entity),
    /// This file has changed on disk under unsaved edits.
    Conflict(String),
    /// An edit has broken an expectation.
    Broken(Broken),
    /// The last save or edit failed, for this reason.
    Failure(String),
    /// The loaded files have errors or warnings.
    Problems(Diagnostics),
}

pub(crate) fn show(ui: &Ui, world: &mut World, editor: &mut Editor, free_area: Rect) {
    let notices = collect(world, editor);
    editor.panels.notices.has_cards = !notices.is_empty();
    if !notices.is_empty() {
        // The cards start below the top edge, where games keep their own bars.
        let corner = free_area.right_top() + vec2(-12.0, 44.0);
        let area = Area::new(Id::new("ganas notices")).order(Order::Foreground);
        area.pivot(Align2::RIGHT_TOP).fixed_pos(corner).show(ui.ctx(), |ui| {
            style::apply(ui);
            ui.set_max_width((free_area.width() - 44.0).clamp(200.0, 500.0));
            for notice in notices {
                show_notice(ui, world, editor, notice);
            }
        });
    }
    if let Some(window) = editor.panels.notices.closing {
        ask_before_closing(ui, world, editor, window);
    }
}

fn collect(world: &mut World, editor: &mut Editor) -> Vec<Notice> {
    let mut notices = Vec::new();
    notices.extend(
        platform::storage_problem().filter(|_| !editor.panels.notices.hides_storage).map(Notice::Storage),
    );

    // A page cannot ask before it is closed or reloaded, so there the edits come back by themselves.
    if editor.is_open && platform::IS_BROWSER {
        editor.document.recovery.resume(world, &mut editor.document.edits);
    }
    if editor.is_open
        && let Some(changes) = editor.document.recovery.leftover(world)
    {
        notices.push(Notice::Leftover(changes.iter().map(|change| change.after.path().to_owned()).collect()));
    }

    // An empty brain is an error, but while the editor is open it is shown as a brain to be built.
    let mut problems = world.resource::<Brains>().problems();
    if editor.is_open && !problems.is_empty() {
        let mut bots = world.query_filtered::<Entity, With<Bot>>();
        let mut selected_first = editor.selected().into_iter().chain(bots.iter(world));
        if let Some((bot, file)) = selected_first.find_map(|bot| Some((bot, empty_brain(world, bot)?))) {
            let mut others = Diagnostics::default();
            others.extend(problems.iter().filter(|problem| problem.file() != file.path()).cloned());
            problems = others;
            let is_being_built =
                editor.selected() == Some(bot) && editor.panels.workspace.shows(SideTab::Build);
            if !is_being_built {
                notices.push(Notice::EmptyBrain(bot));
            }
        }
    }

    // A save that failed because of a conflict needs no card of its own.
    let conflicts = editor.document.edits.conflicts(world);
    if !conflicts.is_empty() {
        notices.extend(conflicts.into_iter().map(Notice::Conflict));
    } else if let Some(Err(reason)) = &editor.document.edits.report {
        notices.push(Notice::Failure(reason.clone()));
    }

    if editor.is_open {
        notices.extend(editor.panels.expectations.first_broken().map(Notice::Broken));
    }
    if !problems.is_empty() {
        notices.push(Notice::Problems(problems));
    }
    notices
}

fn show_notice(ui: &mut Ui, world: &mut World, editor: &mut Editor, notice: Notice) {
    match notice {
        Notice::Storage(reason) => card(ui, style::ERROR, reason, |ui| {
            ui.label(t("Your work lasts only until the page is closed. Use Download to keep it."));
            editor.panels.notices.hides_storage |= ui.button(t("Hide this")).clicked();
        }),
        Notice::Leftover(paths) => leftover_card(ui, world, editor, &paths),
        Notice::EmptyBrain(bot) => {
            let title = tr!("The brain of {name} is empty, and cannot run", name = name_of(world, bot));
            card(ui, style::ATTENTION, &title, |ui| {
                if ui.button(t("Build it")).clicked() {
                    editor.select(bot);
                    editor.selection.side_tab = SideTab::Build;
                }
            });
        }
        Notice::Conflict(path) => conflict_card(ui, world, editor, &path),
        Notice::Broken(broken) => broken_card(ui, world, editor, &broken),
        Notice::Failure(reason) => card(ui, style::ERROR, &reason, |ui| {
            if ui.button(t("Dismiss")).clicked() {
                editor.document.edits.report = None;
            }
        }),
        Notice::Problems(problems) => problems_card(ui, world, &problems),
    }
}

fn broken_card(ui: &mut Ui, world: &mut World, editor: &mut Editor, broken: &Broken) {
    card(ui, style::ATTENTION, t("That edit breaks an expectation"), |ui| {
        ui.label(&broken.description);
        ui.horizontal(|ui| {
            if ui.button(t("Show the expectations")).clicked() {
                let mut bots = world.query::<(Entity, &Bot)>();
                let has_brain =
                    |bot: &Bot| world.resource::<Brains>().path_of(bot.brain()) == Some(&broken.brain);
                let is_shown = editor.selected().and_then(|bot| world.get(bot)).is_some_and(has_brain);
                if let Some((bot, _)) = bots.iter(world).find(|(_, bot)| !is_shown && has_brain(bot)) {
                    editor.select(bot);
                }
                editor.selection.side_tab = SideTab::Changes;
            }
            let note = t("The expectation fails until you undo the edit, or drop it in Changes.");
            if ui.button(t("Hide this")).on_hover_text(note).clicked() {
                editor.panels.expectations.dismiss();
            }
        });
    });
}

fn leftover_card(ui: &mut Ui, world: &mut World, editor: &mut Editor, paths: &[String]) {
    let document = &mut editor.document;
    card(ui, style::ATTENTION, t("An earlier run ended with edits that were not saved"), |ui| {
        ui.label(paths.join(", "));
        ui.horizontal(|ui| {
            if ui.button(t("Restore them")).clicked() {
                document.recovery.restore_leftover(world, &mut document.edits);
            }
            if ui.button(t("Discard them")).clicked() {
                document.recovery.discard_leftover();
            }
        });
    });
}

fn conflict_card(ui: &mut Ui, world: &mut World, editor: &mut Editor, path: &str) {
    let title = match platform::IS_BROWSER {
        true => tr!("Another tab or the server has changed {path}, and you have unsaved edits to it", path),
        false => tr!("{path} has changed on disk, and you have unsaved edits to it", path),
    };
    let use_other = if platform::IS_BROWSER { t("Use the other version") } else { t("Use the file on disk") };
    card(ui, style::ATTENTION, &title, |ui| {
        ui.label(t("Whichever you choose, the other version is kept beside it as a .bak file."));
        ui.horizontal(|ui| {
            if ui.button(t("Save my edits")).clicked() {
                editor.document.edits.resolve_conflict(world, path, KeptVersion::Edited);
            }
            if ui.button(use_other).clicked() {
                editor.document.edits.resolve_conflict(world, path, KeptVersion::OnDisk);
            }
        });
    });
}

fn problems_card(ui: &mut Ui, world: &mut World, problems: &Diagnostics) {
    let (colour, title) = if problems.has_errors() {
        (
            style::ERROR,
            t("A file has an error. Until it is mended, its last good version runs, if it had one."),
        )
    } else {
        (style::ATTENTION, t("Warning"))
    };
    card(ui, colour, title, |ui| {
        ScrollArea::vertical().min_scrolled_height(170.0).max_height(170.0).show(ui, |ui| {
            ui.label(RichText::new(problems.to_string()).monospace());
        });
        let has_warnings = problems.iter().any(|problem| problem.level() == Level::Warning);
        if has_warnings && ui.button(t("Dismiss warnings")).clicked() {
            world.resource_mut::<Brains>().dismiss_warnings();
        }
    });
}

fn card(ui: &mut Ui, colour: Color32, title: &str, body: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(style::PANEL).stroke(Stroke::new(1.5, colour));
    frame.corner_radius(6).inner_margin(10).show(ui, |ui| {
        ui.label(RichText::new(title).color(colour));
        body(ui);
    });
}

fn ask_before_closing(ui: &Ui, world: &mut World, editor: &mut Editor, window: Entity) {
    let frame = Frame::new().fill(style::PANEL).corner_radius(6).inner_margin(16);
    let modal = Modal::new(Id::new("ganas closing")).frame(frame).show(ui.ctx(), |ui| {
        style::apply(ui);
        ui.heading(t("Save your edits before closing?"));
        for path in editor.document.edits.unsaved() {
            ui.monospace(path);
        }
        ui.add_space(8.0);
        let buttons = ui.horizontal(|ui| {
            [t("Save and close"), t("Close without saving"), t("Cancel")]
                .map(|label| ui.button(label).clicked())
        });
        buttons.inner
    });

    let [save, discard, cancel] = modal.inner;
    let is_saved = save && editor.document.edits.save(world);
    if is_saved || discard {
        editor.panels.notices.may_close = discard;
        editor.document.recovery.remove_backup();
        world.write_message(WindowCloseRequested { window });
    }
    if save || discard || cancel || modal.should_close() {
        editor.panels.notices.closing = None;
    }
}
