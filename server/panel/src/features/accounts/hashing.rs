//! Argon2id at its default cost, in memory that goes back to the system afterwards.

use argon2::password_hash::phc::{Output, PasswordHash, Salt};
use argon2::{Algorithm, Argon2, Block, Params, Version};
use model::Result;

use crate::core::error::OrInternal;

/// glibc keeps a freed allocation of up to 32 MiB, in each thread's arena. Only the 19 MiB that
/// Argon2 touches cost memory.
const BLOCKS_RESERVED: usize = 33 * 1024 * 1024 / Block::SIZE;

/// A new hash of `password`, as a PHC string.
pub fn hash(password: &str) -> Result<String> {
    let salt = Salt::new(&rand::random::<[u8; 16]>()).or_internal("hash a password")?;
    let hash = PasswordHash {
        algorithm: Algorithm::default().ident(),
        version: Some(Version::default().into()),
        params: (&Params::DEFAULT).try_into().or_internal("hash a password")?,
        hash: Some(derive(password, &salt, Params::DEFAULT)?),
        salt: Some(salt),
    };
    Ok(hash.to_string())
}

/// Whether `hash` is of `password`. Outputs compare in constant time.
pub fn verify(password: &str, hash: &str) -> Result<bool> {
    let what = "read a stored password hash";
    let stored = PasswordHash::new(hash).or_internal(what)?;
    let salt = stored.salt.ok_or("it has no salt").or_internal(what)?;
    Ok(Some(derive(password, &salt, Params::try_from(&stored).or_internal(what)?)?) == stored.hash)
}

fn derive(password: &str, salt: &Salt, params: Params) -> Result<Output> {
    let mut memory = Vec::with_capacity(BLOCKS_RESERVED);
    memory.resize(params.block_count(), Block::new());
    let mut output = [0; Params::DEFAULT_OUTPUT_LEN];
    Argon2::from(params)
        .hash_password_into_with_memory(password.as_bytes(), salt, &mut output, memory)
        .or_internal("hash a password")?;
    Output::new(&output).or_internal("hash a password")
}

#[cfg(test)]
mod tests {
    use argon2::{PasswordHasher, PasswordVerifier};

    use super::*;

    #[test]
    fn hashes_are_those_of_the_librarys_own_interface() {
        let theirs = Argon2::default().hash_password(b"right").unwrap().to_string();
        assert_eq!((verify("right", &theirs), verify("wrong", &theirs)), (Ok(true), Ok(false)));
        assert_eq!(Argon2::default().verify_password(b"right", &*hash("right").unwrap()), Ok(()));
    }
}
