//! The game in a window, with the editor and the overlay. No rule of the game is here.

mod camera;
mod effects;
mod menu;
mod meshes;
mod orders;

use bevy::prelude::*;
use ganas::{prelude::*, rewind::Rewind};

use crate::{ASSETS, Skirmish, SquadPlugin, battle::Battle, save::SavedGame, scenario::BRAINS};

pub fn open_window() {
    let window = Window { title: "Ganas: squad".into(), resolution: (1600, 900).into(), ..default() };
    let bevy = DefaultPlugins
        .set(AssetPlugin { file_path: ASSETS.into(), ..default() })
        .set(WindowPlugin { primary_window: Some(window), ..default() });
    App::new()
        .add_plugins((bevy, SquadPlugin))
        .add_plugins((GanasEditorPlugin::default(), GanasOverlayPlugin::default()))
        .add_plugins((camera::plugin, effects::plugin, menu::plugin, meshes::plugin, orders::plugin))
        .add_systems(Startup, start_battle)
        .run();
}

/// A battle that the editor can take back to any moment of its last minute.
pub fn rewindable_battle(seed: u64) -> Rewind {
    let start = move |world: &mut World| {
        let brains = BRAINS.map(|path| world.load_asset(path));
        Battle { seed, brains, yards: 1 }.start(world);
    };
    Rewind::new(Skirmish, start).with_snapshots(SavedGame::of, SavedGame::load)
}

fn start_battle(world: &mut World) {
    rewindable_battle(1).start(world);

    // With that node selected, the overlay shows the score of each place that it could take cover at.
    let mut soldiers = world.query_filtered::<Entity, With<Bot>>();
    let Some(first) = soldiers.iter(world).next() else { return };
    let mut editor = world.resource_mut::<Editor>();
    editor.select(first);
    editor.select_node("cover");
}
