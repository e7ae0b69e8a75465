//! Pointing at a control; and "show me", which works the real controls with a pointer of its own.

use bevy::prelude::{Time, Virtual, World};
use bevy_egui::egui::{
    Color32, Context, Event, Id, Key, LayerId, Modifiers, Order, Painter, PointerButton, Popup, Pos2, Shape,
    Stroke, StrokeKind, vec2,
};

use super::{
    controls::Tap,
    task::{Gesture, Move},
};
use crate::{games::arena::ArenaControls, playground::camera::Camera};

pub const GOLD: Color32 = Color32::from_rgb(255, 214, 90);
const GLIDE_SECONDS: f64 = 0.6;
const REST_SECONDS: f64 = 0.45;
/// An edit takes this many frames to reach the bots and show, however slow they are.
const REST_FRAMES: u32 = 5;
/// It gives up if the same thing, done this often, has changed nothing.
const MOST_REPEATS: u32 = 4;

pub struct Hand {
    at: Pos2,
    from: Pos2,
    phase: Phase,
    since: f64,
    frames: u32,
    /// The last control that it used, and how many times in a row.
    repeats: (Id, u32),
}

enum Phase {
    Resting,
    Reaching,
    Pressing(Move),
    Typing(&'static str),
}

fn painter(context: &Context) -> Painter {
    context.layer_painter(LayerId::new(Order::Tooltip, Id::new("tutorial's pointer")))
}

/// A control that is out of sight is scrolled to once, so that the reader can scroll away again.
pub fn ring(context: &Context, aim: &Move) {
    let control = &aim.control;
    let key = Id::new("tutorial's aim");
    if context.data_mut(|data| std::mem::replace(data.get_temp_mut_or(key, Id::NULL), control.id))
        != control.id
        && !control.is_in_view
    {
        control.scroll_into_view(context);
    }
    // Over another control's open menu, it would seem to mark one of that menu's items.
    if control.is_in_view && (control.is_in_a_menu || !Popup::is_any_open(context)) {
        let painter = painter(context);
        let pulse = (context.input(|input| input.time) * 4.0).sin() as f32;
        painter.rect_stroke(control.area.expand(3.0 + pulse), 6, Stroke::new(2.5, GOLD), StrokeKind::Outside);
        if matches!(aim.gesture, Gesture::Drag(within, _) if within != control.name) {
            painter.extend(Shape::dashed_line(
                &[control.area.center(), aim.to],
                Stroke::new(1.5, GOLD),
                5.0,
                5.0,
            ));
            painter.circle_stroke(aim.to, 6.0, Stroke::new(1.5, GOLD));
        }
    }
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

fn stroke_of(key: Key, modifiers: Modifiers) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
}

impl Hand {
    pub fn new(context: &Context, at: Pos2) -> Self {
        let tap = context.plugin_or_default::<Tap>();
        tap.lock().has_the_pointer = true;
        tap.lock().is_interrupted = false;
        Self {
            at,
            from: at,
            phase: Phase::Resting,
            since: context.input(|input| input.time),
            frames: 0,
            repeats: (Id::NULL, 0),
        }
    }

    /// Once a frame. It is gone when there is nothing left to do, or the reader clicks.
    pub fn go_on(mut self, context: &Context, aim: Option<&Move>, world: &mut World) -> Option<Self> {
        let tap = context.plugin_or_default::<Tap>();
        let now = context.input(|input| input.time);
        let mut events = Vec::new();
        let is_interrupted = tap.lock().is_interrupted && !matches!(self.phase, Phase::Pressing(_));
        let goes_on = !is_interrupted && self.work(context, aim, world, now, &mut events).is_some();
        let mut tap = tap.lock();
        tap.events.push(if goes_on { Event::PointerMoved(self.at) } else { Event::PointerGone });
        tap.events.append(&mut events);
        tap.has_the_pointer = goes_on;
        goes_on.then_some(self)
    }

    fn work(
        &mut self,
        context: &Context,
        aim: Option<&Move>,
        world: &mut World,
        now: f64,
        events: &mut Vec<Event>,
    ) -> Option<()> {
        self.frames += 1;
        let share = ((now - self.since) / GLIDE_SECONDS).min(1.0) as f32;
        let eased = share * share * (3.0 - 2.0 * share);
        let next = match &self.phase {
            Phase::Resting if now - self.since < REST_SECONDS || self.frames < REST_FRAMES => return Some(()),
            Phase::Resting => {
                let control = &aim.filter(|aim| aim.gesture != Gesture::Watch)?.control;
                self.repeats =
                    (control.id, if self.repeats.0 == control.id { self.repeats.1 + 1 } else { 1 });
                if !control.is_in_view {
                    control.scroll_into_view(context);
                }
                (self.repeats.1 <= MOST_REPEATS).then_some(Phase::Reaching)?
            }
            Phase::Reaching => {
                let aim = aim?;
                self.at = self.from.lerp(aim.control.area.center(), eased);
                if share < 1.0 || self.frames < REST_FRAMES {
                    return Some(());
                } else if aim.gesture == Gesture::Shoot {
                    // The map is the game's, and takes no clicks from egui.
                    let point = world.resource::<Camera>().to_map(self.at);
                    world.resource_mut::<Time<Virtual>>().unpause();
                    world.get_resource_mut::<ArenaControls>()?.shoot_at = Some(point);
                    Phase::Resting
                } else {
                    events.push(button(self.at, true));
                    Phase::Pressing(aim.clone())
                }
            }
            Phase::Pressing(Move { gesture: Gesture::Drag(..), to, .. }) if self.at != *to => {
                self.at = if share < 1.0 { self.from.lerp(*to, eased) } else { *to };
                return Some(());
            }
            Phase::Pressing(aim) => {
                events.push(button(self.at, false));
                if let Gesture::Type(text) = aim.gesture { Phase::Typing(text) } else { Phase::Resting }
            }
            Phase::Typing(text) => {
                match self.frames {
                    3 => events.extend(stroke_of(Key::A, Modifiers::COMMAND)),
                    4 => events.push(Event::Text(text.to_string())),
                    _ => {}
                }
                if self.frames <= 4 || share < 1.0 {
                    return Some(());
                }
                events.extend(stroke_of(Key::Enter, Modifiers::NONE));
                Phase::Resting
            }
        };
        self.phase = next;
        self.from = self.at;
        self.since = now;
        self.frames = 0;
        Some(())
    }

    pub fn paint(&self, context: &Context) {
        let corners = [vec2(0.0, 0.0), vec2(15.0, 15.0), vec2(1.0, 21.0)].map(|corner| self.at + corner);
        painter(context).add(Shape::convex_polygon(corners.into(), GOLD, Stroke::new(1.5, Color32::BLACK)));
    }
}
