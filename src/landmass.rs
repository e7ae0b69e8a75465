//! Movement and path lengths on a navmesh of bevy_landmass.
//!
//! ```no_run
//! # use bevy::prelude::*;
//! # use bevy_landmass::prelude::*;
//! # use ganas::prelude::*;
//! App::new()
//!     .add_plugins((DefaultPlugins, Landmass3dPlugin::default(), GanasPlugin::default()))
//!     .add_plugins((StockPlugin::<LandmassTerrain>::default(), GanasLandmassPlugin::default()))
//!     .add_input("cover_path_length", target_path_length);
//! ```

mod agents;
mod terrain;
mod walker;

use bevy::prelude::*;

pub use self::{
    terrain::{LandmassTerrain, target_is_reachable, target_path_length},
    walker::NavmeshWalker,
};
use crate::plugin::{ComponentPart, GanasSystems, HasWalker, add_part, bot_schedule};

/// Takes each bot to its [`Mover`](crate::plugin::Mover)'s destination on the navmesh.
///
/// A bot with a [`NavmeshWalker`] is moved by this plugin. A bot that is a landmass `Agent3d` has its target and
/// its speed set, and the game applies the desired velocity as it does for any agent.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct GanasLandmassPlugin;

impl Plugin for GanasLandmassPlugin {
    fn build(&self, app: &mut App) {
        let schedule = bot_schedule(app);
        let systems = (agents::steer_agents, walker::plan, walker::walk);
        app.register_type::<NavmeshWalker>()
            .add_systems(schedule, systems.chain().in_set(GanasSystems::Move));
        // This fails only if a walker has been spawned already, and then a warning is all that is at stake.
        _ = app.try_register_required_components::<NavmeshWalker, HasWalker>();
        add_part(app, ComponentPart::<NavmeshWalker>::new("NavmeshWalker"));
    }
}
