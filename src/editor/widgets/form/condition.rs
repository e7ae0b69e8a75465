//! The form for a condition.

use bevy_egui::egui::{RichText, Ui};

use super::{Form, plain_number, row, written};
use crate::{
    editor::widgets,
    file::{Family, Value},
    score::{ConditionKind, Operands, WrittenOperand},
    text::{t, tr},
};

fn operands_of(condition: &Value) -> Option<Operands> {
    ConditionKind::of(condition).map(ConditionKind::operands)
}

impl Form<'_> {
    /// That an input is in the upper half of its range.
    pub fn condition_on(&self, input: Option<String>) -> String {
        let input = input.unwrap_or_else(|| self.some_input());
        let middle = self.context.declaration(&input).map_or(0.5, |declared| declared.typical.at(0.5));
        format!("{}({input:?}, {})", ConditionKind::default().name(), plain_number(middle))
    }

    /// A record's `when` and `keep`.
    pub fn gate(&mut self, ui: &mut Ui, record: &Value, needs_when: bool) {
        self.gate_field(ui, record, "when", t("it can start only if"), !needs_when);
        self.gate_field(ui, record, "keep", t("once started, it goes on if"), true);
    }

    fn gate_field(&mut self, ui: &mut Ui, record: &Value, field: &str, meaning: &str, is_removable: bool) {
        let condition = written(record, field);
        let label = format!("add to {field}");
        let input = row(ui, field, meaning, |ui| {
            let pick_input = |ui: &mut Ui| self.pick_input(ui, true);
            let Some(condition) = condition else {
                return widgets::choice(ui, &label, t("Add a condition on…"), 160.0, pick_input);
            };
            ui.label(RichText::new(meaning).small().weak());
            // A list has a control of its own to add to it.
            if operands_of(condition) == Some(Operands::List) {
                return None;
            }
            widgets::choice(ui, &label, t("And…"), 70.0, pick_input)
        });
        if input.is_some() {
            let new = self.condition_on(input);
            let text = match condition {
                Some(old) => format!("All([{}, {new}])", old.excerpt()),
                None => new,
            };
            self.set(record, field, Some(text));
        }

        let Some(condition) = condition else { return };
        let is_removed = ui.indent(field, |ui| self.condition(ui, condition, field, is_removable)).inner;
        if is_removed {
            self.set(record, field, None);
        }
    }

    /// Says whether the user wants it removed.
    pub fn condition(&mut self, ui: &mut Ui, condition: &Value, name: &str, is_removable: bool) -> bool {
        let Some(kind) = ConditionKind::of(condition) else { return false };
        let Some(first) = condition.item(0) else { return false };
        let line = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            if kind.operands() == Operands::Comparison {
                let width = (ui.available_width() - 196.0).max(50.0);
                self.input_choice(ui, &format!("input of {name}"), first, width);
            }
            if let Some(picked) = widgets::kind(ui, &format!("kind of {name}"), kind, 72.0) {
                self.convert_condition(condition, kind, picked);
            }
            if let Some(limit) = condition.item(1) {
                self.limit(ui, limit, name);
            }
            is_removable && widgets::icon(ui, "✖", &tr!("remove {name}", name))
        });
        match kind.operands() {
            Operands::Comparison => {}
            Operands::List => _ = ui.indent(name, |ui| self.conditions(ui, condition, first, name)),
            Operands::Single => {
                _ = ui.indent(name, |ui| self.condition(ui, first, &format!("{name} 1"), false))
            }
        }
        line.inner
    }

    fn limit(&mut self, ui: &mut Ui, limit: &Value, name: &str) {
        let Ok(current) = WrittenOperand::read(limit) else { return };
        let speed = (limit.number().unwrap_or(0.0).abs() / 100.0).max(0.005);
        if let Some(text) = self.operand(ui, &format!("limit of {name}"), &current, 0.0, speed) {
            self.replace(limit, text);
        }
    }

    fn conditions(&mut self, ui: &mut Ui, group: &Value, list: &Value, name: &str) {
        for (index, part) in list.items().iter().enumerate() {
            if self.condition(ui, part, &format!("{name} {}", index + 1), list.items().len() > 1) {
                self.remove(group, index);
            }
        }
        let shown =
            if ConditionKind::of(group) == Some(ConditionKind::All) { t("And…") } else { t("Or…") };
        if let Some(input) =
            widgets::choice(ui, &format!("add to {name}"), shown, 72.0, |ui| self.pick_input(ui, true))
        {
            self.push(list, self.condition_on(Some(input)));
        }
    }

    /// Changes a condition's kind. It is wrapped in a new list or `Not`, and a new comparison is its first one.
    fn convert_condition(&mut self, condition: &Value, old: ConditionKind, new: ConditionKind) {
        let name = new.name();
        if old.operands() == new.operands() {
            return self.rename(condition, name);
        }
        let text = match new.operands() {
            Operands::Single => format!("{name}({})", condition.excerpt()),
            Operands::List => format!("{name}([{}])", condition.excerpt()),
            Operands::Comparison => {
                let is_comparison = |part: &&Value| operands_of(part) == Some(Operands::Comparison);
                let Some(first) = condition.descendants().into_iter().find(is_comparison) else { return };
                first.excerpt().replacen(first.name().unwrap_or_default(), name, 1)
            }
        };
        self.replace(condition, text);
    }
}
