//! The ranges and units of the inputs that a brain declares.

use bevy::prelude::World;
use bevy_egui::egui::{Label, RichText, Ui};

use crate::{
    brain::Brain,
    editor::{
        Editor,
        document::rewrite::{self, Rewritten},
        panels::view::View,
        widgets::{self, form::plain_number},
    },
};

const NOTE: &str =
    "A curve spans its input's range. An input is listed here once a curve or a condition reads it.";

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let brain = view.brain();
    ui.collapsing("Ranges of the inputs", |ui| {
        widgets::note(ui, NOTE);
        for (index, input) in brain.inputs().iter().enumerate() {
            let registered = &editor.document.registered;
            ui.horizontal(|ui| {
                ui.label(input.name());
                let summary =
                    registered.find_input(input.name(), brain).map(|input| registered.summary(input));
                ui.add(Label::new(RichText::new(summary.unwrap_or_default()).small().weak()).truncate());
            });
            if let Some(changes) = ui.horizontal(|ui| fields(ui, brain, index, &registered.sets)).inner {
                editor.document.try_apply(world, changes);
            }
        }
    });
}

/// Adds the fields of one input, and returns the edit that the user has made with them.
fn fields(ui: &mut Ui, brain: &Brain, index: usize, sets: &[String]) -> Option<Rewritten> {
    let input = &brain.inputs()[index];
    let name = input.name();
    let range = input.range;
    let mut changes = None;
    ui.spacing_mut().item_spacing.x = 4.0;

    let speed = (range.high - range.low) / 200.0;
    let low = widgets::number(ui, &format!("low end of {name}"), range.low, speed);
    ui.weak("to");
    let high = widgets::number(ui, &format!("high end of {name}"), range.high, speed);
    if low.is_some() || high.is_some() {
        let low = plain_number(low.unwrap_or(range.low));
        let high = plain_number(high.unwrap_or(range.high));
        changes = Some(rewrite::input(brain, index, "range", Some(&format!("({low}, {high})"))));
    }

    if let Some(unit) = widgets::text(ui, &format!("unit of {name}"), input.unit(), "unit", 36.0) {
        let quoted = (!unit.is_empty()).then(|| format!("{unit:?}"));
        changes = Some(rewrite::input(brain, index, "unit", quoted.as_deref()));
    }

    let sets = sets.iter().map(|set| (Some(format!("{set:?}")), format!("of {set}")));
    let subjects = [(None, "of the bot".to_owned())].into_iter().chain(sets);
    let shown = format!("of {}", input.of().unwrap_or("the bot"));
    let label = format!("subject of {name}");
    if let Some(set) = widgets::choice(ui, &label, shown, 100.0, |ui| widgets::pick(ui, subjects)) {
        changes = Some(rewrite::input(brain, index, "of", set.as_deref()));
    }

    if widgets::icon(ui, "✖", &format!("remove the input {name}")) {
        changes = Some(rewrite::remove_input(brain, index));
    }
    changes
}
