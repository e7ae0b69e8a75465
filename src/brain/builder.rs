//! Building a brain in Rust. It becomes the text of a brain's file, so it is checked and edited as any other.

use std::{collections::BTreeMap, ops::RangeInclusive};

use serde::Serialize;

use super::Brain;
use crate::{
    curve::{ResponseCurve, shape_text},
    file::{Diagnostics, block},
};

/// Builds a [`Brain`] in Rust, for tests and for generated bots.
///
/// ```
/// use ganas::{
///     brain::{BrainBuilder, NodeBuilder},
///     curve::{Key, ResponseCurve},
/// };
///
/// let falling = ResponseCurve::from_keys([Key::new(0.0, 1.0), Key::new(1.0, 0.0)])?;
/// let brain = BrainBuilder::default()
///     .input("health", 0.0..=100.0)
///     .node(NodeBuilder::action("patrol", "patrol").constant(0.3).with("speed", 2.5))
///     .node(NodeBuilder::action("heal", "heal").curve("health", &falling).field("cooldown", "5"))
///     .field("momentum", "0.05")
///     .build("guard.brain.ron")?;
/// assert_eq!(brain.node("heal").unwrap().action(), Some("heal"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct BrainBuilder {
    /// Each input's declaration, by its name.
    inputs: BTreeMap<String, String>,
    fields: Fields,
    nodes: Vec<NodeBuilder>,
}

impl BrainBuilder {
    /// Declares an input of the bot, and the range that its curves span.
    pub fn input(mut self, name: &str, range: RangeInclusive<f32>) -> Self {
        self.inputs.insert(name.to_owned(), format!("(range: {:?})", range.into_inner()));
        self
    }

    /// Declares an input that describes the candidates in a set of targets.
    pub fn input_of(mut self, set: &str, name: &str, range: RangeInclusive<f32>) -> Self {
        self.inputs.insert(name.to_owned(), format!("(of: {set:?}, range: {:?})", range.into_inner()));
        self
    }

    /// Adds a node.
    pub fn node(mut self, node: NodeBuilder) -> Self {
        self.nodes.push(node);
        self
    }

    /// Sets any other field of a brain's file to some RON: `field("pick", "Weighted(within: 0.1)")`.
    pub fn field(mut self, name: &str, ron: &str) -> Self {
        self.fields.set(name, ron);
        self
    }

    /// The text of the brain's file.
    pub fn to_ron(&self) -> String {
        let inputs = self.inputs.iter().map(|(name, declaration)| format!("{name:?}: {declaration}"));
        let mut fields = self.fields.clone();
        fields.set("inputs", &block("{", inputs, "}"));
        fields.set("nodes", &list_of(&self.nodes));
        fields.to_ron() + "\n"
    }

    /// Checks and compiles the brain. Errors call it `path`, and quote the lines of [`to_ron`](Self::to_ron).
    ///
    /// It can name no other file. To do that, give that text to `BrainFile::from_text`.
    pub fn build(&self, path: &str) -> Result<Brain, Diagnostics> {
        Brain::from_text(path, &self.to_ron())
    }
}

/// A node for a [`BrainBuilder`]. Its score is the product of its curves and constants.
#[derive(Clone, Debug)]
#[must_use]
pub struct NodeBuilder {
    fields: Fields,
    factors: Vec<String>,
    parameters: BTreeMap<String, String>,
}

impl NodeBuilder {
    /// A node that runs one of the game's actions.
    pub fn action(id: &str, action: &str) -> Self {
        Self::new(id, &format!("Action({action:?})"))
    }

    /// A node that chooses among further nodes.
    pub fn scope(id: &str, nodes: impl IntoIterator<Item = NodeBuilder>) -> Self {
        let nodes: Vec<NodeBuilder> = nodes.into_iter().collect();
        Self::new(id, &format!("Scope(nodes: {})", list_of(&nodes)))
    }

    fn new(id: &str, then: &str) -> Self {
        let node = Self { fields: Fields::default(), factors: Vec::new(), parameters: BTreeMap::new() };
        node.field("id", &format!("{id:?}")).field("then", then)
    }

    /// Multiplies its score by a curve over an input.
    pub fn curve(mut self, input: &str, curve: &ResponseCurve) -> Self {
        self.factors.push(format!("Curve(input: {input:?}, shape: {})", shape_text(curve.shape())));
        self
    }

    /// Multiplies its score by a number.
    pub fn constant(mut self, value: f32) -> Self {
        self.factors.push(format!("Constant({value:?})"));
        self
    }

    /// Scores it once for each candidate in a set of targets.
    pub fn for_each(self, set: &str) -> Self {
        self.field("for_each", &format!("{set:?}"))
    }

    /// Sets a parameter of its action.
    ///
    /// # Panics
    /// If the value's own `Serialize` fails.
    pub fn with(mut self, parameter: &str, value: impl Serialize) -> Self {
        let value = ron::to_string(&value).expect("an action's parameter can be written as RON");
        self.parameters.insert(parameter.to_owned(), value);
        self
    }

    /// Sets any other field of a node to some RON: `field("when", r#"Below("health", 50)"#)`.
    pub fn field(mut self, name: &str, ron: &str) -> Self {
        self.fields.set(name, ron);
        self
    }

    fn to_ron(&self) -> String {
        let mut fields = self.fields.clone();
        match &self.factors[..] {
            [] => {}
            [only] => fields.set("score", only),
            factors => fields.set("score", &block("Product([", factors, "])")),
        }
        if !self.parameters.is_empty() {
            let parameters = self.parameters.iter().map(|(name, value)| format!("{name:?}: {value}"));
            fields.set("with", &block("{", parameters, "}"));
        }
        fields.to_ron()
    }
}

fn list_of(nodes: &[NodeBuilder]) -> String {
    block("[", nodes.iter().map(NodeBuilder::to_ron), "]")
}

/// The names and the RON of a record's fields, in the order in which they were set.
#[derive(Clone, Debug, Default)]
struct Fields(Vec<(String, String)>);

impl Fields {
    fn set(&mut self, name: &str, ron: &str) {
        self.0.retain(|(own, _)| own != name);
        self.0.push((name.to_owned(), ron.to_owned()));
    }

    fn to_ron(&self) -> String {
        block("(", self.0.iter().map(|(name, ron)| format!("{name}: {ron}")), ")")
    }
}
