//! The recipes of `docs/cookbook.md`, played with no window. `cargo run --example cookbook -- boss`
//!
//! Each recipe is a module. Its `plugin` is what a game supplies, and its `play` stands in for the player.

mod attackers;
mod boss;
mod companion;
mod cooldown;
mod cover;
mod cutscene;
mod difficulty;
mod dithering;
mod game;
mod health;
mod items;
mod layers;
mod log;
mod needs;
mod noise;
mod outnumbered;
mod steps;
mod target;
mod turns;
mod variety;

use std::{env, process::ExitCode};

use crate::game::Game;

struct Recipe {
    name: &'static str,
    title: &'static str,
    play: fn() -> Game,
}

const RECIPES: &[Recipe] = &[
    Recipe { name: "target", title: "Choose a target", play: target::play },
    Recipe { name: "cover", title: "Take cover", play: cover::play },
    Recipe { name: "cooldown", title: "Give an ability a cooldown", play: cooldown::play },
    Recipe { name: "layers", title: "Move and shoot at once", play: layers::play },
    Recipe { name: "outnumbered", title: "Flee when outnumbered", play: outnumbered::play },
    Recipe { name: "attackers", title: "Limit how many attack at once", play: attackers::play },
    Recipe { name: "boss", title: "A boss with phases", play: boss::play },
    Recipe { name: "noise", title: "Patrol, and investigate a noise", play: noise::play },
    Recipe { name: "companion", title: "A companion", play: companion::play },
    Recipe { name: "needs", title: "Needs that decay", play: needs::play },
    Recipe { name: "steps", title: "A task of several steps", play: steps::play },
    Recipe { name: "variety", title: "Add variety", play: variety::play },
    Recipe { name: "dithering", title: "Stop dithering", play: dithering::play },
    Recipe { name: "difficulty", title: "Difficulty levels", play: difficulty::play },
    Recipe { name: "items", title: "Items that bring their own options", play: items::play },
    Recipe { name: "cutscene", title: "Give orders in a cutscene", play: cutscene::play },
    Recipe { name: "turns", title: "A turn-based game", play: turns::play },
];

fn list_recipes() -> String {
    let mut list =
        String::from("Play a recipe with `cargo run --example cookbook -- NAME`. The names are:\n");
    for recipe in RECIPES {
        list += &format!("  {:12} {}\n", recipe.name, recipe.title);
    }
    list
}

fn main() -> ExitCode {
    let Some(name) = env::args().nth(1) else {
        print!("{}", list_recipes());
        return ExitCode::SUCCESS;
    };
    let Some(recipe) = RECIPES.iter().find(|recipe| recipe.name == name) else {
        eprint!("error: there is no recipe {name:?}\n{}", list_recipes());
        return ExitCode::from(2);
    };

    let game = (recipe.play)();
    print!("{}", game.log());
    ExitCode::SUCCESS
}

#[test]
fn the_cookbook_shows_what_each_recipe_prints() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/cookbook.md")).unwrap();
    let page = page.replace("\r\n", "\n");
    for recipe in RECIPES {
        let game = (recipe.play)();
        let block = format!("$ cargo run --example cookbook -- {}\n{}```", recipe.name, game.log());
        assert!(page.contains(&block), "docs/cookbook.md does not have:\n{block}");
    }
}
