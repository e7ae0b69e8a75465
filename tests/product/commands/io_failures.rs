//! Saves that go wrong, and pipes that close. The editor saves by the same code as `curve import`.
#![cfg(unix)]

use std::{io::Read, os::unix::fs::PermissionsExt, process::Stdio};

use super::*;

const OLD: &str = "(shape: Linear())";

fn dir_with_a_long_curve() -> TestDir {
    let dir = TestDir::new();
    dir.write("long.csv", (0..9000).map(|x| format!("{x},{}\n", x % 7)).collect::<String>());
    dir.write("out/long.curve.ron", OLD);
    dir
}

#[test]
fn a_save_that_runs_out_of_room_or_is_killed_halfway_leaves_the_old_file_whole() {
    // A write past the limit on file size fails as on a full disk, if its signal is ignored. If not, the writer is killed.
    for (setup, status) in [("trap '' XFSZ && ulimit -f 8", 1), ("ulimit -c 0 && ulimit -f 8", -1)] {
        let dir = dir_with_a_long_curve();
        let output = dir.in_shell(setup, "curve import long.csv --out out");
        output.assert_fails(status, if status == 1 { "cannot write out/long.curve.ron" } else { "" });
        assert_eq!(dir.read("out/long.curve.ron"), OLD);
        assert_eq!(dir.run("curve import long.csv --out out --normalize").status, 0);
        assert!(dir.run("check out --json").json().is_empty());
        assert!(dir.read("out/long.curve.ron").lines().count() > 9000);
    }
}

#[test]
fn a_save_to_a_read_only_file_or_folder_leaves_the_old_file_whole() {
    for locked in ["out/long.curve.ron", "out"] {
        let dir = dir_with_a_long_curve();
        let set_mode = |mode: u32| {
            fs::set_permissions(dir.path().join(locked), fs::Permissions::from_mode(mode)).unwrap()
        };
        set_mode(0o555);
        if locked == "out" && fs::write(dir.path().join("out/probe"), "").is_ok() {
            return skip("a folder's permissions do not apply to this user");
        }
        dir.run("curve import long.csv --out out").assert_fails(1, "cannot write out/long.curve.ron");
        assert_eq!(dir.read("out/long.curve.ron"), OLD);
        set_mode(0o755);
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let dir = dir_with_a_long_curve();
    dir.write("rows.csv", format!("health,player_distance\n{}", "50,5\n".repeat(20_000)));
    dir.run("curve import long.csv --out .");
    dir.run("sim utility_vs_tree --seconds 900 --trace t.jsonl --trace-inputs");
    for line in [
        "decide brains/red.brain.ron --table rows.csv",
        "compare utility_vs_tree --seeds 0..100000 --seconds 1 --json",
        "tree trace brains/trees/roam.tree.ron --ticks 1000000 --json",
        "examples t.jsonl --bot tree",
        "curve export long.curve.ron --range 0.1234,0.5678",
    ] {
        let mut child = dir.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
        assert!(output.stderr.is_empty(), "{line}: {output:?}");
    }
}
