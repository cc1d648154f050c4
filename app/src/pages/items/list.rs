use leptos::prelude::*;
use model::Item;

use crate::components::swatch;

/// The items as HTML. The view borrows its text, so that it is written uncopied.
pub fn item_list(items: &[Item], can_give: bool) -> String {
    items.iter().map(|item| tile(item, can_give)).collect_view().to_html()
}

fn tile(item: &Item, can_give: bool) -> impl IntoView {
    let id = item.id.as_str();
    let stacking = item.stack_size.map(|size| match size {
        1 => "Does not stack".to_owned(),
        _ => format!("Stacks to {size}"),
    });
    let button = can_give.then(|| {
        view! {
            <button type="submit" name="item" value=id aria-label=["Give ", id].concat()>
                "Give"
            </button>
        }
    });
    view! {
        <li data-key=id>
            {swatch(id, item.has_icon)}
            <span class="what">
                <b>{item.name.as_str()}</b>
                " "
                <code title=id>{id.trim_start_matches("minecraft:")}</code>
                " "
                <small>{stacking}</small>
            </span>
            " "
            {button}
        </li>
    }
}
