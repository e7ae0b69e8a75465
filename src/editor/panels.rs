//! The editor's panels, and the selection and view that they share.
//!
//! A panel is a `show` function. [`view`] lists the tabs, [`workspace`] keeps where they are, and [`layout`] calls the panel of
//! each that is in sight.

mod all_curves;
mod build;
mod changes;
mod cost;
mod curve_panel;
mod decision_map;
pub(crate) mod dropped;
mod expectations;
mod file_bar;
pub(crate) mod ghosts;
mod influence_panel;
pub(crate) mod inspector;
pub(crate) mod layout;
mod lint;
mod memory;
pub(crate) mod notices;
mod search;
mod state_diagram;
mod teaching;
pub(crate) mod timeline;
pub(crate) mod tree_panel;
pub(crate) mod view;
pub(crate) mod workspace;

/// What the panels keep from one frame to the next.
#[derive(Default)]
pub(crate) struct PanelState {
    influence: influence_panel::InfluencePanel,
    changes: changes::Changes,
    clipboard: build::Clipboard,
    cost: cost::CostPanel,
    decision_map: decision_map::Winners,
    expectations: expectations::Expectations,
    key_tools: curve_panel::key_tools::KeyTools,
    search: search::Search,
    tree_zoom: tree_panel::Zoom,
    pub workspace: workspace::Workspace,
    pub notices: notices::Notices,
    pub file_bar: file_bar::FileBar,
    pub ghosts: ghosts::ShownGhosts,
    pub hints: inspector::Hints,
    pub findings: lint::Findings,
    pub teaching: teaching::Teaching,
    pub curve: curve_panel::CurvePanel,
    pub changed_decisions: timeline::changed_decisions::ChangedDecisions,
    pub dropped: Option<dropped::DroppedCurves>,
}
