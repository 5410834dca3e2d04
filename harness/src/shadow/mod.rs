//! Runs the original program with a tag on every word, to see where it leaves what the optimizer assumes.
//!
//! A tag says whether a word is a number, an address in some object, or something that optimizing may change: a
//! stack word that was never written, or the result of calculating with an address. Such a word may be copied
//! freely. The [`Host`] hears of it once it decides something, and of every access that leaves its object.
//!
//! The host supplies memory and ports. The sanitizer's are those of a real play, and the checker's are made up.

mod frames;
mod listing;
mod word;

use v32_emu::End;
use v32_emu::isa::{ADDRESS_MASK, BinOp, CARD_BASE, CARTRIDGE_BASE, HardwareError, Port, RAM_WORDS, Reg, UnOp};

pub use frames::{Frame, Frames};
use listing::{IMMEDIATE, Op};
pub use listing::{Listing, Object, Site};
pub use word::{Kind, Tag, Word};

/// RAM from here up is the stack's.
pub const STACK_FLOOR: u32 = 0x30_0000;

const SP: u8 = Reg::SP.index() as u8;
const BP: u8 = Reg::BP.index() as u8;
const CR: u8 = Reg::CR.index() as u8;
const SR: u8 = Reg::SR.index() as u8;
const DR: u8 = Reg::DR.index() as u8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Wait,
    End(End),
    /// No instruction of the listing starts at the address that the program went to.
    Left,
    /// The host does not want to go on.
    Refused,
}

impl From<HardwareError> for Stop {
    fn from(error: HardwareError) -> Stop {
        Stop::End(End::Fault(error))
    }
}

/// What a word decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Use {
    Branch,
    Address,
    /// Whether an operation raises a hardware error.
    Operand,
    Port(Port),
    Card,
}

/// A load or a store.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub pointer: Word,
    pub address: u32,
    pub writes: bool,
}

pub trait Host {
    /// Whether an index must stay inside a global too. The optimizer does not assume so.
    const BOUNDS_GLOBALS: bool;

    /// Reads a word outside the cartridge. The address has no top bits.
    fn load(&mut self, at: &Tracker, address: u32) -> Result<Word, Stop>;

    /// Returns the tag that the word had.
    fn store(&mut self, at: &Tracker, address: u32, word: Word) -> Result<Tag, Stop>;

    /// Gives a stack word this tag, as its frame is left.
    fn free(&mut self, address: u32, tag: Tag);

    fn input(&mut self, at: &Tracker, port: Port) -> Result<Word, Stop>;

    fn output(&mut self, at: &Tracker, port: Port, word: Word) -> Result<(), Stop>;

    /// The context of a call to `function` from `at`.
    fn context(&mut self, at: &Tracker, function: Option<usize>) -> u32;

    /// The tag of `op a`, for a number whose tag has an index.
    fn unary(&mut self, op: UnOp, a: Word) -> Tag;

    /// The tag of `a op b`, for numbers of which one's tag has an index.
    fn binary(&mut self, op: BinOp, a: Word, b: Word) -> Tag;

    /// The tag of a result that depends on where optimizing puts `a` or `b`.
    fn calculated(&mut self, at: &Tracker, a: Word, b: Word) -> Tag;

    /// What the program gets when it loads a stack word that it has not written.
    fn unwritten(&mut self, at: &Tracker, address: u32, word: Word) -> Word;

    /// An unstable word decides something.
    fn relied_on(&mut self, at: &Tracker, word: Word, how: Use) -> Result<(), Stop>;

    /// An access leaves its pointer's object, or reaches the stack or ROM through a number. A tag replaces that of the
    /// word loaded.
    fn strayed(&mut self, at: &Tracker, access: Access) -> Result<Option<Tag>, Stop>;

    /// A function that was called through `trampoline` has returned, and has not popped just what that pushed.
    fn unbalanced(&mut self, at: &Tracker, trampoline: usize) -> Result<(), Stop>;

    /// The program goes one way if `condition` is zero, and another if not.
    fn branch(&mut self, _at: &Tracker, _condition: Word) {}

    /// A number whose tag has an index is an address, or is added to `base` to make one.
    fn addressed(&mut self, _number: Word, _base: Option<Word>) {}

    /// The program jumps to an address in a register.
    fn dispatch(&mut self, _at: &Tracker, _target: Word) -> Result<(), Stop> {
        Ok(())
    }

    /// An operation is about to raise a hardware error because of `operand`.
    fn failing(&mut self, _operand: Word) {}
}

