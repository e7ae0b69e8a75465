//! The lists in which the game's inputs, actions and sets of targets are kept.

use std::collections::BTreeMap;

/// Named items, at positions that never change.
pub(crate) struct Registry<T> {
    pub items: Vec<T>,
    positions: BTreeMap<String, usize>,
}

impl<T> Default for Registry<T> {
    fn default() -> Self {
        Self { items: Vec::new(), positions: BTreeMap::new() }
    }
}

impl<T> Registry<T> {
    /// Adds an item. It takes over the name from any earlier item, which keeps its position.
    pub fn add(&mut self, name: &str, item: T) {
        self.positions.insert(name.to_owned(), self.items.len());
        self.items.push(item);
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    /// Each name with its item, in alphabetical order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.positions.iter().map(|(name, position)| (name.as_str(), &self.items[*position]))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.positions.keys().map(String::as_str)
    }
}
