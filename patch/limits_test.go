package patch

import (
	"strings"
	"testing"

	"github.com/everacre/everacre/patch/internal/arith"
)

func TestTheWorkOfOnePatchIsBounded(t *testing.T) {
	zone, _ := (&Zone{Size: 2, Solid: []bool{true, false, false, false}}).flatten()
	writer := &codec{Coder: arith.NewWriter()}
	writer.zone(flat{}, zone)
	data, _ := writer.Finish()
	for left, fits := range map[int]bool{4: true, 3: false} {
		reader := &codec{Coder: arith.NewReader(data), work: 1<<30 - left}
		reader.zone(flat{}, flat{})
		if _, err := reader.Finish(); (err == nil) != fits || !fits && !strings.Contains(err.Error(), "2^30 cells") {
			t.Errorf("with %d cells left: got %v", left, err)
		}
	}
}

func TestTheZonesOfOneMapAreBounded(t *testing.T) {
	defer func(most int) { maxIndexZones = most }(maxIndexZones)
	maxIndexZones = 4
	zone, _ := (&Zone{Size: 1, Solid: []bool{true}}).Bytes()
	m := Map{Zones: map[Coord]Stamp{}, Read: func(Coord) ([]byte, error) { return zone, nil }}
	for n := 1; n <= 9; n++ {
		m.Zones[Coord{X: int32(n)}] = Stamp{Version: 1}
		if _, err := DecodeIndex(Index{Zones: m.Zones}.Bytes()); (err == nil) != (n <= 4) {
			t.Errorf("an index of %d zones: got %v", n, err)
		}
		// A patch may remove as many as it adds.
		data, _ := DiffMap(Map{}, m)
		if _, _, err := ApplyMap(Map{}, data, func(Coord, Stamp, []byte) error { return nil }); (err == nil) != (n <= 8) {
			t.Errorf("a patch of %d zones: got %v", n, err)
		}
	}
}
