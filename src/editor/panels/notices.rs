//! What must be seen whether the editor is open or not: errors, conflicts, and unsaved edits at closing.

use bevy::prelude::*;
use bevy_egui::egui::{self, Area, Color32, Frame, Id, Modal, Order, RichText, ScrollArea, Stroke, Ui};
use bevy_window::WindowCloseRequested;

use super::{build::empty_brain, view::Side};
use crate::{
    editor::{Editor, widgets::style},
    file::{Diagnostics, Level},
    plugin::{Bot, Brains, name_of},
};

#[derive(Default)]
pub(crate) struct Notices {
    /// A window whose closing waits for an answer.
    closing: Option<Entity>,
    may_close: bool,
    has_cards: bool,
}

impl Notices {
    pub fn is_asking(&self) -> bool {
        self.closing.is_some()
    }

    pub fn is_showing(&self) -> bool {
        self.has_cards || self.is_asking()
    }
}

/// Takes a request to close out of Bevy's hands while there is something to lose.
pub(crate) fn hold_close_requests(
    mut requests: ResMut<Messages<WindowCloseRequested>>,
    mut editor: ResMut<Editor>,
) {
    if editor.has_unsaved_edits() && !requests.is_empty() && !std::mem::take(&mut editor.notices.may_close) {
        editor.notices.closing = requests.drain().last().map(|request| request.window);
    }
}

pub(crate) fn show(ui: &Ui, world: &mut World, editor: &mut Editor, free: egui::Rect) {
    let (problems, unbuilt) = problems_to_show(world, editor);
    let left_over: Option<Vec<String>> = editor
        .is_open
        .then(|| editor.recovery.left_over(world))
        .flatten()
        .map(|changes| changes.iter().map(|change| change.after.path().to_owned()).collect());
    let conflicts = editor.edits.conflicts(world);
    let failure = editor.edits.report.clone().and_then(Result::err);
    editor.notices.has_cards = !problems.is_empty()
        || !conflicts.is_empty()
        || failure.is_some()
        || left_over.is_some()
        || unbuilt.is_some();
    if editor.notices.has_cards {
        // Below the top edge, where games keep their own bars, and beside the editor's panel.
        let corner = free.right_top() + egui::vec2(-12.0, 44.0);
        Area::new(Id::new("ganas notices")).order(Order::Foreground).pivot(egui::Align2::RIGHT_TOP).fixed_pos(corner).show(ui.ctx(), |ui| {
            style::apply(ui);
            ui.set_max_width((free.width() - 44.0).clamp(200.0, 500.0));
            if let Some(paths) = left_over {
                card(ui, style::ATTENTION, "An earlier run ended with edits that were not saved", |ui| {
                    ui.label(paths.join(", "));
                    ui.horizontal(|ui| {
                        for (label, wants_them) in [("Restore them", true), ("Discard them", false)] {
                            if ui.button(label).clicked() {
                                editor.recovery.answer(world, &mut editor.edits, wants_them);
                            }
                        }
                    });
                });
            }
            if let Some(bot) = unbuilt {
                card(
                    ui,
                    style::ATTENTION,
                    &format!("The brain of {} is empty, and cannot run", name_of(world, bot)),
                    |ui| {
                        if ui.button("Build it").clicked() {
                            editor.select(bot);
                            editor.selection.side = Side::Build;
                        }
                    },
                );
            }
            for path in &conflicts {
                card(
                    ui,
                    style::ATTENTION,
                    &format!("{path} has changed on disk, and you have unsaved edits to it"),
                    |ui| {
                        ui.label("Whichever you choose, the other version is kept beside it as a .bak file.");
                        ui.horizontal(|ui| {
                            for (label, keep_mine) in
                                [("Save my edits", true), ("Use the file on disk", false)]
                            {
                                if ui.button(label).clicked() {
                                    editor.edits.resolve(world, path, keep_mine);
                                }
                            }
                        });
                    },
                );
            }
            if let Some(failure) = failure.filter(|_| conflicts.is_empty()) {
                card(ui, style::ERROR, &failure, |ui| {
                    if ui.button("Dismiss").clicked() {
                        editor.edits.report = None;
                    }
                });
            }
            if !problems.is_empty() {
                let (colour, title) = match problems.has_errors() {
                    true => (
                        style::ERROR,
                        "A file has an error. Until it is mended, its last good version runs, if it had one.",
                    ),
                    false => (style::ATTENTION, "Warning"),
                };
                card(ui, colour, title, |ui| {
                    ScrollArea::vertical().min_scrolled_height(170.0).max_height(170.0).show(ui, |ui| {
                        ui.label(RichText::new(problems.to_string()).monospace());
                    });
                    let has_warnings = problems.iter().any(|problem| problem.level() == Level::Warning);
                    if has_warnings && ui.button("Dismiss warnings").clicked() {
                        world.resource_mut::<Brains>().dismiss_warnings();
                    }
                });
            }
        });
    }
    if let Some(window) = editor.notices.closing {
        ask_before_closing(ui, world, editor, window);
    }
}

/// The problems but for empty brains, which the Build tab puts more kindly; and a bot that has such a brain.
fn problems_to_show(world: &mut World, editor: &Editor) -> (Diagnostics, Option<Entity>) {
    let all = world.resource::<Brains>().problems();
    if all.is_empty() || !editor.is_open {
        return (all, None);
    }
    let mut bots = world.query_filtered::<Entity, With<Bot>>();
    let empty = editor
        .selected()
        .into_iter()
        .chain(bots.iter(world))
        .find_map(|bot| Some((bot, empty_brain(world, bot)?)));
    let mut shown = Diagnostics::default();
    shown.extend(
        all.iter()
            .filter(|problem| empty.as_ref().is_none_or(|(_, file)| file.path() != problem.file()))
            .cloned(),
    );
    (
        shown,
        empty
            .map(|(bot, _)| bot)
            .filter(|bot| (editor.selected(), editor.selection.side) != (Some(*bot), Side::Build)),
    )
}

fn card(ui: &mut Ui, colour: Color32, title: &str, body: impl FnOnce(&mut Ui)) {
    Frame::new().fill(style::PANEL).stroke(Stroke::new(1.5, colour)).corner_radius(6).inner_margin(10).show(
        ui,
        |ui| {
            ui.label(RichText::new(title).color(colour));
            body(ui);
        },
    );
}

fn ask_before_closing(ui: &Ui, world: &mut World, editor: &mut Editor, window: Entity) {
    let frame = Frame::new().fill(style::PANEL).corner_radius(6).inner_margin(16);
    let modal = Modal::new(Id::new("ganas closing")).frame(frame).show(ui.ctx(), |ui| {
        style::apply(ui);
        ui.heading("Save your edits before closing?");
        editor.edits.unsaved().for_each(|path| _ = ui.monospace(path));
        ui.add_space(8.0);
        let buttons = ui.horizontal(|ui| {
            ["Save and close", "Close without saving", "Cancel"].map(|label| ui.button(label).clicked())
        });
        buttons.inner
    });
    let [save, discard, cancel] = modal.inner;
    if discard || save && editor.edits.save(world) {
        editor.notices.may_close = discard;
        editor.recovery.forget();
        world.write_message(WindowCloseRequested { window });
    }
    if save || discard || cancel || modal.should_close() {
        editor.notices.closing = None;
    }
}
