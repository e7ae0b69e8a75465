//! The score and the clock over the left of the picture, the statistics over its right, and the news.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, pos2, vec2};

use super::{
    CoachPanel, Replays,
    painting::{YELLOW_CARD, map_size, pitch_to_map, team_colours},
};
use crate::{
    games::football::{
        self, FootballRun, Match, MatchPhase, TEAMS,
        human::HumanPlayer,
        journal::{Headline, News},
    },
    playground::{
        MapCamera, Screen,
        canvas::{BACKGROUND, FAINT, TEXT},
    },
};

pub const BOARD_WIDTH: f32 = 176.0;
const BOARD_HEIGHT: f32 = 74.0;
const TABLE_WIDTH: f32 = 200.0;
const HEADLINE_SECONDS: f32 = 4.0;
/// The room under the score for a few lines of news.
const NEWS_HEIGHT: f32 = 66.0;
const RED_CARD: Color32 = Color32::from_rgb(235, 70, 60);
/// The map's description shows for this long after the kick-off.
const ABOUT_SECONDS: f32 = 12.0;
const STATISTICS: &[&str] = &[
    "shots",
    "shots on target",
    "expected goals",
    "possession",
    "passes",
    "passes completed",
    "corners",
    "fouls",
    "yellow cards",
    "red cards",
    "offsides",
    "substitutions",
];

/// Where the list of goals starts.
pub fn goals_corner(camera: &MapCamera) -> Pos2 {
    camera.area().left_top() + vec2(8.0, 8.0 + BOARD_HEIGHT + NEWS_HEIGHT)
}

pub fn draw(
    mut screen: Screen,
    game: Res<Match>,
    run: Res<FootballRun>,
    replays: Res<Replays>,
    coach_panel: Res<CoachPanel>,
    human: Option<Res<HumanPlayer>>,
) {
    let Some(painter) = screen.map_painter() else { return };
    let camera = &screen.camera;
    let area = camera.area().shrink(8.0);

    let board = Rect::from_min_size(area.left_top(), vec2(BOARD_WIDTH, BOARD_HEIGHT));
    paint_score(&painter, board, &game, &run);
    if let Some(news) = news(&game, &run, human.as_deref()) {
        paint_news(&painter, board.left_bottom() + vec2(0.0, 5.0), &news);
    }
    // A banner goes on the side of the pitch that the ball is not on, so as to hide none of the play.
    let is_ball_in_top_third =
        camera.to_screen(pitch_to_map(&game, game.focus)).y < area.top() + area.height() / 3.0;
    let over_pitch = if is_ball_in_top_third {
        area.center_bottom() - vec2(0.0, 40.0)
    } else {
        area.center_top() + vec2(0.0, 18.0)
    };
    match headline(&game).filter(|headline| headline.news != News::Play) {
        Some(headline) => {
            paint_banner(&painter, over_pitch, &headline.words, banner_colour(headline, &game, &run))
        }
        None if replays.is_playing() => paint_banner(&painter, over_pitch, "Replay", TEXT),
        None => {}
    }

    let table = area.with_min_x(area.right() - TABLE_WIDTH);
    let has_room = !camera.is_moved() && camera.to_screen(map_size()).x <= table.left();
    if has_room && !coach_panel.is_open {
        paint_statistics(&painter, table, &game, team_colours(&run));
    }
}

fn paint_score(painter: &Painter, board: Rect, game: &Match, run: &FootballRun) {
    let colours = team_colours(run);
    let left = board.left() + 8.0;
    let right = board.right() - 8.0;
    painter.rect_filled(board, 5, BACKGROUND.gamma_multiply(0.85));
    for (side, team) in run.map.teams.iter().enumerate() {
        let y = board.top() + 15.0 + 21.0 * side as f32;
        let name = if run.map.teams[0].name == run.map.teams[1].name {
            format!("{:.9} ({})", team.name, TEAMS[side])
        } else {
            format!("{:.16}", team.name)
        };
        painter.text(pos2(left, y), Align2::LEFT_CENTER, name, FontId::proportional(16.0), colours[side]);
        painter.text(
            pos2(right, y),
            Align2::RIGHT_CENTER,
            game.score[side],
            FontId::proportional(19.0),
            TEXT,
        );
    }

    let clock = clock_text(game);
    painter.text(
        pos2(left, board.bottom() - 13.0),
        Align2::LEFT_CENTER,
        clock,
        FontId::proportional(13.0),
        FAINT,
    );
}

