//! A camera that orbits the level, in the part of the window that the editor leaves free.

use bevy::{
    camera::SubCameraView,
    core_pipeline::tonemapping::Tonemapping,
    input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll},
    light::CascadeShadowConfigBuilder,
    prelude::*,
};
use ganas::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb(0.07, 0.085, 0.11)))
        .insert_resource(GlobalAmbientLight { brightness: 600.0, ..default() })
        .add_systems(Startup, spawn)
        .add_systems(Update, (orbit, centre_in_free_area));
}

#[derive(Component)]
struct Orbit {
    yaw: f32,
    pitch: f32,
    distance: f32,
}

fn spawn(mut commands: Commands) {
    let orbit = Orbit { yaw: 0.0, pitch: 0.82, distance: 52.0 };
    commands.spawn((
        Camera3d::default(),
        Projection::from(PerspectiveProjection { fov: 0.48, ..default() }),
        Tonemapping::None,
        orbit,
    ));
    commands.spawn((
        DirectionalLight { illuminance: 3400.0, shadow_maps_enabled: true, ..default() },
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 90.0, ..default() }.build(),
        Transform::from_xyz(-5.0, 11.0, 4.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

fn orbit(
    buttons: Res<ButtonInput<MouseButton>>,
    motion: Res<AccumulatedMouseMotion>,
    scroll: Res<AccumulatedMouseScroll>,
    camera: Single<(&mut Orbit, &mut Transform)>,
) {
    let (mut orbit, mut transform) = camera.into_inner();
    if buttons.pressed(MouseButton::Right) {
        orbit.yaw -= motion.delta.x * 0.005;
        orbit.pitch = (orbit.pitch + motion.delta.y * 0.005).clamp(0.2, 1.5);
    }
    orbit.distance = (orbit.distance * (1.0 - 0.08 * scroll.delta.y.clamp(-1.0, 1.0))).clamp(15.0, 80.0);
    let rotation = Quat::from_euler(EulerRot::YXZ, orbit.yaw, -orbit.pitch, 0.0);
    let focus = Quat::from_rotation_y(orbit.yaw) * Vec3::Z * 1.5;
    *transform =
        Transform::from_translation(focus + rotation * Vec3::Z * orbit.distance).with_rotation(rotation);
}

/// Frames the level as if the free area were the whole window.
fn centre_in_free_area(editor: Res<Editor>, window: Single<&Window>, mut camera: Single<&mut Camera>) {
    let Some(area) = editor.free_area().filter(|area| area.is_positive()) else { return };
    let centre = Vec2::new(area.center().x, area.center().y);
    let height = area.height().min(area.width() / 2.1).max(1.0);
    let frame = Vec2::new(area.width().max(1.0), height);
    camera.sub_camera_view = Some(SubCameraView {
        full_size: frame.as_uvec2(),
        offset: frame / 2.0 - centre,
        size: window.size().as_uvec2(),
    });
}
