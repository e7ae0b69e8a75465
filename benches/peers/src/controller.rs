//! The controller alone, with no engine.

use std::{hint::black_box, time::Duration};

use ganas::{
    brain::Brain,
    controller::{Controller, Inputs, RunState},
};

use crate::{
    scorecard::Scorecard,
    timing::{best_times, nanoseconds_each, time},
    workload::{self, ACTIONS, Curve, Readings, assert_is_best, exact_scores, readings, variant},
};

const BOTS: usize = 10_000;
const TICKS: usize = 30;
const ROUNDS: usize = 15;

struct Crowd {
    inputs: Inputs,
    states: Vec<RunState>,
    controller: Controller,
    tick: u32,
}

impl Crowd {
    fn new(text: &str) -> Self {
        let brain = Brain::from_text("8x3.brain.ron", text).expect("the brain is valid");
        let states = (0..BOTS as u64).map(RunState::new).collect();
        Self { inputs: Inputs::new(&brain, BOTS), states, controller: Controller::default(), tick: 0 }
    }

    fn round(&mut self) -> f64 {
        let mut total = Duration::ZERO;
        for _ in 0..TICKS {
            self.tick += 1;
            let all: Vec<Readings> = (0..BOTS as u32).map(|bot| readings(bot, self.tick)).collect();
            for input in 0..8 {
                let column = self.inputs.column_mut(&input.to_string()).expect("it is declared");
                for (value, readings) in column.iter_mut().zip(&all) {
                    *value = readings[input];
                }
            }
            let now = Duration::from_secs(self.tick.into()) / 60;
            total += time(|| _ = black_box(self.controller.decide(&self.inputs, &mut self.states, now)));
        }
        nanoseconds_each(total, BOTS * TICKS)
    }

    /// Calls `judge` with each bot's readings, and the ids on the path of the node that it chose.
    fn check(&mut self, judge: impl Fn(&Readings, &[usize])) {
        let decisions = self.controller.decide(&self.inputs, &mut self.states, Duration::MAX);
        for (bot, decision) in (0..).zip(decisions) {
            let path = decision.node(self.inputs.brain()).map_or("", |node| node.path());
            let ids: Vec<usize> = path.split('/').flat_map(str::parse).collect();
            judge(&readings(bot, self.tick), &ids);
        }
    }
}

pub fn against_formulas(scorecard: &mut Scorecard) {
    let mut formulas = Crowd::new(&workload::brain(&ACTIONS, Curve::as_formula));
    let mut keys = Crowd::new(&workload::brain(&ACTIONS, Curve::as_keys));
    let mut chosen = vec![0; BOTS];
    let mut tick = 0;
    let mut by_hand = || {
        let mut total = Duration::ZERO;
        for _ in 0..TICKS {
            tick += 1;
            let all: Vec<Readings> = (0..BOTS as u32).map(|bot| readings(bot, tick)).collect();
            total += time(|| {
                for (chosen, readings) in chosen.iter_mut().zip(black_box(&all)) {
                    *chosen = workload::best(readings);
                }
                black_box(&chosen);
            });
        }
        nanoseconds_each(total, BOTS * TICKS)
    };
    let [hand, with_formulas, with_keys] = best_times(
        ROUNDS,
        "a bot",
        [
            ("hand-written formulas", &mut by_hand),
            ("the controller, with formulas", &mut || formulas.round()),
            ("the controller, with 4-key curves", &mut || keys.round()),
        ],
    );
    formulas.check(|readings, path| assert_is_best(&workload::scores(readings), path.first().copied()));
    let curves = ACTIONS.map(|action| action.map(|(input, curve)| (input, curve.through_keys())));
    keys.check(|readings, path| {
        let scores = curves
            .each_ref()
            .map(|action| action.iter().map(|(input, curve)| curve.value_at(readings[*input])).product());
        assert_is_best(&scores, path.first().copied());
    });
    scorecard.at_least("formulas, times as fast as by hand", hand / with_formulas, 2.0);
    scorecard.at_least("keys, times as fast as by hand", hand / with_keys, 2.0);
}

/// Each scope is scored as a node of 8×3 is, so that bots spread over all eight.
pub fn in_scopes(scorecard: &mut Scorecard) {
    let groups: [_; 8] = std::array::from_fn(|group| variant(group + 1));
    let scope = |(id, actions): (usize, &[workload::Action; 8])| {
        let inner: String =
            (0..8).map(|id| workload::node(id, actions[id], Curve::as_formula, "Action(\"a\")")).collect();
        workload::node(id, ACTIONS[id], Curve::as_formula, &format!("Scope(nodes: [{inner}])"))
    };
    let mut nested =
        Crowd::new(&workload::brain_of(&groups.iter().enumerate().map(scope).collect::<String>()));
    let mut flat = Crowd::new(&workload::brain(groups.as_flattened(), Curve::as_formula));
    let [flat_cost, nested_cost] = best_times(
        ROUNDS,
        "a bot",
        [("64 nodes, flat", &mut || flat.round()), ("64 nodes in 8 scopes", &mut || nested.round())],
    );
    flat.check(|readings, path| {
        assert_is_best(&exact_scores(groups.as_flattened(), readings), path.first().copied())
    });
    nested.check(|readings, path| {
        assert_is_best(&workload::scores(readings), path.first().copied());
        if let Some(group) = path.first() {
            assert_is_best(&exact_scores(&groups[*group], readings), path.get(1).copied());
        }
    });
    scorecard.at_least("scopes, times as fast as flat", flat_cost / nested_cost, 3.0);
}
