//! What each step of the text asks for. A condition looks at the result, so any way of getting there counts.

mod further;

use super::{
    probe::Probe,
    task::{
        Gesture::{self, Shoot, Type, Watch},
        Task,
    },
};

/// An input's name and value, for asking what a bot would do.
type Given = (&'static str, f32);

const PLAYER_IS_NEAR: Given = ("player_distance", 1.0);

/// The tasks of a step, in order. A chapter's name is like `02-curves`.
pub fn tasks(chapter: &str, step: &str) -> Vec<Task> {
    if step == "save" {
        return vec![save()];
    }
    let (_number, topic) = chapter.split_once('-').unwrap_or_default();
    match topic {
        "start" if step == "shoot" => watch(step),
        "start" => first_bot(step),
        "watch" => watch(step),
        "curves" => curves(step),
        "inputs" => inputs(step),
        "first-bot" => first_bot(step),
        "complex" => complex(step),
        "personality" => personality(step),
        "scopes" => scopes(step),
        "dithering" => dithering(step),
        "trees" => trees(step),
        "compare" => compare(step),
        "football" => football(step),
        "tuning" => further::tuning(step),
        "rewind" => further::rewind(step),
        "places" => further::places(step),
        "layers" => further::layers(step),
        _ => Vec::new(),
    }
}

fn drag_in_plot(x: f32, y: f32) -> Gesture {
    Gesture::Drag { onto: "plot", at: [x, y] }
}

fn save() -> Task {
    Task::until(|now| now.is_saved()).click(&["Save"])
}

fn pin_health_low() -> Task {
    const SLIDER: &str = "what if health";
    Task::until(|now| now.pinned_health().is_some_and(|health| health < 45.0))
        .using(&["Why", SLIDER], Gesture::Drag { onto: SLIDER, at: [0.22, 0.5] })
}

/// Adds nodes until the brain has this many.
fn add_node(count: usize) -> Task {
    Task::until(move |now| now.node_count() >= count).click(&["Build", "Add node"])
}

/// Renames the selected node, so that it has this path.
fn name_node(path: &'static str) -> Task {
    let id = path.rsplit('/').next().unwrap_or(path);
    Task::until(move |now| now.node(path).is_some()).using(&["Build", "name field"], Type(id))
}

fn choose_action(path: &'static str, action: &'static str) -> Task {
    let has_the_action = move |now: &Probe| now.node(path).and_then(|node| node.action()) == Some(action);
    Task::until(has_the_action).on_node(path).click(&["Build", "what it does", action])
}

/// How much more a node is worth with an input at 0 than at the top of its range.
fn fall_over(now: &Probe, path: &str, input: &str, others: &[Given]) -> f32 {
    // A node that is worth nothing on any candidate has no value.
    let value =
        |given: &[(&str, f32)]| Some(now.value(path, given)).filter(|value| !value.is_nan()).unwrap_or(0.0);
    let at_zero = [&[(input, 0.0)], others].concat();
    value(&at_zero) - value(others)
}

/// Adds a curve on an input. `others` are the inputs that the node needs in order to be scored.
fn add_curve(path: &'static str, input: &'static str, others: &'static [Given]) -> Task {
    let has_the_curve = move |now: &Probe| fall_over(now, path, input, others).abs() > 0.0;
    Task::until(has_the_curve).on_node(path).click(&["Build", "add a curve*", input])
}

/// Gives the curve of [`add_curve`] a shape that falls.
fn make_curve_fall(
    path: &'static str,
    input: &'static str,
    others: &'static [Given],
    preset: &'static str,
) -> Task {
    let falls = move |now: &Probe| fall_over(now, path, input, others) > 0.0;
    Task::until(falls).on_node(path).click(&["Curve", "Presets", preset])
}

fn watch(step: &str) -> Vec<Task> {
    match step {
        "shoot" => vec![Task::until(|now| now.red_is_running("heal")).using(&["red"], Shoot)],
        "what-if" => vec![pin_health_low()],
        "unpin" => vec![Task::until(|now| now.reads_real_health()).click(&["Why", "Unpin*"])],
        _ => Vec::new(),
    }
}

fn curves(step: &str) -> Vec<Task> {
    fn heals_at(now: &Probe, health: f32) -> bool {
        now.wins("heal", &[("health", health)])
    }
    fn is_a_falling_s(now: &Probe) -> bool {
        now.text(".brain.ron").contains("Logistic") && heals_at(now, 0.0)
    }
    fn heals_only_when_badly_hurt(now: &Probe) -> bool {
        let to_beat = now.value("patrol", &[]) + now.number(&["momentum"]);
        now.value("heal", &[("health", 25.0)]) > to_beat && !heals_at(now, 50.0)
    }

    let task = match step {
        "drag" => Task::until(|now| heals_at(now, 75.0)).using(&["Curve", "key 3"], drag_in_plot(0.83, 0.45)),
        "preset" => Task::until(is_a_falling_s).click(&["Curve", "Presets", "S fall"]),
        "turn" => Task::until(heals_only_when_badly_hurt)
            .using(&["Curve", "turning point"], drag_in_plot(0.33, 0.47)),
        _ => return Vec::new(),
    };
    vec![task.on_node("heal")]
}

fn inputs(step: &str) -> Vec<Task> {
    fn flees_only_when_aware(now: &Probe) -> bool {
        now.wins("flee", &[PLAYER_IS_NEAR]) && !now.wins("flee", &[PLAYER_IS_NEAR, ("aware_of_player", 0.0)])
    }

    let task = match step {
        "look" => Task::until(|now| now.shows_node("flee")).on_node("flee"),
        "range" => Task::until(|now| now.top_of_range("player_distance") >= Some(10.0))
            .using(&["Build", "Ranges of the inputs", "high end of player_distance"], Type("20")),
        "bring-in" => Task::until(flees_only_when_aware).on_node("flee").click(&[
            "Build",
            "add to when",
            "aware_of_player",
        ]),
        _ => return Vec::new(),
    };
    vec![task]
}

fn first_bot(step: &str) -> Vec<Task> {
    fn new_name(now: &Probe) -> &'static str {
        now.free_name(&["mine", "mine2", "mine3", "mine4", "mine5"])
    }
    fn patrol_is_modest(now: &Probe) -> bool {
        (0.1..0.45).contains(&now.value("patrol", &[]))
    }
    fn flees_the_player(now: &Probe) -> bool {
        let from = now.written(&["flee", "with", "from"]).and_then(|from| from.read::<String>().ok());
        from.is_some_and(|from| from == "player")
    }

    match step {
        "new" => vec![
            Task::until(|now| now.has_a_new_brain())
                .click(&["Build", "New…", "Empty brain"])
                .typing_first("name of the new brain", new_name),
        ],
        "patrol" => vec![
            add_node(1),
            name_node("patrol"),
            choose_action("patrol", "patrol"),
            Task::until(patrol_is_modest).on_node("patrol").using(&["Build", "value of part 1"], Type("0.3")),
        ],
        "heal" => vec![
            add_node(2),
            name_node("heal"),
            choose_action("heal", "fetch_medkit"),
            add_curve("heal", "health", &[]),
            make_curve_fall("heal", "health", &[], "Fall"),
        ],
        "flee" => vec![
            add_node(3),
            name_node("flee"),
            choose_action("flee", "run_away"),
            Task::until(flees_the_player).on_node("flee").click(&["Build", "from list", "player"]),
            add_curve("flee", "player_distance", &[]),
            make_curve_fall("flee", "player_distance", &[], "Early fall"),
        ],
        _ => Vec::new(),
    }
}

