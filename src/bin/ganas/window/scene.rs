//! Painting the map and all that is on it.

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, Color32, FontId, Mesh, Painter, Pos2, Shape, Stroke, vec2},
};
use ganas::prelude::*;

use super::{Playground, camera::Camera, free_ui};
use crate::arena::{Actor, Dead, FULL_HEALTH, Health, LastPosition, Medkit, Player, Stage};

pub const TEXT: Color32 = Color32::from_rgb(226, 229, 235);
pub const FAINT: Color32 = Color32::from_rgb(158, 165, 178);
pub const OUTSIDE: Color32 = Color32::from_rgb(16, 18, 23);
const FLOOR: Color32 = Color32::from_rgb(35, 40, 50);
const WALL: Color32 = Color32::from_rgb(78, 87, 105);
const SHOT: Color32 = Color32::from_rgb(255, 236, 150);
const SHOT_SECONDS: f32 = 0.35;
/// Zoomed out further than this many points to a metre, only the selected bot has its details.
const DETAILED_SCALE: f32 = 9.0;
/// With more in view, each is a dot.
const MAX_DRAWN_WHOLE: usize = 1500;

#[derive(QueryData)]
pub struct Figure {
    entity: Entity,
    name: &'static Name,
    actor: &'static Actor,
    transform: &'static Transform,
    last: &'static LastPosition,
    facing: &'static Facing,
    sight: &'static Sight,
    health: &'static Health,
    bot: Option<&'static Bot>,
    walker: Option<&'static GridWalker>,
    is_dead: Has<Dead>,
}

struct Canvas<'a> {
    painter: Painter,
    camera: &'a Camera,
    grid: &'a Grid,
}

pub fn draw(
    mut contexts: EguiContexts,
    (camera, stage, playground): (Res<Camera>, Res<Stage>, Res<Playground>),
    (fixed, virtual_time, brains): (Res<Time<Fixed>>, Res<Time<Virtual>>, Res<Brains>),
    mut editor: ResMut<Editor>,
    player: Single<(&Player, &Transform, &LastPosition, &Facing, &GridWalker)>,
    medkits: Query<(&Transform, &Medkit)>,
    figures: Query<Figure>,
) {
    let Some(ui) = free_ui(&mut contexts, &editor, "scene") else { return };
    let canvas = Canvas { painter: ui.painter_at(camera.area()), camera: &camera, grid: &stage.map.grid };
    let progress =
        if virtual_time.is_paused() || !playground.is_running() { 1.0 } else { fixed.overstep_fraction() };
    let between =
        |last: &LastPosition, transform: &Transform| last.0.lerp(transform.translation.xy(), progress);
    let in_view = camera.area().expand(10.0 * camera.scale());
    let figures: Vec<(FigureItem, Vec2)> = (stage.bots.iter().filter_map(|bot| figures.get(*bot).ok()))
        .map(|figure| (between(figure.last, figure.transform), figure))
        .filter_map(|(at, figure)| in_view.contains(camera.to_screen(at)).then_some((figure, at)))
        .collect();
    let selected = editor.selected();
    let has_details = |figure: &FigureItem| {
        selected == Some(figure.entity) || camera.scale() >= DETAILED_SCALE && figures.len() <= 60
    };
    let colour_of = |figure: &FigureItem| {
        let [red, green, blue] = stage.map.bots[figure.actor.cast].colour;
        Color32::from_rgb(red, green, blue)
    };

    canvas.ground();
    for (figure, at) in figures.iter().filter(|(figure, _)| has_details(figure) && !figure.is_dead) {
        canvas.cone(*at, figure.facing, figure.sight, colour_of(figure));
        if let Some((walker, node)) = figure.walker.zip(figure.bot.and_then(Bot::activity)) {
            canvas.route(*at, walker, editor.node_colour(node));
        }
    }
    for (transform, medkit) in &medkits {
        canvas.medkit(transform.translation.xy(), medkit.is_stocked());
    }
    let (player, transform, last, facing, walker) = *player;
    if let Some(shot) = player.last_shot {
        let left = (1.0 - (stage.clock.elapsed_secs() - shot.time) / SHOT_SECONDS).max(0.0);
        canvas.painter.line_segment(
            [shot.from, shot.to].map(|end| camera.to_screen(end)),
            Stroke::new(2.5, SHOT.gamma_multiply(left)),
        );
        canvas.painter.circle_filled(camera.to_screen(shot.to), 12.0 * left, SHOT.gamma_multiply(left));
    }
    let (player_centre, player_radius) = canvas.body(between(last, transform), walker.radius(), facing, TEXT);
    let mut labelled = Vec::new();
    let is_a_crowd = figures.len() > MAX_DRAWN_WHOLE;
    if is_a_crowd {
        let is_in_first_node = |bot: &Bot| {
            brains
                .get(bot.brain())
                .zip(bot.node())
                .is_some_and(|(brain, node)| brain.nodes()[0].path() == node.path())
        };
        let mut dot = |(figure, at): &(FigureItem, Vec2)| {
            // In its brain's first node a bot keeps its own colour, so that any other node stands out.
            let node = figure.bot.and_then(|bot| bot.activity().filter(|_| !is_in_first_node(bot)));
            (
                *at,
                node.map_or_else(|| colour_of(figure).gamma_multiply(0.75), |node| editor.node_colour(node)),
            )
        };
        canvas.crowd(figures.iter().filter(|(figure, _)| !figure.is_dead).map(&mut dot));
    }
    for (figure, at) in figures.iter().filter(|(figure, _)| !is_a_crowd || has_details(figure)) {
        let colour = if figure.is_dead { colour_of(figure).gamma_multiply(0.3) } else { colour_of(figure) };
        let (centre, radius) =
            canvas.body(*at, figure.walker.map_or(0.35, GridWalker::radius), figure.facing, colour);
        if selected == Some(figure.entity) {
            canvas.painter.circle_stroke(centre, radius + 4.0, Stroke::new(1.5, TEXT));
        }
        let node = figure.bot.and_then(Bot::activity).map(|node| (node, editor.node_colour(node)));
        if has_details(figure) {
            let unstarted = stage.clock.elapsed().is_zero().then_some(("ready", FAINT));
            canvas.labels(
                (centre, radius + 7.0),
                figure,
                colour_of(figure),
                node.or(unstarted),
                &mut labelled,
            );
        } else if let Some((_, colour)) = node {
            canvas.painter.circle_stroke(centre, radius, Stroke::new(1.0, colour));
        }
    }
    canvas.name_player(player_centre, player_radius, &labelled);
}

