//! The timeline: a strip for each of a few bots, coloured by node, and the controls that move along it.

pub(crate) mod changed_decisions;
mod ghost_strips;
pub(crate) mod recordings;
mod status;

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::{
    self, Align, Align2, Button, Layout, Painter, Sense, Stroke, Ui, UiBuilder, WidgetType, vec2,
};

use self::changed_decisions::Review;
use super::view::{ListedBot, View};
use crate::{
    brain::Brain,
    editor::{
        Editor,
        widgets::{
            self,
            style::{self, Palette},
        },
    },
    plugin::{HISTORY_LENGTH, History, Moment, Track},
    rewind::Rewind,
    text::{t, tr},
};

const MAX_STRIPS: usize = 3;
const STRIP_HEIGHT: f32 = 18.0;
const MARK_HEIGHT: f32 = 5.0;
const MIN_NAME_WIDTH: f32 = 72.0;
const MAX_NAME_WIDTH: f32 = 140.0;
/// The share of the timeline's width that shows the future, in a game that can rewind.
const GHOSTS_SHARE: f32 = 0.32;
const STRIP_GAP: f32 = 3.0;
/// A short history is stretched to fill the strip, but the strip never spans less than this.
const SHORTEST_SPAN: Duration = Duration::from_secs(20);

/// Where each time is on a strip.
struct TimeAxis {
    area: egui::Rect,
    now: Duration,
    span: Duration,
}

impl TimeAxis {
    fn x(&self, time: Duration) -> f32 {
        let age = self.now.saturating_sub(time).div_duration_f32(self.span).min(1.0);
        self.area.right() - self.area.width() * age
    }

    fn time(&self, x: f32) -> Duration {
        let age = ((self.area.right() - x) / self.area.width().max(1.0)).clamp(0.0, 1.0);
        self.now.saturating_sub(self.span.mul_f32(age))
    }

    /// The part of the strip between two times, widened so that even an instant can be seen.
    fn rect_between(&self, from: Duration, until: Duration) -> egui::Rect {
        egui::Rect::from_x_y_ranges(self.x(from) - 0.5..=self.x(until) + 0.75, self.area.y_range())
    }
}

/// The first few bots, with the selected one among them.
fn shown_bots(bots: &[ListedBot], selected: Option<Entity>) -> Vec<&ListedBot> {
    let mut shown: Vec<&ListedBot> = bots.iter().take(MAX_STRIPS).collect();
    if let Some(selected) = bots.iter().skip(MAX_STRIPS).find(|bot| Some(bot.entity) == selected) {
        shown[MAX_STRIPS - 1] = selected;
    }
    shown
}

/// The measurements that all the strips share.
struct StripLayout {
    name_width: f32,
    now: Duration,
    span: Duration,
    /// Whether the game follows the pointer, which can then be at any time, and not only at a decision.
    can_go_back: bool,
}

impl StripLayout {
    fn new(ui: &Ui, history: Option<&History>, bots: &[&ListedBot], can_go_back: bool) -> Self {
        let now = history.map_or(Duration::ZERO, |history| history.now);
        let oldest = bots.iter().filter_map(|bot| history?.track(bot.entity)?.moments.front());
        let span = oldest.map(|moment| now.saturating_sub(moment.time())).fold(SHORTEST_SPAN, Duration::max);
        let width = |bot: &&ListedBot| {
            ui.painter().layout_no_wrap(bot.name.clone(), style::small(), style::TEXT).size().x + 8.0
        };
        let name_width = bots.iter().map(width).fold(MIN_NAME_WIDTH, f32::max);
        Self { name_width: name_width.min(MAX_NAME_WIDTH), now, span: span.min(HISTORY_LENGTH), can_go_back }
    }
}

/// A press on a bot's strip.
struct StripPress {
    bot: Entity,
    /// The time to show, unless the press is on the bot's name.
    time: Option<Duration>,
}

