//! The page that is open, and the buttons under it.

use bevy::prelude::World;
use bevy_egui::egui::{
    Align, Button, Color32, ComboBox, Context, FontId, Layout, RichText, ScrollArea, TextFormat, Ui,
    UiBuilder, WidgetInfo, WidgetType, text::LayoutJob, vec2,
};
use ganas::prelude::Editor;

use super::{
    Tutorial,
    book::{self, Chapter, Emphasis, Span},
    pointer::{DemoPointer, GOLD},
};
use crate::{
    playground::{
        Playground,
        canvas::{FAINT, TEXT},
        screen::ui_in,
    },
    tutorial::Language,
};

pub const WIDTH: f32 = 372.0;
const FOOTER_HEIGHT: f32 = 30.0;
const PAGE_COLOUR: Color32 = Color32::from_rgb(36, 41, 52);
const DONE_COLOUR: Color32 = Color32::from_rgb(110, 220, 150);
const CODE_COLOUR: Color32 = Color32::from_rgb(150, 205, 255);
const STRONG_COLOUR: Color32 = Color32::from_rgb(255, 236, 180);
/// A step's paragraph at this index says what to do if the step fails, and is shown smaller.
const HELP_PARAGRAPH: usize = 2;

/// The panel's own words in one language.
struct Words {
    show_me: &'static str,
    next: &'static str,
    next_chapter: &'static str,
    back: &'static str,
    done: &'static str,
    the_end: &'static str,
    start_over: &'static str,
    return_to_map: &'static str,
    other_language: &'static str,
    hint: &'static str,
    judge: &'static str,
    judging: &'static str,
    save_first: &'static str,
    /// It comes before Red's result.
    mean: &'static str,
    not_yet: &'static str,
}

const ENGLISH: Words = Words {
    show_me: "Show me",
    next: "Next",
    next_chapter: "Next chapter",
    back: "Back",
    done: "✔ Done",
    the_end: "✔ The end",
    start_over: "Start this chapter over",
    return_to_map: "Back to the chapter's map",
    other_language: "Español",
    hint: "Hint",
    judge: "Judge my bot",
    judging: "Playing ten runs…",
    save_first: "Save first: the saved files are played.",
    mean: "Red's mean",
    not_yet: "That is not enough yet.",
};

const SPANISH: Words = Words {
    show_me: "Enséñame",
    next: "Siguiente",
    next_chapter: "Siguiente capítulo",
    back: "Atrás",
    done: "✔ Hecho",
    the_end: "✔ Fin",
    start_over: "Empezar de nuevo este capítulo",
    return_to_map: "Volver al mapa del capítulo",
    other_language: "English",
    hint: "Pista",
    judge: "Evalúa mi bot",
    judging: "Jugando diez partidas…",
    save_first: "Guarda antes: se juega con los archivos guardados.",
    mean: "Media de Red",
    not_yet: "Todavía no basta.",
};

fn words_of(tutorial: &Tutorial) -> &'static Words {
    match tutorial.progress.language {
        Language::En => &ENGLISH,
        Language::Es => &SPANISH,
    }
}

