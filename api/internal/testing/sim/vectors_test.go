package sim

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

var update = flag.Bool("update", false, "rewrite the files in api/sdk/vectors")

type object = map[string]any

// hexBytes are bytes that JSON holds in hex.
type hexBytes []byte

func (h hexBytes) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h), nil }
func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(nil, text)
	return err
}

func marshal(t testing.TB, v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// readVectors returns a file of api/sdk/vectors. With -update, it first writes the
// cases there, one to a line.
func readVectors[T any](t testing.TB, name string, cases func() []T) (stored []T) {
	path := filepath.Join("..", "..", "..", "sdk", "vectors", name)
	if *update && cases != nil {
		var lines [][]byte
		for _, c := range cases() {
			lines = append(lines, marshal(t, c))
		}
		if err := os.WriteFile(path, []byte("[\n"+string(bytes.Join(lines, []byte(",\n")))+"\n]\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	if err != nil {
		t.Fatal(err)
	}
	return stored
}

// sameJSON compares two values as JSON. Fractions may differ in their last bits,
// as they do between processors.
func sameJSON(t testing.TB, a, b any) bool {
	var x, y any
	if json.Unmarshal(marshal(t, a), &x) != nil || json.Unmarshal(marshal(t, b), &y) != nil {
		return false
	}
	return alike(x, y)
}

func alike(a, b any) bool {
	switch a := a.(type) {
	case float64:
		b, ok := b.(float64)
		return ok && math.Abs(a-b) <= 1e-3
	case []any:
		b, ok := b.([]any)
		for i := 0; ok && i < len(a); i++ {
			ok = len(a) == len(b) && alike(a[i], b[i])
		}
		return ok && len(a) == len(b)
	case object:
		b, ok := b.(object)
		for key := range a {
			ok = ok && alike(a[key], b[key])
		}
		return ok && len(a) == len(b)
	}
	return a == b
}

func checkVectors(t *testing.T, name string, cases []object) {
	stored := readVectors(t, name, func() []object { return cases })
	if len(stored) != len(cases) {
		t.Fatalf("%s has %d cases, want %d", name, len(stored), len(cases))
	}
	for i := range cases {
		if !sameJSON(t, cases[i], stored[i]) {
			t.Errorf("%s:%d is\n%.600s\nbut the code now gives\n%.600s", name, i+2, marshal(t, stored[i]), marshal(t, cases[i]))
		}
	}
}

func vec(v move.Vec) [3]int32       { return [3]int32{v.X, v.Y, v.Z} }
func point(p move.Point) [3]float64 { return [3]float64{p.X, p.Y, p.Z} }
func rect(r patch.Rect) [4]int32    { return [4]int32{r.X, r.Y, r.Width, r.Height} }

func each[T, U any](list []T, f func(T) U) []U {
	out := []U{}
	for _, item := range list {
		out = append(out, f(item))
	}
	return out
}

func bodyJSON(b move.Body) object {
	return object{"position": vec(b.Position), "size": b.Size, "speed": b.Speed, "minZ": b.MinZ, "maxZ": b.MaxZ, "spent": b.Spent}
}

func legJSON(l move.Leg) object {
	return object{"tick": l.Tick, "from": vec(l.From), "velocity": vec(l.Velocity), "facing": l.Facing, "animation": l.Animation}
}

func trackJSON(t move.Track) object {
	return object{"heading": vec(t.Heading), "legs": each(t.Legs, legJSON)}
}

func sampleJSON(s move.Sample) object {
	return object{"position": point(s.Position), "velocity": point(s.Velocity), "facing": s.Facing, "animation": s.Animation}
}

// plan is a terrain as vectors hold it. It is solid outside its bounds.
type plan struct {
	Bounds [4]int32   `json:"bounds"`
	Walls  [][4]int32 `json:"walls"`
}

func (p plan) Solid(x, y int32) bool {
	in := func(r [4]int32) bool { return x >= r[0] && x < r[0]+r[2] && y >= r[1] && y < r[1]+r[3] }
	for _, wall := range p.Walls {
		if in(wall) {
			return true
		}
	}
	return !in(p.Bounds)
}

func randomVec(random *rand.Rand, most int32) move.Vec {
	return move.Vec{X: random.Int32N(2*most+1) - most, Y: random.Int32N(2*most+1) - most, Z: (random.Int32N(2*most+1) - most) / 4}
}

func TestMoveVectors(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var cases []object
	for i, origin := range []int32{0, -12, 2_000_000, -2_000_000, -12, 0} {
		terrain := plan{Bounds: [4]int32{origin, origin, 24, 24}}
		for range 24 {
			terrain.Walls = append(terrain.Walls, [4]int32{origin + random.Int32N(24), origin + random.Int32N(24), 1, 1 + random.Int32N(2)})
		}
		body := move.Body{Size: []int32{154, 2, 301}[i%3], Speed: []int32{128, 37, 128, 900, move.MaxSpeed, 128}[i], MinZ: -40, MaxZ: 500}
		body.Position, _ = body.NearestFit(terrain, move.Vec{X: (origin + 12) * move.Unit, Y: (origin + 12) * move.Unit}, 12)
		for _, c := range []object{stepVector(random, terrain, body), recorderVector(random, terrain, body)} {
			c["terrain"], c["body"] = terrain, bodyJSON(body)
			cases = append(cases, c)
		}
	}
	checkVectors(t, "move.json", append(cases, trackVector()))
}

func stepVector(random *rand.Rand, terrain move.Terrain, b move.Body) object {
	var steps []object
	for range 30 {
		v := randomVec(random, []int32{0, 3, 100, 200, 3000, 1 << 29}[random.IntN(6)])
		for range 1 + random.IntN(3) {
			b.Step(terrain, v)
			steps = append(steps, object{"velocity": vec(v), "position": vec(b.Position), "spent": b.Spent})
		}
	}
	return object{"kind": "steps", "steps": steps}
}

func recorderVector(random *rand.Rand, terrain move.Terrain, b move.Body) object {
	var r move.Recorder
	var samples, velocities []move.Vec
	var pace, bend move.Vec
	next := func() {
		velocities = append(velocities, r.Next(terrain, b))
		b.Step(terrain, velocities[len(velocities)-1])
	}
	r.Reset(b.Position)
	for truth := b; len(samples) < 150; {
		switch random.IntN(30) {
		case 0:
			pace, bend = move.Vec{}, move.Vec{}
		case 1, 2:
			pace = randomVec(random, 80)
		case 3, 4:
			bend = randomVec(random, 5)
		}
		pace = pace.Add(bend).Limit(140)
		truth.Step(terrain, pace)
		samples = append(samples, truth.Position)
		if r.Add(truth.Position); r.Pending() == move.Lookahead {
			next()
		}
	}
	for r.Pending() > 0 {
		next()
	}
	return object{"kind": "recorder", "samples": each(samples, vec), "velocities": each(velocities, vec)}
}

const someTick = epoch / move.TickMillis

func someTrack() move.Track {
	return move.Track{Heading: move.Vec{X: -5}, Legs: []move.Leg{
		{Tick: someTick - 18, From: move.Vec{X: 2688, Y: -900}},
		{Tick: someTick - 15, From: move.Vec{X: 2688, Y: -900}, Velocity: move.Vec{X: 45, Y: -45}},
		{Tick: someTick - 11, From: move.Vec{X: 2868, Y: -1080}, Velocity: move.Vec{Z: 9}, Pose: move.Pose{Animation: 3}},
		{Tick: someTick - 4, From: move.Vec{X: 70_000, Y: 12}, Pose: move.Pose{Facing: move.Facing{0, 0, 90, -90}}},
	}}
}

func trackVector() object {
	track := someTrack()
	var plays []object
	for millis := float64(epoch - 1000); millis < epoch; millis += 62.5 {
		plays = append(plays, object{"millis": millis, "sample": sampleJSON(track.Play(millis))})
	}
	return object{"kind": "track", "track": trackJSON(track), "plays": plays}
}
