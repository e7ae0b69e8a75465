//! BehaviorTree.CPP's XML, versions 3 and 4, turned into `*.tree.ron` text.

mod built_in;
mod catalog;
mod convert;
mod files;
mod includes;
mod ports;
mod text;
mod xml;

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
};

use crate::file::{Diagnostic, Diagnostics, normalise};
use catalog::Catalog;
use convert::convert_tree;
use files::{FileList, TreeUse};
use ports::Remapping;

/// The trees of an XML file and of those that it includes.
#[derive(Debug)]
pub struct Import {
    path: String,
    trees: Vec<ImportedTree>,
    main: Option<String>,
    warnings: Diagnostics,
}

/// One `<BehaviorTree>`, as a file of ours. A subtree has one for each way in which its ports are remapped.
#[derive(Debug)]
pub struct ImportedTree {
    id: String,
    file_name: String,
    text: String,
    subtree_files: BTreeSet<String>,
    /// An error in the XML for each of its placeholders, and for each subtree that the import lacks.
    unconverted: Diagnostics,
}

impl ImportedTree {
    /// Its `ID` in the XML.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The name by which the other trees of the import refer to it, in the same folder.
    pub fn file_name(&self) -> &str {
        &self.file_name
    }

    /// The content of that file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What keeps this tree from loading, as errors in the XML.
    pub(crate) fn unconverted(&self) -> &Diagnostics {
        &self.unconverted
    }
}

impl Import {
    /// Reads the XML at `path` through `read`. A node that cannot be converted becomes a placeholder, with a warning.
    pub fn from_xml(
        path: &str,
        mut read: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, Diagnostics> {
        let path = normalise(path);
        let mut findings = Diagnostics::default();
        let roots = includes::read_with_includes(&path, &mut read, &mut findings)?;
        let catalog = Catalog::new(&roots, &mut findings)?;
        if catalog.definitions.is_empty() {
            return Err(roots[0].error("there is no tree here").with_help("add a <BehaviorTree>").into());
        }

        let main = roots[0].attribute("main_tree_to_execute").map(str::to_owned);
        if let Some(main) = main.as_deref().filter(|main| catalog.tree_index(main).is_none()) {
            let warning = roots[0].error(format!("there is no tree {main:?} to execute")).into_warning();
            let ids = catalog.definitions.iter().map(|definition| definition.id.as_str());
            findings.push(warning.with_choices("the trees are", main, ids));
        }
        let trees = convert_all(&catalog, main.as_deref(), &mut findings);
        if findings.has_errors() {
            return Err(findings);
        }
        Ok(Self { path, trees, main, warnings: findings })
    }

    /// Every tree, in file order.
    pub fn trees(&self) -> &[ImportedTree] {
        &self.trees
    }

    /// What was carried over with a loss, or became a placeholder.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The tree with the ID `wanted`; or else `main_tree_to_execute`, or the only one that no other uses.
    pub fn main(&self, wanted: Option<&str>) -> Result<&ImportedTree, Diagnostic> {
        let wanted = wanted.or(self.main.as_deref());
        let candidates: Vec<&ImportedTree> = match wanted {
            Some(wanted) => self.trees.iter().filter(|tree| tree.id == wanted).take(1).collect(),
            None => self.outermost_trees().collect(),
        };
        if let [tree] = candidates[..] {
            return Ok(tree);
        }

        let message = match wanted {
            Some(wanted) => format!("there is no tree {wanted:?}"),
            None => "cannot tell which tree is the main one".to_owned(),
        };
        let ids = self.trees.iter().map(ImportedTree::id);
        Err(Diagnostic::error(&self.path, message).with_choices(
            "name one of",
            wanted.unwrap_or_default(),
            ids,
        ))
    }

    /// The trees that no other uses.
    pub(crate) fn outermost_trees(&self) -> impl Iterator<Item = &ImportedTree> {
        let used: BTreeSet<&String> = self.trees.iter().flat_map(|tree| &tree.subtree_files).collect();
        self.trees.iter().filter(move |tree| !used.contains(&tree.file_name))
    }

    pub(crate) fn trees_by_file_name(&self) -> BTreeMap<&str, &ImportedTree> {
        self.trees.iter().map(|tree| (tree.file_name(), tree)).collect()
    }
}

/// Converts each tree with the ports that its callers give it, or with none if it has no caller.
fn convert_all(catalog: &Catalog, main: Option<&str>, findings: &mut Diagnostics) -> Vec<ImportedTree> {
    let nodes = catalog.definitions.iter().flat_map(|definition| definition.element.descendants());
    let called: BTreeSet<&str> = nodes.filter_map(|node| catalog.subtree_id(node)).collect();
    let mut order: Vec<usize> = (0..catalog.definitions.len()).collect();
    order.sort_by_key(|index| {
        let id = catalog.definitions[*index].id.as_str();
        (Some(id) != main, called.contains(id))
    });

    let mut files = FileList::new(catalog);
    let mut trees = Vec::new();
    for definition in order {
        if !files.has_file_for(definition) {
            files.name_for(TreeUse { definition, remapping: Remapping::default() });
        }
        while let Some(tree_use) = files.waiting.pop_front() {
            trees.push(convert_tree(&tree_use, catalog, &mut files, findings));
        }
    }
    trees.sort_by_key(|tree| catalog.tree_index(&tree.id));
    trees
}
