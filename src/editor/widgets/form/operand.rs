//! The fields for a number that may be read from an input instead, and for a range of two such.

use bevy_egui::egui::Ui;

use super::{Form, plain_number};
use crate::{
    editor::widgets,
    score::{Range, WrittenOperand, WrittenRange},
    text::t,
};

const NAME_WIDTH: f32 = 72.0;
const ARROW_WIDTH: f32 = 28.0;

impl Form<'_> {
    /// A number to drag, or an input's name, with a list that switches between them. Returns the new text.
    ///
    /// `typical` is the number that takes an input's place.
    pub(super) fn operand(
        &self,
        ui: &mut Ui,
        label: &str,
        current: &WrittenOperand,
        typical: f32,
        speed: f32,
    ) -> Option<String> {
        let dragged = match current {
            WrittenOperand::Number(number) => widgets::number(ui, label, *number, speed).map(plain_number),
            WrittenOperand::Name(_) => None,
        };
        let name = current.name();
        let width = if name.is_some() { NAME_WIDTH } else { ARROW_WIDTH };
        let picked =
            widgets::choice(ui, &format!("source of {label}"), name.unwrap_or_default(), width, |ui| {
                let wants_number =
                    name.is_some() && widgets::explained(ui, t("a number"), t("the same for every bot"));
                let input = self.pick_input(ui, true).map(|input| format!("{input:?}"));
                input.or_else(|| wants_number.then(|| plain_number(typical)))
            });
        dragged.or(picked)
    }

    /// The two ends of a range. Returns its new text.
    pub fn range(&self, ui: &mut Ui, name: &str, current: &WrittenRange, typical: Range) -> Option<String> {
        let [start, end] = &current.0;
        let speed = typical.width() / 200.0;
        let new_start = self.operand(ui, &format!("low end of {name}"), start, typical.start, speed);
        ui.weak(t("to"));
        let new_end = self.operand(ui, &format!("high end of {name}"), end, typical.end, speed);
        if new_start.is_none() && new_end.is_none() {
            return None;
        }
        Some(format!(
            "({}, {})",
            new_start.unwrap_or_else(|| start.to_text()),
            new_end.unwrap_or_else(|| end.to_text())
        ))
    }
}
