//! Football's keys, its mouse, and the camera that follows the ball.

use bevy::prelude::*;
use ganas::{
    prelude::*,
    rewind::{PlayerMove, Rewind},
};

use super::{
    CoachPanel, Replays, ShowOverlay,
    painting::{map_size, map_to_pitch, pitch_to_map},
    replay,
};
use crate::{
    games::football::{
        Match,
        human::{self, HumanPlayer, Order},
        pitch::GOAL,
        player::side_of,
    },
    playground::{MapCamera, MapMouse, just_pressed},
};

/// While it follows the ball, the camera is this many times nearer than for the whole pitch.
const CLOSE_UP: f32 = 1.9;
/// The share of the way to the ball that the camera moves, for each second of the match.
const FOLLOW_RATE: f32 = 2.5;
/// How many points of the picture are covered by the score on its left, or by the Coach panel on its right.
const PANEL_WIDTH: f32 = 200.0;

pub fn use_keys(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    human: Option<Res<HumanPlayer>>,
    mut overlay: ResMut<ShowOverlay>,
    mut coach_panel: ResMut<CoachPanel>,
    mut camera: ResMut<MapCamera>,
    rewind: Res<Rewind>,
) {
    let pressed = |key: KeyCode| just_pressed(&keys, key);
    if pressed(KeyCode::KeyI) {
        overlay.0 = !overlay.0;
    }
    if pressed(KeyCode::KeyC) {
        camera.toggle_following();
    }
    if pressed(KeyCode::KeyK) {
        coach_panel.is_open = !coach_panel.is_open;
    }
    if let Some(human) = &human {
        let is_sprinting = keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]);
        // A key that is up must not cancel the recorded moves that are being replayed.
        if is_sprinting != human.is_sprinting && (is_sprinting || !rewind.has_moves_ahead()) {
            commands.queue(order(move |human| human.is_sprinting = is_sprinting));
        }
        for (key, given) in [(KeyCode::KeyS, Order::Slide), (KeyCode::KeyF, Order::Feint)] {
            if pressed(key) {
                commands.queue(order(move |human| human.order = Some(given)));
            }
        }
    }
    if human.is_some() && (pressed(KeyCode::KeyA) || pressed(KeyCode::Escape)) {
        commands.queue(PlayerMove::new(human::give_back));
    } else if pressed(KeyCode::KeyA) || pressed(KeyCode::Space) {
        commands.queue(PlayerMove::new(human::take_control));
    }
}

pub fn use_mouse(
    mut commands: Commands,
    mut mouse: MapMouse,
    game: Res<Match>,
    human: Option<Res<HumanPlayer>>,
    replays: Res<Replays>,
    mut editor: ResMut<Editor>,
) {
    // While a person plays, the right button kicks.
    let pan_buttons: &[MouseButton] =
        if human.is_some() { &[MouseButton::Middle] } else { &[MouseButton::Middle, MouseButton::Right] };
    let Some(point) = mouse.move_camera(pan_buttons) else { return };
    let point = map_to_pitch(&game, point);
    let is_click = mouse.buttons.just_pressed(MouseButton::Left);

    if let Some(human) = human {
        let is_pressed = is_click || mouse.buttons.pressed(MouseButton::Left);
        if is_pressed && human.destination != Some(point) {
            commands.queue(order(move |human| human.destination = Some(point)));
        }
        if mouse.buttons.just_pressed(MouseButton::Right) {
            commands.queue(order(move |human| human.order = Some(Order::KickAt(point))));
        }
    } else if is_click {
        let players = game.on_pitch().map(|player| (player.entity, player.at));
        if let Some((player, _)) = mouse.pick(point, players) {
            editor.select(player);
            if replays.is_playing() {
                commands.queue(replay::show_selected_choice);
            }
        }
    }
}

fn order(give: impl Fn(&mut HumanPlayer) + Send + Sync + 'static) -> PlayerMove {
    PlayerMove::new(move |world| {
        if let Some(mut human) = world.get_resource_mut::<HumanPlayer>() {
            give(&mut human);
        }
    })
}

pub fn follow_ball(
    game: Res<Match>,
    real_time: Res<Time<Real>>,
    time: Res<Time<Virtual>>,
    coach_panel: Res<CoachPanel>,
    mut camera: ResMut<MapCamera>,
    mut last_centre: Local<Option<Vec2>>,
) {
    if !camera.is_following() {
        *last_centre = None;
        return;
    }
    let scale = camera.whole_map_scale() * CLOSE_UP;
    let view_size = Vec2::new(camera.area().width(), camera.area().height()) / scale;
    let margin = view_size.min(map_size()) / 2.0;
    let under_score = Vec2::X * PANEL_WIDTH / scale;
    let under_coach_panel = if coach_panel.is_open { under_score } else { Vec2::ZERO };
    // The camera goes beyond the ends of the pitch only as far as it must to bring a goal out from under a panel.
    let subject = pitch_to_map(&game, subject_of(&game))
        .clamp(margin - under_score, map_size() - margin + under_coach_panel);
    let share = (FOLLOW_RATE * real_time.delta_secs() * time.relative_speed()).min(1.0);
    let centre = last_centre.unwrap_or(subject).lerp(subject, share);
    camera.look_at(centre, scale);
    *last_centre = Some(centre);
}

/// Returns what the camera follows: the ball, but the scorer after a goal and the box at a set piece.
fn subject_of(game: &Match) -> Vec2 {
    let ball = game.ball.at.xy();
    match (game.fresh_goal(), game.set_piece_team()) {
        (Some(goal), _) => game.players[goal.by].at,
        (None, Some(team)) => ball.lerp(GOAL * side_of(team), 0.6),
        (None, None) => ball,
    }
}
