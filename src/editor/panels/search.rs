//! Finding a bot, a node, an input or a curve by a part of its name.

use bevy::prelude::{Entity, Name, With, World};
use bevy_egui::egui::{
    Key, KeyboardShortcut, Modifiers, Popup, PopupCloseBehavior, ScrollArea, TextEdit, Ui, WidgetType,
};

use super::view::{SideTab, View, part_on_input};
use crate::{
    brain::{Brain, Node},
    editor::{
        Editor,
        widgets::{self, style},
    },
    platform::with_command_key,
    plugin::Bot,
    score::{Condition, Score},
    text::{t, tr},
};

const SHORTCUT: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::F);
const MAX_OF_A_KIND: usize = 8;

#[derive(Default)]
pub(crate) struct Search {
    text: String,
}

struct Hit {
    title: String,
    note: String,
    target: Target,
}

enum Target {
    Bot(Entity),
    /// A node, with one of its curves or constants.
    Part {
        node: String,
        part: usize,
    },
    /// A node's form, where its conditions are.
    Form {
        node: String,
    },
    Tree {
        node: String,
        row: usize,
    },
}

/// The words that were typed, all of which a hit must have, in any letter case.
struct Query(Vec<String>);

impl Query {
    fn matches(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.0.iter().all(|word| text.contains(word))
    }
}

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: Option<&View>) {
    let button = ui
        .button(t("Search"))
        .on_hover_text(with_command_key(t("Find a bot, a node, an input or a curve (Ctrl+F)")));
    let popup_id = Popup::default_response_id(&button);
    let is_pressed = ui.input_mut(|input| input.consume_shortcut(&SHORTCUT));
    if is_pressed {
        Popup::open_id(ui.ctx(), popup_id);
    }
    if is_pressed || button.clicked() {
        editor.panels.search.text.clear();
    }

    let popup =
        Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = popup.style(style::for_menus).width(320.0).show(|ui| {
        let text = &mut editor.panels.search.text;
        let field = ui.add(
            TextEdit::singleline(text)
                .hint_text(t("A bot, a node, an input or a curve"))
                .desired_width(320.0),
        );
        widgets::name(&field, WidgetType::TextEdit, "search field");
        let takes_first = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        field.request_focus();

        let query = Query(text.split_whitespace().map(str::to_lowercase).collect());
        let groups = find(world, editor.playback.is_live(), view.map(View::brain), &query);
        ScrollArea::vertical().max_height(420.0).show(ui, |ui| list(ui, groups, takes_first)).inner
    });
    if let Some(target) = shown.and_then(|shown| shown.inner) {
        Popup::close_id(ui.ctx(), popup_id);
        go_to(editor, target);
    }
}

/// Hits of one kind, under a heading.
struct Group {
    heading: &'static str,
    hits: Vec<Hit>,
}

fn list(ui: &mut Ui, groups: Vec<Group>, takes_first: bool) -> Option<Target> {
    if groups.iter().all(|group| group.hits.is_empty()) {
        widgets::note(ui, t("Nothing in the game's bots, or in this bot's brain, has that name."));
    }
    let mut picked = None;
    for group in groups.into_iter().filter(|group| !group.hits.is_empty()) {
        widgets::heading(ui, group.heading);
        for hit in group.hits {
            let is_clicked = widgets::explained(ui, &hit.title, &hit.note);
            if is_clicked || (takes_first && picked.is_none()) {
                picked = Some(hit.target);
            }
        }
    }
    picked
}

