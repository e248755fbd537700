//! Starting a browser on the computer, or finding the socket of one that runs.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use teachreplay_engine::Trouble;
use teachreplay_engine::computer::DEFAULT_VIEWPORT;

use crate::browser::launch::Launcher;
use crate::browser::transport::Medium;
use crate::host::Host;

const FLAGS: &[&str] = &[
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    "--use-mock-keychain",
    "--mute-audio",
    // Without these the browser calls out.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-domain-reliability",
    "--disable-breakpad",
    "--no-pings",
    // A tab that is not in front must behave like one that is.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--disable-hang-monitor",
    "--disable-popup-blocking",
    "--disable-prompt-on-repost",
    "--disable-smooth-scrolling",
    // The browser has a mouse even where the computer has none, so that pages show hover styles and desktop widgets.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    // Input is not held back until the first paint.
    "--allow-pre-commit-input",
    // Fewer processes and threads take less memory, and less time to talk to each other.
    "--enable-features=NetworkServiceInProcess2",
    "--no-unsandboxed-zygote",
    "--disable-dev-shm-usage",
    "--disable-features=RenderDocument,BackForwardCache,PaintHolding,Translate,OptimizationHints,MediaRouter,\
     AutofillServerCommunication,HttpsUpgrades,LocalNetworkAccessChecks,SpareRendererForSitePerProcess,\
     BackgroundResourceFetch",
];

fn flags(is_headed: bool) -> Vec<&'static str> {
    let unseen: &[&str] = if is_headed { &[] } else { &["--disable-gpu", "--in-process-gpu", "--hide-scrollbars"] };
    [FLAGS, unseen].concat()
}

/// What a WebDriver server is asked for, so that its browser is like one that we start.
pub(in crate::browser) fn capabilities(is_headed: bool) -> Value {
    let mut args = flags(is_headed);
    args.extend((!is_headed).then_some("--headless"));
    let options = json!({ "args": args, "prefs": { "plugins.always_open_pdf_externally": true } });
    json!({ "unhandledPromptBehavior": "ignore", "goog:chromeOptions": options })
}

pub(super) fn launch(launcher: &mut Launcher) -> Result<Medium, Trouble> {
    let mut flags = flags(launcher.options.headed);
    flags.extend(["--remote-debugging-pipe", "--no-startup-window"]);
    let (width, height) = DEFAULT_VIEWPORT;
    let size = format!("--window-size={width},{height}");
    if launcher.is_for_guest || launcher.options.has_port {
        flags.extend(["--remote-debugging-port=0", &size]);
    }
    Ok(Medium::Pipe(launcher.launch(include_str!("launch.sh"), &flags)?.stream))
}

/// The WebSocket of a running browser, from its `ws://` address or from the `http://` one that tells it.
pub(super) fn find_socket(host: Arc<dyn Host>, address: &str) -> Result<Medium, Trouble> {
    let address = if address.contains("://") { address.to_owned() } else { format!("http://{address}") };
    let mut url =
        url::Url::parse(&address).map_err(|error| Trouble::Lost(format!("the cdp address is no URL: {error}")))?;
    if url.scheme().starts_with("ws") {
        return Ok(Medium::WebSocket(address));
    }
    // A browser farm's token is in the query, which stays out of messages.
    let origin = url.origin().ascii_serialization();
    let unreachable = |why: String| Trouble::Lost(format!("no browser answers at {origin}: {why}"));
    url.set_path(&format!("{}/json/version", url.path().trim_end_matches('/')));
    // Chromium answers only to a Host that is an address or `localhost`.
    let mut response =
        crate::shell::get(host.clone(), url.as_str(), &[], Duration::from_secs(10)).map_err(unreachable)?;
    if response.status == 500 {
        let headers = [("Host".into(), "localhost".into())];
        response = crate::shell::get(host, url.as_str(), &headers, Duration::from_secs(10)).map_err(unreachable)?;
    }
    let version: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    let socket = version["webSocketDebuggerUrl"].as_str().and_then(|socket| url::Url::parse(socket).ok());
    let socket = socket
        .ok_or_else(|| unreachable(format!("/json/version gave status {} and no DevTools address", response.status)))?;
    // The browser names its socket as it knows itself, which behind a mapped port is not how we reach it.
    let authority = match (url.scheme(), url.socket_addrs(|| None).ok().and_then(|found| found.into_iter().min())) {
        ("http", Some(address)) if socket.host_str() != url.host_str() => {
            format!("ws://{address}")
        }
        _ => origin.replacen("http", "ws", 1),
    };
    let query = socket.query().or(url.query()).map(|query| format!("?{query}")).unwrap_or_default();
    Ok(Medium::WebSocket(format!("{authority}{}{query}", socket.path())))
}
