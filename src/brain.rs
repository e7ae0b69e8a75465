//! Brains: nodes in nested scopes, compiled into one flat table that all their bots share.
//!
//! ```
//! use ganas::brain::Brain;
//!
//! let brain = Brain::from_text("guard.brain.ron", r#"(
//!     inputs: {"health": (range: (0, 100))},
//!     nodes: [
//!         (id: "patrol", score: Constant(0.3), then: Action("patrol")),
//!         (id: "heal", score: Curve(input: "health", shape: Linear(from: 1, to: 0)), then: Action("heal")),
//!     ],
//! )"#)?;
//! assert_eq!(brain.node("heal").unwrap().action(), Some("heal"));
//! # Ok::<(), ganas::file::Diagnostics>(())
//! ```

mod builder;
mod clocks;
mod compile;
mod copy;
mod expand;
mod node;
mod options;
mod outline;
mod references;
mod spatial;
mod syntax;
mod tactic;
mod transition;

#[cfg(test)]
mod tests;

use std::{collections::HashMap, io, sync::Arc};

pub use builder::{BrainBuilder, NodeBuilder};
pub use node::Node;

pub(crate) use expand::NODE_FIELDS;
pub(crate) use node::{Commit, Layer, LayerId, NodeKey, Pick, Scope, Then};
pub(crate) use options::{OptionsHeader, is_options_file};
pub(crate) use references::{files_named_in, inputs_named_in};
pub(crate) use syntax::{COMMIT_SECONDS, COOLDOWN, CommitKind, PickKind, RANK, ThenKind, WITHIN};
pub(crate) use tactic::TacticRules;
pub(crate) use transition::{Ending, Transition};

use crate::{
    file::{self, Diagnostics, Linker, MAX_FILE_BYTES, Source},
    score::{Declared, Input, TargetSet},
    spatial::{InfluenceSpec, PlaceSet},
};

/// A checked and linked brain. It holds no bot's state, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct Brain(pub(crate) Arc<CompiledBrain>);

/// The flat table that a brain's files compile to.
#[derive(Debug)]
pub(crate) struct CompiledBrain {
    /// The file that the brain was loaded from.
    pub source: Source,
    /// That file and all those that it names, in order of path.
    pub files: Vec<Source>,
    pub about: String,
    pub inputs: Vec<Input>,
    /// The inputs that its own file may name.
    pub declared: Declared,
    pub sets: Vec<TargetSet>,
    /// Each node comes before those in its scope, as in the file.
    pub nodes: Vec<Node>,
    /// The root scope comes first.
    pub scopes: Vec<Scope>,
    /// The first layer, which is the root scope, and then one for each node with `layer: true`.
    pub layers: Vec<Layer>,
    pub by_key: HashMap<NodeKey, usize>,
    /// The inputs that are clocks, in the order in which they are computed.
    pub clocks: Vec<usize>,
    /// Whether any scope picks by chance.
    pub has_draws: bool,
    /// Whether any scope is a state machine.
    pub has_machines: bool,
    pub tactic: Option<TacticRules>,
    /// The paths of the options that are in its slots.
    pub options: Vec<String>,
    /// What those files say, or what its own file does if that holds options.
    pub option_headers: Vec<OptionsHeader>,
    pub places: Vec<PlaceSet>,
    pub influence: Vec<InfluenceSpec>,
}

impl Brain {
    /// Reads a `*.brain.ron` file and all the files that it names.
    ///
    /// A `*.tree.ron` file gives a brain with one node, which runs that tree. A `*.options.ron` file gives
    /// one with only those options.
    pub fn load(path: &str) -> Result<Self, Diagnostics> {
        Self::load_with(path, |path| file::read_bytes(path, MAX_FILE_BYTES))
    }

    /// Like [`load`](Self::load), from wherever `read` finds a path's bytes.
    pub fn load_with(path: &str, read: impl FnMut(&str) -> io::Result<Vec<u8>>) -> Result<Self, Diagnostics> {
        file::load_with(path, read, Self::link)
    }