fn find(world: &mut World, is_live: bool, brain: Option<&Brain>, query: &Query) -> Vec<Group> {
    let group = |heading, hits: &mut dyn Iterator<Item = Hit>| Group {
        heading,
        hits: hits.take(MAX_OF_A_KIND).collect(),
    };
    let mut groups = Vec::new();
    if is_live {
        let mut bots = world.query_filtered::<(Entity, &Name), With<Bot>>();
        let mut named: Vec<(Entity, &Name)> =
            bots.iter(world).filter(|(_, name)| query.matches(name)).collect();
        named.sort_by_key(|(_, name)| (name.len(), name.as_str()));
        let hit = |(bot, name): (Entity, &Name)| Hit {
            title: name.to_string(),
            note: String::new(),
            target: Target::Bot(bot),
        };
        groups.push(group(t("bots"), &mut named.into_iter().map(hit)));
    }
    if let Some(brain) = brain {
        let nodes = || brain.nodes().iter();
        groups.push(group(t("nodes"), &mut nodes().flat_map(|node| node_hits(node, query))));
        let inputs: Vec<usize> = (0..brain.inputs().len())
            .filter(|input| query.matches(brain.inputs()[*input].name()))
            .take(MAX_OF_A_KIND)
            .collect();
        let mut readers =
            inputs.iter().flat_map(|input| nodes().filter_map(|node| input_hit(brain, node, *input)));
        groups.push(group(t("inputs, where they are read"), &mut readers));
        groups.push(group(t("curves"), &mut nodes().flat_map(|node| curve_hits(node, query))));
    }
    groups
}

/// The node itself, and the named branches of its tree.
fn node_hits(node: &Node, query: &Query) -> Vec<Hit> {
    let path = || node.path().to_owned();
    let mut hits = Vec::new();
    let action = node.action().unwrap_or_default();
    if query.matches(&format!("{} {action}", node.path())) {
        hits.push(Hit {
            title: path(),
            note: action.to_owned(),
            target: Target::Part { node: path(), part: 0 },
        });
    }
    for (row, own) in node.tree().into_iter().flat_map(|tree| &tree.rows).enumerate() {
        if let Some(name) = own.name.as_ref().filter(|name| query.matches(name)) {
            let note = tr!("in the tree of {node}", node = node.id());
            hits.push(Hit { title: name.clone(), note, target: Target::Tree { node: path(), row } });
        }
    }
    hits
}

fn input_hit(brain: &Brain, node: &Node, input: usize) -> Option<Hit> {
    let name = brain.inputs()[input].name();
    let path = node.path().to_owned();
    let reads_it = |condition: &Condition| condition.find_input(&|read| read == input).is_some();
    let hit = |note: &str, target| {
        Some(Hit { title: tr!("{name} in {node}", name, node = node.path()), note: note.to_owned(), target })
    };
    if let Some(part) = part_on_input(brain, node, name) {
        return hit(t("a curve"), Target::Part { node: path, part });
    }
    if node.conditions().any(reads_it) {
        return hit(t("a condition"), Target::Form { node: path });
    }
    let row = node.tree()?.rows.iter().position(|row| {
        let is_scored_by_it =
            row.kind.score().is_some_and(|score| score.find_input(&|read| read == input).is_some());
        is_scored_by_it || row.kind.conditions().into_iter().any(reads_it)
    })?;
    hit(t("its tree"), Target::Tree { node: path, row })
}

/// The node's curves that have a file, and so a name.
fn curve_hits(node: &Node, query: &Query) -> Vec<Hit> {
    let mut hits = Vec::new();
    for (part, term) in node.score.terms().into_iter().enumerate() {
        if let Score::Curve(term) = term
            && term.source.about.is_some()
            && query.matches(&term.name())
        {
            let title = tr!("{curve}, of {node}", curve = term.name(), node = node.path());
            hits.push(Hit {
                title,
                note: String::new(),
                target: Target::Part { node: node.path().to_owned(), part },
            });
        }
    }
    hits
}

fn go_to(editor: &mut Editor, target: Target) {
    match target {
        Target::Bot(bot) => editor.select(bot),
        Target::Part { node, part } => editor.selection.select_part(&node, part),
        Target::Form { node } => {
            editor.selection.select_node(&node);
            editor.selection.side_tab = SideTab::Build;
        }
        Target::Tree { node, row } => editor.selection.select_tree(&node, Some(row)),
    }
}
