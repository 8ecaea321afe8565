use std::fmt;

/// Why a call failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A key or ciphertext does not have the size that the set gives it.
    Length {
        /// The set's size, in bytes.
        expected: usize,
        /// The size that was given.
        actual: usize,
    },
    /// A public key or ciphertext was refused, for this reason.
    PublicKey(&'static str),
    /// A secret key is outside the set's key space, or all zeros as when wiped.
    SecretKey,
    /// A key file is malformed, or holds another kind of key.
    KeyFile(String),
    /// No set has that name.
    UnknownSet,
    /// The back end does not exist, this CPU cannot run it, or the set already runs on another.
    Backend,
    /// The system's source of randomness failed.
    Random,
    /// The library could not allocate its workspace.
    OutOfMemory,
    /// Any other failure of the C library, in its own words.
    Library(&'static str),
    /// The public half that a key file stores is not that of its secret half.
    HalvesDiffer,
    /// The password does not open the key file, or a new one is empty.
    Password,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Length { expected, actual } => {
                write!(f, "this set needs {expected} bytes, not {actual}")
            }
            Self::PublicKey(why) => write!(f, "invalid public key: {why}"),
            Self::SecretKey => {
                f.write_str("the secret key is outside the set's key space, or all zeros")
            }
            Self::KeyFile(why) => write!(f, "invalid key file: {why}"),
            Self::UnknownSet => f.write_str("no parameter set has that name"),
            Self::Backend => {
                f.write_str("no such back end runs on this CPU, or the set already uses another")
            }
            Self::Random => f.write_str("the system's source of randomness failed"),
            Self::OutOfMemory => f.write_str("out of memory"),
            Self::Library(why) => f.write_str(why),
            Self::HalvesDiffer => f.write_str("the key's secret and public halves do not match"),
            Self::Password => f.write_str("wrong or empty password, or the key file is damaged"),
        }
    }
}

impl std::error::Error for Error {}

/// The value of a call on keys that are already checked, which only lack of memory can fail.
pub(crate) fn or_abort<T>(result: Result<T, Error>) -> T {
    // The C library does not say what size it asked for.
    result.unwrap_or_else(|_| std::alloc::handle_alloc_error(std::alloc::Layout::new::<u8>()))
}
