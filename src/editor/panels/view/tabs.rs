//! The editor's tabs, in two families that start out beside the game and under it.

use crate::text::t;
use serde::{Deserialize, Serialize};

/// A tab about the selected bot. Its name here is in users' saved layouts, as are those of [`BottomTab`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum SideTab {
    #[default]
    Why,
    Build,
    Teach,
    Changes,
    Memory,
    Lint,
}

impl SideTab {
    /// The tabs from left to right.
    pub const ALL: &[Self] = &[Self::Why, Self::Build, Self::Teach, Self::Changes, Self::Memory, Self::Lint];

    pub fn label(self) -> TabLabel {
        match self {
            Self::Why => TabLabel {
                title: t("Why"),
                tooltip: t("What the bot is deciding, and what would change its mind"),
            },
            Self::Build => TabLabel { title: t("Build"), tooltip: t("Add, change and remove nodes") },
            Self::Teach => TabLabel {
                title: t("Teach"),
                tooltip: t("Say what it should have done, and get the curves for that"),
            },
            Self::Changes => TabLabel {
                title: t("Changes"),
                tooltip: t("What your unsaved edits do, and the moments that must stay as they are"),
            },
            Self::Memory => {
                TabLabel { title: t("Memory"), tooltip: t("The bot's blackboards, and what it has sensed") }
            }
            Self::Lint => TabLabel {
                title: t("Lint"),
                tooltip: t("Likely mistakes, such as a node that can never win"),
            },
        }
    }
}

pub(crate) struct TabLabel {
    pub title: &'static str,
    pub tooltip: &'static str,
}

/// A tab that draws a part of the brain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum BottomTab {
    Curve,
    AllCurves,
    Tree,
    States,
    Map,
    Influence,
    Cost,
}

impl BottomTab {
    /// The tabs from left to right.
    pub const ALL: &[Self] =
        &[Self::Curve, Self::AllCurves, Self::Tree, Self::States, Self::Map, Self::Influence, Self::Cost];

    pub fn title(self) -> &'static str {
        match self {
            Self::Curve => t("Curve"),
            Self::AllCurves => t("All curves"),
            Self::Tree => t("Tree"),
            Self::States => t("States"),
            Self::Map => t("Decision map"),
            Self::Influence => t("Influence"),
            Self::Cost => t("Cost"),
        }
    }

    /// Whether the tab shows the whole brain, and so stays open when another node or bot is selected.
    pub fn shows_whole_brain(self) -> bool {
        match self {
            Self::Curve | Self::Tree => false,
            Self::AllCurves | Self::States | Self::Map | Self::Influence | Self::Cost => true,
        }
    }
}
