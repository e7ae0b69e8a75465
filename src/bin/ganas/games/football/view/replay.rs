//! The list of goals, and playing one again from a snapshot, so that every player's reasons can be read.

use std::{collections::VecDeque, sync::Arc};

use bevy::prelude::*;
use bevy_egui::egui::{Area, Context, Frame, Label, Pos2, RichText, ScrollArea, Ui};
use ganas::prelude::*;

use super::{ShowOverlay, painting::team_colours};
use crate::{
    games::football::{self, FootballRun, Match, TEAMS, journal::Goal, snapshot::MatchSnapshot},
    playground::{
        MapCamera, Playground,
        canvas::{BACKGROUND, TEXT},
    },
};

const STEPS_BETWEEN_SNAPSHOTS: u32 = 60;
/// A replay starts at least this long before its goal, and stops this long after it.
const LEAD_SECONDS: f32 = 8.0;
const TRAIL_SECONDS: f32 = 0.5;
const LIST_HEIGHT: f32 = 130.0;

#[derive(Clone)]
struct Moment {
    time: f32,
    snapshot: Arc<MatchSnapshot>,
}

#[derive(Clone)]
struct KeptGoal {
    goal: Goal,
    start: Moment,
}

struct Replay {
    of: KeptGoal,
    /// The match as it was left, with its speed.
    left_at: Moment,
    speed: f32,
    was_paused: bool,
    had_overlay: bool,
    was_following: bool,
}

impl Replay {
    /// Says what the replay has come to. After an edit it may go another way than the match did.
    fn caption(&self, game: &Match) -> &'static str {
        let goal = self.of.goal;
        let now = game.now + game.step / 2.0;
        let is_the_goal = |scored: &Goal| scored.team == goal.team && scored.time > self.of.start.time;
        if game.journal.goals.iter().any(is_the_goal) {
            "The goal is scored again. Change a curve and replay it, to see if that stops it."
        } else if now < goal.chosen_at {
            "It will pause when he chose to shoot."
        } else if now < goal.time + TRAIL_SECONDS {
            "This is when he chose to shoot. Click any player to see why, and press P to go on."
        } else {
            "This time there is no goal: play went another way."
        }
    }
}

#[derive(Resource, Default)]
pub struct Replays {
    /// Snapshots that reach back far enough for a goal that is scored now, the oldest first.
    recent: VecDeque<Moment>,
    goals: Vec<KeptGoal>,
    playing: Option<Replay>,
}

impl Replays {
    pub fn is_playing(&self) -> bool {
        self.playing.is_some()
    }
}

fn present(world: &mut World) -> Moment {
    Moment { time: world.resource::<Match>().now, snapshot: Arc::new(MatchSnapshot::of(world)) }
}

/// Plays a step, and keeps what a replay needs. The world in which ghosts are played keeps nothing.
pub fn step(world: &mut World) {
    football::step(world);
    world.try_resource_scope(|world, mut replays: Mut<Replays>| {
        let now = world.resource::<Match>().now;
        let Some(replay) = &replays.playing else { return replays.keep(world, now) };
        let half_step = world.resource::<Match>().step / 2.0;
        let last_step = now - half_step..now + half_step;
        // The reasons for a goal are those at the choice to shoot. After the goal, everyone is walking back.
        let goal = replay.of.goal;
        if last_step.contains(&goal.chosen_at) || last_step.contains(&(goal.time + TRAIL_SECONDS)) {
            world.resource_mut::<Time<Virtual>>().pause();
            // A slow frame would otherwise go on to play the steps that it still owes.
            let mut fixed = world.resource_mut::<Time<Fixed>>();
            let owed = fixed.overstep();
            fixed.discard_overstep(owed);
        }
        if last_step.contains(&goal.chosen_at) {
            show_selected_choice(world);
        }
    });
}

/// Opens the node that the selected player is running, which may be far down his brain's list.
pub fn show_selected_choice(world: &mut World) {
    world.resource_scope(|world, mut editor: Mut<Editor>| {
        if let Some(node) = editor.selected().and_then(|bot| world.get::<Bot>(bot)?.node()) {
            editor.select_node(node.path());
        }
    });
}

