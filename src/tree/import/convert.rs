//! One XML tree as RON, element by element.

mod built_ins;

use std::{collections::BTreeSet, ops::RangeInclusive};

use super::{
    ImportedTree,
    built_in::{Version, kind_of, scripts_of, unknown_special_attributes},
    catalog::Catalog,
    files::{FileList, MAX_EXTRA_FILES, TreeUse, plain_file_name},
    ports::{Port, Remapping},
    text::{comments_on, indented, parameter_value},
    xml::Element,
};
use crate::{file::Diagnostics, tree::read::PLACEHOLDER};

const MAX_NAME_CHARS: usize = 50;
/// Stands in for an element that is an error, so that one run names every fault.
const FAULTY: &str = "Fail";

pub(super) fn convert_tree(
    tree_use: &TreeUse,
    catalog: &Catalog,
    files: &mut FileList,
    findings: &mut Diagnostics,
) -> ImportedTree {
    let definition = &catalog.definitions[tree_use.definition];
    let tree = definition.element;
    let file_name = files.name_for(tree_use.clone()).unwrap_or_default();
    let mut converter = Converter {
        catalog,
        remapping: &tree_use.remapping,
        files,
        findings,
        subtree_files: BTreeSet::new(),
        unconverted: Diagnostics::default(),
        differs_in_version_3: false,
    };
    let root = match &tree.children[..] {
        [root] => format!("{}root: {},", comments_on(root), converter.node(root)),
        _ => converter.report(tree, "a tree has exactly one root node", "wrap several in a <Sequence>"),
    };

    let xml_name = tree.place.source.path().rsplit('/').next().unwrap_or_default();
    let about = format!("{}, imported from {xml_name}", tree.attribute("ID").unwrap_or("A tree"));
    let is_like_version_3 = catalog.version == Version::Three && converter.differs_in_version_3;
    let compatibility = if is_like_version_3 { "like_btcpp: 3,\n" } else { "" };
    let body = format!("version: 1,\nabout: {about:?},\n{compatibility}{root}");
    ImportedTree {
        id: definition.id.clone(),
        file_name,
        text: format!("{}{}(\n{}\n)\n", comments_on(definition.root), comments_on(tree), indented(&body)),
        subtree_files: converter.subtree_files,
        unconverted: converter.unconverted,
    }
}

/// An element that is being converted.
struct XmlNode<'a> {
    element: &'a Element,
    /// BehaviorTree.CPP's name for the node.
    kind: &'a str,
    /// The ports that have not been carried over yet.
    unread: Vec<Port<'a>>,
}

/// Why a node becomes a placeholder.
struct Unsupported {
    what: String,
    instead: &'static str,
}

struct Converter<'a> {
    catalog: &'a Catalog<'a>,
    remapping: &'a Remapping,
    files: &'a mut FileList,
    findings: &'a mut Diagnostics,
    subtree_files: BTreeSet<String>,
    /// An error for each placeholder, and for each subtree that the import lacks.
    unconverted: Diagnostics,
    /// Whether the tree has a node whose meaning depends on the version.
    differs_in_version_3: bool,
}

impl<'a> Converter<'a> {
    /// Reports an error, and gives a node to stand in for the element.
    fn report(&mut self, element: &Element, message: impl Into<String>, help: impl Into<String>) -> String {
        self.findings.push(element.error(message).with_help(help));
        FAULTY.to_owned()
    }

    fn warn(&mut self, element: &Element, message: impl Into<String>, help: impl Into<String>) {
        self.findings.push(element.error(message).with_help(help).into_warning());
    }

    fn node(&mut self, element: &'a Element) -> String {
        let Some(kind) = kind_of(element).filter(|kind| !kind.trim().is_empty()) else {
            return self.report(element, format!("<{}> needs an ID", element.tag), "add ID=\"…\"");
        };
        let mut text = match self.catalog.subtree_id(element) {
            Some(id) => self.subtree(element, id),
            None => self.node_of_kind(element, kind),
        };

        for name in unknown_special_attributes(element) {
            self.warn(
                element,
                format!("the attribute `{name}` is left out"),
                "if it is a script, check its spelling",
            );
        }
        let scripts: Vec<String> = scripts_of(element).map(|name| format!("`{name}`")).collect();
        if !scripts.is_empty() {
            let what = format!("the script in {}", scripts.join(" and "));
            let instead =
                "use a `Guard` for a condition before the node, and an action for an effect after it";
            text = self.placeholder(
                element,
                &Unsupported { what, instead },
                &format!("[\n{},\n]", indented(&text)),
            );
        }

        let name = element.attribute("name").unwrap_or_default().trim();
        if name.is_empty() || name == kind {
            return text;
        }
        let name: String = name.replace('/', "_").chars().take(MAX_NAME_CHARS).collect();
        format!("Named({name:?}, {text})")
    }

