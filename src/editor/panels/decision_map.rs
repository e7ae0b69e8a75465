//! Which node wins across the plane of two inputs, with all others as they are.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::{Entity, World};
use bevy_egui::egui::{
    Align2, Label, Mesh, Painter, Pos2, Rect, RichText, ScrollArea, Sense, Stroke, Ui, UiBuilder, WidgetType,
    pos2, vec2,
};

use super::view::{Glimpse, View};
use crate::{
    controller::{Controller, Inputs, Inspection},
    editor::{
        Editor,
        widgets::{self, plot::ticks, style},
    },
    score::Score,
};

/// How many nodes and candidates one frame may score, so that a huge brain gets a coarser map.
const BUDGET: usize = 120_000;
const MAX_ROWS: usize = 72;
/// The plane is this many times as many cells wide as high.
const ASPECT: usize = 2;
const MAX_DOTS: usize = 24;
const KEY_WIDTH: f32 = 150.0;

/// The inputs along the bottom and up the side: those chosen, or else the open curve's and another.
fn axes(editor: &Editor, view: &View) -> Option<[usize; 2]> {
    let [across, up] = editor.selection.axes.each_ref().map(|name| view.inspection().inputs().position(name));
    let open = if let Score::Curve(term) = view.leaf() { Some(term.input) } else { None };
    let scored = view.brain().nodes().iter().flat_map(|node| node.score.curves()).map(|term| term.input);
    let likely: Vec<usize> = open.into_iter().chain(scored).chain(0..view.brain().inputs().len()).collect();
    let mut likely = likely.into_iter();
    let across = across.or_else(|| likely.clone().find(|input| Some(*input) != up)).or(up)?;
    Some([across, up.or_else(|| likely.find(|input| *input != across)).unwrap_or(across)])
}

pub(crate) fn header(ui: &mut Ui, editor: &mut Editor, view: &View) {
    let Some(axes) = axes(editor, view) else { return };
    let inputs = view.brain().inputs();
    editor.selection.axes = axes.map(|axis| inputs[axis].name().to_owned());
    for (axis, label) in ["across", "up"].into_iter().enumerate() {
        ui.weak(label);
        let items = inputs.iter().map(|input| (input.name().to_owned(), input.name()));
        if let Some(name) =
            widgets::choice(ui, &format!("input {label}"), inputs[axes[axis]].name(), 140.0, |ui| {
                widgets::pick(ui, items)
            })
        {
            let chosen = &mut editor.selection.axes;
            if chosen[1 - axis] == name { chosen.swap(0, 1) } else { chosen[axis] = name }
        }
    }
    ui.add(
        Label::new(RichText::new("Who would win, with the other inputs as they are.").small().weak())
            .truncate(),
    );
}

/// The winner in each cell, row by row from the top.
fn winners(
    inspection: &Inspection,
    [across, up]: [usize; 2],
    [columns, rows]: [usize; 2],
) -> Vec<Option<usize>> {
    let brain = inspection.brain();
    let own = inspection.inputs();
    let mut inputs = Inputs::new(brain, columns * rows);
    for (cell, set) in
        (0..columns * rows).flat_map(|cell| (0..brain.0.sets.len()).map(move |set| (cell, set)))
    {
        own.rows(0, set).for_each(|row| _ = inputs.offer_in(cell, set, own.key(set, row)));
    }
    for (position, input) in brain.inputs().iter().enumerate() {
        let values = own.values(position);
        for (cell, chunk) in inputs.values_mut(position).chunks_mut(values.len().max(1)).enumerate() {
            match position {
                _ if position == across => {
                    chunk.fill(input.range.at(((cell % columns) as f32 + 0.5) / columns as f32))
                }
                _ if position == up => {
                    chunk.fill(input.range.at(1.0 - ((cell / columns) as f32 + 0.5) / rows as f32))
                }
                _ => chunk.copy_from_slice(values),
            }
        }
    }
    // A commitment or a rest would make the whole plane one colour while it lasted.
    let mut states = vec![inspection.state.released(); columns * rows];
    let long_after = Duration::MAX / 2;
    Controller::default()
        .decide(&inputs, &mut states, long_after)
        .iter()
        .map(|decision| decision.node.map(|node| node as usize))
        .collect()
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

    /// Each winner with its cells, as runs along the rows; the largest first.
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

    /// With many nodes two neighbours may share a colour, so a line parts them.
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

struct Region {
    winner: Option<usize>,
    share: f32,
    strips: Vec<Rect>,
}

/// Words on the plane, none over another.
struct Labels<'a> {
    painter: &'a Painter,
    area: Rect,
    taken: Vec<Rect>,
}

