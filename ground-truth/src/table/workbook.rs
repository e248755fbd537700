//! A sheet of an `.xlsx` file, with each cell as a person sees it. Only dates differ: their look depends on the
//! reader's country, so they are given in ISO form.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use ssfmt::{DateSystem, FormatOptions};

use super::{Fault, Row};

/// The most memory that the cells of a sheet may take. A small file can unpack to far more.
const MAX_BYTES: usize = 512 << 20;
/// A spreadsheet keeps 15 digits of a number, and puts zeros in place of the rest.
const TOO_MANY_DIGITS: f64 = 1e15;
const GENERAL: &str = "General";

/// The most that is read of the part of a workbook that lists its sheets and settings.
const MAX_SETTINGS: u64 = 16 << 20;

/// An open `.xlsx` file.
pub struct Workbook {
    file: Xlsx<Cursor<Vec<u8>>>,
    /// Whether the program that wrote it has left its formulas for a spreadsheet to work out.
    is_uncalculated: bool,
}

/// The rows of a sheet that are not empty. Their lines are the sheet's row numbers.
pub struct Sheet {
    pub(super) rows: Vec<Row>,
    /// The rows in which a cell is merged over several columns, in order.
    pub merged_lines: Vec<u64>,
}

impl From<XlsxError> for Fault {
    fn from(error: XlsxError) -> Self {
        let message = match error {
            XlsxError::Password => "it is locked with a password; save it without one".into(),
            other => format!("it is not a whole .xlsx file ({other})"),
        };
        Self { line: 1, message }
    }
}

impl Workbook {
    /// Reads the content of a file.
    pub fn open(bytes: Vec<u8>) -> Result<Self, Fault> {
        let is_uncalculated = asks_for_calculation(&bytes).unwrap_or(false);
        Ok(Self { file: Xlsx::new(Cursor::new(bytes))?, is_uncalculated })
    }

    /// The names of all sheets.
    pub fn names(&self) -> Vec<String> {
        self.file.sheet_names()
    }

    /// The names of the sheets that are shown and have something in them.
    pub fn names_in_use(&mut self) -> Result<Vec<String>, Fault> {
        let mut names = Vec::new();
        for sheet in self.file.sheets_metadata().to_vec() {
            if sheet.visible != SheetVisible::Visible || sheet.typ != SheetType::WorkSheet {
                continue;
            }
            let mut cells = self.file.worksheet_cells_reader(&sheet.name)?;
            while let Some(cell) = cells.next_cell()? {
                if *cell.get_value() != DataRef::Empty {
                    names.push(sheet.name);
                    break;
                }
            }
        }
        Ok(names)
    }

    /// Reads one sheet. Rows that are hidden or filtered out are among its rows, as in a CSV file saved from it.
    pub fn sheet(&mut self, name: &str) -> Result<Sheet, Fault> {
        self.require_formula_results(name)?;
        let mut grid = self.grid(name)?;
        let mut merged_lines = Vec::new();
        for merged in self.file.merge_cells_by_sheet_name(name)? {
            let ((top, left), (bottom, right)) = (merged.start, merged.end);
            if left != right {
                merged_lines.push(u64::from(top) + 1);
            } else if top < bottom {
                grid.fill_down(left, top, bottom)?;
            }
        }
        merged_lines.sort_unstable();
        let width = grid.rows.values().map(Vec::len).max().unwrap_or(0);
        grid.spend(grid.rows.len().saturating_mul(width * size_of::<String>()))?;
        let mut rows = Vec::new();
        for (row, mut cells) in grid.rows {
            cells.resize(width, String::new());
            rows.push(Row { line: u64::from(row) + 1, cells });
        }
        rows.retain(|row| row.width() > 0);
        Ok(Sheet { rows, merged_lines })
    }

