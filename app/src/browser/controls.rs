//! The small things that any page can have: copy buttons, the toast, and suggestions for items.

use leptos::prelude::{document, request_animation_frame, set_timeout, window};
use leptos::task::spawn_local;
use model::SearchItems;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlDocument, HtmlInputElement, HtmlOptionElement, MouseEvent};

use super::taps::Places;
use super::{call, dom};

const SUGGESTIONS: usize = 12;
const COPIED_TIME: std::time::Duration = std::time::Duration::from_secs(2);

pub fn take_over() {
    dom::listen(&document(), "click", on_click);
    dom::listen(&document(), "input", |event| {
        let field = dom::around_target(&event, "[list=item-suggestions]")?;
        spawn_local(async move { _ = suggest_items(field.unchecked_into()).await });
        Some(())
    });
    // On a phone, the row of links scrolls.
    if let Some((row, link)) = dom::find("nav").zip(dom::find("nav [aria-current]")) {
        let middle = link.get_bounding_client_rect().left() as i32 + link.client_width() / 2;
        row.set_scroll_left(middle - row.client_width() / 2);
    }
}

fn on_click(event: Event) -> Option<()> {
    let control =
        dom::around_target(&event, ".copy, #toast > *, summary, form[method=post] button")?;
    match &*control.tag_name() {
        "SUMMARY" => {
            let places = Places::now();
            request_animation_frame(|| places.guard_those_that_moved());
        }
        "BUTTON" if control.class_name() == "copy" => copy(control)?,
        // The second click of a double click never sends a form.
        "BUTTON" if event.unchecked_ref::<MouseEvent>().detail() > 1 => event.prevent_default(),
        "BUTTON" => {}
        // Its text can still be selected.
        _ if window().get_selection().ok()??.is_collapsed() => control.remove(),
        _ => {}
    }
    Some(())
}

/// Copies the text before the button. The newer way to do that needs HTTPS.
fn copy(button: Element) -> Option<()> {
    window()
        .get_selection()
        .ok()??
        .select_all_children(button.previous_element_sibling()?.as_ref())
        .ok()?;
    if document().unchecked_into::<HtmlDocument>().exec_command("copy").ok()? {
        button.set_attribute("data-copied", "").ok()?;
        set_timeout(move || _ = button.remove_attribute("data-copied"), COPIED_TIME);
    }
    Some(())
}

async fn suggest_items(field: HtmlInputElement) -> Option<()> {
    let search =
        SearchItems { q: field.value(), limit: Some(SUGGESTIONS), ..SearchItems::default() };
    // Without suggestions, the form still takes a name.
    let found = call(&search).await.ok().filter(|_| field.value() == search.q)?;
    let list = dom::find("#item-suggestions")?;
    list.replace_children_with_node_0();
    for item in found.items {
        let id = item.id.as_str().trim_start_matches("minecraft:");
        let option = HtmlOptionElement::new_with_text_and_value(&item.name, id).ok()?;
        option.set_attribute("data-notice", "").ok()?;
        list.append_child(&option).ok()?;
    }
    Some(())
}
