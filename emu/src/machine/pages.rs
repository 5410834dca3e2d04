//! The writable words of a machine, RAM and then the card, in one mapping that knows which pages have changed.
//!
//! The host hands out zeroed pages when they are first touched, so a new mapping costs little. A page that is not
//! marked equals its copy in the last image saved or loaded, and a page absent from an image is zero. Saving and
//! loading therefore touch only the pages that the program did.

use std::sync::Arc;

use memmap2::MmapMut;

use super::jit::Context;
use crate::isa::{CARD_WORDS, RAM_WORDS};

pub const PAGE_WORDS: usize = 1024;
const WORDS: usize = (RAM_WORDS + CARD_WORDS) as usize;
const PAGES: usize = WORDS / PAGE_WORDS;

type Page = [u32; PAGE_WORDS];

/// The contents of the mapping. Generated code reaches all of it from one register.
#[repr(C)]
pub struct Storage {
    /// Not zero for each page that may have changed.
    pub marks: [u8; PAGES],
    pub context: Context,
    pub words: [u32; WORDS],
}

impl Storage {
    #[inline(always)]
    pub fn write(&mut self, index: usize, value: u32) {
        self.words[index] = value;
        self.marks[index / PAGE_WORDS] = 1;
    }

    /// Clears the marks, and gives `visit` each marked page in order.
    fn take_marked(&mut self, mut visit: impl FnMut(usize, &mut Page)) {
        const GROUP: usize = 32;
        let pages = self.words.as_chunks_mut().0;
        for (group, marks) in self.marks.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
            if *marks != [0; GROUP] {
                let marked = (group * GROUP..).zip(std::mem::take(marks)).filter(|&(_, mark)| mark != 0);
                marked.for_each(|(number, _)| visit(number, &mut pages[number]));
            }
        }
    }
}

/// The pages that are not zero, in order. Images share the pages that they have in common.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image(Arc<[(usize, Arc<Page>)]>);

impl Image {
    pub fn page_ids(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|(_, page)| Arc::as_ptr(page).addr())
    }
}

pub struct Pages {
    mapping: MmapMut,
    base: Image,
}

impl Pages {
    pub fn new() -> Pages {
        let mapping = MmapMut::map_anon(size_of::<Storage>())
            .unwrap_or_else(|_| std::alloc::handle_alloc_error(std::alloc::Layout::new::<Storage>()));
        Pages { mapping, base: Image::default() }
    }

    #[inline(always)]
    pub fn storage(&self) -> &Storage {
        // SAFETY: the mapping has the size of a `Storage`, is aligned to a page, and any bytes are a valid one.
        unsafe { &*self.mapping.as_ptr().cast() }
    }

    #[inline(always)]
    pub fn storage_mut(&mut self) -> &mut Storage {
        // SAFETY: as in `storage`, and the mapping is borrowed exclusively.
        unsafe { &mut *self.mapping.as_mut_ptr().cast() }
    }

    pub fn save(&mut self) -> Image {
        let base = std::mem::take(&mut self.base);
        let mut old = base.0.iter().peekable();
        let mut pages = Vec::with_capacity(base.0.len());
        self.storage_mut().take_marked(|number, page| {
            pages.extend(std::iter::from_fn(|| old.next_if(|old| old.0 < number)).cloned());
            match old.next_if(|old| old.0 == number) {
                Some(old) if *old.1 == *page => pages.push(old.clone()),
                _ if *page == [0; PAGE_WORDS] => {}
                _ => pages.push((number, Arc::new(*page))),
            }
        });
        pages.extend(old.cloned());
        self.base = Image(pages.into());
        self.base.clone()
    }

    pub fn load(&mut self, image: &Image) {
        let base = std::mem::replace(&mut self.base, image.clone());
        let storage = self.storage_mut();
        if !Arc::ptr_eq(&base.0, &image.0) {
            let mut old = base.0.iter().peekable();
            for (number, page) in image.0.iter() {
                while let Some(gone) = old.next_if(|old| old.0 < *number) {
                    storage.marks[gone.0] = 1;
                }
                if !old.next_if(|old| old.0 == *number).is_some_and(|old| Arc::ptr_eq(&old.1, page)) {
                    storage.marks[*number] = 1;
                }
            }
            old.for_each(|gone| storage.marks[gone.0] = 1);
        }
        storage.take_marked(|number, page| match image.0.binary_search_by_key(&number, |entry| entry.0) {
            Ok(index) => *page = *image.0[index].1,
            Err(_) => page.fill(0),
        });
    }
}