fn complex(step: &str) -> Vec<Task> {
    fn flees_a_far_player(now: &Probe) -> bool {
        now.wins("flee", &[])
    }
    fn flees_only_a_big_near_player(now: &Probe) -> bool {
        let flees_a_small_player = now.wins("flee", &[PLAYER_IS_NEAR, ("player_size", 1.0)]);
        now.wins("flee", &[PLAYER_IS_NEAR]) && !flees_a_small_player && !flees_a_far_player(now)
    }

    let task = match step {
        "second-curve" => Task::until(flees_only_a_big_near_player).on_node("flee").click(&[
            "Build",
            "add a curve",
            "player_size",
        ]),
        "sum" => Task::until(flees_a_far_player).on_node("flee").click(&["Build", "kind of group 1", "sum"]),
        "undo" => Task::until(flees_only_a_big_near_player).click(&["Undo"]),
        _ => return Vec::new(),
    };
    vec![task]
}

fn personality(step: &str) -> Vec<Task> {
    const FIELD: &[&str] = &["Build", "modifier for this bot"];
    let task = match step {
        "coward" => Task::until(|now| now.own_modifier("green", "flee") >= 0.1)
            .on_bot("green")
            .using(FIELD, Type("0.2")),
        "hero" => Task::until(|now| now.own_modifier("red", "flee") <= -0.1)
            .on_bot("red")
            .using(FIELD, Type("-0.4")),
        _ => return Vec::new(),
    };
    vec![task.on_node("flee")]
}

