//! A conclusion as one page, with no script and nothing to fetch.
//!
//! Names come from files, so every text goes through [`text`].

use std::collections::BTreeSet;

use super::{Conclusion, Experiment, conclusion::Measure, match_report, row::Performance, text::METHOD};

/// Okabe and Ito's, which stay apart under each kind of colour blindness.
const COLOURS: [&str; 8] =
    ["#56b4e9", "#e69f00", "#cc79a7", "#f0e442", "#009e73", "#d55e00", "#0072b2", "#aaaaaa"];

pub fn text(raw: &str) -> String {
    raw.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn figure(caption: &str, [width, height]: [usize; 2], drawing: &str) -> String {
    let caption = text(caption);
    format!(
        "<figure><figcaption>{caption}</figcaption><svg role=\"img\" aria-label=\"{caption}\" viewBox=\"0 0 {width} {height}\">{drawing}</svg></figure>\n"
    )
}

pub fn page(result: &Conclusion) -> String {
    let experiment = &result.experiment;
    let title = text(
        &experiment
            .contenders
            .iter()
            .map(|contender| contender.name.as_str())
            .collect::<Vec<_>>()
            .join(" against "),
    );
    let verdict: String =
        result.verdict.iter().map(|pair| format!("<p class=\"verdict\">{}</p>\n", text(pair))).collect();
    let plots: String = result.measures.iter().map(intervals).collect();
    let busiest = result.visits.iter().flatten().copied().max().unwrap_or(0);
    let places = experiment.contenders.iter().zip(&result.visits);
    let heat: String =
        places.map(|(contender, visits)| heat_map(experiment, &contender.name, visits, busiest)).collect();
    let timeline = result
        .sample
        .as_ref()
        .map(|(seed, results)| {
            match_report::section(*seed, results)
                .unwrap_or_else(|| timelines(*seed, results, experiment.seconds))
        })
        .unwrap_or_default();
    let files: Vec<String> = experiment
        .contenders
        .iter()
        .map(|contender| format!("{} is {}", contender.name, contender.file))
        .collect();
    let is_football =
        result.sample.iter().flat_map(|(_, results)| results).any(|result| result.report.is_some());
    let (whereabouts, key) = if is_football {
        ("Where each had the ball", "Each attacks to the right.")
    } else {
        ("Where each went", "Walls are grey.")
    };
    let body = format!(
        r#"<p class="note">{heading}. {files}.</p>
<h2>Verdict</h2>
{verdict}<h2>Differences</h2>
<p class="note">Each is the first contender's measure less the second's. The upright line is no difference; a filled dot is a clear one. {METHOD}</p>
<div class="cards">{plots}</div>
<h2>Means</h2>
{table}
<h2>{whereabouts}</h2>
<p class="note">Over all runs, on one scale: the deeper the colour, the more time was spent there. {key}</p>
<div class="cards">{heat}</div>
{timeline}<h2>To get this again</h2>
<pre>{command}</pre>
"#,
        heading = text(&result.heading()),
        files = text(&files.join("; ")),
        table = table(&result.means()),
        command = text(&result.command),
    );
    document(&title, &body)
}

/// Both are HTML already.
pub fn document(title: &str, body: &str) -> String {
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{style}</style>
<h1>{title}</h1>
{body}</html>
"#,
        style = include_str!("page.css"),
    )
}

fn table(rows: &[Vec<String>]) -> String {
    let row = |(index, cells): (usize, &Vec<String>)| {
        let tag = if index == 0 { "th" } else { "td" };
        format!(
            "<tr>{}</tr>\n",
            cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", text(cell))).collect::<String>()
        )
    };
    format!("<table>{}</table>", rows.iter().enumerate().map(row).collect::<String>())
}

