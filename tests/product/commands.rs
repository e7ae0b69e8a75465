//! The `ganas` binary, run as a user would run it.

mod compare;
mod curves;
mod decide;
mod files;
mod football;
mod formats;
mod fuzz;
mod limits;
mod lint;
mod losses;
mod new;
mod sim;
mod spellings;
mod trees;
mod tuning;
mod venues;

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Says so past the test runner's capture, since Rust's tests cannot skip themselves.
pub fn skip(why: &str) {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::stderr().write_all(format!("SKIPPED {test}: {why}\n").as_bytes()).unwrap();
}

/// A folder of other people's data, which is not part of the project.
fn shared(folder: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(folder);
    if !path.is_dir() {
        skip(&format!("there is no ../shared/{folder}"));
    }
    path.is_dir().then_some(path)
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// An empty folder to work in.
pub struct Desk(pub TempDir);

pub struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    /// `line` is split at spaces, and each `{}` in it is the next of `paths`.
    pub fn command(&self, line: &str, paths: &[&Path]) -> Command {
        let mut paths = paths.iter();
        let mut command = Command::new(env!("CARGO_BIN_EXE_ganas"));
        command.args(
            line.split_whitespace()
                .map(|word| if word == "{}" { paths.next().unwrap() } else { Path::new(word) }),
        );
        command.current_dir(self.0.path()).env_remove("DISPLAY");
        command
    }

    pub fn run(&self, line: &str, paths: &[&Path]) -> Ran {
        Ran::of(&mut self.command(line, paths))
    }

    /// After a line of `sh` that sets its limits.
    fn in_shell(&self, setup: &str, line: &str) -> Ran {
        let script = format!("{setup} && exec \"$0\" {line}");
        Ran::of(
            Command::new("sh")
                .args(["-c", &script, env!("CARGO_BIN_EXE_ganas")])
                .current_dir(self.0.path())
                .env_remove("DISPLAY"),
        )
    }
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap_or(-1), out, err }
    }

    #[track_caller]
    pub fn json(&self) -> Vec<Value> {
        assert_eq!(self.status, 0, "{}{}", self.out, self.err);
        json_lines(&self.out)
    }

    #[track_caller]
    fn fails(&self, status: i32, words: &str) {
        assert!(self.status == status, "{}: {}{}", self.status, self.out, self.err);
        assert!(self.err.contains(words), "{}: {}{}", self.status, self.out, self.err);
    }
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}
