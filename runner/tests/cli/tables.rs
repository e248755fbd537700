//! Tables in each format, and the rows in them that are no cases. `files.rs` has the ways in which a CSV file is saved.

use crate::support::{Project, Ran, repository};

/// Runs a case whose table is `file`, with these further `keys`.
fn run(file: &str, content: impl AsRef<[u8]>, keys: &str) -> Ran {
    let skill = "{ inputs = { who = { default = '' }, value = {} }, step = [{ run = 'true' }] }";
    let project = Project::with(&format!("skill = {skill}\n[[case]]\nname = 'rows'\ntable = '{file}'\n{keys}\n"));
    project.write(&format!("suites/{file}"), content);
    project.run(&["run", "-j1"])
}

fn workbook(file: &str, keys: &str) -> Ran {
    run(file, std::fs::read(repository(&format!("fixtures/tables/{file}"))).unwrap(), keys)
}

#[track_caller]
fn values(ran: Ran) -> Vec<String> {
    ran.exits(0).cases().iter().map(|case| case["inputs"]["value"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_sheet_gives_its_cells_as_they_are_shown_and_its_dates_in_iso_form() {
    let expected = "007|00007|123456789012345|0.1|1,234.50|$12.50|12.5%|0.3|Ab||2027-03-04|2027-03-04|2027-03-04T09:30|\
                    14:05:07|March|26:01|TRUE|Zoë\nAnn|seen|both|both";
    assert_eq!(values(workbook("libreoffice.xlsx", "sheet = 'values'")).join("|"), expected);
    assert_eq!(values(workbook("libreoffice.xlsx", "sheet = 'Totals'\nsummary_rows = 'skip'")), ["1", "2"]);
}

#[test]
fn a_workbook_that_is_in_doubt_is_refused() {
    for (keys, why) in [
        ("", "has the sheets Values, Totals, Error, Card\n"),
        ("sheet = 'Valeus'", "has no sheet `Valeus`"),
        ("sheet = 'Totals'", "libreoffice.xlsx:2:1"),
        ("sheet = 'Error'", "cell A2 shows the error #DIV/0!"),
        ("sheet = 'Card'", "cell A2 has more digits"),
        ("delimiter = ';'", "only a CSV or TSV table"),
    ] {
        workbook("libreoffice.xlsx", keys).exits(2).warns(why);
    }
    workbook("openpyxl.xlsx", "sheet = 'Values'").exits(2).stderr_is_pinned();
    run("t.xlsx", "value\n1\n", "").exits(2).stderr_is_pinned();
    run("t.ods", "", "").exits(2).stderr_is_pinned();
    run("t.csv", "value\n1\n", "sheet = 'a'").exits(2).stderr_is_pinned();
}

#[test]
fn a_list_of_objects_gives_its_values_as_they_are_written() {
    let list = "\u{feff}[{\"who\": \"a\", \"value\": 1.50},\n{\"value\": \"Zo\\u00eb\", \"who\": true}]";
    assert_eq!(values(run("t.json", list, "")), ["1.50", "Zoë"]);
    for (list, why) in [
        ("[]", "it is empty"),
        (r#"{"value": "hunter2"}"#, "not a list of objects"),
        (r#"["hunter2"]"#, "this is not an object"),
        ("[{\"value\": 1},\n\n{\"value\": null}]", "t.json:3:1"),
        (r#"[{"value": 1, "who": 1}, {"value": 2}]"#, "lacks `who`"),
        (r#"[{"value": 1}, {"value": 2, "who": 1}]"#, "the first object has no `who`"),
        (r#"[{"value": 1}, {"value": 2, "value": 3}]"#, "`value` twice"),
        (r#"[{"value": ["hunter2"]}]"#, "not a string, a number or a boolean"),
    ] {
        assert!(!run("t.json", list, "").exits(2).warns(why).stderr.contains("hunter2"));
    }
}

#[test]
fn quotes_and_commas_between_tabs_stay_as_they_were_typed() {
    let from_excel = "who\tvalue\r\na\t\"\"\"Best\"\" pears\"\r\nb\t\"two\nlines\"\r\n";
    assert_eq!(values(run("t.tsv", from_excel, "")), ["\"Best\" pears", "two\nlines"]);
    let from_google_sheets = "who\tvalue\r\na\t\"Best\" pears\r\nb\t\"all\"";
    assert_eq!(values(run("t.tsv", from_google_sheets, "")), ["\"Best\" pears", "\"all\""]);
    assert_eq!(values(run("t.tsv", "value\nLee, Ann\n", "")), ["Lee, Ann"]);
    assert_eq!(values(run("t.csv", "value\n1,5\n", "delimiter = ';'")), ["1,5"]);
}

#[test]
fn totals_units_and_notes_are_cases_only_if_the_suite_says_so() {
    for (rows, kind) in [
        ("Ann,1\nBo,2\n,\nTotal,3\n", "a total"),
        ("Ann,1\nNorth subtotal,1 kg\nBo,2\n", "a total"),
        ("Ann,1\nBo,2\n,3\n", "a total"),
        ("(name),[kg]\nAnn,1\nBo,2\n", "the units"),
        (",hours\nAnn,1\nBo,2\n", "the units"),
        ("Ann,1\nBo,2\n,\nExported on Monday,\n", "a note"),
        ("Ann,1\nWho,Value\nBo,2\n", "the header again"),
    ] {
        let table = format!("who,value\n{rows}");
        run("t.csv", &table, "").exits(2).warns(&format!("this row looks like {kind}"));
        assert_eq!(values(run("t.csv", &table, "summary_rows = 'skip'")), ["1", "2"]);
        assert_eq!(values(run("t.csv", &table, "summary_rows = 'cases'")).len(), 3);
    }
    let look_alikes = "who,value\nAnn,abc\nBo,1\nTotal,none\norder total,12\nCy,%\n,7\nDi Lee,\n";
    assert_eq!(values(run("t.csv", look_alikes, "")).len(), 7);
}

#[test]
fn a_column_of_remarks_is_left_out_by_name_and_a_row_is_picked_by_its_label() {
    let table = "case,value,Remarks\nfirst,1,ask Ann\nsecond,2,\n";
    run("t.csv", table, "").exits(2).stderr_is_pinned();
    assert_eq!(values(run("t.csv", table, "skip_columns = ['remarks']")), ["1", "2"]);
    assert_eq!(values(run("t.csv", table, "skip_columns = ['remarks']\nrow = 'second'")), ["2"]);
    run("t.csv", table, "skip_columns = ['Remark']").exits(2).stderr_is_pinned();
    run("t.csv", table, "skip_columns = ['remarks']\nrow = 'third'").exits(2).stderr_is_pinned();
}

#[test]
fn a_cell_keeps_its_sign_and_is_rounded_as_a_spreadsheet_does() {
    assert_eq!(values(workbook("edited.xlsx", "sheet = 'Shown'")), ["-5", "(5)", "1.01", "29%", "09:30"]);
    workbook("edited.xlsx", "sheet = 'Zero'").exits(2).stderr_is_pinned();
}

#[test]
fn a_column_may_be_a_part_of_an_input_and_a_check_for_no_case_is_told_of() {
    let project = Project::with(
        "skill = { inputs.name = {}, step = [{ run = 'echo {{name}} > out' }] }
        truth = [{ file = 'out', matches = '^sales-[a-z0-9]{10}$' }, { file = 'out', lines = 9, when.input.name = 'sales' }]
        case = [{ name = 'n', table = 't.csv', inputs.name = '{{base}}-{{unique}}' }]",
    );
    project.write("suites/t.csv", "base\nsales\n");
    project.run(&["run"]).exits(0).passes(1);
    project.run(&["check"]).exits(0).warns("a.suite.toml:2:").warns("applies to no case");
}
