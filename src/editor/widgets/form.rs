//! Forms for the parts that brains and trees share: scores, conditions and actions.
//!
//! A form is drawn straight from what is written, and gives its edits as splices into that text.

mod action;
mod condition;
mod operand;
mod score;
mod spatial;
mod transitions;

use std::collections::HashSet;

use bevy_egui::egui::{RichText, Ui};

use super::style;
use crate::{
    brain::Brain,
    editor::{
        document::{
            catalog::Catalog,
            rewrite::{EditContext, Splice, quoted_path},
        },
        widgets,
    },
    file::{Family, NumberField, Value, number_text},
    score::ScoreKind,
    text::{t, tr},
};

/// The width of the names down the left of a form.
const LABEL_WIDTH: f32 = 64.0;

pub(crate) struct Form<'a> {
    pub context: EditContext<'a>,
    catalog: &'a Catalog,
    /// The path of the file that it is drawn from.
    file: &'a str,
    pub steps: Vec<Splice>,
    /// The curve or constant that the user wants to see on the plot.
    pub opened_part: Option<usize>,
    /// How many of each have been drawn, to give each a name of its own.
    parts: usize,
    groups: usize,
}

/// A line with a name at its left.
pub(crate) fn row<T>(ui: &mut Ui, label: &str, meaning: &str, content: impl FnOnce(&mut Ui) -> T) -> T {
    let line = ui.horizontal(|ui| {
        let taken = ui.label(RichText::new(label).color(style::FAINT)).on_hover_text(meaning).rect.width();
        ui.add_space((LABEL_WIDTH - taken).max(0.0));
        content(ui)
    });
    line.inner
}

impl<'a> Form<'a> {
    pub fn new(context: EditContext<'a>, catalog: &'a Catalog, record: &'a Value) -> Self {
        Self::of_file(context, catalog, record.source().path())
    }

    pub fn of_file(context: EditContext<'a>, catalog: &'a Catalog, file: &'a str) -> Self {
        Self { context, catalog, file, steps: Vec::new(), opened_part: None, parts: 0, groups: 0 }
    }

    pub fn replace(&mut self, value: &Value, text: String) {
        let start = value.start();
        self.steps.push(Box::new(move |file| file.replace(start, &text)));
    }

    /// `None` removes the field.
    pub fn set(&mut self, record: &Value, field: &str, text: Option<String>) {
        let start = record.start();
        let field = field.to_owned();
        self.steps.push(Box::new(move |file| match text {
            Some(text) => file.set(start, &field, &text),
            None => file.unset(start, &field),
        }));
    }

    fn rename(&mut self, value: &Value, name: &'static str) {
        let start = value.start();
        self.steps.push(Box::new(move |file| file.rename_variant(start, name)));
    }

    fn push(&mut self, list: &Value, text: String) {
        let start = list.start();
        let count = list.items().len();
        self.steps.push(Box::new(move |file| file.insert_item(start, count, &text)));
    }

    /// Takes one of a group's parts away. The last that is left takes the place of the group.
    fn remove(&mut self, group: &Value, index: usize) {
        let Some(list) = group.item(0) else { return };
        let start = list.start();
        // An outcome is not a score, so it cannot stand alone.
        let has_outcomes = ScoreKind::of(group).is_some_and(ScoreKind::takes_outcomes);
        match list.items() {
            [first, second] if !has_outcomes => self.replace(group, [second, first][index].excerpt()),
            _ => self.steps.push(Box::new(move |file| file.delete_item(start, index))),
        }
    }

    /// A field of a record that holds a number.
    pub fn number(&mut self, ui: &mut Ui, record: &Value, field: NumberField) {
        if let Some(number) = number_field(ui, field, written_number(record, field)) {
            self.set(record, field.name, Some(plain_number(number)));
        }
    }

    /// The `for_each` of a node or of an option.
    pub fn targets(&mut self, ui: &mut Ui, record: &Value) {
        let shown = written(record, "for_each").and_then(|set| set.text().ok()).unwrap_or(t("no targets"));
        let sets = self.context.target_sets().into_iter().map(|set| (Some(format!("{set:?}")), set));
        let items = |ui: &mut Ui| widgets::pick(ui, [(None, t("no targets"))].into_iter().chain(sets));
        let meaning = t("It is scored for each of these, and the best is its target.");
        if let Some(set) =
            row(ui, t("for each"), meaning, |ui| widgets::choice(ui, "targets", shown, 150.0, items))
        {
            self.set(record, "for_each", set);
        }
    }

