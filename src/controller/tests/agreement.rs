//! The controller, in columns, against the plain evaluator, on random brains.

use std::time::Duration;

use super::generator::Generator;
use crate::controller::*;

#[test]
fn the_controller_decides_as_the_plain_evaluator_does() {
    let mut generator = Generator::new(7);
    let mut controller = Controller::default();
    let mut nested = 0;
    let mut targeted = 0;
    let mut idle = 0;
    for round in 0..300 {
        generator.is_plain = round >= 150;
        let brain = generator.brain(3);
        let bots = if round % 100 == 99 { BATCH + 70 } else { generator.rng.usize(1..140) };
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
