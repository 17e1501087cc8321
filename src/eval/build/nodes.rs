//! Builds a graph from `node` settings.

use super::setting::EvaluatedSetting;
use crate::check::definition::Setting;
use crate::eval::builtins::cells::labels_in;
use crate::eval::problem;
use crate::eval::runtime::Runtime;
use crate::report::diagnostic::{Fallible, closest};
use crate::report::source::Span;
use crate::report::text::quote;
use crate::value::Str;
use crate::world::{Graph, Labels, MissingReverseEdge, Node};
use rustc_hash::FxHashMap;

struct NodeDeclaration<'s> {
    label: Str,
    item: &'s EvaluatedSetting,
    one_way: bool,
}

impl NodeDeclaration<'_> {
    /// The span of the node's list of neighbours.
    fn at(&self) -> Span {
        self.item.values[1].1
    }
}

fn check_name(label: &Str, at: Span) -> Fallible {
    if label.bytes().is_empty() || label.as_str().contains(char::is_whitespace) {
        Err(problem::node_name(at))
    } else {
        Ok(())
    }
}

/// The nodes, each once. A node in a derived world replaces the inherited one with the same name.
fn declarations<'s>(
    runtime: &mut Runtime,
    settings: &'s [EvaluatedSetting],
) -> Fallible<Vec<NodeDeclaration<'s>>> {
    let mut nodes: Vec<NodeDeclaration> = Vec::new();
    let mut indexes: FxHashMap<String, usize> = FxHashMap::default();
    for item in settings {
        let Setting::Node { one_way } = item.setting else {
            continue;
        };
        let (name, at) = &item.values[0];
        let label = runtime.context(*at).label(name)?;
        check_name(&label, *at)?;
        let index = *indexes
            .entry(label.as_str().to_owned())
            .or_insert(nodes.len());
        let node = NodeDeclaration {
            label: label.clone(),
            item,
            one_way,
        };
        match nodes.get_mut(index) {
            Some(first) if first.item.owner == item.owner => {
                let problem = problem::duplicate_node(*at, quote(label.as_str()));
                return Err(if first.item.span == item.span {
                    problem.caused_by(label.span())
                } else {
                    problem.with_label(first.at(), "first defined here")
                });
            }
            Some(inherited) => *inherited = node,
            None => nodes.push(node),
        }
    }
    Ok(nodes)
}

pub(super) fn graph(
    runtime: &mut Runtime,
    settings: &[EvaluatedSetting],
) -> Fallible<(Graph, Labels)> {
    let declared = declarations(runtime, settings)?;
    let mut labels = Labels::default();
    declared
        .iter()
        .for_each(|node| labels.push(node.label.as_str()));
    let mut nodes = Vec::new();
    let mut names = Vec::new();
    for node in &declared {
        let named = labels_in(runtime, &node.item.values[1].0, node.at(), |_, word| {
            node.one_way || labels.find(word).is_some()
        })?;
        if named.is_empty() && !node.one_way {
            return Err(problem::lone_node(node.at()));
        }
        let mut neighbours = Vec::new();
        for name in &named {
            if node.one_way && labels.find(name.as_str()).is_none() {
                check_name(name, node.at())?;
                labels.push(name.as_str());
            }
            let Some(usage) = labels.find(name.as_str()) else {
                let known = labels.all().map(|(label, _)| labels.text(label));
                return Err(problem::unknown_node(node.at(), quote(name.as_str()))
                    .suggest(name.span(), closest(name.as_str(), known))
                    .caused_by(name.span()));
            };
            neighbours.push(usage.first);
        }
        nodes.push(Node {
            neighbours,
            one_way: node.one_way,
        });
        names.push(named);
    }
    // Add the cells that appear only as neighbours.
    nodes.resize(labels.cells(), Node::default());
    match Graph::new(&nodes) {
        Ok(graph) => Ok((graph, labels)),
        Err(MissingReverseEdge((cell, side))) => {
            let node = &declared[cell.index()];
            let name = &names[cell.index()][side.0 as usize];
            let mut problem = problem::one_way(node.at(), node.label.as_str(), name.as_str());
            let other = declared.get(nodes[cell.index()].neighbours[side.0 as usize].index());
            if let Some(other) = other {
                problem = problem.with_label(other.at(), "its neighbours");
            }
            Err(problem.caused_by(name.span()))
        }
    }
}
