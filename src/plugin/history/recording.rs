//! `*.recording.json`: a history together with the files of its brains, so that it opens without the game.

use std::{collections::HashMap, io, sync::Arc, time::Duration};

use bevy::prelude::Entity;
use serde::{Deserialize, Serialize};

use super::{History, MAX_WEIGHT, Moment, Track};
use crate::{
    brain::{Brain, NodeKey},
    controller::{Inputs, Inspection, RunState},
    file::{Diagnostic, Diagnostics, Source, read_versioned},
    plugin::serde_tuple::serde_as_tuple,
    tree::TreeState,
};

const VERSION: u32 = 1;
const SAVE_AGAIN_HELP: &str = "save it again from the editor's timeline";
/// Dragging a key makes a version of a brain in every frame. Linking more nodes than this would be a long
/// wait.
const MAX_LINKED_NODES: usize = 3_000_000;

#[derive(Default, Serialize, Deserialize)]
struct Recording {
    version: u32,
    /// Each version of each file.
    files: Vec<RecordedFile>,
    brains: Vec<RecordedBrain>,
    bots: Vec<RecordedBot>,
}

struct RecordedFile {
    path: String,
    text: String,
}
serde_as_tuple!(RecordedFile { path, text });

#[derive(Serialize, Deserialize)]
struct RecordedBrain {
    /// The paths of the options that were in its slots.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    options: Vec<String>,
    path: String,
    /// Positions among the recording's files.
    files: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct RecordedBot {
    name: String,
    decisions: Vec<RecordedDecision>,
}

#[derive(Serialize, Deserialize)]
struct RecordedDecision {
    /// When it was made, and until when it was the bot's latest.
    nanoseconds: [u64; 2],
    /// A position among the recording's brains.
    brain: usize,
    /// The keys of the candidates in each set of the brain.
    candidates: Vec<Vec<u64>>,
    /// The values of each input of the brain.
    inputs: Vec<Vec<JsonNumber>>,
    state: RunState,
    activity: Option<String>,
    tree: Option<TreeState>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    layer_trees: Vec<(NodeKey, TreeState)>,
    is_pinned: bool,
}

/// A number, or the text of a NaN or an infinity, which JSON does not have.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum JsonNumber {
    Finite(f32),
    Other(String),
}

impl History {
    /// The text of a `*.recording.json` file, which the editor opens with no need of the game or its files.
    pub fn to_recording(&self) -> String {
        self.recording_of(|_| true)
    }

    /// Like [`to_recording`](Self::to_recording), for some of the bots.
    pub(crate) fn recording_of(&self, is_wanted: impl Fn(Entity) -> bool) -> String {
        let mut recording = Recording { version: VERSION, ..Recording::default() };
        let mut brain_positions = HashMap::new();
        let mut file_positions = HashMap::new();
        for track in self.tracks.iter().filter(|track| is_wanted(track.bot) && !track.moments.is_empty()) {
            let mut decisions = Vec::new();
            for moment in &track.moments {
                let brain = moment.inspection.brain();
                let position = brain_positions
                    .entry(Arc::as_ptr(&brain.0))
                    .or_insert_with(|| recording.add_brain(brain, &mut file_positions));
                decisions.push(RecordedDecision::of(moment, *position));
            }
            recording.bots.push(RecordedBot { name: track.name.clone(), decisions });
        }
        serde_json::to_string(&recording).expect("a recording has no map whose keys are not text")
    }

    /// Reads a `*.recording.json` file. Its bots are not entities of any world.
    pub fn from_recording(file: &Source) -> Result<Self, Diagnostics> {
        let recording: Recording = read_versioned(file, "recording", VERSION, SAVE_AGAIN_HELP)?;
        if !(1..=Self::MAX_BOTS).contains(&recording.bots.len()) {
            return Err(damaged(file, &format!("it must have from 1 to {} bots", Self::MAX_BOTS)));
        }
        let brains = recording.link_brains(file)?;

        let mut history = Self::default();
        for (number, bot) in (0..).zip(recording.bots) {
            let mut track = Track::new(Entity::from_raw_u32(number).unwrap_or(Entity::PLACEHOLDER), bot.name);
            for decision in bot.decisions {
                let Some(moment) = decision.into_moment(&brains) else {
                    return Err(damaged(file, "a decision does not fit its brain"));
                };
                if track.moments.back().is_some_and(|last| last.time() > moment.time()) {
                    return Err(damaged(file, "its decisions are out of order"));
                }
                history.now = history.now.max(moment.until);
                track.push(moment);
                if track.weight > 2 * MAX_WEIGHT {
                    return Err(damaged(file, "it has more decisions than a history holds"));
                }
            }
            history.tracks.push(track);
        }
        Ok(history)
    }
}

