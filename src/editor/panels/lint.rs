//! The Lint tab: problems in the selected brain's files, and in the last minute of its bots' decisions.

use std::mem;

use bevy::prelude::World;
use bevy_egui::egui::{Frame, ScrollArea, Ui};

use super::view::{Playback, SideTab, View};
use crate::{
    brain::Brain,
    controller::lint,
    editor::{
        Editor,
        document::rewrite,
        widgets::{self, style},
    },
    file::Diagnostic,
    plugin::{BotDither, Track},
    text::{Language, t, tr},
};

const SECONDS_BETWEEN_CHECKS: f64 = 1.0;

const NOTHING_FOUND: &str = "Lint looks for nodes that can never win, tree branches that are never reached, \
    keys that no input can reach, unused inputs, and two nodes that keep taking turns.";

#[derive(Default)]
pub(crate) struct Findings {
    /// The brain that `in_files` is about.
    linted: Option<Brain>,
    in_files: Vec<Finding>,
    dithering: Vec<Finding>,
    /// When the last search for dithering ended.
    checked_at: f64,
    search: DitherSearch,
}

/// A search of the history. It reads one bot's decisions in each frame, since all of them would be a hitch.
#[derive(Default)]
struct DitherSearch {
    next_track: usize,
    found: Vec<BotDither>,
}

#[derive(Clone)]
struct Finding {
    diagnostic: Diagnostic,
    /// For dithering, the momentum that would stop it, if any would.
    momentum: Option<f32>,
}

impl Findings {
    pub fn count(&self) -> usize {
        self.in_files.len() + self.dithering.len()
    }

    /// Lints the brain if it has changed. A drag makes a new brain in every frame, so this waits for its end.
    pub fn refresh(
        &mut self,
        world: &World,
        playback: &Playback,
        view: Option<&View>,
        clock: f64,
        is_dragging: bool,
    ) {
        let Some(brain) = view.map(View::brain) else {
            *self = Self::default();
            return;
        };
        let is_new = !is_dragging && self.linted.as_ref().is_none_or(|linted| !linted.is_same_as(brain));
        if is_new {
            // A finding is English throughout, so the conditions that it quotes must be too.
            self.in_files = Language::English
                .speak(|| lint(brain))
                .iter()
                .map(|diagnostic| Finding { diagnostic: diagnostic.clone(), momentum: None })
                .collect();
            self.linted = Some(brain.clone());
        }
        let tracks = playback.history(world).map_or(&[][..], |history| &history.tracks);
        if is_new {
            self.search = DitherSearch::default();
            self.search_tracks(tracks, tracks.len(), brain, clock);
        } else if clock - self.checked_at > SECONDS_BETWEEN_CHECKS {
            self.search_tracks(tracks, 1, brain, clock);
        }
    }

    /// Searches the next `count` tracks for dithering, and shows what was found once there are no more.
    fn search_tracks(&mut self, tracks: &[Track], count: usize, brain: &Brain, clock: f64) {
        let uses_brain = |track: &&Track| {
            track.moments.back().is_some_and(|last| last.inspection.brain().is_same_as(brain))
        };
        let next = tracks.iter().skip(self.search.next_track).take(count);
        self.search.found.extend(next.filter(uses_brain).flat_map(Track::dithering));
        self.search.next_track += count;
        if self.search.next_track < tracks.len() {
            return;
        }
        self.dithering = BotDither::worst_of(mem::take(&mut self.search).found)
            .iter()
            .map(|BotDither { dither, bot }| Finding {
                diagnostic: dither.finding(bot),
                momentum: dither.momentum(),
            })
            .collect();
        self.checked_at = clock;
    }
}

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let findings = &editor.panels.findings;
    if findings.count() == 0 {
        ui.label(t("Nothing is amiss."));
        ui.weak(t(NOTHING_FOUND));
        return;
    }
    let all: Vec<Finding> = findings.dithering.iter().chain(&findings.in_files).cloned().collect();
    ScrollArea::vertical().id_salt("findings").auto_shrink(false).show(ui, |ui| {
        for finding in &all {
            let frame = Frame::new().fill(style::WELL).corner_radius(4).inner_margin(8);
            frame.show(ui, |ui| show_finding(ui, world, editor, view, finding));
        }
    });
}

fn show_finding(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View, finding: &Finding) {
    let diagnostic = &finding.diagnostic;
    ui.take_available_width();
    ui.label(as_sentence(diagnostic.message()));
    ui.weak(as_sentence(diagnostic.help().unwrap_or_default()));
    widgets::note(
        ui,
        &tr!("{file}, line {line}", file = diagnostic.file(), line = diagnostic.line().unwrap_or(1)),
    );

    let brain = view.brain();
    let Some(node) = diagnostic.node().and_then(|path| brain.node(path)) else { return };
    let can_edit = !view.decision.is_read_only;
    ui.horizontal(|ui| {
        if ui.button(t("Show the node")).clicked() {
            editor.selection.select_node(node.path());
            editor.selection.side_tab = if can_edit { SideTab::Build } else { SideTab::Why };
            editor.selection.wants_scroll = true;
        }
        if let Some(momentum) = finding.momentum
            && can_edit
            && ui.button(tr!("Set momentum to {momentum}", momentum)).clicked()
        {
            let owner = node.parent.map(|parent| &brain.nodes()[parent]);
            let changes = rewrite::scope_field(brain, owner, "momentum", &momentum.to_string());
            editor.document.try_apply(world, changes);
        }
    });
}

/// Gives a message a capital letter and a full stop, and removes its backticks.
fn as_sentence(message: &str) -> String {
    let mut sentence = format!("{}.", message.replace('`', ""));
    if let Some(first_letter) = sentence.get_mut(..1) {
        first_letter.make_ascii_uppercase();
    }
    sentence
}
