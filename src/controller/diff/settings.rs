//! All that differs between two versions of a brain, besides the shapes of its curves.
//!
//! The compiled brains are compared, and not their texts, so that comments, layout and the file that a thing is
//! written in make no difference.

use std::{collections::BTreeMap, fmt, time::Duration};

use crate::{
    brain::{Brain, Commit, Node, Scope, Then},
    file::Value,
    score::{Condition, Score},
    text::{t, tr},
    tree::{ActionCall, RowKind, Tree, TreeRow},
};

const NOT_SET: &str = "not set";

/// A node that has come or gone, or one setting that has another value.
pub(crate) struct SettingChange {
    /// The node's path, or `None` for the brain itself.
    pub node: Option<String>,
    /// It is `None` if the node itself is new or gone.
    pub setting: Option<String>,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl fmt::Display for SettingChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let owner = self.node.as_deref().unwrap_or(t("The brain"));
        let before = self.before.as_deref().unwrap_or(t(NOT_SET));
        match (&self.setting, &self.after) {
            (None, Some(_)) => f.write_str(&tr!("{owner} is new.", owner)),
            (None, None) => f.write_str(&tr!("{owner} is gone.", owner)),
            (Some(setting), after) => f.write_str(&tr!(
                "{owner}: {setting} is {after}; it was {before}.",
                owner,
                setting,
                after = after.as_deref().unwrap_or(t(NOT_SET)),
                before
            )),
        }
    }
}

/// The value of each setting in words, by the setting's name.
#[derive(Default)]
struct Settings(BTreeMap<String, String>);

impl Settings {
    fn set(&mut self, name: &str, value: impl ToString) {
        self.0.insert(name.to_owned(), value.to_string());
    }

    fn set_if(&mut self, name: &str, value: Option<impl ToString>) {
        if let Some(value) = value {
            self.set(name, value);
        }
    }

    fn changes_since(mut self, old: Self, node: Option<&Node>) -> Vec<SettingChange> {
        let change = |setting: String, before, after| SettingChange {
            node: node.map(|node| node.path().to_owned()),
            setting: Some(setting),
            before,
            after,
        };
        let mut changes = Vec::new();
        for (name, before) in old.0 {
            let after = self.0.remove(&name);
            if after.as_ref() != Some(&before) {
                changes.push(change(name, Some(before), after));
            }
        }
        changes.extend(self.0.into_iter().map(|(name, after)| change(name, None, Some(after))));
        changes
    }
}

pub(super) fn compare(old: &Brain, new: &Brain) -> Vec<SettingChange> {
    let mut changes = of_brain(new).changes_since(of_brain(old), None);
    changes.extend(change_of_order(old, new));
    let whole_node = |node: &Node, before, after| SettingChange {
        node: Some(node.path().to_owned()),
        setting: None,
        before,
        after,
    };
    for node in new.nodes() {
        match old.node(node.path()) {
            Some(old_node) => {
                changes.extend(of_node(new, node).changes_since(of_node(old, old_node), Some(node)));
                changes.extend(change_in_tree(old, old_node, new, node));
            }
            None => changes.push(whole_node(node, None, Some(node.path().to_owned()))),
        }
    }
    let gone = old.nodes().iter().filter(|node| new.node(node.path()).is_none());
    changes.extend(gone.map(|node| whole_node(node, Some(node.path().to_owned()), None)));
    changes
}

/// The order decides ties, and all of a scope that picks the first.
fn change_of_order(old: &Brain, new: &Brain) -> Option<SettingChange> {
    let in_old = old.nodes().iter().filter(|node| new.node(node.path()).is_some());
    let in_new = new.nodes().iter().filter(|node| old.node(node.path()).is_some());
    let (was, is) = in_old.zip(in_new).find(|(was, is)| was.path() != is.path())?;
    Some(SettingChange {
        node: Some(is.path().to_owned()),
        setting: Some("its place".to_owned()),
        before: Some("after it".to_owned()),
        after: Some(format!("before {}", was.path())),
    })
}

fn of_brain(brain: &Brain) -> Settings {
    let mut settings = Settings::default();
    add_scope(&mut settings, &brain.0.scopes[0]);
    for input in brain.inputs() {
        let range = input.written_range.0.each_ref().map(|end| end.to_text()).join(" to ");
        let origin = input.origin.to_text().map(|origin| format!(", with {origin}")).unwrap_or_default();
        settings.set(&format!("the input {}", input.name()), format!("{range}{origin}"));
    }
    // These have curves and numbers of their own, which only their text shows whole.
    for file in brain.files().iter().filter_map(|file| Value::parse(file).ok()) {
        for section in ["places", "influence"] {
            for entry in file.field(section).into_iter().flat_map(|section| section.entries()) {
                settings.set(&format!("{section} {}", entry.name), on_one_line(&entry.value.excerpt()));
            }
        }
    }
    settings
}

fn add_scope(settings: &mut Settings, scope: &Scope) {
    settings.set("pick", scope.pick.to_text());
    settings.set("momentum", scope.momentum);
    settings.set("threshold", scope.threshold);
    settings.set_if("slot", scope.slot.as_ref());
}