fn damaged(file: &Source, cause: &str) -> Diagnostics {
    Diagnostic::error(file.path(), format!("this recording is damaged: {cause}"))
        .with_help(SAVE_AGAIN_HELP)
        .into()
}

impl Recording {
    /// Adds a brain and those of its files that are new, and returns the brain's position.
    ///
    /// `file_positions` maps the path and the text of each file that has been added to its position.
    fn add_brain<'a>(
        &mut self,
        brain: &'a Brain,
        file_positions: &mut HashMap<(&'a str, &'a str), usize>,
    ) -> usize {
        let mut files = Vec::new();
        for file in brain.files() {
            let position = file_positions.entry((file.path(), file.text())).or_insert_with(|| {
                self.files.push(RecordedFile { path: file.path().to_owned(), text: file.text().to_owned() });
                self.files.len() - 1
            });
            files.push(*position);
        }
        self.brains.push(RecordedBrain {
            options: brain.0.options.clone(),
            path: brain.path().to_owned(),
            files,
        });
        self.brains.len() - 1
    }

    /// Links each version of a brain from the recorded files. `source` is the recording's own file, for
    /// errors.
    fn link_brains(&self, source: &Source) -> Result<Vec<Brain>, Diagnostics> {
        let mut brains = Vec::new();
        let mut linked_nodes = 0;
        for recorded in &self.brains {
            let brain = Brain::load_with_options(&recorded.path, &recorded.options, |path| {
                let mut files = recorded.files.iter().filter_map(|position| self.files.get(*position));
                let file = files.find(|file| file.path == path).ok_or(io::ErrorKind::NotFound)?;
                Ok(file.text.clone().into())
            })?;

            // A hundred bytes of text count as one node.
            let text_cost: usize = brain.files().iter().map(|file| file.text().len() / 100).sum();
            linked_nodes += brain.nodes().len() + text_cost;
            if linked_nodes > MAX_LINKED_NODES {
                return Err(damaged(source, "it has too many versions of its brains"));
            }
            brains.push(brain);
        }
        Ok(brains)
    }
}

impl RecordedDecision {
    fn of(moment: &Moment, brain: usize) -> Self {
        let inputs = moment.inspection.inputs();
        let table = &moment.inspection.brain().0;
        let number = |value: &f32| {
            if value.is_finite() { JsonNumber::Finite(*value) } else { JsonNumber::Other(value.to_string()) }
        };
        Self {
            nanoseconds: [moment.time(), moment.until]
                .map(|time| u64::try_from(time.as_nanos()).unwrap_or(u64::MAX)),
            brain,
            candidates: (0..table.sets.len())
                .map(|set| inputs.rows(0, set).map(|row| inputs.key(set, row)).collect())
                .collect(),
            inputs: (0..table.inputs.len())
                .map(|input| inputs.values(input).iter().map(number).collect())
                .collect(),
            state: moment.inspection.state.clone(),
            activity: moment.activity.clone(),
            tree: moment.tree.clone(),
            layer_trees: moment.layer_trees.clone(),
            is_pinned: moment.is_pinned,
        }
    }

    /// Returns `None` if the decision does not fit its brain.
    fn into_moment(self, brains: &[Brain]) -> Option<Moment> {
        let brain = brains.get(self.brain)?;
        if brain.0.sets.len() != self.candidates.len() || brain.inputs().len() != self.inputs.len() {
            return None;
        }

        let mut inputs = Inputs::new(brain, 1);
        for (set, keys) in self.candidates.iter().enumerate() {
            for key in keys {
                inputs.offer_in(0, set, *key);
            }
        }
        for (input, numbers) in self.inputs.iter().enumerate() {
            let column = inputs.values_mut(input);
            if column.len() != numbers.len() {
                return None;
            }
            for (value, number) in column.iter_mut().zip(numbers) {
                *value = match number {
                    JsonNumber::Finite(number) => *number,
                    JsonNumber::Other(text) => text.parse().ok()?,
                };
            }
        }
        let [now, until] = self.nanoseconds.map(Duration::from_nanos);
        let Self { state, activity, tree, layer_trees, is_pinned, .. } = self;
        Some(Moment {
            inspection: Inspection::of(inputs, state, now),
            until: until.max(now),
            activity,
            tree,
            layer_trees,
            is_pinned,
        })
    }
}
