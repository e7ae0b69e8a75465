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

fn set_pins(world: &mut World, pins: Pins) {
    let old = world.remove_resource::<Pins>().unwrap_or_default();
    for (bot, _) in old.0.keys().chain(pins.0.keys()) {
        world.get_mut::<Bot>(*bot).into_iter().for_each(|mut bot| bot.wake());
    }
    if !pins.0.is_empty() {
        world.insert_resource(pins);
    }
}

pub(crate) fn show(ui: &mut Ui, world: &mut World, editor: &Editor, view: &View) {
    let before = world.get_resource::<Pins>().cloned().unwrap_or_default();
    let mut pins = before.clone();
    pins.0.retain(|(bot, name), _| match *bot == view.bot {
        true => view.inspection().inputs().position(name).is_some(),
        false => editor.playback.recording.is_none() && world.get_entity(*bot).is_ok(),
    });
    ui.separator();
    ui.horizontal(|ui| {
        ui.label("What if");
        match pins.0.len() {
            0 => _ = ui.label(RichText::new("Drag an input to pin it for this bot.").small().weak()),
            count
                if ui
                    .small_button(if count == 1 { "Unpin".to_owned() } else { format!("Unpin all {count}") })
                    .clicked() =>
            {
                pins.0.clear()
            }
            _ => {}
        }
    });
    ScrollArea::vertical().id_salt("what if").auto_shrink([false, true]).show(ui, |ui| {
        for (position, input) in view.brain().inputs().iter().enumerate() {
            let key = (view.bot, input.name().to_owned());
            let own = view.brain().nodes().iter().find_map(|node| view.inspection().reading(node, position));
            let live = own.or(view.inspection().inputs().values(position).first().copied());
            let pinned = pins.0.get(&key).copied();
            let range = input.range;
            let ink = if pinned.is_some() { style::ATTENTION } else { style::FAINT };
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                cell(ui, NAME_WIDTH, RichText::new(input.name()).color(ink));
                ui.spacing_mut().slider_width = ui.available_width() - VALUE_WIDTH - 36.0;
                let mut value = pinned.or(live).filter(|value| value.is_finite()).unwrap_or(range.low);
                let slider = ui.add(
                    Slider::new(&mut value, range.low..=range.high)
                        .show_value(false)
                        .clamping(SliderClamping::Edits),
                );
                slider.widget_info(|| {
                    WidgetInfo::slider(true, value.into(), format!("what if {}", input.name()))
                });
                if slider.changed() || slider.clicked() {
                    pins.0.insert(key.clone(), value);
                }
                cell(
                    ui,
                    VALUE_WIDTH,
                    RichText::new(
                        pinned.or(live).map_or("no targets".to_owned(), |value| input.quantity(value)),
                    )
                    .color(style::TEXT),
                );
                if pinned.is_some() {
                    let pin = ui.small_button("📌").on_hover_text("Let the game set it again.");
                    widgets::name(&pin, WidgetType::Button, &format!("unpin {}", input.name()));
                    if pin.clicked() {
                        pins.0.remove(&key);
                    }
                }
            });
        }
    });
    if pins != before {
        set_pins(world, pins);
    }
}

fn cell(ui: &mut Ui, width: f32, text: RichText) {
    ui.allocate_ui_with_layout(vec2(width, 18.0), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(width);
        ui.add(Label::new(text).truncate());
    });
}
