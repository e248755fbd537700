//! Values that are lists. Among [`Values`] a list is a JSON array, as it is in `--set` and in a table's cell.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::RawValue;

use super::template::{Piece, Template, Values};
use super::{Diagnostic, Node, Shape, Value};
use crate::escapes::within_json;

/// The most items in a list, and the most rounds of a group.
pub const MAX_ITEMS: usize = 1000;
/// The most times that one check or entry stands for the items of several lists.
const MAX_COMBINATIONS: usize = 10_000;
/// The name under which values have the names of their lists, with spaces between them. No file can spell it.
const LISTS: &str = "@lists";

/// One item of a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Item {
    /// As in `"Pen"`.
    Text(String),
    /// As in `{ title = "Pen", quantity = "2" }`.
    Table(BTreeMap<String, String>),
}

impl Item {
    /// Its text, or with a `key` the text under that. The error continues a sentence about the item.
    pub fn get(&self, key: Option<&str>) -> Result<&str, String> {
        match (self, key) {
            (Self::Text(text), None) => Ok(text),
            (Self::Text(_), Some(key)) => Err(format!("is a text, and so has no `{key}`")),
            (Self::Table(_), None) => Err("is a table, where a text is needed".into()),
            (Self::Table(table), Some(key)) => table.get(key).map(String::as_str).ok_or(format!("has no `{key}`")),
        }
    }

    /// All texts in it.
    pub fn texts(&self) -> Vec<&str> {
        match self {
            Self::Text(text) => vec![text],
            Self::Table(table) => table.values().map(String::as_str).collect(),
        }
    }

    /// What references stand for where it goes by `name`: `name` itself, or `name.key` for each key.
    pub fn values_as(&self, name: &str) -> Values {
        match self {
            Self::Text(text) => Values::from([(name.into(), text.clone())]),
            Self::Table(table) => table.iter().map(|(key, text)| (format!("{name}.{key}"), text.clone())).collect(),
        }
    }

    fn from_json(json: &RawValue) -> Option<Self> {
        let Ok(table) = serde_json::from_str::<BTreeMap<String, &RawValue>>(json.get()) else {
            return text_in(json).map(Self::Text);
        };
        table.into_iter().map(|(key, json)| Some((key, text_in(json)?))).collect::<Option<_>>().map(Self::Table)
    }

    fn from_node(node: &Node) -> Result<Self, Diagnostic> {
        if !node.is_table() {
            return Ok(Self::Text(node.scalar()?.into()));
        }
        let entries = node.entries()?.iter().map(|entry| Ok((entry.key().into(), entry.scalar()?.into())));
        entries.collect::<Result<_, _>>().map(Self::Table)
    }
}

/// A string, or a number or a boolean as it is written.
fn text_in(json: &RawValue) -> Option<String> {
    match serde_json::from_str(json.get()).ok()? {
        serde_json::Value::String(text) => Some(text),
        serde_json::Value::Number(_) | serde_json::Value::Bool(_) => Some(json.get().into()),
        _ => None,
    }
}

