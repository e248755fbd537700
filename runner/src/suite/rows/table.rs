//! The rows of a `table`: a CSV, TSV, `.xlsx` or JSON file.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use teachreplay_engine::names::tidy;
use teachreplay_engine::source::{Node, Place, Shape, Unread, Value, Written, read_limited};
use teachreplay_engine::{Diagnostic, choices, declare};
use teachreplay_ground_truth::table::{self, DELIMITERS, Fault, Rows, Workbook, column_key};

use super::summary::{self, SummaryRow};
use super::{MAX_CASES, MAX_TABLE, Row, RowSet, unknown};

/// The column that names a row.
const CASE: &str = "case";
const OTHER_SPREADSHEETS: [&str; 4] = ["xls", "xlsb", "ods", "numbers"];
const TSV_DELIMITERS: [u8; 4] = [b'\t', b',', b';', b'|'];

declare! {
    pub(in crate::suite) struct TableKeys {
        /// A `.csv`, `.tsv`, `.xlsx` or `.json` file, which gives a case for each row.
        pub table: Option<Unread<PathBuf>>,
        /// For an `.xlsx` table: the name of its sheet. Default: the only one whose header names an input or a var.
        sheet: Option<Written<String>>,
        /// For a CSV table: the character between its cells. Default: the one that fits its header.
        delimiter: Option<Written<Delimiter>>,
        /// The columns of its table that are neither an input nor a var, such as one of remarks.
        skip_columns: Option<Written<Vec<String>>>,
        /// The one row of its table that it runs, by its `case` cell or else its number.
        row: Option<Written<String>>,
        /// What becomes of a table's rows that look like totals, units or notes. Default: they are an error.
        summary_rows: Option<Written<SummaryRows>>,
    }
}

choices! {
    enum SummaryRows { Skip = "skip", Cases = "cases" }
}

struct Delimiter(u8);

impl Value for Delimiter {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        match node.string()?.as_bytes() {
            [character] if !b"\"\r\n\0".contains(character) => Ok(Self(*character)),
            _ => Err(node.error("a delimiter is one ASCII character").help(r#"write it like ";" or "\t""#)),
        }
    }

    fn shape() -> Shape {
        Shape::Text
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Csv,
    Tsv,
    Xlsx,
    Json,
}

impl Format {
    fn of(node: &Node, path: &Path) -> Result<Self, Diagnostic> {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match ending.as_str() {
            "xlsx" | "xlsm" => Ok(Self::Xlsx),
            "json" => Ok(Self::Json),
            "tsv" | "tab" => Ok(Self::Tsv),
            other if OTHER_SPREADSHEETS.contains(&other) => {
                Err(node.error(format!("a .{other} file cannot be a table")).help("save it as .xlsx or .csv"))
            }
            _ => Ok(Self::Csv),
        }
    }
}

/// A table whose header is found.
struct Opened {
    rows: Rows,
    /// The lines that have a cell which is merged over several columns.
    merged_lines: Vec<u64>,
}

impl TableKeys {
    pub(super) fn load(&self, node: &Node, known: &[&str]) -> Result<RowSet, Diagnostic> {
        let path = node.existing_path()?;
        let format = Format::of(node, &path)?;
        let names = [known, &[CASE]].concat();
        let Opened { rows: reader, merged_lines } = self.open(node, &path, format, &names)?;

        let header = reader.header.clone();
        if header.cells.iter().all(|cell| name_for(cell, &names).is_none()) {
            let error = Diagnostic::new("the table has no header: no cell of this row names an input or a var");
            return Err(on_line(error.suggest(&header.cells[0], names), &path, header.line, ""));
        }
        let shown_header = header.cells.join(", ");
        let mut columns = columns(&self.without_skipped(&header.cells)?, &names)
            .map_err(|error| on_line(error, &path, header.line, &shown_header))?;
        let label_index = columns.iter().find(|column| column.name == CASE).map(|column| column.index);
        columns.retain(|column| known.contains(&column.name));

        let rows = reader.take(MAX_CASES + 1).collect::<Result<Vec<_>, _>>();
        let mut rows = rows.map_err(|fault| unreadable(&path, fault))?;
        if rows.len() > MAX_CASES {
            return Err(node.error(format!("a table has at most {MAX_CASES} rows")));
        }
        // No person adds a total to a list of objects.
        if format != Format::Json {
            self.settle_summary_rows(&path, &header, &mut rows, &merged_lines)?;
        }
        if rows.is_empty() {
            let error = node.error(format!("{} has a header and no rows", path.display()));
            return Err(error.help("add a row for each case"));
        }
        let names = columns.iter().map(|column| column.name.into()).collect();
        Ok(RowSet { names, rows: self.chosen(cases(&path, rows, &columns, label_index)?, &path)? })
    }

