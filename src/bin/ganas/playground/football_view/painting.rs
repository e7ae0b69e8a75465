//! Painting the pitch, the players, the ball and the score.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, StrokeKind, pos2, vec2},
};
use ganas::prelude::*;

use super::{CAPTION_HEIGHT, MARGIN, on_map};
use crate::{
    games::football::{
        self, FootballRun, Match, MatchPhase, Player, TEAM_SIZE,
        human::HumanPlayer,
        pitch::{BOX, HALF, POST, TEN_YARDS},
    },
    playground::{
        Playground,
        camera::Camera,
        canvas::{FAINT, OUTSIDE, TEXT},
        free_ui,
    },
};

const GRASS: [Color32; 2] = [Color32::from_rgb(38, 84, 52), Color32::from_rgb(43, 93, 58)];
const CHALK: Color32 = Color32::from_rgb(176, 204, 184);
/// For the away team, when its own colour is the home team's.
const CHANGE_STRIP: Color32 = Color32::from_rgb(240, 130, 60);
const HEADLINE_SECONDS: f32 = 4.0;
const KEYS: [&str; 2] = [
    "click: inspect  ·  I what they think  ·  C camera  ·  A play yourself  ·  P pause  ·  R restart  ·  wheel: zoom  ·  F1 editor",
    "click: run there  ·  right-click: pass, or shoot at the goal  ·  Space: take the man nearest the ball  ·  A or Escape: hand back",
];

pub(super) struct Canvas<'a> {
    pub painter: Painter,
    pub camera: &'a Camera,
    pub game: &'a Match,
    /// How far from the last step to this one.
    pub progress: f32,
}

/// How far between two steps the picture is.
pub(super) fn progress(fixed: &Time<Fixed>, time: &Time<Virtual>, playground: &Playground) -> f32 {
    if time.is_paused() || !playground.is_running() { 1.0 } else { fixed.overstep_fraction() }
}

fn colours(lineup: &FootballRun) -> [Color32; 2] {
    let [home, away] = lineup
        .map
        .teams
        .each_ref()
        .map(|team| Color32::from_rgb(team.colour[0], team.colour[1], team.colour[2]));
    [home, if away == home { CHANGE_STRIP } else { away }]
}

pub(super) fn draw(
    mut contexts: EguiContexts,
    (editor, camera, playground): (Res<Editor>, Res<Camera>, Res<Playground>),
    (game, lineup, human): (Res<Match>, Res<FootballRun>, Option<Res<HumanPlayer>>),
    (fixed, time): (Res<Time<Fixed>>, Res<Time<Virtual>>),
) {
    let Some(ui) = free_ui(&mut contexts, &editor, "pitch") else { return };
    let canvas = Canvas {
        painter: ui.painter_at(camera.area()),
        camera: &camera,
        game: &game,
        progress: progress(&fixed, &time, &playground),
    };
    canvas.pitch();
    for player in &game.players {
        canvas.player(player, colours(&lineup)[player.team]);
        if editor.selected() == Some(player.entity) {
            canvas.painter.circle_stroke(canvas.spot(player), canvas.radius() + 3.5, Stroke::new(1.5, TEXT));
        }
    }
    if let Some(human) = &human {
        let tip = canvas.spot(&game.players[human.player]) - vec2(0.0, canvas.radius() + 3.0);
        canvas.painter.add(Shape::convex_polygon(
            vec![tip, tip + vec2(-6.0, -10.0), tip + vec2(6.0, -10.0)],
            TEXT,
            Stroke::NONE,
        ));
        human
            .destination
            .into_iter()
            .for_each(|at| _ = canvas.painter.circle_stroke(canvas.at(at), 3.0, Stroke::new(1.0, TEXT)));
    }
    canvas.ball();

    let strip =
        egui::Rect::from_min_size(camera.area().left_bottom(), vec2(camera.area().width(), CAPTION_HEIGHT));
    ui.painter().rect_filled(strip, 0, OUTSIDE);
    crate::playground::bar::list_keys(
        &ui.painter_at(strip),
        strip.center(),
        KEYS[usize::from(human.is_some())],
    );
}

