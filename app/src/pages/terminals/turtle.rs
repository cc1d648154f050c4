//! The remote control of one turtle.

use leptos::prelude::*;
use model::action::FormTarget;
use model::{CommandTurtle, Computer, Result, TURTLE_SLOTS, TurtleReport, TurtleVerb};

use crate::components::{ActionForm, Card, Layout, Message, Problem, Tone};

#[component]
pub fn TurtlePage(turtle: Computer, report: Result<TurtleReport>) -> AnyView {
    let (title, subtitle) = (turtle.label, "Control this turtle from here.");
    let report = match report {
        Ok(report) => report,
        Err(error) => {
            return view! { <Layout title subtitle is_live=false><Problem error /></Layout> }
                .into_any();
        }
    };
    let target = move || FormTarget::with::<CommandTurtle>(turtle.id);
    let tone = if report.ok { Tone::Plain } else { Tone::Warning };
    let text = report.reason.as_ref().or(report.block.as_ref()).cloned();
    let message = text.map(|text| view! { <Message tone heading="Turtle:" text /> });
    let fuel = report.fuel.map_or("unlimited".to_owned(), |fuel| fuel.to_string());
    let place = report.position.map_or("No GPS answers where it is.".to_owned(), |pos| {
        format!("GPS puts it at {}.", pos.spaced())
    });
    view! {
        <Layout title subtitle is_live=false>
            <div class="columns">
                <Card title="Drive">
                    <ActionForm target=target()><CommandButtons /></ActionForm>
                    {message}
                    <p class="muted">{place}</p>
                </Card>
                <Card title=format!("Fuel: {fuel}")>
                    <ActionForm target=target() class="slots"><SlotButtons report /></ActionForm>
                </Card>
            </div>
        </Layout>
    }
    .into_any()
}

#[component]
fn CommandButtons() -> AnyView {
    use TurtleVerb::*;
    let groups: [(&str, &[(TurtleVerb, &str)]); 10] = [
        ("Move", &[(Forward, "Forward"), (Back, "Back"), (Up, "Up"), (Down, "Down")]),
        ("Turn", &[(TurnLeft, "Left"), (TurnRight, "Right")]),
        ("Dig", &[(Dig, "Ahead"), (DigUp, "Above"), (DigDown, "Below")]),
        ("Place", &[(Place, "Ahead"), (PlaceUp, "Above"), (PlaceDown, "Below")]),
        ("Inspect", &[(Inspect, "Ahead"), (InspectUp, "Above"), (InspectDown, "Below")]),
        ("Drop", &[(Drop, "Ahead"), (DropUp, "Above"), (DropDown, "Below")]),
        ("Suck", &[(Suck, "Ahead"), (SuckUp, "Above"), (SuckDown, "Below")]),
        ("Attack", &[(Attack, "Ahead"), (AttackUp, "Above"), (AttackDown, "Below")]),
        ("Equip", &[(EquipLeft, "Left"), (EquipRight, "Right")]),
        ("Fuel", &[(RefuelOne, "Burn one item"), (Refuel, "Burn the stack")]),
    ];
    let button = |&(verb, label): &(TurtleVerb, &'static str)| {
        view! { <button type="submit" name="action" value=verb.as_str()>{label}</button> " " }
    };
    let group = |(title, verbs): (&'static str, &[_])| {
        view! {
            <div class="row controls" role="group" aria-label=title>
                <b>{title}</b> " " {verbs.iter().map(button).collect_view()}
            </div>
        }
    };
    groups.map(group).into_any()
}

#[component]
fn SlotButtons(report: TurtleReport) -> AnyView {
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
