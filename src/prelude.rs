//! All that most games need: `use ganas::prelude::*;`

#[cfg(feature = "animation")]
pub use crate::animation::{BotAnimations, GanasAnimationPlugin};
#[cfg(feature = "avian3d")]
pub use crate::avian::{AvianTerrain, SightLayers};
#[cfg(feature = "editor")]
pub use crate::editor::{Editor, GanasEditorPlugin};
#[cfg(feature = "landmass")]
pub use crate::landmass::{
    GanasLandmassPlugin, LandmassTerrain, NavmeshWalker, target_is_reachable, target_path_length,
};
#[cfg(feature = "overlay")]
pub use crate::overlay::{BotOverlay, GanasOverlayPlugin};
#[cfg(feature = "plugin")]
pub use crate::plugin::*;
pub use crate::{brain::Brain, controller::Outcome, curve::ResponseCurve, nav::Grid};
