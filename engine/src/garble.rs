//! Alters one value in a request, however that is spelled there, and leaves all else as it is.

use std::ops::Range;

use crate::computer::PageRequest;
use crate::escapes::Escape;
use crate::names::whole_words;

/// What stands ahead of a value and behind it, in a form, in JSON or in a path.
const FIELD_STARTS: [char; 6] = ['=', '"', ':', '[', '/', '\n'];
const FIELD_ENDS: [char; 8] = ['&', '"', ',', '}', ']', '/', '?', '\r'];

impl PageRequest {
    /// Whether all of its body is known, so that it can be sent again or altered. The bytes of a file are not.
    pub fn is_known_whole(&self) -> bool {
        let has_file = self.body.split("; filename=\"").skip(1).any(|name| !name.starts_with('"'));
        !self.is_body_unknown && !has_file && !self.body.contains(char::REPLACEMENT_CHARACTER)
    }

    /// It, with one letter or digit of `value` changed wherever its body has that, or else its address.
    pub fn garbled(&self, value: &str) -> Option<Self> {
        let longest_line = value.lines().map(str::trim).max_by_key(|line| line.len())?;
        // A line may be escaped twice, as JSON in a form is. One of its words is then found all the same.
        let longest_word = longest_line.split(|c: char| !c.is_ascii_alphanumeric()).max_by_key(|word| word.len())?;
        let words = if self.carries(value) { vec![longest_line, longest_word] } else { Vec::new() };
        let path_start = self.url.match_indices('/').nth(2)?.0;
        let (origin, path) = self.url.split_at(path_start);
        // A field that is the value is the input's own. Another input may merely have it among its words.
        for (words, is_whole_field) in
            words.iter().take(1).map(|it| (it, true)).chain(words.iter().map(|it| (it, false)))
        {
            if let Some(body) = garbled_in(&self.body, words, is_whole_field) {
                return self.is_known_whole().then(|| self.clone().with_body(body));
            }
            if let Some(path) = garbled_in(path, words, is_whole_field) {
                return Some(Self { url: format!("{origin}{path}"), ..self.clone() });
            }
        }
        None
    }
}

fn garbled_in(text: &str, words: &str, is_whole_field: bool) -> Option<String> {
    let (offset, last) = words.char_indices().rfind(|(_, c)| c.is_alphanumeric())?;
    let places_in = |read: &str| -> Vec<Range<usize>> {
        let is_field = |start: &usize| {
            let (ahead, behind) = (&read[..*start], &read[start + words.len()..]);
            ahead.ends_with(FIELD_STARTS) && (behind.is_empty() || behind.starts_with(FIELD_ENDS))
        };
        whole_words(read, words)
            .filter(|start| !is_whole_field || is_field(start))
            .map(|start| start + offset..start + offset + last.len_utf8())
            .collect()
    };
    let escaped = [Escape::Percent, Escape::Backslash, Escape::Entity].into_iter().filter_map(|escape| {
        let undone = escape.undo(text.as_bytes())?;
        let places = places_in(str::from_utf8(&undone.bytes).ok()?);
        Some(places.into_iter().map(|place| undone.as_written(place)).collect::<Vec<_>>())
    });
    let places = escaped.chain([places_in(text)]).find(|places| !places.is_empty())?;
    let mut garbled = text.to_owned();
    for place in places.into_iter().rev() {
        garbled.replace_range(place, &other_than(last).to_string());
    }
    Some(garbled)
}

/// One of the same kind, so that an app is likely to take it.
fn other_than(character: char) -> char {
    match character {
        '9' | 'z' | 'Z' => char::from(character as u8 - 1),
        _ if character.is_ascii() => char::from(character as u8 + 1),
        _ => 'x',
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_character_of_the_value_changes_however_it_is_spelled() {
        for (value, sent, garbled) in [
            ("Ann", "/a name=Ann&other=Anna", Some("/a name=Ano&other=Anna")),
            ("Tea & cake", "/a t=Tea+%26+cake", Some("/a t=Tea+%26+cakf")),
            ("Zoë", r#"/a {"n":"Zo\u00eb"}"#, Some(r#"/a {"n":"Zox"}"#)),
            ("say \"hello\"", "/a d=%7B%22t%22%3A%22say+%5C%22hello%5C%22%22%7D", Some("hellp")),
            ("12.59", r#"/a {"n":12.59}"#, Some(r#"/a {"n":12.58}"#)),
            ("old tag", "/tags/old%20tag ", Some("/tags/old%20tah ")),
            ("Rose", r#"/a?room=Rose {"guest":"Rose Ash"}"#, Some(r#"/a?room=Rosf {"guest":"Rose Ash"}"#)),
            ("Ann", "/a name=Anna", None),
            ("Ann", "/a --b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"Ann\"\r\n\r\nAnn\r\n--b--", None),
        ] {
            let (path, body) = sent.split_once(' ').unwrap();
            let request = PageRequest::new("POST", &format!("http://app{path}")).with_body(body.into());
            let found = request.garbled(value).map(|it| format!("{} {}", it.url, it.body));
            assert_eq!(found.is_some(), garbled.is_some(), "{sent}");
            assert!(found.unwrap_or_default().contains(garbled.unwrap_or_default()), "{sent}");
        }
    }
}
