//! A suite's settings as they are once its project and its profile are merged in, for `check --merged`.

use teachreplay_engine::names::quoted_whole;
use teachreplay_engine::secrets::{MASK, credentials, in_command};
use teachreplay_engine::source::{Node, Shape};

use super::Suite;

/// One line for each setting, with the place that it comes from. `file` is the merged top level of a suite.
pub(super) fn of(file: &Node) -> String {
    let mut lines = Vec::new();
    add_entries(&file.without(&["case", "truth"]), &Suite::shape(), "", &mut lines);
    lines.concat()
}

fn add_entries(table: &Node, shape: &Shape, prefix: &str, lines: &mut Vec<String>) {
    for entry in table.entries().unwrap_or_default() {
        let key = format!("{prefix}{}", key_of(entry));
        let has_entries = entry.entries().is_ok_and(|entries| !entries.is_empty());
        match (shape.of_key(entry.key()), entry.list()) {
            (Some(inner @ (Shape::Table { .. } | Shape::Map(_))), _) if has_entries => {
                add_entries(entry, &inner, &format!("{key}."), lines);
            }
            (_, Ok(items)) if items.iter().any(Node::is_table) => {
                lines.push(format!("{key} = [\n"));
                lines.extend(items.iter().map(|item| format!("  {},  # {}\n", inline(item), origin(item))));
                lines.push("]\n".into());
            }
            _ => lines.push(format!("{key} = {}  # {}\n", inline(entry), origin(entry))),
        }
    }
}

fn origin(node: &Node) -> String {
    let place = node.span().place();
    format!("{}:{}", place.file, place.line)
}

fn key_of(entry: &Node) -> &str {
    entry.key_span().text()
}

fn inline(node: &Node) -> String {
    if let Ok(entries) = node.entries() {
        let pairs: Vec<String> = entries.iter().map(|entry| format!("{} = {}", key_of(entry), inline(entry))).collect();
        return format!("{{ {} }}", pairs.join(", "));
    }
    if let Ok(items) = node.list() {
        return format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "));
    }
    match node.string() {
        _ if node.span().looks_secret() => quoted_whole(MASK),
        Ok(text) => quoted_whole(&mask_commands(text)),
        Err(_) => node.span().text().into(),
    }
}

fn mask_commands(text: &str) -> String {
    credentials::replace(text, &in_command(text), |_| MASK.into())
}
