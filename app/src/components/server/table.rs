use leptos::prelude::*;

/// A table with one cell in each row for each heading.
#[component]
pub fn Table(
    headings: &'static [&'static str],
    rows: Vec<Vec<AnyView>>,
    /// What to say instead if there are no rows.
    #[prop(optional)]
    empty: &'static str,
) -> AnyView {
    if rows.is_empty() {
        return view! { <p class="muted">{empty}</p> }.into_any();
    }
    // On a phone a row's cells are stacked, and each shows its own heading.
    let cell = |(cell, &heading)| view! { <td data-heading=heading>{cell}</td> };
    let row = |cells: Vec<AnyView>| {
        view! { <tr>{cells.into_iter().zip(headings).map(cell).collect_view()}</tr> }
    };
    view! {
        <table>
            <thead>
                <tr>{headings.iter().map(|&it| view! { <th>{it}</th> }).collect_view()}</tr>
            </thead>
            <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}
