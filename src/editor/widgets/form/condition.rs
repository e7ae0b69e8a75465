//! The form for a condition.

use bevy_egui::egui::{RichText, Ui};

use super::{Form, plain_number, row, written};
use crate::{editor::widgets, file::Value};

const KINDS: [(&str, &str, &str); 5] = [
    ("Above", "above", "the input is more than a number"),
    ("Below", "below", "the input is less than a number"),
    ("All", "all of", "several conditions hold together"),
    ("Any", "any of", "at least one of several holds"),
    ("Not", "not", "the opposite of a condition"),
];

impl Form<'_> {
    /// That an input is in the upper half of its range.
    pub fn condition_on(&self, input: Option<String>) -> String {
        let input = input.unwrap_or_else(|| self.some_input());
        let middle = self.context.declaration(&input).map_or(0.5, |declared| declared.range.at(0.5));
        format!("Above({input:?}, {})", plain_number(middle))
    }

    /// A record's `when` and `keep`.
    pub fn gate(&mut self, ui: &mut Ui, record: &Value, needs_when: bool) {
        for (field, meaning) in [("when", "it can start only if"), ("keep", "once started, it goes on if")] {
            let condition = written(record, field);
            let label = format!("add to {field}");
            let is_simple =
                condition.is_none_or(|condition| !matches!(condition.name(), Some("All" | "Any")));
            let (shown, width) =
                if condition.is_some() { ("And…", 70.0) } else { ("Add a condition on…", 160.0) };
            let added = row(ui, field, meaning, |ui| {
                if condition.is_some() {
                    ui.label(RichText::new(meaning).small().weak());
                }
                is_simple
                    .then(|| widgets::choice(ui, &label, shown, width, |ui| self.pick_input(ui, true)))
                    .flatten()
            });
            if let Some(new) = added.map(|input| self.condition_on(Some(input))) {
                self.set(
                    record,
                    field,
                    Some(condition.map_or(new.clone(), |old| format!("All([{}, {new}])", old.excerpt()))),
                );
            }
            let is_removable = !(needs_when && field == "when");
            if condition.is_some_and(|condition| {
                ui.indent(field, |ui| self.condition(ui, condition, field, is_removable)).inner
            }) {
                self.set(record, field, None);
            }
        }
    }

    /// Says whether the user wants it removed.
    pub fn condition(&mut self, ui: &mut Ui, condition: &Value, name: &str, is_removable: bool) -> bool {
        let kind = condition.name().unwrap_or_default();
        let comparison = condition.item(0).zip(condition.item(1));
        let line = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            if let Some((input, _)) = comparison {
                self.input_choice(
                    ui,
                    &format!("input of {name}"),
                    input,
                    (ui.available_width() - 170.0).max(50.0),
                );
            }
            if let Some(picked) = widgets::kind(ui, &format!("kind of {name}"), kind, 72.0, &KINDS) {
                self.convert_condition(condition, picked);
            }
            if let Some((_, limit)) = comparison {
                let value = limit.number().unwrap_or(0.0);
                let edited =
                    widgets::number(ui, &format!("limit of {name}"), value, (value.abs() / 100.0).max(0.005));
                edited.into_iter().for_each(|edited| self.replace(limit, plain_number(edited)));
            }
            is_removable && widgets::icon(ui, "✖", &format!("remove {name}"))
        });
        if let Some(inner) = condition.item(0).filter(|_| comparison.is_none()) {
            ui.indent(name, |ui| match kind {
                "Not" => _ = self.condition(ui, inner, &format!("{name} 1"), false),
                _ => self.conditions(ui, condition, inner, name),
            });
        }
        line.inner
    }

    fn conditions(&mut self, ui: &mut Ui, group: &Value, list: &Value, name: &str) {
        for (index, part) in list.items().iter().enumerate() {
            if self.condition(ui, part, &format!("{name} {}", index + 1), list.items().len() > 1) {
                self.remove(group, index);
            }
        }
        let shown = if group.name() == Some("All") { "And…" } else { "Or…" };
        if let Some(input) =
            widgets::choice(ui, &format!("add to {name}"), shown, 72.0, |ui| self.pick_input(ui, true))
        {
            self.push(list, self.condition_on(Some(input)));
        }
    }

    fn convert_condition(&mut self, condition: &Value, kind: &'static str) {
        let text = match (condition.name().unwrap_or_default(), kind) {
            ("Above" | "Below", "Above" | "Below") | ("All" | "Any", "All" | "Any") => {
                return self.rename(condition, kind);
            }
            (_, "Not") => format!("Not({})", condition.excerpt()),
            (_, "All" | "Any") => format!("{kind}([{}])", condition.excerpt()),
            _ => {
                let first = condition
                    .descendants()
                    .into_iter()
                    .find(|part| matches!(part.name(), Some("Above" | "Below")));
                format!(
                    "{kind}{}",
                    first.map(|first| first.excerpt()["Above".len()..].to_owned()).unwrap_or_default()
                )
            }
        };
        self.replace(condition, text);
    }
}
