//! The keys of a `changes` check.

use teachreplay_engine::source::{Declared, Entries, Node, OneOrMany, Shape, Unread, Value};
use teachreplay_engine::{Diagnostic, Template, declare};

use super::{Cells, Changes, Entry, Form, Group, Kind, Wanted};

declare! {
    pub(crate) struct ChangesKeys {
        /// For `changes`: the rows that each table has gained, or the texts that each file has. `[]` is the table or the
        /// file itself.
        added: Entries<Vec<Unread<RowOrText>>>,
        /// For `changes`: the rows of each table that have changed.
        changed: Entries<Vec<ChangedRow>>,
        /// For `changes`: like `added`, for what is lost.
        removed: Entries<Vec<Unread<RowOrText>>>,
        /// For `changes`: what may change as it likes: "table", "table.column", "path" or "path:pattern", with `*` for
        /// any text.
        ignore: Vec<Template> = names_to_ignore,
        /// For `changes`: with `false`, other differences are allowed. Default: true.
        exact: Option<bool>,
    }
}

declare! {
    #[table(name = "ChangedRow", what = "a changed row")]
    struct ChangedRow {
        /// What its columns held before.
        found_by as "where": Entries<Unread<Column>>,
        /// What they hold now. Its other columns must be as before.
        to: Entries<Unread<Column>>,
    }
}

declare! {
    #[table(name = "ColumnTest", what = "a column's test")]
    struct ColumnTest {
        /// It holds this value.
        is: Option<Template>,
        /// It holds this text, or all of these, among others.
        contains: Option<OneOrMany<Template>>,
        /// It holds anything.
        any: Option<bool>,
        /// In `to`: its number has grown by this much.
        by: Option<Template>,
        /// For `is` and `contains`: the form in which the app stores the value.
        form as "as": Option<Form>,
    }
}

const TESTS: [&str; 4] = ["is", "contains", "any", "by"];

/// What a column is to hold: a value, or a test.
enum Column {}

impl teachreplay_engine::source::Described for Column {
    fn written_shape() -> Shape {
        Shape::Either(vec![Shape::Scalar, ColumnTest::shape()])
    }
}

enum RowOrText {}

impl teachreplay_engine::source::Described for RowOrText {
    fn written_shape() -> Shape {
        Shape::Either(vec![Shape::Scalar, Entries::<Unread<Column>>::shape()])
    }
}

impl ChangesKeys {
    pub fn into_changes(self, source: Template) -> Result<Changes, Diagnostic> {
        let mut groups = Vec::new();
        let mut add = |kind, key: &teachreplay_engine::source::Written<String>, entries| {
            groups.push(Group { kind, name: Template::parse(key).at(key.span.clone()), entries });
        };
        let row_or_text = |node: &Unread<RowOrText>| row_or_text(node);
        for group in &self.added.0 {
            add(Kind::Added, &group.key, group.value.iter().map(row_or_text).collect::<Result<_, _>>()?);
        }
        for group in &self.changed.0 {
            add(Kind::Changed, &group.key, group.value.iter().map(changed_row).collect::<Result<_, _>>()?);
        }
        for group in &self.removed.0 {
            add(Kind::Removed, &group.key, group.value.iter().map(row_or_text).collect::<Result<_, _>>()?);
        }
        Ok(Changes { source, groups, ignore: self.ignore, is_exact: self.exact.unwrap_or(true), listing: None })
    }
}

fn names_to_ignore(node: &Node) -> Result<Vec<Template>, Diagnostic> {
    for name in node.list()? {
        if name.string()?.trim().is_empty() {
            return Err(name.error("this names nothing to ignore"));
        }
    }
    Vec::read(node)
}

fn row_or_text(node: &Node) -> Result<Entry, Diagnostic> {
    if node.is_table() {
        return cells(&Entries::read(node)?, false).map(Entry::Row);
    }
    if node.scalar()?.trim().is_empty() {
        return Err(node.error("this text is empty, so it checks nothing").help("write [] for the file itself"));
    }
    node.template().map(Entry::Text)
}

fn changed_row(row: &ChangedRow) -> Result<Entry, Diagnostic> {
    Ok(Entry::Change { found_by: cells(&row.found_by, false)?, to: cells(&row.to, true)? })
}

fn cells(columns: &Entries<Unread<Column>>, is_in_to: bool) -> Result<Cells, Diagnostic> {
    columns.0.iter().map(|column| Ok((column.key.value.clone(), wanted(&column.value, is_in_to)?))).collect()
}

fn wanted(node: &Node, is_in_to: bool) -> Result<Wanted, Diagnostic> {
    if !node.is_table() {
        return Ok(Wanted::Is(node.template()?, None));
    }
    let table = node.table("a column's test", ColumnTest::KEYS)?;
    let test = table.one_of("test", &TESTS)?;
    Ok(match ColumnTest::from_table(table)? {
        ColumnTest { is: Some(value), form, .. } => Wanted::Is(value, form),
        ColumnTest { contains: Some(OneOrMany(parts)), form, .. } => {
            if parts.is_empty() || parts.iter().any(|part| part.to_string().trim().is_empty()) {
                return Err(test.error("`contains` is empty, so it checks nothing"));
            }
            Wanted::Contains(parts, form)
        }
        ColumnTest { form: Some(_), .. } => return Err(table.need("as")?.error("`as` goes with `is` or `contains`")),
        ColumnTest { any: Some(true), .. } => Wanted::Any,
        ColumnTest { by: Some(amount), .. } if is_in_to => Wanted::By(amount),
        ColumnTest { by: Some(_), .. } => return Err(test.error("`by` goes in the `to` of a changed row")),
        _ => return Err(test.error("`any` can only be true").help("give the value, or leave the column out")),
    })
}
