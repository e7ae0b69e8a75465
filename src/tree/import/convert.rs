//! One XML tree as RON, element by element.

use std::{collections::BTreeSet, mem, ops::RangeInclusive};

use roxmltree::Node as Element;

use super::{
    ImportedTree,
    catalog::Catalog,
    text::{comments_before, comments_on, indented, parameter_value},
    xml::{children, error_at},
};
use crate::file::{Diagnostic, Diagnostics, Source};

/// Tags whose `ID` attribute says which node they are.
const GENERIC_TAGS: [&str; 6] = ["Action", "Condition", "Control", "Decorator", "SubTree", "SubTreePlus"];
/// Attributes that only name or describe a node.
const LABEL_ATTRIBUTES: [&str; 4] = ["name", "_description", "_uid", "_fullpath"];
/// Attributes that hold a script, which runs before or after a node.
const SCRIPT_ATTRIBUTES: [&str; 8] =
    ["_skipIf", "_failureIf", "_successIf", "_while", "_onSuccess", "_onFailure", "_onHalted", "_post"];
const SCRIPT_HELP: &str = "Ganas has no scripts: use a condition on an input, or an action";
const MAX_NAME_CHARS: usize = 50;

/// Converts a `<BehaviorTree>` that `catalog` has under `id`.
pub(super) fn convert_tree(
    source: &Source,
    tree: Element,
    id: &str,
    catalog: &Catalog,
    faults: &mut Diagnostics,
) -> ImportedTree {
    let mut converter = Converter { source, catalog, faults, subtrees: BTreeSet::new() };
    let roots = children(tree);
    let root = match roots[..] {
        [root] => converter.node(root, false),
        _ => converter.refuse(tree, "a tree has exactly one root node", "wrap several in a <Sequence>"),
    };

    let xml_name = source.path().rsplit('/').next().unwrap_or_default();
    let about = format!("{}, imported from {xml_name}", tree.attribute("ID").unwrap_or("A tree"));
    let file_comments = tree.parent().map(comments_before).unwrap_or_default() + &comments_before(tree);
    let root_comments = roots.first().copied().map(comments_on).unwrap_or_default();
    let body = format!("version: 1,\nabout: {about:?},\n{root_comments}root: {root},");
    ImportedTree {
        id: id.to_owned(),
        file_name: catalog.file_name(id).unwrap_or_default().to_owned(),
        text: format!("{file_comments}(\n{}\n)\n", indented(&body)),
        subtrees: converter.subtrees,
    }
}

/// An element that is being converted.
struct XmlNode<'a> {
    element: Element<'a, 'a>,
    /// BehaviorTree.CPP's name for the node, from its tag or its `ID`.
    kind: &'a str,
    /// Whether it is checked again in each tick, while something else runs.
    is_guard: bool,
    /// The attributes that have not been carried over yet.
    unread: Vec<&'a str>,
}

struct Converter<'a> {
    source: &'a Source,
    catalog: &'a Catalog,
    faults: &'a mut Diagnostics,
    /// The IDs of the trees that this one uses.
    subtrees: BTreeSet<String>,
}

