//! Going back in each of the playground's games, and their ghosts.

mod response_times;

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use fastrand::Rng;
use ganas::{
    file::FileEdit,
    prelude::*,
    rewind::{Ghosts, PlayerMove, Rewind},
};

use crate::{
    games::{
        arena::ArenaControls,
        campus,
        football::{Match, human},
        stealth::StealthControls,
    },
    playground::{
        current_view,
        testing::{TestWindow, in_an_empty_folder},
    },
};

/// A paused game, which only the test moves.
struct PausedGame {
    window: TestWindow,
    map: &'static str,
    /// The path of the brain of the bot that the map starts on.
    brain: String,
}

/// All that can be seen of a game between two steps.
#[derive(Debug, PartialEq)]
struct State {
    bots: Vec<String>,
    summary: String,
}

impl PausedGame {
    fn open(map: &'static str) -> Self {
        let pause = |app: &mut App| app.world_mut().resource_mut::<Time<Virtual>>().pause();
        let mut window = TestWindow::open_with(map, pause);
        while !Rewind::step(window.world_mut()) {
            window.run_frames(1);
        }
        let bot = window.world().resource::<Editor>().selected().unwrap();
        let brain = window.world().get::<Bot>(bot).unwrap().brain().path().unwrap().to_string();
        Self { window, map, brain }
    }

    fn world(&mut self) -> &mut World {
        self.window.world_mut()
    }

    fn now(&self) -> Duration {
        self.window.world().resource::<Rewind>().now()
    }

    fn step(&mut self) {
        assert!(Rewind::step(self.world()));
    }

    fn play_until(&mut self, seconds: u64) {
        while self.now() < Duration::from_secs(seconds) {
            self.step();
        }
    }

    #[track_caller]
    fn go_to(&mut self, time: Duration) {
        if let Err(error) = Rewind::go_to(self.world(), time) {
            panic!("{} at {time:?}: {error}", self.map);
        }
    }

    fn bots(&self) -> Vec<Entity> {
        current_view(self.window.world()).bots(self.window.world())
    }

    fn position(&self, bot: Entity) -> Vec3 {
        let world = self.window.world();
        match world.get_resource::<Match>() {
            Some(game) => game.player_of(bot).unwrap().at.extend(0.0),
            None => world.get::<Transform>(bot).unwrap().translation,
        }
    }

    fn state(&self) -> State {
        let world = self.window.world();
        let describe = |bot: Entity| {
            let activity = world.get::<Bot>(bot).map(Bot::activity);
            format!("{} {activity:?} {:?}", world.get::<Name>(bot).unwrap(), self.position(bot))
        };
        let summarize = current_view(world).scenario(world).summarizer().unwrap();
        State { bots: self.bots().into_iter().map(describe).collect(), summary: summarize(world).to_string() }
    }

    /// Does something that only a player can, and that changes the rest of the run.
    fn intervene(&mut self) {
        let apply: fn(&mut World) = match self.map {
            "football" => human::take_control,
            "stealth" => |world| world.get_resource_or_init::<StealthControls>().walk = Vec2::X,
            "campus" => |world| campus::hire(world, campus::JANITOR),
            _ => |world| world.resource_mut::<ArenaControls>().walk = Vec2::NEG_X,
        };
        PlayerMove::new(apply).apply(self.world());
    }

    /// Sets the threshold of that brain and of its outer scopes, as an unsaved edit.
    /// The editor keeps a copy of that in the current folder, so a test that edits needs a folder of its own.
    fn edit(&mut self, threshold: f32) {
        let threshold = threshold.to_string();
        let mut edit = FileEdit::new(&Editor::file(self.window.world(), &self.brain).unwrap()).unwrap();
        edit.set(&["threshold"], &threshold).unwrap();
        for node in ["0", "1", "2", "3", "4"] {
            if edit.get(&["nodes", node, "then", "nodes"]).is_some() {
                edit.set(&["nodes", node, "then", "threshold"], &threshold).unwrap();
            }
        }
        Editor::edit_file(self.world(), edit);
        self.window.run_frames(1);
    }

