//! The storage buffer that an instrumented shader writes: a header, and then one slot for each invocation.
//!
//! Several surfaces of a mesh pass may cover the traced pixel, so each invocation there claims a slot of its own. A slot
//! holds the program's index, the words that the invocation needed, and then its events. An event is the number of its
//! tracepoint, counted from 1, followed by its values. One that does not fit is dropped, and so is every later one.

/// The most words in a slot: 4 MiB.
pub const MAX_SLOT_WORDS: u32 = 1 << 20;

/// Where a slot holds the program's index.
pub const PROGRAM_WORD: u32 = 0;
/// Where a slot holds how many words the invocation needed, whether or not they fit.
pub const LENGTH_WORD: u32 = 1;
/// Where a slot's events start.
pub const FIRST_EVENT_WORD: u32 = 2;

/// The words of the header, in order.
#[derive(Clone, Copy)]
pub enum HeaderWord {
    /// Counts the invocations that asked for a slot.
    Claimed,
    X,
    Y,
    Z,
    Slots,
    SlotWords,
    Tags,
    Store,
    /// One more than the `x` of a thread that made the store, or 0.
    WriterX,
    WriterY,
    WriterZ,
}

/// The name of each [`HeaderWord`] in the WGSL.
pub const HEADER: [&str; 11] =
    ["claimed", "x", "y", "z", "slots", "slot_words", "tags", "store", "writer_x", "writer_y", "writer_z"];

/// What the host asks an instrumented shader to record.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Request {
    /// The thread's id in the dispatch, or the pixel with a `z` of 0.
    pub at: [u32; 3],
    pub slots: u32,
    /// At least [`FIRST_EVENT_WORD`].
    pub slot_words: u32,
    /// Whether a pixel shader writes the number of its slot, counted from 1, in place of its first output. The
    /// depth test and the order of the draws then decide which number stays.
    pub tags: bool,
    /// Asks which thread stores to the texel `at` of a texture. It is the number of that texture's first
    /// [`Store`](super::Event::Store) tracepoint, or 0.
    pub store: u32,
}

impl Request {
    /// The start of the buffer. The rest must hold zeros.
    pub fn header(&self) -> [u32; HEADER.len()] {
        let [x, y, z] = self.at;
        [0, x, y, z, self.slots, self.slot_words, self.tags.into(), self.store, 0, 0, 0]
    }

    /// The size of the buffer. WebGPU cannot bind an empty array, so there is always room for one slot.
    pub fn words(&self) -> usize {
        HEADER.len() + self.slots.max(1) as usize * self.slot_words as usize
    }
}

/// The buffer after a run.
#[derive(Clone, Copy)]
pub struct Record<'a>(pub &'a [u32]);

/// What one invocation wrote.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub program: usize,
    /// The size of slot that would hold all of its events.
    pub needed_words: u32,
    pub is_cut: bool,
    pub(super) events: &'a [u32],
}

impl<'a> Record<'a> {
    fn header(self, word: HeaderWord) -> u32 {
        self.0.get(word as usize).copied().unwrap_or(0)
    }

    /// How many invocations ran at the pixel or as the thread. That may be more than there are slots.
    pub fn invocations(self) -> u32 {
        self.header(HeaderWord::Claimed)
    }

    /// The answer to [`Request::store`].
    pub fn writer(self) -> Option<[u32; 3]> {
        let [x, y, z] = [HeaderWord::WriterX, HeaderWord::WriterY, HeaderWord::WriterZ].map(|word| self.header(word));
        Some([x.checked_sub(1)?, y, z])
    }

    pub fn slot(self, index: u32) -> Option<Slot<'a>> {
        let size = self.header(HeaderWord::SlotWords);
        if index >= self.invocations().min(self.header(HeaderWord::Slots)) || size < FIRST_EVENT_WORD {
            return None;
        }
        let words = self.0.get(HEADER.len()..)?.chunks_exact(size as usize).nth(index as usize)?;
        let needed_words = words[LENGTH_WORD as usize];
        Some(Slot {
            program: words[PROGRAM_WORD as usize] as usize,
            needed_words,
            is_cut: needed_words > size,
            events: &words[FIRST_EVENT_WORD as usize..],
        })
    }
}
