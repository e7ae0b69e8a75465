//! The score, the clock and the news over the left of the picture, and the statistics over its right.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, pos2, vec2};

use super::painting::{map_size, team_colours};
use crate::{
    games::football::{self, FootballRun, Match, MatchPhase},
    playground::{
        Screen,
        canvas::{BACKGROUND, FAINT, TEXT},
    },
};

const BOARD_WIDTH: f32 = 176.0;
const BOARD_HEIGHT: f32 = 74.0;
const TABLE_WIDTH: f32 = 200.0;
const HEADLINE_SECONDS: f32 = 4.0;
/// The map's description shows for this long after the kick-off.
const ABOUT_SECONDS: f32 = 12.0;
const STATISTICS: [&str; 7] =
    ["shots", "shots on target", "expected goals", "possession", "passes", "passes completed", "corners"];

pub fn draw(mut screen: Screen, game: Res<Match>, run: Res<FootballRun>) {
    let Some(painter) = screen.map_painter() else { return };
    let camera = &screen.camera;
    let area = camera.area().shrink(8.0);

    let board = Rect::from_min_size(area.left_top(), vec2(BOARD_WIDTH, BOARD_HEIGHT));
    paint_score(&painter, board, &game, &run);
    if let Some(news) = news(&game, &run) {
        paint_news(&painter, board.left_bottom() + vec2(0.0, 5.0), news);
    }

    let table = area.with_min_x(area.right() - TABLE_WIDTH);
    let has_room = !camera.is_moved() && camera.to_screen(map_size()).x <= table.left();
    if has_room {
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
        let name: String = team.name.chars().take(16).collect();
        painter.text(pos2(left, y), Align2::LEFT_CENTER, name, FontId::proportional(16.0), colours[side]);
        painter.text(
            pos2(right, y),
            Align2::RIGHT_CENTER,
            game.score[side],
            FontId::proportional(19.0),
            TEXT,
        );
    }

    let period = if game.phase == MatchPhase::FullTime {
        "full time"
    } else if game.half == 1 {
        "first half"
    } else {
        "second half"
    };
    let seconds = game.now.min(2.0 * game.half_length) as u32;
    let clock = format!("{}:{:02}  {period}", seconds / 60, seconds % 60);
    painter.text(
        pos2(left, board.bottom() - 13.0),
        Align2::LEFT_CENTER,
        clock,
        FontId::proportional(13.0),
        FAINT,
    );
}

fn news<'a>(game: &'a Match, run: &'a FootballRun) -> Option<&'a str> {
    let (headline, since) = &game.journal.headline;
    if !headline.is_empty() && game.now - since < HEADLINE_SECONDS {
        return Some(headline);
    }
    if let Some(restart) = game.restart() {
        return Some(restart.kind.title());
    }
    (game.now < ABOUT_SECONDS && !run.map.about.is_empty()).then_some(&run.map.about)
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
    for (row, name) in STATISTICS.into_iter().enumerate() {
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
