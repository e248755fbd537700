use crate::desk::{Desk, load};
use crate::{judge_all, judge_on};

#[test]
fn files() {
    let said = judge_on(
        "one\ntwo\r\n",
        &[
            ("held", r#"file = "f"; equals = "one\ntwo"; lines = 2; exists = true"#),
            ("held", r#"file = "f"; equals = "one\ntwo\n""#),
            ("held", r#"file = "f"; contains = ["one", "two"]; not_contains = "three"; matches = "^one\\s+two$""#),
            ("held", r#"file = "f"; matches = "\n$""#),
            ("broken", r#"file = "f"; equals = "one""#),
            ("broken", r#"file = "f"; equals = "one\ntwo\n\n""#),
            ("broken", r#"file = "f"; contains = ["one", "three", "four"]; lines = 2"#),
            ("broken", r#"file = "f"; not_contains = "two""#),
            ("broken", r#"file = "f"; matches = "{{dots}}""#),
            ("broken", r#"file = "f"; lines = 1"#),
            ("broken", r#"file = "f"; sha256 = "00""#),
            ("broken", r#"file = "f"; exists = false"#),
            ("held", r#"file = "f"; unchanged = true"#),
            ("broken", r#"file = "f"; unchanged = false"#),
            ("broken", r#"file = "f"; contains = "{{unread}}""#),
            ("held", r#"file = "g"; exists = false"#),
            ("held", r#"file = "g"; unchanged = true"#),
            ("broken", r#"file = "g"; unchanged = false"#),
            ("broken", r#"file = "g"; not_contains = "x""#),
        ],
    );
    insta::assert_snapshot!(said);
    let empty = "E3B0C44298FC1C149AFBF4C8996FB92427AE41E4649B934CA495991B7852B855";
    judge_on("", &[("held", &format!("file = 'f'; lines = 0; equals = ''; sha256 = '{empty}'"))]);
    judge_on("a\nb", &[("held", "file = 'f'; lines = 2")]);
    judge_on("a\n\n", &[("held", "file = 'f'; equals = \"a\\n\\n\""), ("broken", "file = 'f'; equals = 'a'")]);
}

#[test]
fn a_change_is_seen_whether_the_file_came_went_or_differs() {
    let check = load("file = 'f'; unchanged = true").unwrap();
    for (before, after) in [(None, Some("")), (Some(""), None), (Some("a"), Some("b"))] {
        let desk = |content: Option<&str>| Desk::with(content.map(str::as_bytes));
        assert!(!desk(after).judge(&check, &mut desk(before)).unwrap().held, "{before:?} to {after:?}");
    }
}

#[test]
fn a_long_file_is_read_to_its_end() {
    let long = "x".repeat(5000);
    let equals = format!("file = 'f'; equals = '{long}'");
    judge_on(&format!("{long}\r\n"), &[("held", &equals)]);
    judge_on(&format!("{long}\r\nmore"), &[("broken", &equals)]);
    // The word lies across the end of the first part that is read.
    let text = format!("{}needle {}end", "- ".repeat((1 << 17) - 1), "-\n".repeat(1 << 18));
    let said = judge_on(&text, &[("held", "file = 'f'; contains = 'needle'; matches = 'end$'; lines = 262145")]);
    assert!(said.ends_with("…\" (786440 bytes)\n"), "{said}");
    for (length, sized) in [(2000, false), (2001, true)] {
        assert_eq!(judge_on(&long[..length], &[("held", "file = 'f'; lines = 1")]).contains("bytes"), sized);
    }
}

#[test]
fn what_needs_the_whole_text_refuses_one_past_the_limit() {
    let mut blank = vec![b' '; (64 << 20) + 1];
    blank[1] = b'0';
    judge_all(&[("held", "file = 'f'; json = ''; equals = '0'")], || Desk::with(Some(&blank[1..])));
    for check in ["file = 'f'; matches = 'x'", "file = 'f'; json = ''; exists = true"] {
        assert!(judge_all(&[("error", check)], || Desk::with(Some(&blank))).contains("at most 64 MiB"));
    }
}

#[test]
fn json() {
    let said = judge_on(
        "\u{feff}{ \"a\": [0, { \"b\": 1.50 }], \"a/b~\": \"O'Neil\", \"n\": null }",
        &[
            ("held", r#"file = "f"; json = "/a/1/b"; equals = "1.50""#),
            ("held", r#"file = "f"; json = "/a"; equals = '[0,{"b":1.5}]'"#),
            ("held", r#"file = "f"; json = "/{{key}}"; equals = "{{v}}""#),
            ("held", r#"file = "f"; json = "/a/2"; exists = false"#),
            ("broken", r#"file = "f"; json = "/n"; exists = false"#),
            ("broken", r#"file = "f"; json = "/c"; not_contains = "x""#),
            ("held", r#"http = "/200"; json = "/n""#),
            ("broken", r#"http = "/200"; json = "/c""#),
        ],
    );
    insta::assert_snapshot!(said);
    judge_on("<html>", &[("broken", "file = 'f'; json = '/c'; exists = false")]);
}

#[test]
fn commands_and_requests() {
    let said = judge_on(
        "out\n",
        &[
            ("held", "command = '0'; equals = 'out'"),
            ("held", "command = '2'; exit = 2"),
            ("broken", "command = '1'; equals = 'out'"),
            ("error", "command = 'hang'"),
            ("held", "command = 'flood'"),
            ("error", "command = 'flood'; not_contains = 'x'"),
            ("error", "command = '127'; not_contains = 'x'"),
            ("error", "command = '126'; exit = 1"),
            ("held", "command = '127'; exit = 127"),
            ("held", "http = '/299'; contains = 'out'"),
            ("broken", "http = '/302'; not_contains = 'x'"),
            ("held", "http = '/302'; status = 302"),
            ("broken", "http = '/400'"),
            ("held", "http = '/404'; status = 404"),
            ("broken", "http = '/200'; status = 404"),
            ("broken", "http = '/'; not_contains = 'x'"),
        ],
    );
    insta::assert_snapshot!(said);
}

#[test]
fn a_word_is_not_missing_from_a_file_that_has_it_in_another_encoding() {
    let wide = |bytes: fn(u16) -> [u8; 2]| "Zoë".encode_utf16().flat_map(bytes).collect();
    for content in [b"Zo\xeb".to_vec(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
        let cases = [("broken", "file = 'f'; not_contains = 'Zoë'"), ("held", "file = 'f'; not_contains = 'Ann'")];
        judge_all(&cases, || Desk::with(Some(&content)));
    }
    // In UTF-8, this begins with the byte that is é in Windows-1252.
    judge_on("長", &[("held", "file = 'f'; not_contains = 'é'")]);
}

#[test]
fn a_check_that_could_not_fail_is_not_held() {
    judge_on(
        "{\"a\": 1} \n",
        &[
            ("error", "file = 'f'; contains = '{{blank}}'"),
            ("error", "file = 'f'; not_contains = ' {{blank}}'"),
            ("error", "file = 'f'; matches = '{{blank}}'"),
            ("error", "file = '{{blank}}'; exists = false"),
            ("held", "file = 'f'; contains = '1}{{blank}}'"),
            ("error", "file = 'out/*.eml'; exists = false"),
            ("error", "sqlite = '*.db'; query = 'select 1'; count = 0"),
            ("error", "file = 'out/{{glob}}'; exists = false"),
            ("error", "file = 'mail-?.eml'; unchanged = true"),
            ("error", "file = 'mail-[0-9].eml'; exists = false"),
            ("error", "file = '~/mail'; exists = false"),
            ("error", "file = '$HOME/mail'; exists = false"),
            ("held", "file = 'notes/{{why}}'; exists = false"),
            ("broken", "file = 'g'; json = '/a'; exists = false"),
            ("broken", "http = '/500'; json = '/b'; exists = false"),
            ("broken", "file = 'f'; json = '/b'; unchanged = true"),
            ("held", "file = 'f'; json = '/a'; unchanged = true"),
        ],
    );
}

#[test]
fn a_word_is_not_missing_from_a_file_that_has_it_as_json_escapes_it() {
    let across_two_reads = format!(r"{}Zo\u00eb", "-".repeat((1 << 18) - 7));
    for (word, content) in [
        ("Zoë", r#"["Zo\u00eb"]"#),
        ("Zoë", r#"["Zo\u00EB"]"#),
        ("Zoë", r#"["[\"Zo\\u00eb\"]"]"#),
        ("Zoë", &across_two_reads),
        ("a/<b>", r#""a\/\u003cb\u003e""#),
        ("say \"🙂\"", r#""say \"\ud83d\ude42\"""#),
    ] {
        let check = format!("file = 'f'; not_contains = '{word}'");
        judge_on(content, &[("broken", &check), ("held", "file = 'f'; not_contains = 'Zoé'")]);
    }
}
