//! Places that a brain lays on a grid, and the measures that score them.

use super::*;

/// A floor of 20 by 20 m, with a wall along x = 10 from y = 5 to y = 15.
pub fn walled_game() -> Game {
    let mut game = Game::new();
    let grid = Grid::from_fn(20, 20, |x, y| x != 10 || !(5..15).contains(&y));
    game.world().insert_resource(GridTerrain::on_xy(grid));
    game
}

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

const HIDER: &str = r#"
    places: {"spots": Grid(radius: 9, spacing: 1, reserved: true)},
    inputs: {
        "seen": (of: "spots", measure: Visible(from: Each("food"))),
        "walk": (of: "spots", measure: PathLength, range: (30, 0)),
    },
    nodes: [(id: "hide", for_each: "spots", when: Equals("seen", 0),
             score: Curve(input: "walk", shape: Linear()), then: Action("move_to"), with: {"within": 0.1})]"#;

fn walker(game: &mut Game, scope: &str, x: f32, y: f32) -> Entity {
    let brain = game.brain(scope);
    game.world().spawn((Bot::new(brain), at(x, y), Mover::new(4.0), GridWalker::default())).id()
}

#[test]
fn bots_find_cover_behind_a_wall_with_no_rust_and_do_not_share_it() {
    let mut game = walled_game();
    let threat = Vec3::new(3.5, 10.0, 0.0);
    game.world().spawn((Food(0.0), Transform::from_translation(threat)));
    let bots = [(); 2].map(|()| walker(&mut game, HIDER, 8.5, 14.5));
    game.tick(60);

    let places = bots.map(|bot| game.get::<Transform>(bot).translation);
    for place in places {
        assert!(!game.world().resource::<GridTerrain>().is_visible(threat, place), "{place}");
    }
    assert!(places[0].distance(places[1]) > 0.7);
    assert_eq!(game.problems(), "");
}

#[test]
fn each_measure_gives_its_value_at_the_bot() {
    let mut game = walled_game();
    game.world().spawn_batch([(Food(0.0), at(12.5, 10.5)), (Food(0.0), at(2.5, 10.5))]);
    let scope = r#"inputs: {
        "distance": (measure: Distance(to: Each("food"))),
        "walk": (measure: PathLength(to: Nearest("food"))),
        "seen": (measure: Visible(from: Each("food"))),
        "near_food": (measure: Crowding(radius: 5, of: Each("food"))),
        "near_bots": (measure: Crowding(radius: 2)),
        "to_nothing": (measure: Distance(to: Fact("unknown"))),
    }, pick: First, nodes: [(id: "a", then: Action("A"))]"#;
    let [bot, ..] = [8.5, 7.5, 5.5].map(|x| walker(&mut game, scope, x, 10.5));
    game.tick(1);
    let names = ["distance", "seen", "near_food", "near_bots", "to_nothing"];
    assert_eq!(names.map(|name| game.input(bot, name)[0]), [4.0, 0.5, 1.0, 1.0, f32::INFINITY]);
    // The way leads round the upper end of the wall: 10 straight steps and 2 diagonal ones.
    assert!((game.input(bot, "walk")[0] - 12.83).abs() < 0.01);
}

#[test]
fn a_place_keeps_its_key_and_stays_on_offer_while_the_bot_heads_for_it() {
    let mut game = walled_game();
    let scope = r#"inputs: {}, places: {"ring": Ring(radius: 4)},
        nodes: [(id: "go", for_each: "ring", score: Constant(1), then: Action("A"))]"#;
    let bot = walker(&mut game, scope, 4.5, 4.5);
    game.tick(1);
    let place = game.get::<Bot>(bot).target();
    *game.get(bot) = at(6.2, 5.1);
    assert_eq!(game.tick(3), "");
    assert_eq!(game.get::<Bot>(bot).target(), place);
}

#[test]
fn places_lie_around_the_target_of_another_layer_and_never_in_a_wall() {
    let mut game = walled_game();
    game.world().spawn((Food(0.0), at(10.5, 10.5)));
    let scope = r#"places: {"flanks": Ring(around: Target, radius: 3, points: 4, spacing: 1)},
        inputs: {"gap": (of: "flanks", measure: Distance(to: Target))},
        nodes: [(id: "flank", for_each: "flanks", score: Constant(1), then: Action("A")),
                (id: "aim", layer: true, for_each: "food", then: Action("B"))]"#;
    let bot = walker(&mut game, scope, 1.5, 1.5);
    assert_eq!(game.tick(2), "+B +A");
    assert_eq!(game.input(bot, "gap"), [3.0, 3.0]);
}

#[test]
fn a_missing_terrain_or_set_is_named_with_its_cure() {
    let mut game = Game::with_plugins(|app| _ = app.add_plugins(GanasPlugin::default()));
    game.bot(&HIDER.replace("move_to", "A"), 0.0, 0.0);
    game.tick(1);
    assert!(game.problems().contains("add `SpatialPlugin::<T>::default()`"), "{}", game.problems());

    let mut game = walled_game();
    game.bot(&HIDER.replace("\"food\"", "\"fod\""), 0.0, 0.0);
    game.tick(1);
    assert!(game.problems().contains("did you mean \"food\"?"), "{}", game.problems());
}
