//! Painting the arena and all that is on it.

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_egui::{
    EguiContexts,
    egui::{self, Color32, Stroke, vec2},
};
use ganas::prelude::*;

use super::{
    Playground,
    camera::Camera,
    canvas::{Canvas, FAINT, TEXT, share_of_step},
    free_ui,
};
use crate::games::{
    arena::{ArenaBot, ArenaPlayer, ArenaRun, Dead, Health, Medkit},
    grid_game::LastPosition,
};

/// Zoomed out further than this many points to a metre, only the selected bot has its details.
const DETAILED_SCALE: f32 = 9.0;
/// With more in view, each is a dot.
const MAX_DRAWN_WHOLE: usize = 1500;

#[derive(QueryData)]
pub struct Figure {
    entity: Entity,
    name: &'static Name,
    actor: &'static ArenaBot,
    transform: &'static Transform,
    last: &'static LastPosition,
    facing: &'static Facing,
    sight: &'static Sight,
    health: &'static Health,
    bot: Option<&'static Bot>,
    walker: Option<&'static GridWalker>,
    is_dead: Has<Dead>,
}

pub fn draw(
    mut contexts: EguiContexts,
    (camera, stage, playground): (Res<Camera>, Res<ArenaRun>, Res<Playground>),
    (fixed, virtual_time, brains): (Res<Time<Fixed>>, Res<Time<Virtual>>, Res<Brains>),
    mut editor: ResMut<Editor>,
    player: Single<(&ArenaPlayer, &Transform, &LastPosition, &Facing, &GridWalker)>,
    medkits: Query<(&Transform, &Medkit)>,
    figures: Query<Figure>,
) {
    let Some(ui) = free_ui(&mut contexts, &editor, "scene") else { return };
    let canvas = Canvas { painter: ui.painter_at(camera.area()), camera: &camera, grid: &stage.map.grid };
    let progress = share_of_step(&fixed, &virtual_time, &playground);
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
        canvas.shot(shot.from, shot.to, stage.clock.elapsed_secs() - shot.time);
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
                (figure.name, figure.health.0),
                colour_of(figure),
                node.or(unstarted).unwrap_or((if figure.is_dead { "dead" } else { "idle" }, FAINT)),
                &mut labelled,
            );
        } else if let Some((_, colour)) = node {
            canvas.painter.circle_stroke(centre, radius, Stroke::new(1.0, colour));
        }
    }
    canvas.name_player(player_centre, player_radius, &labelled);
}

impl Canvas<'_> {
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
}
