//! What a parameter set is to the type system. The sets themselves are generated, in `sets.rs`.

use std::{fmt::Debug, hash::Hash, sync::OnceLock};

use crate::Error;
use crate::error::or_abort;
use crate::ffi::Context;

/// A parameter set. Only this crate implements it.
pub trait Set: Sealed + Copy + Debug + Eq + Hash + Send + Sync + 'static {
    /// The name, in lower case.
    const NAME: &'static str;
    /// The object identifier in key files and certificates.
    const OID: &'static str;
    /// The size of a public key, and of a KEM ciphertext.
    const PUBLIC_KEY_BYTES: usize;
    /// The size of a secret key.
    const SECRET_KEY_BYTES: usize;

    /// The back end that runs this set: the fastest, unless [`Set::force_backend`] came first.
    fn backend() -> &'static str {
        context::<Self>().backend()
    }

    /// Chooses one of the [`backends`](crate::backends) for this set, for the life of the process.
    /// Call it before any other use of the set.
    fn force_backend(name: &str) -> Result<(), Error> {
        let wanted = Context::new(Self::NAME, Some(name))?;
        let backend = wanted.backend();
        let chosen = Self::cell().get_or_init(|| wanted).backend();
        (chosen == backend).then_some(()).ok_or(Error::Backend)
    }
}

pub trait Sealed {
    /// Where the set's context is kept. A generic function cannot have a static for each type.
    #[doc(hidden)]
    fn cell() -> &'static OnceLock<Context>;
}

pub fn context<S: Set>() -> &'static Context {
    S::cell().get_or_init(|| or_abort(Context::new(S::NAME, None)))
}

/// Generic code for [`with_set`](crate::with_set) to run on a set that is named at run time.
///
/// ```
/// struct KeySize;
///
/// impl foreshore::SetVisitor for KeySize {
///     type Output = usize;
///
///     fn visit<S: foreshore::Set>(self) -> usize {
///         S::PUBLIC_KEY_BYTES
///     }
/// }
///
/// assert_eq!(foreshore::with_set("CSIDH512", KeySize), Ok(64));
/// ```
pub trait SetVisitor {
    /// What the visit returns.
    type Output;

    /// Runs on the chosen set.
    fn visit<S: Set>(self) -> Self::Output;
}

macro_rules! define_sets {
    ($($name:ident, $type:ident, $public:literal, $secret:literal, $oid:literal;)*) => {
        $(
            #[doc = concat!("The set `", stringify!($name), "`, and its key types.")]
            pub mod $name {
                use std::sync::OnceLock;

                /// The set, as a type parameter.
                #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
                pub struct $type;

                /// A [`PublicKey`](crate::PublicKey) of this set.
                pub type PublicKey = crate::PublicKey<$type>;
                /// A [`StaticSecret`](crate::StaticSecret) of this set.
                pub type StaticSecret = crate::StaticSecret<$type>;
                /// An [`EphemeralSecret`](crate::EphemeralSecret) of this set.
                pub type EphemeralSecret = crate::EphemeralSecret<$type>;
                /// A [`HybridPublicKey`](crate::HybridPublicKey) of this set.
                #[cfg(feature = "hybrid")]
                pub type HybridPublicKey = crate::HybridPublicKey<$type>;
                /// A [`HybridSecret`](crate::HybridSecret) of this set.
                #[cfg(feature = "hybrid")]
                pub type HybridSecret = crate::HybridSecret<$type>;

                impl crate::Set for $type {
                    const NAME: &'static str = stringify!($name);
                    const OID: &'static str = $oid;
                    const PUBLIC_KEY_BYTES: usize = $public;
                    const SECRET_KEY_BYTES: usize = $secret;
                }

                impl crate::set::Sealed for $type {
                    fn cell() -> &'static OnceLock<crate::ffi::Context> {
                        static CELL: OnceLock<crate::ffi::Context> = OnceLock::new();
                        &CELL
                    }
                }
            }
        )*

        /// The names of all sets.
        pub const SET_NAMES: &[&str] = &[$(stringify!($name)),*];

        #[cfg(feature = "pkcs8")]
        pub(crate) const NAMES_BY_OID: &[(&str, &str)] = &[$(($oid, stringify!($name))),*];

        /// Runs `visitor` on the set of that name, in any letter case.
        pub fn with_set<V: crate::SetVisitor>(
            name: &str,
            visitor: V,
        ) -> Result<V::Output, crate::Error> {
            match name.to_ascii_lowercase().as_str() {
                $(stringify!($name) => Ok(visitor.visit::<$name::$type>()),)*
                _ => Err(crate::Error::UnknownSet),
            }
        }
    };
}
pub(crate) use define_sets;
