//! A gallery of shapes to start from.

use bevy_egui::egui::{Align2, Color32, Grid, Rect, Sense, Stroke, Ui, WidgetInfo, WidgetType, vec2};

use super::{plot::curve_line, style};
use crate::{
    curve::{Formula, Key, ResponseCurve, Segment, Shape},
    text::t,
};

const COLUMNS: usize = 6;

/// The shapes in the order of the gallery's rows: those that rise, those that fall, and the others.
fn presets() -> [(&'static str, Shape); 24] {
    let rising = |formula: Formula| Shape::Formula { formula, from: 0.0, to: 1.0 };
    let falling = |formula: Formula| Shape::Formula { formula, from: 1.0, to: 0.0 };
    let power = |exponent: f32, origin: f32| Formula::Power { exponent, origin };
    let smooth = |x: f32, y: f32| Key::new(x, y).with_next(Segment::Cubic);
    let s_curve = Formula::Logistic { midpoint: 0.5, steepness: 14.0 };
    let logit = Formula::Logit { steepness: 10.0 };
    let step = Formula::Step { at: 0.5 };
    let bell = Formula::Bell { centre: 0.5, width: 0.15 };
    let early_fall =
        vec![Key { slope_out: Some(-3.0), ..smooth(0.0, 1.0) }, smooth(0.3, 0.3), Key::new(1.0, 0.0)];
    [
        (t("Line up"), rising(Formula::Linear)),
        (t("Late rise"), rising(power(3.0, 0.0))),
        (t("Quick rise"), falling(power(3.0, 1.0))),
        (t("S rise"), rising(s_curve)),
        (t("Logit rise"), rising(logit)),
        (t("Switch on"), rising(step)),
        (t("Line down"), falling(Formula::Linear)),
        (t("Late fall"), falling(power(3.0, 0.0))),
        (t("Quick fall"), rising(power(3.0, 1.0))),
        (t("S fall"), falling(s_curve)),
        (t("Logit fall"), falling(logit)),
        (t("Switch off"), falling(step)),
        (t("Sweet spot"), rising(bell)),
        (t("Dip"), falling(bell)),
        (t("Hill"), falling(power(2.0, 0.5))),
        (t("Valley"), rising(power(2.0, 0.5))),
        (t("Wave"), rising(Formula::Sine { cycles: 1.0, phase: 0.0 })),
        (t("Wave down"), falling(Formula::Sine { cycles: 1.0, phase: 0.0 })),
        (t("Rise"), Shape::Keys(vec![Key::new(0.0, 0.0), Key::new(1.0, 1.0)])),
        (t("Fall"), Shape::Keys(vec![Key::new(0.0, 1.0), Key::new(1.0, 0.0)])),
        (t("Level"), Shape::Keys(vec![Key::new(0.0, 0.5), Key::new(1.0, 0.5)])),
        (t("Early rise"), rising(power(0.4, 0.0))),
        (t("Early fall"), Shape::Keys(early_fall)),
        (t("Cooldown"), rising(power(6.0, 0.0))),
    ]
}

/// Gives the shape that was clicked.
pub(crate) fn gallery(ui: &mut Ui, colour: Color32) -> Option<Shape> {
    let mut chosen = None;
    Grid::new("presets").spacing([6.0, 6.0]).show(ui, |ui| {
        for (position, (name, shape)) in presets().into_iter().enumerate() {
            if tile(ui, name, &ResponseCurve::new(shape.clone()), colour) {
                chosen = Some(shape);
            }
            if (position + 1) % COLUMNS == 0 {
                ui.end_row();
            }
        }
    });
    chosen
}

/// A small picture of a curve over its name. Says whether it was clicked.
pub(crate) fn tile(ui: &mut Ui, name: &str, curve: &ResponseCurve, colour: Color32) -> bool {
    let (tile, response) = ui.allocate_exact_size(vec2(84.0, 66.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
    let painter = ui.painter_at(tile);
    let sketch = Rect::from_min_max(tile.min + vec2(8.0, 8.0), tile.max - vec2(8.0, 24.0));
    painter.rect_filled(tile, 4, if response.hovered() { style::RAISED } else { style::WELL });
    let place = |x: f32, y: f32| sketch.lerp_inside(vec2(x, 1.0 - y));
    painter.add(curve_line(curve, [0.0, 1.0], place, 60, Stroke::new(2.0, colour)));
    // The ends of names differ more often than their starts.
    let skipped = name.chars().count().saturating_sub(13);
    let shown = if skipped == 0 {
        name.to_owned()
    } else {
        ['…'].into_iter().chain(name.chars().skip(skipped + 1)).collect()
    };
    painter.text(
        tile.center_bottom() - vec2(0.0, 4.0),
        Align2::CENTER_BOTTOM,
        shown,
        style::small(),
        style::TEXT,
    );
    if skipped == 0 { response } else { response.on_hover_text(name) }.clicked()
}
