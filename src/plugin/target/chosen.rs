//! The targets that a node and those above it have chosen.

use std::sync::Arc;

use super::Target;

/// A set of targets, as a brain uses it in a game.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GameSet {
    pub name: String,
    /// A hash of the name, by which all brains know the set's reservations.
    pub key: u64,
    pub source: SetSource,
    /// Only one bot at a time may have each of its targets.
    pub is_reserved: bool,
}

/// Where a set's candidates come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SetSource {
    /// The game's set at this position.
    Registered(usize),
    /// The brain's set of places at this position.
    Places(usize),
    /// The entities that bring the options whose `sources` have the set's name.
    OptionSources,
}

/// A target for each `for_each` on the path to a node.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ChosenTargets {
    pub innermost: Option<Target>,
    /// Bots share it unless `for_each` nodes nest, so that the usual decision allocates nothing.
    enclosing: Option<Arc<Enclosing>>,
}

#[derive(Debug, PartialEq)]
struct Enclosing {
    /// The sets, outermost first.
    sets: Arc<[GameSet]>,
    /// The targets of all those sets but the last.
    outer: Vec<Target>,
}

impl ChosenTargets {
    /// No targets yet, for a node that chooses from these sets, outermost first.
    pub fn from_sets(sets: Vec<GameSet>) -> Self {
        let enclosing =
            (!sets.is_empty()).then(|| Arc::new(Enclosing { sets: sets.into(), outer: Vec::new() }));
        Self { innermost: None, enclosing }
    }

    /// The same sets, with these targets.
    #[inline]
    pub fn with_targets(&self, outer: &[Target], innermost: Option<Target>) -> Self {
        let enclosing = match &self.enclosing {
            Some(own) if own.outer != outer => {
                Some(Arc::new(Enclosing { sets: own.sets.clone(), outer: outer.to_vec() }))
            }
            same => same.clone(),
        };
        Self { innermost, enclosing }
    }

    pub fn sets(&self) -> &[GameSet] {
        self.enclosing.as_ref().map_or(&[], |enclosing| &enclosing.sets)
    }

    #[inline]
    pub fn outer(&self) -> &[Target] {
        self.enclosing.as_ref().map_or(&[], |enclosing| &enclosing.outer)
    }

    #[inline]
    pub fn targets(&self) -> impl Iterator<Item = Target> {
        self.outer().iter().copied().chain(self.innermost)
    }

    /// Each set with its target, outermost first.
    pub fn iter(&self) -> impl Iterator<Item = (&GameSet, Target)> {
        let sets = self.sets();
        sets.iter().zip(self.outer().iter().copied()).chain(sets.last().zip(self.innermost))
    }

    pub fn of_set(&self, name: &str) -> Option<Target> {
        self.iter().find(|(set, _)| set.name == name).map(|(_, target)| target)
    }
}
