//! The Teach tab: the designer says what the bot should have done, and gets a proposal to apply or discard.

mod locks;
mod mending;
mod proposal;

use std::{collections::BTreeSet, thread::JoinHandle};

use bevy::prelude::World;
use bevy_egui::egui::{Button, Label, RichText, ScrollArea, Sense, Stroke, Ui, vec2};

use self::proposal::Proposal;
use super::{curve_panel::sharing::others_with_file, view::View};
use crate::{
    brain::Brain,
    controller::Verdict,
    editor::{
        Editor,
        document::{
            propose::first_fault,
            rewrite::{self, Refusal},
        },
        widgets::{self, plot::curve_line, style},
    },
    file::{Diagnostics, Source},
    plugin::Brains,
    score::Score,
    tune::{Change, Example, first_unknown_node},
};

const SECONDS_BETWEEN_READINGS: f64 = 2.0;
const MOST_LISTED: usize = 30;
const EXAMPLES: &str = ".examples.csv";

#[derive(Default)]
pub(crate) struct Teaching {
    book: Option<Book>,
    /// What the designer has just said, until it is applied or discarded.
    lesson: Option<Example>,
    /// A fit can take longer than a frame.
    work: Option<JoinHandle<Result<Proposal, Diagnostics>>>,
    proposal: Option<Proposal>,
}

/// The examples that are kept beside a brain.
struct Book {
    brain: Brain,
    table: Source,
    examples: Result<Vec<Example>, Diagnostics>,
    /// A node that the table names, and the brain does not have.
    stranger: Option<String>,
    holding: Vec<bool>,
    /// The edits' revision, and the clock.
    read_at: (u64, f64),
}

impl Teaching {
    /// The change that is proposed to the curve or the constant on the plot.
    pub fn proposed(&self, view: &View) -> Option<&Change> {
        let place = match view.leaf() {
            Score::Curve(term) => &term.source.place,
            Score::Constant(_, place) => place.as_ref()?,
            Score::Combined(..) => return None,
        };
        self.proposal.as_ref()?.fit.revision().changes().iter().find(|change| change.part.place.is(place))
    }

    /// A fit that is under way is left to end by itself.
    fn drop_proposal(&mut self) {
        self.work = None;
        self.proposal = None;
    }
}

/// Without `.brain.ron`, in any case, but with any other dots that its name has.
fn stem(path: &str) -> &str {
    [".ron", ".brain"].into_iter().fold(path, |path, ending| {
        let cut = path.split_at_checked(path.len().saturating_sub(ending.len()));
        cut.filter(|(_, end)| end.eq_ignore_ascii_case(ending)).map_or(path, |(stem, _)| stem)
    })
}

fn read_book(world: &World, editor: &mut Editor, brain: &Brain, clock: f64) {
    let revision = editor.edits.revision();
    let old = editor.teaching.book.as_ref();
    let is_same_brain = old.is_some_and(|old| old.brain.is_same_as(brain));
    if is_same_brain
        && old
            .is_some_and(|old| old.read_at.0 == revision && clock - old.read_at.1 < SECONDS_BETWEEN_READINGS)
    {
        return;
    }
    let path = format!("{}{EXAMPLES}", stem(brain.path()));
    let on_disk = || {
        crate::editor::document::edits::locate(world, &path)
            .and_then(|place| crate::file::read_bytes(place, crate::file::MAX_FILE_BYTES))
    };
    let draft = world.resource::<Brains>().library.draft(&path).cloned();
    let decoded = draft.map_or_else(|| Source::decode(&path, &on_disk().unwrap_or_default()), Ok);
    let table = decoded.clone().unwrap_or_else(|_| Source::new(&path, ""));
    let teaching = &mut editor.teaching;
    if let Some(old) = teaching.book.as_mut().filter(|old| is_same_brain && old.table == table) {
        return old.read_at = (revision, clock);
    }
    teaching.drop_proposal();
    teaching.lesson.take_if(|lesson| lesson.inputs.brain().path() != brain.path());
    let examples = match decoded {
        Ok(table) if table.text().trim().is_empty() => Ok(Vec::new()),
        Ok(table) => Example::read_all(brain, &table),
        Err(fault) => Err(fault.into()),
    };
    let holding = examples.iter().flatten().take(MOST_LISTED).map(|example| example.holds(brain)).collect();
    let stranger = examples.as_ref().err().and_then(|_| first_unknown_node(brain, &table));
    teaching.book =
        Some(Book { brain: brain.clone(), table, examples, stranger, holding, read_at: (revision, clock) });
}

