//! Judges the difference of a database.

mod words;

use std::collections::HashMap;

use teachreplay_engine::Values;
use teachreplay_engine::names::quoted;
use teachreplay_engine::source::nearest;

use super::assign::assign;
use super::{Cells, Changes, Entry, Group, Kind, Mask, Pattern, Readings, Verdict, Wanted};
use crate::answer::Cell;
use crate::difference::{DatabaseDifference, MAX_DIFFERING_ROWS, Presence, RowDifference, TableDifference};

/// Sums of decimals are not exact in binary.
const ROUNDING: f64 = 1e-9;

pub(super) fn judge(
    changes: &Changes,
    database: &DatabaseDifference,
    values: &Values,
    ignored: &[Pattern],
    mask: &Mask,
    verdict: &mut Verdict,
) -> Result<(), String> {
    let mut named: Vec<(&Group, String)> = Vec::new();
    for group in &changes.groups {
        named.push((group, name_of(group, database, values)?));
    }
    for (name, columns) in &database.columns {
        let same = TableDifference { name: name.clone(), columns: columns.clone(), ..TableDifference::default() };
        let table = database.tables.iter().find(|table| table.name == *name).unwrap_or(&same);
        let is_ignored = ignored.iter().any(|pattern| pattern.fits_loosely(name));
        let (ignored_columns, ignored_rows) = (ignored_columns(table, ignored), ignored_rows(table, ignored));
        let is_exact = changes.is_exact;
        let mut judge = TableJudge { table, values, mask, is_ignored, ignored_columns, ignored_rows, is_exact };
        judge.judge_structure(&named, verdict);
        // What a column held goes with it, and a new one comes with its default.
        for (column, is_ignored) in columns.iter().zip(&mut judge.ignored_columns) {
            *is_ignored |= named.iter().any(|(_, own)| *own == format!("{name}.{column}"));
        }
        let groups: Vec<&Group> = named.iter().filter(|(_, own)| own == name).map(|(group, _)| *group).collect();
        judge.judge_rows(&groups, verdict)?;
    }
    Ok(())
}

/// For each column, whether `ignore` names it, as in `stock.updated_at`.
fn ignored_columns(table: &TableDifference, ignored: &[Pattern]) -> Vec<bool> {
    let halves = ignored.iter().flat_map(|pattern| pattern.split_at('.'));
    let own: Vec<Pattern> =
        halves.filter(|(name, _)| name.fits_loosely(&table.name)).map(|(_, column)| column).collect();
    table.columns.iter().map(|column| own.iter().any(|pattern| pattern.fits_loosely(column))).collect()
}

/// The place of the column and the value of each entry of `ignore` like `posts:state=draft`.
fn ignored_rows(table: &TableDifference, ignored: &[Pattern]) -> Vec<(usize, Pattern)> {
    let halves = ignored.iter().filter_map(|pattern| pattern.split_at(':').next());
    let own =
        halves.filter(|(name, _)| name.fits_loosely(&table.name)).filter_map(|(_, test)| test.split_at('=').next());
    own.filter_map(|(column, value)| Some((table.columns.iter().position(|it| column.fits_loosely(it))?, value)))
        .collect()
}

/// The place of `name` among `names`, in the same letter case if it can be had.
fn find<'a>(mut names: impl Iterator<Item = &'a String> + Clone, name: &str) -> Option<usize> {
    names.clone().position(|own| own == name).or_else(|| names.position(|own| own.eq_ignore_ascii_case(name)))
}

fn no_such(what: &str, name: &str, known: &[String]) -> String {
    let help = nearest(name, known.iter().map(String::as_str)).map(|near| format!("; did you mean `{near}`?"));
    format!("{what} `{name}`, before or after the replay{}", help.unwrap_or_default())
}

