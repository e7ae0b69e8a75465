//! Senses and stock actions on a grid.

use super::*;

const GO: &str =
    r#"nodes: [(id: "go", for_each: "food", score: <worth>, cooldown: 99, then: Action("move_to"))]"#;
const FLEE: &str = r#"nodes: [(id: "flee", score: <a>, cooldown: 99, then: Action("run_away"), with: {"from": "wolf", "distance": 8, "speed": 4})]"#;

/// Makes a game on a grid, in which `.` is floor and `#` is wall.
pub fn grid_game(rows: &[&str]) -> Game {
    let mut game = Game::new();
    let grid = Grid::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| {
        rows[y as usize].as_bytes()[x as usize] == b'.'
    });
    game.app.insert_resource(GridTerrain::on_xy(grid));
    game
}

/// Makes a game on a grid with no walls.
pub fn open_grid_game(width: usize, height: usize) -> Game {
    grid_game(&vec![".".repeat(width).as_str(); height])
}

impl Game {
    pub fn walker(&mut self, scope: &str, x: f32, y: f32) -> Entity {
        let bot = self.bot(scope, 1.0, 0.0);
        self.world().entity_mut(bot).insert((Transform::from_xyz(x, y, 0.0), GridWalker::default())).id()
    }

    pub fn spawn_at(&mut self, bundle: impl Bundle, x: f32, y: f32) -> Entity {
        self.world().spawn((bundle, Transform::from_xyz(x, y, 0.0))).id()
    }

    pub fn position(&self, entity: Entity) -> Vec2 {
        self.app.world().get::<Transform>(entity).unwrap().translation.xy()
    }

    /// Runs some ticks, and returns the bot's position after each.
    fn follow(&mut self, bot: Entity, ticks: u32) -> Vec<Vec2> {
        let mut positions = Vec::new();
        for _ in 0..ticks {
            self.tick(1);
            positions.push(self.position(bot));
        }
        positions
    }

    /// Spawns a bot that walks from one point to another.
    fn walker_between(&mut self, from: [f32; 2], to: [f32; 2]) -> Entity {
        let scope =
            r#"nodes: [(id: "go", score: <a>, cooldown: 99, then: Action("move_to"), with: {"to": "goal"})]"#;
        let bot = self.walker(scope, from[0], from[1]);
        let mut blackboard = Blackboard::default();
        blackboard.set("goal", Vec2::from(to).extend(0.0));
        self.world().entity_mut(bot).insert(blackboard).id()
    }
}

#[test]
fn with_a_clear_line_the_bot_walks_straight() {
    let mut game = open_grid_game(20, 10);
    let start = Vec2::new(1.2, 1.7);
    let goal = Vec2::new(17.9, 8.1);
    let bot = game.walker_between(start.into(), goal.into());
    let walk = game.follow(bot, 95);
    let direction = (goal - start).normalize();
    for position in walk {
        let distance_from_line = (position - start).perp_dot(direction).abs();
        assert!(distance_from_line < 1e-3);
    }
    assert!(game.position(bot).distance(goal) <= 0.5);
}

#[test]
fn when_the_best_target_cannot_be_reached_the_second_best_is_tried() {
    let mut game = grid_game(&["......#.", "......#."]);
    let bot = game.walker(&GO.replace("cooldown: 99", "retry: 99"), 4.5, 0.5);
    game.spawn_at(Food(0.9), 7.5, 0.5);
    let second = game.spawn_at(Food(0.4), 0.5, 1.5);
    game.tick(30);
    assert!(game.position(bot).distance(game.position(second)) <= 0.5);
}

#[test]
fn a_bot_plans_again_when_its_path_is_blocked() {
    let mut game = grid_game(&[".......", "..###..", "..###..", "..###..", "..###..", "......."]);
    let bot = game.walker_between([0.5, 1.5], [6.5, 1.5]);
    game.tick(5);
    game.world().resource_mut::<GridTerrain>().grid_mut().set_floor([3, 0], false);
    assert!(game.follow(bot, 90).iter().any(|position| position.y > 5.0));
    assert!(game.position(bot).distance(Vec2::new(6.5, 1.5)) <= 0.5);
}

