//! Passing the game's variables in, and being told when a name does not match.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};

use super::*;

fn input_value(game: &mut Game, bot: Entity, input: &str) -> f32 {
    let inspection = inspect(game.world(), bot).unwrap();
    inspection.inputs().column(input).unwrap()[0]
}

#[test]
fn closures_systems_and_reflected_fields_are_all_inputs() {
    #[derive(Resource)]
    struct Alarm(bool);
    let mut game = Game::new();
    game.app
        .insert_resource(Alarm(true))
        .register_type::<Dials>()
        .register_type::<Transform>()
        .add_input("two", |dials: &Dials, food: &Food| dials.a + food.0)
        .add_input("alarm", |alarm: Res<Alarm>| alarm.0)
        .add_input("others", |In(bot): In<Entity>, all: Query<Entity, With<Food>>| {
            all.iter().filter(|food| *food != bot).count()
        })
        .add_input("noted", |In(bot): In<Entity>, groups: Query<&Group>, boards: Res<GroupBlackboards>| {
            let group = groups.get(bot).ok()?;
            boards.get(group)?.number("flags")
        });
    let inputs = r#"inputs: {"two": (), "alarm": (), "others": (), "noted": (), "b": (field: "Dials.b"),
        "a": (), "height": (field: "Transform.translation.y")}"#;
    let bot = game.bot(&format!("{inputs}, {PAIR}"), 0.25, 0.75);
    game.world().entity_mut(bot).insert((Food(2.0), Group::new("blue"), Transform::from_xyz(0.0, 7.0, 0.0)));
    game.world().spawn_batch([Food(0.0), Food(0.0)]);
    game.world().resource_mut::<GroupBlackboards>().get_mut(&Group::new("blue")).set("flags", 3.0);
    game.tick(1);
    let values =
        ["two", "alarm", "others", "noted", "b", "height"].map(|input| input_value(&mut game, bot, input));
    assert_eq!(values, [2.25, 1.0, 2.0, 3.0, 0.75, 7.0]);
}

#[test]
fn an_input_is_computed_only_for_bots_that_decide_and_name_it() {
    let mut game = Game::new();
    let calls = Arc::new(AtomicU32::new(0));
    let counter = calls.clone();
    game.app.add_input("costly", move |_: &Dials| counter.fetch_add(1, Ordering::Relaxed));
    game.bot(PAIR, 1.0, 0.0);
    let slow = game.bot(
        r#"inputs: {"costly": ()}, nodes: [(id: "a", score: Constant(1), then: Action("A"))]"#,
        0.0,
        0.0,
    );
    game.get::<Bot>(slow).set_cadence(Cadence::Every(Duration::from_secs(100_000)));
    game.tick(20);
    assert_eq!(calls.load(Ordering::Relaxed), 1);
}

#[test]
fn a_missing_component_is_nan_and_one_warning_names_the_input_and_the_bot() {
    let mut game = Game::new();
    let scope = PAIR.replace("<b>", "Constant(0.1)");
    let bot = game.bot(&scope, 1.0, 0.0);
    game.world().entity_mut(bot).remove::<Dials>().insert(Name::new("Ada"));
    assert_eq!(game.tick(10), "+B");
    assert_eq!(game.problems().matches("warning: the input \"a\" is NaN for the bot \"Ada\"").count(), 1);
}

#[test]
fn a_personality_shifts_one_bot_and_a_misspelt_one_is_warned_of() {
    let mut game = Game::new();
    let brain = game.brain(PAIR);
    let bots = [("a", 0.0), ("b", 0.3), ("bb", 0.3)]
        .map(|(node, modifier)| game.spawn(Bot::new(brain.clone()).with_modifier(node, modifier), 0.6, 0.4));
    game.tick(1);
    assert_eq!(bots.map(|bot| game.node(bot)), ["a", "b", "a"]);
    assert!(game.problems().contains("did you mean \"b\"?"));
}

#[test]
fn a_name_that_the_game_lacks_is_an_error_that_lists_what_it_has() {
    let node = |fields: &str| format!(r#"nodes: [(id: "n", score: Constant(1), {fields})]"#);
    let input = |declaration: &str| format!("inputs: {{{declaration}}}, {}", node(r#"then: Action("A")"#));
    for (scope, message) in [
        (input(r#""wroth": ()"#), r#"the game has "a", "b", "far", "worth"; did you mean "worth"?"#),
        (input(r#""far": ()"#), "no `of` says of which set"),
        (input(r#""x": (field: "Dails.a")"#), r#"did you mean "Dials"?"#),
        (input(r#""x": (field: "Dials.c")"#), r#"it has "a", "b""#),
        (input(r#""x": (field: "Dials")"#), "not a number"),
        (node(r#"then: Action("wnader")"#), r#"did you mean "wander"?"#),
        (node(r#"for_each: "drink", then: Action("A")"#), r#"the game has "food""#),
        (
            node(r#"then: Action("A"), with: {"powder": 1}"#),
            r#"it takes "power", "ticks"; did you mean "power"?"#,
        ),
        (node(r#"then: Action("A"), with: {"power": "lots"}"#), "expected a number"),
        (node(r#"then: Action("A"), with: {"ticks": -1}"#), r#""ticks" takes a whole number from 0 up"#),
        (node(r#"then: Action("wander"), with: {"speed": -2}"#), r#""speed" takes a number from 0 up"#),
        (node(r#"then: Action("wander"), with: {"radius": -0.1}"#), r#""radius" is out of range"#),
        (node(r#"then: Action("wander"), with: {"place": (0, 0, 0)}"#), r#"no parameter "place""#),
    ] {
        let mut game = Game::new();
        game.app.register_type::<Dials>().add_input("far", target_distance);
        let bot = game.bot(&scope, 0.0, 0.0);
        assert_eq!(game.tick(2), "");
        assert_eq!(game.node(bot), "idle");
        assert!(game.problems().contains(message), "{}", game.problems());
        assert!(game.problems().contains("1.brain.ron:1:"), "{}", game.problems());
    }
}

#[test]
fn a_point_that_moves_under_a_stable_key_does_not_restart_its_action() {
    let mut game = Game::new();
    game.app.add_target_finder("spots", |In(bot): In<Entity>, dials: Query<&Dials>| {
        let dials = dials.get(bot).ok()?;
        Some(Target::Point { key: 7, at: Vec3::X * dials.a })
    });
    let bot = game.bot(
        r#"nodes: [(id: "go", for_each: "spots", score: Constant(1), then: Action("A"))]"#,
        1.0,
        0.0,
    );
    game.tick(1);
    game.set(bot, 5.0, 0.0);
    assert_eq!(game.tick(1), "");
    assert_eq!(game.get::<Run<A>>(bot).target(), Some(Target::Point { key: 7, at: Vec3::X * 5.0 }));
}
