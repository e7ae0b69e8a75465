//! A brain's state machines as a live diagram, beside the ways out of the state that the bot is in.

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
    score::Condition,
};

const WAYS_OUT_WIDTH: f32 = 250.0;

pub(crate) fn header(ui: &mut Ui) {
    let words =
        "▶ is the state that it is in. Numbered arrows are its ways out, in the order that they are tried.";
    ui.add(Label::new(RichText::new(words).small().weak()).truncate());
}

fn is_current(view: &View, node: &Node) -> bool {
    let explanation = view.explanation();
    explanation.is_on_path(node)
        || explanation.winner().is_none() && view.inspection().state.is_in_state(node)
}

/// With the state that each leaves. An outer machine decides first.
fn ways_out(view: &View) -> Vec<(&Node, &Transition)> {
    let brain = view.brain();
    let states = brain
        .nodes()
        .iter()
        .filter(|node| is_current(view, node) && brain.scope_of(node).pick == Pick::Machine);
    states.flat_map(|state| state.next.iter().map(move |transition| (state, transition))).collect()
}

fn describe(view: &View, transition: &Transition) -> String {
    let brain = view.brain();
    let name = |input: usize| brain.inputs()[input].name().to_owned();
    format!("to {} {}", brain.nodes()[transition.to].id(), transition.describe(&name))
}

pub(crate) fn show(ui: &mut Ui, editor: &mut Editor, view: &View) {
    let body = ui.available_rect_before_wrap();
    let (diagram, list) = body.split_left_right_at_x(body.right() - WAYS_OUT_WIDTH);
    let ways = ways_out(view);
    let mut left = ui.new_child(UiBuilder::new().id_salt("diagram").max_rect(diagram));
    ScrollArea::both().auto_shrink(false).show(&mut left, |ui| draw(ui, editor, view, &ways));
    let mut right =
        ui.new_child(UiBuilder::new().id_salt("ways out").max_rect(list.with_min_x(list.left() + 8.0)));
    ScrollArea::vertical().auto_shrink(false).show(&mut right, |ui| list_ways_out(ui, view, &ways));
}

fn list_ways_out(ui: &mut Ui, view: &View, ways: &[(&Node, &Transition)]) {
    ui.spacing_mut().item_spacing.y = 1.0;
    if ways.is_empty() {
        ui.weak("It is in no state that has a way out.");
    }
    for (number, (state, transition)) in (1..).zip(ways) {
        ui.add(Label::new(RichText::new(format!("{number}. {}", describe(view, transition))).small()).wrap());
        let mut inputs: Vec<usize> =
            transition.when.iter().flat_map(Condition::limits).map(|(input, _)| input).collect();
        inputs.dedup();
        let reading = |position: usize| {
            let input = &view.brain().inputs()[position];
            Some(format!("{} {}", input.name(), input.quantity(view.inspection().reading(state, position)?)))
        };
        let readings: Vec<String> = inputs.into_iter().filter_map(reading).collect();
        if !readings.is_empty() {
            ui.add(
                Label::new(RichText::new(format!("    now {}", readings.join(", "))).small().weak())
                    .truncate(),
            );
        }
        ui.add_space(3.0);
    }
}

fn draw(ui: &mut Ui, editor: &mut Editor, view: &View, ways: &[(&Node, &Transition)]) {
    let brain = view.brain();
    let font = FontId::proportional(13.0);
    let text_width = |node: &Node| {
        ui.painter().layout_no_wrap(format!("▶ {}", node.id()), font.clone(), style::TEXT).size().x
    };
    let mut layout = Arrangement::of(brain, &text_width, &|_| true);
    let is_tight = layout.size.x > ui.available_width();
    let holds_selected = |node: &Node| {
        view.selected.strip_prefix(node.path()).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    // A machine that is too wide shows only the insides of where the bot is, and of what was clicked.
    let is_open = |node: &Node| !is_tight || is_current(view, node) || holds_selected(node);
    if is_tight {
        layout = Arrangement::of(brain, &text_width, &is_open);
    }
    let spare = ((ui.available_size() - layout.size) / 2.0).max(Vec2::ZERO);
    let origin = (ui.allocate_space(layout.size + spare).1.min + spare).round().to_vec2();

    for &(position, area) in &layout.boxes {
        let node = &brain.nodes()[position];
        let area = area.translate(origin);
        let colour = editor.palette.colour(node.path());
        let is_current = is_current(view, node);
        let is_a_scope = brain.child_scope(node).is_some();
        let is_filled = is_current && !is_a_scope;
        let outline =
            if is_current { Stroke::new(2.0, colour) } else { Stroke::new(1.0, colour.gamma_multiply(0.6)) };
        ui.painter().rect(area, 7, if is_filled { colour } else { style::WELL }, outline, StrokeKind::Inside);
        let title = area.with_max_y(area.top() + TITLE_HEIGHT);
        let sign = if is_current { "▶ " } else { "" };
        let ink = if is_filled { Color32::BLACK } else { colour };
        ui.painter().text(
            title.center(),
            Align2::CENTER_CENTER,
            format!("{sign}{}{}", node.id(), if is_a_scope && !is_open(node) { " …" } else { "" }),
            font.clone(),
            ink,
        );
        if node.path() == view.selected {
            ui.painter().rect_stroke(area.expand(1.0), 8, Stroke::new(1.0, style::TEXT), StrokeKind::Outside);
        }
        let response = ui.interact(title, ui.id().with(node.key), Sense::click());
        let standing = if is_current { "current" } else { "inactive" };
        widgets::name(&response, WidgetType::Button, &format!("state {}, {standing}", node.path()));
        if response.clicked() {
            editor.selection.select_node(node.path());
        }
        response.on_hover_ui(|ui| {
            ui.label(format!("{}: {}", node.path(), view.explanation().reason(node)));
            node.next.iter().for_each(|transition| _ = ui.weak(describe(view, transition)));
        });
    }
    let numbers = |arrow: &Arrow| {
        let taken = (1..)
            .zip(ways)
            .filter(|(_, (state, transition))| (state.index, transition.to) == (arrow.from, arrow.to));
        taken.map(|(number, _): (usize, _)| number.to_string()).collect::<Vec<_>>().join(",")
    };
    let (live, others): (Vec<&Arrow>, Vec<&Arrow>) =
        layout.arrows.iter().partition(|arrow| !numbers(arrow).is_empty());
    for arrow in others.into_iter().chain(live) {
        paint_arrow(ui, arrow.corners.map(|corner| corner + origin), &numbers(arrow));
    }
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
