//! A decision in words.

use super::{Verdict, inspection::Inspection};
use crate::{
    brain::{Node, Pick},
    score::{Condition, Score},
};

/// The most inputs that one sentence names.
const MAX_CAUSES: usize = 3;

/// One line of the arithmetic from a node's inputs to its value.
pub(crate) struct ArithmeticLine {
    pub depth: usize,
    pub text: String,
    /// The line's position among the node's curves and constants, if it shows one of them.
    pub part: Option<usize>,
}

impl Inspection {
    /// A sentence on who wins, from which inputs, and by how much.
    pub fn why(&self) -> String {
        let explanation = self.explanation();
        let Some(winner) = explanation.winner() else { return "Idle: no node is eligible.".to_owned() };
        let mut path: Vec<&Node> = self.brain().lineage(winner).collect();
        path.reverse();
        format!("{} wins{}. {}.", winner.path(), self.causes(&path), self.margin(&path))
    }

    /// A clause such as ", as health is 20", from the first inputs that the winner's path read.
    fn causes(&self, path: &[&Node]) -> String {
        let mut causes: Vec<String> = Vec::new();
        for node in path {
            let gate = node.gate(self.explanation().was_running(node));
            let limits = gate.map(Condition::limits).unwrap_or_default();
            let curve_inputs = node.score.curves().map(|term| term.input);
            let condition_inputs = limits.into_iter().map(|(input, _)| input);
            for position in curve_inputs.chain(condition_inputs) {
                let Some(value) = self.reading(node, position) else { continue };
                let input = &self.brain().inputs()[position];
                let cause = format!("{} is {}", input.name(), input.quantity(value));
                if causes.len() < MAX_CAUSES && !causes.contains(&cause) {
                    causes.push(cause);
                }
            }
        }
        match causes.split_last() {
            None => String::new(),
            Some((only, [])) => format!(", as {only}"),
            Some((last, others)) => format!(", as {} and {last}", others.join(", ")),
        }
    }

    /// A sentence on the closest that any rival came, in any scope on the winner's path.
    fn margin(&self, path: &[&Node]) -> String {
        let brain = self.brain();
        let explanation = self.explanation();
        let winner = path[path.len() - 1];
        if brain.scope_of(winner).pick == Pick::Machine {
            return self.next_transition(path);
        }

        let value = |node: &Node| explanation.value(node).unwrap_or(0.0);
        let lead = |(own, rival): &(&Node, &Node)| value(own) - value(rival);
        let closest = path
            .iter()
            .filter(|own| brain.scope_of(own).pick != Pick::Machine)
            .flat_map(|own| brain.nodes_in(brain.scope_of(own)).map(move |rival| (*own, rival)))
            .filter(|(_, rival)| explanation.verdict(rival) == Verdict::Lost)
            .min_by(|a, b| lead(a).total_cmp(&lead(b)));
        let Some((own, rival)) = closest else { return "No other node is eligible".to_owned() };

        let subject =
            if own.index == winner.index { "It".to_owned() } else { format!("Its scope {}", own.id()) };
        let scores = format!("{subject} scores {:.2} to {}'s {:.2}", value(own), rival.id(), value(rival));
        let won_by_value =
            value(own) > value(rival) && own.rank == rival.rank && brain.scope_of(own).pick == Pick::Best;
        if won_by_value { scores } else { format!("{scores}, and {}", explanation.advantage(own, rival)) }
    }

    /// A sentence on the first transition out of the deepest state that has one.
    fn next_transition(&self, path: &[&Node]) -> String {
        let brain = self.brain();
        let Some(next) = path.iter().rev().find_map(|state| state.next.first()) else {
            return "It is a state with no way out".to_owned();
        };
        let input_name = |input: usize| brain.inputs()[input].name.clone();
        format!("The machine moves on to {} {}", brain.nodes()[next.to].id(), next.describe(&input_name))
    }

    /// What ruled a node out, and the smallest change of one input that would make it win.
    pub fn why_not(&self, node: &Node) -> String {
        let reason = self.explanation().reason(node);
        if self.explanation().is_on_path(node) {
            return reason;
        }
        match self.would_win(node) {
            Some(change) => format!("{reason}; it would win if {change}"),
            None => format!("{reason}; no single input could make it win"),
        }
    }

    /// The way from a node's inputs, through its curves, to its value: a line for each step.
    pub fn arithmetic(&self, node: &Node) -> Vec<String> {
        self.arithmetic_lines(node).into_iter().map(|line| "  ".repeat(line.depth) + &line.text).collect()
    }

    /// The lines of [`arithmetic`](Self::arithmetic), before they are indented.
    pub(crate) fn arithmetic_lines(&self, node: &Node) -> Vec<ArithmeticLine> {
        let mut lines = Vec::new();
        self.add_score_lines(node, &node.score, 0, &mut lines, &mut 0);
        let modifier = node.modifier + self.state.personality().modifier_of(node.key);
        if modifier != 0.0 {
            let text = format!(
                "{modifier:+.2} from modifiers{}",
                result_suffix(self.value_even_if_ineligible(node))
            );
            lines.push(ArithmeticLine { depth: 0, text, part: None });
        }
        lines
    }

    /// Adds the lines of a score and its parts. `parts` counts the curves and constants that have been added.
    fn add_score_lines(
        &self,
        node: &Node,
        score: &Score,
        depth: usize,
        lines: &mut Vec<ArithmeticLine>,
        parts: &mut usize,
    ) {
        let outcome = result_suffix(score.value(&|input| self.reading(node, input).unwrap_or(f32::NAN)));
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
                lines.push(ArithmeticLine {
                    depth,
                    text: format!("{}{outcome}", combiner.definition().heading),
                    part: None,
                });
                for part in inner {
                    self.add_score_lines(node, part, depth + 1, lines, parts);
                }
                return;
            }
        };
        lines.push(ArithmeticLine { depth, text, part: Some(*parts) });
        *parts += 1;
    }
}

/// The end of a line of arithmetic: an arrow and the value, or nothing for a NaN.
fn result_suffix(value: f32) -> String {
    if value.is_nan() { String::new() } else { format!(" › {value:.2}") }
}
