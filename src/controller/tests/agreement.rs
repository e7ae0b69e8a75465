//! The controller, in columns, against the plain evaluator, on random brains.

use std::time::Duration;

use fastrand::Rng;

use crate::{brain::Brain, controller::*};

struct Generator {
    rng: Rng,
    sets: Vec<&'static str>,
}

impl Generator {
    /// Coarse, so that ties and values exactly at a limit are common.
    fn number(&mut self) -> f32 {
        f32::from(self.rng.u8(..=8)) / 8.0
    }

    fn input(&mut self) -> String {
        let names: Vec<&str> = ["a", "b", "c"].into_iter().chain(self.sets.iter().copied()).collect();
        format!("{:?}", names[self.rng.usize(..names.len())])
    }

    fn several(&mut self, mut one: impl FnMut(&mut Self) -> String) -> String {
        (0..self.rng.usize(1..4)).map(|_| one(self) + ",").collect()
    }

    fn shape(&mut self) -> String {
        let (a, b) = (self.number(), self.number());
        match self.rng.u8(..6) {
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

    fn score(&mut self, depth: u8) -> String {
        match self.rng.usize(..if depth == 0 { 6 } else { 13 }) {
            0 => format!("Constant({})", self.number()),
            1..6 => format!(
                "Curve(input: {}, shape: {}, weight: {})",
                self.input(),
                self.shape(),
                self.number() + 0.5
            ),
            6 => {
                let outcome =
                    |this: &mut Self| format!("(chance: {}, worth: {})", this.score(0), this.score(0));
                format!("Expected([{}])", self.several(outcome))
            }
            kind => {
                let name = ["Sum", "Product", "Mean", "Min", "Max", "Compensated"][kind - 7];
                format!("{name}([{}])", self.several(|this| this.score(depth - 1)))
            }
        }
    }

    fn condition(&mut self, depth: u8) -> String {
        match self.rng.u8(..if depth == 0 { 2 } else { 5 }) {
            0 => format!("Above({}, {})", self.input(), self.number()),
            1 => format!("Below({}, {})", self.input(), self.number()),
            2 => format!("Not({})", self.condition(depth - 1)),
            3 => format!("All([{}])", self.several(|this| this.condition(depth - 1))),
            _ => format!("Any([{}])", self.several(|this| this.condition(depth - 1))),
        }
    }

    fn node(&mut self, id: usize, depth: u8) -> String {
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
        text += &format!("score: {},", self.score(2));
        text += &match depth > 0 && self.rng.u8(..3) == 0 {
            true => format!("then: Scope({})),", self.scope(depth - 1)),
            false => "then: Action(\"act\")),".to_owned(),
        };
        self.sets.truncate(outer);
        text
    }

    fn scope(&mut self, depth: u8) -> String {
        let pick = ["Best", "Best", "First", "Weighted(within: 0.4)"][self.rng.usize(..4)];
        let nodes: String = (0..self.rng.usize(1..6)).map(|id| self.node(id, depth)).collect();
        format!(
            "pick: {pick}, momentum: {}, threshold: {}, nodes: [{nodes}]",
            self.number() / 4.0,
            self.number() / 2.0 - 0.125
        )
    }

    fn brain(&mut self) -> Brain {
        let inputs = r#""a": (), "b": (range: (-1, 2)), "c": (), "kits": (of: "kits"), "foes": (of: "foes")"#;
        Brain::from_text("random", &format!("(inputs: {{{inputs}}}, {})", self.scope(3))).unwrap()
    }

    fn fill(&mut self, inputs: &mut Inputs, bots: usize) {
        inputs.reset(bots);
        for (bot, set, key) in
            (0..bots).flat_map(|bot| (0..6).map(move |key| (bot, ["kits", "foes"][key % 2], key)))
        {
            if self.rng.u8(..4) > 0 {
                inputs.offer(bot, set, key as u64);
            }
        }
        for name in ["a", "b", "c", "kits", "foes"] {
            for value in inputs.column_mut(name).unwrap() {
                *value = match self.rng.u8(..60) {
                    0 => f32::NAN,
                    1 => f32::INFINITY,
                    2..30 => self.number(),
                    _ => self.rng.f32() * 1.2 - 0.1,
                };
            }
        }
    }
}

#[test]
fn the_controller_decides_as_the_plain_evaluator_does() {
    let mut generator = Generator { rng: Rng::with_seed(7), sets: Vec::new() };
    let mut controller = Controller::default();
    let (mut nested, mut targeted, mut idle) = (0, 0, 0);
    for _ in 0..150 {
        let brain = generator.brain();
        let bots = generator.rng.usize(1..140);
        let mut fast: Vec<RunState> = (0..bots as u64).map(RunState::new).collect();
        for state in fast.iter_mut().step_by(3) {
            let node = &brain.nodes()[generator.rng.usize(..brain.nodes().len())];
            state.personality_mut().set_modifier(node.path(), generator.number() - 0.5);
            state.personality_mut().set_active(node.path(), generator.rng.u8(..4) > 0);
        }
        let mut plain = fast.clone();
        let mut inputs = Inputs::new(&brain, bots);
        for now in (0..12).map(|tick| Duration::from_millis(250 * tick)) {
            generator.fill(&mut inputs, bots);
            for (bot, decision) in controller.decide(&inputs, &mut fast, now).iter().enumerate() {
                let explanation = explain(&inputs, bot, &plain[bot], now);
                let winner = explanation.winner().map(|node| node.path());
                assert_eq!(decision.node(&brain).map(|node| node.path()), winner);
                assert_eq!(decision.target(), explanation.target());
                assert_eq!(decision.starts(), explanation.apply(&mut plain[bot]));
                assert_eq!(fast[bot], plain[bot]);
                nested += usize::from(winner.is_some_and(|path| path.contains('/')));
                targeted += usize::from(decision.target().is_some());
                idle += usize::from(winner.is_none());
                if let Some(outcome) = [Outcome::Success, Outcome::Failure].get(generator.rng.usize(..10)) {
                    fast[bot].finish(&brain, *outcome, now);
                    plain[bot].finish(&brain, *outcome, now);
                }
            }
        }
    }
    assert!(nested.min(targeted).min(idle) > 5000, "{nested} {targeted} {idle}");
}
