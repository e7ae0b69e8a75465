//! The form for a score: its curves and constants, and how they combine.

use bevy_egui::egui::Ui;

use super::{Form, plain_number, written, written_number};
use crate::{
    curve::{Shape, shape_text},
    editor::{
        document::catalog::CURVE,
        widgets::{self, presets, style},
    },
    file::{Family, Value, block},
    score::{CONSTANT, Range, ScoreKind, WEIGHT, WrittenRange},
    text::{t, tr},
};

const KIND_WIDTH: f32 = 100.0;

/// What the user has picked for a curve.
enum CurveChoice {
    Shape(Shape),
    /// A path, in quotes.
    File(String),
}

/// What the user has picked for a curve to be read at.
enum ArgumentChoice {
    Input(String),
    Score,
    OwnRange,
}

fn curve_on(input: &str) -> String {
    format!("Curve(input: {input:?}, shape: Keys([(x: 0, y: 0), (x: 1, y: 1)]))")
}

fn outcome(chance: &str) -> String {
    block("(", [format!("chance: {chance}"), "worth: Constant(1)".to_owned()], ")")
}

/// The scores directly in a group, with each outcome as its product. A curve or a constant is its own only part.
fn parts_of(score: &Value, kind: ScoreKind) -> Vec<String> {
    if kind.is_term() {
        return vec![score.excerpt()];
    }
    let product = |outcome: &Value| block("Product([", outcome.parts().map(Value::excerpt), "])");
    let items = score.item(0).into_iter().flat_map(Value::items);
    items.map(|item| if kind.takes_outcomes() { product(item) } else { item.excerpt() }).collect()
}

