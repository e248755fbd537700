//! Proposes ground truth from what a task left on the machine.

use super::{References, Trace, outcome};
use crate::Template;
use crate::skill::toml_string;
use crate::teach::redaction::{MARKER, remove_tokens};

/// The most checks that are proposed.
const MAX_CHECKS: usize = 20;

/// Truth checks, each as the lines of a `[[truth]]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Proposal {
    /// They hold for any values.
    pub checks: Vec<String>,
    /// The files that the task made, which have to go before each case.
    pub created: Vec<String>,
}

fn written(template: &Template) -> String {
    toml_string(&template.to_string())
}

/// The cells that hold a value of an input, and nothing that would differ on another run.
fn from_inputs<'a>(cells: &'a [(String, String)], references: &References) -> Vec<(&'a str, Template)> {
    cells.iter().filter_map(|(name, value)| Some((name.as_str(), steady(value, references)?))).collect()
}

fn steady(value: &str, references: &References) -> Option<Template> {
    let template = references.template(value);
    let own_text = template.render(&Default::default());
    (template.is_templated() && !value.contains("[secret:") && !own_text.contains(|c: char| c.is_ascii_digit()))
        .then_some(template)
}

fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// Whether the way to a trace leads through a token, which will be another next time.
fn is_behind_a_token(trace: &Trace) -> bool {
    match trace {
        Trace::Json { file, pointer, .. } => MARKER.is_match(file) || MARKER.is_match(pointer),
        Trace::Csv { file, cells } => MARKER.is_match(file) || cells.iter().any(|(column, _)| MARKER.is_match(column)),
        Trace::Written { file, .. } | Trace::Removed { file } | Trace::Text { file, .. } | Trace::Row { file, .. } => {
            MARKER.is_match(file)
        }
    }
}

/// The checks for `traces`, with references in place of the inputs' values.
pub fn propose(traces: &[Trace], references: &References) -> Proposal {
    let mut traces = traces.to_vec();
    remove_tokens(&mut traces, &|text| references.holds(text));
    traces.retain(|trace| !is_behind_a_token(trace));
    let traces = traces.as_slice();
    let mut proposal = Proposal::default();
    let source = |key: &str, file: &str| format!("{key} = {}", written(&references.template(file)));
    let mut told: Vec<&String> = Vec::new();
    for trace in traces {
        let (file, check) = match trace {
            Trace::Written { .. } => continue,
            Trace::Removed { file } => (file, Some(format!("{}\nexists = false", source("file", file)))),
            Trace::Text { file, line, whole } => {
                let part = || {
                    outcome::stable(line, references).filter(|part| part.contains("{{")).map(|part| toml_string(&part))
                };
                let assertion = match steady(line, references) {
                    Some(template) => {
                        Some(format!("{} = {}", if *whole { "equals" } else { "contains" }, written(&template)))
                    }
                    None if *whole
                        && line.len() <= 80
                        && !line.contains(|c: char| c.is_numeric() || c == '[')
                        && line.to_uppercase() != *line =>
                    {
                        Some(format!("equals = {}", written(&Template::literal(line))))
                    }
                    None => part().map(|part| format!("contains = {part}")),
                };
                (file, assertion.map(|assertion| format!("{}\n{assertion}", source("file", file))))
            }
            Trace::Json { file, pointer, value } => {
                let check = |value| {
                    format!("{}\njson = {}\nequals = {}", source("file", file), toml_string(pointer), written(&value))
                };
                (file, steady(value, references).map(check))
            }
            Trace::Csv { file, cells } => {
                let cells: Vec<String> = from_inputs(cells, references)
                    .iter()
                    .map(|(name, value)| format!("{} = {}", toml_string(name), written(value)))
                    .collect();
                (
                    file,
                    (!cells.is_empty()).then(|| format!("{}\ncsv = {{ {} }}", source("file", file), cells.join(", "))),
                )
            }
            Trace::Row { file, table, cells, added } => {
                let (tests, params): (Vec<_>, Vec<_>) = from_inputs(cells, references)
                    .iter()
                    .map(|(name, value)| (format!("{} = ?", identifier(name)), written(value)))
                    .unzip();
                let query =
                    toml_string(&format!("select distinct 1 from {} where {}", identifier(table), tests.join(" and ")));
                let check = format!(
                    "{}\nquery = {query}\nparams = [{}]\ncount = {}",
                    source("sqlite", file),
                    params.join(", "),
                    u8::from(*added)
                );
                // A row that was changed is one that was lost and one that was gained.
                let key = |cells: &[(String, String)]| {
                    from_inputs(cells, references)
                        .iter()
                        .map(|(name, value)| format!("{name}={value}"))
                        .collect::<Vec<_>>()
                };
                let replaced = traces.iter().any(|other| {
                    matches!(other, Trace::Row { table: same, added: gained, cells: others, .. } if same == table && gained != added && key(others) == key(cells))
                });
                (file, (!tests.is_empty() && !replaced).then_some(check))
            }
        };
        if let Some(check) = check.filter(|check| !proposal.checks.contains(check)) {
            proposal.checks.push(check);
            told.push(file);
        }
    }
    for trace in traces {
        let Trace::Written { file, new } = trace else { continue };
        let path = references.template(file);
        // A name with a number of its own in it will be another next time.
        if path
            .render(&Default::default())
            .rsplit('/')
            .next()
            .is_some_and(|name| name.split('.').next().is_some_and(|stem| stem.matches(char::is_numeric).count() > 1))
        {
            proposal.checks.retain(|check| !check.starts_with(&source("file", file)));
            continue;
        }
        if !new {
            proposal.checks.push(format!("{}\nunchanged = false", source("file", file)));
            continue;
        }
        proposal.created.push(path.to_string());
        proposal.checks.extend((!told.contains(&file)).then(|| format!("{}\nexists = true", source("file", file))));
    }
    proposal.checks.truncate(MAX_CHECKS);
    proposal
}
