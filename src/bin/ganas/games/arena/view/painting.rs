//! Painting the arena and all that is on it.

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_egui::egui::{Align2, Color32, FontId, Rect, Stroke, vec2};
use ganas::prelude::*;

use crate::{
    games::{
        arena::{ArenaBot, ArenaPlayer, ArenaRun, Dead, Health, Medkit},
        grid_game::LastPosition,
    },
    playground::{
        Screen,
        canvas::{FAINT, GridCanvas, HealthLabel, TEXT, rgb},
    },
};

/// Zoomed out further than this many points to a metre, only the selected bot has its details.
const DETAILED_SCALE: f32 = 9.0;
/// With more bots in view, only the selected one has its details.
const MAX_DETAILED: usize = 60;
/// With more bots in view, each is a dot.
const MAX_BODIES: usize = 1500;
/// A bot this many metres off screen is still painted, since its cone of sight may show.
const VIEW_MARGIN: f32 = 10.0;
/// For how long a shot that has hit no bot says so.
const MISS_SECONDS: f32 = 1.5;
const DEAD_RADIUS: f32 = 0.35;
const MEDKIT_CROSS: Color32 = Color32::from_rgb(176, 62, 126);

#[derive(QueryData)]
pub struct BotParts {
    entity: Entity,
    name: &'static Name,
    arena_bot: &'static ArenaBot,
    transform: &'static Transform,
    last: &'static LastPosition,
    facing: &'static Facing,
    sight: &'static Sight,
    health: &'static Health,
    bot: Option<&'static Bot>,
    walker: Option<&'static GridWalker>,
    is_dead: Has<Dead>,
}

#[derive(QueryData)]
pub struct PlayerParts {
    player: &'static ArenaPlayer,
    transform: &'static Transform,
    last: &'static LastPosition,
    facing: &'static Facing,
    walker: &'static GridWalker,
}

/// A bot that is in view.
struct VisibleBot<'w, 's> {
    parts: BotPartsItem<'w, 's>,
    at: Vec2,
    colour: Color32,
    is_selected: bool,
}

impl VisibleBot<'_, '_> {
    fn activity(&self) -> Option<&str> {
        self.parts.bot?.activity()
    }
}

pub fn draw(
    mut screen: Screen,
    run: Res<ArenaRun>,
    brains: Res<Brains>,
    player: Single<PlayerParts>,
    medkits: Query<(&Transform, &Medkit)>,
    bots: Query<BotParts>,
) {
    let Some(mut canvas) = GridCanvas::new(&mut screen, &run.map.grid) else { return };
    let fraction = screen.step_fraction();
    let editor = &mut *screen.editor;

    let mut visible = Vec::new();
    for parts in bots.iter_many(&run.bots) {
        let at = parts.last.0.lerp(parts.transform.translation.xy(), fraction);
        if canvas.is_in_view(at, VIEW_MARGIN) {
            let colour = rgb(run.map.bots[parts.arena_bot.spec].colour);
            let is_selected = editor.selected() == Some(parts.entity);
            visible.push(VisibleBot { parts, at, colour, is_selected });
        }
    }
    let all_have_details = canvas.camera.scale() >= DETAILED_SCALE && visible.len() <= MAX_DETAILED;
    let has_details = |bot: &VisibleBot| all_have_details || bot.is_selected;

    canvas.ground();
    for bot in visible.iter().filter(|bot| has_details(bot) && !bot.parts.is_dead) {
        canvas.cone(bot.at, bot.parts.facing, bot.parts.sight, bot.colour);
        if let Some((walker, node)) = bot.parts.walker.zip(bot.activity()) {
            canvas.route(bot.at, walker, editor.node_colour(node));
        }
    }
    for (transform, medkit) in &medkits {
        paint_medkit(&canvas, transform.translation.xy(), medkit.is_stocked());
    }

    if let Some(shot) = player.player.last_shot {
        let age = run.clock.elapsed_secs() - shot.time;
        canvas.shot(shot.from, shot.to, age);
        if shot.has_missed && age < MISS_SECONDS {
            paint_miss(&canvas, shot.from, shot.to);
        }
    }
    let player_at = player.last.0.lerp(player.transform.translation.xy(), fraction);
    let player_body = canvas.body(player_at, player.walker.radius(), player.facing, TEXT);

    let is_a_crowd = visible.len() > MAX_BODIES;
    if is_a_crowd {
        let alive = visible.iter().filter(|bot| !bot.parts.is_dead);
        canvas.crowd(alive.map(|bot| (bot.at, dot_colour(bot, &brains, editor))));
    }
    let has_started = !run.clock.elapsed().is_zero();
    for bot in visible.iter().filter(|bot| !is_a_crowd || has_details(bot)) {
        paint_bot(&mut canvas, editor, bot, has_details(bot), has_started);
    }
    canvas.name_beside(player_body, "player");
}

