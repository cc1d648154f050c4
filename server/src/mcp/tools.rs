//! The tools that read and edit the world.

use std::sync::LazyLock;

use model::GetBlocks;
use panel::GetBlocksText;
use rmcp::ErrorData;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Tool, ToolAnnotations,
};
use serde_json::Value;

use super::schema::flat;
use super::server::{Calls, Context, Menu, caller, failure};
use crate::web::App;
use crate::web::api::from_json;

pub static MENU: LazyLock<Menu> = LazyLock::new(|| Menu {
    name: "blockdeck",
    instructions: "Reads a Minecraft world. x grows to the east, y upwards and z to the south.",
    tools: vec![
        Tool::new("get_blocks", "Reads the blocks in a box.", flat::<GetBlocks>())
            .with_title("Get blocks")
            .with_annotations(ToolAnnotations::new().read_only(true).open_world(false)),
    ],
});

pub struct Tools(pub App);

impl Calls for Tools {
    async fn call(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let texts = async {
            let request = from_json(Value::Object(request.arguments.unwrap_or_default()))?;
            let action = GetBlocksText { request, max_chars: self.0.max_tool_output };
            self.0.panel.run(&caller(&context)?, action).await
        };
        // Only text: some clients drop it when there is structured content too.
        Ok(match texts.await {
            Ok(texts) => CallToolResult::success(texts.map(ContentBlock::text).into()).into(),
            Err(error) => failure(error),
        })
    }
}
