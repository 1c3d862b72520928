package wire

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"encoding/hex"
	"errors"
)

const (
	// KeyBytes is the size of a key.
	KeyBytes = 16

	sessionBytes = 4
	counterBytes = 2
	tagBytes     = 16

	// ServerOverhead is how much larger a server's datagram is than its packet.
	ServerOverhead = counterBytes + tagBytes

	replayWindow = 64
)

func newAEAD(hexKey string) (cipher.AEAD, error) {
	key, err := hex.DecodeString(hexKey)
	if err != nil || len(key) != KeyBytes {
		return nil, errors.New("a session key is not 16 bytes of hex")
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCM(block)
}

// Sealer makes one end's datagrams. One goroutine may use it at a time.
type Sealer struct {
	aead    cipher.AEAD
	prefix  []byte
	counter uint64
	nonce   [12]byte
}

// Opener reads the other end's datagrams, each at most once. One goroutine may
// use it at a time.
type Opener struct {
	aead   cipher.AEAD
	prefix int
	newest int64
	seen   uint64 // bit i is set when newest-i has been opened
	nonce  [12]byte
}

// ClientEnd returns what a client needs to use a session over UDP.
func ClientEnd(session uint32, keys Keys) (*Sealer, *Opener, error) {
	return newEnd(keys.Client, keys.Server, binary.BigEndian.AppendUint32(nil, session), 0)
}

// ServerEnd returns what the server needs to use a session over UDP.
func ServerEnd(keys Keys) (*Sealer, *Opener, error) {
	return newEnd(keys.Server, keys.Client, nil, sessionBytes)
}

func newEnd(sealKey, openKey string, sealPrefix []byte, openPrefix int) (*Sealer, *Opener, error) {
	seal, sealErr := newAEAD(sealKey)
	open, openErr := newAEAD(openKey)
	if err := errors.Join(sealErr, openErr); err != nil {
		return nil, nil, err
	}
	return &Sealer{aead: seal, prefix: sealPrefix}, &Opener{aead: open, prefix: openPrefix, seen: 1}, nil
}

// SessionOf returns the session that a client's datagram claims, or 0.
func SessionOf(datagram []byte) uint32 {
	if len(datagram) < sessionBytes {
		return 0
	}
	return binary.BigEndian.Uint32(datagram)
}

// Seal appends the next datagram, which holds packet.
func (s *Sealer) Seal(b, packet []byte) []byte {
	s.counter++
	binary.BigEndian.PutUint64(s.nonce[4:], s.counter)
	start := len(b)
	b = binary.BigEndian.AppendUint16(append(b, s.prefix...), uint16(s.counter))
	return s.aead.Seal(b, s.nonce[:], packet, b[start:])
}

// Open returns the packet in a datagram, which it overwrites. Ahead is how much
// newer it is than any before: 1 when none was lost, and below 0 when it is
// late. It fails for a datagram that is forged, damaged or seen before.
func (o *Opener) Open(datagram []byte) (packet []byte, ahead int64, ok bool) {
	head := o.prefix + counterBytes
	if len(datagram) < head+tagBytes || len(datagram) > MaxDatagram {
		return nil, 0, false
	}
	counter := Expand(uint32(binary.BigEndian.Uint16(datagram[o.prefix:])), 8*counterBytes, o.newest)
	ahead = counter - o.newest
	if ahead <= -replayWindow || ahead <= 0 && o.seen>>-ahead&1 != 0 {
		return nil, 0, false
	}
	binary.BigEndian.PutUint64(o.nonce[4:], uint64(counter))
	packet, err := o.aead.Open(datagram[head:head], o.nonce[:], datagram[head:], datagram[:head])
	if err != nil {
		return nil, 0, false
	}
	if ahead > 0 {
		o.newest, o.seen = counter, o.seen<<ahead|1
	} else {
		o.seen |= 1 << -ahead
	}
	return packet, ahead, true
}
