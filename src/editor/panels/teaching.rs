//! The Teach tab: the designer says what the bot should have done, and gets a proposal to apply or discard.

pub(super) mod examples;
mod locks;
mod proposal;
mod repair;

use std::collections::BTreeSet;

use bevy::prelude::World;
use bevy_egui::egui::{Button, Color32, Label, RichText, ScrollArea, Sense, Stroke, Ui, vec2};

use self::{examples::ExampleFile, proposal::Proposal};
use super::view::View;
use crate::{
    brain::{Brain, Node},
    controller::Verdict,
    editor::{
        Editor,
        document::{
            rewrite::{Refusal, Rewritten},
            validation::first_fault,
        },
        widgets::{self, plot::curve_line, style},
    },
    file::{Diagnostics, Place},
    platform::Task,
    plugin::Brains,
    score::Score,
    text::{t, tr},
    tune::{Change, Example},
};

const INSTRUCTIONS: &str = "Pause, or click a moment on the timeline. Ganas proposes the smallest change that keeps the earlier examples.";

#[derive(Default)]
pub(crate) struct Teaching {
    example_file: Option<ExampleFile>,
    /// What the designer has just said, until it is applied or discarded.
    new_example: Option<Example>,
    /// The task that is working out a proposal, which can take longer than a frame.
    fitting: Option<Task<Result<Proposal, Diagnostics>>>,
    proposal: Option<Proposal>,
}

impl Teaching {
    /// The change that is proposed to the curve or the constant on the plot.
    pub fn proposed_change(&self, view: &View) -> Option<&Change> {
        let place = place_of(view.term())?;
        self.proposal.as_ref()?.fit.revision().changes().iter().find(|change| change.part.place.is(place))
    }

    /// Forgets the proposal, or ends the work on it.
    fn drop_proposal(&mut self) {
        self.fitting = None;
        self.proposal = None;
    }
}

/// Where a curve or a constant is written.
fn place_of(leaf: &Score) -> Option<&Place> {
    match leaf {
        Score::Curve(term) => Some(&term.source.place),
        Score::Constant(_, place) => place.as_ref(),
        Score::Combined(..) => None,
    }
}

/// The first node that uses what a change is made to.
fn changed_node<'a>(brain: &'a Brain, change: &Change) -> &'a Node {
    &brain.nodes()[change.part.users[0].node]
}

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    // The brain is looked up, since the view may show it as it was at a moment of the timeline.
    let brain = world.resource::<Brains>().by_path(view.brain().path()).cloned();
    let Some(brain) = brain.filter(|brain| !brain.is_a_tree_alone()) else {
        ui.weak(t("This bot has no curves to teach."));
        return;
    };
    if !editor.document.edits.is_pointer_down() {
        refresh_examples(world, editor, &brain, ui.input(|input| input.time));
    }

    let Some(file) = editor.panels.teaching.example_file.take() else { return };
    ScrollArea::vertical().id_salt("teaching").auto_shrink(false).show(ui, |ui| {
        match &file.examples {
            Ok(earlier) => {
                ask_for_example(ui, world, editor, view);
                poll_proposal(world, editor, &file, earlier);
                if let Some(proposal) = editor.panels.teaching.proposal.take() {
                    editor.panels.teaching.proposal = offer_proposal(ui, world, editor, &file, proposal);
                } else if editor.panels.teaching.new_example.is_some() {
                    show_work(ui, &mut editor.panels.teaching);
                }
                ui.separator();
                examples::show(ui, world, editor, &file, earlier);
            }
            Err(faults) => repair::show(ui, world, editor, &file, faults),
        }
        ui.collapsing(t("Locks"), |ui| locks::show(ui, world, editor, &brain));
    });
    editor.panels.teaching.example_file = Some(file);
}

fn show_work(ui: &mut Ui, teaching: &mut Teaching) {
    ui.horizontal(|ui| {
        ui.spinner();
        ui.weak(t("Looking for the smallest change…"));
        if ui.button(t("Cancel")).clicked() {
            teaching.drop_proposal();
            teaching.new_example = None;
        }
    });
}

