//! Files that are dropped on the window: a recording is opened, and another tool's curves are offered for the plot.

use std::path::Path;

use bevy::prelude::*;
use bevy_egui::egui::{Area, Id, Order, RichText, ScrollArea, Ui, vec2};
use bevy_window::FileDragAndDrop;

use super::view::{Below, View};
use crate::{
    curve::ImportedCurve,
    editor::{
        Editor,
        document::{
            catalog::{RECORDING, is_a},
            propose::first_fault,
            rewrite,
        },
        widgets::{presets, style},
    },
    file::{Diagnostic, MAX_FILE_BYTES, Source, read_bytes},
    score::{Score, rounded},
};

const MOST_OFFERED: usize = 200;

pub(crate) fn notice(mut drops: MessageReader<FileDragAndDrop>, mut commands: Commands) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop.clone() {
            commands.queue(move |world: &mut World| {
                world.resource_scope(|world, mut editor: Mut<Editor>| open(world, &mut editor, &path_buf))
            });
        }
    }
}

/// While the editor is closed, any file but a recording is the game's business.
fn open(world: &mut World, editor: &mut Editor, path: &Path) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if is_a(&name, RECORDING) {
        editor.open_recording(world, path);
    } else if editor.is_open {
        let bytes =
            read_bytes(path, MAX_FILE_BYTES).map_err(|error| Diagnostic::error(&name, error.to_string()));
        match bytes
            .and_then(|bytes| Source::decode(&name, &bytes))
            .map_err(Into::into)
            .and_then(|file| ImportedCurve::read_all(&file))
        {
            Ok(curves) => {
                editor.dropped = Some((
                    name.into_owned(),
                    curves.iter().take(MOST_OFFERED).map(ImportedCurve::normalized).collect(),
                ));
                editor.selection.below = Some(Below::Curve);
            }
            Err(faults) => {
                editor.edits.report =
                    first_fault(&faults).map(|words| Err(format!("Cannot open {name}: {words}")))
            }
        }
    }
}

/// Over the game, so that the plot stays in sight.
pub(crate) fn offer_curves(ui: &Ui, world: &mut World, editor: &mut Editor, view: Option<&View>) {
    let Some((name, curves)) = editor.dropped.take() else { return };
    let term = view
        .filter(|view| !view.glimpse.is_read_only)
        .and_then(|view| if let Score::Curve(term) = view.leaf() { Some(term) } else { None });
    let corner = ui.available_rect_before_wrap().left_top() + vec2(16.0, 44.0);
    let card = Area::new(Id::new("ganas dropped curves")).order(Order::Foreground).fixed_pos(corner).show(
        ui.ctx(),
        |ui| {
            style::apply(ui);
            style::panel_frame().stroke((1.0, style::FAINT)).corner_radius(6).show(ui, |ui| {
                ui.set_max_width(560.0);
                ui.label(RichText::new(format!("Curves in {name}")).size(16.0));
                ui.weak(if term.is_some() {
                    "Click one to put it in place of the curve on the plot."
                } else {
                    "Select a node's curve, for one of these to take its place."
                });
                let picked = ScrollArea::vertical()
                    .max_height(150.0)
                    .show(ui, |ui| ui.horizontal_wrapped(|ui| gallery(ui, &curves)).inner)
                    .inner;
                for warning in curves.iter().flat_map(|curve| curve.warnings().iter()).take(3) {
                    ui.label(
                        RichText::new(format!("⚠ {}", warning.message())).small().color(style::ATTENTION),
                    );
                }
                (picked, ui.button("Close").clicked())
            })
        },
    );
    let (picked, is_closed) = card.inner.inner;
    if let Some((curve, term)) = picked.zip(term) {
        editor.selection.key = None;
        if editor.propose(world, rewrite::shape(&term.source.place, curve.curve().shape())) {
            let [from, to] = <[f32; 2]>::from(curve.input_range()).map(rounded);
            editor.edits.report =
                Some(Ok(format!("Imported {}, which ran from {from} to {to}", curve.name())));
        }
    } else if !is_closed {
        editor.dropped = Some((name, curves));
    }
}

fn gallery<'a>(ui: &mut Ui, curves: &'a [ImportedCurve]) -> Option<&'a ImportedCurve> {
    curves.iter().fold(None, |picked, curve| {
        presets::tile(ui, curve.name(), curve.curve(), style::TEXT).then_some(curve).or(picked)
    })
}
