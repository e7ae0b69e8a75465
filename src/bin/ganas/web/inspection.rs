//! What tests can ask of the page, since they cannot look into a canvas.

use std::{path::Path, sync::Arc, time::Duration};

use bevy::prelude::*;
use bevy_egui::{
    EguiContext,
    egui::{Context, FullOutput, Plugin},
};
use ganas::{
    file::{Diagnostics, MAX_TABLE_BYTES},
    platform::{Task, yield_now},
    prelude::*,
    scenario::{Runner, Scenario, Trace},
};
use serde_json::{Value, json};

use super::page;
use crate::{files, games, playground::current_view};

const TRACE_FILE: &str = "/tmp/trace.jsonl";

/// Keeps what egui tells screen readers. It is added at the first request, so a visitor pays nothing for it.
#[derive(Default)]
struct ScreenReader {
    controls: Vec<Value>,
}

impl Plugin for ScreenReader {
    fn debug_name(&self) -> &'static str {
        "screen reader"
    }

    fn setup(&mut self, context: &Context) {
        context.enable_accesskit();
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        self.controls.clear();
        for (_, node) in output.platform_output.accesskit_update.iter().flat_map(|update| &update.nodes) {
            let Some(area) = node.bounds() else { continue };
            self.controls.push(json!({
                "name": node.label().or(node.value()).unwrap_or_default(),
                "value": node.value(),
                "isEnabled": !node.is_disabled(),
                "x": area.x0,
                "y": area.y0,
                "width": area.width(),
                "height": area.height(),
            }));
        }
    }
}

/// The traces that are being played. Each answers its own request.
#[derive(Resource, Default)]
struct Traces(Vec<Task<()>>);

pub fn add(app: &mut App) {
    app.init_resource::<Traces>();
}

pub fn describe_screen(world: &mut World) -> Value {
    let mut controls = Vec::new();
    for mut context in world.query::<&mut EguiContext>().iter_mut(world) {
        controls.extend(context.get_mut().plugin_or_default::<ScreenReader>().lock().controls.clone());
    }
    let view = current_view(world);
    let describe_bot = |bot: Entity| {
        let name = world.get::<Name>(bot)?.to_string();
        Some((name, json!(world.get::<Bot>(bot)?.activity())))
    };
    let bots: serde_json::Map<String, Value> =
        view.bots(world).into_iter().filter_map(describe_bot).collect();
    json!({ "controls": controls, "bots": bots, "seconds": view.elapsed(world).as_secs_f64() })
}

pub fn start_trace(world: &mut World, request: u32, map: String, seed: u64, seconds: u64) {
    world.resource_mut::<Traces>().0.push(Task::spawn(async move || {
        let trace = play(&map, seed, Duration::from_secs(seconds)).await;
        page::answer(request, trace.map_err(|errors| errors.to_string()));
    }));
}

async fn play(map: &str, seed: u64, length: Duration) -> Result<Value, Diagnostics> {
    let scenario: Box<dyn Scenario> = games::open(map)?;
    let mut run = Runner::shared(Arc::from(scenario)).with_length(length).simulate_async(seed).await?;
    run.world_mut().insert_resource(Trace::create(Path::new(TRACE_FILE), false)?);
    while run.elapsed() < length {
        run.step();
        yield_now().await;
    }
    Trace::close(run.world_mut())?;
    let trace = files::read_text(TRACE_FILE, MAX_TABLE_BYTES)?;
    Ok(json!({ "trace": trace.text(), "summary": run.summary().json() }))
}
