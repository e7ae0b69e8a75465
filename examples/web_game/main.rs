//! The editor in a web game of your own, with rewind and ghosts. `web/build-game` builds it.
//!
//! Nothing here is particular to a browser. Bevy fetches the brain from `assets`, beside the page.

use bevy::{asset::AssetMetaCheck, prelude::*};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
use ganas::{
    editor::EditorSystems,
    prelude::*,
    rewind::Rewind,
    scenario::{Contender, Measure, Measures, RunSetup, Scenario},
};

const BRAIN: &str = "moth.brain.ron";
/// In pixels from the top left of the canvas.
const LAMP: Vec3 = Vec3::new(400.0, 200.0, 0.0);

/// How hot a moth is, in °C.
#[derive(Component)]
struct Heat(f32);

#[derive(Component, Reflect, Default)]
struct Fly {
    /// The speed away from the lamp, in pixels a second.
    outwards: f32,
}

fn fly(time: Res<Time>, mut moths: Query<(&Fly, &mut Transform, &mut Heat)>) {
    let seconds = time.delta_secs();
    for (fly, mut transform, mut heat) in &mut moths {
        let offset = transform.translation - LAMP;
        let direction = Quat::from_rotation_z(seconds) * offset.normalize();
        let distance = (offset.length() + fly.outwards * seconds).clamp(30.0, 180.0);
        transform.translation = LAMP + direction * distance;
        heat.0 += (2000.0 / distance - heat.0) * seconds;
    }
}

fn release_moth(world: &mut World, brain: Handle<BrainFile>) {
    for moth in Vec::from_iter(world.query_filtered::<Entity, With<Heat>>().iter(world)) {
        world.despawn(moth);
    }
    let place = Transform::from_translation(LAMP + Vec3::X * 150.0);
    world.spawn((Name::new("moth"), Bot::new(brain).with_seed(1), Heat(15.0), place));
}

struct Moths;

impl Scenario for Moths {
    fn build(&self, app: &mut App) {
        app.add_plugins(GanasPlugin::default())
            .add_input("heat", |heat: &Heat| heat.0)
            .add_action::<Fly>("fly")
            .add_systems(FixedUpdate, fly.in_set(GanasSystems::Act));
    }

    fn contenders(&self) -> Vec<Contender> {
        vec![Contender::new("moth", BRAIN)]
    }

    fn measures(&self) -> Vec<Measure> {
        Vec::new()
    }

    fn start(&self, world: &mut World, run: &RunSetup) {
        release_moth(world, run.brain_of("moth"));
    }

    fn measure(&self, _: &mut World, _: &mut Measures) {}
}

fn start(world: &mut World) {
    world.spawn(Camera2d);
    let start_run = |world: &mut World| {
        let brain = world.load_asset(BRAIN);
        release_moth(world, brain);
    };
    Rewind::new(Moths, start_run).start(world);
}

fn draw(mut contexts: EguiContexts, editor: Res<Editor>, moths: Query<&Transform, With<Heat>>) -> Result {
    let painter = contexts.ctx_mut()?.layer_painter(egui::LayerId::background());
    let painter = painter.with_clip_rect(editor.free_area().unwrap_or(egui::Rect::EVERYTHING));
    painter.circle_filled(egui::pos2(LAMP.x, LAMP.y), 14.0, egui::Color32::GOLD);
    for Transform { translation, .. } in &moths {
        painter.circle_filled(egui::pos2(translation.x, translation.y), 5.0, egui::Color32::WHITE);
    }
    Ok(())
}

fn main() {
    let window = Window { canvas: Some("#game".to_owned()), fit_canvas_to_parent: true, ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(AssetPlugin { meta_check: AssetMetaCheck::Never, ..default() });
    let editor = GanasEditorPlugin::default().with_projection(|_, position| Some(position.truncate()));

    let mut app = App::new();
    app.add_plugins(plugins);
    Moths.build(&mut app);
    app.add_plugins(editor)
        .add_systems(Startup, start)
        .add_systems(EguiPrimaryContextPass, draw.after(EditorSystems))
        .run();
}
