//! Two squads fight in a level with two floors. The game supplies inputs and carries out actions; all that a
//! soldier chooses to do is in `assets`.

pub mod battle;
pub mod casualties;
pub mod clips;
pub mod crates;
pub mod doors;
pub mod grenades;
mod inputs;
pub mod level;
pub mod navmesh;
pub mod rifles;
pub mod save;
mod scenario;
pub mod soldier;
#[cfg(feature = "window")]
pub mod view;

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_landmass::Landmass3dPlugin;
use ganas::prelude::*;

pub use scenario::Skirmish;

pub const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum GameState {
    #[default]
    Playing,
    Paused,
}

#[derive(PhysicsLayer, Default)]
pub enum Layer {
    #[default]
    Level,
    Soldier,
    Grenade,
}

/// The game's rules, with nothing to look at.
pub struct SquadPlugin;

impl Plugin for SquadPlugin {
    fn build(&self, app: &mut App) {
        // Physics steps before the bots, so that their rays meet a game that has just been loaded as it was saved.
        app.add_plugins((
            PhysicsPlugins::new(FixedPreUpdate),
            Landmass3dPlugin::default(),
            GanasPlugin::default(),
        ))
        .add_plugins(StockPlugin::<(AvianTerrain, LandmassTerrain)>::default())
        .add_plugins(SpatialPlugin::<(AvianTerrain, LandmassTerrain)>::default())
        .add_plugins((
            GanasLandmassPlugin::default(),
            GanasAnimationPlugin::default(),
            GanasDiagnosticsPlugin::default(),
        ))
        .insert_resource(SightLayers::new(Layer::Level));

        app.add_plugins((
            inputs::plugin,
            rifles::plugin,
            grenades::plugin,
            casualties::plugin,
            crates::plugin,
        ));
        let actions = (rifles::aim, rifles::shoot).chain();
        let rules =
            (grenades::explode, casualties::fall, casualties::bleed_out, casualties::reinforce, doors::slide);
        app.add_systems(FixedUpdate, (actions, rules.chain()).chain().in_set(GanasSystems::Act));

        // It runs before the bots decide, so that a game which has just been loaded needs nothing saved for it.
        app.add_systems(FixedUpdate, casualties::update_presence.in_set(GanasSystems::Sense));

        let bots = (GanasSystems::Sense, GanasSystems::Decide, GanasSystems::Act, GanasSystems::Move);
        let physics = (PhysicsSystems::Prepare, PhysicsSystems::StepSimulation, PhysicsSystems::Writeback);
        app.init_state::<GameState>()
            .configure_sets(FixedUpdate, bots.run_if(in_state(GameState::Playing)))
            .configure_sets(FixedPreUpdate, physics.run_if(in_state(GameState::Playing)));
    }
}
