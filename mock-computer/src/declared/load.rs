//! Makes a mock of its tables, and refuses references to what it does not have.

use std::path::Path;
use std::sync::Arc;

use regex::Regex;
use teachreplay_engine::computer::{Choice, Element, Kind};
use teachreplay_engine::source::{Entries, Node, OneOrMany, Scalar, Shape, Source, Value};
use teachreplay_engine::template::Piece;
use teachreplay_engine::{Diagnostic, Template, Values};

use super::keys::{
    ChangeKeys, CommandKeys, ContentKeys, ControlKeys, HttpKeys, InputType, LetterCase, MockKeys, ON_A_CONTROL,
    PageKeys, WrittenControl, WrittenEffect,
};
use super::{Content, Control, Effect, Endpoint, Mock, Program, REQUEST_BODY, Screen, Variant};
use crate::input::GESTURE_NAMES;

const OK: u16 = 200;
/// The name that stands for what was dragged onto a control.
const DROPPED: &str = "dropped";
const FIELD_ROLES: [&str; 5] = ["textbox", "searchbox", "spinbutton", "combobox", "slider"];
const CHECKABLE_ROLES: [&str; 3] = ["checkbox", "radio", "switch"];

/// What templates and effects may refer to.
struct Names {
    values: Vec<String>,
    /// The ids of the controls of one page.
    controls: Vec<String>,
}

impl Mock {
    /// Reads a `*.mock.toml` file.
    pub fn load(path: &Path) -> Result<Arc<Self>, Diagnostic> {
        Self::parse(&Source::read(path)?)
    }

    /// Reads the text of a mock file.
    pub fn parse(source: &Arc<Source>) -> Result<Arc<Self>, Diagnostic> {
        let keys = MockKeys::read(&Node::parse(source)?)?;
        // A page may show what the controls of another held.
        let mut values: Vec<String> = keys.page.iter().flat_map(control_ids).collect();
        values.push(DROPPED.into());
        values.extend(GESTURE_NAMES.map(String::from));
        let mut pages: Vec<Screen> = Vec::new();
        for page in keys.page {
            if pages.iter().any(|other| other.path == *page.path) {
                return Err(page.path.span.error("two pages have this path").help("remove one of them"));
            }
            let names = Names { values: values.clone(), controls: control_ids(&page) };
            pages.push(screen(page, &names)?);
        }
        Ok(Arc::new(Self {
            files: texts(keys.files),
            pages,
            commands: keys.command.into_iter().map(program).collect::<Result<_, _>>()?,
            endpoints: keys.http.into_iter().map(endpoint).collect::<Result<_, _>>()?,
        }))
    }

    /// What a mock looks like in a file.
    pub fn shape() -> Shape {
        MockKeys::shape()
    }
}

impl Names {
    /// `template`, if all that it refers to is known.
    fn checked(&self, template: Template) -> Result<Template, Diagnostic> {
        let known = || self.values.iter().map(String::as_str);
        let Some(unknown) = template.names().into_iter().find(|name| !known().any(|known| known == *name)) else {
            return Ok(template);
        };
        Err(template.error(format!("`{{{{{unknown}}}}}` is not a name of this mock")).suggest(unknown, known()))
    }

    fn all_checked(&self, templates: Vec<Template>) -> Result<Vec<Template>, Diagnostic> {
        templates.into_iter().map(|template| self.checked(template)).collect()
    }

    fn entries_checked(&self, entries: Entries<Template>) -> Result<Vec<(String, Template)>, Diagnostic> {
        entries.into_pairs().into_iter().map(|(key, template)| Ok((key, self.checked(template)?))).collect()
    }
}

fn texts(entries: Entries<Scalar>) -> Vec<(String, String)> {
    entries.into_pairs().into_iter().map(|(key, Scalar(text))| (key, text)).collect()
}

fn control_ids(page: &PageKeys) -> Vec<String> {
    page.control.iter().filter_map(|control| control.keys.id.as_deref().cloned()).collect()
}

fn screen(page: PageKeys, names: &Names) -> Result<Screen, Diagnostic> {
    let mut earlier_ids: Vec<String> = Vec::new();
    let mut controls = Vec::new();
    for written in page.control {
        if let Some(within) = &written.keys.within
            && !earlier_ids.contains(within)
        {
            let error = within.span.error("no earlier control of this page has this id");
            return Err(error.suggest(within, earlier_ids.iter().map(String::as_str)));
        }
        if let Some(id) = &written.keys.id {
            if earlier_ids.contains(id) {
                return Err(id.span.error("two controls of this page have this id").help("rename one of them"));
            }
            earlier_ids.push(id.value.clone());
        }
        controls.push(Arc::new(control(written, names)?));
    }
    let OneOrMany(text) = page.text.unwrap_or_default();
    Ok(Screen {
        path: page.path.value,
        status: page.status.unwrap_or(OK),
        title: names.checked(page.title.unwrap_or_default())?,
        text: names.all_checked(text)?,
        controls,
    })
}

fn control(written: WrittenControl, names: &Names) -> Result<Control, Diagnostic> {
    let mut handlers = Vec::new();
    for (event, list) in written.effects {
        handlers.push((event, effects(list, names)?));
    }
    let keys = written.keys;
    Ok(Control {
        element: element(&keys),
        id: keys.id.map(|id| id.value),
        test_id: keys.test_id,
        css: keys.css.unwrap_or_default().0,
        input_type: keys.input_type,
        within: keys.within.map(|id| id.value),
        hidden: keys.hidden,
        appears_after: keys.appears_after.unwrap_or_default(),
        after_scrolls: keys.after_scrolls.unwrap_or(0),
        max_length: keys.max_length,
        confirm: keys.confirm,
        variants: keys.changes.into_iter().map(variant).collect(),
        handlers,
    })
}

