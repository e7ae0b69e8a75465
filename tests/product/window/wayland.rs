//! The window under weston, with no X server for it to fall back on.

use std::{
    fs,
    process::{Command, Stdio},
};

use super::screen::{Process, Screen, wait_until};
use crate::commands::{TestDir, json_lines};

#[test]
fn the_window_opens_under_wayland_with_as_little_stack_as_windows_gives() {
    // Nothing is drawn on this screen. It keeps other windows from running meanwhile.
    let Some(_screen) = Screen::start() else { return };
    let dir = TestDir::new();
    let mut weston = Command::new("weston");
    weston.args(["--backend=headless-backend.so", "--use-pixman", "--no-config", "--socket=wayland-test"]);
    weston.args(["--width=1400", "--height=900"]).env("XDG_RUNTIME_DIR", dir.path());
    let _compositor = Process(weston.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("weston"));
    let socket = dir.path().join("wayland-test");
    wait_until("weston", || socket.exists());

    let script = "ulimit -s 1024 && exec \"$0\" play football --screenshot a.png --at 3 --trace trace";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_ganas")]).current_dir(dir.path());
    let output = shell.env("WAYLAND_DISPLAY", &socket).env_remove("DISPLAY").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(fs::read(dir.path().join("a.png")).unwrap().len() > 20_000);
    assert!(json_lines(&dir.read("trace")).len() >= 30);
}

#[test]
#[cfg(target_os = "linux")]
fn a_wayland_display_that_does_not_answer_is_named() {
    let dir = TestDir::new();
    let mut command = dir.command("--screenshot a.png");
    let output = command.env("WAYLAND_DISPLAY", dir.path().join("none")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("WAYLAND_DISPLAY names no display"));
}