/// The processor, with tags.
#[derive(Clone, Debug)]
pub struct Tracker {
    /// The registers, then the immediate. The size lets a mask stand in for a bounds check.
    regs: [Word; 2 * Reg::COUNT],
    /// The instruction that is running, or ran last.
    pub site: Site,
    pub next: Site,
    pub frames: Frames,
}

impl Tracker {
    /// `frames` must hold at least the outermost.
    pub fn new(regs: [Word; Reg::COUNT], next: Site, frames: Frames) -> Tracker {
        let regs = std::array::from_fn(|index| regs.get(index).copied().unwrap_or_default());
        Tracker { regs, site: next, next, frames }
    }

    pub fn regs(&self) -> &[Word] {
        &self.regs[..Reg::COUNT]
    }

    pub fn regs_mut(&mut self) -> &mut [Word] {
        &mut self.regs[..Reg::COUNT]
    }

    pub fn sp(&self) -> u32 {
        self.get(SP).value
    }

    #[inline(always)]
    fn get(&self, slot: u8) -> Word {
        self.regs[usize::from(slot) % self.regs.len()]
    }

    #[inline(always)]
    fn set(&mut self, slot: u8, word: Word) {
        self.regs[usize::from(slot) % self.regs.len()] = word;
    }

    /// Sets a register to an address that is a constant away from the one it was made from.
    #[inline(always)]
    fn set_near(&mut self, slot: u8, mut word: Word) {
        if word.tag == Tag::STACK && slot < BP {
            word.tag = self.frames.classify(word.value);
        }
        self.set(slot, word);
    }

    /// Runs one cycle. After a hardware error the state means nothing.
    #[inline(always)]
    pub fn step<H: Host>(&mut self, listing: &Listing, host: &mut H) -> Result<(), Stop> {
        let line = listing.lines.get(self.next as usize).ok_or(Stop::Left)?;
        self.site = self.next;
        self.next += u32::from(line.words);
        let is_number = !H::BOUNDS_GLOBALS && line.immediate.tag.kind() == Kind::Global;
        self.set(IMMEDIATE, if is_number { Word::number(line.immediate.value) } else { line.immediate });
        let (a, b) = (self.get(line.a), self.get(line.b));
        match line.op {
            Op::None => return Err(Stop::Left),
            Op::Hlt => return Err(Stop::End(End::Halt)),
            Op::Wait => return Err(Stop::Wait),
            Op::Jmp => self.jump(listing, host, line.b)?,
            Op::Call => {
                if line.b != IMMEDIATE {
                    self.check_target(host, b)?;
                }
                self.unwind(host)?;
                self.call(listing, host, b.value, line.b != IMMEDIATE)?;
            }
            Op::Ret => {
                let target = self.pop(listing, host)?;
                self.rely(host, target, Use::Address)?;
                self.next = site_of(target.value);
                self.unwind(host)?;
            }
            Op::Branch(when) => {
                if self.test(host, a)? == when {
                    self.jump(listing, host, line.b)?;
                }
            }
            Op::Copy if line.displacement == 0 => self.set_near(line.a, b),
            Op::Copy => {
                let sum = self.binary(listing, host, BinOp::Iadd, b, Word::number(line.displacement as u32))?;
                self.set_near(line.a, sum);
            }
            Op::Load => {
                let word = self.load(listing, host, b, line.displacement)?;
                self.set(line.a, word);
            }
            Op::Store => {
                if line.b == BP {
                    self.frames.note_local(b.value.wrapping_add_signed(line.displacement));
                }
                self.store(listing, host, b, line.displacement, a)?;
            }
            Op::Push => self.push(listing, host, a)?,
            Op::Pop => {
                let word = self.pop(listing, host)?;
                self.set(line.a, if line.a == SP { Word { value: word.value.wrapping_add(1), ..word } } else { word });
            }
            Op::In(port) if !port.is_readable() => return Err(HardwareError::PortRead.into()),
            Op::In(port) => {
                let word = host.input(self, port.canonical())?;
                self.set(line.a, word);
            }
            Op::Out(port) if !port.is_writable() => return Err(HardwareError::PortWrite.into()),
            Op::Out(port) => host.output(self, port.canonical(), b)?,
            Op::Movs | Op::Sets | Op::Cmps => self.string(listing, host, line.op, line.a)?,
            Op::Unary(op) => {
                let word = self.unary(host, op, a)?;
                self.set(line.a, word);
            }
            Op::Binary(op) => {
                let word = self.binary(listing, host, op, a, b)?;
                if line.b == IMMEDIATE { self.set_near(line.a, word) } else { self.set(line.a, word) }
            }
        }
        Ok(())
    }

