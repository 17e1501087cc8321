//! Opens files, replaces them atomically, and inspects the standard streams without reading them.

use super::output::Channel;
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

    /// Opens a file, or standard input for `-`.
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
            file.map_err(|error| problem::read_error(&name, &error))?,
        ))
    }
}

/// The standard stream that a picture's path refers to, if any. `-` is standard output.
pub(super) fn stream_of_picture(path: &Path) -> Option<Channel> {
    if path == Path::new("-") {
        Some(Channel::Answers)
    } else {
        standard_stream(path)
    }
}

/// Fails if [`replace`] would fail for a missing folder or permission, but changes nothing.
pub(super) fn check_writable(path: &Path) -> io::Result<()> {
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(ErrorKind::IsADirectory.into());
    }
    let target = if path.is_file() {
        File::options().append(true).open(path)?;
        path.canonicalize()?
    } else if path.exists() {
        // Opening a pipe or a device may block, or signal the end of input to its reader.
        return Ok(());
    } else {
        std::path::absolute(path)?
    };
    tempfile::tempfile_in(target.parent().unwrap_or(&target)).map(drop)
}

pub(super) fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    if !path.is_file() {
        return std::fs::write(path, content);
    }
    let target = path.canonicalize()?;
    // Open the file first, because renaming would replace even a read-only one.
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
    use super::{Channel, Path};
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::fs::{FileType, Stat, fstat, stat};

    /// How long to wait for input. The program at the other end of a pipe may have only just
    /// started.
    const INPUT_TIMEOUT: Timespec = Timespec {
        tv_sec: 0,
        tv_nsec: 200_000_000,
    };

    /// The standard stream that writes to the file or pipe at `path`, as for `/dev/stdout`. A
    /// device such as `/dev/null` can safely be opened again.
    pub fn standard_stream(path: &Path) -> Option<Channel> {
        let is_device =
            |file: &Stat| FileType::from_raw_mode(file.st_mode) == FileType::CharacterDevice;
        let file = stat(path).ok().filter(|file| !is_device(file))?;
        let streams = [
            (Channel::Answers, fstat(std::io::stdout())),
            (Channel::Messages, fstat(std::io::stderr())),
        ];
        streams.into_iter().find_map(|(channel, stream)| {
            let stream = stream.ok()?;
            ((stream.st_dev, stream.st_ino) == (file.st_dev, file.st_ino)).then_some(channel)
        })
    }

    pub fn is_input_waiting() -> bool {
        let input = std::io::stdin();
        _ = poll(
            &mut [PollFd::new(&input, PollFlags::IN)],
            Some(&INPUT_TIMEOUT),
        );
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
    pub fn standard_stream(_: &super::Path) -> Option<super::Channel> {
        None
    }

    pub fn is_input_waiting() -> bool {
        false
    }

    pub fn is_output_closed() -> bool {
        false
    }
}

pub(super) use streams::{is_input_waiting, is_output_closed, standard_stream};
