//! `hackwood listen`.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use hackwood_harness::report::{FORMAT, counted};
use serde_json::json;

use crate::Status;
use crate::companion::{self, Refusal, Task};
use crate::context::Context;
use crate::terminal::{self, FAINT, STRONG, paint, plain};

/// Take samples and limits from the Competitive Companion browser extension
#[derive(Args)]
#[command(after_help = "Example:\n  hackwood listen --once && hackwood test a.cpp")]
pub(crate) struct Listen {
    /// A port of 127.0.0.1 that the extension posts to; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 10045)]
    port: u16,
    /// Stop after one problem, or one whole contest
    #[arg(long)]
    once: bool,
}

impl Listen {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        let listener = match TcpListener::bind((Ipv4Addr::LOCALHOST, self.port)) {
            Ok(listener) => listener,
            Err(error) if error.kind() == ErrorKind::AddrInUse => bail!(
                "port {} is in use: stop the program that has it, or give another of the \
                 extension's ports, such as --port 10043",
                self.port
            ),
            Err(error) => bail!("cannot listen on port {}: {error}", self.port),
        };
        let address = listener.local_addr()?;
        let hint = format!("{address}; press the extension's button on a problem or a contest");
        terminal::remark(FAINT, "listening on", &hint);

        let mut arrived: HashMap<String, usize> = HashMap::new();
        loop {
            let (mut stream, _) = listener.accept()?;
            let taken = take(&mut stream);
            companion::respond(stream, taken.as_ref().err());
            let (task, stored) = match taken {
                Ok(Some(taken)) => taken,
                Ok(None) => continue,
                Err(refusal) => {
                    terminal::warn(&format!("refused a request: {}", refusal.cause));
                    continue;
                }
            };
            announce(context, &task, stored)?;
            let is_last = task.batch.is_none_or(|batch| {
                let count = arrived.entry(batch.id).or_default();
                *count += 1;
                *count >= batch.size
            });
            if self.once && is_last {
                return Ok(Status::Yes);
            }
        }
    }
}

/// The problem that a client sent, and the folder that holds it now.
fn take(stream: &mut TcpStream) -> Result<Option<(Task, PathBuf)>, Refusal> {
    let Some(body) = companion::receive(stream)? else {
        return Ok(None);
    };
    let task: Task = serde_json::from_slice(&body)
        .map_err(|error| Refusal::malformed(format!("it is not a problem: {error}")))?;
    let folder = companion::store(&task)
        .map_err(|error| Refusal::failed(format!("{} was not saved: {error:#}", task.name)))?;
    Ok(Some((task, folder)))
}

fn announce(context: &Context, task: &Task, folder: PathBuf) -> Result<()> {
    let samples = task.samples().len();
    let what = match task.interactive {
        true => "interactive, so only its limits are".to_owned(),
        false => counted(samples as u64, "sample") + " and the limits",
    };
    context.show(
        &json!({ "format": FORMAT, "name": task.name, "folder": folder, "samples": samples }),
        || {
            format!(
                "{}: {what} in {}/\n",
                paint(STRONG, &task.name),
                plain(folder.display())
            )
        },
    )
}
