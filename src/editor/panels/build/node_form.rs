//! Every field of the selected node, and of the scope that it competes in.

use bevy::prelude::World;
use bevy_egui::egui::{RichText, Ui, WidgetInfo, WidgetType};

use super::{brain_menu::new_tree, outline::relocate};
use crate::{
    brain::{
        COMMIT_SECONDS, COOLDOWN, Commit, CommitKind, Pick, PickKind, RANK, ThenKind, WITHIN, is_options_file,
    },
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
            form::{Form, number_field, plain_number, row, written},
            style::{self, short_name},
        },
    },
    file::{Description, Family, Value, block},
    score::{MODIFIER, MOMENTUM, RETRY, THRESHOLD},
    text::{t, tr},
};

const PER_TARGET: &str = "cooldown_per_target";
const NO_COMMITMENT: Description = Description::new("None", "no", "a better rival takes over at once");

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let brain = view.brain();
    let node = view.node();
    let Some(record) = node_record::of(brain, node) else { return };
    name_row(ui, world, editor, view);

    let tree_path = || editor.document.catalog.free_path(world, brain.path(), node.id(), TREE);
    let mut form = Form::new(editor.document.context(brain), &editor.document.catalog, &record);
    let new_file = action_row(ui, &mut form, &record, editor.document.registered.default_action(), tree_path);
    ui.separator();
    ui.label(RichText::new(t("score")).color(style::FAINT))
        .on_hover_text(t("How much the bot feels like it. The highest wins."));
    form.score(ui, &record);
    ui.separator();
    form.gate(ui, &record, false);
    if brain.scope_of(node).pick == Pick::Machine || !node.next.is_empty() {
        ui.separator();
        let others = brain.nodes_in(brain.scope_of(node)).filter(|other| other.index != node.index);
        form.transitions(ui, &record, &others.map(|other| other.id()).collect::<Vec<_>>());
    }
    ui.separator();
    let shared = active_and_modifier(
        ui,
        t("the brain"),
        t("For every bot with this brain."),
        node.active,
        node.modifier,
    );
    if let Some(active) = shared.active {
        form.set(&record, "active", (!active).then(|| "false".to_owned()));
    }
    if let Some(modifier) = shared.modifier {
        form.set(&record, "modifier", Some(plain_number(modifier)));
    }
    let personality = view.inspection().state.personality();
    let personal = active_and_modifier(
        ui,
        t("this bot"),
        t("Its personality."),
        personality.is_active(node.path()),
        personality.modifier(node.path()),
    );
    let has_target = brain.lineage(node).any(|node| node.for_each.is_some());
    ui.collapsing(t("Timing, rank and targets"), |ui| {
        timing(ui, &mut form, &record, node.commit, has_target);
        if node.parent.is_none() {
            layer_row(ui, &mut form, &record, node.is_layer());
        }
    });

    let opened_part = form.opened_part;
    let steps = form.steps;
    if !steps.is_empty() {
        // Until a node is clicked, the first with a curve is shown, and this edit may change which that is.
        node.path().clone_into(&mut editor.selection.node);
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
    if !node.is_layer() {
        ui.collapsing(t("Its scope"), |ui| scope(ui, world, editor, view));
    }
}

