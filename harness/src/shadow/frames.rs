//! The calls that have not returned, and the stack words that each has written.

use std::ops::Range;

use super::{Host, Kind, Listing, Site, Tag};

#[derive(Clone, Debug)]
pub struct Frame {
    /// Counts calls, so that a pointer into a frame that is gone matches no other.
    pub serial: u32,
    pub function: Option<usize>,
    /// SP on entry: the address of the return address.
    pub base: u32,
    /// The host's name for the chain of calls that leads here.
    pub context: u32,
    pub locals: Range<u32>,
    pub arguments: Range<u32>,
    /// The lowest word that the function has stored other than through SP. Only those below it are pushed for a call.
    pub lowest_local: u32,
    /// Where its arguments end, if the optimizer cannot tell how many it reads.
    pub arguments_end: u32,
    /// If the call was passed on through a register: the function that was called, and SP before the CALL.
    trampoline: Option<(usize, u32)>,
    /// The length of [`Frames::written`] on entry.
    mark: usize,
}

/// The outermost frame comes first, and is never left.
#[derive(Clone, Debug, Default)]
pub struct Frames {
    frames: Vec<Frame>,
    /// The stack words that have been written since they last were free.
    written: Vec<u32>,
    serial: u32,
}

impl Frames {
    pub fn all(&self) -> &[Frame] {
        &self.frames
    }

    #[inline(always)]
    pub fn top(&self) -> &Frame {
        self.frames.last().expect("the outermost frame is never left")
    }

    /// How many calls there have been.
    pub fn serial(&self) -> u32 {
        self.serial
    }

    /// The depth of the frame that a pointer to locals or arguments was made in, unless that has returned.
    #[inline(always)]
    pub fn owner(&self, pointer: Tag) -> Option<usize> {
        self.frames.binary_search_by_key(&pointer.index(), |frame| frame.serial).ok()
    }

    /// The depth of the frame that holds a stack word. The innermost holds all below it.
    pub fn holder(&self, address: u32) -> usize {
        self.frames.partition_point(|frame| frame.base >= address).saturating_sub(1)
    }

    /// `is_indirect` says that the function is reached through a register.
    pub fn enter(&mut self, listing: &Listing, function: Option<usize>, base: u32, context: u32, is_indirect: bool) {
        let place = |words: &Range<i32>| base.wrapping_add_signed(words.start)..base.wrapping_add_signed(words.end);
        let shape = function.map(|function| &listing.functions[function]);
        let (locals, arguments) = shape.map_or((0..0, 0..0), |shape| (place(&shape.locals), place(&shape.arguments)));
        let is_open = is_indirect || shape.is_some_and(|shape| shape.variadic);
        let end = self.frames.last().map(|caller| caller.lowest_local).filter(|&end| is_open && end > base);
        self.serial += 1;
        self.frames.push(Frame {
            serial: self.serial,
            function,
            base,
            context,
            locals,
            arguments,
            lowest_local: u32::MAX,
            arguments_end: end.unwrap_or(u32::MAX),
            trampoline: None,
            mark: self.written.len(),
        });
    }

    /// The innermost call goes on in the function at `site`, if one starts there.
    pub(super) fn pass_on(&mut self, listing: &Listing, site: Site, base: u32) {
        if let Some(function) = listing.function_at(site) {
            let left = self.frames.pop().expect("the outermost frame is never left");
            self.enter(listing, Some(function), base, left.context, true);
            let trampoline = left.trampoline.or(left.function.map(|called| (called, left.base.wrapping_add(1))));
            (self.top_mut().mark, self.top_mut().trampoline) = (left.mark, trampoline);
        }
    }

    #[inline(always)]
    fn top_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the outermost frame is never left")
    }

    /// The innermost function has stored to this word of its frame other than through SP.
    #[inline(always)]
    pub fn note_local(&mut self, address: u32) {
        let top = self.top_mut();
        top.lowest_local = top.lowest_local.min(if address < top.base { address } else { u32::MAX });
    }

    #[inline(always)]
    pub fn note_written(&mut self, address: u32) {
        self.written.push(address);
    }

    /// Leaves the frames whose return address lies below `sp`, and frees the words that they wrote. Returns the
    /// trampoline, if one of them was called through one and has not left SP as it was before the call.
    #[inline(always)]
    pub(super) fn unwind(&mut self, sp: u32, host: &mut impl Host) -> Option<usize> {
        let mut unbalanced = None;
        while let [_, .., Frame { base, context, mark, trampoline, .. }] = self.frames[..]
            && base < sp
        {
            let mut kept = mark;
            for index in mark..self.written.len() {
                let address = self.written[index];
                if address <= base {
                    host.free(address, Tag::new(Kind::Unwritten, context));
                } else {
                    self.written[kept] = address;
                    kept += 1;
                }
            }
            self.written.truncate(kept);
            self.frames.pop();
            unbalanced = trampoline.filter(|&(_, before)| before != sp).map(|(function, _)| function);
        }
        unbalanced
    }

    /// The tag of a stack address that has just been taken out of SP or BP.
    #[inline(always)]
    pub(super) fn classify(&self, address: u32) -> Tag {
        match self.top() {
            top if top.locals.contains(&address) => Tag::new(Kind::Locals, top.serial),
            top if top.arguments.contains(&address) => Tag::new(Kind::Arguments, top.serial),
            _ => Tag::STACK,
        }
    }
}
