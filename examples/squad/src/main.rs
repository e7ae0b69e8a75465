//! `cargo run -p squad` opens the game. `cargo run -p squad -- help` lists the commands that need no window.

use std::process::ExitCode;

fn main() -> ExitCode {
    let has_command = std::env::args_os().len() > 1;
    if has_command {
        return ganas::cli::run(squad::Skirmish);
    }
    squad::view::open_window();
    ExitCode::SUCCESS
}
