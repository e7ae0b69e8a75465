//! The timeline: a strip for each of a few bots, coloured by node, and the controls that move along it.

pub(crate) mod changed_decisions;
pub(crate) mod recordings;

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::{
    self, Align, Align2, Button, Label, Layout, Painter, RichText, Sense, Stroke, Ui, WidgetType, pos2, vec2,
};

use self::changed_decisions::Review;
use super::view::View;
use crate::{
    brain::Brain,
    editor::{
        Editor,
        widgets::{
            self,
            style::{self, Palette},
        },
    },
    plugin::{Moment, SPAN, Track},
};

const MAX_STRIPS: usize = 3;
const STRIP_HEIGHT: f32 = 18.0;
const MARK_HEIGHT: f32 = 5.0;
/// The least and the most.
const NAME_WIDTH: [f32; 2] = [72.0, 140.0];
/// A young history is stretched, but no further than this.
const SHORTEST_SPAN: Duration = Duration::from_secs(20);

/// Where each time is on a strip.
struct Axis {
    area: egui::Rect,
    now: Duration,
    span: Duration,
}

impl Axis {
    fn x(&self, time: Duration) -> f32 {
        self.area.right()
            - self.area.width() * self.now.saturating_sub(time).div_duration_f32(self.span).min(1.0)
    }

    fn time(&self, x: f32) -> Duration {
        self.now.saturating_sub(
            self.span.mul_f32(((self.area.right() - x) / self.area.width().max(1.0)).clamp(0.0, 1.0)),
        )
    }

    /// At least wide enough to see.
    fn stretch(&self, from: Duration, until: Duration) -> egui::Rect {
        egui::Rect::from_x_y_ranges(self.x(from) - 0.5..=self.x(until) + 0.75, self.area.y_range())
    }
}

/// The first few bots, with the selected one among them.
fn shown_bots(editor: &Editor, bots: &[(Entity, String)]) -> Vec<(Entity, String)> {
    let mut shown: Vec<_> = bots.iter().take(MAX_STRIPS).cloned().collect();
    let selected = bots.iter().skip(MAX_STRIPS).find(|(bot, _)| Some(*bot) == editor.selection.bot);
    shown.last_mut().into_iter().zip(selected).for_each(|(last, selected)| last.clone_from(selected));
    shown
}

