//! The part of a page that shows one football match: its score, its shots and who passed to whom.

use super::{
    html::{figure, text},
    row::{MatchReport, Performance},
};
use crate::games::football::ShotOutcome;

/// In tenths of a metre, with the team attacking to the right.
const PITCH: &str = r##"<g fill="none" stroke="#b8bfca" stroke-width="3"><rect width="1050" height="680" fill="#f3f7f2"/>
<path d="M525 0v680M0 138h165v404H0M1050 138H885v404h165M0 248h55v184H0M1050 248h-55v184h55"/><circle cx="525" cy="340" r="91"/></g>"##;
/// A pair that passed less than this share of the busiest pair's passes gets no line.
const FAINTEST_LINK: f32 = 0.2;

fn on_page([x, y]: [f32; 2]) -> [f32; 2] {
    [525.0 + 10.0 * x, 340.0 + 10.0 * y]
}

pub fn section(seed: u64, results: &[Performance]) -> Option<String> {
    let reports: Vec<(&str, &MatchReport)> = results
        .iter()
        .map(|result| Some((result.name.as_str(), result.report.as_ref()?)))
        .collect::<Option<_>>()?;
    let [(home, first), (away, second)] = reports[..] else { return None };
    let each = |draw: fn(&str, &MatchReport) -> String| {
        reports.iter().map(|(name, report)| draw(name, report)).collect::<String>()
    };
    Some(format!(
        r#"<h2>{} {}–{} {}</h2>
<p class="note">The first match of seed {seed}. Each team attacks to the right. A shot's area is its chance of scoring from there in real
football; goals are orange, saved shots blue, and the others hollow.</p>
<div class="cards wide">{}</div>
<p class="note">Each player stands at his mean place while his team had the ball. A line is as thick as the passes between two were many.</p>
<div class="cards wide">{}</div>
"#,
        text(home),
        first.goals,
        second.goals,
        text(away),
        each(shots),
        each(network)
    ))
}

fn shots(name: &str, report: &MatchReport) -> String {
    let mut drawing = PITCH.to_owned();
    for shot in &report.shots {
        let [x, y] = on_page(shot.from);
        let radius = 45.0 * shot.chance.sqrt();
        let (fill, word) = match shot.outcome {
            ShotOutcome::Goal => ("#d55e00", "goal"),
            ShotOutcome::Saved => ("#56b4e9", "saved"),
            ShotOutcome::Blocked => ("#fff", "blocked"),
            ShotOutcome::Wide => ("#fff", "wide"),
        };
        drawing += &format!(
            r##"<circle cx="{x:.0}" cy="{y:.0}" r="{radius:.1}" fill="{fill}" fill-opacity=".8" stroke="#1d2129" stroke-width="2"><title>{word}, {:.2}</title></circle>"##,
            shot.chance
        );
    }
    let expected = report.shots.iter().fold(0.0, |sum, shot| sum + shot.chance);
    figure(
        &format!("{name}: {} shots, {expected:.1} expected goals", report.shots.len()),
        [1050, 680],
        &drawing,
    )
}

fn network(name: &str, report: &MatchReport) -> String {
    let between = |pair: [usize; 2]| {
        report
            .links
            .iter()
            .filter(|(link, _)| *link == pair || *link == [pair[1], pair[0]])
            .map(|(_, count)| *count as f32)
            .sum::<f32>()
    };
    let players = &report.players[..report.players.len().min(crate::games::football::TEAM_SIZE)];
    let pairs = || (0..players.len()).flat_map(|first| (0..first).map(move |second| [first, second]));
    let busiest = pairs().map(between).fold(1.0, f32::max);
    let mut drawing = PITCH.to_owned();
    for pair in pairs().filter(|pair| between(*pair) >= FAINTEST_LINK * busiest) {
        let [[x1, y1], [x2, y2]] = pair.map(|player| on_page(players[player].1));
        let share = between(pair) / busiest;
        drawing += &format!(
            r##"<path d="M{x1:.0} {y1:.0}L{x2:.0} {y2:.0}" stroke="#0072b2" stroke-width="{:.1}" opacity="{:.2}"/>"##,
            16.0 * share,
            0.25 + 0.6 * share
        );
    }
    for (player, at) in players {
        let [x, y] = on_page(*at);
        drawing += &format!(
            r##"<circle cx="{x:.0}" cy="{y:.0}" r="12" fill="#1d2129"/><text x="{x:.0}" y="{:.0}" text-anchor="middle" style="font-size:22px" stroke="#f3f7f2" stroke-width="5" paint-order="stroke">{}</text>"##,
            y - 19.0,
            text(player)
        );
    }
    figure(
        &format!(
            "{name}: {:.0} completed passes",
            report.links.iter().map(|(_, count)| f64::from(*count)).sum::<f64>().abs()
        ),
        [1050, 680],
        &drawing,
    )
}
