//! Painting the pitch, the players and the ball.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};

use super::CoachPanel;
use crate::{
    games::football::{
        FootballRun, Match, Player, ShotOutcome,
        human::{HumanPlayer, Order},
        pitch::{BOX, HALF, PENALTY_SPOT, POST, TEN_YARDS},
        player::side_of,
    },
    playground::{
        MapCamera, Screen,
        canvas::{BACKGROUND, TEXT, rgb},
    },
};

/// The grass around the lines, in metres.
const MARGIN: Vec2 = Vec2::new(4.0, 2.5);
const STRIPES: u8 = 14;
const GOAL_AREA: Vec2 = Vec2::new(5.5, 9.16);
const GOAL_DEPTH: f32 = 2.0;
/// A dive or a slide takes this long to reach its full length.
const STRETCH_SECONDS: f32 = 0.2;

pub const DARK_GRASS: Color32 = Color32::from_rgb(38, 84, 52);
const LIGHT_GRASS: Color32 = Color32::from_rgb(43, 93, 58);
pub const CHALK: Color32 = Color32::from_rgb(176, 204, 184);
pub const YELLOW_CARD: Color32 = Color32::from_rgb(250, 215, 50);
const CARRIER_GLOW: Color32 = Color32::from_rgba_premultiplied(110, 110, 85, 110);
/// The away team's colour, when its own is the home team's.
const SPARE_COLOUR: Color32 = Color32::from_rgb(240, 130, 60);

const WATCHING_KEYS: &[&str] = &[
    "click: inspect",
    "I what they think",
    "K coach",
    "C camera",
    "A play yourself",
    "P pause",
    "R restart",
    "wheel: zoom",
    "F1 editor",
];
const PLAYING_KEYS: &[&str] = &[
    "click: run",
    "right-click: pass, cross, head or shoot",
    "Shift sprint",
    "S slide",
    "F feint",
    "Space: nearest man",
    "A hand back",
];

/// The size of the pitch with the grass around it, in metres.
pub fn map_size() -> Vec2 {
    2.0 * (HALF + MARGIN)
}

/// The teams change ends at half-time. Only the picture does that: in the match, home always attacks +x.
fn flip(game: &Match) -> f32 {
    if game.clock.half == 1 { 1.0 } else { -1.0 }
}

/// Converts a point that is measured from the centre spot to one that is measured from the picture's corner.
pub fn pitch_to_map(game: &Match, at: Vec2) -> Vec2 {
    at * flip(game) + HALF + MARGIN
}

pub fn map_to_pitch(game: &Match, at: Vec2) -> Vec2 {
    (at - HALF - MARGIN) * flip(game)
}

/// The colours of the home team and the away team.
pub fn team_colours(run: &FootballRun) -> [Color32; 2] {
    let [home, away] = run.map.teams.each_ref().map(|team| rgb(team.colour));
    [home, if away == home { SPARE_COLOUR } else { away }]
}

pub fn draw(
    mut screen: Screen,
    game: Res<Match>,
    run: Res<FootballRun>,
    human: Option<Res<HumanPlayer>>,
    coach_panel: Res<CoachPanel>,
) {
    let Some(canvas) = PitchCanvas::new(&mut screen, &game) else { return };
    let colours = team_colours(&run);

    canvas.pitch();
    if coach_panel.is_open {
        canvas.shots(0, colours[0]);
        canvas.shots(1, colours[1]);
    }
    if let Some(carrier) = game.carrier() {
        canvas.painter.circle_filled(canvas.position_of(carrier), 2.2 * canvas.player_radius(), CARRIER_GLOW);
    }
    for player in game.on_pitch() {
        canvas.player(player, colours[player.team]);
        if screen.editor.selected() == Some(player.entity) {
            let radius = canvas.player_radius() + 3.5;
            canvas.painter.circle_stroke(canvas.position_of(player), radius, Stroke::new(1.5, TEXT));
        }
    }
    if let Some(human) = &human {
        canvas.human_markers(human);
    }
    canvas.ball();
    screen.show_keys(if human.is_some() { PLAYING_KEYS } else { WATCHING_KEYS });
}

/// Paints on the pitch for one frame.
pub struct PitchCanvas<'a> {
    pub painter: Painter,
    pub game: &'a Match,
    camera: MapCamera,
    step_fraction: f32,
}