    /// The cells of a header, with those of `skip_columns` left empty.
    fn without_skipped(&self, header: &[String]) -> Result<Vec<String>, Diagnostic> {
        let Some(skipped) = &self.skip_columns else { return Ok(header.into()) };
        let is_same = |one: &str, other: &str| column_key(one) == column_key(other);
        if let Some(missing) = skipped.iter().find(|name| !header.iter().any(|cell| is_same(cell, name))) {
            let error = skipped.span.error(format!("the table has no column `{missing}`"));
            return Err(error.suggest(missing, header.iter().map(String::as_str)));
        }
        let kept =
            |cell: &String| if skipped.iter().any(|name| is_same(cell, name)) { String::new() } else { cell.clone() };
        Ok(header.iter().map(kept).collect())
    }

    /// All `rows`, or the one that `row` names. The case is then that row, and takes no label from it.
    fn chosen(&self, rows: Vec<Row>, path: &Path) -> Result<Vec<Row>, Diagnostic> {
        let Some(label) = &self.row else { return Ok(rows) };
        match rows.into_iter().find(|row| row.label.as_ref() == Some(&label.value)) {
            Some(row) => Ok(vec![Row { label: None, ..row }]),
            None => Err(label.span.error(format!("{} has no row `{}`", path.display(), label.value))),
        }
    }

    fn open(&self, node: &Node, path: &Path, format: Format, names: &[&str]) -> Result<Opened, Diagnostic> {
        if let Some(sheet) = self.sheet.as_ref().filter(|_| format != Format::Xlsx) {
            return Err(sheet.span.error("only an .xlsx table has sheets"));
        }
        if let Some(delimiter) = self.delimiter.as_ref().filter(|_| matches!(format, Format::Xlsx | Format::Json)) {
            return Err(delimiter.span.error("only a CSV or TSV table has a delimiter"));
        }
        let bytes = read_limited(path, MAX_TABLE).map_err(|error| error.at(node.span()))?;
        let unreadable = |fault| unreadable(path, fault);
        let mut merged_lines = Vec::new();
        let rows = match (format, &self.delimiter) {
            (Format::Json, _) => Rows::of_json(&bytes),
            (Format::Xlsx, _) => {
                let mut workbook = Workbook::open(bytes).map_err(unreadable)?;
                let name = self.sheet_name(node, path, &mut workbook, names)?;
                let sheet = workbook.sheet(&name).map_err(unreadable)?;
                merged_lines.clone_from(&sheet.merged_lines);
                Rows::of_sheet(sheet, names)
            }
            (_, Some(delimiter)) => Rows::open(Cursor::new(bytes), names, &[delimiter.value.0]),
            (Format::Tsv, None) => Rows::open(Cursor::new(bytes), names, &TSV_DELIMITERS),
            (Format::Csv, None) => Rows::open(Cursor::new(bytes), names, &DELIMITERS),
        };
        Ok(Opened { rows: rows.map_err(unreadable)?, merged_lines })
    }

    fn sheet_name(
        &self,
        node: &Node,
        path: &Path,
        workbook: &mut Workbook,
        known: &[&str],
    ) -> Result<String, Diagnostic> {
        if let Some(sheet) = &self.sheet {
            let names = workbook.names();
            // A spreadsheet allows no two names that differ only in case.
            let found = names.iter().find(|name| name.trim().to_lowercase() == sheet.trim().to_lowercase());
            return found.cloned().ok_or_else(|| {
                let error = sheet.span.error(format!("{} has no sheet `{}`", path.display(), sheet.value));
                error.help(format!("it has {}", names.join(", ")))
            });
        }
        let mut in_use = workbook.names_in_use().map_err(|fault| unreadable(path, fault))?;
        if in_use.len() > 1 {
            in_use.retain(|name| may_have_cases(workbook, name, known));
        }
        match &in_use[..] {
            [] => Err(node.error(format!("no sheet of {} has a header that names an input or a var", path.display()))),
            [only] => Ok(only.clone()),
            several => {
                let error = node.error(format!("{} has the sheets {}", path.display(), several.join(", ")));
                Err(error.help(format!("say which, as in sheet = {:?}", several[0])))
            }
        }
    }

