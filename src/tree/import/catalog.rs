//! The trees and the conditions that the files of an import define.

use std::collections::{BTreeMap, BTreeSet};

use roxmltree::Node as Element;

/// The most characters of a tree's ID that go into its file's name.
const MAX_STEM_CHARS: usize = 60;

#[derive(Default)]
pub(super) struct Catalog {
    /// The name of each tree's file, by the tree's ID.
    file_names: BTreeMap<String, String>,
    /// The stems of those names, in lower case, since some file systems ignore case.
    taken_stems: BTreeSet<String>,
    /// The IDs of the leaves that a `<TreeNodesModel>` declares as conditions.
    conditions: BTreeSet<String>,
}

impl Catalog {
    /// Gives a tree a file name of its own. Returns whether the ID is new.
    pub fn add_tree(&mut self, id: &str) -> bool {
        let safe = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
        let mut stem: String = id.chars().take(MAX_STEM_CHARS).map(safe).collect();
        if stem.is_empty() || self.taken_stems.contains(&stem.to_lowercase()) {
            stem = format!("{stem}.{}", self.taken_stems.len());
        }
        self.taken_stems.insert(stem.to_lowercase());
        self.file_names.insert(id.to_owned(), format!("{stem}.tree.ron")).is_none()
    }

    pub fn add_model(&mut self, model: Element) {
        let conditions = model.children().filter(|entry| entry.has_tag_name("Condition"));
        self.conditions.extend(conditions.filter_map(|entry| entry.attribute("ID")).map(str::to_owned));
    }

    /// The name of a tree's file, if there is a tree with this ID.
    pub fn file_name(&self, id: &str) -> Option<&str> {
        self.file_names.get(id).map(String::as_str)
    }

    pub fn tree_ids(&self) -> impl Iterator<Item = &str> {
        self.file_names.keys().map(String::as_str)
    }

    pub fn is_condition(&self, id: &str) -> bool {
        self.conditions.contains(id)
    }
}
