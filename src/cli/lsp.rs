//! `walk lsp`: runs the language server over the standard streams.

use super::console::Console;
use super::problem;
use super::status::{Outcome, Status};
use crate::lsp::Server;
use crate::report::source::{MAX_INPUT_BYTES, Sources};
use crate::report::text::describe_bytes;
use crate::session;
use lsp_server::Message;
use std::io::{self, BufRead, ErrorKind};

const INPUT: &str = "<stdin>";

pub(super) fn serve(console: &Console) -> Outcome {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let mut server = Server::default();
    while !server.has_exited() {
        if announced_length(&mut input).is_some_and(|length| length > MAX_INPUT_BYTES as u128) {
            return Err(
                session::problem::too_large(None, INPUT, describe_bytes(MAX_INPUT_BYTES)).into(),
            );
        }
        let message = match Message::read(&mut input) {
            Ok(Some(message)) => message,
            // The editor has closed the connection.
            Ok(None) => return Ok(Status::Success),
            // The invalid message has been consumed, so the next one may be readable.
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                server.mark_all_stale();
                console.describe(
                    &session::problem::read_error(INPUT, &error),
                    &Sources::default(),
                    false,
                )?;
                console.flush()?;
                continue;
            }
            Err(error) => return Err(session::problem::read_error(INPUT, &error).into()),
        };
        for answer in server.handle(message) {
            answer
                .write(&mut output)
                .map_err(|error| problem::write_error("<stdout>", &error))?;
        }
    }
    Ok(if server.was_shut_down() {
        Status::Success
    } else {
        Status::Failure
    })
}

/// The length in the next header. `Message::read` would allocate that much, however large it is.
fn announced_length(input: &mut impl BufRead) -> Option<u128> {
    let head = String::from_utf8_lossy(input.fill_buf().ok()?).to_lowercase();
    let (_, rest) = head
        .split("\r\n\r\n")
        .next()?
        .split_once("content-length: ")?;
    rest.lines().next()?.parse().ok()
}