pub(crate) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    // A moment of the timeline may show the brain as it was then.
    let Some(brain) = world
        .resource::<Brains>()
        .by_path(view.brain().path())
        .cloned()
        .filter(|brain| !brain.is_a_tree_alone())
    else {
        ui.weak("This bot has no curves to teach.");
        return;
    };
    if !editor.edits.is_pointer_down() {
        read_book(world, editor, &brain, ui.input(|input| input.time));
    }
    let Some(book) = editor.teaching.book.take() else { return };
    ScrollArea::vertical().id_salt("teaching").auto_shrink(false).show(ui, |ui| {
        match &book.examples {
            Ok(earlier) => {
                ask(ui, world, editor, view);
                await_proposal(world, editor, &book, earlier);
                match editor.teaching.proposal.take() {
                    Some(proposal) => editor.teaching.proposal = offer(ui, world, editor, &book, proposal),
                    None if editor.teaching.lesson.is_some() => {
                        _ = ui.weak("Looking for the smallest change…")
                    }
                    None => {}
                }
                ui.separator();
                list(ui, world, editor, &book, earlier);
            }
            Err(faults) => mending::show(ui, world, editor, &book, faults),
        }
        ui.collapsing("Locks", |ui| locks::show(ui, world, editor, &brain));
    });
    editor.teaching.book = Some(book);
}

fn ask(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let brain = view.brain();
    let explanation = view.explanation();
    ui.label(format!("It chooses {}.", explanation.winner().map_or("nothing", |node| node.path())));
    let shown =
        editor.teaching.lesson.as_ref().and_then(Example::expected).unwrap_or("Choose a node…").to_owned();
    let line = ui.horizontal(|ui| {
        ui.label("Here it should have chosen");
        widgets::choice(ui, "what it should have done", shown, 150.0, |ui| {
            // The moment must hold still while the designer chooses.
            (editor.pause.set_paused)(world, true);
            widgets::pick(ui, brain.nodes().iter().map(|node| (node, node.path())))
        })
    });
    if let Some(node) = line.inner {
        editor.teaching.drop_proposal();
        editor.teaching.lesson = Some(Example::new(view.inspection(), Some(node)));
    }
    let wanted = editor.teaching.lesson.as_ref().and_then(|lesson| brain.node(lesson.expected()?));
    let is_held = brain.nodes().iter().any(|node| explanation.verdict(node) == Verdict::Committed);
    let note = match wanted.map(|node| explanation.verdict(node)) {
        None => {
            "Pause, or click a moment on the timeline. Ganas proposes the smallest change that keeps the earlier examples."
        }
        Some(Verdict::Resting(_) | Verdict::Failed(_)) => {
            "That node is resting, which no curve changes. It would win once rested."
        }
        Some(_) if is_held => {
            "The bot is committed, which no curve changes. It would switch once that is over."
        }
        Some(_) => return,
    };
    ui.label(RichText::new(note).small().weak());
}

fn await_proposal(world: &World, editor: &mut Editor, book: &Book, earlier: &[Example]) {
    let teaching = &mut editor.teaching;
    if let Some(lesson) =
        teaching.lesson.as_ref().filter(|_| teaching.work.is_none() && teaching.proposal.is_none())
    {
        let examples = earlier.iter().chain([lesson]).cloned().collect();
        teaching.work = Some(Proposal::begin(
            (book.brain.clone(), editor.shelf.brains().to_vec()),
            examples,
            world.get_resource(),
        ));
    }
    match teaching.work.take_if(|work| work.is_finished()).map(JoinHandle::join) {
        Some(Ok(Ok(proposal))) => {
            // A curve says more on the plot than a constant does.
            let mut changes = Vec::from_iter(proposal.fit.revision().changes());
            changes.sort_by_key(|change| change.part.users[0].1.is_none());
            changes.into_iter().find(|change| show_on_plot(editor, &book.brain, change));
            editor.teaching.proposal = Some(proposal);
        }
        Some(failed) => {
            let cause = failed.ok().and_then(|result| first_fault(&result.err()?)).unwrap_or_default();
            teaching.lesson = None;
            editor.edits.report = Some(Err(format!("No proposal could be made. {cause}")));
        }
        None => {}
    }
}

/// Says whether it can be shown, as a modifier cannot.
fn show_on_plot(editor: &mut Editor, brain: &Brain, change: &Change) -> bool {
    let node = &brain.nodes()[change.part.users[0].0];
    let is_it = |leaf: &&Score| match leaf {
        Score::Curve(term) => term.source.place.is(&change.part.place),
        Score::Constant(_, place) => place.as_ref().is_some_and(|place| place.is(&change.part.place)),
        Score::Combined(..) => false,
    };
    node.score
        .leaves()
        .iter()
        .position(is_it)
        .map(|part| editor.selection.select_part(node.path(), part))
        .is_some()
}

