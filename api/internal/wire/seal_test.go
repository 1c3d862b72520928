package wire

import (
	"bytes"
	"strings"
	"testing"
)

var testKeys = Keys{Client: strings.Repeat("01", KeyBytes), Server: strings.Repeat("02", KeyBytes)}

// toServer returns a client's sealer, and a function that opens its datagrams.
func toServer(t *testing.T) (*Sealer, func(datagram []byte) bool) {
	sealer, _, clientErr := ClientEnd(7, testKeys)
	_, opener, serverErr := ServerEnd(testKeys)
	if clientErr != nil || serverErr != nil {
		t.Fatal(clientErr, serverErr)
	}
	return sealer, func(datagram []byte) bool {
		_, _, ok := opener.Open(bytes.Clone(datagram))
		return ok
	}
}

func TestReplayWindow(t *testing.T) {
	sealer, open := toServer(t)
	datagrams := [][]byte{nil}
	for range 300 {
		datagrams = append(datagrams, sealer.Seal(nil, []byte("packet")))
	}
	for _, c := range []struct {
		counter int
		opens   bool
	}{
		{2, true}, {2, false}, {1, true}, {1, false}, {65, true}, {2, false}, {3, true},
		{200, true}, {136, false}, {137, true}, {137, false}, {199, true}, {201, true}, {199, false}, {65, false},
	} {
		if open(datagrams[c.counter]) != c.opens {
			t.Fatalf("datagram %d opens: %v", c.counter, !c.opens)
		}
	}
}

func TestCounterWraps(t *testing.T) {
	sealer, open := toServer(t)
	first := sealer.Seal(nil, nil)
	for sealer.counter < 1<<17+10 {
		early, late := sealer.Seal(nil, nil), sealer.Seal(nil, nil)
		if !open(late) || !open(early) {
			t.Fatalf("datagram %d or the one before does not open", sealer.counter)
		}
		if sealer.counter > 100 && open(first) {
			t.Fatalf("the first datagram opens again after %d", sealer.counter)
		}
	}
}

func TestOnlyTheVeryDatagramOpens(t *testing.T) {
	sealer, open := toServer(t)
	datagram := sealer.Seal(nil, []byte("packet"))
	for bit := range 8 * len(datagram) {
		damaged := bytes.Clone(datagram)
		if damaged[bit/8] ^= 1 << (bit % 8); open(damaged) || open(datagram[:bit/8]) {
			t.Fatalf("it opens when damaged or cut at bit %d", bit)
		}
	}
	if !open(datagram) || !open(sealer.Seal(nil, make([]byte, MaxPacket))) || open(sealer.Seal(nil, make([]byte, MaxPacket+1))) {
		t.Error("a good datagram is refused, or one that is too large opens")
	}
	if _, _, err := ClientEnd(7, Keys{Client: "01", Server: testKeys.Server}); err == nil {
		t.Error("a short key was taken")
	}
}
