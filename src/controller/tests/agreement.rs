//! The batch evaluators against the reference evaluator, which calls the rules directly.

use std::{cmp::Ordering, collections::HashSet, time::Duration};

use super::{generator::Generator, test_bot::TestBot};
use crate::{
    brain::{Brain, Pick},
    controller::*,
};

#[test]
fn the_controller_decides_as_the_reference_evaluator_does() {
    let mut generator = Generator::new(7);
    let mut controller = Controller::default();
    let mut nested = 0;
    let mut targeted = 0;
    let mut idle = 0;
    let mut layered = 0;
    let mut ordered = 0;
    let mut unchanged = UnchangedCounts::default();
    for round in 0..300 {
        generator.suits_simd = round >= 150;
        let brain = generator.brain(3);
        let bots = if round % 100 == 99 { BATCH_SIZE + 70 } else { generator.rng.usize(1..140) };
        let mut states: Vec<RunState> = (0..bots as u64).map(RunState::new).collect();
        for state in states.iter_mut().step_by(3) {
            let node = &brain.nodes()[generator.rng.usize(..brain.nodes().len())];
            state.personality_mut().set_modifier(node.path(), generator.number() - 0.5);
            state.personality_mut().set_active(node.path(), generator.rng.u8(..4) > 0);
        }
        if !generator.suits_simd {
            give_orders(&mut generator, &brain, &mut states);
        }
        let mut reference_states = states.clone();

        let mut inputs = Inputs::new(&brain, bots);
        for now in (0..12).map(|tick| Duration::from_millis(250 * tick)) {
            if generator.suits_simd && !now.is_zero() {
                generator.nudge(&mut inputs);
            } else {
                generator.fill(&mut inputs, bots);
            }
            let decisions = controller.decide(&inputs, &mut states, now).to_vec();
            if bots <= BATCH_SIZE {
                unchanged.count(&controller, &brain, &decisions);
            }
            for (bot, decision) in decisions.iter().enumerate() {
                let explanation = explain(&inputs, bot, &reference_states[bot], now);
                let winner = explanation.winner().map(|node| node.path());
                assert_eq!(decision.node(&brain).map(|node| node.path()), winner);
                assert_eq!(decision.target(), explanation.target());
                assert_eq!(decision.starts(), explanation.apply(&mut reference_states[bot]));
                assert_eq!(states[bot], reference_states[bot]);

                for layer in brain.layers() {
                    let decision = controller.decisions_in(layer)[bot];
                    let winner = explanation.winner_in(layer).map(|node| node.path());
                    assert_eq!(decision.node(&brain).map(|node| node.path()), winner);
                    assert_eq!(decision.target(), explanation.target_in(layer));
                    layered += usize::from(winner.is_some());
                    if generator.rng.u8(..5) == 0 {
                        states[bot].finish_in(&brain, layer, Outcome::Failure, now);
                        reference_states[bot].finish_in(&brain, layer, Outcome::Failure, now);
                    }
                }

                ordered += explanation
                    .winners()
                    .filter(|node| explanation.verdict(node) == Verdict::Ordered)
                    .count();
                nested += usize::from(winner.is_some_and(|path| path.contains('/')));
                targeted += usize::from(decision.target().is_some());
                idle += usize::from(winner.is_none());

                // One action in five ends.
                if let Some(outcome) = [Outcome::Success, Outcome::Failure].get(generator.rng.usize(..10)) {
                    states[bot].finish(&brain, *outcome, now);
                    reference_states[bot].finish(&brain, *outcome, now);
                }
            }
        }
    }
    assert!(nested > 5000, "only {nested} winners were in an inner scope");
    assert!(targeted > 5000, "only {targeted} winners had a target");
    assert!(idle > 5000, "only {idle} decisions had no winner");
    assert!(layered > 5000, "only {layered} winners were in a later layer");
    assert!(ordered > 2000, "only {ordered} winners were ordered");
    assert!(unchanged.on_target > 2000, "{unchanged:?}");
    assert!(unchanged.after_draw > 2000, "{unchanged:?}");
    assert!(unchanged.with_layers > 2000, "{unchanged:?}");
}

/// How often the SIMD evaluator found that a bot goes on unchanged, and reported nothing.
#[derive(Debug, Default)]
struct UnchangedCounts {
    on_target: usize,
    after_draw: usize,
    with_layers: usize,
}

