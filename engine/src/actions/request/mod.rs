//! `request`: an HTTP request from the machine. It has worked if it is answered with the expected status.

use encoding_rs::{Encoding, UTF_8};
use url::form_urlencoded;

use super::Behaviour;
use crate::computer::{self, Output, Reply};
use crate::json::{JsonTemplate, json_at};
use crate::replay::{Cause, Proof, Reason, Replay, Stop, resolve_url};
use crate::secrets::{mask_credentials, names_a_secret};
use crate::source::{Diagnostic, Entries, Node, OneOrMany, Table, TemplateOrEnv};
use crate::terms::{RequestLine, value_name};
use crate::{Template, Trouble, Values, declare};

const BODIES: [&str; 3] = ["json", "form", "body"];

declare! {
    /// Sends a request.
    #[derive(Clone, Debug)]
    pub struct Request {
        /// Sends this from the computer, as in "POST /api/items". A redirect is an answer, and is not followed.
        pub line as "request": RequestLine,
        /// Its headers.
        pub headers: Entries<TemplateOrEnv>,
        /// Its body, as JSON: a table, a list, or a JSON text.
        pub json: Option<JsonTemplate>,
        /// Its body, as the fields of a form. A list repeats a field.
        pub form: Option<Entries<OneOrMany<TemplateOrEnv>>>,
        /// Its body, as it is.
        pub body: Option<TemplateOrEnv>,
        /// Sends the current session's cookies, and gives that session those of the answer.
        pub cookies: bool,
        /// The status that it must be answered with, or several; any from 200 to 299 unless given.
        pub status: Option<OneOrMany<u16>> = statuses,
        /// The name by which later steps and truth refer to the answer's body.
        pub into: Option<String> = value_name,
        /// For `into`: keeps the value out of all output. Default: true under a name such as `token`.
        pub secret: Option<bool>,
        /// For `into`: a JSON Pointer, such as "/items/0/id", to the one value of the answer that is kept.
        pub pick: Option<Template> = pointer,
    }
}

fn statuses(node: &Node) -> Result<OneOrMany<u16>, Diagnostic> {
    let statuses: Vec<u16> = node.one_or_many().iter().map(|item| item.number(0)).collect::<Result<_, _>>()?;
    if statuses.is_empty() || statuses.iter().any(|status| !(200..600).contains(status)) {
        return Err(node.error("a status is a number from 200 to 599").help("write it like status = 201"));
    }
    Ok(OneOrMany(statuses))
}

fn pointer(node: &Node) -> Result<Template, Diagnostic> {
    if !node.string()?.starts_with('/') {
        return Err(node.error("a JSON Pointer begins with `/`").help("write it like pick = \"/items/0/id\""));
    }
    node.template()
}

impl Behaviour for Request {
    fn check_keys(&self, table: Table<'_>) -> Result<(), Diagnostic> {
        if let Some(body) = BODIES.into_iter().find(|key| table.get(key).is_some()) {
            table.only(&BODIES, &[body], body)?;
        }
        if let Some(pick) = self.pick.as_ref().filter(|_| self.into.is_none()) {
            return Err(pick.error("what is picked needs a name").help("add into = \"…\""));
        }
        for header in &self.headers.0 {
            if !computer::is_header(&header.key, "") {
                return Err(header.key.span.error("this cannot be the name of a header"));
            }
            if self.cookies && header.key.eq_ignore_ascii_case("cookie") {
                return Err(header.key.span.error("`cookies = true` gives this header").help("keep one of them"));
            }
        }
        Ok(())
    }

    fn subject(&self, values: &Values) -> String {
        format!("{} {}", self.line.method, self.line.url.render_url(values))
    }

    fn stores(&self) -> Option<&str> {
        self.into.as_deref()
    }

    fn declared_secret(&self) -> Option<bool> {
        self.secret
    }

    fn uses_page(&self) -> bool {
        self.cookies
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let subject = self.subject(&replay.values);
        let request = self.build(replay).map_err(|why| Trouble::Failed(format!("cannot send `{subject}`: {why}")))?;
        replay.let_page_finish()?;
        let failed = |why: String| Cause::CommandFailed.because(format!("`{subject}` {why}"));
        let reply = match self.send(replay, request)? {
            Ok(reply) => reply,
            Err(why) => {
                replay.reason = Some(Reason::NoAnswer);
                return Err(failed(format!("got no answer: {why}")));
            }
        };
        let body = text_of(&reply);
        match self.check_status(&reply).and_then(|()| self.value_in(&body, &replay.values)) {
            Ok(value) => {
                if let Some(name) = &self.into {
                    replay.values.insert(name.clone(), value);
                }
                Ok(Proof::Checked)
            }
            Err(why) => {
                // Only a failure shows the body: a good answer may well hold a token.
                let shown = Output { stdout: mask_credentials(&body).into(), ..Output::default() }.tail();
                replay.record().output = Some(shown).filter(|shown| !shown.is_empty());
                Err(failed(why))
            }
        }
    }
}

struct Body {
    content_type: &'static str,
    text: String,
}

