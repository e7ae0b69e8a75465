//! The `ganas` command: the playground, and tools for curves, brains and grids.
// A build without the window leaves unused what only the window reads.
#![cfg_attr(not(feature = "window"), allow(dead_code))]

mod commands;
mod comparison;
mod failure;
mod files;
mod games;
mod maps;
#[cfg(feature = "window")]
mod playground;
mod stepping;
mod trace;
mod tutorial;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use commands::{
    Output, check, compare, curve, decide, examples, fit, new, path, play, report, sim, tree, tune,
};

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
    /// Run a map without a window, and print who did what
    Sim(sim::Options),
    /// Explain what a brain decides for some inputs
    Decide(decide::Options),
    /// Validate and lint curves, brains, trees, maps, grids and recordings
    Check(check::Options),
    /// Work with curve files
    #[command(subcommand)]
    Curve(curve::Command),
    /// Dry-run a behaviour tree, or import BehaviorTree.CPP XML
    #[command(subcommand)]
    Tree(tree::Command),
    /// Set a map's contenders against each other, over many seeds
    Compare(compare::Options),
    /// Merge shards of a comparison into one result
    Report(report::Options),
    /// Move a brain's curves until a table of examples holds
    Fit(fit::Options),
    /// Turn one bot's decisions in a trace into a table of examples
    Examples(examples::Options),
    /// Improve a contender's curves by playing a map
    Tune(tune::Options),
    /// Solve each row of a Moving AI scenario file
    Path(path::Options),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut output = Output::new();
    let result = match cli.command.unwrap_or_else(|| Command::Play(play::Options::on_first_map(cli.window))) {
        Command::Play(options) => play::run(options, &mut output),
        Command::Tutorial(options) => commands::tutorial::run(&options),
        Command::New(options) => new::run(&options, &mut output),
        Command::Sim(options) => sim::run(&options, &mut output),
        Command::Decide(options) => decide::run(&options, &mut output),
        Command::Check(options) => check::run(&options, &mut output),
        Command::Curve(command) => curve::run(&command, &mut output),
        Command::Tree(command) => tree::run(&command, &mut output),
        Command::Compare(options) => compare::run(&options, &mut output),
        Command::Report(options) => report::run(&options, &mut output),
        Command::Fit(options) => fit::run(&options, &mut output),
        Command::Examples(options) => examples::run(&options, &mut output),
        Command::Tune(options) => tune::run(&options, &mut output),
        Command::Path(options) => path::run(&options, &mut output),
    };
    let flushed = output.flush();
    result.and(flushed).map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
