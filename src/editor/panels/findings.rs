//! The Lint tab: what the selected brain's files and its bots' last minute show to be amiss.

use bevy::prelude::World;
use bevy_egui::egui::{Frame, RichText, ScrollArea, Ui};

use super::view::{Side, View, playback::Playback};
use crate::{
    brain::Brain,
    controller::lint,
    editor::{Editor, document::rewrite, widgets::style},
    file::Diagnostic,
};

const SECONDS_BETWEEN_LOOKS: f64 = 1.0;

#[derive(Default)]
pub(crate) struct Findings {
    linted: Option<Brain>,
    in_files: Vec<Diagnostic>,
    /// Each with the momentum that would stop it, if any would.
    dithering: Vec<(Diagnostic, Option<f32>)>,
    looked_at: f64,
}

impl Findings {
    pub fn count(&self) -> usize {
        self.in_files.len() + self.dithering.len()
    }

    /// A drag makes a new brain in every frame, so lint waits for its end.
    pub fn refresh(
        &mut self,
        world: &World,
        playback: &Playback,
        view: Option<&View>,
        clock: f64,
        is_dragging: bool,
    ) {
        let Some(brain) = view.map(View::brain) else { return *self = Self::default() };
        let is_new = !is_dragging && self.linted.as_ref().is_none_or(|linted| !linted.is_same_as(brain));
        if is_new {
            self.in_files = lint(brain).iter().cloned().collect();
            self.linted = Some(brain.clone());
        }
        if is_new || clock - self.looked_at > SECONDS_BETWEEN_LOOKS {
            let dithers =
                playback.history(world).map(|history| history.dithers(Some(brain))).unwrap_or_default();
            self.dithering = dithers
                .iter()
                .map(|(dither, track)| (dither.finding(&track.name), dither.momentum()))
                .collect();
            self.looked_at = clock;
        }
    }
}

pub(crate) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    if editor.findings.count() == 0 {
        ui.label("Nothing is amiss.");
        ui.weak("Lint looks for nodes that can never win, tree branches that are never reached, keys that no input can reach, unused inputs, and two nodes that keep taking turns.");
        return;
    }
    let in_files = editor.findings.in_files.iter().map(|finding| (finding.clone(), None));
    let all: Vec<(Diagnostic, Option<f32>)> =
        editor.findings.dithering.iter().cloned().chain(in_files).collect();
    ScrollArea::vertical().id_salt("findings").auto_shrink(false).show(ui, |ui| {
        for (finding, momentum) in all {
            Frame::new().fill(style::WELL).corner_radius(4).inner_margin(8).show(ui, |ui| {
                ui.take_available_width();
                ui.label(sentence(finding.message()));
                ui.weak(sentence(finding.help().unwrap_or_default()));
                ui.label(
                    RichText::new(format!("{}, line {}", finding.file(), finding.line().unwrap_or(1)))
                        .small()
                        .weak(),
                );
                let Some(node) = finding.node().and_then(|path| view.brain().node(path)) else { return };
                ui.horizontal(|ui| {
                    if ui.button("Show the node").clicked() {
                        editor.selection.select_node(node.path());
                        editor.selection.side =
                            if view.glimpse.is_read_only { Side::Why } else { Side::Build };
                        editor.selection.wants_scroll = true;
                    }
                    if let Some(momentum) = momentum.filter(|momentum| {
                        !view.glimpse.is_read_only
                            && ui.button(format!("Set momentum to {momentum}")).clicked()
                    }) {
                        let owner = node.parent.map(|parent| &view.brain().nodes()[parent]);
                        editor.propose(
                            world,
                            rewrite::scope_field(view.brain(), owner, "momentum", &momentum.to_string()),
                        );
                    }
                });
            });
        }
    });
}

fn sentence(words: &str) -> String {
    let mut sentence = format!("{}.", words.replace('`', ""));
    sentence.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    sentence
}