impl Canvas<'_> {
    fn rect(&self, from: Vec2, to: Vec2) -> egui::Rect {
        egui::Rect::from_two_pos(self.camera.to_screen(from), self.camera.to_screen(to))
    }

    /// Runs of wall in view, skipping cells where several fall on one point of the screen.
    fn ground(&self) {
        let (area, size) = (self.camera.area(), IVec2::new(self.grid.width(), self.grid.height()));
        let mut mesh = Mesh::default();
        mesh.add_colored_rect(area, OUTSIDE);
        mesh.add_colored_rect(self.rect(Vec2::ZERO, size.as_vec2()), FLOOR);
        let first = self.camera.to_map(area.min).as_ivec2().max(IVec2::ZERO);
        let last = (self.camera.to_map(area.max).as_ivec2() + 1).min(size);
        let stride = (1.0 / self.camera.scale()).ceil() as i32;
        let columns: Vec<i32> = (first.x..last.x).step_by(stride as usize).collect();
        for y in (first.y..last.y).step_by(stride as usize) {
            let is_wall = |x: &i32| !self.grid.is_floor([*x, y]);
            for run in columns.chunk_by(|a, b| is_wall(a) == is_wall(b)).filter(|run| is_wall(&run[0])) {
                let end = (IVec2::new(run[run.len() - 1], y) + stride).min(size);
                mesh.add_colored_rect(self.rect(IVec2::new(run[0], y).as_vec2(), end.as_vec2()), WALL);
            }
        }
        self.painter.add(mesh);
    }

    fn cone(&self, eye: Vec2, facing: &Facing, sight: &Sight, colour: Color32) {
        const RAYS: u32 = 160;
        let mut mesh = Mesh::default();
        mesh.colored_vertex(self.camera.to_screen(eye), colour.gamma_multiply(0.3));
        for ray in 0..=RAYS {
            let way = Vec2::from_angle(sight.cone_degrees.to_radians() * (ray as f32 / RAYS as f32 - 0.5))
                .rotate(facing.0.xy());
            let reach =
                self.grid.first_wall(eye.into(), (eye + way * sight.range).into()).unwrap_or(sight.range);
            let tint = colour.gamma_multiply(0.3 - 0.22 * reach / sight.range);
            mesh.colored_vertex(self.camera.to_screen(eye + way * reach), tint);
            if ray > 0 {
                mesh.add_triangle(0, ray, ray + 1);
            }
        }
        self.painter.add(mesh);
    }

    fn route(&self, from: Vec2, walker: &GridWalker, colour: Color32) {
        let points: Vec<Pos2> =
            [from].into_iter().chain(walker.route()).map(|point| self.camera.to_screen(point)).collect();
        // From the far end, so that the dashes stay put as the bot walks.
        let backwards: Vec<Pos2> = points.into_iter().rev().collect();
        self.painter.extend(Shape::dashed_line(&backwards, Stroke::new(1.5, colour), 5.0, 5.0));
        self.painter.circle_filled(backwards[0], 2.5, colour);
    }

    fn medkit(&self, at: Vec2, is_stocked: bool) {
        let side = (0.8 * self.camera.scale()).max(3.0);
        let part = |width: f32, height: f32| {
            egui::Rect::from_center_size(self.camera.to_screen(at), vec2(width, height) * side)
        };
        let opacity = if is_stocked { 1.0 } else { 0.15 };
        self.painter.rect_filled(part(1.0, 1.0), side / 6.0, TEXT.gamma_multiply(opacity));
        for bar in [part(0.66, 0.22), part(0.22, 0.66)] {
            self.painter.rect_filled(bar, 0, Color32::from_rgb(176, 62, 126).gamma_multiply(opacity));
        }
    }

    fn crowd(&self, dots: impl Iterator<Item = (Vec2, Color32)>) {
        let (mut mesh, size) = (Mesh::default(), egui::Vec2::splat((0.65 * self.camera.scale()).max(2.0)));
        dots.for_each(|(at, colour)| {
            mesh.add_colored_rect(egui::Rect::from_center_size(self.camera.to_screen(at), size), colour)
        });
        self.painter.add(mesh);
    }

    /// Gives its centre and radius on screen.
    fn body(&self, at: Vec2, radius: f32, facing: &Facing, colour: Color32) -> (Pos2, f32) {
        let (centre, radius) = (self.camera.to_screen(at), (1.15 * radius * self.camera.scale()).max(3.0));
        self.painter.circle_filled(centre, radius, colour);
        self.painter.circle_filled(
            centre + vec2(facing.0.x, facing.0.y) * radius * 0.55,
            radius * 0.24,
            OUTSIDE,
        );
        (centre, radius)
    }

    /// On whichever side has room.
    fn name_player(&self, centre: Pos2, radius: f32, labelled: &[egui::Rect]) {
        let name = self.painter.layout_no_wrap("player".to_owned(), FontId::proportional(12.0), TEXT);
        let reach = name.size() / 2.0 + egui::Vec2::splat(radius + 3.0);
        let sides = [vec2(0.0, 1.0), vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(-1.0, 0.0)];
        let mut places =
            sides.into_iter().map(|side| egui::Rect::from_center_size(centre + side * reach, name.size()));
        let is_free = |place: &egui::Rect| {
            self.camera.area().contains_rect(*place) && labelled.iter().all(|other| !other.intersects(*place))
        };
        places.find(is_free).into_iter().for_each(|place| self.painter.galley(place.min, name.clone(), TEXT));
    }

    fn labels(
        &self,
        (centre, clearance): (Pos2, f32),
        figure: &FigureItem,
        colour: Color32,
        node: Option<(&str, Color32)>,
        labelled: &mut Vec<egui::Rect>,
    ) {
        let name = format!("{} {:.0}", figure.name, figure.health.0);
        let name = self.painter.layout_no_wrap(name, FontId::proportional(13.0), TEXT);
        let tag =
            Align2::CENTER_BOTTOM.anchor_size(centre - vec2(0.0, clearance), name.size() + vec2(0.0, 5.0));
        let tag = clear_of(labelled, tag, -1.0);
        let bar = Align2::CENTER_BOTTOM.anchor_size(tag.center_bottom(), vec2(40.0, 5.0));
        self.painter.rect_filled(bar, 2, OUTSIDE);
        self.painter.rect_filled(
            bar.with_max_x(bar.left() + bar.width() * figure.health.0 / FULL_HEALTH),
            2,
            colour,
        );
        self.painter.galley(tag.min, name, TEXT);
        let (text, fill) = node.unwrap_or((if figure.is_dead { "dead" } else { "idle" }, FAINT));
        let label = self.painter.layout_no_wrap(text.to_owned(), FontId::proportional(13.0), Color32::BLACK);
        let place = Align2::CENTER_TOP.anchor_size(centre + vec2(0.0, clearance + 1.0), label.size());
        let place = clear_of(labelled, place, 1.0);
        self.painter.rect_filled(place.expand2(vec2(5.0, 1.0)), 4, fill);
        self.painter.galley(place.min, label, Color32::BLACK);
    }
}

/// Moves a label up or down, by a few lines at most, off those that are already placed.
fn clear_of(placed: &mut Vec<egui::Rect>, label: egui::Rect, way: f32) -> egui::Rect {
    let mut places = (0..9u8).map(|step| label.translate(vec2(0.0, way * 6.0 * f32::from(step))));
    let free = places.find(|place| placed.iter().all(|other| !other.intersects(*place))).unwrap_or(label);
    placed.push(free.expand2(vec2(5.0, 1.0)));
    free
}
