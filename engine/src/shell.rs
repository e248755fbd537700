//! Shell commands whose values never become shell syntax.
//!
//! A value travels in an environment variable, and the script holds only a reference to that variable, quoted to
//! suit its surroundings. So a value cannot run even where the surroundings are misjudged, and it shows in no
//! argument list of ours.

use std::sync::LazyLock;

use regex::Regex;

use crate::source::Diagnostic;
use crate::template::{Piece, Template, Values};

/// A program whose errors are thrown away or mixed into its output, and whose output goes into a pipe.
static SILENCED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|[;&|(\n])\s*(?:\w+=\S* +)*([\w./+-]+) (?:[^|;&\n]* )?2> *(?:/dev/null|&1)[^|;\n]*\|[^|]")
        .expect("a fixed pattern")
});
/// What makes a script find other programs than a new shell does.
static CHANGES_PROGRAMS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"PATH|\(\)|(?:^|[;&|(\n])\s*(?:\.|source) |\bcd [^|]*[;&\n]\s*\S+/").expect("a fixed pattern")
});
/// The part of a `sed` command up to its pattern or its replacement, whose slashes are no path's.
static SUBSTITUTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:^|[\s'";])s/(?:[^/\n]*/)?['"]?$"#).expect("a fixed pattern"));

/// A script for `sh -c`, with the variables that it reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Command {
    /// POSIX shell text.
    pub script: String,
    /// Names and values, to be exported.
    pub env: Vec<(String, String)>,
    /// The command as a person would read it, with its values in place.
    pub shown: String,
}

impl Command {
    /// A script with no values.
    pub fn plain(script: &str) -> Self {
        Self { script: script.into(), env: Vec::new(), shown: script.into() }
    }

    /// Renders a template. It is refused where a reference stands in a place that cannot carry a value intact.
    pub fn render(template: &Template, values: &Values) -> Result<Self, Diagnostic> {
        let mut command = Self { shown: template.render(values), ..Self::default() };
        let mut lexer = Lexer::default();
        require_whole_paths(template, values)?;
        for piece in template.pieces(values) {
            let value = match piece {
                Piece::Text(text) => {
                    lexer.feed(text);
                    command.script.push_str(text);
                    continue;
                }
                Piece::Value(value) => value,
            };
            let (open, close) = lexer.quoting().map_err(|(place, fix)| {
                template.error(format!("a reference cannot stand {place}: its value would not stay intact")).help(fix)
            })?;
            if value.contains('\0') {
                return Err(template.error("a value in a command cannot hold a NUL character"));
            }
            if lexer.after_dollar {
                // `${{price}}` is a dollar sign and a value.
                command.script.insert(command.script.len() - 1, '\\');
            }
            lexer.after_value();
            let name = format!("TEACHREPLAY_VALUE_{}", command.env.len() + 1);
            command.script.push_str(&format!("{open}${{{name}}}{close}"));
            command.env.push((name, value.into_owned()));
        }
        Ok(command)
    }

    /// A command that prints those programs of this one's pipelines that are missing, where the shell's own complaint
    /// would not be heard. `None` if there is none to ask about.
    pub fn search_for_silenced(&self) -> Option<Self> {
        let ask = |found: regex::Captures<'_>| format!("command -v {0} >/dev/null || echo {0}\n", &found[1]);
        let script: String = SILENCED.captures_iter(&self.script).map(ask).collect();
        (!script.is_empty() && !CHANGES_PROGRAMS.is_match(&self.script)).then(|| Self::plain(&script))
    }

    /// The template, if every reference in it stands in a safe place.
    pub fn checked(template: Template) -> Result<Template, Diagnostic> {
        Self::render(&template, &Values::new())?;
        Ok(template)
    }
}

/// Refuses `values` that make a path in a command, or in a value that a command gets, name another than is meant.
pub fn require_whole_paths(template: &Template, values: &Values) -> Result<(), Diagnostic> {
    if !template.is_ready(values) {
        return Ok(());
    }
    let mut before = String::new();
    let mut pieces = template.pieces(values).peekable();
    while let Some(piece) = pieces.next() {
        let after = match pieces.peek() {
            Some(Piece::Text(text)) => text,
            Some(Piece::Value(_)) => "$",
            None => "",
        };
        match piece {
            Piece::Text(text) => before.push_str(text),
            Piece::Value(value) if misleads_a_path(&before, &value, after) && !SUBSTITUTION.is_match(&before) => {
                let problem = "a value here is blank, `.` or `..`, so a command would work on another path";
                return Err(template.error(problem).help("if that is meant, assign it first (v={{name}}) and test $v"));
            }
            Piece::Value(_) => before.push('$'),
        }
    }
    Ok(())
}

/// Whether a `value` between these two stretches of a script makes a path name a folder above the one that is meant, or
/// all files in place of some: `uploads/{{user}}`, `{{folder}}/*` and `{{prefix}}*`.
fn misleads_a_path(before: &str, value: &str, after: &str) -> bool {
    let before = before.trim_end_matches(['"', '\'']).chars().next_back();
    let after = after.trim_start_matches(['"', '\'']).chars().next();
    let is_gap = |c: Option<char>| c.is_none_or(|c| c.is_whitespace() || ";&|()<>".contains(c));
    let goes_on = matches!(after, Some('/' | '*'));
    match before {
        Some('/') => matches!(value.trim(), "" | "." | "..") && (goes_on || is_gap(after)),
        _ => value.trim().is_empty() && is_gap(before) && goes_on,
    }
}

/// `script` without the fallbacks that do nothing in a program's place, as in `grep … || true`.
pub fn without_idle_fallbacks(script: &str) -> String {
    static IDLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\|\|\s*(?::|(?:true|echo|printf|exit)\b)").expect("a fixed pattern"));
    IDLE.replace_all(script, ";").into()
}

