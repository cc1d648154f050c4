//! What clients are told about the tools.

use rmcp::model::{
    CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};

pub const GET_BLOCKS: &str = "get_blocks";

pub fn server_info() -> ServerConfig {
    ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
        .with_server_info(Implementation::new("blockdeck", env!("CARGO_PKG_VERSION")))
        .with_instructions(
            "Reads a Minecraft world. x grows to the east, y upwards and z to the south.",
        )
}

pub fn list() -> ListToolsResult {
    ListToolsResult::with_all_items(vec![get_blocks()])
}

/// A failure that the model gets to read, so that it can put its call right.
pub fn failure(message: impl Into<String>) -> CallToolResponse {
    CallToolResult::error(vec![ContentBlock::text(message)]).into()
}

/// The schema is written out, and flat: some clients reject `$ref` and tuples.
fn get_blocks() -> Tool {
    let corner = |description: &str| {
        serde_json::json!({
            "type": "array", "items": { "type": "integer" }, "minItems": 3, "maxItems": 3,
            "description": description,
        })
    };
    let schema = rmcp::model::object(serde_json::json!({
        "type": "object",
        "properties": {
            "pos1": corner("One corner of the box, as [x, y, z]. Included."),
            "pos2": corner("The opposite corner. Included; the order does not matter."),
            "count": {
                "type": "integer", "minimum": 1, "default": 1,
                "description": "How many samples to take, at most 8.",
            },
            "interval": {
                "type": "integer", "minimum": 0, "default": 0,
                "description": "Game ticks (50 ms) between samples. A call lasts at most 1000.",
            },
            "include_entities": {
                "type": "boolean", "default": false,
                "description": "Also list the entities in the box, never players. json only.",
            },
            "format": {
                "type": "string", "enum": ["json", "grid"], "default": "json",
                "description": "json has block properties. grid is a map of each layer, and about five times shorter.",
            },
            "dimension": {
                "type": "string", "default": "minecraft:overworld",
                "description": "Such as minecraft:the_nether or minecraft:the_end.",
            },
        },
        "required": ["pos1", "pos2"],
        "additionalProperties": false,
    }));
    let description = "Reads the blocks in a box of the Minecraft world.\n\n\
        json gives an array with one element for each sample. A sample lists [id, [x, y, z], \
        properties] for every block but air; with include_entities it is {\"blocks\", \
        \"entities\"}. grid gives a table for each y, with rows z and columns x, and a legend.\n\n\
        The second text item says how old the data is, and names any chunk that is unknown. Read \
        it: blocks in an unknown chunk are missing from json but are not air.\n\n\
        A result that is too long is refused, with a box that fits. About 1,000 solid blocks fit \
        as json, and 16 by 16 by 16 as a grid. Each sample makes the game save, so intervals \
        shorter than a save are stretched; the real ticks are reported.";
    let annotations = ToolAnnotations::new().read_only(true).open_world(false);
    Tool::new(GET_BLOCKS, description, schema)
        .with_title("Get blocks")
        .with_annotations(annotations)
}
