//! Telling from a name, or from a value alone, that nobody should see the value.

use crate::names::words_without_digits as words;

/// A name that holds one of these anywhere names a secret, as `PGPASSWORD` does.
const SECRET_ANYWHERE: [&str; 12] = [
    "token",
    "secret",
    "password",
    "pasword",
    "passwd",
    "passphrase",
    "passcode",
    "apikey",
    "accesskey",
    "credential",
    "signature",
    "authorization",
];
/// These name a secret only as whole words: `DB_PASS` does, and `passenger` does not.
const SECRET_WORDS: [&str; 13] =
    ["pass", "pw", "pwd", "auth", "pin", "otp", "jwt", "cookie", "creds", "cvc", "cvv", "csrf", "xsrf"];
/// These stand for a credential where a header or a column has them, and for other things in a suite or a command.
const CREDENTIAL_WORDS: [&str; 4] = ["session", "sessionid", "key", "hash"];
/// What a label may end in without asking for a secret, as `Boarding pass` and `Email signature` do.
const EVERYDAY_WORDS: [&str; 6] = ["pass", "cookie", "auth", "signature", "authorization", "tokens"];
/// How words begin that only look as if they named a secret.
const LOOK_ALIKES: [&str; 3] = ["secretar", "tokeniz", "tokenis"];
/// What stands before `code` in a label that asks for a secret.
const SECRET_CODES: [&str; 6] = ["pin", "security", "verification", "authentication", "recovery", "backup"];
/// What stands before `key` in a label that asks for a secret.
const SECRET_KEYS: [&str; 9] =
    ["api", "secret", "private", "access", "encryption", "signing", "license", "licence", "recovery"];
/// What a label may add to the name of its secret.
const REPETITIONS: [&str; 4] = ["again", "confirmation", "confirm", "value"];
/// Values that switch something on or off.
pub(super) const SWITCHES: [&str; 8] = ["true", "false", "null", "none", "yes", "no", "on", "off"];
/// Words that end in `pass` and are no passwords, unlike `SSHPASS`.
const NO_PASSWORDS: [&str; 5] = ["bypass", "compass", "askpass", "overpass", "surpass"];
/// What stands before `key` where it opens no lock.
const PLAIN_KEYS: [&str; 9] = ["sort", "primary", "foreign", "cache", "partition", "public", "host", "row", "project"];
/// A name that ends in one of these tells something about a secret, as `TOKEN_FILE` does.
const ABOUT_A_SECRET: [&str; 20] = [
    "ttl", "timeout", "expiry", "backend", "provider", "file", "path", "dir", "url", "name", "user", "username",
    "stdin", "type", "method", "mode", "length", "count", "jar", "sock",
];
/// How tokens of well-known issuers begin.
const TOKEN_PREFIXES: [&str; 15] = [
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "sk-",
    "sk_live_",
    "sk_test_",
    "xoxa-",
    "xoxb-",
    "xoxp-",
    "AKIA",
    "eyJ",
];
/// A shorter word is too likely to be an ordinary id.
const SHORTEST_TOKEN: usize = 16;

/// Whether a variable, option, header or key of this name is likely to hold a secret.
pub fn names_a_secret(name: &str) -> bool {
    let words = words(name);
    let (Some(first), Some(last)) = (words.first(), words.last()) else { return false };
    let counts_tokens = (first == "max" || first == "min") && last == "tokens";
    if first == "no" || counts_tokens || ABOUT_A_SECRET.contains(&last.as_str()) {
        return false;
    }
    let is_key = |pair: &[String]| pair[1] == "key" && !PLAIN_KEYS.contains(&pair[0].as_str());
    let is_secret_word =
        |word: &str| SECRET_WORDS.contains(&word) || (word.ends_with("pass") && !NO_PASSWORDS.contains(&word));
    surely_names_a_secret(name) || words.windows(2).any(is_key) || words.iter().any(|word| is_secret_word(word))
}

/// Whether a value that a step stores under this name is likely to be a secret, or the id of a login.
pub(crate) fn names_a_stored_secret(name: &str) -> bool {
    names_a_secret(name) || ["session", "sessionid", "sid"].contains(&words(name).concat().as_str())
}

/// Like [`names_a_secret`], for a header or a column, where a session's id or a hash opens doors too.
pub fn names_a_credential(name: &str) -> bool {
    names_a_secret(name) || words(name).iter().any(|word| CREDENTIAL_WORDS.contains(&word.as_str()))
}

/// Whether a field with this label asks for a secret. Its last word decides: `API token` does, and `Token name` does not.
pub fn labels_a_secret(label: &str) -> bool {
    let mut words = words(label.split('(').next().unwrap_or_default());
    words.pop_if(|last| REPETITIONS.contains(&last.as_str()));
    match &words[..] {
        [.., kind, last] if last == "key" => SECRET_KEYS.contains(&kind.as_str()),
        [.., kind, last] if last == "code" => SECRET_CODES.contains(&kind.as_str()),
        [.., last] => names_a_secret(last) && !EVERYDAY_WORDS.contains(&last.as_str()),
        [] => false,
    }
}

/// Whether a value that nobody declared secret would garble every report if it were masked, as `1` and `yes` would.
pub fn is_too_plain(value: &str) -> bool {
    let value = value.trim().to_lowercase();
    value.chars().count() < 3 || SWITCHES.contains(&value.as_str())
}

/// Whether a name means a secret even in a sentence, where `pass` or `key` would not.
pub(super) fn surely_names_a_secret(name: &str) -> bool {
    let mut words = words(name);
    words.retain(|word| !LOOK_ALIKES.iter().any(|start| word.starts_with(start)));
    let joined = words.concat();
    SECRET_ANYWHERE.iter().any(|part| joined.contains(part))
}

/// Whether a word begins as the tokens of a well-known issuer do.
pub(super) fn has_token_prefix(word: &str) -> bool {
    TOKEN_PREFIXES.iter().any(|prefix| word.strip_prefix(prefix).is_some_and(|rest| rest.len() >= SHORTEST_TOKEN))
}

/// Whether `text` holds a word that looks drawn at random, as a token or a session id does.
pub fn looks_random(text: &str) -> bool {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_' | '+'));
    words.filter(|word| word.len() >= SHORTEST_TOKEN).any(is_random_word)
}

fn is_random_word(word: &str) -> bool {
    let is_hex = word.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    if is_hex && word.contains(char::is_alphabetic) && word.contains(char::is_numeric) {
        return true;
    }
    // A name or a date seldom changes between letters and digits, or to upper case. Random text does all the time.
    let is_change = |pair: &&[u8]| {
        let (before, after) = (pair[0], pair[1]);
        (before.is_ascii_digit() && after.is_ascii_alphabetic())
            || (before.is_ascii_alphabetic() && after.is_ascii_digit())
            || (before.is_ascii_lowercase() && after.is_ascii_uppercase())
    };
    let changes = word.as_bytes().windows(2).filter(is_change).count();
    changes * 5 >= word.len()
}