fn intervals(measure: &Measure) -> String {
    const ROW: usize = 32;
    let estimates = measure.differences.iter().filter_map(|difference| difference.estimate);
    let reach =
        estimates.fold(1e-9, |reach: f64, estimate| reach.max(estimate.low.abs()).max(estimate.high.abs()));
    let x = |value: f64| 160.0 + 150.0 * value / reach;
    let height = ROW * measure.differences.len() + 2;
    let mut drawing = format!(r##"<rect width="320" height="{height}" fill="#f6f7f9"/>"##);
    for (row, difference) in measure.differences.iter().enumerate() {
        let top = ROW * row + 13;
        let colour = if difference.is_clear { "#0072b2" } else { "#545c6b" };
        let pair = text(&format!("{} − {}", difference.first, difference.second));
        let figures =
            format!("{}{}", measure.interval(difference), if difference.is_clear { " clear" } else { "" });
        let y = top + 10;
        drawing += &format!(
            r##"<text x="6" y="{top}" fill="{colour}">{pair}</text><text x="314" y="{top}" text-anchor="end" fill="{colour}">{figures}</text>
<path d="M6 {y}H314" stroke="#dde1e7"/><path d="M160 {}v14" stroke="#1d2129"/>"##,
            y - 7
        );
        if let Some(estimate) = difference.estimate {
            let low = x(estimate.low);
            let mean = x(estimate.mean);
            let high = x(estimate.high);
            let fill = if difference.is_clear { colour } else { "#fff" };
            drawing += &format!(
                r#"<path d="M{low:.1} {y}H{high:.1}" stroke="{colour}" stroke-width="2.5"/><circle cx="{mean:.1}" cy="{y}" r="3.5" fill="{fill}" stroke="{colour}" stroke-width="1.5"/>"#
            );
        }
    }
    figure(
        &format!("{}{}", measure.title(), if measure.is_timed { ", not judged" } else { "" }),
        [320, height],
        &drawing,
    )
}

fn heat_map(experiment: &Experiment, name: &str, visits: &[u64], busiest: u64) -> String {
    let columns = experiment.columns().max(1);
    let patch = |(index, (wall, visits)): (usize, (u8, &u64))| {
        let (fill, opacity) = if wall == b'#' && *visits == 0 {
            ("#8a92a0", 1.0)
        } else {
            ("#d55e00", (*visits as f64 / busiest.max(1) as f64).sqrt())
        };
        format!(
            r#"<rect x="{}" y="{}" width="1" height="1" fill="{fill}" opacity="{opacity:.2}"/>"#,
            index % columns,
            index / columns
        )
    };
    let patches: String =
        experiment.walls.iter().flat_map(|row| row.bytes()).zip(visits).enumerate().map(patch).collect();
    figure(
        name,
        [columns, experiment.walls.len()],
        &format!(r#"<g shape-rendering="crispEdges">{patches}</g>"#),
    )
}

fn timelines(seed: u64, results: &[Performance], seconds: f64) -> String {
    const ROW: usize = 40;
    let nodes: BTreeSet<&String> =
        results.iter().flat_map(|result| &result.timeline).filter_map(|(_, node)| node.as_ref()).collect();
    let colour =
        |node: &String| COLOURS[nodes.iter().take_while(|known| **known != node).count() % COLOURS.len()];
    let x = |time: f64| 1000.0 * time / seconds;
    let mut drawing = String::new();
    for (row, result) in results.iter().enumerate() {
        let top = ROW * row + 16;
        drawing += &format!(r#"<text y="{}" font-size="13">{}</text>"#, top - 4, text(&result.name));
        let ends = result.timeline.iter().skip(1).map(|(start, _)| *start).chain([seconds]);
        for ((start, node), end) in result.timeline.iter().zip(ends) {
            let Some(node) = node else { continue };
            let left = x(*start);
            let width = x(end) - x(*start);
            let label = text(node);
            drawing += &format!(
                r#"<rect x="{left:.1}" y="{top}" width="{width:.1}" height="20" fill="{}"><title>{label}</title></rect>"#,
                colour(node)
            );
            if width > 7.0 * node.len() as f64 {
                drawing += &format!(
                    r#"<text x="{:.1}" y="{}" text-anchor="middle">{label}</text>"#,
                    left + width / 2.0,
                    top + 14
                );
            }
        }
    }
    let bottom = ROW * results.len() + 10;
    drawing += &format!(
        r#"<text y="{bottom}">0 s</text><text x="1000" y="{bottom}" text-anchor="end">{seconds} s</text>"#
    );
    let key: String = nodes
        .iter()
        .map(|node| format!(r#"<span class="key" style="background:{}"></span>{}"#, colour(node), text(node)))
        .collect();
    let strips = figure(&format!("Seed {seed}, first run"), [1000, bottom + 4], &drawing);
    format!("<h2>Timeline</h2>\n<p class=\"note\">{key}. A gap is a bot that is idle or dead.</p>\n{strips}")
}
