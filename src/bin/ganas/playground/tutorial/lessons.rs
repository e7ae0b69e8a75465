//! What each step of the text asks for. A condition looks at the result, so any way of getting there counts.

use super::{
    probe::Probe,
    task::{
        Gesture::{Drag, Shoot, Type, Watch},
        Task,
    },
};
use crate::{games::football::Match, playground::verdict::Verdict};

const NEAR: (&str, f32) = ("player_distance", 1.0);
const PLOT: &str = "plot";

pub fn tasks(chapter: &str, step: &str) -> Vec<Task> {
    match (&chapter[3..], step) {
        (_, "save") => vec![save()],
        ("watch", _) => watch(step),
        ("curves", _) => curves(step),
        ("inputs", _) => inputs(step),
        ("first-bot", _) => first_bot(step),
        ("complex", _) => complex(step),
        ("personality", _) => personality(step),
        ("scopes", _) => scopes(step),
        ("dithering", _) => dithering(step),
        ("trees", _) => trees(step),
        ("compare", _) => compare(step),
        ("football", _) => football(step),
        _ => Vec::new(),
    }
}

fn save() -> Task {
    Task::until(|now| now.is_saved()).click(&["Save"])
}

fn pin_health_low() -> Task {
    Task::until(|now| {
        now.pretended_wound().is_some_and(|wound| wound != 0.0) && now.believes_health_under(45.0)
    })
    .by(&["Why", "what if health"], Drag("what if health", [0.22, 0.5]))
}

fn add_node(count: usize, path: &'static str) -> [Task; 2] {
    let id = path.rsplit('/').next().unwrap_or(path);
    [
        Task::until(move |now| now.node_count() >= count).click(&["Build", "Add node"]),
        Task::until(move |now| now.node(path).is_some()).by(&["Build", "name field"], Type(id)),
    ]
}

fn does(path: &'static str, action: &'static str) -> Task {
    Task::until(move |now| now.node(path).and_then(|node| node.action()) == Some(action)).on(path).click(&[
        "Build",
        "what it does",
        action,
    ])
}

/// A curve on an input, and then a shape that falls. `others` are what lets the node be scored.
fn falling_curve(
    path: &'static str,
    input: &'static str,
    preset: &'static str,
    others: &'static [(&str, f32)],
) -> [Task; 2] {
    let drop =
        move |now: &Probe| now.value(path, &[&[(input, 1.0)], others].concat()) - now.value(path, others);
    [
        Task::until(move |now| drop(now).abs() > 0.0).on(path).click(&["Build", "add a curve", input]),
        Task::until(move |now| drop(now) > 0.0).on(path).click(&["Curve", "Presets", preset]),
    ]
}

fn watch(step: &str) -> Vec<Task> {
    match step {
        "shoot" => vec![Task::until(|now| now.red_is_running("heal")).by(&["red"], Shoot)],
        "what-if" => vec![pin_health_low()],
        "unpin" => vec![Task::until(|now| now.pretended_wound() == Some(0.0)).click(&["Why", "Unpin*"])],
        _ => Vec::new(),
    }
}

fn curves(step: &str) -> Vec<Task> {
    let heals_at = |now: &Probe, health: f32| now.wins("heal", &[("health", health)]);
    let task = match step {
        "drag" => {
            Task::until(move |now| heals_at(now, 75.0)).by(&["Curve", "key 3"], Drag(PLOT, [0.83, 0.45]))
        }
        "preset" => Task::until(|now| {
            now.text(".brain.ron").contains("Logistic") && now.wins("heal", &[("health", 0.0)])
        })
        .click(&["Curve", "Presets", "S fall"]),
        "turn" => Task::until(move |now| {
            let to_beat = now.value("patrol", &[]) + now.number(&["momentum"]);
            now.value("heal", &[("health", 25.0)]) > to_beat && !heals_at(now, 50.0)
        })
        .by(&["Curve", "turning point"], Drag(PLOT, [0.33, 0.47])),
        _ => return Vec::new(),
    };
    vec![task.on("heal")]
}

fn inputs(step: &str) -> Vec<Task> {
    vec![match step {
        "look" => Task::until(|now| now.shows_node("flee")).on("flee"),
        "range" => Task::until(|now| now.range_of("player_distance").is_some_and(|(_, high)| high >= 10.0))
            .by(&["Build", "Ranges of the inputs", "high end of player_distance"], Type("20")),
        "bring-in" => Task::until(|now| {
            now.wins("flee", &[NEAR]) && !now.wins("flee", &[NEAR, ("aware_of_player", 0.0)])
        })
        .on("flee")
        .click(&["Build", "add to when", "aware_of_player"]),
        _ => return Vec::new(),
    }]
}

fn first_bot(step: &str) -> Vec<Task> {
    let mut tasks = Vec::new();
    match step {
        "new" => tasks.push(
            Task::until(|now| now.has_a_new_brain())
                .click(&["Build", "New…", "Empty brain"])
                .typing_first("name of the new brain", |now| {
                    now.free_name(&["mine", "mine2", "mine3", "mine4", "mine5"])
                }),
        ),
        "patrol" => {
            tasks.extend(add_node(1, "patrol"));
            let is_modest = |now: &Probe| (0.1..0.45).contains(&now.value("patrol", &[]));
            tasks.extend([
                does("patrol", "patrol"),
                Task::until(is_modest).on("patrol").by(&["Build", "value of part 1"], Type("0.3")),
            ]);
        }
        "heal" => {
            tasks.extend(add_node(2, "heal"));
            tasks.push(does("heal", "fetch_medkit"));
            tasks.extend(falling_curve("heal", "health", "Fall", &[]));
        }
        "flee" => {
            tasks.extend(add_node(3, "flee"));
            let is_aimed = |now: &Probe| {
                now.written(&["flee", "with", "from"])
                    .is_some_and(|from| from.read::<String>().is_ok_and(|from| from == "player"))
            };
            tasks.extend([
                does("flee", "run_away"),
                Task::until(is_aimed).on("flee").by(&["Build", "from field"], Type("player")),
            ]);
            tasks.extend(falling_curve("flee", "player_distance", "Early fall", &[]));
        }
        _ => {}
    }
    tasks
}

