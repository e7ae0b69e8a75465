//! The ranges and units of the inputs that a brain declares, and adding measures, clocks and facts.

use bevy::prelude::World;
use bevy_egui::egui::{Label, RichText, Ui};

use crate::{
    brain::Brain,
    editor::{
        Editor,
        document::rewrite::{self, Rewritten},
        panels::view::View,
        widgets::{self, form::Form},
    },
    file::Family,
    score::{ClockKind, Input, Origin},
    spatial::MeasureKind,
    text::{t, tr},
};

const NOTE: &str =
    "A curve spans its input's range. An input is listed here once a curve or a condition reads it.";

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let brain = view.brain();
    ui.collapsing(t("Ranges of the inputs"), |ui| {
        widgets::note(ui, t(NOTE));
        let document = &editor.document;
        let form = Form::of_file(document.context(brain), &document.catalog, brain.path());
        let mut changes = None;
        for (index, input) in brain.inputs().iter().enumerate() {
            ui.horizontal(|ui| {
                ui.label(input.name());
                let registered = document.registered.find_input(input.name(), brain);
                let summary = registered.map(|input| document.registered.summary(input));
                let note = summary.or_else(|| input.origin.to_text()).unwrap_or_default();
                ui.add(Label::new(RichText::new(note).small().weak()).truncate());
            });
            changes = ui.horizontal_wrapped(|ui| fields(ui, &form, index, input)).inner.or(changes.take());
            if let Origin::Measure { measure, .. } = &input.origin
                && let Some(edited) =
                    ui.horizontal_wrapped(|ui| form.measure(ui, input.name(), measure)).inner
            {
                changes = Some(rewrite::input(&form.context, index, "measure", Some(&edited.to_text())));
            }
        }
        changes = ui.horizontal_wrapped(|ui| add_input(ui, &form)).inner.or(changes);
        if let Some(changes) = changes {
            editor.document.try_apply(world, changes);
        }
    });
}

/// Adds the fields of one input, and returns the edit that the user has made with them.
fn fields(ui: &mut Ui, form: &Form, index: usize, input: &Input) -> Option<Rewritten> {
    let context = &form.context;
    let name = input.name();
    let mut changes = None;
    ui.spacing_mut().item_spacing.x = 4.0;

    if let Some(range) = form.range(ui, name, &input.written_range, input.range.typical) {
        changes = Some(rewrite::input(context, index, "range", Some(&range)));
    }

    if let Some(unit) = widgets::text(ui, &format!("unit of {name}"), input.unit(), t("unit"), 36.0) {
        let quoted = (!unit.is_empty()).then(|| format!("{unit:?}"));
        changes = Some(rewrite::input(context, index, "unit", quoted.as_deref()));
    }

    if let Origin::Fact { default, .. } = input.origin {
        let shown = default.map(|default| default.to_string()).unwrap_or_default();
        if let Some(typed) = widgets::text(ui, &format!("default of {name}"), &shown, t("default"), 48.0) {
            let number = typed.replace(',', ".");
            changes = Some(rewrite::input(
                context,
                index,
                "default",
                Some(number.trim()).filter(|text| !text.is_empty()),
            ));
        }
    }

    if input.clock().is_none() {
        let sets =
            context.target_sets().into_iter().map(|set| (Some(format!("{set:?}")), tr!("of {set}", set)));
        let subjects = [(None, t("of the bot").to_owned())].into_iter().chain(sets);
        let shown = tr!("of {set}", set = input.of().unwrap_or(t("the bot")));
        let label = format!("subject of {name}");
        if let Some(set) = widgets::choice(ui, &label, shown, 100.0, |ui| widgets::pick(ui, subjects)) {
            changes = Some(rewrite::input(context, index, "of", set.as_deref()));
        }
    }

    if widgets::icon(ui, "✖", &tr!("remove the input {name}", name)) {
        changes = Some(rewrite::remove_input(context.brain, index));
    }
    changes
}

/// Adds the controls that declare an input which the game need not register.
fn add_input(ui: &mut Ui, form: &Form) -> Option<Rewritten> {
    let brain = form.context.brain;
    let measure =
        widgets::choice(ui, "add a measure", t("Add a measure…"), 130.0, |ui| pick_measure(ui, form));
    let clock = widgets::choice(ui, "add a clock", t("Add a clock…"), 116.0, |ui| pick_clock(ui, brain));
    let fact =
        widgets::text(ui, "add a fact", "", t("Add a fact, by name"), 140.0).filter(|name| !name.is_empty());
    let fact = fact.map(|name| rewrite::add_input(brain, &name, &format!("(fact: {name:?}, default: 0)")));
    measure.or(clock).or(fact)
}

fn pick_clock(ui: &mut Ui, brain: &Brain) -> Option<Rewritten> {
    let mut picked = None;
    for (kind, title) in [
        (ClockKind::Since, t("seconds since it stopped")),
        (ClockKind::Running, t("seconds that it has run")),
    ] {
        widgets::heading(ui, title);
        for node in brain.nodes() {
            let field = kind.field();
            let name = format!("{field}_{}", node.path().replace('/', "_"));
            if widgets::explained(ui, &name, node.path()) {
                picked = Some(rewrite::add_input(
                    brain,
                    &name,
                    &format!("({field}: {:?}, range: (0, 10))", node.path()),
                ));
            }
        }
    }
    picked
}

/// Lists each kind of measure for the bot, and for the candidates of each set.
fn pick_measure(ui: &mut Ui, form: &Form) -> Option<Rewritten> {
    let brain = form.context.brain;
    let mut picked = None;
    for set in form.context.target_sets().into_iter().map(Some).chain([None]) {
        widgets::heading(ui, &set.map_or(t("at the bot").to_owned(), |set| tr!("at each of {set}", set)));
        for kind in MeasureKind::all() {
            let description = kind.description();
            let (measure, range) = match (kind, brain.0.influence.first()) {
                (MeasureKind::Distance | MeasureKind::PathLength, _) if set.is_some() => {
                    (kind.name().to_owned(), 20)
                }
                (MeasureKind::Distance | MeasureKind::PathLength, _) => (description.example(), 20),
                (MeasureKind::Visible, _) => (description.example(), 1),
                (MeasureKind::Crowding, _) => (description.example(), 4),
                (MeasureKind::Influence, Some(map)) => (format!("{}(map: {:?})", kind.name(), map.name), 1),
                (MeasureKind::Influence, None) => continue,
            };
            let name = format!("{}_{}", set.unwrap_or("own"), description.label.replace(' ', "_"));
            if widgets::explained(ui, &name, t(description.help)) {
                let of = set.map(|set| format!("of: {set:?}, ")).unwrap_or_default();
                picked = Some(rewrite::add_input(
                    brain,
                    &name,
                    &format!("({of}measure: {measure}, range: (0, {range}))"),
                ));
            }
        }
    }
    picked
}
