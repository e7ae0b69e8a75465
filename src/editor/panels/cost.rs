//! The Cost tab: where the time of deciding goes, and what would make it less.

mod rows;

use std::time::Duration;

use bevy::prelude::World;
use bevy_egui::egui::{Align2, Label, Rect, RichText, ScrollArea, Sense, Ui, WidgetType, pos2, vec2};

use self::rows::CostRow;
use super::view::View;
use crate::{
    editor::{
        Editor,
        widgets::{self, style},
    },
    plugin::{BrainProfile, Profile, Profiler},
    text::{t, tr},
};

/// The figures are means over this many seconds, so that they hold still enough to be read.
/// The first are over one second, so that they come soon.
const SECONDS_MEASURED: f64 = 4.0;
const FRAME_AT_60_HZ: Duration = Duration::from_micros(16_667);
const COLUMN_GAP: f32 = 18.0;
const ROW_HEIGHT: f32 = 20.0;
/// The room under each list for what its chosen row says.
const ADVICE_HEIGHT: f32 = 84.0;

#[derive(Default)]
pub(super) struct CostPanel {
    profile: Option<Profile>,
    /// When `profile` was taken, by egui's clock.
    taken_at: f64,
    /// How long after that the next is taken.
    seconds_to_next: f64,
    /// The number of the last frame in which the tab was drawn.
    last_frame: u64,
    /// The name of the row that the user has clicked in each list. Until then, it is the selected bot's brain, and the
    /// most expensive input and node.
    chosen: [Option<String>; 3],
}

impl CostPanel {
    fn update(&mut self, ui: &Ui, world: &mut World) {
        let now = ui.input(|input| input.time);
        let frame = ui.ctx().cumulative_frame_nr();
        let was_hidden = frame > std::mem::replace(&mut self.last_frame, frame) + 1;
        if was_hidden {
            // What was measured before the tab was hidden may be of another game.
            world.remove_resource::<Profiler>();
            self.profile = None;
        }
        let profiler = world.get_resource_or_init::<Profiler>();
        if (self.profile.is_none() || now - self.taken_at >= self.seconds_to_next)
            && let Some(profile) = profiler.take()
        {
            self.seconds_to_next = if self.profile.is_none() { 1.0 } else { SECONDS_MEASURED };
            self.profile = Some(profile);
            self.taken_at = now;
        }
    }
}

pub(super) fn header(ui: &mut Ui, editor: &Editor) {
    let Some(profile) = &editor.panels.cost.profile else { return };
    let tick = profile.time / profile.ticks;
    let percent = format!("{:.1}", 100.0 * tick.div_duration_f64(FRAME_AT_60_HZ));
    let total =
        tr!("Deciding takes {time} a tick, or {percent}% of a 60 Hz frame", time = short_time(tick), percent);
    ui.add(Label::new(total).truncate());
    if cfg!(debug_assertions) {
        ui.add(Label::new(RichText::new(t("A release build is faster.")).small().weak()).truncate());
    }
}

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    if !editor.playback.is_live() {
        ui.weak(t("A recording holds only decisions."));
        return;
    }
    let panel = &mut editor.panels.cost;
    panel.update(ui, world);
    let Some(profile) = &panel.profile else {
        ui.weak(t("Let the game run, to measure what deciding costs."));
        return;
    };

    // The other two lists are of the brain that has been clicked, or else of the selected bot's.
    let name_of = |measured: &BrainProfile| style::short_name(measured.brain().path()).to_owned();
    let clicked =
        panel.chosen[0].clone().filter(|name| profile.brains.iter().any(|brain| name_of(brain) == *name));
    let name = clicked.unwrap_or_else(|| style::short_name(view.brain().path()).to_owned());
    let versions = || profile.brains.iter().filter(|measured| name_of(measured) == name);
    let lists = [
        (t("Brains").to_owned(), rows::of_brains(profile)),
        (tr!("Inputs and targets of {name}", name), rows::of_inputs(world, versions())),
        (tr!("Nodes of {name}", name), rows::of_nodes(versions())),
    ];
    ui.spacing_mut().item_spacing.x = COLUMN_GAP;
    ui.columns(lists.len(), |columns| {
        for (index, (ui, (title, rows))) in columns.iter_mut().zip(&lists).enumerate() {
            let chosen = panel.chosen[index].as_ref().or((index == 0).then_some(&name));
            // Columns would justify the text.
            let clicked = ui.vertical(|ui| show_list(ui, title, rows, profile.ticks, chosen)).inner;
            if clicked.is_some() {
                panel.chosen[index] = clicked;
            }
        }
    });
}

/// Draws some rows, the most expensive first, and the advice for one of them. Returns the name of any that was clicked.
fn show_list(
    ui: &mut Ui,
    title: &str,
    rows: &[CostRow],
    ticks: u32,
    chosen: Option<&String>,
) -> Option<String> {
    ui.add(Label::new(RichText::new(title).small().weak()).truncate());
    let Some(first) = rows.first() else {
        ui.weak(t("None was used lately."));
        return None;
    };
    let shown = rows.iter().find(|row| Some(&row.name) == chosen).unwrap_or(first);

    let longest = rows.iter().map(|row| row.time).max().unwrap_or_default().max(Duration::from_nanos(1));

    let mut clicked = None;
    ui.spacing_mut().item_spacing.y = 2.0;
    let height = (ui.available_height() - ADVICE_HEIGHT).max(2.0 * ROW_HEIGHT);
    let list = ScrollArea::vertical().id_salt(title).max_height(height).min_scrolled_height(0.0);
    list.auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, visible| {
        for row in &rows[visible] {
            let share = row.time.div_duration_f32(longest);
            if show_bar(ui, &row.name, row.time / ticks, share, row.name == shown.name) {
                clicked = Some(row.name.clone());
            }
        }
    });
    ui.add_space(4.0);
    ScrollArea::vertical().id_salt((title, "advice")).min_scrolled_height(0.0).show(ui, |ui| {
        ui.add(Label::new(RichText::new(format!("{}: {}", shown.name, shown.work(ticks))).small()).wrap());
        ui.add(Label::new(RichText::new(shown.cure).small().weak()).wrap());
    });
    clicked
}

/// Returns whether it was clicked.
fn show_bar(ui: &mut Ui, name: &str, time: Duration, share: f32, is_chosen: bool) -> bool {
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let time = short_time(time);
    widgets::name(&response, WidgetType::Button, &format!("{name}, {time}"));

    let painter = ui.painter();
    let fill = if is_chosen { ui.visuals().selection.bg_fill } else { style::RAISED };
    painter.rect_filled(area, 3, style::WELL);
    painter.rect_filled(
        Rect::from_min_size(area.min, vec2((area.width() * share).max(3.0), ROW_HEIGHT)),
        3,
        fill,
    );

    let inside = area.shrink2(vec2(6.0, 0.0));
    let figure = painter.text(inside.right_center(), Align2::RIGHT_CENTER, time, style::small(), style::TEXT);
    let name_area = Rect::from_min_max(area.min, pos2(figure.left() - 6.0, area.bottom()));
    painter.with_clip_rect(name_area).text(
        inside.left_center(),
        Align2::LEFT_CENTER,
        name,
        style::small(),
        style::TEXT,
    );
    response.clicked()
}

fn short_time(time: Duration) -> String {
    match time.as_secs_f64() * 1e6 {
        micros @ ..10.0 => format!("{micros:.1} µs"),
        micros @ ..1000.0 => format!("{micros:.0} µs"),
        micros => format!("{:.1} ms", micros / 1000.0),
    }
}
