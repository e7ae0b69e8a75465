//! Files that are dropped on the window: a recording is opened, a brain or a tree is given to the selected bot,
//! and curves are offered for the plot.

mod brains;

use std::path::Path;

use bevy::prelude::World;
use bevy_egui::egui::{Area, Id, Order, RichText, ScrollArea, Ui, vec2};

use super::{
    timeline::recordings,
    view::{BottomTab, View},
};
use crate::{
    curve::ImportedCurve,
    editor::{
        Editor,
        document::{
            catalog::{CURVE, RECORDING, has_suffix},
            rewrite,
            validation::first_fault,
        },
        widgets::{presets, style},
    },
    file::{Diagnostic, Diagnostics, MAX_FILE_BYTES, Source, read_bytes},
    score::rounded,
    text::{t, tr},
};

const MAX_CURVES: usize = 200;
const MAX_WARNINGS: usize = 3;

/// The curves in a dropped file, from which the user has yet to choose.
pub(crate) struct DroppedCurves {
    file_name: String,
    curves: Vec<ImportedCurve>,
}

/// What the user did with the gallery in this frame.
#[derive(Default)]
struct GalleryResponse<'a> {
    picked: Option<&'a ImportedCurve>,
    is_closed: bool,
}

/// Opens a dropped file. While the editor is closed, any file but a recording is left to the game.
pub(crate) fn open(world: &mut World, editor: &mut Editor, path: &Path) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let result = if has_suffix(&name, RECORDING) {
        recordings::open(world, editor, path)
    } else if !editor.is_open {
        Ok(())
    } else if brains::ENDINGS.iter().any(|ending| has_suffix(&name, ending)) {
        brains::open(world, editor, path, &name)
    } else {
        open_curves(editor, path, &name)
    };
    if let Err(faults) = result {
        editor.document.report_error(tr!(
            "Cannot open {name}: {fault}",
            name,
            fault = first_fault(&faults).unwrap_or_default()
        ));
    }
}

fn open_curves(editor: &mut Editor, path: &Path, name: &str) -> Result<(), Diagnostics> {
    let bytes =
        read_bytes(path, MAX_FILE_BYTES).map_err(|error| Diagnostic::error(name, error.to_string()))?;
    let file = Source::decode(name, &bytes)?;
    let curves = match has_suffix(name, CURVE) {
        true => vec![ImportedCurve::read_own(&file)?],
        false => {
            ImportedCurve::read_all(&file)?.iter().take(MAX_CURVES).map(ImportedCurve::normalized).collect()
        }
    };
    editor.panels.dropped = Some(DroppedCurves { file_name: name.to_owned(), curves });
    editor.selection.bottom_tab = Some(BottomTab::Curve);
    Ok(())
}

/// Shows the dropped curves over the game, so that the plot stays in sight.
pub(super) fn show(ui: &Ui, world: &mut World, editor: &mut Editor, view: Option<&View>) {
    let Some(dropped) = editor.panels.dropped.take() else { return };
    let term = view.filter(|view| !view.decision.is_read_only).and_then(View::curve);
    let corner = ui.available_rect_before_wrap().left_top() + vec2(16.0, 44.0);
    let area = Area::new(Id::new("ganas dropped curves")).order(Order::Foreground).fixed_pos(corner);
    let frame = style::panel_frame().stroke((1.0, style::FAINT)).corner_radius(6);
    let shown = area.show(ui.ctx(), |ui| {
        style::apply(ui);
        frame.show(ui, |ui| gallery(ui, &dropped, term.is_some())).inner
    });

    if let Some(curve) = shown.inner.picked
        && let Some(term) = term
    {
        editor.selection.key = None;
        if editor.document.try_apply(world, rewrite::shape(&term.source.place, curve.curve().shape())) {
            let (from, to) = curve.input_range();
            let message = tr!(
                "Imported {name}, which ran from {from} to {to}",
                name = curve.name(),
                from = rounded(from),
                to = rounded(to)
            );
            editor.document.report_success(message);
        }
    } else if !shown.inner.is_closed {
        editor.panels.dropped = Some(dropped);
    }
}

fn gallery<'a>(ui: &mut Ui, dropped: &'a DroppedCurves, can_replace: bool) -> GalleryResponse<'a> {
    ui.set_max_width(560.0);
    ui.label(RichText::new(tr!("Curves in {file}", file = dropped.file_name)).size(16.0));
    ui.weak(if can_replace {
        t("Click one to put it in place of the curve on the plot.")
    } else {
        t("Select a node's curve, for one of these to take its place.")
    });

    let mut response = GalleryResponse::default();
    ScrollArea::vertical().max_height(150.0).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for curve in &dropped.curves {
                if presets::tile(ui, curve.name(), curve.curve(), style::TEXT) {
                    response.picked = Some(curve);
                }
            }
        });
    });
    for warning in dropped.curves.iter().flat_map(|curve| curve.warnings().iter()).take(MAX_WARNINGS) {
        ui.label(RichText::new(format!("⚠ {}", warning.message())).small().color(style::ATTENTION));
    }
    response.is_closed = ui.button(t("Close")).clicked();
    response
}
