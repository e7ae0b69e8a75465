//! The command line, for any game that implements [`Scenario`].
//!
//! ```no_run
//! # use {bevy::prelude::*, ganas::scenario::*, std::process::ExitCode};
//! # struct Squad;
//! # impl Scenario for Squad {
//! #     fn build(&self, _: &mut App) {}
//! #     fn contenders(&self) -> Vec<Contender> { Vec::new() }
//! #     fn measures(&self) -> Vec<Measure> { Vec::new() }
//! #     fn start(&self, _: &mut World, _: &RunSetup) {}
//! #     fn measure(&self, _: &mut World, _: &mut Measures) {}
//! # }
//! fn main() -> ExitCode {
//!     ganas::cli::run(Squad)
//! }
//! ```
//!
//! A game with several levels, or with commands of its own, implements [`Catalog`] and flattens
//! [`Command`] into its own `clap` parser. The `ganas` program does that.

mod arguments;
mod catalog;
mod check;
mod compare;
mod curve;
mod decide;
mod diff;
mod examples;
mod failure;
mod fit;
mod output;
mod path;
mod report;
mod sim;
mod tree;
mod tune;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

pub use self::{
    arguments::{RunOptions, parse_seconds},
    catalog::{Catalog, FileKind},
    failure::Failure,
};

use self::{catalog::OneScenario, output::Output};
use crate::scenario::Scenario;

/// Runs the command that this program was started with: `sim`, `compare`, `report`, `tune`, `check` and others.
pub fn run(scenario: impl Scenario) -> ExitCode {
    /// Simulate, compare, tune and check this game's bots, with no window
    #[derive(Parser)]
    struct Arguments {
        #[command(subcommand)]
        command: Command,
    }

    let matches = without_maps(Arguments::command()).get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    match arguments.command.run(&OneScenario::new(scenario)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

/// A program that has one scenario needs no map to be named, and checks its assets folder by default.
fn without_maps(mut parser: clap::Command) -> clap::Command {
    for name in ["sim", "compare", "tune"] {
        parser = parser
            .mut_subcommand(name, |command| command.mut_arg("map", |map| map.required(false).hide(true)));
    }
    let optional =
        |paths: clap::Arg| paths.required(false).help("Files, or folders to search [default: the assets]");
    parser
        .mut_subcommand("check", |command| command.mut_arg("paths", optional))
        .mut_subcommand("path", |command| command.hide(true))
}

/// The commands, as a `clap` subcommand.
#[derive(clap::Subcommand)]
#[non_exhaustive]
pub enum Command {
    /// Play one run without a window, and print who did what
    Sim(sim::Options),
    /// Set the contenders against each other, over many seeds
    Compare(compare::Options),
    /// Merge shards of a comparison into one result
    Report(report::Options),
    /// Improve a contender's curves by playing
    Tune(tune::Options),
    /// Validate and lint curves, brains, trees, maps and recordings
    Check(check::Options),
    /// Explain what a brain decides for some inputs
    Decide(decide::Options),
    /// Work with curve files
    #[command(subcommand)]
    Curve(curve::Command),
    /// Dry-run a behaviour tree, or import BehaviorTree.CPP XML
    #[command(subcommand)]
    Tree(tree::Command),
    /// Move a brain's curves until a table of examples holds
    Fit(fit::Options),
    /// Turn one bot's decisions in a trace into a table of examples
    Examples(examples::Options),
    /// Solve each row of a Moving AI scenario file
    Path(path::Options),
    /// Say how two versions of a brain differ, and where another node now wins
    Diff(diff::Options),
}

impl Command {
    /// The command `sim MAP`, with these options and no others.
    pub fn simulate(map: &str, options: RunOptions) -> Self {
        Self::Sim(sim::Options::new(map, options))
    }

    /// Carries out the command, and prints its result.
    pub fn run(&self, catalog: &dyn Catalog) -> Result<(), Failure> {
        let files = &catalog.files();
        let output = &mut Output::new();
        let result = match self {
            Self::Sim(options) => sim::run(options, catalog, output),
            Self::Compare(options) => compare::run(options, catalog, output),
            Self::Report(options) => report::run(options, catalog, output),
            Self::Tune(options) => tune::run(options, catalog, output),
            Self::Check(options) => check::run(options, catalog, output),
            Self::Decide(options) => decide::run(options, files, output),
            Self::Curve(command) => curve::run(command, files, output),
            Self::Tree(command) => tree::run(command, files, output),
            Self::Fit(options) => fit::run(options, files, output),
            Self::Examples(options) => examples::run(options, output),
            Self::Diff(options) => diff::run(options, files, output),
            Self::Path(options) => path::run(options, files, output),
        };
        let flushed = output.flush();
        result.and(flushed)
    }
}
