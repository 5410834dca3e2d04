//! An assembler that knows the front end's labels.

use dynasmrt::relocations::Relocation;
use dynasmrt::{DynamicLabel, VecAssembler};

use super::op::Label;
use super::runtime::Helper;

/// The routines at the start of every unit.
#[derive(Clone, Copy)]
pub struct Routines {
    pub dispatch: DynamicLabel,
    /// Dispatches after a RET.
    pub returned: DynamicLabel,
    pub leave: DynamicLabel,
    pub helpers: [DynamicLabel; Helper::ALL.len()],
}

pub struct Assembler<R: Relocation, S> {
    pub code: VecAssembler<R>,
    pub routines: Routines,
    /// Whatever the back end remembers from one operation to the next.
    #[cfg_attr(target_arch = "aarch64", expect(dead_code))]
    pub state: S,
    labels: Vec<DynamicLabel>,
}

impl<R: Relocation, S: Default> Assembler<R, S> {
    pub fn empty() -> Self {
        let mut code = VecAssembler::new(0);
        let [dispatch, returned, leave] = [(); 3].map(|()| code.new_dynamic_label());
        let helpers = Helper::ALL.map(|_| code.new_dynamic_label());
        Assembler {
            code,
            routines: Routines { dispatch, returned, leave, helpers },
            state: S::default(),
            labels: Vec::new(),
        }
    }

    pub fn label(&mut self, label: Label) -> DynamicLabel {
        while self.labels.len() <= label.0 as usize {
            self.labels.push(self.code.new_dynamic_label());
        }
        self.labels[label.0 as usize]
    }

    /// The distance in bytes from the start of the unit to a label that has been bound.
    pub fn position(&self, label: Label) -> usize {
        self.code.labels().resolve_dynamic(self.labels[label.0 as usize]).expect("every block is bound").0
    }

    pub fn finish(self) -> Vec<u8> {
        self.code.finalize().expect("every label is bound and within reach")
    }
}
