//! Starting and stopping actions.

use super::*;

const EAT: &str = r#"nodes: [(id: "eat", for_each: "food", score: <worth>, then: Action("A"))]"#;

fn target(game: &mut Game, bot: Entity) -> Option<Entity> {
    game.get::<Run<A>>(bot).target()?.entity()
}

#[test]
fn a_better_target_stops_the_action_and_starts_it_afresh() {
    let mut game = Game::new();
    let bot = game.bot(EAT, 0.0, 0.0);
    let first = game.world().spawn(Food(0.4)).id();
    assert_eq!(game.tick(3), "+A");
    assert_eq!(target(&mut game, bot), Some(first));
    let second = game.world().spawn(Food(0.9)).id();
    assert_eq!(game.tick(1), "-A +A");
    assert_eq!(target(&mut game, bot), Some(second));
    assert_eq!(game.get::<A>(bot).ticks, 1);
}

#[test]
fn a_target_that_despawns_stops_the_action_and_wakes_the_bot() {
    let mut game = Game::new();
    let bot = game.bot(EAT, 0.0, 0.0);
    game.get::<Bot>(bot).set_cadence(Cadence::Every(Duration::from_secs(1000)));
    let best = game.world().spawn(Food(0.9)).id();
    let other = game.world().spawn(Food(0.4)).id();
    game.tick(2);
    game.world().despawn(best);
    assert_eq!(game.tick(1), "-A +A");
    assert_eq!(target(&mut game, bot), Some(other));
}

