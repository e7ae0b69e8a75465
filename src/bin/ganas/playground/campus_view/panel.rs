//! The panel beside the campus: plots, shares of time, and staff.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{
        self, Align2, Color32, FontId, RichText, ScrollArea, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2,
    },
};
use ganas::prelude::*;

use super::{DIRT, TROUBLE, figure};
use crate::{
    games::{
        campus::{
            self, Census, CensusSample, CurrentCampus, JANITOR, Leaving, PROFESSOR, ROLES, STUDENT, TASKS,
            TaskShares,
        },
        roster::{Person, Roster},
    },
    playground::{
        camera::Camera,
        canvas::{FAINT, FLOOR, TEXT},
        free_ui, venue_view,
    },
};

/// The clock's hours at the start and the end of a day.
const HOURS: [f32; 2] = [8.0, 20.0];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Plots,
    Time,
    Staff,
}

type Line = (&'static str, Color32, fn(&CensusSample) -> Option<f32>);

pub fn show(
    (mut contexts, mut commands, mut tab): (EguiContexts, Commands, Local<Tab>),
    (mut editor, camera): (ResMut<Editor>, Res<Camera>),
    (roster, plan, census, mut shares): (Res<Roster>, Res<CurrentCampus>, Res<Census>, ResMut<TaskShares>),
    people: Query<(&Person, &Leaving, &Bot)>,
) {
    let Some(mut ui) = free_ui(&mut contexts, &editor, "campus panel") else { return };
    let ui = &mut venue_view::side_panel(&mut ui, &camera);
    ui.spacing_mut().item_spacing.y = 2.0;
    let days = roster.clock.elapsed_secs() / plan.0.day;
    let minutes = (HOURS[0].lerp(HOURS[1], days.fract()) * 60.0) as u32;
    ui.horizontal(|ui| {
        for (choice, title) in [(Tab::Plots, "Plots"), (Tab::Time, "Time"), (Tab::Staff, "Staff")] {
            ui.selectable_value(&mut *tab, choice, title);
        }
        ui.label(
            RichText::new(format!("day {}, {}:{:02}", days as u32 + 1, minutes / 60, minutes % 60))
                .color(FAINT),
        );
    });
    let present =
        |role: &str| people.iter().filter(|(person, leaving, _)| person.role == role && !leaving.0).count();
    ScrollArea::vertical().show(ui, |ui| match *tab {
        Tab::Plots => {
            let [rest, toilet, class] = ["rest", "toilet", "work/class"].map(|node| editor.node_colour(node));
            plot(
                ui,
                &census,
                &[
                    ("tired", rest, |sample| Some(sample.tiredness)),
                    ("toilet", toilet, |sample| Some(sample.bladder)),
                ],
            );
            plot(
                ui,
                &census,
                &[
                    ("dirt", DIRT.lerp_to_gamma(TEXT, 0.3), |sample| Some(sample.dirt)),
                    ("broken", TROUBLE, |sample| Some(sample.broken)),
                ],
            );
            plot(ui, &census, &[("attendance", class, |sample| sample.attendance)]);
            ui.label(format!(
                "{} passed, {} failed",
                roster.count("passed"),
                roster.count("failed") + roster.count("missed_exam")
            ));
            legend(
                ui,
                &mut editor,
                people
                    .iter()
                    .filter(|(person, ..)| person.role == STUDENT)
                    .filter_map(|(.., bot)| bot.activity()),
            );
        }
        Tab::Time => time_shares(ui, &mut editor, &mut shares),
        Tab::Staff => {
            for role in [STUDENT, PROFESSOR, JANITOR] {
                staff(ui, &mut commands, role, present(role));
            }
            ui.separator();
            legend(ui, &mut editor, people.iter().filter_map(|(.., bot)| bot.activity()));
        }
    });
}

/// The last two days, from 0 to 100%.
fn plot(ui: &mut Ui, census: &Census, lines: &[Line]) {
    ui.horizontal(|ui| {
        ui.set_height(14.0);
        for (name, colour, read) in lines {
            let latest = census
                .samples
                .iter()
                .rev()
                .find_map(read)
                .map_or("–".to_owned(), |share| format!("{:.0}%", 100.0 * share));
            ui.label(RichText::new(format!("{name} {latest}")).size(12.0).color(*colour));
        }
    });
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), 34.0), Sense::hover());
    response.on_hover_text("The mean, from 0 to 100%, over the last two days");
    ui.painter().rect_filled(area, 2, FLOOR);
    for (_, colour, read) in lines {
        let point = |(position, sample): (usize, &CensusSample)| {
            Some(area.lerp_inside(vec2(position as f32 / Census::KEPT as f32, 1.0 - read(sample)?)))
        };
        ui.painter().add(Shape::line(
            census.samples.iter().enumerate().filter_map(point).collect(),
            Stroke::new(1.5, *colour),
        ));
    }
}

