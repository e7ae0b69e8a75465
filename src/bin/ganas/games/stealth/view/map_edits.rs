//! What the map's tools do to the lab's section.

use ganas::{file::FileEdit, nav::Grid};

use crate::games::{
    grid_game::{
        Point,
        map_edits::{ItemRole, MapItem, PlacingTool, point_text},
    },
    roster::view::SectionEditing,
    stealth::{LabConfig, PLAYER},
};

const ROLES: [&str; 2] = ["Soldier", "Scientist"];
const PATROL_POINT: &str = "Patrol point";
const BENCH: &str = "Bench";
const SAFE_PLACE: &str = "Safe place";
/// It comes before the kind of crate, in the title of a tool.
const CRATE: &str = "Crate: ";

impl LabConfig {
    fn add_person(&self, edit: &mut FileEdit, role: &str, at: Point) -> Option<String> {
        let is_free = |name: &String| self.people.iter().all(|member| member.name != *name);
        let name = (1..).map(|number| format!("{} {number}", role.to_lowercase())).find(is_free)?;
        let at = point_text(at);
        let record = format!("(name: {name:?}, role: {role}, at: {at}, dexterity: 0.5, intelligence: 0.5)");
        edit.push(&["stealth", "people"], &record)?;
        Some(name)
    }
}

impl SectionEditing for LabConfig {
    fn items(&self) -> Vec<MapItem> {
        let mut items = Vec::new();
        for (index, member) in self.people.iter().enumerate() {
            items.push(MapItem::bot(&format!("stealth.people.{index}"), &member.name, member.at));
            items.extend(MapItem::route(
                &format!("stealth.people.{index}.patrol"),
                &member.name,
                &member.patrol,
            ));
        }
        items.push(MapItem {
            role: ItemRole::Bot(PLAYER.to_owned()),
            ..MapItem::required("stealth.player", self.player)
        });
        items.push(MapItem::required("stealth.goal", self.goal));
        for (index, route) in self.routes.iter().enumerate() {
            items.extend(MapItem::route(&format!("stealth.routes.{index}"), PLAYER, route));
        }
        items.extend(MapItem::list("stealth.safe_places", &self.safe_places));
        items.extend(MapItem::list("stealth.benches", &self.benches));
        for (index, (_, at)) in self.crates.iter().enumerate() {
            let record = format!("stealth.crates.{index}");
            items.push(MapItem { record: Some(record.clone()), ..MapItem::new(format!("{record}.1"), *at) });
        }
        items
    }

    fn placing_tools(&self) -> Vec<PlacingTool> {
        let mut tools =
            Vec::from(ROLES.map(|role| PlacingTool::new(role, "Click to place one, of middling skill.")));
        tools.extend([
            PlacingTool::new(
                PATROL_POINT,
                "Click to add a point to the round of the selected soldier or scientist.",
            ),
            PlacingTool::new(BENCH, "Click to place a bench, at which scientists work."),
            PlacingTool::new(SAFE_PLACE, "Click to add a place to retreat to."),
        ]);
        for (kind, health) in &self.crate_kinds {
            let hint = format!("Click to place a crate that changes health by {health:+}.");
            tools.push(PlacingTool::new(&format!("{CRATE}{kind}"), &hint));
        }
        tools
    }

    fn place(
        &self,
        tool: &str,
        edit: &mut FileEdit,
        _: &Grid,
        selected: Option<&str>,
        at: Point,
    ) -> Option<String> {
        let point = point_text(at);
        match tool {
            _ if ROLES.contains(&tool) => return self.add_person(edit, tool, at),
            PATROL_POINT => {
                let member = self.people.iter().position(|member| Some(member.name.as_str()) == selected)?;
                edit.push(&["stealth", "people", &member.to_string(), "patrol"], &point)?;
            }
            BENCH => edit.push(&["stealth", "benches"], &point)?,
            SAFE_PLACE => edit.push(&["stealth", "safe_places"], &point)?,
            _ => edit.push(&["stealth", "crates"], &format!("({:?}, {point})", tool.strip_prefix(CRATE)?))?,
        }
        None
    }
}
