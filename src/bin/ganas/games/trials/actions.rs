//! What a bot can do. Every contender has the same actions, and all but `bandage` walk to their place first.

use bevy::prelude::*;
use ganas::prelude::*;

use super::{
    field::{Field, LEVERS, MINE, SHELTER},
    inputs::coin_of,
};
use crate::stepping::GameStep;

const STEPS_TO_PULL: u32 = 10;

pub fn register(app: &mut App) {
    app.add_action::<Dig>("dig")
        .add_action::<FetchMedkit>("fetch_medkit")
        .add_action::<Collect>("collect")
        .add_action::<Bandage>("bandage")
        .add_action::<Hide>("hide")
        .add_action::<Pull>("pull")
        .add_systems(
            GameStep,
            (dig, fetch_medkit, collect, bandage, hide, pull).chain().in_set(GanasSystems::Act),
        );
}

#[derive(Component, Reflect, Default)]
struct Dig;

fn dig(mut bots: Query<&mut Field, With<Dig>>) {
    for mut field in &mut bots {
        if field.walk_to(MINE) {
            field.dig();
        }
    }
}

#[derive(Component, Reflect, Default)]
struct FetchMedkit;

fn fetch_medkit(mut bots: Query<(&mut Run<FetchMedkit>, &mut Field)>) {
    for (mut run, mut field) in &mut bots {
        let medkit = field.medkit;
        if field.walk_to(medkit) {
            field.take_medkit();
            run.succeed();
        }
    }
}

#[derive(Component, Reflect, Default)]
struct Collect;

fn collect(mut bots: Query<(&mut Run<Collect>, &mut Field)>) {
    for (mut run, mut field) in &mut bots {
        let Some(coin) = run.target().and_then(|target| coin_of(&field, target)) else {
            run.fail();
            continue;
        };
        if field.walk_to(coin.at) {
            field.take_coin(coin);
            run.succeed();
        }
    }
}

#[derive(Component, Reflect, Default)]
struct Bandage;

fn bandage(mut bots: Query<&mut Field, With<Bandage>>) {
    for mut field in &mut bots {
        field.bandage();
    }
}

#[derive(Component, Reflect, Default)]
struct Hide;

fn hide(mut bots: Query<&mut Field, With<Hide>>) {
    for mut field in &mut bots {
        field.walk_to(SHELTER);
    }
}

#[derive(Reflect, Default, Clone, Copy)]
enum Lever {
    #[default]
    First,
    Second,
    Third,
    Fourth,
}

#[derive(Component, Reflect, Default)]
struct Pull {
    lever: Lever,
    #[reflect(@ActionProgress)]
    steps_held: u32,
}

/// It succeeds even out of turn, since the bot cannot see the lock.
fn pull(mut bots: Query<(&mut Pull, &mut Run<Pull>, &mut Field)>) {
    for (mut pull, mut run, mut field) in &mut bots {
        let index = pull.lever as usize;
        if field.walk_to(LEVERS[index]) {
            pull.steps_held += 1;
        }
        if pull.steps_held >= STEPS_TO_PULL {
            field.pull_lever(index);
            run.succeed();
        }
    }
}