/// How many are in each node, in the colours of the map.
fn legend<'a>(ui: &mut Ui, editor: &mut Editor, activities: impl Iterator<Item = &'a str>) {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    activities.for_each(|node| *counts.entry(node).or_default() += 1);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.y = 12.0;
        for (node, count) in counts {
            let words = format!("{}\u{a0}{count}", node.rsplit('/').next().unwrap_or_default());
            ui.label(RichText::new(words).size(12.0).color(editor.node_colour(node)));
        }
    });
}

fn time_shares(ui: &mut Ui, editor: &mut Editor, shares: &mut TaskShares) {
    ui.label(RichText::new("Bars: time spent. Drag the white mark.").size(12.0).color(FAINT));
    for (role, tasks) in TASKS.into_iter().enumerate() {
        ui.label(RichText::new(format!("{}s", ROLES[role])).size(12.0));
        for (task, name) in tasks.into_iter().enumerate() {
            let wanted = shares.wanted[role][task];
            let actual = shares.actual(role).map_or(0.0, |actual| actual[task]);
            let colour = editor.node_colour(&format!("work/{name}"));
            let (row, response) =
                ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::click_and_drag());
            let bar = egui::Rect::from_min_max(row.min + vec2(56.0, 2.0), row.max - vec2(62.0, 2.0));
            let painter = ui.painter();
            let font = FontId::proportional(12.0);
            painter.text(row.left_center(), Align2::LEFT_CENTER, name, font.clone(), colour);
            painter.rect_filled(bar, 2, FLOOR);
            painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * actual), 2, colour);
            painter.vline(bar.left() + bar.width() * wanted, row.y_range(), Stroke::new(3.0, Color32::WHITE));
            let words = format!("{:.0} of {:.0}%", 100.0 * actual, 100.0 * wanted);
            painter.text(pos2(row.right(), row.center().y), Align2::RIGHT_CENTER, words, font, TEXT);
            response.widget_info(|| WidgetInfo::slider(true, wanted.into(), format!("share of {name}")));
            if let Some(pointer) = response.interact_pointer_pos() {
                shares.set(role, task, (20.0 * (pointer.x - bar.left()) / bar.width()).round() / 20.0);
            }
        }
    }
}

fn staff(ui: &mut Ui, commands: &mut Commands, role: &'static str, count: usize) {
    ui.horizontal(|ui| {
        let (sign, _) = ui.allocate_exact_size(vec2(112.0, 20.0), Sense::hover());
        ui.painter().add(figure(role, sign.left_center() + vec2(7.0, 0.0), 3.5, FAINT));
        let words = format!("{count} {role}{}", if count == 1 { "" } else { "s" });
        ui.painter().text(
            sign.left_center() + vec2(19.0, 0.0),
            Align2::LEFT_CENTER,
            words,
            FontId::proportional(13.0),
            TEXT,
        );
        if role != STUDENT && ui.button("Hire").clicked() {
            commands.queue(move |world: &mut World| campus::hire(world, role));
        }
        if role != STUDENT && ui.add_enabled(count > 0, egui::Button::new("Dismiss")).clicked() {
            commands.queue(move |world: &mut World| campus::dismiss(world, role));
        }
    });
}
