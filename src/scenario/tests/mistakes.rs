//! Mistakes in a game that would otherwise give a result which looks right.

use super::*;
use crate::scenario::comparison::Event;

/// What `compare --json` prints.
fn shard_of(runner: &Runner, seeds: u64) -> String {
    let mut shard = String::new();
    let add_row = |event: Event| {
        if let Event::Row(row) = event {
            shard += &format!("{}\n", serde_json::to_string(row).unwrap());
        }
    };
    crate::platform::block_on(runner.play_comparison(
        &runner.plan_comparison().unwrap(),
        &(0..seeds).collect(),
        add_row,
    ))
    .unwrap();
    shard
}

fn report_of(shard: &str) -> Comparison {
    Comparison::from_shards([Ok(Source::new("shard.jsonl", shard))]).unwrap()
}

#[test]
fn a_missing_brain_of_a_bot_that_comes_later_is_an_error() {
    let runner = Runner::new(Workshop::meddling(|world| {
        if tick_of(world) == 99 {
            let brain = world.resource::<AssetServer>().load("gobln.brain.ron");
            world.spawn(Bot::new(brain));
        }
    }));
    assert_says(runner.compare(0..2).unwrap_err(), "gobln.brain.ron");
    assert_says(runner.tune(&short_plan()).unwrap_err(), "gobln.brain.ron");
    assert_says(runner.check(), "gobln.brain.ron");
}

#[test]
fn a_brain_that_the_game_loads_itself_gets_a_warning_that_a_report_repeats() {
    let runner = Runner::new(Workshop { loads_brains_itself: true, ..Workshop::new() });
    assert_says(runner.check(), "run.brain_of(\"lazy\")");
    assert_says(report_of(&shard_of(&runner, 2)).warnings(), "no bot was given the brain of \"keen\"");
}

#[test]
fn a_game_that_ignores_its_seed_is_told_so() {
    let runner = Runner::new(Workshop { uses_the_seed: false, ..Workshop::new() });
    assert_says(runner.compare(0..3).unwrap().warnings(), "every seed gave the same results");
    assert_says(runner.tune(&short_plan()).unwrap().verdict(), "Every seed gave that same gain");
}

#[test]
fn seeds_that_lack_a_value_are_counted() {
    let runner = Runner::new(Workshop::meddling(|world| {
        if seed_of(world) == 1 {
            for mut worker in world.query::<&mut Worker>().iter_mut(world) {
                worker.seconds_worked = f32::NAN;
            }
        }
    }));
    assert_says(&runner.compare(0..4).unwrap().verdict()[0], "left out, for work done (1 of 4)");
}

#[test]
fn a_measure_that_is_never_recorded_is_not_tuned() {
    let measures = vec![WORK_DONE, Measure::more_is_better("songs", "a run")];
    let runner = Runner::new(Workshop { measures, ..Workshop::new() });
    assert_says(
        runner.tune(&TuningPlan::new("songs")).unwrap_err(),
        "\"songs\" has no value in runs of 10 s",
    );
}

#[test]
fn tuning_names_the_other_brains_that_use_a_changed_file() {
    let workshop = Workshop::new();
    let heir = r#"(extends: "lazy.brain.ron", overrides: {"work": (modifier: 0.5)})"#;
    fs::write(workshop.folder.path().join("keen.brain.ron"), heir).unwrap();
    let tuning = Runner::new(workshop).tune(&short_plan()).unwrap();
    assert_says(tuning.warnings(), "would also change");
    assert_says(tuning.warnings(), "keen.brain.ron");
}

#[test]
fn a_timeline_stops_where_its_run_did() {
    let runner = Runner::new(Workshop { early_end: Some(Duration::from_secs(4)), ..Workshop::new() });
    let row: serde_json::Value = serde_json::from_str(&shard_of(&runner, 1)).unwrap();
    let timeline = row["results"][0]["timeline"].as_array().unwrap();
    assert_eq!(timeline.last(), Some(&serde_json::json!([4.0, null])));
}

#[test]
fn what_a_game_prints_into_its_shard_is_left_out_with_a_warning() {
    let shard = shard_of(&Runner::new(Workshop::new()), 3);
    let report = report_of(&format!("spawning\n{shard}done\n"));
    assert_eq!(report.seeds(), 3);
    assert_says(report.warnings(), "not results, which are left out: 2");

    let spoilt = Source::new("shard.jsonl", &format!("{shard}spawning{shard}"));
    assert_says(Comparison::from_shards([Ok(spoilt)]).unwrap_err(), "not a row of a shard");
}
