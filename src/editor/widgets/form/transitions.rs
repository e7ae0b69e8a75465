//! The form for a state's `next`.

use bevy_egui::egui::Ui;

use super::{Form, row, written};
use crate::{
    brain::Ending,
    editor::widgets,
    file::{Description, Family, Value, block},
    text::{t, tr},
};

const NO_ENDING: Description = Description::new("None", "at any time", "as soon as its condition holds");

impl Form<'_> {
    /// `states` are the ids that a transition may lead to.
    pub fn transitions(&mut self, ui: &mut Ui, record: &Value, states: &[&str]) {
        let pick_state = |ui: &mut Ui| widgets::pick(ui, states.iter().map(|id| (format!("{id:?}"), *id)));
        let list = written(record, "next");
        let added = row(ui, t("next"), t("The machine moves by the first of these that holds."), |ui| {
            widgets::choice(ui, "add a transition", t("Add a transition to…"), 160.0, pick_state)
        });
        for (index, transition) in list.iter().flat_map(|list| list.items()).enumerate() {
            let name = tr!("transition {number}", number = index + 1);
            let is_removed = ui.indent(&name, |ui| self.transition(ui, transition, &name, pick_state)).inner;
            match list.filter(|_| is_removed).map(|list| (list.start(), list.items().len())) {
                Some((_, 1)) => self.set(record, "next", None),
                Some((start, _)) => self.steps.push(Box::new(move |file| file.delete_item(start, index))),
                None => {}
            }
        }
        match (added.map(|id| format!("(after: End, to: {id})")), list) {
            (Some(new), Some(list)) => self.push(list, new),
            (Some(new), None) => self.set(record, "next", Some(block("[", [new], "]"))),
            (None, _) => {}
        }
    }

    /// Says whether the user wants it removed.
    fn transition(
        &mut self,
        ui: &mut Ui,
        transition: &Value,
        name: &str,
        pick_state: impl FnOnce(&mut Ui) -> Option<String>,
    ) -> bool {
        let when = written(transition, "when");
        let after = written(transition, "after").and_then(Ending::of);
        let line = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let to = written(transition, "to").and_then(|to| to.text().ok()).unwrap_or_default();
            if let Some(id) =
                widgets::choice(ui, &format!("state of {name}"), tr!("to {to}", to), 110.0, pick_state)
            {
                self.set(transition, "to", Some(id));
            }
            // It needs a condition or an ending.
            let no_ending = when.is_some().then_some(NO_ENDING);
            if let Some(ending) =
                widgets::optional_kind(ui, &format!("ending of {name}"), after, 100.0, no_ending)
            {
                self.set(transition, "after", ending.map(|ending| ending.name().to_owned()));
            }
            let label = format!("add to {name}");
            let input = when
                .is_none()
                .then(|| widgets::choice(ui, &label, t("If…"), 50.0, |ui| self.pick_input(ui, true)));
            if let Some(input) = input.flatten() {
                self.set(transition, "when", Some(self.condition_on(Some(input))));
            }
            widgets::icon(ui, "✖", &tr!("remove {name}", name))
        });
        let condition = format!("the condition of {name}");
        if when.is_some_and(|when| self.condition(ui, when, &condition, after.is_some())) {
            self.set(transition, "when", None);
        }
        line.inner
    }
}
