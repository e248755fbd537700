//! Finding the passwords in a shell command.
//!
//! A long option or a variable says by its name that it holds one. A short option does not: `-p` is a password to
//! `mysql`, a port to `ssh` and "parents" to `mkdir`. So short options count only after the programs listed here.

use std::ops::Range;

use super::credentials::{Credential, SCHEMES, in_order, in_text};
use super::names::{looks_random, names_a_credential, names_a_secret};

/// How deep commands are followed into quotes, as in `ssh lab "sh -c 'mysql -pX'"`.
const MAX_NESTING: usize = 4;
const OPERATORS: [char; 8] = [';', '&', '|', '(', ')', '<', '>', '\n'];
/// A command with one of these words reads a password from its standard input.
const READS_A_PASSWORD: [&str; 5] = ["--password-stdin", "--with-token", "--passphrase-fd", "chpasswd", "passwd"];

/// How an option carries its password.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `-pX` only; a bare `-p` asks at the terminal.
    Attached,
    /// `-p X` or `-pX`.
    Value,
    /// After this character in the value, as in `-u user:X`.
    After(char),
}

struct PasswordOption {
    programs: &'static [&'static str],
    options: &'static [&'static str],
    form: Form,
}

const PASSWORD_OPTIONS: [PasswordOption; 13] = [
    PasswordOption {
        programs: &["mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlshow", "mysqlsh"],
        options: &["-p"],
        form: Form::Attached,
    },
    PasswordOption {
        programs: &["mariadb", "mariadb-dump", "mariadb-admin", "7z", "7za", "7zz", "rar", "unrar"],
        options: &["-p"],
        form: Form::Attached,
    },
    PasswordOption {
        programs: &["mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport"],
        options: &["-p"],
        form: Form::Value,
    },
    // `login` is the subcommand of docker, podman, helm, az and many more.
    PasswordOption {
        programs: &["sshpass", "login", "cqlsh", "cypher-shell", "rabbitmqadmin"],
        options: &["-p"],
        form: Form::Value,
    },
    PasswordOption { programs: &["redis-cli", "valkey-cli"], options: &["-a"], form: Form::Value },
    PasswordOption {
        programs: &["sqlcmd", "bcp", "zip", "unzip", "ipmitool", "mosquitto_pub", "mosquitto_sub"],
        options: &["-P"],
        form: Form::Value,
    },
    PasswordOption {
        programs: &["ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldappasswd", "ldapwhoami"],
        options: &["-w"],
        form: Form::Value,
    },
    PasswordOption { programs: &["openssl"], options: &["-k", "-K"], form: Form::Value },
    PasswordOption { programs: &["curl"], options: &["-u", "-U", "--user", "--proxy-user"], form: Form::After(':') },
    PasswordOption { programs: &["curl"], options: &["-b", "--cookie"], form: Form::After('=') },
    PasswordOption { programs: &["http", "https", "xh"], options: &["-a", "--auth"], form: Form::After(':') },
    PasswordOption { programs: &["smbclient", "rpcclient"], options: &["-U", "--user"], form: Form::After('%') },
    PasswordOption { programs: &["lftp"], options: &["-u"], form: Form::After(',') },
];

/// A word of a command, or a part of one.
#[derive(Clone, Copy)]
struct Word<'a> {
    /// As it is written.
    text: &'a str,
    /// Where it begins in the whole command.
    start: usize,
    /// The quote that it stands in.
    quote: Option<char>,
}

impl Word<'_> {
    fn part(self, range: Range<usize>) -> Self {
        Self { text: &self.text[range.clone()], start: self.start + range.start, ..self }
    }

    fn skip(self, bytes: usize) -> Self {
        self.part(bytes..self.text.len())
    }

    fn after(self, separator: char) -> Option<Self> {
        let word = self.unquoted();
        Some(word.skip(word.text.find(separator)? + 1))
    }

    fn trim_start(self) -> Self {
        self.skip(self.text.len() - self.text.trim_start().len())
    }

    /// What stands between its quotes, if it has them at both ends.
    fn unquoted(self) -> Self {
        let encloses =
            |quote: &char| self.text.len() > 1 && self.text.starts_with(*quote) && self.text.ends_with(*quote);
        match ['\'', '"'].into_iter().find(encloses) {
            Some(quote) if self.quote.is_none() => Self { quote: Some(quote), ..self.part(1..self.text.len() - 1) },
            _ => self,
        }
    }

    /// The value that the shell makes of it. `None` where that comes from a variable or from another command.
    fn credential(self) -> Option<Credential> {
        let word = self.unquoted();
        let mut value = String::new();
        let mut quote = word.quote;
        let mut chars = word.text.chars().peekable();
        while let Some(c) = chars.next() {
            match (c, quote) {
                (_, Some(open)) if c == open => quote = None,
                (_, Some('\'')) => value.push(c),
                ('\'' | '"', None) => quote = Some(c),
                ('\\', None) => value.extend(chars.next()),
                ('\\', _) => value.push(chars.next_if(|next| "$`\"\\".contains(*next)).unwrap_or(c)),
                ('$' | '`', _) if value.is_empty() => return None,
                _ => value.push(c),
            }
        }
        Credential::new(word.start..word.start + word.text.len(), value)
    }
}

