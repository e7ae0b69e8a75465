//! How the window is divided among the tabs, as plain data that can be saved and checked.

use std::collections::BTreeSet;

use bevy_egui::egui::Vec2;
use egui_dock::{DockState, Node, NodeIndex, Split, Tree};
use serde::{Deserialize, Serialize};

use super::Tab;
use crate::editor::panels::view::{BottomTab, SideTab};

const SIDE_WIDTH: f32 = 360.0;
const BOTTOM_HEIGHT: f32 = 250.0;
/// The least share of a split that either side has.
const LEAST_SHARE: f32 = 0.02;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Arrangement {
    Tabs(Vec<Tab>),
    Split { is_stacked: bool, first_share: f32, first: Box<Self>, second: Box<Self> },
}

impl Arrangement {
    /// The game, with one family of tabs under it and the other at its right.
    pub fn standard(size: Vec2) -> Self {
        let bottom = Self::Tabs(BottomTab::ALL.iter().copied().map(Tab::Bottom).collect());
        let side = Self::Tabs(SideTab::ALL.iter().copied().map(Tab::Side).collect());
        Self::Tabs(vec![Tab::Game]).over(bottom, size).left_of(side, size)
    }

    fn over(self, lower: Self, size: Vec2) -> Self {
        let height = BOTTOM_HEIGHT.max(0.3 * size.y);
        Self::split(true, (1.0 - height / size.y).max(0.2), self, lower)
    }

    fn left_of(self, right: Self, size: Vec2) -> Self {
        Self::split(false, (1.0 - SIDE_WIDTH / size.x).max(0.2), self, right)
    }

    fn split(is_stacked: bool, first_share: f32, first: Self, second: Self) -> Self {
        Self::Split { is_stacked, first_share, first: Box::new(first), second: Box::new(second) }
    }

    /// Each list of tabs that share a place.
    fn groups(&self) -> Vec<&Vec<Tab>> {
        match self {
            Self::Tabs(tabs) => vec![tabs],
            Self::Split { first, second, .. } => [first.groups(), second.groups()].concat(),
        }
    }

    /// The part that holds a tab, and only those that share its place.
    fn place_of(&mut self, is_wanted: &impl Fn(&Tab) -> bool) -> Option<&mut Self> {
        match self {
            Self::Tabs(tabs) => tabs.iter().any(is_wanted).then_some(self),
            Self::Split { first, second, .. } => {
                first.place_of(is_wanted).or_else(|| second.place_of(is_wanted))
            }
        }
    }

    /// Whether a tab shares its place with another, or has none.
    pub fn is_with(&self, tab: Tab, other: Tab) -> bool {
        self.groups().iter().find(|tabs| tabs.contains(&tab)).is_none_or(|tabs| tabs.contains(&other))
    }

    /// Gives a tab that has no place one with its family, or else where that family starts out.
    pub fn add(&mut self, tab: Tab, size: Vec2) {
        if self.groups().iter().any(|tabs| tabs.contains(&tab)) {
            return;
        }
        let is_of_family = |other: &Tab| std::mem::discriminant(other) == std::mem::discriminant(&tab);
        let eldest = self.groups().into_iter().flatten().copied().filter(is_of_family).min();
        if let Some(Self::Tabs(tabs)) = self.place_of(&|other| Some(*other) == eldest) {
            let position = tabs.iter().position(|other| *other > tab).unwrap_or(tabs.len());
            tabs.insert(position, tab);
        } else if matches!(tab, Tab::Side(_)) {
            *self = self.clone().left_of(Self::Tabs(vec![tab]), size);
        } else if let Some(game) = self.place_of(&|other| *other == Tab::Game) {
            *game = game.clone().over(Self::Tabs(vec![tab]), size);
        }
    }

    /// A place that is left empty goes to its neighbour. It is `None` if no tab is left at all.
    pub fn without(self, left_out: &BTreeSet<Tab>) -> Option<Self> {
        match self {
            Self::Tabs(mut tabs) => {
                tabs.retain(|tab| !left_out.contains(tab));
                (!tabs.is_empty()).then_some(Self::Tabs(tabs))
            }
            Self::Split { is_stacked, first_share, first, second } => {
                match (first.without(left_out), second.without(left_out)) {
                    (Some(first), Some(second)) => Some(Self::split(is_stacked, first_share, first, second)),
                    (first, second) => first.or(second),
                }
            }
        }
    }

    /// Moves any tab that was dropped on the game to beside it, since the game draws there in any case.
    pub fn with_game_alone(mut self) -> Self {
        if let Some(place) = self.place_of(&|tab| *tab == Tab::Game)
            && let Some(others) = place.clone().without(&BTreeSet::from([Tab::Game]))
        {
            *place = Self::split(false, 0.6, Self::Tabs(vec![Tab::Game]), others);
        }
        self
    }

    /// Whether it has the game, no tab twice and no empty place, as one from a file may not.
    pub fn is_sound(&self) -> bool {
        let groups = self.groups();
        let mut seen = BTreeSet::new();
        let are_unique =
            groups.iter().all(|tabs| !tabs.is_empty() && tabs.iter().all(|tab| seen.insert(*tab)));
        are_unique && groups.contains(&&vec![Tab::Game])
    }

    pub fn of(dock: &DockState<Tab>) -> Option<Self> {
        Self::of_node(dock.main_surface(), NodeIndex::root())
    }

    fn of_node(tree: &Tree<Tab>, index: NodeIndex) -> Option<Self> {
        let split = |is_stacked: bool, first_share: f32| {
            let first = Self::of_node(tree, index.left())?;
            Some(Self::split(is_stacked, first_share, first, Self::of_node(tree, index.right())?))
        };
        match tree.iter().nth(index.0)? {
            Node::Leaf(leaf) => Some(Self::Tabs(leaf.tabs.clone())),
            Node::Vertical(node) => split(true, node.fraction),
            Node::Horizontal(node) => split(false, node.fraction),
            Node::Empty => None,
        }
    }

    pub fn to_dock(&self) -> DockState<Tab> {
        let mut dock = DockState::new(vec![Tab::Game]);
        self.fill(dock.main_surface_mut(), NodeIndex::root());
        dock
    }

    fn fill(&self, tree: &mut Tree<Tab>, index: NodeIndex) {
        match self {
            Self::Tabs(tabs) => {
                tree[index] = Node::leaf_with(tabs.clone());
                tree[index].set_tab_bar_hidden(*tabs == [Tab::Game]);
            }
            Self::Split { is_stacked, first_share, first, second } => {
                let direction = if *is_stacked { Split::Below } else { Split::Right };
                let share = if first_share.is_nan() {
                    0.5
                } else {
                    first_share.clamp(LEAST_SHARE, 1.0 - LEAST_SHARE)
                };
                let [first_index, second_index] = tree.split(index, direction, share, Node::leaf(Tab::Game));
                first.fill(tree, first_index);
                second.fill(tree, second_index);
            }
        }
    }
}
