//! Usable objects, and learning from them.

use super::{
    walking::{grid_game, open_grid_game},
    *,
};

const SIT: &str = r#"nodes: [
    (id: "sit", score: <a>, then: Action("use"), with: {"kind": "chair", "seconds": 3}),
    (id: "other", score: <b>, then: Action("B")),
]"#;

fn users(game: &mut Game, object: Entity) -> usize {
    game.get::<Usable>(object).users().len()
}

#[test]
fn an_object_takes_no_more_than_its_capacity_and_everyone_gets_a_turn() {
    let mut game = open_grid_game(9, 9);
    let chair = game.spawn_at(Usable::new("chair").with_capacity(2), 4.0, 4.0);
    game.spawn_at(Usable::new("table"), 1.0, 1.0);
    game.app.add_observer(|used: On<Used>, mut dials: Query<&mut Dials>| {
        dials.get_mut(used.user).unwrap().a = 0.0
    });
    let bots = [1.0, 2.0, 3.0, 4.0, 5.0].map(|x| game.walker(SIT, x, 1.0));
    let mut most_users = 0;
    for _ in 0..250 {
        game.tick(1);
        most_users = most_users.max(users(&mut game, chair));
    }
    assert_eq!(most_users, 2);
    assert_eq!(users(&mut game, chair), 0);
    for bot in bots {
        assert_eq!(game.get::<Dials>(bot).a, 0.0);
    }
}

#[test]
fn a_place_is_released_however_the_use_stops() {
    let endings: [fn(&mut Game, Entity, Entity); 6] = [
        |game, bot, _| game.set(bot, 0.5, 1.0),
        |game, bot, _| _ = game.world().despawn(bot),
        |game, bot, _| _ = game.world().entity_mut(bot).remove::<Bot>(),
        |game, _, chair| game.get::<Usable>(chair).set_in_order(false),
        |game, _, chair| _ = game.world().entity_mut(chair).insert(bevy::ecs::entity_disabling::Disabled),
        |game, bot, _| {
            let brain = game.brain(PAIR);
            game.get::<Bot>(bot).set_brain(brain);
        },
    ];
    for end in endings {
        // After 3 ticks the bot has reserved the chair, and after 25 it is using it.
        for ticks in [3, 25] {
            let mut game = open_grid_game(9, 9);
            let chair = game.spawn_at(Usable::new("chair"), 4.0, 1.0);
            let bot = game.walker(SIT, 1.0, 1.0);
            game.tick(ticks);
            assert_eq!(users(&mut game, chair), 1);
            assert_eq!(game.get::<UseObject>(bot).in_use().is_some(), ticks > 3);

            end(&mut game, bot, chair);
            game.tick(3);
            assert_eq!(users(&mut game, chair), 0);
        }
    }
}

#[test]
fn an_object_that_is_the_target_is_used_whatever_the_room() {
    let mut game = open_grid_game(9, 9);
    let near = game.spawn_at(Usable::new("chair"), 2.0, 1.0);
    let scored = game.spawn_at((Usable::new("chair"), Food(1.0)), 7.0, 1.0);
    let scope = r#"nodes: [(id: "sit", for_each: "food", score: <worth>, then: Action("use"), with: {"room": "hall"})]"#;
    game.walker(scope, 1.0, 1.0);
    game.tick(3);
    assert_eq!(users(&mut game, near), 0);
    assert_eq!(users(&mut game, scored), 1);
}

#[test]
fn a_bot_that_asks_for_a_room_is_given_a_free_object_in_it_that_it_can_reach() {
    let mut game = grid_game(&["..#.......", "###.......", ".........."]);
    let room = game.spawn_at(Food(1.0), 8.0, 1.0);
    let outside = game.spawn_at(Usable::new("chair"), 3.5, 1.5);
    let [walled_in, near, far] =
        [1.5, 7.5, 9.5].map(|x| game.spawn_at(Usable::new("chair").in_room(room), x, 0.5));
    let scope = r#"nodes: [(id: "sit", for_each: "food", score: <worth>, then: Action("use"), with: {"seconds": 99})]"#;
    for expected in [[0, 0, 1, 0], [0, 0, 1, 1], [0, 0, 1, 1]] {
        game.walker(scope, 3.5, 0.5);
        game.tick(3);
        assert_eq!([outside, walled_in, near, far].map(|chair| users(&mut game, chair)), expected);
    }
    game.world().despawn(near);
    game.tick(30);
    assert_eq!(users(&mut game, far), 1);
}

#[test]
fn a_bot_learns_from_its_own_use_and_from_what_it_sees_and_can_unlearn() {
    let mut game = grid_game(&["....#..", "....#.."]);
    let [user, watcher, behind_a_wall, turned_away] = [2.5, 0.5, 5.5, 3.5].map(|x| {
        let facing = Facing(if x > 5.0 { Dir3::NEG_X } else { Dir3::X });
        game.spawn_at((Experience::learning_at(0.5), Sight::new(9.0, 90.0), facing), x, 0.5)
    });
    let mut estimates_after = |worth: f32| {
        game.world().resource_mut::<Lessons>().teach(user, "berry", worth);
        game.tick(1);
        [user, watcher, behind_a_wall, turned_away].map(|bot| game.get::<Experience>(bot).estimate("berry"))
    };
    assert_eq!(estimates_after(-1.0), [-0.5, -0.25, 0.0, 0.0]);
    assert_eq!(estimates_after(f32::NAN), [-0.5, -0.25, 0.0, 0.0]);
    assert_eq!(estimates_after(1.0), [0.25, 0.0625, 0.0, 0.0]);
}
