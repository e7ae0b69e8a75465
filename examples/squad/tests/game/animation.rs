//! Actions that play a clip and wait for its end.

use super::*;

struct Performer {
    game: TestGame,
    player: Entity,
    idle: AnimationNodeIndex,
    wave: AnimationNodeIndex,
}

impl Performer {
    /// A bot with a clip `wave` of two seconds, whose player is its child.
    fn doing(action: &str, fields: &str) -> Self {
        let mut game = TestGame::new(|app| {
            app.add_plugins((AnimationPlugin, GridPlugin::default(), GanasAnimationPlugin::default()))
                .insert_resource(GridTerrain::on_xz(Grid::from_fn(9, 9, |_, _| true)));
        });
        let mut clip = AnimationClip::default();
        clip.set_duration(2.0);
        let clip = game.world().add_asset(clip);
        let (graph, nodes) = AnimationGraph::from_clips([clip.clone(), clip]);
        let graph = AnimationGraphHandle(game.world().add_asset(graph));

        game.spawn_at(Vec3::ONE, (Goal, Usable::new("lever")));
        let clips = BotAnimations::default().with("idle", nodes[0]).with("wave", nodes[1]);
        let bot = game.bot_that_does(action, fields);
        let bot = game.spawn_at(Vec3::ONE, (bot, clips));
        let player = game.world().spawn((AnimationPlayer::default(), graph, ChildOf(bot))).id();
        Self { game, player, idle: nodes[0], wave: nodes[1] }
    }

    fn playing(&mut self) -> Vec<AnimationNodeIndex> {
        let player = self.game.world().get::<AnimationPlayer>(self.player).unwrap();
        player.playing_animations().map(|(node, _)| *node).collect()
    }
}

#[test]
fn an_action_plays_its_clip_and_ends_with_it() {
    let actions = [
        ("animate", r#"with: {"clip": "wave"}"#),
        ("attack", r#"for_each: "goals", with: {"animation": "wave"}"#),
        ("use", r#"for_each: "goals", with: {"animation": "wave"}"#),
    ];
    for (action, fields) in actions {
        let mut performer = Performer::doing(action, fields);
        performer.game.play(1.9);
        assert_eq!(performer.playing(), [performer.wave], "{action}");
        assert_eq!(performer.game.outcomes(), [], "{action}");
        performer.game.play(0.5);
        assert_eq!(performer.game.outcomes(), [Some(Outcome::Success)], "{action}");
        assert_eq!(performer.playing(), [performer.idle], "{action}");
    }
}

#[test]
fn a_clip_that_repeats_never_ends_its_action() {
    let mut performer = Performer::doing("animate", r#"with: {"clip": "wave", "repeat": true}"#);
    performer.game.play(9.0);
    assert_eq!(performer.game.outcomes(), []);
    assert_eq!(performer.playing(), [performer.wave]);
}

#[test]
fn a_clip_that_the_bot_lacks_is_named_in_a_warning() {
    let mut performer = Performer::doing("animate", r#"with: {"clip": "wav"}"#);
    performer.game.play(0.2);
    assert!(performer.game.problems().contains("did you mean \"wave\"?"), "{}", performer.game.problems());
}

#[test]
fn clips_with_no_player_get_a_warning() {
    let mut performer = Performer::doing("animate", r#"with: {"clip": "wave"}"#);
    performer.game.world().despawn(performer.player);
    performer.game.play(6.0);
    assert_eq!(performer.game.outcomes(), [Some(Outcome::Failure)]);
    assert!(performer.game.problems().contains("`AnimationPlayer`"), "{}", performer.game.problems());
}
