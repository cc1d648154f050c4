//! An action's route in the JSON API.

use std::fmt::Display;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Action, Endpoint, Fields, ReadFields, count_parameters, fill_path, from_json};
use crate::text::word_enum;
use crate::{Error, ErrorCode, JobId, Result, Transport};

/// The route that runs `A`.
pub type Route<A> = Endpoint<A, RouteInfo, ApiRequest, ApiResponse>;

/// Describes a type, for OpenAPI.
pub type SchemaFn = fn(&mut SchemaGenerator) -> Schema;

word_enum!(
    /// An HTTP method.
    #[expect(missing_docs, reason = "HTTP defines them")]
    Method, "a method" { Get = "GET", Post = "POST", Put = "PUT", Delete = "DELETE", }
);

impl Method {
    /// Whether the arguments come as a JSON body, and not in the query string.
    pub const fn has_body(self) -> bool {
        matches!(self, Self::Post | Self::Put)
    }
}

/// What is known of a route without running it.
#[derive(Debug, Clone, Copy)]
pub struct RouteInfo {
    /// Its method.
    pub method: Method,
    /// Its path. A parameter such as `{id}` fills the action's field of that name.
    pub path: &'static str,
    /// What it does, for OpenAPI.
    pub summary: &'static str,
    /// The fields that it takes, those in the path included.
    pub input: Option<SchemaFn>,
    /// What a success looks like.
    pub output: Returns,
    /// Whether the server has a handler of its own for it, as a socket or a stream needs.
    pub is_custom: bool,
    /// Whether in-game computers need it, so that `--bridge-bind` serves it too.
    pub is_for_computers: bool,
    /// What the audit log names as the transport.
    pub transport: Transport,
}

