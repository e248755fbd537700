//! Starting Firefox, with a profile that is made for tests.

use std::io;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;

use serde_json::{Map, Value, json};
use teachreplay_engine::Trouble;
use teachreplay_engine::shell::quote;

use crate::browser::launch::{Launcher, START_TIMEOUT};
use crate::browser::transport::{Medium, Socket};

/// Each value is JSON. Firefox sets more of this kind itself when it is driven.
const PREFERENCES: &[(&str, &str)] = &[
    // One process that stays for all pages makes a new context several times quicker.
    ("fission.autostart", "false"),
    ("dom.ipc.processCount", "1"),
    ("dom.ipc.keepProcessesAlive.web", "1"),
    ("dom.ipc.processPrelaunch.enabled", "false"),
    ("browser.tabs.remote.useCrossOriginOpenerPolicy", "false"),
    ("browser.sessionhistory.max_total_viewers", "0"),
    ("browser.cache.disk.enable", "false"),
    ("browser.chrome.site_icons", "false"),
    ("places.history.enabled", "false"),
    ("browser.sessionstore.max_tabs_undo", "0"),
    ("browser.startup.page", "0"),
    ("browser.newtabpage.enabled", "false"),
    ("toolkit.cosmeticAnimations.enabled", "false"),
    // JSON shows as its text, and a picture that is downloaded opens no tab.
    ("devtools.jsonview.enabled", "false"),
    ("browser.download.viewableInternally.enabledTypes", r#""""#),
    // Without these the browser calls out.
    ("services.settings.server", r#""data:,#remote-settings-dummy/v1""#),
    ("app.normandy.enabled", "false"),
    ("app.update.disabledForTesting", "true"),
    ("browser.region.network.url", r#""""#),
    ("browser.safebrowsing.malware.enabled", "false"),
    ("browser.safebrowsing.phishing.enabled", "false"),
    ("browser.safebrowsing.downloads.enabled", "false"),
    ("browser.translations.enable", "false"),
    ("datareporting.policy.dataSubmissionEnabled", "false"),
    ("datareporting.healthreport.uploadEnabled", "false"),
    ("dom.push.connection.enabled", "false"),
    ("extensions.systemAddon.update.enabled", "false"),
    ("media.gmp-manager.updateEnabled", "false"),
    ("network.captive-portal-service.enabled", "false"),
    ("network.connectivity-service.enabled", "false"),
    // A tab that is not in front must behave like one that is.
    ("dom.min_background_timeout_value", "0"),
    ("dom.min_background_timeout_value_without_budget_throttling", "0"),
    ("dom.timeout.enable_budget_timer_throttling", "false"),
    ("layout.throttled_frame_rate", "60"),
    // The browser has a mouse even where the computer has none: a fine pointer (2) that hovers (4).
    ("ui.primaryPointerCapabilities", "6"),
    ("ui.allPointerCapabilities", "6"),
    ("ui.useOverlayScrollbars", "1"),
    ("general.smoothScroll", "false"),
    ("middlemouse.paste", "false"),
    // The browser itself asks, offers and holds back nothing.
    ("browser.link.open_newwindow.restriction", "0"),
    ("browser.download.alwaysOpenPanel", "false"),
    ("browser.download.always_ask_before_handling_new_types", "false"),
    ("browser.formfill.enable", "false"),
    ("dom.allow_scripts_to_close_windows", "false"),
    ("dom.confirm_repost.testing.always_accept", "true"),
    ("dom.disable_open_during_load", "false"),
    ("dom.security.https_first", "false"),
    ("dom.successive_dialog_time_limit", "0"),
    ("layout.spellcheckDefault", "0"),
    ("network.cookie.cookieBehavior", "0"),
    ("pdfjs.disabled", "true"),
    ("signon.rememberSignons", "false"),
    // Firefox would send a request again whose connection broke, even one that writes.
    ("network.http.request.max-attempts", "1"),
];

/// Which dialogs the browser leaves to us.
pub(super) fn prompts() -> Value {
    json!({ "default": "ignore", "beforeUnload": "ignore", "file": "dismiss" })
}

/// What a WebDriver server is asked for, so that its browser is like one that we start.
pub(in crate::browser) fn capabilities(is_headed: bool) -> Value {
    let typed = |(name, value): &(&str, &str)| (name.to_string(), serde_json::from_str(value).unwrap_or_default());
    let prefs: Map<String, Value> = PREFERENCES.iter().map(typed).collect();
    let args: &[&str] = if is_headed { &[] } else { &["-headless"] };
    let options = json!({ "args": args, "prefs": prefs });
    json!({ "webSocketUrl": true, "unhandledPromptBehavior": prompts(), "moz:firefoxOptions": options })
}

/// Firefox runs until this is dropped.
pub(super) struct Process(UnixStream);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.shutdown(Shutdown::Both).ok();
    }
}

pub(super) fn launch(launcher: &mut Launcher) -> Result<(Process, Medium), Trouble> {
    let lines: Vec<String> =
        PREFERENCES.iter().map(|(name, value)| format!("user_pref(\"{name}\", {value});")).collect();
    let script = format!("tr_preferences={}\n{}", quote(&lines.join("\n")), include_str!("launch.sh"));
    let mut shell = launcher.launch(&script, &["--no-remote", "--remote-debugging-port", "0", "about:blank"])?;
    let process = Process(shell.stream.try_clone().map_err(|error| Trouble::Lost(error.to_string()))?);
    let host = launcher.host.clone();
    let cancel = launcher.options.cancel.clone();
    let connect = move || {
        let reply = shell.reply(host.as_ref(), &cancel, START_TIMEOUT, &mut io::sink());
        let address = reply.map_err(|no_reply| Trouble::from(no_reply).to_string())?;
        let url = url::Url::parse(&address).map_err(|_| "it ended")?;
        let stream = host.connect(url.host_str().unwrap_or_default(), url.port().unwrap_or_default(), START_TIMEOUT);
        Ok(Socket { stream: stream.map_err(|error| error.to_string())?, url: format!("{address}/session") })
    };
    Ok((process, Medium::Awaited(Box::new(connect))))
}
