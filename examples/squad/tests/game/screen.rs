//! The editor and the overlay over all of Bevy, with a window that is never opened and no graphics device.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bevy::{
    gizmos::GizmoAsset,
    input::{ButtonState, mouse::MouseButtonInput},
    log::LogPlugin,
    picking::{
        PickingSystems,
        backend::{HitData, PointerHits},
        pointer::PointerId,
    },
    render::{RenderPlugin, settings::WgpuSettings, sync_world::SyncWorldPlugin},
    window::{PrimaryWindow, WindowCloseRequested, WindowEvent},
    winit::WinitPlugin,
};
use bevy_egui::PrimaryEguiContext;
use ganas::file::{FileEdit, Source};

use super::*;

/// Places in the window, which is 1280 by 720.
const ON_A_PANEL: Vec2 = Vec2::new(1200.0, 300.0);
const ON_THE_GAME: Vec2 = Vec2::new(300.0, 200.0);

const BRAIN: &str = r#"(
    inputs: {"ray": (of: "goals")},
    nodes: [(id: "go", for_each: "goals", score: Curve(input: "ray", shape: Linear()), then: Action("wait"))],
)"#;

#[derive(Resource, Default)]
struct RayCasts(AtomicUsize);

#[derive(Resource, Default)]
struct Clicks {
    picked: usize,
    pressed: usize,
}

fn game(add_plugins: impl FnOnce(&mut App)) -> TestGame {
    let no_device =
        RenderPlugin { render_creation: WgpuSettings { backends: None, ..default() }.into(), ..default() };
    let ray = |_: In<(Entity, Target)>, casts: Res<RayCasts>| casts.0.fetch_add(1, Relaxed) < usize::MAX;
    // The editor keeps unsaved edits in the assets folder.
    let folder = tempfile::tempdir().unwrap();
    let assets = AssetPlugin { file_path: folder.path().to_str().unwrap().into(), ..default() };
    let mut app = App::new();
    app.add_plugins(
        DefaultPlugins.set(no_device).set(assets).disable::<WinitPlugin>().disable::<LogPlugin>(),
    )
    .add_plugins((SyncWorldPlugin, GanasPlugin::default(), GridPlugin::default()))
    .insert_non_send(folder)
    .init_resource::<RayCasts>()
    .init_resource::<Clicks>()
    .add_input("ray", ray)
    .add_observer(|_: On<Pointer<Click>>, mut clicks: ResMut<Clicks>| clicks.picked += 1)
    .add_systems(Update, |buttons: Res<ButtonInput<MouseButton>>, mut clicks: ResMut<Clicks>| {
        clicks.pressed += usize::from(buttons.just_pressed(MouseButton::Left));
    });
    add_plugins(&mut app);
    TestGame::of(app)
}

fn game_with_editor() -> TestGame {
    game(|app| _ = app.add_plugins((GanasEditorPlugin::default(), GanasOverlayPlugin::default())))
}

impl TestGame {
    fn window(&mut self) -> Entity {
        self.world().query_filtered::<Entity, With<PrimaryWindow>>().single(self.0.world()).unwrap()
    }

    fn camera(&mut self) -> Entity {
        let transform = Transform::from_xyz(0.0, 10.0, 20.0).looking_at(Vec3::ZERO, Vec3::Y);
        let camera = self.world().spawn((Camera3d::default(), transform)).id();
        self.play(0.1);
        camera
    }

    fn thinker(&mut self, position: Vec3) -> Entity {
        let bot = self.bot(BRAIN).with_cadence(Cadence::Every(Duration::from_secs(999)));
        self.spawn_at(position, bot)
    }

    fn click(&mut self, position: Vec2) {
        let window = self.window();
        self.world().get_mut::<Window>(window).unwrap().set_cursor_position(Some(position));
        self.world().write_message(WindowEvent::from(CursorMoved { window, position, delta: None }));
        self.play(0.06);
        for state in [ButtonState::Pressed, ButtonState::Released] {
            let input = MouseButtonInput { button: MouseButton::Left, state, window };
            self.world().write_message(input);
            self.world().write_message(WindowEvent::from(input));
            self.play(0.06);
        }
    }

    fn click_on(&mut self, camera: Entity, point: Vec3) {
        let camera = self.world().entity(camera);
        let pixel = camera.get::<Camera>().unwrap().world_to_viewport(camera.get().unwrap(), point).unwrap();
        self.click(pixel);
    }

    fn cameras_with_editor(&mut self) -> Vec<Entity> {
        self.world().query_filtered::<Entity, With<PrimaryEguiContext>>().iter(self.0.world()).collect()
    }

    fn gizmo_points(&mut self) -> usize {
        let drawn = self.world().resource::<Assets<GizmoAsset>>().iter();
        drawn.map(|(_, gizmo)| gizmo.buffer().strip_positions.len()).sum()
    }
}

