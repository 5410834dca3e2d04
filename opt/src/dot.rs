//! The flow graph of a program, in the DOT language of Graphviz.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use cranelift_entity::EntityRef;

use crate::asm::{Item, Label, Program};
use crate::machine::{self, Block, BlockId, Functions, Graph, Kind};

/// The graph of the whole program, with a box around each function.
pub fn program(program: &Program) -> String {
    Picture::new(program).draw(|_| true)
}

/// The graph of the function that starts at the label `name`, if one does.
pub fn function(program: &Program, name: &str) -> Option<String> {
    let picture = Picture::new(program);
    let label = program.labels.find(name);
    let is_named = |&id: &BlockId| picture.name(id) == name || picture.labels(id).any(|own| Some(own) == label);
    let entry =
        picture.graph.blocks().map(|(id, _)| id).filter(|&id| picture.functions.entry(id) == id).find(is_named)?;
    Some(picture.draw(|function| function == entry))
}

struct Picture<'a> {
    program: &'a Program,
    graph: Graph,
    functions: Functions,
}

impl<'a> Picture<'a> {
    fn new(program: &'a Program) -> Picture<'a> {
        let graph = Graph::new(program, &[]);
        Picture { program, functions: Functions::new(program, &graph), graph }
    }

    fn labels(&self, block: BlockId) -> impl Iterator<Item = Label> {
        machine::labels(self.program, &self.graph, block)
    }

    /// What to call a block whose instructions are not shown.
    fn name(&self, id: BlockId) -> &'a str {
        match (self.graph[id].kind, self.labels(id).last()) {
            (_, Some(label)) => self.program.labels.name(label),
            (Kind::Data, _) => "data, or the end of the program",
            (Kind::Foreign, _) => "unknown code",
            _ if id == Graph::ENTRY => crate::ENTRY_NAME,
            _ if self.graph[id].statements.is_empty() => "through a register",
            _ => "another function",
        }
    }

    /// Only label names and instructions are written, and neither can hold a quote or a backslash.
    fn draw(&self, shows: impl Fn(BlockId) -> bool) -> String {
        let is_code = |block: &Block| block.kind != Kind::Data && !block.statements.is_empty();
        let mut shown = BTreeMap::<BlockId, Vec<BlockId>>::new();
        for (id, _) in self.graph.blocks().filter(|&(id, block)| is_code(block) && shows(self.functions.entry(id))) {
            shown.entry(self.functions.entry(id)).or_default().push(id);
        }
        let mut out = String::from("digraph flow {\n  node [shape=box, fontname=monospace, fontsize=10];\n");
        out += "  edge [fontname=\"sans-serif\", fontsize=9];\n";
        let mut line = |text: std::fmt::Arguments| writeln!(out, "{text}").expect("a string takes any text");
        for (&entry, blocks) in &shown {
            line(format_args!(
                "  subgraph cluster_{} {{\n    label=\"{}\"; color=gray;",
                entry.index(),
                self.name(entry)
            ));
            blocks.iter().for_each(|&id| line(format_args!("    {id} [label=\"{}\"];", self.text(id))));
            line(format_args!("  }}"));
        }
        let mut outside = BTreeSet::new();
        for &id in shown.values().flatten() {
            let block = &self.graph[id];
            let jump = if block.next.is_some() { "label=branch, color=darkorange" } else { "label=jump, color=blue" };
            let call = "label=call, color=darkgreen, style=dashed";
            for (to, style) in [(block.next, "label=\"fall-through\""), (block.jump, jump), (block.callee, call)] {
                let Some(to) = to else { continue };
                line(format_args!("  {id} -> {to} [{style}];"));
                outside.extend((!is_code(&self.graph[to]) || !shows(self.functions.entry(to))).then_some(to));
            }
        }
        outside.into_iter().for_each(|id| line(format_args!("  {id} [shape=oval, label=\"{}\"];", self.name(id))));
        out + "}\n"
    }

    fn text(&self, block: BlockId) -> String {
        let labels = &self.program.labels;
        let lines =
            self.program.statements[self.graph[block].statements.clone()].iter().map(|statement| {
                match statement.item {
                    Item::Label(label) => format!("{}:\\l", labels.name(label)),
                    Item::Instr(instr) => format!("  {}\\l", instr.display(labels)),
                    Item::Data(_) | Item::Blank => String::new(),
                }
            });
        lines.collect()
    }
}