#[test]
fn an_uninterruptible_action_ends_before_an_outer_scope_switches() {
    let mut game = Game::new();
    let scope = PAIR
        .replace(r#"Action("A")"#, r#"Scope(nodes: [(id: "jump", score: Constant(1), then: Action("A"))])"#);
    let bot = game.bot(&scope, 1.0, 0.0);
    game.tick(1);
    game.get::<Run<A>>(bot).uninterruptible_for(0.5);
    game.set(bot, 0.0, 1.0);
    assert_eq!(game.tick(4), "");
    assert_eq!(game.tick(1), "-A +B");
}

#[test]
fn a_bot_that_despawns_stops_once_and_leaves_nothing_behind() {
    let mut game = Game::new();
    let before = game.world().entities().count_spawned();
    let bot = game.bot(PAIR, 1.0, 0.0);
    game.tick(2);
    game.world().despawn(bot);
    assert_eq!(game.tick(3), "-A");
    assert_eq!(game.problems(), "");
    assert_eq!(game.world().entities().count_spawned(), before);
}

#[test]
fn removing_bot_stops_once_and_leaves_the_entity_clean() {
    let mut game = Game::new();
    let bot = game.bot(PAIR, 1.0, 0.0);
    game.tick(2);
    game.world().entity_mut(bot).remove::<Bot>();
    assert_eq!(game.tick(3), "-A");
    assert_eq!(game.world().entity(bot).archetype().component_count(), 1);
}

#[test]
fn b_runs_though_it_was_chosen_before_a_ever_ran() {
    let mut game = Game::new();
    let switch = |mut bots: Query<&mut Dials, With<A>>| {
        for mut dials in &mut bots {
            *dials = Dials { a: 0.0, b: 1.0 };
        }
    };
    game.app.add_systems(FixedUpdate, switch.after(GanasSystems::Decide).before(GanasSystems::Act));
    let bot = game.bot(PAIR, 1.0, 0.0);
    assert_eq!(game.tick(5), "+A -A +B");
    assert!(game.world().entity(bot).contains::<Run<B>>());
}

#[test]
fn an_action_that_swaps_its_own_brain_stops_once_even_if_uninterruptible() {
    let mut game = Game::new();
    let other = game.brain(r#"nodes: [(id: "new", score: Constant(1), then: Action("B"))]"#);
    game.act(move |mut bots: Query<(&mut Bot, &mut Run<A>)>| {
        for (mut bot, mut run) in &mut bots {
            run.uninterruptible_for(9.0);
            bot.set_brain(other.clone());
        }
    });
    let bot = game.bot(PAIR, 1.0, 0.0);
    assert_eq!(game.tick(4), "+A -A +B");
    assert_eq!(game.node(bot), "new");
}

#[test]
fn bots_that_share_a_brain_or_are_clones_share_no_run_state() {
    let mut game = Game::new();
    let brain = game.brain(&format!("momentum: 0.5, {PAIR}"));
    let first = game.spawn(Bot::new(brain.clone()), 1.0, 0.0);
    let second = game.spawn(Bot::new(brain), 0.0, 1.0);
    game.tick(1);
    game.set(first, 0.4, 0.5);
    let clone = game.world().entity_mut(first).clone_and_spawn();
    game.tick(1);
    assert_eq!([first, second, clone].map(|bot| game.node(bot)), ["a", "b", "b"]);
    assert!(game.world().entity(first).contains::<A>());
    assert!(!game.world().entity(clone).contains::<A>());
}

#[test]
fn an_action_that_ends_at_once_starts_once_a_decision() {
    #[derive(Reflect, Default)]
    struct Shout {
        word: String,
    }
    let mut game = Game::new();
    game.app.add_instant_action("shout", |In(call): In<Call<Shout>>, mut log: ResMut<Log>| {
        log.0.push(call.parameters.word.leak());
        true
    });
    let bot =
        game.bot(r#"nodes: [(id: "s", score: <a>, then: Action("shout"), with: {"word": "hey"})]"#, 1.0, 0.0);
    assert_eq!(game.tick(3), "hey hey hey");
    assert_eq!(game.node(bot), "s");
}

#[test]
fn a_finished_action_starts_again_and_later_winners_run_too() {
    let mut game = Game::new();
    let bot = game.bot(PAIR, 1.0, 0.5);
    game.get::<Bot>(bot).set_cadence(Cadence::Every(Duration::from_secs(1000)));
    game.tick(2);
    game.get::<Run<A>>(bot).succeed();
    assert_eq!(game.tick(1), "-A +A");
    game.get::<Run<A>>(bot).fail();
    assert_eq!(game.tick(1), "-A +B");
}

#[test]
fn a_late_result_from_an_earlier_run_is_ignored() {
    let mut game = Game::new();
    let bot = game.bot(PAIR, 1.0, 0.5);
    game.tick(1);
    let ticket = game.get::<Run<A>>(bot).ticket();
    ticket.finish(Outcome::Success).apply(game.world());
    assert_eq!(game.tick(1), "-A +A");
    ticket.finish(Outcome::Failure).apply(game.world());
    assert_eq!(game.tick(2), "");
}

#[test]
fn when_every_value_is_zero_the_action_stops_and_the_bot_is_idle() {
    let mut game = Game::new();
    let bot = game.bot(PAIR, 1.0, 0.0);
    game.tick(1);
    game.set(bot, 0.0, 0.0);
    assert_eq!(game.tick(2), "-A");
    assert_eq!(game.node(bot), "idle");
}

#[test]
fn hovering_values_cause_no_switch_and_the_bot_acts_in_every_tick() {
    let mut game = Game::new();
    let bot = game.bot(&format!("momentum: 0.05, {PAIR}"), 0.5, 0.49);
    game.tick(1);
    for tick in 0..50 {
        game.set(bot, 0.5, if tick % 2 == 0 { 0.51 } else { 0.49 });
        assert_eq!(game.tick(1), "");
    }
    assert_eq!(game.get::<A>(bot).ticks, 51);
}

#[test]
fn a_stop_observer_may_despawn_the_bot_during_a_switch() {
    let mut game = Game::new();
    game.app.add_observer(|stop: On<Remove, A>, mut commands: Commands| {
        commands.entity(stop.entity).try_despawn()
    });
    let bot = game.bot(PAIR, 1.0, 0.0);
    game.tick(1);
    game.set(bot, 0.0, 1.0);
    assert_eq!(game.tick(2), "-A");
    assert!(game.world().get_entity(bot).is_err());
}

#[test]
fn all_stops_come_before_all_starts() {
    let mut game = Game::new();
    let first = game.bot(PAIR, 1.0, 0.0);
    let second = game.bot(PAIR, 1.0, 0.0);
    game.tick(1);
    game.set(first, 0.0, 1.0);
    game.set(second, 0.0, 1.0);
    assert_eq!(game.tick(1), "-A -A +B +B");
}

#[test]
fn frames_with_no_fixed_step_or_with_two_lose_and_double_nothing() {
    let mut game = Game::new();
    let bot = game.bot(PAIR, 1.0, 0.0);
    let frame = |game: &mut Game, steps: u32| {
        game.app.insert_resource(TimeUpdateStrategy::ManualDuration(STEP * steps));
        game.tick(1)
    };
    assert_eq!(frame(&mut game, 0), "");
    assert_eq!(frame(&mut game, 2), "+A");

    game.get::<Run<A>>(bot).succeed();
    assert_eq!(frame(&mut game, 0), "");
    assert_eq!(frame(&mut game, 0), "");
    assert_eq!(frame(&mut game, 2), "-A +A");

    game.set(bot, 0.0, 1.0);
    assert_eq!(frame(&mut game, 0), "");
    assert_eq!(frame(&mut game, 2), "-A +B");
    assert_eq!(frame(&mut game, 1), "");
}

#[test]
fn bots_on_an_interval_are_staggered_and_each_decides_once_in_it() {
    let mut game = Game::new();
    let bot = Bot::new(game.brain(PAIR)).with_cadence(Cadence::Every(Duration::from_secs(1)));
    let bots: Vec<Entity> = (0..200).map(|_| game.spawn(bot.clone(), 1.0, 0.0)).collect();
    assert_eq!(game.tick(1).matches("+A").count(), 200);
    game.tick(14);
    for bot in bots {
        game.set(bot, 0.0, 1.0);
    }
    let switches: Vec<usize> = (0..10).map(|_| game.tick(1).matches("+B").count()).collect();
    assert_eq!(switches.iter().sum::<usize>(), 200);
    assert!(switches.iter().all(|count| (5..40).contains(count)), "{switches:?}");
}

#[test]
fn a_bot_on_change_decides_when_an_input_changes_or_a_retry_delay_ends() {
    let mut game = Game::new();
    let bot = game.bot(PAIR, 0.0, 0.5);
    game.get::<Bot>(bot).set_cadence(Cadence::OnChange);
    assert_eq!(game.tick(5), "+B");
    game.set(bot, 1.0, 0.5);
    assert_eq!(game.tick(1), "-B +A");
    game.get::<Run<A>>(bot).fail();
    assert_eq!(game.tick(10), "-A +B");
    assert_eq!(game.tick(1), "-B +A");
}