impl Form<'_> {
    /// The `score` of a node or of an option.
    pub fn score(&mut self, ui: &mut Ui, record: &Value) {
        let score = written(record, "score");
        match score {
            Some(score) => _ = self.any_score(ui, score, false),
            None => _ = ui.weak(t("It has none, and counts as 1.")),
        }
        // A group has a list of its own to add to.
        if score.and_then(ScoreKind::of).is_none_or(ScoreKind::is_term)
            && let Some(curve) = self.add_curve(ui, "add a curve")
        {
            let first = score.filter(|score| ScoreKind::of(score) == Some(ScoreKind::Curve));
            self.opened_part = Some(usize::from(first.is_some()));
            let text = match first {
                Some(first) => block("Product([", [first.excerpt(), curve], "])"),
                None => curve,
            };
            self.set(record, "score", Some(text));
        }
    }

    fn add_curve(&self, ui: &mut Ui, label: &str) -> Option<String> {
        widgets::choice(ui, label, t("Add a curve on…"), 140.0, |ui| self.pick_input(ui, true))
            .map(|input| curve_on(&input))
    }

    /// Says whether the user wants it removed.
    fn any_score(&mut self, ui: &mut Ui, score: &Value, is_removable: bool) -> bool {
        let Some(kind) = ScoreKind::of(score) else { return false };
        let name = if kind.is_term() {
            self.parts += 1;
            tr!("part {number}", number = self.parts)
        } else {
            self.groups += 1;
            tr!("group {number}", number = self.groups)
        };
        let line = ui.horizontal(|ui| {
            if let Some(picked) = widgets::kind(ui, &format!("kind of {name}"), kind, KIND_WIDTH) {
                self.convert(score, kind, picked);
            }
            match kind {
                ScoreKind::Constant => self.constant(ui, score, &name),
                ScoreKind::Curve => self.curve_input(ui, score, &name),
                ScoreKind::Combined(_) => _ = ui.weak(t("of")),
            }
            is_removable && widgets::icon(ui, "✖", &tr!("remove {name}", name))
        });
        match kind {
            ScoreKind::Constant => {}
            ScoreKind::Curve => {
                ui.horizontal(|ui| self.curve(ui, score, &name));
                self.own_range(ui, score, &name);
                if let Some(inner) = written(score, "score") {
                    ui.indent(&name, |ui| self.any_score(ui, inner, false));
                }
            }
            ScoreKind::Combined(_) => _ = ui.indent(&name, |ui| self.group(ui, score, kind, &name)),
        }
        line.inner
    }

    fn constant(&mut self, ui: &mut Ui, constant: &Value, name: &str) {
        let Some(number) = constant.item(0) else { return };
        let value = number.number().unwrap_or(CONSTANT.initial);
        if let Some(edited) = widgets::number(ui, &format!("value of {name}"), value, CONSTANT.drag_speed) {
            self.replace(number, plain_number(edited));
        }
    }

    fn curve_input(&mut self, ui: &mut Ui, term: &Value, name: &str) {
        let input = written(term, "input").and_then(|input| input.text().ok());
        let width = (ui.available_width() - 40.0).max(60.0);
        let shown = input.unwrap_or(t("the score below"));
        let picked = widgets::choice(ui, &format!("input of {name}"), shown, width, |ui| {
            let picked = self.pick_input(ui, true).map(ArgumentChoice::Input);
            widgets::heading(ui, t("something else"));
            if input.is_some() && widgets::explained(ui, t("a score"), t("other curves, combined")) {
                return Some(ArgumentChoice::Score);
            }
            if written(term, "range").is_none()
                && widgets::explained(ui, t("its own range"), t("for this curve alone"))
            {
                return Some(ArgumentChoice::OwnRange);
            }
            picked
        });
        match picked {
            Some(ArgumentChoice::Input(picked)) => {
                self.set(term, "input", Some(format!("{picked:?}")));
                self.set(term, "score", None);
            }
            Some(ArgumentChoice::Score) => {
                self.replace(
                    term,
                    block(
                        "Curve(",
                        ["shape: Linear()".to_owned(), format!("score: {}", term.excerpt())],
                        ")",
                    ),
                );
            }
            Some(ArgumentChoice::OwnRange) => {
                let Range { start, end } = self.declared_range(term);
                self.set(term, "range", Some(format!("({}, {})", plain_number(start), plain_number(end))));
            }
            None => {}
        }
    }

    /// The typical range of a curve's input, or 0..1 for a curve over a score.
    fn declared_range(&self, term: &Value) -> Range {
        let declaration =
            written(term, "input").and_then(|input| self.context.declaration(input.text().ok()?));
        declaration.map_or(Range::UNIT, |declaration| declaration.typical)
    }

    fn own_range(&mut self, ui: &mut Ui, term: &Value, name: &str) {
        let Some(Ok(range)) = written(term, "range").map(|range| WrittenRange::read(range, None)) else {
            return;
        };
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.add_space(12.0);
            if let Some(text) = self.range(ui, name, &range, self.declared_range(term)) {
                self.set(term, "range", Some(text));
            }
            if widgets::icon(ui, "✖", &tr!("remove the range of {name}", name)) {
                self.set(term, "range", None);
            }
        });
    }

    fn curve(&mut self, ui: &mut Ui, term: &Value, name: &str) {
        ui.add_space(12.0);
        let file = written(term, "file").and_then(|file| file.text().ok()).map(style::short_name);
        let shown = file.map_or_else(
            || written(term, "shape").and_then(Value::name).unwrap_or_default().to_lowercase(),
            str::to_owned,
        );
        let picked = widgets::choice(ui, &format!("shape of {name}"), shown, KIND_WIDTH + 20.0, |ui| {
            widgets::heading(ui, t("a shape of its own"));
            let preset = presets::gallery(ui, style::TEXT);
            let file = self.pick_file(ui, t("a file, which others may share"), CURVE);
            file.map(CurveChoice::File).or(preset.map(CurveChoice::Shape))
        });
        let is_picked = picked.is_some();
        match picked {
            Some(CurveChoice::Shape(shape)) => {
                self.set(term, "shape", Some(shape_text(&shape)));
                self.set(term, "file", None);
            }
            Some(CurveChoice::File(path)) => {
                self.set(term, "file", Some(path));
                self.set(term, "shape", None);
            }
            None => {}
        }

        ui.weak("×").on_hover_text(t(WEIGHT.help));
        let weight = written_number(term, WEIGHT);
        if let Some(weight) = widgets::number(ui, &format!("weight of {name}"), weight, WEIGHT.drag_speed) {
            let is_default = WEIGHT.default() == Some(weight);
            self.set(term, WEIGHT.name, (!is_default).then(|| plain_number(weight)));
        }
        if widgets::icon(ui, t("Show"), &tr!("show {name} on the plot", name)) || is_picked {
            self.opened_part = Some(self.parts - 1);
        }
    }

    fn group(&mut self, ui: &mut Ui, group: &Value, kind: ScoreKind, name: &str) {
        let Some(list) = group.item(0) else { return };
        let has_outcomes = kind.takes_outcomes();
        for (index, part) in list.items().iter().enumerate() {
            let is_removable = list.items().len() > 1;
            let is_removed = match part.field("chance").zip(part.field("worth")).filter(|_| has_outcomes) {
                Some((chance, worth)) => {
                    widgets::heading(ui, t("a chance of"));
                    let is_removed = self.any_score(ui, chance, is_removable);
                    widgets::heading(ui, t("× a worth of"));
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

    /// Changes a score's kind, and keeps as much of it as the new kind can hold.
    fn convert(&mut self, score: &Value, old: ScoreKind, new: ScoreKind) {
        if old.description().is_written_like(&new.description()) {
            return self.rename(score, new.name());
        }
        let first_of_new_kind =
            score.descendants().into_iter().find(|part| ScoreKind::of(part) == Some(new)).map(Value::excerpt);
        let text = match new {
            ScoreKind::Constant => {
                first_of_new_kind.unwrap_or_else(|| format!("{}({})", new.name(), CONSTANT.initial))
            }
            ScoreKind::Curve => first_of_new_kind.unwrap_or_else(|| curve_on(&self.some_input())),
            ScoreKind::Combined(combiner) => {
                let mut parts = parts_of(score, old);
                if combiner.takes_outcomes() {
                    parts = parts.iter().map(|part| outcome(part)).collect();
                }
                block(&format!("{}([", new.name()), parts, "])")
            }
        };
        self.replace(score, text);
    }
}
