//! Puts the rebuilt functions, the kept code and the data back together as one program.
//!
//! Everything stays in the order of the input. Data is never split or dropped, since an index may run on from one
//! label into the next.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use v32_emu::isa::Reg;

use super::Compiled;
use super::layout::{Line, Listing};
use crate::asm::{Data, Instr, Item, Label, Labels, Operand, Origin, Program, Statement};
use crate::flow::{Code, Flow};
use crate::ir::{Body, Func, Module, Source};

/// `labels` are the program's, and may have grown; `heads` has that of each routine. Instructions that no routine
/// reaches stay unless `drop_dead` agrees.
pub fn link(
    code: &Code,
    flow: &Flow,
    module: &Module,
    compiled: &Compiled,
    mut labels: Labels,
    heads: &SecondaryMap<Func, Option<Label>>,
    mut drop_dead: impl FnMut(usize) -> bool,
) -> Program {
    let input = &code.program.statements;
    let mut entries: Vec<(usize, Func)> = module.routines.iter().map(|(func, routine)| (routine.entry, func)).collect();
    entries.sort_unstable();
    let (mut reached, mut kept) = (vec![false; input.len()], vec![false; input.len()]);
    flow.routines.values().flat_map(|found| &found.reach).for_each(|&position| reached[position] = true);
    for routine in module.routines.values() {
        if let Body::Kept(body) = &routine.body {
            body.statements.iter().for_each(|&position| kept[position] = true);
        }
    }
    let shared = (1..=compiled.shared.len()).map(|number| labels.fresh(&format!("_shared_{number}"))).collect();
    let mut linker = Linker {
        input,
        module,
        entries: &entries,
        labels,
        output: Vec::new(),
        tables: Vec::new(),
        optional: Vec::new(),
        shared,
    };
    if let Some(top) = compiled.stack_top {
        let start = Statement::new(Item::Instr(Instr::Mov(Reg::SP, Operand::Imm(top))), input[code.start()].origin);
        linker.output.push(Statement { comment: Some(" the words above hold the static frames".into()), ..start });
    }
    // Labels and comments share the fate of the statement after them.
    let mut first = 0;
    for position in (0..=input.len()).filter(|&index| input.get(index).is_none_or(|statement| statement.words() > 0)) {
        let prefix = &input[std::mem::replace(&mut first, position + 1)..position];
        let here =
            entries[entries.partition_point(|entry| entry.0 < position)..].iter().take_while(|e| e.0 == position);
        let mut bodies =
            here.map(|entry| entry.1).filter(|&func| module.routines[func].function().is_some()).peekable();
        if bodies.peek().is_some() {
            linker.output.extend_from_slice(prefix);
            for func in bodies {
                let derived = heads[func].filter(|_| !flow.routines.is_valid(func));
                linker.output.extend(derived.map(|label| Statement::new(Item::Label(label), input[position].origin)));
                linker.function(func, &compiled.code[func]);
            }
        } else if code.instr(position).is_none() || kept[position] || !reached[position] && !drop_dead(position) {
            linker.output.extend(prefix.iter().chain(input.get(position)).cloned());
        } else {
            for statement in prefix.iter().filter(|statement| matches!(statement.item, Item::Label(_))) {
                linker.optional.push(linker.output.len());
                linker.output.push(Statement::new(statement.item.clone(), statement.origin));
            }
        }
    }
    for (number, lines) in compiled.shared.iter().enumerate() {
        linker.output.push(Statement::new(Item::Label(linker.shared[number]), Origin::default()));
        linker.function(Module::START, &Listing { lines: lines.clone(), ..Listing::default() });
    }
    linker.output.append(&mut linker.tables);
    linker.drop_unused_labels();
    let Program { files, constants, warnings, .. } = code.program;
    let (files, constants, warnings) = (files.clone(), constants.clone(), warnings.clone());
    Program { statements: linker.output, labels: linker.labels, files, constants, warnings }
}

struct Linker<'a> {
    input: &'a [Statement],
    module: &'a Module,
    /// The position of each routine, in order.
    entries: &'a [(usize, Func)],
    labels: Labels,
    output: Vec<Statement>,
    /// Jump tables, which go last.
    tables: Vec<Statement>,
    /// The labels of code that is gone, by their index in the output. Dead code that stays may still name them.
    optional: Vec<usize>,
    /// The label of each outlined routine.
    shared: Vec<Label>,
}

impl Linker<'_> {
    fn function(&mut self, func: Func, Listing { lines, tables, .. }: &Listing) {
        let name = &self.module.routines[func].name;
        let stem = if name.starts_with('_') { name.to_string() } else { format!("_{name}") };
        let targets: FxHashSet<usize> = (lines.iter())
            .filter_map(|line| if let Line::Jump(to, _) | Line::Branch { to, .. } = line { Some(*to) } else { None })
            .chain(tables.values().flatten().copied())
            .collect();
        let mut labels = FxHashMap::default();
        for line in lines {
            if let Line::Label(block) = line
                && targets.contains(block)
            {
                labels.insert(*block, self.labels.fresh(&format!("{stem}_{}", labels.len() + 1)));
            }
        }
        let mut table_labels = FxHashMap::default();
        for (number, blocks) in tables {
            let label = *table_labels.entry(number).or_insert(self.labels.fresh(&format!("{stem}_cases")));
            let items =
                [Item::Label(label), Item::Data(Data::Pointers(blocks.iter().map(|block| labels[block]).collect()))];
            self.tables.extend(items.map(|item| Statement::new(item, Origin::default())));
        }
        let mut owner = self.owner(Source(self.module.routines[func].entry as u32));
        for &line in lines {
            let (instr, source) = match line {
                Line::Label(block) => {
                    let label = labels.get(&block).map(|&label| Statement::new(Item::Label(label), Origin::default()));
                    self.output.extend(label);
                    continue;
                }
                Line::Instr(instr, source) | Line::Volatile(instr, source) => (instr, source),
                Line::TableAddress { to, number, source } => {
                    (Instr::Mov(to, Operand::Label(table_labels[&number])), source)
                }
                Line::CallShared(number, source) => (Instr::Call(Operand::Label(self.shared[number])), source),
                Line::Jump(to, source) => (Instr::Jmp(Operand::Label(labels[&to])), source),
                Line::Branch { when, cond, to, source } => {
                    (Instr::Branch { when, cond, target: Operand::Label(labels[&to]) }, source)
                }
            };
            let from = self.owner(source);
            let comment: Option<Arc<str>> = match line {
                Line::Volatile(..) => Some("@v".into()),
                _ => (std::mem::replace(&mut owner, from) != from)
                    .then(|| format!(" from {}", self.module.routines[from].name).into()),
            };
            self.output.push(Statement {
                item: Item::Instr(instr),
                origin: self.input[source.0 as usize].origin,
                comment,
            });
        }
    }

    /// The routine that starts nearest above a statement.
    fn owner(&self, source: Source) -> Func {
        self.entries[self.entries.partition_point(|entry| entry.0 <= source.0 as usize).saturating_sub(1)].1
    }

    fn drop_unused_labels(&mut self) {
        let mut used = FxHashSet::<Label>::default();
        for statement in &self.output {
            match &statement.item {
                Item::Instr(instr) => used.extend(instr.label()),
                Item::Data(Data::Pointers(labels)) => used.extend(labels),
                _ => {}
            }
        }
        let (mut index, mut optional) = (0, self.optional.iter().peekable());
        self.output.retain(|statement| {
            index += 1;
            optional.next_if_eq(&&(index - 1)).is_none()
                || matches!(statement.item, Item::Label(label) if used.contains(&label))
        });
    }
}
