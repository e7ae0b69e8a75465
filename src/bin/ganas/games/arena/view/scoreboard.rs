//! The running score, beside a map that has contenders.

use bevy::prelude::*;
use bevy_egui::egui::{Grid, Label, RichText, Ui};

use crate::{
    games::{
        arena::{ArenaLog, ArenaMap, ArenaRun, BotSpec, CombatStats},
        grid_game::BotStats,
    },
    playground::{
        Screen,
        canvas::{FAINT, rgb},
    },
};

/// One contender's column.
struct Score<'a> {
    spec: &'a BotSpec,
    combat: CombatStats,
    switches: u32,
}

pub fn width(map: &ArenaMap) -> f32 {
    match map.contenders.len() {
        0 => 0.0,
        count => 72.0 + 54.0 * count.clamp(2, 5) as f32,
    }
}

pub fn show(mut screen: Screen, run: Res<ArenaRun>, log: Res<ArenaLog>, stats: Query<&BotStats>) {
    if run.map.contenders.is_empty() {
        return;
    }
    let Some(mut ui) = screen.side_panel() else { return };
    let score_of = |index: &usize| {
        let spec = &run.map.bots[*index];
        let switches = stats.get(*run.bots.get(*index)?).ok()?.switches;
        Some(Score { spec, combat: log.counts.get(&spec.name).copied().unwrap_or_default(), switches })
    };
    let scores: Vec<Score> = run.map.contenders.iter().filter_map(score_of).collect();

    ui.label(RichText::new(format!("After {:.0} s", run.clock.elapsed_secs())).size(16.0));
    Grid::new("scores").min_col_width(46.0).spacing([8.0, 6.0]).show(&mut ui, |ui| {
        ui.label("");
        for score in &scores {
            ui.add(Label::new(RichText::new(&score.spec.name).color(rgb(score.spec.colour))).truncate());
        }
        ui.end_row();
        row(ui, "medkits", &scores, |score| score.combat.medkits);
        row(ui, "damage", &scores, |score| score.combat.damage as u32);
        row(ui, "deaths", &scores, |score| score.combat.deaths);
        row(ui, "switches", &scores, |score| score.switches);
    });
    ui.add_space(8.0);
    ui.label(RichText::new("One run is mostly luck. For a verdict, click Compare, above.").color(FAINT));
}

fn row(ui: &mut Ui, title: &str, scores: &[Score], read: fn(&Score) -> u32) {
    ui.label(RichText::new(title).color(FAINT));
    for score in scores {
        ui.label(read(score).to_string());
    }
    ui.end_row();
}
