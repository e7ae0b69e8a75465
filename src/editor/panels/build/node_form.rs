//! Every field of the selected node, and of the scope that it competes in.

use bevy::prelude::World;
use bevy_egui::egui::{RichText, Ui, WidgetInfo, WidgetType};

use super::{brain_menu::new_tree, outline::relocate};
use crate::{
    brain::{Commit, Pick},
    editor::{
        BotEdit, Editor,
        document::{
            catalog::{BRAIN, TREE},
            rewrite::{
                self, FileChange, node_record,
                nodes::{self, Placement},
            },
        },
        panels::view::View,
        widgets::{
            self,
            form::{Form, plain_number, row, written},
            style::{self, short_name},
        },
    },
    file::{Value, block},
};

const COMMITMENTS: [(&str, &str, &str); 3] = [
    ("None", "no", "a better rival takes over at once"),
    ("Seconds", "for seconds", "it keeps going for a while"),
    ("UntilDone", "until done", "it keeps going until its action ends"),
];
const PICKS: [(&str, &str, &str); 4] = [
    ("Best", "the best", "the highest value wins"),
    ("Weighted", "by chance", "a draw among those near the best"),
    ("First", "the first", "the first that is eligible wins"),
    ("Machine", "as a machine", "it stays in one node until a transition holds"),
];

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let brain = view.brain();
    let node = view.node();
    let Some(record) = node_record::of(brain, node) else { return };
    name_row(ui, world, editor, view);

    let tree_path = || editor.document.catalog.free_path(world, brain.path(), node.id(), TREE);
    let mut form = Form::new(editor.document.context(brain), &editor.document.catalog, &record);
    let new_file = action_row(ui, &mut form, &record, editor.document.registered.default_action(), tree_path);
    ui.separator();
    ui.label(RichText::new("score").color(style::FAINT))
        .on_hover_text("How much the bot feels like it. The highest wins.");
    form.score(ui, &record);
    ui.separator();
    form.gate(ui, &record, false);
    if brain.scope_of(node).pick == Pick::Machine || !node.next.is_empty() {
        ui.separator();
        let others = brain.nodes_in(brain.scope_of(node)).filter(|other| other.index != node.index);
        form.transitions(ui, &record, &others.map(|other| other.id()).collect::<Vec<_>>());
    }
    ui.separator();
    let shared =
        active_and_modifier(ui, "the brain", "For every bot with this brain.", node.active, node.modifier);
    if let Some(active) = shared.active {
        form.set(&record, "active", (!active).then(|| "false".to_owned()));
    }
    if let Some(modifier) = shared.modifier {
        form.set(&record, "modifier", Some(plain_number(modifier)));
    }
    let personality = view.inspection().state.personality();
    let personal = active_and_modifier(
        ui,
        "this bot",
        "Its personality.",
        personality.is_active(node.path()),
        personality.modifier(node.path()),
    );
    ui.collapsing("Timing, rank and targets", |ui| timing(ui, &mut form, &record, node.commit));

    let opened_part = form.opened_part;
    let steps = form.steps;
    if !steps.is_empty() {
        let mut changes = node_record::commit(&editor.document.context(brain), node, &record, steps);
        let has_new_tree = new_file.is_some();
        if let Ok(changes) = &mut changes {
            changes.extend(new_file);
        }
        if editor.document.try_apply(world, changes) && has_new_tree {
            editor.selection.select_tree(node.path(), Some(0));
        }
    }
    if let Some(part) = opened_part {
        editor.selection.select_part(node.path(), part);
    }
    change_personality(world, editor, view, personal);
    ui.collapsing("Its scope", |ui| scope(ui, world, editor, view));
}

/// Adds the node's name, and a note if it comes from another brain.
fn name_row(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let brain = view.brain();
    let node = view.node();
    let typed = row(ui, "name", "Its id. Ids join into paths, such as survive/heal.", |ui| {
        widgets::text(ui, "name field", node.id(), "", 180.0)
    });
    if let Some(id) = typed {
        let path = Placement::After(node).path_of(brain, &id);
        relocate(world, editor, view, node, Some(path), |context| nodes::rename(context, node, &id));
    }

    let origin = node.written[0].source().path();
    if origin != brain.path() {
        let note = format!(
            "From the brain {}. Changes below are for this brain alone; renaming, moving or deleting it changes that brain.",
            short_name(origin)
        );
        widgets::note(ui, &note);
    }
}