    /// Pushes the address of the next instruction and enters the function at `target`.
    #[inline(always)]
    pub fn call(
        &mut self,
        listing: &Listing,
        host: &mut impl Host,
        target: u32,
        is_indirect: bool,
    ) -> Result<(), Stop> {
        let function = listing.function_at(site_of(target));
        let context = host.context(self, function);
        self.frames.enter(listing, function, self.sp().wrapping_sub(1), context, is_indirect);
        self.push(listing, host, listing.in_rom(self.next.wrapping_add(CARTRIDGE_BASE), 0))?;
        self.next = site_of(target);
        Ok(())
    }

    #[inline(always)]
    fn jump(&mut self, listing: &Listing, host: &mut impl Host, slot: u8) -> Result<(), Stop> {
        let target = self.get(slot);
        self.next = site_of(target.value);
        if slot != IMMEDIATE {
            self.check_target(host, target)?;
            self.unwind(host)?;
            self.frames.pass_on(listing, self.next, self.sp());
        }
        Ok(())
    }

    #[inline(always)]
    fn unwind(&mut self, host: &mut impl Host) -> Result<(), Stop> {
        self.frames.unwind(self.sp(), host).map_or(Ok(()), |trampoline| host.unbalanced(self, trampoline))
    }

    fn check_target(&self, host: &mut impl Host, target: Word) -> Result<(), Stop> {
        self.rely(host, target, Use::Address)?;
        host.dispatch(self, target)
    }

    #[inline(always)]
    fn rely(&self, host: &mut impl Host, word: Word, how: Use) -> Result<(), Stop> {
        if word.tag.kind() == Kind::Unstable { host.relied_on(self, word, how) } else { Ok(()) }
    }

    #[inline(always)]
    fn test(&self, host: &mut impl Host, condition: Word) -> Result<bool, Stop> {
        self.rely(host, condition, Use::Branch)?;
        host.branch(self, condition);
        Ok(condition.value != 0)
    }

    fn unary(&self, host: &mut impl Host, op: UnOp, a: Word) -> Result<Word, Stop> {
        let tag = match a.tag.kind() {
            Kind::Number if a.tag != Tag::NUMBER => host.unary(op, a),
            Kind::Unstable => a.tag,
            _ if a.tag.moves() && !matches!(op, UnOp::Cib | UnOp::Bnot) => host.calculated(self, a, a),
            _ => Tag::NUMBER,
        };
        if op.can_fault() {
            self.rely(host, Word { tag, ..a }, Use::Operand)?;
        }
        Ok(Word { value: op.eval(a.value).inspect_err(|_| host.failing(a))?, tag })
    }

    #[inline(always)]
    fn binary(&self, listing: &Listing, host: &mut impl Host, op: BinOp, a: Word, b: Word) -> Result<Word, Stop> {
        let tag = match (a.tag, b.tag) {
            (Tag::NUMBER, Tag::NUMBER) => Tag::NUMBER,
            (first, second) if first.is_number() && second.is_number() => host.binary(op, a, b),
            (first, Tag::NUMBER) if matches!(op, BinOp::Iadd | BinOp::Isub) => first,
            _ => self.mix(listing, host, op, a, b)?,
        };
        Ok(Word {
            value: op.eval(a.value, b.value).inspect_err(|_| host.failing(if b.tag == Tag::NUMBER { a } else { b }))?,
            tag,
        })
    }

    /// The tag of an operation on words that are not both numbers.
    #[inline(never)]
    fn mix(&self, listing: &Listing, host: &mut impl Host, op: BinOp, a: Word, b: Word) -> Result<Tag, Stop> {
        let data = |word: Word| (word.tag.kind() == Kind::Rom).then(|| &listing.object(word.tag).words);
        let same_object = a.tag == b.tag || data(a).is_some_and(|run| !run.is_empty() && Some(run) == data(b));
        let tag = word::combine(op, a, b, same_object).unwrap_or_else(|| host.calculated(self, a, b));
        if op.can_fault() && (!b.tag.is_number() || matches!(op, BinOp::Atan2 | BinOp::Pow)) {
            self.rely(host, Word { tag, ..b }, Use::Operand)?;
        }
        let (base, index) = if a.tag.is_number() { (b, a) } else { (a, b) };
        if tag.moves() && index.tag.is_number() && index.tag != Tag::NUMBER {
            host.addressed(index, Some(base));
        }
        Ok(tag)
    }

