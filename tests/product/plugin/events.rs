//! The events that say when nodes and actions start and end.

use super::*;

#[derive(Resource, Default)]
struct Heard(Vec<String>);

impl Game {
    fn listen(&mut self) {
        self.app
            .init_resource::<Heard>()
            .add_observer(|event: On<NodeStarted>, mut heard: ResMut<Heard>| {
                heard.0.push(format!("enter {}", event.node))
            })
            .add_observer(|event: On<NodeEnded>, mut heard: ResMut<Heard>| {
                heard.0.push(format!("leave {} {:?}", event.node, event.outcome));
            })
            .add_observer(|event: On<ActionStarted>, mut heard: ResMut<Heard>| {
                heard.0.push(format!("start {}", event.action))
            })
            .add_observer(|event: On<ActionEnded>, mut heard: ResMut<Heard>| {
                heard.0.push(format!("end {} {:?}", event.action, event.outcome));
            });
    }

    fn heard_in(&mut self, ticks: u32) -> Vec<String> {
        self.tick(ticks);
        std::mem::take(&mut self.world().resource_mut::<Heard>().0)
    }
}

const NESTED: &str = r#"nodes: [
    (id: "s", score: <a>, then: Scope(nodes: [(id: "eat", for_each: "food", score: <worth>, then: Action("A"))])),
    (id: "b", score: <b>, then: Action("B"))]"#;

#[test]
fn the_end_of_an_action_names_the_bot_the_node_the_target_and_the_outcome() {
    let mut game = Game::new();
    let (sender, ends) = std::sync::mpsc::channel();
    game.app.add_observer(move |ended: On<ActionEnded>| sender.send(ended.clone()).unwrap());
    let food = game.world().spawn(Food(1.0)).id();
    let bot = game.bot(NESTED, 1.0, 0.5);
    game.tick(2);
    game.get::<Run<A>>(bot).fail();
    game.tick(1);
    assert_eq!(game.node(bot), "b");

    let ended = ends.try_recv().unwrap();
    assert_eq!(ended.entity, bot);
    assert_eq!(ended.action, "A");
    assert_eq!(ended.node, "s/eat");
    assert_eq!(ended.target, Some(food.into()));
    assert_eq!(ended.outcome, Some(Outcome::Failure));
    assert!(ends.try_recv().is_err());
}

#[test]
fn events_nest_and_every_start_has_one_end() {
    let mut game = Game::new();
    game.listen();
    game.world().spawn(Food(1.0));
    let bot = game.bot(NESTED, 1.0, 0.5);
    assert_eq!(game.heard_in(3), ["enter s", "enter s/eat", "start A"]);
    game.get::<Run<A>>(bot).succeed();
    assert_eq!(
        game.heard_in(3),
        ["end A Some(Success)", "leave s/eat Some(Success)", "enter s/eat", "start A"]
    );
    game.set(bot, 0.0, 0.5);
    assert_eq!(game.heard_in(3), ["end A None", "leave s/eat None", "leave s None", "enter b", "start B"]);
    game.world().despawn(bot);
    assert_eq!(game.heard_in(3), ["end B None", "leave b None"]);
}

#[test]
fn the_actions_of_a_tree_have_events_too() {
    let mut game = Game::new();
    game.listen();
    game.app.add_instant_action("shout", |_: In<Call>| true);
    let tree = r#"(root: Sequence([Action("shout"), Action("A"), Action("B")]))"#;
    let tree = game.world().add_asset(BrainFile::from_text("steps.tree.ron", tree));
    let bot = game.spawn(Bot::new(tree), 0.0, 0.0);
    assert_eq!(game.heard_in(2)[1..], ["start shout", "end shout Some(Success)", "start A"]);
    game.get::<Run<A>>(bot).succeed();
    assert_eq!(game.heard_in(2), ["end A Some(Success)", "start B"]);
}