/// Adds the list that sets the node's `then`. Returns the file of a new tree, if the user asks for one.
fn action_row(
    ui: &mut Ui,
    form: &mut Form,
    record: &Value,
    default_action: &str,
    tree_path: impl Fn() -> String,
) -> Option<FileChange> {
    let then = written(record, "then")?;
    let kind = then.name()?;
    let name = then.item(0).and_then(|name| name.text().ok()).unwrap_or_default();
    let with = written(record, "with").map(|with| format!("with: {}", with.excerpt()));
    let shown = match kind {
        "Action" => name.to_owned(),
        "Scope" => "a scope of nodes".to_owned(),
        _ => format!("the {} {}", kind.to_lowercase(), short_name(name)),
    };

    let mut new_file = None;
    let items = |ui: &mut Ui| {
        let mut picked = form.pick_action(ui).map(|action| format!("Action({action:?})"));
        widgets::heading(ui, "something new");
        if kind != "Scope" && widgets::explained(ui, "a scope", "more nodes, to choose among") {
            let id = if kind == "Action" { name.replace('/', "_") } else { short_name(name).to_owned() };
            picked = Some(scope_around(&id, then, with.clone()));
        }
        if widgets::explained(ui, "a new tree", "steps, in an order") {
            let first_step = match &with {
                Some(with) => format!("Action(name: {name:?}, {with})"),
                None => format!("Action({:?})", if kind == "Action" { name } else { default_action }),
            };
            let path = tree_path();
            picked = Some(format!("Tree({})", form.path_text(&path)));
            new_file = Some(FileChange::creating(&path, &new_tree(&first_step)));
        }
        if let Some(file) = form.pick_file(ui, "a tree", TREE) {
            picked = Some(format!("Tree({file})"));
        }
        if let Some(file) = form.pick_file(ui, "another brain, as a scope", BRAIN) {
            picked = Some(format!("Brain({file})"));
        }
        picked
    };
    let picked = row(ui, "does", "What happens when it wins.", |ui| {
        widgets::choice(ui, "what it does", shown, 188.0, items)
    });

    if let Some(text) = picked.filter(|text| *text != then.excerpt()) {
        form.set(record, "then", Some(text));
        form.set(record, "with", None);
    } else if kind == "Action" {
        form.parameters(ui, record, name);
    }
    new_file
}

/// The text of a scope with one node, which does what its owner did before.
fn scope_around(id: &str, then: &Value, with: Option<String>) -> String {
    let fields =
        [format!("id: {id:?}"), "score: Constant(0.5)".to_owned(), format!("then: {}", then.excerpt())];
    let node = block("(", fields.into_iter().chain(with), ")");
    block("Scope(nodes: [", [node], "])")
}

/// What the user has changed in a row of [`active_and_modifier`].
#[derive(Clone, Copy)]
struct Adjustment {
    active: Option<bool>,
    modifier: Option<f32>,
}

fn active_and_modifier(
    ui: &mut Ui,
    owner: &str,
    tooltip: &str,
    mut active: bool,
    modifier: f32,
) -> Adjustment {
    row(ui, owner, tooltip, |ui| {
        let checkbox =
            ui.checkbox(&mut active, "active").on_hover_text("A node that is not active never wins.");
        checkbox.widget_info(|| {
            WidgetInfo::selected(WidgetType::Checkbox, true, active, format!("active for {owner}"))
        });
        ui.label("modifier").on_hover_text("Added to the node's score.");
        let modifier = widgets::number(ui, &format!("modifier for {owner}"), modifier, 0.005);
        Adjustment {
            active: checkbox.changed().then_some(active),
            modifier: modifier.map(|modifier| (modifier * 1e4).round() / 1e4),
        }
    })
}

fn change_personality(world: &mut World, editor: &mut Editor, view: &View, adjustment: Adjustment) {
    let Adjustment { active, modifier } = adjustment;
    if active.is_none() && modifier.is_none() {
        return;
    }
    let bot = view.bot;
    let path = view.node().path();
    let edit = modifier.map(|modifier| BotEdit::Modifier { bot, node: path.to_owned(), modifier });
    let step = editor.document.bot_step(world, bot, edit, |settings| {
        if let Some(active) = active {
            settings.personality.set_active(path, active);
        }
        if let Some(modifier) = modifier {
            settings.personality.set_modifier(path, modifier);
        }
    });
    editor.document.try_apply_step(world, step);
}