/// What a group is about, as the database spells it: a table, or for one with no entries, also `table.column`.
fn name_of(group: &Group, database: &DatabaseDifference, values: &Values) -> Result<String, String> {
    let mut known: Vec<String> = database.columns.keys().cloned().collect();
    if group.entries.is_empty() {
        for (table, columns) in &database.columns {
            known.extend(columns.iter().map(|column| format!("{table}.{column}")));
        }
    }
    let name = group.name.render(values);
    let at = find(known.iter(), &name).ok_or_else(|| no_such("there is no table", &name, &known))?;
    let columns = database.columns.get(&known[at]).map_or(&[][..], Vec::as_slice);
    for entry in &group.entries {
        if let Entry::Text(text) = entry {
            return Err(format!("{name} is a table, so its entries are rows, as in {{ column = \"{text}\" }}"));
        }
        for (column, wanted) in entry.cells() {
            find(columns.iter(), column).ok_or_else(|| no_such(&format!("{name} has no column"), column, columns))?;
            match wanted {
                Wanted::Contains(parts, _) if parts.iter().any(|part| part.is_blank(values)) => {
                    return Err(format!("what {column} is to contain is blank, so looking for it proves nothing"));
                }
                Wanted::By(amount) if amount.render(values).parse::<f64>().is_err() => {
                    return Err(format!("`by` of {column} is {}, which is no number", quoted(&amount.render(values))));
                }
                _ => {}
            }
        }
    }
    Ok(known.swap_remove(at))
}

fn kind_of(presence: Presence) -> Kind {
    match presence {
        Presence::Added => Kind::Added,
        Presence::Removed => Kind::Removed,
        Presence::Stays => Kind::Changed,
    }
}

/// A row before and after, as far as it was there.
#[derive(Clone, Copy)]
struct Row<'a> {
    before: Option<&'a [Cell]>,
    after: Option<&'a [Cell]>,
}

impl<'a> From<&'a RowDifference> for Row<'a> {
    fn from(row: &'a RowDifference) -> Self {
        Self { before: row.before.as_deref(), after: row.after.as_deref() }
    }
}

struct TableJudge<'a> {
    table: &'a TableDifference,
    values: &'a Values,
    mask: &'a Mask,
    is_ignored: bool,
    /// One for each column.
    ignored_columns: Vec<bool>,
    ignored_rows: Vec<(usize, Pattern)>,
    is_exact: bool,
}

impl<'a> TableJudge<'a> {
    /// Judges whether the table and its columns have come or gone.
    fn judge_structure(&self, named: &[(&Group, String)], verdict: &mut Verdict) {
        let table = self.table;
        let mut things = vec![(table.name.clone(), table.presence, self.is_ignored, "(the table itself)")];
        for (column, is_ignored) in table.columns.iter().zip(&self.ignored_columns) {
            let other = table.other_columns.iter().find(|(name, _)| name == column);
            let presence = other.map_or(Presence::Stays, |(_, presence)| *presence);
            let name = format!("{}.{column}", table.name);
            things.push((name, presence, self.is_ignored || *is_ignored, "(the column itself)"));
        }
        for (name, presence, is_ignored, what) in things {
            let groups = || named.iter().filter(|(_, own)| *own == name).map(|(group, _)| *group);
            let has_other_rows = !table.rows.is_empty() || table.has_too_many;
            let has_changed = presence != Presence::Stays || (name == table.name && has_other_rows);
            for group in groups().filter(|group| group.entries.is_empty()) {
                if group.kind != kind_of(presence) || !has_changed {
                    verdict.lack(group.kind, &name, what);
                }
            }
            // An app may make a table when it has the first row for it.
            let is_named =
                groups().any(|it| it.kind == kind_of(presence) && (it.entries.is_empty() || it.kind == Kind::Added));
            if presence != Presence::Stays && !is_named && !is_ignored {
                verdict.note_extra(kind_of(presence), &name, what);
            }
        }
    }

