//! The form for a score: its curves and constants, and how they combine.

use bevy_egui::egui::Ui;

use super::{Form, plain_number, written};
use crate::{
    curve::shape_text,
    editor::{
        document::catalog::CURVE,
        widgets::{self, presets::presets, style},
    },
    file::{Value, block},
};

const KINDS: [(&str, &str, &str); 9] = [
    ("Constant", "constant", "the same number, whatever happens"),
    ("Curve", "curve", "an input, through a curve"),
    ("Sum", "sum", "each part adds to it"),
    ("Product", "product", "any part can veto it"),
    ("Compensated", "compensated", "a product that shrinks less with many parts"),
    ("Mean", "mean", "the average of its parts"),
    ("Min", "least", "its weakest part decides"),
    ("Max", "greatest", "its strongest part decides"),
    ("Expected", "expected", "the sum of each chance × worth"),
];
const KIND_WIDTH: f32 = 100.0;

fn curve_on(input: &str) -> String {
    format!("Curve(input: {input:?}, shape: Keys([(x: 0, y: 0), (x: 1, y: 1)]))")
}

fn outcome(chance: &str) -> String {
    block("(", [format!("chance: {chance}"), "worth: Constant(1)".to_owned()], ")")
}

/// The scores directly in a group, with each outcome as its product.
fn parts_of(score: &Value) -> Vec<String> {
    let product = |part: &Value| block("Product([", part.parts().map(Value::excerpt), "])");
    match score.name() {
        Some("Constant" | "Curve") => vec![score.excerpt()],
        Some("Expected") => score.item(0).into_iter().flat_map(Value::items).map(product).collect(),
        _ => score.item(0).into_iter().flat_map(Value::items).map(Value::excerpt).collect(),
    }
}

impl Form<'_> {
    /// The `score` of a node or of an option.
    pub fn score(&mut self, ui: &mut Ui, record: &Value) {
        let score = written(record, "score");
        match score {
            Some(score) => _ = self.any_score(ui, score, false),
            None => _ = ui.weak("It has none, and counts as 1."),
        }
        if score.is_none_or(|score| matches!(score.name(), Some("Constant" | "Curve")))
            && let Some(curve) = self.add_curve(ui, "add a curve")
        {
            let first = score.filter(|score| score.name() == Some("Curve"));
            self.opened_part = Some(usize::from(first.is_some()));
            self.set(
                record,
                "score",
                Some(first.map_or(curve.clone(), |first| block("Product([", [first.excerpt(), curve], "])"))),
            );
        }
    }

    fn add_curve(&self, ui: &mut Ui, label: &str) -> Option<String> {
        widgets::choice(ui, label, "Add a curve on…", 140.0, |ui| self.pick_input(ui, true))
            .map(|input| curve_on(&input))
    }

    /// Says whether the user wants it removed.
    fn any_score(&mut self, ui: &mut Ui, score: &Value, is_removable: bool) -> bool {
        let kind = score.name().unwrap_or_default();
        let is_leaf = matches!(kind, "Constant" | "Curve");
        let counter = if is_leaf { &mut self.parts } else { &mut self.groups };
        *counter += 1;
        let name = format!("{} {counter}", if is_leaf { "part" } else { "group" });
        let line = ui.horizontal(|ui| {
            if let Some(picked) = widgets::kind(ui, &format!("kind of {name}"), kind, KIND_WIDTH, &KINDS) {
                self.convert(score, picked);
            }
            match (kind, score.item(0), score.field("input")) {
                ("Constant", Some(number), _) => {
                    let edited = widgets::number(
                        ui,
                        &format!("value of {name}"),
                        number.number().unwrap_or(0.0),
                        0.005,
                    );
                    edited.into_iter().for_each(|edited| self.replace(number, plain_number(edited)));
                }
                ("Curve", _, Some(input)) => self.input_choice(
                    ui,
                    &format!("input of {name}"),
                    input,
                    (ui.available_width() - 40.0).max(60.0),
                ),
                _ => _ = ui.weak("of"),
            }
            is_removable && widgets::icon(ui, "✖", &format!("remove {name}"))
        });
        match kind {
            "Curve" => _ = ui.horizontal(|ui| self.curve(ui, score, &name)),
            "Constant" => {}
            _ => _ = ui.indent(&name, |ui| self.group(ui, score, &name)),
        }
        line.inner
    }

    fn curve(&mut self, ui: &mut Ui, term: &Value, name: &str) {
        ui.add_space(12.0);
        let file = written(term, "file").and_then(|file| file.text().ok()).map(style::short_name);
        let shown = file.map_or_else(
            || written(term, "shape").and_then(Value::name).unwrap_or_default().to_lowercase(),
            str::to_owned,
        );
        let picked = widgets::choice(ui, &format!("shape of {name}"), shown, KIND_WIDTH + 20.0, |ui| {
            widgets::heading(ui, "a shape of its own");
            let preset = widgets::pick(
                ui,
                presets().map(|(name, shape)| (("shape", "file", shape_text(&shape)), name)),
            );
            self.pick_file(ui, "a file, which others may share", CURVE)
                .map(|file| ("file", "shape", file))
                .or(preset)
        });
        let is_picked = picked.is_some();
        if let Some((field, other, text)) = picked {
            self.set(term, field, Some(text));
            self.set(term, other, None);
        }
        ui.weak("×").on_hover_text("Its weight: the curve's height is multiplied by this.");
        let weight = written(term, "weight").and_then(|weight| weight.number().ok()).unwrap_or(1.0);
        if let Some(weight) = widgets::number(ui, &format!("weight of {name}"), weight, 0.005) {
            self.set(term, "weight", (weight != 1.0).then(|| plain_number(weight)));
        }
        if widgets::icon(ui, "Show", &format!("show {name} on the plot")) || is_picked {
            self.opened_part = Some(self.parts - 1);
        }
    }

    fn group(&mut self, ui: &mut Ui, group: &Value, name: &str) {
        let (Some(list), has_outcomes) = (group.item(0), group.name() == Some("Expected")) else { return };
        for (index, part) in list.items().iter().enumerate() {
            let is_removable = list.items().len() > 1;
            let is_removed = match part.field("chance").zip(part.field("worth")).filter(|_| has_outcomes) {
                Some((chance, worth)) => {
                    widgets::heading(ui, "a chance of");
                    let is_removed = self.any_score(ui, chance, is_removable);
                    widgets::heading(ui, "× a worth of");
                    self.any_score(ui, worth, false);
                    is_removed
                }
                None => self.any_score(ui, part, is_removable),
            };
            if is_removed {
                self.remove(group, index);
            }
        }
        if let Some(curve) = self.add_curve(ui, &format!("add a curve to {name}")) {
            self.opened_part = Some(self.parts);
            self.push(list, if has_outcomes { outcome(&curve) } else { curve });
        }
    }

    fn convert(&mut self, score: &Value, kind: &'static str) {
        let first =
            || score.descendants().into_iter().find(|part| part.name() == Some(kind)).map(Value::excerpt);
        let text = match kind {
            "Constant" => first().unwrap_or_else(|| "Constant(0.5)".to_owned()),
            "Curve" => first().unwrap_or_else(|| curve_on(&self.some_input())),
            "Expected" => block("Expected([", parts_of(score).iter().map(|part| outcome(part)), "])"),
            _ if matches!(score.name(), Some("Constant" | "Curve" | "Expected")) => {
                block(&format!("{kind}(["), parts_of(score), "])")
            }
            _ => return self.rename(score, kind),
        };
        self.replace(score, text);
    }
}
