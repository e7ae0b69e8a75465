//! A soldier's skeleton and its animation clips.

use bevy::{
    animation::{AnimatedBy, AnimationTargetId, animated_field},
    prelude::*,
};
use ganas::prelude::*;

/// A joint of the skeleton, for the view to hang meshes on.
#[derive(Component, Clone, Copy, Debug)]
pub enum Joint {
    /// It is at the feet, so that a soldier falls over about them.
    Body,
    LeftLeg,
    RightLeg,
    Arms,
}

impl Joint {
    const ALL: [Self; 4] = [Self::Body, Self::LeftLeg, Self::RightLeg, Self::Arms];

    fn id(self) -> AnimationTargetId {
        AnimationTargetId::from_name(&Name::new(format!("{self:?}")))
    }

    fn offset(self) -> Vec3 {
        match self {
            Self::Body => Vec3::ZERO,
            Self::LeftLeg => Vec3::new(-0.15, 0.75, 0.0),
            Self::RightLeg => Vec3::new(0.15, 0.75, 0.0),
            Self::Arms => Vec3::new(0.0, 1.3, 0.0),
        }
    }
}

/// A key of a clip. Angles are in degrees about x, where more is backward or upward.
#[derive(Clone, Copy, Default)]
struct Pose {
    seconds: f32,
    lean: f32,
    stride: f32,
    arms: f32,
}

impl Pose {
    fn angle_of(self, joint: Joint) -> f32 {
        match joint {
            Joint::Body => self.lean,
            Joint::LeftLeg => self.stride,
            Joint::RightLeg => -self.stride,
            Joint::Arms => self.arms,
        }
    }
}

fn clip(poses: &[Pose]) -> AnimationClip {
    let mut clip = AnimationClip::default();
    for joint in Joint::ALL {
        let keys =
            poses.iter().map(|pose| (pose.seconds, Quat::from_rotation_x(pose.angle_of(joint).to_radians())));
        let curve = AnimatableKeyframeCurve::new(keys).expect("each clip has two keys or more");
        clip.add_curve_to_target(
            joint.id(),
            AnimatableCurve::new(animated_field!(Transform::rotation), curve),
        );
    }
    clip
}

fn named_clips() -> [(&'static str, AnimationClip); 6] {
    let standing = |seconds| Pose { seconds, ..default() };
    let arms = |seconds, arms| Pose { seconds, arms, ..default() };
    let running = |seconds, stride| Pose { seconds, stride, lean: -8.0, arms: -15.0 };
    let stooping = |seconds, arms| Pose { seconds, arms, lean: -35.0, stride: 35.0 };
    let lying = |seconds, arms| Pose { seconds, arms, lean: 84.0, stride: 8.0 };
    [
        ("idle", clip(&[standing(0.0), arms(0.8, -3.0), standing(1.6)])),
        ("move", clip(&[running(0.0, 38.0), running(0.3, -38.0), running(0.6, 38.0)])),
        (
            "reload",
            clip(&[standing(0.0), arms(0.3, -55.0), arms(0.8, -35.0), arms(1.2, -55.0), standing(1.5)]),
        ),
        ("throw", clip(&[standing(0.0), arms(0.4, 130.0), arms(0.6, 30.0)])),
        ("revive", clip(&[standing(0.0), stooping(0.3, -30.0), stooping(1.0, -5.0), stooping(1.6, -30.0)])),
        ("down", clip(&[lying(0.0, -70.0), lying(0.8, -55.0), lying(1.6, -70.0)])),
    ]
}

/// The graph that all soldiers share, and the names by which brains know its clips.
#[derive(Resource, Clone)]
pub struct Clips {
    pub graph: Handle<AnimationGraph>,
    pub names: BotAnimations,
}

impl FromWorld for Clips {
    fn from_world(world: &mut World) -> Self {
        let mut graph = AnimationGraph::new();
        let mut names = BotAnimations::default();
        for (name, clip) in named_clips() {
            let node = graph.add_clip(world.add_asset(clip), 1.0, graph.root);
            names = names.with(name, node);
        }
        Self { graph: world.add_asset(graph), names }
    }
}

pub fn spawn_skeleton(world: &mut World, soldier: Entity, graph: Handle<AnimationGraph>) {
    let player =
        world.spawn((AnimationPlayer::default(), AnimationGraphHandle(graph), ChildOf(soldier))).id();
    let joint =
        |joint: Joint| (joint, joint.id(), AnimatedBy(player), Transform::from_translation(joint.offset()));
    let limbs = children![joint(Joint::LeftLeg), joint(Joint::RightLeg), joint(Joint::Arms)];
    world.entity_mut(player).insert((joint(Joint::Body), limbs));
}
