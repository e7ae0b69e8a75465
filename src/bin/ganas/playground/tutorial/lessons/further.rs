//! The steps of the chapters on tuning, rewind, places and layers.

use ganas::platform::IS_BROWSER;

use super::{Given, add_curve, curves, make_curve_fall, save};
use crate::playground::tutorial::{
    probe::Probe,
    task::{
        Gesture::{Drag, Type, Watch},
        Task,
    },
};

pub fn tuning(step: &str) -> Vec<Task> {
    const TRY_BUTTON: &str = "Try it in the game";
    fn digs_while_hurt(now: &Probe) -> bool {
        now.real_health().is_some_and(|health| health < 60.0) && now.red_is_running("dig")
    }
    fn has_a_proposal(now: &Probe) -> bool {
        now.controls.find("Apply").is_some() || now.has_an_edited_brain()
    }
    fn has_a_result(now: &Probe) -> bool {
        IS_BROWSER || now.controls.find("Save a copy").is_some()
    }

    match step {
        "hurt" => vec![Task::until(digs_while_hurt).then_pause()],
        "teach" => vec![
            Task::until(has_a_proposal).or(|now| now.controls.find("Cancel").is_some()).click(&[
                "Teach",
                "what it should have done",
                "heal",
            ]),
            Task::until(has_a_proposal),
        ],
        "apply" => vec![Task::until(|now| now.has_an_edited_brain()).click(&["Teach", "Apply"]), save()],
        "tune" => vec![
            save().or(has_a_result),
            Task::until(has_a_result).or(|now| now.is_tuning()).click(&["Tune", "Start tuning"]),
            Task::until(has_a_result),
        ],
        "try" => vec![Task::until(|now| IS_BROWSER || !now.is_saved()).click(&["Tune", TRY_BUTTON])],
        _ => Vec::new(),
    }
}

pub fn rewind(step: &str) -> Vec<Task> {
    const STRIP: &str = "timeline of red";
    match step {
        "back" => {
            vec![Task::until(|now| now.is_in_past()).using(&[STRIP], Drag { onto: STRIP, at: [0.9, 0.5] })]
        }
        "ghost" => curves("drag"),
        "resume" => vec![
            Task::until(|now| !now.is_paused()).click(&["Resume"]),
            Task::until(|now| now.red_is_running("heal")),
        ],
        _ => Vec::new(),
    }
}

pub fn places(step: &str) -> Vec<Task> {
    const IS_HIDDEN: &[Given] = &[("spots_visible", 0.0)];
    fn add_measure(name: &'static str) -> Task {
        Task::until(move |now| now.top_of_range(name).is_some()).click(&[
            "Build",
            "Ranges of the inputs",
            "add a measure",
            name,
        ])
    }
    fn brain_says(now: &Probe, text: &str) -> bool {
        now.text(".brain.ron").contains(text)
    }

    match step {
        "measure" => vec![
            add_measure("spots_visible"),
            Task::until(|now| brain_says(now, "Known(")).click(&[
                "Build",
                "Ranges of the inputs",
                "anchor of spots_visible",
                "each known",
            ]),
            Task::until(|now| brain_says(now, r#"Known("player")"#))
                .using(&["Build", "Ranges of the inputs", "name in anchor of spots_visible"], Type("player")),
        ],
        "cover" => {
            vec![
                add_curve("hide", "spots_visible", &[]),
                make_curve_fall("hide", "spots_visible", &[], "Fall"),
            ]
        }
        "influence" => vec![
            Task::until(|now| now.written(&["influence", "danger"]).is_some())
                .using(&["Build", "Places and influence", "add an influence map"], Type("danger")),
            Task::until(|now| now.is_on("Influence")).click(&["Influence"]),
        ],
        "avoid" => vec![
            add_measure("spots_influence"),
            add_curve("hide", "spots_influence", IS_HIDDEN),
            make_curve_fall("hide", "spots_influence", IS_HIDDEN, "Fall"),
        ],
        _ => Vec::new(),
    }
}

pub fn layers(step: &str) -> Vec<Task> {
    const CHECKBOX: &[&str] = &["Build", "Timing, rank and targets", "runs beside the others"];
    fn is_a_layer(now: &Probe) -> bool {
        now.node("bandage").is_some_and(|node| node.is_layer())
    }

    let task = match step {
        "rivals" => Task::until(|now| now.red_is_running("bandage")).using(&["node bandage"], Watch),
        "layer" => Task::until(is_a_layer).on_node("bandage").click(CHECKBOX),
        _ => return Vec::new(),
    };
    vec![task]
}
