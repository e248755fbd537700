//! JSON Pointers, followed without changing how a number is written, and JSON's escapes.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use serde_json::value::RawValue;
use teachreplay_engine::template::Piece;
use teachreplay_engine::{Template, Values};

/// The value at a JSON Pointer: a string without its quotes, a number as it is written, the rest as compact JSON.
pub(crate) fn json_at(root: &RawValue, pointer: &Template, values: &Values) -> Option<String> {
    let escaped = pointer.pieces(values).map(|piece| match piece {
        Piece::Text(text) => text.to_owned(),
        Piece::Value(value) => value.replace('~', "~0").replace('/', "~1"),
    });
    let mut found = root;
    for token in escaped.collect::<String>().split('/').skip(1) {
        found = child(found, &token.replace("~1", "/").replace("~0", "~"))?;
    }
    Some(match serde_json::from_str(found.get()) {
        Ok(serde_json::Value::String(text)) => text,
        Ok(nested @ (serde_json::Value::Array(_) | serde_json::Value::Object(_))) => nested.to_string(),
        _ => found.get().into(),
    })
}

/// An object's entry, or an array's item.
fn child<'a>(parent: &'a RawValue, key: &str) -> Option<&'a RawValue> {
    if let Ok(object) = serde_json::from_str::<HashMap<String, &RawValue>>(parent.get()) {
        return object.get(key).copied();
    }
    let items: Vec<&RawValue> = serde_json::from_str(parent.get()).ok()?;
    items.get(key.parse::<usize>().ok()?).copied()
}

/// `text`, which may be any stretch of a file, with escapes such as `\u00eb` and `\/` turned into their characters.
pub(crate) fn unescaped(text: &[u8]) -> Cow<'_, [u8]> {
    // Two `\u` escapes may be the halves of one character, so a run of them is read as a whole.
    static ESCAPE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?:\\u[0-9a-fA-F]{4})+|\\["\\/bfnrt]"#).expect("a fixed pattern"));
    ESCAPE.replace_all(text, |escape: &Captures<'_>| {
        let string = [b"\"", &escape[0], b"\""].concat();
        match serde_json::from_slice::<String>(&string) {
            Ok(characters) => characters.into_bytes(),
            Err(_) => escape[0].to_vec(),
        }
    })
}
