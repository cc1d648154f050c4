use leptos::prelude::*;
use model::{Computer, Result, TURTLE_SLOTS, TurtleReport, TurtleVerb};

use crate::pages::Visit;
use crate::pages::parts::{card, problem};
use crate::widgets::{self, Tone};

/// The remote control of one turtle, with its latest report.
pub fn turtle(visit: &Visit, turtle: &Computer, report: &Result<TurtleReport>) -> String {
    let action = format!("turtles/{}", turtle.id.0);
    visit.page(&turtle.label, "Remote control.", || {
        let report = match report {
            Ok(report) => report,
            Err(error) => return problem(error),
        };
        let tone = if report.ok { Tone::Plain } else { Tone::Warning };
        let said = report.reason.as_ref().or(report.block.as_ref());
        let fuel = report.fuel.map_or("unlimited".to_owned(), |fuel| fuel.to_string());
        view! {
            <div class="columns">
                {card(
                    "Drive",
                    (
                        visit.form(&action, "", controls()),
                        said.map(|said| widgets::message(tone, "Turtle:", said)),
                    ),
                )} {card(format!("Fuel: {fuel}"), visit.form(&action, "slots", slots(report)))}
            </div>
        }
        .into_any()
    })
}

fn controls() -> AnyView {
    use TurtleVerb::*;
    let groups: [(&str, &[(TurtleVerb, &str)]); 6] = [
        ("Move", &[(Forward, "Forward"), (Back, "Back"), (Up, "Up"), (Down, "Down")]),
        ("Turn", &[(TurnLeft, "Left"), (TurnRight, "Right")]),
        ("Dig", &[(Dig, "Ahead"), (DigUp, "Above"), (DigDown, "Below")]),
        ("Place", &[(Place, "Ahead"), (PlaceUp, "Above"), (PlaceDown, "Below")]),
        ("Inspect", &[(Inspect, "Ahead"), (InspectUp, "Above"), (InspectDown, "Below")]),
        ("Fuel", &[(Refuel, "Burn the selected slot")]),
    ];
    let button = |&(verb, label): &(TurtleVerb, &'static str)| {
        view! {
            <button type="submit" name="action" value=verb.as_str()>
                {label}
            </button>
            " "
        }
    };
    let group = |(title, verbs): (&'static str, &[_])| {
        view! {
            <div class="row controls" role="group" aria-label=title>
                <b>{title}</b>
                " "
                {verbs.iter().map(button).collect_view()}
            </div>
        }
    };
    groups.map(group).into_any()
}

fn slots(report: &TurtleReport) -> AnyView {
    let slot = |slot: u8| {
        let stack = report.inventory.iter().find(|stack| stack.slot == slot);
        let name = stack.map(|it| it.name.rsplit(':').next().unwrap_or_default().replace('_', " "));
        view! {
            <button
                type="submit"
                name="slot"
                value=slot
                aria-pressed=(slot == report.selected).to_string()
            >
                <b>{stack.map(|stack| stack.count)}</b>
                " "
                {name.unwrap_or_else(|| "empty".to_owned())}
            </button>
            " "
        }
    };
    view! {
        <input type="hidden" name="action" value=TurtleVerb::Select.as_str() />
        {(1..=TURTLE_SLOTS).map(slot).collect_view()}
    }
    .into_any()
}