/// Reads the brain's examples again if they or the brain have changed, which also ends any proposal.
fn refresh_examples(world: &World, editor: &mut Editor, brain: &Brain, clock: f64) {
    let revision = editor.document.edits.revision();
    let teaching = &mut editor.panels.teaching;
    if teaching.example_file.as_mut().is_some_and(|file| file.is_current(world, brain, revision, clock)) {
        return;
    }
    teaching.drop_proposal();
    teaching.new_example.take_if(|example| example.inputs.brain().path() != brain.path());
    teaching.example_file = Some(ExampleFile::read(world, brain, revision, clock));
}

fn ask_for_example(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let brain = view.brain();
    let explanation = view.explanation();
    let teaching = &mut editor.panels.teaching;
    ui.label(tr!("It chooses {node}.", node = view.winner().map_or(t("nothing"), |node| node.path())));
    let shown = teaching.new_example.as_ref().and_then(Example::expected).unwrap_or(t("Choose a node…"));
    let line = ui.horizontal(|ui| {
        ui.label(t("Here it should have chosen"));
        widgets::choice(ui, "what it should have done", shown, 150.0, |ui| {
            // The moment must hold still while the designer chooses.
            editor.playback.set_paused(world, true);
            widgets::pick(ui, brain.nodes().iter().map(|node| (node, node.path())))
        })
    });
    if let Some(node) = line.inner {
        teaching.drop_proposal();
        teaching.new_example = Some(Example::new(view.inspection(), Some(node)));
    }

    let wanted = teaching.new_example.as_ref().and_then(|example| brain.node(example.expected()?));
    let is_committed = brain.nodes().iter().any(|node| explanation.verdict(node) == Verdict::Committed);
    let note = match wanted.map(|node| explanation.verdict(node)) {
        None => t(INSTRUCTIONS),
        Some(Verdict::Resting(_) | Verdict::Failed(_)) => {
            t("That node is resting, which no curve changes. It would win once rested.")
        }
        Some(_) if is_committed => {
            t("The bot is committed, which no curve changes. It would switch once that is over.")
        }
        Some(_) => return,
    };
    widgets::note(ui, note);
}

/// Starts work on a proposal for a new example, and takes the result once it is ready.
fn poll_proposal(world: &World, editor: &mut Editor, file: &ExampleFile, earlier: &[Example]) {
    let teaching = &mut editor.panels.teaching;
    if let Some(new_example) = &teaching.new_example
        && teaching.fitting.is_none()
        && teaching.proposal.is_none()
    {
        let examples = earlier.iter().chain([new_example]).cloned().collect();
        let others = editor.document.catalog.brains().to_vec();
        teaching.fitting = Some(Proposal::spawn(file.brain.clone(), others, examples, world.get_resource()));
    }

    let Some(outcome) = teaching.fitting.as_mut().and_then(Task::take_result) else { return };
    teaching.fitting = None;
    let cause = match outcome {
        Some(Ok(proposal)) => {
            show_first_change(editor, &file.brain, &proposal);
            editor.panels.teaching.proposal = Some(proposal);
            return;
        }
        Some(Err(faults)) => first_fault(&faults).unwrap_or_default(),
        None => String::new(),
    };
    teaching.new_example = None;
    editor.document.report_error(tr!("No proposal could be made. {cause}", cause));
}

/// Shows one of a proposal's changes on the plot: a curve if there is one, since that says more than a constant.
fn show_first_change(editor: &mut Editor, brain: &Brain, proposal: &Proposal) {
    let mut changes = Vec::from_iter(proposal.fit.revision().changes());
    changes.sort_by_key(|change| change.part.users[0].input.is_none());
    for change in changes {
        if show_on_plot(editor, brain, change) {
            break;
        }
    }
}