    pub fn path_text(&self, path: &str) -> String {
        quoted_path(self.file, path)
    }

    /// The files of one kind, as items of a list. A tree or a brain that this game cannot run is left out.
    pub fn pick_file(&self, ui: &mut Ui, title: &str, ending: &str) -> Option<String> {
        let for_other_games =
            self.catalog.brains().iter().filter(|brain| !self.context.registered.has_all_for(brain));
        let left_out: HashSet<&str> = for_other_games.map(Brain::path).chain([self.file]).collect();
        let paths: Vec<&str> = self.catalog.paths(ending).filter(|path| !left_out.contains(path)).collect();
        if !paths.is_empty() {
            widgets::heading(ui, title);
        }
        paths.into_iter().fold(None, |picked, path| {
            widgets::explained(ui, style::short_name(path), path).then(|| self.path_text(path)).or(picked)
        })
    }

    /// The brain's inputs, then the others that the game has, each with its live value and what has been seen.
    pub fn pick_input(&self, ui: &mut Ui, with_declared: bool) -> Option<String> {
        let EditContext { brain, registered, .. } = self.context;
        let declared: Vec<&str> = brain.inputs().iter().map(|input| input.name()).collect();
        let others = |is_field: bool| {
            let fitting = registered.inputs.iter().filter(|offer| offer.field.is_some() == is_field);
            fitting.map(|offer| offer.name.as_str()).filter(|name| !declared.contains(name)).collect()
        };
        let own = if with_declared { declared.clone() } else { Vec::new() };
        let mut picked = None;
        for (title, names) in [
            (t("in this brain"), own),
            (t("from the game"), others(false)),
            (t("fields of the bot's components"), others(true)),
        ] {
            if !names.is_empty() {
                widgets::heading(ui, title);
            }
            for name in names {
                let offer = registered.find_input(name, brain);
                let of = self
                    .context
                    .declaration(name)
                    .and_then(|declared| declared.of)
                    .map(|set| tr!("each of {set}: ", set));
                let field = offer.and_then(|offer| offer.field.as_ref()).map(|field| format!("{field}: "));
                let note = of.or(field).unwrap_or_default()
                    + &offer.map(|offer| registered.summary(offer)).unwrap_or_default();
                picked = widgets::explained(ui, name, &note).then(|| name.to_owned()).or(picked);
            }
        }
        picked
    }

    fn input_choice(&mut self, ui: &mut Ui, label: &str, name: &Value, width: f32) {
        let current = name.text().unwrap_or_default();
        if let Some(picked) = widgets::choice(ui, label, current, width, |ui| self.pick_input(ui, true)) {
            self.replace(name, format!("{picked:?}"));
        }
    }

    /// Any input, for a new curve or condition to start with.
    fn some_input(&self) -> String {
        let declared =
            self.context.brain.inputs().iter().filter(|input| input.of().is_none()).map(|input| input.name());
        let offered = self
            .context
            .registered
            .inputs
            .iter()
            .filter(|offer| offer.of.is_none())
            .map(|offer| offer.name.as_str());
        declared.chain(offered).next().unwrap_or("input").to_owned()
    }
}

pub(crate) fn written<'v>(record: &'v Value, field: &str) -> Option<&'v Value> {
    record.field(field).filter(|value| !value.is_none())
}

fn written_number(record: &Value, field: NumberField) -> f32 {
    written(record, field.name).and_then(|value| value.number().ok()).unwrap_or(field.initial)
}

/// A number to drag or type. Returns the nearest number that the field accepts, if that is a change.
pub(crate) fn number_field(ui: &mut Ui, field: NumberField, value: f32) -> Option<f32> {
    let edited = widgets::number(ui, &format!("{} field", field.name), value, field.drag_speed)?;
    Some(field.clamp(edited)).filter(|edited| *edited != value)
}

/// With no more decimals than a designer would write.
pub(crate) fn plain_number(number: f32) -> String {
    let rounded = if number.abs() < 1000.0 { (number * 1e4).round() / 1e4 } else { number };
    number_text(rounded).trim_end_matches(".0").to_owned()
}