impl Labels<'_> {
    /// At the first of some centres where it fits. Says whether there was one.
    fn place(
        &mut self,
        text: &str,
        centres: impl Iterator<Item = Pos2>,
        fits: impl Fn(Rect) -> bool,
    ) -> bool {
        let text = self.painter.layout_no_wrap(text.to_owned(), style::small(), style::TEXT);
        let mut places = centres.map(|centre| Rect::from_center_size(centre, text.size() + vec2(8.0, 2.0)));
        let is_free = |place: &Rect| {
            self.area.contains_rect(*place)
                && fits(*place)
                && self.taken.iter().all(|other| !other.intersects(*place))
        };
        let Some(place) = places.find(is_free) else { return false };
        self.painter.rect_filled(place, 3, style::WELL.gamma_multiply(0.75));
        self.painter.galley(place.center() - text.size() / 2.0, text, style::TEXT);
        self.taken.push(place);
        true
    }

    fn name_region(&mut self, plane: &Plane, Region { winner, strips, .. }: &Region, path: &str) {
        let middle = strips.iter().map(|strip| strip.center().y * strip.width()).sum::<f32>()
            / strips.iter().map(Rect::width).sum::<f32>();
        let mut centres: Vec<Pos2> = strips.iter().map(Rect::center).collect();
        centres.sort_by(|a, b| (a.y - middle).abs().total_cmp(&(b.y - middle).abs()));
        let is_inside = |place: Rect| {
            [place.left_center(), place.right_center()].iter().all(|end| plane.winner_at(*end) == *winner)
        };
        if !self.place(path, centres.iter().copied(), is_inside) {
            self.place(path.rsplit('/').next().unwrap_or(path), centres.into_iter(), is_inside);
        }
    }
}

pub(crate) fn show(
    ui: &mut Ui,
    world: &mut World,
    editor: &mut Editor,
    bots: &[(Entity, String)],
    view: &View,
    body: Rect,
) {
    let Some(axes) = axes(editor, view) else {
        ui.put(body, Label::new("This brain reads no inputs yet."));
        return;
    };
    let brain = view.brain();
    let (frame, side) = body.split_left_right_at_x(body.right() - KEY_WIDTH);
    let cost = brain.nodes().len() + view.inspection().inputs().size();
    let rows = (BUDGET / ASPECT / cost).isqrt().clamp(2, MAX_ROWS);
    let area = Rect::from_min_max(frame.min + vec2(56.0, 8.0), frame.max - vec2(14.0, 32.0));
    let plane = Plane {
        area,
        columns: rows * ASPECT,
        cells: winners(view.inspection(), axes, [rows * ASPECT, rows]),
    };
    let name = |winner: Option<usize>| winner.map_or("idle", |node| brain.nodes()[node].path());

    let painter = ui.painter_at(frame);
    let regions = plane.regions();
    let mut mesh = Mesh::default();
    for Region { winner, strips, .. } in &regions {
        let colour = winner
            .map_or(style::WELL, |_| style::WELL.lerp_to_gamma(editor.palette.colour(name(*winner)), 0.62));
        strips.iter().for_each(|strip| mesh.add_colored_rect(*strip, colour));
    }
    plane.add_borders(&mut mesh);
    painter.add(mesh);
    paint_axes(ui, frame, area, view, axes);
    let mut labels = Labels { painter: &painter, area, taken: Vec::new() };
    paint_bots(&mut labels, world, editor, bots, view, axes);
    regions.iter().for_each(|region| labels.name_region(&plane, region, name(region.winner)));

    let ground = ui.interact(area, ui.id().with("decision map"), Sense::click());
    widgets::name(&ground, WidgetType::Other, "decision plane");
    if let Some(winner) = ground.hover_pos().map(|pointer| plane.winner_at(pointer)) {
        if ground.clicked() && winner.is_some() {
            editor.selection.select_node(name(winner));
        }
        ground.on_hover_text_at_pointer(name(winner));
    }
    ScrollArea::vertical().show(
        &mut ui.new_child(UiBuilder::new().max_rect(side.with_min_y(side.top() + 6.0))),
        |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.label(RichText::new("share of the plane").small().weak());
            for Region { winner, share, .. } in &regions {
                let colour = winner.map_or(style::FAINT, |_| editor.palette.colour(name(*winner)));
                ui.add(
                    Label::new(
                        RichText::new(format!("{:.0}% {}", (100.0 * share).max(1.0), name(*winner)))
                            .color(colour),
                    )
                    .truncate(),
                );
            }
        },
    );
}

