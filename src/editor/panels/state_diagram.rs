//! A brain's state machines as a live diagram, beside the exits from the state that the bot is in.

mod arrangement;

use bevy_egui::egui::{
    Align2, Color32, FontId, Label, Pos2, Rect, RichText, ScrollArea, Sense, Shape, Stroke, StrokeKind, Ui,
    UiBuilder, Vec2, WidgetType, vec2,
};

use self::arrangement::{Arrangement, Arrow, TITLE_HEIGHT};
use super::view::View;
use crate::{
    brain::{Node, Pick, Transition},
    editor::{
        Editor,
        widgets::{self, style},
    },
    score::{Comparison, Condition},
    text::{t, tr},
};

const EXITS_WIDTH: f32 = 250.0;

pub(crate) fn header(ui: &mut Ui) {
    let text = t(
        "▶ is the state that it is in. Numbered arrows are its ways out, in the order that they are tried.",
    );
    ui.add(Label::new(RichText::new(text).small().weak()).truncate());
}

fn is_current(view: &View, node: &Node) -> bool {
    let explanation = view.explanation();
    explanation.is_on_path(node)
        || (explanation.winner_in(node).is_none() && view.inspection().state.is_in_state(node))
}

/// A transition out of a state that the bot is in.
struct Exit<'a> {
    state: &'a Node,
    transition: &'a Transition,
}

/// The exits in the order in which they are tried. An outer machine decides first.
fn exits(view: &View) -> Vec<Exit<'_>> {
    let brain = view.brain();
    let states = brain
        .nodes()
        .iter()
        .filter(|node| is_current(view, node) && brain.scope_of(node).pick == Pick::Machine);
    states.flat_map(|state| state.next.iter().map(move |transition| Exit { state, transition })).collect()
}

fn describe(view: &View, transition: &Transition) -> String {
    let brain = view.brain();
    let name = |input: usize| brain.inputs()[input].name().to_owned();
    tr!("to {state} {when}", state = brain.nodes()[transition.to].id(), when = transition.describe(&name))
}

pub(crate) fn show(ui: &mut Ui, editor: &mut Editor, view: &View) {
    let body = ui.available_rect_before_wrap();
    let (diagram, list) = body.split_left_right_at_x(body.right() - EXITS_WIDTH);
    let exits = exits(view);
    let mut left = ui.new_child(UiBuilder::new().id_salt("diagram").max_rect(diagram));
    ScrollArea::both().auto_shrink(false).show(&mut left, |ui| draw(ui, editor, view, &exits));
    let mut right =
        ui.new_child(UiBuilder::new().id_salt("ways out").max_rect(list.with_min_x(list.left() + 8.0)));
    ScrollArea::vertical().auto_shrink(false).show(&mut right, |ui| list_exits(ui, view, &exits));
}

fn list_exits(ui: &mut Ui, view: &View, exits: &[Exit]) {
    ui.spacing_mut().item_spacing.y = 1.0;
    if exits.is_empty() {
        ui.weak(t("It is in no state that has a way out."));
    }
    for (number, Exit { state, transition }) in (1..).zip(exits) {
        ui.add(Label::new(RichText::new(format!("{number}. {}", describe(view, transition))).small()).wrap());
        let mut inputs: Vec<usize> =
            transition.when.iter().flat_map(Condition::comparisons).flat_map(Comparison::inputs).collect();
        inputs.dedup();
        let reading = |position: usize| {
            let input = &view.brain().inputs()[position];
            Some(format!("{} {}", input.name(), input.quantity(view.inspection().reading(state, position)?)))
        };
        let readings: Vec<String> = inputs.into_iter().filter_map(reading).collect();
        if !readings.is_empty() {
            ui.add(
                Label::new(
                    RichText::new(format!("    {}", tr!("now {value}", value = readings.join(", "))))
                        .small()
                        .weak(),
                )
                .truncate(),
            );
        }
        ui.add_space(3.0);
    }
}

