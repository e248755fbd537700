//! What the tools that act on a page take from a client, and tell it of that page.

use serde_json::{Value, json};
use teachreplay_engine::computer::SaidKind;
use teachreplay_engine::replay::{DEFAULT_TIMEOUT, OUTLINE_LIMIT, Stop, outline};
use teachreplay_engine::secrets::Secrets;
use teachreplay_engine::{Page, Trouble};
use teachreplay_teach::AskedStep;

use super::Call;

/// The most controls, and the most lines of new text, that a result has.
const MAX_LINES: usize = 150;

/// A client sends the browser to the web, and not to the computer's files.
pub(super) fn web_only(address: &str) -> Result<(), String> {
    match url::Url::parse(address) {
        Ok(url) if !url.scheme().starts_with("http") => Err("an address begins with http:// or https://".into()),
        _ => Ok(()),
    }
}

/// Keeps a step to the web, and to the files of the skills folder.
pub(super) fn confined(call: &Call, mut step: AskedStep) -> Result<AskedStep, String> {
    web_only(step.address().unwrap_or_default())?;
    for file in &mut step.files {
        let whole = std::path::absolute(super::suites::inside(call, file)?).map_err(|error| error.to_string())?;
        *file = whole.display().to_string();
    }
    Ok(step)
}

/// Each line of text that the page shows.
pub(super) fn text_of(page: &mut dyn Page) -> Vec<String> {
    let seen = page.recording().and_then(|recording| recording.read_page()).unwrap_or_default();
    seen.lines.into_iter().map(|line| line.text).collect()
}

/// At most [`MAX_LINES`] of `lines`, masked. A further one says if there are more `of_what`.
fn told(lines: &[String], of_what: &str, secrets: &Secrets) -> Vec<String> {
    let mut told: Vec<String> = lines.iter().take(MAX_LINES).map(|line| secrets.redact_and_mask(line)).collect();
    if lines.len() > MAX_LINES {
        told.push(format!("# the page has more {of_what} than these {MAX_LINES}"));
    }
    told
}

/// The page's controls, each as a target.
pub(super) fn elements(page: &mut dyn Page, secrets: &Secrets) -> Vec<String> {
    let listing = outline(page, DEFAULT_TIMEOUT).map(|all| crate::inspect::listing(&all, OUTLINE_LIMIT, false));
    told(&Vec::from_iter(listing.unwrap_or_default().lines().map(str::to_owned)), "controls", secrets)
}

/// The text that is not among the lines from `before`, with what showed only for a moment or in the browser's own bubble.
fn brought_up(page: &mut dyn Page, before: &[String]) -> Vec<String> {
    let mut lines = text_of(page);
    lines.retain(|line| !before.contains(line));
    let said = page.inspecting().said().unwrap_or_default().into_iter().map(|(said, _)| said);
    lines.extend(said.filter(|said| matches!(said.kind, SaidKind::Invalid | SaidKind::Brief)).map(|it| it.to_string()));
    lines
}

/// The result of a step that has ended so, on a page which had the text `before`.
pub(super) fn after_step(
    ending: Result<(), Stop>,
    page: &mut dyn Page,
    before: &[String],
    secrets: &Secrets,
) -> Result<(String, Value), Trouble> {
    let failure = match ending {
        Ok(()) => None,
        Err(Stop::Failed(failure)) => Some(secrets.redact(&format!("{}: {}", failure.cause, failure.message))),
        Err(Stop::Trouble(trouble)) => return Err(trouble),
    };
    let appeared = told(&brought_up(page, before), "new text", secrets);
    let elements = elements(page, secrets);
    let mut text = failure.as_ref().map_or_else(|| "Done.".into(), |why| format!("The step failed: {why}."));
    if !appeared.is_empty() {
        text.push_str(&format!(" It brought up this text:\n{}\n", appeared.join("\n")));
    }
    text.push_str(&format!("{}The page has:\n{}", if appeared.is_empty() { " " } else { "" }, elements.join("\n")));
    Ok((text, json!({ "ok": failure.is_none(), "failure": failure, "appeared": appeared, "elements": elements })))
}
