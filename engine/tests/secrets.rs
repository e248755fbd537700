//! Secrets that nobody declared: in a file that does not load, and in an address.

use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::source::{Node, Source};

/// The error for `text`, or else one at its last line, with the line that it quotes.
fn error(text: &str) -> String {
    let source = Source::new("x.toml", text);
    let error = Node::parse(&source).err().unwrap_or_else(|| {
        let at = text.rfind('\n').map_or(0, |at| at + 1);
        teachreplay_engine::source::Span::new(source, at..at).error("wrong")
    });
    format!("{error} {}", error.place.as_ref().unwrap().text)
}

#[test]
fn an_error_quotes_no_secret_of_its_line() {
    for text in [
        "basic_auth = { user = 'qa', password = 'hunter2'",
        "basic_auth = { user = 'qa', password = 'it's hunter2' }",
        "basic_auth = ['qa', 'hunter2']",
        "basic_auth = [\n  'qa',\n  'hunter2\n]",
        "basic_aut = 'qa:hunter2'",
        "headers = { X-Team = hunter2== }",
        "headers = { X-Team = 'hunter2' }",
        "[browser.headers]\nX-Team = 'hunter2",
        "[browser.headers]\nX-Team = 'hunter2'",
        "[app.env]\nSMTP = 'hunter2'",
        "[inputs.word]\nsecret = true\ndefault = 'hunter2'",
        "[inputs.word]\ndefault = 'hunter2\nsecret = true",
        "inputs = { word = 'hunter2' usr = 1 }",
        "inputs = { pasword = 'hunter2' }",
        "password: hunter2",
        "token = \"\"\"\nfirst\nhunter2\\q\n\"\"\"",
        "fill = { name = 'Password' }\nvalue = 'hunter2'",
        "url = 'https://qa:hunter2@example.com",
        "ssh = 'qa:hunter2@lab'",
        "run = 'mysql -phunter2 shop'",
        "run = \"mysql -phunter2 shop",
    ] {
        assert!(!error(text).contains("hunter2"), "{}", error(text));
    }
    for text in ["click = { role = 'button' name = 'Save' }", "run = 'mkdir -p dir", "password = { env = 'PW' }"] {
        assert!(error(text).ends_with(text), "{}", error(text));
    }
}

#[test]
fn the_plain_words_of_a_long_address_are_no_secrets() {
    let secrets =
        Secrets::new(["postgres://qa:correcthorse@localhost:5432/Xk29fjq0Lm/database?key=batterystaple".into()]);
    let text = "postgres localhost database correcthorse Xk29fjq0Lm batterystaple";
    assert_eq!(secrets.redact(text), "postgres localhost database [secret] [secret] [secret]");
}

#[test]
fn a_run_of_capitals_is_one_word_with_what_follows_it() {
    assert!(teachreplay_engine::secrets::labels_a_secret("APIkey"));
    assert!(teachreplay_engine::secrets::names_a_secret("secretDBUrl"));
    assert!(!teachreplay_engine::secrets::names_a_secret("tokenUrl"));
}

#[test]
fn what_the_mask_of_credentials_leaves_of_a_secret_is_masked_too() {
    use teachreplay_engine::secrets::mask_credentials;
    for (secret, text) in [
        ("plum&tree9", "GET /a?token=plum&tree9 failed"),
        ("plum tree 9", "password=plum tree 9"),
        ("plum tree9", "Authorization: Bearer plum tree9"),
        ("plum#tree9", "http://app.test/#/a?access_token=plum#tree9"),
        ("https://plum.test/tree9?token=k7Qw2", "it sent https://plum.test/tree9?token=k7Qw2 on"),
    ] {
        let shown = Secrets::new([secret.to_owned()]).redact(&mask_credentials(text));
        assert!(!shown.contains("plum") && !shown.contains("tree"), "{shown}");
    }
}
