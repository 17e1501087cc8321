//! Checks the routes that are written in a script, against each world that they could run in.

use super::scope::Context;
use super::{Compiler, Purpose};
use crate::eval::definition::{Kind, arrow_keys, dialects};
use crate::eval::names::WorldId;
use crate::eval::text::Text;
use crate::eval::value::Value;
use crate::report::diagnostic::closest;
use crate::report::source::Span;
use crate::route::{Dialect, Stray};
use crate::syntax::token::{STATEMENTS, first_word};
use rustc_hash::FxHashMap;
use std::mem::take;
use std::rc::Rc;

/// With more worlds than this in question, a route is left to be checked when it runs.
const MOST_CANDIDATES: usize = 16;

/// Nothing stands for the world that is current when the script starts.
type Candidate = Option<WorldId>;

enum Whereabouts {
    /// Outside any body, after this world was selected at the top level.
    After(Candidate),
    InKey(WorldId),
    Anywhere,
}

#[derive(Default)]
pub(super) struct Routes {
    written: Vec<(Text, Span, Whereabouts)>,
    current: Candidate,
    selected: Vec<Candidate>,
    /// Selected in a block or a function, so at a time that only the run can tell.
    floating: Vec<Candidate>,
    /// A world was selected that has an error, so its commands are unknown.
    pub lost: bool,
    /// The text that bare routes are cut from.
    pub script: Option<Text>,
}

impl Compiler<'_> {
    pub(super) fn note_selection(&mut self, world: WorldId) {
        self.routes.selected.push(Some(world));
        match self.scope.is_top_level() {
            true => self.routes.current = Some(world),
            false => self.routes.floating.push(Some(world)),
        }
    }

    pub(super) fn expect_route(&mut self, route: Text, at: Span) {
        let whereabouts = match (self.scope.context, self.scope.world) {
            (Context::Key, Some(world)) => Whereabouts::InKey(world),
            _ if self.routes.lost => return,
            (Context::Script, _) => Whereabouts::After(self.routes.current),
            _ if self.purpose == Purpose::Part => return,
            _ => Whereabouts::Anywhere,
        };
        self.routes.written.push((route, at, whereabouts));
    }

    pub(super) fn check_routes(&mut self) {
        let Routes { written, selected, floating, .. } = take(&mut self.routes);
        let mut known = FxHashMap::default();
        for (route, at, whereabouts) in written {
            let (first, others, in_key) = match whereabouts {
                Whereabouts::After(world) => (world, &floating[..], false),
                Whereabouts::InKey(world) => (Some(world), &[][..], true),
                Whereabouts::Anywhere => (None, &selected[..], false),
            };
            // A function from an earlier line of the REPL may select any world.
            if others.len() > MOST_CANDIDATES
                || self.purpose == Purpose::Part && !self.names.functions.is_empty() && !in_key
            {
                continue;
            }
            let mut refusal = None;
            for &world in [first].iter().chain(others) {
                let commands = known.entry(world).or_insert_with(|| self.commands(world).map(Rc::new)).clone();
                refusal = commands.and_then(|commands| {
                    let stray = commands.1[usize::from(in_key)].check(route.as_str()).err()?;
                    Some((stray, commands))
                });
                if refusal.is_none() {
                    break;
                }
            }
            if let Some((Stray(bytes), commands)) = refusal {
                let stray = route.part(&route.as_str()[bytes]);
                let word = first_word(route.as_str());
                let keyword =
                    closest(word, STATEMENTS.iter().copied()).filter(|_| route.span() == Some(at) && word.len() > 2);
                let help = keyword.map(|keyword| format!("a capital letter starts a route; did you mean `{keyword}`?"));
                let dialect = &commands.1[usize::from(in_key)];
                self.report(|_| dialect.explain(stray.as_str(), stray.span().unwrap_or(at), &commands.0).or_help(help));
            }
        }
    }

    /// The name of a world and its two dialects, if they can be known without running.
    fn commands(&self, world: Candidate) -> Option<(Rc<str>, [Dialect; 2])> {
        let stage = &self.m.state.stage;
        let Some(world) = world else {
            return Some((stage.name.clone(), [stage.dialect.clone(), stage.standard.clone()]));
        };
        let settings = self.names.settings(world);
        let mut keys = Vec::new();
        for setting in &settings {
            match &setting.kind {
                Kind::Key(key, _) | Kind::Arrows(key) => match (key.constant()?, &setting.kind) {
                    (Value::Text(text), Kind::Arrows(_)) => keys.extend(arrow_keys(text.as_str())),
                    (Value::Text(text), _) => keys.push(text.as_str()),
                    _ => return None,
                },
                _ => {}
            }
        }
        (!self.names.is_broken(world)).then(|| (self.names.definition(world).name.clone(), dialects(&settings, keys)))
    }
}
