//! The rules for names, values, templates and commands, by example and by property.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use teachreplay_engine::names::{Meaning, holds_value, quoted, tidy, whole_words};
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::shell::Command;
use teachreplay_engine::source::Source;
use teachreplay_engine::{Skill, Template, Values};

fn same(a: &str, b: &str) -> bool {
    Meaning::of(a).same(&Meaning::of(b))
}

fn values(value: &str) -> Values {
    [("v".into(), value.into())].into()
}

#[test]
fn decoration_is_no_meaning() {
    let pairs = "Save|SAVE…;Name|Name: *;Month|Month (required);I'm sure|I’m sure!;Save|💾 Save;Inbox (3)|Inbox (99+);Log out|Logout;Add|+ Add;Next|Next ›;Say \"hi\"|Say “hi”;☀ Day|☀\u{fe0f} Day;Step 1|Step1;1 a|1a";
    for (a, b) in pairs.split(';').filter_map(|pair| pair.split_once('|')) {
        assert!(same(a, b) && same(b, a), "{a} is {b}");
    }
}

#[test]
fn anything_else_is() {
    let pairs = "Save|Save and close;Email|Confirm email;Pay (USD)|Pay (EUR);Invoice 12|Invoice 13;Invoice|Invoice 12;Vote 👍|Vote 👎;👍|👎;\
                 Report (2023)|Report (2024);C|C++;5|> 5;1 2|12;Pay $|Pay €;?|!;Rate ★★|Rate ★★★";
    for (a, b) in pairs.split(';').filter_map(|pair| pair.split_once('|')) {
        assert!(!same(a, b) && !same(b, a), "{a} is not {b}");
    }
}

#[test]
fn tidying_folds_space_and_drops_what_is_invisible() {
    for text in ["a  b", " a b ", "a\tb", "a\u{a0}b", "a\u{200b} b"] {
        assert_eq!(tidy(text), "a b");
    }
    assert_eq!([tidy("e\u{301}"), tidy("  ")], ["é", ""]);
}

#[test]
fn a_long_text_is_quoted_up_to_a_space() {
    assert_eq!(quoted("a b"), "\"a b\"");
    assert_eq!(quoted(&format!("a b {}", "c".repeat(2000))), "\"a b…\"");
}

