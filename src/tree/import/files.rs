//! Which files an import writes: one for each tree, and for each other way in which its ports are remapped.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::{catalog::Catalog, ports::Remapping};

/// The most characters of a tree's ID that go into its file's name.
const MAX_STEM_CHARS: usize = 60;
/// The most files beyond one for each tree. Subtrees that remap each other's ports could multiply without end.
pub(super) const MAX_EXTRA_FILES: usize = 1000;

/// A tree, with the remapping that one of its callers gives it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TreeUse {
    /// Its index among the catalog's definitions.
    pub definition: usize,
    pub remapping: Remapping,
}

pub(super) struct FileList {
    /// The stem of each definition's first file.
    stems: Vec<String>,
    /// How many files each definition has.
    counts: Vec<usize>,
    names: BTreeMap<TreeUse, String>,
    extra_count: usize,
    /// The uses that have a name, and have yet to be converted.
    pub waiting: VecDeque<TreeUse>,
}

impl FileList {
    pub fn new(catalog: &Catalog) -> Self {
        // Some file systems ignore letter case.
        let mut taken = BTreeSet::new();
        let mut stems = Vec::new();
        for definition in &catalog.definitions {
            let mut stem = stem_of(&definition.id);
            if stem.is_empty() || !taken.insert(stem.to_lowercase()) {
                stem = format!("{stem}.{}", stems.len());
            }
            stems.push(stem);
        }
        let counts = vec![0; stems.len()];
        Self { stems, counts, names: BTreeMap::new(), extra_count: 0, waiting: VecDeque::new() }
    }

    pub fn has_file_for(&self, definition: usize) -> bool {
        self.counts[definition] > 0
    }

    /// The name of the file for a use, which is added if it is new. Gives `None` past the limit.
    pub fn name_for(&mut self, tree_use: TreeUse) -> Option<String> {
        if let Some(name) = self.names.get(&tree_use) {
            return Some(name.clone());
        }
        let stem = &self.stems[tree_use.definition];
        let count = &mut self.counts[tree_use.definition];
        let name = if *count == 0 {
            format!("{stem}.tree.ron")
        } else if self.extra_count < MAX_EXTRA_FILES {
            self.extra_count += 1;
            format!("{stem}.use{}.tree.ron", *count + 1)
        } else {
            return None;
        };
        *count += 1;
        self.names.insert(tree_use.clone(), name.clone());
        self.waiting.push_back(tree_use);
        Some(name)
    }
}

/// The name of the file that an import would give a tree with this ID.
pub(super) fn plain_file_name(id: &str) -> String {
    format!("{}.tree.ron", stem_of(id))
}

fn stem_of(id: &str) -> String {
    let safe = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
    id.chars().take(MAX_STEM_CHARS).map(safe).collect()
}
