//! Makes and recognises the secrets that the panel hands out.

use sha2::{Digest, Sha256};

/// A token starts with a letter, since CC:Tweaked turns a number-like setting into a number.
pub const AGENT_PREFIX: &str = "bda_";
pub const COMPUTER_PREFIX: &str = "bdc_";
pub const COMPUTER_TOKEN_LENGTH: usize = COMPUTER_PREFIX.len() + 2 * TOKEN_BYTES;

const TOKEN_BYTES: usize = 24;

/// No two of these look alike, in the game's font either.
const ALPHABET: &[u8] = b"23456789abcdefghjkmnpqrstuvwxyz";

/// About 59 bits: too many to guess in a code's ten minutes, at any speed.
pub const CODE_LENGTH: usize = 12;

pub fn new_token(prefix: &str) -> String {
    format!("{prefix}{}", hex::encode(rand::random::<[u8; TOKEN_BYTES]>()))
}

pub fn is_token(text: &str) -> bool {
    let digits = [AGENT_PREFIX, COMPUTER_PREFIX].iter().find_map(|start| text.strip_prefix(start));
    digits.is_some_and(|digits| digits.len() == 2 * TOKEN_BYTES)
}

pub fn new_pairing_code() -> String {
    random_word(CODE_LENGTH)
}

/// The code that someone meant, in whatever case and with whatever gaps they typed it.
pub fn pairing_code(typed: &str) -> Option<String> {
    let code = without_gaps(typed).to_ascii_lowercase();
    (code.len() == CODE_LENGTH && code.bytes().all(|byte| ALPHABET.contains(&byte))).then_some(code)
}

pub fn without_gaps(typed: &str) -> String {
    typed.replace([' ', '-'], "")
}

/// Overwrites every computer's token in `bytes`, and says whether there was one.
pub fn mask_computer_tokens(bytes: &mut [u8]) -> bool {
    let (length, mut found) = (COMPUTER_TOKEN_LENGTH, false);
    for start in 0..(bytes.len() + 1).saturating_sub(length) {
        let (prefix, digits) = bytes[start..start + length].split_at_mut(COMPUTER_PREFIX.len());
        if prefix == COMPUTER_PREFIX.as_bytes() && digits.iter().all(u8::is_ascii_hexdigit) {
            digits.fill(b'*');
            found = true;
        }
    }
    found
}

/// About 99 bits, in groups that can be read out.
pub fn new_password() -> String {
    [5; 4].map(random_word).join("-")
}

/// What is stored of a token or a code. They are random, so a fast hash will do.
pub fn hash(secret: &str) -> Vec<u8> {
    Sha256::digest(secret).to_vec()
}

fn random_word(length: usize) -> String {
    (0..length).map(|_| char::from(ALPHABET[rand::random_range(..ALPHABET.len())])).collect()
}
