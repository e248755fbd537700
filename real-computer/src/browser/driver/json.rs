//! Reading the JSON of a protocol.

use serde_json::Value;

use super::{FrameId, Refusal};

/// Reads the reply of a command that has no result.
pub fn no_result(_: Value) -> Result<(), Refusal> {
    Ok(())
}

/// A string of a message; empty where there is none.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn frame_id(value: &Value) -> FrameId {
    FrameId(text(value).into())
}
