//! Finding passwords and tokens that nobody declared, by the places in which they stand in text.

use std::ops::Range;

use super::names::{SWITCHES, has_token_prefix, looks_random, names_a_secret, surely_names_a_secret};

/// In an address, a long value of one of these parameters is a token.
const TOKEN_PARAMETERS: [&str; 7] = ["key", "auth", "sig", "code", "sid", "session", "sessionid"];
/// What stands between `Authorization:` and the token.
pub(super) const SCHEMES: [&str; 5] = ["bearer", "basic", "token", "digest", "apikey"];

/// A password or a token in some text.
#[derive(Clone, Debug)]
pub struct Credential {
    /// Where it is written.
    pub range: Range<usize>,
    /// Without quotes and escapes.
    pub value: String,
}

impl Credential {
    /// `None` for what only stands for a secret, or is none.
    pub(super) fn new(range: Range<usize>, value: String) -> Option<Self> {
        let stands_for_one = value.contains("[secret") || value.contains("{{");
        let is_switch = SWITCHES.contains(&value.to_lowercase().as_str());
        (!value.trim().is_empty() && !stands_for_one && !is_switch).then_some(Self { range, value })
    }

    fn as_written(text: &str, range: Range<usize>) -> Option<Self> {
        Self::new(range.clone(), text[range].into())
    }
}

/// `found` in the order of the text. Of two that overlap, the one that begins first stays, or else the longer.
pub(super) fn in_order(mut found: Vec<Credential>) -> Vec<Credential> {
    found.sort_by_key(|credential| (credential.range.start, std::cmp::Reverse(credential.range.end)));
    found.dedup_by(|later, earlier| later.range.start < earlier.range.end);
    found
}

/// `text` with what `replacement` gives in place of each of `found`, which are in order.
pub fn replace(text: &str, found: &[Credential], mut replacement: impl FnMut(&Credential) -> String) -> String {
    let mut replaced = String::new();
    let mut done = 0;
    for credential in found {
        replaced.push_str(&text[done..credential.range.start]);
        replaced.push_str(&replacement(credential));
        done = credential.range.end;
    }
    replaced + &text[done..]
}

/// The credentials in an address, a line of a file or the output of a command.
pub fn in_text(text: &str) -> Vec<Credential> {
    let mut found = in_addresses(text);
    found.extend(text.match_indices(['=', ':']).filter_map(|(at, _)| named_value(text, at)));
    found.extend(tokens(text));
    in_order(found)
}

/// Where the run of characters ends that begins at `start`.
fn end_of_run(text: &str, start: usize, belongs: impl Fn(char) -> bool) -> usize {
    text.len() - text[start..].trim_start_matches(belongs).len()
}

/// The password of `scheme://user:password@host`, and the token of `scheme://token@host`.
pub(crate) fn in_addresses(text: &str) -> Vec<Credential> {
    let user_info = |(at, separator): (usize, &str)| {
        let start = at + separator.len();
        let authority = &text[start..end_of_run(text, start, |c| !c.is_whitespace() && !"/\"'`".contains(c))];
        let (user_info, _host) = authority.rsplit_once('@')?;
        let end = start + user_info.len();
        match user_info.split_once(':') {
            Some((_, password)) if password.starts_with('$') => None,
            Some((user, "")) => Credential::as_written(text, start..start + user.len()),
            Some((_, password)) => Credential::as_written(text, end - password.len()..end),
            None if looks_random(user_info) => Credential::as_written(text, start..end),
            None => None,
        }
    };
    text.match_indices("://").filter_map(user_info).collect()
}

/// The value after the `=` or `:` at `separator`, if the name before it is that of a secret.
fn named_value(text: &str, separator: usize) -> Option<Credential> {
    let before = &text[..separator];
    let to_name = before.trim_end_matches(' ').trim_end_matches(['"', '\'', '\\']);
    let before_name = to_name.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_-".contains(c));
    let name = &to_name[before_name.len()..];
    let is_assignment = text[separator..].starts_with('=');
    let is_parameter = before_name.ends_with(['?', '&', '#']) && TOKEN_PARAMETERS.contains(&&*name.to_lowercase());
    if before_name.ends_with('[') || !(is_parameter || names_a_secret(name)) {
        return None;
    }
    // "pass: 12" is a sentence, unlike `"pass": "12"` and `X-Auth: 12`.
    let is_key = is_assignment || before.ends_with(['"', '\'']) || name.contains(['-', '_']);
    if !is_key && !surely_names_a_secret(name) {
        return None;
    }
    let mut start = separator + 1;
    // In `PASSWORD= command`, the value is empty.
    if !is_assignment || before.ends_with(' ') {
        start = end_of_run(text, start, |c| c == ' ');
    }
    let range = value_at(text, start)?;
    let value = &text[range.clone()];
    let shortest = if is_parameter { 8 } else { 3 };
    let is_folder = name == "PWD" && value.starts_with('/');
    if value.len() < shortest || is_folder {
        return None;
    }
    Credential::as_written(text, range)
}

/// The value that begins at `start`, without its quotes and without a scheme such as `Bearer`.
fn value_at(text: &str, start: usize) -> Option<Range<usize>> {
    let quote = ["\"", "'", "\\\""].into_iter().find(|quote| text[start..].starts_with(quote));
    let mut start = start + quote.map_or(0, str::len);
    if let Some((word, _)) = text[start..].split_once(' ')
        && SCHEMES.iter().any(|scheme| word.eq_ignore_ascii_case(scheme))
    {
        start += word.len() + 1;
    }
    let end = match quote {
        Some(quote) => start + text[start..].find(quote)?,
        None if text[start..].starts_with(['[', '{', '<', '=', '`']) => return None,
        None => end_of_run(text, start, |c| !c.is_whitespace() && !"\"'&;,}".contains(c)),
    };
    let is_variable = quote != Some("'") && text[start..end].starts_with('$');
    (!is_variable).then_some(start..end)
}

/// What follows `Bearer`, and words that begin as well-known tokens do.
fn tokens(text: &str) -> Vec<Credential> {
    let mut found = Vec::new();
    let mut start = 0;
    while let Some(gap) = text[start..].find(|c: char| c.is_ascii_alphanumeric()) {
        start += gap;
        let end = end_of_run(text, start, |c| c.is_ascii_alphanumeric() || "_-".contains(c));
        let word = &text[start..end];
        if word.eq_ignore_ascii_case("bearer") && text[end..].starts_with(' ') {
            let token = end + 1..end_of_run(text, end + 1, |c| c.is_ascii_alphanumeric() || "_-.~+/=".contains(c));
            if token.len() >= 6 {
                found.extend(Credential::as_written(text, token));
            }
        } else if has_token_prefix(word) {
            // A JSON web token has three parts, with dots between them.
            let parts = &text[start..end_of_run(text, start, |c| c.is_ascii_alphanumeric() || "_-.".contains(c))];
            let token = if word.starts_with("eyJ") { parts.trim_end_matches('.') } else { word };
            found.extend(Credential::as_written(text, start..start + token.len()));
        }
        start = end;
    }
    found
}
