//! A port on this machine that leads to a port of a computer: for a browser here to reach the app there, and for a
//! program here to reach a browser.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Weak};
use std::time::Duration;

use teachreplay_engine::Cancel;

use crate::host::Host;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Called ahead of all that a client sends, which waits until it returns.
pub(crate) type Gate = Arc<dyn Fn() + Send + Sync>;

/// It listens on the loopback until it is dropped.
pub(crate) struct Tunnel {
    pub port: u16,
    closed: Cancel,
}

impl Tunnel {
    /// Its own port is the same as the one that it leads to, if that is free here.
    pub fn open(host: Weak<dyn Host>, name: String, port: u16, gate: Option<Gate>) -> io::Result<Self> {
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, port)).or_else(|_| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)))?;
        let tunnel = Self { port: listener.local_addr()?.port(), closed: Cancel::default() };
        let closed = tunnel.closed.clone();
        std::thread::Builder::new().name("tunnel".into()).spawn(move || {
            for near in listener.incoming().flatten() {
                let Some(host) = host.upgrade().filter(|_| !closed.is_cancelled()) else { break };
                // A connection that cannot be carried is closed, which is how its client learns of it.
                let far = host.connect(crate::host::name_to_dial(&name), port, CONNECT_TIMEOUT);
                far.and_then(|far| join(near, far, gate.clone())).ok();
            }
        })?;
        Ok(tunnel)
    }
}

impl Drop for Tunnel {
    /// One more connection wakes its thread, which then ends.
    fn drop(&mut self) {
        self.closed.cancel();
        TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).ok();
    }
}

fn carry(mut near: &TcpStream, mut far: &UnixStream, gate: Option<Gate>) -> io::Result<()> {
    let mut chunk = vec![0; 64 << 10];
    while let count @ 1.. = near.read(&mut chunk)? {
        if let Some(gate) = &gate {
            gate();
        }
        far.write_all(&chunk[..count])?;
    }
    Ok(())
}

fn join(near: TcpStream, far: UnixStream, gate: Option<Gate>) -> io::Result<()> {
    near.set_nodelay(true)?;
    let (near_too, far_too) = (near.try_clone()?, far.try_clone()?);
    std::thread::Builder::new().spawn(move || (carry(&near, &far, gate), far.shutdown(Shutdown::Write)))?;
    std::thread::Builder::new()
        .spawn(move || (io::copy(&mut &far_too, &mut &near_too), near_too.shutdown(Shutdown::Write)))?;
    Ok(())
}
