//! A decision in words.

use super::{Verdict, inspection::Inspection};
use crate::{
    brain::{Node, Pick},
    score::{Comparison, Condition, CurveTerm, Score, rounded},
    text::{t, tr},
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
    /// A sentence on who wins in the first layer, from which inputs, and by how much.
    pub fn why(&self) -> String {
        match self.explanation().winner() {
            Some(winner) => self.why_it_wins(winner),
            None => t("Idle: no node is eligible.").to_owned(),
        }
    }

    /// Like [`why`](Self::why), for the layer that a node is in.
    pub fn why_in(&self, layer: &Node) -> String {
        let top = self.brain().layers().find(|top| top.layer == layer.layer);
        match (self.explanation().winner_in(layer), top) {
            (Some(winner), _) => self.why_it_wins(winner),
            (None, Some(top)) => {
                tr!(
                    "The layer {layer} is idle: {reason}.",
                    layer = top.id(),
                    reason = self.explanation().reason(top)
                )
            }
            (None, None) => self.why(),
        }
    }

    fn why_it_wins(&self, winner: &Node) -> String {
        let mut path: Vec<&Node> = self.brain().lineage(winner).collect();
        path.reverse();
        let ordered_count =
            path.iter().take_while(|node| self.explanation().verdict(node) == Verdict::Ordered).count();
        let (ordered, chosen) = path.split_at(ordered_count);
        if chosen.is_empty() {
            return tr!("{node} runs because the game ordered it.", node = winner.path());
        }
        let sentences = tr!(
            "{node} wins{causes}. {margin}.",
            node = winner.path(),
            causes = self.causes(chosen),
            margin = self.margin(chosen)
        );
        match ordered.last() {
            Some(scope) => {
                tr!("The game ordered {scope}. In it, {sentences}", scope = scope.path(), sentences)
            }
            None => sentences,
        }
    }

    /// A clause such as ", as health is 20", from the first inputs that the winner's path read.
    fn causes(&self, path: &[&Node]) -> String {
        let mut causes: Vec<String> = Vec::new();
        for node in path {
            let gate = node.gate(self.explanation().was_running(node));
            let mut inputs = Vec::new();
            node.score.for_each_input(&mut |input| inputs.push(input));
            inputs.extend(gate.into_iter().flat_map(Condition::comparisons).flat_map(Comparison::inputs));
            for position in inputs {
                let Some(value) = self.reading(node, position) else { continue };
                let input = &self.brain().inputs()[position];
                let cause =
                    tr!("{subject} is {value}", subject = input.name(), value = input.quantity(value));
                if causes.len() < MAX_CAUSES && !causes.contains(&cause) {
                    causes.push(cause);
                }
            }
        }
        match causes.split_last() {
            None => String::new(),
            Some((only, [])) => tr!(", as {only}", only),
            Some((last, others)) => tr!(", as {others} and {last}", others = others.join(", "), last),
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
        let Some((own, rival)) = closest else { return t("No other node is eligible").to_owned() };

        let subject = if own.index == winner.index {
            t("It").to_owned()
        } else {
            tr!("Its scope {scope}", scope = own.id())
        };
        let scores = tr!(
            "{subject} scores {own} to {rival}'s {other}",
            subject,
            own = format!("{:.2}", value(own)),
            rival = rival.id(),
            other = format!("{:.2}", value(rival))
        );
        let won_by_value =
            value(own) > value(rival) && own.rank == rival.rank && brain.scope_of(own).pick == Pick::Best;
        if won_by_value {
            scores
        } else {
            tr!("{scores}, and {advantage}", scores, advantage = explanation.advantage(own, rival))
        }
    }

    /// A sentence on the first transition out of the deepest state that has one.
    fn next_transition(&self, path: &[&Node]) -> String {
        let brain = self.brain();
        let Some(next) = path.iter().rev().find_map(|state| state.next.first()) else {
            return t("It is a state with no way out").to_owned();
        };
        let input_name = |input: usize| brain.inputs()[input].name.clone();
        tr!(
            "The machine moves on to {state} {when}",
            state = brain.nodes()[next.to].id(),
            when = next.describe(&input_name)
        )
    }

    /// What ruled a node out, and the smallest change of one input that would make it win.
    pub fn why_not(&self, node: &Node) -> String {
        self.why_not_within(node, usize::MAX)
    }

    /// Like [`why_not`](Self::why_not), but the search gives up after evaluating about `budget` scores.
    pub(crate) fn why_not_within(&self, node: &Node, budget: usize) -> String {
        let reason = self.explanation().reason(node);
        if self.explanation().is_on_path(node) {
            return reason;
        }
        let search = self.would_win_within(node, budget);
        match search.change {
            Some(change) => format!("{reason}; it {}", self.describe_win(node, &change)),
            None if search.is_complete => format!("{reason}; no single input could make it win"),
            None => format!("{reason}; the search for an input that would make it win reached its limit"),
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
            let text = tr!(
                "{modifier} from modifiers{result}",
                modifier = format!("{modifier:+.2}"),
                result = result_suffix(self.value_even_if_ineligible(node))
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
        let outcome = result_suffix(score.value(&self.reader(node)));
        let text = match score {
            Score::Constant(constant, _) => tr!("always {constant}", constant = format!("{constant:.2}")),
            Score::Curve(term) => {
                let weight = if term.weight == 1.0 { String::new() } else { format!(" ×{}", term.weight) };
                format!("{} › {}{weight}{outcome}", self.argument_in_words(node, term), term.name())
            }
            Score::Combined(combiner, inner) => {
                lines.push(ArithmeticLine {
                    depth,
                    text: format!("{}{outcome}", t(combiner.definition().heading)),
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
        if let Score::Curve(term) = score
            && let Some(inner) = term.inner_score()
        {
            self.add_score_lines(node, inner, depth + 1, lines, parts);
        }
    }

    /// What a curve is read at, such as "health 20". A range that is not simply the input's is given too.
    fn argument_in_words(&self, node: &Node, term: &CurveTerm) -> String {
        let mut words = t("the score below").to_owned();
        if let Some(position) = term.input() {
            let input = &self.brain().inputs()[position];
            let reading = self.reading(node, position).map(|value| format!(" {}", input.quantity(value)));
            words = format!("{}{}", input.name(), reading.unwrap_or_default());
        }
        if term.has_own_range || term.range.fixed().is_none() {
            let range = term.range.resolve(&self.reader(node));
            words += &tr!(" of {start} to {end}", start = rounded(range.start), end = rounded(range.end));
        }
        words
    }
}

/// The end of a line of arithmetic: an arrow and the value, or nothing for a NaN.
fn result_suffix(value: f32) -> String {
    if value.is_nan() { String::new() } else { format!(" › {value:.2}") }
}
