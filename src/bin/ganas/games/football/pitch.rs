//! The pitch, in metres from the centre spot, and models of how dangerous each position is.
//!
//! Functions of a position take it in team coordinates, in which the team attacks +x.

use bevy::math::{FloatExt, Vec2};

/// Half the pitch's length and half its width.
pub const HALF: Vec2 = Vec2::new(52.5, 34.0);
/// The middle of the goal that is attacked.
pub const GOAL: Vec2 = Vec2::new(HALF.x, 0.0);
/// The distance from the middle of a goal to a post.
pub const POST: f32 = 3.66;
pub const CROSSBAR: f32 = 2.44;
/// The penalty area's depth and half its width.
pub const BOX: Vec2 = Vec2::new(16.5, 20.16);
pub const PENALTY_SPOT: Vec2 = Vec2::new(HALF.x - 11.0, 0.0);
/// How far opponents stand from a restart.
pub const TEN_YARDS: f32 = 9.15;
/// The columns and rows of the grid that formations are written in.
pub const REGIONS: [u8; 2] = [12, 11];

pub fn is_inside(at: Vec2) -> bool {
    at.abs().cmple(HALF).all()
}

/// Clamps a position to at least `margin` metres inside the lines.
pub fn keep_inside(at: Vec2, margin: f32) -> Vec2 {
    at.clamp(margin - HALF, HALF - margin)
}

pub fn is_in_own_box(at: Vec2) -> bool {
    at.x <= BOX.x - HALF.x && at.y.abs() <= BOX.y
}

/// Approximates the logistic function without `exp`, whose results differ between platforms.
pub fn sigmoid(x: f32) -> f32 {
    0.5 + 0.5 * x / (4.0 + x * x).sqrt()
}

/// Returns the chance that a shot from here scores, by a model fitted to Wyscout's events.
pub fn shot_chance(at: Vec2) -> f32 {
    let [left, right] = [POST, -POST].map(|post| Vec2::new(HALF.x, post) - at);
    let goal_angle = libm::atan2f(left.perp_dot(right).abs(), left.dot(right));
    1.0 / (1.0 + libm::expf(1.103 + 0.1064 * at.distance(GOAL) - 1.633 * goal_angle))
}

/// Returns the metres that a move gains up the pitch. Near the goal, moving towards its middle counts too.
pub fn progress(from: Vec2, to: Vec2) -> f32 {
    let metres_to_go = |at: Vec2| {
        let nearness = ((at.x - 20.0) / 25.0).clamp(0.0, 0.8);
        (HALF.x - at.x).lerp(at.distance(GOAL), nearness)
    };
    metres_to_go(from) - metres_to_go(to)
}

/// Returns the chance that having the ball here ends in a goal. It is nearly flat, and rises steeply near the goal.
/// It is our own smooth fit to a table made from Wyscout's events.
pub fn threat(at: Vec2) -> f32 {
    let advance = (at.x + HALF.x) / (2.0 * HALF.x);
    let off_centre = at.y / HALF.y;
    let distance_squared = ((at - GOAL) * Vec2::new(1.0, 1.25)).length_squared();
    let general_play = (0.009 + 0.02 * advance * advance) * (1.0 - 0.2 * off_centre * off_centre);
    let near_goal = 0.33 / (1.0 + distance_squared * distance_squared / 12_000.0);
    general_play + near_goal
}