/// In its brain's first node a bot keeps its own colour, so that any other node stands out in a crowd.
fn dot_colour(visible: &VisibleBot, brains: &Brains, editor: &mut Editor) -> Color32 {
    let is_in_first_node = |bot: &Bot| {
        let running = brains.get(bot.brain()).zip(bot.node());
        running.is_some_and(|(brain, node)| brain.nodes()[0].path() == node.path())
    };
    match visible.activity() {
        Some(node) if !visible.parts.bot.is_some_and(is_in_first_node) => editor.node_colour(node),
        _ => visible.colour.gamma_multiply(0.75),
    }
}

fn paint_bot(
    canvas: &mut GridCanvas,
    editor: &mut Editor,
    bot: &VisibleBot,
    has_details: bool,
    has_started: bool,
) {
    let parts = &bot.parts;
    let fill = if parts.is_dead { bot.colour.gamma_multiply(0.3) } else { bot.colour };
    let body = canvas.body(bot.at, parts.walker.map_or(DEAD_RADIUS, GridWalker::radius), parts.facing, fill);
    if bot.is_selected {
        canvas.selection_ring(body.expand(4.0));
    }
    if !has_details {
        if let Some(node) = bot.activity() {
            canvas.painter.circle_stroke(
                body.centre,
                body.radius,
                Stroke::new(1.0, editor.node_colour(node)),
            );
        }
        return;
    }

    let (tag, tag_colour) = match bot.activity() {
        Some(node) => (node, editor.node_colour(node)),
        None if !has_started => ("ready", FAINT),
        None if parts.is_dead => ("dead", FAINT),
        None => ("idle", FAINT),
    };
    let label = HealthLabel { name: parts.name, health: parts.health.0, colour: bot.colour };
    canvas.health_above(body.expand(7.0), label);
    canvas.tag_below(body.expand(7.0), tag, tag_colour);
}

/// Marks where a shot has met a wall. The words are on the shooter's side of it, so that they are on the map.
fn paint_miss(canvas: &GridCanvas, from: Vec2, to: Vec2) {
    let impact = canvas.camera.to_screen(to);
    let back = (canvas.camera.to_screen(from) - impact).normalized();
    for arm in [vec2(5.0, 5.0), vec2(5.0, -5.0)] {
        canvas.painter.line_segment([impact - arm, impact + arm], Stroke::new(2.0, TEXT));
    }
    let place = impact + back * vec2(46.0, 16.0);
    canvas.painter.text(place, Align2::CENTER_CENTER, "missed", FontId::proportional(14.0), TEXT);
}

fn paint_medkit(canvas: &GridCanvas, at: Vec2, is_stocked: bool) {
    let centre = canvas.camera.to_screen(at);
    let side = (0.8 * canvas.camera.scale()).max(3.0);
    let part = |width: f32, height: f32| Rect::from_center_size(centre, vec2(width, height) * side);
    let opacity = if is_stocked { 1.0 } else { 0.15 };
    canvas.painter.rect_filled(part(1.0, 1.0), side / 6.0, TEXT.gamma_multiply(opacity));
    for arm in [part(0.66, 0.22), part(0.22, 0.66)] {
        canvas.painter.rect_filled(arm, 0, MEDKIT_CROSS.gamma_multiply(opacity));
    }
}
