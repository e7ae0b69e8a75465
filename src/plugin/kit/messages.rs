//! Messages to one bot or to a group.

use std::time::Duration;

use bevy::{
    ecs::{entity::MapEntities, entity_disabling::Disabled},
    prelude::*,
};

use super::kind::Kind;
use crate::plugin::blackboard::{Fact, Group};
use crate::plugin::{
    bot::Bot,
    entity_map::EntityMap,
    inputs::Subjects,
    snapshot::{
        SavedBots, SnapshotPart,
        records::{SavedAddress, SavedMessage, SavedUndelivered, SavedValue},
    },
    target::Target,
};

/// Something to tell bots. It wakes them, and then fades.
///
/// A brain that declares `"alarm": (message: "alarm")` reads 1 when such a message arrives, falling evenly
/// to 0. A stock action finds what it is about by its topic: `with: {"to": "alarm"}`.
///
/// ```
/// # use bevy::prelude::*;
/// # use ganas::prelude::*;
/// fn raise_the_alarm(mut outbox: ResMut<Outbox>) {
///     let alarm = BotMessage::new("alarm").about(Vec3::new(4.0, 9.0, 0.0)).fading_over(20.0);
///     outbox.send_to_group(Group::new("guards"), alarm);
/// }
/// ```
#[derive(Reflect, MapEntities, Clone, Debug)]
pub struct BotMessage {
    topic: Kind,
    #[entities]
    subject: Option<Fact>,
    seconds: f32,
}

impl BotMessage {
    /// A message that fades over 5 seconds. It takes the place of an earlier one on the same topic.
    pub fn new(topic: &str) -> Self {
        Self { topic: topic.into(), subject: None, seconds: 5.0 }
    }

    /// Gives it a place, an entity or a number to carry.
    #[must_use]
    pub fn about(self, subject: impl Into<Fact>) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    /// Sets how long it takes to fade. With `f32::INFINITY` it stays at 1 until it is
    /// [forgotten](Inbox::forget).
    #[must_use]
    pub fn fading_over(self, seconds: f32) -> Self {
        Self { seconds, ..self }
    }
}

#[derive(Debug)]
enum Address {
    Bot(Entity),
    Group(Group),
}

/// The messages that will reach bots before they next decide.
#[derive(Resource, Debug, Default)]
pub struct Outbox(Vec<(Address, BotMessage)>);

impl Outbox {
    /// Tells one bot. If it is gone or disabled by then, the message is dropped.
    pub fn send(&mut self, bot: Entity, message: BotMessage) {
        self.0.push((Address::Bot(bot), message));
    }

    /// Tells each bot that is then in a group.
    pub fn send_to_group(&mut self, group: Group, message: BotMessage) {
        self.0.push((Address::Group(group), message));
    }
}

