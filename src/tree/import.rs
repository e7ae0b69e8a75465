//! BehaviorTree.CPP's XML, versions 3 and 4, turned into `*.tree.ron` text.

mod catalog;
mod convert;
mod text;
mod xml;

use std::{collections::BTreeSet, io};

use roxmltree::{Document, Node as Element};

use crate::file::{Diagnostic, Diagnostics, Source, normalise};
use catalog::Catalog;
use convert::convert_tree;
use xml::{children, error_at};

/// The trees of an XML file and of those that it includes.
#[derive(Debug)]
pub struct Import {
    path: String,
    trees: Vec<ImportedTree>,
    main: Option<String>,
    warnings: Diagnostics,
}

/// One `<BehaviorTree>`, as a file of ours.
#[derive(Debug)]
pub struct ImportedTree {
    id: String,
    file_name: String,
    text: String,
    /// The IDs of its subtrees.
    subtrees: BTreeSet<String>,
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
}

/// A `<BehaviorTree>` that has yet to be converted.
struct Definition<'a> {
    id: &'a str,
    source: &'a Source,
    element: Element<'a, 'a>,
}

impl Import {
    /// Reads the XML at `path` through `read`. All that cannot be carried over is an error or a warning.
    pub fn from_xml(
        path: &str,
        mut read: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, Diagnostics> {
        let sources = xml::read_with_includes(&normalise(path), &mut read)?;
        let documents: Vec<Document> = sources.iter().map(xml::parse).collect::<Result<_, _>>()?;

        // A tree may use one that is defined later, so all are listed before any is converted.
        let mut faults = Diagnostics::default();
        let mut catalog = Catalog::default();
        let mut definitions = Vec::new();
        for (source, document) in sources.iter().zip(&documents) {
            definitions.extend(list_definitions(source, document, &mut catalog, &mut faults));
        }
        let mut trees = Vec::new();
        for Definition { id, source, element } in definitions {
            trees.push(convert_tree(source, element, id, &catalog, &mut faults));
        }

        let root = documents[0].root_element();
        let main = root.attribute("main_tree_to_execute").map(str::to_owned);
        if trees.is_empty() {
            let error = error_at(&sources[0], root, "there is no tree here");
            faults.push(error.with_help("add a <BehaviorTree>"));
        } else if let Some(main) = &main
            && catalog.file_name(main).is_none()
        {
            let error = error_at(&sources[0], root, format!("there is no tree {main:?} to execute"));
            faults.push(error.with_choices("the trees are", main, trees.iter().map(ImportedTree::id)));
        }
        if faults.has_errors() {
            return Err(faults);
        }
        Ok(Self { path: sources[0].path().to_owned(), trees, main, warnings: faults })
    }

    /// Every tree, in file order.
    pub fn trees(&self) -> &[ImportedTree] {
        &self.trees
    }

    /// What was carried over with a loss.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The tree with the ID `wanted`; or else `main_tree_to_execute`, or the only one that no other uses.
    pub fn main(&self, wanted: Option<&str>) -> Result<&ImportedTree, Diagnostic> {
        let wanted = wanted.or(self.main.as_deref());
        let used: BTreeSet<&String> = self.trees.iter().flat_map(|tree| &tree.subtrees).collect();
        let is_candidate = |tree: &&ImportedTree| match wanted {
            Some(wanted) => tree.id == wanted,
            None => !used.contains(&tree.id),
        };
        let candidates: Vec<&ImportedTree> = self.trees.iter().filter(is_candidate).collect();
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
}

/// Adds the trees and the models of one file to the catalog, and returns its trees.
fn list_definitions<'a>(
    source: &'a Source,
    document: &'a Document<'a>,
    catalog: &mut Catalog,
    faults: &mut Diagnostics,
) -> Vec<Definition<'a>> {
    let mut definitions = Vec::new();
    for element in children(document.root_element()) {
        match element.tag_name().name() {
            "BehaviorTree" => {
                let id = element.attribute("ID").unwrap_or("main");
                if !catalog.add_tree(id) {
                    let error = error_at(source, element, format!("the tree {id:?} is repeated"));
                    faults.push(error.with_help("give each its own ID"));
                }
                definitions.push(Definition { id, source, element });
            }
            "TreeNodesModel" => catalog.add_model(element),
            "include" => {}
            other => {
                let error = error_at(source, element, format!("unknown element <{other}>"));
                faults.push(error.with_help("put it inside a <BehaviorTree>"));
            }
        }
    }
    definitions
}
