//! The bar above the map, and the notices over the map that every game has.

use bevy::prelude::*;
use bevy_egui::egui::{
    Align, Align2, Area, Color32, ComboBox, Context, Frame, Label, Layout, Margin, Panel, RichText, Ui,
    WidgetInfo, WidgetType, vec2,
};
use ganas::prelude::*;

use super::{
    MapCamera, Playground,
    canvas::{FAINT, TEXT},
    current_view, experiments,
    screen::{Areas, ui_in},
};
use crate::files;

const BAR_COLOUR: Color32 = Color32::from_rgb(27, 30, 37);
const SPEEDS: [f32; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];

/// Shows the bar, and divides the space under it.
pub fn show(In(context): In<Option<Context>>, world: &mut World) {
    let Some(context) = context else { return };
    let Some(free_area) = world.resource::<Editor>().free_area() else { return };
    let view = current_view(world);

    let mut ui = ui_in(&context, "bar", free_area);
    let frame = Frame::new().fill(BAR_COLOUR).inner_margin(Margin::symmetric(10, 6));
    Panel::top("bar").frame(frame).resizable(false).show(&mut ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            map_menu(ui, &mut world.resource_mut());
            pause_button(ui, &mut world.resource_mut());
            speed_menu(ui, &mut world.resource_mut());
            restart_button(ui, &mut world.resource_mut());
            view.show_controls(ui, world);
            experiments::show_buttons(ui, &mut world.resource_mut());
            about_label(ui, view.about(world));
        });
    });

    let layout = view.layout(world);
    let mut playground = world.resource_mut::<Playground>();
    let areas = Areas::divide(ui.available_rect_before_wrap(), playground.tutorial_width, &layout);
    playground.areas = areas;
    world.resource_mut::<MapCamera>().fit(areas.map, layout.map_size);
}

/// In a narrow window the controls wrap to a second row, but this is only cut short.
fn about_label(ui: &mut Ui, about: &str) {
    let room = vec2(ui.available_size_before_wrap().x.max(0.0), ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(room, Layout::left_to_right(Align::Center), |ui| {
        ui.add(Label::new(RichText::new(about).color(FAINT)).truncate());
    });
}

fn map_menu(ui: &mut Ui, playground: &mut Playground) {
    let file_name = playground.map.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let menu =
        ComboBox::from_id_salt("map").selected_text(file_name).width(130.0).height(400.0).show_ui(ui, |ui| {
            for name in files::names_in("maps", files::MAP_ENDING) {
                if ui.selectable_label(name == playground.map, &name).clicked() {
                    playground.open(name);
                }
            }
        });
    menu.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "map"));
}

fn pause_button(ui: &mut Ui, time: &mut Time<Virtual>) {
    if time.is_paused() {
        if ui.button("▶").on_hover_text("Resume (P)").clicked() {
            time.unpause();
        }
    } else if ui.button("⏸").on_hover_text("Pause (P)").clicked() {
        time.pause();
    }
}

fn speed_menu(ui: &mut Ui, time: &mut Time<Virtual>) {
    let current = time.relative_speed();
    let menu = ComboBox::from_id_salt("speed").selected_text(format!("{current}×")).width(52.0);
    let menu = menu.show_ui(ui, |ui| {
        for speed in SPEEDS {
            if ui.selectable_label(speed == current, format!("{speed}×")).clicked() {
                time.set_relative_speed(speed);
            }
        }
    });
    menu.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "speed"));
}

fn restart_button(ui: &mut Ui, playground: &mut Playground) {
    let hint = "Read the map again, and start over (R). Your edits stay.";
    if ui.button("Restart").on_hover_text(hint).clicked() {
        playground.restart();
    }
}

/// Why a click on the map has done nothing.
pub(super) struct ClickNote {
    point: Vec2,
    text: &'static str,
    seconds_left: f32,
}

impl ClickNote {
    pub fn new(point: Vec2, text: &'static str) -> Self {
        Self { point, text, seconds_left: 2.0 }
    }
}

fn show_click_note(context: &Context, playground: &mut Playground, camera: &MapCamera) {
    let Some(note) = &mut playground.click_note else { return };
    let above = camera.to_screen(note.point) - vec2(0.0, 12.0);
    let area =
        Area::new("click note".into()).pivot(Align2::CENTER_BOTTOM).fixed_pos(above).interactable(false);
    area.show(context, |ui| {
        Frame::popup(ui.style())
            .show(ui, |ui| ui.add(Label::new(RichText::new(note.text).color(TEXT)).extend()));
    });
    note.seconds_left -= context.input(|input| input.stable_dt);
    playground.click_note.take_if(|note| note.seconds_left < 0.0);
}

/// Shows why a map did not open or a click did nothing, and the button that undoes panning and zooming.
pub fn show_over_map(
    In(context): In<Option<Context>>,
    mut playground: ResMut<Playground>,
    mut camera: ResMut<MapCamera>,
) {
    let Some(context) = context else { return };
    let map = camera.area();
    show_click_note(&context, &mut playground, &camera);
    if let Some(faults) = &playground.map_faults {
        Area::new("map faults".into()).fixed_pos(map.left_top() + vec2(12.0, 12.0)).show(&context, |ui| {
            Frame::popup(ui.style()).show(ui, |ui| {
                ui.colored_label(Color32::LIGHT_RED, "That did not open. R starts this map again.");
                ui.label(RichText::new(faults.to_string()).monospace().color(TEXT));
            });
        });
    }
    if camera.is_moved() {
        let corner = map.right_bottom() - vec2(8.0, 8.0);
        Area::new("whole map".into()).pivot(Align2::RIGHT_BOTTOM).fixed_pos(corner).show(&context, |ui| {
            if ui.button(RichText::new("Whole map").color(TEXT)).clicked() {
                camera.show_whole_map();
            }
        });
    }
}
