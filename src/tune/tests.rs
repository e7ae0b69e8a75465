use std::time::Duration;

use fastrand::Rng;

use super::*;
use crate::{
    brain::Brain,
    controller::{Inputs, Inspection, RunState, tests::generator::Generator},
    curve::ResponseCurve,
    file::Source,
};

fn examples(brain: &Brain, table: &str) -> Vec<Example> {
    Example::read_all(brain, &Source::new("examples.csv", table)).unwrap()
}

/// The shipped brain `red`, and examples for it.
fn red(rows: &str) -> (Brain, Vec<Example>) {
    let brain = Brain::load("brains/red.brain.ron").unwrap();
    let examples = examples(&brain, &format!("health,player_distance,running,expect\n{rows}"));
    (brain, examples)
}

/// Whether a curve goes in a direction anywhere: up for 1, and down for -1.
fn ever_goes(curve: &ResponseCurve, direction: f32) -> bool {
    let height = |step: u16| curve.value_at(f32::from(step) / 500.0);
    (0..500).any(|step| (height(step + 1) - height(step)) * direction > 1e-4)
}

#[track_caller]
fn assert_trends_kept(revision: &Revision) {
    for change in revision.changes() {
        let rose = ever_goes(change.before(), 1.0);
        let fell = ever_goes(change.before(), -1.0);
        if rose == fell {
            continue;
        }
        let against = if rose { -1.0 } else { 1.0 };
        assert!(
            !ever_goes(change.after(), against),
            "{:?} became {:?}",
            change.before().shape(),
            change.after().shape()
        );
    }
}

fn file_text<'a>(brain: &'a Brain, path: &str) -> &'a str {
    brain.files().iter().find(|file| file.path() == path).unwrap().text()
}

#[test]
fn one_correction_changes_one_curve_a_little_and_keeps_its_comments() {
    let (brain, examples) = red("100,7,patrol,fear\n100,9,,patrol");
    let fitted = fit(&Knobs::of(&brain), &examples).unwrap();
    let [change] = fitted.revision().changes() else { panic!("{:?}", fitted.revision().changes()) };
    assert!(fitted.unmet().is_empty());
    assert_eq!(change.name(), "the curve near");
    assert!((0.35..0.39).contains(&change.after().value_at(0.35)), "{change}");

    let revised = fitted.revision().brain();
    assert!(revised.files().iter().any(|file| file.text().contains("// a little past this key")));
    let refitted = fit(&Knobs::of(revised), &examples).unwrap();
    assert!(refitted.revision().changes().is_empty());
}

#[test]
fn a_correction_preserves_the_recorded_decisions_that_are_least_like_it() {
    let (brain, correction) = red("75,15,patrol,heal");
    let (_, recorded) = red("100,15,patrol,patrol\n75,19,patrol,patrol\n60,12,patrol,patrol");
    let kept = |fitted: Fit| {
        assert!(fitted.unmet().is_empty());
        assert_eq!(fitted.revision().changes().len(), 1);
        assert_trends_kept(fitted.revision());
        recorded.iter().map(|moment| moment.holds(fitted.revision().brain())).collect::<Vec<_>>()
    };
    assert_eq!(kept(fit(&Knobs::of(&brain), &correction).unwrap()), [false; 3]);
    let preserving =
        crate::platform::block_on(fit_preserving(&Knobs::of(&brain), &correction, &recorded)).unwrap();
    let (_, healed) = red("100,15,heal,patrol");
    assert!(healed[0].holds(preserving.revision().brain()), "it never stops healing");
    assert_eq!(kept(preserving), [true, false, false]);
}

#[test]
fn an_example_is_added_to_a_table_as_a_person_left_it() {
    let (brain, new) = red("100,7.5,patrol,fear");
    let table = Source::new(
        "mine.csv",
        "My notes\r\nExpect;why;Health;player_distance\r\nheal;\"a; b\";20,5;9\r\n\r\n",
    );
    let expected = "My notes\r\nExpect;why;Health;player_distance;running\r\nheal;\"a; b\";20,5;9;\r\nfear;;100;7,5;patrol\r\n";
    assert_eq!(new[0].added_to(&brain, &table).unwrap(), expected);
    let spans: Vec<&str> =
        examples(&brain, expected).into_iter().map(|example| &expected[example.row.unwrap().span]).collect();
    assert_eq!(spans, ["\r\nheal;\"a; b\";20,5;9;", "\r\nfear;;100;7,5;patrol"]);
}

