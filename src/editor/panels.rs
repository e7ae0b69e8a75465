//! The editor's panels, and the selection and view that they share.

pub(crate) mod build;
pub(crate) mod curve_panel;
pub(crate) mod decision_map;
pub(crate) mod dropped;
pub(crate) mod findings;
pub(crate) mod inspector;
pub(crate) mod layout;
pub(crate) mod notices;
pub(crate) mod state_diagram;
pub(crate) mod teaching;
pub(crate) mod timeline;
pub(crate) mod tree_panel;
pub(crate) mod view;