/// The credentials in a shell command.
pub fn in_command(command: &str) -> Vec<Credential> {
    let mut found = Vec::new();
    search(Word { text: command, start: 0, quote: None }, 0, &mut found);
    found.extend(in_text(command));
    in_order(found)
}

fn search(script: Word<'_>, nesting: usize, found: &mut Vec<Credential>) {
    let commands = simple_commands(script);
    for (at, words) in commands.iter().enumerate() {
        let mut passwords = after_short_options(words);
        passwords.extend((0..words.len()).filter_map(|at| by_name(words, at)));
        passwords.extend(by_position(words, commands.get(at + 1).map_or(&[], Vec::as_slice)));
        found.extend(passwords.into_iter().filter_map(Word::credential));
        for inner in words.iter().map(|word| word.unquoted()) {
            if inner.quote.is_some() && inner.text.contains(' ') && nesting < MAX_NESTING {
                search(Word { quote: None, ..inner }, nesting + 1, found);
            }
        }
    }
}

/// The words of each command between operators such as `;` and `|`.
fn simple_commands(script: Word<'_>) -> Vec<Vec<Word<'_>>> {
    let mut commands = Vec::new();
    let mut words = Vec::new();
    let mut word_start = 0;
    let mut quote = None;
    let mut escaped = false;
    for (at, c) in script.text.char_indices() {
        match (c, quote) {
            _ if escaped => escaped = false,
            ('\\', None | Some('"')) => escaped = true,
            (_, Some(open)) if c == open => quote = None,
            (_, Some(_)) => {}
            ('\'' | '"', None) => quote = Some(c),
            _ if c.is_whitespace() || OPERATORS.contains(&c) => {
                if word_start < at {
                    words.push(script.part(word_start..at));
                }
                word_start = at + c.len_utf8();
                if OPERATORS.contains(&c) && !words.is_empty() {
                    commands.push(std::mem::take(&mut words));
                }
            }
            _ => {}
        }
    }
    if word_start < script.text.len() {
        words.push(script.skip(word_start));
    }
    commands.push(words);
    commands
}

fn program<'a>(word: &Word<'a>) -> &'a str {
    word.text.rsplit('/').next().unwrap_or_default()
}

fn after_short_options<'a>(words: &[Word<'a>]) -> Vec<Word<'a>> {
    let mut passwords = Vec::new();
    for known in &PASSWORD_OPTIONS {
        let Some(at) = words.iter().position(|word| known.programs.contains(&program(word))) else { continue };
        let mut arguments = &words[at + 1..];
        if program(&words[at]) == "sshpass" {
            // The options after the command that it runs are that command's.
            let own = arguments.iter().take_while(|word| word.text.starts_with('-')).count();
            arguments = &arguments[..arguments.len().min(own + 1)];
        }
        for at in 0..arguments.len() {
            passwords
                .extend(known.options.iter().find_map(|option| option_value(&arguments[at..], option, known.form)));
        }
    }
    passwords
}

/// The password, if `words` begin with `option`.
fn option_value<'a>(words: &[Word<'a>], option: &str, form: Form) -> Option<Word<'a>> {
    let word = words[0];
    let value = match word.text.strip_prefix(option) {
        Some("") if form == Form::Attached => return None,
        Some("") => *words.get(1).filter(|next| !next.text.starts_with('-'))?,
        Some(rest) if option.starts_with("--") => word.skip(word.text.len() - rest.strip_prefix('=')?.len()),
        Some(_) => word.skip(option.len()),
        None if matches!(form, Form::After(_)) && ends_a_cluster(word.text, option) => *words.get(1)?,
        None => return None,
    };
    // `docker run --name mysql -p3306:3306` publishes a port.
    let is_port_mapping =
        value.text.contains(':') && value.text.chars().all(|c| c.is_ascii_digit() || ":.".contains(c));
    match form {
        Form::After(separator) => value.after(separator),
        _ if is_port_mapping => None,
        _ => Some(value),
    }
}