impl Canvas<'_> {
    pub fn at(&self, point: Vec2) -> Pos2 {
        self.camera.to_screen(on_map(self.game, point))
    }

    pub fn rect(&self, from: Vec2, to: Vec2) -> egui::Rect {
        egui::Rect::from_two_pos(self.at(from), self.at(to))
    }

    pub fn spot(&self, player: &Player) -> Pos2 {
        self.at(player.was_at.lerp(player.at, self.progress))
    }

    /// Larger than life, to be seen.
    pub fn radius(&self) -> f32 {
        (0.95 * self.camera.scale()).clamp(5.0, 13.0)
    }

    fn pitch(&self) {
        let painter = &self.painter;
        let chalk = Stroke::new(1.0, CHALK);
        let scale = self.camera.scale();
        painter.rect_filled(self.camera.area(), 0, OUTSIDE);
        painter.rect_filled(self.rect(-HALF - MARGIN, HALF + MARGIN), 0, GRASS[0]);
        for stripe in (0..14u8).step_by(2) {
            let left = f32::from(stripe) * 7.5 - HALF.x;
            painter.rect_filled(
                self.rect(Vec2::new(left, -HALF.y), Vec2::new(left + 7.5, HALF.y)),
                0,
                GRASS[1],
            );
        }
        painter.rect_stroke(self.rect(-HALF, HALF), 0, chalk, StrokeKind::Middle);
        painter.line_segment([self.at(Vec2::Y * HALF.y), self.at(Vec2::NEG_Y * HALF.y)], chalk);
        painter.circle_stroke(self.at(Vec2::ZERO), TEN_YARDS * scale, chalk);
        for end in [1.0, -1.0] {
            let area = |depth: f32, half_width: f32| {
                self.rect(Vec2::new(HALF.x - depth, -half_width) * end, Vec2::new(HALF.x, half_width) * end)
            };
            for marked in [area(BOX.x, BOX.y), area(5.5, 9.16)] {
                painter.rect_stroke(marked, 0, chalk, StrokeKind::Middle);
            }
            painter.rect(
                area(-2.0, POST),
                0,
                CHALK.gamma_multiply(0.3),
                Stroke::new(1.5, TEXT),
                StrokeKind::Middle,
            );
            let spot = self.at(Vec2::X * (HALF.x - 11.0) * end);
            let outside = self.rect(Vec2::new(HALF.x - BOX.x, -HALF.y) * end, Vec2::Y * HALF.y * end);
            painter.circle_filled(spot, 1.5, CHALK);
            painter.with_clip_rect(outside).circle_stroke(spot, TEN_YARDS * scale, chalk);
        }
    }

    fn player(&self, player: &Player, colour: Color32) {
        let centre = self.spot(player);
        let radius = self.radius();
        let facing = (self.at(player.at + player.facing) - self.at(player.at)).normalized();
        let fill = if player.is_keeper { colour.lerp_to_gamma(TEXT, 0.6) } else { colour };
        self.painter.line_segment([centre, centre + facing * (radius + 2.5)], Stroke::new(2.5, OUTSIDE));
        self.painter.circle(centre, radius, fill, Stroke::new(1.0, OUTSIDE));
        if radius >= 7.0 {
            self.painter.text(
                centre,
                Align2::CENTER_CENTER,
                player.index % TEAM_SIZE + 1,
                FontId::proportional(1.3 * radius),
                OUTSIDE,
            );
        }
    }

    /// In the air it is larger, and away from its shadow.
    fn ball(&self) {
        let ball = self.game.ball_was_at.lerp(self.game.ball.at, self.progress);
        let ground = self.at(ball.xy());
        let radius = 0.5 * self.radius();
        self.painter.circle_filled(ground, radius, Color32::from_black_alpha(110));
        let lifted = ground - vec2(0.0, 0.6 * ball.z * self.camera.scale());
        self.painter.circle(
            lifted,
            radius * (1.0 + 0.1 * ball.z),
            Color32::from_gray(250),
            Stroke::new(1.0, OUTSIDE),
        );
    }
}

