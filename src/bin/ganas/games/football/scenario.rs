//! Football as a [`Scenario`]. A comparison plays each seed twice, with the sides swapped.

use std::time::Duration;

use bevy::prelude::*;
use ganas::{
    cli::FileKind,
    file::Diagnostics,
    scenario::{
        Contender, Files, FloorPlan, Measure, Measures, PageSection, Purpose, RunSetup, Sample, Scenario,
        Summary,
    },
};

use super::{
    FootballMap, FootballPlugin, FootballRun, FootballSummary, Match, MatchPhase, TEAM_ENDING, TEAM_SIZE,
    TEAMS, Team, TeamBrains, figures,
    match_report::{self, MatchReport},
    pitch, start_match_with_brains,
};
use crate::{
    files,
    game::{Game, GameKind},
};

pub const KIND: GameKind = GameKind {
    recognises: |root| root.field("football").is_some(),
    read: |name, root| Ok(Box::new(FootballMap::read(name, root)?)),
    file_kinds: &[FileKind::new(TEAM_ENDING, |path| Team::open(path).map(drop))],
    page_section: match_report::section,
};

const KEEPER_ROLE: &str = "keeper";
const COACH_ROLE: &str = "coach";
const STEPS_BETWEEN_SAMPLES: u32 = 10;

fn tactic_role(index: usize) -> String {
    format!("tactic{}", index + 1)
}

/// Where each team and its players were while it had the ball, as that team sees the pitch.
#[derive(Resource, Default)]
struct PossessionSamples {
    steps: u32,
    ball: [Vec<Vec2>; 2],
    /// The sum of each player's places, with one term for each sample of his team's ball.
    place_sums: [[Vec2; TEAM_SIZE]; 2],
}

impl PossessionSamples {
    fn add_step(&mut self, game: &Match) {
        self.steps += 1;
        if !self.steps.is_multiple_of(STEPS_BETWEEN_SAMPLES) || game.phase != MatchPhase::Live {
            return;
        }
        let Some(team) = game.possession else { return };
        let players = game.lineup(team);
        self.ball[team].push(pitch::keep_inside(game.ball.at.xy() * players[0].side(), 0.1));
        for (sum, player) in self.place_sums[team].iter_mut().zip(players) {
            *sum += if player.is_playing { player.place() } else { game.station(player) * player.side() };
        }
    }

    fn report(&self, game: &Match, team: &Team, side: usize) -> MatchReport {
        let stats = &game.journal.teams[side];
        let sample_count = self.ball[side].len().max(1) as f32;
        let mean_places = self.place_sums[side].map(|sum| (sum / sample_count).to_array());
        MatchReport {
            goals: game.score[side],
            shots: stats.shots.clone(),
            players: team.members.iter().map(|member| member.name.clone()).zip(mean_places).collect(),
            links: stats.links.iter().map(|(link, count)| (*link, *count)).collect(),
        }
    }
}

impl Game for FootballMap {
    #[cfg(feature = "playground")]
    fn view(&self, seed: u64, _bots: Option<usize>) -> Box<dyn crate::playground::GameView> {
        Box::new(super::view::FootballView::new(self.clone(), seed))
    }
}

impl Scenario for FootballMap {
    fn build(&self, app: &mut App) {
        app.add_plugins(FootballPlugin);
    }

    fn contenders(&self) -> Vec<Contender> {
        let have_one_name = self.teams[0].name == self.teams[1].name;
        let contender = |(team, side): (&Team, &str)| {
            let title = if have_one_name { format!("{} ({side})", team.name) } else { team.name.clone() };
            let mut contender = Contender::new(side, &team.brain).with_role(KEEPER_ROLE, &team.keeper);
            for (index, tactic) in team.tactics.iter().enumerate() {
                contender = contender.with_role(&tactic_role(index), tactic);
            }
            contender.with_role(COACH_ROLE, &team.coach).shown_as(&title, &team.path)
        };
        self.teams.iter().zip(TEAMS).map(contender).collect()
    }

