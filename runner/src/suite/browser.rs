//! The `[browser]` table.

use teachreplay_engine::computer::BrowserSettings;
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

struct Viewport {
    width: u16,
    height: u16,
}

impl Value for Viewport {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let [width, height] = node.list()? else {
            return Err(node.error("a viewport is a width and a height").help("write it like viewport = [1280, 720]"));
        };
        Ok(Self { width: width.number(1)?, height: height.number(1)? })
    }

    fn shape() -> Shape {
        Vec::<u16>::shape()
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

fn can_be_sent(name: &str, value: &str) -> bool {
    let is_plain_name = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    is_plain_name && !value.contains(['\r', '\n', '\0'])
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
            if !can_be_sent(&name, &value) {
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
            viewport: keys.viewport.map(|Viewport { width, height }| (width.into(), height.into())),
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
