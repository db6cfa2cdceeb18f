//! A small HTTP server on loopback that, unlike a real one, can break off or stall on request.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use percent_encoding::percent_decode_str;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

/// Stops when dropped.
pub struct Server {
    address: SocketAddr,
    listening: Arc<Listener>,
}

struct Listener {
    identity: Option<Identity>,
    handler: Box<dyn Fn(&SeenRequest) -> HttpAnswer + Send + Sync>,
    requests: Mutex<Vec<SeenRequest>>,
    stopped: AtomicBool,
}

#[derive(Debug, Clone)]
pub struct SeenRequest {
    pub method: String,
    /// As sent.
    pub target: String,
    /// Percent-decoded, without the query.
    pub path: String,
    pub body: Vec<u8>,
    headers: BTreeMap<String, String>,
}

#[derive(Clone)]
pub struct HttpAnswer {
    pub status: u16,
    pub body: Vec<u8>,
    pub delivery: Delivery,
    headers: BTreeMap<String, String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
    Whole,
    Cut,
    Stall,
}

/// A self-signed certificate for 127.0.0.1.
pub struct Identity {
    pem: String,
    config: Arc<ServerConfig>,
}

impl Server {
    pub fn start(
        identity: Option<Identity>,
        handler: impl Fn(&SeenRequest) -> HttpAnswer + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (handler, requests, stopped) = (Box::new(handler), Mutex::default(), false.into());
        let listening = Arc::new(Listener { identity, handler, requests, stopped });
        let server = Self { address: listener.local_addr().unwrap(), listening: listening.clone() };
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                if listening.stopped.load(Ordering::SeqCst) {
                    break;
                }
                let listening = listening.clone();
                thread::spawn(move || listening.accept(stream));
            }
        });
        server
    }

    pub fn url(&self) -> String {
        let scheme = if self.listening.identity.is_some() { "https" } else { "http" };
        format!("{scheme}://{}/", self.address)
    }

    pub fn certificate(&self) -> &str {
        &self.listening.identity.as_ref().expect("a TLS server").pem
    }

    pub fn requests(&self) -> Vec<SeenRequest> {
        self.listening.requests.lock().unwrap().clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.listening.stopped.store(true, Ordering::SeqCst);
        // Wakes the listener.
        let _ = TcpStream::connect(self.address);
    }
}

impl Listener {
    fn accept(&self, stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        match &self.identity {
            Some(identity) => {
                let connection = ServerConnection::new(identity.config.clone()).unwrap();
                self.serve(StreamOwned::new(connection, stream))
            }
            None => self.serve(stream),
        }
    }

    fn serve(&self, stream: impl Read + Write) -> io::Result<()> {
        let mut stream = BufReader::new(stream);
        loop {
            let request = SeenRequest::read(&mut stream)?;
            if self.stopped.load(Ordering::SeqCst) {
                return Ok(());
            }
            self.requests.lock().unwrap().push(request.clone());
            let response = (self.handler)(&request);
            response.write(stream.get_mut())?;
            match response.delivery {
                Delivery::Whole => {}
                Delivery::Cut => return Ok(()),
                Delivery::Stall => return io::copy(&mut stream, &mut io::sink()).map(drop),
            }
        }
    }
}

impl SeenRequest {
    /// A header, by its lower-case name.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }

    pub fn read(stream: &mut impl BufRead) -> io::Result<Self> {
        let mut lines =
            stream.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let first = lines.next().unwrap_or_default();
        let [method, target, _] = first.split(' ').collect::<Vec<_>>()[..] else {
            return Err(io::ErrorKind::UnexpectedEof.into());
        };
        let headers: BTreeMap<_, _> = lines
            .filter_map(|line| {
                line.split_once(':')
                    .map(|(name, value)| (name.to_lowercase(), value.trim().to_owned()))
            })
            .collect();
        let mut body =
            vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
        stream.read_exact(&mut body)?;
        let path = percent_decode_str(target.split('?').next().unwrap()).decode_utf8_lossy().into();
        Ok(Self { method: method.into(), target: target.into(), path, body, headers })
    }
}

impl HttpAnswer {
    pub fn ok(body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..Self::status(200) }
    }

    pub fn json(value: &serde_json::Value) -> Self {
        Self::ok(value.to_string()).header("content-type", "application/json")
    }

    pub fn status(status: u16) -> Self {
        Self { status, body: Vec::new(), delivery: Delivery::Whole, headers: BTreeMap::new() }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.insert(name.into(), value.into());
        self
    }

    fn write(&self, stream: &mut impl Write) -> io::Result<()> {
        let mut headers = self.headers.clone();
        headers.entry("content-length".into()).or_insert(self.body.len().to_string());
        let headers: String =
            headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        stream.write_all(format!("HTTP/1.1 {} -\r\n{headers}\r\n", self.status).as_bytes())?;
        let share = if self.delivery == Delivery::Whole { 1 } else { 2 };
        stream.write_all(&self.body[..self.body.len() / share])?;
        stream.flush()
    }
}

impl Identity {
    pub fn generate() -> Self {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = rustls::pki_types::PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
        #[expect(deprecated, reason = "the client uses ring too")]
        let config =
            ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into())
                .with_safe_default_protocol_versions()
                .unwrap()
                .with_no_client_auth()
                .with_single_cert(vec![made.cert.der().clone()], key.into())
                .unwrap();
        Self { pem: made.cert.pem(), config: config.into() }
    }
}
