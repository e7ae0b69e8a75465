//! The values of a node's ports: from its attributes, its model's defaults, and the subtree's caller.

use std::collections::BTreeMap;

use super::{
    built_in::{Version, ports_of},
    catalog::Catalog,
    xml::Element,
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum PortValue {
    Literal(String),
    /// The name of an entry of the blackboard.
    Entry(String),
}

pub(super) struct Port<'a> {
    pub name: &'a str,
    pub value: PortValue,
    /// Its C++ type, if a model gives one.
    pub declared_type: Option<&'a str>,
    /// Whether the node writes to an entry for which the subtree's caller has given a fixed value.
    pub writes_fixed_entry: bool,
}

/// What the entries that a subtree names stand for, in one use of it. Any other entry keeps its name.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Remapping(BTreeMap<String, PortValue>);

impl Remapping {
    /// The ports that an element gives, and then those that its model has a default for.
    pub fn ports<'a>(&self, element: &'a Element, model: Option<&'a Element>) -> Vec<Port<'a>> {
        let declarations = model.iter().flat_map(|model| &model.children);
        let declarations: BTreeMap<&str, &Element> =
            declarations.filter_map(|port| Some((port.attribute("name")?, port))).collect();
        let port = |name: &'a str, text: &str| {
            let declaration = declarations.get(name);
            let value = self.resolve(name, text);
            let is_output =
                declaration.is_some_and(|port| ["output_port", "inout_port"].contains(&port.tag.as_str()));
            let is_fixed_entry =
                entry_named_by(name, text).is_some() && matches!(value, PortValue::Literal(_));
            let declared_type = declaration.and_then(|port| port.attribute("type"));
            Port { name, value, declared_type, writes_fixed_entry: is_output && is_fixed_entry }
        };

        let mut ports: Vec<Port> =
            ports_of(element).map(|name| port(name, element.attribute(name).unwrap_or_default())).collect();
        for (name, declaration) in &declarations {
            let default = declaration.attribute("default").unwrap_or_default();
            // An output's default only says where to write.
            let applies = declaration.tag != "output_port" || entry_named_by(name, default).is_some();
            if applies && !default.is_empty() && element.attribute(name).is_none() && !name.starts_with('_') {
                ports.push(port(name, default));
            }
        }
        ports
    }

    fn resolve(&self, port: &str, text: &str) -> PortValue {
        entry_named_by(port, text)
            .map_or_else(|| PortValue::Literal(text.to_owned()), |entry| self.entry(entry))
    }

    fn entry(&self, name: &str) -> PortValue {
        // `@` names the root's blackboard, and a bot has only one.
        if let Some(global) = name.strip_prefix('@') {
            return PortValue::Entry(global.to_owned());
        }
        self.0.get(name).cloned().unwrap_or_else(|| PortValue::Entry(name.to_owned()))
    }

    /// The remapping inside the subtree with this `id`, as `call` uses it.
    pub fn inside(&self, call: &Element, id: &str, catalog: &Catalog) -> Self {
        let is_set = |name: &str| call.attribute(name).and_then(flag) == Some(true);
        if is_set("__shared_blackboard") {
            return self.clone();
        }
        let is_automatic = is_set("_autoremap") || is_set("__autoremap");
        let mut inside = if is_automatic { self.clone() } else { Self::default() };

        // In version 3's `SubTree`, a value with no braces names an entry too, and a model's defaults are not used.
        let is_old_form = catalog.version == Version::Three && call.tag != "SubTreePlus";
        let model = catalog.model(id).filter(|_| !is_automatic && !is_old_form);
        for Port { name, mut value, .. } in self.ports(call, model) {
            let written = call.attribute(name).unwrap_or_default();
            if is_old_form && entry_named_by(name, written).is_none() {
                value = self.entry(written);
            }
            inside.0.insert(name.to_owned(), value);
        }
        inside.0.retain(
            |name, value| !matches!(value, PortValue::Entry(entry) if entry == name || entry.is_empty()),
        );
        inside
    }
}

/// The blackboard entry that a port's value refers to, as `{goal}` does. In `{=}` and `=` it has the port's name.
fn entry_named_by<'a>(port: &'a str, text: &'a str) -> Option<&'a str> {
    if text == "=" {
        return Some(port);
    }
    let entry = text.trim().trim_start_matches('$').strip_prefix('{')?.strip_suffix('}')?;
    Some(if entry == "=" { port } else { entry }).filter(|entry| !entry.trim_start_matches('@').is_empty())
}

/// A truth value, in any spelling that BehaviorTree.CPP accepts.
pub(super) fn flag(text: &str) -> Option<bool> {
    match text.trim() {
        "true" | "True" | "TRUE" | "1" => Some(true),
        "false" | "False" | "FALSE" | "0" => Some(false),
        _ => None,
    }
}
