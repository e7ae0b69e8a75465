//! The Coach panel: a side's style, mentality and formation, which can be changed while it plays.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::egui::{
    self, Align2, Color32, Context, FontId, Pos2, RichText, Sense, Slider, Stroke, StrokeKind, Ui,
    WidgetInfo, WidgetType, Window, vec2,
};
use ganas::{
    file::{Diagnostics, FileEdit, Source, Value},
    prelude::*,
    rewind::PlayerMove,
};

use super::{
    painting::{CHALK, DARK_GRASS, team_colours},
    team_menu,
};
use crate::{
    games::football::{
        FootballMap, FootballRun, Match, TEAM_ENDING, TEAM_FOLDER, TEAM_SIZE, TEAMS, Team,
        coach::Formation,
        instructions::{Instructions, Move, last_cell},
    },
    games::grid_game::map_tools::follow_file,
    playground::{
        MapCamera, Playground,
        canvas::{BACKGROUND, TEXT},
    },
};

const WIDTH: f32 = 186.0;
const BOARD_HEIGHT: f32 = 124.0;
const MARKER_RADIUS: f32 = 8.0;

#[derive(Resource)]
pub struct CoachPanel {
    pub is_open: bool,
    pub side: usize,
    pub hurries_stoppages: bool,
}

impl Default for CoachPanel {
    fn default() -> Self {
        Self { is_open: false, side: 0, hurries_stoppages: true }
    }
}

pub fn show(context: &Context, world: &mut World) {
    let mut is_open = world.resource::<CoachPanel>().is_open;
    let corner = world.resource::<MapCamera>().area().right_top() + vec2(-2.0, 2.0);
    let window = Window::new("Coaching").collapsible(false).resizable(false).open(&mut is_open);
    window.pivot(Align2::RIGHT_TOP).default_pos(corner).default_width(WIDTH).show(context, |ui| {
        ui.set_width(WIDTH);
        ui.visuals_mut().override_text_color = Some(TEXT);
        contents(ui, world);
    });
    world.resource_mut::<CoachPanel>().is_open = is_open;
}

fn contents(ui: &mut Ui, world: &mut World) {
    let mut side = world.resource::<CoachPanel>().side;
    let mut style = None;
    ui.horizontal(|ui| {
        for (index, name) in TEAMS.into_iter().enumerate() {
            ui.selectable_value(&mut side, index, format!("{name} side"));
        }
    });
    ui.horizontal(|ui| {
        ui.label("Style");
        let menu = team_menu(ui, "style", &world.resource::<FootballRun>().map.teams[side].name, 120.0);
        menu.response.on_hover_text("The same players go on, with that team's brain and mentality");
        style = menu.inner;
    });
    world.resource_mut::<CoachPanel>().side = side;

    let run = world.resource::<FootballRun>();
    let team = &run.map.teams[side];
    let mut instructions = run.map.instructions[side].clone();
    mentality_slider(ui, team, &mut instructions);
    formation_board(ui, team, team_colours(run)[side], &mut instructions);
    ui.label(RichText::new(situation(world.resource(), side)).size(11.5));

    ui.horizontal(|ui| {
        let mut panel = world.resource_mut::<CoachPanel>();
        ui.checkbox(&mut panel.hurries_stoppages, "Hurry stoppages");
        if ui
            .small_button("Reset")
            .on_hover_text("Go back to the team's own formation and mentality")
            .clicked()
        {
            instructions = Instructions::default();
        }
    });
    if let Some(name) = style {
        let outcome = change_style(world, side, &name, &mut instructions);
        world.resource_mut::<Playground>().map_faults = outcome.err();
    }
    write_instructions(world, side, &instructions);
}

fn mentality_slider(ui: &mut Ui, team: &Team, instructions: &mut Instructions) {
    let own = team.plan.usual_mentality;
    let mut mentality = (own + instructions.mentality).clamp(-1.0, 1.0);
    ui.horizontal(|ui| {
        ui.small("defend");
        ui.spacing_mut().slider_width = WIDTH - 80.0;
        let response = ui.add(Slider::new(&mut mentality, -1.0..=1.0).show_value(false));
        response.widget_info(|| WidgetInfo::slider(true, mentality.into(), "mentality"));
        if response.changed() {
            instructions.mentality = to_a_tenth(mentality - own);
        }
        ui.small("attack");
    });
}

fn to_a_tenth(value: f32) -> f32 {
    (value * 10.0).round() / 10.0
}

