//! Getting a check's source from the machine.

use std::io::{Cursor, Read};

use teachreplay_engine::computer::{Output, Reply, Request};
use teachreplay_engine::replay::resolve_url;
use teachreplay_engine::shell::Command;
use teachreplay_engine::{Machine, Trouble, Values};

use crate::check::{Check, Source};
use crate::server::{Address, Server};
use crate::settings::Settings;
use crate::sqlite::Database;

/// A source at one moment.
pub(crate) enum Fetched {
    NoFile,
    File(Box<dyn Read>),
    Database(Database),
    Server(Box<Server>),
    Output(Output),
    Reply(Reply),
    /// With the reason.
    NoReply(String),
}

/// The largest file that is kept for the next check.
const MAX_KEPT: u64 = 1 << 20;

/// The file that the last check read. Checks of one file that follow each other share one reading of it, which saves a
/// round trip to another machine for each.
#[derive(Default)]
pub(crate) struct LastFile(Option<KeptFile>);

struct KeptFile {
    path: String,
    /// `None` if there is no such file.
    content: Option<Vec<u8>>,
}

impl LastFile {
    pub fn fetch(
        &mut self,
        machine: &mut dyn Machine,
        check: &Check,
        values: &Values,
        settings: &Settings,
    ) -> Result<Fetched, Trouble> {
        let last = self.0.take();
        let path = match &check.source {
            Source::File(file) | Source::Csv { file, .. } if check.within.is_none() => file.render(values),
            _ => return fetch(machine, check, values, settings),
        };
        let content = match last.filter(|last| last.path == path) {
            Some(last) => last.content,
            None => match fetch_file(machine, check, &path, settings)? {
                Fetched::File(mut file) => {
                    let mut start = Vec::new();
                    file.by_ref().take(MAX_KEPT).read_to_end(&mut start).map_err(|error| check.unusable(error))?;
                    if start.len() as u64 == MAX_KEPT {
                        return Ok(Fetched::File(Box::new(Cursor::new(start).chain(file))));
                    }
                    Some(start)
                }
                _ => None,
            },
        };
        self.0 = Some(KeptFile { path, content: content.clone() });
        Ok(content.map_or(Fetched::NoFile, |bytes| Fetched::File(Box::new(Cursor::new(bytes)))))
    }
}

pub(crate) fn fetch(
    machine: &mut dyn Machine,
    check: &Check,
    values: &Values,
    settings: &Settings,
) -> Result<Fetched, Trouble> {
    match &check.source {
        Source::File(path) | Source::Csv { file: path, .. } | Source::Sqlite { file: path, .. } => {
            fetch_file(machine, check, &path.render(values), settings)
        }
        Source::Server { dialect, url, .. } => {
            let address = Address::parse(*dialect, &url.render_url(values)).map_err(|why| check.unusable(why))?;
            let server = Server::open(machine, &address, settings.timeout)?.map_err(|why| check.unusable(why))?;
            Ok(Fetched::Server(Box::new(server)))
        }
        Source::Command { command, .. } => {
            let command = Command::render(command, values).map_err(|error| check.unusable(error.message))?;
            let output = machine.run(&command, settings.timeout)?;
            if output.exit.is_none() {
                return Err(check.unusable(format!("`{}` {}", command.shown, output.ending())));
            }
            if output.truncated && (!check.text.is_empty() || check.json.is_some()) {
                return Err(check.unusable(format!("`{}` printed more than is kept", command.shown)));
            }
            if let Some(search) = command.search_for_silenced() {
                let missing = machine.run(&search, settings.timeout)?;
                if missing.exit == Some(0) && !missing.stdout.is_empty() {
                    return Err(check.unusable(format!("`{}` was not found", missing.tail())));
                }
            }
            Ok(Fetched::Output(output))
        }
        Source::Changes(_) => unreachable!("`Sources` reads these"),
        Source::Http { url, headers, .. } => {
            let url = resolve_url(settings.app_url.as_deref(), &url.render_url(values));
            let mut request = Request::new(url.map_err(|why| check.unusable(why))?, settings.timeout);
            request.headers = headers.iter().map(|(name, value)| (name.clone(), value.render(values))).collect();
            request.add_app_credentials(settings.app_url.as_deref(), &settings.browser);
            Ok(match machine.request(&request)? {
                Ok(reply) => Fetched::Reply(reply),
                Err(why) => Fetched::NoReply(why),
            })
        }
    }
}

/// The file or database at `path`, whichever `check` reads.
pub(crate) fn fetch_file(
    machine: &mut dyn Machine,
    check: &Check,
    path: &str,
    settings: &Settings,
) -> Result<Fetched, Trouble> {
    let found = match check.source {
        Source::Sqlite { .. } => Database::open(machine, path, settings.timeout)?.map(Fetched::Database),
        _ => machine.open(path)?.map(Fetched::File),
    };
    Ok(found.unwrap_or(Fetched::NoFile))
}
