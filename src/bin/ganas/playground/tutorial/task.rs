//! One thing for the reader to bring about: how to tell that it is so, and the controls that do it.

use bevy_egui::egui::{Id, Pos2, Rect, vec2};

use super::{controls::Control, probe::Probe};

#[derive(Clone, Copy, PartialEq)]
pub enum Gesture {
    Click,
    /// Click, replace what is there, and press Enter.
    Type(&'static str),
    /// To a place within another control, in shares of its width and height.
    Drag(&'static str, [f32; 2]),
    /// Click a bot on the map.
    Shoot,
    /// Nothing to do but look at it.
    Watch,
}

pub struct Task {
    condition: Box<dyn Fn(&Probe) -> bool + Send + Sync>,
    /// Each control reveals the next. All but the last are clicked.
    way: Vec<&'static str>,
    gesture: Gesture,
    /// What must be selected first.
    bot: Option<&'static str>,
    node: Option<&'static str>,
    /// A field to fill in, while the last control of the way is disabled for want of it.
    field: Option<(&'static str, fn(&Probe) -> &'static str)>,
}

/// What to do next, and where.
#[derive(Clone)]
pub struct Move {
    pub control: Control,
    pub gesture: Gesture,
    /// Where a drag ends.
    pub to: Pos2,
}

impl Task {
    pub fn until(condition: impl Fn(&Probe) -> bool + Send + Sync + 'static) -> Self {
        Self {
            condition: Box::new(condition),
            way: Vec::new(),
            gesture: Gesture::Watch,
            bot: None,
            node: None,
            field: None,
        }
    }

    pub fn by(self, way: &[&'static str], gesture: Gesture) -> Self {
        Self { way: way.to_vec(), gesture, ..self }
    }

    pub fn click(self, way: &[&'static str]) -> Self {
        self.by(way, Gesture::Click)
    }

    pub fn of(self, bot: &'static str) -> Self {
        Self { bot: Some(bot), ..self }
    }

    pub fn on(self, node: &'static str) -> Self {
        Self { node: Some(node), ..self }
    }

    pub fn typing_first(self, field: &'static str, text: fn(&Probe) -> &'static str) -> Self {
        Self { field: Some((field, text)), ..self }
    }

    /// It is not needed once this holds.
    pub fn or(self, other: impl Fn(&Probe) -> bool + Send + Sync + 'static) -> Self {
        let own = self.condition;
        Self { condition: Box::new(move |probe| own(probe) || other(probe)), ..self }
    }

    pub fn is_done(&self, probe: &Probe) -> bool {
        (self.condition)(probe)
    }

    /// On the control that is furthest along the way, of those that are there.
    pub fn next_move(&self, probe: &Probe) -> Option<Move> {
        let plain = |control: &Control, gesture: Gesture| Move {
            control: control.clone(),
            gesture,
            to: control.area.center(),
        };
        let click = |name: &str| probe.controls.find(name).map(|control| plain(control, Gesture::Click));
        if self.gesture == Gesture::Shoot {
            let name = self.way.first()?.to_string();
            let area = Rect::from_center_size(probe.place_of(self.way[0])?, vec2(22.0, 22.0));
            return Some(plain(
                &Control {
                    id: Id::new(&name),
                    name,
                    area,
                    is_in_view: true,
                    is_in_a_menu: false,
                    is_on: false,
                },
                self.gesture,
            ));
        } else if let Some(bot) = self.bot.filter(|bot| !probe.shows_bot(bot)) {
            return click(bot).or_else(|| click("bot"));
        } else if let Some(node) = self.node.filter(|node| !probe.shows_node(node)) {
            let row = |path: &str| click(&format!("node {path}"));
            return row(node).or_else(|| row(node.split_once('/')?.0)).or_else(|| click("Build"));
        }
        let (position, control) = self
            .way
            .iter()
            .enumerate()
            .rev()
            .find_map(|(position, name)| Some((position, probe.controls.find(name)?)))?;
        let field = self
            .field
            .and_then(|(field, text)| Some(plain(probe.controls.find(field)?, Gesture::Type(text(probe)))));
        Some(match self.gesture {
            _ if position + 1 < self.way.len() => field.unwrap_or_else(|| plain(control, Gesture::Click)),
            Gesture::Drag(within, [x, y]) => Move {
                to: probe.controls.find(within)?.area.lerp_inside(vec2(x, y)),
                ..plain(control, self.gesture)
            },
            gesture => plain(control, gesture),
        })
    }
}
