package move

import (
	"math/rand/v2"
	"testing"
)

func sized(tiles, x, y float64) Body {
	b := bodyAt(x, y, 64)
	b.Size = Steps(tiles)
	return b
}

func follow(t Terrain, b *Body, route Route) {
	for n := 0; !route.Done() && n < 100_000; n++ {
		b.Step(t, route.Next(*b))
	}
}

func TestAWiderBodyWalksToOneThatLeansOnAWall(t *testing.T) {
	room := plan{"......", "......", "......", "......"}
	const lean = DefaultSize / 2
	for _, size := range []float64{0.7, 1, 1.1, 2.5} {
		for _, to := range []Vec{{X: 6*Unit - lean, Y: 2*Unit + 9}, {X: 6*Unit - lean, Y: lean}} {
			b := sized(size, 1.5, 2)
			half := b.Size / 2
			want := Vec{X: 6*Unit - half, Y: max(to.Y, half)}
			// A chaser looks for its way again at every tick.
			for range 200 {
				route, _ := FindPath(room, b, to)
				b.Step(room, route.Next(b))
			}
			if b.Position != want {
				t.Errorf("size %v ended at %v, want %v", size, b.Position, want)
			}
		}
	}
	if _, ok := FindPath(plan{"..#"}, sized(0.7, 0.5, 0.5), middle(2, 0, 0)); ok {
		t.Error("found a way into a wall")
	}
}

func TestABodyPassesEveryGapThatItFits(t *testing.T) {
	wall := plan{"....#....", "....#....", "....#....", "....#....", ".........", ".........", "....#...."}
	for size, fits := range map[float64]bool{0.6: true, 1: true, 1.1: true, 1.9: true, 2: true, 2.1: false} {
		b, to := sized(size, 1.5, 1.5), middle(7, 1, 0)
		route, found := FindPath(wall, b, to)
		follow(wall, &b, route)
		if found != fits || (b.Position == to) != fits {
			t.Errorf("size %v: found is %v, and it ended at %v", size, found, b.Position.Point())
		}
	}
}

func scattered(random *rand.Rand, side int, share float64) (p plan) {
	for range side {
		row := make([]byte, side)
		for x := range row {
			if row[x] = '.'; random.Float64() < share {
				row[x] = '#'
			}
		}
		p = append(p, string(row))
	}
	return p
}

func TestBodiesOfAnySizeArrive(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	found := 0
	for range 2000 {
		size := []float64{0.1, 0.6, 0.7, 0.95, 1, 1.1, 1.6, 2, 2.5}[random.IntN(9)]
		p := scattered(random, 20, 0.2/max(size*size, 1))
		b := sized(size, random.Float64()*20, random.Float64()*20)
		b.Speed = 4 + random.Int32N(300)
		to := Point{X: random.Float64() * 20, Y: random.Float64() * 20}.Vec()
		route, ok := FindPath(p, b, to)
		if !ok || !b.Fits(p, b.Position) {
			continue
		}
		found++
		from := b.Position
		follow(p, &b, route)
		if miss := b.Position.Sub(to).longestAxis(); miss > int64(b.Size/2) || miss > 0 && b.Fits(p, to) {
			t.Errorf("size %v at speed %d from %v ended at %v, want %v", size, b.Speed, from, b.Position, to)
		}
	}
	if found < 500 {
		t.Errorf("found only %d paths", found)
	}
}

// floods reports whether a body gets to a position from square to square.
func floods(t Terrain, b Body, to Vec) bool {
	queue := []square{gaugeOf(b).squareAt(b.Position)}
	reached := map[square]bool{queue[0]: true}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, next := range queue[0].neighbours() {
			if !reached[next] && b.Fits(t, gaugeOf(b).middleOf(next, 0)) {
				reached[next], queue = true, append(queue, next)
			}
		}
	}
	return reached[gaugeOf(b).squareAt(to)]
}

func TestAPathfinderAgreesWithAFlood(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	separated := 0
	for range 30 {
		size := []float64{0.6, 1.1, 2.5}[random.IntN(3)]
		p := scattered(random, 50, 0.4/max(2*size*size, 1))
		paths := NewPathfinder(p)
		for range 40 {
			b := sized(size, random.Float64()*50, random.Float64()*50) // some are in a wall
			to, _ := b.NearestFit(p, Point{X: random.Float64() * 50, Y: random.Float64() * 50}.Vec(), 50)
			found := floods(p, b, to)
			way := paths.shortestWay(gaugeOf(b), gaugeOf(b).squareAt(b.Position), gaugeOf(b).squareAt(to))
			if paths.Separated(b, to) == found || (way != nil) != found {
				t.Fatalf("size %v from %v to %v: a flood says %v, and the way is %v", size, b.Position, to, found, way)
			}
			if !found {
				separated++
			}
		}
	}
	if separated < 100 || separated > 1100 {
		t.Errorf("%d of 1200 were separated", separated)
	}
}

// counted is 256 by 256 tiles, with a closed pen at (100, 100) and a river at x 200.
type counted struct{ looks int }

func (c *counted) Solid(x, y int32) bool {
	c.looks++
	return x < 0 || y < 0 || x > 255 || y > 255 || x == 200 || max(abs(x-100), abs(y-100)) == 2
}

func TestFailingIsCheap(t *testing.T) {
	terrain := &counted{}
	paths := NewPathfinder(terrain)
	fail := func(what string, x, y int32, mostLooks int) {
		terrain.looks = 0
		if _, found := paths.Find(bodyAt(95.5, 100.5, 64), middle(x, y, 0)); found || terrain.looks > mostLooks {
			t.Errorf("%s: found is %v after %d looks at the terrain", what, found, terrain.looks)
		}
	}
	fail("into a pen", 100, 100, 3000)
	fail("into it again", 101, 99, 100)
	fail("over a river", 220, 100, 256*256)
	fail("over it again", 230, 10, 2000)
}

func gaugeOf(b Body) gauge { return grain{shift: unitShift}.gauge(b.Size) }