/// Adds the node's name, and a note if it comes from another brain.
fn name_row(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let brain = view.brain();
    let node = view.node();
    let typed = row(ui, t("name"), t("Its id. Ids join into paths, such as survive/heal."), |ui| {
        widgets::text(ui, "name field", node.id(), "", 180.0)
    });
    if let Some(id) = typed {
        let path = Placement::After(node).path_of(brain, &id);
        relocate(world, editor, view, node, Some(path), |context| nodes::rename(context, node, &id));
    }

    let origin = node.written[0].source().path();
    if is_options_file(origin) {
        widgets::note(
            ui,
            &tr!("An option from {file}. Changes are for every bot that gets it.", file = short_name(origin)),
        );
    } else if origin != brain.path() {
        let note = tr!(
            "From the brain {brain}. Changes below are for this brain alone; renaming, moving or deleting it changes that brain.",
            brain = short_name(origin)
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
    let kind = ThenKind::of(then)?;
    let is_action = kind == ThenKind::Action;
    let name = then.item(0).and_then(|name| name.text().ok()).unwrap_or_default();
    let with = written(record, "with").map(|with| format!("with: {}", with.excerpt()));
    let shown = match kind {
        ThenKind::Action => name.to_owned(),
        ThenKind::Scope => t("a scope of nodes").to_owned(),
        ThenKind::Tree | ThenKind::Brain => {
            tr!("the {kind} {name}", kind = t(kind.description().label), name = short_name(name))
        }
    };

    let mut new_file = None;
    let items = |ui: &mut Ui| {
        let mut picked = form.pick_action(ui).map(|action| format!("Action({action:?})"));
        widgets::heading(ui, t("something new"));
        if kind != ThenKind::Scope && widgets::explained(ui, t("a scope"), ThenKind::Scope.description().help)
        {
            let id = if is_action { name.replace('/', "_") } else { short_name(name).to_owned() };
            picked = Some(scope_around(&id, then, with.clone()));
        }
        if widgets::explained(ui, t("a new tree"), t(ThenKind::Tree.description().help)) {
            let first_step = match &with {
                Some(with) => format!("Action(name: {name:?}, {with})"),
                None => format!("Action({:?})", if is_action { name } else { default_action }),
            };
            let path = tree_path();
            picked = Some(format!("Tree({})", form.path_text(&path)));
            new_file = Some(FileChange::creating(&path, &new_tree(&first_step)));
        }
        if let Some(file) = form.pick_file(ui, t("a tree"), TREE) {
            picked = Some(format!("Tree({file})"));
        }
        if let Some(file) = form.pick_file(ui, t(ThenKind::Brain.description().help), BRAIN) {
            picked = Some(format!("Brain({file})"));
        }
        picked
    };
    let picked = row(ui, t("does"), t("What happens when it wins."), |ui| {
        widgets::choice(ui, "what it does", shown, 188.0, items)
    });

    if let Some(text) = picked.filter(|text| *text != then.excerpt()) {
        form.set(record, "then", Some(text));
        form.set(record, "with", None);
    } else if is_action {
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
            ui.checkbox(&mut active, t("active")).on_hover_text(t("A node that is not active never wins."));
        checkbox.widget_info(|| {
            WidgetInfo::selected(WidgetType::Checkbox, true, active, format!("active for {owner}"))
        });
        ui.label(MODIFIER.name).on_hover_text(MODIFIER.help);
        let modifier = widgets::number(ui, &format!("modifier for {owner}"), modifier, MODIFIER.drag_speed);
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

fn timing(ui: &mut Ui, form: &mut Form, record: &Value, commit: Commit, has_target: bool) {
    row(ui, t("commits"), t("Whether it keeps going when a rival scores higher."), |ui| {
        let kind = written(record, "commit").and_then(CommitKind::of);
        if let Some(kind) = widgets::optional_kind(ui, "commitment", kind, 110.0, Some(NO_COMMITMENT)) {
            form.set(record, "commit", kind.map(|kind| commit_text(kind, COMMIT_SECONDS.initial)));
        }
        if let Commit::For(length) = commit
            && let Some(seconds) =
                widgets::number(ui, "commitment field", length.as_secs_f32(), COMMIT_SECONDS.drag_speed)
        {
            form.set(record, "commit", Some(commit_text(CommitKind::Seconds, seconds)));
        }
    });
    for field in [COOLDOWN, RETRY, RANK] {
        row(ui, field.name, t(field.help), |ui| {
            form.number(ui, record, field);
            ui.weak(t(field.help));
        });
    }
    let text = |field: &str| written(record, field).and_then(|text| text.text().ok());
    form.targets(ui, record);
    let is_per_target = written(record, PER_TARGET).is_some_and(|flag| flag.flag().unwrap_or(false));
    if has_target || is_per_target {
        row(ui, "", t("After it stops, it rests only for the target that it ran on."), |ui| {
            let mut is_ticked = is_per_target;
            if ui.checkbox(&mut is_ticked, t("cooldown for each target")).changed() {
                form.set(record, PER_TARGET, is_ticked.then(|| true.to_string()));
            }
        });
    }
    if let Some(about) = row(ui, t("note"), t("Shown when the pointer rests on the node."), |ui| {
        widgets::text(ui, "note field", text("about").unwrap_or_default(), "", 200.0)
    }) {
        form.set(record, "about", (!about.is_empty()).then(|| format!("{about:?}")));
    }
}

fn layer_row(ui: &mut Ui, form: &mut Form, record: &Value, mut is_layer: bool) {
    row(
        ui,
        t("layer"),
        t("A layer has no rivals. It is decided by itself, and runs beside the other nodes."),
        |ui| {
            if ui.checkbox(&mut is_layer, t("runs beside the others")).changed() {
                form.set(record, "layer", is_layer.then(|| true.to_string()));
                if !is_layer && written(record, "score").is_none() {
                    form.set(record, "score", Some("Constant(0.5)".to_owned()));
                }
            }
        },
    );
}

fn commit_text(kind: CommitKind, seconds: f32) -> String {
    match kind {
        CommitKind::Seconds => format!("{}({})", kind.name(), plain_number(COMMIT_SECONDS.clamp(seconds))),
        CommitKind::UntilDone => kind.name().to_owned(),
    }
}

fn scope(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let brain = view.brain();
    let node = view.node();
    let scope = brain.scope_of(node);
    let owner = node.parent.map(|parent| &brain.nodes()[parent]);
    let location = owner.map_or(t("at the top").to_owned(), |owner| tr!("in {scope}", scope = owner.path()));
    widgets::note(ui, &tr!("For all the nodes {location}.", location));

    let mut write = |field: &str, text: &str| {
        editor.document.try_apply(world, rewrite::scope_field(brain, owner, field, text));
    };
    if let Some(pick) = row(ui, t("picks"), t("How the winner is chosen."), |ui| pick_fields(ui, scope.pick))
    {
        write("pick", &pick);
    }
    for (field, value) in [(MOMENTUM, scope.momentum), (THRESHOLD, scope.threshold)] {
        let edited = row(ui, field.name, t(field.help), |ui| {
            let edited = number_field(ui, field, value);
            ui.weak(t(field.help));
            edited
        });
        if let Some(edited) = edited {
            write(field.name, &plain_number(edited));
        }
    }
    let meaning = t("Items and objects whose options name this slot add their nodes to the scope.");
    let slot = scope.slot.as_deref().unwrap_or_default();
    if let Some(name) =
        row(ui, t("slot"), meaning, |ui| widgets::text(ui, "slot field", slot, t("none"), 150.0))
    {
        write("slot", &if name.is_empty() { "None".to_owned() } else { format!("{name:?}") });
    }
}

/// Returns the text of the pick, if the user has changed it.
fn pick_fields(ui: &mut Ui, pick: Pick) -> Option<String> {
    let picked = widgets::kind(ui, "pick", pick.kind(), 100.0);
    let within = match pick {
        Pick::Weighted { within } => {
            ui.weak(WITHIN.name).on_hover_text(t(WITHIN.help));
            number_field(ui, WITHIN, within)
        }
        Pick::Best | Pick::First | Pick::Machine => None,
    };
    if let Some(kind) = picked {
        return Some(kind.description().example());
    }
    Some(format!("{}({}: {})", PickKind::Weighted.name(), WITHIN.name, plain_number(within?)))
}
