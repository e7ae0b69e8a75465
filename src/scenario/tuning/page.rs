//! A tuning as one page: its verdict, each curve before and after, and how the search went.

use maud::{Markup, html};

use super::Tuning;
use crate::{
    curve::ResponseCurve,
    scenario::html::{
        document,
        line_plot::{Axis, Series, plot},
    },
    tune::Change,
};

const CURVE_SEGMENTS: u8 = 200;

impl Tuning {
    /// The result as one HTML page, with no script and nothing to fetch.
    pub fn page(&self) -> String {
        self.page_naming(None)
    }

    pub(super) fn page_naming(&self, saved_brain: Option<&str>) -> String {
        let rounds = self.tuned.rounds();
        let round_means = Series { heights: rounds.to_vec(), is_original: false };
        let round_axis =
            Axis { left: "1".to_owned(), title: "round".to_owned(), right: rounds.len().to_string() };
        let body = html! {
            p.note {
                (self.numbers) " numbers were tuned."
                @if let Some(path) = saved_brain { " The result is " (path) "." }
            }
            @for warning in self.warnings.iter() {
                p.warning { "Warning: " (warning.message()) "." }
            }
            h2 { "Verdict" }
            p.verdict { (self.verdict()) }
            h2 { "Before and after" }
            p.note { "The dashed line is the original, and the solid one is tuned." }
            div.cards {
                @for change in self.tuned.revision().changes() { (before_and_after(change)) }
            }
            h2 { "The search" }
            p.note { "Each round plays new seeds, so the line is uneven. Only the verdict is a fair test." }
            div.cards { (plot("The mean of each round's candidates", &[round_means], &round_axis)) }
            @if let Some(command) = &self.command {
                h2 { "To get this again" }
                pre { (command) }
            }
        };
        document(&format!("Tuning {} for {}", self.slot, self.measure), &body)
    }
}

fn before_and_after(change: &Change) -> Markup {
    let sample = |curve: &ResponseCurve, is_original: bool| {
        let height_at = |step: u8| f64::from(curve.value_at(f32::from(step) / f32::from(CURVE_SEGMENTS)));
        Series { heights: (0..=CURVE_SEGMENTS).map(height_at).collect(), is_original }
    };
    let axis = match change.input() {
        Some(input) => Axis {
            left: input.range().0.to_string(),
            title: format!("{} {}", input.name(), input.unit()),
            right: input.range().1.to_string(),
        },
        None => Axis { title: "whatever the inputs".to_owned(), ..Axis::default() },
    };
    plot(change.name(), &[sample(change.before(), true), sample(change.after(), false)], &axis)
}