fn paint_bots(
    labels: &mut Labels,
    world: &mut World,
    editor: &Editor,
    bots: &[(Entity, String)],
    view: &View,
    axes: [usize; 2],
) {
    let others = bots.iter().filter(|(bot, _)| *bot != view.bot).take(MAX_DOTS);
    for (bot, name) in bots.iter().filter(|(bot, _)| *bot == view.bot).chain(others) {
        let Some(glimpse) = Glimpse::of(world, &editor.playback, *bot) else { continue };
        let [x, y] = axes.map(|axis| {
            let input = &view.brain().inputs()[axis];
            Some(input.range.normalise(*glimpse.inspection.inputs().column(input.name())?.first()?))
                .filter(|share| !share.is_nan())
        });
        let Some(at) = x
            .zip(y)
            .map(|(x, y)| labels.area.lerp_inside(vec2(x, if axes[0] == axes[1] { 0.5 } else { 1.0 - y })))
        else {
            continue;
        };
        let (radius, ink) = if *bot == view.bot { (6.0, style::TEXT) } else { (3.5, style::FAINT) };
        labels.painter.circle(at, radius, ink, Stroke::new(1.5, style::WELL));
        labels.taken.push(Rect::from_center_size(at, vec2(2.0, 2.0) * radius));
        if *bot == view.bot || bots.len() <= 4 {
            let reach = 16.0 + 3.2 * name.chars().count() as f32;
            let around = [0.0, 10.0, -10.0].into_iter().flat_map(|up| [vec2(reach, up), vec2(-reach, up)]);
            labels.place(name, around.map(|offset| at + offset), |_| true);
        }
    }
}

fn paint_axes(ui: &Ui, frame: Rect, area: Rect, view: &View, axes: [usize; 2]) {
    let painter = ui.painter_at(frame);
    let [across, up] = axes.map(|axis| &view.brain().inputs()[axis]);
    let title = |input: &crate::score::Input| {
        format!(
            "{}{}",
            input.name(),
            if input.unit().is_empty() { String::new() } else { format!(" ({})", input.unit()) }
        )
    };
    for value in ticks([across.range.low, across.range.high], 5.0) {
        let at = pos2(area.left() + area.width() * across.range.normalise(value), area.bottom() + 4.0);
        painter.text(at, Align2::CENTER_TOP, style::rounded(value), style::small(), style::FAINT);
    }
    painter.text(
        area.center_bottom() + vec2(0.0, 18.0),
        Align2::CENTER_TOP,
        title(across),
        style::small(),
        style::TEXT,
    );
    if axes[0] != axes[1] {
        for value in ticks([up.range.low, up.range.high], 5.0) {
            let at = pos2(area.left() - 8.0, area.bottom() - area.height() * up.range.normalise(value));
            painter.text(at, Align2::RIGHT_CENTER, style::rounded(value), style::small(), style::FAINT);
        }
        let text = painter.layout_no_wrap(title(up), style::small(), style::TEXT);
        let start = pos2(frame.left(), area.center().y + text.size().x / 2.0);
        painter.add(
            bevy_egui::egui::epaint::TextShape::new(start, text, style::TEXT)
                .with_angle(-std::f32::consts::FRAC_PI_2),
        );
    }
}
