package patch

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Hash is the first 16 bytes of the SHA-256 of a value's canonical bytes. As
// text, and so in JSON, it is 32 hexadecimal digits.
type Hash [16]byte

// Sum hashes bytes as they are. It gives an asset its name.
func Sum(data []byte) Hash {
	sum := sha256.Sum256(data)
	return Hash(sum[:len(Hash{})])
}

// ParseHash reads the text that String writes.
func ParseHash(text string) (Hash, error) {
	var h Hash
	if len(text) == hex.EncodedLen(len(h)) {
		if _, err := hex.Decode(h[:], []byte(text)); err == nil {
			return h, nil
		}
	}
	return Hash{}, fmt.Errorf("%.40q is not a hash of 32 hexadecimal digits", text)
}

// String returns the hash in lower-case hexadecimal.
func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// MarshalText implements encoding.TextMarshaler.
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (h *Hash) UnmarshalText(text []byte) (err error) {
	*h, err = ParseHash(string(text))
	return err
}