    /// Checks an access, and returns its address and the tag that replaces the one of the word loaded.
    #[inline(always)]
    fn locate(
        &self,
        listing: &Listing,
        host: &mut impl Host,
        pointer: Word,
        displacement: i32,
        writes: bool,
    ) -> Result<(u32, Option<Tag>), Stop> {
        let address = pointer.value.wrapping_add_signed(displacement);
        let frame = || self.frames.owner(pointer.tag).map(|depth| &self.frames.all()[depth]);
        let is_inside = match pointer.tag.kind() {
            Kind::Stack => (STACK_FLOOR..self.frames.top().arguments_end.min(RAM_WORDS)).contains(&address),
            Kind::Number => {
                if pointer.tag != Tag::NUMBER {
                    host.addressed(pointer, None);
                }
                address < STACK_FLOOR
                    || (CARD_BASE..=ADDRESS_MASK).contains(&address)
                    || !listing.rom_moves && (CARTRIDGE_BASE..CARD_BASE).contains(&address)
            }
            Kind::Locals => frame().is_some_and(|frame| frame.locals.contains(&address)),
            Kind::Arguments => frame().is_some_and(|frame| frame.arguments.contains(&address)),
            Kind::Rom | Kind::Global => listing.object(pointer.tag).words.contains(&address),
            Kind::Unstable | Kind::Unwritten => {
                host.relied_on(self, pointer, Use::Address)?;
                true
            }
        };
        let tag = if is_inside { None } else { host.strayed(self, Access { pointer, address, writes })? };
        Ok((address & ADDRESS_MASK, tag))
    }

    #[inline(always)]
    fn load(&self, listing: &Listing, host: &mut impl Host, pointer: Word, displacement: i32) -> Result<Word, Stop> {
        let (address, stray) = self.locate(listing, host, pointer, displacement, false)?;
        let word = match address & !0x0FFF_FFFF {
            CARTRIDGE_BASE => listing.rom_word(address - CARTRIDGE_BASE).ok_or(HardwareError::MemoryRead)?,
            _ => host.load(self, address)?,
        };
        Ok(match stray {
            Some(tag) => Word { tag, ..word },
            None if word.tag.kind() == Kind::Unwritten => host.unwritten(self, address, word),
            None => word,
        })
    }

    #[inline(always)]
    fn store(
        &mut self,
        listing: &Listing,
        host: &mut impl Host,
        pointer: Word,
        displacement: i32,
        word: Word,
    ) -> Result<(), Stop> {
        let (address, _) = self.locate(listing, host, pointer, displacement, true)?;
        if host.store(self, address, word)?.kind() == Kind::Unwritten {
            self.frames.note_written(address);
        }
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, listing: &Listing, host: &mut impl Host, word: Word) -> Result<(), Stop> {
        let sp = self.get(SP);
        self.store(listing, host, sp, -1, word)?;
        self.set(SP, Word { value: sp.value.wrapping_sub(1), ..sp });
        Ok(())
    }

    #[inline(always)]
    fn pop(&mut self, listing: &Listing, host: &mut impl Host) -> Result<Word, Stop> {
        let sp = self.get(SP);
        let word = self.load(listing, host, sp, 0)?;
        self.set(SP, Word { value: sp.value.wrapping_add(1), ..sp });
        if self.sp() >= RAM_WORDS { Err(HardwareError::StackUnderflow.into()) } else { Ok(word) }
    }

    /// One word of MOVS, SETS or CMPS.
    #[inline(never)]
    fn string(&mut self, listing: &Listing, host: &mut impl Host, op: Op, result: u8) -> Result<(), Stop> {
        let (source, destination) = (self.get(SR), self.get(DR));
        let word = if let Op::Sets = op { source } else { self.load(listing, host, source, 0)? };
        if let Op::Cmps = op {
            let other = self.load(listing, host, destination, 0)?;
            let difference = self.binary(listing, host, BinOp::Isub, other, word)?;
            self.set(result, difference);
            if self.test(host, difference)? {
                return Ok(());
            }
        } else {
            self.store(listing, host, destination, 0, word)?;
        }
        for &slot in if let Op::Sets = op { &[DR][..] } else { &[SR, DR] } {
            let pointer = self.get(slot);
            self.set(slot, Word { value: pointer.value.wrapping_add(1), ..pointer });
        }
        let count = self.get(CR);
        self.rely(host, count, Use::Branch)?;
        if count.value as i32 > 0 {
            self.set(CR, Word { value: count.value - 1, ..count });
        }
        if count.value as i32 > 1 {
            self.next = self.site;
        }
        Ok(())
    }
}

#[inline(always)]
fn site_of(address: u32) -> Site {
    (address & ADDRESS_MASK).wrapping_sub(CARTRIDGE_BASE)
}
