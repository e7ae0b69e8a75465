//! One thing for the reader to do: how to tell that it is done, and the controls that do it.

use bevy_egui::egui::{Id, LayerId, Pos2, Rect, vec2};

use super::{controls::Control, probe::Probe};

/// The size of the ring round a bot on the map, in points.
const BOT_SIZE: f32 = 22.0;
/// The tabs that lessons use, and that a reader may have closed.
const TABS: [&str; 4] = ["Why", "Build", "Teach", "Curve"];

#[derive(Clone, Copy, PartialEq)]
pub enum Gesture {
    Click,
    /// Click, replace what is there, and press Enter.
    Type(&'static str),
    /// Drag to a place within the control `onto`, in shares of its width and height.
    Drag {
        onto: &'static str,
        at: [f32; 2],
    },
    /// Click a bot on the map.
    Shoot,
    /// Only look at the control.
    Watch,
}

pub struct Task {
    condition: Box<dyn Fn(&Probe) -> bool + Send + Sync>,
    /// The names of the controls to use. Each reveals the next, and all but the last are clicked.
    controls: Vec<&'static str>,
    /// What to do with the last control.
    gesture: Gesture,
    /// The bot that must be selected first.
    bot: Option<&'static str>,
    /// The node that must be selected first.
    node: Option<&'static str>,
    required_field: Option<RequiredField>,
    /// Whether the game pauses when the task's page is done, because the next page is about that moment.
    pub pauses_game: bool,
}

/// A field to fill in, because the last control is disabled until it has a value.
#[derive(Clone, Copy)]
struct RequiredField {
    name: &'static str,
    text: fn(&Probe) -> &'static str,
}

/// What to do next, and where.
#[derive(Clone)]
pub struct Move {
    pub control: Control,
    pub gesture: Gesture,
    /// Where a drag ends.
    pub to: Pos2,
}

impl Move {
    fn on(control: &Control, gesture: Gesture) -> Self {
        Self { control: control.clone(), gesture, to: control.area.center() }
    }
}

impl Task {
    pub fn until(condition: impl Fn(&Probe) -> bool + Send + Sync + 'static) -> Self {
        Self {
            condition: Box::new(condition),
            controls: Vec::new(),
            gesture: Gesture::Watch,
            bot: None,
            node: None,
            required_field: None,
            pauses_game: false,
        }
    }

    pub fn using(self, controls: &[&'static str], gesture: Gesture) -> Self {
        Self { controls: controls.to_vec(), gesture, ..self }
    }

    pub fn click(self, controls: &[&'static str]) -> Self {
        self.using(controls, Gesture::Click)
    }

    pub fn on_bot(self, bot: &'static str) -> Self {
        Self { bot: Some(bot), ..self }
    }

    pub fn on_node(self, node: &'static str) -> Self {
        Self { node: Some(node), ..self }
    }

    pub fn typing_first(self, name: &'static str, text: fn(&Probe) -> &'static str) -> Self {
        Self { required_field: Some(RequiredField { name, text }), ..self }
    }

    pub fn then_pause(self) -> Self {
        Self { pauses_game: true, ..self }
    }

    /// Makes the task count as done once another condition holds, too.
    pub fn or(self, other: impl Fn(&Probe) -> bool + Send + Sync + 'static) -> Self {
        let own = self.condition;
        Self { condition: Box::new(move |probe| own(probe) || other(probe)), ..self }
    }

    pub fn is_done(&self, probe: &Probe) -> bool {
        (self.condition)(probe)
    }

    /// The next move of the task itself, or one that clears the way to it.
    pub fn next_move(&self, probe: &Probe) -> Option<Move> {
        let Some(own) = self.own_move(probe) else { return self.reopen_tab(probe) };
        let uncovering = probe.controls.uncovering(&own.control);
        Some(uncovering.map_or(own, |control| Move::on(control, Gesture::Click)))
    }

    fn reopen_tab(&self, probe: &Probe) -> Option<Move> {
        let is_closed = |tab: &&str| probe.controls.find_from(None, tab).is_none();
        let for_node = self.node.map(|_| "Build");
        let tab = self
            .controls
            .first()
            .copied()
            .into_iter()
            .chain(for_node)
            .filter(|name| TABS.contains(name))
            .find(is_closed)?;
        let menu = probe.controls.find("Panels")?;
        Some(Move::on(probe.controls.find_from(Some(menu), tab).unwrap_or(menu), Gesture::Click))
    }

    fn own_move(&self, probe: &Probe) -> Option<Move> {
        let click = |name: &str| Some(Move::on(probe.controls.find(name)?, Gesture::Click));
        if self.gesture == Gesture::Shoot {
            return shoot(probe, self.controls.first()?);
        }
        if let Some(bot) = self.bot.filter(|bot| !probe.shows_bot(bot)) {
            return click(bot).or_else(|| click("bot"));
        }
        if let Some(node) = self.node.filter(|node| !probe.shows_node(node)) {
            let click_row = |path: &str| click(&format!("node {path}"));
            let click_scope = || click_row(node.split_once('/')?.0);
            return click_row(node).or_else(click_scope).or_else(|| click("Build"));
        }
        self.use_furthest_control(probe)
    }

    /// The move on the last of the task's controls that is on screen.
    fn use_furthest_control(&self, probe: &Probe) -> Option<Move> {
        let mut on_screen: Vec<Option<&Control>> = Vec::new();
        for name in &self.controls {
            let opener = on_screen.last().copied().flatten();
            on_screen.push(probe.controls.find_from(opener, name));
        }
        if let Some(control) = on_screen.pop()? {
            let mut last_move = Move::on(control, self.gesture);
            if let Gesture::Drag { onto, at } = self.gesture {
                last_move.to = probe.controls.find(onto)?.area.lerp_inside(at);
            }
            return Some(last_move);
        }

        let control = on_screen.into_iter().rev().flatten().next()?;
        if let Some(field) = self.required_field
            && let Some(field_control) = probe.controls.find(field.name)
        {
            return Some(Move::on(field_control, Gesture::Type((field.text)(probe))));
        }
        Some(Move::on(control, Gesture::Click))
    }
}

/// A bot on the map is no widget, so a control is made up for it.
fn shoot(probe: &Probe, bot: &str) -> Option<Move> {
    let area = Rect::from_center_size(probe.screen_position(bot)?, vec2(BOT_SIZE, BOT_SIZE));
    let control = Control {
        id: Id::new(bot),
        name: bot.to_owned(),
        area,
        shown_area: area,
        layer: LayerId::background(),
        is_a_list: false,
        is_on: false,
    };
    Some(Move::on(&control, Gesture::Shoot))
}
