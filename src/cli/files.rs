//! Opening a file, writing one so that a failure leaves the old one whole, and looking at streams
//! without reading them.

use crate::report::diagnostic::Fallible;
use crate::session::decode::Stream;
use crate::session::problem;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

impl Stream {
    pub fn standard_input() -> Stream {
        Stream::new("<stdin>".into(), io::stdin())
    }

    /// `-` is standard input.
    pub fn open(path: &Path) -> Fallible<Stream> {
        if path == Path::new("-") {
            return Ok(Stream::standard_input());
        }
        let name = path.display().to_string();
        let file = if path.is_dir() {
            Err(ErrorKind::IsADirectory.into())
        } else {
            File::open(path)
        };
        Ok(Stream::new(
            name.clone(),
            file.map_err(|error| problem::of_reading(&name, &error))?,
        ))
    }
}

pub(super) fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    if !path.is_file() {
        return std::fs::write(path, content);
    }
    let target = path.canonicalize()?;
    // Renaming would replace even a file that may not be written.
    let permissions = File::options()
        .append(true)
        .open(&target)?
        .metadata()?
        .permissions();
    let mut file = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
    file.write_all(content)?;
    file.as_file().set_permissions(permissions)?;
    file.persist(&target)?;
    Ok(())
}

#[cfg(unix)]
mod streams {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    /// A program at the other end of a pipe may only just have started.
    const PATIENCE: Timespec = Timespec {
        tv_sec: 0,
        tv_nsec: 200_000_000,
    };

    pub fn is_input_waiting() -> bool {
        let input = std::io::stdin();
        _ = poll(&mut [PollFd::new(&input, PollFlags::IN)], Some(&PATIENCE));
        rustix::io::ioctl_fionread(&input).is_ok_and(|bytes| bytes > 0)
    }

    pub fn is_output_closed() -> bool {
        let output = std::io::stdout();
        let mut watched = [PollFd::new(&output, PollFlags::OUT)];
        _ = poll(&mut watched, Some(&Timespec::default()));
        watched[0]
            .revents()
            .intersects(PollFlags::ERR | PollFlags::HUP)
    }
}

#[cfg(not(unix))]
mod streams {
    pub fn is_input_waiting() -> bool {
        false
    }

    pub fn is_output_closed() -> bool {
        false
    }
}

pub(super) use streams::{is_input_waiting, is_output_closed};
