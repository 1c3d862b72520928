// Package wire is the live protocol that docs/protocol.md describes: sealed
// datagrams, the packets inside them, the reliable stream that those carry, and
// the operations on that stream. Both ends of a session use it.
//
// Nothing here performs I/O or reads a clock. Times are in milliseconds.
// Decoders accept any bytes, and allocate no more than a small multiple of them.
package wire

import "errors"

const (
	// Protocol is the version of this protocol.
	Protocol = 1

	// MaxDatagram is the size of the largest datagram, and MaxPacket that of the
	// largest packet inside one.
	MaxDatagram = 1200
	MaxPacket   = MaxDatagram - sessionBytes - counterBytes - tagBytes

	// KeepAlive is the longest that an end stays silent, and Timeout how long
	// it waits for the other.
	KeepAlive = 1000
	Timeout   = 10_000

	// MaxTick keeps a tick's milliseconds exact in JavaScript.
	MaxTick = 1 << 46
)

// ErrMalformed reports bytes that break the protocol.
var ErrMalformed = errors.New("malformed live message")

// Reason says why a session ends.
type Reason uint8

// The reasons for which a session ends. Clients come back after the last three.
const (
	Left Reason = iota + 1
	Replaced
	Kicked
	Violation
	Stopping
	TimedOut
	TooSlow
)

// Final reports whether a client should stay away.
func (r Reason) Final() bool { return r < Stopping }

// Entry is the answer to entering a character: where to connect, and with what.
type Entry struct {
	Protocol  int    `json:"protocol"`
	Session   uint32 `json:"session"`
	UDP       string `json:"udp"`
	WebSocket string `json:"websocket"`
	Ticket    string `json:"ticket"` // opens the WebSocket, once
	Keys      Keys   `json:"keys"`

	// Nodes are the URLs of a cluster's nodes, each of which answers every route.
	Nodes []string `json:"nodes,omitempty"`
}

// Keys are a session's AES-128 keys in hex, named for the end that seals with each.
type Keys struct {
	Client string `json:"client"`
	Server string `json:"server"`
}

// EntryRequest is the optional body of entering a character.
type EntryRequest struct {
	Protocol int `json:"protocol,omitempty"`

	// Resume names the session that a client lost. It is refused if the
	// character has been played in another since, which is then left alone.
	Resume uint32 `json:"resume,omitempty"`

	// Features names the additions to the protocol that the client knows.
	Features []string `json:"features,omitempty"`
}

// Expand returns the number nearest to near whose low bits are low.
func Expand(low uint32, bits uint, near int64) int64 {
	span := int64(1) << bits
	ahead := (int64(low) - near) & (span - 1)
	if ahead >= span/2 {
		ahead -= span
	}
	return near + ahead
}
