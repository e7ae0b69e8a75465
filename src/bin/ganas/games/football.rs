//! Football, eleven a side.
//!
//! The game supplies inputs, carries out actions and applies the laws. What each player chooses is
//! all in the files under `brains/football`.

mod actions;
mod agreement;
mod ball;
mod coach;
mod contact;
mod fitness;
mod fixture;
pub mod human;
mod inputs;
mod instructions;
mod journal;
mod kick;
mod match_report;
mod measures;
mod options;
pub mod pitch;
mod places;
mod player;
mod reading;
mod record;
mod referee;
mod scenario;
#[cfg(feature = "playground")]
mod snapshot;
mod spatial;
mod state;
#[cfg(test)]
mod tests;
#[cfg(feature = "playground")]
pub mod view;

use std::time::Duration;

use bevy::prelude::*;
use fastrand::Rng;
use ganas::prelude::*;

#[cfg(feature = "playground")]
pub use self::{fixture::TEAM_FOLDER, options::point_of};
pub use fixture::{FootballMap, TEAM_ENDING, Team};
pub use journal::{Shot, ShotOutcome};
pub use measures::figures;
pub use player::Player;
pub use record::FootballSummary;
pub use scenario::KIND;
pub use state::{Match, MatchPhase, TEAM_SIZE, TEAMS};

use self::{
    actions::Shirt, ball::Ball, coach::Coach, fitness::Fitness, player::side_of, referee::MatchClock,
};
use crate::stepping::{self, GameStep};

/// The game wakes its players itself, so this only ensures that none is forgotten.
const DECISION_CADENCE: Cadence = Cadence::Every(Duration::from_secs(60));
const COACHING_CADENCE: Cadence = Cadence::Every(Duration::from_secs(5));

pub struct FootballPlugin;

impl Plugin for FootballPlugin {
    fn build(&self, app: &mut App) {
        use actions::*;
        stepping::add_ganas(app);
        inputs::register(app);
        actions::register(app);
        coach::register(app);
        app.insert_resource(spatial::Pitch).add_plugins(SpatialPlugin::<Res<spatial::Pitch>>::default());

        let senses = (
            update_lineup.run_if(|game: Res<Match>| game.has_lineup_changed),
            read_play,
            spatial::copy_positions,
            agreement::note_passes,
            wake_players,
        );
        let records = (record::count_time_in_nodes, record::write_line);
        let coaching = (coach::follow_plans, coach::substitute);
        let playing = (limit_pace, head, run, dribble, feint, kick, tackle, human::obey);
        app.add_systems(GameStep, senses.chain().before(GanasSystems::Sense))
            .add_systems(GameStep, records.chain().after(GanasSystems::Decide).before(GanasSystems::Act))
            .add_systems(GameStep, (coaching.chain(), playing.chain()).chain().in_set(GanasSystems::Act))
            .add_systems(GameStep, move_everything.in_set(GanasSystems::Move));
    }
}

/// The match that is under way, and who is in it.
#[derive(Resource)]
pub struct FootballRun {
    pub map: FootballMap,
    pub seed: u64,
    pub clock: Time,
    pub brains: Vec<Handle<BrainFile>>,
    groups: [Group; 2],
    pub squads: Vec<Entity>,
    pub coaches: Vec<Entity>,
}

impl FootballRun {
    /// The entities that are no players.
    pub fn staff(&self) -> Vec<Entity> {
        [&self.squads[..], &self.coaches[..]].concat()
    }
}

/// Pauses the bots of players who are not on the pitch, and takes them out of their team's tactics.
pub fn update_lineup(world: &mut World) {
    let groups = world.resource::<FootballRun>().groups.clone();
    world.resource_scope(|world, mut game: Mut<Match>| {
        game.has_lineup_changed = false;
        for player in &game.players {
            let mut entity = world.entity_mut(player.entity);
            if !player.is_playing {
                entity.insert(BotPaused).remove::<Group>();
            } else if entity.contains::<BotPaused>() {
                entity.insert(groups[player.team].clone()).remove::<BotPaused>();
            }
        }
    });
}

fn read_play(time: Res<Time>, mut game: ResMut<Match>) {
    game.now = time.elapsed_secs();
    for player in &mut game.players {
        player.last_effort = std::mem::take(&mut player.effort);
    }
    game.read_play();
}

fn wake_players(mut game: ResMut<Match>, mut bots: Query<&mut Bot>, mut squads: Query<&mut Squad>) {
    let alerted = std::mem::take(&mut game.alerted);
    for player in game.players.iter().filter(|player| alerted & (1 << player.index) != 0) {
        if let Ok(mut bot) = bots.get_mut(player.entity) {
            bot.wake();
        }
    }
    if alerted == state::EVERYONE {
        for mut squad in &mut squads {
            squad.wake();
        }
    }
}

fn move_everything(mut game: ResMut<Match>) {
    game.move_bodies();
    game.move_ball();
    game.referee();
}

/// The brains that one team plays with.
struct TeamBrains {
    outfield: Handle<BrainFile>,
    keeper: Handle<BrainFile>,
    coach: Handle<BrainFile>,
    tactics: Vec<Handle<BrainFile>>,
}

/// Clears away any earlier match, and lines the teams up for the kick-off.
pub fn start_match(world: &mut World, map: FootballMap, seed: u64) {
    // The brains are loaded before the old handles drop, so that a restart does not read the files again.
    let server = world.resource::<AssetServer>();
    let load = |path: &String| server.load(std::path::PathBuf::from(path));
    let team_brains = map.teams.each_ref().map(|team| TeamBrains {
        outfield: load(&team.brain),
        keeper: load(&team.keeper),
        coach: load(&team.coach),
        tactics: team.tactics.iter().map(load).collect(),
    });
    start_match_with_brains(world, map, seed, &team_brains);
}

