//! A team's plan, and the inputs and actions of the coach who changes it.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    fitness::Fitness,
    journal::{Deed, Headline, News},
    pitch::{self, HALF},
    player::{Player, Post},
    state::{Match, TEAM_SIZE, TEAMS},
};

pub const MAX_SUBSTITUTIONS: u32 = 5;
/// A substitution needs a stoppage with at least this long to go, for one player to leave and the other to come on.
const SECONDS_TO_COME_ON: f32 = 17.0;

/// Marks the bot that coaches the team with this index.
#[derive(Component, Clone, Copy)]
pub struct Coach(pub usize);

/// One of a team's three formations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum Formation {
    #[default]
    Usual,
    Attacking,
    Defensive,
}

impl Formation {
    pub fn title(self) -> &'static str {
        match self {
            Self::Usual => "usual",
            Self::Attacking => "attacking",
            Self::Defensive => "defensive",
        }
    }
}

/// How a team is set up.
#[derive(Clone)]
pub struct Plan {
    /// The players' posts in each [`Formation`].
    pub posts: [Vec<Post>; 3],
    pub formation: Formation,
    /// The mentality in the team's file, from -1 for defence to 1 for attack.
    pub usual_mentality: f32,
    /// What its coach adds to that.
    pub coached_mentality: f32,
}

impl Plan {
    pub fn mentality(&self) -> f32 {
        (self.usual_mentality + self.coached_mentality).clamp(-1.0, 1.0)
    }
}

/// The action `set_mentality`: adds to the team's mentality for as long as it runs.
#[derive(Component, Reflect, Default)]
pub struct SetMentality {
    #[reflect(@-1.0..=1.0)]
    by: f32,
}

/// The action `set_formation`: has the team play in a formation for as long as it runs.
#[derive(Component, Reflect, Default)]
pub struct SetFormation {
    to: Formation,
}

/// The action `substitute`: waits for a stoppage, and calls off the player who is the node's target.
#[derive(Component, Reflect, Default)]
pub struct Substitute;

type CoachInput = fn(&Match, usize) -> f32;
type PlayerInput = fn(&Player) -> f32;

const COACH_INPUTS: &[(&str, CoachInput)] = &[
    // A match of any length counts as 90 minutes, so that one brain coaches them all.
    ("minute", |game, _| 45.0 * game.clock_seconds() / game.clock.half_length),
    ("goal_lead", |game, team| game.score[team] as f32 - game.score[1 - team] as f32),
    ("player_lead", |game, team| game.team(team).count() as f32 - game.team(1 - team).count() as f32),
    ("substitutions_left", |game, team| game.substitutions_left(team) as f32),
];

const PLAYER_INPUTS: &[(&str, PlayerInput)] = &[
    ("player_energy", |player| player.fitness.energy),
    ("player_is_booked", |player| player.card.is_some().into()),
    ("player_forwardness", |player| player.post.offset.x),
];

pub fn register(app: &mut App) {
    for &(name, read) in COACH_INPUTS {
        // A player's brain may read these too.
        app.add_input(name, move |In(bot): In<Entity>, game: Res<Match>, coaches: Query<&Coach>| {
            let team =
                coaches.get(bot).ok().map(|coach| coach.0).or_else(|| Some(game.player_of(bot)?.team))?;
            Some(read(&game, team))
        });
    }
    for &(name, read) in PLAYER_INPUTS {
        app.add_input(name, move |In((_, target)): In<(Entity, Target)>, game: Res<Match>| {
            Some(read(game.player_of(target.entity()?)?))
        });
    }
    app.add_target_finder("players", replaceable_players)
        .add_action::<SetMentality>("set_mentality")
        .add_action::<SetFormation>("set_formation")
        .add_action::<Substitute>("substitute");
}

