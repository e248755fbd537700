//! Writing a query for a database server, with a mark for each value that is bound.
//!
//! A string with a reference in it, such as `'{{year}}-01-01'`, becomes one parameter. So the server gives it the type
//! that it would have given the string.

use std::sync::LazyLock;

use regex::Regex;

use super::Bound;
use super::order::OrderFinder;
use super::server::{Part, ServerQuery};
use crate::answer::QueryError;
use crate::dialect::Dialect;

/// What opens a string in PostgreSQL without quotes: `$$` or `$tag$`.
static DOLLAR_QUOTE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\$([A-Za-z_]\w*)?\$"));
static NUMBERED_MARK: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\$\d+"));
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\w[\w$]*"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

enum Token {
    Part(Part),
    /// A `?`.
    NextParam,
    /// As in `$2`.
    NumberedParam(usize),
}

/// A stretch of SQL in which marks mean nothing.
struct Enclosure {
    kind: Kind,
    closer: String,
    /// Whether a backslash in it begins an escape.
    has_escapes: bool,
    /// As the query has it, from its opener on.
    written: String,
    /// What a string stands for.
    content: String,
    has_reference: bool,
}

#[derive(PartialEq)]
enum Kind {
    String,
    Name,
    Comment,
}

pub(super) struct Marker {
    dialect: Dialect,
    tokens: Vec<Token>,
    open: Option<Enclosure>,
    order: OrderFinder,
}

