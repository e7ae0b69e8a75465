//! What the user has selected, which lasts from frame to frame.

use bevy::prelude::Entity;

use super::tabs::{BottomTab, SideTab};

#[derive(Default)]
pub(crate) struct Selection {
    pub bot: Option<Entity>,
    /// The selected node's path, which stays valid across edits and from one bot to the next.
    pub node: String,
    /// An index into the node's curves and constants.
    pub(super) part: usize,
    /// An index into the curve's keys.
    pub key: Option<usize>,
    /// A row of the node's tree.
    pub tree_row: Option<usize>,
    pub side_tab: SideTab,
    /// With `None`, the view chooses the tab that suits what the bot is doing.
    pub bottom_tab: Option<BottomTab>,
    /// The names of the decision map's inputs: across, then up.
    pub axes: [String; 2],
    /// Whether to scroll to the node, which may be out of sight if it was not selected by a click on it.
    pub wants_scroll: bool,
    /// The name being typed for a new brain.
    pub new_name: Option<String>,
}

impl Selection {
    pub fn select_bot(&mut self, bot: Entity) {
        if self.bot == Some(bot) {
            return;
        }
        self.bot = Some(bot);
        self.key = None;
        self.tree_row = None;
        self.wants_scroll = true;
        self.bottom_tab = self.bottom_tab.filter(|tab| tab.shows_whole_brain());
    }

    /// Selects a node, and shows its first curve unless the open tab shows the whole brain.
    pub fn select_node(&mut self, node: &str) {
        let kept_tab = self.bottom_tab.filter(|tab| tab.shows_whole_brain());
        self.select_part(node, 0);
        self.bottom_tab = kept_tab.or(self.bottom_tab);
    }

    /// Selects a node, and shows one of its curves or constants.
    pub fn select_part(&mut self, node: &str, part: usize) {
        self.bottom_tab = Some(BottomTab::Curve);
        self.tree_row = None;
        if self.node != node || self.part != part {
            self.wants_scroll = self.node != node;
            self.node = node.to_owned();
            self.part = part;
            self.key = None;
        }
    }

    /// Selects a node, and shows its tree.
    pub fn select_tree(&mut self, node: &str, row: Option<usize>) {
        self.select_part(node, 0);
        self.bottom_tab = Some(BottomTab::Tree);
        self.tree_row = row;
    }
}