impl UnchangedCounts {
    fn count(&mut self, controller: &Controller, brain: &Brain, decisions: &[Decision]) {
        let reported: HashSet<u32> =
            controller.selections.list.iter().map(|selection| selection.row).collect();
        for (_, decision) in (0..).zip(decisions).filter(|(row, _)| !reported.contains(row)) {
            let pick = decision.node(brain).map(|node| brain.scope_of(node).pick);
            self.on_target += usize::from(decision.target().is_some());
            self.after_draw += usize::from(matches!(pick, Some(Pick::Weighted { .. })));
            self.with_layers += usize::from(brain.has_layers());
        }
    }
}

/// Orders some bots to run a random node, half of them on a target that may or may not be offered.
fn give_orders(generator: &mut Generator, brain: &Brain, states: &mut [RunState]) {
    for state in states.iter_mut().skip(4).step_by(5) {
        let node = &brain.nodes()[generator.rng.usize(..brain.nodes().len())];
        state.order(node.path(), generator.rng.bool().then(|| generator.rng.u64(..6)));
    }
}

/// Inputs in which a bot has no candidates until they are offered, whose values are wrong until they are fetched.
struct WithheldInputs<'a> {
    truth: &'a Inputs,
    known: Inputs,
    /// For each set, the row in `truth` of each row in `known`.
    true_rows: Vec<Vec<usize>>,
    offered: HashSet<(usize, usize)>,
    fetched: HashSet<(usize, usize)>,
    rng: fastrand::Rng,
}

impl<'a> WithheldInputs<'a> {
    fn new(truth: &'a Inputs, rng: fastrand::Rng) -> Self {
        let brain = truth.brain();
        let mut known = Inputs::new(brain, truth.bots());
        for input in (0..brain.inputs().len()).filter(|input| brain.inputs()[*input].of().is_none()) {
            known.values_mut(input).copy_from_slice(truth.values(input));
        }
        let true_rows = vec![Vec::new(); brain.target_sets().count()];
        Self { truth, known, true_rows, offered: HashSet::new(), fetched: HashSet::new(), rng }
    }
}

impl InputSupply for WithheldInputs<'_> {
    const IS_LAZY: bool = true;

    fn inputs(&self) -> &Inputs {
        &self.known
    }

    fn offer(&mut self, set: usize, bots: impl Iterator<Item = usize>) {
        let first_new = self.true_rows[set].len();
        for bot in bots.filter(|bot| self.offered.insert((set, *bot))) {
            let rows = self.truth.rows(bot, set);
            self.known.append_candidates(bot, set, rows.clone().map(|row| self.truth.key(set, row)));
            self.true_rows[set].extend(rows);
        }
        self.known.grow_columns(set);
        for (input, _) in
            self.truth.brain().inputs().iter().enumerate().filter(|(_, input)| input.set == Some(set))
        {
            self.known.values_mut(input)[first_new..].fill_with(|| self.rng.f32());
        }
    }

    fn fetch(&mut self, input: usize, rows: impl Iterator<Item = usize>) {
        let set = self.truth.brain().inputs()[input].set.unwrap();
        for row in rows {
            self.known.values_mut(input)[row] = self.truth.values(input)[self.true_rows[set][row]];
            self.fetched.insert((input, row));
        }
    }
}

#[test]
fn fetching_only_the_inputs_that_can_matter_changes_no_decision() {
    let mut generator = Generator::new(11);
    let mut controller = Controller::default();
    let mut fetched = 0;
    let mut withheld = 0;
    for round in 0..300 {
        generator.suits_simd = round >= 200;
        let brain = generator.brain(3);
        let bots = generator.rng.usize(1..40);
        let mut eager_states: Vec<RunState> = (0..bots as u64).map(RunState::new).collect();
        if generator.rng.u8(..4) == 0 {
            give_orders(&mut generator, &brain, &mut eager_states);
        }
        let mut lazy_states = eager_states.clone();
        let mut inputs = Inputs::new(&brain, bots);
        for now in (0..12).map(|tick| Duration::from_millis(250 * tick)) {
            generator.fill(&mut inputs, bots);
            for (bot, state) in eager_states.iter().enumerate() {
                inputs.fill_clocks(bot, state, now);
            }
            let mut supply = WithheldInputs::new(&inputs, generator.rng.fork());
            for input in (0..brain.inputs().len()).filter(|input| brain.inputs()[*input].of().is_some()) {
                withheld += inputs.values(input).len();
            }

            controller.decide(&inputs, &mut eager_states, now);
            controller.decide_from(&brain, &mut supply, &mut lazy_states, now);
            assert_eq!(lazy_states, eager_states);
            fetched += supply.fetched.len();
        }
    }
    assert!(fetched > 5000, "only {fetched} values were fetched");
    assert!(fetched < withheld / 2, "{fetched} of {withheld} values were fetched");
}

