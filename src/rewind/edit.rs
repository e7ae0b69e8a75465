//! What a designer has changed between two steps: files, and the settings of single bots.
//!
//! An edit is found by comparing the world before a step with how the last step left it. It is then the same
//! whether it came from the editor, from a text editor, or from the game's own tools.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use bevy::{
    ecs::{entity::EntityHashMap, entity_disabling::Disabled},
    prelude::*,
};

use super::BotId;
use crate::{
    controller::Personality,
    plugin::{
        Bot, BrainFile, Brains, Pins,
        versions::{LinkName, Links, Texts, use_texts},
    },
};

/// All that a designer can set for one bot.
#[derive(Clone, PartialEq)]
pub(super) struct BotSettings {
    /// The handle keeps the brain loaded for as long as a replay may need it.
    brain: Handle<BrainFile>,
    personality: Personality,
    pins: BTreeMap<String, f32>,
}

impl BotSettings {
    fn of(world: &World, entity: Entity, bot: &Bot) -> Self {
        let all_pins = world.get_resource::<Pins>().into_iter().flat_map(|pins| &pins.0);
        let own_pins = all_pins.filter(|((pinned, _), _)| *pinned == entity);
        Self {
            brain: bot.brain().clone(),
            personality: bot.personality().clone(),
            pins: own_pins.map(|((_, input), value)| (input.clone(), *value)).collect(),
        }
    }

    /// Changes only what differs, since each change makes the bot decide again.
    fn apply(&self, world: &mut World, entity: Entity) {
        let Some(present) = world.get::<Bot>(entity).map(|bot| Self::of(world, entity, bot)) else { return };
        // The handle may be another world's, so the brain is found by its path.
        let new_path = self.brain.path().filter(|path| Some(*path) != present.brain.path());
        let new_brain = new_path.map(|path| world.resource::<AssetServer>().load(path.clone()));
        if let Some(brain) = &new_brain {
            world.resource_mut::<Brains>().expect_brain(brain);
        }
        if self.pins != present.pins {
            self.set_pins(world, entity);
        }

        let Some(mut bot) = world.get_mut::<Bot>(entity) else { return };
        if let Some(brain) = new_brain {
            bot.set_brain(brain);
        }
        if self.personality != present.personality {
            bot.personality_mut().clone_from(&self.personality);
        }
        if self.pins != present.pins {
            bot.wake();
        }
    }

    fn set_pins(&self, world: &mut World, entity: Entity) {
        let mut pins = world.remove_resource::<Pins>().unwrap_or_default();
        pins.0.retain(|(pinned, _), _| *pinned != entity);
        pins.0.extend(self.pins.iter().map(|(input, value)| ((entity, input.clone()), *value)));
        if !pins.0.is_empty() {
            world.insert_resource(pins);
        }
    }
}

/// The settings of some bots.
#[derive(Clone, Default, PartialEq)]
pub(super) struct SettingsByBot(pub BTreeMap<BotId, BotSettings>);

impl SettingsByBot {
    pub fn of_all(world: &mut World) -> Self {
        let all = BotId::all(world).into_iter();
        Self(all.filter_map(|(id, bot)| Some((id, BotSettings::of(world, bot, world.get(bot)?)))).collect())
    }

    /// Gives each bot its settings, and returns those of the bots that are not there.
    pub fn apply(&self, world: &mut World) -> Self {
        let mut absent = Self::default();
        if self.0.is_empty() {
            return absent;
        }
        let bots = BotId::all(world);
        for (id, settings) in &self.0 {
            match bots.get(id) {
                Some(bot) => settings.apply(world, *bot),
                None => _ = absent.0.insert(id.clone(), settings.clone()),
            }
        }
        absent
    }
}

/// How the last step left what a designer can change.
#[derive(Default)]
pub(super) struct Baseline {
    links: Links,
    bots: EntityHashMap<BotBaseline>,
}

struct BotBaseline {
    settings: BotSettings,
    is_awake: bool,
}

impl Baseline {
    pub fn of(world: &mut World) -> Self {
        let mut bots = world.query_filtered::<(Entity, &Bot), Allow<Disabled>>();
        let baseline_of = |(entity, bot): (Entity, &Bot)| {
            (
                entity,
                BotBaseline { settings: BotSettings::of(world, entity, bot), is_awake: bot.state.is_awake },
            )
        };
        Self { links: world.resource::<Brains>().links(), bots: bots.iter(world).map(baseline_of).collect() }
    }

    pub fn bot_count(&self) -> usize {
        self.bots.len()
    }

    /// What has been changed since, if anything has.
    pub fn find_edit(&self, world: &mut World) -> Option<Edit> {
        let relinked = world.resource::<Brains>().linked_since(&self.links);
        let mut changed = EntityHashMap::new();
        let mut woken = Vec::new();
        for (entity, before) in &self.bots {
            let Some(bot) = world.get::<Bot>(*entity) else { continue };
            let settings = BotSettings::of(world, *entity, bot);
            if settings != before.settings {
                changed.insert(*entity, settings);
            }
            if bot.state.is_awake && !before.is_awake {
                woken.push(*entity);
            }
        }
        if relinked.is_empty() && changed.is_empty() && woken.is_empty() {
            return None;
        }

        let mut edit = Edit { relinked, ..Edit::unchanged(world) };
        for (id, entity) in BotId::all(world) {
            if woken.contains(&entity) {
                edit.woken.insert(id.clone());
            }
            if let Some(settings) = changed.remove(&entity) {
                edit.bots.0.insert(id, settings);
            }
        }
        Some(edit)
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Edit {
    /// All the files, as they are after it.
    pub texts: Arc<Texts>,
    relinked: BTreeSet<LinkName>,
    pub bots: SettingsByBot,
    /// The bots that it makes decide at once.
    woken: BTreeSet<BotId>,
}

impl Edit {
    /// An edit that leaves a world as it is.
    pub fn unchanged(world: &World) -> Self {
        Self {
            texts: Arc::new(world.resource::<Brains>().texts_in_use()),
            relinked: BTreeSet::new(),
            bots: SettingsByBot::default(),
            woken: BTreeSet::new(),
        }
    }

    pub fn apply(&self, world: &mut World) {
        use_texts(world, &self.texts, &self.relinked);
        self.bots.apply(world);
        if self.woken.is_empty() {
            return;
        }
        let bots = BotId::all(world);
        for entity in self.woken.iter().filter_map(|id| bots.get(id)) {
            if let Some(mut bot) = world.get_mut::<Bot>(*entity) {
                bot.wake();
            }
        }
    }
}

/// Links the brains from these versions of their files.
pub(super) fn use_files(world: &mut World, texts: &Texts) {
    use_texts(world, texts, &BTreeSet::new());
}

/// Links the brains from their files as they are now.
pub(super) fn use_current_files(world: &mut World) {
    use_files(world, &Texts::new());
}
