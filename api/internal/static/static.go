// Package static holds the bodies of the content routes, which the server
// writes and the SDK reads.
package static

import (
	"github.com/vmihailenco/msgpack/v5"

	"github.com/everacre/everacre/patch"
)

// MaxSyncZones is the most zones that one sync may name.
const MaxSyncZones = 4096

// The kinds of a Patch.
const (
	Diff     = "diff"
	Snapshot = "snapshot"
	// Index answers a client that holds no kept revision with the map's index,
	// from which it can tell the zones to ask for.
	Index = "index"
)

// Hash is hexadecimal in JSON, and 16 bytes in msgpack.
type Hash patch.Hash

// MarshalText implements encoding.TextMarshaler.
func (h Hash) MarshalText() ([]byte, error) { return patch.Hash(h).MarshalText() }

// UnmarshalText takes no text as the zero Hash.
func (h *Hash) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*h = Hash{}
		return nil
	}
	return (*patch.Hash)(h).UnmarshalText(text)
}

// EncodeMsgpack implements msgpack.CustomEncoder.
func (h Hash) EncodeMsgpack(encoder *msgpack.Encoder) error { return encoder.EncodeBytes(h[:]) }

// DecodeMsgpack accepts hexadecimal too.
func (h *Hash) DecodeMsgpack(decoder *msgpack.Decoder) error {
	data, err := decoder.DecodeBytes()
	if err != nil {
		return err
	}
	if len(data) == len(h) {
		*h = Hash(data)
		return nil
	}
	return h.UnmarshalText(data)
}

// MapList answers GET /v1/maps.
type MapList struct {
	Maps []MapEntry `json:"maps"`
}

// MapEntry is one published map.
type MapEntry struct {
	Name     string     `json:"name"`
	Title    string     `json:"title,omitempty"`
	Revision uint64     `json:"revision"`
	Hash     patch.Hash `json:"hash"`
}

// SyncRequest says what a client holds of a map. With Zones, even none, it asks
// for those zones and the layout. Without, it asks for the whole map.
type SyncRequest struct {
	Map string `json:"map"`

	// Hash names the whole map that the client holds. Failing that, Revision does.
	Revision uint64 `json:"revision,omitzero"`
	Hash     Hash   `json:"hash,omitzero"`

	Layout Hash   `json:"layout,omitzero"`
	Zones  []Held `json:"zones,omitzero"`
}

// Held is a client's copy of a zone. Version is 0 if it has none.
type Held struct {
	X       int64  `json:"x"`
	Y       int64  `json:"y"`
	Version uint64 `json:"version,omitzero"`
	Hash    Hash   `json:"hash,omitzero"`
}

// MapPatch answers a request for a whole map. In msgpack it is an array, since
// the fields' names would outweigh most patches.
type MapPatch struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // the library looks for it
	Kind     string   `json:"kind"`
	Revision uint64   `json:"revision"`
	Hash     Hash     `json:"hash"`
	Data     []byte   `json:"data"`
}

// ZonesReply answers a request for some zones. It leaves out what is current.
type ZonesReply struct {
	Revision uint64      `json:"revision"`
	Hash     Hash        `json:"hash"` // of the whole map
	Layout   *Patch      `json:"layout,omitempty"`
	Zones    []ZonePatch `json:"zones"`
}

// Patch brings a layout or a zone up to date.
type Patch struct {
	Kind string `json:"kind"`
	Hash Hash   `json:"hash"`
	Data []byte `json:"data"`
}

// ZonePatch is the Patch of one zone.
type ZonePatch struct {
	X       int64  `json:"x"`
	Y       int64  `json:"y"`
	Version uint64 `json:"version"`
	Patch
}

// KindOf returns the kind of a zone's or a layout's patch.
func KindOf(data []byte) string {
	if patch.IsSnapshot(data) {
		return Snapshot
	}
	return Diff
}
