package keyfile

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/des"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/asn1"
	"fmt"
	"hash"
	"strings"

	"golang.org/x/crypto/cryptobyte"
	tag "golang.org/x/crypto/cryptobyte/asn1"
	"golang.org/x/crypto/scrypt"
)

// A file sets its own cost.
const (
	maxRounds        = 50_000_000
	maxScryptWork    = 1 << 23 // N r p
	maxScryptHashing = 1 << 24 // r p max(64, bytes of salt)
)

var (
	oidPBES2  = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 5, 13}
	oidPBKDF2 = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 5, 12}
	oidScrypt = asn1.ObjectIdentifier{1, 3, 6, 1, 4, 1, 11591, 4, 11}
	oidAES256 = asn1.ObjectIdentifier{2, 16, 840, 1, 101, 3, 4, 1, 42}
	oidSHA1   = asn1.ObjectIdentifier{1, 2, 840, 113549, 2, 7}
)

// Ciphers in CBC mode.
var ciphers = map[string]struct {
	keySize, blockSize int
	new                func(key []byte) (cipher.Block, error)
}{
	"2.16.840.1.101.3.4.1.2":  {16, aes.BlockSize, aes.NewCipher},
	"2.16.840.1.101.3.4.1.22": {24, aes.BlockSize, aes.NewCipher},
	oidAES256.String():        {32, aes.BlockSize, aes.NewCipher},
	"1.2.840.113549.3.7":      {24, des.BlockSize, des.NewTripleDESCipher},
}

// The hashes of PBKDF2's HMAC.
var hashes = map[string]func() hash.Hash{
	oidSHA1.String():      sha1.New,
	"1.2.840.113549.2.8":  sha256.New224,
	"1.2.840.113549.2.9":  sha256.New,
	"1.2.840.113549.2.10": sha512.New384,
	"1.2.840.113549.2.11": sha512.New,
}

// Names for what we do not open, by the start of the OID. The first match counts.
var unsupportedNames = [][2]string{
	{"1.2.840.113549.1.12.1.3.", "PBE-SHA1-3DES"},
	{"1.2.840.113549.1.12.1.", "a scheme of PKCS #12"},
	{"1.2.840.113549.1.5.", "PBES1"},
	{"1.2.392.200011.61.1.1.", "Camellia"},
	{"1.2.410.200046.1.1.", "ARIA"},
	{"2.16.840.1.101.3.4.1.", "AES in a mode other than CBC, such as OFB or GCM"},
	{"2.16.840.1.101.3.4.2.", "HMAC with SHA-3"},
}

func unsupported(oid asn1.ObjectIdentifier) error {
	for _, row := range unsupportedNames {
		if strings.HasPrefix(oid.String()+".", row[0]) {
			return Refuse("its encryption is unsupported: %s (%.64s)", row[1], oid)
		}
	}
	return Refuse("its encryption is unsupported: %.64s", oid)
}

// A stretcher turns a password into a key.
type stretcher func(password []byte, keySize int) ([]byte, error)

func readStretcher(kdf algorithm) (stretcher, error) {
	read := readPBKDF2
	if kdf.oid.Equal(oidScrypt) {
		read = readScrypt
	} else if !kdf.oid.Equal(oidPBKDF2) {
		return nil, unsupported(kdf.oid)
	}
	var salt []byte
	fields, ok := whole(kdf.parameters)
	if !ok || !fields.ReadASN1Bytes(&salt, tag.OCTET_STRING) {
		return nil, errDamaged
	}
	return read(salt, fields)
}

// Both skip the stated length of the key, which the cipher fixes.

func readPBKDF2(salt []byte, fields cryptobyte.String) (stretcher, error) {
	var rounds int64
	prf := algorithm{oid: oidSHA1}
	if !fields.ReadASN1Integer(&rounds) || rounds < 1 || !fields.SkipOptionalASN1(tag.INTEGER) ||
		!fields.Empty() && !prf.read(&fields) || !fields.Empty() {
		return nil, errDamaged
	}
	newHash, known := hashes[prf.oid.String()]
	if !known {
		return nil, unsupported(prf.oid)
	}
	if rounds > maxRounds {
		return nil, Refuse("%d rounds of PBKDF2 are over the limit of %d", rounds, maxRounds)
	}
	return func(password []byte, keySize int) ([]byte, error) {
		return pbkdf2.Key(newHash, string(password), salt, int(rounds), keySize)
	}, nil
}

