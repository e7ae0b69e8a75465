//! Keeps the examples of every brain in the game under watch, so that an edit which breaks one shows at once.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::World;

use super::teaching::examples::{ExampleFile, describe_inputs};
use crate::{
    brain::Brain,
    editor::{document::edits::Edits, widgets::style::short_name},
    plugin::Brains,
    text::{t, tr},
    tune::Example,
};

/// These bound what each frame of a drag costs. `check --examples` has neither limit.
const MAX_BRAINS: usize = 32;
const MAX_EXAMPLES: usize = 200;

/// The examples of each brain, by its path.
#[derive(Default)]
pub(crate) struct Expectations(BTreeMap<String, Watched>);

struct Watched {
    file: ExampleFile,
    /// The version of the brain that `failing` is about.
    checked: Option<Brain>,
    /// Positions among the file's examples.
    failing: Vec<usize>,
    /// The text of each row that has held at some time. Only an edit can have broken those.
    have_held: BTreeSet<String>,
}

/// An expectation that an edit has broken.
pub(crate) struct Broken {
    pub brain: String,
    pub description: String,
}

impl Expectations {
    pub fn refresh(&mut self, world: &World, edits: &Edits, clock: f64) {
        let brains = world.resource::<Brains>();
        let in_game =
            brains.paths().filter_map(|path| brains.by_path(path)).filter(|brain| !brain.is_a_tree_alone());
        let mut earlier = std::mem::take(&mut self.0);
        for brain in in_game.take(MAX_BRAINS) {
            if self.0.contains_key(brain.path()) {
                continue;
            }
            let read = || ExampleFile::read(world, brain, edits.revision(), clock);
            let mut watched = earlier.remove(brain.path()).unwrap_or_else(|| Watched::new(read()));
            // A drag makes a new brain in every frame, and the examples that have been read fit that as well.
            if !edits.is_pointer_down() && !watched.file.is_current(world, brain, edits.revision(), clock) {
                watched.file = read();
                watched.checked = None;
            }
            watched.check(brain);
            self.0.insert(brain.path().to_owned(), watched);
        }
    }

    pub fn file_of(&self, brain: &str) -> Option<&ExampleFile> {
        Some(&self.0.get(brain)?.file)
    }

    pub fn failing_count(&self) -> usize {
        self.0.values().map(|watched| watched.failing.len()).sum()
    }

    /// The first expectation that held, and no longer does.
    pub fn first_broken(&self) -> Option<Broken> {
        self.0.iter().find_map(|(path, watched)| {
            Some(Broken { brain: path.clone(), description: watched.describe_broken(short_name(path))? })
        })
    }

    /// Stops saying that the failing ones were broken, until they have held again.
    pub fn dismiss(&mut self) {
        for watched in self.0.values_mut() {
            watched.have_held.clear();
            watched.checked = None;
        }
    }
}

impl Watched {
    fn new(file: ExampleFile) -> Self {
        Self { file, checked: None, failing: Vec::new(), have_held: BTreeSet::new() }
    }

    fn check(&mut self, brain: &Brain) {
        if self.checked.as_ref().is_some_and(|checked| checked.is_same_as(brain)) {
            return;
        }
        self.checked = Some(brain.clone());
        self.failing.clear();
        let Ok(examples) = &self.file.examples else { return };
        // The newest are at the end.
        for (position, example) in examples.iter().enumerate().rev().take(MAX_EXAMPLES) {
            if example.holds(brain) {
                self.have_held.insert(row_text(&self.file, example).to_owned());
            } else {
                self.failing.push(position);
            }
        }
    }

    fn describe_broken(&self, name: &str) -> Option<String> {
        let Ok(examples) = &self.file.examples else {
            let text = tr!("The expectations of {name} no longer fit its nodes and inputs.", name);
            return (!self.have_held.is_empty()).then_some(text);
        };
        let mut failing = self.failing.iter().map(|position| &examples[*position]);
        let example = failing.find(|example| self.have_held.contains(row_text(&self.file, example)))?;
        let brain = self.checked.as_ref()?;
        let inspection = example.inspect(brain);
        let expected = example.expected().and_then(|path| brain.node(path));
        let explanation = inspection.explanation();
        let winner = expected.map_or(explanation.winner(), |node| explanation.winner_in(node));
        Some(tr!(
            "{name} should choose {expected}, and now chooses {winner}, with {inputs}.",
            name,
            expected = example.expected().unwrap_or(t("nothing")),
            winner = winner.map_or(t("nothing"), |node| node.path()),
            inputs = describe_inputs(&self.file.brain, example)
        ))
    }
}

fn row_text<'a>(file: &'a ExampleFile, example: &Example) -> &'a str {
    example.row.as_ref().and_then(|row| file.table.text().get(row.span.clone())).unwrap_or_default().trim()
}
