//! Describes routes by the types of their handlers, as OpenAPI 3.1.

use axum::extract::{Path, Query};
use axum::handler::Handler;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::Response;
use axum::routing::{MethodFilter, on};
use axum::{Json, Router};
use model::ErrorBody;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use super::Body;
use crate::web::App;
use crate::web::auth::Session;
use crate::web::error::ApiResult;

/// Routes, and the description of each.
#[derive(Default)]
pub struct Table {
    pub router: Router<App>,
    operations: Vec<Operation>,
}

struct Operation {
    path: &'static str,
    method: Method,
    summary: &'static str,
    describe: fn(&mut Value, &mut SchemaGenerator),
}

impl Table {
    pub fn route<H, T: 'static, Arguments>(
        mut self,
        path: &'static str,
        method: Method,
        summary: &'static str,
        handler: H,
    ) -> Self
    where
        H: Handler<T, App> + Described<Arguments>,
    {
        self.operations.push(Operation {
            path,
            method: method.clone(),
            summary,
            describe: H::describe,
        });
        let method = MethodFilter::try_from(method).expect("the table has only the usual methods");
        Self { router: self.router.route(path, on(method, handler)), ..self }
    }

    /// The OpenAPI document. It is large and seldom asked for, so it is not kept.
    pub fn document(&self) -> Value {
        let mut schemas = SchemaSettings::draft2020_12()
            .with(|it| it.definitions_path = "/components/schemas".into())
            .into_generator();
        let mut paths = json!({});
        for Operation { path, method, summary, describe } in &self.operations {
            let template = path.replace('*', "");
            let names =
                template.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
            let in_path = |name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } });
            let mut operation = json!({
                "summary": summary,
                "parameters": names.map(in_path).collect::<Vec<_>>(),
                "responses": { "default": json_content::<ErrorBody>("An error", &mut schemas) },
            });
            describe(&mut operation, &mut schemas);
            paths[template][method.as_str().to_lowercase()] = operation;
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
}

fn json_content<T: JsonSchema>(description: &str, schemas: &mut SchemaGenerator) -> Value {
    json!({ "description": description, "content": { "application/json": { "schema": schemas.subschema_for::<T>() } } })
}

/// An argument or a result of a handler, which adds its part to the description of the route.
pub trait Part {
    fn describe(_operation: &mut Value, _: &mut SchemaGenerator) {}
}

impl Part for Session {}
impl Part for HeaderMap {}
impl<T> Part for Path<T> {}

impl<T: JsonSchema> Part for Query<T> {
    fn describe(operation: &mut Value, schemas: &mut SchemaGenerator) {
        let fields = T::json_schema(schemas).to_value();
        let is_required = |name: &str| {
            fields["required"].as_array().is_some_and(|all| all.contains(&name.into()))
        };
        let parameters = fields["properties"].as_object().into_iter().flatten().map(|(name, schema)| {
            json!({ "name": name, "in": "query", "required": is_required(name), "schema": schema })
        });
        if let Some(known) = operation["parameters"].as_array_mut() {
            known.extend(parameters);
        }
    }
}

impl<T: JsonSchema> Part for Body<T> {
    fn describe(operation: &mut Value, schemas: &mut SchemaGenerator) {
        operation["requestBody"] = json_content::<T>("An empty body counts as {}", schemas);
    }
}

impl<T: JsonSchema> Part for Json<T> {
    fn describe(operation: &mut Value, schemas: &mut SchemaGenerator) {
        operation["responses"]["200"] = json_content::<T>("The result", schemas);
    }
}

impl Part for StatusCode {
    fn describe(operation: &mut Value, _: &mut SchemaGenerator) {
        operation["responses"]["204"] = json!({ "description": "Done" });
    }
}

impl Part for String {
    fn describe(operation: &mut Value, _: &mut SchemaGenerator) {
        operation["responses"]["200"] =
            json!({ "description": "The text", "content": { "text/plain": {} } });
    }
}

impl Part for Response {
    fn describe(operation: &mut Value, _: &mut SchemaGenerator) {
        operation["responses"]["200"] =
            json!({ "description": operation["summary"], "content": { "*/*": {} } });
    }
}

/// A handler whose arguments and result can all be described.
pub trait Described<Arguments> {
    fn describe(operation: &mut Value, schemas: &mut SchemaGenerator);
}

macro_rules! described {
    ($($argument:ident),+) => {
        impl<F, Answer, Output: Part, $($argument: Part),+> Described<($($argument,)+)> for F
        where
            F: FnOnce($($argument),+) -> Answer,
            Answer: Future<Output = ApiResult<Output>>,
        {
            fn describe(operation: &mut Value, schemas: &mut SchemaGenerator) {
                $($argument::describe(operation, schemas);)+
                Output::describe(operation, schemas);
            }
        }
    };
}

described!(A);
described!(A, B);
described!(A, B, C);
