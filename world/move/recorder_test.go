package move

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"
)

var updates = flag.Int("updates", 200_000, "samples in the recorder's random test")

// record plays next's samples through a Recorder and a Track, and returns the
// worst error in tiles and the number of legs.
func record(terrain Terrain, b Body, samples int, next func() Point) (worst float64, legs int) {
	var r Recorder
	r.Reset(b.Position)
	track := Track{Legs: []Leg{{From: b.Position}}}
	var waiting []Point
	previous := b.Position.Point()
	for tick := int64(0); tick < int64(samples); tick++ {
		for r.Pending() < Lookahead {
			waiting = append(waiting, next())
			r.Add(waiting[len(waiting)-1].Vec())
		}
		from := b.Position
		if moved := b.Step(terrain, r.Next(terrain, b)); moved != track.Last().Velocity {
			track.Add(Leg{Tick: tick, From: from, Velocity: moved})
			track.Forget(tick)
			legs++
		}
		halfway := track.Play((float64(tick) + 0.5) * TickMillis).Position
		worst = max(worst, track.At(tick+1).Point().Distance(waiting[0]), halfway.Distance(previous.Add(waiting[0]).Scale(0.5)))
		previous, waiting = waiting[0], waiting[1:]
	}
	return worst, legs
}

// erratic bends, turns, pauses, creeps, shakes and jumps, at up to 9.5 tiles a second.
func erratic(random *rand.Rand) func() Point {
	var heading, turn, speed, shake, climb float64
	return func() Point {
		switch random.IntN(120) {
		case 0, 1:
			heading = random.Float64() * 2 * math.Pi
		case 2, 3, 4:
			turn = random.NormFloat64() * 0.1
		case 5:
			speed, shake, climb = 0, 0, 0
		case 6, 7, 8:
			speed = math.Sqrt(random.Float64()) * 0.4
		case 9:
			speed = random.Float64() * 0.004
		case 10:
			shake = random.Float64() * 0.05
		case 11:
			climb = (random.Float64() - 0.5) * 0.2
		}
		heading += turn
		return Point{speed*math.Cos(heading) + shake*(random.Float64()-0.5), speed * math.Sin(heading), climb}
	}
}

func TestPlaybackStaysWithinATenthOfATile(t *testing.T) {
	b := bodyAt(1_000_000.3, -1_000_000.7, 128)
	b.MinZ, b.MaxZ = -MaxCoordinate, MaxCoordinate
	at, step := b.Position.Point(), erratic(rand.New(rand.NewPCG(3, 3)))
	worst, legs := record(field{}, b, *updates, func() Point { at = at.Add(step()); return at })
	t.Logf("%d updates, %d legs, worst error %.4f tile", *updates, legs, worst)
	if worst > 0.1 || legs > *updates/4 {
		t.Fail()
	}
}

func TestRecordedPathCatchesOnNoCorner(t *testing.T) {
	b := bodyAt(0, 0, 128)
	b.Position, _ = b.NearestFit(rocks{}, b.Position, 9)
	truth, step := b, erratic(rand.New(rand.NewPCG(4, 4)))
	worst, _ := record(rocks{}, b, *updates, func() Point {
		// A body that slid in one tick may not get there by a straight step.
		for v := step().Vec(); ; {
			trial := truth
			if moved := trial.Step(rocks{}, v); moved != v {
				v = moved
				continue
			}
			truth = trial
			return truth.Position.Point()
		}
	})
	if worst > 0.1 {
		t.Errorf("worst error %.3f tile", worst)
	}
}

func TestPauseOnAStraightRoadIsKept(t *testing.T) {
	tick := 0
	worst, legs := record(field{}, bodyAt(0, 0, 128), 120, func() Point {
		tick++
		return Point{X: 0.25 * float64(min(tick, 40)+max(tick-60, 0))}
	})
	if worst > 0.08 || legs > 5 {
		t.Errorf("worst error %.3f tile, in %d legs", worst, legs)
	}
}

func TestCurvesTakeFewLegs(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	var at Point
	var heading, turn float64
	const seconds = 2000
	_, legs := record(field{}, bodyAt(0, 0, 128), seconds*20, func() Point {
		if random.IntN(40) == 0 {
			turn = (random.Float64() - 0.5) * math.Pi / 20
		}
		heading += turn
		at = at.Add(Point{X: math.Cos(heading), Y: math.Sin(heading)}.Scale(0.25))
		return at
	})
	t.Logf("%.2f legs a second", float64(legs)/seconds)
	if legs > 3*seconds {
		t.Fail()
	}
}
