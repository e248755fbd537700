//! A port on this machine that leads to a port of another, for a browser here to reach the app there.

use std::io;
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::Weak;
use std::time::Duration;

use crate::host::Host;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Listens on the loopback, on the same port if that is free, until the host is dropped. Gives the port.
pub(crate) fn open(host: Weak<dyn Host>, name: String, port: u16) -> io::Result<u16> {
    let listener =
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).or_else(|_| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)))?;
    let local = listener.local_addr()?.port();
    std::thread::Builder::new().name("tunnel".into()).spawn(move || {
        for near in listener.incoming().flatten() {
            let Some(host) = host.upgrade() else { break };
            // A connection that cannot be carried is closed, which is how its client learns of it.
            host.connect(crate::host::name_to_dial(&name), port, CONNECT_TIMEOUT).and_then(|far| join(near, far)).ok();
        }
    })?;
    Ok(local)
}

fn join(near: TcpStream, far: std::os::unix::net::UnixStream) -> io::Result<()> {
    near.set_nodelay(true)?;
    let (near_too, far_too) = (near.try_clone()?, far.try_clone()?);
    std::thread::Builder::new().spawn(move || (io::copy(&mut &near, &mut &far), far.shutdown(Shutdown::Write)))?;
    std::thread::Builder::new()
        .spawn(move || (io::copy(&mut &far_too, &mut &near_too), near_too.shutdown(Shutdown::Write)))?;
    Ok(())
}
