//! Give an ability a cooldown: a mage casts its best spell whenever it can, and a weak one meanwhile.

use bevy::prelude::*;
use ganas::prelude::*;

use crate::game::Game;

#[derive(Component, Reflect, Default)]
struct Cast {
    seconds: f32,
}

fn cast(mut mages: Query<(&Cast, &mut Run<Cast>)>) {
    for (cast, mut run) in &mut mages {
        if run.has_lasted(cast.seconds) {
            // Launch the spell here.
            run.succeed();
        }
    }
}

fn plugin(app: &mut App) {
    app.add_action::<Cast>("cast");
    app.add_systems(FixedUpdate, cast.in_set(GanasSystems::Act));
    app.add_systems(Startup, spawn);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Name::new("mage"), Bot::new(assets.load("cooldown.brain.ron"))));
}

pub fn play() -> Game {
    let mut game = Game::new(plugin);
    game.play_for(12.0);
    game
}

#[test]
fn the_mage_casts_sparks_until_its_fireball_is_ready_again() {
    let game = play();
    assert_eq!(game.log().nodes("mage")[..3], ["fireball", "spark", "fireball"]);

    // A fireball takes 1 s to cast and 4 s to cool down. It may then wait for a spark to end.
    let fireballs = game.log().starts("mage", "fireball");
    let interval = fireballs[1] - fireballs[0];
    assert!((5.0..5.7).contains(&interval), "{interval}");
}
