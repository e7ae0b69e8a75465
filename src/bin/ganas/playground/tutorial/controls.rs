//! The controls that are on screen, by the names that they give to screen readers; and a way to work them.

use std::collections::HashMap;

use bevy_egui::egui::{
    Context, Event, FullOutput, Id, Order, Plugin, RawInput, Rect,
    accesskit::{Action, ActionRequest, NodeId, Toggled, TreeId},
};

/// What passes between egui and the window.
#[derive(Default)]
pub struct Tap {
    /// Each control's name, and whether it is on, as of the last frame.
    names: HashMap<NodeId, (String, bool)>,
    /// For the next frame.
    pub events: Vec<Event>,
    /// The real pointer is kept out, while the tutorial moves its own.
    pub has_the_pointer: bool,
    /// The reader has clicked meanwhile.
    pub is_interrupted: bool,
}

impl Plugin for Tap {
    fn debug_name(&self) -> &'static str {
        "tutorial"
    }

    fn setup(&mut self, context: &Context) {
        context.enable_accesskit();
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        if self.has_the_pointer {
            self.is_interrupted |=
                input.events.iter().any(|event| matches!(event, Event::PointerButton { pressed: true, .. }));
            input.events.retain(|event| {
                !matches!(event, Event::PointerMoved(_) | Event::PointerButton { .. } | Event::PointerGone)
            });
        }
        input.events.append(&mut self.events);
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        let nodes = output.platform_output.accesskit_update.iter().flat_map(|update| &update.nodes);
        self.names = nodes
            .filter_map(|(id, node)| {
                Some((*id, (node.label()?.to_owned(), node.toggled() == Some(Toggled::True))))
            })
            .collect();
    }
}

#[derive(Clone)]
pub struct Control {
    pub id: Id,
    pub name: String,
    pub area: Rect,
    /// It is not scrolled out of sight.
    pub is_in_view: bool,
    pub is_in_a_menu: bool,
    pub is_on: bool,
}

/// Those that are enabled, with a menu's after those under it.
pub struct Controls(Vec<Control>);

impl Controls {
    pub fn of(context: &Context) -> Self {
        let mut widgets: Vec<_> = context.viewport(|viewport| {
            viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets.to_vec()).collect()
        });
        widgets.sort_by_key(|widget| widget.layer_id.order);
        let tap = context.plugin_or_default::<Tap>();
        let tap = tap.lock();
        let controls = widgets.into_iter().filter(|widget| widget.enabled).filter_map(|widget| {
            let (name, is_on) = tap.names.get(&widget.id.accesskit_id())?.clone();
            let is_in_view = widget.interact_rect.height() > widget.rect.height() - 2.0;
            Some(Control {
                id: widget.id,
                name,
                area: widget.rect,
                is_in_view,
                is_in_a_menu: widget.layer_id.order >= Order::Foreground,
                is_on,
            })
        });
        Self(controls.collect())
    }

    /// A name that ends in `*` may go on in any way.
    pub fn find(&self, name: &str) -> Option<&Control> {
        self.0.iter().rfind(|control| {
            name.strip_suffix('*').map_or(control.name == name, |start| control.name.starts_with(start))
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
        context.plugin_or_default::<Tap>().lock().events.push(Event::AccessKitActionRequest(request));
    }
}