#[test]
fn what_is_locked_stays_as_it_is() {
    let (brain, examples) = red("100,7,,fear");
    let changed = |knobs: &Knobs| {
        let fitted = fit(knobs, &examples).unwrap();
        let names: Vec<&str> = fitted.revision().changes().iter().map(Change::name).collect();
        names.join(", ")
    };
    let unmet = |knobs: &Knobs| fit(knobs, &examples).unwrap().unmet().len();

    let mut knobs = Knobs::of(&brain);
    knobs.lock("near").unwrap();
    assert!(!changed(&knobs).contains("near"));
    assert_eq!(unmet(&knobs), 0);

    knobs.lock("fear").unwrap();
    assert!(changed(&knobs).starts_with("patrol's"));
    assert!(!changed(&knobs).contains("fear"));

    knobs.lock("patrol").unwrap();
    assert_eq!(changed(&knobs), "");
    assert_eq!(unmet(&knobs), 1);
    assert!(knobs.lock("feer").unwrap_err().to_string().contains("did you mean \"fear\""));

    let text = file_text(&brain, brain.path());
    let in_file = text
        .replace("id: \"patrol\",", "id: \"patrol\", locked: true,")
        .replace("near.curve.ron\"", "near.curve.ron\", locked: true");
    let locked_in_file = Brain::from_text(brain.path(), &in_file).unwrap();
    assert_eq!(changed(&Knobs::of(&locked_in_file)), "fear's modifier");
}

#[test]
fn examples_that_cannot_all_hold_are_named_with_the_conflict_and_the_earlier_are_kept() {
    // Fear only falls with distance, and neither of these nodes reads health.
    let (brain, examples) = red("20,18,,heal\n100,6,,patrol\n100,15,,patrol\n100,8,,fear");
    let fitted = fit(&Knobs::of(&brain), &examples).unwrap();
    let [unmet] = fitted.unmet() else { panic!("{:?}", fitted.unmet()) };
    assert_eq!(unmet.example(), 3);
    assert_eq!(unmet.conflicts(), &[1][..]);

    let brain = Brain::load("brains/utility.brain.ron").unwrap();
    let unaware = self::examples(
        &brain,
        "health,player_distance,aware_of_player,expect\n100,3,0,danger/flee\n50,20,0,collect",
    );
    let fitted = fit(&Knobs::of(&brain), &unaware).unwrap();
    assert!(fitted.unmet()[0].reason().contains("only when aware_of_player is above 0.9"));
    assert!(fitted.unmet()[1].reason().contains("no targets"));
}

#[test]
fn a_correction_that_is_said_to_hold_does_on_any_brain_and_examples_read_back_from_their_table() {
    let mut generator = Generator::new(11);
    let mut corrected = 0;
    let mut missed = 0;
    for _ in 0..150 {
        let brain = generator.brain(2);
        let mut inputs = Inputs::new(&brain, 1);
        let mut state = RunState::new(0);
        state.personality_mut().set_modifier(brain.nodes()[0].path(), generator.number());
        generator.fill(&mut inputs, 1);
        crate::controller::explain(&inputs, 0, &state, Duration::ZERO).apply(&mut state);
        let wanted = &brain.nodes()[generator.rng.usize(..brain.nodes().len())];
        let example = Example::new(&Inspection::new(&inputs, 0, &state, Duration::ZERO), Some(wanted));
        let read_back = examples(&brain, &example.added_to(&brain, &Source::new("new.csv", "")).unwrap());
        assert_eq!(example.inspect(&brain).why(), read_back[0].inspect(&brain).why());

        let fitted = fit(&Knobs::of(&brain), &read_back).unwrap();
        assert_trends_kept(fitted.revision());
        assert_eq!(example.holds(fitted.revision().brain()), fitted.unmet().is_empty());
        if !example.holds(&brain) && contests::contests_for(&brain, &example).is_ok() {
            if fitted.unmet().is_empty() {
                corrected += 1;
            } else {
                missed += 1;
            }
        }
    }
    assert!(corrected > 20, "{corrected} corrected");
    assert!(corrected > 3 * missed, "{corrected} corrected, {missed} missed");
}