#[test]
fn bots_that_meet_head_on_step_round_each_other() {
    let mut game = open_grid_game(12, 5);
    let east = game.walker_between([1.5, 2.5], [10.5, 2.5]);
    let west = game.walker_between([10.5, 2.5], [1.5, 2.5]);
    for _ in 0..60 {
        game.tick(1);
        assert!(game.position(east).distance(game.position(west)) > 0.6);
    }
    assert!(game.position(east).x > 9.9);
    assert!(game.position(west).x < 2.1);
}

#[test]
fn bots_get_past_each_other_in_a_corridor_one_cell_wide() {
    let mut game = open_grid_game(12, 1);
    let east = game.walker_between([1.5, 0.5], [10.5, 0.5]);
    let west = game.walker_between([10.5, 0.5], [1.5, 0.5]);
    game.tick(90);
    assert!(game.position(east).x > 9.9);
    assert!(game.position(west).x < 2.1);
}

#[test]
fn bots_spawned_on_one_spot_do_not_stay_stacked() {
    let mut game = open_grid_game(9, 9);
    let bots: Vec<Entity> = (0..8).map(|_| game.walker(PAIR, 4.5, 4.5)).collect();
    game.tick(30);
    for (index, bot) in bots.iter().enumerate() {
        assert!(bots[..index].iter().all(|other| game.position(*bot).distance(game.position(*other)) > 0.6));
    }
}

#[test]
fn a_bot_flees_out_of_the_room_and_not_into_its_corner() {
    let mut game =
        grid_game(&["......#.........", "......#.........", "......#.........", "................"]);
    let bot = game.walker(FLEE, 1.5, 1.5);
    let wolf = game.spawn_at(Noticeable::new("wolf"), 3.5, 0.5);
    game.world().entity_mut(bot).insert(Sight::new(20.0, 360.0));
    game.tick(50);
    assert!(game.position(bot).distance(game.position(wolf)) >= 8.0, "{}", game.position(bot));
}