/// Finds the targets `players`: those who started the match and are still on the pitch.
fn replaceable_players(In(bot): In<Entity>, game: Res<Match>, coaches: Query<&Coach>) -> Vec<Entity> {
    let team = coaches.get(bot).into_iter().flat_map(|coach| game.team(coach.0));
    let is_replaceable =
        |player: &&Player| usize::from(player.number) <= TEAM_SIZE && !player.is_being_replaced;
    team.filter(is_replaceable).map(|player| player.entity).collect()
}

pub fn follow_plans(
    mut game: ResMut<Match>,
    coaches: Query<(&Coach, Option<&SetMentality>, Option<&SetFormation>)>,
) {
    for (&Coach(team), mentality, formation) in &coaches {
        game.plans[team].coached_mentality = mentality.map_or(0.0, |action| action.by);
        let formation = formation.map_or(Formation::Usual, |action| action.to);
        if game.plans[team].formation != formation {
            game.plans[team].formation = formation;
            game.take_posts(team);
            game.announce(
                News::Play,
                format!("{} change to their {} formation", TEAMS[team], formation.title()),
            );
        }
    }
}

pub fn substitute(mut game: ResMut<Match>, mut coaches: Query<(&Coach, &mut Run<Substitute>)>) {
    // The home team goes first, so that the order of the query does not matter.
    for (&Coach(team), mut run) in coaches.iter_mut().sort_by_key::<&Coach, _>(|coach| coach.0) {
        let player = run.target().and_then(Target::entity).and_then(|entity| game.player_of(entity));
        let Some(player) = player.filter(|player| player.team == team && player.is_playing) else {
            run.fail();
            continue;
        };
        let index = player.index;
        let has_time = game.restart().is_some_and(|restart| {
            restart.ready_at - game.now > SECONDS_TO_COME_ON && restart.taker != index
        });
        if game.substitutions_left(team) == 0 {
            run.fail();
        } else if has_time {
            game.players[index].is_being_replaced = true;
            run.succeed();
        }
    }
}

impl Match {
    fn substitutions_left(&self, team: usize) -> u32 {
        let under_way = self.team(team).filter(|player| player.is_being_replaced).count() as u32;
        MAX_SUBSTITUTIONS - self.journal.teams[team].substitutions - under_way
    }

    /// Brings on a substitute for each player who has left the pitch, or for all who are leaving if play cannot wait.
    pub fn complete_substitutions(&mut self, cannot_wait: bool) {
        for index in 0..self.players.len() {
            let player = &self.players[index];
            if player.is_being_replaced && (cannot_wait || !pitch::is_inside(player.at)) {
                self.bring_on_substitute(index);
            }
        }
    }

    /// Gives a team's players their posts in its present formation.
    pub fn take_posts(&mut self, team: usize) {
        let plan = &self.plans[team];
        let posts = &plan.posts[plan.formation as usize];
        for (player, post) in self.players[team * TEAM_SIZE..].iter_mut().zip(posts) {
            player.post = *post;
        }
    }

    /// Replaces a player by a fresh one of the same role, who comes on at the halfway line.
    fn bring_on_substitute(&mut self, index: usize) {
        let player = &mut self.players[index];
        let stats = &mut self.journal.teams[player.team];
        stats.substitutions += 1;
        player.number = TEAM_SIZE as u8 + stats.substitutions as u8;
        player.fitness = Fitness::FRESH;
        player.card = None;
        player.is_being_replaced = false;
        player.at = Vec2::new(-2.0 * player.side(), HALF.y.copysign(player.at.y));
        player.was_at = player.at;
        player.velocity = Vec2::ZERO;

        let words = format!("Number {} comes on as {}", player.number, player.name);
        self.clock.add_substitution();
        self.note(index, Deed::Substitution);
        // A goal or a card is the greater news, and the stoppage for one is when most substitutes come on.
        let is_greater = |headline: &Headline| headline.news != News::Play && self.now - headline.since < 5.0;
        if !self.journal.headline.as_ref().is_some_and(is_greater) {
            self.announce(News::Play, words);
        }
    }
}