    /// A program that writes a workbook saves no result with a formula, or 0 in place of one.
    fn require_formula_results(&mut self, name: &str) -> Result<(), Fault> {
        let mut cells = self.file.worksheet_cells_reader(name)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata()? {
            let is_zero = match &cell.value {
                DataRef::Float(number) => *number == 0.0,
                DataRef::DateTime(time) => time.as_f64() == 0.0,
                other => *other == DataRef::Int(0),
            };
            if cell.formula.is_some() && (cell.value == DataRef::Empty || (is_zero && self.is_uncalculated)) {
                return Err(fault_at(
                    cell.pos,
                    "has a formula with no result; open the file in a spreadsheet, and save it",
                ));
            }
        }
        Ok(())
    }

    fn grid(&mut self, name: &str) -> Result<Grid, Fault> {
        let date_system = if self.file.has_1904_epoch() { DateSystem::Date1904 } else { DateSystem::Date1900 };
        let options = FormatOptions { date_system, ..FormatOptions::default() };
        let mut cells = self.file.worksheet_cells_reader(name)?;
        let mut grid = Grid::default();
        while let Some((cell, style)) = cells.next_cell_with_style_id()? {
            let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
            let text = match (cell.get_value(), format.and_then(|format| format.format_id)) {
                (DataRef::DateTime(time), Some(id)) if is_east_asian_time(id) => {
                    shown(cell.get_value(), if time.as_f64() < 1.0 { "h:mm:ss" } else { "yyyy-mm-dd" }, &options)
                }
                (value, _) => shown(value, format.map_or(GENERAL, |format| &format.format_code), &options),
            };
            let text = text.map_err(|why| fault_at(cell.get_position(), &why))?;
            if !text.is_empty() {
                grid.set(cell.get_position(), text)?;
            }
        }
        Ok(grid)
    }
}

/// Whether a workbook tells a spreadsheet to calculate all its formulas on opening it.
fn asks_for_calculation(bytes: &[u8]) -> Option<bool> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut xml = String::new();
    archive.by_name("xl/workbook.xml").ok()?.take(MAX_SETTINGS).read_to_string(&mut xml).ok()?;
    let settings = roxmltree::Document::parse(&xml).ok()?;
    let asked = settings.descendants().find_map(|element| element.attribute("fullCalcOnLoad"))?;
    Some(matches!(asked, "1" | "true"))
}

/// These built-in formats have no code. Each is a date in some languages, or a time of day.
fn is_east_asian_time(format_id: u32) -> bool {
    matches!(format_id, 27..=36 | 50..=58)
}

#[derive(Default)]
struct Grid {
    /// By their numbers from 0.
    rows: BTreeMap<u32, Vec<String>>,
    bytes: usize,
}

impl Grid {
    fn spend(&mut self, bytes: usize) -> Result<(), Fault> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > MAX_BYTES {
            return Err(Fault { line: 1, message: format!("its cells take more than {} MiB", MAX_BYTES >> 20) });
        }
        Ok(())
    }

    fn set(&mut self, (row, column): (u32, u32), text: String) -> Result<(), Fault> {
        let column = column as usize;
        let new_cells = (column + 1).saturating_sub(self.rows.get(&row).map_or(0, Vec::len));
        self.spend(text.len() + new_cells * size_of::<String>())?;
        let cells = self.rows.entry(row).or_default();
        cells.resize(cells.len() + new_cells, String::new());
        cells[column] = text;
        Ok(())
    }

    /// A cell that is merged over several rows is shown for each of them, but stored in the first.
    fn fill_down(&mut self, column: u32, top: u32, bottom: u32) -> Result<(), Fault> {
        let text = self.rows.get(&top).and_then(|cells| cells.get(column as usize)).cloned().unwrap_or_default();
        let below: Vec<u32> = self.rows.range(top + 1..=bottom).map(|(row, _)| *row).collect();
        for row in below {
            self.set((row, column), text.clone())?;
        }
        Ok(())
    }
}

fn fault_at((row, column): (u32, u32), why: &str) -> Fault {
    let line = u64::from(row) + 1;
    Fault { line, message: format!("cell {}{line} {why}", column_letters(column as usize)) }
}

/// `A` for 0, and `AA` for 26.
pub(super) fn column_letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", column_letters(column / 26 - 1)) }
}

