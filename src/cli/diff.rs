//! `diff`

use std::path::PathBuf;

use maud::{Markup, html};
use serde::Serialize;

use super::{
    Failure,
    output::{Output, OutputFile},
};
use crate::{
    brain::Brain,
    controller::diff::{BrainDiff, CurveChange, PlacedCurve, SettingChange, WinnerChange},
    curve::ResponseCurve,
    file::Diagnostics,
    scenario::{
        Files, has_ending,
        html::{
            document,
            line_plot::{Axis, Series, plot},
        },
    },
    score::rounded,
};

const CURVE_ENDING: &str = ".curve.ron";
const NO_DIFFERENCE: &str = "The two do not differ.";
/// A curve in the terminal is a row of these, from its lowest score to its highest.
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const TERMINAL_STEPS: u16 = 40;
const PAGE_STEPS: u16 = 200;

#[derive(clap::Args)]
pub struct Options {
    /// The earlier version: a brain, a tree or a curve
    old: PathBuf,
    /// The later version
    new: PathBuf,
    /// Write a page with the curves drawn over each other
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the differences as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: &Options, files: &Files, output: &mut Output) -> Result<(), Failure> {
    let old = Files::tidy(&options.old);
    let new = Files::tidy(&options.new);
    if has_ending(&old, CURVE_ENDING) != has_ending(&new, CURVE_ENDING) {
        return Err(Failure::Usage("give two curves, or two brains".to_owned()));
    }
    let page = options.html.as_deref().map(OutputFile::create).transpose()?;
    let diff = compare(&old, &new, files)?;

    if let Some(page) = page {
        page.write(&document(&format!("From {old} to {new}"), &page_body(&diff)))?;
    }
    if options.json { output.json(&DiffJson::new(&diff)) } else { print(&diff, output) }
}

fn compare(old: &str, new: &str, files: &Files) -> Result<BrainDiff, Diagnostics> {
    if has_ending(old, CURVE_ENDING) {
        let load =
            |path: &str| ResponseCurve::load_with(path, |path| files.read(path)).map(PlacedCurve::alone);
        let curves = Vec::from_iter(CurveChange::between(load(old)?, load(new)?));
        return Ok(BrainDiff { curves, settings: Vec::new(), winners: Vec::new(), samples: 0 });
    }
    let load = |path: &str| Brain::load_with(path, |path| files.read(path));
    Ok(BrainDiff::between(&load(old)?, &load(new)?))
}

/// What has changed in who wins. Two curves by themselves have no winners.
fn winner_lines(diff: &BrainDiff) -> Vec<String> {
    if diff.winners.is_empty() && diff.samples > 0 {
        return vec![diff.no_winner_changes()];
    }
    diff.winners.iter().map(ToString::to_string).collect()
}

fn print(diff: &BrainDiff, output: &mut Output) -> Result<(), Failure> {
    if diff.is_empty() {
        return output.line(NO_DIFFERENCE);
    }
    let mut sections = Vec::new();
    let mut add = |title: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            sections.push(format!("{title}\n  {}", lines.join("\n  ")));
        }
    };
    add("Who wins", winner_lines(diff));
    add("Curves", diff.curves.iter().flat_map(curve_lines).collect());
    add("Settings", diff.settings.iter().map(ToString::to_string).collect());
    output.line(sections.join("\n\n"))
}

fn curve_lines(change: &CurveChange) -> [String; 4] {
    let heights = change.heights();
    let row = |curve: &PlacedCurve| -> String {
        let level =
            |input| (heights.normalise(curve.score_at(input)) * (BARS.len() - 1) as f32).round() as usize;
        change.inputs(TERMINAL_STEPS).map(|input| BARS[level(input)]).collect()
    };
    let start = change.quantity(change.span().start);
    let room = (usize::from(TERMINAL_STEPS) + 1).saturating_sub(start.chars().count());
    [
        format!("{}: {change}", change.title()),
        format!("  old  {}", row(&change.before)),
        format!("  new  {}", row(&change.after)),
        format!("       {start}{:>room$}", change.quantity(change.span().end)),
    ]
}

fn page_body(diff: &BrainDiff) -> Markup {
    html! {
        @if diff.is_empty() {
            p.verdict { (NO_DIFFERENCE) }
        } @else if diff.samples > 0 {
            h2 { "Who wins" }
            @for line in winner_lines(diff) { p.verdict { (line) } }
        }
        @if !diff.curves.is_empty() {
            h2 { "Curves" }
            p.note { "The dashed line is the old curve, and the solid one is the new." }
            div.cards {
                @for change in &diff.curves { div { (curve_plot(change)) p.note { (change) } } }
            }
        }
        @if !diff.settings.is_empty() {
            h2 { "Settings" }
            ul { @for change in &diff.settings { li { (change) } } }
        }
    }
}

fn curve_plot(change: &CurveChange) -> Markup {
    let series = |curve: &PlacedCurve, is_original: bool| Series {
        heights: change.inputs(PAGE_STEPS).map(|input| curve.score_at(input).into()).collect(),
        is_original,
    };
    let title = change.input.as_ref().map(|input| format!("{} {}", input.name(), input.unit()));
    let span = change.span();
    let axis = Axis { left: rounded(span.start), title: title.unwrap_or_default(), right: rounded(span.end) };
    plot(&change.title(), &[series(&change.before, true), series(&change.after, false)], &axis)
}

#[derive(Serialize)]
struct DiffJson<'a> {
    winners: Vec<WinnerJson<'a>>,
    curves: Vec<CurveJson<'a>>,
    settings: Vec<SettingJson<'a>>,
}

#[derive(Serialize)]
struct WinnerJson<'a> {
    old: Option<&'a str>,
    new: Option<&'a str>,
    share: f32,
    ranges: Option<Vec<RangeJson<'a>>>,
}

#[derive(Serialize)]
struct RangeJson<'a> {
    input: &'a str,
    low: Option<f32>,
    high: Option<f32>,
}

#[derive(Serialize)]
struct CurveJson<'a> {
    nodes: &'a [String],
    input: Option<&'a str>,
    at: f32,
    old: f32,
    new: f32,
}

#[derive(Serialize)]
struct SettingJson<'a> {
    node: Option<&'a str>,
    setting: Option<&'a str>,
    old: Option<&'a str>,
    new: Option<&'a str>,
}

impl<'a> DiffJson<'a> {
    fn new(diff: &'a BrainDiff) -> Self {
        let winner = |change: &'a WinnerChange| WinnerJson {
            old: change.before.as_deref(),
            new: change.after.as_deref(),
            share: change.share,
            ranges: change.limits.as_ref().map(|all| {
                all.iter()
                    .map(|limits| RangeJson {
                        input: limits.input.name(),
                        low: limits.low,
                        high: limits.high,
                    })
                    .collect()
            }),
        };
        let curve = |change: &'a CurveChange| CurveJson {
            nodes: &change.nodes,
            input: change.input.as_ref().map(|input| input.name()),
            at: change.widest_at,
            old: change.before.score_at(change.widest_at),
            new: change.after.score_at(change.widest_at),
        };
        let setting = |change: &'a SettingChange| SettingJson {
            node: change.node.as_deref(),
            setting: change.setting.as_deref(),
            old: change.before.as_deref(),
            new: change.after.as_deref(),
        };
        Self {
            winners: diff.winners.iter().map(winner).collect(),
            curves: diff.curves.iter().map(curve).collect(),
            settings: diff.settings.iter().map(setting).collect(),
        }
    }
}