/// Gives the proposal back, unless it has been applied or discarded.
fn offer(
    ui: &mut Ui,
    world: &mut World,
    editor: &mut Editor,
    book: &Book,
    proposal: Proposal,
) -> Option<Proposal> {
    let revision = proposal.fit.revision();
    let objections = proposal.objections();
    objections.iter().for_each(|words| _ = ui.colored_label(style::ATTENTION, words));
    if proposal.teaches_the_last() {
        for change in revision.changes() {
            ui.horizontal(|ui| {
                sketch(ui, change, editor.palette.colour(book.brain.nodes()[change.part.users[0].0].path()));
                if ui.add(Label::new(change.to_string()).wrap().sense(Sense::click())).clicked() {
                    show_on_plot(editor, &book.brain, change);
                }
            });
        }
        let pairs = book.brain.files().iter().zip(revision.brain().files());
        let edited = pairs.filter(|(before, after)| before != after).map(|(file, _)| file.path());
        let reached: BTreeSet<String> =
            edited.flat_map(|path| others_with_file(editor, &book.brain, path)).collect();
        if !reached.is_empty() {
            let words = format!("Shared with {}.", Vec::from_iter(reached).join(", "));
            ui.add(Label::new(RichText::new(&words).color(style::ATTENTION)).truncate());
        }
        ui.label(match revision.changes() {
            [] => "Its curves choose that already. Apply keeps this as an example.".to_owned(),
            _ => format!(
                "{} of the {} other recorded decisions would change.",
                proposal.changed, proposal.reviewed
            ),
        });
    }
    let buttons = ui.horizontal(|ui| {
        [
            ui.add_enabled(proposal.teaches_the_last(), Button::new("Apply")).clicked(),
            ui.button("Discard").clicked(),
        ]
    });
    let [applies, discards] = buttons.inner;
    if let Some(lesson) = editor.teaching.lesson.take_if(|_| applies || discards).filter(|_| applies) {
        let pairs = book.brain.files().iter().zip(revision.brain().files());
        let edited =
            pairs.map(|(before, after)| rewrite::Change { before: before.clone(), after: after.clone() });
        let table = lesson
            .added_to(&book.brain, &book.table)
            .map_err(|faults| Refusal(first_fault(&faults).unwrap_or_default()));
        editor.propose(
            world,
            table.map(|text| edited.chain([with_text(&book.table, &text)]).collect::<Vec<_>>()),
        );
    }
    (!applies && !discards).then_some(proposal)
}

fn with_text(table: &Source, text: &str) -> rewrite::Change {
    rewrite::Change { before: table.clone(), after: Source::new(table.path(), text) }
}

fn sketch(ui: &mut Ui, change: &Change, colour: bevy_egui::egui::Color32) {
    let (tile, _) = ui.allocate_exact_size(vec2(70.0, 40.0), Sense::hover());
    ui.painter().rect_filled(tile, 3, style::WELL);
    let extremes = [change.before(), change.after()].map(|curve| curve.extremes(0.0, 1.0));
    let (low, high) =
        extremes.into_iter().fold((0.0f32, 1.0f32), |all, own| (all.0.min(own.0), all.1.max(own.1)));
    let place = |x: f32, y: f32| tile.shrink(4.0).lerp_inside(vec2(x, (high - y) / (high - low)));
    for (curve, ink) in [(change.before(), colour), (change.after(), style::TEXT)] {
        ui.painter().add(curve_line(curve, [0.0, 1.0], place, 40, Stroke::new(1.5, ink)));
    }
}

fn list(ui: &mut Ui, world: &mut World, editor: &mut Editor, book: &Book, examples: &[Example]) {
    let name = book.table.path().rsplit('/').next().unwrap_or_default();
    ui.label(RichText::new(format!("Examples, in {name}: {}", examples.len())).color(style::FAINT))
        .on_hover_text(book.table.path());
    for (number, (example, holds)) in (1..).zip(examples.iter().zip(&book.holding)) {
        ui.horizontal(|ui| {
            if widgets::icon(ui, "✖", &format!("remove example {number}"))
                && let Some(span) = example.row.as_ref().map(|row| row.span.clone())
            {
                let mut text = book.table.text().to_owned();
                text.replace_range(span, "");
                editor.propose(world, Ok::<_, Refusal>(vec![with_text(&book.table, &text)]));
            }
            let own = book.brain.inputs().iter().enumerate().filter(|(_, input)| input.of().is_none());
            let readings = own.map(|(position, input)| {
                format!("{} {}", input.name(), input.quantity(example.inputs.values(position)[0]))
            });
            let expected = example.expected().unwrap_or("idle");
            let standing = if *holds { "" } else { " (fails now)" };
            let words = RichText::new(format!(
                "{number}. {expected}{standing}: {}",
                readings.collect::<Vec<_>>().join(", ")
            ));
            ui.add(
                Label::new(words.small().color(if *holds { style::TEXT } else { style::ATTENTION }))
                    .truncate(),
            );
        });
    }
}
