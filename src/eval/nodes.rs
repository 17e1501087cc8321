//! The setting `node`.

use super::definition::{Kind, Setting};
use super::machine::{Flow, Machine};
use super::names::WorldId;
use super::problem;
use super::text::Text;
use super::value::Value;
use crate::report::diagnostic::did_you_mean;
use crate::report::source::Span;
use crate::report::text::quote;
use crate::world::{Board, CellId, Graph, Labels, Unanswered};
use rustc_hash::FxHashMap;
use std::rc::Rc;

struct Node {
    label: Text,
    neighbours: Value,
    at: Span,
    owner: WorldId,
}

impl Machine {
    fn nodes(&mut self, settings: &[Rc<Setting>]) -> Flow<Vec<Node>> {
        let mut nodes: Vec<Node> = Vec::new();
        let mut places: FxHashMap<String, usize> = FxHashMap::default();
        for setting in settings {
            let Kind::Node(name, to) = &setting.kind else { continue };
            let label = name.value(self).and_then(|value| self.label(&value, name.span))?;
            let node = Node { label: label.clone(), neighbours: to.value(self)?, at: to.span, owner: setting.owner };
            if label.as_str().is_empty() || label.as_str().contains(char::is_whitespace) {
                return Err(self.fail(problem::node_name(name.span)));
            }
            let place = *places.entry(label.as_str().to_owned()).or_insert(nodes.len());
            match nodes.get_mut(place) {
                Some(first) if first.owner == node.owner => {
                    let what = format!("node {}", quote(label.as_str()));
                    return Err(self.fail(problem::said_twice(name.span, what).also(first.at, "first said here")));
                }
                Some(inherited) => *inherited = node,
                None => nodes.push(node),
            }
        }
        Ok(nodes)
    }

    pub(super) fn graph(&mut self, settings: &[Rc<Setting>]) -> Flow<Board> {
        let nodes = self.nodes(settings)?;
        let mut labels = Labels::default();
        nodes.iter().for_each(|node| labels.push(node.label.as_str()));
        let (mut names, mut neighbours) = (Vec::new(), Vec::new());
        for node in &nodes {
            let named = self.labels_in(&node.neighbours, &labels, node.at)?;
            if named.is_empty() {
                return Err(self.fail(problem::lone_node(node.at)));
            }
            let find = |name: &Text| {
                labels.find(name.as_str()).map(|bearers| bearers.first).ok_or_else(|| {
                    let help = did_you_mean(name.as_str(), labels.all());
                    self.fail_in(name, node.at, |span| problem::unknown_node(span, quote(name.as_str())).or_help(help))
                })
            };
            neighbours.push(named.iter().map(find).collect::<Flow<Vec<CellId>>>()?);
            names.push(named);
        }
        match Graph::new(&neighbours) {
            Ok(graph) => Ok(Board::of_graph(graph, labels)),
            Err(Unanswered((cell, side))) => {
                let (node, name) = (&nodes[cell.index()], &names[cell.index()][side.0 as usize]);
                let other = &nodes[neighbours[cell.index()][side.0 as usize].index()];
                Err(self.fail_in(name, node.at, |span| {
                    problem::one_way(span, node.label.as_str(), name.as_str()).also(other.at, "its neighbours")
                }))
            }
        }
    }
}
