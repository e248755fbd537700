//! HTTP requests as the computer would make them: it opens the connection, and resolves the name.

use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::Duration;

use teachreplay_engine::computer::Response;
use ureq::config::Config;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig, TlsProvider};
use ureq::unversioned::resolver::{ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, LazyBuffers, NativeTlsConnector, NextTimeout, Transport,
};
use ureq::{Agent, Error};

use crate::host::Host;

const MAX_BODY: u64 = 64 << 20;

pub(crate) fn get(
    host: Arc<dyn Host>,
    url: &str,
    headers: &[(String, String)],
    timeout: Duration,
) -> Result<Response, String> {
    let tls = TlsConfig::builder().provider(TlsProvider::NativeTls).root_certs(RootCerts::PlatformVerifier).build();
    let config =
        Config::builder().http_status_as_error(false).proxy(None).timeout_global(Some(timeout)).tls_config(tls);
    let agent =
        Agent::with_parts(config.build(), Through(host, timeout).chain(NativeTlsConnector::default()), Unresolved);
    let request = headers.iter().fold(agent.get(url), |request, (name, value)| request.header(name, value));
    let answer = request.call().and_then(|mut response| {
        let body = response.body_mut().with_config().limit(MAX_BODY).read_to_vec()?;
        Ok(Response { status: response.status().as_u16(), body })
    });
    answer.map_err(|error| error.to_string().trim_start_matches("io: ").into())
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

struct Through(Arc<dyn Host>, Duration);

impl std::fmt::Debug for Through {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Through")
    }
}

impl Connector for Through {
    type Out = Stream;

    fn connect(&self, details: &ConnectionDetails<'_>, _: Option<()>) -> Result<Option<Stream>, Error> {
        let port = details.uri.port_u16().unwrap_or(if details.needs_tls() { 443 } else { 80 });
        let socket = self.0.connect(details.uri.host().unwrap_or_default(), port, self.1)?;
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
        self.socket.set_write_timeout(timeout.not_zero().map(|time| *time))?;
        Ok(self.socket.write_all(&self.buffers.output()[..amount])?)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        self.socket.set_read_timeout(timeout.not_zero().map(|time| *time))?;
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
