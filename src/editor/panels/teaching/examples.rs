//! The file of examples that is kept beside a brain, and the list that shows them.

use std::sync::Arc;

use bevy::prelude::World;
use bevy_egui::egui::{Label, RichText, Ui};

use crate::{
    brain::Brain,
    editor::{
        Editor,
        document::{edits::locate, rewrite::FileChange},
        widgets::{self, style},
    },
    file::{Diagnostic, Diagnostics, MAX_FILE_BYTES, Source, read_bytes},
    plugin::Brains,
    text::{t, tr},
    tune::{Example, examples_path, first_unknown_node},
};

const SECONDS_BETWEEN_READINGS: f64 = 2.0;
const MAX_LISTED: usize = 30;

/// A brain's table of examples, as read against that brain.
#[derive(Clone)]
pub(crate) struct ExampleFile {
    pub brain: Brain,
    /// The file's text, which is empty if the file is missing or cannot be decoded.
    pub table: Source,
    pub examples: Result<Arc<[Example]>, Diagnostics>,
    /// A node that the table names, and the brain does not have.
    pub unknown_node: Option<String>,
    /// For each example that is listed, whether the brain decides as it says.
    holds: Vec<bool>,
    /// The revision of the edits when the file was last read.
    revision: u64,
    read_at: f64,
}

impl ExampleFile {
    pub fn read(world: &World, brain: &Brain, revision: u64, clock: f64) -> Self {
        let path = examples_path(brain.path());
        let decoded = read_table(world, &path);
        let table = decoded.clone().unwrap_or_else(|_| Source::new(&path, ""));
        let examples = match decoded {
            Ok(table) if table.text().trim().is_empty() => Ok(Vec::new()),
            Ok(table) => Example::read_all(brain, &table),
            Err(fault) => Err(fault.into()),
        };
        let holds = examples.iter().flatten().take(MAX_LISTED).map(|example| example.holds(brain)).collect();
        let unknown_node = if examples.is_err() { first_unknown_node(brain, &table) } else { None };
        let examples = examples.map(Arc::from);
        Self { brain: brain.clone(), table, examples, unknown_node, holds, revision, read_at: clock }
    }

    /// Whether the brain and the table are still the same. The table is read again after an edit, and regularly.
    pub fn is_current(&mut self, world: &World, brain: &Brain, revision: u64, clock: f64) -> bool {
        if !self.brain.is_same_as(brain) {
            return false;
        }
        if self.revision == revision && clock - self.read_at < SECONDS_BETWEEN_READINGS {
            return true;
        }
        self.revision = revision;
        self.read_at = clock;
        let path = self.table.path();
        self.table == read_table(world, path).unwrap_or_else(|_| Source::new(path, ""))
    }

    /// The change that gives the table another text.
    pub fn changed_to(&self, text: &str) -> FileChange {
        FileChange { before: self.table.clone(), after: Source::new(self.table.path(), text) }
    }
}

/// Reads a table with its unsaved edits. One that does not exist is empty.
fn read_table(world: &World, path: &str) -> Result<Source, Diagnostic> {
    if let Some(draft) = world.resource::<Brains>().library.draft(path) {
        return Ok(draft.clone());
    }
    let bytes = locate(world, path).and_then(|disk_path| read_bytes(disk_path, MAX_FILE_BYTES));
    Source::decode(path, &bytes.unwrap_or_default())
}

pub(crate) fn show(
    ui: &mut Ui,
    world: &mut World,
    editor: &mut Editor,
    file: &ExampleFile,
    examples: &[Example],
) {
    let path = file.table.path();
    let title = tr!("Examples, in {file}: {count}", file = style::last_segment(path), count = examples.len());
    ui.label(RichText::new(title).color(style::FAINT)).on_hover_text(path);

    for (number, (example, &holds)) in (1..).zip(examples.iter().zip(&file.holds)) {
        ui.horizontal(|ui| {
            if widgets::icon(ui, "✖", &tr!("remove example {number}", number))
                && let Some(span) = example.row.as_ref().map(|row| row.span.clone())
            {
                let mut text = file.table.text().to_owned();
                text.replace_range(span, "");
                editor.document.try_apply(world, Ok(vec![file.changed_to(&text)]));
            }
            let expected = example.expected().unwrap_or(t("idle"));
            let status = if holds { "" } else { t(" (fails now)") };
            let text = format!("{number}. {expected}{status}: {}", describe_inputs(&file.brain, example));
            let colour = if holds { style::TEXT } else { style::ATTENTION };
            ui.add(Label::new(RichText::new(text).small().color(colour)).truncate());
        });
    }
}

/// The bot's own inputs in an example, as in "health 60, distance 3 m".
pub(crate) fn describe_inputs(brain: &Brain, example: &Example) -> String {
    let mut readings = Vec::new();
    for (index, input) in brain.inputs().iter().enumerate() {
        if input.of().is_none() {
            readings.push(format!("{} {}", input.name(), input.quantity(example.inputs.values(index)[0])));
        }
    }
    readings.join(", ")
}
