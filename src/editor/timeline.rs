//! A strip for each bot, coloured by the nodes that it has run.

use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Sense, Ui, pos2, vec2};

use super::{Editor, style, view::name_of};
use crate::plugin::{Bot, LastTick};

const SPAN: Duration = Duration::from_secs(40);
const MAX_STRIPS: usize = 3;
const STRIP_HEIGHT: f32 = 16.0;
const NAME_WIDTH: f32 = 72.0;

#[derive(Default)]
pub(super) struct Timeline(HashMap<Entity, VecDeque<Stretch>>);

struct Stretch {
    node: String,
    from: Duration,
    to: Duration,
}

pub(super) fn record(
    time: Res<Time>,
    bots: Query<(Entity, &Bot)>,
    entities: Query<()>,
    mut editor: ResMut<Editor>,
) {
    let (now, strips) = (time.elapsed(), &mut editor.timeline.0);
    for (entity, node) in bots.iter().filter_map(|(entity, bot)| Some((entity, bot.activity()?))) {
        let strip = strips.entry(entity).or_default();
        let from = now.saturating_sub(time.delta());
        match strip.back_mut() {
            Some(last) if last.node == node && last.to >= from => last.to = now,
            _ => strip.push_back(Stretch { node: node.to_owned(), from, to: now }),
        }
    }
    strips.retain(|entity, strip| {
        while strip.pop_front_if(|first| first.to + SPAN < now).is_some() {}
        !strip.is_empty() && entities.contains(*entity)
    });
}

pub(super) fn show(ui: &mut Ui, world: &World, editor: &mut Editor, bots: &[(Entity, String)]) {
    let now = world.resource::<LastTick>().0;
    // A bot that has stopped being one for a while, as by dying, keeps its strip.
    let mut shown: Vec<Entity> = bots.iter().map(|(bot, _)| *bot).take(MAX_STRIPS).collect();
    shown.extend(
        editor
            .timeline
            .0
            .keys()
            .filter(|bot| world.get::<Bot>(**bot).is_none() && world.get_entity(**bot).is_ok()),
    );
    shown.sort_by_cached_key(|bot| name_of(world, *bot));
    shown.truncate(MAX_STRIPS);
    if let Some((selected, last)) = editor.selected().filter(|bot| !shown.contains(bot)).zip(shown.last_mut())
    {
        *last = selected;
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    for (position, bot) in shown.into_iter().enumerate() {
        let (row, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), STRIP_HEIGHT), Sense::click());
        let (name, strip) = row.split_left_right_at_x(row.left() + NAME_WIDTH);
        let colour = if editor.selected() == Some(bot) { style::TEXT } else { style::FAINT };
        ui.painter_at(name).text(
            name.left_center(),
            Align2::LEFT_CENTER,
            name_of(world, bot),
            style::small(),
            colour,
        );
        let painter = ui.painter_at(strip);
        painter.rect_filled(strip, 2, style::WELL);
        if position == 0 {
            let title = format!("timeline of the last {} s", SPAN.as_secs());
            painter.text(
                strip.left_center() + vec2(4.0, 0.0),
                Align2::LEFT_CENTER,
                title,
                style::small(),
                style::FAINT,
            );
        }
        let x = |time: Duration| {
            strip.right() - strip.width() * now.saturating_sub(time).div_duration_f32(SPAN).min(1.0)
        };
        for stretch in editor.timeline.0.get(&bot).into_iter().flatten() {
            let area = egui::Rect::from_min_max(
                pos2(x(stretch.from), strip.top()),
                pos2(x(stretch.to), strip.bottom()),
            );
            painter.rect_filled(area, 0, editor.palette.colour(&stretch.node));
            let label = painter.layout_no_wrap(stretch.node.clone(), style::small(), style::WELL);
            if label.size().x + 4.0 < area.width() {
                painter.galley(area.center() - label.size() / 2.0, label, style::WELL);
            }
            if ui.rect_contains_pointer(area) {
                response.clone().on_hover_text_at_pointer(format!(
                    "{}, {:.1} s",
                    stretch.node,
                    (stretch.to - stretch.from).as_secs_f32()
                ));
            }
        }
        if response.clicked() {
            editor.select(bot);
        }
    }
}
