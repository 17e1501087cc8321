//! The `walk` command.

fn main() -> std::process::ExitCode {
    walklang::command_line()
}
