//! What the map's tools do to its file.

use bevy::math::{IVec2, Vec2};
use ganas::file::{FileEdit, reference};

use crate::games::{arena::ArenaMap, grid_game::Point};

/// The colours that new bots get, in turn.
const COLOURS: [[u8; 3]; 5] =
    [[160, 150, 255], [240, 200, 80], [90, 200, 220], [240, 140, 200], [200, 200, 200]];

/// Something that stands on the map, by its index in the map's lists.
#[derive(Clone, Copy, PartialEq)]
pub enum MapItem {
    Player,
    Bot(usize),
    Medkit(usize),
    PatrolPoint { bot: usize, index: usize },
}

fn point_text([x, y]: Point) -> String {
    format!("({x}, {y})")
}

/// Every item with its position, but of the patrol points only those of one bot.
pub fn items(map: &ArenaMap, patrolling: Option<usize>) -> Vec<(MapItem, Point)> {
    let mut items = Vec::new();
    items.extend(map.bots.iter().enumerate().map(|(index, spec)| (MapItem::Bot(index), spec.at)));
    items.extend(map.player.map(|at| (MapItem::Player, at)));
    items.extend(map.medkits.iter().enumerate().map(|(index, at)| (MapItem::Medkit(index), *at)));
    if let Some(bot) = patrolling {
        let points = map.bots[bot].patrol.iter().enumerate();
        items.extend(points.map(|(index, at)| (MapItem::PatrolPoint { bot, index }, *at)));
    }
    items
}

impl MapItem {
    /// Calls `change` with the path of fields at which the item's position is written.
    fn at_position(self, change: impl FnOnce(&[&str]) -> Option<()>) -> Option<()> {
        match self {
            Self::Player => change(&["player"]),
            Self::Bot(index) => change(&["bots", &index.to_string(), "at"]),
            Self::Medkit(index) => change(&["medkits", &index.to_string()]),
            Self::PatrolPoint { bot, index } => {
                change(&["bots", &bot.to_string(), "patrol", &index.to_string()])
            }
        }
    }

    pub fn move_to(self, edit: &mut FileEdit, at: Point) -> Option<()> {
        self.at_position(|path| edit.set(path, &point_text(at)))
    }

    pub fn remove(self, edit: &mut FileEdit, map: &ArenaMap) -> Option<()> {
        match self {
            Self::Bot(bot) => remove_bot(edit, map, bot),
            _ => self.at_position(|path| edit.remove(path)),
        }
    }
}

/// Removes a bot, and every mention of it.
fn remove_bot(edit: &mut FileEdit, map: &ArenaMap, bot: usize) -> Option<()> {
    let name = map.bots[bot].name.as_str();
    // Cues are removed from the last, so that the earlier ones keep their indices.
    for (index, cue) in map.script.iter().enumerate().rev() {
        if cue.act.bot_name() == Some(name) {
            edit.remove(&["script", &index.to_string()])?;
        }
    }
    if let Some(index) = map.contenders.iter().position(|contender| *contender == bot) {
        edit.remove(&["contenders", &index.to_string()])?;
    }
    if map.inspect.as_ref().is_some_and(|selection| selection.bot == name) {
        edit.remove(&["inspect"])?;
    }
    edit.remove(&["bots", &bot.to_string()])
}

/// Paints walls or floor along a line, so that a quick stroke leaves no gaps. Cells that hold an item are skipped.
pub fn paint(edit: &mut FileEdit, map: &ArenaMap, from: Vec2, to: Vec2, is_wall: bool) -> Option<()> {
    let mut rows: Vec<String> = edit.get(&["walls"])?.read().ok()?;
    let all_items = (0..map.bots.len()).flat_map(|bot| items(map, Some(bot)));
    let occupied: Vec<IVec2> = all_items.map(|(_, at)| Vec2::from(at).floor().as_ivec2()).collect();
    let symbol = if is_wall { "#" } else { "." };

    let steps = (2.0 * from.distance(to)).ceil().max(1.0);
    for step in 0..=steps as u32 {
        let cell = from.lerp(to, step as f32 / steps).floor().as_ivec2();
        let is_inside = cell.min_element() >= 0 && cell.x < map.grid.width() && cell.y < map.grid.height();
        if !is_inside || occupied.contains(&cell) {
            continue;
        }
        let x = cell.x as usize;
        let row = &mut rows[cell.y as usize];
        if row[x..=x] != *symbol {
            row.replace_range(x..=x, symbol);
            edit.set(&["walls", &cell.y.to_string()], &format!("{row:?}"))?;
        }
    }
    Some(())
}

/// Adds a bot with the brain of the bot `model`, and returns its name.
pub fn add_bot(edit: &mut FileEdit, map: &ArenaMap, model: usize, at: Point) -> Option<String> {
    let is_free = |name: &String| map.bots.iter().all(|spec| spec.name != *name);
    let name = (map.bots.len() + 1..).map(|number| format!("bot_{number}")).find(is_free)?;
    let brain = reference(edit.before().path(), &map.bots[model].brain);
    let [red, green, blue] = COLOURS[map.bots.len() % COLOURS.len()];
    let fields = [
        format!("name: {name:?}"),
        format!("brain: {brain:?}"),
        format!("colour: ({red}, {green}, {blue})"),
        format!("at: {}", point_text(at)),
    ];
    edit.push(&["bots"], &format!("(\n    {},\n)", fields.join(",\n    ")))?;
    Some(name)
}

pub fn add_medkit(edit: &mut FileEdit, at: Point) -> Option<()> {
    edit.push(&["medkits"], &point_text(at))
}

pub fn add_patrol_point(edit: &mut FileEdit, bot: usize, at: Point) -> Option<()> {
    edit.push(&["bots", &bot.to_string(), "patrol"], &point_text(at))
}

#[cfg(test)]
mod tests {
    use super::*;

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
            let map = edited(name, |edit, map| MapItem::Bot(1).remove(edit, map));
            assert_eq!(map.bots.len(), bots_left);
            assert!(map.inspect.is_none());
        }
    }
}
