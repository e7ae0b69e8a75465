//! `cargo run -p squad` opens the game. `cargo run -p squad -- help` lists the commands that need no window.

use std::process::ExitCode;

fn main() -> ExitCode {
    #[cfg(feature = "window")]
    if std::env::args_os().len() == 1 {
        squad::view::open_window();
        return ExitCode::SUCCESS;
    }
    ganas::cli::run(squad::Skirmish)
}