pub(super) fn show(
    ui: &mut Ui,
    world: &mut World,
    editor: &mut Editor,
    bots: &[ListedBot],
    view: Option<&View>,
) {
    let shown = shown_bots(bots, editor.selection.bot);
    let entities: Vec<Entity> = shown.iter().map(|bot| bot.entity).collect();
    editor.panels.changed_decisions.keep_only(&entities);

    ui.spacing_mut().item_spacing.y = STRIP_GAP;
    ui.horizontal(|ui| {
        playback_buttons(ui, world, editor, view);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            recordings::menu(ui, world, editor, &entities);
            if let Some(view) = view
                && editor.playback.is_live()
            {
                breakpoint_menu(ui, editor, view.brain());
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| status::show(ui, world, editor));
        });
    });

    let can_go_back =
        editor.playback.is_live() && world.get_resource::<Rewind>().is_some_and(Rewind::can_go_back);
    let rows = shown.len().max(if can_go_back { 2 } else { 1 }) as f32;
    let (_, mut past) =
        ui.allocate_space(vec2(ui.available_width(), rows * (STRIP_HEIGHT + STRIP_GAP) - STRIP_GAP));
    if can_go_back {
        let future = past.split_left_right_at_fraction(1.0 - GHOSTS_SHARE).1;
        past.max.x = future.left() - 12.0;
        let mut ui = ui.new_child(UiBuilder::new().id_salt("future").max_rect(future));
        ui.shrink_clip_rect(future.expand(2.0));
        ghost_strips::show(&mut ui, editor);
    }

    let layout = StripLayout::new(ui, editor.playback.history(world), &shown, can_go_back);
    let mut ui = ui.new_child(UiBuilder::new().id_salt("past").max_rect(past));
    let mut press = None;
    for bot in shown {
        press = strip(&mut ui, world, editor, bot, &layout).or(press);
    }
    if let Some(press) = press {
        editor.selection.select_bot(press.bot);
        if let Some(time) = press.time {
            editor.playback.go_to(world, time);
        }
    }
}

fn strip(
    ui: &mut Ui,
    world: &World,
    editor: &mut Editor,
    bot: &ListedBot,
    layout: &StripLayout,
) -> Option<StripPress> {
    let (row, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), STRIP_HEIGHT), Sense::click_and_drag());
    widgets::name(&response, WidgetType::Other, &format!("timeline of {}", bot.name));
    let (label, area) = row.split_left_right_at_x(row.left() + layout.name_width);
    let colour = if editor.selection.bot == Some(bot.entity) { style::TEXT } else { style::FAINT };
    let label_painter = ui.painter_at(label.with_max_x(label.right() - 3.0));
    label_painter.text(label.left_center(), Align2::LEFT_CENTER, &bot.name, style::small(), colour);

    let axis = TimeAxis { area, now: layout.now, span: layout.span };
    let painter = ui.painter_at(area);
    painter.rect_filled(area, 2, style::WELL);
    let track = editor.playback.history(world).and_then(|history| history.track(bot.entity));
    if let Some(track) = track {
        paint_nodes(&painter, &axis, track, &mut editor.palette);
        if editor.playback.is_live()
            && let Some(review) = editor.panels.changed_decisions.review(world, track)
        {
            paint_changes(&painter, &axis, review, &mut editor.palette);
        }
    }
    if let Some(time) = editor.playback.time {
        ui.painter().vline(axis.x(time), area.y_range().expand(2.0), Stroke::new(2.0, style::TEXT));
    }

    let moment_at = |x: f32| track?.at(axis.time(x)).filter(|_| x >= area.left());
    if let Some(pointer) = response.interact_pointer_pos() {
        let time_of = |moment: &Moment| if layout.can_go_back { axis.time(pointer.x) } else { moment.time() };
        return Some(StripPress { bot: bot.entity, time: moment_at(pointer.x).map(time_of) });
    }
    if let Some(moment) = response.hover_pos().and_then(|pointer| moment_at(pointer.x)) {
        let activity = moment.activity.as_deref().unwrap_or(t("idle"));
        let ago = layout.now.saturating_sub(moment.time()).as_secs_f32();
        response.on_hover_text_at_pointer(tr!(
            "{activity}, {ago} s ago. Click to see why.",
            activity,
            ago = format!("{ago:.1}")
        ));
    }
    None
}

fn paint_nodes(painter: &Painter, axis: &TimeAxis, track: &Track, palette: &mut Palette) {
    let moments: Vec<&Moment> = track.moments.iter().collect();
    // A gap of more than a few ticks is a time when it was not a bot.
    let is_same_run = |a: &&Moment, b: &&Moment| {
        a.activity == b.activity && b.time().saturating_sub(a.until) < Duration::from_millis(300)
    };
    for run in moments.chunk_by(is_same_run) {
        let Some(activity) = &run[0].activity else { continue };
        let area = axis.rect_between(run[0].time(), run[run.len() - 1].until);
        paint_stretch(painter, area, activity, palette);
    }
}