pub fn show(context: &Context, world: &mut World, tutorial: &mut Tutorial, is_on_its_map: bool) {
    let area = world.resource::<Playground>().areas.tutorial;
    if !area.is_positive() {
        return;
    }
    let mut ui = ui_in(context, "tutorial", area);
    ui.set_clip_rect(area);
    ui.painter().rect_filled(area, 0, PAGE_COLOUR);
    let inner = area.shrink2(vec2(10.0, 6.0));
    let (body_area, footer_area) = inner.split_top_bottom_at_y(inner.bottom() - FOOTER_HEIGHT);

    let mut body = ui.new_child(UiBuilder::new().max_rect(body_area));
    body.horizontal(|ui| {
        chapter_menu(ui, world, tutorial);
        language_button(ui, tutorial);
    });
    let page_id = (tutorial.open, tutorial.progress.page);
    ScrollArea::vertical().id_salt(page_id).auto_shrink(false).show(&mut body, |ui| {
        show_page(ui, tutorial);
        if is_on_its_map {
            show_attempt(ui, world, tutorial);
        }
    });

    let footer_area = footer_area.with_min_y(footer_area.top() + 4.0);
    let mut footer =
        ui.new_child(UiBuilder::new().max_rect(footer_area).layout(Layout::right_to_left(Align::Center)));
    footer.spacing_mut().button_padding = vec2(10.0, 3.0);
    let mut playground = world.resource_mut::<Playground>();
    if is_on_its_map {
        next_button(&mut footer, &mut playground, tutorial);
        step_status(&mut footer, tutorial);
        footer.with_layout(Layout::left_to_right(Align::Center), |ui| back_button(ui, tutorial));
    } else if footer.button(words_of(tutorial).return_to_map).clicked() {
        playground.open(tutorial.map());
    }
}

fn chapter_menu(ui: &mut Ui, world: &mut World, tutorial: &mut Tutorial) {
    let menu = ComboBox::from_id_salt("chapter")
        .selected_text(tutorial.chapter().title())
        .width(270.0)
        .height(560.0)
        .truncate();
    let menu = menu.show_ui(ui, |ui| {
        if ui.button(words_of(tutorial).start_over).clicked() {
            tutorial.start_over(world);
        }
        ui.separator();
        for (index, chapter) in tutorial.chapters.iter().enumerate() {
            let is_finished = tutorial.progress.pages_done(&chapter.name) >= chapter.pages.len();
            let title = format!("{}{}", chapter.title(), if is_finished { "  ✔" } else { "" });
            if ui.selectable_label(index == tutorial.open, title).clicked() {
                world.resource_mut::<Playground>().open(chapter.map());
            }
        }
    });
    menu.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "chapter"));
}

fn language_button(ui: &mut Ui, tutorial: &mut Tutorial) {
    if ui.button(words_of(tutorial).other_language).clicked() {
        tutorial.progress.language = match tutorial.progress.language {
            Language::En => Language::Es,
            Language::Es => Language::En,
        };
        tutorial.chapters = book::read(tutorial.progress.language);
    }
}

fn show_page(ui: &mut Ui, tutorial: &Tutorial) {
    let pages = &tutorial.chapter().pages;
    let number = tutorial.progress.page;
    let page = &pages[number];
    ui.spacing_mut().item_spacing.y = 6.0;
    if number > 0 {
        ui.horizontal(|ui| {
            ui.label(RichText::new(&page.title).size(16.0).color(GOLD));
            ui.colored_label(FAINT, format!("{number}/{}", pages.len() - 1));
        });
    } else {
        // The first page's title is the chapter's, which the menu shows.
        ui.add_space(2.0);
    }
    // A challenge's hints come under its buttons.
    let shown = if tutorial.attempt.is_some() { 1 } else { page.paragraphs.len() };
    for (index, paragraph) in page.paragraphs.iter().take(shown).enumerate() {
        let is_help = page.step.is_some() && index == HELP_PARAGRAPH;
        ui.label(lay_out(paragraph, is_help));
    }
    if let Some(error) = &tutorial.save_error {
        ui.colored_label(Color32::LIGHT_RED, error);
    }
}

