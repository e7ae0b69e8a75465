//! Which node wins across the plane of two inputs, with all others as they are.

mod winners;

use std::collections::BTreeMap;

use bevy::prelude::World;
use bevy_egui::egui::{
    Label, Mesh, Painter, Pos2, Rect, Response, RichText, ScrollArea, Sense, Stroke, Ui, UiBuilder, Vec2,
    WidgetType, pos2, vec2,
};
use egui_plot::Axis;

use self::winners::Layout;
pub(super) use self::winners::Winners;
use super::view::{ListedBot, ShownDecision, View};
use crate::{
    editor::{
        Editor,
        widgets::{
            self, plot,
            style::{self, Palette},
        },
    },
    text::t,
};

/// How many nodes and candidates one frame may score, so that a huge brain gets a coarser map.
const BUDGET: usize = 120_000;
const MAX_ROWS: usize = 72;
/// The plane is this many times as many cells wide as high.
const ASPECT: usize = 2;
const MAX_DOTS: usize = 24;
const LEGEND_WIDTH: f32 = 150.0;

/// The indices of the inputs along the bottom and up the side. They are the same in a brain with one input.
#[derive(Clone, Copy, PartialEq)]
struct MapAxes {
    across: usize,
    up: usize,
}

impl MapAxes {
    /// The inputs that the user has chosen, or else the open curve's and another.
    fn of(editor: &Editor, view: &View) -> Option<Self> {
        let brain = view.brain();
        let [across, up] =
            editor.selection.axes.each_ref().map(|name| view.inspection().inputs().position(name));
        let curves =
            view.curve().into_iter().chain(brain.nodes().iter().flat_map(|node| node.score.curves()));
        let candidates: Vec<usize> =
            curves.filter_map(|term| term.input()).chain(0..brain.inputs().len()).collect();
        let first_except =
            |taken: Option<usize>| candidates.iter().copied().find(|input| Some(*input) != taken);

        let across = across.or_else(|| first_except(up)).or(up)?;
        let up = up.or_else(|| first_except(Some(across))).unwrap_or(across);
        Some(Self { across, up })
    }

    fn has_two_inputs(self) -> bool {
        self.across != self.up
    }
}

pub(super) fn header(ui: &mut Ui, editor: &mut Editor, view: &View) {
    let Some(axes) = MapAxes::of(editor, view) else { return };
    let inputs = view.brain().inputs();
    let shown = [axes.across, axes.up].map(|input| inputs[input].name());
    let chosen = &mut editor.selection.axes;
    *chosen = shown.map(str::to_owned);

    for (axis, label) in ["across", "up"].into_iter().enumerate() {
        ui.weak(t(label));
        let items = inputs.iter().map(|input| (input.name(), input.name()));
        let picked =
            widgets::choice(ui, &format!("input {label}"), shown[axis], 140.0, |ui| widgets::pick(ui, items));
        match picked {
            Some(name) if name == chosen[1 - axis] => chosen.swap(0, 1),
            Some(name) => chosen[axis] = name.to_owned(),
            None => {}
        }
    }
    let note = RichText::new(t("Who would win, with the other inputs as they are.")).small().weak();
    ui.add(Label::new(note).truncate());
}

/// The map as it is laid out on screen.
struct Plane {
    area: Rect,
    columns: usize,
    cells: Vec<Option<usize>>,
}

impl Plane {
    fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    fn corner(&self, column: usize, row: usize) -> Pos2 {
        self.area.lerp_inside(vec2(column as f32 / self.columns as f32, row as f32 / self.rows() as f32))
    }

    fn winner_at(&self, point: Pos2) -> Option<usize> {
        let share = (point - self.area.min) / self.area.size();
        let cell = |share: f32, count: usize| ((share * count as f32) as usize).min(count - 1);
        self.cells[cell(share.y, self.rows()) * self.columns + cell(share.x, self.columns)]
    }

    /// Each winner's region, the largest first.
    fn regions(&self) -> Vec<Region> {
        let mut regions = BTreeMap::<Option<usize>, Vec<Rect>>::new();
        for (row, line) in self.cells.chunks(self.columns).enumerate() {
            let mut column = 0;
            for run in line.chunk_by(|a, b| a == b) {
                regions.entry(run[0]).or_default().push(Rect::from_min_max(
                    self.corner(column, row),
                    self.corner(column + run.len(), row + 1),
                ));
                column += run.len();
            }
        }
        let region = |(winner, strips): (_, Vec<Rect>)| Region {
            winner,
            share: strips.iter().map(Rect::area).sum::<f32>() / self.area.area(),
            strips,
        };
        let mut regions: Vec<Region> = regions.into_iter().map(region).collect();
        regions.sort_by(|a, b| b.share.total_cmp(&a.share));
        regions
    }

