//! An OPTLS echo server and its client. This is an example, not an audited protocol.

use std::error::Error;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use foreshore::optls::{Client, Ephemeral, raw_key_server};
use foreshore::{PublicKey, Set, SetVisitor, StaticSecret};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use zeroize::Zeroizing;

const USAGE: &str = "\
usage: optls keygen SECRET_FILE PUBLIC_FILE
       optls server SECRET_FILE
       optls client PUBLIC_FILE

  --set NAME   the parameter set (dctidh2048p194)
  --port N     the port on 127.0.0.1 (4433); with 0, the server picks one
  --cached     keep one ephemeral key for all handshakes
  --count N    stop after N connections (client: 1; server: never)";

const PATIENCE: Option<Duration> = Some(Duration::from_secs(120));
const MAX_FILE_BYTES: usize = 1 << 20;
const MAX_LINE_BYTES: u64 = 4096;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

enum Action {
    Keygen { secret: PathBuf, public: PathBuf },
    Server { secret: PathBuf },
    Client { public: PathBuf },
}

struct Job {
    action: Action,
    port: u16,
    ephemeral: Ephemeral,
    count: Option<usize>,
}

impl SetVisitor for Job {
    type Output = Result;

    fn visit<S: Set>(self) -> Result {
        match &self.action {
            Action::Keygen { secret, public } => {
                let key = StaticSecret::<S>::random()?;
                create(secret, &key.to_pem()?)?;
                create(public, &PublicKey::from(&key).to_pem()?)
            }
            Action::Server { secret } => {
                let key = StaticSecret::<S>::from_pem(read(secret)?)?;
                // Listen first, so that clients can queue while the public keys are computed.
                let listener = TcpListener::bind(("127.0.0.1", self.port))?;
                self.serve(listener, raw_key_server(&key, self.ephemeral)?.into())
            }
            Action::Client { public } => {
                let key = PublicKey::<S>::from_pem(read(public)?)?;
                self.call(&Client::pinned(&key, self.ephemeral)?)
            }
        }
    }
}

impl Job {
    fn serve(&self, listener: TcpListener, config: Arc<ServerConfig>) -> Result {
        println!("listening on {}", listener.local_addr()?);
        for socket in listener.incoming().take(self.count.unwrap_or(usize::MAX)) {
            if let Err(error) = echo(socket?, config.clone()) {
                eprintln!("connection failed: {error}");
            }
        }
        Ok(())
    }

    fn call(&self, client: &Client) -> Result {
        for _ in 0..self.count.unwrap_or(1) {
            let started = Instant::now();
            let socket = prepare(TcpStream::connect(("127.0.0.1", self.port))?)?;
            let mut stream = StreamOwned::new(client.connect("localhost".try_into()?)?, socket);
            stream.conn.complete_io(&mut stream.sock)?;
            let elapsed = started.elapsed().as_secs_f64();
            stream.write_all(b"hello\n")?;
            println!("handshake in {elapsed:.3} s, echo: {}", read_line(stream)?.trim_end());
        }
        Ok(())
    }
}

fn echo(socket: TcpStream, config: Arc<ServerConfig>) -> Result {
    let mut stream = StreamOwned::new(ServerConnection::new(config)?, prepare(socket)?);
    let line = read_line(&mut stream)?;
    stream.write_all(line.as_bytes())?;
    stream.conn.send_close_notify();
    Ok(stream.flush()?)
}

fn prepare(socket: TcpStream) -> Result<TcpStream> {
    socket.set_nodelay(true)?;
    socket.set_read_timeout(PATIENCE)?;
    Ok(socket)
}

fn read_line(stream: impl Read) -> Result<String> {
    let mut line = String::new();
    BufReader::new(stream.take(MAX_LINE_BYTES)).read_line(&mut line)?;
    Ok(line)
}

/// Stops one byte past the limit of a key file, which the crate then refuses.
fn read(path: &Path) -> Result<Zeroizing<Vec<u8>>> {
    let mut data = Zeroizing::new(Vec::with_capacity(MAX_FILE_BYTES + 1));
    let read = File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut data));
    read.map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(data)
}

/// Never replaces a file, and lets only its owner read it.
fn create(path: &Path, text: &str) -> Result {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create_new(true).open(path);
    let written =
        file.and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.sync_all()));
    Ok(written.map_err(|error| format!("{}: {error}", path.display()))?)
}

fn run() -> Result {
    let mut args = pico_args::Arguments::from_env();
    if args.contains(["-h", "--help"]) {
        println!("{USAGE}");
        return Ok(());
    }
    let set = args.opt_value_from_str("--set")?.unwrap_or(String::from("dctidh2048p194"));
    let port = args.opt_value_from_str("--port")?.unwrap_or(4433);
    let ephemeral = if args.contains("--cached") { Ephemeral::Cached } else { Ephemeral::Fresh };
    let count = args.opt_value_from_str("--count")?;
    let action = match (args.subcommand()?.as_deref(), args.finish().as_slice()) {
        (Some("keygen"), [secret, public]) => {
            Action::Keygen { secret: secret.into(), public: public.into() }
        }
        (Some("server"), [secret]) => Action::Server { secret: secret.into() },
        (Some("client"), [public]) => Action::Client { public: public.into() },
        _ => return Err(format!("unexpected arguments\n{USAGE}").into()),
    };
    foreshore::with_set(&set, Job { action, port, ephemeral, count })?
}

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("optls: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
