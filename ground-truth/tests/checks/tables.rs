use std::io::Cursor;

use teachreplay_ground_truth::table::{DELIMITERS, Fault, Rows};

use crate::judge_on;

/// The header and the rows, each after its line.
fn read(text: impl Into<Vec<u8>>, known: &[&str]) -> Result<String, Fault> {
    let rows = Rows::open(Cursor::new(text.into()), known, &DELIMITERS)?;
    let all = std::iter::once(Ok(rows.header.clone())).chain(rows);
    all.map(|row| row.map(|row| format!("{}:{} ", row.line, row.cells.join("|")))).collect()
}

#[test]
fn rows_are_found_by_their_cells() {
    let said = judge_on(
        "ID;Full name\n007;O'Neil\n008;Ann\n009;Ann\n",
        &[
            ("held", "file = 'f'; csv = { id = '007', full_name = '{{v}}' }"),
            ("broken", "file = 'f'; csv = { id = '007', full_name = 'Bo' }"),
            ("broken", "file = 'f'; csv = { id = '7' }"),
            ("held", "file = 'f'; csv = { full-name = 'Ann' }; count = 2"),
            ("broken", "file = 'f'; csv = { full-name = 'Ann' }; count = 1"),
            ("held", "file = 'f'; csv = {}; count = 3"),
            ("error", "file = 'f'; csv = { idd = '7' }; count = 0"),
            ("broken", "file = 'g'; csv = { id = '7' }; count = 0"),
        ],
    );
    insta::assert_snapshot!(said);
}

#[test]
fn the_header_and_the_delimiter_are_found() {
    for (text, known, rows) in [
        ("Title, with a comma\n\na;b\n1,5;2\n", &["a", "b"][..], "3:a|b 4:1,5|2 "),
        ("Title, with a comma\na,b\n1,2\n", &["a", "b"], "2:a|b 3:1|2 "),
        ("Title, with a comma\n\na,b\n1,2\n", &["a"], "3:a|b 4:1|2 "),
        ("Title\na\n1\n", &["a"], "2:a 3:1 "),
        ("Title\na\tb\n1\t2", &[], "2:a|b 3:1|2 "),
        ("a,b\na,c\n", &["a"], "1:a|b 2:a|c "),
        ("Title\n\na,b\n", &[], "3:a|b "),
        ("name\nAnn\nBob; Jr\n", &[], "1:name 2:Ann 3:Bob; Jr "),
        ("name\nBob; Jr\nAl; Sr\n", &[], "1:name 2:Bob; Jr 3:Al; Sr "),
        ("name\nBob|Jr\n", &[], "1:name 2:Bob|Jr "),
        ("a;b\n1,5;2\n3,5;4\n", &[], "1:a|b 2:1,5|2 3:3,5|4 "),
        ("a,x;b\n1;2\n", &[], "1:a,x|b 2:1|2 "),
        ("one\ntwo\n", &[], "1:one 2:two "),
        ("\"sep=:\"\r\na:b,c\r\n1:2\r\n", &[], "2:a|b,c 3:1|2 "),
        ("a,b\r\n\r\n\"1\r\n1\",2\r\n3,4", &[], "1:a|b 3:1\n1|2 5:3|4 "),
        ("a,b\r\n1,2\r\n\r\n3,4\r\n", &[], "1:a|b 2:1|2 4:3|4 "),
        ("a, b\n 1,  2\n3,4\n", &[], "1:a|b 2: 1| 2 3:3|4 "),
        (" a, b\n1, 2\n", &[], "1:a|b 2:1| 2 "),
        ("a,b\n1, 2\n", &[], "1:a|b 2:1| 2 "),
        ("a,b,\n\n\n\"1\r\n1\",2\n , ,\n\n3,,,\n", &[], "1:a|b| 4:1\n1|2| 8:3|| "),
    ] {
        assert_eq!(read(text, known).unwrap(), rows, "{text:?}");
    }
    assert_eq!(read(*b"a\nZo\xeb", &[]).unwrap(), "1:a 2:Zoë ");
}

#[test]
fn a_table_in_doubt_is_a_fault_on_its_line() {
    let endless = format!("a,b\n\"{}", "x".repeat(17 << 20));
    for (text, line, why) in [
        ("\n", 1, "it is empty"),
        ("who,field\nSam,a\nBo,Sam\n", 1, "the header may be this row or line 2"),
        ("who,field\nSam,\nBo,a\n", 1, "the header may be this row or line 3"),
        ("who,field\na,\n", 1, "the header may be this row or line 2"),
        ("PK\0\0", 1, "not a text file"),
        ("a,b\n1,2,3\n", 2, "has 3 cells, but the header has 2"),
        ("a,b\n1,2,3,\n", 2, "has 3 cells, but the header has 2"),
        ("a\nx,a\n", 2, "has 2 cells, but the header has 1"),
        ("a,b,c\n1,\n", 2, "has 2 cells, but the header has 3"),
        ("a,b\n1,2\n3,\"4\n", 3, "never closed"),
        (&endless, 2, "limit of 16 MiB"),
    ] {
        let fault = read(text, &["a"]).unwrap_err();
        assert!(fault.line == line && fault.message.contains(why), "{fault:?} is not {why}");
    }
}

#[test]
fn a_column_is_meant_by_its_exact_name_first() {
    let rows = Rows::open(Cursor::new("a b,a_b,c"), &[], &DELIMITERS).unwrap();
    assert_eq!([rows.column("a_b"), rows.column("C"), rows.column("d")], [Ok(Some(1)), Ok(Some(2)), Ok(None)]);
    assert_eq!(rows.column("AB").unwrap_err().message, "2 columns are named `AB`");
}
