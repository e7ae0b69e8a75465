//! Painting the lab.

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_egui::egui::{Align2, Color32, FontId, Rect, Stroke, StrokeKind, vec2};
use ganas::prelude::*;

use crate::{
    games::{
        grid_game::{LastPosition, Point},
        roster::{Person, Roster},
        stealth::{
            BLAST_METRES, CombatState, Crate, CurrentLab, Downed, FUSE_SECONDS, HitPoints, INTRUDER,
            LabConfig, SAFE_PLACE_METRES, SOLDIER,
        },
    },
    playground::{
        Screen,
        canvas::{BACKGROUND, FAINT, GridCanvas, HealthLabel, SHOT, TEXT},
    },
};

const HELPFUL: Color32 = Color32::from_rgb(110, 200, 255);
const HARMFUL: Color32 = Color32::from_rgb(255, 150, 80);
const WOOD: Color32 = Color32::from_rgb(168, 140, 96);
const BENCH: Color32 = Color32::from_rgb(92, 112, 140);
/// Zoomed out further than this many points to a metre, only the selected person has details.
const DETAILED_SCALE: f32 = 6.0;
/// With more people in view, only the selected one has details.
const MAX_DETAILED: usize = 40;
/// A person this many metres off screen is still painted, since the cone of sight may show.
const VIEW_MARGIN: f32 = 11.0;
const BODY_RADIUS: f32 = 0.42;
const BLAST_SECONDS: f32 = 0.6;
/// An opened crate says for this long what it did.
const EFFECT_SECONDS: f32 = 2.5;

#[derive(QueryData)]
pub struct PersonParts {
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
    is_downed: Has<Downed>,
}

/// A person who is in view.
struct VisiblePerson<'w, 's> {
    parts: PersonPartsItem<'w, 's>,
    at: Vec2,
    is_selected: bool,
}

pub fn colour_of_effect(effect: f32) -> Color32 {
    if effect < 0.0 { HARMFUL } else { HELPFUL }
}

fn colour_of_role(role: &str) -> Color32 {
    match role {
        INTRUDER => TEXT,
        SOLDIER => Color32::from_rgb(235, 80, 80),
        _ => Color32::from_rgb(70, 200, 170),
    }
}

pub fn draw(
    mut screen: Screen,
    roster: Res<Roster>,
    lab: Res<CurrentLab>,
    combat: Res<CombatState>,
    people: Query<PersonParts>,
    crates: Query<(&Transform, &Usable, &Crate)>,
) {
    let Some(mut canvas) = GridCanvas::new(&mut screen, &roster.map.grid) else { return };
    let fraction = screen.step_fraction();
    let editor = &mut *screen.editor;
    let lab = &lab.0;
    let now = roster.clock.elapsed_secs();

    let mut visible = Vec::new();
    for parts in people.iter_many(&roster.people) {
        let at = parts.last.0.lerp(parts.transform.translation.xy(), fraction);
        if canvas.is_in_view(at, VIEW_MARGIN) {
            let is_selected = editor.selected() == Some(parts.entity);
            visible.push(VisiblePerson { parts, at, is_selected });
        }
    }
    let is_near = canvas.camera.scale() >= DETAILED_SCALE;
    let all_have_details = is_near && visible.len() <= MAX_DETAILED;
    let has_details = |person: &VisiblePerson| all_have_details || person.is_selected;

    canvas.ground();
    paint_place(&canvas, lab.goal, "goal", SHOT);
    if is_near {
        paint_furniture(&canvas, lab);
    }
    for person in visible.iter().filter(|person| has_details(person) && !person.parts.is_downed) {
        paint_sight_and_route(&canvas, editor, person);
    }
    if is_near {
        for (transform, usable, state) in &crates {
            // Kinds of crate differ only in shape.
            let kind = lab.crate_kinds.keys().position(|kind| kind == usable.kind());
            let is_round = kind.is_some_and(|index| index % 2 == 0);
            paint_crate(&canvas, transform.translation.xy(), is_round, state, now);
        }
    }
    for person in &visible {
        paint_person(&mut canvas, editor, person, has_details(person));
    }
    paint_weapons(&canvas, &combat, now);
}

fn paint_sight_and_route(canvas: &GridCanvas, editor: &mut Editor, person: &VisiblePerson) {
    let parts = &person.parts;
    if parts.person.role != INTRUDER {
        let colour = colour_of_role(parts.person.role).gamma_multiply(0.8);
        canvas.cone(person.at, parts.facing, parts.sight, colour);
    }
    if person.is_selected
        && let Some(walker) = parts.walker
        && let Some(node) = parts.bot.and_then(Bot::activity)
    {
        canvas.route(person.at, walker, editor.node_colour(node));
    }
}

