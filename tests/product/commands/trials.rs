//! The set of trials, from the command line.

use super::*;

#[test]
fn compare_with_no_map_plays_every_trial_and_writes_one_page() {
    let dir = TestDir::new();
    let output = dir.run("compare --seeds 0..2 --seconds 130");
    assert_eq!(output.status, 0, "{}", output.stderr);

    let page = dir.read("ganas-comparison.html");
    for map in ["trial_change", "trial_noise", "trial_steps", "trial_targets", "trial_trade_off"] {
        assert!(output.stdout.contains(map), "{map}");
        assert!(page.contains(map), "{map}");
    }
    dir.run("compare --json").assert_fails(2, "one map");
}

#[test]
fn a_trial_of_ones_own_joins_the_set_and_the_advice_follows_its_results() {
    let dir = TestDir::new();
    dir.write("digs.tree.ron", r#"(root: Action("dig"))"#);
    dir.write("rests.tree.ron", "(root: Wait(1))");
    let map = r#"(situation: "<Work>", measure: "points", seconds: 10, trial: (mine: 1, wounds: (every: 1, most: 9)),
        contenders: [(name: "idler", brain: "../rests.tree.ron"), (name: "digger", brain: "../digs.tree.ron")])"#;
    dir.write("maps/trial_work.map.ron", map);

    let output = dir.run("compare --seeds 0..8 --seconds 10 --html page.html");
    assert!(output.stdout.contains("<Work>: use digger."), "{}{}", output.stdout, output.stderr);
    assert!(output.stdout.contains("or 100.0%"));
    assert!(dir.read("page.html").contains("&lt;Work&gt;"));
    // Ten seconds end before that world changes, so there is nothing to judge it by.
    assert!(output.stdout.contains("after tuning: use any.\nToo few seeds have a value"));
}

#[test]
fn tuning_improves_a_tree_by_its_limits() {
    let dir = TestDir::new();
    let tree = r#"(inputs: {"health": (range: (0, 100))}, root: ReactiveSelector([
        Guard(when: Below("health", 10), child: Action("fetch_medkit")),
        Action("dig"),
    ]))"#;
    dir.write("late.tree.ron", tree);
    let effort = "--rounds 4 --candidates 6 --seeds 1 --test-seeds 10";
    let line =
        format!("tune trial_trade_off --contender tree --use tree=late.tree.ron {effort} --out a --json");
    let result = dir.run(&line).json().remove(0);
    assert_eq!(result["numbers"], 1);
    assert_eq!(result["is_real"], true, "{result}");
    assert!(!dir.read("a/late.tree.ron").contains(r#"Below("health", 10)"#));
}
