//! The panel beside the campus: plots, shares of time, and staff.

use std::collections::BTreeMap;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::{
    Align2, Button, Color32, FontId, Rect, RichText, ScrollArea, Sense, Shape, Stroke, Ui, WidgetInfo, vec2,
};
use ganas::{prelude::*, rewind::PlayerMove};

use super::painting::{DIRT, OUT_OF_USE, person_shape};
use crate::{
    games::{
        campus::{self, Census, CensusSample, CurrentCampus, Leaving, ROLES, STUDENT, TASKS, TaskShares},
        roster::{Person, Roster},
    },
    playground::{
        Screen,
        canvas::{FAINT, FLOOR, TEXT},
    },
};

/// The clock's hours at the start and the end of a day.
const FIRST_HOUR: f32 = 8.0;
const LAST_HOUR: f32 = 20.0;
/// A dragged share of time snaps to this many steps.
const SHARE_STEPS: f32 = 20.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Plots,
    Time,
    Staff,
}

/// One line of a plot.
struct Series {
    name: &'static str,
    colour: Color32,
    read: fn(&CensusSample) -> Option<f32>,
}

#[derive(SystemParam)]
pub struct CampusState<'w, 's> {
    roster: Res<'w, Roster>,
    campus: Res<'w, CurrentCampus>,
    census: Res<'w, Census>,
    shares: Res<'w, TaskShares>,
    people: Query<'w, 's, (&'static Person, &'static Leaving, &'static Bot)>,
}

pub fn show(mut screen: Screen, mut commands: Commands, state: CampusState, mut tab: Local<Tab>) {
    let Some(mut ui) = screen.side_panel() else { return };
    let editor = &mut *screen.editor;
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.horizontal(|ui| {
        ui.selectable_value(&mut *tab, Tab::Plots, "Plots");
        ui.selectable_value(&mut *tab, Tab::Time, "Time");
        ui.selectable_value(&mut *tab, Tab::Staff, "Staff");
        ui.colored_label(FAINT, date(state.roster.clock.elapsed_secs() / state.campus.0.day));
    });
    ScrollArea::vertical().show(&mut ui, |ui| match *tab {
        Tab::Plots => plots_tab(ui, editor, &state),
        Tab::Time => time_tab(ui, editor, &mut commands, &state.shares),
        Tab::Staff => staff_tab(ui, editor, &mut commands, &state),
    });
}

fn date(days: f32) -> String {
    let minutes = (FIRST_HOUR.lerp(LAST_HOUR, days.fract()) * 60.0) as u32;
    format!("day {}, {}:{:02}", days as u32 + 1, minutes / 60, minutes % 60)
}

fn plots_tab(ui: &mut Ui, editor: &mut Editor, state: &CampusState) {
    let needs = [
        Series { name: "tired", colour: editor.node_colour("rest"), read: |sample| Some(sample.tiredness) },
        Series { name: "toilet", colour: editor.node_colour("toilet"), read: |sample| Some(sample.bladder) },
    ];
    let upkeep = [
        Series { name: "dirt", colour: DIRT.lerp_to_gamma(TEXT, 0.3), read: |sample| Some(sample.dirt) },
        Series { name: "broken", colour: OUT_OF_USE, read: |sample| Some(sample.broken) },
    ];
    let attendance = Series {
        name: "attendance",
        colour: editor.node_colour("work/class"),
        read: |sample| sample.attendance,
    };
    plot(ui, &state.census, &needs);
    plot(ui, &state.census, &upkeep);
    plot(ui, &state.census, &[attendance]);

    let passed = state.roster.count("passed");
    let failed = state.roster.count("failed") + state.roster.count("missed_exam");
    ui.label(format!("{passed} passed, {failed} failed"));
    let students = state.people.iter().filter(|(person, ..)| person.role == STUDENT);
    legend(ui, editor, students.map(|(.., bot)| bot));
}

/// Plots the last two days, from 0 to 100%.
fn plot(ui: &mut Ui, census: &Census, lines: &[Series]) {
    ui.horizontal(|ui| {
        ui.set_height(14.0);
        for series in lines {
            let latest = census.samples.iter().rev().find_map(series.read);
            let latest = latest.map_or("–".to_owned(), |share| format!("{:.0}%", 100.0 * share));
            ui.label(RichText::new(format!("{} {latest}", series.name)).size(12.0).color(series.colour));
        }
    });

    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), 34.0), Sense::hover());
    response.on_hover_text("The mean, from 0 to 100%, over the last two days");
    ui.painter().rect_filled(area, 2, FLOOR);
    for series in lines {
        let mut points = Vec::new();
        for (index, sample) in census.samples.iter().enumerate() {
            if let Some(share) = (series.read)(sample) {
                points.push(area.lerp_inside(vec2(index as f32 / Census::KEPT as f32, 1.0 - share)));
            }
        }
        ui.painter().add(Shape::line(points, Stroke::new(1.5, series.colour)));
    }
}