/// The items of a list. The error continues a sentence about the list, and quotes none of it.
pub fn parse(json: &str) -> Result<Vec<Item>, String> {
    let items: Vec<&RawValue> =
        serde_json::from_str(json).map_err(|_| r#"is a list, so its value is a JSON array, as in ["a", "b"]"#)?;
    if items.len() > MAX_ITEMS {
        return Err(format!("has {} items, and a list has at most {MAX_ITEMS}", items.len()));
    }
    let item = |(number, json)| Item::from_json(json).ok_or(format!("has no text or table of texts as item {number}"));
    (1..).zip(items).map(item).collect()
}

/// The value that stands for a list.
pub fn to_json(items: &[Item]) -> String {
    serde_json::to_string(items).expect("texts and tables of texts are JSON")
}

/// A list that is written out, with references in its items. `read` makes the template of one text. [`render`] fills it in.
pub fn template_of(list: &Node, read: impl Fn(&Node) -> Result<Template, Diagnostic>) -> Result<Template, Diagnostic> {
    let mut json = Template::literal("[");
    let add_text = |json: &mut Template, text: &Node| {
        json.push_text("\"");
        json.append(read(text)?, within_json);
        json.push_text("\"");
        Ok::<_, Diagnostic>(())
    };
    for (at, item) in list.list()?.iter().enumerate() {
        json.push_text(if at > 0 { "," } else { "" });
        if !item.is_table() {
            add_text(&mut json, item)?;
            continue;
        }
        json.push_text("{");
        for (at, entry) in item.entries()?.iter().enumerate() {
            json.push_text(&format!("{}\"{}\":", if at > 0 { "," } else { "" }, within_json(entry.key())));
            add_text(&mut json, entry)?;
        }
        json.push_text("}");
    }
    json.push_text("]");
    Ok(json.at(list.span().clone()))
}

/// The value of a reference to a list, or of what [`template_of`] has made.
pub fn render(list: &Template, values: &Values) -> String {
    let is_written_out = matches!(list.pieces(values).next(), Some(Piece::Text(_)));
    if is_written_out { list.render_with(values, within_json) } else { list.render(values) }
}

/// Notes that the value with this name is a list.
pub fn mark(values: &mut Values, name: &str) {
    if !is_list(values, name) {
        *values.entry(LISTS.into()).or_default() += &format!("{name} ");
    }
}

/// Whether the value with this name is a list. A text may look like one, and stays a text.
pub fn is_list(values: &Values, name: &str) -> bool {
    lists_among(values).any(|list| list == name)
}

/// The texts in the value with this name: those of its items, or else itself.
pub fn texts_of(values: &Values, name: &str) -> Vec<String> {
    let Some(value) = values.get(name) else { return Vec::new() };
    if !is_list(values, name) {
        return vec![value.clone()];
    }
    parse(value).unwrap_or_default().iter().flat_map(Item::texts).map(str::to_owned).collect()
}

/// Whether a template has `{{list}}` or `{{list.key}}` for one of the lists among `values`.
pub fn refers_to_a_list(template: &Template, values: &Values) -> bool {
    lists_among(values).any(|list| template.refers_to_list(list))
}

/// The names of the values that are lists.
pub(crate) fn lists_among(values: &Values) -> impl Iterator<Item = &str> {
    values.get(LISTS).into_iter().flat_map(|names| names.split_whitespace())
}

/// `whole` once for each item of each list that the templates in it refer to. `templates` gives those.
pub fn spread<T: Clone>(
    whole: &T,
    templates: impl Fn(&mut T) -> Vec<&mut Template>,
    values: &Values,
) -> Result<Vec<T>, String> {
    let mut all = vec![whole.clone()];
    for list in lists_among(values) {
        let is_referred_to = all.first_mut().is_some_and(|it| templates(it).iter().any(|it| it.refers_to_list(list)));
        let Some(json) = values.get(list).filter(|_| is_referred_to) else { continue };
        let items = parse(json).map_err(|why| format!("`{list}` {why}"))?;
        if all.len() * items.len() > MAX_COMBINATIONS {
            return Err(format!("its lists have more than {MAX_COMBINATIONS} combinations of items"));
        }
        for without_item in std::mem::take(&mut all) {
            for (number, item) in (1..).zip(&items) {
                let mut copy = without_item.clone();
                let put = templates(&mut copy).into_iter().try_for_each(|template| template.put_item(list, item));
                put.map_err(|why| format!("item {number} of `{list}` {why}"))?;
                all.push(copy);
            }
        }
    }
    Ok(all)
}

/// Each of `templates`, and one that refers to a list once for each item.
pub fn spread_all(templates: &[Template], values: &Values) -> Result<Vec<Template>, String> {
    let each = templates.iter().map(|template| spread(template, |it| vec![it], values));
    Ok(each.collect::<Result<Vec<_>, _>>()?.concat())
}

/// Whether a text means yes, or no. `None` if it means neither.
pub fn yes_or_no(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

/// Whether a `value` is the one that an `input` condition wants. Lists are compared by their items, and `true` and
/// `false` as `check` reads them.
pub fn is_as_wanted(value: &str, wanted: &str) -> bool {
    let is_same_flag = wanted.parse().is_ok_and(|flag| yes_or_no(value) == Some(flag));
    value == wanted || is_same_flag || parse(wanted).is_ok_and(|items| parse(value) == Ok(items))
}

/// A value as a file writes it: a text, or a list.
#[derive(Clone, Debug)]
pub struct TextOrList {
    /// As [`Values`] have it.
    pub text: String,
    /// Whether it is written as a list.
    pub is_list: bool,
}

impl Value for TextOrList {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let Ok(nodes) = node.list() else { return Ok(Self { text: node.scalar()?.into(), is_list: false }) };
        if nodes.len() > MAX_ITEMS {
            return Err(node.error(format!("a list has at most {MAX_ITEMS} items")));
        }
        let items: Vec<Item> = nodes.iter().map(Item::from_node).collect::<Result<_, _>>()?;
        Ok(Self { text: to_json(&items), is_list: true })
    }

    fn shape() -> Shape {
        let item = Shape::Either(vec![Shape::Scalar, Shape::Map(Box::new(Shape::Scalar))]);
        Shape::Either(vec![Shape::Scalar, Shape::List(Box::new(item))])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spread_texts(template: &str, lists: &[(&str, &str)]) -> Result<Vec<String>, String> {
        let mut values = Values::from([("text".into(), r#"["x"]"#.into())]);
        for (name, json) in lists {
            values.insert((*name).into(), (*json).into());
            mark(&mut values, name);
        }
        Ok(spread_all(&[Template::parse(template)], &values)?.iter().map(|it| it.render(&values)).collect())
    }

    #[test]
    fn a_template_stands_once_for_each_item_of_its_lists_and_items_stay_data() {
        let lists = [("days", r#"["Mon", "{{days}}"]"#), ("lines", r#"[{"n": 2.50}, {"n": true}]"#), ("none", "[]")];
        assert_eq!(spread_texts("{{text}} {{a.b}}", &lists).unwrap(), [r#"["x"] {{a.b}}"#]);
        let both = spread_texts("{{days}} {{lines.n}}", &lists).unwrap();
        assert_eq!(both, ["Mon 2.50", "Mon true", "{{days}} 2.50", "{{days}} true"]);
        assert!(spread_texts("{{none}} {{days}}", &lists).unwrap().is_empty());
        assert_eq!(spread_texts("{{lines.m}}", &lists).unwrap_err(), "item 1 of `lines` has no `m`");
    }

    #[test]
    fn only_an_array_of_texts_and_flat_tables_is_a_list() {
        for bad in ["Pen", "", r#"{"a": "b"}"#, "[null]", "[[1]]", r#"[{"a": []}]"#, &format!("{:?}", [1; 1001])] {
            assert!(parse(bad).is_err(), "{bad}");
        }
        assert!(is_as_wanted(r#"[ "a", 1 ]"#, r#"["a","1"]"#) && is_as_wanted("Yes", "true"));
        assert!(!is_as_wanted(r#"["1","a"]"#, r#"["a","1"]"#) && !is_as_wanted("yes", "1"));
    }
}
