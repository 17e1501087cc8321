//! Checks the routes that are written literally in a script against each world that they could run
//! in.

use super::definition::{Setting, SettingValues};
use super::{CurrentWorld, Program, WorldId};
use crate::report::diagnostic::{Diagnostics, Problem, closest};
use crate::report::source::Span;
use crate::route::{CommandSet, Key, StandardCommands, arrow_keys};
use crate::syntax::keyword::statement_words;
use crate::syntax::token::first_word;
use crate::value::{Str, Value};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// If a route could run in more worlds than this, it is checked only at run time.
const MAX_CANDIDATES: usize = 16;

/// A world that a route could run in. `None` is the world that is selected when the script starts.
type Candidate = Option<WorldId>;

pub(super) enum RouteContext {
    /// In the script itself, after this world was selected at the top level.
    After(Candidate),
    InKey(WorldId),
    Anywhere,
}

#[derive(Default)]
pub(super) struct Routes {
    pub literals: Vec<(Str, Span, RouteContext)>,
    pub current: Candidate,
    selected: Vec<Candidate>,
    /// The worlds selected in a block or a function, at a time that is not known until the script
    /// runs.
    selected_dynamically: Vec<Candidate>,
    /// Whether a world with an error was selected, so that the commands are unknown.
    pub is_unknown: bool,
}

/// The commands that these settings define. Keys are in source order.
pub(crate) fn command_set<'v>(
    settings: impl Iterator<Item = (Setting, Option<&'v Value>)>,
) -> Option<CommandSet> {
    let mut keys = Vec::new();
    let mut standard = StandardCommands::default();
    for (setting, value) in settings {
        let text = value.map(|value| {
            if let Value::Int(number) = value {
                Str::new(number.to_string())
            } else {
                value.to_str()
            }
        });
        let text = text.as_ref().map_or("", Str::as_str);
        match setting {
            Setting::Key { counted, .. } => keys.push(Key {
                text: text.into(),
                counted,
                is_arrow: false,
            }),
            Setting::Arrows { counted } => {
                keys.extend(arrow_keys(text).into_iter().map(|text| Key {
                    text: text.into(),
                    counted,
                    is_arrow: true,
                }));
            }
            Setting::Keys => standard.letters = Some(StandardCommands::letters_in(text).ok()?),
            Setting::Numbers(numbers) => standard.numbers = Some(numbers),
            _ => {}
        }
    }
    Some(
        if keys.is_empty() && standard.letters.is_none() && standard.numbers.is_some() {
            CommandSet::standard(standard.numbers).clone()
        } else {
            CommandSet::new(keys, standard)
        },
    )
}

/// The name and commands of a world, if they are known at compile time.
fn commands(
    program: &Program,
    current: &CurrentWorld,
    world: Candidate,
) -> Option<(Rc<str>, CommandSet)> {
    let Some(world) = world else {
        return Some((current.name.into(), current.command_set.clone()));
    };
    let items = program.items(world);
    let mut settings = Vec::new();
    for item in &items {
        match (item.setting?, &item.values) {
            (setting, SettingValues::Constant(values)) => {
                settings.push((setting, values.first().map(|(value, _)| value)))
            }
            (
                Setting::Key { .. } | Setting::Arrows { .. } | Setting::Keys,
                SettingValues::Computed(_),
            ) => {
                return None;
            }
            _ => {}
        }
    }
    if program.has_errors(world) {
        return None;
    }
    Some((
        program.worlds[world.index()].name.clone(),
        command_set(settings.into_iter())?,
    ))
}

/// The error for `route` with these commands, if any. `at` is the statement that follows the route.
fn check_route(route: &Str, at: Span, world: &str, command_set: &CommandSet) -> Option<Problem> {
    let invalid = command_set.check(route.as_str()).err()?;
    let span = route
        .substring(&route.as_str()[invalid.bytes.clone()])
        .span()
        .unwrap_or(at);
    let word = first_word(route.as_str());
    let is_bare_word = route.span() == Some(at) && word.len() > 2;
    let keyword = if is_bare_word {
        closest(word, statement_words())
    } else {
        None
    };
    let help = keyword
        .map(|keyword| format!("a capital letter starts a route; did you mean `{keyword}`?"));
    Some(
        command_set
            .explain(route.as_str(), &invalid, span, world)
            .with_help(help)
            .with_fix(at.prefix(word.len() as u32), keyword.map(str::to_owned)),
    )
}

impl Routes {
    pub fn record_selection(&mut self, world: WorldId, is_top_level: bool) {
        self.selected.push(Some(world));
        if is_top_level {
            self.current = Some(world);
        } else {
            self.selected_dynamically.push(Some(world));
        }
    }

    /// Reports each route that is invalid in every world that it could run in. If
    /// `any_may_be_selected`, for example by a function from an earlier REPL entry, only routes in
    /// keys are checked.
    pub fn check(
        self,
        program: &Program,
        current: &CurrentWorld,
        any_may_be_selected: bool,
        errors: &mut Diagnostics,
    ) {
        let mut known = FxHashMap::default();
        for (route, at, location) in &self.literals {
            let (first, others) = match location {
                RouteContext::After(world) => (*world, &self.selected_dynamically[..]),
                RouteContext::InKey(world) => (Some(*world), &[][..]),
                RouteContext::Anywhere => (None, &self.selected[..]),
            };
            let in_key = matches!(location, RouteContext::InKey(_));
            if others.len() > MAX_CANDIDATES || any_may_be_selected && !in_key {
                continue;
            }
            let mut problem = None;
            for &world in [first].iter().chain(others) {
                let commands = known
                    .entry(world)
                    .or_insert_with(|| commands(program, current, world));
                problem = commands.as_ref().and_then(|(name, command_set)| {
                    check_route(
                        route,
                        *at,
                        name,
                        if in_key {
                            command_set.inside_keys()
                        } else {
                            command_set
                        },
                    )
                });
                if problem.is_none() {
                    break;
                }
            }
            if let Some(problem) = problem {
                errors.report(|| problem);
            }
        }
    }
}