impl Marker {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, tokens: Vec::new(), open: None, order: OrderFinder::default() }
    }

    pub fn push_text(&mut self, mut rest: &str) {
        while !rest.is_empty() {
            let length = match self.open.take() {
                Some(enclosure) => self.read_inside(enclosure, rest),
                None => self.read_outside(rest),
            };
            rest = &rest[length..];
        }
    }

    pub fn push_reference(&mut self, text: &str, value: Bound) -> Result<(), QueryError> {
        let Some(open) = &mut self.open else {
            self.tokens.push(Token::Part(Part::Value(value)));
            return Ok(());
        };
        match open.kind {
            Kind::String => {
                open.content.push_str(text);
                open.has_reference = true;
            }
            Kind::Name => return Err(QueryError::Other("a reference cannot be a name; use single quotes".into())),
            Kind::Comment => {}
        }
        Ok(())
    }

    /// Reads one token, and gives its length.
    fn read_outside(&mut self, rest: &str) -> usize {
        if let Some(enclosure) = self.enclosure_at(rest) {
            return self.open.insert(enclosure).written.len();
        }
        if self.dialect == Dialect::Postgres
            && let Some(mark) = NUMBERED_MARK.find(rest)
        {
            self.tokens.push(Token::NumberedParam(mark.as_str()[1..].parse().unwrap_or(usize::MAX)));
            return mark.len();
        }
        let token = WORD.find(rest).map_or(first_character(rest), |word| word.as_str());
        self.order.take_in(token);
        self.tokens.push(if token == "?" { Token::NextParam } else { Token::Part(Part::Sql(token.into())) });
        token.len()
    }

    fn enclosure_at(&self, rest: &str) -> Option<Enclosure> {
        let opened = |kind, opener: &str, closer: &str, has_escapes| {
            let (closer, written) = (closer.into(), opener.into());
            Some(Enclosure { kind, closer, has_escapes, written, content: String::new(), has_reference: false })
        };
        match (self.dialect, rest.as_bytes()) {
            (_, [b'/', b'*', ..]) => opened(Kind::Comment, "/*", "*/", false),
            (Dialect::Postgres, [b'-', b'-', ..]) => opened(Kind::Comment, "--", "\n", false),
            (Dialect::Postgres, [b'\'', ..]) => opened(Kind::String, "'", "'", false),
            (Dialect::Postgres, [b'E' | b'e', b'\'', ..]) => opened(Kind::String, "E'", "'", true),
            (Dialect::Postgres, [b'"', ..]) => opened(Kind::Name, "\"", "\"", false),
            (Dialect::Postgres, [b'$', ..]) => {
                let quote = DOLLAR_QUOTE.find(rest)?.as_str();
                opened(Kind::String, quote, quote, false)
            }
            (Dialect::Mysql, [b'-', b'-', next, ..]) if next.is_ascii_whitespace() => {
                opened(Kind::Comment, "--", "\n", false)
            }
            (Dialect::Mysql, [b'#', ..]) => opened(Kind::Comment, "#", "\n", false),
            (Dialect::Mysql, [b'\'' | b'"', ..]) => opened(Kind::String, &rest[..1], &rest[..1], true),
            (Dialect::Mysql, [b'`', ..]) => opened(Kind::Name, "`", "`", false),
            _ => None,
        }
    }

    /// Reads a character, an escape or the closer, and gives its length.
    fn read_inside(&mut self, mut open: Enclosure, rest: &str) -> usize {
        let first = first_character(rest);
        let next = first_character(&rest[first.len()..]);
        let is_doubled_quote = open.kind != Kind::Comment && first == open.closer && next == first;
        let mut length = first.len();
        if is_doubled_quote {
            open.content.push_str(first);
            length += next.len();
        } else if open.has_escapes && first == "\\" {
            open.content.push_str(unescaped(next));
            length += next.len();
        } else if rest.starts_with(&open.closer) {
            let length = open.closer.len();
            self.tokens.push(Token::Part(match open.kind {
                Kind::Comment => Part::Sql(" ".into()),
                _ if open.has_reference => Part::String(open.content),
                _ => Part::Sql(open.written + &open.closer),
            }));
            return length;
        } else {
            open.content.push_str(first);
        }
        open.written.push_str(&rest[..length]);
        self.open = Some(open);
        length
    }

    pub fn finish(self, params: Vec<Bound>) -> Result<ServerQuery, QueryError> {
        if self.open.is_some_and(|open| open.closer != "\n") {
            return Err(QueryError::Other("a string, name or comment of the query is not closed".into()));
        }
        let is_numbered = self.tokens.iter().any(|token| matches!(token, Token::NumberedParam(_)));
        // PostgreSQL also has `?` as an operator on JSON.
        let has_question_marks = self.dialect == Dialect::Mysql || !(is_numbered || params.is_empty());

        let mut parts: Vec<Part> = Vec::new();
        let mut is_used = vec![false; params.len()];
        let mut param = |number: usize| {
            let at = number.checked_sub(1).filter(|at| *at < params.len());
            let at = at.ok_or_else(|| QueryError::Other(super::TOO_FEW_PARAMS.into()))?;
            is_used[at] = true;
            Ok::<_, QueryError>(Part::Value(params[at].clone()))
        };
        let mut question_marks = 0;
        for token in self.tokens {
            let part = match token {
                Token::Part(part) => part,
                Token::NextParam if !has_question_marks => Part::Sql("?".into()),
                Token::NextParam => {
                    question_marks += 1;
                    param(question_marks)?
                }
                Token::NumberedParam(number) => param(number)?,
            };
            match (parts.last_mut(), part) {
                (Some(Part::Sql(sql)), Part::Sql(more)) => sql.push_str(&more),
                (_, part) => parts.push(part),
            }
        }
        if is_used.contains(&false) {
            return Err(QueryError::Other(super::TOO_MANY_PARAMS.into()));
        }
        ServerQuery::new(self.dialect, parts, self.order.order())
    }
}

fn first_character(text: &str) -> &str {
    &text[..text.chars().next().map_or(0, char::len_utf8)]
}

/// What a backslash and `character` stand for. The escapes of `like` are left for it to read.
fn unescaped(character: &str) -> &str {
    match character {
        "n" => "\n",
        "r" => "\r",
        "t" => "\t",
        "%" => "\\%",
        "_" => "\\_",
        other => other,
    }
}