/// Shows the team's usual formation, attacking to the right, and lets its outfield players be dragged.
fn formation_board(ui: &mut Ui, team: &Team, colour: Color32, instructions: &mut Instructions) {
    let (board, _) = ui.allocate_exact_size(vec2(WIDTH, BOARD_HEIGHT), Sense::hover());
    let painter = ui.painter_at(board);
    painter.rect(board, 3, DARK_GRASS, Stroke::new(1.0, CHALK), StrokeKind::Inside);
    painter.vline(board.center().x, board.y_range(), Stroke::new(1.0, CHALK.gamma_multiply(0.5)));
    let homes = board.shrink(MARKER_RADIUS + 1.0);
    let to_board = |home: Vec2| homes.lerp_inside(egui::Vec2::from((home / last_cell()).to_array()));
    let to_home = |point: Pos2| {
        let share = (homes.clamp(point) - homes.min) / homes.size();
        (Vec2::new(share.x, share.y) * last_cell()).to_array().map(to_a_tenth)
    };

    for (index, member) in team.members.iter().enumerate().filter(|(_, member)| !member.is_absent) {
        let number = index + 1;
        let moved = instructions.moves.iter().rfind(|moved| moved.number == number);
        let centre = to_board(moved.map_or(member.home, |moved| moved.home.into()));
        painter.circle(centre, MARKER_RADIUS, colour, Stroke::new(1.0, BACKGROUND));
        painter.text(centre, Align2::CENTER_CENTER, number, FontId::proportional(10.0), BACKGROUND);

        let is_keeper = index == 0;
        if is_keeper {
            continue;
        }
        let area = egui::Rect::from_center_size(centre, egui::Vec2::splat(2.0 * MARKER_RADIUS));
        let response = ui.interact(area, ui.id().with(number), Sense::drag());
        response
            .widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("home of {}", member.name)));
        if let Some(pointer) =
            response.interact_pointer_pos().filter(|_| response.drag_delta() != egui::Vec2::ZERO)
        {
            instructions.moves.retain(|moved| moved.number != number);
            instructions.moves.push(Move { number, home: to_home(pointer) });
            instructions.moves.sort_by_key(|moved| moved.number);
        }
        response.on_hover_cursor(egui::CursorIcon::Grab).on_hover_text(&member.name);
    }
}

/// Says what a side's shots have been worth, and whether its own coach has stepped in.
fn situation(game: &Match, side: usize) -> String {
    let shots = &game.journal.teams[side].shots;
    let expected_goals = shots.iter().fold(0.0, |sum, shot| sum + shot.chance);
    let plan = &game.plans[side];
    let coach = if plan.formation != Formation::Usual {
        format!("Its coach has changed to the {} formation.", plan.formation.title())
    } else if plan.coached_mentality > 0.0 {
        "Its coach has it attack more.".to_owned()
    } else if plan.coached_mentality < 0.0 {
        "Its coach has it defend more.".to_owned()
    } else {
        "Drag a player to move his place.".to_owned()
    };
    format!("{coach}\nShots, as rings: {}, worth {expected_goals:.1} goals.", shots.len())
}

/// Gives a side's outfield players the brain of another team, and the side that team's mentality.
fn change_style(
    world: &mut World,
    side: usize,
    name: &str,
    instructions: &mut Instructions,
) -> Result<(), Diagnostics> {
    let style = Team::open(&format!("{TEAM_FOLDER}/{name}{TEAM_ENDING}"))?;
    let brain: Handle<BrainFile> = world.resource::<AssetServer>().load(PathBuf::from(&style.brain));
    let outfield = &world.resource::<Match>().lineup(side)[1..TEAM_SIZE];
    for entity in outfield.iter().map(|player| player.entity).collect::<Vec<_>>() {
        if let Some(mut bot) = world.get_mut::<Bot>(entity) {
            bot.set_brain(brain.clone());
        }
    }

    let run = world.resource_mut::<FootballRun>().into_inner();
    // The old brain stays loaded, for going back to when it played.
    if !run.brains.contains(&brain) {
        run.brains.push(brain);
    }
    let team = &mut run.map.teams[side];
    instructions.mentality = to_a_tenth(style.plan.usual_mentality - team.plan.usual_mentality);
    team.brain = style.brain;
    team.name = style.name;
    Ok(())
}

/// Writes a side's instructions into the map, as an edit that can be undone and saved.
fn write_instructions(world: &mut World, side: usize, instructions: &Instructions) {
    let map = &world.resource::<FootballRun>().map;
    if *instructions == map.instructions[side] {
        return;
    }
    let Some(file) = Editor::file(world, map.file.path()) else { return };
    let Ok(mut edit) = FileEdit::new(&file) else { return };
    let write_move =
        |Move { number, home: [column, row] }: &Move| format!("(number: {number}, home: ({column}, {row}))");
    let moves: Vec<String> = instructions.moves.iter().map(write_move).collect();
    let text = format!("(mentality: {}, moves: [{}])", instructions.mentality, moves.join(", "));
    if edit.set(&["football", &format!("{}_instructions", TEAMS[side])], &text).is_some() {
        Editor::edit_file(world, edit);
    }
}

/// Gives the teams the instructions in the map's file whenever that is edited, or an edit is undone.
pub fn follow_edits(world: &mut World, mut refused: Local<Option<Source>>) {
    let running = world.resource::<FootballRun>().map.file.clone();
    follow_file(world, &running, &mut refused, |world, file| {
        let map = &mut world.resource_mut::<FootballRun>().into_inner().map;
        map.instructions = FootballMap::read(&map.name, &Value::parse(file)?)?.instructions;
        map.file = file.clone();
        let plans = map.plans();
        let instruct = move |world: &mut World| {
            let mut game = world.resource_mut::<Match>();
            for (side, plan) in plans.iter().enumerate() {
                game.plans[side].posts.clone_from(&plan.posts);
                game.plans[side].usual_mentality = plan.usual_mentality;
                game.take_posts(side);
            }
        };
        PlayerMove::new(instruct).apply(world);
        Ok(())
    });
}