func readScrypt(salt []byte, fields cryptobyte.String) (stretcher, error) {
	var n, r, p int64
	if !fields.ReadASN1Integer(&n) || !fields.ReadASN1Integer(&r) || !fields.ReadASN1Integer(&p) ||
		!fields.SkipOptionalASN1(tag.INTEGER) || !fields.Empty() ||
		n < 2 || n&(n-1) != 0 || r < 1 || p < 1 {
		return nil, errDamaged
	}
	// By division, since the products could overflow.
	if n > maxScryptWork/r/p || int64(max(64, len(salt))) > maxScryptHashing/r/p {
		return nil, Refuse("scrypt with N = %d, r = %d, p = %d and %d bytes of salt is over the limit "+
			"of N r p = 2^23, or of r p max(64, salt) = 2^24", n, r, p, len(salt))
	}
	return func(password []byte, keySize int) ([]byte, error) {
		return scrypt.Key(password, salt, int(n), int(r), int(p), keySize)
	}, nil
}

// decrypt opens an EncryptedPrivateKeyInfo. All that can be refused without the password is.
func decrypt(der, password []byte) (Key, error) {
	var scheme, kdf, mode algorithm
	var sealed, iv []byte
	info, ok := whole(der)
	if !ok || !scheme.read(&info) || !info.ReadASN1Bytes(&sealed, tag.OCTET_STRING) || !info.Empty() {
		return Key{}, errDamaged
	}
	if !scheme.oid.Equal(oidPBES2) {
		return Key{}, unsupported(scheme.oid)
	}
	parts, ok := whole(scheme.parameters)
	if !ok || !kdf.read(&parts) || !mode.read(&parts) || !parts.Empty() {
		return Key{}, errDamaged
	}
	stretch, err := readStretcher(kdf)
	if err != nil {
		return Key{}, err
	}
	c, known := ciphers[mode.oid.String()]
	if !known {
		return Key{}, unsupported(mode.oid)
	}
	if !mode.parameters.ReadASN1Bytes(&iv, tag.OCTET_STRING) || len(iv) != c.blockSize ||
		len(sealed) == 0 || len(sealed)%c.blockSize != 0 {
		return Key{}, errDamaged
	}
	if password == nil {
		return Key{}, fmt.Errorf("%w: the key is encrypted", ErrPassword)
	}
	key, err := stretch(password, c.keySize)
	if err != nil {
		return Key{}, Refuse("%v", err)
	}
	defer clear(key)
	block, err := c.new(key)
	if err != nil {
		return Key{}, Refuse("%v", err)
	}
	opened := make([]byte, len(sealed))
	defer clear(opened)
	cipher.NewCBCDecrypter(block, iv).CryptBlocks(opened, sealed)
	return parsePadded(opened, c.blockSize)
}

func parsePadded(padded []byte, blockSize int) (Key, error) {
	size := int(padded[len(padded)-1])
	if size < 1 || size > blockSize || !bytes.HasSuffix(padded, padding(size)) ||
		!isPrivate(padded[:len(padded)-size]) {
		return Key{}, fmt.Errorf("%w: the key does not decrypt", ErrPassword)
	}
	return parsePrivate(padded[:len(padded)-size])
}

func padding(size int) []byte { return bytes.Repeat([]byte{byte(size)}, size) }

// encrypt makes an EncryptedPrivateKeyInfo with scrypt and AES-256-CBC.
func encrypt(der, password []byte) ([]byte, error) {
	const n, r, p = 1 << 14, 8, 5
	salt, iv := make([]byte, 16), make([]byte, aes.BlockSize)
	rand.Read(salt) // never fails
	rand.Read(iv)
	key, err := scrypt.Key(password, salt, n, r, p, 32)
	if err != nil {
		return nil, err
	}
	defer clear(key)
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	sealed := bytes.Join([][]byte{der, padding(aes.BlockSize - len(der)%aes.BlockSize)}, nil)
	cipher.NewCBCEncrypter(block, iv).CryptBlocks(sealed, sealed)

	parts := sequence(0, func(b *cryptobyte.Builder) {
		addAlgorithm(b, oidScrypt, sequence(0, func(b *cryptobyte.Builder) {
			b.AddASN1OctetString(salt)
			for _, cost := range []int64{n, r, p} {
				b.AddASN1Int64(cost)
			}
		}))
		addAlgorithm(b, oidAES256, append([]byte{byte(tag.OCTET_STRING), aes.BlockSize}, iv...))
	})
	return sequence(len(sealed), func(b *cryptobyte.Builder) {
		addAlgorithm(b, oidPBES2, parts)
		b.AddASN1OctetString(sealed)
	}), nil
}