fn timing(ui: &mut Ui, form: &mut Form, record: &Value, commit: Commit) {
    row(ui, "commits", "Whether it keeps going when a rival scores higher.", |ui| {
        let kind = written(record, "commit").and_then(Value::name).unwrap_or("None");
        if let Some(kind) = widgets::kind(ui, "commitment", kind, 110.0, &COMMITMENTS) {
            form.set(record, "commit", (kind != "None").then(|| kind.replace("Seconds", "Seconds(2)")));
        }
        if let Commit::For(length) = commit
            && let Some(seconds) = widgets::number(ui, "commitment field", length.as_secs_f32(), 0.02)
        {
            form.set(record, "commit", Some(format!("Seconds({})", plain_number(seconds.max(0.0)))));
        }
    });
    let mut rest = |field: &str, default: f32, meaning: &str| {
        row(ui, field, meaning, |ui| {
            form.number(ui, record, field, default, |seconds| seconds.max(0.0));
            ui.weak(meaning);
        });
    };
    rest("cooldown", 0.0, "s of rest after it stops");
    rest("retry", 1.0, "s of rest after it fails");
    row(ui, "rank", "A whole number.", |ui| {
        form.number(ui, record, "rank", 0.0, f32::round);
        ui.weak("beats any lower rank");
    });
    let text = |field: &str| written(record, field).and_then(|text| text.text().ok());
    row(ui, "for each", "It is scored for each of these, and the best is its target.", |ui| {
        let sets = form.context.registered.sets.iter().map(|set| (Some(format!("{set:?}")), set.as_str()));
        let picked = widgets::choice(ui, "targets", text("for_each").unwrap_or("no targets"), 150.0, |ui| {
            widgets::pick(ui, [(None, "no targets")].into_iter().chain(sets))
        });
        if let Some(set) = picked {
            form.set(record, "for_each", set);
        }
    });
    if let Some(about) = row(ui, "note", "Shown when the pointer rests on the node.", |ui| {
        widgets::text(ui, "note field", text("about").unwrap_or_default(), "", 200.0)
    }) {
        form.set(record, "about", (!about.is_empty()).then(|| format!("{about:?}")));
    }
}

fn scope(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let brain = view.brain();
    let node = view.node();
    let scope = brain.scope_of(node);
    let owner = node.parent.map(|parent| &brain.nodes()[parent]);
    let location = owner.map_or("at the top".to_owned(), |owner| format!("in {}", owner.path()));
    widgets::note(ui, &format!("For all the nodes {location}."));
    let weighted = |within: f32| format!("Weighted(within: {})", plain_number(within.max(0.0)));
    let pick = row(ui, "picks", "How the winner is chosen.", |ui| {
        let (kind, within) = match scope.pick {
            Pick::Best => ("Best", None),
            Pick::First => ("First", None),
            Pick::Machine => ("Machine", None),
            Pick::Weighted { within } => ("Weighted", Some(within)),
        };
        let picked = widgets::kind(ui, "pick", kind, 100.0, &PICKS)
            .map(|kind| if kind == "Weighted" { weighted(0.2) } else { kind.to_owned() });
        let within = within.and_then(|within| {
            ui.weak("within");
            widgets::number(ui, "within field", within, 0.005)
        });
        picked.or(within.map(weighted))
    });
    let mut number = |field: &str, value: f32, least: f32, meaning: &str| {
        row(ui, field, meaning, |ui| {
            let edited = widgets::number(ui, &format!("{field} field"), value, 0.002);
            ui.weak(meaning);
            edited.map(|edited| plain_number(edited.max(least)))
        })
    };
    let momentum = number("momentum", scope.momentum, 0.0, "the running node's lead");
    let threshold = number("threshold", scope.threshold, f32::MIN, "a value must be above it");
    for (field, text) in [("pick", pick), ("momentum", momentum), ("threshold", threshold)] {
        if let Some(text) = text {
            editor.document.try_apply(world, rewrite::scope_field(brain, owner, field, &text));
        }
    }
}
