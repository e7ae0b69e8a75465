//! The score, and the pause menu with its saved game.

use std::{error::Error, fs, io::Write, path::Path};

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, Align2, Color32, RichText},
};
use ganas::{editor::EditorSystems, prelude::*};

use super::meshes::colour_of;
use crate::{GameState, battle::Score, save::SavedGame, soldier::Side};

/// It is in the current folder.
const SAVE_FILE: &str = "squad.save.json";
const HELP: &str = "Click a soldier to see why it acts   ·   G: send it to the pointer   ·   Right-drag, wheel: camera   ·   Esc: menu   ·   F1: editor   ·   F2: overlay";

pub(super) fn plugin(app: &mut App) {
    let panels = (show_score, show_menu.run_if(in_state(GameState::Paused)));
    app.init_resource::<Status>()
        .add_systems(Update, toggle_on_escape)
        .add_systems(OnEnter(GameState::Paused), |players: Query<&mut AnimationPlayer>| {
            set_speed(players, 0.0)
        })
        .add_systems(OnExit(GameState::Paused), |players: Query<&mut AnimationPlayer>| {
            set_speed(players, 1.0)
        })
        .add_systems(EguiPrimaryContextPass, panels.after(EditorSystems));
}

/// How the last save or load went.
#[derive(Resource, Default)]
struct Status(String);

fn toggle_on_escape(
    keys: Res<ButtonInput<KeyCode>>,
    state: Res<State<GameState>>,
    mut next: ResMut<NextState<GameState>>,
) {
    if keys.just_pressed(KeyCode::Escape) {
        next.set(if *state == GameState::Playing { GameState::Paused } else { GameState::Playing });
    }
}

fn set_speed(mut players: Query<&mut AnimationPlayer>, speed: f32) {
    for mut player in &mut players {
        for (_, animation) in player.playing_animations_mut() {
            animation.set_speed(speed);
        }
    }
}

fn show_score(mut contexts: EguiContexts, editor: Res<Editor>, score: Res<Score>) -> Result {
    let Some(area) = editor.free_area() else { return Ok(()) };
    let painter = contexts.ctx_mut()?.layer_painter(egui::LayerId::background()).with_clip_rect(area);
    for (side, align, offset) in [(Side::Blue, Align2::RIGHT_TOP, -14.0), (Side::Red, Align2::LEFT_TOP, 14.0)]
    {
        let [red, green, blue] = colour_of(side).lighter(0.1).to_srgba().to_u8_array_no_alpha();
        let text = format!("{} {}", side.name(), score.of(side).takedowns);
        let place = area.center_top() + egui::vec2(offset, 10.0);
        painter.text(
            place,
            align,
            text,
            egui::FontId::proportional(22.0),
            Color32::from_rgb(red, green, blue),
        );
    }
    let place = area.center_bottom() - egui::vec2(0.0, 8.0);
    painter.text(place, Align2::CENTER_BOTTOM, HELP, egui::FontId::proportional(13.0), Color32::GRAY);
    Ok(())
}

fn show_menu(
    mut commands: Commands,
    mut contexts: EguiContexts,
    editor: Res<Editor>,
    status: Res<Status>,
    mut next: ResMut<NextState<GameState>>,
) -> Result {
    let Some(area) = editor.free_area() else { return Ok(()) };
    let window = egui::Window::new("Paused").collapsible(false).resizable(false).default_width(180.0);
    window.pivot(Align2::CENTER_CENTER).fixed_pos(area.center()).show(contexts.ctx_mut()?, |ui| {
        ui.vertical_centered_justified(|ui| {
            let mut button = |label: &str| ui.button(RichText::new(label).size(17.0)).clicked();
            if button("Resume") {
                next.set(GameState::Playing);
            }
            if button("Save") {
                commands.queue(|world: &mut World| report(world, save, "Saved"));
            }
            if button("Load") {
                commands.queue(|world: &mut World| report(world, load, "Loaded"));
            }
            ui.label(&status.0);
        });
    });
    Ok(())
}

fn report(world: &mut World, task: fn(&mut World) -> Result<(), Box<dyn Error>>, success: &str) {
    let status = match task(world) {
        Ok(()) => format!("{success} {SAVE_FILE}"),
        Err(error) => format!("{SAVE_FILE}: {error}"),
    };
    world.insert_resource(Status(status));
}

/// Writes beside the file and renames, so that a crash cannot destroy the last save.
fn save(world: &mut World) -> Result<(), Box<dyn Error>> {
    let mut file = tempfile::NamedTempFile::new_in(Path::new("."))?;
    file.write_all(&serde_json::to_vec(&SavedGame::of(world))?)?;
    file.persist(SAVE_FILE)?;
    Ok(())
}

fn load(world: &mut World) -> Result<(), Box<dyn Error>> {
    let saved: SavedGame = serde_json::from_slice(&fs::read(SAVE_FILE)?)?;
    Ok(saved.load(world)?)
}
