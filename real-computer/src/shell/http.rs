//! HTTP requests as the computer would make them: it opens the connection, and resolves the name.

use std::io;
use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use teachreplay_engine::Trouble;
use teachreplay_engine::computer::{Reply, Request};
use ureq::config::Config;
use ureq::http::Uri;
use ureq::http::header::{AUTHORIZATION, CONTENT_ENCODING, CONTENT_TYPE, LOCATION, SET_COOKIE};
use ureq::tls::{RootCerts, TlsConfig, TlsProvider};
use ureq::unversioned::resolver::{ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, LazyBuffers, NativeTlsConnector, NextTimeout, Transport,
};
use ureq::{Agent, Error, http};

use crate::host::{Host, name_to_dial, unless_shut_down};

const MAX_BODY: u64 = 64 << 20;
const MAX_REDIRECTS: u32 = 10;
const BODY_METHODS: [&str; 3] = ["POST", "PUT", "PATCH"];

/// Asks for a URL, and follows redirects. The error says why nothing answered.
pub(crate) fn get(
    host: Arc<dyn Host>,
    url: &str,
    headers: &[(String, String)],
    timeout: Duration,
) -> Result<Reply, String> {
    let mut request = Request::new(url, timeout);
    request.headers = headers.to_vec();
    let response = send(host, &request, MAX_REDIRECTS)?;
    Ok(Reply::new(response.status().as_u16(), response.into_body()))
}

/// See [`teachreplay_engine::Machine::request`].
pub(crate) fn request(host: Arc<dyn Host>, request: &Request) -> Result<Result<Reply, String>, Trouble> {
    let (head, mut body) = match send(host, request, 0) {
        Ok(response) => response.into_parts(),
        Err(why) => return Ok(Err(why)),
    };
    let encodings = head.headers.get_all(CONTENT_ENCODING).iter().flat_map(|value| value.to_str());
    // They are listed in the order in which they were applied.
    for encoding in encodings.flat_map(|list| list.split(',')).rev() {
        body = decompress(body, encoding.trim()).map_err(|error| {
            Trouble::Failed(format!("cannot read the answer of {}, encoded as {encoding}: {error}", request.url))
        })?;
    }
    let header = |name| head.headers.get(name)?.to_str().ok();
    let content_type = header(CONTENT_TYPE).and_then(|value| value.parse::<mime::Mime>().ok());
    let mut reply = Reply::new(head.status.as_u16(), body);
    reply.charset = content_type.and_then(|content_type| Some(content_type.get_param(mime::CHARSET)?.to_string()));
    reply.location = header(LOCATION).map(str::to_owned);
    let set_cookies = head.headers.get_all(SET_COOKIE).iter();
    reply.set_cookies = set_cookies.map(|value| String::from_utf8_lossy(value.as_bytes()).into()).collect();
    Ok(Ok(reply))
}

fn send(host: Arc<dyn Host>, request: &Request, max_redirects: u32) -> Result<http::Response<Vec<u8>>, String> {
    let tls = TlsConfig::builder()
        .provider(TlsProvider::NativeTls)
        .root_certs(RootCerts::PlatformVerifier)
        .disable_verification(request.insecure_tls)
        .build();
    let config = Config::builder()
        .http_status_as_error(false)
        .max_redirects(max_redirects)
        .proxy(None)
        .timeout_global(Some(request.timeout))
        .tls_config(tls)
        .build();
    let connector = Through { host, timeout: request.timeout }.chain(NativeTlsConnector::default());
    let agent = Agent::with_parts(config, connector, Unresolved);
    let (url, login) = basic_login(&request.url);
    let mut call = http::Request::builder().method(request.method.as_str()).uri(url);
    let has_own_login = request.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("authorization"));
    if let Some(login) = login.filter(|_| !has_own_login) {
        call = call.header(AUTHORIZATION, login);
    }
    for (name, value) in &request.headers {
        call = call.header(name, value.as_bytes());
    }
    let answered = match &request.body {
        Some(body) => call.body(body.as_slice()).map(|call| agent.run(call)),
        // Some servers refuse these methods unless they are told that the body is empty.
        None if BODY_METHODS.contains(&request.method.as_str()) => call.body("").map(|call| agent.run(call)),
        None => call.body(()).map(|call| agent.run(call)),
    };
    let (head, mut body) = answered.map_err(|error| error.to_string())?.map_err(reason)?.into_parts();
    let body = body.with_config().limit(MAX_BODY).read_to_vec().map_err(reason)?;
    Ok(http::Response::from_parts(head, body))
}

