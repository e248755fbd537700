//! Takes out of a trace what looking for each known secret would miss: the tokens that an app keeps in its pages, and
//! a secret that is spread over several elements or fields.
//!
//! The HTML is as a browser writes it: tags in lower case, every value in double quotes, and each `<` of a text escaped.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use teachreplay_engine::computer::trace::{Attribute, DocumentSnapshot, PageTrace};
use teachreplay_engine::secrets::{MASK, Secrets, mask_credentials, names_a_secret};

/// The types of input that show their `value` attribute, or tell by it which they are. What a field holds is in its
/// state.
const KEEPS_VALUE: [&str; 5] = ["button", "submit", "reset", "checkbox", "radio"];
/// How a browser writes these in the value of an attribute. The `&` is first.
const ESCAPES: [(&str, &str); 5] =
    [("&", "&amp;"), ("\"", "&quot;"), ("<", "&lt;"), (">", "&gt;"), ("\u{a0}", "&nbsp;")];
/// Stands for an origin that is a secret.
const MASKED_ORIGIN: &str = "https://masked.invalid";

/// An element whose content is no HTML, a comment, or a tag. What lies between these is text.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let rest_of_tag = r#"(?:[^>"]|"[^"]*")*>"#;
    pattern(&format!(
        r"(?s)(?<unseen><script[ >].*?</script>|<noscript[ >].*?</noscript>|<!--.*?-->)|<style[ >].*?</style>|<(?<tag>[^\s>]+){rest_of_tag}"
    ))
});
static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| pattern(r#" (?<name>[^\s="]+)="(?<value>[^"]*)""#));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

/// `url` with no secret in it, as an address that others can still be relative to. The app's own may be a secret.
pub(super) fn resolvable(url: &str, secrets: &Secrets) -> String {
    let url = mask_credentials(url);
    let masked = secrets.redact(&url);
    match url.match_indices('/').nth(2).map(|(path_start, _)| url.split_at(path_start)) {
        Some((origin, path)) if !masked.starts_with(origin) => format!("{MASKED_ORIGIN}{}", secrets.redact(path)),
        _ => masked,
    }
}

pub(super) fn page(page: &mut PageTrace, secrets: &Secrets) {
    for request in &mut page.requests {
        request.url = mask_credentials(&request.url);
    }
    for message in &mut page.messages {
        message.text = mask_credentials(&message.text);
    }
    for each in page.documents.iter_mut().flat_map(|document| &mut document.snapshots) {
        snapshot(each, secrets);
    }
}

fn snapshot(snapshot: &mut DocumentSnapshot, secrets: &Secrets) {
    snapshot.url = mask_credentials(&snapshot.url);
    snapshot.base = resolvable(&snapshot.base, secrets);
    let mut htmls: Vec<&mut String> = snapshot.html.iter_mut().collect();
    for change in &mut snapshot.changes {
        htmls.extend([&mut change.html, &mut change.shadow_html].into_iter().flatten());
        if let (Some(all), Some(place)) = (&mut change.attributes, change.path.last()) {
            attributes(&place.tag, all);
        }
    }
    html(htmls, secrets);
    spread_secrets(snapshot.states.iter_mut().filter_map(|state| state.value.as_mut()).collect(), secrets);
}

/// A text, and the markup that follows it.
struct Stretch {
    text: String,
    markup: String,
}

/// All HTML of one snapshot is taken together, since each box of a code may be a change of its own.
fn html(htmls: Vec<&mut String>, secrets: &Secrets) {
    let mut split: Vec<Vec<Stretch>> = htmls.iter().map(|written| stretches(written)).collect();
    spread_secrets(split.iter_mut().flatten().map(|stretch| &mut stretch.text).collect(), secrets);
    for (written, stretches) in htmls.into_iter().zip(split) {
        *written = stretches.into_iter().map(|Stretch { text, markup }| text + &markup).collect();
    }
}

fn stretches(written: &str) -> Vec<Stretch> {
    let mut all = Vec::new();
    let mut done = 0;
    for found in MARKUP.captures_iter(written) {
        let whole = found.get_match();
        all.push(Stretch { text: written[done..whole.start()].into(), markup: markup(&found) });
        done = whole.end();
    }
    all.push(Stretch { text: written[done..].into(), markup: String::new() });
    all
}

/// Scripts and comments are left out. They show nothing, and often hold tokens.
fn markup(found: &Captures<'_>) -> String {
    if found.name("unseen").is_some() {
        return String::new();
    }
    let written = found.get_match().as_str();
    let Some(tag) = found.name("tag").filter(|_| written.contains('=')) else { return written.into() };
    let mut all = Vec::new();
    for pair in ATTRIBUTE.captures_iter(written) {
        let attribute = Attribute { name: pair["name"].into(), value: unescaped(&pair["value"]) };
        all.push(attribute);
    }
    attributes(tag.as_str(), &mut all);
    let pairs: String =
        all.iter().map(|Attribute { name, value, .. }| format!(" {name}=\"{}\"", escaped(value))).collect();
    format!("<{}{pairs}>", tag.as_str())
}

fn unescaped(value: &str) -> String {
    if !value.contains('&') {
        return value.into();
    }
    ESCAPES.iter().rev().fold(value.into(), |value, (plain, escape)| value.replace(escape, plain))
}

fn escaped(value: &str) -> String {
    ESCAPES.iter().fold(value.into(), |value, (plain, escape)| value.replace(plain, escape))
}

fn attributes(tag: &str, all: &mut Vec<Attribute>) {
    let value_of = |wanted: &str| all.iter().find(|it| it.name == wanted).map(|it| it.value.to_lowercase());
    let is_field = tag == "input" && !KEEPS_VALUE.contains(&value_of("type").unwrap_or_default().as_str());
    let is_dropped = |name: &str| match name {
        "value" => is_field,
        "content" => tag == "meta",
        // The frame's own snapshots show this.
        "srcdoc" => true,
        _ => name.starts_with("on"),
    };
    all.retain(|attribute| !is_dropped(&attribute.name));
    for Attribute { name, value, .. } in all {
        if names_a_secret(name) && !value.is_empty() {
            *value = MASK.into();
        } else if value.contains(['=', ':']) && !matches!(name.as_str(), "class" | "style") {
            *value = mask_credentials(value);
        }
    }
}

/// Masks the `pieces` that together hold a secret, like the six boxes of a code, or that hold one with separators in
/// it, like `4111 1111`.
fn spread_secrets(mut pieces: Vec<&mut String>, secrets: &Secrets) {
    for at in secrets.spread_over(&pieces) {
        if !pieces[at].trim().is_empty() {
            *pieces[at] = MASK.into();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_page_hides_or_spreads_is_taken_out() {
        let secrets = Secrets::new(["hunter-22".to_owned()]);
        for (written, expected) in [
            (r#"<p>a</p><script nonce="n">let t = "<b>"</script><!-- b -->"#, "<p>a</p>"),
            (r#"<input type="hidden" name="_csrf" value="x1">"#, r#"<input type="hidden" name="_csrf">"#),
            (r#"<input value="Save" type="submit">"#, r#"<input value="Save" type="submit">"#),
            (r#"<meta name="csrf" content="x1">"#, r#"<meta name="csrf">"#),
            (r#"<a title="a > b" data-token="x1">a</a>"#, r#"<a title="a &gt; b" data-token="[secret]">a</a>"#),
            (r#"<a href="/a?b=1&amp;token=x12">a</a>"#, r#"<a href="/a?b=1&amp;token=[secret]">a</a>"#),
            ("<p>key <b>hun</b><b>ter</b> 22</p>", "<p>key <b>[secret]</b><b>[secret]</b>[secret]</p>"),
            ("<style>a > b { color: red }</style>", "<style>a > b { color: red }</style>"),
        ] {
            let mut written = written.to_owned();
            html(vec![&mut written], &secrets);
            assert_eq!(written, expected);
        }
        let mut boxes = ["hun", "ter", "22", "other"].map(str::to_owned);
        html(boxes.iter_mut().collect(), &secrets);
        assert_eq!(boxes, [MASK, MASK, MASK, "other"]);
    }
}
