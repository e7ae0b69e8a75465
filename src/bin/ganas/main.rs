//! The `ganas` command: the playground, and tools for curves, brains and grids.
// A build without the window leaves unused what only the window reads.
#![cfg_attr(not(feature = "playground"), allow(dead_code))]

mod commands;
mod files;
mod game;
mod games;
#[cfg(all(test, feature = "playground"))]
mod map_tool_tests;
mod maps;
#[cfg(feature = "playground")]
mod playground;
mod project;
#[cfg(all(test, feature = "playground"))]
mod rewind_tests;
mod stepping;
mod tutorial;
#[cfg(all(feature = "web", target_family = "wasm"))]
mod web;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use ganas::cli::Failure;

use commands::{new, play};

/// Bots that decide by response curves, which you can edit while they run.
///
/// With no command, opens the playground.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: play::WindowOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Open a map in the playground; with no display, simulate it
    Play(play::Options),
    /// Learn Ganas step by step, in the window
    Tutorial(commands::tutorial::Options),
    /// Start a project: a copy of the playground's files, or a small Bevy game
    New(new::Options),
    #[command(flatten)]
    Library(ganas::cli::Command),
}

fn main() -> ExitCode {
    #[cfg(all(feature = "web", target_family = "wasm"))]
    let run = web::run;
    #[cfg(not(all(feature = "web", target_family = "wasm")))]
    let run = run_command;
    run()
}

#[cfg_attr(all(feature = "web", target_family = "wasm"), expect(dead_code))]
fn run_command() -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.command.unwrap_or_else(|| Command::Play(play::Options::on_first_map(cli.window))) {
        Command::Play(options) => play::run(options),
        Command::Tutorial(options) => commands::tutorial::run(&options),
        Command::New(options) => new::run(&options),
        Command::Library(command) => command.run(&games::AllMaps),
    };
    result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
