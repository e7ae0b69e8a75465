//! The part of a page that shows one match: its score, its shots and who passed to whom.

use ganas::scenario::{PageSection, Sample};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use super::{Shot, ShotOutcome, TEAM_SIZE};

const GRASS: &str = "#f3f7f2";
const INK: &str = "#1d2129";
/// A pair with less than this share of the busiest pair's passes gets no line.
const FAINTEST_LINK: f32 = 0.2;

/// One team's match, as that team sees the pitch. It is part of the shard format, so its fields keep their names.
#[derive(Serialize, Deserialize)]
pub struct MatchReport {
    pub goals: u32,
    pub shots: Vec<Shot>,
    /// Each player's name, and his mean place while his team had the ball.
    pub players: Vec<(String, [f32; 2])>,
    /// The positions among `players` of a passer and a receiver, and how many passes they completed.
    pub links: Vec<([usize; 2], u32)>,
}

pub fn section(sample: &Sample) -> Option<PageSection> {
    let reports = sample.attachments::<MatchReport>();
    let [(home, home_report), (away, away_report)] = &reports[..] else { return None };
    let section = html! {
        h2 { (home) " " (home_report.goals) "–" (away_report.goals) " " (away) }
        p.note {
            "The first match of seed " (sample.seed()) ". Each team attacks to the right. A shot's area is its chance of "
            "scoring from there in real football; goals are orange, saved shots blue, and the others hollow."
        }
        div.cards.wide {
            @for (name, report) in &reports { (shot_map(name, report)) }
        }
        p.note {
            "Each player stands at his mean place while his team had the ball. "
            "The thicker a line, the more passes there were between the two."
        }
        div.cards.wide {
            @for (name, report) in &reports { (passing_network(name, report)) }
        }
    };
    let section = PageSection::new(section.into_string());
    Some(section.with_heat_map_words("Where each had the ball", "Each attacks to the right."))
}

/// Draws over a pitch whose units are tenths of a metre.
fn pitch_figure(caption: &str, drawing: &Markup) -> Markup {
    html! {
        figure {
            figcaption { (caption) }
            svg role="img" aria-label=(caption) viewBox="0 0 1050 680" {
                g fill="none" stroke="#b8bfca" stroke-width="3" {
                    rect width="1050" height="680" fill=(GRASS) {}
                    path d="M525 0v680M0 138h165v404H0M1050 138H885v404h165M0 248h55v184H0M1050 248h-55v184h55" {}
                    circle cx="525" cy="340" r="91" {}
                }
                (drawing)
            }
        }
    }
}

fn on_page([x, y]: [f32; 2]) -> [i32; 2] {
    [525.0 + 10.0 * x, 340.0 + 10.0 * y].map(|coordinate| coordinate.round() as i32)
}

fn shot_map(name: &str, report: &MatchReport) -> Markup {
    let expected_goals = report.shots.iter().fold(0.0, |sum, shot| sum + shot.chance);
    let caption = format!("{name}: {} shots, {expected_goals:.1} expected goals", report.shots.len());
    pitch_figure(&caption, &html! { @for shot in &report.shots { (shot_marker(shot)) } })
}

fn shot_marker(shot: &Shot) -> Markup {
    let [x, y] = on_page(shot.from);
    let radius = format!("{:.1}", 45.0 * shot.chance.sqrt());
    let (fill, outcome) = match shot.outcome {
        ShotOutcome::Goal => ("#d55e00", "goal"),
        ShotOutcome::Saved => ("#56b4e9", "saved"),
        ShotOutcome::Blocked => ("#fff", "blocked"),
        ShotOutcome::Wide => ("#fff", "wide"),
    };
    html! {
        circle cx=(x) cy=(y) r=(radius) fill=(fill) fill-opacity=".8" stroke=(INK) stroke-width="2" {
            title { (outcome) ", " (format!("{:.2}", shot.chance)) }
        }
    }
}

fn passing_network(name: &str, report: &MatchReport) -> Markup {
    let players = &report.players[..report.players.len().min(TEAM_SIZE)];
    let passes_between = |[first, second]: [usize; 2]| {
        let links =
            report.links.iter().filter(|(link, _)| *link == [first, second] || *link == [second, first]);
        links.map(|(_, count)| *count as f32).sum::<f32>()
    };
    let pairs = || (0..players.len()).flat_map(|first| (0..first).map(move |second| [first, second]));
    let most_passes = pairs().map(passes_between).fold(1.0, f32::max);

    let drawing = html! {
        @for pair in pairs() {
            @let share = passes_between(pair) / most_passes;
            @if share >= FAINTEST_LINK {
                @let [[x1, y1], [x2, y2]] = pair.map(|player| on_page(players[player].1));
                @let width = format!("{:.1}", 16.0 * share);
                @let opacity = format!("{:.2}", 0.25 + 0.6 * share);
                line x1=(x1) y1=(y1) x2=(x2) y2=(y2) stroke="#0072b2" stroke-width=(width) opacity=(opacity) {}
            }
        }
        @for (player, place) in players {
            @let [x, y] = on_page(*place);
            circle cx=(x) cy=(y) r="12" fill=(INK) {}
            text x=(x) y=(y.saturating_sub(19)) text-anchor="middle" style="font-size:22px"
                stroke=(GRASS) stroke-width="5" paint-order="stroke" { (player) }
        }
    };
    let completed: u64 = report.links.iter().map(|(_, count)| u64::from(*count)).sum();
    pitch_figure(&format!("{name}: {completed} completed passes"), &drawing)
}
