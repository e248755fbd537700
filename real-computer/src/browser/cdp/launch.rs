//! Starting a browser on the computer, or finding the socket of one that runs.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::Trouble;
use teachreplay_engine::shell::quote;

use super::wire::Medium;
use crate::Options;
use crate::host::{Host, Shell};
use crate::shell::Home;

const START_TIMEOUT: Duration = Duration::from_secs(45);

const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    "--no-first-run",
    "--no-default-browser-check",
    "--no-startup-window",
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
    // Fewer processes take less memory, and less time to talk to each other.
    "--enable-features=NetworkServiceInProcess2",
    "--disable-dev-shm-usage",
    "--disable-features=RenderDocument,BackForwardCache,PaintHolding,Translate,OptimizationHints,MediaRouter,\
     AutofillServerCommunication,HttpsUpgrades,LocalNetworkAccessChecks,SpareRendererForSitePerProcess",
];

pub(super) fn launch(host: &dyn Host, home: &Home, options: &Options) -> Result<Medium, Trouble> {
    let mut shell = Shell::start(host)?;
    let profile = format!("{}/profile-{}", home.root, shell.token);
    let profile_flag = format!("--user-data-dir={profile}");
    let mut flags = FLAGS.to_vec();
    if !options.headed {
        flags.extend(["--disable-gpu", "--in-process-gpu"]);
    }
    flags.push(&profile_flag);
    let arguments: Vec<String> = flags.into_iter().map(quote).collect();
    let settings = format!(
        "tr_token={} tr_home={} tr_mark={} tr_profile={} tr_browser={} tr_headed={}\nset -- {}\n",
        shell.token,
        quote(&home.root),
        home.token,
        quote(&profile),
        quote(options.browser.as_deref().unwrap_or_default()),
        match (options.headed, options.attended) {
            (false, _) => "",
            (true, false) => "anywhere",
            (true, true) => "on-screen",
        },
        arguments.join(" "),
    );
    shell.send(host, settings + include_str!("launch.sh"))?;
    let reply = shell.reply(host, &options.cancel, START_TIMEOUT, &mut io::sink())?;
    let package = if options.headed { "chromium" } else { "chromium-headless-shell" };
    let install = format!("install one (on Debian: apt-get install {package}), or name it in TEACHREPLAY_BROWSER");
    Err(Trouble::Lost(match reply.trim().split_once(' ').unwrap_or((reply.trim(), "")) {
        ("started", _) => return Ok(Medium::Pipe(shell.stream)),
        ("missing", "") => format!("no browser was found on the computer\n{install}"),
        ("missing", named) => format!("no browser was found at {named}\n{install}"),
        _ if options.attended => "the computer has no display to show a browser on\nattach to a browser that you can see, with --computer cdp:URL".into(),
        _ => "the computer has no display, and no Xvfb to make one (on Debian: apt-get install xvfb)".into(),
    }))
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
    let version: serde_json::Value = serde_json::from_slice(&response.body).unwrap_or_default();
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
