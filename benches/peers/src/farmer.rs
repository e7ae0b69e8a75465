//! A farmer who works, sells and sleeps, in big-brain and in Ganas.
//!
//! Each case is a thinker, the brain that a newcomer would write for it, and the brain that
//! `docs/from-big-brain.md` advises. The first must decide differently, and the second alike.

mod in_big_brain;
mod in_ganas;
mod rules;

use big_brain::prelude::*;

use self::{
    in_big_brain::{Need, errand},
    rules::{Chore::*, Farmer},
};
use crate::scorecard::Scorecard;

/// How many ticks of work are compared.
const WORKED_TICKS: usize = 2000;

struct Case {
    name: &'static str,
    thinker: fn() -> ThinkerBuilder,
    /// How many times the market turns the farmer away before it buys.
    refusals: u32,
    /// The fields of a brain, in which `<…>` stands for one of `SNIPPETS`.
    word_for_word: &'static str,
    advised: &'static str,
}

const SNIPPETS: [(&str, &str); 3] = [
    (
        "<sleep>",
        r#"id: "sleep", score: Curve(input: "fatigue", shape: Linear()), then: Tree("sleep.tree.ron")"#,
    ),
    ("<farm>", r#"id: "farm", when: Below("crop", 20), score: Constant(0.5), then: Tree("farm.tree.ron")"#),
    ("<sell>", r#"id: "sell", when: AtLeast("crop", 20), score: Constant(0.5), then: Tree("sell.tree.ron")"#),
];

fn workday(first: Need, picker: impl Picker + 'static) -> ThinkerBuilder {
    Thinker::build()
        .picker(picker)
        .when(first, errand(GoHome, Sleep))
        .when(Need::Work, errand(GoToField, Farm))
        .when(Need::Sell, errand(GoToMarket, Sell))
}

const CASES: [Case; 7] = [
    Case {
        name: "a score that equals the threshold",
        thinker: || workday(Need::Nothing, FirstToScore::new(0.5)),
        refusals: 0,
        word_for_word: "pick: First, threshold: 0.5, nodes: [(<farm>), (<sell>)]",
        advised: "pick: First, threshold: 0.499, nodes: [(<farm>), (<sell>)]",
    },
    Case {
        name: "a scorer that holds its score while the bot sleeps",
        thinker: || workday(Need::RestUntilDone, FirstToScore::new(0.5)),
        refusals: 0,
        word_for_word: "pick: First, threshold: 0.499, nodes: [(<sleep>), (<farm>), (<sell>)]",
        advised: "pick: First, threshold: 0.499, nodes: [(<sleep>, commit: UntilDone), (<farm>), (<sell>)]",
    },
    Case {
        name: "a running action whose score falls, with no rival",
        thinker: || Thinker::build().picker(FirstToScore::new(0.5)).when(Need::Rest, errand(GoHome, Sleep)),
        refusals: 0,
        word_for_word: "pick: First, threshold: 0.499, nodes: [(<sleep>)]",
        advised: "pick: First, threshold: 0.499, nodes: [(<sleep>, commit: UntilDone)]",
    },
    Case {
        name: "a running action whose score falls, with a rival",
        thinker: || workday(Need::Rest, FirstToScore::new(0.5)),
        refusals: 0,
        word_for_word: "pick: First, threshold: 0.499, nodes: [(<sleep>, commit: UntilDone), (<farm>), (<sell>)]",
        advised: "pick: First, threshold: 0.499, nodes: [(<sleep>), (<farm>), (<sell>)]",
    },
    Case {
        name: "`otherwise`, while another action runs",
        thinker: || {
            let sleeper =
                Thinker::build().picker(FirstToScore::new(0.5)).when(Need::Rest, errand(GoHome, Sleep));
            sleeper.otherwise(errand(GoToField, Farm))
        },
        refusals: 0,
        word_for_word: r#"pick: First, threshold: 0.499, nodes: [(<sleep>), (id: "else", then: Tree("farm.tree.ron"))]"#,
        advised: r#"pick: First, threshold: 0.499, nodes: [(<sleep>, commit: UntilDone), (id: "else", then: Tree("farm.tree.ron"))]"#,
    },
    Case {
        name: "an action that fails",
        thinker: || {
            let seller =
                Thinker::build().picker(FirstToScore::new(0.4)).when(Need::Sell, errand(GoToMarket, Sell));
            seller.when(Need::Always, errand(GoToField, Farm))
        },
        refusals: 3,
        word_for_word: r#"pick: First, nodes: [(<sell>), (id: "else", then: Tree("farm.tree.ron"))]"#,
        advised: r#"pick: First, nodes: [(<sell>, retry: 0), (id: "else", then: Tree("farm.tree.ron"))]"#,
    },
    Case {
        name: "a tie between the running action and an earlier one",
        thinker: || {
            let seller = Thinker::build().picker(Highest).when(Need::Sell, errand(GoToMarket, Sell));
            seller.when(Need::Always, errand(GoToField, Graze))
        },
        refusals: 0,
        word_for_word: r#"nodes: [(<sell>), (id: "graze", score: Constant(0.5), then: Tree("graze.tree.ron"))]"#,
        advised: r#"nodes: [(<sell>, modifier: 0.001), (id: "graze", score: Constant(0.5), then: Tree("graze.tree.ron"))]"#,
    },
];

fn brain_text(fields: &str) -> String {
    let fields = SNIPPETS.iter().fold(fields.to_owned(), |text, (name, snippet)| text.replace(name, snippet));
    format!(r#"(inputs: {{"fatigue": (range: (0, 100)), "crop": (range: (0, 20))}}, {fields})"#)
}

/// The first tick of work in which two farmers do different things.
fn first_difference(one: &Farmer, other: &Farmer) -> Option<usize> {
    (0..WORKED_TICKS).find(|tick| one.work_done.get(*tick) != other.work_done.get(*tick))
}

pub fn against_big_brain(scorecard: &mut Scorecard) {
    let mut differing = 0;
    let mut alike = 0;
    for case in &CASES {
        let farmer = || Farmer::new(case.refusals);
        let theirs = in_big_brain::play(farmer(), (case.thinker)(), WORKED_TICKS);
        let word_for_word = in_ganas::play(farmer(), &brain_text(case.word_for_word), WORKED_TICKS);
        let advised = in_ganas::play(farmer(), &brain_text(case.advised), WORKED_TICKS);

        println!("  {}", case.name);
        for (what, ours) in [("word for word", &word_for_word), ("as advised", &advised)] {
            match first_difference(&theirs, ours) {
                Some(tick) => {
                    let doing = |farmer: &Farmer| farmer.work_done.get(tick).copied();
                    println!(
                        "    {what}: at {tick}, {:?} in big-brain and {:?} in Ganas",
                        doing(&theirs),
                        doing(ours)
                    );
                }
                None => println!(
                    "    {what}: alike, in {} ticks for big-brain and {} for Ganas",
                    theirs.ticks, ours.ticks
                ),
            }
        }
        differing += usize::from(first_difference(&theirs, &word_for_word).is_some());
        alike += usize::from(first_difference(&theirs, &advised).is_none());
    }
    scorecard.at_least(
        "differences that the guide lists and a case shows",
        differing as f64,
        CASES.len() as f64,
    );
    scorecard.at_least("brains, written as advised, that decide alike", alike as f64, CASES.len() as f64);
}
