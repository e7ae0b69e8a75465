//! A small plot of a few lines, as SVG.

use maud::{Markup, html};

use super::{ACCENT, PLOT_BACKGROUND, figure};

const ORIGINAL_COLOUR: &str = "#8a92a0";

/// The area inside a plot's axes.
const LEFT: f64 = 40.0;
const TOP: f64 = 6.0;
const WIDTH: f64 = 272.0;
const HEIGHT: f64 = 130.0;

/// A line of a plot, as heights at even steps from left to right.
pub(crate) struct Series {
    pub heights: Vec<f64>,
    pub is_original: bool,
}

/// What is written under a plot.
#[derive(Default)]
pub(crate) struct Axis {
    pub left: String,
    pub title: String,
    pub right: String,
}

pub(crate) fn plot(caption: &str, all_series: &[Series], axis: &Axis) -> Markup {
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
