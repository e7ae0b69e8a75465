//! All that most games need: `use ganas::prelude::*;`

#[cfg(feature = "editor")]
pub use crate::editor::{Editor, GanasEditorPlugin};
#[cfg(feature = "plugin")]
pub use crate::plugin::*;
pub use crate::{brain::Brain, controller::Outcome, curve::ResponseCurve, nav::Grid};
