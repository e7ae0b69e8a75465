//! Painting the fields, each with its contender's name and points above it.

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_egui::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};
use ganas::prelude::*;

use super::parting::Parting;
use crate::{
    games::trials::{
        Corner, FIELD_SPACING, TrialRun,
        field::{FULL_HEALTH, Field, HARMFUL_STORM, LEVERS, MINE, SHELTER, SIZE},
        inputs::coin_of,
    },
    playground::{
        BROKEN_BRAIN, MapCamera, Screen,
        canvas::{BACKGROUND, FAINT, FLOOR, TEXT, rgb},
    },
};

/// The room above the fields and under them, in metres.
const HEADER: f32 = 1.8;
const FOOTER: f32 = 1.8;
const BOT_RADIUS: f32 = 0.5;

const BOT_COLOURS: [Color32; 3] =
    [Color32::from_rgb(70, 200, 110), Color32::from_rgb(235, 110, 95), Color32::from_rgb(160, 150, 255)];
const GOLD: Color32 = Color32::from_rgb(240, 200, 80);
const STONE: Color32 = Color32::from_rgb(78, 87, 105);
const STORM: Color32 = Color32::from_rgb(86, 180, 233);
const MEDKIT_CROSS: Color32 = Color32::from_rgb(220, 50, 50);
const KEYS: [&str; 3] = ["Click a field to see that bot's reasons", "P pauses", "R restarts"];

pub fn map_size(fields: usize) -> Vec2 {
    Vec2::new(FIELD_SPACING * (fields - 1) as f32 + SIZE, HEADER + SIZE + FOOTER)
}

pub fn to_map(position: Vec2) -> Vec2 {
    position + Vec2::Y * HEADER
}

#[derive(QueryData)]
pub struct Contestant {
    entity: Entity,
    name: &'static Name,
    bot: &'static Bot,
    field: &'static Field,
    corner: &'static Corner,
}

pub fn draw(
    mut screen: Screen,
    run: Res<TrialRun>,
    parting: Res<Parting>,
    brains: Res<Brains>,
    bots: Query<Contestant>,
) {
    let Some(painter) = screen.map_painter() else { return };
    painter.rect_filled(painter.clip_rect(), 0, BACKGROUND);
    for (index, one) in bots.iter_many(&run.bots).enumerate() {
        let colour = run.map.contenders[index].colour.map_or(BOT_COLOURS[index % BOT_COLOURS.len()], rgb);
        let canvas =
            FieldCanvas { painter: &painter, camera: *screen.camera, corner: one.corner.0, field: one.field };
        canvas.ground(screen.editor.selected() == Some(one.entity));
        canvas.header(one.name, colour);
        canvas.fixtures();
        canvas.pickups();
        canvas.meters(colour);
        let tag =
            one.bot.activity().map(|node| (with_layers(node, one.bot), screen.editor.node_colour(node)));
        canvas.bot(one.bot.target(), colour, tag);
    }

    let is_broken = run.brains.iter().any(|brain| brains.state(brain) == LinkState::Broken);
    let change = bots.iter().find_map(|one| one.field.change).map(|change| {
        format!(
            "The world has changed: speed ×{:.1}, mine ×{:.1}, wounds ×{:.1}, coins ×{:.1}.",
            change.speed, change.mine, change.wounds, change.coins
        )
    });
    let news = parting.text_at(run.clock.elapsed()).or(change.as_deref());
    screen.show_caption(if is_broken { BROKEN_BRAIN } else { news.unwrap_or(&run.map.about) }, &KEYS);
}

/// Such as "collect + bandage".
fn with_layers(activity: &str, bot: &Bot) -> String {
    let later_layers = bot.nodes().skip(1).map(|node| node.path());
    [activity].into_iter().chain(later_layers).collect::<Vec<_>>().join(" + ")
}

struct FieldCanvas<'a> {
    painter: &'a Painter,
    camera: MapCamera,
    corner: Vec2,
    field: &'a Field,
}

