//! The secrets inside a value. An app that rejects `Bearer abc123` tells of `abc123`, without the word before it.

use base64::prelude::{BASE64_STANDARD, Engine};
use teachreplay_engine::secrets::{found_in_text, is_too_plain, names_a_credential, names_a_secret};
use teachreplay_engine::{Template, Values};

/// A shorter value, such as the `en` of `lang=en`, is more likely a word, and masking it would garble every report.
const SHORTEST: usize = 6;

/// The secrets in those of `headers` for which `values` has what they refer to.
pub(super) fn in_headers(headers: &[(String, Template)], values: &Values) -> Vec<String> {
    let mut secrets = Vec::new();
    for (name, value) in headers {
        if value.names().iter().all(|name| values.get(*name).is_some_and(|it| !it.is_empty())) {
            secrets.extend(in_header(name, &value.render(values)));
        }
    }
    secrets
}

/// The secrets in a header: none, unless its name says that it carries a credential.
pub(super) fn in_header(name: &str, value: &str) -> Vec<String> {
    if !names_a_credential(name) {
        return Vec::new();
    }
    let is_authorization = name.to_ascii_lowercase().ends_with("authorization");
    let mut secrets = parts_of(value);
    if is_authorization || value.len() >= SHORTEST {
        secrets.push(value.into());
    }
    if is_authorization && let Some(credential) = without_scheme(value) {
        secrets.push(credential.into());
    }
    secrets
}

/// The secrets in a variable: all of it if its name says so, or else what its form gives away. A short word, such as the
/// `test` of `SECRET_KEY = "test"`, stands in for a secret.
pub(super) fn in_variable(name: &str, value: &str) -> Vec<String> {
    let mut secrets = if names_a_secret(name) { with_parts(value) } else { found_in_text(value) };
    let is_short_word = |secret: &str| secret.len() < SHORTEST && secret.chars().all(|c| c.is_ascii_lowercase());
    secrets.retain(|secret| !is_too_plain(secret) && !is_short_word(secret));
    secrets
}

/// The password in a value that is an address.
pub(super) fn in_address(value: &str) -> Option<String> {
    let may_have_one = value.contains('@') && value.contains("://");
    may_have_one.then(|| password_in_address(value)).flatten().filter(|password| !is_too_plain(password))
}

/// A secret value, and its parts.
pub(super) fn with_parts(value: &str) -> Vec<String> {
    let mut secrets = parts_of(value);
    secrets.push(value.into());
    secrets
}

/// The parts of a secret value that may be shown by themselves: what follows a scheme such as `Bearer`, the password
/// in `Basic` or in an address, and the values in `sid=abc; csrf=def`.
fn parts_of(value: &str) -> Vec<String> {
    let mut parts = Vec::new();
    parts.extend(password_in_address(value));
    let credential = without_scheme(value);
    if let Some(credential) = credential {
        parts.push(credential.to_owned());
        parts.extend(basic_password(credential));
    }
    for pair in credential.unwrap_or(value).split([';', ',']) {
        if let Some((_, value)) = pair.split_once('=') {
            parts.push(value.trim().trim_matches('"').to_owned());
        }
    }
    parts.retain(|part| part.len() >= SHORTEST);
    parts
}

fn password_in_address(value: &str) -> Option<String> {
    let address = url::Url::parse(value).ok()?;
    Some(percent_encoding::percent_decode_str(address.password()?).decode_utf8_lossy().into())
}

fn without_scheme(value: &str) -> Option<&str> {
    let (scheme, credential) = value.trim().split_once([' ', '\t'])?;
    let is_scheme = scheme.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    is_scheme.then(|| credential.trim())
}

fn basic_password(credential: &str) -> Option<String> {
    let decoded = String::from_utf8(BASE64_STANDARD.decode(credential).ok()?).ok()?;
    let (user, password) = decoded.split_once(':')?;
    // Some services take their key as the user, with no password.
    Some(if password.is_empty() { user.into() } else { password.into() })
}

#[cfg(test)]
mod tests {
    use teachreplay_engine::secrets::Secrets;

    use super::*;

    #[test]
    fn a_credential_is_masked_without_what_stands_around_it() {
        for (name, value) in [
            ("Authorization", "Bearer hunter22"),
            ("authorization", "token  hunter22"),
            ("Proxy-Authorization", "Basic cWE6aHVudGVyMjI="),
            ("Authorization", r#"Token realm="x", token="hunter22""#),
            ("X-Api-Key", "hunter22"),
            ("X-Auth", "Custom hunter22"),
            ("X-Secret-Database", "postgres://qa:hunter%322@db/app"),
            ("Cookie", "lang=en; sid=hunter22"),
        ] {
            let secrets = Secrets::new(in_header(name, value));
            assert_eq!(secrets.redact("unknown: hunter22"), "unknown: [secret]", "{name}: {value}");
        }
        assert!(in_header("X-Team", "quality assurance").is_empty());
    }
}