fn clock_text(game: &Match) -> String {
    let minutes_and_seconds = |seconds: f32| format!("{}:{:02}", seconds as u32 / 60, seconds as u32 % 60);
    let over = game.seconds_over().max(0.0);
    let time = minutes_and_seconds(game.clock_seconds() - over);
    if game.phase == MatchPhase::FullTime {
        format!("{time}  full time")
    } else if over > 0.0 {
        format!("{time}  +{} of {:.0} min", minutes_and_seconds(over), (game.clock.added / 60.0).ceil())
    } else if game.clock.half == 1 {
        format!("{time}  first half")
    } else {
        format!("{time}  second half")
    }
}

/// The latest headline, while it is fresh. That of a goal or a foul stays until play restarts.
fn headline(game: &Match) -> Option<&Headline> {
    game.journal.headline.as_ref().filter(|headline| {
        let has_stopped_play = game.restart().is_some_and(|restart| restart.since <= headline.since);
        game.now - headline.since < HEADLINE_SECONDS || (headline.news != News::Play && has_stopped_play)
    })
}

fn banner_colour(headline: &Headline, game: &Match, run: &FootballRun) -> Color32 {
    match headline.news {
        News::Goal => game.journal.goals.last().map_or(TEXT, |goal| team_colours(run)[goal.team]),
        News::YellowCard => YELLOW_CARD,
        News::RedCard => RED_CARD,
        News::Foul | News::Play => TEXT,
    }
}

fn paint_banner(painter: &Painter, centre: Pos2, words: &str, colour: Color32) {
    let text = painter.layout_no_wrap(words.to_owned(), FontId::proportional(17.0), BACKGROUND);
    let banner = Rect::from_center_size(centre, text.size() + vec2(24.0, 8.0));
    painter.rect_filled(banner, 5, colour);
    painter.galley(banner.min + vec2(12.0, 4.0), text, BACKGROUND);
}

fn news(game: &Match, run: &FootballRun, human: Option<&HumanPlayer>) -> Option<String> {
    if let Some(headline) = headline(game).filter(|headline| headline.news == News::Play) {
        return Some(headline.words.clone());
    }
    if let Some(restart) = game.restart() {
        let title = restart.kind.title();
        let waits_for_the_person = human.is_some_and(|human| game.owner == Some(human.player));
        return Some(if waits_for_the_person {
            format!("{title}: right-click to take it")
        } else {
            format!("{title} to {}", TEAMS[game.players[restart.taker].team])
        });
    }
    (game.now < ABOUT_SECONDS && !run.map.about.is_empty()).then(|| run.map.about.clone())
}

fn paint_news(painter: &Painter, corner: Pos2, news: &str) {
    let text = painter.layout(news.to_owned(), FontId::proportional(14.0), TEXT, BOARD_WIDTH - 16.0);
    let card = Rect::from_min_size(corner, vec2(BOARD_WIDTH, text.size().y + 12.0));
    painter.rect_filled(card, 5, BACKGROUND.gamma_multiply(0.85));
    painter.galley(card.min + vec2(8.0, 6.0), text, TEXT);
}

fn paint_statistics(painter: &Painter, table: Rect, game: &Match, colours: [Color32; 2]) {
    let font = FontId::proportional(13.0);
    let row_y = |row: usize| table.top() + 12.0 + 19.0 * row as f32;
    for (row, name) in STATISTICS.iter().enumerate() {
        painter.text(pos2(table.left() + 4.0, row_y(row)), Align2::LEFT_CENTER, name, font.clone(), FAINT);
    }
    for (side, colour) in colours.into_iter().enumerate() {
        let x = table.right() - 46.0 + 42.0 * side as f32;
        for (measure, value) in football::figures(&game.journal, game.score, side) {
            let name = measure.name();
            let Some(row) = STATISTICS.iter().position(|shown| *shown == name) else { continue };
            let text = match value {
                None => "–".to_owned(),
                Some(value) if name == "expected goals" => format!("{value:.1}"),
                Some(value) if measure.unit() == "%" => format!("{value:.0}%"),
                Some(value) => format!("{value:.0}"),
            };
            painter.text(pos2(x, row_y(row)), Align2::RIGHT_CENTER, text, font.clone(), colour);
        }
    }
}
