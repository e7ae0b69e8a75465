//! Random brains and inputs.

use fastrand::Rng;

use crate::{brain::Brain, controller::Inputs, file::Family, score::ScoreKind};

pub struct Generator {
    pub rng: Rng,
    /// Brains have few machines and few scopes below a `for_each`, and inputs are seldom NaN, so that the SIMD
    /// evaluator decides most.
    pub suits_simd: bool,
    /// No range names an input.
    pub has_fixed_ranges: bool,
    /// The sets of the `for_each` nodes above the one that is being written.
    sets: Vec<&'static str>,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), suits_simd: false, has_fixed_ranges: false, sets: Vec::new() }
    }

    /// A number of eighths from 0 to 1. It is coarse so that ties and values exactly at a limit are common.
    pub fn number(&mut self) -> f32 {
        f32::from(self.rng.u8(..=8)) / 8.0
    }

    fn input(&mut self) -> String {
        let mut names = vec!["a", "b", "c", "a", "b", "c", "reversed", "busy"];
        if !self.has_fixed_ranges {
            names.extend(["bounded", "rested"]);
        }
        names.extend(&self.sets);
        format!("{:?}", names[self.rng.usize(..names.len())])
    }

    /// A number, or now and then the name of an input other than `own`.
    fn operand(&mut self, own: &str) -> String {
        let input = self.input();
        if input != own && !self.has_fixed_ranges && self.rng.u8(..4) == 0 {
            input
        } else {
            self.number().to_string()
        }
    }

    /// Now and then a `range` field for a curve on `input`. It may be reversed.
    fn own_range(&mut self, input: &str) -> String {
        let start = self.operand(input);
        let end = self.operand(input);
        if start != end && self.rng.u8(..4) == 0 {
            format!("range: ({start}, {end}),")
        } else {
            String::new()
        }
    }

    /// From one to three items, each followed by a comma.
    fn several(&mut self, mut one: impl FnMut(&mut Self) -> String) -> String {
        (0..self.rng.usize(1..4)).map(|_| one(self) + ",").collect()
    }

    fn shape(&mut self) -> String {
        let a = self.number();
        let b = self.number();
        match self.rng.u8(..9) {
            6 => format!("Power(exponent: {}, origin: {b})", a * 4.0),
            7 => format!("Logit(steepness: {}, to: {b})", a * 16.0 + 0.5),
            8 => format!("Sine(cycles: {}, phase: {b})", a * 4.0 - 1.0),
            0 => format!("Linear(from: {a}, to: {b})"),
            1 => format!("Power(exponent: {})", a * 4.0),
            2 => format!("Logistic(midpoint: {a}, steepness: {})", b * 20.0 - 10.0),
            3 => format!("Bell(centre: {a}, width: {})", b + 0.1),
            4 => format!("Step(at: {a}, from: {b})"),
            _ => {
                let key = |this: &mut Self| {
                    let next = ["Linear", "Step", "Cubic"][this.rng.usize(..3)];
                    format!("(x: {}, y: {}, next: {next})", this.number(), this.number())
                };
                format!("Keys([{}])", self.several(key))
            }
        }
    }

    pub fn score(&mut self, depth: u8) -> String {
        let takes_scores = |kind: &ScoreKind| !kind.is_term() && !kind.takes_outcomes();
        let combiners: Vec<ScoreKind> = ScoreKind::all().filter(takes_scores).collect();
        match self.rng.usize(..if depth == 0 { 6 } else { 7 + combiners.len() }) {
            0 => format!("Constant({})", self.number()),
            5 if depth > 0 => {
                format!(
                    "Curve({} score: {}, shape: {})",
                    self.own_range(""),
                    self.score(depth - 1),
                    self.shape()
                )
            }
            1..6 => {
                let input = self.input();
                let range = self.own_range(&input);
                format!(
                    "Curve({range} input: {input}, shape: {}, weight: {})",
                    self.shape(),
                    self.number() + 0.5
                )
            }
            6 => {
                let outcome =
                    |this: &mut Self| format!("(chance: {}, worth: {})", this.score(0), this.score(0));
                format!("Expected([{}])", self.several(outcome))
            }
            kind => {
                let name = combiners[kind - 7].name();
                format!("{name}([{}])", self.several(|this| this.score(depth - 1)))
            }
        }
    }

    pub fn condition(&mut self, depth: u8) -> String {
        match self.rng.u8(..if depth == 0 { 2 } else { 5 }) {
            0 | 1 => {
                let relations = ["Above", "Below", "Above", "Below", "AtLeast", "AtMost", "Equals"];
                let input = self.input();
                format!("{}({input}, {})", relations[self.rng.usize(..relations.len())], self.operand(&input))
            }
            2 => format!("Not({})", self.condition(depth - 1)),
            3 => format!("All([{}])", self.several(|this| this.condition(depth - 1))),
            _ => format!("Any([{}])", self.several(|this| this.condition(depth - 1))),
        }
    }

    pub fn node(&mut self, id: usize, depth: u8) -> String {
        let outer = self.sets.len();
        let set = ["kits", "foes"][self.rng.usize(..2)];
        let mut text = format!("(id: \"{id}\",");
        if self.rng.u8(..4) == 0 && !self.sets.contains(&set) {
            self.sets.push(set);
            text += &format!("for_each: {set:?},");
        }
        let optional = [
            format!("when: {},", self.condition(1)),
            format!("keep: {},", self.condition(1)),
            format!("modifier: {},", self.number() - 0.5),
            format!("rank: {},", self.rng.i8(-1..=1)),
            format!("cooldown: {},", self.number()),
            format!("active: {},", self.rng.bool()),
            format!("commit: {},", ["UntilDone", "Seconds(0.5)"][self.rng.usize(..2)]),
        ];
        text.extend(optional.into_iter().filter(|_| self.rng.u8(..4) == 0));
        if text.contains("for_each")
            && text.contains("cooldown")
            && self.sets.len() > outer
            && text.len() % 2 == 0
        {
            text += "cooldown_per_target: true,";
        }
        text += &format!("score: {},", self.score(2));
        let scope_odds = if self.suits_simd && self.sets.len() > outer { 20 } else { 3 };
        if depth > 0 && self.rng.u8(..scope_odds) == 0 {
            text += &format!("then: Scope({})),", self.scope(depth - 1));
        } else {
            text += "then: Action(\"act\")),";
        }
        self.sets.truncate(outer);
        text
    }

    pub fn scope(&mut self, depth: u8) -> String {
        let picks = ["Best", "Best", "First", "Machine", "Weighted(within: 0.4)"];
        let mut pick = picks[self.rng.usize(..picks.len())];
        if self.suits_simd && pick == "Machine" && self.rng.u8(..4) > 0 {
            pick = "Best";
        }
        let count = self.rng.usize(1..6);
        let transition = |this: &mut Self| {
            let after = ["None", "None", "Success", "Failure", "End"][this.rng.usize(..5)];
            format!("(when: {}, after: {after}, to: \"{}\")", this.condition(1), this.rng.usize(..count))
        };
        let mut node = |id: usize| match pick {
            "Machine" => {
                self.node(id, depth).replacen(',', &format!(", next: [{}],", self.several(transition)), 1)
            }
            _ => self.node(id, depth),
        };
        let nodes: String = (0..count).map(&mut node).collect();
        format!(
            "pick: {pick}, momentum: {}, threshold: {}, nodes: [{nodes}]",
            self.number() / 4.0,
            self.number() / 2.0 - 0.125
        )
    }

    pub fn brain(&mut self, depth: u8) -> Brain {
        let mut scope = self.scope(depth);
        if self.rng.u8(..3) == 0 {
            let when = if self.rng.bool() { format!("when: {},", self.condition(0)) } else { String::new() };
            let layer =
                format!("(id: \"layer\", layer: true, {when} then: Scope({})),]", self.scope(depth.min(1)));
            scope.replace_range(scope.len() - 1.., &layer);
        }
        if self.rng.u8(..4) > 0 {
            return Brain::from_text("random", &brain_text(&scope)).unwrap();
        }

        let options =
            format!("(slot: \"extra\", inputs: {{{}}}, nodes: [{}])", inputs_text("9"), self.node(9, 0));
        // An option's clocks time its own nodes, so they need names of their own.
        let options =
            options.replace("\"rested\"", "\"option_rested\"").replace("\"busy\"", "\"option_busy\"");
        let text = brain_text(&format!("slot: \"extra\", {scope}"));
        let read = |path: &str| Ok(if path == "random" { &text } else { &options }.as_bytes().to_vec());
        Brain::load_with_options("random", &["extra.options.ron"], read).unwrap()
    }

    /// Changes a few of the values, so that most bots go on as they were.
    pub fn nudge(&mut self, inputs: &mut Inputs) {
        for name in ["a", "b", "c", "reversed", "bounded", "kits", "foes"] {
            for value in inputs.column_mut(name).unwrap() {
                if self.rng.u8(..8) == 0 {
                    *value = self.number();
                }
            }
        }
    }

    /// Gives each bot random candidates and values, some of which are NaN, infinite or out of range.
    pub fn fill(&mut self, inputs: &mut Inputs, bots: usize) {
        inputs.reset(bots);
        for bot in 0..bots {
            for key in 0..6 {
                if self.rng.u8(..4) > 0 {
                    inputs.offer(bot, ["kits", "foes"][key % 2], key as u64);
                }
            }
        }
        for name in ["a", "b", "c", "reversed", "bounded", "kits", "foes"] {
            for value in inputs.column_mut(name).unwrap() {
                let kind = self.rng.u8(..60);
                let avoids_nan = self.suits_simd && self.rng.u8(..8) > 0;
                *value = match kind {
                    0 if !avoids_nan => f32::NAN,
                    0 | 1 => f32::INFINITY,
                    2..30 => self.number(),
                    _ => self.rng.f32() * 1.2 - 0.1,
                };
            }
        }
    }
}

/// A brain's text, from its root scope's fields. Its clocks time its first node.
pub fn brain_text(scope: &str) -> String {
    let first_id = scope.split("id: \"").nth(1).and_then(|rest| rest.split('"').next()).unwrap();
    format!("(inputs: {{{}}}, {scope})", inputs_text(first_id))
}

/// The inputs that random scores read. Their clocks time the node `timed`.
fn inputs_text(timed: &str) -> String {
    format!(
        r#""a": (), "b": (range: (-1, 2)), "c": (), "kits": (of: "kits"), "foes": (of: "foes"),
        "reversed": (range: (1.5, 0)), "bounded": (range: (0, "c")),
        "rested": (since: {timed:?}, range: (0, "b")), "busy": (running: {timed:?}, range: (0, 2))"#
    )
}