impl Replays {
    fn keep(&mut self, world: &mut World, now: f32) {
        // What is kept from later than now is from before the game was taken back, and may not happen again.
        self.recent.retain(|moment| moment.time < now);
        self.goals.retain(|kept| kept.goal.time < now);

        let game = world.resource::<Match>();
        let is_due = self.recent.is_empty() || game.step_number().is_multiple_of(STEPS_BETWEEN_SNAPSHOTS);
        if let Some(&goal) = game.journal.goals.last().filter(|goal| goal.time == now)
            && let Some(start) = self.recent.front()
        {
            self.goals.push(KeptGoal { goal, start: start.clone() });
        }
        if is_due {
            self.recent.push_back(present(world));
        }
        while self.recent.get(1).is_some_and(|second| second.time < now - LEAD_SECONDS) {
            self.recent.pop_front();
        }
    }
}

fn load(world: &mut World, moment: &Moment) {
    let outcome = moment.snapshot.load(world);
    world.resource_mut::<Playground>().map_faults = outcome.err();
    if let Some(mut history) = world.get_resource_mut::<History>() {
        history.clear();
    }
}

fn start_replay(world: &mut World, kept: KeptGoal) {
    let replay = match world.resource_mut::<Replays>().playing.take() {
        Some(earlier) => Replay { of: kept.clone(), ..earlier },
        None => {
            let time = *world.resource::<Time<Virtual>>();
            Replay {
                of: kept.clone(),
                left_at: present(world),
                speed: time.relative_speed(),
                was_paused: time.is_paused(),
                had_overlay: world.resource::<ShowOverlay>().0,
                was_following: world.resource::<MapCamera>().is_following(),
            }
        }
    };
    world.resource_mut::<Replays>().playing = Some(replay);
    load(world, &kept.start);

    let scorer = world.resource::<Match>().players[kept.goal.by].entity;
    world.resource_mut::<Editor>().select(scorer);
    world.resource_mut::<ShowOverlay>().0 = true;
    // On the whole pitch, the labels would bury the play near the goal.
    set_following(world, true);
    play_at(world, 1.0);
}

fn end_replay(world: &mut World) {
    let Some(replay) = world.resource_mut::<Replays>().playing.take() else { return };
    load(world, &replay.left_at);
    world.resource_mut::<ShowOverlay>().0 = replay.had_overlay;
    set_following(world, replay.was_following);
    play_at(world, replay.speed);
    if replay.was_paused {
        world.resource_mut::<Time<Virtual>>().pause();
    }
}

fn set_following(world: &mut World, is_wanted: bool) {
    let mut camera = world.resource_mut::<MapCamera>();
    if camera.is_following() != is_wanted {
        camera.toggle_following();
    }
}

fn play_at(world: &mut World, speed: f32) {
    let mut time = world.resource_mut::<Time<Virtual>>();
    time.set_relative_speed(speed);
    time.unpause();
}

/// Lists the goals, the latest first, with their top left corner at a point.
pub fn show(context: &Context, world: &mut World, corner: Pos2, width: f32) {
    if world.resource::<Replays>().goals.is_empty() {
        return;
    }
    Area::new("goals".into()).fixed_pos(corner).constrain(false).show(context, |ui| {
        let frame = Frame::new().fill(BACKGROUND.gamma_multiply(0.85)).corner_radius(5).inner_margin(8);
        frame.show(ui, |ui| {
            ui.set_width(width - 16.0);
            ui.visuals_mut().override_text_color = Some(TEXT);
            if let Some(replay) = &world.resource::<Replays>().playing {
                ui.label(RichText::new(replay.caption(world.resource())).size(11.5));
                if ui.button("Back to the match").clicked() {
                    end_replay(world);
                }
            }
            let list = ScrollArea::vertical().max_height(LIST_HEIGHT).min_scrolled_height(LIST_HEIGHT);
            if let Some(kept) = list.show(ui, |ui| goal_buttons(ui, world)).inner {
                start_replay(world, kept);
            }
        });
    });
}

/// Returns the goal whose button was clicked.
fn goal_buttons(ui: &mut Ui, world: &World) -> Option<KeptGoal> {
    let colours = team_colours(world.resource());
    let run = world.resource::<FootballRun>();
    let mut clicked = None;
    for kept in world.resource::<Replays>().goals.iter().rev() {
        let Goal { team, by, minute, .. } = kept.goal;
        let scorer = &world.resource::<Match>().players[by];
        let name = scorer.name.strip_prefix(TEAMS[team]).map_or("own goal", str::trim);
        ui.horizontal(|ui| {
            let hint = format!("Play this goal for {} again", run.map.teams[team].name);
            if ui.small_button("Replay").on_hover_text(hint).clicked() {
                clicked = Some(kept.clone());
            }
            let label = RichText::new(format!("{minute}' {name}")).size(12.0).color(colours[team]);
            ui.add(Label::new(label).truncate());
        });
    }
    clicked
}
