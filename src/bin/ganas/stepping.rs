//! What every game shares: one single-threaded schedule, stepped on a clock of the game's own.

use bevy::{
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};
use ganas::prelude::*;

/// One step of a game. Only [`run_step`] runs it, so that frames do not matter.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct GameStep;

/// Adds `GanasPlugin` in [`GameStep`], unless the playground has done so already.
pub fn add_ganas(app: &mut App) {
    if app.is_plugin_added::<GanasPlugin>() {
        return;
    }
    app.add_plugins(GanasPlugin::new(GameStep).with_hot_reload(true)).edit_schedule(GameStep, |schedule| {
        schedule.set_executor(SingleThreadedExecutor::new());
    });
}

/// Runs one step, in which `Time` is the game's clock.
pub fn run_step(world: &mut World, clock: Time) {
    let outer = std::mem::replace(&mut *world.resource_mut::<Time>(), clock);
    world.run_schedule(GameStep);
    *world.resource_mut::<Time>() = outer;
}

/// `Loading` while any of these brains is loading, then `Broken` if any is broken, or else `Ready`.
pub fn link_state<'a>(world: &World, wanted: impl IntoIterator<Item = &'a Handle<BrainFile>>) -> LinkState {
    let brains = world.resource::<Brains>();
    let mut overall = LinkState::Ready;
    for brain in wanted {
        match brains.state(brain) {
            LinkState::Loading => return LinkState::Loading,
            LinkState::Broken => overall = LinkState::Broken,
            _ => {}
        }
    }
    overall
}

/// A game as the window runs it, without the window, for tests that restart it in one world.
#[cfg(test)]
pub fn headless(
    game: impl Plugin,
    set_up: impl FnOnce(&mut World),
    link_state: fn(&World) -> LinkState,
) -> App {
    let mut app = App::new();
    let assets = crate::files::asset_plugin(&mut app);
    app.add_plugins((MinimalPlugins, assets, game)).finish();
    set_up(app.world_mut());
    loop {
        app.update();
        if link_state(app.world()) != LinkState::Loading {
            return app;
        }
        std::thread::sleep(std::time::Duration::from_micros(200));
    }
}