/// Paints the part of a strip that one activity takes, with its name if that fits.
fn paint_stretch(painter: &Painter, area: egui::Rect, activity: &str, palette: &mut Palette) {
    painter.rect_filled(area, 0, palette.colour(activity));
    let mut labels = [activity, style::last_segment(activity)]
        .into_iter()
        .map(|label| painter.layout_no_wrap(label.to_owned(), style::small(), style::WELL));
    if let Some(label) = labels.find(|label| label.size().x + 4.0 < area.width()) {
        painter.galley(area.center() - label.size() / 2.0 - vec2(0.0, 1.5), label, style::WELL);
    }
}

/// Underlines the decisions that would go differently now, in the colour of the node that would win.
fn paint_changes(painter: &Painter, axis: &TimeAxis, review: &Review, palette: &mut Palette) {
    for run in review.changes.chunk_by(|a, b| a.node == b.node && axis.x(b.from) - axis.x(a.until) < 3.0) {
        let area = axis.rect_between(run[0].from, run[run.len() - 1].until);
        let mark = area.with_min_y(area.bottom() - MARK_HEIGHT);
        painter.rect_filled(mark, 0, run[0].node.as_ref().map_or(style::FAINT, |node| palette.colour(node)));
        painter.line_segment([mark.left_top(), mark.right_top()], Stroke::new(1.5, style::WELL));
    }
}

fn playback_buttons(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: Option<&View>) {
    let playback = &mut editor.playback;
    if playback.is_live() {
        let is_paused = playback.is_paused(world);
        let button = Button::new(if is_paused { t("Resume") } else { t("Pause") }).min_size(vec2(64.0, 0.0));
        if ui.add(button).clicked() {
            playback.set_paused(world, !is_paused);
        }
    }

    let track =
        playback.history(world).zip(editor.selection.bot).and_then(|(history, bot)| history.track(bot));
    let moments: Vec<&Moment> = track.into_iter().flat_map(|track| &track.moments).collect();
    let shown = playback.time.unwrap_or(Duration::MAX);
    let decisions = || moments.iter().map(|moment| moment.time());
    let switches = || moments.chunk_by(|a, b| a.activity == b.activity).map(|run| run[0].time());
    let previous_switch = switches().rfind(|time| *time < shown);
    let previous_decision = decisions().rfind(|time| *time < shown);
    // With ghosts on show, a step follows the edits, and not the first run.
    let follows_edits = editor.panels.ghosts.all().is_some();
    let next_decision = decisions().find(|time| *time > shown).filter(|_| !follows_edits);
    let next_switch = switches().find(|time| *time > shown);

    let mut button = |symbol: &str, label: &str, time: Option<Duration>, can_step_game: bool| {
        let is_enabled = time.is_some() || (can_step_game && playback.is_live());
        if ui.add_enabled_ui(is_enabled, |ui| widgets::icon(ui, symbol, label)).inner {
            match time {
                Some(time) => playback.go_to(world, time),
                None => playback.step_game(world),
            }
        }
    };
    button("⏮", t("back to the last switch"), previous_switch, false);
    button("⏴", t("back one decision"), previous_decision, false);
    button("⏵", t("step"), next_decision, true);
    button("⏭", t("on to the next switch"), next_switch, false);

    if playback.time.is_some() && view.is_some_and(|view| view.decision.is_outdated) {
        ui.selectable_value(&mut playback.shows_as_it_was, true, t("As it was"));
        ui.selectable_value(&mut playback.shows_as_it_was, false, t("With my edits"));
    }
}

fn breakpoint_menu(ui: &mut Ui, editor: &mut Editor, brain: &Brain) {
    let shown = match &editor.playback.breakpoint {
        Some(path) => tr!("Break on {path}", path),
        None => t("Break on…").to_owned(),
    };
    let picked = widgets::choice(ui, "break on", shown, 130.0, |ui| {
        widgets::heading(ui, t("pause when this bot starts"));
        let paths = activity_paths(brain).into_iter().map(|path| (Some(path.clone()), path));
        widgets::pick(ui, [(None, t("nothing").to_owned())].into_iter().chain(paths))
    });
    if let Some(breakpoint) = picked {
        editor.playback.breakpoint = breakpoint;
    }
}

/// The path of each node, and of each named branch of its tree.
fn activity_paths(brain: &Brain) -> Vec<String> {
    let mut paths = Vec::new();
    for node in brain.nodes() {
        let branches = node.tree().into_iter().flat_map(|tree| &tree.branches[1..]);
        if brain.is_a_tree_alone() {
            paths.extend(branches.cloned());
        } else {
            paths.push(node.path().to_owned());
            paths.extend(branches.map(|branch| format!("{}/{branch}", node.path())));
        }
    }
    paths
}