    /// With many nodes two neighbours may share a colour, so a line separates them.
    fn add_borders(&self, mesh: &mut Mesh) {
        for (cell, winner) in self.cells.iter().enumerate() {
            let column = cell % self.columns;
            let row = cell / self.columns;
            let from = self.corner(column, row);
            let to = self.corner(column + 1, row + 1);
            if column > 0 && self.cells[cell - 1] != *winner {
                mesh.add_colored_rect(Rect::from_min_max(from, pos2(from.x + 1.0, to.y)), style::WELL);
            }
            if row > 0 && self.cells[cell - self.columns] != *winner {
                mesh.add_colored_rect(Rect::from_min_max(from, pos2(to.x, from.y + 1.0)), style::WELL);
            }
        }
    }
}

/// All the cells in which one node wins, or none does.
struct Region {
    winner: Option<usize>,
    /// The fraction of the plane that it covers.
    share: f32,
    /// Its cells, as runs along the rows.
    strips: Vec<Rect>,
}

/// Places labels on the plane so that none covers another.
struct Labels<'a> {
    painter: &'a Painter,
    area: Rect,
    taken: Vec<Rect>,
}

impl Labels<'_> {
    /// Paints a label at the first of `centres` where it is free and `fits`. Returns whether there was one.
    fn place(
        &mut self,
        text: &str,
        centres: impl Iterator<Item = Pos2>,
        fits: impl Fn(Rect) -> bool,
    ) -> bool {
        let galley = self.painter.layout_no_wrap(text.to_owned(), style::small(), style::TEXT);
        let mut rects = centres.map(|centre| Rect::from_center_size(centre, galley.size() + vec2(8.0, 2.0)));
        let is_free = |rect: &Rect| {
            self.area.contains_rect(*rect)
                && fits(*rect)
                && self.taken.iter().all(|other| !other.intersects(*rect))
        };
        let Some(rect) = rects.find(is_free) else { return false };
        self.painter.rect_filled(rect, 3, style::WELL.gamma_multiply(0.75));
        self.painter.galley(rect.center() - galley.size() / 2.0, galley, style::TEXT);
        self.taken.push(rect);
        true
    }

    /// Labels a region near its middle, with the node's path or, if that does not fit, its id.
    fn name_region(&mut self, plane: &Plane, region: &Region, path: &str) {
        let strips = &region.strips;
        let total_width: f32 = strips.iter().map(Rect::width).sum();
        let middle = strips.iter().map(|strip| strip.center().y * strip.width()).sum::<f32>() / total_width;
        let mut centres: Vec<Pos2> = strips.iter().map(Rect::center).collect();
        centres.sort_by(|a, b| (a.y - middle).abs().total_cmp(&(b.y - middle).abs()));

        let is_inside = |rect: Rect| {
            [rect.left_center(), rect.right_center()].iter().all(|end| plane.winner_at(*end) == region.winner)
        };
        if !self.place(path, centres.iter().copied(), is_inside) {
            self.place(style::last_segment(path), centres.into_iter(), is_inside);
        }
    }
}

fn winner_name(view: &View, winner: Option<usize>) -> &str {
    winner.map_or(t("idle"), |node| view.brain().nodes()[node].path())
}

pub(super) fn show(
    ui: &mut Ui,
    world: &mut World,
    editor: &mut Editor,
    bots: &[ListedBot],
    view: &View,
    body: Rect,
) {
    let Some(axes) = MapAxes::of(editor, view) else {
        ui.put(body, Label::new(t("This brain reads no inputs yet.")));
        return;
    };
    let (frame, legend_area) = body.split_left_right_at_x(body.right() - LEGEND_WIDTH);
    let response = show_axes(ui, frame, view, axes);
    widgets::name(&response, WidgetType::Other, "decision plane");

    let cost = view.brain().nodes().len() + view.inspection().inputs().size();
    let rows = (BUDGET / ASPECT / cost).isqrt().clamp(2, MAX_ROWS);
    let columns = rows * ASPECT;
    let layout = Layout { bot: view.bot, layer: view.node().layer, axes, columns, rows };
    let cells = editor.panels.decision_map.update(view, layout, ui.input(|input| input.unstable_dt)).to_vec();
    let plane = Plane { area: response.rect, columns, cells };
    let regions = plane.regions();

    let painter = ui.painter_at(frame);
    painter.add(mesh(&plane, &regions, view, &mut editor.palette));
    let mut labels = Labels { painter: &painter, area: plane.area, taken: Vec::new() };
    paint_bots(&mut labels, world, editor, bots, view, axes);
    for region in &regions {
        labels.name_region(&plane, region, winner_name(view, region.winner));
    }

    if let Some(pointer) = response.hover_pos() {
        let winner = plane.winner_at(pointer);
        if response.clicked() && winner.is_some() {
            editor.selection.select_node(winner_name(view, winner));
        }
        response.on_hover_text_at_pointer(winner_name(view, winner));
    }

    let mut legend_ui =
        ui.new_child(UiBuilder::new().max_rect(legend_area.with_min_y(legend_area.top() + 6.0)));
    ScrollArea::vertical().show(&mut legend_ui, |ui| legend(ui, &regions, view, &mut editor.palette));
}

