package sim

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	"github.com/everacre/everacre/api/internal/static"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/patch/varint"
	"github.com/everacre/everacre/world/feed"
)

// editRow is an edit's cell, layer, tileset, flip and index.
type editRow [5]uint32

func rowsOf(list feed.EditList) []editRow {
	rows := []editRow{}
	for _, e := range list {
		rows = append(rows, editRow{uint32(e.Cell), uint32(e.Layer), uint32(e.Value.Tileset), uint32(e.Value.Flip), e.Value.Index})
	}
	return rows
}

func editsOf(rows []editRow) (list feed.EditList) {
	for _, r := range rows {
		tile := patch.Tile{Tileset: patch.TilesetID(r[2]), Flip: patch.Flip(r[3]), Index: r[4]}
		list = append(list, feed.Edit{Cell: uint16(r[0]), Layer: patch.LayerID(r[1]), Value: tile})
	}
	return list
}

type editsCase struct {
	Kind   string   `json:"kind"`
	Fields any      `json:"fields,omitempty"`
	Bytes  hexBytes `json:"bytes,omitempty"`

	Held   []editRow `json:"held,omitzero"`
	Data   hexBytes  `json:"data,omitempty"`
	Edits  []editRow `json:"edits,omitzero"`
	Digest string    `json:"digest,omitempty"`
}

// editFields reads a whole operation.
func editFields(t testing.TB, op []byte) object {
	r := varint.Reader{Rest: op[1:]}
	var fields object
	var err error
	switch body := r.Bytes(); wire.Op(op[0]) {
	case wire.OpEdits:
		zone, changes, readErr := wire.ReadEdits(body)
		fields, err = object{"x": zone.X, "y": zone.Y, "changes": rowsOf(changes)}, readErr
	case wire.OpPlayed:
		listed, readErr := wire.ReadPlayed(body)
		zones := []object{}
		for _, z := range listed {
			zones = append(zones, object{"x": z.Zone.X, "y": z.Zone.Y, "version": z.Version, "digest": z.Digest.String()})
		}
		fields, err = object{"zones": zones}, readErr
	case wire.OpTilesets:
		tilesets, readErr := wire.ReadTilesets(body)
		fields, err = object{"tilesets": append([]patch.TilesetRef{}, tilesets...)}, readErr
	}
	if err != nil {
		t.Fatal(err)
	}
	return fields
}

func editsCases(t testing.TB) (cases []editsCase) {
	wall := feed.EditList{{Cell: 131, Value: feed.Blocked(1)}, {Cell: 131, Layer: 2, Value: patch.Tile{Tileset: 3, Index: 207}}}
	more := feed.EditList{
		{Cell: 0, Value: feed.Blocked(0)}, {Cell: 0, Layer: 1, Value: feed.Emptied},
		{Cell: 131, Value: feed.Restored}, {Cell: 131, Layer: 2, Value: feed.Restored},
		{Cell: 1023, Value: feed.Blocked(1<<32 - 1)}, {Cell: 1023, Layer: 300, Value: patch.Tile{Tileset: 400, Flip: 5, Index: 1<<32 - 1}},
	}
	op := func(kind string, b []byte) {
		cases = append(cases, editsCase{Kind: kind, Fields: editFields(t, b), Bytes: b})
	}
	op("edits", wire.AppendEdits(nil, patch.Coord{X: 1}, wall))
	op("edits", wire.AppendEdits(nil, patch.Coord{X: -70, Y: 200}, more))
	op("played", wire.AppendPlayed(nil, nil))
	op("played", wire.AppendPlayed(nil, []feed.EditsVersion{{Zone: patch.Coord{X: -1, Y: 2}, Version: 300, Digest: wall.Digest()}}))
	op("tilesets", wire.AppendTilesets(nil, []patch.TilesetRef{{ID: 4, Name: "möbel", Asset: patch.Sum(nil).String()}}))
	var held feed.EditList
	for _, changes := range []feed.EditList{nil, wall, more} {
		data, err := static.EncodeEdits(changes)
		if err != nil {
			t.Fatal(err)
		}
		edits := held.Apply(changes)
		cases = append(cases, editsCase{Kind: "patch", Held: rowsOf(held), Data: data, Edits: rowsOf(edits), Digest: edits.Digest().String()})
		held = edits
	}
	return cases
}

func TestEditVectors(t *testing.T) {
	fresh := editsCases(t)
	for i, c := range readVectors(t, "edits.json", func() []editsCase { return fresh }) {
		if c.Kind == "patch" {
			edits, err := static.EditsPatch{Kind: static.Diff, Digest: c.Digest, Data: c.Data}.Apply(editsOf(c.Held))
			if err != nil || !reflect.DeepEqual(rowsOf(edits), c.Edits) {
				t.Errorf("case %d gives %v, %v", i, edits, err)
			}
			continue
		}
		var fields any
		if err := json.Unmarshal(marshal(t, editFields(t, c.Bytes)), &fields); err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(fields, c.Fields) || !bytes.Equal(c.Bytes, fresh[i].Bytes) {
			t.Errorf("case %d reads as %v, and is written as %x", i, fields, fresh[i].Bytes)
		}
	}
}

func FuzzEditOperations(f *testing.F) {
	for _, c := range editsCases(f)[:5] {
		f.Add([]byte(c.Bytes[2:]))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		_, _ = wire.ReadPlayed(body)
		_, _ = wire.ReadTilesets(body)
		zone, changes, err := wire.ReadEdits(body)
		if err != nil {
			return
		}
		feed.EditList(nil).Apply(changes).Digest()
		r := varint.Reader{Rest: wire.AppendEdits(nil, zone, changes)[1:]}
		if _, again, err := wire.ReadEdits(r.Bytes()); err != nil || !reflect.DeepEqual(again, changes) {
			t.Errorf("%v comes back as %v, %v", changes, again, err)
		}
	})
}
