//! The `[browser]` table.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use teachreplay_engine::computer::{BrowserSettings, Device, Geolocation, Viewport, is_header};
use teachreplay_engine::source::{Declared, Entries, Node, Shape, TemplateOrEnv, Value, Written};
use teachreplay_engine::{Diagnostic, Template, Values, declare};

use teachreplay_real_computer::BrowserName;

use super::setting::require_only_vars;
use super::{Loader, credentials};

declare! {
    #[table(name = "Browser", what = "[browser]")]
    pub(super) struct BrowserKeys {
        /// "chromium", the default, or "firefox". `--browser` replaces it.
        pub name: Option<NamedBrowser>,
        /// Width and height. Default: `[1280, 720]`.
        viewport: Option<Viewport>,
        /// As in "de-DE".
        locale: Option<String>,
        /// As in "Europe/Berlin".
        timezone: Option<String>,
        /// The local time at which the pages' clock starts, as in "2031-03-04T13:59:00". It runs.
        clock: Option<Clock>,
        /// What it passes for: its viewport, touch, a coarse pointer and a mobile user agent.
        device: Option<Device>,
        /// Latitude and longitude, which pages may ask for.
        geolocation: Option<Geolocation>,
        /// Sent with every request to the app, and with no other.
        headers: Entries<Written<TemplateOrEnv>>,
        /// The user and password for HTTP basic authentication; also "user:password", or a list of the two.
        basic_auth: Option<BasicAuth>,
        /// Ignores certificate errors.
        insecure_tls: bool,
        /// The attribute that a target's `test_id` means, in place of `data-testid`, `data-test` and `data-cy`.
        pub test_id: Option<String> = attribute_name,
    }
}

declare! {
    #[table(name = "CaseBrowser", what = "a case's `browser`")]
    #[derive(Clone, Debug, Default)]
    pub(crate) struct CaseBrowser {
        /// In place of the suite's.
        viewport: Option<Viewport>,
        /// Likewise.
        locale: Option<String>,
        /// Likewise.
        timezone: Option<String>,
        /// Likewise.
        clock: Option<Clock>,
        /// Likewise. Its viewport takes the place of the suite's too.
        device: Option<Device>,
        /// Likewise.
        geolocation: Option<Geolocation>,
    }
}

impl CaseBrowser {
    /// Puts its own on top of the settings of its suite. The viewport `of_skill` serves where neither gives a size.
    pub fn apply_to(&self, settings: &mut BrowserSettings, of_skill: Option<Viewport>) {
        let of_suite = settings.viewport.filter(|_| self.device.is_none());
        settings.device = self.device.or(settings.device);
        let of_skill = of_skill.filter(|_| settings.device.is_none());
        settings.viewport = self.viewport.map(|it| it.0).or(of_suite).or(of_skill.map(|it| it.0));
        settings.locale = self.locale.clone().or(settings.locale.take());
        settings.timezone = self.timezone.clone().or(settings.timezone.take());
        settings.clock = self.clock.map(|it| it.0).or(settings.clock);
        settings.geolocation = self.geolocation.or(settings.geolocation);
    }

    /// The date that its pages have, given the settings of its suite.
    pub fn today(&self, suite: &BrowserSettings) -> Date {
        if let Some(clock) = self.clock.map(|it| it.0).or(suite.clock) {
            return clock.date();
        }
        // The browser refuses a zone that there is not.
        let zone = self.timezone.as_ref().or(suite.timezone.as_ref()).and_then(|name| TimeZone::get(name).ok());
        zone.unwrap_or_else(TimeZone::system).to_datetime(Timestamp::now()).date()
    }
}

#[derive(Clone, Copy, Debug)]
struct Clock(DateTime);

impl Value for Clock {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let text = node.scalar()?;
        let has_offset = text.parse::<Timestamp>().is_ok();
        match text.parse::<DateTime>() {
            Ok(local) if !has_offset && local.year() >= 1000 => Ok(Self(local)),
            _ => Err(node
                .error("a clock is a local date and time, with no offset")
                .help("write it like clock = \"2031-03-04T13:59:00\", and give the zone as `timezone`")),
        }
    }

    fn shape() -> Shape {
        Shape::Scalar
    }
}

#[derive(Clone, Copy)]
pub(super) struct NamedBrowser(pub BrowserName);