impl<'a> PitchCanvas<'a> {
    pub fn new(screen: &mut Screen, game: &'a Match) -> Option<Self> {
        let painter = screen.map_painter()?;
        Some(Self { painter, game, camera: *screen.camera, step_fraction: screen.step_fraction() })
    }

    pub fn to_screen(&self, point: Vec2) -> Pos2 {
        self.camera.to_screen(pitch_to_map(self.game, point))
    }

    pub fn rect(&self, from: Vec2, to: Vec2) -> Rect {
        Rect::from_two_pos(self.to_screen(from), self.to_screen(to))
    }

    /// Where a player is on screen, between the last two steps.
    pub fn position_of(&self, player: &Player) -> Pos2 {
        self.to_screen(player.was_at.lerp(player.at, self.step_fraction))
    }

    /// Players are drawn larger than life, so that they can be seen.
    pub fn player_radius(&self) -> f32 {
        (0.95 * self.camera.scale()).clamp(5.0, 13.0)
    }

    fn pitch(&self) {
        let painter = &self.painter;
        painter.rect_filled(self.camera.area(), 0, BACKGROUND);
        painter.rect_filled(self.rect(-HALF - MARGIN, HALF + MARGIN), 0, DARK_GRASS);
        let stripe_width = 2.0 * HALF.x / f32::from(STRIPES);
        for stripe in (0..STRIPES).step_by(2) {
            let left = f32::from(stripe) * stripe_width - HALF.x;
            let area = self.rect(Vec2::new(left, -HALF.y), Vec2::new(left + stripe_width, HALF.y));
            painter.rect_filled(area, 0, LIGHT_GRASS);
        }

        let chalk = Stroke::new(1.0, CHALK);
        let halfway_line = [self.to_screen(Vec2::Y * HALF.y), self.to_screen(Vec2::NEG_Y * HALF.y)];
        painter.rect_stroke(self.rect(-HALF, HALF), 0, chalk, StrokeKind::Middle);
        painter.line_segment(halfway_line, chalk);
        painter.circle_stroke(self.to_screen(Vec2::ZERO), TEN_YARDS * self.camera.scale(), chalk);
        self.goal_end(1.0, chalk);
        self.goal_end(-1.0, chalk);
    }

    /// Paints the goal and the markings at the end whose x has the sign of `end`.
    fn goal_end(&self, end: f32, chalk: Stroke) {
        let painter = &self.painter;
        let from_goal_line = |depth: f32, half_width: f32| {
            self.rect(Vec2::new(HALF.x - depth, -half_width) * end, Vec2::new(HALF.x, half_width) * end)
        };
        for area in [BOX, GOAL_AREA] {
            painter.rect_stroke(from_goal_line(area.x, area.y), 0, chalk, StrokeKind::Middle);
        }
        let goal = from_goal_line(-GOAL_DEPTH, POST);
        painter.rect(goal, 0, CHALK.gamma_multiply(0.3), Stroke::new(1.5, TEXT), StrokeKind::Middle);

        let spot = self.to_screen(PENALTY_SPOT * end);
        let outside_box = self.rect(Vec2::new(HALF.x - BOX.x, -HALF.y) * end, Vec2::Y * HALF.y * end);
        painter.circle_filled(spot, 1.5, CHALK);
        painter.with_clip_rect(outside_box).circle_stroke(spot, TEN_YARDS * self.camera.scale(), chalk);
    }

    fn player(&self, player: &Player, colour: Color32) {
        let centre = self.position_of(player);
        let radius = self.player_radius();
        let facing = (self.to_screen(player.at + player.facing) - self.to_screen(player.at)).normalized();
        let fill = if player.is_keeper { colour.lerp_to_gamma(TEXT, 0.6) } else { colour };
        self.lunge(player, fill);
        let shoulder = facing.rot90() * 0.8 * radius;
        let pointer = vec![centre + facing * 1.75 * radius, centre + shoulder, centre - shoulder];
        self.painter.add(Shape::convex_polygon(pointer, TEXT, Stroke::NONE));
        self.painter.circle(centre, radius, fill, Stroke::new(1.0, BACKGROUND));
        if radius >= 7.0 {
            let font = FontId::proportional(1.3 * radius);
            self.painter.text(centre, Align2::CENTER_CENTER, player.number, font, BACKGROUND);
        }
        if player.card.is_some() {
            let card = Rect::from_center_size(centre + vec2(radius, -radius), vec2(0.8, 1.1) * radius);
            self.painter.rect(card, 1, YELLOW_CARD, Stroke::new(1.0, BACKGROUND), StrokeKind::Outside);
        }
    }

