//! Working on several keys at once: selecting, moving, snapping, copying and pasting.

use std::collections::BTreeSet;

use bevy_egui::egui::{self, Button, Event, Modifiers, Pos2, Ui, Vec2};

use crate::{
    curve::{Key, MAX_KEYS},
    platform::with_command_key,
    text::t,
};

/// With snapping on, keys fall on this many steps to the whole range, and to a score of 1.
const SNAP_STEPS: f32 = 20.0;

#[derive(Default)]
pub(crate) struct KeyTools {
    /// The positions of the selected keys. The editor's own selected key is always among them.
    group: BTreeSet<usize>,
    snaps: bool,
    /// They stay while other curves, bots and maps are shown.
    copied: Vec<Key>,
    /// Where a selection box starts. egui has forgotten that by the frame of the release.
    pub last_press: Pos2,
}

impl KeyTools {
    /// Starts a new group if another key, or another curve, has been selected from elsewhere.
    pub fn follow(&mut self, selected: Option<usize>, count: usize) {
        if !selected.is_some_and(|key| self.group.contains(&key)) {
            self.group = selected.into_iter().collect();
        }
        self.group.retain(|index| *index < count);
    }

    pub fn group(&self) -> impl Iterator<Item = usize> {
        self.group.iter().copied()
    }

    pub fn only_key(&self) -> Option<usize> {
        self.group.first().copied().filter(|_| self.group.len() == 1)
    }

    pub fn select(&mut self, keys: impl IntoIterator<Item = usize>, selected: &mut Option<usize>) {
        self.group = keys.into_iter().collect();
        *selected = self.group.first().copied();
    }

    pub fn toggle(&mut self, key: usize, selected: &mut Option<usize>) {
        if !self.group.remove(&key) {
            self.group.insert(key);
        }
        *selected = self.group.first().copied();
    }

    /// Selects a key, and keeps the others of a group that it is in.
    pub fn grab(&mut self, key: usize, selected: &mut Option<usize>) {
        if !self.group.contains(&key) {
            self.select([key], selected);
        }
    }

    pub fn snapped(&self, point: Vec2) -> Vec2 {
        // Adding zero turns -0 into 0.
        if self.snaps { (point * SNAP_STEPS).round() / SNAP_STEPS + Vec2::ZERO } else { point }
    }

    /// Moves the group so that one of its keys is at a point. No key passes one that stays behind.
    pub fn drag(&self, keys: &mut [Key], grabbed: usize, point: Vec2) {
        let point = self.snapped(point);
        let mut across = point.x - keys[grabbed].x;
        let up = point.y - keys[grabbed].y;
        let staying = |index: usize| keys.get(index).filter(|_| !self.group.contains(&index));
        for index in self.group() {
            let room_to = |neighbour: &Key| neighbour.x - keys[index].x;
            across = across.max(index.checked_sub(1).and_then(staying).map_or(f32::MIN, room_to));
            across = across.min(staying(index + 1).map_or(f32::MAX, room_to));
        }
        for index in self.group() {
            keys[index].x = tidy(keys[index].x + across);
            keys[index].y = tidy(keys[index].y + up);
        }
        // Rounding must not put a key past a neighbour that has more decimals.
        for index in self.group() {
            let lowest = index.checked_sub(1).map_or(f32::MIN, |before| keys[before].x);
            let next_staying = (index..keys.len()).find(|later| !self.group.contains(later));
            let highest = next_staying.map_or(f32::MAX, |later| keys[later].x);
            keys[index].x = keys[index].x.max(lowest).min(highest);
        }
    }

    /// A curve needs a key, so not all can go.
    pub fn can_remove(&self, keys: &[Key]) -> bool {
        (1..keys.len()).contains(&self.group.len())
    }

    pub fn remove(&mut self, keys: &mut Vec<Key>, selected: &mut Option<usize>) {
        if self.can_remove(keys) {
            for index in self.group.iter().rev() {
                keys.remove(*index);
            }
            self.select([], selected);
        }
    }

    /// Copies the selected keys or, with none, the whole curve.
    fn copy(&mut self, keys: &[Key]) {
        self.copied = if self.group.is_empty() {
            keys.to_vec()
        } else {
            self.group().map(|index| keys[index]).collect()
        };
    }

    /// Puts the copied keys in place of those in the same stretch of the input.
    fn paste(&mut self, keys: &mut Vec<Key>, selected: &mut Option<usize>) {
        let Some((first, last)) = self.copied.first().zip(self.copied.last()) else { return };
        let start = keys.partition_point(|key| key.x < first.x);
        let end = keys.partition_point(|key| key.x <= last.x);
        if keys.len() - (end - start) + self.copied.len() <= MAX_KEYS {
            keys.splice(start..end, self.copied.iter().copied());
            self.select(start..start + self.copied.len(), selected);
        }
    }

    pub fn use_keyboard(&mut self, ui: &Ui, keys: &mut Vec<Key>, selected: &mut Option<usize>) {
        let is_pressed = |key: egui::Key| ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, key));
        // A game whose egui has the system's clipboard gets these events, and not always the keys.
        let has_event = |is_wanted: fn(&Event) -> bool| ui.input(|input| input.events.iter().any(is_wanted));
        if ui.input(|input| input.key_pressed(egui::Key::Delete)) {
            self.remove(keys, selected);
        } else if is_pressed(egui::Key::A) {
            self.select(0..keys.len(), selected);
        } else if is_pressed(egui::Key::C) || has_event(|event| *event == Event::Copy) {
            self.copy(keys);
        } else if is_pressed(egui::Key::V) || has_event(|event| matches!(event, Event::Paste(_))) {
            self.paste(keys, selected);
        }
    }

    pub fn show_buttons(&mut self, ui: &mut Ui, keys: &mut Vec<Key>, selected: &mut Option<usize>) {
        ui.spacing_mut().item_spacing.x = 4.0;
        let copy = ui
            .button(t("Copy"))
            .on_hover_text(with_command_key(t("The selected keys, or else all (Ctrl+C over the plot).")));
        if copy.clicked() {
            self.copy(keys);
        }
        let paste = ui.add_enabled(!self.copied.is_empty(), Button::new(t("Paste")));
        if paste
            .on_hover_text(with_command_key(t(
                "In place of the keys at the same inputs (Ctrl+V over the plot).",
            )))
            .clicked()
        {
            self.paste(keys, selected);
        }
        ui.checkbox(&mut self.snaps, t("Snap")).on_hover_text(t("Drag keys in steps of a twentieth."));
    }
}

/// Rounds away what adding two numbers leaves in the last digits, which a file would show.
fn tidy(number: f32) -> f32 {
    ((f64::from(number) * 1e4).round() / 1e4) as f32 + 0.0
}
