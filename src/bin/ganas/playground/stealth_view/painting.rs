//! Painting the lab.

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, Color32, FontId, Stroke, StrokeKind, vec2},
};
use ganas::prelude::*;

use crate::{
    games::{
        grid_game::LastPosition,
        roster::{Person, Roster},
        stealth::{
            BLAST_METRES, CombatState, Crate, CurrentLab, Downed, FUSE_SECONDS, HitPoints, INTRUDER,
            SAFE_PLACE_METRES, SOLDIER,
        },
    },
    playground::{
        Playground,
        camera::Camera,
        canvas::{Canvas, FAINT, OUTSIDE, SHOT, TEXT, share_of_step},
        free_ui,
    },
};

const GOOD: Color32 = Color32::from_rgb(110, 200, 255);
const BAD: Color32 = Color32::from_rgb(255, 150, 80);
const WOOD: Color32 = Color32::from_rgb(168, 140, 96);
const BENCH: Color32 = Color32::from_rgb(92, 112, 140);
/// Zoomed out further than this many points to a metre, only the selected person has details.
const DETAILED_SCALE: f32 = 6.0;
const BLAST_SECONDS: f32 = 0.6;

#[derive(QueryData)]
pub struct Figure {
    entity: Entity,
    name: &'static Name,
    person: &'static Person,
    transform: &'static Transform,
    last: &'static LastPosition,
    facing: &'static Facing,
    sight: &'static Sight,
    health: &'static HitPoints,
    bot: Option<&'static Bot>,
    walker: Option<&'static GridWalker>,
    is_down: Has<Downed>,
}

pub fn colour_of_effect(effect: f32) -> Color32 {
    if effect < 0.0 { BAD } else { GOOD }
}

fn colour_of(role: &str) -> Color32 {
    match role {
        INTRUDER => TEXT,
        SOLDIER => Color32::from_rgb(235, 80, 80),
        _ => Color32::from_rgb(70, 200, 170),
    }
}

pub fn draw(
    mut contexts: EguiContexts,
    (camera, roster, layout, fray): (Res<Camera>, Res<Roster>, Res<CurrentLab>, Res<CombatState>),
    (fixed, time, playground): (Res<Time<Fixed>>, Res<Time<Virtual>>, Res<Playground>),
    mut editor: ResMut<Editor>,
    (figures, crates): (Query<Figure>, Query<(&Transform, &Usable, &Crate)>),
) {
    let Some(ui) = free_ui(&mut contexts, &editor, "scene") else { return };
    let canvas = Canvas { painter: ui.painter_at(camera.area()), camera: &camera, grid: &roster.map.grid };
    let share = share_of_step(&fixed, &time, &playground);
    let now = roster.clock.elapsed_secs();
    let selected = editor.selected();
    let in_view = camera.area().expand(11.0 * camera.scale());
    let figures: Vec<(FigureItem, Vec2)> = (figures.iter_many(&roster.people))
        .map(|figure| (figure.last.0.lerp(figure.transform.translation.xy(), share), figure))
        .filter_map(|(at, figure)| in_view.contains(camera.to_screen(at)).then_some((figure, at)))
        .collect();
    let is_near = camera.scale() >= DETAILED_SCALE && figures.len() <= 40;
    let has_details = |figure: &FigureItem| is_near || selected == Some(figure.entity);

    canvas.ground();
    furniture(&canvas, &layout, camera.scale() >= DETAILED_SCALE);
    for (figure, at) in figures.iter().filter(|(figure, _)| has_details(figure) && !figure.is_down) {
        if figure.person.role != INTRUDER {
            canvas.cone(*at, figure.facing, figure.sight, colour_of(figure.person.role).gamma_multiply(0.8));
        }
        if let Some((walker, node)) =
            figure.walker.zip(figure.bot.and_then(Bot::activity)).filter(|_| selected == Some(figure.entity))
        {
            canvas.route(*at, walker, editor.node_colour(node));
        }
    }
    for (transform, usable, state) in crates.iter().filter(|_| camera.scale() >= DETAILED_SCALE) {
        let is_round = layout
            .0
            .crate_kinds
            .keys()
            .position(|kind| kind == usable.kind())
            .is_some_and(|position| position % 2 == 0);
        paint_crate(
            &canvas,
            transform.translation.xy(),
            is_round,
            state.opened.map(|opened| (now - opened.time, opened.health_change)),
        );
    }
    let mut labelled = Vec::new();
    for (figure, at) in &figures {
        let colour = colour_of(figure.person.role);
        let (centre, radius) = canvas.body(
            *at,
            0.42,
            figure.facing,
            colour.gamma_multiply(if figure.is_down { 0.3 } else { 1.0 }),
        );
        if selected == Some(figure.entity) {
            canvas.painter.circle_stroke(centre, radius + 3.0, Stroke::new(1.5, TEXT));
        }
        let is_a_companion = figure.person.role == INTRUDER && figure.name.as_str() != "player";
        if has_details(figure) && (!is_a_companion || selected == Some(figure.entity)) {
            let activity = figure.bot.and_then(Bot::activity);
            let node =
                activity.map(|node| (node.rsplit('/').next().unwrap_or_default(), editor.node_colour(node)));
            let otherwise = if figure.is_down {
                "dead"
            } else if figure.bot.is_none() {
                "you"
            } else {
                "idle"
            };
            canvas.labels(
                (centre, radius + 4.0),
                (figure.name, figure.health.0),
                colour,
                node.unwrap_or((otherwise, FAINT)),
                &mut labelled,
            );
        }
    }
    weapons(&canvas, &fray, now);
}