/// `text` as one word of a POSIX shell.
pub fn quote(text: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-./:@,+".contains(c);
    if !text.is_empty() && text.chars().all(plain) { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

#[derive(Clone, PartialEq)]
enum Context {
    Parentheses,
    Single,
    DollarSingle,
    Double,
    Backticks,
    Arithmetic,
    Braces,
    Comment,
    HereDocument { end: String, quoted: bool },
}

/// Follows a script far enough to know which quoting is in force.
#[derive(Default)]
struct Lexer {
    stack: Vec<Context>,
    /// Here-documents that begin on the next line.
    announced: Vec<Context>,
    line: String,
    escaped: bool,
    after_dollar: bool,
    /// Set by syntax that cannot be followed without a whole parser.
    lost: bool,
}

impl Lexer {
    fn feed(&mut self, text: &str) {
        let mut rest = text;
        while let Some(c) = rest.chars().next() {
            let length = if std::mem::take(&mut self.escaped) { c.len_utf8() } else { self.token(c, rest) };
            self.line.push_str(&rest[..length]);
            rest = &rest[length..];
            if c == '\n' {
                self.line.clear();
            }
        }
    }

    /// Takes in the token at the start of `rest`, and gives its length.
    fn token(&mut self, c: char, rest: &str) -> usize {
        use Context::*;
        self.after_dollar = false;
        let top = self.stack.last().cloned();
        let bare = matches!(top, None | Some(Parentheses));
        let word_start = self.line.chars().next_back().is_none_or(|last| " \t;&|(".contains(last));
        match (&top, c) {
            (Some(HereDocument { end, .. }), '\n') if self.line.trim_start_matches('\t') == end => self.end_line(true),
            (Some(Comment), '\n') => self.end_line(true),
            (Some(Single | DollarSingle), '\'')
            | (Some(Double), '"')
            | (Some(Backticks), '`')
            | (Some(Braces), '}')
            | (Some(Parentheses | Arithmetic), ')') => drop(self.stack.pop()),
            (Some(Single | Comment | HereDocument { quoted: true, .. }), _) => {}
            (_, '\\') => self.escaped = true,
            (Some(Backticks | DollarSingle), _) => {}
            (_, '`') => self.stack.push(Backticks),
            (_, '$') => return self.dollar(rest, bare),
            (Some(Arithmetic), '(') => self.stack.push(Arithmetic),
            (Some(Braces), '"') => self.stack.push(Double),
            (Some(Braces), '\'') => self.lost = true,
            _ if !bare => {}
            (_, '\'') => self.stack.push(Single),
            (_, '"') => self.stack.push(Double),
            (_, '(') => self.stack.push(if rest.starts_with("((") { Arithmetic } else { Parentheses }),
            (_, '#') if word_start => self.stack.push(Comment),
            (_, '\n') => self.end_line(false),
            (_, '<') if rest.starts_with("<<<") => return 3,
            (_, '<') if rest.starts_with("<<") => return self.announce(rest),
            // The patterns of a `case` close parentheses that were never opened.
            (Some(Parentheses), 'c') if word_start && rest.starts_with("case ") => self.lost = true,
            _ => {}
        }
        c.len_utf8()
    }

    fn dollar(&mut self, rest: &str, bare: bool) -> usize {
        let opened = match rest.as_bytes() {
            [_, b'(', b'(', ..] => Context::Arithmetic,
            [_, b'(', ..] => Context::Parentheses,
            [_, b'{', ..] => Context::Braces,
            [_, b'\'', ..] if bare => Context::DollarSingle,
            [_, b'$', ..] => return 2,
            _ => {
                self.after_dollar = true;
                return 1;
            }
        };
        self.stack.push(opened);
        2
    }

    fn announce(&mut self, rest: &str) -> usize {
        let word = rest[2..].trim_start_matches('-').trim_start_matches([' ', '\t']);
        let length = word.find([' ', '\t', '\n', ';', '&', '|', '<', '>', ')']).unwrap_or(word.len());
        let end = word[..length].replace(['\'', '"', '\\'], "");
        self.lost |= length == word.len() || word[..length].matches(['\'', '"']).count() % 2 == 1;
        self.announced.push(Context::HereDocument { quoted: end.len() != length, end });
        rest.len() - word.len() + length
    }

    fn end_line(&mut self, closes: bool) {
        if closes {
            self.stack.pop();
        }
        if !self.announced.is_empty() {
            self.stack.push(self.announced.remove(0));
        }
    }

    fn after_value(&mut self) {
        self.after_dollar = false;
        self.line.push('$');
    }

    /// What to write around a variable here, or where this is and what to do instead.
    fn quoting(&self) -> Result<(&'static str, &'static str), (&'static str, &'static str)> {
        const ASSIGN: &str = "assign it first (v={{name}}) and use the shell variable";
        if self.escaped {
            return Err(("after a backslash", "remove the backslash, or double it"));
        }
        if self.lost {
            return Err(("after this construct", ASSIGN));
        }
        self.stack.iter().try_for_each(|context| match context {
            Context::Backticks => Err(("in backticks", "write $(…) instead")),
            Context::Arithmetic => Err(("in arithmetic", ASSIGN)),
            Context::Braces => Err(("in ${…}", ASSIGN)),
            Context::DollarSingle => Err(("in $'…'", "close the quote before the reference")),
            Context::HereDocument { quoted: true, .. } => Err(("in a quoted here-document", "unquote its end word")),
            _ => Ok(()),
        })?;
        Ok(match self.stack.last() {
            Some(Context::Single) => ("'\"", "\"'"),
            Some(Context::Double | Context::HereDocument { .. }) => ("", ""),
            _ => ("\"", "\""),
        })
    }
}
