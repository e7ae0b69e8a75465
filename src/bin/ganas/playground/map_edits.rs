//! What the map's tools do to its file.

use bevy::math::{IVec2, Vec2};
use ganas::file::{FileEdit, reference};

use crate::games::{arena::ArenaMap, grid_game::Point};

/// For new bots, in turn.
const COLOURS: [[u8; 3]; 5] =
    [[160, 150, 255], [240, 200, 80], [90, 200, 220], [240, 140, 200], [200, 200, 200]];

/// Something that stands on the map.
#[derive(Clone, Copy, PartialEq)]
pub enum Thing {
    Player,
    Bot(usize),
    Medkit(usize),
    /// A bot, and a position in its patrol.
    PatrolPoint(usize, usize),
}

fn point_text([x, y]: Point) -> String {
    format!("({x}, {y})")
}

/// Everything, with only one bot's patrol points.
pub fn things(map: &ArenaMap, patrolling: Option<usize>) -> impl Iterator<Item = (Thing, Point)> {
    let bots = map.bots.iter().enumerate().map(|(index, role)| (Thing::Bot(index), role.at));
    let medkits = map.medkits.iter().enumerate().map(|(index, at)| (Thing::Medkit(index), *at));
    let patrol = patrolling.into_iter().flat_map(|bot| {
        map.bots[bot].patrol.iter().enumerate().map(move |(index, at)| (Thing::PatrolPoint(bot, index), *at))
    });
    bots.chain(map.player.map(|at| (Thing::Player, at))).chain(medkits).chain(patrol)
}

impl Thing {
    fn place(self) -> Vec<String> {
        let place = match self {
            Self::Player => "player".to_owned(),
            Self::Bot(index) => format!("bots {index} at"),
            Self::Medkit(index) => format!("medkits {index}"),
            Self::PatrolPoint(bot, index) => format!("bots {bot} patrol {index}"),
        };
        place.split(' ').map(str::to_owned).collect()
    }

    pub fn move_to(self, edit: &mut FileEdit, at: Point) -> Option<()> {
        edit.set(&self.place().iter().map(String::as_str).collect::<Vec<_>>(), &point_text(at))
    }

    pub fn remove(self, edit: &mut FileEdit, map: &ArenaMap) -> Option<()> {
        let Self::Bot(bot) = self else {
            return edit.remove(&self.place().iter().map(String::as_str).collect::<Vec<_>>());
        };
        let name = map.bots[bot].name.as_str();
        for (cue, _) in
            map.script.iter().enumerate().rev().filter(|(_, cue)| cue.act.bot_name() == Some(name))
        {
            edit.remove(&["script", &cue.to_string()])?;
        }
        if let Some(position) = map.contenders.iter().position(|contender| *contender == bot) {
            edit.remove(&["contenders", &position.to_string()])?;
        }
        if map.inspect.as_ref().is_some_and(|inspect| inspect.bot == name) {
            edit.remove(&["inspect"])?;
        }
        edit.remove(&["bots", &bot.to_string()])
    }
}

/// Along a line, so that a quick stroke leaves no gaps. A wall passes over what stands on the floor.
pub fn paint(edit: &mut FileEdit, map: &ArenaMap, [from, to]: [Vec2; 2], is_wall: bool) -> Option<()> {
    let mut rows: Vec<String> = edit.get(&["walls"])?.read().ok()?;
    let all = (0..map.bots.len()).flat_map(|bot| things(map, Some(bot)));
    let taken: Vec<IVec2> = all.map(|(_, at)| Vec2::from(at).floor().as_ivec2()).collect();
    let steps = (2.0 * from.distance(to)).ceil().max(1.0);
    for cell in (0..=steps as u32).map(|step| from.lerp(to, step as f32 / steps).floor().as_ivec2()) {
        let is_inside = cell.min_element() >= 0 && cell.x < map.grid.width() && cell.y < map.grid.height();
        let x = cell.x as usize;
        let y = cell.y as usize;
        let sign = if is_wall { "#" } else { "." };
        if is_inside && !taken.contains(&cell) && rows[y][x..=x] != *sign {
            rows[y].replace_range(x..=x, sign);
            edit.set(&["walls", &y.to_string()], &format!("{:?}", rows[y]))?;
        }
    }
    Some(())
}

/// With the brain of `model`. Gives its name.
pub fn add_bot(edit: &mut FileEdit, map: &ArenaMap, model: usize, at: Point) -> Option<String> {
    let name = (map.bots.len() + 1..)
        .map(|number| format!("bot_{number}"))
        .find(|name| map.bots.iter().all(|role| role.name != *name))?;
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
    fn a_stroke_of_wall_has_no_gaps_and_buries_nothing() {
        let map = edited("utility_simple", |edit, map| {
            paint(edit, map, [Vec2::new(-3.0, 8.5), Vec2::new(7.5, 8.5)], true)
        });
        assert_eq!(
            (0..9).map(|x| map.grid.is_floor([x, 8])).collect::<Vec<_>>(),
            [false, false, true, false, false, true, false, false, true]
        );
        assert!(map.file.source().text().contains("// What the player does"));
    }

    #[test]
    fn a_removed_bot_takes_every_mention_of_it_along() {
        for (name, bot, left) in [("utility_simple", 1, 1), ("utility_vs_tree", 1, 2)] {
            let map = edited(name, |edit, map| Thing::Bot(bot).remove(edit, map));
            assert!(map.bots.len() == left);
            assert!(map.inspect.is_none());
        }
    }
}
