//! The nodes that BehaviorTree.CPP 3.8 and 4.9 have built in, and telling them from a user's own.

use super::xml::Element;
use crate::file::Diagnostic;

/// Tags whose `ID` attribute says which node they are.
const GENERIC_TAGS: [&str; 6] = ["Action", "Condition", "Control", "Decorator", "SubTree", "SubTreePlus"];
/// Attributes that hold a script, which runs before or after a node.
const SCRIPT_ATTRIBUTES: [&str; 8] =
    ["_skipIf", "_failureIf", "_successIf", "_while", "_onSuccess", "_onFailure", "_onHalted", "_post"];
const VERSION_4_ATTRIBUTES: [&str; 3] = ["success_count", "failure_count", "_autoremap"];

const FACT_HELP: &str = "use the actions `set_fact` and `add_to_fact`, or an action of your own";
const CONDITION_HELP: &str =
    "declare an input with `fact: \"name\"`, and test it with `Above`, `Below` or `Equals`";
const GUARD_HELP: &str = "declare an input with `fact: \"name\"`, and test it in a `Guard`";
const SWITCH_HELP: &str =
    "use a `ReactiveSelector` with a `Guard` for each case, on an input with `fact: \"name\"`";
const QUEUE_HELP: &str =
    "use `UntilFailure` around a `Sequence` that starts with an action that takes the next item";
const UPDATE_HELP: &str =
    "have the game set a fact when the value changes, and test that with `Check` and `has_fact`";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Version {
    Three,
    Four,
}

