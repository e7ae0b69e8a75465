//! Bots and things that are children of other entities, or not level with each other.

use super::{walking::*, *};

const GO: &str =
    r#"nodes: [(id: "go", for_each: "food", score: <worth>, cooldown: 99, then: Action("move_to"))]"#;
const WAIT: &str = r#"nodes: [(id: "wait", score: <a>, then: Action("wait"))]"#;

fn sees(game: &mut Game, bot: Entity, thing: Entity) -> bool {
    game.get::<Memory>(bot).of(thing).is_some_and(Recollection::is_seen)
}

/// A bot at x = 105 in the world, whose parent is at x = 100 and whose eyes are its child.
fn bot_on_a_platform(game: &mut Game) -> (Entity, Entity) {
    let platform = game.spawn_at((), 100.0, 0.0);
    let bot = game.bot(WAIT, 1.0, 0.0);
    let eyes = children![Sight::new(10.0, 90.0)];
    game.world().entity_mut(bot).insert((
        Transform::from_xyz(5.0, 1.5, 0.0),
        Facing(Dir3::X),
        ChildOf(platform),
        eyes,
    ));
    (bot, platform)
}

#[test]
fn a_child_sees_from_where_it_is_in_the_world() {
    let mut game = open_grid_game(130, 3);
    let (bot, platform) = bot_on_a_platform(&mut game);
    let ahead = game.spawn_at(Noticeable::new("wolf"), 112.0, 1.5);
    let far_behind = game.spawn_at(Noticeable::new("wolf"), 8.0, 1.5);
    let carried = game.spawn_at((Noticeable::new("wolf"), ChildOf(platform)), 9.0, 1.5);
    game.tick(2);
    assert!(sees(&mut game, bot, ahead));
    assert!(sees(&mut game, bot, carried));
    assert!(!sees(&mut game, bot, far_behind));
    assert_eq!(game.get::<Memory>(bot).of(carried).unwrap().position().x, 109.0);
}

#[test]
fn a_parent_that_moves_in_the_fixed_step_counts_in_that_step() {
    let mut game = open_grid_game(130, 3);
    let (bot, platform) = bot_on_a_platform(&mut game);
    let wolf = game.spawn_at(Noticeable::new("wolf"), 8.0, 1.5);
    game.tick(2);
    game.app.add_systems(FixedPreUpdate, move |mut transforms: Query<&mut Transform>| {
        transforms.get_mut(platform).unwrap().translation.x = 0.0;
    });
    game.tick(1);
    assert!(sees(&mut game, bot, wolf));
}

#[test]
fn a_child_walks_to_the_target_that_is_nearest_in_the_world() {
    let mut game = open_grid_game(130, 3);
    game.app.add_input("distance", target_distance);
    let scope = r#"inputs: {"distance": (of: "food", range: (0, 200))}, nodes: [(id: "go", for_each: "food",
        score: Curve(input: "distance", shape: Linear(from: 1, to: 0)), cooldown: 99, then: Action("move_to"))]"#;
    let platform = game.spawn_at((), 100.0, 0.0);
    let bot = game.walker(scope, 5.0, 1.5);
    game.world().entity_mut(bot).insert(ChildOf(platform));
    game.spawn_at(Food(1.0), 6.0, 1.5);
    game.spawn_at(Food(1.0), 112.0, 1.5);
    game.tick(50);
    assert!(game.position(bot).abs_diff_eq(Vec2::new(11.6, 1.5), 0.15), "{}", game.position(bot));
    assert_eq!(game.node(bot), "idle");
}

/// Sends a bot to a point, and returns how the node ended.
fn outcome_of_walk(mut game: Game, from: Vec3, to: Vec3, walker: impl Bundle) -> Option<Outcome> {
    let bot = game.bot(GO, 1.0, 0.0);
    game.world().entity_mut(bot).insert((Transform::from_translation(from), walker));
    game.world().spawn((Food(1.0), Transform::from_translation(to)));
    let (sender, outcomes) = std::sync::mpsc::channel();
    game.app.add_observer(move |ended: On<NodeEnded>| sender.send(ended.outcome).unwrap());
    game.tick(60);
    outcomes.try_recv().ok().flatten()
}

#[test]
fn a_sprite_arrives_at_a_target_with_another_z() {
    let outcome = outcome_of_walk(
        open_grid_game(9, 3),
        Vec3::new(1.5, 1.5, 10.0),
        Vec3::new(7.5, 1.5, 2.0),
        GridWalker::default(),
    );
    assert_eq!(outcome, Some(Outcome::Success));
}

/// A terrain that says nothing of how its ground lies.
#[derive(Resource)]
struct OpenField;

impl Terrain for OpenField {
    fn is_visible(&self, _: Vec3, _: Vec3) -> bool {
        true
    }

    fn point_away(&self, _: Vec3, _: Vec3, _: f32) -> Option<Vec3> {
        None
    }

    fn point_near(&self, _: Vec3, _: f32, _: u64) -> Option<Vec3> {
        None
    }
}

#[test]
fn a_capsule_that_the_game_moves_arrives_at_a_point_on_the_ground() {
    let slide = |mut movers: Query<(&Mover, &mut Transform)>| {
        for (mover, mut transform) in &mut movers {
            let goal = mover.destination().unwrap_or(transform.translation).with_y(transform.translation.y);
            transform.translation = transform.translation.move_towards(goal, 0.2);
        }
    };
    let game = Game::with_plugins(|app| {
        app.add_plugins((GanasPlugin::default(), StockPlugin::<Res<OpenField>>::default()))
            .insert_resource(OpenField)
            .add_systems(FixedUpdate, slide.in_set(GanasSystems::Move));
    });
    let outcome = outcome_of_walk(game, Vec3::new(0.0, 0.9, 0.0), Vec3::new(5.0, 0.0, 3.0), Mover::default());
    assert_eq!(outcome, Some(Outcome::Success));
}

#[test]
fn an_attack_goes_round_a_wall_and_never_hits_through_it() {
    let mut game = grid_game(&[".#.", ".#.", ".#.", "..."]);
    let scope = r#"nodes: [(id: "hit", for_each: "food", score: <worth>, then: Action("attack"), with: {"reach": 2.5})]"#;
    let bot = game.walker(scope, 0.5, 0.5);
    game.spawn_at(Food(1.0), 2.5, 0.5);
    game.app.add_observer(|_: On<Hit>, mut log: ResMut<Log>| log.0.push("hit"));
    assert_eq!(game.tick(12), "");
    assert!(game.tick(40).starts_with("hit"));
    assert!(game.position(bot).x > 1.9, "{}", game.position(bot));
}