/// Says how many of some bots are in each node, in the colours of the map.
fn legend<'a>(ui: &mut Ui, editor: &mut Editor, bots: impl Iterator<Item = &'a Bot>) {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for node in bots.filter_map(Bot::activity) {
        *counts.entry(node).or_default() += 1;
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.y = 12.0;
        for (node, count) in counts {
            let id = node.rsplit('/').next().unwrap_or_default();
            // The space is a no-break one, so that a count stays on the line of its node.
            ui.label(RichText::new(format!("{id}\u{a0}{count}")).size(12.0).color(editor.node_colour(node)));
        }
    });
}

fn time_tab(ui: &mut Ui, editor: &mut Editor, commands: &mut Commands, shares: &TaskShares) {
    ui.label(RichText::new("Bars: time spent. Drag the white mark.").size(12.0).color(FAINT));
    for (role, tasks) in TASKS.into_iter().enumerate() {
        ui.label(RichText::new(format!("{}s", ROLES[role])).size(12.0));
        for (task, name) in tasks.into_iter().enumerate() {
            let wanted = shares.wanted[role][task];
            let actual = shares.actual(role).map_or(0.0, |actual| actual[task]);
            let colour = editor.node_colour(&format!("work/{name}"));
            if let Some(share) =
                share_slider(ui, name, colour, actual, wanted).filter(|share| *share != wanted)
            {
                commands.queue(PlayerMove::new(move |world| {
                    world.resource_mut::<TaskShares>().set(role, task, share);
                }));
            }
        }
    }
}

/// Shows the share of time that a task gets and the share that is wanted. Returns the new wanted share during a drag.
fn share_slider(ui: &mut Ui, name: &str, colour: Color32, actual: f32, wanted: f32) -> Option<f32> {
    let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, wanted.into(), format!("share of {name}")));

    let bar = Rect::from_min_max(row.min + vec2(56.0, 2.0), row.max - vec2(62.0, 2.0));
    let x_of = |share: f32| bar.left() + bar.width() * share;
    let numbers = format!("{:.0} of {:.0}%", 100.0 * actual, 100.0 * wanted);
    let font = FontId::proportional(12.0);
    let painter = ui.painter();
    painter.text(row.left_center(), Align2::LEFT_CENTER, name, font.clone(), colour);
    painter.rect_filled(bar, 2, FLOOR);
    painter.rect_filled(bar.with_max_x(x_of(actual)), 2, colour);
    painter.vline(x_of(wanted), row.y_range(), Stroke::new(3.0, Color32::WHITE));
    painter.text(row.right_center(), Align2::RIGHT_CENTER, numbers, font, TEXT);

    let pointer = response.interact_pointer_pos()?;
    Some((SHARE_STEPS * (pointer.x - bar.left()) / bar.width()).round() / SHARE_STEPS)
}

fn staff_tab(ui: &mut Ui, editor: &mut Editor, commands: &mut Commands, state: &CampusState) {
    for role in ROLES {
        let present = state.people.iter().filter(|(person, leaving, _)| person.role == role && !leaving.0);
        ui.horizontal(|ui| role_row(ui, commands, role, present.count()));
    }
    ui.separator();
    legend(ui, editor, state.people.iter().map(|(.., bot)| bot));
}

fn role_row(ui: &mut Ui, commands: &mut Commands, role: &'static str, count: usize) {
    let (area, _) = ui.allocate_exact_size(vec2(112.0, 20.0), Sense::hover());
    let start = area.left_center();
    let text = format!("{count} {role}{}", if count == 1 { "" } else { "s" });
    ui.painter().add(person_shape(role, start + vec2(7.0, 0.0), 3.5, FAINT));
    ui.painter().text(start + vec2(19.0, 0.0), Align2::LEFT_CENTER, text, FontId::proportional(13.0), TEXT);
    if role == STUDENT {
        return;
    }

    if ui.button("Hire").clicked() {
        commands.queue(PlayerMove::new(move |world| campus::hire(world, role)));
    }
    if ui.add_enabled(count > 0, Button::new("Dismiss")).clicked() {
        commands.queue(PlayerMove::new(move |world| campus::dismiss(world, role)));
    }
}
