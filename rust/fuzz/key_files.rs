//! A libFuzzer target: a key file is refused without a panic, or gives a key that is good.
//!
//! `make fuzz-rust` builds it outside Cargo, which would compile the C again for other flags.

#![no_main]

use foreshore::highctidh512::{HybridPublicKey, HybridSecret, PublicKey, StaticSecret};

const SAMPLE: &[u8] = include_bytes!("../../kat/keyfiles/cases/aes256-binary.key");

/// A file sets its own cost, so only DER with the sample's key derivation gets the password.
fn is_cheap(file: &[u8]) -> bool {
    let text: Vec<u8> = file.iter().copied().filter(|&byte| byte != 0).collect();
    file.get(19..70) == Some(&SAMPLE[19..70]) && !text.windows(5).any(|word| word == b"BEGIN")
}

fn check(file: &[u8]) {
    if let Ok(key) = PublicKey::from_pem(file) {
        let again = PublicKey::from_pem(key.to_pem().unwrap()).unwrap();
        assert_eq!(again.to_bytes(), key.to_bytes());
        assert!(HybridPublicKey::from_pem(file).is_err(), "a file of both kinds");
    } else if let Ok(key) = HybridPublicKey::from_pem(file) {
        let again = HybridPublicKey::from_pem(key.to_pem().unwrap()).unwrap();
        assert_eq!(again.to_bytes(), key.to_bytes());
    }

    let plain = match is_cheap(file) {
        true => StaticSecret::from_encrypted_pem(file, "example"),
        false => StaticSecret::from_pem(file),
    };
    let hybrid = HybridSecret::from_pem(file);
    if let Ok(key) = plain {
        assert!(key.as_bytes().iter().any(|&byte| byte != 0), "a wiped key");
        assert!(hybrid.is_err(), "a file of both kinds");
    }
}

/// # Safety
///
/// `data` points to `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LLVMFuzzerTestOneInput(data: *const u8, size: usize) -> i32 {
    // SAFETY: the caller's promise. A panic cannot leave this function, and so aborts.
    check(unsafe { std::slice::from_raw_parts(data, size) });
    0
}
