//! JSON's escapes.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
pub(crate) use teachreplay_engine::json::json_at;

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
