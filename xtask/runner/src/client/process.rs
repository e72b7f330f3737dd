//! A worker as its session sees it: a process that answers, hangs or dies.

use std::io::{BufRead as _, BufReader, Write as _};
use std::os::unix::process::ExitStatusExt as _;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context as _, Result, bail};

use super::Origin;
use super::protocol::{Answer, MARK, Request};
use super::results::Cell;
use crate::attempt::Attempt;

/// A running worker process.
pub struct Worker {
    process: Child,
    answers: Receiver<Answer>,
}

impl Worker {
    pub fn start(
        file: &Path,
        origin: Origin,
        gpu: Option<u32>,
        clang: Option<&Path>,
    ) -> Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command
            .args(["bench", "client", "--worker", "--client", origin.name(), "--config-file"])
            .arg(file);
        if let Some(gpu) = gpu {
            command.arg("--devices").arg(gpu.to_string());
        }
        if let Some(clang) = clang {
            command.arg("--cxx-compiler").arg(clang);
        }
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start a worker")?;
        let (sender, answers) = mpsc::channel();
        let lines =
            BufReader::new(process.stdout.take().context("the worker has no output")?).split(b'\n');
        thread::spawn(move || {
            let mut answers = lines.map_while(Result::ok).filter_map(|line| {
                serde_json::from_slice(line.strip_prefix(MARK.as_bytes())?).ok()
            });
            answers.try_for_each(|answer| sender.send(answer))
        });
        Ok(Self { process, answers })
    }

    /// The inner error is the kernel's fault, and the outer one the worker's own.
    pub fn ask(&mut self, request: &Request, timeout: Duration) -> Result<Attempt<Vec<Cell>>> {
        let input = self.process.stdin.as_mut().context("the worker has no input")?;
        // If it is gone already, that shows below.
        let _ = writeln!(input, "{}", serde_json::to_string(request)?);
        let mut subject = "while loading".to_owned();
        loop {
            match self.answers.recv_timeout(timeout) {
                Ok(Answer::Starting(next)) => subject = next,
                Ok(Answer::Done(cells)) => return Ok(Ok(cells)),
                Ok(Answer::Failed(reason)) => return Ok(Err(reason)),
                Err(RecvTimeoutError::Timeout) => {
                    return Ok(Err(format!("{subject}: it ran for over {timeout:?}")));
                }
                Err(RecvTimeoutError::Disconnected) => {
                    let status = self.process.wait()?;
                    return match status.signal() {
                        // These come from a user or a scheduler, and say nothing of the kernel.
                        None
                        | Some(libc::SIGINT | libc::SIGTERM | libc::SIGKILL | libc::SIGHUP) => {
                            bail!("a worker ended with {status}; the results so far are kept")
                        }
                        Some(_) => Ok(Err(format!("{subject}: it faulted, with {status}"))),
                    };
                }
            }
        }
    }
}

impl Drop for Worker {
    /// The end of its input ends an idle worker in good order. A hung one has to be killed.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        if self.answers.recv_timeout(Duration::from_secs(2)).err()
            != Some(RecvTimeoutError::Disconnected)
        {
            let _ = self.process.kill();
        }
        let _ = self.process.wait();
    }
}