/// What a route answers with.
#[derive(Debug, Clone, Copy)]
pub enum Returns {
    /// 204.
    Nothing,
    /// JSON of this type.
    Json(SchemaFn),
    /// An object with a list under this key, so that fields can be added beside the list.
    List(&'static str, SchemaFn),
    /// 202, with the id of the job that it has started.
    Job,
    /// A body of this media type.
    Media(&'static str),
    /// A WebSocket, which OpenAPI cannot describe.
    Socket,
}

/// A request to a route.
pub struct ApiRequest {
    /// The path's parameters and, for a GET, the query string.
    pub fields: Fields,
    /// The JSON body, for the methods that have one.
    pub body: Option<Value>,
}

/// The body of a success, and any further headers. [`Returns`] says what kind of body it is.
#[derive(Default)]
pub struct ApiResponse {
    /// The body.
    pub body: Vec<u8>,
    /// Names and values.
    pub headers: Vec<(&'static str, String)>,
}

impl ApiResponse {
    /// A response with no further headers.
    pub fn new(body: Vec<u8>) -> Self {
        Self { body, headers: Vec::new() }
    }

    /// Adds a header.
    pub fn header(mut self, (name, value): (&'static str, String)) -> Self {
        self.headers.push((name, value));
        self
    }
}

impl<A: Action> Route<A> {
    /// A route that takes the fields of `A`, and answers 204 unless told otherwise.
    pub const fn new(method: Method, path: &'static str, summary: &'static str) -> Self
    where
        A: DeserializeOwned + JsonSchema,
    {
        Self::with_reader(method, path, summary, read_request).taking(A::json_schema)
    }

    /// A route whose path gives all the fields of `A`. It takes any JSON body, and ignores it.
    pub const fn path_only(method: Method, path: &'static str, summary: &'static str) -> Self
    where
        A: DeserializeOwned,
    {
        Self::with_reader(method, path, summary, |request| request.fields.read())
    }

    /// A route whose request is laid out otherwise, for `read` to make sense of.
    pub const fn with_reader(
        method: Method,
        path: &'static str,
        summary: &'static str,
        read: fn(ApiRequest) -> Result<A>,
    ) -> Self {
        let info = RouteInfo {
            method,
            path,
            summary,
            input: None,
            output: Returns::Nothing,
            is_custom: false,
            is_for_computers: false,
            transport: Transport::Api,
        };
        Self { info, read, write: |_| Ok(ApiResponse::default()) }
    }

    /// A route that needs more of HTTP than a request and a response. The server has its handler.
    pub const fn custom(
        method: Method,
        path: &'static str,
        summary: &'static str,
        output: Returns,
    ) -> Self {
        let unread = |_| Err(ErrorCode::Internal.because("This route has a handler of its own."));
        let mut route = Self::with_reader(method, path, summary, unread);
        (route.info.output, route.info.is_custom) = (output, true);
        route
    }

    /// A WebSocket. The server has its handler.
    pub const fn socket(path: &'static str) -> Self {
        Self::custom(Method::Get, path, "", Returns::Socket)
    }

    /// Sets [`RouteInfo::input`].
    pub const fn taking(mut self, input: SchemaFn) -> Self {
        self.info.input = Some(input);
        self
    }

    /// Answers with the result as JSON.
    pub const fn json(mut self) -> Self
    where
        A::Output: Serialize + JsonSchema,
    {
        self.info.output = Returns::Json(SchemaGenerator::subschema_for::<A::Output>);
        self.write = |output| to_json(&output).map(|json| ApiResponse::new(json.into_bytes()));
        self
    }

    /// Answers with an object that has the result under `key`.
    pub const fn list(self, key: &'static str) -> Self
    where
        A::Output: Serialize + JsonSchema,
    {
        let mut route = self.json();
        route.info.output = Returns::List(key, SchemaGenerator::subschema_for::<A::Output>);
        route
    }

    /// Answers with the id of a job.
    pub const fn job(self) -> Self
    where
        A: Action<Output = JobId>,
    {
        let mut route = self.json();
        route.info.output = Returns::Job;
        route
    }

    /// Answers with what `write` makes of the result.
    pub const fn media(
        mut self,
        media_type: &'static str,
        write: fn(A::Output) -> Result<ApiResponse>,
    ) -> Self {
        (self.info.output, self.write) = (Returns::Media(media_type), write);
        self
    }

    /// Sets [`RouteInfo::is_for_computers`].
    pub const fn for_computers(mut self) -> Self {
        self.info.is_for_computers = true;
        self
    }

    /// Sets [`RouteInfo::transport`].
    pub const fn audited_as(mut self, transport: Transport) -> Self {
        self.info.transport = transport;
        self
    }
}

/// The method of the route of `A`.
pub const fn route_method<A: Action>() -> Method {
    const { A::ROUTE.expect("this action has no route").info.method }
}

/// The path of the route of `A`, with these values for its parameters. Naming an action that has
/// no route, or giving too few or too many values, is an error at compile time.
pub fn route_path<A: Action, const N: usize>(values: [&dyn Display; N]) -> String {
    let path = const {
        let path = A::ROUTE.expect("this action has no route").info.path;
        assert!(count_parameters(path) == N, "this route's path has other parameters");
        path
    };
    fill_path(path, &values)
}

fn read_request<A: DeserializeOwned + JsonSchema>(request: ApiRequest) -> Result<A> {
    match request.body {
        None => request.fields.read(),
        Some(body) => from_json(with_path_fields(body, request.fields, A::json_schema)),
    }
}

/// Adds a path's parameters to a body. They are text, so the schema has to say which are numbers.
fn with_path_fields(mut body: Value, path: Fields, schema: SchemaFn) -> Value {
    let Some(fields) = body.as_object_mut() else { return body };
    let is_number = |name: &str| {
        let settings = schemars::generate::SchemaSettings::default();
        let schema = schema(&mut settings.with(|it| it.inline_subschemas = true).into_generator());
        let kind = &schema.as_value()["properties"][name]["type"];
        kind == "integer" || kind[0] == "integer"
    };
    for (name, text) in path.0 {
        let number = text.parse::<i64>().ok().filter(|_| is_number(&name));
        fields.insert(name, number.map_or(text.into(), Value::from));
    }
    body
}

pub(crate) fn to_json(output: &impl Serialize) -> Result<String> {
    serde_json::to_string(output).map_err(|cause| -> Error {
        ErrorCode::Internal.because(format!("The result cannot be written as JSON: {cause}."))
    })
}
