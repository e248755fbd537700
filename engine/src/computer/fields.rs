//! What the body of a request says.

use std::sync::LazyLock;

use regex::Regex;

static FORM_PART: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s); name="([^"]*)"[^\r]*(?:\r\n[^\r]+)*\r\n\r\n(.*?)\r\n--"#).expect("a fixed pattern")
});

/// The names and values in the body of a request. One that is no JSON and no form is one value.
pub fn fields_in(body: &str) -> Vec<(String, String)> {
    let mut fields = Vec::new();
    if let Some(json) =
        serde_json::from_str::<serde_json::Value>(body).ok().filter(|json| json.is_object() || json.is_array())
    {
        add_leaves(&json, String::new(), &mut fields);
    } else if body.starts_with("--") {
        fields.extend(FORM_PART.captures_iter(body).map(|part| (part[1].to_owned(), part[2].to_owned())));
    } else if body.contains('=') && !body.contains([' ', '\n']) {
        fields.extend(url::form_urlencoded::parse(body.as_bytes()).into_owned());
    } else if !body.is_empty() {
        fields.push(("the body".into(), body.into()));
    }
    fields
}

fn add_leaves(json: &serde_json::Value, pointer: String, leaves: &mut Vec<(String, String)>) {
    use serde_json::Value;
    match json {
        Value::Object(entries) => {
            entries.iter().for_each(|(key, it)| add_leaves(it, format!("{pointer}/{key}"), leaves))
        }
        Value::Array(items) => (0..).zip(items).for_each(|(at, it)| add_leaves(it, format!("{pointer}/{at}"), leaves)),
        Value::String(text) => leaves.push((pointer, text.clone())),
        other => leaves.push((pointer, other.to_string())),
    }
}
