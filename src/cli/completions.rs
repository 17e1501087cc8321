//! `walk completions`: generates the tab completion script for a shell. The names of worlds and
//! examples are added only here. The real parser accepts any name, so that a wrong one gets Walk's
//! own message.

use super::arguments::Arguments;
use super::examples::EXAMPLES;
use crate::check::BUILT_IN_WORLDS;
use clap::builder::PossibleValuesParser;
use clap::{Command, CommandFactory, ValueHint};
use clap_complete::Shell;

pub(super) fn script(shell: Shell) -> String {
    let examples: Vec<&str> = EXAMPLES.iter().map(|example| example.name).collect();
    let worlds = BUILT_IN_WORLDS.map(|(name, _)| name);
    let mut command = Arguments::command();
    if shell != Shell::Fish {
        command = command
            .mut_arg("world", |world| {
                world.value_parser(worlds).value_hint(ValueHint::Unknown)
            })
            .mut_subcommand("examples", |it| with_candidates(it, &examples, shell))
            .mut_subcommand("worlds", |it| with_candidates(it, &worlds, shell));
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

/// Makes `command` offer `names` for its argument.
fn with_candidates(command: Command, names: &[&'static str], shell: Shell) -> Command {
    if matches!(shell, Shell::Bash | Shell::Zsh) {
        return command.mut_arg("name", |name| {
            name.value_parser(PossibleValuesParser::new(names))
        });
    }
    // For the other shells, clap completes only subcommands, so present the names as those.
    let names = names.iter().map(|&name| Command::new(name));
    command.disable_help_subcommand(true).subcommands(names)
}

/// Fixes two problems in clap's zsh script. It expects a file and then a command, but `walk` takes
/// one or the other, and options can follow a file. And it offers either names or files, but
/// `--world` takes both.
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
}

fn names_for_fish(examples: &str, worlds: &str) -> String {
    let after = "complete -c walk -f -n '__fish_walk_using_subcommand";
    format!(
        "{after} examples' -a '{examples}'\n{after} worlds' -a '{worlds}'\n\
         complete -c walk -s w -l world -r -F -a '{worlds}'\n"
    )
}