#[test]
fn a_bot_that_turns_its_back_goes_on_fleeing_until_it_is_safe() {
    let mut game = open_grid_game(30, 3);
    game.app.add_input("aware", |memory: &Memory| memory.awareness("wolf"));
    let gated = FLEE
        .replace("score: <a>", r#"score: Constant(1), when: Above("aware", 0.9), keep: Above("aware", 0.1)"#);
    let bot = game.walker(&format!(r#"inputs: {{"aware": ()}}, {gated}"#), 20.5, 1.5);
    let wolf = game.spawn_at(Noticeable::new("wolf"), 22.5, 1.5);
    game.world().entity_mut(bot).insert(Sight::new(10.0, 90.0));
    game.tick(10);
    assert_eq!(game.node(bot), "flee");
    assert!(game.get::<Memory>(bot).awareness("wolf") < 0.9);
    game.tick(20);
    assert_eq!(game.node(bot), "idle");
    assert!(game.position(bot).distance(game.position(wolf)) >= 8.0);
}

#[test]
fn sight_needs_range_cone_and_no_wall() {
    let mut game = grid_game(&["..........", ".....#....", ".........."]);
    let watcher = game.spawn_at((Sight::new(5.0, 90.0), Facing(Dir3::X)), 2.5, 1.5);
    for (kind, [x, y]) in [
        ("plain", [4.5, 0.5]),
        ("far", [9.5, 0.1]),
        ("aside", [3.0, 2.9]),
        ("behind", [0.5, 1.5]),
        ("hidden", [6.5, 1.5]),
    ] {
        game.spawn_at(Noticeable::new(kind), x, y);
    }
    game.tick(1);

    let memory = game.get::<Memory>(watcher);
    assert!(memory.sees("plain"));
    for kind in ["far", "aside", "behind", "hidden"] {
        assert!(!memory.sees(kind), "{kind}");
    }
}

#[test]
fn a_noise_is_heard_through_walls_and_fades_where_it_was_made() {
    let mut game = grid_game(&["..#......."]);
    let [near, far] =
        [0.5, 9.5].map(|x| game.spawn_at((Hearing::new(2.0), Memory::fading_over(2.0)), x, 0.5));
    let wolf = game.spawn_at(Noticeable::new("wolf"), 8.5, 0.5);
    let howled_at = Vec3::new(3.5, 0.5, 0.0);
    game.world().resource_mut::<Noises>().make(Noise::new(wolf, howled_at, 2.0));
    game.tick(11);
    let heard = game.get::<Memory>(near).recall("wolf").next().unwrap().clone();
    assert_eq!(heard.position(), howled_at);
    assert_eq!(heard.strength(), 0.5);
    assert_eq!(heard.entity(), wolf);
    assert_eq!(game.get::<Memory>(far).awareness("wolf"), 0.0);
    game.tick(10);
    assert_eq!(game.get::<Memory>(near).recall("wolf").count(), 0);
}

#[test]
fn an_attack_closes_in_and_then_hits() {
    let mut game = open_grid_game(10, 1);
    game.app.add_observer(|hit: On<Hit>, mut food: Query<&mut Food>| {
        food.get_mut(hit.entity).unwrap().0 -= hit.damage
    });
    let bot = game.walker(&GO.replace(r#""move_to")"#, r#""attack"), with: {"damage": 0.25}"#), 0.5, 0.5);
    let victim = game.spawn_at(Food(1.0), 6.0, 0.5);
    game.tick(22);
    assert_eq!(game.get::<Food>(victim).0, 1.0);
    game.tick(10);
    assert_eq!(game.get::<Food>(victim).0, 0.75);
    assert!(game.position(bot).x >= 4.5);
}

#[test]
fn a_patrol_skips_what_it_cannot_reach_and_halts_when_it_is_stopped() {
    let mut game = grid_game(&["......#."]);
    let bot = game.walker(&PAIR.replace("\"A\"", "\"patrol\""), 2.5, 0.5);
    let route = [5.5, 7.5, 0.5].map(|x| Vec3::new(x, 0.5, 0.0));
    game.world().entity_mut(bot).insert(PatrolRoute::new(route));
    let walk = game.follow(bot, 45);
    assert!(walk[..20].iter().any(|position| position.x >= 5.0));
    assert!(walk[20..].iter().any(|position| position.x <= 1.0));
    game.set(bot, 0.0, 1.0);
    assert!(game.follow(bot, 5).iter().all(|position| *position == walk[44]));
}

#[test]
fn a_bot_with_no_route_waits_and_tries_again_and_a_despawned_one_stops_waiting() {
    let mut game = grid_game(&["...#...", "...#...", "...#..."]);
    let scope = r#"nodes: [(id: "go", for_each: "food", score: <worth>, then: Action("move_to"))]"#;
    let bot = game.walker(scope, 0.5, 0.5);
    game.spawn_at(Food(1.0), 6.5, 0.5);
    assert!(game.follow(bot, 35).iter().all(|position| *position == Vec2::splat(0.5)));
    game.world().resource_mut::<GridTerrain>().grid_mut().set_floor([3, 2], true);
    game.tick(60);
    assert!(game.position(bot).x > 5.9);

    game.world().resource_mut::<PathRequests>().set_budget(0);
    let other = game.walker(scope, 0.5, 0.5);
    game.tick(3);
    assert_eq!(game.world().resource::<PathRequests>().waiting(), 1);
    game.world().despawn(other);
    assert_eq!(game.world().resource::<PathRequests>().waiting(), 0);
}
