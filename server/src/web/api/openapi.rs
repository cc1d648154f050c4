//! Describes routes by the types of their handlers, as OpenAPI 3.1.

use axum::extract::{DefaultBodyLimit, Path, Query};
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
pub struct Table {
    router: Router<App>,
    paths: Value,
    schemas: SchemaGenerator,
}

impl Default for Table {
    fn default() -> Self {
        let settings = SchemaSettings::draft2020_12()
            .with(|it| it.definitions_path = "/components/schemas".into());
        Self { router: Router::new(), paths: json!({}), schemas: settings.into_generator() }
    }
}

impl Table {
    pub fn route<H, T: 'static, Arguments>(
        mut self,
        path: &str,
        method: Method,
        summary: &str,
        handler: H,
    ) -> Self
    where
        H: Handler<T, App> + Described<Arguments>,
    {
        let template = path.replace('*', "");
        let names =
            template.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let in_path = |name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } });
        let mut operation = json!({
            "summary": summary,
            "parameters": names.map(in_path).collect::<Vec<_>>(),
            "responses": { "default": json_content::<ErrorBody>("An error", &mut self.schemas) },
        });
        H::describe(&mut operation, &mut self.schemas);
        self.paths[template][method.as_str().to_lowercase()] = operation;
        let method = MethodFilter::try_from(method).expect("the table has only the usual methods");
        Self { router: self.router.route(path, on(method, handler)), ..self }
    }

    /// Adds routes whose bodies may be longer than others'.
    pub fn with_body_limit(mut self, bytes: usize, add: impl FnOnce(Self) -> Self) -> Self {
        let others = std::mem::take(&mut self.router);
        let table = add(self);
        Self { router: others.merge(table.router.layer(DefaultBodyLimit::max(bytes))), ..table }
    }

    pub fn finish(mut self) -> (Router<App>, Value) {
        let document = json!({
            "openapi": "3.1.0",
            "info": { "title": "Blockdeck", "version": env!("CARGO_PKG_VERSION") },
            "security": [{ "basic": [] }, { "bearer": [] }],
            "paths": self.paths,
            "components": {
                "schemas": self.schemas.take_definitions(true),
                "securitySchemes": {
                    "basic": { "type": "http", "scheme": "basic" },
                    "bearer": { "type": "http", "scheme": "bearer" },
                },
            },
        });
        (self.router, document)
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
