package static

import (
	"errors"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
)

// MaxEditZones is the most live zones that one EditsRequest may name. The widest view
// has fewer.
const MaxEditZones = 128

// EditsRequest says which version of some live zones' edits a client holds.
type EditsRequest struct {
	Map   string      `json:"map"` // or an instance
	Zones []HeldEdits `json:"zones"`
}

// HeldEdits is a client's copy of a live zone's edits. Version is 0 if it has none.
type HeldEdits struct {
	X       int32  `json:"x"`
	Y       int32  `json:"y"`
	Version uint64 `json:"version,omitzero"`
}

// EditsReply has a patch for each zone of the request, in its order.
type EditsReply struct {
	Zones []EditsPatch `json:"zones"`
}

// EditsPatch brings a live zone's edits up to date.
type EditsPatch struct {
	Kind   string `json:"kind"` // a Snapshot replaces what the client holds
	Digest string `json:"digest"`
	Data   []byte `json:"data"`
}

// EncodeEdits returns a list of edits or of changes as the data of an EditsPatch.
func EncodeEdits(list feed.EditList) ([]byte, error) { return patch.Diff(nil, list.Zone()) }

// ErrOtherEdits says that a diff was not for the edits that a client holds.
var ErrOtherEdits = errors.New("the edits that the server sent do not match their digest")

// Apply returns the edits as the patch leaves them.
func (p EditsPatch) Apply(held feed.EditList) (feed.EditList, error) {
	changes, err := patch.Apply(nil, p.Data)
	if err != nil {
		return nil, err
	}
	if p.Kind == Snapshot {
		held = nil
	}
	edits := held.Apply(feed.EditsOf(changes))
	if edits.Digest().String() != p.Digest {
		return nil, ErrOtherEdits
	}
	return edits, nil
}
