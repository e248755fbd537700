//! A table that is a JSON list of objects. Numbers stay as they are written: `1.50` is not `1.5`.

use std::io::Read;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Fault, Row};

/// The header, which has the keys of the first object, and a row for each object.
pub(super) fn read(bytes: &[u8]) -> Result<(Row, Vec<Row>), Fault> {
    let mut text = String::new();
    let decoded = crate::text::decoded(bytes, None).read_to_string(&mut text);
    decoded.map_err(|_| Fault { line: 1, message: "it is not UTF-8".into() })?;
    let objects: Vec<&RawValue> = serde_json::from_str(&text).map_err(|error| {
        // An error about a type would quote the value, which may be a secret.
        let message = if error.is_data() { "it is not a list of objects".into() } else { error.to_string() };
        Fault { line: error.line().max(1) as u64, message }
    })?;

    let mut header = None;
    let mut rows = Vec::new();
    let mut line = 1;
    let mut counted = 0;
    for object in objects {
        let start = object.get().as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..start].matches('\n').count() as u64;
        counted = start;
        let fault = |message| Fault { line, message };
        let Members(members) = serde_json::from_str(object.get()).map_err(|_| fault("this is not an object".into()))?;
        if members.is_empty() {
            return Err(fault("this object is empty".into()));
        }
        let header = header.get_or_insert_with(|| Row { line, cells: members.iter().map(|it| it.0.clone()).collect() });
        rows.push(Row { line, cells: cells(&members, &header.cells).map_err(fault)? });
    }
    Ok((header.ok_or(Fault { line: 1, message: "it is empty".into() })?, rows))
}

fn cells(members: &[(String, &RawValue)], names: &[String]) -> Result<Vec<String>, String> {
    let mut cells = vec![None; names.len()];
    for (key, value) in members {
        let at = names.iter().position(|name| name == key).ok_or(format!("the first object has no `{key}`"))?;
        let written = value.get();
        let text = match written.chars().next() {
            Some('"') => serde_json::from_str(written).map_err(|_| format!("`{key}` is not valid text"))?,
            Some('n') => return Err(format!("`{key}` is null; write \"\" for an empty value")),
            Some('[' | '{') => return Err(format!("`{key}` is not a string, a number or a boolean")),
            _ => written.to_owned(),
        };
        if cells[at].replace(text).is_some() {
            return Err(format!("this object has `{key}` twice"));
        }
    }
    let cell =
        |(cell, name): (Option<String>, _)| cell.ok_or(format!("this object lacks `{name}`, which the first has"));
    cells.into_iter().zip(names).map(cell).collect()
}

/// The members of an object, in order, and with any key that it has twice.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