/// Adds a challenge's buttons, its result, and the hints that have been asked for.
fn show_attempt(ui: &mut Ui, world: &World, tutorial: &mut Tutorial) {
    let words = words_of(tutorial);
    let Some(attempt) = &mut tutorial.attempt else { return };
    let hints = &tutorial.chapters[tutorial.open].pages[tutorial.progress.page].paragraphs[1..];
    let is_unsaved = world.resource::<Editor>().has_unsaved_edits();
    let hints_before = attempt.hints_shown;
    ui.horizontal(|ui| {
        if ui.add_enabled(!is_unsaved && !attempt.is_being_judged(), Button::new(words.judge)).clicked() {
            attempt.judge(world);
        }
        if ui.add_enabled(attempt.hints_shown < hints.len(), Button::new(words.hint)).clicked() {
            attempt.hints_shown += 1;
        }
        if attempt.is_being_judged() {
            ui.spinner();
            ui.label(words.judging);
        }
    });
    if is_unsaved {
        ui.colored_label(FAINT, words.save_first);
    }
    match &attempt.result {
        Some(Ok(mean)) => {
            let result = format!("{}: {mean:.1} {}.", words.mean, attempt.goal.measure);
            if attempt.has_passed() {
                ui.colored_label(DONE_COLOUR, result);
            } else {
                ui.colored_label(GOLD, format!("{result} {}", words.not_yet));
            }
        }
        Some(Err(errors)) => _ = ui.colored_label(Color32::LIGHT_RED, errors.to_string()),
        None => {}
    }
    for hint in hints.iter().take(attempt.hints_shown) {
        ui.separator();
        ui.label(lay_out(hint, true));
    }
    if attempt.hints_shown > hints_before {
        ui.scroll_to_cursor(Some(Align::BOTTOM));
    }
}

fn lay_out(paragraph: &[Span], is_help: bool) -> LayoutJob {
    let font = FontId::proportional(if is_help { 13.0 } else { 14.0 });
    let mut job = LayoutJob::default();
    for span in paragraph {
        let colour = match span.emphasis {
            Emphasis::Code => CODE_COLOUR,
            _ if is_help => FAINT,
            Emphasis::Strong => STRONG_COLOUR,
            Emphasis::None | Emphasis::Italic => TEXT,
        };
        let italics = span.emphasis == Emphasis::Italic;
        job.append(&span.text, 0.0, TextFormat { italics, ..TextFormat::simple(font.clone(), colour) });
    }
    job
}

fn is_last_page(tutorial: &Tutorial) -> bool {
    tutorial.progress.page + 1 == tutorial.chapter().pages.len()
}

fn next_chapter(tutorial: &Tutorial) -> Option<&Chapter> {
    tutorial.chapters.get(tutorial.open + 1)
}

fn next_button(ui: &mut Ui, playground: &mut Playground, tutorial: &mut Tutorial) {
    let words = words_of(tutorial);
    let is_done = tutorial.is_page_done();
    let is_enabled = is_done && tutorial.demo.is_none();
    let mut button = |title: &str| ui.add_enabled(is_enabled, Button::new(title).selected(is_done));
    if !is_last_page(tutorial) {
        if button(words.next).clicked() {
            tutorial.turn_to(tutorial.progress.page + 1);
        }
    } else if let Some(chapter) = next_chapter(tutorial)
        && button(words.next_chapter).clicked()
    {
        playground.open(chapter.map());
    }
}

/// Shows "Show me" until the step is done, and then a tick.
fn step_status(ui: &mut Ui, tutorial: &mut Tutorial) {
    let words = words_of(tutorial);
    if tutorial.tasks.is_empty() && tutorial.attempt.is_none() {
        return;
    }
    if tutorial.is_page_done() {
        let is_the_end = is_last_page(tutorial) && next_chapter(tutorial).is_none();
        let status = if is_the_end { words.the_end } else { words.done };
        ui.label(RichText::new(status).size(15.0).color(DONE_COLOUR));
        return;
    }
    if tutorial.attempt.is_some() {
        return;
    }
    let show_me = ui.add_enabled(tutorial.demo.is_none(), Button::new(words.show_me));
    if show_me.clicked() {
        tutorial.demo = Some(DemoPointer::new(ui.ctx(), show_me.rect.center()));
    }
}

fn back_button(ui: &mut Ui, tutorial: &mut Tutorial) {
    let page = tutorial.progress.page;
    let button = Button::new(words_of(tutorial).back);
    if page > 0 && ui.add_enabled(tutorial.demo.is_none(), button).clicked() {
        tutorial.turn_to(page - 1);
    }
}
