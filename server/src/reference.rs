//! Writes `docs/reference.md` from the registry and the command line, and checks that it is current.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use clap::{Arg, Command, CommandFactory};
use model::action::Returns;
use serde_json::Value;

const INTRODUCTION: &str = "# Reference

This page lists every command, flag, tool and route. It is generated from the code, so do not edit it. To
write it again, run `BLOCKDECK_WRITE_DOCS=1 scripts/test reference`.
";

fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut text = format!("\n| {} |\n|{}\n", headings.join(" | "), "---|".repeat(headings.len()));
    for row in rows {
        let cells: Vec<_> = row.iter().map(|cell| cell.replace('|', "\\|")).collect();
        _ = writeln!(text, "| {} |", cells.join(" | "));
    }
    text
}

fn code(text: impl AsRef<str>) -> String {
    if text.as_ref().is_empty() { String::new() } else { format!("`{}`", text.as_ref()) }
}

/// The arguments that a user can give to `command` itself.
fn arguments(command: &Command) -> impl Iterator<Item = &Arg> {
    let is_builtin = |it: &Arg| ["help", "version"].contains(&it.get_id().as_str());
    command.get_arguments().filter(move |it| !it.is_hide_set() && !is_builtin(it))
}

fn command_rows(command: &Command, rows: &mut Vec<Vec<String>>) {
    for inner in command.get_subcommands().filter(|it| !it.is_hide_set() && it.get_name() != "help")
    {
        if inner.has_subcommands() {
            command_rows(inner, rows);
            continue;
        }
        let written =
            |it: &Arg| if it.is_positional() { it.to_string() } else { format!("[{it}]") };
        let own = arguments(inner).filter(|it| !it.is_global_set()).map(written);
        let line: Vec<_> = inner.get_bin_name().map(String::from).into_iter().chain(own).collect();
        rows.push(vec![code(line.join(" ")), inner.get_about().unwrap_or_default().to_string()]);
    }
}

fn command_line() -> String {
    let (mut cli, mut commands) = (crate::cli::Cli::command(), Vec::new());
    cli.build();
    command_rows(&cli, &mut commands);
    let flag = |it: &Arg| {
        let default = it.get_default_values().first().filter(|_| it.get_action().takes_values());
        let default = default.map(|value| format!(" [default: {}]", value.display()));
        let variable = it.get_env().unwrap_or_default().to_string_lossy();
        vec![
            code(it.to_string()),
            code(variable),
            format!("{}{}", it.get_help().unwrap_or_default(), default.unwrap_or_default()),
        ]
    };
    format!(
        "\n## Commands\n\nAdd `--help` to a command to see what each of its arguments means.\n{}\n## Flags\n\n\
         These go before or after any command. [Configuration](configuration.md) explains them.\n{}",
        table(&["Command", "Does"], commands),
        table(
            &["Flag", "Variable", "Meaning"],
            arguments(&cli).filter(|it| it.is_global_set()).map(flag)
        ),
    )
}

/// The names of an object's fields, with a star after each that it must have.
fn fields(schema: &Value) -> Vec<String> {
    let is_required =
        |name: &str| schema["required"].as_array().is_some_and(|all| all.contains(&name.into()));
    let names = schema["properties"].as_object().into_iter().flatten().map(|(name, _)| name);
    names.map(|name| code(name) + if is_required(name) { "\\*" } else { "" }).collect()
}

/// One table for each group of callers.
fn by_holders(
    headings: &[&str],
    rows: impl Iterator<Item = (&'static panel::Entry, Vec<String>)>,
) -> String {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (action, row) in rows {
        groups.entry(action.permission.holders()).or_default().push(row);
    }
    groups
        .into_iter()
        .map(|(holders, rows)| format!("\nThese take {holders}.\n{}", table(headings, rows)))
        .collect()
}

fn tools() -> String {
    let row = |action: &'static panel::Entry| {
        let tool =
            crate::mcp::tools::TOOL_LIST.tools.iter().find(|tool| tool.name == action.name)?;
        Some((action, vec![code(action.name), fields(&tool.schema_as_json_value()).join(", ")]))
    };
    let tables = by_holders(&["Tool", "Arguments"], panel::actions().iter().filter_map(row));
    format!(
        "\n## Tools\n\n[MCP](mcp.md) has an example of each. A star marks a required argument.\n{tables}"
    )
}

fn routes() -> String {
    let document = crate::web::openapi_document();
    let resolve = |schema: &Value| {
        schema["$ref"].as_str().and_then(|it| document.pointer(&it[1..])).unwrap_or(schema).clone()
    };
    let result = |schema: &Value| fields(&resolve(schema)).join(", ").replace("\\*", "");
    let row = |action: &'static panel::Entry| {
        let route = action.route.as_ref()?.info;
        let operation =
            &document["paths"][route.path.replace('*', "")][route.method.as_str().to_lowercase()];
        let body = |part: &Value| part["content"]["application/json"]["schema"].clone();
        let query = operation["parameters"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|it| it["in"] == "query");
        let query = query.map(|it| {
            code(it["name"].as_str().unwrap_or_default())
                + if it["required"] == true { "\\*" } else { "" }
        });
        let takes: Vec<_> = query.chain(fields(&body(&operation["requestBody"]))).collect();
        let success = body(&operation["responses"]["200"]);
        let gives = match route.output {
            Returns::Nothing => "204".to_owned(),
            Returns::Json(_) => result(&success),
            Returns::List(key, _) => format!(
                "`{key}`: a list of {}",
                Some(result(&success["properties"][key]["items"]))
                    .filter(|it| !it.is_empty())
                    .unwrap_or("values".to_owned())
            ),
            Returns::Job => "202, `job_id`".to_owned(),
            Returns::Media(media_type) => code(media_type),
            Returns::Socket => "A [WebSocket](protocols.md)".to_owned(),
        };
        let name = code(format!("{} {}", route.method, route.path))
            + if route.is_for_computers { " †" } else { "" };
        Some((action, vec![name, route.summary.to_owned(), takes.join(", "), gives]))
    };
    let mut rows: Vec<_> = panel::actions().iter().filter_map(row).collect();
    rows.sort_by_key(|(action, _)| action.route.as_ref().map(|it| (it.info.path, it.info.method)));
    format!(
        "\n## Routes\n\n[API](api.md) explains how to call these, and `/api/openapi.json` describes each field. A star marks a\n\
         required field, and † a route that `--bridge-bind` also serves. Some arguments need more rights than the\n\
         route itself.\n{}",
        by_holders(&["Route", "Does", "Takes", "Gives"], rows.into_iter())
    )
}

#[test]
fn the_reference_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/reference.md");
    let current = [INTRODUCTION, &command_line(), &tools(), &routes()].concat();
    if std::env::var_os("BLOCKDECK_WRITE_DOCS").is_some() {
        std::fs::write(&path, &current).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap() == current;
    assert!(
        is_current,
        "docs/reference.md is out of date. Run: BLOCKDECK_WRITE_DOCS=1 scripts/test reference"
    );
}
