//! The form for an action's parameters.

use std::collections::BTreeMap;

use bevy_egui::egui::{Label, RichText, Ui};

use super::{Form, row, written};
use crate::{
    editor::widgets,
    file::Value,
    plugin::registered::RegisteredParameter,
    score::Origin,
    text::{t, tr},
};

const FIELD_WIDTH: f32 = 100.0;
const MEANING: &str =
    "Leave it empty for the action's own default. Type {name} to read a fact from the blackboard.";

/// A parameter as the user types it: text with no quotes, and a fact as `{name}`.
fn shown_text(value: &Value) -> String {
    match value.fact_name() {
        Some(fact) => format!("{{{fact}}}"),
        None => value.text().map_or_else(|_| value.excerpt(), str::to_owned),
    }
}

fn fact_named_in(typed: &str) -> Option<&str> {
    let name = typed.trim().strip_prefix('{')?.strip_suffix('}')?;
    // A map is written in the same brackets.
    (!name.is_empty() && !name.contains(':')).then_some(name)
}

fn text_field(ui: &mut Ui, parameter: &RegisteredParameter, shown: &str) -> Option<String> {
    let typed =
        widgets::text(ui, &format!("{} field", parameter.name), shown, &parameter.default, FIELD_WIDTH);
    let kind = match parameter.kind.as_str() {
        _ if parameter.is_text => t("text"),
        "a number" => t("a number"),
        "true or false" => t("true or false"),
        kind if kind.starts_with("a whole number") => t("a whole number"),
        kind => kind,
    };
    let note = if shown.is_empty() { tr!("by default; {kind}", kind) } else { kind.to_owned() };
    ui.add(Label::new(RichText::new(note).small().weak()).truncate());
    typed
}

impl Form<'_> {
    /// A list of the things that an action can be aimed at. A name that the game has yet to use can be typed.
    fn thing_field(&self, ui: &mut Ui, parameter: &RegisteredParameter, shown: &str) -> Option<String> {
        let typing = ui.id().with((&parameter.name, "is typed"));
        if ui.data(|data| data.get_temp(typing)) == Some(true) {
            let typed =
                widgets::text(ui, &format!("{} field", parameter.name), shown, t("a name"), FIELD_WIDTH);
            let is_done = widgets::icon(ui, "⏷", t("choose from the list")) || typed.is_some();
            ui.data_mut(|data| data.insert_temp(typing, !is_done));
            return typed;
        }

        let brain = self.context.brain;
        let mut things: BTreeMap<&str, &str> =
            brain.target_sets().map(|set| (set, t("the target from this set"))).collect();
        things.extend(self.context.registered.things.iter().map(|(name, meaning)| (name.as_str(), *meaning)));
        for input in brain.inputs() {
            if let Origin::Message(topic) = &input.origin {
                things.insert(topic, t("what that message is about"));
            }
        }
        let title =
            if shown.is_empty() { RichText::new(&parameter.default).weak() } else { RichText::new(shown) };
        let picked = widgets::choice(ui, &format!("{} list", parameter.name), title, 150.0, |ui| {
            let mut picked = widgets::explained(ui, &parameter.default, t("the default")).then(String::new);
            for (name, meaning) in things {
                picked = widgets::explained(ui, name, meaning).then(|| name.to_owned()).or(picked);
            }
            if ui.button(t("Another name…")).clicked() {
                ui.data_mut(|data| data.insert_temp(typing, true));
            }
            picked
        });
        picked.filter(|picked| picked != shown)
    }

    /// The game's actions, as items of a list.
    pub fn pick_action(&self, ui: &mut Ui) -> Option<String> {
        widgets::heading(ui, t("an action"));
        self.context.registered.actions.iter().fold(None, |picked, action| {
            let parameters: Vec<&str> =
                action.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
            widgets::explained(ui, &action.name, &parameters.join(", "))
                .then(|| action.name.clone())
                .or(picked)
        })
    }

    /// A field for each of an action's parameters. `record` is a node, or a tree's leaf.
    pub fn parameters(&mut self, ui: &mut Ui, record: &Value, action: &str) {
        let Some(offer) = self.context.registered.actions.iter().find(|offer| offer.name == action) else {
            return;
        };
        let with = written(record, "with");
        for parameter in &offer.parameters {
            let value = with.and_then(|with| with.field(&parameter.name));
            let shown = value.map(shown_text).unwrap_or_default();
            let typed = row(ui, &format!("  {}", parameter.name), t(MEANING), |ui| {
                if parameter.names_a_thing {
                    self.thing_field(ui, parameter, &shown)
                } else {
                    text_field(ui, parameter, &shown)
                }
            });
            let Some(typed) = typed else { continue };
            let as_number = Some(typed.replace(',', ".")).filter(|number| number.parse::<f32>().is_ok());
            let text = match fact_named_in(&typed) {
                Some(fact) => Some(format!("Fact({fact:?})")),
                None if typed.is_empty() => None,
                None if parameter.is_text => Some(format!("{typed:?}")),
                None => as_number.or(Some(typed)),
            };
            let start = with.map(Value::start);
            let name = parameter.name.clone();
            match (start, text) {
                (Some(_), None) if with.is_some_and(|with| with.entries().len() == 1) => {
                    self.set(record, "with", None)
                }
                (Some(start), None) => self.steps.push(Box::new(move |file| file.unset(start, &name))),
                (Some(start), Some(text)) => {
                    self.steps.push(Box::new(move |file| file.set(start, &name, &text)))
                }
                (None, None) => {}
                (None, Some(text)) => match record.name().filter(|_| record.entries().is_empty()) {
                    Some(leaf) => {
                        self.replace(record, format!("{leaf}(name: {action:?}, with: {{{name:?}: {text}}})"))
                    }
                    None => self.set(record, "with", Some(format!("{{{name:?}: {text}}}"))),
                },
            }
        }
    }
}
