//! One bounded HTTP exchange, and the rules that keep web pages out of it.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use hackwood_checker::ByteSize;

const LARGEST_HEAD: usize = 16 << 10;
const LARGEST_BODY: ByteSize = ByteSize(16 << 20);
const MOST_HEADERS: usize = 64;
/// The time for the whole request, so that a very slow client cannot block others.
const LONGEST_REQUEST: Duration = Duration::from_secs(5);
/// The longest single wait.
const TICK: Duration = Duration::from_millis(100);

/// Why a request was turned away.
pub(crate) struct Refusal {
    status: &'static str,
    pub(crate) cause: String,
}

impl Refusal {
    fn new(status: &'static str, cause: impl Into<String>) -> Refusal {
        Refusal {
            status,
            cause: cause.into(),
        }
    }

    /// The request does not make sense.
    pub(crate) fn malformed(cause: impl Into<String>) -> Refusal {
        Refusal::new("400 Bad Request", cause)
    }

    /// The request is sound, but it could not be carried out.
    pub(crate) fn failed(cause: impl Into<String>) -> Refusal {
        Refusal::new("500 Internal Server Error", cause)
    }
}

/// The body of a request that the extension could have sent. `None` if the client said nothing, as
/// a browser's spare connection does.
pub(crate) fn receive(stream: &mut TcpStream) -> Result<Option<Vec<u8>>, Refusal> {
    let deadline = Instant::now() + LONGEST_REQUEST;
    let mut bytes = Vec::new();
    if read_more(stream, &mut bytes, deadline).is_err() {
        return Ok(None);
    }
    let (start, length) = loop {
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        let head = request.parse(&bytes[..bytes.len().min(LARGEST_HEAD)]);
        match head.map_err(|error| Refusal::malformed(format!("it is not HTTP: {error}")))? {
            httparse::Status::Complete(start) => break (start, admit(&request)?),
            httparse::Status::Partial if bytes.len() >= LARGEST_HEAD => {
                let cause = format!("its headers exceed {}", ByteSize(LARGEST_HEAD as u64));
                return Err(Refusal::new("431 Request Header Fields Too Large", cause));
            }
            httparse::Status::Partial => read_more(stream, &mut bytes, deadline)?,
        }
    };
    bytes.drain(..start);
    while bytes.len() < length {
        read_more(stream, &mut bytes, deadline)?;
    }
    bytes.truncate(length);
    Ok(Some(bytes))
}

/// Answers and hangs up. The extension may be gone already: it waits only half a second.
pub(crate) fn respond(mut stream: TcpStream, refusal: Option<&Refusal>) {
    let (status, body) = refusal.map_or(("200 OK", ""), |no| (no.status, &no.cause));
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\n\
         X-Content-Type-Options: nosniff\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
        body.len()
    );
    let _ = stream.set_write_timeout(Some(TICK));
    let _ = stream.write_all(response.as_bytes());
    let _ = stream.shutdown(Shutdown::Write);
    // Closing with unread bytes resets the connection, and the client may lose the answer.
    let deadline = Instant::now() + TICK;
    while read_more(&mut stream, &mut Vec::new(), deadline).is_ok() {}
}

/// The length of the body, if the head is one that the extension sends.
///
/// A page's POST always names its origin, and cannot be JSON without a preflight, which fails here.
/// A page whose own name is made to resolve to this machine still sends that name as the host.
fn admit(request: &httparse::Request) -> Result<usize, Refusal> {
    let header = |name: &str| {
        let all = request.headers.iter();
        let named = all.filter(|header| header.name.eq_ignore_ascii_case(name));
        let values: Vec<_> = named.map(|header| header.value).collect();
        match values[..] {
            [] => Ok(None),
            [value] => Ok(Some(String::from_utf8_lossy(value).to_ascii_lowercase())),
            _ => Err(Refusal::malformed(format!("it has two {name} headers"))),
        }
    };
    if let Some(origin) = header("Origin")?
        && !["chrome-extension://", "moz-extension://"]
            .iter()
            .any(|scheme| origin.starts_with(scheme))
    {
        let cause = format!("it comes from a web page (Origin: {origin})");
        return Err(Refusal::new("403 Forbidden", cause));
    }
    let host = header("Host")?.unwrap_or_default();
    let name = (host.rsplit_once(':'))
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(&*host, |(name, _)| name);
    if !["localhost", "127.0.0.1", "[::1]"].contains(&name) {
        let cause = format!("it is not addressed to localhost (Host: {host})");
        return Err(Refusal::new("403 Forbidden", cause));
    }
    if request.method != Some("POST") {
        return Err(Refusal::new("405 Method Not Allowed", "it is not a POST"));
    }
    let kind = header("Content-Type")?.unwrap_or_default();
    if kind.split(';').next().map(str::trim) != Some("application/json") {
        let cause = format!("it is not JSON (Content-Type: {kind})");
        return Err(Refusal::new("415 Unsupported Media Type", cause));
    }
    match header("Content-Length")?.and_then(|length| length.parse().ok()) {
        None => Err(Refusal::new("411 Length Required", "it states no length")),
        Some(length) if ByteSize(length) > LARGEST_BODY => {
            let cause = format!("it is larger than the limit of {LARGEST_BODY}");
            Err(Refusal::new("413 Content Too Large", cause))
        }
        Some(length) => Ok(length as usize),
    }
}

/// Appends at least one byte.
fn read_more(stream: &mut TcpStream, bytes: &mut Vec<u8>, until: Instant) -> Result<(), Refusal> {
    use io::ErrorKind::{Interrupted, TimedOut, WouldBlock};
    let mut chunk = [0; 16 << 10];
    while Instant::now() < until {
        let read = (stream.set_read_timeout(Some(TICK))).and_then(|()| stream.read(&mut chunk));
        match read {
            Ok(0) => return Err(Refusal::malformed("it ends too early")),
            Ok(count) => {
                bytes.extend_from_slice(&chunk[..count]);
                return Ok(());
            }
            Err(error) if matches!(error.kind(), Interrupted | TimedOut | WouldBlock) => {}
            Err(error) => return Err(Refusal::malformed(error.to_string())),
        }
    }
    let cause = format!("it took more than {} s", LONGEST_REQUEST.as_secs());
    Err(Refusal::new("408 Request Timeout", cause))
}
