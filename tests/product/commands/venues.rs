//! The lab and the campus, from the command line.

use super::*;

#[test]
fn a_venue_is_simulated_traced_and_compared() {
    let desk = Desk::new();
    for (map, casts, people) in
        [("stealth", ["utility", "machines"], 8), ("campus", ["steady", "crammers"], 219)]
    {
        let [first, second] = casts.map(|cast| {
            desk.run(&format!("sim {map} --cast {cast} --seconds 60 --trace t.jsonl --json"), &[])
                .json()
                .remove(0)
        });
        assert!(first["cast"] == casts[0]);
        assert!(first["hash"] != second["hash"]);
        let trace = json_lines(&desk.read("t.jsonl"));
        assert_eq!(trace.len(), 600);
        assert_eq!(trace[0]["bots"].as_array().unwrap().len(), people);
        assert!(trace.iter().any(|line| line["events"][0]["kind"].is_string()));

        desk.write("shard", desk.run(&format!("compare {map} --seeds 0..2 --seconds 60 --json"), &[]).out);
        let result = desk.run("report shard --json --html page.html", &[]).json().remove(0);
        assert!(result["verdict"][0].as_str().unwrap().starts_with(&casts.join(" against ")));
    }
    desk.run("sim stealth --cast machine", &[]).fails(1, "did you mean \"machines\"");
    desk.run("sim utility_simple --cast machines", &[]).fails(2, "no casts");
    desk.run("sim stealth --use soldier=brains/red.brain.ron", &[]).fails(1, "utility.soldier");
    desk.run("sim stealth --use utility.soldier=brains/red.brain.ron", &[])
        .fails(1, "the game has no input \"player_distance\"");
}