/// Four to six nodes, each the sum of two monotonic curves of four keys, on two of four inputs.
struct RandomBrain {
    heights: Vec<[Vec<f32>; 2]>,
    inputs: Vec<[usize; 2]>,
}

fn sorted(mut heights: Vec<f32>, rises: bool) -> Vec<f32> {
    heights.sort_by(|a, b| if rises { a.total_cmp(b) } else { b.total_cmp(a) });
    heights
}

impl RandomBrain {
    fn random(rng: &mut Rng) -> Self {
        let nodes = rng.usize(4..=6);
        let heights = (0..nodes)
            .map(|_| [(); 2].map(|()| sorted((0..4).map(|_| rng.f32()).collect(), rng.bool())))
            .collect();
        let two_inputs = |_| {
            let first = rng.usize(..4);
            [first, (first + rng.usize(1..4)) % 4]
        };
        let inputs = (0..nodes).map(two_inputs).collect();
        Self { heights, inputs }
    }

    fn disturb(&mut self, rng: &mut Rng) {
        for curve in self.heights.iter_mut().flatten() {
            let rises = curve[3] > curve[0];
            let moved = curve.iter().map(|height| (height + 0.3 * (rng.f32() - 0.5)).clamp(0.001, 0.999));
            *curve = sorted(moved.collect(), rises);
        }
    }

    fn brain(&self) -> Brain {
        let curve = |heights: &[f32], input: usize| {
            let keys: String = heights
                .iter()
                .enumerate()
                .map(|(key, y)| format!("(x: {}, y: {y}),", key as f32 / 3.0))
                .collect();
            format!("Curve(input: \"{input}\", shape: Keys([{keys}]))")
        };
        let node = |id: usize| {
            let [first, second] = [0, 1].map(|term| curve(&self.heights[id][term], self.inputs[id][term]));
            format!("(id: \"n{id}\", score: Sum([{first}, {second}]), then: Action(\"act\")),")
        };
        let nodes: String = (0..self.heights.len()).map(node).collect();
        Brain::from_text(
            "random.brain.ron",
            &format!(r#"(inputs: {{"0": (), "1": (), "2": (), "3": ()}}, nodes: [{nodes}])"#),
        )
        .unwrap()
    }
}

/// A brain's decisions on random inputs, of which the share `mislabelled` names a wrong node.
fn decisions(brain: &Brain, count: usize, mislabelled: f32, rng: &mut Rng) -> Vec<Example> {
    let decision = |_| {
        let mut inputs = Inputs::new(brain, 1);
        for input in 0..4 {
            inputs.values_mut(input)[0] = rng.f32();
        }
        let moment = Inspection::new(&inputs, 0, &RunState::new(0), Duration::ZERO);
        let winner = moment.explanation().winner().unwrap().index;
        let nodes = brain.nodes().len();
        let label = if rng.f32() < mislabelled { (winner + rng.usize(1..nodes)) % nodes } else { winner };
        Example::new(&moment, Some(&brain.nodes()[label]))
    };
    (0..count).map(decision).collect()
}

/// Disturbs random brains and fits them back. Gives the share of fresh decisions on which they agree with the originals.
fn mean_agreement(mislabelled: f32) -> f32 {
    let brains = std::env::var("GANAS_FIT_BRAINS").map_or(20, |count| count.parse().unwrap());
    let agreements = (0..brains).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let mut disturbed = RandomBrain::random(&mut rng);
        let original = disturbed.brain();
        let fresh = decisions(&original, 1000, 0.0, &mut rng);
        let agreement =
            |brain: &Brain| fresh.iter().filter(|example| example.holds(brain)).count() as f32 / 1000.0;
        while agreement(&disturbed.brain()) >= 0.7 {
            disturbed.disturb(&mut rng);
        }
        let fitted =
            fit(&Knobs::of(&disturbed.brain()), &decisions(&original, 300, mislabelled, &mut rng)).unwrap();
        assert_trends_kept(fitted.revision());
        agreement(fitted.revision().brain())
    });
    let mean = agreements.sum::<f32>() / brains as f32;
    println!("{brains} brains, {mislabelled} mislabelled: {mean}");
    mean
}

