//! The editor in Spanish. In a test, any text that has no translation panics as it is drawn.

use super::*;
use crate::{
    file::Family,
    text::{Language, t},
};

#[test]
fn every_tab_is_drawn_in_spanish_and_the_choice_is_remembered() {
    let mut harness = EditorHarness::with_tree();
    harness.click("Español");
    harness.assert_shows("Gana patrol. Este puntúa 0.30, frente a 0.08 de heal.");
    harness.assert_shows("ganaría si health bajara a");
    harness.click("node heal");
    harness.drag("key 2", vec2(-40.0, 0.0));
    for tab in
        ["Enseñar", "Cambios", "Datos", "Crear", "Sus curvas", "Mapa de decisiones", "Árbol", "Guardar"]
    {
        harness.click(tab);
    }
    harness.assert_shows("Guardado: heal.curve.ron");

    let mut harness = EditorHarness::open(harness.folder.clone());
    harness.assert_shows("Por qué");
    harness.world_mut().resource_mut::<Editor>().set_language(Some(Language::English));
    harness.ui.run_steps(3);
    harness.assert_shows("Why");
    harness.assert_hides("Español");
}

#[test]
fn a_users_names_are_not_translated() {
    let brain =
        r#"(extends: "base.brain.ron", nodes: [(id: "Save", score: Constant(0.1), then: Action("idle"))])"#;
    let mut harness = EditorHarness::with_brain(brain, 720.0);
    harness.click("Español");
    harness.assert_shows("frente a 0.10 de Save");
}

fn assert_is_translated<F: Family>() {
    for description in F::all().map(F::description) {
        assert!(!Language::Spanish.speak(|| t(description.label)).is_empty());
        assert_ne!(Language::Spanish.speak(|| t(description.help)), description.help);
        for field in description.number_fields() {
            assert_ne!(Language::Spanish.speak(|| t(field.help)), field.help);
        }
    }
}

#[test]
fn every_kind_in_a_menu_has_its_spanish() {
    assert_is_translated::<crate::tree::TreeNodeKind>();
    assert_is_translated::<crate::score::ScoreKind>();
    assert_is_translated::<crate::score::ConditionKind>();
    assert_is_translated::<crate::brain::PickKind>();
    assert_is_translated::<crate::brain::ThenKind>();
    assert_is_translated::<crate::brain::CommitKind>();
    assert_is_translated::<crate::brain::Ending>();
    assert_is_translated::<crate::spatial::MeasureKind>();
    assert_is_translated::<Segment>();
}
