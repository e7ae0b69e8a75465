//! The ghosts' paths, drawn over the game.

use bevy::prelude::{Entity, GlobalTransform, Vec2, Vec3, World};
use bevy_camera::{Camera, RenderTarget};
use bevy_egui::egui::{
    Align2, Color32, Id, LayerId, Order, Painter, Pos2, Rect, Shape, Stroke, Ui, pos2, vec2,
};
use bevy_window::WindowRef;

use super::{EDITED_LABEL, SAVED_LABEL, describe_delay, only_in};
use crate::{
    editor::{
        Editor,
        widgets::style::{self, Palette},
    },
    rewind::{Ghost, GhostPath},
    text::t,
};

/// Gives the point on the screen of a position in the world.
pub(crate) type Projection = fn(&World, Vec3) -> Option<Vec2>;

/// More paths than this would hide the game.
const MAX_BOTS: usize = 4;
/// The points of the screen between two dots of a path.
const DOT_SPACING: f32 = 7.0;
const END_RADIUS: f32 = 6.0;

pub(crate) fn paint_in_world(ui: &Ui, world: &mut World, editor: &mut Editor, area: Rect) {
    let Some(ghosts) = editor.panels.ghosts.all() else { return };
    let selected: Option<Entity> = editor.selected();
    let own = editor.panels.ghosts.of(selected);
    let is_own = |ghost: &Ghost| own.is_some_and(|own| own.id == ghost.id);
    let mut others: Vec<&Ghost> =
        ghosts.iter().filter(|ghost| ghost.first_difference().is_some() && !is_own(ghost)).collect();
    others.sort_by_key(|ghost| ghost.first_difference());
    others.truncate(MAX_BOTS - 1);

    let camera = game_camera(world);
    let pixels_per_point = ui.ctx().pixels_per_point();
    let by_camera = |position: Vec3| {
        let (camera, transform) = camera.as_ref()?;
        let logical = camera.world_to_viewport(transform, position).ok()?;
        Some(logical * camera.target_scaling_factor()? / pixels_per_point)
    };
    let project = |position: Vec3| {
        let point =
            editor.projection.map_or_else(|| by_camera(position), |project| project(world, position))?;
        Some(pos2(point.x, point.y))
    };

    let layer = LayerId::new(Order::Background, Id::new("ganas ghosts"));
    let mut canvas = Canvas {
        painter: Painter::new(ui.ctx().clone(), layer, area),
        project: &project,
        palette: &mut editor.palette,
        labels: Vec::new(),
    };
    for ghost in &others {
        canvas.paint_paths(ghost, 0.5);
    }
    if let Some(own) = own {
        canvas.paint_paths(own, 1.0);
    }
    let explained = own.filter(|own| own.first_difference().is_some()).or(others.first().copied());
    if let Some(ghost) = explained {
        canvas.explain(ghost);
    }
}

/// The first camera that draws in the main window. Later ones draw over it, as for a game's own interface.
fn game_camera(world: &mut World) -> Option<(Camera, GlobalTransform)> {
    let mut cameras = world.query::<(&Camera, &GlobalTransform, &RenderTarget)>();
    let in_window = cameras.iter(world).filter(|(camera, _, target)| {
        camera.is_active && matches!(target, RenderTarget::Window(WindowRef::Primary))
    });
    let (camera, transform, _) = in_window.min_by_key(|(camera, ..)| camera.order)?;
    Some((camera.clone(), *transform))
}

struct Canvas<'a> {
    painter: Painter,
    project: &'a dyn Fn(Vec3) -> Option<Pos2>,
    palette: &'a mut Palette,
    /// Where the labels are that have been painted.
    labels: Vec<Rect>,
}

impl Canvas<'_> {
    fn point(&self, path: &GhostPath, step: usize) -> Option<Pos2> {
        (self.project)(path.position(step)?)
    }

    fn end(&self, path: &GhostPath) -> Option<Pos2> {
        (0..path.steps()).rev().find_map(|step| self.point(path, step))
    }

    fn colour(&mut self, path: &GhostPath, step: usize) -> Color32 {
        path.activity(step).map_or(style::FAINT, |activity| self.palette.colour(activity))
    }

    fn paint_paths(&mut self, ghost: &Ghost, opacity: f32) {
        self.paint_line(ghost.saved(), opacity);
        self.paint_dots(ghost.edited(), opacity);
    }

    fn paint_line(&self, path: &GhostPath, opacity: f32) {
        let stroke = Stroke::new(2.0, style::FAINT.gamma_multiply(opacity));
        let points: Vec<Option<Pos2>> = (0..path.steps()).map(|step| self.point(path, step)).collect();
        for unbroken in points.split(Option::is_none) {
            let mut line: Vec<Pos2> = unbroken.iter().flatten().copied().collect();
            line.dedup_by(|next, last| next.distance(*last) < 2.0);
            self.painter.add(Shape::line(line, stroke));
        }
        if let Some(end) = self.end(path) {
            self.painter.circle_stroke(end, END_RADIUS, stroke);
        }
    }

    fn paint_dots(&mut self, path: &GhostPath, opacity: f32) {
        let outline = Stroke::new(1.0, style::WELL.gamma_multiply(opacity));
        let mut last_dot: Option<Pos2> = None;
        for step in 1..path.steps() {
            let Some(point) = self.point(path, step) else { continue };
            let colour = self.colour(path, step).gamma_multiply(opacity);
            if step + 1 == path.steps() {
                self.painter.circle(point, END_RADIUS, colour, outline);
            } else if last_dot.is_none_or(|last| last.distance(point) >= DOT_SPACING) {
                self.painter.circle(point, 2.6, colour, outline);
                last_dot = Some(point);
            }
        }
    }

    /// Marks where the two paths part, and names each at its end.
    fn explain(&mut self, ghost: &Ghost) {
        let edited = ghost.edited();
        if let Some(step) = ghost.first_difference()
            && let Some(point) = self.point(edited, step)
        {
            self.painter.circle_stroke(point, 9.0, Stroke::new(2.0, style::ATTENTION));
            let what = match ghost.decides_otherwise() {
                true => only_in(&edited.activities(step), &ghost.saved().activities(step)),
                false => t("another way").to_owned(),
            };
            self.label(point, format!("{what} {}", describe_delay(edited, step)), style::ATTENTION);
        }
        if let Some(end) = self.end(edited) {
            self.label(end, t(EDITED_LABEL).to_owned(), style::TEXT);
        }
        if let Some(end) = self.end(ghost.saved()) {
            self.label(end, t(SAVED_LABEL).to_owned(), style::FAINT);
        }
    }

    /// Writes a label beside a point, where it is in sight and covers no other.
    fn label(&mut self, point: Pos2, text: String, colour: Color32) {
        let text = self.painter.layout_no_wrap(text, style::small(), colour);
        let size = text.size() + vec2(8.0, 2.0);
        let places = [-size.y, size.y, 0.0].into_iter().flat_map(|down| {
            let right = Align2::LEFT_CENTER.anchor_size(point + vec2(12.0, down), size);
            [right, Align2::RIGHT_CENTER.anchor_size(point + vec2(-12.0, down), size)]
        });
        let is_free = |place: &Rect| {
            self.painter.clip_rect().contains_rect(*place)
                && !self.labels.iter().any(|other| other.intersects(*place))
        };
        let Some(place) = places.into_iter().find(is_free) else { return };
        self.painter.rect_filled(place, 3, style::WELL.gamma_multiply(0.9));
        self.painter.galley(place.center() - text.size() / 2.0, text, colour);
        self.labels.push(place);
    }
}
