//! Reading code that the emulator cannot run, for the checks that do not run it.

use crate::isa::{Action, Effects, Instruction, gfx7};
use crate::lanes::WaveSize;

/// Gives the length and the text of the instruction that some code starts with.
pub(crate) type Disassemble<'a> = dyn Fn(&[u8]) -> Option<(usize, String)> + 'a;

/// Fills in what the decoder does not know.
pub(crate) struct Reader<'a> {
    pub(crate) disassemble: &'a Disassemble<'a>,
    /// The code is for GFX7, and was decoded as RDNA 2's.
    pub(crate) is_gfx7: bool,
}

impl Reader<'_> {
    /// Takes the decoder's word for everything.
    pub(crate) const DECODER: Reader<'static> = Reader { disassemble: &|_| None, is_gfx7: false };

    /// The effects of `instruction`, which was decoded from the start of `code`. This may correct its length.
    pub(super) fn effects(&self, instruction: &mut Instruction, code: &[u8], wave_size: WaveSize) -> Effects {
        let mut effects = match self.text(instruction, code) {
            Some((bytes, text)) => {
                (instruction.bytes, instruction.action) = (bytes, Action::Unsupported("instruction"));
                Effects::parse(instruction.address, &text)
            }
            None => instruction.effects(&instruction.action, wave_size),
        };
        if self.is_gfx7 {
            gfx7::recount(&mut effects);
        }
        effects
    }

    /// The length and the text of an instruction for which the decoder's do not hold.
    pub(super) fn text(&self, instruction: &Instruction, code: &[u8]) -> Option<(u8, String)> {
        let is_unknown = matches!(instruction.action, Action::Unsupported(_));
        let own = self.is_gfx7.then(|| gfx7::disassemble(code)).flatten();
        let (bytes, text) = own.or_else(|| is_unknown.then(|| (self.disassemble)(code))?)?;
        Some((u8::try_from(bytes).ok().filter(|&bytes| bytes > 0 && bytes % 4 == 0)?, text))
    }
}