fn shown(value: &DataRef<'_>, format: &str, options: &FormatOptions) -> Result<String, String> {
    Ok(match value {
        DataRef::Empty => String::new(),
        DataRef::String(text) | DataRef::DurationIso(text) => text.replace("\r\n", "\n"),
        DataRef::SharedString(text) => text.replace("\r\n", "\n"),
        DataRef::DateTimeIso(text) => text.trim_end_matches('Z').trim_end_matches("T00:00:00").into(),
        DataRef::Bool(true) => "TRUE".into(),
        DataRef::Bool(false) => "FALSE".into(),
        DataRef::Int(number) => number_as_shown(*number as f64, format, options)?,
        DataRef::Float(number) => number_as_shown(*number, format, options)?,
        DataRef::DateTime(time) => match in_iso_form(time, format) {
            Some(text) => text,
            None => number_as_shown(time.as_f64(), format, options)?,
        },
        DataRef::Error(error) => return Err(format!("shows the error {error}")),
    })
}

fn number_as_shown(number: f64, format: &str, options: &FormatOptions) -> Result<String, String> {
    if !number.is_finite() || number.abs() >= TOO_MANY_DIGITS {
        return Err("has more digits than a spreadsheet keeps of a number; format it as text, and type it again".into());
    }
    // `General` shows as many digits as the column is wide. 0.1 + 0.2 is stored as 0.30000000000000004.
    if format.eq_ignore_ascii_case(GENERAL) || format == "@" {
        return Ok(format!("{number:.14e}").parse().unwrap_or(number).to_string());
    }
    let Ok(text) = ssfmt::format(past_a_half(number), format, options) else {
        return Err(format!("has the format {format}, which is not understood; format it as text"));
    };
    let text = text.trim();
    // A format may tell a negative number by its colour alone.
    let has_lost_sign = number < 0.0 && text.contains(|c| matches!(c, '1'..='9')) && !text.contains(['-', '−', '(']);
    Ok(if has_lost_sign { format!("-{text}") } else { text.into() })
}

/// A spreadsheet rounds decimal digits, and a half away from zero. In binary, 1.005 is a little less than that.
fn past_a_half(number: f64) -> f64 {
    const MOST_DIGITS: usize = 13;
    let scientific = format!("{:.14e}", number.abs());
    let digits = scientific.split('e').next().unwrap_or_default().trim_end_matches('0').replace('.', "");
    let may_be_a_half = digits.ends_with('5') && digits.len() <= MOST_DIGITS;
    if may_be_a_half { number * (1.0 + 2.0 * f64::EPSILON) } else { number }
}

/// A whole date, a time of day or both. Gives `None` for a duration, and for a part of a date such as `March`.
fn in_iso_form(time: &ExcelDateTime, format: &str) -> Option<String> {
    let codes = code_letters(format);
    let is_date = format == GENERAL || (codes.contains('y') && codes.contains('d'));
    let is_time = codes.contains('h');
    if time.is_duration() || time.as_f64() < 0.0 || (!is_date && codes.contains(['y', 'd'])) {
        return None;
    }
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    let mut clock = format!("{hour:02}:{minute:02}");
    if second != 0 && codes.contains('s') {
        clock.push_str(&format!(":{second:02}"));
    }
    match (is_date, is_time) {
        (true, true) => Some(format!("{date}T{clock}")),
        (true, false) => Some(date),
        (false, true) => Some(clock),
        (false, false) => None,
    }
}

/// A format in lower case, without its `"quoted"`, `[bracketed]` and `\`-escaped parts.
fn code_letters(format: &str) -> String {
    let mut letters = String::new();
    let mut rest = format.chars();
    while let Some(next) = rest.next() {
        match next {
            '"' => _ = rest.find(|later| *later == '"'),
            '[' => _ = rest.find(|later| *later == ']'),
            '\\' => _ = rest.next(),
            letter => letters.push(letter.to_ascii_lowercase()),
        }
    }
    letters
}
