//! `*.recording.json`: a history with the files of its brains, to be opened where they are not.

use std::{collections::HashMap, io, sync::Arc, time::Duration};

use bevy::prelude::Entity;
use serde::{Deserialize, Serialize};

use super::{History, MAX_WEIGHT, Moment, Track};
use crate::{
    brain::Brain,
    controller::{Inputs, Inspection, RunState},
    file::{Diagnostic, Diagnostics, Source, read_versioned},
    tree::TreeState,
};

const VERSION: u32 = 1;
/// A drag makes a version of a brain in every frame. Linking more nodes than this would be a long wait.
const MAX_LINKED_NODES: usize = 3_000_000;

#[derive(Default, Serialize, Deserialize)]
struct Recording {
    version: u32,
    /// Each version of each file, as its path and its text.
    files: Vec<(String, String)>,
    brains: Vec<SavedBrain>,
    bots: Vec<SavedBot>,
}

#[derive(Serialize, Deserialize)]
struct SavedBrain {
    path: String,
    /// Positions among the recording's files.
    files: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct SavedBot {
    name: String,
    decisions: Vec<SavedDecision>,
}

#[derive(Serialize, Deserialize)]
struct SavedDecision {
    nanoseconds: [u64; 2],
    brain: usize,
    /// The keys of the candidates in each set of the brain.
    candidates: Vec<Vec<u64>>,
    /// The values of each input of the brain.
    inputs: Vec<Vec<Number>>,
    state: RunState,
    activity: Option<String>,
    tree: Option<TreeState>,
    is_pinned: bool,
}

/// JSON has no NaN and no infinity.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Number {
    Finite(f32),
    Other(String),
}

impl History {
    /// The text of a `*.recording.json` file, which the editor opens with no need of the game or its files.
    pub fn to_recording(&self) -> String {
        self.recording_of(|_| true)
    }

    pub(crate) fn recording_of(&self, is_wanted: impl Fn(Entity) -> bool) -> String {
        let mut recording = Recording { version: VERSION, ..Recording::default() };
        let mut brains = HashMap::new();
        let mut files = HashMap::new();
        for track in self.tracks.iter().filter(|track| is_wanted(track.bot) && !track.moments.is_empty()) {
            let mut decisions = Vec::new();
            for moment in &track.moments {
                let brain = moment.inspection.brain();
                let position = *brains.entry(Arc::as_ptr(&brain.0)).or_insert_with(|| {
                    let files = brain.files().iter().map(|file| {
                        *files.entry((file.path(), file.text())).or_insert_with(|| {
                            recording.files.push((file.path().to_owned(), file.text().to_owned()));
                            recording.files.len() - 1
                        })
                    });
                    recording
                        .brains
                        .push(SavedBrain { path: brain.path().to_owned(), files: files.collect() });
                    recording.brains.len() - 1
                });
                decisions.push(SavedDecision::of(moment, position));
            }
            recording.bots.push(SavedBot { name: track.name.clone(), decisions });
        }
        serde_json::to_string(&recording).expect("a recording has no map whose keys are not text")
    }

    /// Reads a `*.recording.json` file. Its bots are not entities of any world.
    pub fn from_recording(file: &Source) -> Result<Self, Diagnostics> {
        const SAVE_AGAIN: &str = "save it again from the editor's timeline";
        let damaged = |cause: &str| {
            Diagnostic::error(file.path(), format!("this recording is damaged: {cause}"))
                .with_help(SAVE_AGAIN)
        };

        let recording: Recording = read_versioned(file, "recording", VERSION, SAVE_AGAIN)?;
        if !(1..=Self::MAX_BOTS).contains(&recording.bots.len()) {
            return Err(damaged(&format!("it must have from 1 to {} bots", Self::MAX_BOTS)).into());
        }

        let mut brains = Vec::new();
        let mut linked = 0;
        for saved in &recording.brains {
            let files = || saved.files.iter().filter_map(|position| recording.files.get(*position));
            let brain = Brain::load_with(&saved.path, |path| {
                files()
                    .find(|file| file.0 == path)
                    .map(|file| file.1.clone().into())
                    .ok_or(io::ErrorKind::NotFound.into())
            })?;
            linked +=
                brain.nodes().len() + brain.files().iter().map(|file| file.text().len() / 100).sum::<usize>();
            if linked > MAX_LINKED_NODES {
                return Err(damaged("it has too many versions of its brains").into());
            }
            brains.push(brain);
        }

        let mut history = Self::default();
        for (number, bot) in (0..).zip(recording.bots) {
            let mut track = Track::new(Entity::from_raw_u32(number).unwrap_or(Entity::PLACEHOLDER), bot.name);
            for saved in bot.decisions {
                let moment =
                    saved.into_moment(&brains).ok_or_else(|| damaged("a decision does not fit its brain"))?;
                if track.moments.back().is_some_and(|last| last.time() > moment.time()) {
                    return Err(damaged("its decisions are out of order").into());
                }
                history.now = history.now.max(moment.until);
                track.push(moment);
                if track.weight > 2 * MAX_WEIGHT {
                    return Err(damaged("it has more decisions than a history holds").into());
                }
            }
            history.tracks.push(track);
        }
        Ok(history)
    }
}

impl SavedDecision {
    fn of(moment: &Moment, brain: usize) -> Self {
        let inputs = moment.inspection.inputs();
        let table = &moment.inspection.brain().0;
        let number = |value: &f32| {
            if value.is_finite() { Number::Finite(*value) } else { Number::Other(value.to_string()) }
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
            is_pinned: moment.is_pinned,
        }
    }

    fn into_moment(self, brains: &[Brain]) -> Option<Moment> {
        let brain = brains.get(self.brain).filter(|brain| {
            (brain.0.sets.len(), brain.inputs().len()) == (self.candidates.len(), self.inputs.len())
        })?;
        let mut inputs = Inputs::new(brain, 1);
        for (set, keys) in self.candidates.iter().enumerate() {
            keys.iter().for_each(|key| _ = inputs.offer_in(0, set, *key));
        }
        for (input, numbers) in self.inputs.iter().enumerate() {
            let column = Some(inputs.values_mut(input)).filter(|column| column.len() == numbers.len())?;
            for (value, number) in column.iter_mut().zip(numbers) {
                *value = match number {
                    Number::Finite(number) => *number,
                    Number::Other(text) => text.parse().ok()?,
                };
            }
        }
        let [now, until] = self.nanoseconds.map(Duration::from_nanos);
        let Self { state, activity, tree, is_pinned, .. } = self;
        Some(Moment {
            inspection: Inspection::of(inputs, state, now),
            until: until.max(now),
            activity,
            tree,
            is_pinned,
        })
    }
}
