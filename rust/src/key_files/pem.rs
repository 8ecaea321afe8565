//! PEM armour, as mail, editors and configuration files leave it.

use base64ct::{Base64, Encoding};
use pkcs8::der::pem::{LineEnding, encode_string};

use super::{Bytes, invalid};
use crate::Error;

pub const PUBLIC: &str = "PUBLIC KEY";
pub const PRIVATE: &str = "PRIVATE KEY";
pub const ENCRYPTED: &str = "ENCRYPTED PRIVATE KEY";

const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
/// White space, quotation marks of mail, JSON's backslash, and no-break spaces in UTF-8 or Latin-1.
const FILLER: &[u8] = b" \t\r\n\x0b\x0c>\\\xc2\xa0";

pub struct Block {
    pub label: &'static str,
    pub der: Result<Bytes, Error>,
}

pub fn encode(der: &[u8], label: &str) -> Result<String, Error> {
    encode_string(label, LineEnding::LF, der).map_err(invalid)
}

/// The key blocks. Those that start a line come first: OpenSSL sees no others.
pub fn blocks(data: &[u8]) -> Vec<Block> {
    let data = BYTE_ORDER_MARKS.iter().find_map(|mark| data.strip_prefix(*mark)).unwrap_or(data);
    // PEM is ASCII, so without its zero bytes the UTF-16 of a PowerShell redirection is too.
    let mut text = Bytes::new([b"\n", data].concat());
    text.retain(|&byte| byte != 0);

    let (mut found, mut rest) = (Vec::new(), text.as_slice());
    while let [previous, next @ ..] = rest {
        if let Some(block) = next.strip_prefix(b"-----BEGIN ").and_then(block_at) {
            found.push((!b"\r\n".contains(previous), block));
        }
        rest = next;
    }
    found.sort_by_key(|(indented, _)| *indented);
    found.into_iter().map(|(_, block)| block).collect()
}

/// The block whose label starts `text`.
fn block_at(text: &[u8]) -> Option<Block> {
    let (label, text) = [PUBLIC, PRIVATE, ENCRYPTED].into_iter().find_map(|label| {
        Some((label, text.strip_prefix(label.as_bytes())?.strip_prefix(b"-----")?))
    })?;
    let (body, end) = text.split_at(text.iter().take_while(|&&byte| byte != b'-').count());
    // A mail signed with OpenPGP has "- " before each line that starts with a dash.
    let end = end.strip_prefix(b"- ").unwrap_or(end);
    let body = base64_in(body);
    if end.starts_with(format!("-----END {label}-----").as_bytes()) {
        return Some(Block { label, der: decode(body) });
    }
    let der = Err(invalid(format!("the {label} block is cut short or damaged")));
    (!body.is_empty()).then_some(Block { label, der })
}

fn base64_in(body: &[u8]) -> Bytes {
    // With room for `decode`, since a vector that grows leaves a copy behind.
    let mut digits = Bytes::new(Vec::with_capacity(body.len() + 3));
    let mut escaped = false;
    for byte in body {
        if !(FILLER.contains(byte) || escaped && b"nr".contains(byte)) {
            digits.push(*byte);
        }
        escaped = *byte == b'\\';
    }
    while digits.last() == Some(&b'=') {
        digits.pop();
    }
    digits
}

fn decode(mut digits: Bytes) -> Result<Bytes, Error> {
    let count = digits.len();
    digits.resize(count.next_multiple_of(4), b'A');
    if count % 4 == 1 || Base64::decode_in_place(&mut digits).is_err() {
        return Err(invalid("the PEM block is damaged: it is not base64"));
    }
    digits.truncate(count * 3 / 4);
    Ok(digits)
}
