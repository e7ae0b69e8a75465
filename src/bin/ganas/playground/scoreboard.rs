//! The running score, beside a map that has contenders.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{Color32, Grid, Label, RichText, UiBuilder},
};
use ganas::prelude::{Brains, Editor};

use super::{camera::Camera, canvas, free_ui, verdict::Verdict};
use crate::games::{
    arena::{ArenaLog, ArenaRun},
    grid_game::BotStats,
};

pub fn width(stage: &ArenaRun) -> f32 {
    match stage.map.contenders.len() {
        0 => 0.0,
        count => 72.0 + 54.0 * count.clamp(2, 5) as f32,
    }
}

pub fn show(
    mut contexts: EguiContexts,
    (editor, camera): (Res<Editor>, Res<Camera>),
    (stage, journal): (Res<ArenaRun>, Res<ArenaLog>),
    (tallies, brains, mut verdict): (Query<&BotStats>, Res<Brains>, ResMut<Verdict>),
) {
    let Some(mut ui) =
        free_ui(&mut contexts, &editor, "scoreboard").filter(|_| !stage.map.contenders.is_empty())
    else {
        return;
    };
    let area =
        camera.area().with_min_x(camera.area().right()).with_max_x(camera.area().right() + width(&stage));
    ui.painter().rect_filled(area, 0, canvas::OUTSIDE);
    let mut ui = ui.new_child(UiBuilder::new().max_rect(area.shrink(10.0)));
    ui.set_clip_rect(area);
    ui.style_mut().interaction.selectable_labels = false;
    ui.label(RichText::new(format!("After {:.0} s", stage.clock.elapsed_secs())).size(16.0));
    let contenders = stage
        .map
        .contenders
        .iter()
        .filter_map(|index| Some((&stage.map.bots[*index], tallies.get(*stage.bots.get(*index)?).ok()?)));
    Grid::new("scores").min_col_width(46.0).spacing([8.0, 6.0]).show(&mut ui, |ui| {
        ui.label("");
        for (role, _) in contenders.clone() {
            let [red, green, blue] = role.colour;
            ui.add(
                Label::new(RichText::new(&role.name).color(Color32::from_rgb(red, green, blue))).truncate(),
            );
        }
        for (line, title) in ["medkits", "damage", "deaths", "switches"].into_iter().enumerate() {
            ui.end_row();
            ui.label(RichText::new(title).color(canvas::FAINT));
            for (role, tally) in contenders.clone() {
                let counts = journal.counts.get(&role.name).copied().unwrap_or_default();
                ui.label(
                    [counts.medkits, counts.damage as u32, counts.deaths, tally.switches][line].to_string(),
                );
            }
        }
    });
    ui.add_space(8.0);
    ui.label(RichText::new("One run is mostly luck. For a verdict:").color(canvas::FAINT));
    verdict.show(
        &mut ui,
        camera.area().union(area).with_max_y(area.bottom() - 70.0),
        &stage,
        &brains,
        &editor,
    );
}