/// Selects the curve or constant that a change is made to. Returns false for a modifier, which has no plot.
fn show_on_plot(editor: &mut Editor, brain: &Brain, change: &Change) -> bool {
    let node = changed_node(brain, change);
    let is_changed = |leaf: &Score| place_of(leaf).is_some_and(|place| place.is(&change.part.place));
    let Some(part) = node.score.terms().into_iter().position(is_changed) else { return false };
    editor.selection.select_part(node.path(), part);
    true
}

/// Shows a proposal with its buttons. Returns it, unless it has been applied or discarded.
fn offer_proposal(
    ui: &mut Ui,
    world: &mut World,
    editor: &mut Editor,
    file: &ExampleFile,
    proposal: Proposal,
) -> Option<Proposal> {
    for objection in proposal.objections() {
        ui.colored_label(style::ATTENTION, objection);
    }
    let can_apply = proposal.satisfies_new_example();
    if can_apply {
        describe_proposal(ui, editor, &file.brain, &proposal);
    }

    let buttons =
        ui.horizontal(|ui| [ui.add_enabled(can_apply, Button::new(t("Apply"))), ui.button(t("Discard"))]);
    let [apply, discard] = buttons.inner;
    if !apply.clicked() && !discard.clicked() {
        return Some(proposal);
    }
    if let Some(example) = editor.panels.teaching.new_example.take()
        && apply.clicked()
    {
        editor.document.try_apply(world, changes_to_apply(file, &proposal, &example));
    }
    None
}

fn describe_proposal(ui: &mut Ui, editor: &mut Editor, brain: &Brain, proposal: &Proposal) {
    let changes = proposal.fit.revision().changes();
    for change in changes {
        ui.horizontal(|ui| {
            thumbnail(ui, change, editor.palette.colour(changed_node(brain, change).path()));
            if ui.add(Label::new(change.to_string()).wrap().sense(Sense::click())).clicked() {
                show_on_plot(editor, brain, change);
            }
        });
    }

    let other_brains: BTreeSet<String> = proposal
        .file_changes(brain)
        .iter()
        .flat_map(|change| editor.document.catalog.other_brains_using(brain, change.before.path()))
        .collect();
    if !other_brains.is_empty() {
        let warning = tr!(
            "It changes other brains too, on any map: {brains}.",
            brains = Vec::from_iter(other_brains).join(", ")
        );
        ui.add(Label::new(RichText::new(warning).color(style::ATTENTION)).truncate());
    }

    if changes.is_empty() {
        ui.label(t("Its curves choose that already. Apply keeps this as an example."));
    } else {
        let Proposal { changed, reviewed, .. } = proposal;
        ui.label(tr!(
            "{changed} of the {reviewed} other recorded decisions would change.",
            changed,
            reviewed
        ));
    }
}

/// The proposal's changes to the brain's files, and the new example's row in the table.
fn changes_to_apply(file: &ExampleFile, proposal: &Proposal, example: &Example) -> Rewritten {
    let table = example
        .added_to(&file.brain, &file.table)
        .map_err(|faults| Refusal(first_fault(&faults).unwrap_or_default()))?;
    let mut changes = proposal.file_changes(&file.brain);
    changes.push(file.changed_to(&table));
    Ok(changes)
}

/// Paints a small picture of a curve before and after a change.
fn thumbnail(ui: &mut Ui, change: &Change, colour: Color32) {
    let (tile, _) = ui.allocate_exact_size(vec2(70.0, 40.0), Sense::hover());
    ui.painter().rect_filled(tile, 3, style::WELL);
    let (low_before, high_before) = change.before().extremes(0.0, 1.0);
    let (low_after, high_after) = change.after().extremes(0.0, 1.0);
    let low = low_before.min(low_after).min(0.0);
    let high = high_before.max(high_after).max(1.0);

    let to_screen = |x: f32, y: f32| tile.shrink(4.0).lerp_inside(vec2(x, (high - y) / (high - low)));
    ui.painter().add(curve_line(change.before(), [0.0, 1.0], to_screen, 40, Stroke::new(1.5, colour)));
    ui.painter().add(curve_line(change.after(), [0.0, 1.0], to_screen, 40, Stroke::new(1.5, style::TEXT)));
}
