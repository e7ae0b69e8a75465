//! The app in which a scenario is played: it has no window, and nothing in it depends on the wall clock.

use std::time::Duration;

use bevy::{
    app::MainScheduleOrder, ecs::schedule::SingleThreadedExecutor, prelude::*, time::TimeUpdateStrategy,
};

use super::Scenario;
use crate::{
    file::Diagnostic,
    plugin::{GanasPlugin, disable_hot_reload},
};

/// An app with the scenario's plugins. Call [`finish_app`] once any others have been added.
pub(crate) fn new_app(
    scenario: &dyn Scenario,
    asset_plugin: impl FnOnce(&mut App) -> AssetPlugin,
) -> Result<App, Diagnostic> {
    let mut app = App::new();
    let asset_plugin = asset_plugin(&mut app);
    app.add_plugins((MinimalPlugins, asset_plugin));
    use_manual_clock(app.world_mut(), scenario.step_length());

    scenario.build(&mut app);
    if !app.is_plugin_added::<GanasPlugin>() {
        let error = Diagnostic::error(&scenario.name(), "`Scenario::build` did not add GanasPlugin");
        return Err(error.with_help("begin it with `app.add_plugins(GanasPlugin::default())`"));
    }
    disable_hot_reload(app.world_mut());
    Ok(app)
}

pub(crate) fn finish_app(app: &mut App) {
    app.finish();
    app.cleanup();

    // Systems with no stated order then run in the same order each time. The cores go to other runs.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}

/// Runs the startup schedules now, and not again in the first frame.
pub(crate) fn run_startup_systems(world: &mut World) {
    let labels = std::mem::take(&mut world.resource_mut::<MainScheduleOrder>().startup_labels);
    for label in labels {
        // A schedule that has no systems does not exist.
        _ = world.try_run_schedule(label);
    }
}

/// Makes each frame last exactly one step, whatever the wall clock does.
fn use_manual_clock(world: &mut World, step: Duration) {
    world.insert_resource(TimeUpdateStrategy::ManualDuration(step));
    world.insert_resource(Time::<Fixed>::from_duration(step));
    world.resource_mut::<Time<Virtual>>().set_max_delta(Duration::MAX);
    // The first update of Bevy's clock only starts it, so that one is made here.
    world.resource_mut::<Time<Real>>().update_with_duration(Duration::ZERO);
}
