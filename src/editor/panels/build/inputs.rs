//! The ranges and units of the inputs that a brain declares.

use bevy::prelude::World;
use bevy_egui::egui::{Label, RichText, Ui};

use crate::editor::{
    Editor,
    document::rewrite,
    panels::view::View,
    widgets::{self, form::plain_number},
};

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let brain = view.brain();
    ui.collapsing("Ranges of the inputs", |ui| {
        ui.label(RichText::new("A curve spans its input's range. An input is listed here once a curve or a condition reads it.").small().weak());
        for (position, input) in brain.inputs().iter().enumerate() {
let name = input.name();
let range = input.range;
            let mut change = None;
            ui.horizontal(|ui| {
                ui.label(name);
                let summary = editor.offers.behind(name, brain).map(|offer| editor.offers.summary(offer));
                ui.add(Label::new(RichText::new(summary.unwrap_or_default()).small().weak()).truncate());
            });
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                let speed = (range.high - range.low) / 200.0;
                let low = widgets::number(ui, &format!("low end of {name}"), range.low, speed);
                ui.weak("to");
                let high = widgets::number(ui, &format!("high end of {name}"), range.high, speed);
                if low.or(high).is_some() {
                    let [low, high] = [low.unwrap_or(range.low), high.unwrap_or(range.high)].map(plain_number);
                    change = Some(rewrite::input(brain, position, "range", Some(&format!("({low}, {high})"))));
                }
                if let Some(unit) = widgets::text(ui, &format!("unit of {name}"), input.unit(), "unit", 36.0) {
                    change = Some(rewrite::input(brain, position, "unit", Some(&*format!("{unit:?}")).filter(|_| !unit.is_empty())));
                }
                let sets = editor.offers.sets.iter().map(|set| (Some(format!("{set:?}")), format!("of {set}")));
                let items = [(None, "of the bot".to_owned())].into_iter().chain(sets);
                let shown = format!("of {}", input.of().unwrap_or("the bot"));
                if let Some(set) = widgets::choice(ui, &format!("subject of {name}"), shown, 100.0, |ui| widgets::pick(ui, items)) {
                    change = Some(rewrite::input(brain, position, "of", set.as_deref()));
                }
                if widgets::icon(ui, "✖", &format!("remove the input {name}")) {
                    change = Some(rewrite::remove_input(brain, position));
                }
            });
            change.into_iter().for_each(|change| _ = editor.propose(world, change));
        }
    });
}
