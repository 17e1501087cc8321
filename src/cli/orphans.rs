//! Kills the processes that left the group of a solver's program, as a daemon does. Linux makes
//! them our children when their parents die. Elsewhere this does nothing.

pub(super) use platform::Reaper;

#[cfg(target_os = "linux")]
mod platform {
    use rustix::process::{
        Pid, Signal, WaitId, WaitIdOptions, WaitOptions, getpid, kill_process, set_child_subreaper,
        waitid, waitpid,
    };

    pub struct Reaper {
        /// Our children from before, such as the `tee` in `walk … > >(tee log)`.
        inherited: Vec<Pid>,
    }

    impl Reaper {
        pub fn new() -> Reaper {
            _ = set_child_subreaper(Some(getpid()));
            Reaper {
                inherited: children(),
            }
        }

        pub fn kill_all(&self) {
            let is_ours = |child: &Pid| !self.inherited.contains(child);
            // Each that dies may leave orphans of its own.
            while let orphans = Vec::from_iter(children().into_iter().filter(is_ours))
                && !orphans.is_empty()
            {
                for orphan in orphans {
                    if kill_process(orphan, Signal::KILL).is_err() {
                        return;
                    }
                    _ = waitpid(Some(orphan), WaitOptions::empty());
                }
            }
        }
    }

    fn children() -> Vec<Pid> {
        // Usually there are none, which is much cheaper to learn this way.
        let only_look = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if waitid(WaitId::All, only_look).is_err() {
            return Vec::new();
        }
        let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let pids = processes.filter_map(|it| Pid::from_raw(it.file_name().to_str()?.parse().ok()?));
        pids.filter(|&pid| waitid(WaitId::Pid(pid), only_look).is_ok())
            .collect()
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    pub struct Reaper;

    impl Reaper {
        pub fn new() -> Reaper {
            Reaper
        }

        pub fn kill_all(&self) {}
    }
}
