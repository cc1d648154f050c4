//! The page that stands in for one that cannot be shown.

use leptos::prelude::*;
use model::Error;

use crate::components::Layout;

#[component]
pub fn ErrorPage(error: Error) -> AnyView {
    view! {
        <Layout title="That did not work" subtitle=error.message is_live=false>
            <p><a class="button" href="/">"Go to the overview"</a></p>
        </Layout>
    }
    .into_any()
}