#[test]
fn secrets_are_masked_in_wrapped_base64_where_they_overlap_and_in_any_number() {
    let secrets = Secrets::new(["secret-one".into()]).and(&Secrets::new(["secret-one-more".into()]));
    assert_eq!(secrets.redact("secret-one-more, c2VjcmV0\r\nLW9uZ"), "[secret], [secret]");
    let many = Secrets::new((0..4000).map(|row| format!("pass \"{row}\"")));
    assert_eq!(many.redact(r#"pass "7" pass \"8\" pass+%229%22 pass"#), "[secret] [secret] [secret] pass");
}

#[test]
fn words_are_whole() {
    for (text, words, holds) in [
        ("Ann Lee", "Ann", true),
        ("(Ann).", "Ann", true),
        ("Anna", "Ann", false),
        ("Ann-Marie", "Ann", false),
        ("12.5", "12", false),
        ("jo.ann@x.org", "ann@x.org", false),
        ("12,5", "12", false),
        ("12,a", "12", true),
        ("a,5", "a", true),
        ("x", "", false),
    ] {
        assert_eq!(whole_words(text, words).next().is_some(), holds, "{words} in {text}");
    }
}

#[test]
fn a_mask_may_add_separators_that_change_no_number() {
    for (value, found) in [
        ("5550100123", "(555) 010-0123"),
        ("1250", "1,250"),
        ("12.5", "$12.50"),
        ("12", "$12.0"),
        ("12", "12.00"),
        ("01022027", "01.02.2027"),
        ("a\nb", "a\r\nb"),
    ] {
        assert!(holds_value(value, found), "{found} holds {value}");
    }
    for (value, found) in [
        ("12.5", "125"),
        ("125", "1.25"),
        ("125", ".125"),
        ("12", "12.000"),
        ("12", "12.50"),
        ("12.5", "12.55"),
        ("5", "-5"),
        ("12", "120"),
        ("abcd", "abc"),
        ("abc", "ABC"),
        ("", "x"),
    ] {
        assert!(!holds_value(value, found), "{found} does not hold {value}");
    }
}

#[test]
fn only_an_identifier_in_braces_is_a_reference() {
    let rendered = |text| Template::parse(text).render(&values("{{v}}"));
    assert_eq!(rendered("{{ v }} {{.State}} {{\"{{\"}}v}} {{{v}}}"), "{{v}} {{.State}} {{v}} {{{v}}}");
    assert_eq!(Template::parse("/a/{{v}}?b").render_url(&values("x/y ?é")), "/a/x%2Fy%20%3F%C3%A9?b");
    assert_eq!(Template::parse("{{v}}").render_url(&values("http://h/a?b")), "http://h/a?b");
}

#[test]
fn a_reference_that_could_not_stay_intact_is_refused() {
    for script in [
        "echo `echo {{v}}`",
        "echo $(({{v}} + 1))",
        "echo ${a:-{{v}}}",
        "echo $'{{v}}'",
        "cat <<'E'\n{{v}}\nE",
        "echo \\{{v}}",
        "x=$(case a in a) echo {{v}};; esac)",
    ] {
        assert!(Command::checked(Template::parse(script)).is_err(), "{script}");
    }
}

#[test]
fn the_engine_depends_on_no_browser_shell_or_terminal() {
    let tree = std::process::Command::new(env!("CARGO"))
        .args(["tree", "--offline", "-p", "teachreplay-engine", "-e", "normal", "--prefix", "none"])
        .output();
    let tree = String::from_utf8(tree.unwrap().stdout).unwrap();
    let crates: Vec<&str> = tree.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
    assert!(crates.contains(&"toml"));
    let foreign = [
        "teachreplay",
        "tokio",
        "tungstenite",
        "headless_chrome",
        "ssh2",
        "ureq",
        "indicatif",
        "anstyle",
        "clap",
        "rmcp",
        "rusqlite",
    ];
    assert_eq!(crates.iter().find(|name| foreign.iter().any(|foreign| name.starts_with(foreign))), None);
}

/// Scripts that print `[VALUE]`.
const SCRIPTS: [&str; 9] = [
    "printf '[%s]' {{v}}",
    "printf %s \"[{{v}}]\"",
    "printf %s '[{{v}}]'",
    "printf %s \"$(printf '[%s]' {{v}})\"",
    "printf %s \"$(printf %s \"[{{v}}]\")\" # it's {{v}}",
    "# don't\nprintf %s \\[{{v}}\\]",
    "x=$(cat <<E\n[{{v}}]\nE\n); printf %s \"$x\"",
    ": <<'E'\nit's\nE\nprintf '[%s]' {{v}}",
    "x=\"${{v}}]\"; printf '[%s' \"${x#?}\"",
];

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_value_reaches_real_shells_byte_for_byte(value in "([ -~\n\té🎉]|\\$\\(id\\)|\nE\n){0,12}", script in 0..SCRIPTS.len()) {
        let command = Command::render(&Template::parse(SCRIPTS[script]), &values(&value)).unwrap();
        for shell in ["sh", "bash"] {
            let output = std::process::Command::new(shell).args(["-c", &command.script]).envs(command.env.clone()).output().unwrap();
            prop_assert_eq!(String::from_utf8(output.stdout).unwrap(), format!("[{value}]"), "{} in {}", SCRIPTS[script], shell);
        }
    }

    #[test]
    fn literal_text_survives_being_written_and_read(text in "[{}\" v.]{0,14}") {
        prop_assert_eq!(Template::parse(&Template::literal(&text).to_string()).render(&values("X")), text);
    }

    #[test]
    fn a_value_in_a_pattern_matches_itself(value in "\\PC{0,12}") {
        prop_assert!(Template::parse("^{{v}}$").render_regex(&values(&value)).unwrap().is_match(&value));
    }

    #[test]
    fn marks_never_change_a_name_and_words_always_do(name in "[a-z]{1,6}( [a-z0-9]{1,4})?", mark in "(:| \\*|…| \\(optional\\)| ✓| \\(7\\))", word in "[a-z0-9]{1,4}") {
        let (marked, longer) = (name.to_uppercase() + &mark, format!("{name} {word}{mark}"));
        prop_assert!(same(&name, &marked) && !same(&name, &longer));
    }

    #[test]
    fn a_secret_is_masked_in_json_and_in_addresses(secret in "zq[ -~é🎉]{4,12}qz") {
        let text = format!("{secret} {} {}", serde_json::json!(secret), Template::parse("?k={{v}}").render_url(&values(&secret)));
        prop_assert_eq!(Secrets::new([secret]).redact(&text), "[secret] \"[secret]\" ?k=[secret]");
    }

    #[test]
    fn no_text_makes_a_reader_panic(at in 0..140_usize, noise in "([\\[\\]{}\"'=.,#\\\\\n$`<()é]|\\{\\{v\\}\\}|<<|\\$\\(){0,10}") {
        let skill = "id = 'x'\ninputs.v = {}\nsuccess.text = 'x'\nstep = [{ run = '''cat <<E {{v}}''' }, { press = 'Control+a' }, { click = { name = 'a', nth = 1 } }]";
        let (head, tail) = skill.split_at(at.min(skill.len()));
        if let Err(error) = Skill::parse(&Source::new("x", &format!("{head}{noise}{tail}"))) {
            prop_assert!(error.place.is_some(), "{}", error);
        }
    }
}