    /// Takes out the rows that are no cases, if the suite says so, and refuses them if it says nothing.
    fn settle_summary_rows(
        &self,
        path: &Path,
        header: &table::Row,
        rows: &mut Vec<table::Row>,
        merged_lines: &[u64],
    ) -> Result<(), Diagnostic> {
        let found = summary::find(header, rows, merged_lines);
        match (self.summary_rows.as_deref(), found.first()) {
            (Some(SummaryRows::Cases), _) | (_, None) => {}
            (Some(SummaryRows::Skip), _) => {
                let lines: Vec<u64> = found.iter().map(|summary| rows[summary.index].line).collect();
                rows.retain(|row| lines.binary_search(&row.line).is_err());
            }
            (None, Some(SummaryRow { index, kind, word })) => {
                let error = Diagnostic::new(format!("this row looks like {kind}, not like a case"))
                    .help(r#"remove it, or give the case summary_rows = "skip"; summary_rows = "cases" runs it"#);
                return Err(on_line(error, path, rows[*index].line, word));
            }
        }
        Ok(())
    }

    /// Refuses the keys that mean nothing without a table.
    pub(super) fn require_none(&self) -> Result<(), Diagnostic> {
        let sheet = self.sheet.as_ref().map(|sheet| &sheet.span);
        let delimiter = self.delimiter.as_ref().map(|delimiter| &delimiter.span);
        let skipped = self.skip_columns.as_ref().map(|columns| &columns.span);
        let row = self.row.as_ref().map(|row| &row.span);
        match sheet.or(delimiter).or(skipped).or(row).or(self.summary_rows.as_ref().map(|choice| &choice.span)) {
            Some(span) => Err(span.error("this goes with `table`, and the case has none")),
            None => Ok(()),
        }
    }
}

/// False for a sheet of notes or lists. One that cannot be read may be the one that is meant.
fn may_have_cases(workbook: &mut Workbook, sheet: &str, known: &[&str]) -> bool {
    match workbook.sheet(sheet).and_then(|sheet| Rows::of_sheet(sheet, known)) {
        Ok(rows) => rows.header.cells.iter().any(|cell| name_for(cell, known).is_some()),
        Err(_) => true,
    }
}

/// `label_index` is the place of the column that names the rows.
fn cases(
    path: &Path,
    rows: Vec<table::Row>,
    columns: &[Column<'_>],
    label_index: Option<usize>,
) -> Result<Vec<Row>, Diagnostic> {
    let mut cases = Vec::new();
    let mut lines_by_label = HashMap::new();
    for mut row in rows {
        let mut label = label_index.map(|index| tidy(&row.cells[index])).unwrap_or_default();
        if label.is_empty() {
            label = (cases.len() + 1).to_string();
        }
        if let Some(first) = lines_by_label.insert(label.clone(), row.line) {
            let error = Diagnostic::new(format!("two rows are named `{label}`"))
                .help(format!("rename this one, or the one on line {first}"));
            return Err(on_line(error, path, row.line, &label));
        }
        let values = columns.iter().map(|column| (column.name.into(), std::mem::take(&mut row.cells[column.index])));
        cases.push(Row { label: Some(label), values: values.collect(), numbers: Vec::new() });
    }
    Ok(cases)
}

fn unreadable(path: &Path, Fault { line, message }: Fault) -> Diagnostic {
    on_line(Diagnostic::new(format!("cannot read the table: {message}")), path, line, "")
}

/// Puts `error` on a line of the table at `path`. The cells of a row may be secrets, so only `shown` is quoted of it.
fn on_line(error: Diagnostic, path: &Path, line: u64, shown: &str) -> Diagnostic {
    let place = Place {
        file: path.display().to_string(),
        line: line.try_into().unwrap_or(usize::MAX),
        column: 1,
        length: shown.chars().count(),
        text: shown.into(),
    };
    Diagnostic { place: Some(Box::new(place)), ..error }
}

struct Column<'a> {
    /// Which cell of a row it is.
    index: usize,
    name: &'a str,
}

/// The one of `names` that a cell of the header stands for. Case, spaces, `_` and `-` may differ.
fn name_for<'a>(cell: &str, names: &[&'a str]) -> Option<&'a str> {
    let exact = names.iter().find(|name| **name == cell);
    exact.or_else(|| names.iter().find(|name| column_key(name) == column_key(cell))).copied()
}

fn columns<'a>(header: &[String], names: &[&'a str]) -> Result<Vec<Column<'a>>, Diagnostic> {
    let mut columns: Vec<Column<'a>> = Vec::new();
    for (index, cell) in header.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        let name = name_for(cell, names).ok_or_else(|| {
            let error = unknown(cell, names);
            let skip = format!("to leave the column out, give the case skip_columns = [{cell:?}]");
            let help = error.help.as_ref().map_or(skip.clone(), |own| format!("{own}; {skip}"));
            error.help(help)
        })?;
        if columns.iter().any(|column| column.name == name) {
            return Err(Diagnostic::new(format!("two columns give `{name}`")).help("remove one of them"));
        }
        columns.push(Column { index, name });
    }
    Ok(columns)
}