fn paint_person(canvas: &mut GridCanvas, editor: &mut Editor, person: &VisiblePerson, has_details: bool) {
    let parts = &person.parts;
    let colour = colour_of_role(parts.person.role);
    let fill = if parts.is_downed { colour.gamma_multiply(0.3) } else { colour };
    let body = canvas.body(person.at, BODY_RADIUS, parts.facing, fill);
    if person.is_selected {
        canvas.selection_ring(body.expand(3.0));
    }
    let is_a_companion = parts.person.role == INTRUDER && parts.name.as_str() != "player";
    if !has_details || is_a_companion && !person.is_selected {
        return;
    }

    let (tag, tag_colour) = match parts.bot.and_then(Bot::activity) {
        Some(node) => (node.rsplit('/').next().unwrap_or_default(), editor.node_colour(node)),
        None if parts.is_downed => ("dead", FAINT),
        None if parts.bot.is_none() => ("you", FAINT),
        None => ("idle", FAINT),
    };
    canvas.health_above(body.expand(4.0), HealthLabel { name: parts.name, health: parts.health.0, colour });
    canvas.tag_below(body.expand(4.0), tag, tag_colour);
}

/// Marks the goal or a safe place.
fn paint_place(canvas: &GridCanvas, at: Point, name: &str, colour: Color32) {
    let centre = canvas.camera.to_screen(at.into());
    let radius = (0.75 * SAFE_PLACE_METRES * canvas.camera.scale()).max(14.0);
    canvas.painter.circle(centre, radius, colour.gamma_multiply(0.15), Stroke::new(1.0, colour));
    canvas.painter.text(centre, Align2::CENTER_CENTER, name, FontId::proportional(12.0), colour);
}

fn paint_furniture(canvas: &GridCanvas, lab: &LabConfig) {
    for &at in &lab.safe_places {
        paint_place(canvas, at, "safe", FAINT);
    }
    let bench_size = vec2(1.6, 0.7) * canvas.camera.scale();
    for &at in &lab.benches {
        let bench = Rect::from_center_size(canvas.camera.to_screen(at.into()), bench_size);
        canvas.painter.rect_filled(bench, 2, BENCH);
    }
}

fn paint_crate(canvas: &GridCanvas, at: Vec2, is_round: bool, state: &Crate, now: f32) {
    let centre = canvas.camera.to_screen(at);
    let side = 0.85 * canvas.camera.scale();
    let area = Rect::from_center_size(centre, vec2(side, side));
    let rounding = if is_round { side / 2.0 } else { 0.0 };
    let fill = if state.opened.is_some() { Color32::TRANSPARENT } else { WOOD };
    canvas.painter.rect(area, rounding, fill, Stroke::new(1.0, WOOD), StrokeKind::Inside);

    let Some(opened) = state.opened else { return };
    let age = now - opened.time;
    if age < EFFECT_SECONDS {
        let place = centre + vec2(side, -8.0 * age);
        let text = format!("{:+}", opened.health_change);
        let colour = colour_of_effect(opened.health_change);
        canvas.painter.text(place, Align2::LEFT_CENTER, text, FontId::proportional(15.0), colour);
    }
}

fn paint_weapons(canvas: &GridCanvas, combat: &CombatState, now: f32) {
    let camera = canvas.camera;
    let blast_radius = BLAST_METRES * camera.scale();
    for shot in &combat.shots {
        canvas.shot(shot.from, shot.to, now - shot.since);
    }
    for grenade in &combat.grenades {
        let flown = ((now - grenade.since) / FUSE_SECONDS).min(1.0);
        let at = grenade.from.lerp(grenade.to, flown);
        canvas.painter.circle(camera.to_screen(at), 4.0, HARMFUL, Stroke::new(1.0, BACKGROUND));
        canvas.painter.circle_stroke(camera.to_screen(grenade.to), blast_radius, Stroke::new(1.0, HARMFUL));
    }
    for blast in &combat.blasts {
        let opacity = 0.7 * (1.0 - (now - blast.since) / BLAST_SECONDS).max(0.0);
        canvas.painter.circle_filled(
            camera.to_screen(blast.to),
            blast_radius,
            HARMFUL.gamma_multiply(opacity),
        );
    }
}
