//! Resume tokens and data channel tickets.

use std::fmt;

use super::{ErrorCode, Refusal};

/// 128 random bits. `Debug` hides them, so they cannot slip into a log.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Secret(pub [u8; 16]);

impl Secret {
    pub fn to_hex(self) -> String {
        format!("{:032x}", u128::from_be_bytes(self.0))
    }

    pub fn from_hex(hex: &str) -> Result<Secret, Refusal> {
        match u128::from_str_radix(hex, 16) {
            Ok(bits) if hex.len() == 32 => Ok(Secret(bits.to_be_bytes())),
            _ => Err(ErrorCode::BadToken.because("A token is 32 hexadecimal digits.")),
        }
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<hidden>")
    }
}