    fn ghosts(&mut self) -> Arc<Ghosts> {
        for _ in 0..120_000 {
            if let Some(ghosts) = Rewind::ghosts(self.world()) {
                return ghosts;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        panic!("{} had no ghosts", self.map);
    }
}

/// Plays with a move and two edits on the way, goes to random moments, and then plays the last part again.
fn assert_rewinds_exactly(map: &'static str, seconds: u64) {
    let mut game = PausedGame::open(map);
    let mut first_run = Vec::new();
    for part in 1..=5 {
        while game.now() < Duration::from_secs(seconds * part / 5) {
            game.step();
            first_run.push((game.now(), game.state()));
        }
        match part {
            1 => game.edit(0.4),
            2 => game.edit(0.01),
            4 => game.intervene(),
            _ => {}
        }
    }

    let mut chance = Rng::with_seed(1);
    for _ in 0..12 {
        let (time, state) = &first_run[chance.usize(..first_run.len())];
        game.go_to(*time);
        assert_eq!(game.state(), *state, "{map} at {time:?}");
    }

    let resumed_at = first_run.len() * 3 / 5;
    game.go_to(first_run[resumed_at].0);
    for (time, state) in &first_run[resumed_at + 1..] {
        game.step();
        assert_eq!(game.state(), *state, "{map} played on to {time:?}");
    }
}

#[test]
fn the_arena_goes_back_to_the_same_state() {
    in_an_empty_folder(|| {
        assert_rewinds_exactly("utility_simple", 55);
        assert_rewinds_exactly("utility_vs_tree", 55);
    });
}

#[test]
fn football_goes_back_to_the_same_state() {
    in_an_empty_folder(|| {
        assert_rewinds_exactly("football", 55);
    });
}

#[test]
fn the_lab_goes_back_to_the_same_state() {
    in_an_empty_folder(|| {
        assert_rewinds_exactly("stealth", 25);
    });
}

#[test]
fn the_campus_goes_back_to_the_same_state() {
    in_an_empty_folder(|| {
        assert_rewinds_exactly("campus", 25);
    });
}

#[test]
fn each_game_does_what_its_ghosts_did() {
    in_an_empty_folder(|| {
        for map in ["utility_simple", "football", "stealth", "campus"] {
            let mut game = PausedGame::open(map);
            game.play_until(9);
            game.intervene();
            game.play_until(12);
            game.go_to(Duration::from_millis(6_250));
            assert!(Rewind::ghosts(game.world()).is_none());

            game.edit(0.7);
            let ghosts = game.ghosts();
            assert!(ghosts.first_to_differ().is_some(), "the edit changed nothing in {map}");
            for step in 1..ghosts.iter().next().unwrap().edited().steps() {
                game.step();
                let world = game.window.world();
                for (entity, bot) in
                    game.bots().into_iter().filter_map(|bot| Some((bot, world.get::<Bot>(bot)?)))
                {
                    let name = world.get::<Name>(entity).unwrap().as_str();
                    let ghost = ghosts.iter().find(|ghost| ghost.name() == name).unwrap().edited();
                    assert_eq!(bot.activity(), ghost.activity(step), "{name} in {map}, step {step}");
                    assert_eq!(
                        Some(game.position(entity)),
                        ghost.position(step),
                        "{name} in {map}, step {step}"
                    );
                }
            }
        }
    });
}

#[test]
fn an_edit_that_changes_no_choice_parts_no_ghosts() {
    in_an_empty_folder(|| {
        let mut game = PausedGame::open("football");
        game.play_until(8);
        game.edit(0.000_001);
        assert!(game.ghosts().first_to_differ().is_none());

        // Here the edit is in the past, so that only the saved ghost is given other files.
        game.play_until(11);
        assert!(game.ghosts().first_to_differ().is_none());
    });
}

#[test]
fn a_new_move_drops_those_that_were_still_to_be_replayed() {
    let mut game = PausedGame::open("utility_simple");
    game.play_until(4);
    game.intervene();
    game.play_until(5);
    game.go_to(Duration::from_secs(2));
    assert!(game.world().resource::<Rewind>().has_moves_ahead());

    current_view(game.world()).shoot_at(game.world(), Vec2::ZERO);
    game.play_until(5);
    assert_eq!(game.world().resource::<ArenaControls>().walk, Vec2::ZERO);
}

#[test]
fn a_drag_on_the_timeline_takes_the_game_back_and_an_edit_there_shows_what_would_change() {
    in_an_empty_folder(|| {
        let mut game = PausedGame::open("utility_simple");
        game.play_until(20);
        game.window.run_frames(2);
        assert!(game.window.shows("Drag along a strip to take the game back"));

        game.window.click("timeline of red");
        assert!((8..12).contains(&game.now().as_secs()), "{:?}", game.now());
        assert!(game.window.shows("The game has gone back"));

        game.edit(0.7);
        game.window.wait_for("the ghosts", |window| window.shows("next 10 s of red with edits"));
        assert!(game.window.shows("idle, not "));

        let gone_back_to = game.now();
        game.window.click("Resume");
        assert!((gone_back_to..gone_back_to + Duration::from_secs(1)).contains(&game.now()));
        assert!(!game.window.shows("next 10 s of red"));
    });
}

#[test]
fn the_same_person_stays_selected_when_a_replay_from_the_seed_spawns_everyone_anew() {
    let mut game = PausedGame::open("stealth");
    game.play_until(20);
    let selected = |game: &mut PausedGame| game.world().resource::<Editor>().selected().unwrap();
    let before = selected(&mut game);
    let name = game.world().get::<Name>(before).unwrap().clone();

    game.window.click(&format!("timeline of {name}"));
    game.window.wait_for("the replay", |window| window.shows("The game has gone back"));
    let after = selected(&mut game);
    assert_ne!(after, before);
    assert_eq!(game.world().get::<Name>(after), Some(&name));
    assert!(game.world().resource::<History>().decisions(after).count() > 10);
}

#[test]
fn a_crowd_keeps_its_timeline_and_says_why_it_does_not_rewind() {
    let mut game = PausedGame::open("crowd");
    game.step();
    let error = Rewind::go_to(game.world(), Duration::ZERO).unwrap_err();
    assert!(error.to_string().contains("over 250 bots"), "{error}");
}
