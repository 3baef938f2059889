//! A `hackwood` that keeps running while a test acts on it.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::desk::{Desk, HACKWOOD};

/// Only a test that has already failed waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// Killed when dropped.
pub(crate) struct Background {
    child: Child,
    /// Both streams, in the order written.
    lines: Receiver<String>,
}

impl Background {
    pub(crate) fn start(desk: &Desk, arguments: &str) -> Background {
        let (reader, writer) = io::pipe().unwrap();
        let child = (desk.command(HACKWOOD))
            .args(shlex::split(arguments).unwrap())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        let (sender, lines) = mpsc::channel();
        let read = BufReader::new(reader).lines().map_while(Result::ok);
        thread::spawn(move || read.map(|line| sender.send(line)).all(|sent| sent.is_ok()));
        Background { child, lines }
    }

    /// What it prints next, up to the end of the line that holds the text.
    #[track_caller]
    pub(crate) fn until(&self, text: &str) -> String {
        let mut printed = String::new();
        while !printed.contains(text) {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => printed += &(line + "\n"),
                Err(error) => panic!("{error} before {text:?}, after:\n{printed}"),
            }
        }
        printed
    }

    /// Waits for its end, and gives the exit code.
    #[track_caller]
    pub(crate) fn code(&mut self) -> Option<i32> {
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(_) => {}
                Err(RecvTimeoutError::Disconnected) => return self.child.wait().unwrap().code(),
                Err(RecvTimeoutError::Timeout) => panic!("it does not end"),
            }
        }
    }

    /// Sends what Ctrl-C sends.
    pub(crate) fn interrupt(&self) {
        let kill = format!("kill -INT {}", self.child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