    /// Paints a player who dives or slides as stretched out. He is as much longer than life as he is larger.
    fn lunge(&self, player: &Player, colour: Color32) {
        let Some(lunge) = player.lunge.filter(|_| player.is_lunging(self.game.now)) else { return };
        let centre = self.position_of(player);
        let radius = self.player_radius();
        let extent = ((self.game.now - lunge.since) / STRETCH_SECONDS).min(1.0);
        let reach = self.to_screen(player.at + lunge.reach) - self.to_screen(player.at);
        let tip = centre + (reach + reach.normalized() * 0.5 * radius) * extent;
        self.painter.line_segment([centre, tip], Stroke::new(1.2 * radius, colour));
        self.painter.circle_filled(tip, 0.6 * radius, colour);
    }

    /// Paints a team's shots as rings whose area is their chance of scoring. Those that scored are filled.
    fn shots(&self, team: usize, colour: Color32) {
        for shot in &self.game.journal.teams[team].shots {
            let centre = self.to_screen(Vec2::from(shot.from) * side_of(team));
            let radius = (3.5 * shot.chance.sqrt() * self.camera.scale()).max(1.5);
            let opacity = if shot.outcome == ShotOutcome::Goal { 0.7 } else { 0.0 };
            self.painter.circle(centre, radius, colour.gamma_multiply(opacity), Stroke::new(1.0, colour));
        }
    }

    /// Paints an arrow over the player whom a person controls, his breath and his move above that, and where he is running to.
    fn human_markers(&self, human: &HumanPlayer) {
        let tip = self.position_of(&self.game.players[human.player]) - vec2(0.0, self.player_radius() + 3.0);
        let arrow = vec![tip, tip + vec2(-6.0, -10.0), tip + vec2(6.0, -10.0)];
        self.painter.add(Shape::convex_polygon(arrow, TEXT, Stroke::NONE));
        let gauge = Rect::from_center_size(tip - vec2(0.0, 14.0), vec2(22.0, 3.0));
        let breath = self.game.players[human.player].fitness.breath;
        self.painter.rect_filled(gauge, 1, Color32::BLACK);
        self.painter.rect_filled(gauge.with_max_x(gauge.left() + gauge.width() * breath), 1, TEXT);
        let word = match human.given.map(|given| given.order) {
            Some(Order::Slide) => "slide",
            Some(Order::Feint) => "feint",
            Some(Order::KickAt(_)) | None => "",
        };
        self.painter.text(gauge.center_top(), Align2::CENTER_BOTTOM, word, FontId::proportional(12.0), TEXT);
        if let Some(destination) = human.destination {
            self.painter.circle_stroke(self.to_screen(destination), 3.0, Stroke::new(1.0, TEXT));
        }
    }

    /// A ball in the air is larger, and away from its shadow.
    fn ball(&self) {
        // The match has the ball on the centre spot straight after a goal, but it is drawn in the net.
        let ball = match self.game.fresh_goal() {
            Some(goal) => (goal.at + Vec2::X * side_of(goal.team) * GOAL_DEPTH / 2.0).extend(0.0),
            None => self.game.ball_was_at.lerp(self.game.ball.at, self.step_fraction),
        };
        let shadow = self.to_screen(ball.xy());
        let radius = 0.5 * self.player_radius();
        self.painter.circle_filled(shadow, radius, Color32::from_black_alpha(110));

        let lifted = shadow - vec2(0.0, 0.6 * ball.z * self.camera.scale());
        self.painter.line_segment([shadow, lifted], Stroke::new(1.0, Color32::from_white_alpha(90)));
        let outline = Stroke::new(1.0, BACKGROUND);
        self.painter.circle(lifted, radius * (1.0 + 0.1 * ball.z), Color32::from_gray(250), outline);
    }
}
