//! A slider for each input, which pins it for the selected bot.

use bevy::prelude::World;
use bevy_egui::egui::{
    Align, Label, Layout, RichText, ScrollArea, Slider, SliderClamping, Ui, WidgetInfo, WidgetType, vec2,
};

use crate::{
    editor::{
        Editor,
        panels::view::View,
        widgets::{self, style},
    },
    plugin::{Bot, Pins},
    text::{t, tr},
};

const ROW_HEIGHT: f32 = 21.0;
const MAX_ROWS: usize = 6;
const NAME_WIDTH: f32 = 122.0;
const VALUE_WIDTH: f32 = 62.0;

pub(crate) fn height(view: &View) -> f32 {
    34.0 + ROW_HEIGHT * view.brain().inputs().len().min(MAX_ROWS) as f32
}

pub(crate) fn unpin_all(world: &mut World) {
    if world.contains_resource::<Pins>() {
        set_pins(world, Pins::default());
    }
}

/// Replaces the pins, and wakes each bot that had or has one so that it decides again.
fn set_pins(world: &mut World, pins: Pins) {
    let old = world.remove_resource::<Pins>().unwrap_or_default();
    for (bot, _) in old.0.keys().chain(pins.0.keys()) {
        if let Some(mut bot) = world.get_mut::<Bot>(*bot) {
            bot.wake();
        }
    }
    if !pins.0.is_empty() {
        world.insert_resource(pins);
    }
}

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &Editor, view: &View) {
    let before = world.get_resource::<Pins>().cloned().unwrap_or_default();
    let mut pins = before.clone();
    // A pin is dropped when its input or its bot is gone.
    pins.0.retain(|(bot, name), _| {
        if *bot == view.bot {
            view.inspection().inputs().position(name).is_some()
        } else {
            editor.playback.is_live() && world.get_entity(*bot).is_ok()
        }
    });

    ui.separator();
    ui.horizontal(|ui| header(ui, &mut pins));
    ScrollArea::vertical().id_salt("what if").auto_shrink([false, true]).show(ui, |ui| {
        for index in 0..view.brain().inputs().len() {
            ui.horizontal(|ui| input_row(ui, view, index, &mut pins));
        }
    });
    if pins != before {
        set_pins(world, pins);
    }
}

fn header(ui: &mut Ui, pins: &mut Pins) {
    ui.label(t("What if"));
    let count = pins.0.len();
    if count == 0 {
        widgets::note(ui, t("Drag an input to pin it for this bot."));
        return;
    }
    let label = if count == 1 { t("Unpin").to_owned() } else { tr!("Unpin all {count}", count) };
    if ui.small_button(label).clicked() {
        pins.0.clear();
    }
}

fn input_row(ui: &mut Ui, view: &View, index: usize, pins: &mut Pins) {
    let input = &view.brain().inputs()[index];
    let key = (view.bot, input.name().to_owned());
    let pinned = pins.0.get(&key).copied();
    // An input of some targets has a value for each. The one that a node has read is the most relevant.
    let read_by_node = view.brain().nodes().iter().find_map(|node| view.inspection().reading(node, index));
    let shown = pinned.or(read_by_node).or(view.inspection().inputs().values(index).first().copied());

    ui.spacing_mut().item_spacing.x = 4.0;
    let colour = if pinned.is_some() { style::ATTENTION } else { style::FAINT };
    cell(ui, NAME_WIDTH, RichText::new(input.name()).color(colour));

    ui.spacing_mut().slider_width = ui.available_width() - VALUE_WIDTH - 36.0;
    let range = view.inspection().range_of(index);
    let mut value = shown.filter(|value| value.is_finite()).unwrap_or(range.min());
    let slider = Slider::new(&mut value, range.min()..=range.max());
    let response = ui.add(slider.show_value(false).clamping(SliderClamping::Edits));
    response.widget_info(|| WidgetInfo::slider(true, value.into(), format!("what if {}", input.name())));
    if response.changed() || response.clicked() {
        pins.0.insert(key.clone(), value);
    }

    let quantity = shown.map_or(t("no targets").to_owned(), |value| input.quantity(value));
    cell(ui, VALUE_WIDTH, RichText::new(quantity).color(style::TEXT));
    if pinned.is_some() {
        let pin = ui.small_button("📌").on_hover_text(t("Let the game set it again."));
        widgets::name(&pin, WidgetType::Button, &format!("unpin {}", input.name()));
        if pin.clicked() {
            pins.0.remove(&key);
        }
    }
}

fn cell(ui: &mut Ui, width: f32, text: RichText) {
    ui.allocate_ui_with_layout(vec2(width, 18.0), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(width);
        ui.add(Label::new(text).truncate());
    });
}
