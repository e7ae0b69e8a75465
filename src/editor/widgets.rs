//! Small controls. Each has a name for screen readers and tests, and returns a value only if the user changed it.

pub(crate) mod form;
pub(crate) mod plot;
pub(crate) mod presets;
pub(crate) mod style;

use bevy_egui::egui::{
    Button, ComboBox, DragValue, Key, Response, RichText, TextEdit, Ui, UiBuilder, WidgetInfo, WidgetText,
    WidgetType,
    text::{CCursor, CCursorRange},
    vec2,
};

use crate::{
    file::{Description, Family},
    text::t,
};

/// Gives a widget the name by which screen readers, tests and the tutorial find it.
pub(crate) fn name(response: &Response, kind: WidgetType, name: &str) {
    response.widget_info(|| WidgetInfo::labeled(kind, true, name));
}

/// A number to drag or type.
pub(crate) fn number(ui: &mut Ui, name: &str, value: f32, speed: f32) -> Option<f32> {
    let mut edited = value;
    let field = DragValue::new(&mut edited).speed(speed).max_decimals(4).update_while_editing(false);
    let field = field.custom_formatter(|number, _| ((number * 1e4).round() as f32 / 1e4 + 0.0).to_string());
    let response = ui.add(field.custom_parser(|text| text.trim().replace(',', ".").parse().ok()));
    response.widget_info(|| WidgetInfo {
        value: Some(value.into()),
        ..WidgetInfo::labeled(WidgetType::DragValue, true, name)
    });
    // Files refuse what is not finite, and the field would take "inf".
    (response.changed() && edited != value && edited.abs() <= 1e9).then_some(edited)
}

/// A line of text, which is returned when the user leaves it by anything but Escape.
pub(crate) fn text(ui: &mut Ui, label: &str, value: &str, hint: &str, width: f32) -> Option<String> {
    let id = ui.make_persistent_id(label);
    let mut typed = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| value.to_owned());
    let response = ui.add(TextEdit::singleline(&mut typed).id(id).hint_text(hint).desired_width(width));
    name(&response, WidgetType::TextEdit, label);

    // All of the text is selected at first, so that typing replaces it, as in a field for a number.
    if response.gained_focus()
        && let Some(mut state) = TextEdit::load_state(ui.ctx(), id)
    {
        let all = CCursorRange::two(CCursor::new(0), CCursor::new(typed.chars().count()));
        state.cursor.set_char_range(Some(all));
        state.store(ui.ctx(), id);
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    } else {
        ui.data_mut(|data| data.remove::<String>(id));
    }

    let is_committed = response.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape));
    let typed = typed.trim();
    (is_committed && typed != value).then(|| typed.to_owned())
}

/// A drop-down list of a fixed width.
pub(crate) fn choice<T>(
    ui: &mut Ui,
    label: &str,
    shown: impl Into<WidgetText>,
    width: f32,
    items: impl FnOnce(&mut Ui) -> Option<T>,
) -> Option<T> {
    let (_, area) = ui.allocate_space(vec2(width, ui.spacing().interact_size.y));
    let list = ComboBox::from_id_salt(label)
        .selected_text(shown)
        .width(width)
        .height(380.0)
        .truncate()
        .popup_style(style::for_menus.into());
    let shown = list.show_ui(&mut ui.new_child(UiBuilder::new().id_salt(label).max_rect(area)), items);
    name(&shown.response, WidgetType::ComboBox, label);
    shown.inner.flatten()
}

/// Adds a button for each item of a list, and returns the item that was clicked.
pub(crate) fn pick<T>(ui: &mut Ui, items: impl IntoIterator<Item = (T, impl Into<WidgetText>)>) -> Option<T> {
    let mut picked = None;
    for (item, label) in items {
        if ui.button(label).clicked() {
            picked = Some(item);
        }
    }
    picked
}

/// A drop-down list of all the members of a family.
pub(crate) fn kind<F: Family>(ui: &mut Ui, label: &str, current: F, width: f32) -> Option<F> {
    let picked = choice(ui, label, t(current.description().label), width, |ui| pick_kind(ui, F::all()));
    picked.filter(|picked| *picked != current)
}

/// Like [`kind`], for a field that can be left out. `absence` describes that choice, if it is allowed.
pub(crate) fn optional_kind<F: Family>(
    ui: &mut Ui,
    label: &str,
    current: Option<F>,
    width: f32,
    absence: Option<Description>,
) -> Option<Option<F>> {
    let shown = current.map(F::description).or(absence).map_or("", |description| t(description.label));
    let picked = choice(ui, label, shown, width, |ui| {
        let is_removed = absence.is_some_and(|absence| explained(ui, t(absence.label), t(absence.help)));
        let kind = pick_kind(ui, F::all());
        (is_removed || kind.is_some()).then_some(kind)
    });
    picked.filter(|picked| *picked != current)
}

/// Adds an item of a list for each of `kinds`, and returns the one that was clicked.
pub(crate) fn pick_kind<F: Family>(ui: &mut Ui, kinds: impl Iterator<Item = F>) -> Option<F> {
    let mut picked = None;
    for kind in kinds {
        let description = kind.description();
        if explained(ui, t(description.label), t(description.help)) {
            picked = Some(kind);
        }
    }
    picked
}

/// An item of a list, with a note at its right. Returns whether it was clicked.
pub(crate) fn explained(ui: &mut Ui, title: &str, note: &str) -> bool {
    let response = ui.add(Button::new(title).right_text(RichText::new(format!("   {note}")).small().weak()));
    name(&response, WidgetType::Button, title);
    response.clicked()
}

/// A line of small, faint text.
pub(crate) fn note(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).small().weak());
}

/// The title of a group of items in a list.
pub(crate) fn heading(ui: &mut Ui, title: &str) {
    note(ui, title);
}

/// A button with a symbol on it. Returns whether it was clicked.
pub(crate) fn icon(ui: &mut Ui, symbol: &str, label: &str) -> bool {
    let response = ui.add(Button::new(symbol).small()).on_hover_text(label);
    name(&response, WidgetType::Button, label);
    response.clicked()
}
