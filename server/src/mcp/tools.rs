//! The tools that read and edit the world.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use model::{
    AskCommand, ErrorCode, FillBlocks, FindBlocks, FindItems, GetBlockData, GetBlocks, ReadLog,
    RenderBlocks, Result, SetBlocks, UndoEdit, WatchBlocks,
};
use panel::{Action, GetBlocksText, GetServerStatus, LocatePlayers, OrInternal, WatchWithin};
use rmcp::ErrorData;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Tool, ToolAnnotations,
};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::descriptions as text;
use super::schema::flat;
use super::server::{Calls, Context, Menu, caller, failure};
use crate::web::api::from_json;
use crate::web::{App, Session};

/// Text and images only: some clients drop the text when there is structured content too.
type Content = Vec<ContentBlock>;

type Handler = Box<dyn Fn(Session, Value) -> BoxFuture<'static, Result<Content>> + Send + Sync>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Reads,
    /// It can replace what is in the world.
    Writes,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Nothing {}

#[rustfmt::skip]
static TOOLS: LazyLock<Vec<(Tool, Handler)>> = LazyLock::new(|| {
    use Effect::*;
    vec![
        tool("get_blocks", Reads, text::GET_BLOCKS, get_blocks),
        tool("watch_blocks", Writes, text::WATCH_BLOCKS, watch_blocks),
        tool("find_blocks", Reads, text::FIND_BLOCKS, look::<FindBlocks>),
        tool("get_block_data", Reads, text::GET_BLOCK_DATA, look::<GetBlockData>),
        tool("render_blocks", Reads, text::RENDER_BLOCKS, render_blocks),
        tool("set_blocks", Writes, text::SET_BLOCKS, report::<SetBlocks>),
        tool("fill_blocks", Writes, text::FILL_BLOCKS, report::<FillBlocks>),
        tool("undo_edit", Writes, text::UNDO_EDIT, report::<UndoEdit>),
        tool("list_players", Reads, text::LIST_PLAYERS, |session, Nothing {}| look(session, LocatePlayers)),
        tool("search_items", Reads, text::SEARCH_ITEMS, look::<FindItems>),
        tool("server_status", Reads, text::SERVER_STATUS, |session, Nothing {}| look(session, GetServerStatus)),
        tool("read_console", Reads, text::READ_CONSOLE, read_console),
        tool("run_command", Writes, text::RUN_COMMAND, report::<AskCommand>),
    ]
});

pub static MENU: LazyLock<Menu> = LazyLock::new(|| Menu {
    name: "blockdeck",
    instructions: text::SERVER,
    tools: TOOLS.iter().map(|(tool, _)| tool.clone()).collect(),
});

fn tool<Arguments, Answer>(
    name: &'static str,
    effect: Effect,
    description: &'static str,
    handle: fn(Session, Arguments) -> Answer,
) -> (Tool, Handler)
where
    Arguments: DeserializeOwned + JsonSchema + Send + 'static,
    Answer: Future<Output = Result<Content>> + Send + 'static,
{
    let title = name[..1].to_uppercase() + &name[1..].replace('_', " ");
    let hints = ToolAnnotations::new().read_only(effect == Effect::Reads).open_world(false);
    let hints = if effect == Effect::Writes { hints.destructive(true) } else { hints };
    let tool =
        Tool::new(name, description, flat::<Arguments>()).with_title(title).with_annotations(hints);
    let handler = move |session, arguments| {
        async move { handle(session, from_json(arguments)?).await }.boxed()
    };
    (tool, Box::new(handler))
}

pub struct Tools(pub App);

impl Calls for Tools {
    async fn call(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let content = async {
            let session = Session { app: self.0.clone(), caller: caller(&context)? };
            let (_, handle) = TOOLS
                .iter()
                .find(|(tool, _)| tool.name == request.name)
                .ok_or("a tool has no handler")
                .or_internal()?;
            handle(session, Value::Object(request.arguments.unwrap_or_default())).await
        };
        Ok(content.await.map_or_else(failure, |content| CallToolResult::success(content).into()))
    }
}

async fn get_blocks(session: Session, request: GetBlocks) -> Result<Content> {
    let texts =
        session.run(GetBlocksText { request, max_chars: session.app.max_tool_output }).await?;
    Ok(texts.map(ContentBlock::text).into())
}

async fn watch_blocks(session: Session, request: WatchBlocks) -> Result<Content> {
    let max_chars = session.app.max_tool_output;
    report(session, WatchWithin { request, max_chars }).await
}

async fn render_blocks(session: Session, request: RenderBlocks) -> Result<Content> {
    let picture = session.run(request).await?;
    Ok(vec![
        ContentBlock::image(BASE64_STANDARD.encode(picture.png), "image/png"),
        ContentBlock::text(picture.note),
    ])
}

async fn read_console(session: Session, request: ReadLog) -> Result<Content> {
    let lines = session.run(request).await?;
    capped(
        &session,
        if lines.is_empty() { "No line matches.".to_owned() } else { lines.join("\n") },
    )
}

/// The result of a look, which can be asked for again in a smaller form.
async fn look<A: Action<Output: Serialize>>(session: Session, action: A) -> Result<Content> {
    capped(&session, serde_json::to_string(&session.run(action).await?).or_internal()?)
}

/// The result of a change. It is short by itself, and never refused: the change has been made.
async fn report<A: Action<Output: Serialize>>(session: Session, action: A) -> Result<Content> {
    Ok(vec![ContentBlock::text(serde_json::to_string(&session.run(action).await?).or_internal()?)])
}

fn capped(session: &Session, text: String) -> Result<Content> {
    let (chars, max_chars) = (text.chars().count(), session.app.max_tool_output);
    if chars > max_chars {
        return Err(ErrorCode::TooLarge.because(format!(
            "The result has {chars} characters, the limit is {max_chars}, and it is never cut. Ask \
             for less, or have an admin raise --max-tool-output."
        )));
    }
    Ok(vec![ContentBlock::text(text)])
}