    /// Like [`load`](Self::load), as if the file at `path` held `text`.
    pub fn from_text(path: &str, text: &str) -> Result<Self, Diagnostics> {
        // The first file to be read is the one at `path`.
        let mut unread_text = Some(text);
        Self::load_with(path, |path| match unread_text.take() {
            Some(text) => Ok(text.into()),
            None => file::read_bytes(path, MAX_FILE_BYTES),
        })
    }

    pub(crate) fn link(linker: &mut Linker, path: &str) -> Option<Self> {
        Self::link_with_options(linker, path, &[])
    }

    pub(crate) fn link_with_options(linker: &mut Linker, path: &str, options: &[String]) -> Option<Self> {
        linker.root(path, |linker, file| {
            let outline = expand::expand(linker, file, options)?;
            let compiled = compile::compile(linker, outline)?;
            Some(Self(Arc::new(compiled)))
        })
    }

    /// The path of the brain's file.
    pub fn path(&self) -> &str {
        self.0.source.path()
    }

    /// The files that it is made of, as they were when it was linked.
    pub fn files(&self) -> &[Source] {
        &self.0.files
    }

    /// Whether it was loaded from a tree's file, and so is that tree and no more.
    pub fn is_a_tree_alone(&self) -> bool {
        self.0.nodes[0].tree().is_some_and(|tree| tree.path() == self.path())
    }

    /// The file's `about`.
    pub fn about(&self) -> &str {
        &self.0.about
    }

    /// The inputs that it declares, with those of the brains that it includes or extends.
    pub fn inputs(&self) -> &[Input] {
        &self.0.inputs
    }

    /// The names of the sets of targets that it needs from the game.
    pub fn target_sets(&self) -> impl Iterator<Item = &str> {
        self.0.sets.iter().map(|set| set.name.as_str())
    }

    /// The name of the set in a node's `for_each`.
    pub fn targets_of(&self, node: &Node) -> Option<&str> {
        let set = self.node_by_key(node.key)?.for_each?;
        Some(&self.0.sets[set].name)
    }

    /// Every node of every scope, in file order.
    pub fn nodes(&self) -> &[Node] {
        &self.0.nodes
    }

    /// The nodes that have `layer: true`. Each is the top of a layer, besides the first.
    pub fn layers(&self) -> impl Iterator<Item = &Node> {
        self.0.layers[1..].iter().flat_map(|layer| self.nodes_in(&self.0.scopes[layer.scope]))
    }

    #[inline]
    pub(crate) fn has_layers(&self) -> bool {
        self.0.layers.len() > 1
    }

    pub(crate) fn layer_index(&self, id: LayerId) -> Option<usize> {
        self.0.layers.iter().position(|layer| layer.id == id)
    }

    /// The node with a path such as `survive/heal`.
    pub fn node(&self, path: &str) -> Option<&Node> {
        self.node_by_key(NodeKey::of(path))
    }

    pub(crate) fn node_by_key(&self, key: NodeKey) -> Option<&Node> {
        self.0.by_key.get(&key).map(|index| &self.0.nodes[*index])
    }

    /// Whether both are made of the very same texts.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.path() == other.path() && self.files() == other.files())
    }

    /// The scope that a node competes in.
    pub(crate) fn scope_of(&self, node: &Node) -> &Scope {
        &self.0.scopes[node.scope]
    }

    /// The scope that a node leads to, if it leads to one.
    pub(crate) fn child_scope(&self, node: &Node) -> Option<&Scope> {
        match node.then {
            Then::Scope(scope) => Some(&self.0.scopes[scope]),
            Then::Action(_) | Then::Tree(_) | Then::Join => None,
        }
    }

    pub(crate) fn nodes_in<'a>(&'a self, scope: &'a Scope) -> impl Iterator<Item = &'a Node> + Clone {
        scope.nodes.iter().map(|node| &self.0.nodes[*node])
    }

    /// A node, then its parent, and so on up to the root scope.
    pub(crate) fn lineage<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Node> {
        std::iter::successors(Some(node), |node| node.parent.map(|parent| &self.0.nodes[parent]))
    }
}
