//! The forms for a set of places, an influence map and a measure.

use bevy_egui::egui::Ui;

use super::{Form, number_field, row, written};
use crate::{
    editor::widgets,
    file::{Family, NumberField, Value},
    spatial::{Anchor, AnchorKind, INFLUENCE_NUMBERS, InfluenceSpec, Measure, PatternKind, PlaceSet},
    text::t,
};

impl Form<'_> {
    pub fn places(&mut self, ui: &mut Ui, places: &PlaceSet) {
        let record = &places.written;
        let Some(kind) = PatternKind::of(record) else { return };
        let label = format!("pattern of {}", places.name);
        if let Some(new) =
            row(ui, t("pattern"), t(kind.description().help), |ui| widgets::kind(ui, &label, kind, 80.0))
        {
            let kept = ["around", "radius", "reserved"].into_iter();
            let fields: Vec<String> = kept
                .filter_map(|name| Some(format!("{name}: {}", written(record, name)?.excerpt())))
                .collect();
            self.replace(record, format!("{}({})", new.name(), fields.join(", ")));
        }
        let label = format!("anchor of {}", places.name);
        if let Some(anchor) = row(ui, t("around"), t("What the places are laid around."), |ui| {
            self.anchor(ui, &label, &places.around)
        }) {
            self.set(record, "around", Some(anchor.to_text()));
        }
        self.numbers(ui, record, kind.description().number_fields());
        self.flag(ui, record, "reserved", t("one bot for each place"), places.is_reserved);
    }

    pub fn influence(&mut self, ui: &mut Ui, map: &InfluenceSpec) {
        let [radius, cell, height] = INFLUENCE_NUMBERS;
        self.numbers(ui, &map.written, [radius, cell].into_iter());
        self.flag(ui, &map.written, "blocked", t("walls block it"), map.blocked_at.is_some());
        self.numbers(ui, &map.written, map.blocked_at.map(|_| height).into_iter());
    }

    /// Returns the measure, if the user has changed it. `name` is its input's.
    pub fn measure(&self, ui: &mut Ui, name: &str, current: &Measure) -> Option<Measure> {
        let mut measure = current.clone();
        let label = format!("anchor of {name}");
        let edit_anchor = |ui: &mut Ui, word: &str, anchor: &mut Anchor| {
            ui.weak(word);
            if let Some(edited) = self.anchor(ui, &label, anchor) {
                *anchor = edited;
            }
        };
        match &mut measure {
            Measure::Distance { to } | Measure::PathLength { to } => edit_anchor(ui, "to", to),
            Measure::Visible { from, .. } => edit_anchor(ui, "from", from),
            Measure::Crowding { of: Some(of), .. } => edit_anchor(ui, "of", of),
            Measure::Crowding { of: None, .. } => _ = ui.weak(t("of the other bots")),
            Measure::Influence { map, from } => {
                let names =
                    self.context.brain.0.influence.iter().map(|spec| (&spec.name, spec.name.as_str()));
                if let Some(picked) =
                    widgets::choice(ui, &format!("map of {name}"), map.as_str(), 90.0, |ui| {
                        widgets::pick(ui, names)
                    })
                {
                    map.clone_from(picked);
                }
                ui.weak(t("from"));
                *from = widgets::kind(ui, &format!("sources of {name}"), *from, 70.0).unwrap_or(*from);
            }
        }
        for (field, number) in measure.numbers_mut() {
            ui.weak(field.name).on_hover_text(t(field.help));
            *number = number_field(ui, field, *number).unwrap_or(*number);
        }
        (measure != *current).then_some(measure)
    }

    fn anchor(&self, ui: &mut Ui, label: &str, current: &Anchor) -> Option<Anchor> {
        let sets = &self.context.registered.sets;
        let kind = widgets::kind(ui, label, current.kind, 100.0);
        let name_label = format!("name in {label}");
        let name = match current.kind {
            kind if kind.names_a_set() => {
                let items = sets.iter().map(|set| (set.clone(), set.as_str()));
                widgets::choice(ui, &name_label, &current.name, 84.0, |ui| widgets::pick(ui, items))
            }
            kind if kind.takes_name() => widgets::text(ui, &name_label, &current.name, t("name"), 84.0),
            _ => None,
        };

        let starting_name = |kind: AnchorKind| match sets.first() {
            Some(first) if kind.names_a_set() && !sets.contains(&current.name) => first.clone(),
            _ if current.name.is_empty() => "name".to_owned(),
            _ => current.name.clone(),
        };
        let of_kind = kind.map(|kind| Anchor { kind, name: starting_name(kind) });
        of_kind.or(name.map(|name| Anchor { kind: current.kind, name }))
    }

    fn numbers(&mut self, ui: &mut Ui, record: &Value, fields: impl Iterator<Item = NumberField>) {
        for field in fields {
            row(ui, field.name, t(field.help), |ui| self.number(ui, record, field));
        }
    }

    fn flag(&mut self, ui: &mut Ui, record: &Value, field: &str, label: &str, mut is_set: bool) {
        if row(ui, field, "", |ui| ui.checkbox(&mut is_set, label).changed()) {
            self.set(record, field, is_set.then(|| true.to_string()));
        }
    }
}