/// The messages that a bot has had, and that have not yet faded. A bot is given one with its first.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default, Clone, Debug)]
pub struct Inbox(#[entities] Vec<ReceivedMessage>);

#[derive(Reflect, MapEntities, Clone, Debug)]
struct ReceivedMessage {
    #[entities]
    message: BotMessage,
    age: Duration,
}

impl ReceivedMessage {
    fn freshness(&self) -> f32 {
        // However fast it fades, a message is there for one decision.
        if self.age.is_zero() { 1.0 } else { 1.0 - self.age.as_secs_f32() / self.message.seconds.max(0.0) }
    }
}

impl Inbox {
    /// 1 for a message that has just come, falling to 0; and 0 if there is none.
    pub fn freshness(&self, topic: &str) -> f32 {
        self.find(topic).map_or(0.0, ReceivedMessage::freshness)
    }

    /// What the message on a topic is about.
    pub fn subject(&self, topic: &str) -> Option<Fact> {
        self.find(topic)?.message.subject
    }

    /// Drops a message that has been dealt with.
    pub fn forget(&mut self, topic: &str) {
        self.0.retain(|received| *received.message.topic != *topic);
    }

    fn find(&self, topic: &str) -> Option<&ReceivedMessage> {
        self.0.iter().find(|received| *received.message.topic == *topic)
    }
}

/// Ages the messages in each inbox, and drops those that have faded.
pub(crate) fn fade(time: Res<Time>, mut inboxes: Query<&mut Inbox>) {
    for mut inbox in inboxes.iter_mut().filter(|inbox| !inbox.0.is_empty()) {
        for received in &mut inbox.0 {
            received.age += time.delta();
        }
        inbox.0.retain(|received| received.freshness() > 0.0);
    }
}

/// Moves the outbox's messages to their bots' inboxes, and wakes those bots.
pub(crate) fn deliver(world: &mut World, members: &mut QueryState<(Entity, &Group), With<Bot>>) {
    if world.resource::<Outbox>().0.is_empty() {
        return;
    }
    for (address, message) in std::mem::take(&mut world.resource_mut::<Outbox>().0) {
        let bots: Vec<Entity> = match address {
            Address::Bot(bot) if world.get::<Disabled>(bot).is_some() => Vec::new(),
            Address::Bot(bot) => vec![bot],
            Address::Group(wanted) => {
                members.iter(world).filter(|(_, group)| **group == wanted).map(|(bot, _)| bot).collect()
            }
        };
        for entity in bots {
            let Some(mut bot) = world.get_mut::<Bot>(entity) else { continue };
            bot.wake();
            let mut entity = world.entity_mut(entity);
            let mut inbox = entity.entry::<Inbox>().or_default().into_mut();
            inbox.forget(&message.topic);
            inbox.0.push(ReceivedMessage { message: message.clone(), age: Duration::ZERO });
        }
    }
}

/// Reads an input that is declared with `message`.
pub(crate) fn read_freshness(world: &World, subjects: Subjects, topic: &str, column: &mut [f32]) {
    for (subject, value) in subjects.iter().zip(column) {
        let inbox = subject.entity().and_then(|entity| world.get::<Inbox>(entity));
        *value = inbox.map_or(0.0, |inbox| inbox.freshness(topic));
    }
}

/// Saves and restores the outbox, and each bot's inbox.
pub(crate) struct MessageSnapshot;

impl SnapshotPart for MessageSnapshot {
    fn save(&self, world: &mut World, saved: &mut SavedBots) {
        for bot in &mut saved.bots {
            if let Some(inbox) = world.get::<Inbox>(Entity::from_bits(bot.entity)) {
                bot.inbox =
                    inbox.0.iter().map(|received| save_message(&received.message, received.age)).collect();
            }
        }
        for (address, message) in &world.resource::<Outbox>().0 {
            let to = match address {
                Address::Bot(bot) => SavedAddress::Bot(bot.to_bits()),
                Address::Group(group) => SavedAddress::Group(group.name().to_owned()),
            };
            saved.outbox.push(SavedUndelivered { to, message: save_message(message, Duration::ZERO) });
        }
    }

    fn restore_before_bots(&self, world: &mut World, saved: &SavedBots, entities: EntityMap) {
        let restore = |saved: &SavedMessage| ReceivedMessage {
            message: restore_message(saved, entities),
            age: saved.age,
        };
        for (entity, bot) in saved.found_bots(entities) {
            let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
            if entity.contains::<Bot>() && (!bot.inbox.is_empty() || entity.contains::<Inbox>()) {
                entity.insert(Inbox(bot.inbox.iter().map(restore).collect()));
            }
        }
    }

    fn restore_after_bots(&self, world: &mut World, saved: &SavedBots, entities: EntityMap) {
        let restore = |undelivered: &SavedUndelivered| {
            let address = match &undelivered.to {
                SavedAddress::Bot(bot) => Address::Bot(entities.entity(*bot)?),
                SavedAddress::Group(name) => Address::Group(Group::new(name)),
            };
            Some((address, restore_message(&undelivered.message, entities)))
        };
        world.resource_mut::<Outbox>().0 = saved.outbox.iter().filter_map(restore).collect();
    }
}

fn save_message(message: &BotMessage, age: Duration) -> SavedMessage {
    let subject = message.subject.map(|fact| match fact {
        Fact::Number(number) => SavedValue::Number(number.to_bits()),
        Fact::Point(at) => SavedValue::of_target(Target::Point { key: 0, at }),
        Fact::Entity(entity) => SavedValue::Entity(entity.to_bits()),
    });
    let seconds = (message.seconds != f32::INFINITY).then_some(message.seconds.max(0.0));
    SavedMessage { topic: message.topic.to_string(), subject, seconds, age }
}

fn restore_message(saved: &SavedMessage, entities: EntityMap) -> BotMessage {
    let subject = saved.subject.and_then(|subject| match subject {
        SavedValue::Number(bits) => Some(Fact::Number(f32::from_bits(bits))),
        SavedValue::Point { at, .. } => Some(Fact::Point(at.map(f32::from_bits).into())),
        SavedValue::Entity(bits) => entities.entity(bits).map(Fact::Entity),
    });
    BotMessage {
        topic: saved.topic.as_str().into(),
        subject,
        seconds: saved.seconds.unwrap_or(f32::INFINITY),
    }
}