fn start_match_with_brains(world: &mut World, map: FootballMap, seed: u64, team_brains: &[TeamBrains; 2]) {
    let mut brains = Vec::new();
    let mut chance = Rng::with_seed(seed);
    let groups = TEAMS.map(Group::new);
    let mut players = Vec::new();
    let mut squads = Vec::new();
    let mut coaches = Vec::new();
    for (side, team) in map.teams.iter().enumerate() {
        let TeamBrains { outfield, keeper, coach, tactics } = &team_brains[side];
        brains.extend(tactics.iter().chain([coach, keeper, outfield]).cloned());
        let bot = Bot::new(coach.clone()).with_seed(chance.u64(..)).with_cadence(COACHING_CADENCE);
        coaches.push(world.spawn((Name::new(format!("{} coach", TEAMS[side])), Coach(side), bot)).id());
        for tactic in tactics {
            squads.push(world.spawn(Squad::new(tactic.clone(), groups[side].clone())).id());
        }
        for (position, member) in team.members.iter().enumerate() {
            let index = players.len();
            let is_keeper = position == 0;
            let name = format!("{} {}", TEAMS[side], member.name);
            let mut bot = Bot::new(if is_keeper { keeper.clone() } else { outfield.clone() })
                .with_seed(chance.u64(..))
                .with_cadence(DECISION_CADENCE);
            for (node, modifier) in &member.role.modifiers {
                bot.personality_mut().set_modifier(node, *modifier);
            }
            let body = (Shirt(index), Transform::default(), Influence::new(spatial::PRESSURE, 1.0));
            players.push(Player {
                entity: world.spawn((Name::new(name.clone()), groups[side].clone(), body, bot)).id(),
                index,
                name,
                team: side,
                is_keeper,
                number: position as u8 + 1,
                is_playing: true,
                is_being_replaced: false,
                decision_turn: chance.u32(..reading::DECISION_TURNS),
                card: None,
                fitness: Fitness::FRESH,
                pace_limit: 1.0,
                header: default(),
                skills: member.role.skills.on_the_day(&mut chance),
                post: member.post,
                at: Vec2::ZERO,
                was_at: Vec2::ZERO,
                velocity: Vec2::ZERO,
                facing: Vec2::X * side_of(side),
                effort: default(),
                last_effort: default(),
                meeting: default(),
                stumbles_until: 0.0,
                recovers_at: 0.0,
                beaten_at: -99.0,
                lunge: None,
            });
        }
    }
    despawn_earlier_match(world);
    world.remove_resource::<human::HumanPlayer>();
    world.insert_resource(spatial::blackboards(&groups));
    world.insert_resource(agreement::Agreed::default());
    world.insert_resource(Match::before_kick_off(&map, players, chance));
    world.insert_resource(FootballRun { map, seed, clock: Time::default(), brains, groups, squads, coaches });
}

fn despawn_earlier_match(world: &mut World) {
    let Some(game) = world.remove_resource::<Match>() else { return };
    let Some(run) = world.remove_resource::<FootballRun>() else { return };
    for entity in game.players.iter().map(|player| player.entity).chain(run.staff()) {
        world.despawn(entity);
    }
}

impl Match {
    fn before_kick_off(map: &FootballMap, players: Vec<Player>, chance: Rng) -> Self {
        let mut game = Self {
            now: 0.0,
            step: map.step.as_secs_f32(),
            clock: MatchClock::new(map.length.as_secs_f32() / 2.0),
            first_to_kick_off: 0,
            phase: MatchPhase::Live,
            score: [0; 2],
            players,
            has_lineup_changed: false,
            plans: map.plans(),
            advantage: None,
            ball: Ball::default(),
            ball_was_at: Vec3::ZERO,
            owner: None,
            owned_since: 0.0,
            is_in_hands: false,
            possession: None,
            won_at: None,
            last_touch: 0,
            last_passer: None,
            flight: None,
            forecast: Vec::new(),
            forecast_from: 0.0,
            shot_chosen_at: 0.0,
            routine: 0.0,
            play: Vec2::ZERO,
            focus: Vec2::ZERO,
            outlooks: default(),
            alerted: 0,
            has_changed: true,
            chance,
            journal: default(),
        };
        game.take_posts(0);
        game.take_posts(1);
        let members = map.teams.iter().flat_map(|team| &team.members);
        for (index, _) in members.enumerate().filter(|(_, member)| member.is_absent) {
            game.take_off_pitch(index);
        }
        game.first_to_kick_off = usize::from(game.chance.bool());
        game.line_up_for_kick_off(game.first_to_kick_off);
        game
    }
}

#[cfg(test)]
fn link_state(world: &World) -> LinkState {
    stepping::link_state(world, &world.resource::<FootballRun>().brains)
}

pub fn step(world: &mut World) {
    let mut run = world.resource_mut::<FootballRun>();
    let length = run.map.step;
    run.clock.advance_by(length);
    let clock = run.clock;
    stepping::run_step(world, clock);
}

pub fn is_over(world: &World) -> bool {
    world.resource::<Match>().phase == MatchPhase::FullTime
}

/// The game with no window, linked and ready for [`step`].
#[cfg(test)]
pub fn headless(map: FootballMap, seed: u64) -> App {
    let app = stepping::headless(FootballPlugin, |world| start_match(world, map, seed), link_state);
    assert_eq!(link_state(app.world()), LinkState::Ready);
    app
}