#[test]
fn the_editor_moves_to_another_camera_when_its_own_is_despawned_or_switched_off() {
    let mut game = game_with_editor();
    let menu = game.camera();
    assert_eq!(game.cameras_with_editor(), [menu]);
    game.world().despawn(menu);
    let level = game.camera();
    assert_eq!(game.cameras_with_editor(), [level]);
    assert!(game.world().resource::<Editor>().free_area().is_some());

    game.world().get_mut::<Camera>(level).unwrap().is_active = false;
    let cutscene = game.camera();
    assert_eq!(game.cameras_with_editor(), [cutscene]);

    let own = game.world().spawn((Camera2d, Camera { order: 1, ..default() }, PrimaryEguiContext)).id();
    game.play(0.1);
    assert_eq!(game.cameras_with_editor(), [own]);
}

#[test]
fn with_no_camera_the_editor_takes_no_clicks_and_lets_the_window_close() {
    let mut game = game_with_editor();
    let camera = game.camera();
    let file = Editor::track_file(game.world(), &Source::new("level.ron", "(size: 1)"));
    let mut edit = FileEdit::new(&file).unwrap();
    edit.set(&["size"], "2").unwrap();
    Editor::edit_file(game.world(), edit);
    game.play(0.1);
    assert!(game.world().resource::<Editor>().has_unsaved_edits());
    game.click(ON_A_PANEL);
    assert_eq!(game.world().resource::<Clicks>().pressed, 0);

    game.world().despawn(camera);
    game.click(ON_A_PANEL);
    assert_eq!(game.world().resource::<Clicks>().pressed, 1);
    let window = game.window();
    game.world().write_message(WindowCloseRequested { window });
    game.play(0.1);
    assert!(game.world().get_entity(window).is_err());
}

#[test]
fn a_click_on_a_panel_does_not_reach_picking() {
    let mut game = game_with_editor();
    let camera = game.camera();
    let backdrop = game.world().spawn_empty().id();
    let hit_backdrop = move |mut hits: MessageWriter<PointerHits>| {
        hits.write(PointerHits::new(
            PointerId::Mouse,
            vec![(backdrop, HitData::new(camera, 1.0, None, None))],
            0.0,
        ));
    };
    game.0.add_systems(PreUpdate, hit_backdrop.in_set(PickingSystems::Backend));
    game.click(ON_A_PANEL);
    assert_eq!(game.world().resource::<Clicks>().picked, 0);
    game.click(ON_THE_GAME);
    assert!(game.world().resource::<Clicks>().picked > 0);
}

#[test]
fn a_click_on_a_bot_selects_it_in_the_editor_in_3d_and_in_2d() {
    for (is_2d, place) in [(false, Vec3::new(-6.0, 0.0, -8.0)), (true, Vec3::new(-300.0, 150.0, 0.0))] {
        let mut game = game_with_editor();
        let camera = if is_2d { game.world().spawn(Camera2d).id() } else { game.camera() };
        let first = game.thinker(Vec3::ZERO);
        let second = game.thinker(place);
        game.world().resource_mut::<Editor>().select(first);
        game.play(0.1);
        assert_eq!(game.world().resource::<BotOverlay>().selected(), Some(first));
        game.click_on(camera, place);
        assert_eq!(game.world().resource::<Editor>().selected(), Some(second));
    }
}

#[test]
fn with_no_gizmos_the_overlay_leaves_the_game_running() {
    let mut game =
        TestGame::new(|app| _ = app.add_plugins((GridPlugin::default(), GanasOverlayPlugin::default())));
    let bot = game.bot_that_does("wait", r#"with: {"seconds": 0.1}"#);
    game.spawn_at(Vec3::ZERO, bot);
    game.play(0.5);
    assert_eq!(game.outcomes(), [Some(Outcome::Success)]);
}

#[test]
fn while_the_overlay_is_off_it_draws_nothing_and_reads_no_input() {
    let mut game = game(|app| _ = app.add_plugins(GanasOverlayPlugin::default().off()));
    game.camera();
    game.spawn_at(Vec3::X, Goal);
    game.thinker(Vec3::ZERO);
    game.play(0.1);
    game.world().resource::<RayCasts>().0.store(0, Relaxed);
    game.play(0.1);
    assert_eq!(game.gizmo_points(), 0);
    assert_eq!(game.world().resource::<RayCasts>().0.load(Relaxed), 0);

    game.world().resource_mut::<BotOverlay>().set_on(true);
    game.play(0.1);
    assert!(game.gizmo_points() > 0);
    assert!(game.world().resource::<RayCasts>().0.load(Relaxed) > 0);
}
