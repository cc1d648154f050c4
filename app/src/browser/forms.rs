//! Sends the page's forms without leaving it, and each only once at a time.

use std::time::Duration;

use gloo_net::http::Request;
use leptos::prelude::{document, set_timeout, window};
use leptos::task::spawn_local;
use model::action::SCRIPT_HEADER;
use model::{ErrorBody, Result};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    Element, Event, FormData, HtmlElement, HtmlFormElement, HtmlInputElement,
    ScrollIntoViewOptions, ScrollLogicalPosition, SubmitEvent, UrlSearchParams,
};

use super::api::no_answer;
use super::page::{self, Notices};
use super::{absolute_url, dom};

/// A form stays busy for this long after its result, which outlasts a double click or a second Enter.
const COOL_DOWN: Duration = Duration::from_millis(500);

/// One that has led to another page stays busy until that has surely come.
const LEAVING_TIME: Duration = Duration::from_secs(10);

pub fn take_over() {
    dom::listen(&document(), "submit", submit);
    dom::listen(&document(), "input", |event| {
        link_slider(&event);
        search(&dom::around_target(&event, "form[data-instant]")?.unchecked_into())
    });
    // Something may have been typed while the page was loading.
    let field = dom::find("form[data-instant] [type=search]")
        .map(Element::unchecked_into::<HtmlInputElement>);
    _ = field.filter(|it| it.value() != it.default_value()).and_then(|it| search(&it.form()?));
    _ = dom::find("form.automatic button").map(|it| it.unchecked_into::<HtmlElement>().click());
}

fn fields_of(form: &HtmlFormElement) -> Option<UrlSearchParams> {
    UrlSearchParams::new_with_str_sequence_sequence(&FormData::new_with_form(form).ok()?.into())
        .ok()
}

/// Shows the results of a search as it is typed.
fn search(form: &HtmlFormElement) -> Option<()> {
    page::visit(format!("{}?{}", page::path(), String::from(fields_of(form)?.to_string())));
    Some(())
}

/// Keeps a slider and the list whose options it steps through in agreement.
fn link_slider(event: &Event) -> Option<()> {
    let pair = dom::around_target(event, ".stepped")?;
    let slider: HtmlInputElement = pair.query_selector("[type=range]").ok()??.unchecked_into();
    let list: web_sys::HtmlSelectElement = pair.query_selector("select").ok()??.unchecked_into();
    match dom::around_target(event, "select") {
        Some(_) => slider.set_value_as_number(list.selected_index().into()),
        None => list.set_selected_index(slider.value_as_number() as i32),
    }
    Some(())
}

fn submit(event: Event) -> Option<()> {
    // An island sends its own form.
    let form = dom::around_target(&event, "form")
        .filter(|it| !it.closest("leptos-island").is_ok_and(|it| it.is_some()))?;
    let form: HtmlFormElement = form.unchecked_into();
    if form.has_attribute("data-instant") {
        event.prevent_default();
        return search(&form);
    }
    let target = form.get_attribute("action").filter(|_| form.method() == "post")?;
    event.prevent_default();
    if form.has_attribute("aria-busy") {
        return None;
    }
    let (fields, button) = (fields_of(&form)?, event.unchecked_ref::<SubmitEvent>().submitter());
    if let Some((name, value)) =
        button.as_ref().and_then(|it| it.get_attribute("name").zip(it.get_attribute("value")))
    {
        fields.append(&name, &value);
    }
    let body = match &*form.enctype() {
        "multipart/form-data" => JsValue::from(FormData::new_with_form(&form).ok()?),
        _ => fields.into(),
    };
    let busy: Vec<Element> =
        button.map(Element::from).into_iter().chain([form.clone().into()]).collect();
    busy.iter().for_each(|it| _ = it.set_attribute("aria-busy", "true"));
    spawn_local(async move {
        let still_busy = match post(&target, body).await {
            Ok(next) => show_result(&form, &next).await,
            Err(error) => {
                show_failure(&error.message);
                COOL_DOWN
            }
        };
        set_timeout(
            move || busy.iter().for_each(|it| _ = it.remove_attribute("aria-busy")),
            still_busy,
        );
    });
    Some(())
}

/// Gives the page that has the result.
async fn post(target: &str, body: JsValue) -> Result<String> {
    let request = Request::post(&absolute_url(target)).header(SCRIPT_HEADER, "1").body(body);
    let response = request.map_err(|_| no_answer())?.send().await.map_err(|_| no_answer())?;
    match response.headers().get("location") {
        Some(next) => Ok(next),
        None => Err(response.json::<ErrorBody>().await.map_or_else(|_| no_answer(), |it| it.error)),
    }
}

/// Gives the time for which the form is to stay busy.
async fn show_result(form: &HtmlFormElement, next: &str) -> Duration {
    let is_here = next
        .split_once('?')
        .is_some_and(|(path, query)| path == page::path() && query.contains("notice="));
    if !(is_here && page::is_live() && page::show(next, Notices::Remove).await.is_ok()) {
        // Going back to a page that sends its form by itself would only lead here again.
        let (location, is_automatic) =
            (window().location(), form.matches(".automatic") == Ok(true));
        _ = if is_automatic { location.replace(next) } else { location.assign(next) };
        return LEAVING_TIME;
    }
    // The result may have added to the query, as the start of a job does.
    let (path, query) = next.split_once('?').unwrap_or_default();
    let query: Vec<_> = query.split('&').filter(|field| !field.starts_with("notice=")).collect();
    page::set_address(format!("{path}?{}", query.join("&")).trim_end_matches('?'));
    if dom::find("[data-refused]").is_none() {
        form.reset();
        _ = form.closest("details").map(|it| it.map(|it| it.remove_attribute("open")));
    } else if let Ok(Some(field)) = form.query_selector("[aria-invalid]") {
        _ = field.unchecked_into::<HtmlElement>().focus();
    }
    if let Some(result) = dom::find("#content [data-notice]") {
        let nearest = ScrollIntoViewOptions::new();
        nearest.set_block(ScrollLogicalPosition::Nearest);
        result.scroll_into_view_with_scroll_into_view_options(&nearest);
    }
    COOL_DOWN
}

/// For a form that has not reached its action. What was typed stays where it is.
fn show_failure(text: &str) -> Option<()> {
    let message = document().create_element("p").ok()?;
    message.set_class_name("message bad");
    message.set_attribute("data-notice", "").ok()?;
    message.set_text_content(Some(text));
    dom::find("#toast")?.replace_children_with_node_1(&message);
    Some(())
}