#[test]
fn a_disturbed_brain_is_fitted_back_from_300_decisions() {
    assert!(mean_agreement(0.0) >= 0.95);
}

#[test]
fn a_disturbed_brain_is_fitted_back_with_a_tenth_of_the_labels_wrong() {
    assert!(mean_agreement(0.1) >= 0.9);
}

#[test]
fn a_copy_of_a_brain_has_all_its_files_in_one_folder() {
    let brain = Brain::load("brains/football/possession.brain.ron").unwrap();
    let copy = brain.copied_to("out").unwrap();
    assert_eq!(copy.path(), "out/possession.brain.ron");
    assert_eq!(copy.files().len(), brain.files().len());
    assert!(copy.files().iter().all(|file| file.path().starts_with("out/")));
    assert!(brain.nodes().iter().zip(copy.nodes()).all(|(a, b)| a.score.is_same_as(&b.score)));
}

#[cfg(feature = "tune")]
#[test]
fn a_search_tolerates_noise_repeats_itself_and_does_not_call_luck_a_gain() {
    let (brain, wanted) = red("60,15,,heal\n70,15,,heal\n90,15,,patrol\n100,8,,fear\n100,14,,patrol");
    let knobs = Knobs::of(&brain);
    let noise = |brain: &Brain, seed: u64| {
        let hashes = brain.files().iter().map(|file| crate::hash::stable_hash(file.text()));
        Rng::with_seed(hashes.fold(seed, crate::hash::mix)).f64()
    };
    let play = |brain: &Brain, seed: u64| {
        Ok(wanted.iter().filter(|example| example.holds(brain)).count() as f64 + 3.0 * noise(brain, seed))
    };
    let [one, two] =
        [1, 2].map(|threads| Search::new(&knobs, Goal::Most).with_threads(threads).run(play).unwrap());
    assert!(one.gain().is_real(), "{:?}", one.gain());
    assert!(one.gain().mean > 1.5, "{:?}", one.gain());
    assert_eq!(one.revision().brain().files(), two.revision().brain().files());
    assert_eq!(one.rounds(), two.rounds());
    assert_trends_kept(one.revision());

    let by_luck = (2..22).filter(|rounds| {
        let search = Search::new(&knobs, Goal::Most).with_rounds(*rounds / 4).with_seeds(*rounds as u64);
        let tuned = search.run(|brain, seed| Ok(noise(brain, seed))).unwrap();
        tuned.gain().is_real()
    });
    assert!(by_luck.count() <= 2);
}

const GUARDED: &str = r#"(inputs: {"alarm": ()}, nodes: [
    (id: "a", when: Above("alarm", 0.5), score: Constant(0.6), then: Action("act")),
    (id: "b", when: Above("alarm", 0.5), score: Constant(0.4), then: Action("act")),
])"#;

#[test]
fn an_example_in_which_every_node_is_ruled_out_is_kept() {
    let brain = Brain::from_text("test", GUARDED).unwrap();
    assert!(fit(&Knobs::of(&brain), &examples(&brain, "alarm,expect\n0,\n1,b")).unwrap().unmet().is_empty());
}