/// A control as it is when its page loads.
fn element(keys: &ControlKeys) -> Element {
    let kind = if keys.input_type == Some(InputType::File) {
        Kind::File
    } else if keys.options.is_some() {
        Kind::Select
    } else if FIELD_ROLES.contains(&keys.role.as_str()) {
        Kind::Field
    } else {
        Kind::Other
    };
    let value = keys.value.as_ref().map_or("", |Scalar(value)| value);
    let option =
        |Scalar(label): &Scalar| Choice { label: label.clone(), selected: label == value, ..Choice::default() };
    let is_checkable = CHECKABLE_ROLES.contains(&keys.role.as_str());
    Element {
        role: keys.role.clone(),
        name: keys.name.clone().unwrap_or_default(),
        text: keys.text.clone().unwrap_or_default(),
        near: keys.near.clone(),
        kind,
        value: matches!(kind, Kind::Field | Kind::Select).then(|| value.into()),
        password: keys.input_type == Some(InputType::Password),
        checked: keys.checked.or(is_checkable.then_some(false)),
        options: keys.options.iter().flatten().map(option).collect(),
        multiple: keys.multiple,
        disabled: keys.disabled,
        read_only: keys.read_only,
        ..Element::default()
    }
}

fn variant(keys: ChangeKeys) -> Variant {
    Variant { when: texts(keys.when.value), name: keys.name, hidden: keys.hidden, disabled: keys.disabled }
}

fn effects(list: Vec<WrittenEffect>, names: &Names) -> Result<Vec<Arc<Effect>>, Diagnostic> {
    list.into_iter().map(|written| effect(written, names).map(Arc::new)).collect()
}

fn effect(written: WrittenEffect, names: &Names) -> Result<Effect, Diagnostic> {
    let WrittenEffect { kind, subject, content, keys } = written;
    let id = subject.to_string();
    if ON_A_CONTROL.contains(&kind) && !names.controls.contains(&id) {
        let error = subject.error("no control of this page has this id");
        return Err(error.suggest(&id, names.controls.iter().map(String::as_str)));
    }
    let mut conditions = Vec::new();
    for (Entries(entries), must_equal) in [(keys.only_if, true), (keys.unless, false)] {
        for entry in entries {
            if !names.values.contains(&entry.key) {
                let error = entry.key.span.error("this is not a name of this mock");
                return Err(error.suggest(&entry.key, names.values.iter().map(String::as_str)));
            }
            conditions.push((entry.key.value, names.checked(entry.value)?, must_equal));
        }
    }
    Ok(Effect {
        kind,
        subject: names.checked(subject)?,
        content: match content {
            ContentKeys { json: Some(fields), .. } => Content::Json(names.entries_checked(fields)?),
            ContentKeys { csv: Some(cells), .. } => Content::Csv(names.all_checked(cells)?),
            ContentKeys { content, .. } => Content::Text(names.checked(content.unwrap_or_default())?),
        },
        upper_case: keys.case.map(|case| case == LetterCase::Upper),
        after: keys.after.unwrap_or_default(),
        conditions,
    })
}

fn program(keys: CommandKeys) -> Result<Program, Diagnostic> {
    let run = keys.run;
    // Written out again, references have no spaces in them to be split at.
    let written = shlex::split(&run.to_string()).ok_or_else(|| run.error("a quote in this command is never closed"))?;
    let mut words = Vec::new();
    for word in written.iter().map(|word| Template::parse(word)) {
        let pattern = pattern_of(&word).map_err(|_| run.error("this command is too long"))?;
        words.push((pattern, word.names().into_iter().map(str::to_owned).collect()));
    }
    let mut names = Names { values: run.names().into_iter().map(str::to_owned).collect(), controls: Vec::new() };
    let reads = names.entries_checked(keys.read)?;
    names.values.extend(reads.iter().map(|(name, _)| name.clone()));
    let OneOrMany(does) = keys.does.unwrap_or_default();
    Ok(Program {
        words,
        reads,
        exit: keys.exit.unwrap_or(0),
        stdout: names.checked(keys.stdout.unwrap_or_default())?,
        takes: keys.takes.unwrap_or_default(),
        effects: effects(does, &names)?,
    })
}

/// What matches one word of a command, with a group for each of its references.
fn pattern_of(word: &Template) -> Result<Regex, regex::Error> {
    let mut pattern = String::new();
    for piece in word.pieces(&Values::new()) {
        match piece {
            Piece::Text(text) => pattern.push_str(&regex::escape(text)),
            Piece::Value(_) => pattern.push_str("(.*)"),
        }
    }
    Regex::new(&format!("(?s)^{pattern}$"))
}

fn endpoint(keys: HttpKeys) -> Result<Endpoint, Diagnostic> {
    let OneOrMany(does) = keys.does.unwrap_or_default();
    Ok(Endpoint {
        method: keys.method.unwrap_or_else(|| "GET".into()).to_uppercase(),
        effects: effects(does, &Names { values: vec![REQUEST_BODY.into()], controls: Vec::new() })?,
        path: keys.path.value,
        status: keys.status.unwrap_or(OK),
        file: keys.file,
        body: keys.body.unwrap_or_default(),
    })
}