fn draw(ui: &mut Ui, editor: &mut Editor, view: &View, exits: &[Exit]) {
    let brain = view.brain();
    let top = brain.scope_of(brain.lineage(view.node()).last().unwrap_or(view.node()));

    let text_width = |node: &Node| {
        ui.painter().layout_no_wrap(format!("▶ {}", node.id()), state_font(), style::TEXT).size().x
    };
    let mut layout = Arrangement::of(brain, top, &text_width, &|_| true);
    let is_too_wide = layout.size.x > ui.available_width();
    let holds_selected = |node: &Node| {
        view.selected.strip_prefix(node.path()).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    // A machine that is too wide shows only the insides of where the bot is, and of what was clicked.
    let is_open = |node: &Node| !is_too_wide || is_current(view, node) || holds_selected(node);
    if is_too_wide {
        layout = Arrangement::of(brain, top, &text_width, &is_open);
    }
    let margin = ((ui.available_size() - layout.size) / 2.0).max(Vec2::ZERO);
    let (_, canvas) = ui.allocate_space(layout.size + margin);
    let origin = (canvas.min + margin).round().to_vec2();

    for state in &layout.boxes {
        let node = &brain.nodes()[state.node];
        state_box(ui, editor, view, node, state.area.translate(origin), is_open(node));
    }

    // The arrows that are exits come last, so that they are on top.
    let (numbered, plain): (Vec<&Arrow>, Vec<&Arrow>) =
        layout.arrows.iter().partition(|arrow| !exit_numbers(arrow, exits).is_empty());
    for arrow in plain.into_iter().chain(numbered) {
        paint_arrow(ui, arrow.corners.map(|corner| corner + origin), &exit_numbers(arrow, exits));
    }
}

fn state_font() -> FontId {
    FontId::proportional(13.0)
}

fn state_box(ui: &Ui, editor: &mut Editor, view: &View, node: &Node, area: Rect, is_open: bool) {
    let colour = editor.palette.colour(node.path());
    let is_current = is_current(view, node);
    let has_scope = view.brain().child_scope(node).is_some();
    let is_filled = is_current && !has_scope;
    let outline =
        if is_current { Stroke::new(2.0, colour) } else { Stroke::new(1.0, colour.gamma_multiply(0.6)) };
    ui.painter().rect(area, 7, if is_filled { colour } else { style::WELL }, outline, StrokeKind::Inside);

    let title_area = area.with_max_y(area.top() + TITLE_HEIGHT);
    let mark = if is_current { "▶ " } else { "" };
    let ellipsis = if has_scope && !is_open { " …" } else { "" };
    let title = format!("{mark}{}{ellipsis}", node.id());
    let text_colour = if is_filled { Color32::BLACK } else { colour };
    ui.painter().text(title_area.center(), Align2::CENTER_CENTER, title, state_font(), text_colour);
    if node.path() == view.selected {
        ui.painter().rect_stroke(area.expand(1.0), 8, Stroke::new(1.0, style::TEXT), StrokeKind::Outside);
    }

    let response = ui.interact(title_area, ui.id().with(node.key), Sense::click());
    let status = if is_current { "current" } else { "inactive" };
    widgets::name(&response, WidgetType::Button, &format!("state {}, {status}", node.path()));
    if response.clicked() {
        editor.selection.select_node(node.path());
    }
    response.on_hover_ui(|ui| {
        ui.label(format!("{}: {}", node.path(), view.explanation().reason(node)));
        for transition in &node.next {
            ui.weak(describe(view, transition));
        }
    });
}

/// The numbers of the exits that an arrow stands for, as in "1,3". It is empty if the arrow is no exit.
fn exit_numbers(arrow: &Arrow, exits: &[Exit]) -> String {
    let mut numbers = Vec::new();
    for (index, exit) in exits.iter().enumerate() {
        if exit.state.index == arrow.from && exit.transition.to == arrow.to {
            numbers.push((index + 1).to_string());
        }
    }
    numbers.join(",")
}

fn paint_arrow(ui: &Ui, corners: [Pos2; 4], number: &str) {
    let stroke = match number {
        "" => Stroke::new(1.0, style::FAINT.gamma_multiply(0.7)),
        _ => Stroke::new(1.5, style::TEXT),
    };
    let tip = corners[3];
    let back = (corners[2] - corners[3]).normalized() * 6.0;
    ui.painter().add(Shape::line(corners.into(), stroke));
    let head = vec![tip, tip + back + back.rot90() * 0.55, tip + back - back.rot90() * 0.55];
    ui.painter().add(Shape::convex_polygon(head, stroke.color, Stroke::NONE));
    if !number.is_empty() {
        let text = ui.painter().layout_no_wrap(number.to_owned(), FontId::proportional(10.0), Color32::BLACK);
        let badge = Rect::from_center_size(corners[1].lerp(corners[2], 0.5), text.size() + vec2(7.0, 0.0));
        ui.painter().rect_filled(badge, 6, style::TEXT);
        ui.painter().galley(badge.center() - text.size() / 2.0, text, Color32::BLACK);
    }
}