impl Converter<'_> {
    fn report(&mut self, element: Element, message: impl Into<String>, help: impl Into<String>) {
        self.faults.push(error_at(self.source, element, message).with_help(help));
    }

    /// Reports an element and gives a node to stand in for it, so that one run names all that is unsupported.
    fn refuse(&mut self, element: Element, message: impl Into<String>, help: &str) -> String {
        self.report(element, message, help);
        "Fail".to_owned()
    }

    fn attribute_error(&self, element: Element, name: &str, message: String) -> Diagnostic {
        let attribute = element.attributes().find(|attribute| attribute.name() == name);
        self.source.error(attribute.map_or(element.range(), |attribute| attribute.range()), message)
    }

    fn node(&mut self, element: Element, is_guard: bool) -> String {
        let tag = element.tag_name().name();
        let is_generic = GENERIC_TAGS.contains(&tag);
        let kind = if is_generic { element.attribute("ID") } else { Some(tag) };
        let Some(kind) = kind else {
            return self.refuse(element, format!("<{tag}> needs an ID"), "add ID=\"…\"");
        };
        for name in SCRIPT_ATTRIBUTES.into_iter().filter(|name| element.has_attribute(*name)) {
            let message = format!("the script in `{name}` is not supported");
            self.faults.push(self.attribute_error(element, name, message).with_help(SCRIPT_HELP));
        }

        let is_handled = |name: &str| {
            LABEL_ATTRIBUTES.contains(&name)
                || SCRIPT_ATTRIBUTES.contains(&name)
                || (is_generic && name == "ID")
        };
        let names = element.attributes().map(|attribute| attribute.name());
        let unread = names.filter(|name| !is_handled(name)).collect();
        let mut node = XmlNode { element, kind, is_guard, unread };

        // A tree's ID can also be used as a tag.
        let is_subtree = if is_generic {
            tag.starts_with("SubTree")
        } else {
            self.catalog.file_name(kind).is_some() && children(element).is_empty()
        };
        let text = if is_subtree { self.subtree(&node) } else { self.node_of_kind(&mut node) };

        for name in node.unread {
            let warning = self.attribute_error(element, name, format!("`{name}` of {kind} is left out"));
            let help = "Ganas has no ports; actions share facts through the bot's Blackboard";
            self.faults.push(warning.into_warning().with_help(help));
        }
        let name = element.attribute("name").unwrap_or_default().trim();
        if name.is_empty() || name == kind {
            return text;
        }
        let name: String = name.replace('/', "_").chars().take(MAX_NAME_CHARS).collect();
        format!("Named({name:?}, {text})")
    }

    fn node_of_kind(&mut self, node: &mut XmlNode) -> String {
        match node.kind {
            "Sequence" => format!("Sequence({})", self.child_list(node)),
            "ReactiveSequence" => format!("ReactiveSequence({})", self.child_list(node)),
            "Fallback" => format!("Selector({})", self.child_list(node)),
            "ReactiveFallback" => format!("ReactiveSelector({})", self.child_list(node)),
            "SequenceWithMemory" | "SequenceStar" => format!("MemorySequence({})", self.child_list(node)),
            "Parallel" => self.parallel(node),
            "IfThenElse" => format!("If({})", self.branches(node)),
            "WhileDoElse" => format!("While({})", self.branches(node)),
            "Inverter" => format!("Invert({})", self.only_child(node)),
            "ForceSuccess" => format!("ForceSuccess({})", self.only_child(node)),
            "ForceFailure" => format!("ForceFailure({})", self.only_child(node)),
            "KeepRunningUntilFailure" => format!("UntilFailure({})", self.only_child(node)),
            "Repeat" => format!("Repeat({})", self.counted_child(node, "num_cycles")),
            // Version 3 shipped with the second spelling.
            "RetryUntilSuccessful" | "RetryUntilSuccesful" => {
                format!("Retry({})", self.counted_child(node, "num_attempts"))
            }
            "Timeout" => {
                let seconds = self.seconds(node, "msec");
                format!("Timeout(seconds: {seconds}, child: {})", self.only_child(node))
            }
            "Delay" => {
                let seconds = self.seconds(node, "delay_msec");
                format!("Sequence([Wait({seconds}), {}])", self.only_child(node))
            }
            "Sleep" => {
                self.check_child_count(node, 0..=0);
                format!("Wait({})", self.seconds(node, "msec"))
            }
            "AlwaysSuccess" => {
                self.check_child_count(node, 0..=0);
                "Succeed".to_owned()
            }
            "AlwaysFailure" => {
                self.check_child_count(node, 0..=0);
                "Fail".to_owned()
            }
            "Script" | "ScriptCondition" | "Precondition" | "SetBlackboard" | "UnsetBlackboard" => {
                node.unread.clear();
                self.check_children(node);
                let message = format!("the script node {} is not supported", node.kind);
                self.refuse(node.element, message, SCRIPT_HELP)
            }
            _ => self.custom_node(node),
        }
    }

    fn subtree(&mut self, node: &XmlNode) -> String {
        let id = node.kind;
        let Some(file_name) = self.catalog.file_name(id) else {
            let error = error_at(self.source, node.element, format!("there is no tree {id:?}"));
            self.faults.push(error.with_choices("the trees are", id, self.catalog.tree_ids()));
            return "Fail".to_owned();
        };
        self.check_child_count(node, 0..=0);
        self.subtrees.insert(id.to_owned());
        format!("Subtree({file_name:?})")
    }

    /// A custom leaf becomes an action, with its attributes as parameters. A custom control is refused.
    fn custom_node(&mut self, node: &mut XmlNode) -> String {
        let XmlNode { element, kind, .. } = *node;
        let attributes = mem::take(&mut node.unread);
        if !children(element).is_empty() || matches!(element.tag_name().name(), "Control" | "Decorator") {
            let message = format!("the custom control {kind} is not supported");
            let text = self.refuse(element, message, "build it from the standard controls and decorators");
            self.check_children(node);
            return text;
        }

        let value_of = |name: &str| element.attribute(name).unwrap_or_default();
        let is_check = node.is_guard || element.has_tag_name("Condition") || self.catalog.is_condition(kind);
        let leaf = if is_check { "Check" } else { "Action" };
        if attributes.is_empty() {
            return format!("{leaf}({kind:?})");
        }
        let parameter = |name: &&str| match entry_named_by(name, value_of(name)) {
            Some(entry) => format!("{name:?}: Fact({entry:?})"),
            None => format!("{name:?}: {}", parameter_value(value_of(name))),
        };
        let parameters: Vec<String> = attributes.iter().map(parameter).collect();
        format!("{leaf}(name: {kind:?}, with: {{{}}})", parameters.join(", "))
    }

    fn parallel(&mut self, node: &mut XmlNode) -> String {
        let total = children(node.element).len() as i64;
        // A negative count is from the end: -1 means all the children.
        let absolute = |count: i64| if count < 0 { (total + count + 1).max(0) } else { count };
        let success_names = ["success_count", "success_threshold", "threshold"];
        let successes = absolute(self.whole_number(node, &success_names, Some(-1)));
        let failures = absolute(self.whole_number(node, &["failure_count", "failure_threshold"], Some(1)));
        if successes.max(failures) > total.max(1) {
            let message = format!("this Parallel has only {total} children");
            self.report(node.element, message, "use counts that they can reach");
        }
        format!("Parallel(successes: {successes}, failures: {failures}, children: {})", self.child_list(node))
    }

    /// The fields of an `If` or a `While`.
    fn branches(&mut self, node: &XmlNode) -> String {
        self.check_child_count(node, 2..=3);
        let mut fields = String::new();
        for (name, child) in ["condition", "then", "otherwise"].into_iter().zip(children(node.element)) {
            let is_check = name == "condition" && (node.kind == "WhileDoElse" || is_bare_leaf(child));
            let text = self.node(child, node.is_guard || is_check);
            fields += &format!("{}{name}: {text},\n", comments_on(child));
        }
        format!("\n{}\n", indented(&fields))
    }

    /// The fields of a `Repeat` or a `Retry`, whose count is in `attribute`.
    fn counted_child(&mut self, node: &mut XmlNode, attribute: &str) -> String {
        const FOR_EVER: i64 = -1;

        let times = self.whole_number(node, &[attribute], None);
        let child = self.only_child(node);
        if times == FOR_EVER {
            format!("child: {child}")
        } else {
            format!("times: {}, child: {child}", times.max(0))
        }
    }

    fn only_child(&mut self, node: &XmlNode) -> String {
        self.check_child_count(node, 1..=1);
        let Some(&child) = children(node.element).first() else { return String::new() };
        let text = self.node(child, node.is_guard);
        let comments = comments_on(child);
        if comments.is_empty() { text } else { format!("\n{}\n", indented(&(comments + &text))) }
    }

    fn child_list(&mut self, node: &XmlNode) -> String {
        self.check_child_count(node, 1..=usize::MAX);
        let children = children(node.element);
        let mut items = String::new();
        for (index, &child) in children.iter().enumerate() {
            let is_last = index + 1 == children.len();
            let is_reactive =
                node.kind == "ReactiveSequence" || (node.kind == "ReactiveFallback" && is_bare_leaf(child));
            let text = self.node(child, node.is_guard || (is_reactive && !is_last));
            items += &format!("{}{text},\n", comments_on(child));
        }
        format!("[\n{}\n]", indented(&items))
    }

    /// Reads an attribute that is in milliseconds.
    fn seconds(&mut self, node: &mut XmlNode, attribute: &str) -> f64 {
        self.whole_number(node, &[attribute], None).max(0) as f64 / 1000.0
    }

    /// Reads an attribute that has had several `names`. If it is faulty, this reports it and gives 1.
    fn whole_number(&mut self, node: &mut XmlNode, names: &[&str], default: Option<i64>) -> i64 {
        let XmlNode { element, kind, .. } = *node;
        node.unread.retain(|name| !names.contains(name));
        let Some(name) = names.iter().copied().find(|name| element.has_attribute(*name)) else {
            if default.is_none() {
                self.report(element, format!("{kind} needs `{}`", names[0]), "add it");
            }
            return default.unwrap_or(1);
        };

        let text = element.attribute(name).unwrap_or_default().trim();
        if let Ok(number) = text.parse::<i32>() {
            return number.into();
        }
        let problem = if entry_named_by(name, text).is_some() {
            "is read from the port"
        } else {
            "is not a whole number:"
        };
        let error = self.attribute_error(element, name, format!("`{name}` of {kind} {problem} {text}"));
        self.faults.push(error.with_help("write the number itself"));
        1
    }

    /// Reports the faults below a node that is itself refused.
    fn check_children(&mut self, node: &XmlNode) {
        for child in children(node.element) {
            self.node(child, false);
        }
    }

    fn check_child_count(&mut self, node: &XmlNode, allowed: RangeInclusive<usize>) {
        let count = children(node.element).len();
        if allowed.contains(&count) {
            return;
        }
        let help = match allowed.into_inner() {
            (least, usize::MAX) => format!("it needs at least {least}"),
            (least, most) if least == most => format!("it takes exactly {least}"),
            (least, most) => format!("it takes {least} or {most}"),
        };
        self.report(node.element, format!("this node has {count} children"), help);
    }
}

/// The blackboard entry that an attribute's value refers to, as `{goal}` does. In `{=}` it has the attribute's name.
fn entry_named_by<'a>(attribute: &'a str, text: &'a str) -> Option<&'a str> {
    let entry = text.trim().trim_start_matches('$').strip_prefix('{')?.strip_suffix('}')?;
    // `@` names the root's blackboard, and a bot has only one.
    Some(if entry == "=" { attribute } else { entry.trim_start_matches('@') })
        .filter(|entry| !entry.is_empty())
}

/// Whether an element is a leaf, or an inverted one.
fn is_bare_leaf(element: Element) -> bool {
    match children(element)[..] {
        [] => true,
        [child] => element.has_tag_name("Inverter") && is_bare_leaf(child),
        _ => false,
    }
}