pub(crate) fn show(
    ui: &mut Ui,
    world: &mut World,
    editor: &mut Editor,
    bots: &[(Entity, String)],
    view: Option<&View>,
) {
    let shown = shown_bots(editor, bots);
    let entities: Vec<Entity> = shown.iter().map(|(bot, _)| *bot).collect();
    editor.hindsight.keep_only(&entities);
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.horizontal(|ui| {
        transport(ui, world, editor, view);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            recordings::menu(ui, world, editor, &entities);
            view.filter(|_| editor.playback.recording.is_none())
                .into_iter()
                .for_each(|view| break_menu(ui, editor, view.brain()));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| status(ui, world, editor));
        });
    });

    let mut chosen = None;
    let history = editor.playback.history(world);
    let now = history.map_or(Duration::ZERO, |history| history.now);
    let firsts = entities.iter().filter_map(|bot| history?.track(*bot)?.moments.front());
    let span =
        firsts.map(|first| now.saturating_sub(first.time())).fold(SHORTEST_SPAN, Duration::max).min(SPAN);
    let width = |(_, name): &(Entity, String)| {
        ui.painter().layout_no_wrap(name.clone(), style::small(), style::TEXT).size().x + 8.0
    };
    let name_width = shown.iter().map(width).fold(NAME_WIDTH[0], f32::max).min(NAME_WIDTH[1]);
    for (bot, name) in &shown {
        let (row, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), STRIP_HEIGHT), Sense::click_and_drag());
        widgets::name(&response, WidgetType::Other, &format!("timeline of {name}"));
        let (label, area) = row.split_left_right_at_x(row.left() + name_width);
        let ink = if editor.selection.bot == Some(*bot) { style::TEXT } else { style::FAINT };
        ui.painter_at(label.with_max_x(label.right() - 3.0)).text(
            label.left_center(),
            Align2::LEFT_CENTER,
            name,
            style::small(),
            ink,
        );
        let axis = Axis { area, now, span };
        let painter = ui.painter_at(area);
        painter.rect_filled(area, 2, style::WELL);
        let track = history.and_then(|history| history.track(*bot));
        if let Some(track) = track {
            paint_nodes(&painter, &axis, track, &mut editor.palette);
            if let Some(review) =
                editor.playback.recording.is_none().then(|| editor.hindsight.review(world, track)).flatten()
            {
                paint_changes(&painter, &axis, review, &mut editor.palette);
            }
        }
        if let Some(time) = editor.playback.time {
            ui.painter().vline(axis.x(time), area.y_range().expand(2.0), Stroke::new(2.0, style::TEXT));
        }
        let moment_at = |x: f32| track?.at(axis.time(x)).filter(|_| x >= area.left());
        if let Some(pointer) = response.interact_pointer_pos() {
            chosen = Some((*bot, moment_at(pointer.x).map(Moment::time)));
        } else if let Some(moment) = response.hover_pos().and_then(|pointer| moment_at(pointer.x)) {
            let activity = moment.activity.as_deref().unwrap_or("idle");
            let ago = now.saturating_sub(moment.time()).as_secs_f32();
            response.on_hover_text_at_pointer(format!("{activity}, {ago:.1} s ago. Click to see why."));
        }
    }
    if let Some((bot, time)) = chosen {
        editor.selection.select_bot(bot);
        time.into_iter().for_each(|time| editor.playback.go_to(world, editor.pause, time));
    }
}

fn paint_nodes(painter: &Painter, axis: &Axis, track: &Track, palette: &mut Palette) {
    let moments: Vec<&Moment> = track.moments.iter().collect();
    // A gap of more than a few ticks is a time when it was not a bot.
    let goes_on = |a: &&Moment, b: &&Moment| {
        a.activity == b.activity && b.time().saturating_sub(a.until) < Duration::from_millis(300)
    };
    for run in moments.chunk_by(goes_on) {
        let Some(activity) = &run[0].activity else { continue };
        let area = axis.stretch(run[0].time(), run[run.len() - 1].until);
        painter.rect_filled(area, 0, palette.colour(activity));
        let labels = [activity.as_str(), activity.rsplit('/').next().unwrap_or_default()];
        let labels = labels
            .into_iter()
            .map(|label| painter.layout_no_wrap(label.to_owned(), style::small(), style::WELL));
        if let Some(label) = labels.into_iter().find(|label| label.size().x + 4.0 < area.width()) {
            painter.galley(area.center() - label.size() / 2.0 - vec2(0.0, 1.5), label, style::WELL);
        }
    }
}

fn paint_changes(painter: &Painter, axis: &Axis, review: &Review, palette: &mut Palette) {
    for run in review.changes.chunk_by(|a, b| a.node == b.node && axis.x(b.from) - axis.x(a.until) < 3.0) {
        let area = axis.stretch(run[0].from, run[run.len() - 1].until);
        let mark = area.with_min_y(area.bottom() - MARK_HEIGHT);
        painter.rect_filled(mark, 0, run[0].node.as_ref().map_or(style::FAINT, |node| palette.colour(node)));
        painter
            .line_segment([mark.left_top(), pos2(mark.right(), mark.top())], Stroke::new(1.5, style::WELL));
    }
}

