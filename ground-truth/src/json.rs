//! When two JSON texts say the same.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::number::unpadded;

/// Spacing, the order of keys and the spelling of strings and numbers make no difference.
pub(crate) fn is_same_json(one: &str, other: &str) -> bool {
    match (serde_json::from_str(one), serde_json::from_str(other)) {
        (Ok(one), Ok(other)) => is_same_value(one, other),
        _ => false,
    }
}

fn both_as<'a, T: serde::Deserialize<'a>>(one: &'a RawValue, other: &'a RawValue) -> Option<(T, T)> {
    Some((serde_json::from_str(one.get()).ok()?, serde_json::from_str(other.get()).ok()?))
}

fn is_same_value(one: &RawValue, other: &RawValue) -> bool {
    if let Some((one, other)) = both_as::<BTreeMap<String, &RawValue>>(one, other) {
        return one.keys().eq(other.keys()) && one.iter().all(|(key, value)| is_same_value(value, other[key]));
    }
    if let Some((one, other)) = both_as::<Vec<&RawValue>>(one, other) {
        return one.len() == other.len() && one.iter().zip(other).all(|(one, other)| is_same_value(one, other));
    }
    if let Some((one, other)) = both_as::<String>(one, other) {
        return one == other;
    }
    // Other numbers are compared digit for digit, since a float would round a long one.
    let has_exponent = one.get().contains(['e', 'E']) || other.get().contains(['e', 'E']);
    match both_as::<f64>(one, other) {
        Some((one, other)) if has_exponent => one == other,
        _ => unpadded(one.get()) == unpadded(other.get()),
    }
}

#[cfg(test)]
mod tests {
    use super::is_same_json;

    #[test]
    fn json_is_compared_by_value() {
        for (one, other, is_same) in [
            (r#"{"a": [20.00, "\u00eb"], "b": null}"#, r#"{"b":null,"a":[20,"ë"]}"#, true),
            ("1e2", "100", true),
            ("100", "1", false),
            ("0.10000000000000000001", "0.1", false),
            ("[1]", r#"["1"]"#, false),
            (r#"{"a": 1}"#, r#"{"a": 1, "b": 1}"#, false),
        ] {
            assert_eq!(is_same_json(one, other), is_same, "{one} and {other}");
        }
    }
}
