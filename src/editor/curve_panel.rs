//! The curve editor: a title with the file's state, the plot, and the fields beside it.

use bevy::prelude::World;
use bevy_egui::egui::{
    Align, Button, Key, KeyboardShortcut, Label, Layout, Modifiers, RichText, ScrollArea, Sense, Ui,
    UiBuilder, WidgetInfo, WidgetType,
};

use super::{
    Editor, fields, handles,
    plot::{Bounds, Plot},
    presets, rewrite, style,
    view::View,
};
use crate::{
    curve::Shape,
    file::Place,
    plugin::Brains,
    score::{CurveTerm, Score},
};

const FIELDS_WIDTH: f32 = 178.0;

/// Its file's name or, for one written in the brain, its kind.
pub(super) fn curve_name(term: &CurveTerm) -> String {
    match (&term.source.about, term.source.curve.shape()) {
        (Some(_), _) => style::short_name(term.source.place.source.path()).to_owned(),
        (None, Shape::Keys(_)) => "keys".to_owned(),
        (None, Shape::Formula { formula, .. }) => formula.name().to_lowercase(),
    }
}

fn place_of(leaf: &Score) -> Option<&Place> {
    match leaf {
        Score::Curve(term) => Some(&term.source.place),
        Score::Constant(_, place) => place.as_ref(),
        Score::Combined(..) => None,
    }
}

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: Option<&View>) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            file_buttons(ui, world, editor);
            if let Some(view) = view {
                preset_menu(ui, world, editor, view);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| title(ui, world, editor, view));
            }
        });
    });
    let body = ui.available_rect_before_wrap();
    if let Some(view) = view {
        let (frame, side) = body.split_left_right_at_x(body.right() - FIELDS_WIDTH);
        let ground = ui.interact(frame, ui.id().with("plot"), Sense::click());
        ground.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "plot"));
        let is_dragging = ui.input(|input| input.pointer.any_down() || input.pointer.any_released())
            && ui.ctx().dragged_id().or(ui.ctx().drag_stopped_id()).is_some();
        let bounds = *editor
            .bounds
            .insert(editor.bounds.filter(|_| is_dragging).unwrap_or_else(|| Bounds::around(view)));
        let plot = Plot::new(ui.painter_at(frame), frame, bounds);
        plot.paint(view, &mut editor.palette);

        let mut side = ui.new_child(UiBuilder::new().max_rect(side.with_min_y(side.top() + 6.0)));
        let selected = &mut editor.selection.key;
        let change = match view.leaf() {
            Score::Curve(term) => {
                let curve = &term.source.curve;
                let dragged = handles::show(ui, &plot, &ground, curve, selected);
                let typed = ScrollArea::vertical()
                    .show(&mut side, |ui| fields::show(ui, curve, term.range, selected))
                    .inner;
                dragged.or(typed).map(|shape| rewrite::shape(&term.source.place, &shape))
            }
            Score::Constant(value, Some(place)) => {
                side.label("A constant score");
                let typed = fields::number(&mut side, "constant field", *value, 0.005);
                handles::constant(ui, &plot, *value)
                    .or(typed)
                    .filter(|new| new != value)
                    .map(|new| rewrite::number(place, new))
            }
            _ => {
                side.weak("This node has no score of its own, so it counts as 1.");
                None
            }
        };
        change.into_iter().for_each(|change| editor.edits.apply(world, change));
    }
    ui.expand_to_include_rect(body);
}

fn title(ui: &mut Ui, world: &World, editor: &mut Editor, view: &View) {
    let (name, about) = match view.leaf() {
        Score::Curve(term) if term.source.about.is_some() => (curve_name(term), term.source.about.as_deref()),
        _ => (view.node().path().to_owned(), None),
    };
    let heading = ui.label(RichText::new(name).size(16.0).color(editor.palette.colour(view.node().path())));
    let Some(path) = place_of(view.leaf()).map(|place| place.source.path()) else { return };
    heading.on_hover_text(path);
    let users: Vec<&str> = world.resource::<Brains>().users(path).collect();
    if users.len() > 1 {
        ui.label(format!("used by {} brains", users.len())).on_hover_text(users.join("\n"));
    }
    let unsaved: Vec<&str> = editor.edits.unsaved().collect();
    let note = match &editor.edits.report {
        Some(Ok(report)) => RichText::new(report),
        _ if unsaved == [path] => RichText::new("unsaved").color(style::ATTENTION),
        _ if !unsaved.is_empty() => {
            RichText::new(format!("unsaved: {}", unsaved.join(", "))).color(style::ATTENTION)
        }
        _ => RichText::new(about.filter(|about| !about.is_empty()).unwrap_or(path)).weak(),
    };
    ui.add(Label::new(note).truncate());
}

fn preset_menu(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let Score::Curve(term) = view.leaf() else { return };
    let colour = editor.palette.colour(view.node().path());
    ui.menu_button("Presets", |ui| {
        if let Some(shape) = presets::gallery(ui, colour) {
            editor.selection.key = None;
            editor.edits.apply(world, rewrite::shape(&term.source.place, &shape));
            ui.close();
        }
    });
}

/// From right to left.
pub(super) fn file_buttons(ui: &mut Ui, world: &mut World, editor: &mut Editor) {
    let mut command = |label: &str, is_enabled: bool, hint: &str, keys: &[(Modifiers, Key)]| {
        let is_typing = ui.ctx().egui_wants_keyboard_input();
        let pressed = |&(modifiers, key): &(Modifiers, Key)| {
            ui.input_mut(|input| input.consume_shortcut(&KeyboardShortcut::new(modifiers, key)))
        };
        let by_key = !is_typing && keys.iter().any(pressed) && is_enabled;
        ui.add_enabled(is_enabled, Button::new(label)).on_hover_text(hint).clicked() || by_key
    };
    let (edits, control) = (&mut editor.edits, Modifiers::COMMAND);
    let unsaved: Vec<String> = edits.unsaved().map(str::to_owned).collect();
    if command(
        "Save",
        !unsaved.is_empty(),
        &format!("Ctrl+S. Writes {}", unsaved.join(", ")),
        &[(control, Key::S)],
    ) {
        edits.save(world);
    }
    if command("Revert", !unsaved.is_empty(), "Go back to what is saved. This too can be undone.", &[]) {
        edits.revert(world, &unsaved);
    }
    // Before undo, whose shortcut would also match with Shift held.
    if command("Redo", edits.can_redo(), "Ctrl+Y", &[(control | Modifiers::SHIFT, Key::Z), (control, Key::Y)])
    {
        edits.redo(world);
    }
    if command("Undo", edits.can_undo(), "Ctrl+Z", &[(control, Key::Z)]) {
        edits.undo(world);
    }
}