fn furniture(canvas: &Canvas, layout: &CurrentLab, is_near: bool) {
    let painter = &canvas.painter;
    let scale = canvas.camera.scale();
    let mark = |at: [f32; 2], word: &str, colour: Color32| {
        let centre = canvas.camera.to_screen(at.into());
        let radius = (0.75 * SAFE_PLACE_METRES * scale).max(14.0);
        painter.circle(centre, radius, colour.gamma_multiply(0.15), Stroke::new(1.0, colour));
        painter.text(centre, Align2::CENTER_CENTER, word, FontId::proportional(12.0), colour);
    };
    mark(layout.0.goal, "goal", SHOT);
    if is_near {
        layout.0.safe_places.iter().for_each(|at| mark(*at, "safe", FAINT));
        for at in &layout.0.benches {
            painter.rect_filled(
                egui::Rect::from_center_size(canvas.camera.to_screen((*at).into()), vec2(1.6, 0.7) * scale),
                2,
                BENCH,
            );
        }
    }
}

/// Kinds differ only in shape. An opened one says for a moment what it did.
fn paint_crate(canvas: &Canvas, at: Vec2, is_round: bool, opened: Option<(f32, f32)>) {
    let centre = canvas.camera.to_screen(at);
    let side = 0.85 * canvas.camera.scale();
    let area = egui::Rect::from_center_size(centre, vec2(side, side));
    let rounding = if is_round { side / 2.0 } else { 0.0 };
    let fill = if opened.is_some() { Color32::TRANSPARENT } else { WOOD };
    canvas.painter.rect(area, rounding, fill, Stroke::new(1.0, WOOD), StrokeKind::Inside);
    if let Some((age, effect)) = opened.filter(|(age, _)| *age < 2.5) {
        let place = centre + vec2(side, -8.0 * age);
        canvas.painter.text(
            place,
            Align2::LEFT_CENTER,
            format!("{effect:+}"),
            FontId::proportional(15.0),
            colour_of_effect(effect),
        );
    }
}

fn weapons(canvas: &Canvas, fray: &CombatState, now: f32) {
    let blast_radius = BLAST_METRES * canvas.camera.scale();
    fray.shots.iter().for_each(|shot| canvas.shot(shot.from, shot.to, now - shot.since));
    for grenade in &fray.grenades {
        let at = grenade.from.lerp(grenade.to, ((now - grenade.since) / FUSE_SECONDS).min(1.0));
        canvas.painter.circle(canvas.camera.to_screen(at), 4.0, BAD, Stroke::new(1.0, OUTSIDE));
        canvas.painter.circle_stroke(
            canvas.camera.to_screen(grenade.to),
            blast_radius,
            Stroke::new(1.0, BAD),
        );
    }
    for blast in &fray.blasts {
        let left = (1.0 - (now - blast.since) / BLAST_SECONDS).max(0.0);
        canvas.painter.circle_filled(
            canvas.camera.to_screen(blast.to),
            blast_radius,
            BAD.gamma_multiply(0.7 * left),
        );
    }
}
