//! Files as people save them.

use crate::support::Project;

fn with_table(table: impl AsRef<[u8]>) -> crate::support::Ran {
    let project = Project::with(
        "\u{feff}skill = { inputs = { first_name = {}, code = {} }, step = [{ run = 'true' }] }\r\n[[case]]\r\nname = 'rows'\r\ntable = 't.csv'\r\n",
    );
    project.write("suites/t.csv", table);
    project.run(&["run"])
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = "first_name,code\nZoë,007\n\"two\nlines\",12345678901234567890\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 9] = [
        clean.replace(',', ", ").into(),
        clean.into(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
        utf16,
        clean.chars().map(|c| c as u8).collect(),
        format!("sep=;\n{}", clean.replace(',', ";")).into(),
        format!("Members, as of May\n\n{clean},\n\n").into(),
        clean.replace("first_name,code", " First Name ,CODE").into(),
        clean.replace("7\n", "7,\n,,\n").replace("code\n", "code,\n").into(),
    ];
    let expected = serde_json::json!([{ "code": "007", "first_name": "Zoë" }, { "code": "12345678901234567890", "first_name": "two\nlines" }]);
    for variant in variants {
        let ran = with_table(&variant).exits(0);
        assert_eq!(ran.cases().iter().map(|case| case["inputs"].clone()).collect::<serde_json::Value>(), expected);
    }
}

#[test]
fn a_table_that_is_in_doubt_is_refused_with_its_line() {
    for (table, why) in [
        ("first_name,code\n", "a header and no rows"),
        ("", "it is empty"),
        ("first_name,code\n\nA,1\nB,1,5\n", "t.csv:4:1"),
        ("first_name,code\nA,\"1\nB,2\n", "never closed"),
        ("first_name,code,Code\nA,1,2\n", "two columns give `code`"),
        ("first_name,coed\nA,1\n", "did you mean `code`?"),
        ("case,first_name,code\nx,A,1\nx,B,2\n", "two rows are named `x`"),
    ] {
        with_table(table).exits(2).says(why);
    }
}
