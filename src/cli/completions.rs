//! `walk completions`: generates the tab completion script for a shell. The names of worlds and
//! examples are added only here. The real parser accepts any name, so that a wrong one gets Walk's
//! own message.

use super::arguments::Arguments;
use super::examples::EXAMPLES;
use crate::check::BUILT_IN_WORLDS;
use clap::builder::PossibleValuesParser;
use clap::{Command, CommandFactory, ValueHint};
use clap_complete::Shell;

/// The commands whose argument is a built-in world or a world file.
const WORLD_COMMANDS: [&str; 3] = ["table", "cases", "judge"];

pub(super) fn script(shell: Shell) -> String {
    let examples: Vec<&str> = EXAMPLES.iter().map(|example| example.name).collect();
    let worlds = BUILT_IN_WORLDS.map(|(name, _)| name);
    let mut command = Arguments::command();
    if shell != Shell::Fish {
        command = command
            .mut_arg("world", |world| {
                world.value_parser(worlds).value_hint(ValueHint::Unknown)
            })
            .mut_subcommand("examples", |it| {
                with_candidates(it, "name", &examples, shell)
            })
            .mut_subcommand("worlds", |it| with_candidates(it, "name", &worlds, shell));
        for name in WORLD_COMMANDS {
            let with_worlds = |it| with_candidates(it, "target", &worlds, shell);
            command = command.mut_subcommand(name, with_worlds);
        }
    }
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "walk", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    let (examples, worlds) = (examples.join(" "), worlds.join(" "));
    match shell {
        Shell::Zsh => fix_for_zsh(&script, &worlds),
        Shell::Fish => script + &names_for_fish(&examples, &worlds),
        _ => script,
    }
}

/// Makes `command` offer `names` for the argument with this `id`.
fn with_candidates(command: Command, id: &str, names: &[&'static str], shell: Shell) -> Command {
    if matches!(shell, Shell::Bash | Shell::Zsh) {
        return command.mut_arg(id, |argument| {
            argument.value_parser(PossibleValuesParser::new(names))
        });
    }
    // For the other shells, clap completes only subcommands, so present the names as those.
    let names = names.iter().map(|&name| Command::new(name));
    command.disable_help_subcommand(true).subcommands(names)
}

/// Fixes two problems in clap's zsh script. It expects a file and then a command, but `walk` takes
/// one or the other, and options can follow a file. And it offers either names or files, but
/// a world can be both.
fn fix_for_zsh(script: &str, worlds: &str) -> String {
    let or_files =
        |choices: &str| format!(r"_alternative 'names\:name\:{choices}' 'files\:file\:_files'");
    let lines = script
        .lines()
        .filter(|line| !line.starts_with("'::file -- A script"));
    let script = lines.collect::<Vec<_>>().join("\n");
    let of_world = or_files(&format!("({worlds})")).replace('\'', "\"");
    script
        .replacen("case $line[2] in", "case $line[2] in\n(*[./]*) _walk ;;", 1)
        .replace("$line[2]", "$line[1]")
        .replace(
            ":: :_walk_commands",
            &format!(": : {}", or_files("_walk_commands")),
        )
        .replace(&format!("FILE:({worlds})"), &format!("FILE: {of_world}"))
        .replace(&format!("file:({worlds})"), &format!("file: {of_world}"))
}

fn names_for_fish(examples: &str, worlds: &str) -> String {
    let after = "complete -c walk -n '__fish_walk_using_subcommand";
    let world_commands = WORLD_COMMANDS.join(" ");
    format!(
        "{after} examples' -f -a '{examples}'\n{after} worlds' -f -a '{worlds}'\n\
         {after} {world_commands}' -a '{worlds}'\n\
         complete -c walk -s w -l world -r -F -a '{worlds}'\n"
    )
}
