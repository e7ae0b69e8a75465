//! One XML tree as RON, element by element.

use std::collections::{BTreeMap, BTreeSet};

use roxmltree::Node as Element;

use super::error_at;
use crate::file::{Diagnostic, Diagnostics, Source};

/// Attributes that hold a script, which runs before or after a node.
const SCRIPTS: [&str; 8] =
    ["_skipIf", "_failureIf", "_successIf", "_while", "_onSuccess", "_onFailure", "_onHalted", "_post"];
const BY_INPUTS: &str = "Ganas has no scripts: use a condition on an input, or an action";

/// What all the files of an import define.
#[derive(Default)]
pub(super) struct Catalogue {
    file_names: BTreeMap<String, String>,
    /// In lower case, since some disks do not tell `Go` from `go`.
    taken: BTreeSet<String>,
    conditions: BTreeSet<String>,
}

impl Catalogue {
    /// Says whether the ID is new.
    pub fn add_tree(&mut self, id: &str) -> bool {
        let stem: String =
            id.chars().take(60).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect();
        let stem = if stem.is_empty() || self.taken.contains(&stem.to_lowercase()) {
            format!("{stem}.{}", self.taken.len())
        } else {
            stem
        };
        self.taken.insert(stem.to_lowercase());
        self.file_names.insert(id.to_owned(), format!("{stem}.tree.ron")).is_none()
    }

    pub fn add_model(&mut self, model: Element) {
        let conditions = model.children().filter(|entry| entry.has_tag_name("Condition"));
        self.conditions.extend(conditions.filter_map(|entry| entry.attribute("ID")).map(str::to_owned));
    }

    pub fn file_name(&self, id: &str) -> &str {
        self.file_names.get(id).map_or("", String::as_str)
    }
}

/// Gives the text, and the IDs of the subtrees that it uses.
pub(super) fn tree_text(
    source: &Source,
    tree: Element,
    catalogue: &Catalogue,
    faults: &mut Diagnostics,
) -> (String, BTreeSet<String>) {
    let mut converter = Converter { source, catalogue, faults, uses: BTreeSet::new() };
    let root = match children(tree)[..] {
        [root] => converter.node(root, false),
        _ => converter.refuse(
            error_at(source, tree, "a tree has exactly one root node")
                .with_help("wrap several in a <Sequence>"),
        ),
    };
    let from = source.path().rsplit('/').next().unwrap_or_default();
    let about = format!("{}, imported from {from}", tree.attribute("ID").unwrap_or("A tree"));
    let heading = tree.parent().map(comments_before).unwrap_or_default() + &comments_before(tree);
    let body = format!(
        "version: 1,\nabout: {about:?},\n{}root: {root},",
        children(tree).first().map(|root| notes(*root)).unwrap_or_default()
    );
    (format!("{heading}(\n{}\n)\n", indented(&body)), converter.uses)
}

fn children<'a>(element: Element<'a, 'a>) -> Vec<Element<'a, 'a>> {
    element.children().filter(Element::is_element).collect()
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}")).collect::<Vec<_>>().join("\n")
}

fn as_comment(text: &str) -> String {
    text.split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .map(|line| format!("// {line}\n"))
        .collect()
}

fn comments_before(element: Element) -> String {
    let before = element.prev_siblings().skip(1).take_while(|sibling| !sibling.is_element());
    let comments: Vec<&str> =
        before.filter(Element::is_comment).filter_map(|comment| comment.text()).collect();
    comments.into_iter().rev().map(as_comment).collect()
}

/// What a person wrote about an element.
fn notes(element: Element) -> String {
    comments_before(element) + &as_comment(element.attribute("_description").unwrap_or_default())
}

fn is_port(text: &str) -> bool {
    text.trim_start_matches('$').starts_with('{') && text.ends_with('}')
}

