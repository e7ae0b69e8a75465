//! What the players think, drawn over the pitch: nodes, aims, pass options, a region and tactics' members.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, FontId, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};
use ganas::prelude::*;

use super::painting::PitchCanvas;
use crate::{
    games::football::{
        FootballRun, Match, Player,
        pitch::{HALF, REGIONS},
        point_of,
    },
    playground::{
        Screen,
        canvas::{BACKGROUND, LABEL_SIDES, TEXT},
    },
};

const PASS_COLOUR: Color32 = Color32::from_rgb(255, 236, 150);
const TACTIC_COLOUR: Color32 = Color32::from_rgb(255, 130, 120);
const MAX_PASSES_SHOWN: usize = 5;

/// Reads the inputs and values of the player who has the ball.
pub fn inspect_carrier(world: &mut World) -> Option<Inspection> {
    let carrier = world.resource::<Match>().carrier()?.entity;
    inspect(world, carrier)
}

pub fn draw(
    In(carrier_inspection): In<Option<Inspection>>,
    mut screen: Screen,
    game: Res<Match>,
    run: Res<FootballRun>,
    squads: Query<&Squad>,
    bots: Query<&Bot>,
) {
    let Some(canvas) = PitchCanvas::new(&mut screen, &game) else { return };
    let mut labels = Labels::clear_of_players(&canvas);

    if let Some(player) = screen.editor.selected().and_then(|bot| game.player_of(bot)) {
        paint_region(&canvas, player);
    }
    if let Some((carrier, inspection)) = game.carrier().zip(carrier_inspection) {
        paint_passes(&canvas, &mut labels, carrier, &inspection);
    }
    for squad in squads.iter_many(&run.squads) {
        paint_squad(&canvas, squad);
    }

    // Those nearest the ball are labelled first, since a label with no room is left out.
    let mut players: Vec<&Player> = game.on_pitch().collect();
    players.sort_by(|a, b| a.at.distance(game.play).total_cmp(&b.at.distance(game.play)));
    for player in players {
        let Some(node) = bots.get(player.entity).ok().and_then(Bot::node) else { continue };
        let colour = screen.editor.node_colour(node.path());
        let position = canvas.position_of(player);
        if let Some(aim) = player.effort.aim {
            let line = [canvas.to_screen(aim), position];
            canvas.painter.extend(Shape::dashed_line(&line, Stroke::new(1.0, colour), 3.0, 3.0));
        }
        labels.add(position, canvas.player_radius(), node.id(), colour.lerp_to_gamma(TEXT, 0.45));
    }
}

/// Paints labels that cover neither a player nor each other.
struct Labels<'a> {
    painter: &'a egui::Painter,
    taken: Vec<Rect>,
}

impl<'a> Labels<'a> {
    fn clear_of_players(canvas: &'a PitchCanvas) -> Self {
        let size = egui::Vec2::splat(2.0 * canvas.player_radius());
        let bounds_of = |player: &Player| Rect::from_center_size(canvas.position_of(player), size);
        Self { painter: &canvas.painter, taken: canvas.game.players.iter().map(bounds_of).collect() }
    }

    /// Paints a label on the first side of a point that is free, if any is.
    fn add(&mut self, near: Pos2, clearance: f32, text: &str, colour: Color32) {
        let text = self.painter.layout_no_wrap(text.to_owned(), FontId::proportional(11.0), colour);
        let size = text.size() + vec2(4.0, 0.0);
        let distance = size / 2.0 + egui::Vec2::splat(clearance + 1.0);
        let places = LABEL_SIDES.map(|side| Rect::from_center_size(near + side * distance, size));
        let is_free = |place: &Rect| self.taken.iter().all(|other| !other.intersects(*place));
        if let Some(place) = places.into_iter().find(is_free) {
            self.painter.rect_filled(place, 3, BACKGROUND.gamma_multiply(0.8));
            self.painter.galley(place.min + vec2(2.0, 0.0), text, colour);
            self.taken.push(place);
        }
    }
}

/// Shades the part of the pitch that a player keeps to, with the grid that team files count in.
fn paint_region(canvas: &PitchCanvas, player: &Player) {
    let region = player.post.region;
    let area = canvas.rect(region.min * player.side(), region.max * player.side());
    let outline = Stroke::new(1.0, TEXT.gamma_multiply(0.45));
    canvas.painter.rect(area, 0, TEXT.gamma_multiply(0.05), outline, StrokeKind::Inside);

    let painter = canvas.painter.with_clip_rect(area);
    let faint = Stroke::new(1.0, TEXT.gamma_multiply(0.1));
    let boundary =
        |index: u8, count: u8| canvas.to_screen(HALF * (2.0 * f32::from(index) / f32::from(count) - 1.0));
    let [columns, rows] = REGIONS;
    for column in 1..columns {
        painter.vline(boundary(column, columns).x, area.y_range(), faint);
    }
    for row in 1..rows {
        painter.hline(area.x_range(), boundary(row, rows).y, faint);
    }
}

fn paint_squad(canvas: &PitchCanvas, squad: &Squad) {
    let members = squad.members().filter_map(|member| canvas.game.player_of(member));
    let positions: Vec<Pos2> = members.map(|player| canvas.position_of(player)).collect();
    for position in &positions {
        canvas.painter.circle_stroke(
            *position,
            canvas.player_radius() + 2.0,
            Stroke::new(2.0, TACTIC_COLOUR),
        );
    }
    canvas.painter.line(positions, Stroke::new(1.0, TACTIC_COLOUR));
}

/// Each pass that the carrier considers, with the value that his brain gives it, from the best down.
fn ranked_passes(game: &Match, carrier: &Player, inspection: &Inspection) -> Vec<(Target, f32)> {
    let passes = game.pass_options(carrier);
    let brain = inspection.inputs().brain();
    let mut ranked = Vec::new();
    for node in brain.nodes().iter().filter(|node| brain.targets_of(node) == Some("passes")) {
        for (key, value) in inspection.candidates(node) {
            if let Some(pass) = passes.iter().find(|pass| pass.key() == key) {
                ranked.push((*pass, value));
            }
        }
    }
    ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    ranked
}

/// Paints the best pass to each of a few team-mates.
fn paint_passes(canvas: &PitchCanvas, labels: &mut Labels, carrier: &Player, inspection: &Inspection) {
    let mut receivers = Vec::new();
    for (pass, value) in ranked_passes(canvas.game, carrier, inspection) {
        let Some((receiver, _)) = canvas.game.pass_of(pass) else { continue };
        let Some(destination) = point_of(pass) else { continue };
        let is_shown =
            value > 0.0 && receivers.len() < MAX_PASSES_SHOWN && !receivers.contains(&receiver.index);
        if !is_shown {
            continue;
        }

        let is_best = receivers.is_empty();
        let stroke = if is_best {
            Stroke::new(2.0, PASS_COLOUR)
        } else {
            Stroke::new(1.0, PASS_COLOUR.gamma_multiply(0.6))
        };
        let from = canvas.position_of(carrier);
        let to = canvas.to_screen(destination);
        canvas.painter.line_segment([from, to], stroke);
        labels.add(from.lerp(to, 0.65), 0.0, &format!("{value:.2}"), PASS_COLOUR);
        receivers.push(receiver.index);
    }
}
