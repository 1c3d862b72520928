package bots

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

var field = &move.Grid{Bounds: patch.Rect{Width: 64, Height: 64}, ZoneSize: 32}

// play returns a bot's places over some ticks of a file's tracks.
func play(file string, ticks int) (places []move.Point, err error) {
	moves, err := ReadTracks(strings.NewReader(file))
	if err != nil {
		return nil, err
	}
	mover, start := moves(rand.New(rand.NewPCG(1, 1)), field.Bounds, move.Point{X: 63, Y: 1})
	for b := (&Bot{terrain: field, at: start}); len(places) < ticks; b.at = b.at.Add(mover.next(b)) {
		places = append(places, b.at)
	}
	return places, nil
}

const straightTrack = "\ufeffX, y,track,t\n0,0,a,0\n4,0,a,1\n"

func TestTrackIsFittedAndPlayedBothWays(t *testing.T) {
	places, err := play(straightTrack, 41)
	if err != nil {
		t.Fatal(err)
	}
	for i, p := range places[1:] {
		if math.Abs(p.Distance(places[i])-0.2) > 1e-9 || p.X > 63.51 {
			t.Fatalf("it went from %v to %v", places[i], p)
		}
	}
	if places[40].Distance(places[0]) > 1e-9 {
		t.Errorf("it began at %v and ended at %v", places[0], places[40])
	}
}

func TestTracksAsSpreadsheetsSaveThem(t *testing.T) {
	for _, separator := range []string{",", ";", "\t"} {
		file := strings.ReplaceAll("track,t,x,y\r\na,0,1,2\r\n  \r\na,1.5,3,4\r\n,,,\r\n", ",", separator)
		tracks, err := readSamples([]byte(file))
		if err != nil || len(tracks) != 1 || len(tracks[0]) != 2 || tracks[0][1] != (timedPoint{1.5, move.Point{X: 3, Y: 4}}) {
			t.Errorf("%q gave %v, %v", file, tracks, err)
		}
	}
}

func TestTracksAsPeopleTypeThem(t *testing.T) {
	want := [][]timedPoint{{{0, move.Point{X: 1, Y: 2}}, {1.5, move.Point{X: 3.125, Y: 4}}}}
	for _, file := range []string{
		"t,x,y,track\n0,1,2,a\n1.5,3.125,4,a \n",
		"track\tt\tx\ty\n\u00a0a\t0\t1\t2\na \t1,5\t3,125\t4\n",
		"track,t,x,y\ra,0,1,2\ra,1.5,3.125,4\r",
		"sep=;\nSprints, day 1\n\ntrack;t;x;y\na;0;1;2\na;1,500;3,125;4\n",
		"track,t,x,y\na,0,1,2\na,\"1,5\",\"3,125\",4\n",
	} {
		if tracks, err := readSamples([]byte(file)); err != nil || !reflect.DeepEqual(tracks, want) {
			t.Errorf("%q gave %v, %v", file, tracks, err)
		}
	}
}

var badTracks = map[string]string{
	"":                                  `no column "track"`,
	"track,t,x,y\na,0,0\n":              "line 2 has 3 fields",
	"track,t,x\n":                       `no column "y"`,
	"track,t,x,y\na,0,NaN,0\n":          `line 2: "NaN"`,
	"track,t,x,y\na,1,0,0\na,1,0,0\n":   "line 3: t does not rise",
	"track,t,x,y\na,0,0,0\na,1e9,0,0\n": "t must be in seconds",
	"track,t,x,y\na,0,0,0\n":            "no track lasts",

	"Title\ntrack,t,x,y\na,0,?,1\n":           `line 3: "?"`,
	"track,t,x,y\na,0,5,1,2\n":                "if a number has a decimal comma",
	"track;t;x;y\na;0,5;1;2\na;1;1.234;2\n":   `line 3 has "1.234", but line 2 has "0,5"`,
	"track,t,x,y\na,0,0,0\na,1,\"1,234\",0\n": `line 3: the comma in "1,234" may mark thousands`,
}

func TestBadTracksNameTheirFault(t *testing.T) {
	for file, want := range badTracks {
		if _, err := play(file, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q got %v, want %s", file, err, want)
		}
	}
}

func FuzzTracks(f *testing.F) {
	f.Add(straightTrack)
	for file := range badTracks {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		places, _ := play(file, 50)
		for _, p := range places {
			if field.Solid(p.Vec().Tile()) {
				t.Fatalf("it left the map, to %v", p)
			}
		}
	})
}
