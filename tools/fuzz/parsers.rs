//! Feeds libFuzzer's inputs to the parsers. An input's first byte chooses one; see `tools/run fuzz`.
#![cfg_attr(feature = "libfuzzer", no_main)]

use std::io::Cursor;

use teachreplay::engine::keys::Keys;
use teachreplay::engine::model::Skill;
use teachreplay::engine::names::{Meaning, holds_value, quoted, whole_words};
use teachreplay::engine::secrets::Secrets;
use teachreplay::engine::shell::Command;
use teachreplay::engine::source::Source;
use teachreplay::engine::{Diagnostic, Template, Values};
use teachreplay::ground_truth::table::{DELIMITERS, Rows};
use teachreplay::mock::Mock;
use teachreplay::reports::explain;
use teachreplay::{Overrides, Suite};
use teachreplay_teach::{Trajectory, compile, import};

/// An error has to be fit to print, whatever its file holds.
fn print_error<T>(read: Result<T, Diagnostic>) {
    if let Err(error) = read {
        assert!(!explain::diagnostic(&error).is_empty());
    }
}

fn template(text: &str) {
    let template = Template::parse(text);
    let values: Values = template.names().into_iter().map(|name| (name.into(), "'\"$(x)".into())).collect();
    assert_eq!(Template::parse(&Template::literal(text).to_string()).render(&values), text);
    assert!(Command::render(&template, &values).map_or(true, |it| text.contains("(x)") || !it.script.contains("(x)")));
    template.render_url(&values);
    print_error(Keys::parse(text));
}

fn names(text: &str) {
    let (one, other) = text.split_once('\n').unwrap_or((text, text));
    let (first, second) = (Meaning::of(one), Meaning::of(other));
    assert!(first.same(&first) && first.same(&second) == second.same(&first));
    assert!(whole_words(one, other).all(|at| one[at..].starts_with(other)));
    assert!(holds_value(one, one));
    assert!(!holds_value(one, other) || one.chars().filter(|c| c.is_alphanumeric()).all(|c| other.contains(c)));
    Secrets::new([one.chars().take(80).collect()]).redact(&quoted(other));
}

fn table(bytes: &[u8]) {
    let Ok(rows) = Rows::open(Cursor::new(bytes.to_vec()), &["month"], &DELIMITERS) else { return };
    let width = rows.header.cells.len();
    assert!(rows.map_while(Result::ok).all(|row| row.cells.len() == width));
}

/// Whatever a recording holds, a skill that is made of it loads.
fn import(bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    let Ok(recordings) = import::read(file.path()) else { return };
    for recording in recordings {
        let imported = import::convert(recording, None).unwrap();
        match imported.skill {
            Some(skill) => drop(Skill::parse(&Source::new("fuzz.skill.toml", &skill.document().to_string())).unwrap()),
            None => assert!(!imported.missing.is_empty()),
        }
    }
}

fn parse(input: &[u8]) {
    let Some((parser, bytes)) = input.split_first() else { return };
    let text = String::from_utf8_lossy(bytes);
    let source = || Source::new("fuzz.suite.toml", &text);
    match parser {
        b's' => print_error(Suite::parse(&source(), &Overrides::default())),
        b'k' => print_error(Skill::parse(&source())),
        b'm' => print_error(Mock::parse(&source())),
        b'j' => serde_json::from_str::<Trajectory>(&text).iter().for_each(|it| print_error(compile(it))),
        b'i' => import(bytes),
        b'p' => print_error(teachreplay_evolve::parse_patches(&text)),
        b'c' => table(bytes),
        b't' => template(&text),
        b'n' if bytes.len() < 300 => names(&text),
        _ => {}
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| parse(input));

/// Without libFuzzer, runs the files that are named, such as one that it has found.
#[cfg(not(feature = "libfuzzer"))]
fn main() -> std::io::Result<()> {
    for path in std::env::args_os().skip(1) {
        parse(&std::fs::read(path)?);
    }
    Ok(())
}
