package ldtk

import (
	"github.com/everacre/everacre/content/internal/folder"
	"github.com/everacre/everacre/patch"
)

// Key returns the level's iid, which outlives its name. Old projects have none.
func (l Level) Key() string { return l.value.Get("iid").Text() }

// ownMembers are those that only an edit to the level itself changes. Its name,
// place and neighbours also change with other levels.
var ownMembers = map[string]bool{
	"pxWid": true, "pxHei": true, "bgColor": true, "bgRelPath": true, "bgPos": true, "bgPivotX": true, "bgPivotY": true,
	"fieldInstances": true, "layerInstances": true,
}

// Own hashes the level's own part of its file. Call it after Read has succeeded.
func (l Level) Own(r *folder.Reading) patch.Hash {
	value := l.value
	if external := value.Get("externalRelPath").Text(); external != "" {
		var err error
		if value, err = l.external(r, external); err != nil {
			r.Add(folder.Explain(l.Place, "level", external, err))
			return patch.Hash{}
		}
	}
	var hashes []byte
	for name, member := range value.Members() {
		if ownMembers[name] {
			hash := patch.Sum(member.Raw())
			hashes = append(hashes, hash[:]...)
		}
	}
	return patch.Sum(hashes)
}
