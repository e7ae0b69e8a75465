//! The Influence tab: a heat map around the selected bot, beside the falloff that its sources stamp.

use bevy::prelude::World;
use bevy_egui::egui::{
    Align2, Color32, Label, Rect, RichText, Sense, Stroke, Ui, UiBuilder, Vec2, WidgetType, vec2,
};

use super::{
    curve_panel::{FIELDS_WIDTH, edit_curve},
    view::View,
};
use crate::{
    editor::{
        Editor,
        widgets::{
            self,
            plot::{CurveAxes, CurvePlot, PlotExtent, curve_line},
            style,
        },
    },
    plugin::{HeatMap, heat_map},
    score::{Range, rounded},
    spatial::{InfluenceSpec, Sources},
    text::{t, tr},
};

/// The heat map reaches this many radii from the bot, up to [`MAX_REACH`] cells.
const RADII_SHOWN: f32 = 2.5;
const MAX_REACH: f32 = 40.0;

/// What the user has picked. Until then, the tab shows what the selected node reads.
#[derive(Default)]
pub(super) struct InfluencePanel {
    map: Option<String>,
    from: Option<Sources>,
    selected_key: Option<usize>,
}

impl InfluencePanel {
    fn shown<'a>(&self, view: &'a View) -> Option<(&'a InfluenceSpec, Sources)> {
        let maps = &view.brain().0.influence;
        let read = view.brain().influence_read_by(view.node());
        let picked = maps.iter().find(|spec| Some(&spec.name) == self.map.as_ref());
        let spec = picked.or(read.map(|(spec, _)| spec)).or(maps.first())?;
        Some((spec, self.from.or(read.map(|(_, from)| from)).unwrap_or_default()))
    }
}

pub(super) fn header(ui: &mut Ui, editor: &mut Editor, view: &View) {
    let panel = &mut editor.panels.influence;
    let Some((spec, from)) = panel.shown(view) else { return };
    let names = view.brain().0.influence.iter().map(|spec| (spec.name.clone(), spec.name.as_str()));
    if let Some(name) = widgets::choice(ui, "influence map", &spec.name, 120.0, |ui| widgets::pick(ui, names))
    {
        panel.map = Some(name);
    }
    ui.weak(t("from"));
    panel.from = widgets::kind(ui, "sources shown", from, 80.0).or(panel.from);
    ui.add(
        Label::new(RichText::new(t("Each source stamps this curve around itself.")).small().weak())
            .truncate(),
    );
}

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let Some((spec, from)) = editor.panels.influence.shown(view) else { return };
    let body = ui.available_rect_before_wrap();
    let (picture, rest) = body.split_left_right_at_x(body.left() + body.height().min(body.width() / 3.0));
    let (frame, fields) = rest.split_left_right_at_x(rest.right() - FIELDS_WIDTH);

    let square = Rect::from_center_size(picture.center(), Vec2::splat(picture.size().min_elem())).shrink(6.0);
    let reach = (RADII_SHOWN * spec.radius / spec.cell).clamp(1.0, MAX_REACH) as i32;
    // Past decisions keep the values that they read, but not the map.
    let mut map = heat_map(world, view.bot, spec, from, reach).filter(|_| editor.playback.time.is_none());
    if let Some(map) = &mut map {
        map.rows_go_up = rows_go_up_on_screen(world, editor, map).unwrap_or(map.rows_go_up);
    }
    paint_heat_map(ui, square, map.as_ref());

    let range = Range { start: 0.0, end: spec.radius };
    let curve = spec.curve();
    let mut fitted = PlotExtent::UNIT;
    for x in (0..=50u8).map(|step| f32::from(step) / 50.0) {
        // It is rounded outwards, so that the axis does not follow a key that is being dragged.
        let height = curve.value_at(x);
        fitted.include(x, if height < 0.0 { height.floor() } else { height.ceil() });
    }
    let x_title = t("distance from a source (m)").to_owned();
    let plot = CurvePlot::show(
        ui,
        frame,
        &CurveAxes { x_title, input_range: Some(range), fitted, resets_zoom: false },
    );
    let span = [plot.visible.x.min, plot.visible.x.max];
    plot.painter.add(curve_line(
        curve,
        span,
        |x, y| plot.to_screen(x, y),
        400,
        Stroke::new(2.5, style::ATTENTION),
    ));
    if view.decision.is_read_only {
        return;
    }

    let mut fields_ui = ui.new_child(UiBuilder::new().max_rect(fields.with_min_y(fields.top() + 6.0)));
    let selected_key = &mut editor.panels.influence.selected_key;
    if let Some(changes) = edit_curve(
        ui,
        Some(&mut fields_ui),
        &plot,
        &spec.falloff,
        range,
        selected_key,
        &mut editor.panels.key_tools,
    ) {
        editor.document.apply_unchecked(world, changes);
    }
}

/// Asks a game that draws its level in its own way which way up the map is, so that the two pictures agree.
fn rows_go_up_on_screen(world: &World, editor: &Editor, map: &HeatMap) -> Option<bool> {
    let height_of = |cell: usize| Some((editor.projection?)(world, map.cells.get(cell)?.0)?.y);
    let middle = map.cells.len() / 2;
    Some(height_of(middle + map.side)? < height_of(middle)?)
}

fn paint_heat_map(ui: &Ui, square: Rect, map: Option<&HeatMap>) {
    let response = ui.interact(square, ui.id().with("heat map"), Sense::hover());
    widgets::name(&response, WidgetType::Image, "heat map");
    let painter = ui.painter_at(square);
    painter.rect_filled(square, 0, style::WELL);
    let caption = |text: String| {
        painter.text(
            square.left_bottom() + vec2(4.0, -4.0),
            Align2::LEFT_BOTTOM,
            text,
            style::small(),
            style::TEXT,
        );
    };
    let Some(map) = map else { return caption(t("shown only while the game is live").to_owned()) };

    let size = square.size() / map.side as f32;
    for (index, (_, value)) in map.cells.iter().enumerate().filter(|(_, (_, value))| *value != 0.0) {
        let row = if map.rows_go_up { map.side - 1 - index / map.side } else { index / map.side };
        let corner = square.min + vec2((index % map.side) as f32, row as f32) * size;
        let [red, green, blue, alpha] = map.colour_of(*value).map(|channel| (channel * 255.0) as u8);
        painter.rect_filled(
            Rect::from_min_size(corner, size),
            0,
            Color32::from_rgba_unmultiplied(red, green, blue, alpha),
        );
    }
    painter.circle(square.center(), 4.0, style::TEXT, Stroke::new(1.5, style::WELL));
    let (_, at_bot) = map.cells[map.cells.len() / 2];
    caption(tr!(
        "{value} at the bot; {width} m across",
        value = rounded(at_bot),
        width = rounded(map.side as f32 * map.cell_size)
    ));
}
