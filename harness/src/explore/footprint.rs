//! The memory that a set of snapshots takes, with each page that they share counted once.

use rustc_hash::FxHashMap;
use v32_emu::{MachineSnapshot, Snapshot};

/// A snapshot must be removed before it is dropped, since its pages are known by their addresses.
#[derive(Default)]
pub struct Footprint {
    holders: FxHashMap<usize, u32>,
    /// Each holder has its own list of pages.
    references: usize,
}

impl Footprint {
    pub fn bytes(&self) -> usize {
        self.holders.len() * MachineSnapshot::PAGE_BYTES + self.references * 2 * size_of::<usize>()
    }

    pub fn add(&mut self, snapshot: &Snapshot) {
        for page in snapshot.machine.page_ids() {
            *self.holders.entry(page).or_default() += 1;
            self.references += 1;
        }
    }

    pub fn remove(&mut self, snapshot: &Snapshot) {
        for page in snapshot.machine.page_ids() {
            let holders = self.holders.get_mut(&page).expect("the snapshot was added");
            *holders -= 1;
            if *holders == 0 {
                self.holders.remove(&page);
            }
            self.references -= 1;
        }
    }
}