fn scopes(step: &str) -> Vec<Task> {
    fn is_a_scope(now: &Probe) -> bool {
        now.node("danger/run_away").is_some()
    }
    fn red_hides(now: &Probe) -> bool {
        now.red_is_running("danger/hide")
    }

    match step {
        "scope" => vec![
            name_node("danger").on_node("flee"),
            Task::until(is_a_scope).on_node("danger").click(&["Build", "what it does", "a scope"]),
        ],
        "rival" => vec![
            add_node(4).on_node("danger/run_away"),
            name_node("danger/hide"),
            add_curve("danger/hide", "health", &[PLAYER_IS_NEAR]),
            make_curve_fall("danger/hide", "health", &[PLAYER_IS_NEAR], "Fall"),
        ],
        "try" => {
            vec![pin_health_low().or(red_hides), Task::until(red_hides).using(&["node danger/hide"], Watch)]
        }
        _ => Vec::new(),
    }
}

fn dithering(step: &str) -> Vec<Task> {
    const FIX_BUTTON: &str = "Set momentum to*";
    const COMMIT_MENU: &[&str] = &["Build", "Timing, rank and targets", "commitment", "until done"];
    fn has_momentum(now: &Probe) -> bool {
        now.number(&["momentum"]) > 0.0
    }

    let task = match step {
        "lint" => {
            Task::until(|now| now.controls.find(FIX_BUTTON).is_some()).or(has_momentum).click(&["Lint ⚠*"])
        }
        "momentum" => Task::until(has_momentum).click(&["Lint*", FIX_BUTTON]),
        "commit" => {
            Task::until(|now| now.written(&["flee", "commit"]).is_some()).on_node("flee").click(COMMIT_MENU)
        }
        _ => return Vec::new(),
    };
    vec![task]
}

fn trees(step: &str) -> Vec<Task> {
    fn roams_by_a_tree(now: &Probe) -> bool {
        now.node("roam").is_some_and(|roam| roam.tree().is_some())
    }
    /// The length of the first pause in the tree.
    fn pause_seconds(now: &Probe) -> Option<f32> {
        let (_, after) = now.text(".tree.ron").split_once("Wait(")?;
        let (seconds, _) = after.split_once(')')?;
        seconds.parse().ok()
    }

    match step {
        "tree" => {
            vec![Task::until(roams_by_a_tree).on_node("roam").click(&["Build", "what it does", "a new tree"])]
        }
        "pause" => vec![
            Task::until(|now| pause_seconds(now).is_some()).click(&[
                "Tree",
                "sequence,*",
                "add a child",
                "pause",
            ]),
            Task::until(|now| pause_seconds(now) >= Some(2.0))
                .using(&["Tree", "wait *", "seconds field"], Type("3")),
        ],
        _ => Vec::new(),
    }
}

fn compare(step: &str) -> Vec<Task> {
    match step {
        "look" => vec![Task::until(|now| now.shows_bot("tree")).on_bot("tree")],
        "compare" | "again" => vec![
            save(),
            Task::until(|now| now.is_comparing())
                .or(|now| now.has_fresh_verdict())
                .click(&["Compare", "Compare over*"]),
            Task::until(|now| now.has_fresh_verdict()),
        ],
        "reckless" => vec![
            Task::until(|now| now.number(&["overrides", "danger", "modifier"]) <= -0.5)
                .on_bot("red")
                .on_node("danger")
                .using(&["Build", "modifier for the brain"], Type("-1")),
            save(),
        ],
        _ => Vec::new(),
    }
}

fn football(step: &str) -> Vec<Task> {
    const OVERLAY: &str = "What they think";
    fn raise_curve(x: f32, height: f32) -> Task {
        Task::until(move |now| now.curve_at("football/shoot.curve.ron", x) > height)
            .on_bot("home centre-forward")
            .on_node("ball/shoot")
    }
    fn has_shot_enough(now: &Probe) -> bool {
        now.shots_taken() >= 5
    }

    match step {
        "think" => vec![Task::until(|now| now.is_on(OVERLAY)).click(&[OVERLAY])],
        "shoot" => vec![
            raise_curve(0.05, 0.3).using(&["Curve", "key 1"], drag_in_plot(0.1, 0.58)),
            raise_curve(0.3, 0.7).using(&["Curve", "key 2"], drag_in_plot(0.32, 0.35)),
        ],
        "watch" => vec![
            Task::until(|now| now.speed() >= 8.0).or(has_shot_enough).click(&["speed", "16×"]),
            Task::until(has_shot_enough),
        ],
        _ => Vec::new(),
    }
}
