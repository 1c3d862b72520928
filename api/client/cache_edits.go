package client

import (
	"bytes"
	"fmt"

	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/feed"
)

// A live zone's edits are a record like a zone's, with the hash of their place's name:
//
//	edits/P/X,Y   version(8), that hash(16), the edits as a zone's canonical bytes
//
// For a map, P is that hash. Instances come and go without end, so they share so many folders.
const instanceFolders = 64

func editsFile(place string, at patch.Coord) (name string, hash patch.Hash) {
	hash = patch.Sum([]byte(place))
	folder := hash.String()
	if isInstance := len(place) > 0 && place[0] == '_'; isInstance {
		folder = fmt.Sprint("instance-", hash[0]%instanceFolders)
	}
	return zoneFile("edits/"+folder, at), hash
}

// edits returns none for what is absent or damaged.
func (c *Cache) edits(place string, at patch.Coord) replica.HeldEdits {
	name, hash := editsFile(place, at)
	version, data := readRecord(c.files, name)
	data, ours := bytes.CutPrefix(data, hash[:])
	zone, err := patch.DecodeZone(data)
	if !ours || err != nil {
		return replica.HeldEdits{}
	}
	return replica.HeldEdits{Edits: feed.EditsOf(zone), Version: version}
}

func (c *Cache) keepEdits(place string, at patch.Coord, held replica.HeldEdits) {
	name, hash := editsFile(place, at)
	if data, err := held.Edits.Zone().Bytes(); err == nil {
		_ = writeRecord(c.files, name, held.Version, hash[:], data) // they can be fetched again
	}
}
