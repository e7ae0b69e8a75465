//! What may be changed in a brain.

use std::collections::HashMap;

use super::{
    part::{CurveInput, Part, PartKind, PartUser, flat_curve},
    settings,
};
use crate::{
    brain::{Brain, Node},
    curve::ResponseCurve,
    file::{Diagnostic, Place, short_name},
    score::Score,
};

/// The numbers of a brain that tuning may change, each free or locked.
///
/// What is marked `locked: true` in a file is locked from the start. A curve that several nodes share is locked if any of
/// them is. [`fit`](super::fit) changes only the nodes' scores and modifiers. Weights never change.
#[derive(Clone, Debug)]
pub struct Knobs {
    pub(crate) brain: Brain,
    pub(crate) parts: Vec<Part>,
    /// The index of the part for each curve and constant, by where it is written.
    parts_by_place: HashMap<PlaceKey, usize>,
    /// The index of the part for each node's modifier, by the node's index.
    pub(super) modifiers: HashMap<usize, usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct PlaceKey {
    path: String,
    offset: usize,
}

impl PlaceKey {
    fn of(place: &Place) -> Self {
        Self { path: place.source.path().to_owned(), offset: place.span.start }
    }
}

impl Knobs {
    /// The knobs of a brain, with only those locked that its files lock.
    pub fn of(brain: &Brain) -> Self {
        let mut knobs = Self {
            brain: brain.clone(),
            parts: Vec::new(),
            parts_by_place: HashMap::new(),
            modifiers: HashMap::new(),
        };
        for node in brain.nodes() {
            for term in node.score.terms() {
                knobs.add_score(term, node);
            }
            // A constant that is written nowhere stands for a missing score, which leaves no value to modify.
            let has_score = !matches!(node.score, Score::Constant(_, None));
            if has_score && let Some(record) = node.written.last() {
                knobs.add_modifier(&record.place, node);
            }
        }
        knobs.add_tree_scores(brain);
        for setting in settings::of(brain) {
            knobs.add_setting(setting);
        }
        knobs
    }

    /// This comes after the nodes' own scores, so that a curve which both use counts as a node's.
    fn add_tree_scores(&mut self, brain: &Brain) {
        let first_new_part = self.parts.len();
        for node in brain.nodes() {
            let rows = node.tree().into_iter().flat_map(|tree| &tree.rows);
            for term in rows.filter_map(|row| row.kind.score()).flat_map(Score::terms) {
                let place = match term {
                    Score::Curve(term) => Some(&term.source.place),
                    Score::Constant(_, place) => place.as_ref(),
                    Score::Combined(..) => None,
                };
                if place.and_then(|place| self.part_at(place)).is_none_or(|part| part >= first_new_part) {
                    self.add_score(term, node);
                }
            }
        }
        for part in &mut self.parts[first_new_part..] {
            part.is_in_a_value = false;
        }
    }

    /// A setting in a file that several nodes use is one part, with all of them as its users.
    fn add_setting(&mut self, mut setting: Part) {
        let is_locked =
            |user: &PartUser| self.brain.lineage(&self.brain.nodes()[user.node]).any(|above| above.locked);
        setting.is_locked = setting.users.iter().any(is_locked);
        match self.part_at(&setting.place) {
            Some(index) => {
                self.parts[index].is_locked |= setting.is_locked;
                self.parts[index].users.extend(setting.users);
            }
            None => {
                self.parts_by_place.insert(PlaceKey::of(&setting.place), self.parts.len());
                self.parts.push(setting);
            }
        }
    }

    fn add_score(&mut self, term: &Score, node: &Node) {
        match term {
            Score::Curve(term) => {
                let source = &term.source;
                let part = self.use_part(
                    PartKind::Curve,
                    &source.place,
                    &source.curve,
                    node,
                    term.input().map(|index| CurveInput { index, range: term.range.typical }),
                );
                part.is_locked |= source.locked;
                let has_own_file = source.about.is_some();
                part.file = has_own_file.then(|| short_name(part.place.source.path()).to_owned());
            }
            Score::Constant(constant, Some(place)) => {
                self.use_part(PartKind::Constant, place, &flat_curve(*constant), node, None);
            }
            Score::Constant(_, None) | Score::Combined(..) => {}
        }
    }

    fn add_modifier(&mut self, record: &Place, node: &Node) {
        let mut part = Part::new(PartKind::Modifier, record, flat_curve(node.modifier));
        part.users.push(PartUser { node: node.index, input: None });
        part.is_locked = self.brain.lineage(node).any(|above| above.locked);
        self.modifiers.insert(node.index, self.parts.len());
        self.parts.push(part);
    }

    /// Records that a node uses the part at a place, and adds that part if it is new.
    fn use_part(
        &mut self,
        kind: PartKind,
        place: &Place,
        curve: &ResponseCurve,
        node: &Node,
        input: Option<CurveInput>,
    ) -> &mut Part {
        let index = *self.parts_by_place.entry(PlaceKey::of(place)).or_insert_with(|| {
            self.parts.push(Part::new(kind, place, curve.clone()));
            self.parts.len() - 1
        });
        let part = &mut self.parts[index];
        part.users.push(PartUser { node: node.index, input });
        part.is_locked |= self.brain.lineage(node).any(|above| above.locked);
        part
    }

    /// Locks the curves and constants that another brain has too, and has locked.
    pub(crate) fn lock_as_in(&mut self, other: &Brain) {
        for part in &Self::of(other).parts {
            if part.is_locked
                && part.kind != PartKind::Modifier
                && let Some(index) = self.part_at(&part.place)
            {
                self.parts[index].is_locked = true;
            }
        }
    }

    /// Locks a node and all below it, by its path; or a curve file, by its path or its name, such as `heal_late`.
    pub fn lock(&mut self, name: &str) -> Result<(), Diagnostic> {
        let named = self.named(name)?;
        for (part, is_named) in self.parts.iter_mut().zip(named) {
            part.is_locked |= is_named;
        }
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

    /// The brain before any change.
    pub fn brain(&self) -> &Brain {
        &self.brain
    }

    /// For each part, whether a name refers to it. A name that is both a node's and a curve's means both.
    fn named(&self, name: &str) -> Result<Vec<bool>, Diagnostic> {
        let node = self.brain.node(name);
        let is_named = |part: &Part| {
            let is_its_file =
                part.file.as_deref().is_some_and(|file| name == file || name == part.place.source.path());
            let is_used_by_node =
                node.is_some_and(|node| part.users.iter().any(|user| node.contains(user.node as u32)));
            is_its_file || is_used_by_node
        };
        let named: Vec<bool> = self.parts.iter().map(is_named).collect();
        if node.is_some() || named.contains(&true) {
            return Ok(named);
        }

        let nodes = self.brain.nodes().iter().map(Node::path);
        let curves = self.parts.iter().filter_map(|part| part.file.as_deref());
        let error = Diagnostic::error(self.brain.path(), format!("there is no node or curve {name:?}"));
        Err(error.with_choices("there are", name, nodes.chain(curves)))
    }

    /// The index of the part for the curve or constant that is written at a place.
    pub(crate) fn part_at(&self, place: &Place) -> Option<usize> {
        self.parts_by_place.get(&PlaceKey::of(place)).copied()
    }

    /// The numbers that each part has before any change.
    pub(super) fn numbers(&self) -> Vec<Vec<f32>> {
        self.parts.iter().map(|part| part.numbers.clone()).collect()
    }
}
