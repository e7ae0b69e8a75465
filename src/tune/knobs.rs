//! What may be changed in a brain.

use std::collections::HashMap;

use super::part::{Kind, Part, flat};
use crate::{
    brain::{Brain, Node},
    curve::ResponseCurve,
    file::{Diagnostic, Place, short_name},
    score::Score,
};

/// The curves, constants and modifiers of a brain's nodes, each free to change or locked.
///
/// What is marked `locked: true` in a file is locked from the start. A curve that several nodes share is locked if any of
/// them is. Scores inside trees, weights and conditions never change.
#[derive(Clone, Debug)]
pub struct Knobs {
    pub(crate) brain: Brain,
    pub(crate) parts: Vec<Part>,
    positions: HashMap<(String, usize), usize>,
    /// From a node's position to its modifier's.
    pub(super) modifiers: HashMap<usize, usize>,
}

impl Knobs {
    /// All that its files leave unlocked.
    pub fn of(brain: &Brain) -> Self {
        let mut knobs = Self {
            brain: brain.clone(),
            parts: Vec::new(),
            positions: HashMap::new(),
            modifiers: HashMap::new(),
        };
        for node in brain.nodes() {
            for leaf in node.score.leaves() {
                match leaf {
                    Score::Curve(term) => {
                        let part = knobs.add(
                            Kind::Curve,
                            &term.source.place,
                            &term.source.curve,
                            node,
                            Some(term.input),
                        );
                        part.is_locked |= term.source.locked;
                        part.file = term
                            .source
                            .about
                            .as_ref()
                            .map(|_| short_name(part.place.source.path()).to_owned());
                    }
                    Score::Constant(constant, Some(place)) => {
                        _ = knobs.add(Kind::Constant, place, &flat(*constant), node, None)
                    }
                    _ => {}
                }
            }
            // A node with no score has no value to speak of.
            if let Some(record) =
                node.written.last().filter(|_| !matches!(node.score, Score::Constant(_, None)))
            {
                knobs.add_modifier(&record.place, node);
            }
        }
        knobs
    }

    fn add_modifier(&mut self, record: &Place, node: &Node) {
        let mut part = Part::new(Kind::Modifier, record, flat(node.modifier));
        part.users.push((node.index, None));
        part.is_locked = self.brain.lineage(node).any(|above| above.locked);
        self.modifiers.insert(node.index, self.parts.len());
        self.parts.push(part);
    }

    /// Locks the curves and constants that another brain has too, and has locked.
    pub(crate) fn lock_as_in(&mut self, other: &Brain) {
        for locked in
            Self::of(other).parts.iter().filter(|part| part.is_locked && part.kind != Kind::Modifier)
        {
            self.position(&locked.place).into_iter().for_each(|own| self.parts[own].is_locked = true);
        }
    }

    fn add(
        &mut self,
        kind: Kind,
        place: &Place,
        curve: &ResponseCurve,
        node: &Node,
        input: Option<usize>,
    ) -> &mut Part {
        let position =
            *self.positions.entry((place.source.path().to_owned(), place.span.start)).or_insert_with(|| {
                self.parts.push(Part::new(kind, place, curve.clone()));
                self.parts.len() - 1
            });
        let part = &mut self.parts[position];
        part.users.push((node.index, input));
        part.is_locked |= self.brain.lineage(node).any(|above| above.locked);
        part
    }

    /// Locks a node and all below it, by its path; or a curve file, by its path or its name, such as `heal_late`.
    pub fn lock(&mut self, name: &str) -> Result<(), Diagnostic> {
        let named = self.named(name)?;
        self.parts.iter_mut().zip(named).for_each(|(part, is_named)| part.is_locked |= is_named);
        Ok(())
    }

    /// Locks all but some nodes and curves, named as for [`lock`](Self::lock).
    pub fn lock_all_but(&mut self, names: &[&str]) -> Result<(), Diagnostic> {
        let named: Vec<Vec<bool>> = names.iter().map(|name| self.named(name)).collect::<Result<_, _>>()?;
        for (position, part) in self.parts.iter_mut().enumerate() {
            part.is_locked |= named.iter().all(|named| !named[position]);
        }
        Ok(())
    }

    /// The brain as it is.
    pub fn brain(&self) -> &Brain {
        &self.brain
    }

    /// For each part. A name that is both a node's and a curve's means both.
    fn named(&self, name: &str) -> Result<Vec<bool>, Diagnostic> {
        let node = self.brain.node(name);
        let is_named = |part: &Part| {
            part.file.as_deref().is_some_and(|file| name == file || name == part.place.source.path())
                || node.is_some_and(|node| part.users.iter().any(|(user, _)| node.contains(*user as u32)))
        };
        let named: Vec<bool> = self.parts.iter().map(is_named).collect();
        if node.is_some() || named.contains(&true) {
            return Ok(named);
        }
        let known = self
            .brain
            .nodes()
            .iter()
            .map(Node::path)
            .chain(self.parts.iter().filter_map(|part| part.file.as_deref()));
        Err(Diagnostic::error(self.brain.path(), format!("there is no node or curve {name:?}")).with_choices(
            "there are",
            name,
            known,
        ))
    }

    pub(crate) fn position(&self, place: &Place) -> Option<usize> {
        self.positions.get(&(place.source.path().to_owned(), place.span.start)).copied()
    }

    /// For each part.
    pub(super) fn numbers(&self) -> Vec<Vec<f32>> {
        self.parts.iter().map(|part| part.numbers.clone()).collect()
    }
}