impl FieldCanvas<'_> {
    fn point(&self, at: Vec2) -> Pos2 {
        self.camera.to_screen(to_map(self.corner + at))
    }

    fn points(&self, metres: f32) -> f32 {
        metres * self.camera.scale()
    }

    fn square(&self, at: Vec2, side: f32) -> Rect {
        Rect::from_center_size(self.point(at), vec2(1.0, 1.0) * self.points(side))
    }

    fn write(&self, at: Pos2, anchor: Align2, text: &str, size: f32, colour: Color32) {
        self.painter.text(at, anchor, text, FontId::proportional(size), colour);
    }

    fn ground(&self, is_selected: bool) {
        let area = self.square(Vec2::splat(SIZE / 2.0), SIZE);
        self.painter.rect_filled(area, 4, FLOOR);
        if self.field.storm > HARMFUL_STORM {
            self.painter.rect_filled(area, 4, STORM.gamma_multiply(0.25));
        }
        if is_selected {
            self.painter.rect_stroke(area, 4, Stroke::new(1.5, TEXT), StrokeKind::Inside);
        }
    }

    fn header(&self, name: &str, colour: Color32) {
        let lift = vec2(0.0, -3.0);
        let points = format!("points: {:.0}", self.field.points);
        self.write(self.point(Vec2::ZERO) + lift, Align2::LEFT_BOTTOM, name, 16.0, colour);
        self.write(self.point(Vec2::X * SIZE) + lift, Align2::RIGHT_BOTTOM, &points, 16.0, TEXT);
    }

    fn fixtures(&self) {
        let rules = self.field.rules;
        if rules.mine > 0.0 {
            self.building(MINE, "mine");
        }
        if rules.storms.is_some() {
            self.building(SHELTER, "shelter");
        }
        for (index, lever) in LEVERS.into_iter().enumerate().filter(|_| rules.levers > 0.0) {
            let is_pulled = index < self.field.levers_pulled;
            self.painter.rect_filled(self.square(lever, 1.6), 3, if is_pulled { GOLD } else { STONE });
            let ink = if is_pulled { Color32::BLACK } else { TEXT };
            self.write(self.point(lever), Align2::CENTER_CENTER, &(index + 1).to_string(), 13.0, ink);
        }
    }

    fn building(&self, at: Vec2, name: &str) {
        let area = self.square(at, 1.8);
        self.painter.rect_filled(area, 3, STONE);
        self.write(area.right_center() + vec2(4.0, 0.0), Align2::LEFT_CENTER, name, 12.0, FAINT);
    }

    fn pickups(&self) {
        for coin in &self.field.coins {
            let fading = (coin.seconds_left / 2.0).clamp(0.3, 1.0);
            let radius = self.points(0.3 + 0.14 * coin.worth.sqrt()).max(5.5);
            self.painter.circle_filled(self.point(coin.at), radius, GOLD.gamma_multiply(fading));
            self.write(
                self.point(coin.at),
                Align2::CENTER_CENTER,
                &format!("{:.0}", coin.worth),
                10.0,
                Color32::BLACK,
            );
        }
        if self.field.rules.wounds.is_some() {
            let kit = self.square(self.field.medkit, 1.0);
            self.painter.rect_filled(kit, 2, TEXT);
            for arm in [vec2(0.7, 0.24), vec2(0.24, 0.7)] {
                self.painter.rect_filled(
                    Rect::from_center_size(kit.center(), arm * kit.width()),
                    0,
                    MEDKIT_CROSS,
                );
            }
        }
    }

    /// Under the field are the bot's health, and the storm with a mark where the gauge reads.
    fn meters(&self, colour: Color32) {
        let rules = self.field.rules;
        let count = usize::from(rules.wounds.is_some()) + usize::from(rules.storms.is_some());
        let width = SIZE / count.max(1) as f32;
        if rules.wounds.is_some() {
            self.meter(
                0.0,
                width,
                &format!("health {:.0}", self.field.health),
                self.field.health / FULL_HEALTH,
                colour,
            );
        }
        if rules.storms.is_some() {
            let label = format!("gauge {:.0}", self.field.gauge);
            let bar = self.meter(SIZE - width, width, &label, self.field.storm / 100.0, STORM);
            let mark = |level: f32, stroke: Stroke| {
                let x = bar.lerp_inside([(level / 100.0).clamp(0.0, 1.0), 0.0]).x;
                self.painter.vline(x, bar.y_range().expand(3.0), stroke);
            };
            mark(HARMFUL_STORM, Stroke::new(1.0, MEDKIT_CROSS));
            mark(self.field.gauge, Stroke::new(2.0, TEXT));
        }
    }

    /// Returns the area of the bar.
    fn meter(&self, left: f32, width: f32, label: &str, share: f32, colour: Color32) -> Rect {
        const LABEL_POINTS: f32 = 66.0;
        let start = self.point(Vec2::new(left, SIZE)) + vec2(0.0, 11.0);
        self.write(start, Align2::LEFT_CENTER, label, 12.0, TEXT);
        let size = vec2((self.points(width) - LABEL_POINTS - 4.0).max(0.0), 6.0);
        let bar = Rect::from_min_size(start + vec2(LABEL_POINTS, -3.0), size);
        self.painter.rect_filled(bar, 2, FLOOR);
        self.painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * share), 2, colour);
        bar
    }

    /// `tag` is the bot's node, with that node's colour in the editor.
    fn bot(&self, target: Option<Target>, colour: Color32, tag: Option<(String, Color32)>) {
        let centre = self.point(self.field.at);
        let radius = self.points(BOT_RADIUS).max(4.0);
        if let Some(coin) = target.and_then(|target| coin_of(self.field, target)) {
            let line = [self.point(coin.at), centre];
            self.painter.extend(Shape::dashed_line(&line, Stroke::new(1.5, colour), 5.0, 5.0));
        }
        let outline = if self.field.is_caught_in_storm() { MEDKIT_CROSS } else { BACKGROUND };
        self.painter.circle(centre, radius, colour, Stroke::new(2.0, outline));

        let Some((node, fill)) = tag else { return };
        let text = self.painter.layout_no_wrap(node, FontId::proportional(12.0), Color32::BLACK);
        let place = Align2::CENTER_BOTTOM.anchor_size(centre - vec2(0.0, radius + 4.0), text.size());
        self.painter.rect_filled(place.expand2(vec2(4.0, 1.0)), 4, fill);
        self.painter.galley(place.min, text, Color32::BLACK);
    }
}