/// Draws the axes, and returns the response of the area between them.
fn show_axes(ui: &mut Ui, frame: Rect, view: &View, axes: MapAxes) -> Response {
    let across = &view.brain().inputs()[axes.across];
    let up = &view.brain().inputs()[axes.up];
    let [x_range, y_range] = [axes.across, axes.up].map(|input| view.inspection().range_of(input));
    let plot = plot::fixed_plot(ui.id().with("decision map"))
        .custom_x_axes(vec![plot::axis(Axis::X, &plot::axis_title(across)).min_thickness(34.0)])
        .custom_y_axes(vec![plot::axis(Axis::Y, &plot::axis_title(up)).min_thickness(52.0)])
        .show_axes([true, axes.has_two_inputs()])
        .show_grid(false)
        .include_x(x_range.start)
        .include_x(x_range.end)
        .include_y(y_range.start)
        .include_y(y_range.end)
        // With no margin at all, the upper end of an axis would get no label.
        .set_margin_fraction(Vec2::splat(1e-4))
        .sense(Sense::click());
    let rect = Rect::from_min_max(frame.min + vec2(4.0, 8.0), frame.max + vec2(-14.0, 2.0));
    plot::show_in(ui, rect, plot, |_| {}).response
}

fn mesh(plane: &Plane, regions: &[Region], view: &View, palette: &mut Palette) -> Mesh {
    let mut mesh = Mesh::default();
    for region in regions {
        let colour = match region.winner {
            Some(_) => style::WELL.lerp_to_gamma(palette.colour(winner_name(view, region.winner)), 0.62),
            None => style::WELL,
        };
        for strip in &region.strips {
            mesh.add_colored_rect(*strip, colour);
        }
    }
    plane.add_borders(&mut mesh);
    mesh
}

fn legend(ui: &mut Ui, regions: &[Region], view: &View, palette: &mut Palette) {
    ui.spacing_mut().item_spacing.y = 1.0;
    widgets::heading(ui, t("share of the plane"));
    for region in regions {
        let name = winner_name(view, region.winner);
        let colour = if region.winner.is_some() { palette.colour(name) } else { style::FAINT };
        let percent = (100.0 * region.share).max(1.0);
        ui.add(Label::new(RichText::new(format!("{percent:.0}% {name}")).color(colour)).truncate());
    }
}

/// Paints a dot for each bot, with the name of the selected one, or of all if they are few.
fn paint_bots(
    labels: &mut Labels,
    world: &mut World,
    editor: &Editor,
    bots: &[ListedBot],
    view: &View,
    axes: MapAxes,
) {
    let selected = bots.iter().filter(|bot| bot.entity == view.bot);
    let others = bots.iter().filter(|bot| bot.entity != view.bot).take(MAX_DOTS);
    for bot in selected.chain(others) {
        let Some(decision) = ShownDecision::of(world, &editor.playback, bot.entity) else { continue };
        let normalised = |index: usize| {
            let input = &view.brain().inputs()[index];
            let value = *decision.inspection.inputs().column(input.name())?.first()?;
            Some(view.inspection().range_of(index).rising().normalise(value)).filter(|value| !value.is_nan())
        };
        let Some(x) = normalised(axes.across) else { continue };
        let Some(y) = normalised(axes.up) else { continue };
        let centre = labels.area.lerp_inside(vec2(x, if axes.has_two_inputs() { 1.0 - y } else { 0.5 }));

        let is_selected = bot.entity == view.bot;
        let radius = if is_selected { 6.0 } else { 3.5 };
        let colour = if is_selected { style::TEXT } else { style::FAINT };
        labels.painter.circle(centre, radius, colour, Stroke::new(1.5, style::WELL));
        labels.taken.push(Rect::from_center_size(centre, Vec2::splat(2.0 * radius)));

        if is_selected || bots.len() <= 4 {
            let distance = 16.0 + 3.2 * bot.name.chars().count() as f32;
            let offsets =
                [0.0, 10.0, -10.0].into_iter().flat_map(|y| [vec2(distance, y), vec2(-distance, y)]);
            labels.place(&bot.name, offsets.map(|offset| centre + offset), |_| true);
        }
    }
}
