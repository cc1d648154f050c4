//! Makes an element of the page look like one of a newer rendering, and keeps what the user has
//! typed, opened and focused.
//!
//! Invariant: an element with a `data-key` is only ever matched with one of the same key. Forms and
//! questions have one, so neither can come to mean something else.

use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, Node};

/// What becomes of the results of earlier forms, which are marked with `data-notice`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notices {
    Keep,
    Remove,
}

/// What two nodes must share for one to become the other.
#[derive(PartialEq, Eq)]
enum Identity {
    Key(String),
    Look(String),
    /// It matches nothing, so each result is new and starts its animations afresh.
    Notice,
}

fn identity(node: &Node) -> Identity {
    let Some(element) = node.dyn_ref::<Element>() else { return Identity::Look(node.node_name()) };
    let (tag, text) = (element.tag_name(), |name| element.get_attribute(name).unwrap_or_default());
    // A row goes by the first key in it.
    let inner = matches!(&*tag, "TR" | "LI").then(|| element.query_selector("[data-key]").ok()?);
    let key = element.get_attribute("data-key").or_else(|| inner??.get_attribute("data-key"));
    match key {
        _ if element.has_attribute("data-notice") => Identity::Notice,
        Some(key) => Identity::Key(tag + &key),
        None => {
            Identity::Look([tag, text("class"), text("name"), text("data-component")].join(" "))
        }
    }
}

/// Comments only mark the places of absent views.
fn children(parent: &Node) -> Vec<(Identity, Node)> {
    let nodes = std::iter::successors(parent.first_child(), Node::next_sibling);
    nodes.filter(|it| it.node_type() != Node::COMMENT_NODE).map(|it| (identity(&it), it)).collect()
}

pub fn morph(old: &Element, new: &Element, notices: Notices) {
    // An island keeps itself up to date.
    if old.has_attribute("data-component") {
        return;
    }
    // A refused form has the user's choices as its defaults, and new defaults would replace them.
    let is_refused = || old.closest("form").ok()??.query_selector("[data-refused]").ok()?;
    if notices == Notices::Keep && old.tag_name() == "SELECT" && is_refused().is_some() {
        return;
    }
    morph_attributes(old, new, notices);
    let (mut unmatched, wanted) = (children(old), children(new));
    unmatched.retain(|(identity, node)| {
        let is_gone = match identity {
            Identity::Key(_) => !wanted.iter().any(|(other, _)| other == identity),
            Identity::Notice if notices == Notices::Keep => return false,
            Identity::Notice => true,
            Identity::Look(_) => false,
        };
        !(is_gone && old.remove_child(node).is_ok())
    });
    // The nodes before this one have been passed over, and only a key brings one back.
    let mut next = 0;
    for (identity, node) in wanted {
        let is_match = |(other, _): &(Identity, Node)| *other == identity;
        let mut before_next_key =
            unmatched[next..].iter().take_while(|it| !matches!(it.0, Identity::Key(_)));
        let place = match identity {
            Identity::Key(_) => unmatched.iter().position(is_match),
            _ => before_next_key.position(is_match).map(|offset| next + offset),
        };
        let Some(place) = place else {
            if let Ok(copy) = document().import_node_with_deep(&node, true) {
                _ = old.insert_before(&copy, unmatched.get(next).map(|it| &it.1));
            }
            continue;
        };
        let (_, kept) = unmatched.remove(place);
        if place < next {
            next -= 1;
            _ = old.insert_before(&kept, unmatched.get(next).map(|it| &it.1));
        } else {
            next = place;
        }
        match (kept.dyn_ref(), node.dyn_ref()) {
            (Some(kept), Some(node)) => morph(kept, node, notices),
            _ if kept.node_value() != node.node_value() => {
                kept.set_node_value(node.node_value().as_deref())
            }
            _ => {}
        }
    }
    for (_, node) in unmatched {
        _ = old.remove_child(&node);
    }
}

/// A field's `value` attribute is only its default, so what has been typed stays.
fn morph_attributes(old: &Element, new: &Element, notices: Notices) {
    let is_users = |name: &str| {
        matches!(name, "open" | "aria-busy" | "style")
            || name == "aria-invalid" && notices == Notices::Keep
    };
    let names = |element: &Element| {
        element.get_attribute_names().to_vec().into_iter().filter_map(|it| it.as_string())
    };
    for name in names(old).filter(|name| !new.has_attribute(name) && !is_users(name)) {
        _ = old.remove_attribute(&name);
    }
    for name in names(new).filter(|name| name != "open" || notices == Notices::Remove) {
        if let Some(value) =
            new.get_attribute(&name).filter(|it| old.get_attribute(&name).as_ref() != Some(it))
        {
            _ = old.set_attribute(&name, &value);
        }
    }
}
