//! Where the panels are: which are open, how they are docked around the game, and remembering that.

mod arrangement;
mod settings_file;

use std::collections::BTreeSet;

use bevy::prelude::World;
use bevy_egui::egui::{Rect, Vec2};
use egui_dock::DockState;
use serde::{Deserialize, Serialize};

use self::{arrangement::Arrangement, settings_file::Settings};
use super::view::{BottomTab, Selection, SideTab, View};
use crate::text::Language;

/// Anything that can be docked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Tab {
    /// The place that is left free for the game.
    Game,
    Side(SideTab),
    Bottom(BottomTab),
}

impl From<SideTab> for Tab {
    fn from(tab: SideTab) -> Self {
        Self::Side(tab)
    }
}

impl From<BottomTab> for Tab {
    fn from(tab: BottomTab) -> Self {
        Self::Bottom(tab)
    }
}

impl Tab {
    /// Every tab that can be closed, in the order of the menu.
    pub fn panels() -> impl Iterator<Item = Self> {
        SideTab::ALL.iter().copied().map(Self::Side).chain(BottomTab::ALL.iter().copied().map(Self::Bottom))
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Game => "",
            Self::Side(tab) => tab.label().title,
            Self::Bottom(tab) => tab.title(),
        }
    }
}

/// A tab that is in sight.
#[derive(Clone, Copy)]
pub(crate) struct ShownTab {
    pub tab: Tab,
    pub area: Rect,
}

#[derive(Default)]
pub(crate) struct Workspace {
    settings: Settings,
    /// The settings as they are on disk. It is `None` until they have been read.
    saved: Option<Settings>,
    /// egui_dock's state, after the arrangement that it was last made from or found in.
    dock: Option<(Arrangement, DockState<Tab>)>,
    pub shown: Vec<ShownTab>,
    /// The tabs that the selection asked for in the last frame. A change brings the new one to the front.
    last_side: SideTab,
    last_bottom: Option<BottomTab>,
}

impl Workspace {
    /// Whether a tab was in sight in the last frame.
    pub fn shows(&self, tab: impl Into<Tab>) -> bool {
        self.area_of(tab.into()).is_some()
    }

    pub fn area_of(&self, tab: Tab) -> Option<Rect> {
        self.shown.iter().find(|shown| shown.tab == tab).map(|shown| shown.area)
    }

    pub fn is_open(&self, tab: Tab) -> bool {
        !self.settings.closed.contains(&tab)
    }

    pub fn set_open(&mut self, tab: Tab, is_open: bool) {
        if is_open {
            self.settings.closed.remove(&tab);
        } else {
            self.settings.closed.insert(tab);
        }
    }

    pub fn shows_timeline(&mut self) -> &mut bool {
        &mut self.settings.shows_timeline
    }

    /// The language that the user has chosen, if any.
    pub fn language(&mut self) -> &mut Option<Language> {
        &mut self.settings.language
    }

    pub fn reset(&mut self) {
        self.settings = Settings { language: self.settings.language, ..Settings::default() };
    }

    /// Reads the settings the first time, and writes them whenever they have changed. An error is given once.
    pub fn sync_with_disk(&mut self, world: &World, is_dragging: bool) -> Result<(), String> {
        let Some(saved) = &mut self.saved else {
            let read = Settings::read(world);
            self.settings = read.clone().unwrap_or_default();
            self.saved = Some(self.settings.clone());
            return read.map(drop);
        };
        if is_dragging || *saved == self.settings {
            return Ok(());
        }
        saved.clone_from(&self.settings);
        self.settings.write(world)
    }

    /// Lends out the dock as it is to be drawn in this frame. [`put_back`](Self::put_back) must follow.
    pub fn take_dock(
        &mut self,
        size: Vec2,
        selection: &Selection,
        view: Option<&View>,
    ) -> (Arrangement, DockState<Tab>) {
        let mut arrangement =
            self.settings.arrangement.clone().unwrap_or_else(|| Arrangement::standard(size));
        let mut in_front: Vec<Tab> = self.shown.iter().map(|shown| shown.tab).collect();
        if std::mem::replace(&mut self.last_side, selection.side_tab) != selection.side_tab {
            self.set_open(selection.side_tab.into(), true);
            in_front.push(selection.side_tab.into());
        }
        let bottom = view.map(|view| view.bottom_tab).or(self.last_bottom);
        if std::mem::replace(&mut self.last_bottom, bottom) != bottom {
            in_front.extend(bottom.map(Tab::Bottom));
        }

        // A tab that this brain has no use for is left out, unless the user has given it a place of its own.
        let is_unused =
            |tab: &BottomTab| *tab != BottomTab::Curve && view.is_none_or(|view| !view.has_tab(*tab));
        let mut left_out: BTreeSet<Tab> = self.settings.closed.clone();
        let unused = BottomTab::ALL.iter().copied().filter(is_unused).map(Tab::Bottom);
        left_out.extend(unused.filter(|tab| arrangement.is_with(*tab, BottomTab::Curve.into())));
        for tab in Tab::panels().filter(|tab| !left_out.contains(tab)) {
            arrangement.add(tab, size);
        }
        let arrangement = arrangement.without(&left_out).unwrap_or(Arrangement::Tabs(vec![Tab::Game]));

        let known = self.dock.take().filter(|(made_from, _)| *made_from == arrangement);
        let mut dock = known.map_or_else(|| arrangement.to_dock(), |(_, dock)| dock);
        for tab in in_front {
            if let Some(path) = dock.find_tab(&tab) {
                _ = dock.set_active_tab(path);
            }
        }
        (arrangement, dock)
    }

    /// Takes the dock back, and notes what the user has done to it.
    pub fn put_back(&mut self, before: &Arrangement, dock: DockState<Tab>) {
        let Some(after) = Arrangement::of(&dock) else { return };
        if after != *before {
            self.settings.arrangement = Some(after.clone().with_game_alone());
        }
        self.dock = Some((after, dock));
    }
}