#[test]
fn no_candidate_scores_above_its_nodes_ceiling() {
    let mut generator = Generator::new(13);
    let mut compared = 0;
    let mut finite = 0;
    for _ in 0..300 {
        let brain = generator.brain(1);
        let mut inputs = Inputs::new(&brain, 20);
        generator.fill(&mut inputs, 20);
        for node in brain.nodes().iter().filter(|node| node.parent.is_none()) {
            let Some((set, ceiling)) = node.for_each.zip(node.ceiling.as_ref()) else { continue };
            for bot in 0..20 {
                inputs.fill_clocks(bot, &RunState::new(0), Duration::ZERO);
                for row in inputs.rows(bot, set) {
                    let values: Vec<f32> = inputs.as_seen_by(bot, Some((set, row))).collect();
                    let score = node.score.value(&|input| values[input]);
                    let limit = ceiling.score.value(&|input| values[input]);
                    assert_ne!(
                        score.partial_cmp(&limit),
                        Some(Ordering::Greater),
                        "{score} is above {limit}"
                    );
                    compared += 1;
                    finite += usize::from(limit.is_finite());
                }
            }
        }
    }
    assert!(finite > 5000, "only {finite} of {compared} ceilings were finite");
}

#[test]
fn a_personality_still_counts_in_the_far_future() {
    let mut bot = TestBot::new(r#"nodes: [(id: "a", score: <a>, ACT), (id: "b", score: <b>, ACT)]"#);
    bot.state.personality_mut().set_modifier("b", 0.5);
    bot.now = Duration::MAX / 2;
    assert_eq!(bot.decide(0.5, 0.25), "b");
}

#[test]
fn the_simd_evaluator_follows_the_rules_at_every_boundary() {
    let fields = [
        "",
        "active: false",
        "modifier: -0.25",
        "rank: 1",
        "rank: -1",
        "cooldown: 1",
        "commit: Seconds(1)",
        "commit: UntilDone",
        r#"when: Above("b", 0.5)"#,
        r#"when: Below("b", 0.5), keep: Below("b", 0.75)"#,
    ];
    for pick in ["Best", "First"] {
        for field in fields {
            let nodes = format!(r#"(id: "a", score: <a>, ACT, {field}), (id: "b", score: <b>, ACT)"#);
            assert_simd_agrees(&format!("pick: {pick}, momentum: 0.25, threshold: 0.25, nodes: [{nodes}]"));
        }
    }
}

/// Decides every pair of values in eighths, after each of a few histories. Eighths are exact, so they land on
/// ties and limits.
fn assert_simd_agrees(scope: &str) {
    let eighths = || (0..=8u8).map(|count| f32::from(count) / 8.0);
    let histories: [&[(f32, f32)]; 5] =
        [&[], &[(1.0, 0.0)], &[(1.0, 0.625)], &[(0.0, 1.0)], &[(1.0, 0.0), (0.0, 1.0)]];
    for history in histories {
        let mut bot = TestBot::new(scope);
        for (a, b) in history {
            bot.decide(*a, *b);
        }
        let before = bot.state.clone();

        for millis in [500, 1500] {
            for (a, b) in eighths().flat_map(|a| eighths().map(move |b| (a, b))) {
                bot.at(millis).state = before.clone();
                let explanation = explain(&bot.inputs(a, b), 0, &before, bot.now);
                let expected = explanation.winner().map_or("idle", |node| node.path());
                assert_eq!(bot.decide(a, b), expected, "a = {a}, b = {b}, after {history:?}, in {scope}");
                assert_eq!(bot.controller.deferred_count(), 0, "the general evaluator decided in {scope}");
            }
        }
    }
}
