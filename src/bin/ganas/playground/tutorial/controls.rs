//! The controls that are on screen, by the names that they give to screen readers, and a way to send them input.

use std::collections::HashMap;

use bevy_egui::egui::{
    Context, Event, FullOutput, Id, LayerId, Order, Plugin, RawInput, Rect,
    accesskit::{Action, ActionRequest, NodeId, Role, Toggled, TreeId},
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
    is_a_list: bool,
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
                let is_a_list = node.role() == Role::ComboBox;
                self.labels.insert(*id, ControlLabel { name: name.to_owned(), is_on, is_a_list });
            }
        }
    }
}

#[derive(Clone)]
pub struct Control {
    pub id: Id,
    pub name: String,
    pub area: Rect,
    /// The part of it that is not scrolled out of sight. With none, its edges are the wrong way round.
    pub shown_area: Rect,
    pub layer: LayerId,
    /// Whether it opens a list to choose from.
    pub is_a_list: bool,
    /// Whether it is ticked or selected.
    pub is_on: bool,
}

/// The enabled controls. Those of a menu come after those under it.
pub struct Controls {
    all: Vec<Control>,
    context: Context,
}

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
                shown_area: widget.interact_rect,
                layer: widget.layer_id,
                is_a_list: label.is_a_list,
                is_on: label.is_on,
            });
        }
        Self { all: controls, context: context.clone() }
    }

    /// Finds the topmost control with a name. A name that ends in `*` matches any that starts in the same way.
    pub fn find(&self, name: &str) -> Option<&Control> {
        self.all.iter().rfind(|control| control.is_named(name))
    }

    /// Finds a control that `opener` leads to. Menus share names, so an item of any other menu is not it.
    pub fn find_from(&self, opener: Option<&Control>, name: &str) -> Option<&Control> {
        let belongs = |control: &Control| match opener {
            Some(opener) if opener.is_a_list || control.is_in_a_menu() => opener.opens(control.layer),
            _ => !control.is_in_a_menu(),
        };
        self.all.iter().rfind(|control| control.is_named(name) && belongs(control))
    }

    /// The control that closes the menu or the window which covers this one, if any does.
    pub fn uncovering(&self, covered: &Control) -> Option<&Control> {
        let cover = self.context.layer_id_at(covered.area.center())?;
        if cover.order <= covered.layer.order || !covered.is_in_view() {
            return None;
        }
        let closes_it = |control: &&Control| {
            control.opens(cover) || (control.layer == cover && control.name == "Close window")
        };
        self.all.iter().find(closes_it)
    }
}

impl Control {
    fn is_named(&self, name: &str) -> bool {
        match name.strip_suffix('*') {
            Some(start) => self.name.starts_with(start),
            None => self.name == name,
        }
    }

    pub fn is_in_view(&self) -> bool {
        self.shown_area.height() > self.area.height() - 2.0
    }

    fn is_in_a_menu(&self) -> bool {
        self.layer.order >= Order::Foreground
    }

    /// egui names a menu's layer after the button that opens it.
    fn opens(&self, menu: LayerId) -> bool {
        menu.id == self.id.with("popup")
    }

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
