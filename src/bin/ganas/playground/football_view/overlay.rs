//! What the players think, drawn over the pitch: nodes, aims, pass options, a region and tactics' members.

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, Color32, FontId, Pos2, Shape, Stroke, StrokeKind, vec2},
};
use ganas::prelude::*;

use super::{
    Viewing,
    painting::{Canvas, progress},
};
use crate::{
    games::football::{
        FootballRun, Match, Player,
        pitch::{HALF, REGIONS},
        point_of,
    },
    playground::{
        camera::Camera,
        canvas::{OUTSIDE, TEXT},
        free_ui,
    },
};

const OPTION: Color32 = Color32::from_rgb(255, 236, 150);
const TACTIC: Color32 = Color32::from_rgb(255, 130, 120);
const SHOWN_OPTIONS: usize = 5;

pub(super) fn draw(world: &mut World, screen: &mut SystemState<(EguiContexts, Res<Editor>)>) {
    let ui = screen
        .get_mut(world)
        .ok()
        .and_then(|(mut contexts, editor)| free_ui(&mut contexts, &editor, "overlay"));
    let Some(ui) = ui.filter(|_| world.resource::<Viewing>().shows_the_ai) else { return };
    let carrier = world.resource::<Match>().carrier().map(|carrier| carrier.entity);
    let thoughts = carrier.and_then(|carrier| inspect(world, carrier));
    world.resource_scope(|world, mut editor: Mut<Editor>| {
        let game = world.resource::<Match>();
        let camera = world.resource::<Camera>();
        let progress = progress(world.resource(), world.resource(), world.resource());
        let canvas = Canvas { painter: ui.painter_at(camera.area()), camera, game, progress };
        let mut labels = Labels {
            canvas: &canvas,
            taken: game
                .players
                .iter()
                .map(|player| {
                    egui::Rect::from_center_size(
                        canvas.spot(player),
                        egui::Vec2::splat(2.0 * canvas.radius()),
                    )
                })
                .collect(),
        };
        editor
            .selected()
            .and_then(|bot| game.player_of(bot))
            .into_iter()
            .for_each(|player| region(&canvas, player));
        game.carrier()
            .zip(thoughts)
            .into_iter()
            .for_each(|(carrier, thoughts)| pass_options(&mut labels, carrier, &thoughts));

        for squad in
            world.resource::<FootballRun>().squads.iter().filter_map(|squad| world.get::<Squad>(*squad))
        {
            let spots: Vec<Pos2> =
                squad.members().filter_map(|member| Some(canvas.spot(game.player_of(member)?))).collect();
            spots.iter().for_each(|spot| {
                _ = canvas.painter.circle_stroke(*spot, canvas.radius() + 2.0, Stroke::new(2.0, TACTIC))
            });
            canvas.painter.line(spots, Stroke::new(1.0, TACTIC));
        }
        // Those nearest the ball first, since a label with no room is left out.
        let mut players: Vec<&Player> = game.players.iter().collect();
        players.sort_by(|a, b| a.at.distance(game.play).total_cmp(&b.at.distance(game.play)));
        for (player, node) in
            players.into_iter().filter_map(|player| Some((player, world.get::<Bot>(player.entity)?.node()?)))
        {
            let colour = editor.node_colour(node.path());
            if let Some(aim) = player.effort.aim {
                canvas.painter.extend(Shape::dashed_line(
                    &[canvas.at(aim), canvas.spot(player)],
                    Stroke::new(1.0, colour),
                    3.0,
                    3.0,
                ));
            }
            labels.place(canvas.spot(player), canvas.radius(), node.id(), colour.lerp_to_gamma(TEXT, 0.45));
        }
    });
}

struct Labels<'a> {
    canvas: &'a Canvas<'a>,
    taken: Vec<egui::Rect>,
}

impl Labels<'_> {
    /// On the first side of a point that is free, if any is.
    fn place(&mut self, near: Pos2, clearance: f32, words: &str, ink: Color32) {
        let painter = &self.canvas.painter;
        let words = painter.layout_no_wrap(words.to_owned(), FontId::proportional(11.0), ink);
        let size = words.size() + vec2(4.0, 0.0);
        let sides = [vec2(0.0, 1.0), vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(-1.0, 0.0)];
        let places = sides.map(|side| {
            Align2::CENTER_CENTER
                .anchor_size(near + side * (size / 2.0 + egui::Vec2::splat(clearance + 1.0)), size)
        });
        if let Some(place) =
            places.into_iter().find(|place| self.taken.iter().all(|other| !other.intersects(*place)))
        {
            painter.rect_filled(place, 3, OUTSIDE.gamma_multiply(0.8));
            painter.galley(place.min + vec2(2.0, 0.0), words, ink);
            self.taken.push(place);
        }
    }
}

fn region(canvas: &Canvas, player: &Player) {
    let region = player.post.region;
    let side = player.side();
    let area = canvas.rect(region.min * side, region.max * side);
    let faint = Stroke::new(1.0, TEXT.gamma_multiply(0.1));
    canvas.painter.rect(
        area,
        0,
        TEXT.gamma_multiply(0.05),
        Stroke::new(1.0, TEXT.gamma_multiply(0.45)),
        StrokeKind::Inside,
    );
    let (painter, line) = (canvas.painter.with_clip_rect(area), |index: u8, count: u8| {
        canvas.at(HALF * (2.0 * f32::from(index) / f32::from(count) - 1.0))
    });
    (1..REGIONS[0]).for_each(|column| _ = painter.vline(line(column, REGIONS[0]).x, area.y_range(), faint));
    (1..REGIONS[1]).for_each(|row| _ = painter.hline(area.x_range(), line(row, REGIONS[1]).y, faint));
}

/// The best few, each with the value that his brain gives it.
fn pass_options(labels: &mut Labels, carrier: &Player, thoughts: &Inspection) {
    let canvas = labels.canvas;
    let passes = labels.canvas.game.pass_options(carrier);
    let values = thoughts.inputs().brain().nodes().iter().flat_map(|node| {
        thoughts
            .candidates(node)
            .into_iter()
            .filter(|_| thoughts.inputs().brain().targets_of(node) == Some("passes"))
    });
    let mut options: Vec<(Target, f32)> = values
        .filter_map(|(key, value)| Some((*passes.iter().find(|pass| pass.key() == key)?, value)))
        .collect();
    options.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut shown = Vec::new();
    for (pass, value) in options {
        let Some((mate, at)) = canvas.game.pass_of(pass).map(|(mate, _)| mate.index).zip(point_of(pass))
        else {
            continue;
        };
        if value > 0.0 && shown.len() < SHOWN_OPTIONS && !shown.contains(&mate) {
            let (width, ink) =
                if shown.is_empty() { (2.0, OPTION) } else { (1.0, OPTION.gamma_multiply(0.6)) };
            let ends = [canvas.spot(carrier), canvas.at(at)];
            canvas.painter.line_segment(ends, Stroke::new(width, ink));
            labels.place(ends[0].lerp(ends[1], 0.65), 0.0, &format!("{value:.2}"), OPTION);
            shown.push(mate);
        }
    }
}