fn transport(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: Option<&View>) {
    let pause = editor.pause;
    let is_live = editor.playback.recording.is_none();
    let is_paused = (pause.is_paused)(world);
    if is_live
        && ui.add(Button::new(if is_paused { "Resume" } else { "Pause" }).min_size(vec2(64.0, 0.0))).clicked()
    {
        (pause.set_paused)(world, !is_paused);
    }
    let track = editor
        .playback
        .history(world)
        .zip(editor.selection.bot)
        .and_then(|(history, bot)| history.track(bot));
    let moments: Vec<&Moment> = track.into_iter().flat_map(|track| &track.moments).collect();
    let shown = editor.playback.time.unwrap_or(Duration::MAX);
    let before = moments.iter().rev().filter(|moment| moment.time() < shown);
    let after = moments.iter().filter(|moment| moment.time() > shown);
    let starts: Vec<Duration> =
        moments.chunk_by(|a, b| a.activity == b.activity).map(|run| run[0].time()).collect();
    let moves = [
        ("⏮", "back to the last switch", starts.iter().copied().rfind(|start| *start < shown)),
        ("⏴", "back one decision", before.map(|moment| moment.time()).next()),
        ("⏵", "step", after.map(|moment| moment.time()).next()),
        ("⏭", "on to the next switch", starts.iter().copied().find(|start| *start > shown)),
    ];
    for (sign, label, time) in moves {
        let steps_the_game = is_live && label == "step";
        if ui.add_enabled_ui(time.is_some() || steps_the_game, |ui| widgets::icon(ui, sign, label)).inner {
            match time {
                Some(time) => editor.playback.go_to(world, pause, time),
                None => editor.playback.step_game(world, pause),
            }
        }
    }
    if editor.playback.time.is_some() && view.is_some_and(|view| view.glimpse.is_outdated) {
        ui.selectable_value(&mut editor.playback.shows_as_it_was, true, "As it was");
        ui.selectable_value(&mut editor.playback.shows_as_it_was, false, "With my edits");
    }
}

fn status(ui: &mut Ui, world: &World, editor: &mut Editor) {
    let history = editor.playback.history(world);
    if let Some((time, history)) = editor.playback.time.zip(history) {
        ui.label(
            RichText::new(format!("{:.2} s ago", history.now.saturating_sub(time).as_secs_f32()))
                .color(style::ATTENTION),
        );
    }
    let track = history.zip(editor.selected()).and_then(|(history, bot)| history.track(bot));
    let words = match track.and_then(|track| editor.hindsight.review(world, track)) {
        Some(Review { changes, .. }) if !changes.is_empty() && editor.playback.time.is_none() => {
            RichText::new(format!("Decisions that would now go differently, underlined: {}", changes.len()))
                .color(style::ATTENTION)
        }
        Some(Review { changes, .. }) if !changes.is_empty() => {
            RichText::new(format!("{} underlined would change", changes.len())).color(style::ATTENTION)
        }
        Some(Review { lacking: Some(input), .. }) => {
            RichText::new(format!("Older decisions lack {input}, and cannot be taken again")).weak()
        }
        _ if editor.playback.time.is_some() => RichText::new("The game itself does not rewind.").weak(),
        _ => RichText::new("Click a strip to see why, at any moment of the last minute.").weak(),
    };
    ui.add(Label::new(words.small()).truncate());
}

fn break_menu(ui: &mut Ui, editor: &mut Editor, brain: &Brain) {
    let shown =
        editor.playback.break_on.as_ref().map_or("Break on…".to_owned(), |path| format!("Break on {path}"));
    let picked = widgets::choice(ui, "break on", shown, 130.0, |ui| {
        widgets::heading(ui, "pause when this bot starts");
        let paths = brain.nodes().iter().flat_map(|node| {
            let branches = node.tree().into_iter().flat_map(|tree| &tree.branches[1..]);
            let prefix = (!brain.is_a_tree_alone()).then(|| node.path().to_owned());
            prefix.clone().into_iter().chain(branches.map(move |branch| {
                prefix.as_ref().map_or(branch.clone(), |prefix| format!("{prefix}/{branch}"))
            }))
        });
        widgets::pick(
            ui,
            [(None, "nothing".to_owned())].into_iter().chain(paths.map(|path| (Some(path.clone()), path))),
        )
    });
    picked.into_iter().for_each(|path| editor.playback.break_on = path);
}
