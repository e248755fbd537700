use teachreplay_engine::Template;

use crate::desk::load;

#[test]
fn a_check_that_could_not_fail_or_could_not_hold_is_refused() {
    for (entries, why) in [
        ("file = 'f'", "asserts nothing"),
        ("file = 'f'; csv = {}", "asserts nothing"),
        ("sqlite = 'f'; query = 'select 1'", "asserts nothing"),
        ("file = 'f'; contains = ['a', '']", "checks nothing"),
        ("file = 'f'; contains = ' '", "checks nothing"),
        ("file = 'f'; matches = ''", "checks nothing"),
        ("command = 'c'; not_contains = []", "checks nothing"),
        ("command = ' '", "checks nothing"),
        ("file = 'f'; exists = false; contains = 'a'", "no text to check"),
        ("file = 'f'; json = '$.a[0]'; exists = true", "JSON Pointer"),
        ("file = 'f'; status = 200", "status"),
        ("file = 'f'; matches = '('", "not a regular expression"),
    ] {
        assert!(load(entries).unwrap_err().message.contains(why), "{entries}");
    }
}

#[test]
fn a_check_tells_its_references_its_file_and_its_source() {
    for (source, assertions, names, file) in [
        (r#"file = "{{a}}""#, "json = '/{{b}}'; equals = '{{c}}'; lines = 1", "abc", true),
        (r#"file = "{{a}}""#, "csv = { x = '{{b}}' }", "ab", true),
        (r#"sqlite = "{{a}}"; query = "{{b}}"; params = ["{{c}}", 1]"#, "rows = [['{{d}}']]", "abcd", true),
        (r#"sqlite = "{{a}}"; query = "q""#, "count = 1", "a", true),
        (r#"command = "echo {{a}}"; exit = 3"#, "contains = '{{b}}'", "ab", false),
        (r#"http = "/{{a}}"; headers = { "X" = "{{b}}" }"#, "status = 200", "ab", false),
    ] {
        let check = load(&format!("{source}; {assertions}")).unwrap();
        assert_eq!(check.templates().into_iter().flat_map(Template::names).collect::<String>(), names);
        assert_eq!(check.file().map(ToString::to_string).as_deref(), file.then_some("{{a}}"));
        assert!(!check.compares() && check.as_unchanged().compares());
        assert_eq!(check.unchanged_keys().to_line(), source.replace("; ", ", ") + ", unchanged = true");
    }
}
