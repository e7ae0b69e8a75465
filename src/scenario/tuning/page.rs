//! A tuning as one page: its verdict, each curve before and after, and how the search went.

use maud::{Markup, html};

use super::Tuning;
use crate::{
    curve::ResponseCurve,
    scenario::html::{ACCENT, PLOT_BACKGROUND, document, figure},
    tune::Change,
};

const ORIGINAL_COLOUR: &str = "#8a92a0";
const CURVE_SEGMENTS: u8 = 200;

/// The area inside a plot's axes.
const LEFT: f64 = 40.0;
const TOP: f64 = 6.0;
const WIDTH: f64 = 272.0;
const HEIGHT: f64 = 130.0;

/// A line of a plot, as heights at even steps from left to right.
struct Series {
    heights: Vec<f64>,
    is_original: bool,
}

/// What is written under a plot.
#[derive(Default)]
struct Axis {
    left: String,
    title: String,
    right: String,
}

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

fn plot(caption: &str, all_series: &[Series], axis: &Axis) -> Markup {
    let heights =
        || all_series.iter().flat_map(|series| &series.heights).copied().filter(|height| height.is_finite());
    let low = (heights().fold(0.0, f64::min) * 10.0).floor() / 10.0;
    let high = ((heights().fold(0.0, f64::max) * 10.0).ceil() / 10.0).max(low + 0.1);
    let label_y = TOP + HEIGHT + 15.0;
    let drawing = html! {
        rect x=(LEFT) y=(TOP) width=(WIDTH) height=(HEIGHT) fill=(PLOT_BACKGROUND) {}
        text x=(LEFT - 5.0) y=(TOP + 8.0) text-anchor="end" { (high.to_string()) }
        text x=(LEFT - 5.0) y=(TOP + HEIGHT) text-anchor="end" { (low.to_string()) }
        text x=(LEFT) y=(label_y) { (axis.left) }
        text x=(LEFT + WIDTH / 2.0) y=(label_y) text-anchor="middle" { (axis.title) }
        text x=(LEFT + WIDTH) y=(label_y) text-anchor="end" { (axis.right) }
        @for series in all_series {
            @let colour = if series.is_original { ORIGINAL_COLOUR } else { ACCENT };
            @let dashes = series.is_original.then_some("5 4");
            polyline points=(points(&series.heights, low, high)) fill="none" stroke=(colour) stroke-width="2"
                stroke-dasharray=[dashes] {}
        }
    };
    figure(caption, [320, 156], &drawing)
}

/// The `points` of an SVG polyline, in a plot that goes from `low` to `high`.
fn points(heights: &[f64], low: f64, high: f64) -> String {
    let segments = heights.len().saturating_sub(1).max(1) as f64;
    let mut points = String::new();
    for (index, height) in heights.iter().enumerate().filter(|(_, height)| height.is_finite()) {
        let x = LEFT + WIDTH * index as f64 / segments;
        let y = TOP + HEIGHT * (high - height) / (high - low);
        points += &format!("{x:.1},{y:.1} ");
    }
    points
}