impl Value for NamedBrowser {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        browser_named(node.string()?).map(Self).map_err(|error| error.at(node.span()))
    }

    fn shape() -> Shape {
        Shape::Text
    }
}

/// The browser that a suite or `--browser` means by a word.
pub(crate) fn browser_named(word: &str) -> Result<BrowserName, Diagnostic> {
    let found = BrowserName::ALL.into_iter().find(|browser| browser.key().eq_ignore_ascii_case(word.trim()));
    let unknown = || Diagnostic::new(format!("there is no browser `{word}`"));
    found.ok_or_else(|| unknown().suggest(word, BrowserName::ALL.map(BrowserName::key)))
}

fn attribute_name(node: &Node) -> Result<String, Diagnostic> {
    let name = node.string()?;
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if is_plain && name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return Ok(name.into());
    }
    Err(node.error("this is not the name of an attribute").help("write it like test_id = \"data-qa\""))
}

declare! {
    struct BasicAuthKeys {
        /// Who logs in.
        username: Option<TemplateOrEnv>,
        /// Another name for `username`.
        user: Option<TemplateOrEnv>,
        /// It is a secret.
        password: TemplateOrEnv,
    }
}

enum BasicAuth {
    Apart {
        user: TemplateOrEnv,
        password: TemplateOrEnv,
    },
    /// As in `user:password`.
    Joined(Template),
}

impl Value for BasicAuth {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        if node.is_table() {
            let table = node.table("basic_auth", BasicAuthKeys::KEYS)?;
            table.one_of("user", &["username", "user"])?;
            let keys = BasicAuthKeys::from_table(table)?;
            let user = keys.username.or(keys.user).ok_or_else(|| table.missing("username"))?;
            return Ok(Self::Apart { user, password: keys.password });
        }
        match node.one_or_many() {
            [user, password] => {
                Ok(Self::Apart { user: TemplateOrEnv::read(user)?, password: TemplateOrEnv::read(password)? })
            }
            [both] if both.string().is_ok_and(|text| text.contains(':')) => both.template().map(Self::Joined),
            _ => Err(Diagnostic::new("`basic_auth` is a user and a password")
                .help("write it like basic_auth = { username = \"qa\", password = { env = \"APP_PASSWORD\" } }")
                .at(node.key_span())),
        }
    }

    fn shape() -> Shape {
        let table = Shape::Table { name: "BasicAuth", keys: BasicAuthKeys::keys };
        Shape::Either(vec![table, Shape::Text, Vec::<TemplateOrEnv>::shape()])
    }
}

impl Loader<'_> {
    pub(super) fn browser(
        &self,
        keys: Option<BrowserKeys>,
        vars: &Values,
        secrets: &mut Vec<String>,
    ) -> Result<BrowserSettings, Diagnostic> {
        let Some(keys) = keys else { return Ok(BrowserSettings::default()) };
        let mut headers = Vec::new();
        for (name, setting) in keys.headers.into_pairs() {
            let value = self.setting(&setting, vars, secrets)?;
            if !is_header(&name, &value) {
                let error = setting.span.error("this cannot be sent as a header");
                return Err(error.help("use a plain name, and a value on one line"));
            }
            secrets.extend(credentials::in_header(&name, &value));
            headers.push((name, value));
        }
        let basic_auth = match keys.basic_auth {
            Some(BasicAuth::Apart { user, password }) => {
                Some((self.setting(&user, vars, secrets)?, self.setting(&password, vars, secrets)?))
            }
            Some(BasicAuth::Joined(both)) => {
                require_only_vars(&both, vars)?;
                both.render(vars).split_once(':').map(|(user, password)| (user.into(), password.into()))
            }
            None => None,
        };
        if let Some((_user, password)) = &basic_auth {
            secrets.push(password.clone());
        }
        Ok(BrowserSettings {
            is_cut_off: false,
            viewport: keys.viewport.map(|viewport| viewport.0),
            clock: keys.clock.map(|clock| clock.0),
            device: keys.device,
            geolocation: keys.geolocation,
            locale: keys.locale,
            timezone: keys.timezone,
            headers,
            basic_auth,
            insecure_tls: keys.insecure_tls,
            app_url: None,
            is_fenced: false,
        })
    }
}
