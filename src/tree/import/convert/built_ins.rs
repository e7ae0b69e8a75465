//! Converting BehaviorTree.CPP's built-in nodes.
//!
//! Each method reads its ports before its children, so that a node which becomes a placeholder has not
//! converted them already.

use super::{Converter, FAULTY, Unsupported, XmlNode};
use crate::tree::import::{
    built_in::{Conversion, kind_of},
    ports::{PortValue, flag},
    text::{comments_on, indented},
};

/// A count of this means for ever, or all the children.
const UNLIMITED: i64 = -1;

impl<'a> Converter<'a> {
    pub(super) fn built_in(
        &mut self,
        mut node: XmlNode<'a>,
        conversion: Conversion,
    ) -> Result<String, Unsupported> {
        let text = self.convert(&mut node, conversion)?;
        for port in node.unread {
            let message = format!("{} has no port `{}`, so it is left out", node.kind, port.name);
            self.warn(node.element, message, "check its spelling");
        }
        Ok(text)
    }

    fn convert(&mut self, node: &mut XmlNode<'a>, conversion: Conversion) -> Result<String, Unsupported> {
        Ok(match conversion {
            Conversion::Control(name) => {
                self.differs_in_version_3 |= name == "MemorySequence";
                format!("{name}({})", self.children(node))
            }
            Conversion::Decorator(name) => format!("{name}({})", self.only_child(node)),
            Conversion::Branches(name) => format!("{name}({})", self.branches(node)),
            Conversion::Counted { name, count_port } => {
                self.differs_in_version_3 = true;
                match self.whole_number(node, &[count_port], None)? {
                    UNLIMITED => format!("{name}(child: {})", self.only_child(node)),
                    times => format!("{name}(times: {}, child: {})", times.max(0), self.only_child(node)),
                }
            }
            Conversion::Leaf(name) => {
                self.check_child_count(node.element, 0..=0);
                name.to_owned()
            }
            Conversion::Parallel => self.parallel(node)?,
            Conversion::ParallelAll => {
                let failures = self.child_count(node, &["max_failures"], 1)?;
                format!("ParallelAll(failures: {failures}, children: {})", self.children(node))
            }
            Conversion::RunOnce => {
                let name = if self.truth(node, "then_skip", true)? { "FirstTimeOnly" } else { "RunOnce" };
                format!("{name}({})", self.only_child(node))
            }
            Conversion::TryCatch => self.try_catch(node)?,
            Conversion::Timeout => match self.seconds(node, "msec")? {
                // BehaviorTree.CPP starts no timer for 0.
                0.0 => format!("Sequence([{}])", self.only_child(node)),
                seconds => format!("Timeout(seconds: {seconds}, child: {})", self.only_child(node)),
            },
            Conversion::Delay => {
                let seconds = self.seconds(node, "delay_msec")?;
                self.warn_of_skipped_children(node);
                format!("Sequence([Wait({seconds}), {}])", self.only_child(node))
            }
            Conversion::Sleep => {
                self.check_child_count(node.element, 0..=0);
                format!("Wait({})", self.seconds(node, "msec")?)
            }
            Conversion::Refused(instead) => {
                return Err(Unsupported { what: format!("the node {}", node.kind), instead });
            }
        })
    }

    fn parallel(&mut self, node: &mut XmlNode<'a>) -> Result<String, Unsupported> {
        self.differs_in_version_3 = true;
        let total = node.element.children.len() as i64;
        let successes =
            self.child_count(node, &["success_count", "success_threshold", "threshold"], UNLIMITED)?;
        // With the oldest port, a parallel fails only when success is out of reach.
        let has_oldest_port = node.element.attribute("threshold").is_some();
        let usual_failures = if has_oldest_port { (total - successes + 1).clamp(1, total.max(1)) } else { 1 };
        let failures = self.child_count(node, &["failure_count", "failure_threshold"], usual_failures)?;
        Ok(format!(
            "Parallel(successes: {successes}, failures: {failures}, children: {})",
            self.children(node)
        ))
    }

    /// All but the last child are tried in turn. If one fails, the last cleans up, and the whole fails.
    fn try_catch(&mut self, node: &mut XmlNode<'a>) -> Result<String, Unsupported> {
        if self.truth(node, "catch_on_halt", false)? {
            let instead = "use an `If`, and have the action clean up when it is stopped";
            return Err(Unsupported { what: "a TryCatch with `catch_on_halt`".to_owned(), instead });
        }
        self.check_child_count(node.element, 2..=usize::MAX);
        self.warn_of_skipped_children(node);
        let Some((catch, tried)) = node.element.children.split_last() else { return Ok(FAULTY.to_owned()) };
        let condition = self.list(tried);
        let otherwise = self.child(catch);
        let fields = format!(
            "condition: Sequence({condition}),\nthen: Succeed,\notherwise: ForceFailure({otherwise}),"
        );
        Ok(format!("If(\n{}\n)", indented(&fields)))
    }

