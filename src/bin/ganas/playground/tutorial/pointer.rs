//! Highlighting a control, and "Show me", which works the real controls with a pointer of its own.

use bevy::prelude::{Time, Virtual, World};
use bevy_egui::egui::{
    Color32, Context, Event, Id, Key, LayerId, Modifiers, Order, Painter, PointerButton, Pos2, Shape, Stroke,
    StrokeKind, pos2, vec2,
};

use super::{
    controls::{Control, EguiHooks},
    task::{Gesture, Move},
};
use crate::playground::{MapCamera, current_view};

pub const GOLD: Color32 = Color32::from_rgb(255, 214, 90);
const GLIDE_SECONDS: f64 = 0.6;
const REST_SECONDS: f64 = 0.45;
/// An edit takes this many frames to reach the bots and show, however slow the frames are.
const REST_FRAMES: u32 = 5;
/// A field has the keyboard's focus by this frame after a click on it.
const FOCUS_FRAME: u32 = 3;
/// The pointer gives up if the same control, used this often, has changed nothing.
const MAX_REPEATS: u32 = 4;

fn painter(context: &Context) -> Painter {
    context.layer_painter(LayerId::new(Order::Tooltip, Id::new("tutorial's pointer")))
}

/// Draws a ring round the control to use next, and a line to where a drag should end.
pub fn highlight(context: &Context, next: &Move) {
    let control = &next.control;
    let seen = Id::new("the control that the tutorial last ringed");
    if !control.is_in_view() {
        // Once the reader has seen it, they may scroll away again.
        if context.data(|data| data.get_temp(seen)) != Some(control.id) {
            control.scroll_into_view(context);
        }
        point_towards(context, control);
        return;
    }
    context.data_mut(|data| data.insert_temp(seen, control.id));

    let painter = painter(context);
    let pulse = (context.input(|input| input.time) * 4.0).sin() as f32;
    painter.rect_stroke(control.area.expand(3.0 + pulse), 6, Stroke::new(2.5, GOLD), StrokeKind::Outside);
    if matches!(next.gesture, Gesture::Drag { onto, .. } if onto != control.name) {
        let stroke = Stroke::new(1.5, GOLD);
        painter.extend(Shape::dashed_line(&[control.area.center(), next.to], stroke, 5.0, 5.0));
        painter.circle_stroke(next.to, 6.0, stroke);
    }
}

/// Draws an arrow at the edge past which a control is scrolled.
fn point_towards(context: &Context, control: &Control) {
    let is_below = control.area.bottom() > control.shown_area.bottom();
    let edge = if is_below { control.shown_area.bottom() } else { control.shown_area.top() };
    let back = if is_below { -12.0 } else { 12.0 };
    let tip = pos2(control.area.center().x, edge);
    let corners = vec![tip, tip + vec2(-10.0, back), tip + vec2(10.0, back)];
    painter(context).add(Shape::convex_polygon(corners, GOLD, Stroke::NONE));
}

pub struct DemoPointer {
    at: Pos2,
    phase: Phase,
    /// Where the pointer was when the phase began.
    phase_start: Pos2,
    phase_start_time: f64,
    frames_in_phase: u32,
    last_control: Id,
    /// How many times in a row it has used `last_control`.
    repeats: u32,
    /// The input that it has made in this frame.
    events: Vec<Event>,
}

#[derive(Clone, Copy)]
enum Phase {
    Resting,
    Reaching,
    Pressing { gesture: Gesture, to: Pos2 },
    Typing(&'static str),
}

/// What follows one frame of a phase.
enum Transition {
    Stay,
    Enter(Phase),
    Finish,
}

impl DemoPointer {
    pub fn new(context: &Context, at: Pos2) -> Self {
        let hooks = context.plugin_or_default::<EguiHooks>();
        hooks.lock().blocks_real_pointer = true;
        hooks.lock().is_interrupted = false;
        Self {
            at,
            phase: Phase::Resting,
            phase_start: at,
            phase_start_time: context.input(|input| input.time),
            frames_in_phase: 0,
            last_control: Id::NULL,
            repeats: 0,
            events: Vec::new(),
        }
    }

