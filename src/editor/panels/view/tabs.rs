//! The tabs that choose what the side panel and the bottom panel show.

/// A tab of the panel at the right.
#[derive(Clone, Copy, Default, PartialEq)]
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
            Self::Why => {
                TabLabel { title: "Why", tooltip: "What the bot is deciding, and what would change its mind" }
            }
            Self::Build => TabLabel { title: "Build", tooltip: "Add, change and remove nodes" },
            Self::Teach => TabLabel {
                title: "Teach",
                tooltip: "Say what it should have done, and get the curves for that",
            },
            Self::Changes => TabLabel {
                title: "Changes",
                tooltip: "What your unsaved edits do, and the moments that must stay as they are",
            },
            Self::Memory => {
                TabLabel { title: "Memory", tooltip: "The bot's blackboards, and what it has sensed" }
            }
            Self::Lint => {
                TabLabel { title: "Lint", tooltip: "Likely mistakes, such as a node that can never win" }
            }
        }
    }
}

pub(crate) struct TabLabel {
    pub title: &'static str,
    pub tooltip: &'static str,
}

/// A tab of the panel below the game.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BottomTab {
    Curve,
    AllCurves,
    Tree,
    States,
    Map,
    Influence,
}

impl BottomTab {
    /// The tabs from left to right.
    pub const ALL: &[Self] =
        &[Self::Curve, Self::AllCurves, Self::Tree, Self::States, Self::Map, Self::Influence];

    pub fn title(self) -> &'static str {
        match self {
            Self::Curve => "Curve",
            Self::AllCurves => "All curves",
            Self::Tree => "Tree",
            Self::States => "States",
            Self::Map => "Decision map",
            Self::Influence => "Influence",
        }
    }

    /// Whether the tab shows the whole brain, and so stays open when another node or bot is selected.
    pub fn shows_whole_brain(self) -> bool {
        match self {
            Self::Curve | Self::Tree => false,
            Self::AllCurves | Self::States | Self::Map | Self::Influence => true,
        }
    }
}
