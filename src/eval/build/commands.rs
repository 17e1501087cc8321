//! Applies the settings that control walking: the start, the keys, the rules and the answer.

use super::setting::EvaluatedSetting;
use crate::check::definition::Setting;
use crate::check::{self, BodyId};
use crate::eval::builtins::cells;
use crate::eval::problem;
use crate::eval::runtime::{Handler, KeyAction, Runtime, SelectedWorld};
use crate::report::diagnostic::{Fallible, plural};
use crate::report::source::Span;
use crate::route::{StandardCommands, arrow_keys};
use crate::value::Value;
use crate::walker::Pose;
use crate::world::Side;

pub(super) fn is_walking_setting(setting: Setting) -> bool {
    let is_about_routes = matches!(
        setting,
        Setting::Arrows { .. } | Setting::Numbers(_) | Setting::Keys
    );
    is_about_routes || setting.handler().is_some() || matches!(setting, Setting::Start { .. })
}

fn handler(body: BodyId, captured: &[(Value, Span)]) -> Handler {
    Handler {
        body,
        captured: captured.iter().map(|(value, _)| value.clone()).collect(),
    }
}

/// Combines the current map with these settings into a world that is ready to walk on.
pub(super) fn selection(
    runtime: &mut Runtime,
    settings: &[EvaluatedSetting],
) -> Fallible<SelectedWorld> {
    let is_start = |item: &&EvaluatedSetting| matches!(item.setting, Setting::Start { .. });
    let start = start_pose(runtime, settings.iter().find(is_start))?;
    let bare = &runtime.state.selection;
    let mut selection = SelectedWorld {
        source: bare.source.clone(),
        has_start: settings.iter().any(|item| is_start(&item)),
        ..SelectedWorld::with_defaults(bare.name.clone(), start, &runtime.state.map)
    };
    for item in settings {
        match (item.setting, &item.values[..]) {
            (
                Setting::Key {
                    body,
                    equivalent_command,
                    ..
                },
                [(text, at), captured @ ..],
            ) => {
                if runtime.context(*at).label(text)?.bytes().is_empty() {
                    return Err(problem::empty_key(*at));
                }
                let key = KeyAction::Code(handler(body, captured), equivalent_command);
                selection.keys.push(key);
            }
            (Setting::Arrows { counted }, [(text, at)]) => {
                let arrows = arrow_keys(text.to_str().as_str()).len();
                let sides = runtime.state.map.topology().max_sides();
                if arrows != sides as usize {
                    return Err(problem::arrow_count(*at, plural(arrows, "arrow"), sides));
                }
                for side in (0..sides).map(Side) {
                    selection.keys.push(KeyAction::Arrow { side, counted });
                }
            }
            (Setting::Keys, [(text, at)]) => {
                if let Err(invalid) = StandardCommands::letters_in(text.to_str().as_str()) {
                    return Err(check::problem::invalid_standard_command(*at, invalid));
                }
            }
            (Setting::Rule(event, body), captured) => {
                selection.rules[event as usize] = Some(handler(body, captured))
            }
            (Setting::Answer(body), captured) => selection.answer = Some(handler(body, captured)),
            _ => {}
        }
    }
    let first_values = settings
        .iter()
        .map(|item| (item.setting, item.values.first().map(|(value, _)| value)));
    if let Some(command_set) = check::command_set(first_values) {
        selection.command_set = command_set;
    }
    Ok(selection)
}

fn start_pose(runtime: &mut Runtime, start: Option<&EvaluatedSetting>) -> Fallible<Pose> {
    let mut values = start.into_iter().flat_map(|start| start.values.iter());
    let has_cell = start.is_some_and(|start| start.setting == Setting::Start { has_cell: true });
    let named = if has_cell { values.next() } else { None };
    let cell = match named {
        Some((value, at)) => cells::resolve_cell(runtime, value, "start on", *at)?,
        None => runtime.state.map.default_start(),
    };
    let side = match values.next() {
        Some((value, at)) => cells::direction(runtime, value, cell, *at)?,
        None if runtime.state.map.topology().map_id_count() == 0 => Side(0),
        None => {
            let east = runtime.state.map.topology().side_named(cell, "east");
            east.unwrap_or_default()
        }
    };
    let map = &runtime.state.map;
    match named {
        // A map with no open cell is allowed, because a script can still read it.
        Some((_, at)) if map.is_wall(cell) && !map.is_wall(map.default_start()) => {
            cells::start_pose(map, cell, side, *at)
        }
        _ => Ok(map.pose(cell, side)),
    }
}
