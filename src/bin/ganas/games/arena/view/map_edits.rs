//! What the map's tools do to an arena's file.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use ganas::{
    file::{Diagnostics, FileEdit, Source, reference},
    nav::Grid,
};

use super::map_file;
use crate::{
    games::{
        arena::{ArenaMap, ArenaRun},
        grid_game::{
            Point,
            map_edits::{EditableMap, MapItem, PlacingTool, point_text},
        },
    },
    playground::canvas::rgb,
};

/// The colours that new bots get, in turn.
const COLOURS: [[u8; 3]; 5] =
    [[160, 150, 255], [240, 200, 80], [90, 200, 220], [240, 140, 200], [200, 200, 200]];

const BOT: &str = "Bot";
const MEDKIT: &str = "Medkit";

pub fn running_map(world: &World) -> Option<Box<dyn EditableMap>> {
    let map = &world.resource::<ArenaRun>().map;
    map.is_editable().then(|| Box::new(map.clone()) as _)
}

impl ArenaMap {
    fn position_of_bot(&self, name: &str) -> Option<usize> {
        self.bots.iter().position(|spec| spec.name == name)
    }

    /// Adds a bot with the brain of the bot `model`, and returns its name.
    fn add_bot(&self, edit: &mut FileEdit, model: usize, at: Point) -> Option<String> {
        let is_free = |name: &String| self.position_of_bot(name).is_none();
        let name = (self.bots.len() + 1..).map(|number| format!("bot_{number}")).find(is_free)?;
        let brain = reference(edit.before().path(), &self.bots[model].brain);
        let [red, green, blue] = COLOURS[self.bots.len() % COLOURS.len()];
        let fields = [
            format!("name: {name:?}"),
            format!("brain: {brain:?}"),
            format!("colour: ({red}, {green}, {blue})"),
            format!("at: {}", point_text(at)),
        ];
        edit.push(&["bots"], &format!("(\n    {},\n)", fields.join(",\n    ")))?;
        Some(name)
    }
}

impl EditableMap for ArenaMap {
    fn file(&self) -> &Source {
        self.file.source()
    }

    fn grid(&self) -> &Grid {
        &self.grid
    }

    fn check(&self, world: &World, file: &Source) -> Result<(), Diagnostics> {
        map_file::read(world, &self.name, file).map(drop)
    }

    fn items(&self) -> Vec<MapItem> {
        let bots = || self.bots.iter().enumerate();
        let mut items: Vec<MapItem> =
            bots().map(|(index, bot)| MapItem::bot(&format!("bots.{index}"), &bot.name, bot.at)).collect();
        items.extend(self.player.map(|at| MapItem::required("player", at)));
        items.extend(MapItem::list("medkits", &self.medkits));
        for (index, bot) in bots() {
            items.extend(MapItem::route(&format!("bots.{index}.patrol"), &bot.name, &bot.patrol));
        }
        items
    }

    fn placing_tools(&self) -> Vec<PlacingTool> {
        vec![
            PlacingTool::new(
                BOT,
                "Click to place a bot with the selected one's brain. Change that under Build.",
            ),
            PlacingTool::new(MEDKIT, "Click to place a medkit."),
            PlacingTool::new("Patrol point", "Click to add a point to the selected bot's round."),
        ]
    }

    fn place(&self, tool: &str, edit: &mut FileEdit, selected: Option<&str>, at: Point) -> Option<String> {
        let selected = selected.and_then(|name| self.position_of_bot(name));
        match tool {
            BOT => return self.add_bot(edit, selected.unwrap_or(0), at),
            MEDKIT => edit.push(&["medkits"], &point_text(at))?,
            _ => edit.push(&["bots", &selected?.to_string(), "patrol"], &point_text(at))?,
        }
        None
    }

    fn remove_mentions(&self, edit: &mut FileEdit, bot: &str) -> Option<()> {
        // Cues are removed from the last, so that the earlier ones keep their indices.
        for (index, cue) in self.script.iter().enumerate().rev() {
            if cue.act.bot_name() == Some(bot) {
                edit.remove(&["script", &index.to_string()])?;
            }
        }
        if let Some(index) = self.contenders.iter().position(|contender| self.bots[*contender].name == bot) {
            edit.remove(&["contenders", &index.to_string()])?;
        }
        if self.inspect.as_ref().is_some_and(|selection| selection.bot == bot) {
            edit.remove(&["inspect"])?;
        }
        Some(())
    }

    fn colour_of(&self, bot: &str) -> Option<Color32> {
        Some(rgb(self.bots[self.position_of_bot(bot)?].colour))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::grid_game::map_edits::paint;

    fn edited(name: &str, change: impl FnOnce(&mut FileEdit, &ArenaMap) -> Option<()>) -> ArenaMap {
        let map = ArenaMap::open(name).unwrap();
        let mut edit = FileEdit::new(map.file.source()).unwrap();
        change(&mut edit, &map).unwrap();
        ArenaMap::read(name, edit.after(), crate::files::exists).unwrap()
    }

    #[test]
    fn a_stroke_of_wall_has_no_gaps_and_covers_no_item() {
        let from = Vec2::new(-3.0, 8.5);
        let to = Vec2::new(7.5, 8.5);
        let map = edited("utility_simple", |edit, map| paint(edit, map, from, to, true));

        let floor: Vec<i32> = (0..9).filter(|x| map.grid.is_floor([*x, 8])).collect();
        assert_eq!(floor, [2, 5, 8]);
        assert!(map.file.source().text().contains("// What the player does"));
    }

    #[test]
    fn a_removed_bot_takes_every_mention_of_it_along() {
        for (name, bots_left) in [("utility_simple", 1), ("utility_vs_tree", 2)] {
            let map = edited(name, |edit, map| map.items()[1].remove(edit, map));
            assert_eq!(map.bots.len(), bots_left);
            assert!(map.inspect.is_none());
        }
    }
}
