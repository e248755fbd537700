//! The mock as a machine: its commands, files and HTTP answers.

use std::io::{Cursor, Read};
use std::path::PathBuf;
use std::time::Duration;

use teachreplay_engine::computer::{App, Listing, Output, Reply, Request};
use teachreplay_engine::shell::Command;
use teachreplay_engine::{Machine, Trouble, Values};

use crate::Shared;
use crate::declared::{Program, REQUEST_BODY};
use crate::world::{World, is_under, normal};

/// What a shell exits with for a command that it does not find.
const NOT_FOUND: i32 = 127;

/// The words of a command, with its values in place.
fn words(command: &Command) -> Vec<String> {
    let words = shlex::split(&command.script).unwrap_or_default();
    words.iter().map(|word| with_values(word, &command.env)).collect()
}

/// `word` with the value of each `${NAME}` that `env` has. A value is not searched for further names.
fn with_values(word: &str, env: &[(String, String)]) -> String {
    let mut parts = word.split("${");
    let mut expanded = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if let Some((name, rest)) = part.split_once('}')
            && let Some((_, value)) = env.iter().find(|(known, _)| known == name)
        {
            expanded.push_str(value);
            expanded.push_str(rest);
        } else {
            expanded.push_str("${");
            expanded.push_str(part);
        }
    }
    expanded
}

impl Program {
    /// What its references stand for, if it is the command with these words.
    fn captures(&self, words: &[String]) -> Option<Values> {
        if self.words.len() != words.len() {
            return None;
        }
        let mut values = Values::new();
        for ((pattern, names), word) in self.words.iter().zip(words) {
            for (name, found) in names.iter().zip(pattern.captures(word)?.iter().skip(1).flatten()) {
                // A name that stands twice must capture the same both times.
                if values.entry(name.clone()).or_insert_with(|| found.as_str().into()) != found.as_str() {
                    return None;
                }
            }
        }
        Some(values)
    }
}

impl Machine for Shared {
    fn run(&mut self, command: &Command, timeout: Duration) -> Result<Output, Trouble> {
        let mut world = self.world();
        let mock = world.mock.clone();
        let words = words(command);
        let failed =
            |exit, message: String| Ok(Output { exit: Some(exit), stderr: message.into(), ..Output::default() });
        let Some((program, mut values)) =
            mock.commands.iter().find_map(|program| Some((program, program.captures(&words)?)))
        else {
            return failed(NOT_FOUND, format!("the mock declares no [[command]] for: {}", command.shown));
        };
        world.advance(program.takes.min(timeout));
        if program.takes > timeout {
            return Ok(Output::default());
        }
        for (name, file) in &program.reads {
            let file = file.render(&values);
            let Some(content) = world.files.get(&normal(&file)) else {
                return failed(1, format!("{file}: no such file"));
            };
            values.insert(name.clone(), content.trim_end_matches('\n').into());
        }
        world.trigger(&program.effects, &values);
        Ok(Output {
            exit: Some(program.exit.into()),
            stdout: program.stdout.render(&values).into(),
            ..Output::default()
        })
    }

    fn open(&mut self, path: &str) -> Result<Option<Box<dyn Read>>, Trouble> {
        Ok(self.world().files.get(&normal(path)).map(|content| Box::new(Cursor::new(content.clone())) as _))
    }

    fn now(&self) -> Duration {
        self.world().now
    }

    fn pause(&mut self, time: Duration) -> Result<(), Trouble> {
        self.world().advance(time);
        Ok(())
    }

    fn request(&mut self, request: &Request) -> Result<Result<Reply, String>, Trouble> {
        let mut world = self.world();
        let mock = world.mock.clone();
        let method = &request.method;
        let path = url::Url::parse(&request.url).map(|url| url.path().to_owned()).unwrap_or_default();
        let Some(endpoint) = mock.endpoints.iter().find(|it| it.method == *method && it.path == path) else {
            let asked = if method == "GET" { path } else { format!("{method} {path}") };
            return Err(Trouble::Failed(format!("the mock declares no [[http]] for {asked}")));
        };
        let sent = String::from_utf8_lossy(request.body.as_deref().unwrap_or_default());
        world.trigger(&endpoint.effects, &Values::from([(REQUEST_BODY.into(), sent.into())]));
        let body = match &endpoint.file {
            Some(file) => world.files.get(&normal(file)),
            None => Some(&endpoint.body),
        };
        Ok(Ok(match body {
            Some(body) => Reply::new(endpoint.status, body.clone().into()),
            None => Reply::new(404, Vec::new()),
        }))
    }

    fn rename(&mut self, from: &str, to: &str) -> Result<(), Trouble> {
        let files = &mut self.world().files;
        let content = files.remove(&normal(from)).ok_or_else(|| Trouble::Failed(format!("there is no {from}")))?;
        files.insert(normal(to), content);
        Ok(())
    }

    fn enter(&mut self, _: &[PathBuf], _: &[(String, String)]) -> Result<(), Trouble> {
        let mut world = self.world();
        *world = World::new(world.mock.clone());
        Ok(())
    }

    /// The mock is its own app.
    fn start_app(&mut self, _: &App<'_>) -> Result<(), Trouble> {
        Ok(())
    }

    fn app_url(&self) -> Option<String> {
        Some(crate::APP_URL.into())
    }

    fn begin_case(&mut self) {
        let world = &mut *self.world();
        world.scheduled.clear();
        world.files = world.pristine.get_or_insert_with(|| world.files.clone()).clone();
    }

    fn list(&mut self, path: &str) -> Result<Listing, Trouble> {
        let (world, path) = (self.world(), normal(path));
        if world.files.contains_key(&path) {
            return Ok(Listing::File);
        }
        let inside = world.files.keys().filter(|file| is_under(file, &path));
        let files: Vec<String> = inside.map(|file| file[path.len()..].trim_start_matches('/').into()).collect();
        Ok(if files.is_empty() && !path.is_empty() { Listing::Missing } else { Listing::Folder(files) })
    }
}