/// The score and the clock over the left of the picture, and the figures over its right if there is room.
pub(super) fn draw_figures(
    mut contexts: EguiContexts,
    (editor, camera): (Res<Editor>, Res<Camera>),
    (game, lineup): (Res<Match>, Res<FootballRun>),
) {
    let Some(ui) = free_ui(&mut contexts, &editor, "score") else { return };
    let painter = ui.painter_at(camera.area());
    let colours = colours(&lineup);
    let area = camera.area().shrink(8.0);
    let write = |at: Pos2, anchor: Align2, words: String, size: f32, ink: Color32| {
        painter.text(at, anchor, words, FontId::proportional(size), ink)
    };
    let board = egui::Rect::from_min_size(area.left_top(), vec2(176.0, 74.0));
    painter.rect_filled(board, 5, OUTSIDE.gamma_multiply(0.85));
    for (side, team) in lineup.map.teams.iter().enumerate() {
        let y = board.top() + 15.0 + 21.0 * side as f32;
        write(
            pos2(board.left() + 8.0, y),
            Align2::LEFT_CENTER,
            team.name.chars().take(16).collect(),
            16.0,
            colours[side],
        );
        write(pos2(board.right() - 8.0, y), Align2::RIGHT_CENTER, game.score[side].to_string(), 19.0, TEXT);
    }
    let seconds = game.now.min(2.0 * game.half_length) as u32;
    let period = if game.phase == MatchPhase::FullTime {
        "full time"
    } else {
        ["first half", "second half"][usize::from(game.half > 1)]
    };
    write(
        board.left_bottom() + vec2(8.0, -13.0),
        Align2::LEFT_CENTER,
        format!("{}:{:02}  {period}", seconds / 60, seconds % 60),
        13.0,
        FAINT,
    );

    let (headline, when) = &game.journal.headline;
    let news = Some(headline.as_str())
        .filter(|news| !news.is_empty() && game.now - when < HEADLINE_SECONDS)
        .or(game.restart().map(|restart| restart.kind.title()));
    if let Some(news) =
        news.or((game.now < 12.0).then_some(lineup.map.about.as_str())).filter(|news| !news.is_empty())
    {
        let words = painter.layout(news.to_owned(), FontId::proportional(14.0), TEXT, board.width() - 16.0);
        let card = egui::Rect::from_min_size(
            board.left_bottom() + vec2(0.0, 5.0),
            vec2(board.width(), words.size().y + 12.0),
        );
        painter.rect_filled(card, 5, OUTSIDE.gamma_multiply(0.85));
        painter.galley(card.min + vec2(8.0, 6.0), words, TEXT);
    }

    let table = egui::Rect::from_min_size(area.right_top() - vec2(200.0, 0.0), vec2(200.0, 140.0));
    if camera.is_moved() || camera.to_screen(2.0 * (HALF + MARGIN)).x > table.left() {
        return;
    }
    let [home, away] = [0, 1].map(|team| football::figures(&game.journal, game.score, team));
    let shown =
        ["shots", "shots on target", "expected goals", "possession", "passes", "passes completed", "corners"];
    for (line, (home, away)) in
        home.iter().zip(&away).filter(|(figure, _)| shown.contains(&figure.0)).enumerate()
    {
        let y = table.top() + 12.0 + 19.0 * line as f32;
        write(pos2(table.left() + 4.0, y), Align2::LEFT_CENTER, home.0.to_owned(), 13.0, FAINT);
        for (side, (name, unit, _, value)) in [home, away].into_iter().enumerate() {
            let decimals = usize::from(*name == "expected goals");
            let sign = if *unit == "%" { "%" } else { "" };
            let words = value.map_or("–".to_owned(), |value| format!("{value:.decimals$}{sign}"));
            write(
                pos2(table.right() - 46.0 + 42.0 * side as f32, y),
                Align2::RIGHT_CENTER,
                words,
                13.0,
                colours[side],
            );
        }
    }
}
