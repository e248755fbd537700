//! One proposed check, and how a suite writes it.

use teachreplay_engine::Template;
use teachreplay_engine::document::{Entries, Value};
use teachreplay_ground_truth::{Dialect, ServerAddress, WatchedServer};

use super::noise::are_related;

/// One truth check.
#[derive(Clone, Debug)]
pub struct ProposedCheck {
    /// The file or database that it reads.
    pub(super) file: Template,
    pub(super) claim: Claim,
}

/// What a check says of its file.
#[derive(Clone, Debug)]
pub(super) enum Claim {
    Exists(bool),
    Changed,
    Equals(Template),
    Contains(Template),
    JsonValue {
        pointer: String,
        equals: Template,
    },
    CsvRow(Vec<Cell>),
    /// Of the rows of a table that have these cells.
    Rows {
        table: String,
        cells: Vec<Cell>,
        claim: RowsClaim,
    },
}

#[derive(Clone, Debug)]
pub(super) enum RowsClaim {
    Exist(bool),
    /// There are more or fewer than before.
    CountChanged,
    /// These columns hold something else than before.
    Changed(Vec<String>),
}

/// What a row has in a column.
#[derive(Clone, Debug)]
pub(super) struct Cell {
    pub column: String,
    pub value: Template,
    pub test: CellTest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CellTest {
    Equals,
    /// A form sends the ends of lines as CR LF, and an app may keep them so.
    HasLines,
    /// An option that reads `Medium` is often stored as `medium`.
    EqualsInAnyCase,
    Contains,
}

impl ProposedCheck {
    /// The names of the inputs that it looks for.
    pub(crate) fn inputs(&self) -> Vec<&str> {
        let mut templates = vec![&self.file];
        match &self.claim {
            Claim::Exists(_) | Claim::Changed => {}
            Claim::Equals(text) | Claim::Contains(text) | Claim::JsonValue { equals: text, .. } => templates.push(text),
            Claim::CsvRow(cells) | Claim::Rows { cells, .. } => templates.extend(cells.iter().map(|cell| &cell.value)),
        }
        templates.into_iter().flat_map(Template::names).collect()
    }

    /// Whether it requires a column that is named like this input to have changed.
    pub(super) fn follows(&self, input: &str) -> bool {
        let Claim::Rows { claim: RowsClaim::Changed(columns), .. } = &self.claim else { return false };
        columns.iter().any(|column| are_related(input, column))
    }

    /// Whether it reads the same file, and in that the same table.
    pub(super) fn reads_what(&self, other: &Self) -> bool {
        self.file.to_string() == other.file.to_string() && self.table() == other.table()
    }

    pub(super) fn table(&self) -> Option<&str> {
        match &self.claim {
            Claim::Rows { table, .. } => Some(table),
            _ => None,
        }
    }

    /// The database server that it reads, if it reads one.
    pub(super) fn server(&self) -> Option<WatchedServer> {
        WatchedServer::parse(&self.file.to_string())
    }

    /// As a suite has it.
    pub fn entries(&self) -> Entries {
        let server = self.server();
        let source = match &server {
            Some(WatchedServer { dialect, address: ServerAddress::Variable(name), .. }) => {
                Entries::of(dialect.key(), Entries::of("env", Value::literal(name)))
            }
            Some(WatchedServer { dialect, .. }) => Entries::of(dialect.key(), &self.file),
            None => Entries::of(if self.table().is_some() { "sqlite" } else { "file" }, &self.file),
        };
        match &self.claim {
            Claim::Exists(exists) => source.with("exists", *exists),
            Claim::Changed => source.with("unchanged", false),
            Claim::Equals(text) => source.with("equals", text),
            Claim::Contains(text) => source.with("contains", text),
            Claim::JsonValue { pointer, equals } => source.with("json", Value::literal(pointer)).with("equals", equals),
            Claim::CsvRow(cells) => {
                let mut row = Entries::new();
                for cell in cells {
                    row.set_quoted(&cell.column, &cell.value);
                }
                source.with("csv", row)
            }
            Claim::Rows { table, cells, claim } => {
                let query = query_for(server.map(|server| server.dialect), table, cells, claim);
                let mut check = source.with("query", Value::literal(&query));
                if !cells.is_empty() {
                    check.set("params", Value::list(cells.iter().map(|cell| &cell.value)));
                }
                match claim {
                    RowsClaim::Exist(exist) => check.with("count", usize::from(*exist)),
                    RowsClaim::CountChanged | RowsClaim::Changed(_) => check.with("unchanged", false),
                }
            }
        }
    }
}

/// Two checks are the same if they are written alike.
impl PartialEq for ProposedCheck {
    fn eq(&self, other: &Self) -> bool {
        self.entries().to_string() == other.entries().to_string()
    }
}

/// The query for a claim, with the cells' values as its parameters. With no `server`, it is for SQLite.
fn query_for(server: Option<Dialect>, table: &str, cells: &[Cell], claim: &RowsClaim) -> String {
    // SQLite quotes a name as PostgreSQL does, and has no schemas.
    let column = |name: &str| server.unwrap_or(Dialect::Postgres).column(name);
    let table = server.map_or_else(|| column(table), |dialect| dialect.table(table));
    let test = |cell: &Cell| match (cell.test, column(&cell.column), server) {
        (CellTest::Equals, name, _) => format!("{name} = ?"),
        (CellTest::EqualsInAnyCase, name, Some(Dialect::Postgres)) => format!("lower({name}::text) = lower(?)"),
        (CellTest::EqualsInAnyCase, name, _) => format!("lower({name}) = lower(?)"),
        (CellTest::HasLines, name, Some(Dialect::Postgres)) => format!("replace({name}, chr(13), '') = ?"),
        (CellTest::HasLines, name, _) => format!("replace({name}, char(13), '') = ?"),
        (CellTest::Contains, name, Some(Dialect::Postgres)) => format!("strpos({name}::text, ?) > 0"),
        (CellTest::Contains, name, _) => format!("instr({name}, ?) > 0"),
    };
    let selected = match claim {
        RowsClaim::Exist(_) => "distinct 1".into(),
        RowsClaim::CountChanged => "count(*)".into(),
        RowsClaim::Changed(columns) => columns.iter().map(|name| column(name)).collect::<Vec<_>>().join(", "),
    };
    let tests: Vec<String> = cells.iter().map(test).collect();
    let mut query = format!("select {selected} from {table}");
    if !tests.is_empty() {
        query += &format!(" where {}", tests.join(" and "));
    }
    query
}
