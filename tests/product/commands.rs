//! The `ganas` binary, run as a user would run it.

mod compare;
mod curves;
mod decide;
mod diff;
mod encodings;
mod faults;
mod files;
mod football;
mod formats;
mod fuzz;
mod io_failures;
mod kills;
mod limits;
mod lint;
mod new;
mod other_systems;
mod rosters;
mod sim;
mod trees;
mod trials;
mod tuning;

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Reports that a test is skipped. It bypasses the runner's capture, since Rust's tests cannot skip themselves.
pub fn skip(why: &str) {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::stderr().write_all(format!("SKIPPED {test}: {why}\n").as_bytes()).unwrap();
}

/// Finds a folder of other people's data, which is not part of the project. Without it, the test is skipped.
fn shared_data(folder: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(folder);
    if !path.is_dir() {
        skip(&format!("there is no ../shared/{folder}"));
        return None;
    }
    Some(path)
}

/// An empty temporary folder to run commands in.
pub struct TestDir(TempDir);

impl TestDir {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Returns a file's text, or an empty string if there is no such file.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap_or_default()
    }

    /// Prepares `ganas` with the arguments in `line`, which is split at spaces.
    pub fn command(&self, line: &str) -> Command {
        self.command_with_paths(line, &[])
    }

    /// Each `{}` in `line` stands for the next of `paths`, which may contain spaces.
    fn command_with_paths(&self, line: &str, paths: &[&Path]) -> Command {
        let mut paths = paths.iter();
        let mut command = Command::new(env!("CARGO_BIN_EXE_ganas"));
        for word in line.split_whitespace() {
            let argument = if word == "{}" { paths.next().unwrap() } else { Path::new(word) };
            command.arg(argument);
        }
        command.current_dir(self.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn run(&self, line: &str) -> CommandOutput {
        CommandOutput::of(&mut self.command(line))
    }

    pub fn run_with_paths(&self, line: &str, paths: &[&Path]) -> CommandOutput {
        CommandOutput::of(&mut self.command_with_paths(line, paths))
    }

    /// Runs `ganas` from `sh`, after a `setup` command that sets its limits.
    fn in_shell(&self, setup: &str, line: &str) -> CommandOutput {
        let script = format!("{setup} && exec \"$0\" {line}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_ganas")]);
        shell.current_dir(self.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        CommandOutput::of(&mut shell)
    }
}

pub struct CommandOutput {
    /// The exit code, or -1 if a signal ended the process.
    status: i32,
    stdout: String,
    stderr: String,
}

impl CommandOutput {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Asserts that the command succeeded, and parses each line that it printed.
    #[track_caller]
    pub fn json(&self) -> Vec<Value> {
        assert_eq!(self.status, 0, "{}{}", self.stdout, self.stderr);
        json_lines(&self.stdout)
    }

    #[track_caller]
    fn assert_fails(&self, status: i32, message: &str) {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        assert!(self.stderr.contains(message), "{}: {}{}", self.status, self.stdout, self.stderr);
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

pub fn array(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn string(value: &Value) -> &str {
    value.as_str().unwrap()
}