/// How a built-in node is carried over.
#[derive(Clone, Copy)]
pub(super) enum Conversion {
    /// To our control of this name.
    Control(&'static str),
    /// To our decorator of this name.
    Decorator(&'static str),
    /// To `If` or `While`.
    Branches(&'static str),
    /// To `Repeat` or `Retry`.
    Counted {
        name: &'static str,
        count_port: &'static str,
    },
    /// To our leaf of this name.
    Leaf(&'static str),
    Parallel,
    ParallelAll,
    RunOnce,
    TryCatch,
    Timeout,
    Delay,
    Sleep,
    /// To a placeholder, with what to use instead.
    Refused(&'static str),
}

pub(super) struct BuiltIn {
    pub conversion: Conversion,
    /// The one version that has it, unless both do.
    only_in: Option<Version>,
    /// The ports that it needs, if it is a leaf. A leaf of its name with other ports is a user's own.
    leaf_ports: Option<&'static [&'static str]>,
}

impl BuiltIn {
    pub fn named(name: &str) -> Option<Self> {
        use Conversion::*;

        let parent = |conversion| Self { conversion, only_in: None, leaf_ports: None };
        let leaf = |conversion, ports| Self { conversion, only_in: None, leaf_ports: Some(ports) };
        let in_3 = |node: Self| Self { only_in: Some(Version::Three), ..node };
        let in_4 = |node: Self| Self { only_in: Some(Version::Four), ..node };
        Some(match name {
            "Sequence" => parent(Control("Sequence")),
            "Fallback" => parent(Control("Selector")),
            "ReactiveSequence" => parent(Control("ReactiveSequence")),
            "ReactiveFallback" => parent(Control("ReactiveSelector")),
            // Version 4 can be built to accept this older name for `SequenceWithMemory`.
            "SequenceStar" => parent(Control("MemorySequence")),
            "SequenceWithMemory" => in_4(parent(Control("MemorySequence"))),
            "AsyncSequence" => in_4(parent(Control("AsyncSequence"))),
            "AsyncFallback" => in_4(parent(Control("AsyncSelector"))),
            "Parallel" => parent(Parallel),
            "ParallelAll" => in_4(parent(ParallelAll)),
            "IfThenElse" => parent(Branches("If")),
            "WhileDoElse" => parent(Branches("While")),
            "TryCatch" => in_4(parent(TryCatch)),
            "Inverter" => parent(Decorator("Invert")),
            "ForceSuccess" => parent(Decorator("ForceSuccess")),
            "ForceFailure" => parent(Decorator("ForceFailure")),
            "KeepRunningUntilFailure" => parent(Decorator("UntilFailure")),
            "Repeat" => parent(Counted { name: "Repeat", count_port: "num_cycles" }),
            // Early releases of version 3 have the second spelling.
            "RetryUntilSuccessful" | "RetryUntilSuccesful" => {
                parent(Counted { name: "Retry", count_port: "num_attempts" })
            }
            "Timeout" => parent(Timeout),
            "Delay" => parent(Delay),
            "RunOnce" => in_4(parent(RunOnce)),
            "AlwaysSuccess" => leaf(Leaf("Succeed"), &[]),
            "AlwaysFailure" => leaf(Leaf("Fail"), &[]),
            "Sleep" => in_4(leaf(Sleep, &["msec"])),
            "Script" => in_4(leaf(Refused(FACT_HELP), &["code"])),
            "ScriptCondition" => in_4(leaf(Refused(CONDITION_HELP), &["code"])),
            "SetBlackboard" => leaf(Refused(FACT_HELP), &["output_key", "value"]),
            "UnsetBlackboard" => in_4(leaf(Refused("use the action `clear_fact`"), &["key"])),
            "WasEntryUpdated" => in_4(leaf(Refused(UPDATE_HELP), &["entry"])),
            "Precondition" => in_4(parent(Refused(GUARD_HELP))),
            "BlackboardCheckInt"
            | "BlackboardCheckDouble"
            | "BlackboardCheckString"
            | "BlackboardCheckBool" => in_3(parent(Refused(GUARD_HELP))),
            "Switch2" | "Switch3" | "Switch4" | "Switch5" | "Switch6" => parent(Refused(SWITCH_HELP)),
            "LoopInt" | "LoopBool" | "LoopDouble" | "LoopString" => in_4(parent(Refused(QUEUE_HELP))),
            "SkipUnlessUpdated" | "WaitValueUpdate" => in_4(parent(Refused(UPDATE_HELP))),
            "ManualSelector" => {
                in_3(parent(Refused("give the bot an order, or use a `Selector` of `Guard`s")))
            }
            _ => return None,
        })
    }

    pub fn is_leaf(&self) -> bool {
        self.leaf_ports.is_some()
    }

    pub fn is_in(&self, version: Version) -> bool {
        self.only_in.is_none_or(|only| only == version)
    }

    /// Whether an element is written as this node is, and not as a user's leaf of the same name.
    pub fn fits(&self, element: &Element) -> bool {
        let Some(needed) = self.leaf_ports else {
            return !matches!(element.tag.as_str(), "Action" | "Condition") || !element.children.is_empty();
        };
        let has_all_needed = needed.iter().all(|port| element.attribute(port).is_some());
        has_all_needed && ports_of(element).count() == needed.len()
    }
}

/// BehaviorTree.CPP's name for the node that an element is, from its tag or its `ID`.
pub(super) fn kind_of(element: &Element) -> Option<&str> {
    if GENERIC_TAGS.contains(&element.tag.as_str()) { element.attribute("ID") } else { Some(&element.tag) }
}

/// The names of an element's attributes that are ports.
pub(super) fn ports_of(element: &Element) -> impl Iterator<Item = &str> {
    let names = element.attributes.iter().map(|attribute| attribute.name.as_str());
    names.filter(|name| !["name", "ID"].contains(name) && !name.starts_with('_'))
}

/// The names of an element's attributes that are not ports, and mean nothing to BehaviorTree.CPP either.
pub(super) fn unknown_special_attributes(element: &Element) -> impl Iterator<Item = &str> {
    const KNOWN: [&str; 6] =
        ["_description", "_uid", "_fullpath", "_autoremap", "__autoremap", "__shared_blackboard"];
    let names = element.attributes.iter().map(|attribute| attribute.name.as_str());
    names.filter(|name| name.starts_with('_') && !KNOWN.contains(name) && !SCRIPT_ATTRIBUTES.contains(name))
}

/// The names of an element's attributes that hold a script.
pub(super) fn scripts_of(element: &Element) -> impl Iterator<Item = &'static str> {
    let has_script = |name: &&str| element.attribute(name).is_some_and(|script| !script.trim().is_empty());
    SCRIPT_ATTRIBUTES.into_iter().filter(has_script)
}

/// The version that the first file to have a `BTCPP_format` gives. Every such attribute is checked.
pub(super) fn stated_version(roots: &[Element]) -> Result<Option<Version>, Diagnostic> {
    let mut stated = None;
    for root in roots {
        let Some(format) = root.attribute("BTCPP_format") else { continue };
        let version = match format.trim().split('.').next() {
            Some("3") => Version::Three,
            Some("4") => Version::Four,
            _ => {
                return Err(root
                    .error(format!("this file has the format {format}"))
                    .with_help("Ganas reads 3 and 4"));
            }
        };
        stated.get_or_insert(version);
    }
    Ok(stated)
}

/// Whether an element can only be meant for version 4. A leaf's name never shows that, since it may be a user's.
pub(super) fn needs_version_4(element: &Element) -> bool {
    let built_in = kind_of(element).and_then(BuiltIn::named);
    let is_parent = !element.children.is_empty();
    let is_new_parent = built_in.as_ref().is_some_and(|node| is_parent && !node.is_in(Version::Three));
    let may_have_new_ports = (built_in.is_some() && is_parent) || element.tag == "SubTree";
    let has_new_port = VERSION_4_ATTRIBUTES.iter().any(|name| element.attribute(name).is_some());
    is_new_parent || (may_have_new_ports && has_new_port) || scripts_of(element).next().is_some()
}