    fn measures(&self) -> Vec<Measure> {
        figures(&default(), [0; 2], 0).into_iter().map(|(measure, _)| measure).collect()
    }

    fn start(&self, world: &mut World, run: &RunSetup) {
        let mut map = self.clone();
        let mut seed = run.seed();
        let mut brains = [0, 1].map(|side| {
            let brain_for = |role: &str| run.brain_of(&format!("{}.{role}", TEAMS[side]));
            TeamBrains {
                outfield: run.brain_of(TEAMS[side]),
                keeper: brain_for(KEEPER_ROLE),
                coach: brain_for(COACH_ROLE),
                tactics: (0..self.teams[side].tactics.len())
                    .map(|index| brain_for(&tactic_role(index)))
                    .collect(),
            }
        });
        if run.purpose() == Purpose::Comparison {
            // A comparison plays whole matches, however short.
            map.length = run.length();
            map.teams.rotate_left(run.rotation());
            map.instructions.rotate_left(run.rotation());
            brains.rotate_left(run.rotation());
            // With one seed for both legs, two copies of a team would play the same match twice.
            seed = seed.wrapping_mul(2) + run.rotation() as u64;
            world.init_resource::<PossessionSamples>();
        }
        start_match_with_brains(world, map, seed, &brains);
    }

    fn measure(&self, world: &mut World, measures: &mut Measures) {
        let game = world.resource::<Match>();
        let teams = &world.resource::<FootballRun>().map.teams;
        for (side, contender) in world.resource::<RunSetup>().contenders().enumerate() {
            for (measure, value) in figures(&game.journal, game.score, side) {
                measures.record(contender, measure, value.unwrap_or(f64::NAN));
            }
            let Some(samples) = world.get_resource::<PossessionSamples>() else { continue };
            for ball in &samples.ball[side] {
                measures.record_visit(contender, *ball + pitch::HALF);
            }
            measures.attach(contender, &samples.report(game, &teams[side], side));
        }
    }

    fn name(&self) -> String {
        self.name.clone()
    }

    fn length(&self) -> Duration {
        self.length
    }

    /// The final whistle waits for added time.
    fn is_over(&self, world: &World, _is_time_up: bool) -> bool {
        super::is_over(world)
    }

    fn step_length(&self) -> Duration {
        self.step
    }

    fn step(&self, world: &mut World) {
        super::step(world);
        world.try_resource_scope(|world, mut samples: Mut<PossessionSamples>| {
            samples.add_step(world.resource())
        });
    }

    fn files(&self) -> Files {
        files::disk_then_built_in()
    }

    fn settings(&self) -> Vec<String> {
        let sources = self.teams.iter().flat_map(|team| &team.files).chain([&self.file]);
        sources.map(|source| source.text().to_owned()).collect()
    }

    fn floor_plan(&self) -> Option<FloorPlan> {
        Some(FloorPlan::on_xz(Rect::from_corners(Vec2::ZERO, 2.0 * pitch::HALF)))
    }

    /// A team has dozens of nodes. Testing them all would make it harder for any real measure to be clear.
    fn node_label(&self, _role: Option<&str>, _node: &str) -> Option<String> {
        None
    }

    fn accept_bots(&self, _count: usize) -> Result<(), String> {
        Err("football is eleven a side, so it takes no --bots".to_owned())
    }

    fn use_file(&mut self, slot: &str, file: &str) -> Result<bool, Diagnostics> {
        self.swap_in(slot, file)?;
        Ok(true)
    }

    fn writes_trace(&self) -> bool {
        true
    }

    fn summarizer(&self) -> Option<fn(&World) -> Summary> {
        Some(|world| Summary::new(&FootballSummary::of(world)))
    }

    fn page_section(&self, sample: &Sample) -> Option<PageSection> {
        match_report::section(sample)
    }
}
