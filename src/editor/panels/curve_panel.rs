//! The curve editor: a title that says who shares the curve, the plot, and the fields beside it.

mod fields;
mod formula_handles;
mod handles;
mod histogram;
pub(super) mod key_tools;
mod layers;
mod legend;
mod sharing;

use bevy::prelude::World;
use bevy_egui::egui::{
    Align, Align2, Button, Color32, Label, Layout, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder,
    WidgetType,
    containers::menu::{MenuButton, MenuConfig},
    vec2,
};

use self::{histogram::Histogram, key_tools::KeyTools, legend::Legend};
use super::view::{SideTab, View};
use crate::{
    curve::CurveSource,
    editor::{
        Editor,
        document::rewrite::{self, Rewritten},
        widgets::{
            self,
            plot::{CurveAxes, CurvePlot, PlotExtent, axis_title},
            presets, style,
        },
    },
    file::Place,
    platform::with_command_key,
    score::{CurveTerm, Range, Score},
    text::t,
};

pub(super) const FIELDS_WIDTH: f32 = 178.0;
const RESET_BUTTON_WIDTH: f32 = 84.0;

#[derive(Default)]
pub(crate) struct CurvePanel {
    pub histogram: Histogram,
    /// The extent that the axes were fitted to in the last frame. It holds still during a drag.
    fitted: Option<PlotExtent>,
    /// What the plot showed in the last frame. When that changes, the zoom is reset.
    subject: Option<Subject>,
}

/// Identifies a curve or a constant, across edits to it, and the plot that it is on.
#[derive(PartialEq)]
struct Subject {
    brain: String,
    node: String,
    option: Option<usize>,
    part: usize,
    is_beside_map: bool,
}

pub(super) fn header(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let colour = editor.palette.colour(view.node().path());
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let mut name = view.node().id().to_owned();
        let mut note = None;
        if let Some(term) = view.curve() {
            if !view.decision.is_read_only {
                presets_menu(ui, world, editor, term, colour);
                note = sharing::show(ui, world, editor, view, term);
            }
            note = note.or_else(|| Some(description(term)));
            // Only a curve with a file of its own has an `about`, and a name.
            if term.source.about.is_some() {
                name = term.name();
            }
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(name).size(16.0).color(colour)).truncate());
            if let Some(note) = note {
                ui.add(Label::new(note).truncate());
            }
        });
    });
}

/// What the curve's file says about it, or else the path of that file.
fn description(term: &CurveTerm) -> RichText {
    let about = term.source.about.as_deref().filter(|about| !about.is_empty());
    RichText::new(about.unwrap_or(term.source.place.source.path())).weak()
}

fn presets_menu(ui: &mut Ui, world: &mut World, editor: &mut Editor, term: &CurveTerm, colour: Color32) {
    let menu = MenuButton::new(t("Presets")).config(MenuConfig::new().style(style::for_menus));
    let (_, gallery) = menu.ui(ui, |ui| presets::gallery(ui, colour));
    if let Some(shape) = gallery.and_then(|gallery| gallery.inner) {
        editor.selection.key = None;
        editor.document.apply_unchecked(world, rewrite::shape(&term.source.place, &shape));
    }
}

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let body = ui.available_rect_before_wrap();
    let (frame, fields) = body.split_left_right_at_x(body.right() - FIELDS_WIDTH);
    let mut fields_ui = ui.new_child(UiBuilder::new().max_rect(fields.with_min_y(fields.top() + 6.0)));
    show_plot(ui, world, editor, view, frame, Some(&mut fields_ui));
}

pub(super) fn show_plot_only(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    show_plot(ui, world, editor, view, ui.max_rect(), None);
}

fn show_plot(
    ui: &mut Ui,
    world: &mut World,
    editor: &mut Editor,
    view: &View,
    frame: Rect,
    fields_ui: Option<&mut Ui>,
) {
    widgets::name(&ui.interact(frame, ui.id().with("plot"), Sense::click()), WidgetType::Other, "plot");
    let axes = editor.panels.curve.axes(ui, view, fields_ui.is_none());
    let plot = CurvePlot::show(ui, frame, &axes);
    widgets::name(&plot.response, WidgetType::Other, "graph background");
    paint(ui, world, editor, view, frame, &plot);

    let changes = if view.decision.is_read_only {
        note(fields_ui, t("This is the curve as it was then, so it cannot be edited."));
        None
    } else if let Some(term) = view.curve() {
        let tools = &mut editor.panels.key_tools;
        edit_curve(ui, fields_ui, &plot, &term.source, view.range_of(term), &mut editor.selection.key, tools)
    } else if let Score::Constant(value, Some(place)) = view.term() {
        edit_constant(ui, fields_ui, &plot, *value, place)
    } else {
        note(fields_ui, t("This node has no score of its own, so it counts as 1."));
        None
    };
    if let Some(changes) = changes {
        // Any curve or constant is valid.
        editor.document.apply_unchecked(world, changes);
    }
}

