//! A comparison's measures as a table, which says in words who is ahead in each.

use bevy_egui::egui::{Grid, RichText, Ui};
use ganas::scenario::{Better, Comparison, MeasureResult};

use super::widgets::GOOD;
use crate::playground::canvas::{FAINT, TEXT};

const MAX_COLUMN_WIDTH: f32 = 190.0;

pub fn show(ui: &mut Ui, id: &str, comparison: &Comparison, measures: &[&MeasureResult]) {
    let grid = Grid::new(id).striped(true).spacing([14.0, 2.0]).max_col_width(MAX_COLUMN_WIDTH);
    grid.show(ui, |ui| {
        ui.label(RichText::new("mean").color(FAINT));
        for contender in comparison.contenders() {
            ui.label(contender);
        }
        ui.end_row();
        for measure in measures {
            row(ui, comparison, measure);
        }
    });
}

fn row(ui: &mut Ui, comparison: &Comparison, measure: &MeasureResult) {
    ui.label(measure.title());
    for (contender, mean) in comparison.contenders().zip(measure.means()) {
        let colour = if measure.winner() == Some(contender) { GOOD } else { TEXT };
        ui.label(RichText::new(measure.number(*mean)).color(colour));
    }
    ui.label(finding(measure)).on_hover_text(intervals(measure));
    ui.end_row();
}

fn finding(measure: &MeasureResult) -> RichText {
    if measure.is_timed() {
        return RichText::new("depends on the machine").color(FAINT);
    }
    if measure.means().iter().all(Option::is_none) {
        return RichText::new("not seen in these runs").color(FAINT);
    }
    if let Some(winner) = measure.winner() {
        let word = if measure.means().len() == 2 { "better" } else { "best" };
        return RichText::new(format!("{winner} is {word}")).color(GOOD);
    }

    let mut clear_pairs = Vec::new();
    for difference in measure.differences().iter().filter(|difference| difference.is_clear()) {
        let mut pair = [difference.first(), difference.second()];
        if difference.estimate().is_some_and(|estimate| estimate.mean < 0.0) {
            pair.reverse();
        }
        let [higher, lower] = pair;
        clear_pairs.push(match measure.better() {
            Some(Better::More) => format!("{higher} beats {lower}"),
            Some(Better::Less) => format!("{lower} beats {higher}"),
            None => format!("{higher} more than {lower}"),
        });
    }
    if measure.means().iter().any(Option::is_none) {
        RichText::new("no value").color(FAINT)
    } else if clear_pairs.is_empty() {
        RichText::new("no clear difference").color(FAINT)
    } else {
        RichText::new(clear_pairs.join("\n"))
    }
}

fn intervals(measure: &MeasureResult) -> String {
    let mut text = "Each difference, with its 95% interval:".to_owned();
    for difference in measure.differences() {
        text +=
            &format!("\n{} − {}: {}", difference.first(), difference.second(), measure.interval(difference));
    }
    text
}