/// Whether `word` is several short options in one, with `option` last: `-su` for `-u`.
fn ends_a_cluster(word: &str, option: &str) -> bool {
    let (Some(letters), Some(letter)) = (word.strip_prefix('-'), option.strip_prefix('-')) else { return false };
    letters.chars().all(|c| c.is_ascii_alphabetic()) && letters.ends_with(letter)
}

/// The password that the word at `at` is or holds, going by the name in it or before it.
fn by_name<'a>(words: &[Word<'a>], at: usize) -> Option<Word<'a>> {
    let word = words[at];
    let before = |back: usize| at.checked_sub(back).map_or("", |at| words[at].text);
    if matches!(before(1), "--header" | "--proxy-header") || ends_a_cluster(before(1), "-H") {
        return header_value(word);
    }
    if let Some(option) = ["--header=", "-H"].into_iter().find(|option| word.text.starts_with(option)) {
        return header_value(word.skip(option.len()));
    }
    if word.unquoted().text.starts_with("pass:") {
        return word.after(':');
    }
    let is_named = (before(1).starts_with('-') || before(2) == "set") && !before(1).contains('=');
    if is_named && names_a_secret(before(1)) && !word.text.starts_with('-') {
        // OpenSSL's ways to say where a password is.
        let is_elsewhere = ["env:", "file:", "fd:", "stdin"].iter().any(|source| word.text.starts_with(source));
        return (!is_elsewhere).then_some(word);
    }
    let is_sql = before(1).eq_ignore_ascii_case("password")
        || (before(1).eq_ignore_ascii_case("by") && before(2).eq_ignore_ascii_case("identified"));
    if is_sql && word.text.starts_with('\'') {
        return Some(word);
    }
    assigned_value(if matches!(before(1), "-e" | "--env" | "env" | "export") { word.unquoted() } else { word })
}

/// The value of `NAME=value` or `--name=value`, if it is a secret.
fn assigned_value(word: Word<'_>) -> Option<Word<'_>> {
    let (name, value) = word.text.split_once('=')?;
    if !name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c)) || name == "PWD" {
        return None;
    }
    // With letters of one case only, it is more likely a commit or a UUID.
    let is_token = looks_random(value)
        && value.contains(char::is_uppercase)
        && value.contains(char::is_lowercase)
        && value.contains(char::is_numeric)
        && !value.contains(['/', ' ']);
    (names_a_secret(name) || is_token).then(|| word.skip(name.len() + 1))
}

/// The value of `Name: value`, without a scheme such as `Bearer`, if it is a secret.
fn header_value(header: Word<'_>) -> Option<Word<'_>> {
    let (name, _) = header.unquoted().text.split_once(':')?;
    let value = header.after(':')?.trim_start();
    if !names_a_credential(name) && !looks_random(value.text) {
        return None;
    }
    match value.text.split_once(' ') {
        Some((scheme, _)) if SCHEMES.contains(&&*scheme.to_lowercase()) => Some(value.skip(scheme.len()).trim_start()),
        _ => Some(value),
    }
}

/// A password that has no option: one that is piped into the `next` command, or a program's plain argument.
fn by_position<'a>(words: &[Word<'a>], next: &[Word<'a>]) -> Option<Word<'a>> {
    let has = |words: &[Word<'_>], text: &str| words.iter().any(|word| program(word) == text);
    let is_read = READS_A_PASSWORD.iter().any(|word| has(next, word)) || (has(next, "sudo") && has(next, "-S"));
    let is_printed = has(words, "echo") || has(words, "printf");
    let is_batch = |word: &Word<'_>| word.text.starts_with('-') && word.text.contains('b');
    if (is_printed && is_read) || (has(words, "htpasswd") && words.iter().any(is_batch)) {
        return words.last().copied();
    }
    if has(words, "sqlplus") {
        let login = words.iter().skip_while(|word| program(word) != "sqlplus").skip(1).find_map(|it| it.after('/'))?;
        return Some(login.part(0..login.text.find('@').unwrap_or(login.text.len())));
    }
    None
}
