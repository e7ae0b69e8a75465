//! The bar above the map, and the caption and keys below it.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, Color32, ComboBox, FontId, Frame, Margin, Panel, RichText, vec2},
};
use ganas::prelude::*;

use super::{Playground, camera::Camera, canvas, free_ui, map_tools::Tool};
use crate::{
    files,
    games::arena::{ArenaRun, Script},
};

const BAR: Color32 = Color32::from_rgb(27, 30, 37);
pub const CAPTION_HEIGHT: f32 = 46.0;
pub const BROKEN: &str = "The game waits until every brain can run.";
const KEYS: &str = "WASD walk  ·  click: shoot and inspect  ·  P pause  ·  R restart  ·  Q size  ·  right-click: inspect  ·  wheel: zoom  ·  right-drag: pan  ·  F1 editor";

pub fn show(
    mut contexts: EguiContexts,
    (editor, stage): (Res<Editor>, Res<ArenaRun>),
    mut playground: ResMut<Playground>,
    mut camera: ResMut<Camera>,
    (mut time, tutorial): (ResMut<Time<Virtual>>, Option<Res<super::Tutorial>>),
) {
    let Some(mut ui) = free_ui(&mut contexts, &editor, "bar") else { return };
    Panel::top("bar").frame(frame()).resizable(false).show(&mut ui, |ui| {
        ui.horizontal(|ui| {
            common_controls(ui, &mut playground, &mut time);
            let is_editing = playground.tool.is_some();
            let toggle =
                egui::Button::new(if is_editing { "Done: run it" } else { "Edit map" }).selected(is_editing);
            if ui
                .add_enabled(stage.map.is_editable(), toggle)
                .on_hover_text("Walls, bots, medkits and patrols. The run starts over.")
                .clicked()
            {
                playground.tool = (!is_editing).then_some(Tool::Move);
                playground.wanted_map = Some(stage.map.name.clone());
                playground.refusal = None;
                time.unpause();
            }
            if camera.is_moved() && ui.button("Whole map").clicked() {
                camera.show_all();
            }
            ui.add(egui::Label::new(RichText::new(&stage.map.about).color(canvas::FAINT)).truncate());
        });
    });
    let rest = playground.beside_the_tutorial(ui.available_rect_before_wrap(), tutorial.is_some());
    let scoreboard = super::scoreboard::width(&stage);
    camera.frame(
        rest.with_max_y(rest.bottom() - CAPTION_HEIGHT).with_max_x(rest.right() - scoreboard),
        Vec2::new(stage.map.grid.width() as f32, stage.map.grid.height() as f32),
    );
}

pub fn show_captions(
    mut contexts: EguiContexts,
    (editor, script, camera): (Res<Editor>, Res<Script>, Res<Camera>),
    (playground, brains, stage): (Res<Playground>, Res<Brains>, Res<ArenaRun>),
    (time, costs, mut mean_cost): (Res<Time<Virtual>>, Option<Res<DecisionCosts>>, Local<f32>),
) {
    let Some(ui) = free_ui(&mut contexts, &editor, "captions") else { return };
    let cost = costs.filter(|costs| costs.last_decisions() > 0).map(|costs| {
        // Smoothed, so that it can be read.
        let latest = costs.last_tick().as_secs_f32() * 1e3;
        *mean_cost += (latest - *mean_cost) * 0.1;
        let decisions = costs.last_decisions();
        let build = if cfg!(debug_assertions) { "; a release build is faster" } else { "" };
        format!(
            "{decisions} decisions a step take {:.2} ms, or {:.0} ns each{build}",
            *mean_cost,
            *mean_cost * 1e6 / decisions as f32
        )
    });
    let caption = if stage.brains.iter().any(|brain| brains.state(brain) == LinkState::Broken) {
        BROKEN
    } else if let Some(cost) = &cost {
        cost
    } else if script.is_stopped {
        "You are the player. Restart to hand back to the script."
    } else {
        &script.caption
    };
    paint_caption(&ui, &camera, &time, caption, KEYS);
    show_faults(&ui, &playground, &camera);
}

/// In the strip under the map.
pub fn paint_caption(ui: &egui::Ui, camera: &Camera, time: &Time<Virtual>, caption: &str, keys: &str) {
    let strip = ui.max_rect().with_min_y(camera.area().bottom()).with_min_x(camera.area().left());
    let painter = ui.painter_at(strip);
    painter.rect_filled(strip, 0, canvas::OUTSIDE);
    let caption = if time.is_paused() { format!("Paused. {caption}") } else { caption.to_owned() };
    painter.text(
        strip.center_top() + vec2(0.0, 14.0),
        Align2::CENTER_CENTER,
        caption,
        FontId::proportional(17.0),
        canvas::TEXT,
    );
    list_keys(&painter, strip.center_bottom() - vec2(0.0, 11.0), keys);
}

/// As many as there is room for, from the first.
pub fn list_keys(painter: &egui::Painter, centre: egui::Pos2, mut keys: &str) {
    let lay_out =
        |keys: &str| painter.layout_no_wrap(keys.to_owned(), FontId::proportional(12.0), canvas::FAINT);
    while lay_out(keys).size().x > painter.clip_rect().width() - 16.0
        && let Some((fewer, _)) = keys.rsplit_once("  ·  ")
    {
        keys = fewer;
    }
    let line = lay_out(keys);
    painter.galley(centre - line.size() / 2.0, line, canvas::FAINT);
}

pub fn show_faults(ui: &egui::Ui, playground: &Playground, camera: &Camera) {
    if let Some(faults) = &playground.map_faults {
        egui::Area::new("map faults".into()).fixed_pos(camera.area().left_top() + vec2(12.0, 12.0)).show(
            ui.ctx(),
            |ui| {
                Frame::popup(ui.style()).show(ui, |ui| {
                    ui.colored_label(Color32::LIGHT_RED, "That did not open. R starts this map again.");
                    ui.label(RichText::new(faults.to_string()).monospace().color(canvas::TEXT));
                });
            },
        );
    }
}

/// The map, pause, speed and restart.
pub fn common_controls(ui: &mut egui::Ui, playground: &mut Playground, time: &mut Time<Virtual>) {
    let name = playground.map.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    ComboBox::from_id_salt("map").selected_text(name).width(130.0).show_ui(ui, |ui| {
        for name in files::names_in("maps", files::MAP_ENDING) {
            if ui.selectable_label(name == playground.map, &name).clicked() {
                playground.wanted_map = Some(name);
            }
        }
    });
    match time.is_paused() {
        true if ui.button("▶").on_hover_text("Resume (P)").clicked() => time.unpause(),
        false if ui.button("⏸").on_hover_text("Pause (P)").clicked() => time.pause(),
        _ => {}
    }

    let speeds = ComboBox::from_id_salt("speed")
        .selected_text(format!("{}×", time.relative_speed()))
        .width(52.0)
        .show_ui(ui, |ui| {
            for speed in [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0] {
                if ui.selectable_label(speed == time.relative_speed(), format!("{speed}×")).clicked() {
                    time.set_relative_speed(speed);
                }
            }
        });
    speeds.response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::ComboBox, true, "speed"));
    if ui
        .button("Restart")
        .on_hover_text("Read the map again, and start over (R). Your edits stay.")
        .clicked()
    {
        playground.wanted_map = Some(playground.map.clone());
    }
}

pub fn frame() -> Frame {
    Frame::new().fill(BAR).inner_margin(Margin::symmetric(10, 6))
}
