//! Messages to one bot or to a group.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;

use super::blackboard::{Fact, Group};
use crate::plugin::bot::Bot;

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
#[derive(Clone, Debug)]
pub struct BotMessage {
    pub(crate) topic: Arc<str>,
    pub(crate) subject: Option<Fact>,
    pub(crate) seconds: f32,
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

    /// Sets how long it takes to fade. With `f32::INFINITY` it stays at 1 until it is [forgotten](Inbox::forget).
    #[must_use]
    pub fn fading_over(self, seconds: f32) -> Self {
        Self { seconds, ..self }
    }
}

#[derive(Debug)]
pub(crate) enum Address {
    Bot(Entity),
    Group(Group),
}

/// The messages that will reach bots before they next decide.
#[derive(Resource, Debug, Default)]
pub struct Outbox(pub(crate) Vec<(Address, BotMessage)>);

impl Outbox {
    /// Tells one bot. If it is gone by then, the message is dropped.
    pub fn send(&mut self, bot: Entity, message: BotMessage) {
        self.0.push((Address::Bot(bot), message));
    }

    /// Tells each bot that is then in a group.
    pub fn send_to_group(&mut self, group: Group, message: BotMessage) {
        self.0.push((Address::Group(group), message));
    }
}

/// The messages that a bot has had, and that have not yet faded. A bot is given one with its first.
#[derive(Component, Clone, Debug, Default)]
pub struct Inbox(pub(crate) Vec<(BotMessage, Duration)>);

fn freshness((message, age): &(BotMessage, Duration)) -> f32 {
    // However short it lasts, it is there for one decision.
    if age.is_zero() { 1.0 } else { 1.0 - age.as_secs_f32() / message.seconds.max(0.0) }
}

impl Inbox {
    /// 1 for a message that has just come, falling to 0; and 0 if there is none.
    pub fn freshness(&self, topic: &str) -> f32 {
        self.find(topic).map_or(0.0, freshness)
    }

    /// What the message on a topic is about.
    pub fn subject(&self, topic: &str) -> Option<Fact> {
        self.find(topic)?.0.subject
    }

    /// Drops a message that has been dealt with.
    pub fn forget(&mut self, topic: &str) {
        self.0.retain(|(message, _)| *message.topic != *topic);
    }

    fn find(&self, topic: &str) -> Option<&(BotMessage, Duration)> {
        self.0.iter().find(|(message, _)| *message.topic == *topic)
    }
}

pub(crate) fn fade(time: Res<Time>, mut inboxes: Query<&mut Inbox>) {
    for mut inbox in inboxes.iter_mut().filter(|inbox| !inbox.0.is_empty()) {
        inbox.0.iter_mut().for_each(|(_, age)| *age += time.delta());
        inbox.0.retain(|held| freshness(held) > 0.0);
    }
}

pub(crate) fn deliver(world: &mut World, members: &mut QueryState<(Entity, &Group), With<Bot>>) {
    if world.resource::<Outbox>().0.is_empty() {
        return;
    }
    for (address, message) in std::mem::take(&mut world.resource_mut::<Outbox>().0) {
        let bots: Vec<Entity> = match address {
            Address::Bot(bot) => vec![bot],
            Address::Group(wanted) => {
                members.iter(world).filter(|(_, group)| **group == wanted).map(|(bot, _)| bot).collect()
            }
        };
        for bot in bots {
            let Some(mut mind) = world.get_mut::<Bot>(bot) else { continue };
            mind.wake();
            let mut bot = world.entity_mut(bot);
            let mut inbox = bot.entry::<Inbox>().or_default().into_mut();
            inbox.forget(&message.topic);
            inbox.0.push((message.clone(), Duration::ZERO));
        }
    }
}
