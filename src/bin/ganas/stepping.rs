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

pub fn run_step(world: &mut World, clock: Time) {
    let outer = std::mem::replace(&mut *world.resource_mut::<Time>(), clock);
    world.run_schedule(GameStep);
    *world.resource_mut::<Time>() = outer;
}

/// How far some brains are from letting a game run.
pub fn link_state<'a>(
    world: &World,
    wanted: impl IntoIterator<Item = &'a Handle<BrainFile>> + Clone,
) -> LinkState {
    let brains = world.resource::<Brains>();
    let is_found = |worst: &LinkState| wanted.clone().into_iter().any(|brain| brains.state(brain) == *worst);
    [LinkState::Loading, LinkState::Broken].into_iter().find(is_found).unwrap_or(LinkState::Ready)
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

/// Keeps the decisions of the first of some bots.
pub fn keep_history(world: &mut World, bots: &[Entity]) {
    let mut history = History::default();
    bots.iter().take(History::MAX_BOTS).for_each(|bot| history.watch(*bot));
    world.insert_resource(history);
}