/// An address without its `user:password`, and the `Authorization` header for that.
pub(crate) fn basic_login(address: &str) -> (String, Option<String>) {
    let has_login = |url: &url::Url| !url.username().is_empty() || url.password().is_some();
    let Some(mut url) = url::Url::parse(address).ok().filter(has_login) else { return (address.into(), None) };
    let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    url.set_password(None).and(url.set_username("")).ok();
    let login: Vec<u8> = percent_encoding::percent_decode_str(&login).collect();
    (url.into(), Some(format!("Basic {}", BASE64_STANDARD.encode(login))))
}

fn reason(error: Error) -> String {
    match error {
        Error::Io(error) => error.to_string(),
        other => other.to_string(),
    }
}

fn decompress(body: Vec<u8>, encoding: &str) -> io::Result<Vec<u8>> {
    if body.is_empty() {
        return Ok(body);
    }
    let packed = body.as_slice();
    match encoding.to_ascii_lowercase().as_str() {
        "" | "identity" => Ok(body),
        "gzip" | "x-gzip" => read_body(MultiGzDecoder::new(packed)),
        // Some servers leave out the zlib header, and browsers take both.
        "deflate" => read_body(ZlibDecoder::new(packed)).or_else(|_| read_body(DeflateDecoder::new(packed))),
        "br" => read_body(brotli_decompressor::Decompressor::new(packed, 4096)),
        _ => Err(io::Error::other("only gzip, deflate and br are read")),
    }
}

fn read_body(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut body = Vec::new();
    reader.take(MAX_BODY + 1).read_to_end(&mut body)?;
    if body.len() as u64 > MAX_BODY {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", MAX_BODY >> 20)));
    }
    Ok(body)
}

/// Leaves names to the computer.
#[derive(Debug)]
struct Unresolved;

impl Resolver for Unresolved {
    fn resolve(&self, _: &Uri, _: &Config, _: NextTimeout) -> Result<ResolvedSocketAddrs, Error> {
        let mut addresses = self.empty();
        addresses.push(SocketAddr::from((Ipv4Addr::LOCALHOST, 0)));
        Ok(addresses)
    }
}

/// Has the computer open the connection.
struct Through {
    host: Arc<dyn Host>,
    timeout: Duration,
}

impl std::fmt::Debug for Through {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Through")
    }
}

impl Connector for Through {
    type Out = Stream;

    fn connect(&self, details: &ConnectionDetails<'_>, _: Option<()>) -> Result<Option<Stream>, Error> {
        let port = details.uri.port_u16().unwrap_or(if details.needs_tls() { 443 } else { 80 });
        let socket = self.host.connect(name_to_dial(details.uri.host().unwrap_or_default()), port, self.timeout)?;
        Ok(Some(Stream { socket, buffers: LazyBuffers::new(64 << 10, 64 << 10) }))
    }
}

#[derive(Debug)]
struct Stream {
    socket: UnixStream,
    buffers: LazyBuffers,
}

impl Transport for Stream {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        unless_shut_down(self.socket.set_write_timeout(timeout.not_zero().map(|time| *time)))?;
        Ok(self.socket.write_all(&self.buffers.output()[..amount])?)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        unless_shut_down(self.socket.set_read_timeout(timeout.not_zero().map(|time| *time)))?;
        let amount = self.socket.read(self.buffers.input_append_buf()).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => Error::Timeout(timeout.reason),
            _ => error.into(),
        })?;
        self.buffers.input_appended(amount);
        Ok(amount > 0)
    }

    fn is_open(&mut self) -> bool {
        false
    }
}