    fn node_of_kind(&mut self, element: &'a Element, kind: &'a str) -> String {
        let converted = match self.catalog.built_in(element) {
            Some(built_in) => {
                let node = XmlNode { element, kind, unread: self.remapping.ports(element, None) };
                self.built_in(node, built_in.conversion)
            }
            None => self.own_node(element, kind),
        };
        converted.unwrap_or_else(|unsupported| {
            let children = self.list(&element.children);
            self.placeholder(element, &unsupported, &children)
        })
    }

    /// Marks what cannot be converted. It keeps the XML of the node, and its converted `children`.
    fn placeholder(&mut self, element: &Element, unsupported: &Unsupported, children: &str) -> String {
        let Unsupported { what, instead } = unsupported;
        self.unconverted.push(element.error(format!("{what} is not supported")).with_help(*instead));
        self.warn(element, format!("{what} is not supported, and becomes a placeholder"), *instead);

        let xml = element.place.text().split_whitespace().collect::<Vec<_>>().join(" ");
        let fields = format!("what: {what:?},\ninstead: {instead:?},\nxml: {xml:?},\nchildren: {children},");
        format!("{PLACEHOLDER}(\n{}\n)", indented(&fields))
    }

    fn subtree(&mut self, call: &Element, id: &str) -> String {
        self.check_child_count(call, 0..=0);
        let Some(definition) = self.catalog.tree_index(id) else {
            return self.subtree_from_elsewhere(call, id);
        };
        let remapping = self.remapping.inside(call, id, self.catalog);
        let Some(file_name) = self.files.name_for(TreeUse { definition, remapping }) else {
            let message = format!("the subtrees' ports are remapped in more than {MAX_EXTRA_FILES} ways");
            return self.report(call, message, "give fewer different values to the ports of subtrees");
        };
        self.subtree_files.insert(file_name.clone());
        format!("Subtree({file_name:?})")
    }

    /// A program may register several files, so a tree can use one that is neither in its file nor included.
    fn subtree_from_elsewhere(&mut self, call: &Element, id: &str) -> String {
        let known = self.catalog.definitions.iter().map(|definition| definition.id.as_str());
        let message = format!("there is no tree {id:?}");
        let file_name = plain_file_name(id);
        if !self.findings.is_full() {
            let choices = crate::file::choices("the trees here are", id, known);
            let help = format!(
                "{choices}\nif another file has it, add <include path=\"…\"/>, which carries its ports over too"
            );
            self.warn(call, format!("{message}, so the imported tree needs a file {file_name}"), help);
        }
        self.unconverted
            .push(call.error(message).with_help("add <include path=\"…\"/> for the file that has it"));
        format!("Subtree({file_name:?})")
    }

    /// A user's own leaf becomes an action, with its ports as parameters.
    fn own_node(&mut self, element: &Element, kind: &str) -> Result<String, Unsupported> {
        let model = self.catalog.model(kind);
        let is_a = |tag: &str| element.tag == tag || model.is_some_and(|model| model.tag == tag);
        if !element.children.is_empty() || ["Control", "Decorator"].contains(&element.tag.as_str()) {
            let what = format!("the custom control {kind}");
            return Err(Unsupported { what, instead: "build it from the standard controls and decorators" });
        }

        let leaf = if is_a("Condition") { "Check" } else { "Action" };
        let ports = self.remapping.ports(element, model);
        if let Some(port) = ports.iter().find(|port| port.writes_fixed_entry) {
            let what = format!(
                "a {kind} that writes `{}` to an entry with a first value from the subtree's caller",
                port.name
            );
            return Err(Unsupported {
                what,
                instead: "store the first value with `set_fact`, and use that `Fact` in its place",
            });
        }
        if ports.is_empty() {
            return Ok(format!("{leaf}({kind:?})"));
        }
        let parameter = |port: &Port| format!("{:?}: {}", port.name, parameter_value(port));
        let parameters: Vec<String> = ports.iter().map(parameter).collect();
        Ok(format!("{leaf}(name: {kind:?}, with: {{{}}})", parameters.join(", ")))
    }

    /// Some elements as a list of nodes.
    fn list(&mut self, elements: &'a [Element]) -> String {
        if elements.is_empty() {
            return "[]".to_owned();
        }
        let mut items = String::new();
        for element in elements {
            items += &format!("{}{},\n", comments_on(element), self.node(element));
        }
        format!("[\n{}\n]", indented(&items))
    }

    /// An element as the one child of a node.
    fn child(&mut self, element: &'a Element) -> String {
        let text = self.node(element);
        let comments = comments_on(element);
        if comments.is_empty() { text } else { format!("\n{}\n", indented(&(comments + &text))) }
    }

    fn check_child_count(&mut self, element: &Element, allowed: RangeInclusive<usize>) {
        let count = element.children.len();
        if allowed.contains(&count) {
            return;
        }
        let help = match allowed.into_inner() {
            (least, usize::MAX) => format!("it needs at least {least}"),
            (least, most) if least == most => format!("it takes exactly {least}"),
            (least, most) => format!("it takes {least} or {most}"),
        };
        self.report(
            element,
            format!("this node has {count} {}", if count == 1 { "child" } else { "children" }),
            help,
        );
    }
}