fn of_node(brain: &Brain, node: &Node) -> Settings {
    let name = |input: usize| brain.inputs()[input].name().to_owned();
    let mut settings = Settings::default();
    settings.set("score", outline(brain, &node.score));
    settings.set("modifier", node.modifier);
    settings.set("active", node.active);
    settings.set("layer", node.is_layer());
    settings.set("rank", node.rank);
    settings.set("cooldown", seconds(node.cooldown));
    settings.set(t("cooldown for each target"), node.cooldown_per_target);
    settings.set("retry", seconds(node.retry));
    settings.set_if("when", node.when.as_ref().map(|when| quoted(brain, when)));
    settings.set_if("keep", node.keep.as_ref().map(|keep| quoted(brain, keep)));
    settings.set_if("for_each", brain.targets_of(node));
    match node.commit {
        Commit::Never => {}
        Commit::For(length) => settings.set("commit", seconds(length)),
        Commit::UntilDone => settings.set("commit", "until done"),
    }
    for (number, transition) in (1..).zip(&node.next) {
        let target = brain.nodes()[transition.to].id();
        settings.set(&format!("transition {number}"), format!("to {target} {}", transition.describe(&name)));
    }
    match &node.then {
        Then::Action(call) => settings.set("what it does", describe_call(call)),
        Then::Tree(_) => settings.set("what it does", t("a tree")),
        Then::Scope(scope) => add_scope(&mut settings, &brain.0.scopes[*scope]),
        Then::Join => {}
    }
    settings
}

fn seconds(length: Duration) -> String {
    format!("{} s", length.as_secs_f32())
}

fn quoted(brain: &Brain, condition: &Condition) -> String {
    format!("\"{}\"", condition.describe(&|input| brain.inputs()[input].name().to_owned()))
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn describe_call(call: &ActionCall) -> String {
    let entries = call.with.iter().flat_map(|with| with.entries());
    let mut parameters: Vec<String> =
        entries.map(|entry| format!("{}: {}", entry.name, on_one_line(&entry.value.excerpt()))).collect();
    parameters.sort();
    if parameters.is_empty() {
        call.name.clone()
    } else {
        format!("{}({})", call.name, parameters.join(", "))
    }
}

/// How a score is put together, without the shapes of its curves.
fn outline(brain: &Brain, score: &Score) -> String {
    match score {
        Score::Constant(constant, _) => constant.to_string(),
        Score::Curve(term) => match (term.input(), term.inner_score()) {
            (Some(input), _) => format!("a curve on {}", brain.inputs()[input].name()),
            (None, inner) => {
                format!("a curve over {}", inner.map(|inner| outline(brain, inner)).unwrap_or_default())
            }
        },
        Score::Combined(combiner, parts) => {
            let parts: Vec<String> = parts.iter().map(|part| outline(brain, part)).collect();
            format!("{}({})", combiner.definition().description.name, parts.join(", "))
        }
    }
}

/// The first row at which two trees differ. After a row that was added or removed, all the rest would.
fn change_in_tree(old: &Brain, old_node: &Node, new: &Brain, node: &Node) -> Option<SettingChange> {
    let rows_of = |brain: &Brain, tree: &Tree| -> Vec<String> {
        (0..tree.rows.len()).map(|row| describe_row(brain, tree, row)).collect()
    };
    let before = rows_of(old, old_node.tree()?);
    let after = rows_of(new, node.tree()?);
    let mut differing = (0..before.len().max(after.len())).filter(|row| before.get(*row) != after.get(*row));
    let row = differing.next()?;
    let more = if differing.next().is_some() { ", the first of several that differ," } else { "" };
    Some(SettingChange {
        node: Some(node.path().to_owned()),
        setting: Some(format!("node {} of its tree{more}", row + 1)),
        before: before.get(row).cloned(),
        after: after.get(row).cloned(),
    })
}

fn describe_row(brain: &Brain, tree: &Tree, row: usize) -> String {
    let TreeRow { kind, name, .. } = &tree.rows[row];
    let conditions: Vec<String> =
        kind.conditions().into_iter().map(|condition| quoted(brain, condition)).collect();
    let conditions = conditions.join(" and then ");
    let mut text = match kind {
        RowKind::Action(leaf) => describe_call(&tree.leaves[*leaf]),
        RowKind::Condition(_) => conditions,
        RowKind::Guard(_) => format!("a guard on {conditions}"),
        RowKind::Option(option) => {
            let set = option.for_each.map(|set| format!(" for each of {}", brain.0.sets[set].name));
            let score = outline(brain, &option.score);
            let rest = seconds(option.retry);
            let text = format!(
                "an option{} of {score} {:+}, retry {rest} {conditions}",
                set.unwrap_or_default(),
                option.modifier
            );
            text.trim_end().to_owned()
        }
        other => format!("{other:?}"),
    };
    let children = tree.children(row).count();
    if children > 1 {
        text += &format!(" of {children}");
    }
    name.as_ref().map_or(text.clone(), |name| format!("{name}: {text}"))
}