#[test]
fn an_inherited_nodes_modifier_is_overridden_and_another_brains_locks_hold() {
    let extending = |name: &str, rest: &str| {
        let files = [("base.brain.ron", GUARDED), (name, &format!(r#"(extends: "base.brain.ron", {rest})"#))];
        Brain::of_files(name, &[], &files.map(|(path, text)| Source::new(path, text))).unwrap()
    };
    let brain = extending("one.brain.ron", "");
    let other = extending("two.brain.ron", r#"overrides: {"a": (locked: true), "b": (locked: true)}"#);
    let mut knobs = Knobs::of(&brain);
    knobs.lock_as_in(&other);
    let fitted = fit(&knobs, &examples(&brain, "alarm,expect\n1,b")).unwrap();
    let text = |path: &str| file_text(fitted.revision().brain(), path);
    assert!(fitted.unmet().is_empty());
    assert_eq!(text("base.brain.ron"), GUARDED);
    assert!(text("one.brain.ron").contains("modifier"));
}

#[test]
fn a_mistake_in_a_table_of_examples_is_named() {
    let brain = Brain::load("brains/utility.brain.ron").unwrap();
    let own: Vec<&str> =
        brain.inputs().iter().filter(|input| input.of().is_none()).map(|input| input.name()).collect();
    for (titles, cells, words) in [
        ("Modifier@rome,expect", "0.1,roam", "did you mean \"roam\""),
        ("running,medkit_distance@1,expect", "collect@2,3,roam", "the candidate \"2\""),
        ("medkit_distanse@1,expect", "3,collect", "no column is about one of them"),
    ] {
        let table = format!("{},{titles}\n{}{cells}", own.join(","), "1,".repeat(own.len()));
        let faults = Example::read_all(&brain, &Source::new("a.csv", &table)).unwrap_err().to_string();
        assert!(faults.contains(words), "{faults}");
    }
}

#[test]
fn a_fit_reaches_through_a_curve_over_a_score_a_bots_own_range_a_clock_and_a_layer() {
    let text = r#"(inputs: {"health": (range: (0, "max")), "max": (), "rested": (since: "mind/heal", range: (10, 0))},
        nodes: [(id: "walk", score: Constant(1), then: Action("walk")), (id: "mind", layer: true, then: Scope(nodes: [
            (id: "fight", score: Constant(0.5), locked: true, then: Action("fight")),
            (id: "heal", then: Action("heal"), score: Curve(locked: true, shape: Logit(steepness: 8), score: GeometricMean([
                Curve(input: "health", shape: Power(exponent: 4, origin: 1)),
                Curve(input: "rested", shape: Linear(from: 1, to: 0), locked: true),
            ]))),
        ]))])"#;
    let brain = Brain::from_text("test", text).unwrap();
    let rows = "health,max,expect\n35,50,mind/heal\n140,200,mind/heal\n45,50,mind/fight\n170,200,mind/fight";
    let examples = examples(&brain, rows);
    assert!(!examples[0].holds(&brain));

    let fitted = fit(&Knobs::of(&brain), &examples).unwrap();
    assert!(fitted.unmet().is_empty());
    let names: Vec<&str> = fitted.revision().changes().iter().map(Change::name).collect();
    assert!(names.contains(&"mind/heal's curve on health"), "{names:?}");
    assert_trends_kept(fitted.revision());
}

#[test]
fn a_curve_of_many_keys_changes_only_near_its_example() {
    let keys: String =
        (0..=200).map(|key| format!("(x: {}, y: 0.{}),", key as f32 / 200.0, 2 + key % 2)).collect();
    let nodes = format!(
        r#"(id: "keen", score: Curve(input: "a", shape: Keys([{keys}])), then: Action("a")),
           (id: "lazy", score: Constant(0.5), locked: true, then: Action("a"))"#
    );
    let brain =
        Brain::from_text("a.brain.ron", &format!(r#"(inputs: {{"a": ()}}, nodes: [{nodes}])"#)).unwrap();
    let mut knobs = Knobs::of(&brain);
    knobs.lock("lazy").unwrap();
    let rows: String = [0.0, 0.153, 0.5, 0.777, 1.0].map(|a| format!("{a},keen\n")).concat();
    let examples =
        Example::read_all(&brain, &Source::new("a.csv", &format!("a,expect\n{rows}0.3,lazy\n"))).unwrap();

    let fitted = fit(&knobs, &examples).unwrap();
    assert!(fitted.unmet().is_empty());
    let score = &fitted.revision().brain().node("keen").unwrap().score;
    assert!(score.value(&|_| 0.65) <= 0.3);
}

/// Searches with a game that rewards a brain for having a number near to `wanted` after `marker` in its file.
#[cfg(feature = "tune")]
fn number_found(brain: &Brain, kinds: &[NumberKind], marker: &str, wanted: f64) -> f64 {
    let number = |brain: &Brain| {
        let (_, rest) = brain.files()[0].text().split_once(marker).unwrap();
        rest.split([',', ')']).next().unwrap().trim().parse::<f64>().unwrap()
    };
    let knobs = Knobs::of(brain);
    let search = Search::new(&knobs, Goal::Near(wanted)).with_moving(kinds).with_seeds(1).with_test_seeds(2);
    number(search.run(|candidate, _| Ok(number(candidate))).unwrap().revision().brain())
}

#[cfg(feature = "tune")]
#[test]
fn a_search_moves_a_trees_limits_and_times_within_their_ranges() {
    let text = r#"(inputs: {"health": (range: (0, 100)), "armed": ()}, root: Sequence([
        Guard(when: All([Below("health", 30), Above("armed", 0.5)]), child: Action("heal")),
        Wait(2),
    ]))"#;
    let tree = Brain::from_text("a.tree.ron", text).unwrap();
    let limits = [NumberKind::Limits];
    assert!((number_found(&tree, &limits, r#"Below("health","#, 62.0) - 62.0).abs() < 1.0);
    assert!((number_found(&tree, &limits, "Wait(", 0.5) - 0.5).abs() < 0.1);
    assert_eq!(number_found(&tree, &limits, r#"Below("health","#, -40.0), 0.0);
    assert_eq!(Search::new(&Knobs::of(&tree), Goal::Most).numbers(), 2);
}

#[cfg(feature = "tune")]
#[test]
fn a_search_moves_positions_modifiers_and_momentum_only_when_asked_and_unlocked() {
    use NumberKind::{Heights, Limits, Modifiers, Positions};

    let text = r#"(inputs: {"a": (range: (0, 10))}, momentum: 0.1, nodes: [
        (id: "one", modifier: 0, when: Above("a", 2), cooldown: 3, then: Action("act"),
            score: Curve(input: "a", shape: Keys([(x: 0, y: 0), (y: 0.5, x: 0.5), (x: 1, y: 1)]))),
    ])"#;
    let brain = Brain::from_text("a.brain.ron", text).unwrap();
    assert!((number_found(&brain, &[Modifiers], "modifier:", 0.3) - 0.3).abs() < 0.02);
    assert!((number_found(&brain, &[Modifiers], "momentum:", 0.4) - 0.4).abs() < 0.02);
    assert_eq!(number_found(&brain, &[Heights], "momentum:", 0.4), 0.1);

    let mut knobs = Knobs::of(&brain);
    let count =
        |knobs: &Knobs, kinds: &[NumberKind]| Search::new(knobs, Goal::Most).with_moving(kinds).numbers();
    assert_eq!(Search::new(&knobs, Goal::Most).numbers(), 3);
    assert_eq!(count(&knobs, &[Positions]), 3);
    assert_eq!(count(&knobs, &[Limits]), 2);
    knobs.lock("one").unwrap();
    assert_eq!(count(&knobs, &[Heights, Positions, Modifiers, Limits]), 0);
}

#[cfg(feature = "tune")]
#[test]
fn with_a_number_of_candidates_two_brains_get_the_same_runs() {
    let runs = |path: &str| {
        let knobs = Knobs::of(&Brain::load(path).unwrap());
        let played = std::sync::atomic::AtomicU64::new(0);
        let search = Search::new(&knobs, Goal::Most).with_rounds(2).with_candidates(5).with_test_seeds(2);
        search.run(|_, _| Ok(played.fetch_add(1, std::sync::atomic::Ordering::Relaxed) as f64)).unwrap();
        played.into_inner()
    };
    assert_eq!(runs("brains/red.brain.ron"), 2 * 5 * 8 + 4);
    assert_eq!(runs("brains/tree.tree.ron"), 2 * 5 * 8 + 4);
}