impl CurvePanel {
    fn axes(&mut self, ui: &Ui, view: &View, is_beside_map: bool) -> CurveAxes {
        let is_dragging = ui.input(|input| input.pointer.any_down() || input.pointer.any_released())
            && ui.ctx().dragged_id().or(ui.ctx().drag_stopped_id()).is_some();
        if !is_dragging {
            self.fitted = None;
        }
        let fitted = *self.fitted.get_or_insert_with(|| layers::fitted_extent(view));

        let subject = Some(Subject {
            brain: view.brain().path().to_owned(),
            node: view.node().path().to_owned(),
            option: view.option,
            part: view.part,
            is_beside_map,
        });
        let resets_zoom = self.subject != subject;
        self.subject = subject;

        let x_title = match view.curve().map(CurveTerm::input) {
            Some(Some(input)) => axis_title(&view.brain().inputs()[input]),
            Some(None) => t("the score inside this curve").to_owned(),
            None => t("the same, whatever the inputs").to_owned(),
        };
        CurveAxes { x_title, input_range: view.curve().map(|term| view.range_of(term)), fitted, resets_zoom }
    }
}

/// Paints the plot's contents, and the row above it.
fn paint(ui: &mut Ui, world: &World, editor: &mut Editor, view: &View, frame: Rect, plot: &CurvePlot) {
    let clock = ui.input(|input| input.time);
    let histogram = match view.curve() {
        Some(term) => editor.panels.curve.histogram.count(world, &editor.playback, view, term, clock),
        None => &[],
    };
    let top_right = plot.area.right_top() + vec2(6.0, -17.0);
    let legend_end = if plot.is_zoomed { top_right.x - RESET_BUTTON_WIDTH } else { frame.right() };
    let legend_start = plot.area.left_top() - vec2(6.0, 17.0);
    let mut legend = Legend::new(ui.painter_at(frame.with_max_x(legend_end)), legend_start);
    layers::paint(plot, &mut legend, view, histogram, &mut editor.palette);

    if editor.panels.workspace.shows(SideTab::Teach)
        && let Some(change) = editor.panels.teaching.proposed_change(view)
    {
        layers::paint_proposal(plot, change);
    }

    if plot.is_zoomed {
        let rect = Align2::RIGHT_CENTER.anchor_size(top_right, vec2(RESET_BUTTON_WIDTH, 16.0));
        if ui.place(rect, Button::new(RichText::new(t("Reset zoom")).small()).small()).clicked() {
            editor.panels.curve.subject = None;
        }
    } else if plot.response.contains_pointer() {
        legend.hint(&with_command_key(t("Ctrl+wheel zooms")), top_right.x);
    }
}

pub(super) fn edit_curve(
    ui: &Ui,
    fields_ui: Option<&mut Ui>,
    plot: &CurvePlot,
    source: &CurveSource,
    range: Range,
    selected_key: &mut Option<usize>,
    tools: &mut KeyTools,
) -> Option<Rewritten> {
    let curve = &source.curve;
    let dragged = handles::show(ui, plot, curve, selected_key, tools);
    let typed = fields_ui.and_then(|ui| {
        ScrollArea::vertical().show(ui, |ui| fields::show(ui, curve, range, selected_key, tools)).inner
    });
    let shape = dragged.or(typed)?;
    Some(rewrite::shape(&source.place, &shape))
}

fn edit_constant(
    ui: &Ui,
    fields_ui: Option<&mut Ui>,
    plot: &CurvePlot,
    value: f32,
    place: &Place,
) -> Option<Rewritten> {
    let typed = fields_ui.and_then(|ui| {
        ui.label(t("A constant score"));
        widgets::number(ui, "constant field", value, 0.005)
    });
    let edited = handles::constant(ui, plot, value).or(typed)?;
    (edited != value).then(|| rewrite::number(place, edited))
}

fn note(fields_ui: Option<&mut Ui>, text: &str) {
    if let Some(ui) = fields_ui {
        ui.weak(text);
    }
}
