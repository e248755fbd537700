//! The two steps that have no target: `goto` and `run`.

use url::Url;

use super::{Cause, Replay, Stop};
use crate::computer::{Look, Unfinished};
use crate::names::quoted;
use crate::shell::Command;
use crate::skill::Step;
use crate::{Template, Trouble};

/// `address` made whole with the app's address, if it is relative.
pub fn resolve_url(app_url: Option<&str>, address: &str) -> Result<String, String> {
    let base = app_url.map(Url::parse).transpose().map_err(|error| format!("the app's address is no URL: {error}"))?;
    match Url::options().base_url(base.as_ref()).parse(address) {
        Ok(url) if matches!(url.scheme(), "http" | "https" | "file" | "about" | "data") => Ok(url.into()),
        Ok(_) => Err(format!("{address} is not a web address; begin it with http:// or https://")),
        Err(url::ParseError::RelativeUrlWithoutBase) => {
            Err(format!("{address} is relative, but there is no app: give [app] a `start` or a `url`, or pass --url"))
        }
        Err(error) => Err(format!("{address} is no URL: {error}")),
    }
}

impl Replay<'_, '_> {
    pub(super) fn goto(&mut self, step: &Step, url: &Template) -> Result<(), Stop> {
        let url = resolve_url(self.plan.app_url, &url.render_url(&self.values)).map_err(Trouble::Failed)?;
        self.let_page_finish()?;
        self.unsent.clear();
        let problem = match self.computer.page.goto(&url, self.timeout)? {
            Ok(..400) => return Ok(()),
            Ok(status) => format!("{url} answered with status {status}"),
            Err(why) => format!("{url} did not load: {why}"),
        };
        // A page that asks before it is left, and a download, both end the navigation.
        let effects = self.computer.page.look(&Look::default(), self.answer_time())?.effects;
        match effects.dialogs.first() {
            Some(dialog) if step.dialog.is_none() => Err(Self::unexpected(dialog)),
            _ if step.download.is_some() && problem.ends_with("ERR_ABORTED") => Ok(()),
            _ => Err(Cause::NavigationFailed.because(problem)),
        }
    }

    /// What follows may count on the page having sent what it was given.
    fn let_page_finish(&mut self) -> Result<(), Stop> {
        if self.elements[..self.at].iter().any(Option::is_some) {
            self.leave_field()?;
            self.drain()?;
        }
        Ok(())
    }

    pub(super) fn command(
        &mut self,
        command: &Template,
        exit: u8,
        stdout: Option<&Template>,
        into: Option<&str>,
    ) -> Result<(), Stop> {
        let command = Command::render(command, &self.values).map_err(|error| Trouble::Failed(error.to_string()))?;
        self.let_page_finish()?;
        let output = self.computer.machine.run(&command, self.timeout)?;
        self.steps[self.at].output = Some(output.tail()).filter(|tail| !tail.is_empty());
        let failed = |why: String| Err(Cause::CommandFailed.because(format!("`{}` {why}", command.shown.trim())));
        match Unfinished::of(output.exit, exit) {
            Some(Unfinished::TimedOut) => {
                return failed(format!("was ended after {}", humantime::format_duration(self.timeout)));
            }
            Some(why) => return failed(format!("{why}: it {}, not {exit}", output.ending())),
            None if output.exit != Some(i32::from(exit)) => return failed(format!("{}, not {exit}", output.ending())),
            None => {}
        }
        if let Some(blank) = stdout.filter(|text| text.is_blank(&self.values)) {
            return failed(format!("was to print {blank}, which is blank"));
        }
        let printed = String::from_utf8_lossy(&output.stdout);
        let lacking = stdout.map(|text| text.render(&self.values)).filter(|text| !printed.contains(text.as_str()));
        if output.truncated && (lacking.is_some() || into.is_some()) {
            return Err(Trouble::Failed(format!("`{}` printed more than is kept of a command", command.shown)).into());
        }
        if let Some(text) = lacking {
            return failed(format!("did not print {}", quoted(&text)));
        }
        if let Some(name) = into {
            self.values.insert(name.into(), printed.trim_end_matches(['\n', '\r']).into());
        }
        Ok(())
    }
}
