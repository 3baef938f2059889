//! Records what the two sides of an interactive run say, by relaying their pipes.

use std::io::{self, PipeReader, Read, Write};
use std::sync::{Mutex, PoisonError};
use std::thread::{Builder, Scope};

use crate::sys::os;

/// A longer dialogue is of no use to a reader, and is dropped.
const LONGEST: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Dialogue(Mutex<Transcript>);

#[derive(Default)]
struct Transcript {
    text: Vec<u8>,
    last_mark: &'static str,
}

impl Dialogue {
    /// A pipe that gives what `source` does. Each line is recorded after `mark`. The thread ends
    /// when `source` does, or when the new pipe has no reader.
    pub(super) fn relay<'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        mark: &'static str,
        mut source: PipeReader,
    ) -> io::Result<PipeReader> {
        let (relayed, mut sink) = os::pipe()?;
        Builder::new().spawn_scoped(scope, move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = source.read(&mut buffer) {
                self.record(mark, &buffer[..length]);
                if sink.write_all(&buffer[..length]).is_err() {
                    break;
                }
            }
        })?;
        Ok(relayed)
    }

    fn record(&self, mark: &'static str, said: &[u8]) {
        let mut transcript = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if transcript.text.len() > LONGEST {
            return;
        }
        let is_mid_line = |text: &[u8]| text.last().is_some_and(|&last| last != b'\n');
        if std::mem::replace(&mut transcript.last_mark, mark) != mark
            && is_mid_line(&transcript.text)
        {
            transcript.text.push(b'\n');
        }
        for line in said.split_inclusive(|&byte| byte == b'\n') {
            if !is_mid_line(&transcript.text) {
                transcript.text.extend(mark.as_bytes());
            }
            transcript.text.extend(line);
        }
    }

    pub(super) fn into_text(self) -> Option<Vec<u8>> {
        let transcript = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        Some(transcript.text).filter(|text| text.len() <= LONGEST)
    }
}
