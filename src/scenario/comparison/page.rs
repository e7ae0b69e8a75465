//! A comparison as one page.

use std::collections::BTreeSet;

use maud::{Markup, PreEscaped, html};

use super::{Comparison, ContenderResult, Difference, MeasureResult, text::METHOD};
use crate::scenario::{
    Better,
    html::{ACCENT, FAINT, INK, PLOT_BACKGROUND, document, figure, rounded},
};

/// Okabe and Ito's palette, whose colours stay apart under each kind of colour blindness, and then its tints.
const NODE_COLOURS: [&str; 16] = [
    "#56b4e9", "#e69f00", "#cc79a7", "#f0e442", "#009e73", "#d55e00", "#0072b2", "#aaaaaa", "#c4e5f7",
    "#f6dda6", "#edd0e0", "#faf6bd", "#a6ddce", "#f0c7a6", "#8fa9d6", "#dddddd",
];
const WALL_COLOUR: &str = "#8a92a0";
const HEAT_COLOUR: &str = "#d55e00";

const INTERVAL_ROW_HEIGHT: usize = 32;
const TIMELINE_ROW_HEIGHT: usize = 40;
const TIMELINE_WIDTH: f64 = 1000.0;
/// About the width of a letter in a timeline, for judging whether a label fits.
const LETTER_WIDTH: f64 = 7.0;

impl Comparison {
    /// The result as one HTML page, with no script and nothing to fetch.
    pub fn page(&self) -> String {
        let title = self.contenders().collect::<Vec<_>>().join(" against ");
        let contenders = self.experiment.contenders.iter();
        let files: Vec<String> =
            contenders.map(|contender| format!("{} is {}", contender.name, contender.file)).collect();
        let body = html! {
            p.note { (self.heading()) ". " (files.join("; ")) "." }
            @for warning in self.warnings.iter() {
                p.warning { "Warning: " (warning.message()) "." }
            }
            h2 { "Verdict" }
            @for paragraph in &self.verdict {
                p.verdict { (paragraph) }
            }
            h2 { "Differences" }
            p.note {
                "Each is the first contender's measure less the second's. "
                "The upright line is no difference; a filled dot is a clear one. " (METHOD)
            }
            div.cards {
                @for measure in &self.measures { (interval_plot(measure)) }
            }
            h2 { "Means" }
            (table(&self.table_of_means()))
            @if self.experiment.patch_count() > 0 { (self.heat_maps()) }
            @match &self.section {
                Some(section) => (PreEscaped(&section.html)),
                None => (timelines(self.sample_seed, &self.sample_results, self.experiment.seconds)),
            }
            h2 { "To get this again" }
            pre { (self.command) }
        };
        document(&title, &body)
    }

    fn heat_maps(&self) -> Markup {
        let own_words = self.section.as_ref().and_then(|section| section.heat_map_words.as_ref());
        let has_walls = self.experiment.walls.iter().any(|row| row.contains('#'));
        let most_visits = self.visits.iter().flatten().copied().max().unwrap_or(0).max(1);
        html! {
            h2 { (own_words.map_or("Where each went", |words| &words.heading)) }
            p.note {
                "Over all runs, on one scale: the deeper the colour, the more time was spent there. "
                @if let Some(words) = own_words { (words.note) } @else if has_walls { "Walls are grey." }
            }
            div.cards {
                @for (name, visits) in self.contenders().zip(&self.visits) {
                    (self.heat_map(name, visits, most_visits))
                }
            }
        }
    }

    fn heat_map(&self, name: &str, visits: &[u64], most_visits: u64) -> Markup {
        let columns = self.experiment.columns();
        let rows = self.experiment.walls.len();
        let symbols = self.experiment.walls.iter().flat_map(|row| row.bytes());
        let drawing = html! {
            g shape-rendering="crispEdges" {
                rect width=(columns) height=(rows) fill=(PLOT_BACKGROUND) {}
                @for (index, (symbol, &visits)) in symbols.zip(visits).enumerate() {
                    @let x = index % columns;
                    @let y = index / columns;
                    @if visits > 0 {
                        @let opacity = (visits as f64 / most_visits as f64).sqrt();
                        rect x=(x) y=(y) width="1" height="1" fill=(HEAT_COLOUR) opacity=(format!("{opacity:.2}")) {}
                    } @else if symbol == b'#' {
                        rect x=(x) y=(y) width="1" height="1" fill=(WALL_COLOUR) {}
                    }
                }
            }
        };
        figure(name, [columns, rows], &drawing)
    }
}

pub(super) fn table(rows: &[Vec<String>]) -> Markup {
    html! {
        table {
            tr { @for cell in &rows[0] { th { (cell) } } }
            @for row in &rows[1..] {
                tr { @for cell in row { td { (cell) } } }
            }
        }
    }
}

