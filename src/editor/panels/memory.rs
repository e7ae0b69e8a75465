//! The Memory tab: a bot's facts and those of its group, which can be edited, and what it has sensed.

use bevy::prelude::{Command, Entity, Name, Vec3, World};
use bevy_egui::egui::{Label, ProgressBar, RichText, ScrollArea, Ui};

use crate::{
    editor::{
        Editor,
        widgets::{self, form::row, style},
    },
    plugin::{Blackboard, Bot, Fact, Group, GroupBlackboards, Memory, Noticeable, Recollection, name_of},
    rewind::{BotId, PlayerMove, Rewind},
    text::{t, tr},
};

const MAX_ROWS: usize = 100;

#[derive(Clone, Copy)]
enum Board {
    Own,
    Shared,
}

/// Something that the designer does to a bot's knowledge.
enum Change {
    /// With `None`, the fact is removed.
    Fact {
        board: Board,
        name: String,
        fact: Option<Fact>,
    },
    Forget {
        kind: String,
    },
}

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &Editor, bot: Entity) {
    let can_go_back = world.get_resource::<Rewind>().is_some_and(Rewind::can_go_back);
    if editor.playback.time.is_some() && !can_go_back {
        widgets::note(ui, t("This is the present, since the game does not rewind."));
    }
    let list = ScrollArea::vertical().id_salt("memory").auto_shrink(false).show(ui, |ui| {
        title(ui, t("Its own facts"));
        let mut change = facts(ui, world, Board::Own, world.get(bot));
        if let Some(group) = world.get::<Group>(bot) {
            ui.separator();
            title(ui, &tr!("The facts of its group, {group}", group = group.name()));
            change =
                facts(ui, world, Board::Shared, world.resource::<GroupBlackboards>().get(group)).or(change);
        }
        if let Some(memory) = world.get::<Memory>(bot) {
            ui.separator();
            title(ui, t("What it has sensed"));
            change = recollections(ui, world, memory).or(change);
        }
        change
    });
    if let Some(change) = list.inner {
        make(world, bot, change);
    }
}

fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(15.0));
}

fn facts(ui: &mut Ui, world: &World, board: Board, blackboard: Option<&Blackboard>) -> Option<Change> {
    let owner = match board {
        Board::Own => "own",
        Board::Shared => "group's",
    };
    let mut change = None;
    for (name, fact) in blackboard.into_iter().flat_map(Blackboard::facts).take(MAX_ROWS) {
        let label = format!("{owner} fact {name}");
        row(ui, name, t("A brain reads it with `fact`, and an action with {name}."), |ui| {
            if widgets::icon(ui, "✖", &tr!("remove {label}", label)) {
                change = Some(Change::Fact { board, name: name.to_owned(), fact: None });
            }
            if let Some(edited) = fact_field(ui, world, &label, fact) {
                change = Some(Change::Fact { board, name: name.to_owned(), fact: Some(edited) });
            }
        });
    }
    let typed = widgets::text(ui, &format!("new {owner} fact"), "", t("Type a name to add a number"), 200.0);
    let is_free = |name: &String| blackboard.is_none_or(|blackboard| blackboard.get(name).is_none());
    typed.filter(is_free).map(|name| Change::Fact { board, name, fact: Some(Fact::Number(0.0)) }).or(change)
}

fn fact_field(ui: &mut Ui, world: &World, label: &str, fact: Fact) -> Option<Fact> {
    match fact {
        Fact::Number(number) => widgets::number(ui, label, number, 0.05).map(Fact::Number),
        Fact::Point(point) => {
            let mut edited = point.to_array();
            for (axis, coordinate) in ["x", "y", "z"].into_iter().zip(&mut edited) {
                *coordinate =
                    widgets::number(ui, &format!("{label} {axis}"), *coordinate, 0.05).unwrap_or(*coordinate);
            }
            (edited != point.to_array() && point.is_finite()).then(|| Fact::Point(Vec3::from(edited)))
        }
        Fact::Entity(entity) => {
            ui.add(Label::new(describe_entity(world, entity)).truncate());
            None
        }
    }
}

fn describe_entity(world: &World, entity: Entity) -> String {
    let is_named = world.get::<Name>(entity).is_some() || world.get::<Bot>(entity).is_some();
    match world.get_entity(entity) {
        Err(_) => t("something that is gone").to_owned(),
        Ok(_) if is_named => name_of(world, entity),
        Ok(found) => match found.get::<Noticeable>() {
            Some(noticeable) => format!("{} #{}", noticeable.kind(), entity.index()),
            None => tr!("entity {number}", number = entity.index()),
        },
    }
}

fn recollections(ui: &mut Ui, world: &World, memory: &Memory) -> Option<Change> {
    if memory.things().is_empty() {
        widgets::note(ui, t("Nothing now. What it sees or hears shows here until that fades."));
    }
    let mut change = None;
    for thing in memory.things().iter().take(MAX_ROWS) {
        row(ui, thing.kind(), &describe_place(world, thing), |ui| {
            let state = if thing.is_seen() { t("in sight") } else { t("fading") };
            let text = format!("{}, {state}", describe_entity(world, thing.entity()));
            ui.add(
                ProgressBar::new(thing.strength())
                    .desired_width(150.0)
                    .text(RichText::new(text).font(style::small())),
            );
            if !thing.is_seen()
                && widgets::icon(
                    ui,
                    "✖",
                    &tr!("forget each {kind} that is out of sight", kind = thing.kind()),
                )
            {
                change = Some(Change::Forget { kind: thing.kind().to_owned() });
            }
        });
    }
    change
}

fn describe_place(world: &World, thing: &Recollection) -> String {
    tr!(
        "It last sensed {thing} at {place}.",
        thing = describe_entity(world, thing.entity()),
        place = format!("{:.1}", thing.position())
    )
}

/// In a game that rewinds, the change is recorded as a move, so that a replay has it too.
fn make(world: &mut World, bot: Entity, change: Change) {
    let all = if world.contains_resource::<Rewind>() { BotId::all(world) } else { Default::default() };
    let Some((id, _)) = all.into_iter().find(|(_, entity)| *entity == bot) else {
        return change.apply_to(world, bot);
    };
    let recorded = PlayerMove::new(move |world| {
        if let Some(bot) = BotId::all(world).get(&id) {
            change.apply_to(world, *bot);
        }
    });
    recorded.apply(world);
}

impl Change {
    fn apply_to(&self, world: &mut World, bot: Entity) {
        let Ok(mut entity) = world.get_entity_mut(bot) else { return };
        if let Some(mut bot) = entity.get_mut::<Bot>() {
            bot.wake();
        }
        let write = |blackboard: &mut Blackboard, name: &str, fact: Option<Fact>| match fact {
            Some(fact) => blackboard.set(name, fact),
            None => _ = blackboard.remove(name),
        };
        match self {
            Self::Fact { board: Board::Own, name, fact } => {
                write(&mut entity.entry::<Blackboard>().or_default().get_mut(), name, *fact);
            }
            Self::Fact { board: Board::Shared, name, fact } => {
                if let Some(group) = entity.get::<Group>().cloned() {
                    write(world.resource_mut::<GroupBlackboards>().get_mut(&group), name, *fact);
                }
            }
            Self::Forget { kind } => {
                if let Some(mut memory) = entity.get_mut::<Memory>() {
                    memory.forget(kind);
                }
            }
        }
    }
}
