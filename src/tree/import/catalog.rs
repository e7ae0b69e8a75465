//! The trees and the node models that the files of an import define.

use std::collections::BTreeMap;

use super::{
    built_in::{BuiltIn, Version, kind_of, needs_version_4, stated_version},
    xml::Element,
};
use crate::file::{Diagnostic, Diagnostics};

pub(super) struct Catalog<'a> {
    /// The trees, in file order.
    pub definitions: Vec<Definition<'a>>,
    /// The index of each of those, by its ID.
    indices: BTreeMap<String, usize>,
    /// The entries of each `<TreeNodesModel>`, by their IDs.
    models: BTreeMap<&'a str, &'a Element>,
    pub version: Version,
    is_version_stated: bool,
}

/// A `<BehaviorTree>`.
pub(super) struct Definition<'a> {
    pub id: String,
    pub element: &'a Element,
    /// The `<root>` that it is in.
    pub root: &'a Element,
}

impl<'a> Catalog<'a> {
    pub fn new(roots: &'a [Element], warnings: &mut Diagnostics) -> Result<Self, Diagnostic> {
        let stated = stated_version(roots)?;
        let sections = |tag: &'static str| roots.iter().flat_map(move |root| root.children_with_tag(tag));
        let entries = sections("TreeNodesModel").flat_map(|model| &model.children);
        let models: BTreeMap<&str, &Element> =
            entries.filter_map(|entry| Some((entry.attribute("ID")?, entry))).collect();

        let is_declared = |node: &Element| {
            node.tag != "SubTree" && kind_of(node).is_some_and(|kind| models.contains_key(kind))
        };
        let mut nodes = sections("BehaviorTree").flat_map(Element::descendants);
        let is_4 = nodes.any(|node| needs_version_4(node) && !is_declared(node));
        let version = stated.unwrap_or(if is_4 { Version::Four } else { Version::Three });

        let mut catalog = Self {
            definitions: Vec::new(),
            indices: BTreeMap::new(),
            models,
            version,
            is_version_stated: stated.is_some(),
        };
        for root in roots {
            for element in &root.children {
                match element.tag.as_str() {
                    "BehaviorTree" => catalog.add_tree(root, element, warnings),
                    "TreeNodesModel" | "include" => {}
                    other => {
                        let warning =
                            element.error(format!("the element <{other}> is left out")).into_warning();
                        warnings.push(warning.with_help("if it is a node, put it inside a <BehaviorTree>"));
                    }
                }
            }
        }
        Ok(catalog)
    }

    /// Of two trees with one ID, version 3 keeps the first to be registered, and version 4 the last.
    fn add_tree(&mut self, root: &'a Element, element: &'a Element, warnings: &mut Diagnostics) {
        let next_index = self.definitions.len();
        let id = match element.attribute("ID") {
            Some(id) => id.to_owned(),
            None if self.indices.contains_key("main") => format!("BehaviorTree_{next_index}"),
            None => "main".to_owned(),
        };
        let index = *self.indices.entry(id.clone()).or_insert(next_index);
        let mut definition = Definition { id, element, root };
        let Some(listed) = self.definitions.get_mut(index) else {
            return self.definitions.push(definition);
        };

        // A file's includes are listed after it, but BehaviorTree.CPP registers them before it.
        let is_registered_later = std::ptr::eq(listed.root, root);
        if is_registered_later == (self.version == Version::Four) {
            std::mem::swap(listed, &mut definition);
        }
        let message = format!("the tree {:?} is repeated, and this one is left out", definition.id);
        warnings.push(definition.element.error(message).with_help("give each its own ID").into_warning());
    }

    /// The index of the tree with this ID.
    pub fn tree_index(&self, id: &str) -> Option<usize> {
        self.indices.get(id).copied()
    }

    pub fn model(&self, id: &str) -> Option<&'a Element> {
        self.models.get(id).copied()
    }

    /// The ID of the tree that an element runs, if it is a subtree. A tree's ID can also be used as a tag.
    pub fn subtree_id<'e>(&self, element: &'e Element) -> Option<&'e str> {
        let kind = kind_of(element)?;
        let is_named_by_tag =
            kind == element.tag && element.children.is_empty() && self.indices.contains_key(kind);
        (is_named_by_tag || ["SubTree", "SubTreePlus"].contains(&element.tag.as_str())).then_some(kind)
    }

    /// The built-in node that an element is, unless it is the user's own.
    pub fn built_in(&self, element: &Element) -> Option<BuiltIn> {
        let kind = kind_of(element)?;
        let built_in = BuiltIn::named(kind).filter(|built_in| built_in.fits(element))?;
        let model = self.model(kind);
        if built_in.is_in(self.version) {
            let is_declared_as_leaf =
                model.is_some_and(|model| ["Action", "Condition"].contains(&model.tag.as_str()));
            let is_own_leaf = !built_in.is_leaf() && element.children.is_empty() && is_declared_as_leaf;
            return (!is_own_leaf).then_some(built_in);
        }
        // Version 4 also reads a file with no format, so a leaf that is written exactly like one of its own is that.
        (built_in.is_leaf() && !self.is_version_stated && model.is_none()).then_some(built_in)
    }
}
