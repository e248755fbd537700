//! `teachreplay inspect`.

use std::path::PathBuf;
use std::time::Duration;

use teachreplay_engine::replay::resolve_url;
use teachreplay_engine::{Diagnostic, Trouble};
use teachreplay_reports::explain;

use super::common::Where;
use super::environment::Environment;
use super::{Refusal, note, say};
use crate::inspect::{MAX_ELEMENTS, cut_short, listing, when_drawn, without_a_role};
use crate::interactive::InteractiveSetup;
use crate::{Exit, Suite};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  teachreplay inspect http://localhost:3000/report\n  teachreplay inspect /report --suite suites/report.suite.toml"
)]
pub(super) struct Arguments {
    /// The page; it may be relative to the app of teachreplay.toml or of --suite
    url: String,
    /// Start this suite's [app], and log in as it does
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// Log in as this [session.NAME]
    #[arg(long, value_name = "NAME")]
    session: Option<String>,
    /// Also list headings, regions and whatever else has a name
    #[arg(long)]
    all: bool,
    /// How long the page may take to load, and again to draw
    #[arg(long, value_name = "T", default_value = "10s", value_parser = humantime::parse_duration)]
    timeout: Duration,
    /// Print every element as JSON instead
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    environment: Environment,
    #[command(flatten)]
    place: Where,
}

pub(super) fn main(arguments: &Arguments) -> Result<Exit, Refusal> {
    let overrides = arguments.environment.overrides()?;
    let app = Suite::app_to_look_at(&arguments.url, arguments.suite.as_deref(), &overrides)?;
    let mut setup = InteractiveSetup::new(app, &arguments.place.settings())?;
    if let Some(name) = &arguments.session {
        setup.use_session(name)?;
    }
    let (mut computer, app) = setup.open()?;
    let url = resolve_url(app.browser.app_url.as_deref(), &arguments.url).map_err(Diagnostic::new)?;
    let page = computer.page.as_mut();
    match page.goto(&url, arguments.timeout)? {
        Ok(..400) => {}
        Ok(status) => note(&format!("warning: {url} answered with status {status}\n")),
        Err(why) => return Err(Trouble::Failed(format!("{url} did not load: {why}")).into()),
    }
    let mut elements = when_drawn(&mut computer, arguments.timeout)?;
    let listing = listing(&elements, MAX_ELEMENTS, arguments.all) + &without_a_role(computer.page.as_mut())?;
    if listing.is_empty() {
        note("warning: the page shows no control; a longer --timeout waits for one that draws later\n");
    }
    for password_field in elements.iter_mut().filter(|element| element.password) {
        password_field.value = None;
    }
    if arguments.json {
        say(&format!("{:#}\n", serde_json::json!(elements)));
        note(&cut_short(&elements, MAX_ELEMENTS).map(|remark| format!("warning: {remark}\n")).unwrap_or_default());
    } else {
        say(&explain::plain(&listing));
    }
    Ok(Exit::Success)
}
