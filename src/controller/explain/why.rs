//! A decision in words.

use super::{Verdict, inspection::Inspection, would_win::WouldWin};
use crate::{
    brain::{Node, Pick},
    score::{Combiner, Condition, Score},
};

/// More than this many inputs do not make a sentence.
const MAX_CAUSES: usize = 3;

/// One line of the way from inputs to a value.
pub(crate) struct Working {
    pub depth: usize,
    pub text: String,
    /// Its position among the node's curves and constants, if it is one of them.
    pub part: Option<usize>,
}

impl Inspection {
    /// A sentence on who wins, from which inputs, and by how much.
    pub fn why(&self) -> String {
        let explanation = self.explanation();
        let Some(winner) = explanation.winner() else { return "Idle: no node is eligible.".to_owned() };
        let mut path: Vec<&Node> = self.brain().lineage(winner).collect();
        path.reverse();
        format!("{} wins{}. {}.", winner.path(), self.causes(&path), self.contest(&path))
    }

    fn causes(&self, path: &[&Node]) -> String {
        let mut causes: Vec<String> = Vec::new();
        for node in path {
            let gate =
                node.gate(self.explanation().was_running(node)).map(Condition::limits).unwrap_or_default();
            for position in
                node.score.curves().map(|term| term.input).chain(gate.into_iter().map(|(input, _)| input))
            {
                let input = &self.brain().inputs()[position];
                let cause = self
                    .reading(node, position)
                    .map(|value| format!("{} is {}", input.name(), input.quantity(value)));
                causes.extend(cause.filter(|cause| causes.len() < MAX_CAUSES && !causes.contains(cause)));
            }
        }
        match causes.split_last() {
            None => String::new(),
            Some((only, [])) => format!(", as {only}"),
            Some((last, others)) => format!(", as {} and {last}", others.join(", ")),
        }
    }

    /// The closest that any rival came, in any scope on the winner's path.
    fn contest(&self, path: &[&Node]) -> String {
        let brain = self.brain();
        let explanation = self.explanation();
        let winner = path[path.len() - 1];
        if brain.scope_of(winner).pick == Pick::Machine {
            let name = |input: usize| brain.inputs()[input].name.clone();
            return path.iter().rev().find_map(|state| state.next.first()).map_or(
                "It is a state with no way out".to_owned(),
                |next| {
                    format!(
                        "The machine moves on to {} {}",
                        brain.nodes()[next.to].id(),
                        next.describe(&name)
                    )
                },
            );
        }
        let value = |node: &Node| explanation.value(node).unwrap_or(0.0);
        let rivals = path
            .iter()
            .filter(|own| brain.scope_of(own).pick != Pick::Machine)
            .flat_map(|own| brain.nodes_in(brain.scope_of(own)).map(move |rival| (*own, rival)));
        let closest = rivals
            .filter(|(_, rival)| explanation.verdict(rival) == Verdict::Lost)
            .min_by(|a, b| (value(a.0) - value(a.1)).total_cmp(&(value(b.0) - value(b.1))));
        let Some((own, rival)) = closest else { return "No other node is eligible".to_owned() };
        let subject =
            if own.index == winner.index { "It".to_owned() } else { format!("Its scope {}", own.id()) };
        let scores = format!("{subject} scores {:.2} to {}'s {:.2}", value(own), rival.id(), value(rival));
        match value(own) > value(rival) && own.rank == rival.rank && brain.scope_of(own).pick == Pick::Best {
            true => scores,
            false => format!("{scores}, and {}", &explanation.reason_for_losing(rival)[own.id().len() + 1..]),
        }
    }

    /// What ruled a node out, and the smallest change of one input that would make it win.
    pub fn why_not(&self, node: &Node) -> String {
        self.why_not_given(node, self.would_win(node).as_ref())
    }

    pub(crate) fn why_not_given(&self, node: &Node, change: Option<&WouldWin>) -> String {
        let reason = self.explanation().reason(node);
        match change {
            _ if self.explanation().is_on_path(node) => reason,
            Some(change) => format!("{reason}; it would win if {change}"),
            None => format!("{reason}; no single input could make it win"),
        }
    }

    /// The way from a node's inputs, through its curves, to its value: a line for each step.
    pub fn arithmetic(&self, node: &Node) -> Vec<String> {
        self.workings(node).into_iter().map(|line| "  ".repeat(line.depth) + &line.text).collect()
    }

    pub(crate) fn workings(&self, node: &Node) -> Vec<Working> {
        let mut lines = Vec::new();
        self.work_out(node, &node.score, 0, &mut lines, &mut 0);
        let modifier = node.modifier + self.state.personality().modifier_of(node.key);
        if modifier != 0.0 {
            let text = format!("{modifier:+.2} from modifiers{}", result(self.bare_value(node)));
            lines.push(Working { depth: 0, text, part: None });
        }
        lines
    }

    fn work_out(
        &self,
        node: &Node,
        score: &Score,
        depth: usize,
        lines: &mut Vec<Working>,
        parts: &mut usize,
    ) {
        let outcome = result(score.value(&|input| self.reading(node, input).unwrap_or(f32::NAN)));
        let text = match score {
            Score::Constant(constant, _) => format!("always {constant:.2}"),
            Score::Curve(term) => {
                let input = &self.brain().inputs()[term.input];
                let reading =
                    self.reading(node, term.input).map(|value| format!(" {}", input.quantity(value)));
                let weight = if term.weight == 1.0 { String::new() } else { format!(" ×{}", term.weight) };
                format!("{}{} › {}{weight}{outcome}", input.name(), reading.unwrap_or_default(), term.name())
            }
            Score::Combined(combiner, inner) => {
                lines.push(Working { depth, text: format!("{}{outcome}", in_words(*combiner)), part: None });
                return inner.iter().for_each(|part| self.work_out(node, part, depth + 1, lines, parts));
            }
        };
        lines.push(Working { depth, text, part: Some(*parts) });
        *parts += 1;
    }
}

fn result(value: f32) -> String {
    if value.is_nan() { String::new() } else { format!(" › {value:.2}") }
}

fn in_words(combiner: Combiner) -> &'static str {
    match combiner {
        Combiner::Sum => "the sum of these",
        Combiner::Product => "the product of these",
        Combiner::Mean => "the mean of these",
        Combiner::Min => "the least of these",
        Combiner::Max => "the greatest of these",
        Combiner::Compensated => "the compensated product of these",
        Combiner::Expected => "the sum of each chance × worth",
    }
}
