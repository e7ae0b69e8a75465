//! The page that is open, and the buttons under it.

use bevy::prelude::World;
use bevy_egui::egui::{
    Align, Button, Color32, ComboBox, Context, FontId, Id, LayerId, Layout, RichText, ScrollArea, TextFormat,
    Theme, Ui, UiBuilder, WidgetInfo, WidgetType, text::LayoutJob,
};

use super::{
    Tutorial,
    book::{self, Emphasis},
    hand::{GOLD, Hand},
};
use crate::{
    playground::{Playground, canvas},
    tutorial::Language,
};

pub const WIDTH: f32 = 372.0;
const PAPER: Color32 = Color32::from_rgb(36, 41, 52);
const DONE: Color32 = Color32::from_rgb(110, 220, 150);
const CODE: Color32 = Color32::from_rgb(150, 205, 255);
const FOOT_HEIGHT: f32 = 30.0;

/// In English and in Spanish.
type Words = [&'static str; 2];
const SHOW_ME: Words = ["Show me", "Enséñame"];
const NEXT: Words = ["Next", "Siguiente"];
const NEXT_CHAPTER: Words = ["Next chapter", "Siguiente capítulo"];
const BACK: Words = ["Back", "Atrás"];
const IS_DONE: Words = ["✔ Done", "✔ Hecho"];
const THE_END: Words = ["✔ The end", "✔ Fin"];
const START_OVER: Words = ["Start this chapter over", "Empezar de nuevo este capítulo"];
const RETURN: Words = ["Back to the chapter's map", "Volver al mapa del capítulo"];
const OTHER_LANGUAGE: Words = ["Español", "English"];

pub fn show(context: &Context, world: &mut World, tutorial: &mut Tutorial, is_on_its_map: bool) {
    let Some(area) = world.resource::<Playground>().tutorial_area else { return };
    let builder = UiBuilder::new().layer_id(LayerId::background()).max_rect(area);
    let mut ui = Ui::new(context.clone(), Id::new("tutorial"), builder);
    context.set_theme(Theme::Dark);
    ui.set_clip_rect(area);
    ui.painter().rect_filled(area, 0, PAPER);
    ui.visuals_mut().override_text_color = Some(canvas::TEXT);
    let inner = area.shrink2([10.0, 6.0].into());
    let (top, foot) = inner.split_top_bottom_at_y(inner.bottom() - FOOT_HEIGHT);

    let mut upper = ui.new_child(UiBuilder::new().max_rect(top));
    upper.horizontal(|ui| head(ui, world, tutorial));
    let place = (tutorial.progress.chapter, tutorial.progress.page);
    ScrollArea::vertical().id_salt(place).auto_shrink(false).show(&mut upper, |ui| text(ui, tutorial));

    let mut lower = ui.new_child(
        UiBuilder::new()
            .max_rect(foot.with_min_y(foot.top() + 4.0))
            .layout(Layout::right_to_left(Align::Center)),
    );
    lower.spacing_mut().button_padding = [10.0, 3.0].into();
    if is_on_its_map {
        buttons(&mut lower, world, tutorial);
    } else if lower.button(RETURN[tutorial.progress.language as usize]).clicked() {
        world.resource_mut::<Playground>().wanted_map = Some(tutorial.map());
    }
}

fn head(ui: &mut Ui, world: &mut World, tutorial: &mut Tutorial) {
    let language = tutorial.progress.language;
    let list = ComboBox::from_id_salt("chapter")
        .selected_text(tutorial.chapter().title())
        .width(270.0)
        .height(400.0)
        .truncate();
    let list = list.show_ui(ui, |ui| {
        for (position, chapter) in tutorial.chapters.iter().enumerate() {
            let tick =
                if tutorial.progress.pages_done(&chapter.name) >= chapter.pages.len() { "  ✔" } else { "" };
            if ui
                .selectable_label(position == tutorial.progress.chapter, format!("{}{tick}", chapter.title()))
                .clicked()
            {
                world.resource_mut::<Playground>().wanted_map = Some(chapter.map());
            }
        }
        ui.separator();
        if ui.button(START_OVER[language as usize]).clicked() {
            tutorial.start_over(world);
        }
    });
    list.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "chapter"));
    if ui.button(OTHER_LANGUAGE[language as usize]).clicked() {
        tutorial.progress.language = if language == Language::En { Language::Es } else { Language::En };
        tutorial.chapters = book::read(tutorial.progress.language);
    }
}

fn text(ui: &mut Ui, tutorial: &Tutorial) {
    let pages = &tutorial.chapter().pages;
    let number = tutorial.progress.page;
    let page = &pages[number];
    ui.spacing_mut().item_spacing.y = 6.0;
    if number > 0 {
        ui.horizontal(|ui| {
            ui.label(RichText::new(&page.title).size(16.0).color(GOLD));
            ui.label(RichText::new(format!("{number}/{}", pages.len() - 1)).color(canvas::FAINT));
        });
    } else {
        ui.add_space(2.0);
    }
    let is_a_step = page.step.is_some();
    for (position, paragraph) in page.paragraphs.iter().enumerate() {
        let is_help = is_a_step && position == 2;
        let mut job = LayoutJob::default();
        let size = if is_help { 13.0 } else { 14.0 };
        for (emphasis, words) in paragraph {
            let color = match emphasis {
                Emphasis::Code => CODE,
                Emphasis::Strong if !is_help => Color32::from_rgb(255, 236, 180),
                _ if is_help => canvas::FAINT,
                _ => canvas::TEXT,
            };
            let format = TextFormat {
                italics: *emphasis == Emphasis::Italic,
                ..TextFormat::simple(FontId::proportional(size), color)
            };
            job.append(words, 0.0, format);
        }
        ui.label(job);
    }
    tutorial.trouble.iter().for_each(|trouble| _ = ui.colored_label(Color32::LIGHT_RED, trouble));
}

/// From right to left.
fn buttons(ui: &mut Ui, world: &mut World, tutorial: &mut Tutorial) {
    let language = tutorial.progress.language as usize;
    let page = tutorial.progress.page;
    let is_done = tutorial.is_page_done();
    let is_last_page = page + 1 == tutorial.chapter().pages.len();
    let next_map = tutorial.chapters.get(tutorial.progress.chapter + 1).map(book::Chapter::map);
    let is_the_end = is_last_page && next_map.is_none();
    let next = Button::new((if is_last_page { NEXT_CHAPTER } else { NEXT })[language]).selected(is_done);
    if !is_the_end && ui.add_enabled(is_done && tutorial.hand.is_none(), next).clicked() {
        match is_last_page {
            true => world.resource_mut::<Playground>().wanted_map = next_map,
            false => tutorial.turn_to(page + 1),
        }
    } else if !is_done {
        let show_me = ui.add_enabled(tutorial.hand.is_none(), Button::new(SHOW_ME[language]));
        if show_me.clicked() {
            tutorial.hand = Some(Hand::new(ui.ctx(), show_me.rect.center()));
        }
    } else if !tutorial.tasks.is_empty() {
        ui.label(
            RichText::new((if is_the_end { THE_END } else { IS_DONE })[language]).size(15.0).color(DONE),
        );
    }
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        if page > 0 && ui.add_enabled(tutorial.hand.is_none(), Button::new(BACK[language])).clicked() {
            tutorial.turn_to(page - 1);
        }
    });
}