    /// The fields of an `If` or a `While`.
    fn branches(&mut self, node: &XmlNode<'a>) -> String {
        self.check_child_count(node.element, 2..=3);
        self.warn_of_skipped_children(node);
        let mut fields = String::new();
        for (name, child) in ["condition", "then", "otherwise"].into_iter().zip(&node.element.children) {
            fields += &format!("{}{name}: {},\n", comments_on(child), self.node(child));
        }
        format!("\n{}\n", indented(&fields))
    }

    /// These nodes are skipped with their child in BehaviorTree.CPP, but ours end with a result.
    fn warn_of_skipped_children(&mut self, node: &XmlNode) {
        for child in node.element.children.iter().filter(|child| kind_of(child) == Some("RunOnce")) {
            if child.attribute("then_skip").and_then(flag) != Some(false) {
                let message =
                    format!("after its run, this RunOnce succeeds, and {} is not skipped", node.kind);
                self.warn(
                    child,
                    message,
                    format!("if that matters, put the RunOnce around the {}", node.kind),
                );
            }
        }
    }

    fn children(&mut self, node: &XmlNode<'a>) -> String {
        self.check_child_count(node.element, 1..=usize::MAX);
        self.list(&node.element.children)
    }

    fn only_child(&mut self, node: &XmlNode<'a>) -> String {
        self.check_child_count(node.element, 1..=1);
        node.element.children.first().map_or(FAULTY.to_owned(), |child| self.child(child))
    }

    /// Reads a port that counts children. A negative count is from the end: -1 means them all.
    fn child_count(&mut self, node: &mut XmlNode, names: &[&str], default: i64) -> Result<i64, Unsupported> {
        let total = node.element.children.len() as i64;
        let count = self.whole_number(node, names, Some(default))?;
        if count > total.max(1) {
            let message = format!("this {} has only {total} children", node.kind);
            self.report(node.element, message, "use counts that they can reach");
        }
        Ok(if count < 0 { (total + count + 1).max(0) } else { count })
    }

    /// Reads a port that is in milliseconds.
    fn seconds(&mut self, node: &mut XmlNode, name: &str) -> Result<f64, Unsupported> {
        let milliseconds = self.whole_number(node, &[name], None)?;
        if milliseconds < 0 {
            self.report(node.element, format!("`{name}` of {} is negative", node.kind), "use 0 or more");
        }
        Ok(milliseconds as f64 / 1000.0)
    }

    /// Reads a port that has had several `names`. If it is faulty, this reports it and gives 1.
    fn whole_number(
        &mut self,
        node: &mut XmlNode,
        names: &[&str],
        default: Option<i64>,
    ) -> Result<i64, Unsupported> {
        let Some(text) = take_literal(node, names)? else {
            if default.is_none() {
                self.report(node.element, format!("{} needs `{}`", node.kind, names[0]), "add it");
            }
            return Ok(default.unwrap_or(1));
        };
        let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() <= f64::from(u32::MAX);
        if let Some(number) = text.trim().parse().ok().filter(is_whole) {
            return Ok(number as i64);
        }
        let message =
            format!("`{}` of {} is not a whole number up to {}: {text}", names[0], node.kind, u32::MAX);
        self.report(node.element, message, "write it in digits, with no unit");
        Ok(1)
    }

    fn truth(&mut self, node: &mut XmlNode, name: &str, default: bool) -> Result<bool, Unsupported> {
        let Some(text) = take_literal(node, &[name])? else { return Ok(default) };
        let truth = flag(&text);
        if truth.is_none() {
            self.report(
                node.element,
                format!("`{name}` of {} is {text:?}", node.kind),
                "write true or false",
            );
        }
        Ok(truth.unwrap_or(default))
    }
}

/// Takes the first of a node's ports that has one of `names`.
fn take_literal(node: &mut XmlNode, names: &[&str]) -> Result<Option<String>, Unsupported> {
    let position_of = |name: &&str| node.unread.iter().position(|port| port.name == *name);
    let Some(position) = names.iter().find_map(position_of) else { return Ok(None) };
    let port = node.unread.remove(position);
    match port.value {
        PortValue::Literal(text) => Ok(Some(text)),
        PortValue::Entry(entry) => Err(Unsupported {
            what: format!("a {} that reads `{}` from {{{entry}}}", node.kind, port.name),
            instead: "write the node with the value itself",
        }),
    }
}
