//! A tuning as one page: its verdict, each curve before and after, and how the search went.

use ganas::tune::{Change, Tuned};

use super::Summary;
use crate::comparison::html::{document, figure, text};

const BEFORE: &str = r##"stroke="#8a92a0" stroke-dasharray="5 4""##;
const AFTER: &str = r##"stroke="#0072b2""##;

pub(super) fn page(summary: &Summary, tuned: &Tuned) -> String {
    let curves: String = tuned.revision().changes().iter().map(before_and_after).collect();
    let rounds = plot(
        "The mean of each round's candidates",
        &[(AFTER, tuned.rounds().to_vec())],
        ["1", "round", &tuned.rounds().len().to_string()],
    );
    let body = format!(
        r#"<p class="note">{} numbers were tuned. The result is {}.</p>
<h2>Verdict</h2>
<p class="verdict">{}</p>
<h2>Before and after</h2>
<p class="note">The dashed line is the original, and the solid one is tuned.</p>
<div class="cards">{curves}</div>
<h2>The search</h2>
<p class="note">Each round plays new seeds, so it wavers. Only the verdict is a fair test.</p>
<div class="cards">{rounds}</div>
<h2>To get this again</h2>
<pre>{}</pre>
"#,
        summary.numbers,
        text(&summary.brain),
        text(&summary.verdict),
        text(&summary.command),
    );
    document(&text(&format!("Tuning {} for {}", summary.contender, summary.measure)), &body)
}

fn before_and_after(change: &Change) -> String {
    let lines = [(BEFORE, change.before()), (AFTER, change.after())].map(|(style, curve)| {
        (style, (0..=200u8).map(|step| curve.value_at(f32::from(step) / 200.0).into()).collect())
    });
    let axis =
        change.input().map_or([String::new(), "whatever the inputs".to_owned(), String::new()], |input| {
            [
                input.range().0.to_string(),
                format!("{} {}", input.name(), input.unit()),
                input.range().1.to_string(),
            ]
        });
    plot(change.name(), &lines, axis.each_ref().map(String::as_str))
}

/// `axis` is what to write under its left end, its middle and its right end.
fn plot(caption: &str, lines: &[(&str, Vec<f64>)], axis: [&str; 3]) -> String {
    let heights =
        || lines.iter().flat_map(|(_, heights)| heights).copied().filter(|height| height.is_finite());
    let low = (heights().fold(0.0, f64::min) * 10.0).floor() / 10.0;
    let high = ((heights().fold(0.0, f64::max) * 10.0).ceil() / 10.0).max(low + 0.1);
    let [left, middle, right] = axis.map(text);
    let mut drawing = format!(
        r##"<rect x="40" y="6" width="272" height="130" fill="#f6f7f9"/>
<text x="35" y="14" text-anchor="end">{high}</text><text x="35" y="136" text-anchor="end">{low}</text>
<text x="40" y="151">{left}</text><text x="176" y="151" text-anchor="middle">{middle}</text><text x="312" y="151" text-anchor="end">{right}</text>"##
    );
    for (style, heights) in lines {
        let point = |(position, height): (usize, &f64)| {
            format!(
                "{:.1},{:.1} ",
                40.0 + 272.0 * position as f64 / (heights.len() - 1).max(1) as f64,
                136.0 - 130.0 * (height - low) / (high - low)
            )
        };
        let points: String =
            heights.iter().enumerate().filter(|(_, height)| height.is_finite()).map(point).collect();
        drawing += &format!(r#"<polyline points="{points}" fill="none" stroke-width="2" {style}/>"#);
    }
    figure(caption, [320, 156], &drawing)
}