    /// Does one frame's work. Returns `None` when there is nothing left to do, or the reader has clicked.
    pub fn advance(mut self, context: &Context, next: Option<&Move>, world: &mut World) -> Option<Self> {
        let hooks = context.plugin_or_default::<EguiHooks>();
        let is_interrupted = hooks.lock().is_interrupted;
        let now = context.input(|input| input.time);
        let seconds = now - self.phase_start_time;
        self.frames_in_phase += 1;

        let transition = match self.phase {
            // A press is always finished, or the button would stay down.
            Phase::Pressing { gesture, to } => self.press(gesture, to, seconds),
            _ if is_interrupted => Transition::Finish,
            Phase::Resting => self.rest(context, next, seconds),
            Phase::Reaching => self.reach(world, next, seconds),
            Phase::Typing(text) => self.type_text(text, seconds),
        };
        if let Transition::Enter(phase) = transition {
            self.phase = phase;
            self.phase_start = self.at;
            self.phase_start_time = now;
            self.frames_in_phase = 0;
        }

        let goes_on = !matches!(transition, Transition::Finish);
        let mut hooks = hooks.lock();
        hooks.events.push(if goes_on { Event::PointerMoved(self.at) } else { Event::PointerGone });
        hooks.events.append(&mut self.events);
        hooks.blocks_real_pointer = goes_on;
        goes_on.then_some(self)
    }

    fn rest(&mut self, context: &Context, next: Option<&Move>, seconds: f64) -> Transition {
        if seconds < REST_SECONDS || self.frames_in_phase < REST_FRAMES {
            return Transition::Stay;
        }
        let Some(next) = next.filter(|next| next.gesture != Gesture::Watch) else {
            return Transition::Finish;
        };
        let control = &next.control;
        self.repeats = if self.last_control == control.id { self.repeats + 1 } else { 1 };
        self.last_control = control.id;
        if !control.is_in_view() {
            control.scroll_into_view(context);
        }
        if self.repeats > MAX_REPEATS { Transition::Finish } else { Transition::Enter(Phase::Reaching) }
    }

    fn reach(&mut self, world: &mut World, next: Option<&Move>, seconds: f64) -> Transition {
        let Some(next) = next else { return Transition::Finish };
        self.glide(next.control.area.center(), seconds);
        if seconds < GLIDE_SECONDS || self.frames_in_phase < REST_FRAMES {
            return Transition::Stay;
        }
        if next.gesture == Gesture::Shoot {
            // The map is the game's, and takes no clicks from egui.
            let point = world.resource::<MapCamera>().to_map(self.at);
            world.resource_mut::<Time<Virtual>>().unpause();
            current_view(world).shoot_at(world, point);
            return Transition::Enter(Phase::Resting);
        }
        self.set_button(true);
        Transition::Enter(Phase::Pressing { gesture: next.gesture, to: next.to })
    }

    fn press(&mut self, gesture: Gesture, to: Pos2, seconds: f64) -> Transition {
        if matches!(gesture, Gesture::Drag { .. }) && self.at != to {
            self.glide(to, seconds);
            return Transition::Stay;
        }
        self.set_button(false);
        match gesture {
            Gesture::Type(text) => Transition::Enter(Phase::Typing(text)),
            _ => Transition::Enter(Phase::Resting),
        }
    }

    fn type_text(&mut self, text: &str, seconds: f64) -> Transition {
        let text_frame = FOCUS_FRAME + 1;
        if self.frames_in_phase == FOCUS_FRAME {
            self.tap_key(Key::A, Modifiers::COMMAND);
        } else if self.frames_in_phase == text_frame {
            self.events.push(Event::Text(text.to_owned()));
        }
        // The text stays for a moment, so that the reader can see it.
        if self.frames_in_phase <= text_frame || seconds < GLIDE_SECONDS {
            return Transition::Stay;
        }
        self.tap_key(Key::Enter, Modifiers::NONE);
        Transition::Enter(Phase::Resting)
    }

    /// Moves towards a point, slowly at both ends.
    fn glide(&mut self, to: Pos2, seconds: f64) {
        let share = (seconds / GLIDE_SECONDS) as f32;
        let eased = share * share * (3.0 - 2.0 * share);
        self.at = if share < 1.0 { self.phase_start.lerp(to, eased) } else { to };
    }

    fn set_button(&mut self, pressed: bool) {
        let button = PointerButton::Primary;
        self.events.push(Event::PointerButton { pos: self.at, button, pressed, modifiers: Modifiers::NONE });
    }

    fn tap_key(&mut self, key: Key, modifiers: Modifiers) {
        for pressed in [true, false] {
            self.events.push(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        }
    }

    pub fn paint(&self, context: &Context) {
        let corners = [vec2(0.0, 0.0), vec2(15.0, 15.0), vec2(1.0, 21.0)].map(|corner| self.at + corner);
        painter(context).add(Shape::convex_polygon(corners.into(), GOLD, Stroke::new(1.5, Color32::BLACK)));
    }
}
