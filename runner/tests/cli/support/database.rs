//! Throwaway PostgreSQL and MariaDB servers on free loopback ports. Each has the database `shop`, the user `qa`, and a
//! certificate for `localhost`.

use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rustix::process::Signal;

use super::{Running, signal, wait_until};

pub const PASSWORD: &str = "canary/Pear#7";
const PASSWORD_IN_URL: &str = "canary%2FPear%237";
/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

pub struct DatabaseServer {
    /// The key of a truth check, and the scheme of a URL.
    pub kind: &'static str,
    /// A command that runs the SQL that is given after it.
    pub client: String,
    pub port: u16,
    server: Running,
    stop: Signal,
    folder: tempfile::TempDir,
}

impl DatabaseServer {
    pub fn postgres() -> Self {
        let versions = std::fs::read_dir("/usr/lib/postgresql").expect("PostgreSQL is installed; see tools/run setup");
        let bin = versions.flatten().map(|it| it.path().join("bin")).find(|bin| bin.join("initdb").exists()).unwrap();
        let (folder, port) = prepare();
        let home = folder.path();
        let init = "-D data -U qa -E UTF8 --locale C --auth trust --no-sync";
        succeed(&mut command(home, bin.join("initdb"), init));
        // SCRAM is slow in a debug build, so only connections without TLS use it.
        let access = "local all all trust\nhostssl all all all password\nhostnossl all all all scram-sha-256\n";
        std::fs::write(home.join("data/pg_hba.conf"), access).unwrap();
        let settings = format!(
            "-D data -F -h 127.0.0.1 -p {port} -k {} -c ssl=on -c ssl_cert_file=../cert.pem -c ssl_key_file=../key.pem \
             -c timezone=Asia/Tokyo -c datestyle=German",
            home.display()
        );
        let server = Running(command(home, bin.join("postgres"), &settings).stderr(Stdio::null()).spawn().unwrap());
        let client = format!("{}/psql -Xq -h {} -p {port} -U qa", bin.display(), home.display());
        wait_until("PostgreSQL is ready", || runs(&format!("{client} postgres -c"), "create database shop"));
        let client = format!("{client} shop -c");
        let server = Self { kind: "postgres", client, port, server, stop: Signal::QUIT, folder };
        server.execute(&format!("alter user qa password '{PASSWORD}'"));
        server
    }

    pub fn mariadb(with_tls: bool) -> Self {
        let (folder, port) = prepare();
        let home = folder.path();
        let common = format!(
            "--no-defaults --datadir={0}/data --tmpdir={0} --innodb-log-file-size=4M --innodb-flush-method=nosync",
            home.display()
        );
        let init = format!("{common} --skip-test-db --auth-root-authentication-method=normal");
        succeed(&mut command(home, "mariadb-install-db", &init));
        let mut settings = format!(
            "{common} --bind-address=127.0.0.1 --port={port} --socket={}/socket --skip-name-resolve \
             --character-set-server=utf8mb4 --default-time-zone=+09:00",
            home.display()
        );
        if with_tls {
            settings.push_str(&format!(" --ssl-cert={0}/cert.pem --ssl-key={0}/key.pem", home.display()));
        }
        let server = Running(command(home, "/usr/sbin/mariadbd", &settings).stderr(Stdio::null()).spawn().unwrap());
        let client =
            format!("mariadb --no-defaults --default-character-set=utf8mb4 -u root -S {}/socket", home.display());
        wait_until("MariaDB is ready", || runs(&format!("{client} -e"), "create database shop"));
        let server =
            Self { kind: "mysql", client: format!("{client} shop -e"), port, server, stop: Signal::KILL, folder };
        server.execute(&format!("grant all on *.* to qa identified by '{PASSWORD}'"));
        server
    }

    #[track_caller]
    pub fn execute(&self, sql: &str) {
        assert!(runs(&self.client, sql), "{sql}");
    }

    pub fn url(&self, host: &str) -> String {
        format!("{}://qa:{PASSWORD_IN_URL}@{host}:{}/shop", self.kind, self.port)
    }

    /// A PgBouncer that lends its connections to PostgreSQL for one transaction at a time, and the URL through it.
    pub fn behind_a_pooler(&self) -> (Running, String) {
        let (home, port) = (self.folder.path(), TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port());
        let settings = format!(
            "[databases]\nshop = host={} port={} user=qa\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n\
             unix_socket_dir =\nauth_type = any\npool_mode = transaction\n",
            home.display(),
            self.port
        );
        std::fs::write(home.join("pooler.ini"), settings).unwrap();
        let pooler = command(home, "/usr/sbin/pgbouncer", "pooler.ini").stderr(Stdio::null()).spawn();
        let pooler = Running(pooler.expect("PgBouncer is installed; see tools/run setup"));
        wait_until("PgBouncer listens", || std::net::TcpStream::connect(("127.0.0.1", port)).is_ok());
        (pooler, format!("postgres://qa@127.0.0.1:{port}/shop"))
    }

    pub fn certificate(&self) -> PathBuf {
        self.folder.path().join("cert.pem")
    }
}

impl Drop for DatabaseServer {
    fn drop(&mut self) {
        signal(self.server.0.id(), self.stop);
        self.server.0.wait().ok();
    }
}

/// A folder with a certificate in it, and a free port.
fn prepare() -> (tempfile::TempDir, u16) {
    let folder = tempfile::tempdir().unwrap();
    if rustix::process::geteuid().is_root() {
        chown(folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
    }
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem \
                   -subj /CN=localhost -addext subjectAltName=DNS:localhost";
    succeed(&mut command(folder.path(), "/usr/bin/openssl", request));
    std::fs::set_permissions(folder.path().join("key.pem"), PermissionsExt::from_mode(0o600)).unwrap();
    (folder, TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port())
}

fn command(folder: &Path, program: impl AsRef<Path>, arguments: &str) -> Command {
    let mut command = Command::new(program.as_ref());
    command.args(arguments.split_whitespace()).current_dir(folder).stdin(Stdio::null());
    command.env_clear().env("PATH", "/usr/bin:/bin:/usr/sbin");
    if rustix::process::geteuid().is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}

#[track_caller]
fn succeed(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}; see tools/run setup"));
    assert!(output.status.success(), "{command:?}: {output:?}");
}

fn runs(client: &str, sql: &str) -> bool {
    let output = Command::new("sh").args(["-c", &format!("{client} \"$0\""), sql]).output().unwrap();
    output.status.success()
}