pub(super) fn interval_plot(measure: &MeasureResult) -> Markup {
    let estimates = measure.differences.iter().filter_map(|difference| difference.estimate);
    let extent =
        estimates.fold(1e-9, |extent: f64, estimate| extent.max(estimate.low.abs()).max(estimate.high.abs()));
    let height = INTERVAL_ROW_HEIGHT * measure.differences.len() + 2;
    let drawing = html! {
        rect width="320" height=(height) fill=(PLOT_BACKGROUND) {}
        @for (row, difference) in measure.differences.iter().enumerate() {
            (interval_row(measure, difference, INTERVAL_ROW_HEIGHT * row + 13, extent))
        }
    };
    let remark = match measure.better {
        _ if measure.is_timed => ", not judged",
        Some(Better::More) => ", more is better",
        Some(Better::Less) => ", less is better",
        None => "",
    };
    figure(&format!("{}{remark}", measure.title()), [320, height], &drawing)
}

/// `extent` is the size of the difference that reaches the edge of the plot.
fn interval_row(measure: &MeasureResult, difference: &Difference, top: usize, extent: f64) -> Markup {
    let x = |value: f64| rounded(160.0 + 150.0 * value / extent);
    let y = top + 10;
    let colour = if difference.is_clear { ACCENT } else { FAINT };
    html! {
        text x="6" y=(top) fill=(colour) { (difference.first) " − " (difference.second) }
        text x="314" y=(top) text-anchor="end" fill=(colour) {
            (measure.interval(difference))
            @if difference.is_clear { " clear" }
        }
        line x1="6" x2="314" y1=(y) y2=(y) stroke="#dde1e7" {}
        line x1="160" x2="160" y1=(y - 7) y2=(y + 7) stroke=(INK) {}
        @if let Some(estimate) = difference.estimate {
            @let fill = if difference.is_clear { colour } else { "#fff" };
            line x1=(x(estimate.low)) x2=(x(estimate.high)) y1=(y) y2=(y) stroke=(colour) stroke-width="2.5" {}
            circle cx=(x(estimate.mean)) cy=(y) r="3.5" fill=(fill) stroke=(colour) stroke-width="1.5" {}
        }
    }
}

fn timelines(seed: u64, results: &[ContenderResult], seconds: f64) -> Markup {
    let entries = || results.iter().flat_map(|result| &result.timeline);
    let nodes: BTreeSet<&str> = entries().filter_map(|(_, node)| node.as_deref()).map(short_name).collect();
    let colour_of = |node: &str| NODE_COLOURS[nodes.range(..node).count() % NODE_COLOURS.len()];
    // A game may play on a little past its time.
    let seconds = entries().fold(seconds, |end, (start, _)| end.max(start.ceil()));
    let bottom = TIMELINE_ROW_HEIGHT * results.len() + 10;
    let drawing = html! {
        @for (row, result) in results.iter().enumerate() {
            (timeline_row(result, TIMELINE_ROW_HEIGHT * row + 16, seconds, colour_of))
        }
        text y=(bottom) { "0 s" }
        text x=(TIMELINE_WIDTH) y=(bottom) text-anchor="end" { (seconds) " s" }
    };
    html! {
        h2 { "Timeline" }
        p.note {
            @for node in &nodes {
                span.legend {
                    span.key style={ "background:" (colour_of(node)) } {}
                    (node)
                }
            }
        }
        p.note {
            "Each row is a contender's first bot. A gap is a bot that is idle or dead, or a run that has ended."
        }
        (figure(&format!("Seed {seed}, first run"), [TIMELINE_WIDTH as usize, bottom + 4], &drawing))
    }
}

/// The last part of a node's path. Two brains may group the same activity under different scopes.
fn short_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn timeline_row(
    result: &ContenderResult,
    top: usize,
    seconds: f64,
    colour_of: impl Fn(&str) -> &'static str,
) -> Markup {
    let x = |time: f64| TIMELINE_WIDTH * time / seconds;
    let ends = result.timeline.iter().skip(1).map(|(start, _)| *start).chain([seconds]);
    html! {
        text y=(top - 4) font-size="13" { (result.name) }
        @for ((start, node), end) in result.timeline.iter().zip(ends) {
            @if let Some(path) = node {
                @let node = short_name(path);
                @let left = x(*start);
                @let width = x(end) - left;
                rect x=(rounded(left)) y=(top) width=(rounded(width)) height="20" fill=(colour_of(node)) {
                    title { (path) }
                }
                @if width > LETTER_WIDTH * node.len() as f64 {
                    text x=(rounded(left + width / 2.0)) y=(top + 14) text-anchor="middle" { (node) }
                }
            }
        }
    }
}
