//! The disassembler, for `walk check --bytecode`. docs/architecture.md explains its notation.

use super::operand::Argument;
use super::{Code, Operand, Scalar, Slot, Word};
use crate::report::source::{FileId, Source, Span, printable_line, shorten};
use crate::value::TypeSet;

const MAX_SOURCE_WIDTH: usize = 120;

pub(crate) struct Disassembler<'l> {
    pub code: &'l Code,
    /// For each static slot, the name of its variable or the value of its constant.
    pub statics: Vec<String>,
    /// The name of the variable in each word of the script's frame, from word 1.
    pub globals: Vec<String>,
}

impl Disassembler<'_> {
    /// Disassembles the functions that were compiled from `file`.
    pub fn lines(&self, file: FileId, source: &Source) -> Vec<String> {
        let source_lines: Vec<&str> = source.text().split('\n').collect();
        let span_at = |address: usize| self.code.locations[address].span;
        let is_own = |span: Span| span.file == file && span.start < span.end;
        let mut lines = Vec::new();
        for (id, function) in self.code.functions.iter().enumerate() {
            if !(function.entry..function.end).map(span_at).any(is_own) {
                continue;
            }
            let title = match function.title.as_str() {
                "" if function.is_top_level => "the script",
                "" => "a setting or an answer",
                title => title,
            };
            lines.push(format!("body {id}: {title}"));
            let mut last_line = 0;
            for address in function.entry..function.end {
                let line = source.position(span_at(address).start as usize).line;
                if is_own(span_at(address)) && std::mem::replace(&mut last_line, line) != line {
                    let text = shorten(source_lines[line - 1].trim(), MAX_SOURCE_WIDTH);
                    lines.push(format!("{line:>4} | {text}"));
                }
                lines.push(self.instruction(address, function.is_top_level));
            }
        }
        lines.iter().map(|line| printable_line(line)).collect()
    }

    fn instruction(&self, address: usize, is_top_level: bool) -> String {
        let parts = self.code.instructions[address].parts();
        let list = |arguments: &[&dyn Argument]| {
            let mut words = Vec::new();
            for argument in arguments {
                words.extend(argument.describe());
                let operands = argument.operands().into_iter();
                words.extend(operands.map(|operand| self.operand(operand, is_top_level)));
                words.extend(argument.label().map(|label| format!("@{}", label.0)));
            }
            words.join(", ")
        };
        let mut words = vec![list(&parts.inputs), list(&parts.outputs)];
        words.pop_if(|outputs| outputs.is_empty());
        let arguments = words.join(" -> ");
        let line = format!("{address:>11}  {:<17} {}", parts.name, arguments.trim());
        line.trim_end().into()
    }

    fn operand(&self, operand: Operand, is_top_level: bool) -> String {
        let global = |word: Word| self.globals.get(usize::from(word.0) - 1).cloned();
        match operand {
            Operand::Unboxed(types, Scalar { word, constant }) => match word {
                Word::ZERO if types == TypeSet::BOOL => (constant != 0).to_string(),
                Word::ZERO => constant.to_string(),
                _ if is_top_level && let Some(name) = global(word) => name,
                _ => format!("%{}", word.0),
            },
            Operand::Global(_, it) => global(it.0).unwrap_or_default(),
            Operand::Value(Slot { index, is_local }) if is_local => format!("${index}"),
            Operand::Value(slot) => self.statics[slot.index as usize].clone(),
            Operand::Temporary(_) => self.operand(operand.non_consuming(), is_top_level) + "!",
        }
    }
}
