//! The benchmark of rewinding, which `benches/rewind` runs. It is a test only because the games are in the binary.

use std::time::Instant;

use super::*;

const JUMPS: usize = 40;
const EDITS: u8 = 20;

struct Target {
    map: &'static str,
    jump: Option<Duration>,
    ghosts: Option<Duration>,
}

const TARGETS: [Target; 4] = [
    Target {
        map: "utility_simple",
        jump: Some(Duration::from_millis(100)),
        ghosts: Some(Duration::from_millis(200)),
    },
    Target { map: "football", jump: Some(Duration::from_millis(100)), ghosts: None },
    Target { map: "stealth", jump: None, ghosts: None },
    Target { map: "campus", jump: None, ghosts: None },
];

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// Prints the median and the longest of some times. Returns whether all are within the target.
fn report(what: &str, mut times: Vec<Duration>, target: Option<Duration>) -> bool {
    times.sort();
    let longest = times[times.len() - 1];
    let limit = target.map(|target| format!(", target {target:?}")).unwrap_or_default();
    println!("  {what}: median {:.1?}, longest {longest:.1?}{limit}", times[times.len() / 2]);
    target.is_none_or(|target| longest < target)
}

#[test]
#[ignore = "a benchmark: run benches/rewind"]
fn jumps_and_ghosts() {
    // The benchmark runs alone, so it can change the folder in which the editor keeps its unsaved edits.
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(folder.path()).unwrap();

    let mut missed = Vec::new();
    for Target { map, jump, ghosts } in TARGETS {
        let mut game = PausedGame::open(map);
        // With the editor closed no decisions are kept, so what is left is the record itself.
        game.world().resource_mut::<Editor>().set_open(false);
        game.window.run_frames(2);
        let memory = allocation_counter::measure(|| game.play_until(70));
        println!("{map}\n  memory after 70 s: {:.1} MB", memory.bytes_current as f64 / 1e6);
        game.world().resource_mut::<Editor>().set_open(true);
        game.window.run_frames(2);

        // With an edit, each jump also links the old files and then the new ones.
        game.edit(0.02);
        let mut chance = Rng::with_seed(0);
        let jumps =
            (0..JUMPS).map(|_| timed(|| game.go_to(Duration::from_millis(chance.u64(10_000..70_000)))));
        if !report("a jump", jumps.collect(), jump) {
            missed.push(format!("jumps in {map}"));
        }

        game.go_to(Duration::from_millis(40_400));
        let mut times = Vec::new();
        for edit in 1..=EDITS {
            // An edit in a drag finds the ghosts of the last one still under way.
            game.edit(0.01 * f32::from(edit));
            times.push(timed(|| {
                game.edit(0.01 * f32::from(edit) + 0.005);
                game.ghosts();
            }));
        }
        if !report("from an edit to its ghosts", times, ghosts) {
            missed.push(format!("ghosts in {map}"));
        }
    }
    assert!(missed.is_empty(), "missed: {missed:?}");
}