fn complex(step: &str) -> Vec<Task> {
    let needs_both = |now: &Probe| {
        now.wins("flee", &[NEAR])
            && !now.wins("flee", &[NEAR, ("player_size", 1.0)])
            && !now.wins("flee", &[])
    };
    vec![match step {
        "second-curve" => Task::until(needs_both).on("flee").click(&["Build", "add a curve", "player_size"]),
        "sum" => {
            Task::until(|now| now.wins("flee", &[])).on("flee").click(&["Build", "kind of group 1", "sum"])
        }
        "undo" => Task::until(needs_both).click(&["Undo"]),
        _ => return Vec::new(),
    }]
}

fn personality(step: &str) -> Vec<Task> {
    let (bot, sign, number) = match step {
        "coward" => ("green", 1.0, "0.2"),
        "hero" => ("red", -1.0, "-0.4"),
        _ => return Vec::new(),
    };
    let task = Task::until(move |now| sign * now.own_modifier(bot, "flee") >= 0.1);
    vec![task.of(bot).on("flee").by(&["Build", "modifier for this bot"], Type(number))]
}

fn scopes(step: &str) -> Vec<Task> {
    match step {
        "scope" => vec![
            Task::until(|now| now.node("danger").is_some())
                .on("flee")
                .by(&["Build", "name field"], Type("danger")),
            Task::until(|now| now.node("danger/run_away").is_some()).on("danger").click(&[
                "Build",
                "what it does",
                "a scope",
            ]),
        ],
        "rival" => {
            let [add, name] = add_node(4, "danger/hide");
            [add.on("danger/run_away"), name]
                .into_iter()
                .chain(falling_curve("danger/hide", "health", "Fall", &[NEAR]))
                .collect()
        }
        "try" => vec![
            pin_health_low().or(|now| now.red_is_running("danger/hide")),
            Task::until(|now| now.red_is_running("danger/hide")).by(&["node danger/hide"], Watch),
        ],
        _ => Vec::new(),
    }
}

fn dithering(step: &str) -> Vec<Task> {
    const CURE: &str = "Set momentum to*";
    let has_momentum = |now: &Probe| now.number(&["momentum"]) > 0.0;
    vec![match step {
        "lint" => {
            Task::until(move |now| now.controls.find(CURE).is_some() || has_momentum(now)).click(&["Lint ⚠*"])
        }
        "momentum" => Task::until(has_momentum).click(&["Lint*", CURE]),
        "commit" => Task::until(|now| now.written(&["flee", "commit"]).is_some()).on("flee").click(&[
            "Build",
            "Timing, rank and targets",
            "commitment",
            "until done",
        ]),
        _ => return Vec::new(),
    }]
}

fn trees(step: &str) -> Vec<Task> {
    /// The seconds of the first pause in the tree.
    fn pause(now: &Probe) -> Option<f32> {
        now.text(".tree.ron").split_once("Wait(")?.1.split_once(')')?.0.parse().ok()
    }
    match step {
        "tree" => vec![
            Task::until(|now| now.node("roam").is_some_and(|roam| roam.tree().is_some()))
                .on("roam")
                .click(&["Build", "what it does", "a new tree"]),
        ],
        "pause" => vec![
            Task::until(|now| pause(now).is_some()).click(&["Tree", "sequence,*", "add a child", "pause"]),
            Task::until(|now| pause(now) >= Some(2.0)).by(&["Tree", "wait *", "seconds field"], Type("3")),
        ],
        _ => Vec::new(),
    }
}

fn compare(step: &str) -> Vec<Task> {
    let verdict = || {
        Task::until(|now| now.world.resource::<Verdict>().is_of_present_files(now.world))
            .click(&["Compare over*"])
    };
    match step {
        "look" => vec![Task::until(|now| now.shows_bot("tree")).of("tree")],
        "compare" | "again" => vec![save(), verdict()],
        "reckless" => vec![
            Task::until(|now| now.number(&["overrides", "danger", "modifier"]) <= -0.5)
                .of("red")
                .on("danger")
                .by(&["Build", "modifier for the brain"], Type("-1")),
            save(),
        ],
        _ => Vec::new(),
    }
}

fn football(step: &str) -> Vec<Task> {
    const OVERLAY: &str = "What they think";
    let raised = |x: f32, height: f32| {
        Task::until(move |now| now.curve_at("football/shoot.curve.ron", x) > height)
            .of("home centre-forward")
            .on("ball/shoot")
    };
    match step {
        "think" => vec![
            Task::until(|now| now.controls.find(OVERLAY).is_some_and(|tick| tick.is_on)).click(&[OVERLAY]),
        ],
        "shoot" => vec![
            raised(0.05, 0.3).by(&["Curve", "key 1"], Drag(PLOT, [0.1, 0.58])),
            raised(0.3, 0.7).by(&["Curve", "key 2"], Drag(PLOT, [0.32, 0.35])),
        ],
        "watch" => {
            let has_shot_enough = |now: &Probe| {
                now.world.get_resource::<Match>().is_some_and(|game| game.journal.teams[0].shots.len() >= 5)
            };
            vec![
                Task::until(|now| now.speed() >= 8.0).or(has_shot_enough).click(&["speed", "16×"]),
                Task::until(has_shot_enough),
            ]
        }
        _ => Vec::new(),
    }
}