    fn judge_rows(&self, groups: &[&Group], verdict: &mut Verdict) -> Result<(), String> {
        let table = self.table;
        let entries: Vec<(Kind, &Entry)> =
            groups.iter().flat_map(|group| group.entries.iter().map(|entry| (group.kind, entry))).collect();
        let allows_others = self.is_ignored || !self.is_exact || groups.iter().any(|group| group.entries.is_empty());
        if entries.is_empty() && allows_others {
            return Ok(());
        }
        if table.has_too_many {
            let name = &table.name;
            return Err(format!("more than {MAX_DIFFERING_ROWS} rows of {name} differ, which is too many to compare"));
        }

        let mut rows = self.rows_for(&entries);
        // Those that need no entry are given out last.
        let passing = self.passing(&rows);
        let mut order: Vec<usize> = (0..rows.len()).collect();
        order.sort_by_key(|at| passing[*at]);
        let given = assign(entries.len(), order.len(), |entry, place| self.fits(entries[entry], rows[order[place]]));
        let left = (0..order.len()).filter(|place| !given.contains(&Some(*place)));
        rows = left.map(|place| rows[order[place]]).collect();
        let mut extra: Vec<Row<'_>> = rows.iter().zip(self.passing(&rows)).filter(|it| !it.1).map(|it| *it.0).collect();
        // To ignore a table that has lost rows would hide damage.
        if entries.is_empty() && !extra.is_empty() && extra.iter().all(|row| row.after.is_some()) {
            verdict.unnamed.push(table.name.clone());
        }
        for ((kind, entry), _) in entries.iter().zip(&given).filter(|(_, row)| row.is_none()) {
            self.note_unnamed_columns(entry, &extra, verdict);
            let Some(miss) = self.near_miss(*kind, entry, &extra) else {
                verdict.lack(*kind, &table.name, &self.entry_in_words(entry));
                continue;
            };
            extra.remove(miss.row);
            verdict.lack(*kind, &table.name, &miss.expected);
            if !allows_others {
                verdict.note_extra(*kind, &table.name, &miss.found);
            }
        }
        for row in extra.into_iter().filter(|_| !allows_others) {
            let (kind, words) = self.row_in_words(row);
            verdict.note_extra(kind, &table.name, &words);
        }
        Ok(())
    }

    /// Notes the columns that alone keep one of `rows` from being the change of `entry`.
    fn note_unnamed_columns(&self, entry: &Entry, rows: &[Row<'_>], verdict: &mut Verdict) {
        let Entry::Change { found_by, to } = entry else { return };
        let mut changed = rows.iter().filter_map(|row| row.before.zip(row.after));
        let own = changed.find(|(old, new)| self.has(found_by, old, None) && self.is_changed_to(to, old, new));
        let Some((before, after)) = own else { return };
        for at in self.other_changes(to, before, after) {
            let name = format!("{}.{}", self.table.name, self.table.columns[at]);
            if !verdict.unnamed.contains(&name) {
                verdict.unnamed.push(name);
            }
        }
    }

    /// The table's rows as the entries see them. A key may be given to a new row again, or be changed itself, or there is
    /// none: so one changed row may be a removed and an added one, and the other way round.
    fn rows_for(&self, entries: &[(Kind, &Entry)]) -> Vec<Row<'a>> {
        let has_entry = |row: Row<'_>| entries.iter().any(|entry| self.fits(*entry, row));
        let mut rows = Vec::new();
        for row in self.table.rows.iter().map(Row::from) {
            let halves = [Row { after: None, ..row }, Row { before: None, ..row }];
            if !has_entry(row) && halves.into_iter().all(has_entry) { rows.extend(halves) } else { rows.push(row) }
        }
        let changes: Vec<&Entry> = entries.iter().filter(|it| it.0 == Kind::Changed).map(|it| it.1).collect();
        for entry in &changes {
            let fitting = rows.iter().filter(|row| self.fits((Kind::Changed, entry), **row)).count();
            let alike = changes.iter().filter(|other| self.entry_in_words(other) == self.entry_in_words(entry)).count();
            if fitting < alike
                && let Some((removed, added)) = self.halves_for(entry, &rows)
            {
                rows[removed].after = rows[added].after;
                rows.remove(added);
            }
        }
        rows
    }

    /// A removed row and an added one that make the change of `entry`, and no other.
    fn halves_for(&self, entry: &Entry, rows: &[Row<'_>]) -> Option<(usize, usize)> {
        let Entry::Change { found_by, to } = entry else { return None };
        let removed =
            rows.iter().enumerate().filter_map(|(at, row)| Some((at, row.before.filter(|_| row.after.is_none())?)));
        removed.filter(|(_, before)| self.has(found_by, before, None)).find_map(|(at, before)| {
            let is_other_half = |row: &Row<'_>| match (row.before, row.after) {
                (None, Some(after)) => self.is_changed_to(to, before, after) && self.is_else_same(to, before, after),
                _ => false,
            };
            Some((at, rows.iter().position(is_other_half)?))
        })
    }

