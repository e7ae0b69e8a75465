//! The controls that are on screen, by the names that they give to screen readers, and a way to send them input.

use std::collections::HashMap;

use bevy_egui::egui::{
    Context, Event, FullOutput, Id, Order, Plugin, RawInput, Rect,
    accesskit::{Action, ActionRequest, NodeId, Toggled, TreeId},
};

/// An egui plugin that adds the tutorial's events to the input, and reads the controls' names from the output.
#[derive(Default)]
pub struct EguiHooks {
    /// Each control's label, as of the last frame.
    labels: HashMap<NodeId, ControlLabel>,
    /// The events to add to the next frame's input.
    pub events: Vec<Event>,
    /// Whether the real pointer is kept out, while the tutorial moves its own.
    pub blocks_real_pointer: bool,
    /// Whether the reader has clicked while the real pointer was kept out.
    pub is_interrupted: bool,
}

struct ControlLabel {
    name: String,
    is_on: bool,
}

impl Plugin for EguiHooks {
    fn debug_name(&self) -> &'static str {
        "tutorial"
    }

    fn setup(&mut self, context: &Context) {
        context.enable_accesskit();
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        if self.blocks_real_pointer {
            let is_a_press = |event: &Event| matches!(event, Event::PointerButton { pressed: true, .. });
            self.is_interrupted |= input.events.iter().any(is_a_press);
            input.events.retain(|event| {
                !matches!(event, Event::PointerMoved(_) | Event::PointerButton { .. } | Event::PointerGone)
            });
        }
        input.events.append(&mut self.events);
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        self.labels.clear();
        let Some(update) = &output.platform_output.accesskit_update else { return };
        for (id, node) in &update.nodes {
            if let Some(name) = node.label() {
                let is_on = node.toggled() == Some(Toggled::True);
                self.labels.insert(*id, ControlLabel { name: name.to_owned(), is_on });
            }
        }
    }
}

#[derive(Clone)]
pub struct Control {
    pub id: Id,
    pub name: String,
    pub area: Rect,
    /// False if it is scrolled out of sight.
    pub is_in_view: bool,
    pub is_in_a_menu: bool,
    /// Whether it is ticked or selected.
    pub is_on: bool,
}

/// The enabled controls. Those of a menu come after those under it.
pub struct Controls(Vec<Control>);

impl Controls {
    pub fn on_screen(context: &Context) -> Self {
        let mut widgets: Vec<_> = context.viewport(|viewport| {
            viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets.to_vec()).collect()
        });
        widgets.sort_by_key(|widget| widget.layer_id.order);

        let hooks = context.plugin_or_default::<EguiHooks>();
        let hooks = hooks.lock();
        let mut controls = Vec::new();
        for widget in widgets.into_iter().filter(|widget| widget.enabled) {
            let Some(label) = hooks.labels.get(&widget.id.accesskit_id()) else { continue };
            controls.push(Control {
                id: widget.id,
                name: label.name.clone(),
                area: widget.rect,
                is_in_view: widget.interact_rect.height() > widget.rect.height() - 2.0,
                is_in_a_menu: widget.layer_id.order >= Order::Foreground,
                is_on: label.is_on,
            });
        }
        Self(controls)
    }

    /// Finds the topmost control with a name. A name that ends in `*` matches any that starts in the same way.
    pub fn find(&self, name: &str) -> Option<&Control> {
        self.0.iter().rfind(|control| match name.strip_suffix('*') {
            Some(start) => control.name.starts_with(start),
            None => control.name == name,
        })
    }
}

impl Control {
    pub fn scroll_into_view(&self, context: &Context) {
        let request = ActionRequest {
            action: Action::ScrollIntoView,
            target_tree: TreeId::ROOT,
            target_node: self.id.accesskit_id(),
            data: None,
        };
        context.plugin_or_default::<EguiHooks>().lock().events.push(Event::AccessKitActionRequest(request));
    }
}
