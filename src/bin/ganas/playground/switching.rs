//! Replacing one game by another in the window's world.
//!
//! The editor and the loaded files stay, and so do unsaved edits. Everything else of the old game goes, because
//! games use the same names for different inputs and actions. The first game starts in the same way as later ones.

#[cfg(test)]
mod tests;

use std::{collections::HashSet, mem, sync::Arc};

use bevy::{
    ecs::{component::ComponentId, resource::IsResource},
    prelude::*,
};
use ganas::prelude::*;

use super::{
    GameView, MapCamera, Playground, ViewSchedule, current_view, experiments::Experiments, view::CurrentView,
};
use crate::stepping::{self, GameStep};

/// What the current game added to the world when it was built and started.
#[derive(Resource)]
struct AddedByGame {
    /// Its observers, and the systems of its instant actions.
    entities: Vec<Entity>,
    resources: Vec<ComponentId>,
}

pub fn switch_to(world: &mut World, view: Box<dyn GameView>) {
    remove_game(world);

    let view: Arc<dyn GameView> = view.into();
    let mut playground = world.resource_mut::<Playground>();
    playground.map = view.map_name().to_owned();
    playground.is_held = false;
    world.insert_resource(MapCamera::default());
    world.insert_resource(CurrentView(view.clone()));

    let old_entities = entities_in(world);
    let old_resources = resources_in(world);
    with_app(world, |app| {
        stepping::add_ganas(app);
        view.build(app);
        Editor::attach(app);
    });
    let entities = entities_in(world).difference(&old_entities).copied().collect();
    view.start(world);
    let resources = resources_in(world).difference(&old_resources).copied().collect();
    world.insert_resource(AddedByGame { entities, resources });
    world.insert_resource(Experiments::new(world));
}

fn remove_game(world: &mut World) {
    if let Some(added) = world.remove_resource::<AddedByGame>() {
        // The bots go first, while the observers and resources that stop their actions are still there.
        current_view(world).despawn(world);
        for entity in added.entities {
            world.despawn(entity);
        }
        for resource in added.resources {
            world.remove_resource_by_id(resource);
        }
    }
    world.remove_resource::<DecisionCosts>();

    let mut schedules = world.resource_mut::<Schedules>();
    schedules.remove(GameStep);
    for schedule in ViewSchedule::ALL {
        schedules.remove(schedule);
    }
    GanasPlugin::unload(world);
}

/// Lends the world to a new `App`, since plugins can be added only to an app that is not yet running.
fn with_app(world: &mut World, build: impl FnOnce(&mut App)) {
    let mut app = App::empty();
    mem::swap(world, app.world_mut());
    build(&mut app);
    app.finish();
    app.cleanup();
    mem::swap(world, app.world_mut());
}

fn entities_in(world: &mut World) -> HashSet<Entity> {
    world.query_filtered::<Entity, Without<IsResource>>().iter(world).collect()
}

fn resources_in(world: &World) -> HashSet<ComponentId> {
    world.iter_resources().map(|(info, _)| info.id()).collect()
}