struct Converter<'a> {
    source: &'a Source,
    catalogue: &'a Catalogue,
    faults: &'a mut Diagnostics,
    uses: BTreeSet<String>,
}

impl Converter<'_> {
    /// Reading goes on, so that one run names all that is unsupported.
    fn refuse(&mut self, fault: Diagnostic) -> String {
        self.faults.push(fault);
        "Fail".to_owned()
    }

    fn attribute_error(&self, element: Element, name: &str, message: String) -> Diagnostic {
        let attribute = element.attributes().find(|attribute| attribute.name() == name);
        self.source.error(attribute.map_or(element.range(), |attribute| attribute.range()), message)
    }

    /// `guards` says that it is asked again in each tick, while something else runs.
    fn node(&mut self, element: Element, guards: bool) -> String {
        let tag = element.tag_name().name();
        let is_generic =
            ["Action", "Condition", "Control", "Decorator", "SubTree", "SubTreePlus"].contains(&tag);
        let Some(kind) = (if is_generic { element.attribute("ID") } else { Some(tag) }) else {
            return self.refuse(
                error_at(self.source, element, format!("<{tag}> needs an ID")).with_help("add ID=\"…\""),
            );
        };
        for script in SCRIPTS.into_iter().filter(|script| element.has_attribute(*script)) {
            let error =
                self.attribute_error(element, script, format!("the script in `{script}` is not supported"));
            self.faults.push(error.with_help(BY_INPUTS));
        }
        let is_bookkeeping = |name: &str| {
            ["name", "_description", "_uid", "_fullpath"].contains(&name)
                || SCRIPTS.contains(&name)
                || (is_generic && name == "ID")
        };
        let mut unread: Vec<&str> = element
            .attributes()
            .map(|attribute| attribute.name())
            .filter(|name| !is_bookkeeping(name))
            .collect();
        let text = if tag.starts_with("SubTree") && is_generic
            || self.catalogue.file_names.contains_key(kind) && !is_generic && children(element).is_empty()
        {
            self.subtree(element, kind)
        } else {
            self.built_in(element, kind, guards, &mut unread)
                .unwrap_or_else(|| self.unknown(element, kind, guards, std::mem::take(&mut unread)))
        };
        for name in unread {
            let warning =
                self.attribute_error(element, name, format!("`{name}` of {kind} is left out")).into_warning();
            self.faults.push(
                warning.with_help("Ganas has no ports; actions share facts through the bot's Blackboard"),
            );
        }
        match element.attribute("name").map(str::trim).filter(|name| !name.is_empty() && *name != kind) {
            Some(name) => {
                format!("Named({:?}, {text})", name.replace('/', "_").chars().take(50).collect::<String>())
            }
            None => text,
        }
    }

    fn subtree(&mut self, element: Element, id: &str) -> String {
        if !self.catalogue.file_names.contains_key(id) {
            let error = error_at(self.source, element, format!("there is no tree {id:?}"));
            return self.refuse(error.with_choices(
                "the trees are",
                id,
                self.catalogue.file_names.keys().map(String::as_str),
            ));
        }
        self.count_children(element, 0..=0);
        self.uses.insert(id.to_owned());
        format!("Subtree({:?})", self.catalogue.file_name(id))
    }

    fn unknown(&mut self, element: Element, kind: &str, guards: bool, attributes: Vec<&str>) -> String {
        let below = children(element);
        if !below.is_empty() || matches!(element.tag_name().name(), "Control" | "Decorator") {
            let error = error_at(self.source, element, format!("the custom control {kind} is not supported"));
            let text = self.refuse(error.with_help("build it from the standard controls and decorators"));
            below.into_iter().for_each(|child| _ = self.node(child, false));
            return text;
        }
        let ports: Vec<&str> =
            attributes.iter().copied().filter(|name| element.attribute(*name).is_some_and(is_port)).collect();
        if let Some(first) = ports.first() {
            let warning = self.attribute_error(
                element,
                first,
                format!("the ports of {kind} become plain text: {}", ports.join(", ")),
            );
            self.faults.push(
                warning.into_warning().with_help("have the action look each name up on the bot's Blackboard"),
            );
        }
        let parameter = |name: &&str| {
            let text = element.attribute(*name).unwrap_or_default();
            // "007" is a code, not a number.
            let is_plain = text.parse::<f64>().is_ok_and(|number| {
                number.abs() < 1e12
                    && (number.to_string() == text
                        || format!("{number:?}") == text
                        || text.contains('.') && text.trim_end_matches('0') == number.to_string())
            });
            if is_plain || text == "true" || text == "false" {
                format!("{name:?}: {text}")
            } else {
                format!("{name:?}: {text:?}")
            }
        };
        let is_check =
            guards || element.has_tag_name("Condition") || self.catalogue.conditions.contains(kind);
        let leaf = if is_check { "Check" } else { "Action" };
        match attributes.iter().map(parameter).collect::<Vec<_>>().join(", ") {
            with if with.is_empty() => format!("{leaf}({kind:?})"),
            with => format!("{leaf}(name: {kind:?}, with: {{{with}}})"),
        }
    }

    fn built_in(
        &mut self,
        element: Element,
        kind: &str,
        guards: bool,
        unread: &mut Vec<&str>,
    ) -> Option<String> {
        let mut count = |this: &mut Self, names: &[&str], default: Option<i64>| {
            unread.retain(|name| !names.contains(name));
            this.whole_number(element, kind, names, default)
        };
        let seconds = |milliseconds: i64| milliseconds.max(0) as f64 / 1000.0;
        Some(match kind {
            "Sequence" | "ReactiveSequence" => format!("{kind}({})", self.list(element, kind, guards)),
            "Fallback" | "ReactiveFallback" => {
                format!("{}({})", kind.replace("Fallback", "Selector"), self.list(element, kind, guards))
            }
            "SequenceWithMemory" | "SequenceStar" => {
                format!("MemorySequence({})", self.list(element, kind, guards))
            }
            "Parallel" => {
                let all = children(element).len() as i64;
                let successes = count(self, &["success_count", "success_threshold", "threshold"], Some(-1));
                let failures = count(self, &["failure_count", "failure_threshold"], Some(1));
                let [successes, failures] = [successes, failures]
                    .map(|count| if count < 0 { (all + count + 1).max(0) } else { count });
                if successes.max(failures) > all.max(1) {
                    let error =
                        error_at(self.source, element, format!("this Parallel has only {all} children"));
                    self.faults.push(error.with_help("use counts that they can reach"));
                }
                format!(
                    "Parallel(successes: {successes}, failures: {failures}, children: {})",
                    self.list(element, kind, guards)
                )
            }
            "IfThenElse" | "WhileDoElse" => {
                self.count_children(element, 2..=3);
                let field = |(name, child): (&str, Element)| {
                    format!(
                        "{}{name}: {},\n",
                        notes(child),
                        self.node(
                            child,
                            guards || name == "condition" && (kind == "WhileDoElse" || is_bare_leaf(child))
                        )
                    )
                };
                let fields: String = ["condition", "then", "otherwise"]
                    .into_iter()
                    .zip(children(element))
                    .map(field)
                    .collect();
                format!("{}(\n{}\n)", if kind == "IfThenElse" { "If" } else { "While" }, indented(&fields))
            }
            "Inverter" => format!("Invert({})", self.only_child(element, guards)),
            "ForceSuccess" | "ForceFailure" => format!("{kind}({})", self.only_child(element, guards)),
            "KeepRunningUntilFailure" => format!("UntilFailure({})", self.only_child(element, guards)),
            // Version 3 shipped with the second spelling.
            "Repeat" | "RetryUntilSuccessful" | "RetryUntilSuccesful" => {
                let (ours, attribute) =
                    if kind == "Repeat" { ("Repeat", "num_cycles") } else { ("Retry", "num_attempts") };
                let times = match count(self, &[attribute], None) {
                    -1 => String::new(),
                    times => format!("times: {}, ", times.max(0)),
                };
                format!("{ours}({times}child: {})", self.only_child(element, guards))
            }
            "Timeout" => format!(
                "Timeout(seconds: {}, child: {})",
                seconds(count(self, &["msec"], None)),
                self.only_child(element, guards)
            ),
            "Delay" => format!(
                "Sequence([Wait({}), {}])",
                seconds(count(self, &["delay_msec"], None)),
                self.only_child(element, guards)
            ),
            "Sleep" | "AlwaysSuccess" | "AlwaysFailure" => {
                self.count_children(element, 0..=0);
                match kind {
                    "Sleep" => format!("Wait({})", seconds(count(self, &["msec"], None))),
                    "AlwaysSuccess" => "Succeed".to_owned(),
                    _ => "Fail".to_owned(),
                }
            }
            "Script" | "ScriptCondition" | "Precondition" | "SetBlackboard" | "UnsetBlackboard" => {
                unread.clear();
                children(element).into_iter().for_each(|child| _ = self.node(child, false));
                self.refuse(
                    error_at(self.source, element, format!("the script node {kind} is not supported"))
                        .with_help(BY_INPUTS),
                )
            }
            _ => return None,
        })
    }

    fn whole_number(&mut self, element: Element, kind: &str, names: &[&str], default: Option<i64>) -> i64 {
        let written = names.iter().find_map(|name| Some((*name, element.attribute(*name)?.trim())));
        let number = match written {
            Some((name, text)) => text.parse::<i32>().map(i64::from).map_err(|_| {
                let what = if is_port(text) { "is read from the port" } else { "is not a whole number:" };
                self.attribute_error(element, name, format!("`{name}` of {kind} {what} {text}"))
                    .with_help("write the number itself")
            }),
            None => default.ok_or_else(|| {
                error_at(self.source, element, format!("{kind} needs `{}`", names[0])).with_help("add it")
            }),
        };
        self.faults.keep(number).unwrap_or(1)
    }

    fn count_children(&mut self, element: Element, allowed: std::ops::RangeInclusive<usize>) {
        let count = children(element).len();
        if !allowed.contains(&count) {
            let help = match (allowed.start(), allowed.end()) {
                (least, &usize::MAX) => format!("it needs at least {least}"),
                (least, most) if least == most => format!("it takes exactly {least}"),
                (least, most) => format!("it takes {least} or {most}"),
            };
            self.faults.push(
                error_at(self.source, element, format!("this node has {count} children")).with_help(help),
            );
        }
    }

    fn only_child(&mut self, element: Element, guards: bool) -> String {
        self.count_children(element, 1..=1);
        let Some(&child) = children(element).first() else { return String::new() };
        match (notes(child), self.node(child, guards)) {
            (notes, text) if notes.is_empty() => text,
            (notes, text) => format!("\n{}\n", indented(&(notes + &text))),
        }
    }

    fn list(&mut self, element: Element, kind: &str, guards: bool) -> String {
        self.count_children(element, 1..=usize::MAX);
        let below = children(element);
        let item = |(position, child): (usize, &Element)| {
            let is_asked_again = position + 1 < below.len()
                && (kind == "ReactiveSequence" || kind == "ReactiveFallback" && is_bare_leaf(*child));
            format!("{}{},\n", notes(*child), self.node(*child, guards || is_asked_again))
        };
        format!("[\n{}\n]", indented(&below.iter().enumerate().map(item).collect::<String>()))
    }
}

/// A leaf, perhaps inverted.
fn is_bare_leaf(element: Element) -> bool {
    match children(element)[..] {
        [] => true,
        [child] => element.has_tag_name("Inverter") && is_bare_leaf(child),
        _ => false,
    }
}
