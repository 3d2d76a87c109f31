//! Fixed-size fields: big-endian integers, and text padded with zero bytes.

use crate::message::ErrorCode::Malformed;
use crate::message::Refusal;
use crate::message::sanitize::cut;

pub const NAME_BYTES: usize = 32;

/// `text` as a `char[size]`.
pub fn padded(text: &str, size: usize) -> Vec<u8> {
    let mut field = cut(text, size).as_bytes().to_vec();
    field.resize(size, 0);
    field
}

/// Takes one field after another from the front of a payload.
pub struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    /// Reads all of `payload` with `read`. Bytes too few or too many are refused.
    pub fn read_all<T>(
        payload: &'a [u8],
        read: impl FnOnce(&mut Fields<'a>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mut fields = Fields(payload);
        let value = read(&mut fields)?;
        match fields.0.len() {
            0 => Ok(value),
            1 => Err(Malformed.because("The payload has 1 byte too many.")),
            extra => Err(Malformed.because(format!("The payload has {extra} bytes too many."))),
        }
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Refusal> {
        let (field, rest) = self.0.split_first_chunk().ok_or_else(|| {
            let left = self.0.len();
            Malformed.because(format!("The payload is too short: a {N}-byte field has {left}."))
        })?;
        self.0 = rest;
        Ok(*field)
    }

    pub fn u8(&mut self) -> Result<u8, Refusal> {
        self.array().map(u8::from_be_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, Refusal> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, Refusal> {
        self.array().map(u32::from_be_bytes)
    }

    /// A `char[N]`. What follows its first zero is ignored, as C leaves garbage there.
    pub fn text<const N: usize>(&mut self) -> Result<String, Refusal> {
        let text = self.array::<N>()?.into_iter().take_while(|&byte| byte != 0).collect();
        String::from_utf8(text).map_err(|_| {
            Malformed.because("A text field is not valid UTF-8. Was it cut inside a character?")
        })
    }

    pub fn name(&mut self) -> Result<String, Refusal> {
        self.text::<NAME_BYTES>()
    }

    pub fn rest(&mut self) -> &'a [u8] {
        std::mem::take(&mut self.0)
    }
}
