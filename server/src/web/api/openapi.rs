//! Describes the routes in the registry, as OpenAPI 3.1.

use axum::routing::get;
use axum::{Json, Router};
use model::action::{Returns, RouteInfo, path_parameters};
use model::{ErrorBody, Permission};
use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::web::App;
use crate::web::auth::Session;
use crate::web::error::ApiResult;

pub fn routes() -> Router<App> {
    let describe = async |session: Session| -> ApiResult<_> {
        session.caller.require(Permission::View)?;
        Ok(Json(document()))
    };
    Router::new().route("/api/openapi.json", get(describe))
}

/// The document is large and seldom asked for, so it is not kept.
pub fn document() -> Value {
    let mut schemas = SchemaSettings::draft2020_12()
        .with(|it| it.definitions_path = "/components/schemas".into())
        .into_generator();
    let mut paths = json!({});
    let routes = panel::actions().iter().filter_map(|action| Some(action.route.as_ref()?.info));
    for route in routes.filter(|route| !matches!(route.output, Returns::Socket)) {
        paths[route.path.replace('*', "")][route.method.as_str().to_lowercase()] =
            operation(&route, &mut schemas);
    }
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Blockdeck", "version": env!("CARGO_PKG_VERSION") },
        "security": [{ "basic": [] }, { "bearer": [] }],
        "paths": paths,
        "components": {
            "schemas": schemas.take_definitions(true),
            "securitySchemes": {
                "basic": { "type": "http", "scheme": "basic" },
                "bearer": { "type": "http", "scheme": "bearer" },
            },
        },
    })
}

fn operation(route: &RouteInfo, schemas: &mut SchemaGenerator) -> Value {
    let in_path = |name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } });
    let mut parameters: Vec<_> = path_parameters(route.path).map(in_path).collect();
    let error = schemas.subschema_for::<ErrorBody>().to_value();
    let mut operation = json!({ "summary": route.summary, "responses": { "default": json_content("An error", error) } });

    let input = input_outside_path(route, schemas);
    if route.method.has_body() {
        operation["requestBody"] = json_content("An empty body counts as {}", input);
    } else {
        let is_required =
            |name: &str| input["required"].as_array().is_some_and(|all| all.contains(&name.into()));
        parameters.extend(input["properties"].as_object().into_iter().flatten().map(|(name, schema)| {
            json!({ "name": name, "in": "query", "required": is_required(name), "schema": schema })
        }));
    }
    operation["parameters"] = parameters.into();

    let (status, success) = match route.output {
        Returns::Nothing | Returns::Socket => ("204", json!({ "description": "Done" })),
        Returns::Json(schema) => ("200", json_content("The result", schema(schemas).to_value())),
        Returns::List(key, schema) => {
            let list = json!({ "type": "object", "properties": { key: schema(schemas) }, "required": [key] });
            ("200", json_content("The result", list))
        }
        Returns::Job => {
            let job = json!({ "type": "object", "properties": { "job_id": { "type": "integer" } }, "required": ["job_id"] });
            ("202", json_content("The job that does it", job))
        }
        Returns::Media(media_type) => {
            ("200", json!({ "description": route.summary, "content": { media_type: {} } }))
        }
    };
    operation["responses"][status] = success;
    operation
}

/// The schema of the action's fields, without those that the path gives.
fn input_outside_path(route: &RouteInfo, schemas: &mut SchemaGenerator) -> Value {
    let mut input = route.input.map_or(json!(true), |schema| schema(schemas).to_value());
    // An action that only wraps another type is described by a reference to that.
    let wrapped =
        input["$ref"].as_str().and_then(|it| schemas.definitions().get(it.rsplit('/').next()?));
    if let Some(wrapped) = wrapped {
        input = wrapped.clone();
    }
    for name in path_parameters(route.path) {
        if let Some(Value::Object(fields)) = input.get_mut("properties") {
            fields.remove(name);
        }
        if let Some(Value::Array(required)) = input.get_mut("required") {
            required.retain(|it| it != name);
        }
    }
    input
}

fn json_content(description: &str, schema: Value) -> Value {
    json!({ "description": description, "content": { "application/json": { "schema": schema } } })
}
