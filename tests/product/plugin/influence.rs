//! Influence maps, from their sources to a bot's inputs.

use super::{
    places::{at, walled_game},
    *,
};

fn reader(map: &str) -> String {
    let input = |from: &str| format!(r#"{from:?}: (measure: Influence(map: "danger", from: {from}))"#);
    let inputs = ["All", "Allies", "Others"].map(input).join(", ");
    format!(
        r#"influence: {{"danger": ({map})}}, inputs: {{{inputs}}}, pick: First, nodes: [(id: "a", then: Action("A"))]"#
    )
}

const FALLING: &str = "radius: 8, shape: Linear(from: 1, to: 0)";

fn source(game: &mut Game, strength: f32, x: f32) -> Entity {
    game.world().spawn((Influence::new("danger", strength), at(x, 10.5))).id()
}

fn bot_at(game: &mut Game, map: &str, x: f32) -> Entity {
    let bot = game.bot(&reader(map), 0.0, 0.0);
    game.world().entity_mut(bot).insert(at(x, 10.5));
    bot
}

fn danger(game: &mut Game, bot: Entity) -> f32 {
    game.tick(1);
    game.input(bot, "All")[0]
}

#[test]
fn a_map_follows_its_sources_as_they_move_change_and_go() {
    let mut game = walled_game();
    let bot = bot_at(&mut game, FALLING, 2.5);
    let fire = source(&mut game, 2.0, 4.5);
    assert_eq!(danger(&mut game, bot), 1.5);
    *game.get(fire) = at(8.5, 10.5);
    assert_eq!(danger(&mut game, bot), 0.5);
    game.get::<Influence>(fire).set("danger", -4.0);
    assert_eq!(danger(&mut game, bot), -1.0);
    assert_eq!(
        game.world().resource::<InfluenceMaps>().value_at("danger", Vec3::new(8.5, 10.5, 0.0)),
        Some(-4.0)
    );
    game.world().despawn(fire);
    assert_eq!(danger(&mut game, bot), 0.0);
}

#[test]
fn a_bot_tells_allies_from_others_and_leaves_itself_out() {
    let mut game = walled_game();
    let bot = bot_at(&mut game, FALLING, 2.5);
    game.world().entity_mut(bot).insert((Group::new("red"), Influence::new("danger", 100.0)));
    for (strength, group) in [(1.0, Some("red")), (2.0, Some("blue")), (4.0, None)] {
        let source = source(&mut game, strength, 2.5);
        if let Some(group) = group {
            game.world().entity_mut(source).insert(Group::new(group));
        }
    }
    game.tick(1);
    assert_eq!(["All", "Allies", "Others"].map(|name| game.input(bot, name)[0]), [7.0, 1.0, 6.0]);
}

#[test]
fn walls_block_a_map_that_asks_for_it_and_a_snapshot_keeps_what_each_source_last_saw() {
    let mut game = walled_game();
    source(&mut game, 1.0, 8.5);
    let open = bot_at(&mut game, FALLING, 12.5);
    let blocked = bot_at(&mut game, &format!("{FALLING}, blocked: true"), 12.5);
    assert_eq!(danger(&mut game, open), 0.5);
    assert_eq!(danger(&mut game, blocked), 0.0);

    game.world().resource_mut::<GridTerrain>().grid_mut().set_floor([10, 10], true);
    let saved = game.snapshot();
    let next_second = |game: &mut Game| [(); 10].map(|()| danger(game, blocked));
    let first = next_second(&mut game);
    assert_eq!([first[0], first[9]], [0.0, 0.5]);
    game.restore(&saved);
    assert_eq!(next_second(&mut game), first);
}

#[test]
fn an_edit_to_the_falloff_stamps_the_map_anew() {
    let mut game = walled_game();
    source(&mut game, 1.0, 4.5);
    let level = |y: f32| format!("(shape: Keys([(x: 0, y: {y})]))");
    let bot = game.bot_with_files(
        &reader(r#"radius: 8, file: "falloff.curve.ron""#),
        &[("falloff.curve.ron", &level(0.5))],
    );
    game.world().entity_mut(bot).insert(at(2.5, 10.5));
    assert_eq!(danger(&mut game, bot), 0.5);

    game.write("falloff.curve.ron", &level(0.25));
    let here = Vec3::new(2.5, 10.5, 0.0);
    game.until(|game| game.app.world().resource::<InfluenceMaps>().value_at("danger", here) == Some(0.25));
}

#[test]
fn a_source_that_nearly_names_a_map_is_warned_of() {
    let mut game = walled_game();
    bot_at(&mut game, FALLING, 2.5);
    game.world().spawn(Influence::new("light", 1.0));
    game.tick(1);
    assert_eq!(game.problems(), "");
    game.world().spawn(Influence::new("dangr", 1.0));
    game.tick(1);
    assert!(game.problems().contains("did you mean \"danger\"?"), "{}", game.problems());
}