impl Request {
    /// Its `json` or its `body`, if it has one.
    pub(crate) fn body_templates(&self) -> Vec<Template> {
        let mut templates = Vec::new();
        templates.extend(self.json.as_ref().map(|JsonTemplate(text)| text.clone()));
        templates.extend(self.body.as_ref().map(|TemplateOrEnv(text)| text.clone()));
        templates
    }

    /// The values of those fields of its `form` whose names tell of a secret.
    pub(crate) fn secret_fields(&self) -> Vec<Template> {
        let fields = self.form.iter().flat_map(|Entries(fields)| fields).filter(|field| names_a_secret(&field.key));
        fields.flat_map(|field| field.value.iter()).map(|TemplateOrEnv(value)| value.clone()).collect()
    }

    /// The request without its cookies. The error says why it cannot be sent.
    fn build(&self, replay: &Replay<'_, '_>) -> Result<computer::Request, String> {
        let values = &replay.values;
        if self.line.is_misled_by(values) {
            return Err(format!("a value in {} is blank, `.` or `..`, and leads to another path", self.line.url));
        }
        let url = resolve_url(replay.plan.app_url_on_machine, &self.line.url.render_url(values))?;
        if !url.starts_with("http") {
            return Err("its address must begin with http:// or https://".into());
        }
        let mut request = computer::Request::new(url, replay.current.timeout);
        request.method.clone_from(&self.line.method);
        for header in &self.headers.0 {
            let value = header.value.0.render(values);
            if value.contains(|c: char| c.is_control() && c != '\t') {
                return Err(format!("the header {} holds a line break or a control character", header.key.value));
            }
            request.headers.push((header.key.value.clone(), value));
        }
        if let Some(body) = self.body(values) {
            request.add_missing_header("Content-Type", body.content_type);
            request.body = Some(body.text.into());
        }
        if let Some(browser) = replay.plan.browser {
            request.add_app_credentials(replay.plan.app_url_on_machine, browser);
        }
        Ok(request)
    }

    fn body(&self, values: &Values) -> Option<Body> {
        if let Some(json) = &self.json {
            return Some(Body { content_type: "application/json", text: json.render(values) });
        }
        if let Some(Entries(fields)) = &self.form {
            let mut form = form_urlencoded::Serializer::new(String::new());
            for field in fields {
                for TemplateOrEnv(value) in field.value.iter() {
                    form.append_pair(&field.key, &value.render(values));
                }
            }
            return Some(Body { content_type: "application/x-www-form-urlencoded", text: form.finish() });
        }
        let TemplateOrEnv(body) = self.body.as_ref()?;
        Some(Body { content_type: "text/plain; charset=utf-8", text: body.render(values) })
    }

    /// The inner error says why nothing answered.
    fn send(
        &self,
        replay: &mut Replay<'_, '_>,
        mut request: computer::Request,
    ) -> Result<Result<Reply, String>, Trouble> {
        if !self.cookies {
            return replay.computer.machine.request(&request);
        }
        // The browser may know the app by another address than the machine does.
        let address = self.line.url.render_url(&replay.values);
        let url_in_browser = resolve_url(replay.plan.app_url, &address).map_err(Trouble::Failed)?;
        let cookies = replay.computer.page.sessions()?.cookies(&url_in_browser)?;
        if !cookies.is_empty() {
            request.headers.push(("Cookie".into(), cookies.join("; ")));
        }
        let answered = replay.computer.machine.request(&request)?;
        if let Ok(reply) = &answered {
            replay.computer.page.sessions()?.set_cookies(&url_in_browser, &reply.set_cookies)?;
        }
        Ok(answered)
    }

    fn check_status(&self, reply: &Reply) -> Result<(), String> {
        let expected = match &self.status {
            Some(statuses) if statuses.contains(&reply.status) => return Ok(()),
            Some(statuses) => statuses.iter().map(u16::to_string).collect::<Vec<_>>().join(" or "),
            None if (200..300).contains(&reply.status) => return Ok(()),
            None => "2xx".into(),
        };
        let redirect = reply.location.as_ref().map(|to| format!(" (a redirect to {to})")).unwrap_or_default();
        Err(format!("was answered with status {}{redirect}, not {expected}", reply.status))
    }

    /// What `into` gets of a body.
    fn value_in(&self, body: &str, values: &Values) -> Result<String, String> {
        let Some(pointer) = &self.pick else { return Ok(body.trim_end_matches(['\n', '\r']).into()) };
        let root = serde_json::from_str(body).map_err(|error| format!("was not answered with JSON: {error}"))?;
        let at = pointer.render(values);
        let picked = json_at(root, pointer, values).ok_or_else(|| format!("was answered with nothing at {at}"))?;
        if picked == "null" {
            return Err(format!("was answered with null at {at}"));
        }
        Ok(picked)
    }
}

fn text_of(reply: &Reply) -> String {
    let encoding = reply.charset.as_ref().and_then(|charset| Encoding::for_label(charset.as_bytes()));
    let (text, _, _) = encoding.unwrap_or(UTF_8).decode(&reply.body);
    text.into_owned()
}
