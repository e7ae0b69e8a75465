//! The curve editor: a title that says who shares the curve, the plot, and the fields beside it.

pub(crate) mod fields;
pub(crate) mod handles;
pub(crate) mod histogram;
pub(crate) mod sharing;

use bevy::prelude::World;
use bevy_egui::egui::{
    Align, Label, Layout, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder, WidgetType,
    containers::menu::{MenuButton, MenuConfig},
};

use super::view::{Side, View};
use crate::{
    editor::{
        Editor,
        document::rewrite::{self, Rewritten},
        widgets::{
            self,
            plot::{Bounds, Plot},
            presets, style,
        },
    },
    score::Score,
};

const FIELDS_WIDTH: f32 = 178.0;

pub(crate) fn header(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let colour = editor.palette.colour(view.node().path());
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let mut name = view.node().id().to_owned();
        let mut note = None;
        if let Score::Curve(term) = view.leaf() {
            let menu = MenuButton::new("Presets").config(MenuConfig::new().style(style::for_menus));
            if let Some(shape) = (!view.glimpse.is_read_only)
                .then(|| menu.ui(ui, |ui| presets::gallery(ui, colour)).1?.inner)
                .flatten()
            {
                editor.selection.key = None;
                apply(world, editor, rewrite::shape(&term.source.place, &shape));
            }
            let about = term
                .source
                .about
                .as_deref()
                .filter(|about| !about.is_empty())
                .unwrap_or(term.source.place.source.path());
            note = sharing::show(ui, world, editor, view, term)
                .or(Some(Label::new(RichText::new(about).weak()).truncate()));
            name = if term.source.about.is_some() { term.name() } else { name };
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(name).size(16.0).color(colour)).truncate());
            note.into_iter().for_each(|note| _ = ui.add(note));
        });
    });
}

/// Any curve is valid, so there is no need to try the edit first.
fn apply(world: &mut World, editor: &mut Editor, changes: Rewritten) {
    match changes {
        Ok(changes) => _ = editor.edits.apply(world, changes.into()),
        Err(refusal) => editor.edits.report = Some(Err(refusal.0)),
    }
}

pub(crate) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let body = ui.available_rect_before_wrap();
    let (frame, side) = body.split_left_right_at_x(body.right() - FIELDS_WIDTH);
    let mut side = ui.new_child(UiBuilder::new().max_rect(side.with_min_y(side.top() + 6.0)));
    edit(ui, world, editor, view, frame, Some(&mut side));
}

/// The plot alone.
pub(crate) fn show_beside_map(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    edit(ui, world, editor, view, ui.max_rect(), None);
}

fn edit(ui: &Ui, world: &mut World, editor: &mut Editor, view: &View, frame: Rect, side: Option<&mut Ui>) {
    let ground = ui.interact(frame, ui.id().with("plot"), Sense::click());
    widgets::name(&ground, WidgetType::Other, "plot");
    let is_dragging = ui.input(|input| input.pointer.any_down() || input.pointer.any_released())
        && ui.ctx().dragged_id().or(ui.ctx().drag_stopped_id()).is_some();
    let bounds =
        *editor.bounds.insert(editor.bounds.filter(|_| is_dragging).unwrap_or_else(|| Bounds::around(view)));
    let plot = Plot::new(ui.painter_at(frame), frame, bounds);
    let met = match view.leaf() {
        Score::Curve(term) => {
            editor.histogram.of(world, &editor.playback, view, term, ui.input(|input| input.time))
        }
        _ => &[],
    };
    plot.paint(view, met, &mut editor.palette);
    if let Some(proposed) = editor.teaching.proposed(view).filter(|_| editor.selection.side == Side::Teach) {
        plot.paint_proposal(proposed);
    }

    let selected = &mut editor.selection.key;
    let change = match view.leaf() {
        _ if view.glimpse.is_read_only => {
            side.map(|side| side.weak("This is the curve as it was then, so it cannot be edited."));
            None
        }
        Score::Curve(term) => {
            let curve = &term.source.curve;
            let dragged = handles::show(ui, &plot, &ground, curve, selected);
            let typed = side.and_then(|side| {
                ScrollArea::vertical().show(side, |ui| fields::show(ui, curve, term.range, selected)).inner
            });
            dragged.or(typed).map(|shape| rewrite::shape(&term.source.place, &shape))
        }
        Score::Constant(value, Some(place)) => {
            let typed = side.and_then(|side| {
                side.label("A constant score");
                widgets::number(side, "constant field", *value, 0.005)
            });
            handles::constant(ui, &plot, *value)
                .or(typed)
                .filter(|new| new != value)
                .map(|new| rewrite::number(place, new))
        }
        _ => {
            side.map(|side| side.weak("This node has no score of its own, so it counts as 1."));
            None
        }
    };
    change.into_iter().for_each(|change| apply(world, editor, change));
}