    /// For each row, whether it is ignored, or the same as before but for ignored columns. It may have been written anew.
    fn passing(&self, rows: &[Row<'_>]) -> Vec<bool> {
        let compared = |row: &[Cell]| -> Vec<Cell> {
            row.iter()
                .zip(&self.ignored_columns)
                .filter(|(_, is_ignored)| !**is_ignored)
                .map(|it| it.0.clone())
                .collect()
        };
        let mut passing = vec![false; rows.len()];
        let mut removed: HashMap<Vec<Cell>, Vec<usize>> = HashMap::new();
        for (at, row) in rows.iter().enumerate() {
            match (row.before, row.after) {
                (Some(before), Some(after)) => passing[at] = compared(before) == compared(after),
                (Some(before), None) => removed.entry(compared(before)).or_default().push(at),
                _ => {}
            }
        }
        for (at, row) in rows.iter().enumerate().filter(|(_, row)| row.before.is_none()) {
            if let Some(twin) = row.after.and_then(|after| removed.get_mut(&compared(after))?.pop()) {
                passing[at] = true;
                passing[twin] = true;
            }
        }
        let is_ignored = |cells: &[Cell]| self.ignored_rows.iter().any(|(at, value)| value.fits(cells[*at].text()));
        for (is_passing, row) in passing.iter_mut().zip(rows) {
            *is_passing |= row.before.into_iter().chain(row.after).all(is_ignored);
        }
        passing
    }

    fn fits(&self, (kind, entry): (Kind, &Entry), row: Row<'_>) -> bool {
        match (kind, entry, row.before, row.after) {
            (Kind::Added, Entry::Row(cells), None, Some(only))
            | (Kind::Removed, Entry::Row(cells), Some(only), None) => self.has(cells, only, None),
            (_, Entry::Change { found_by, to }, Some(before), Some(after)) => {
                let may_differ = !self.is_exact || self.is_ignored;
                self.has(found_by, before, None)
                    && self.is_changed_to(to, before, after)
                    && (may_differ || self.is_else_same(to, before, after))
            }
            _ => false,
        }
    }

    fn place_of(&self, column: &str) -> usize {
        find(self.table.columns.iter(), column).expect("`name_of` has found each column")
    }

    /// A row in which none of these columns has changed was so all along.
    fn is_changed_to(&self, to: &Cells, before: &[Cell], after: &[Cell]) -> bool {
        let mut places = to.iter().map(|(column, _)| self.place_of(column));
        self.has(to, after, Some(before)) && (to.is_empty() || places.any(|at| before[at] != after[at]))
    }

    fn is_else_same(&self, to: &Cells, before: &[Cell], after: &[Cell]) -> bool {
        self.other_changes(to, before, after).is_empty()
    }

    /// The places of the columns that differ, and that neither `to` nor `ignore` names.
    fn other_changes(&self, to: &Cells, before: &[Cell], after: &[Cell]) -> Vec<usize> {
        let is_in_to = |at: usize| to.iter().any(|(column, _)| self.place_of(column) == at);
        (0..before.len()).filter(|&at| before[at] != after[at] && !self.ignored_columns[at] && !is_in_to(at)).collect()
    }

    fn has(&self, cells: &Cells, row: &[Cell], before: Option<&[Cell]>) -> bool {
        cells.iter().all(|(column, wanted)| {
            let at = self.place_of(column);
            self.is_wanted(wanted, &row[at], before.map(|before| &before[at]))
        })
    }

    fn is_wanted(&self, wanted: &Wanted, cell: &Cell, before: Option<&Cell>) -> bool {
        match wanted {
            Wanted::Any => true,
            Wanted::Is(value, form) => {
                let value = value.render(self.values);
                // An app may store a field that was left empty as null.
                let is_in_form = |form: super::Form| match cell {
                    Cell::Null => value.trim().is_empty(),
                    _ => form.is(cell.text(), &value),
                };
                cell.is(&value) || form.is_some_and(is_in_form)
            }
            Wanted::Contains(_, _) if *cell == Cell::Null => false,
            Wanted::Contains(parts, form) => {
                let readings = Readings::of(cell.text());
                parts.iter().map(|part| part.render(self.values)).all(|part| match form {
                    Some(_) => readings.count(&part, *form) > 0,
                    None => readings.texts().any(|text| text.contains(&part.replace("\r\n", "\n"))),
                })
            }
            Wanted::By(amount) => {
                let number = |text: &str| text.parse::<f64>().ok();
                let old = before.and_then(|cell| if *cell == Cell::Null { Some(0.0) } else { number(cell.text()) });
                let numbers = old.zip(number(cell.text())).zip(number(&amount.render(self.values)));
                numbers.is_some_and(|((old, new), by)| (new - old - by).abs() <= ROUNDING.max(new.abs() * f64::EPSILON))
            }
        }
    }
}
