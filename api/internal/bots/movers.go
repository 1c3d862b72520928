package bots

import (
	"math"
	"math/rand/v2"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

// stride is 5 tiles a second, in tiles for each tick.
const stride = 5.0 * move.TickMillis / 1000

// Mover is the movement of one bot.
type Mover interface {
	// records reports whether its input is a recorded path, and not steering.
	records() bool
	// next returns the bot's move in its next tick, in tiles.
	next(b *Bot) move.Point
}

// Moves is a kind of movement. It returns a bot's Mover, and where it should
// start, given a free place.
type Moves func(random *rand.Rand, bounds patch.Rect, start move.Point) (Mover, move.Point)

// Idle stands still.
func Idle(_ *rand.Rand, _ patch.Rect, start move.Point) (Mover, move.Point) { return nil, start }

// Walk steers at 5 tiles a second, on a new heading every 1 to 3 seconds.
func Walk(_ *rand.Rand, bounds patch.Rect, start move.Point) (Mover, move.Point) {
	return &walker{edges: &move.Grid{Bounds: bounds, ZoneSize: 1}}, start
}

// Curve records 5 tiles a second, at a new rate of turn every 1 to 3 seconds.
func Curve(random *rand.Rand, _ patch.Rect, start move.Point) (Mover, move.Point) {
	return &curver{heading: random.Float64() * 2 * math.Pi}, start
}

// countdown reports true once in every 1 to 3 seconds of ticks.
type countdown int

func (c *countdown) over(random *rand.Rand) bool {
	if *c--; *c > 0 {
		return false
	}
	*c = countdown(20 + random.IntN(41))
	return true
}

func along(heading float64) move.Point {
	sin, cos := math.Sincos(heading)
	return move.Point{X: cos * stride, Y: sin * stride}
}

// bounce returns how a step must be mirrored, in x and in y, to meet no wall.
// Both are 0 if none will do.
func bounce(t move.Terrain, at, step move.Point) (x, y float64) {
	for _, mirror := range [4][2]float64{{1, 1}, {-1, 1}, {1, -1}, {-1, -1}} {
		body := move.Body{Position: at.Vec(), Size: move.DefaultSize, Speed: move.MaxSpeed}
		to := at.Add(move.Point{X: step.X * mirror[0], Y: step.Y * mirror[1]}).Vec()
		if body.Step(t, to.Sub(body.Position)); body.Position == to {
			return mirror[0], mirror[1]
		}
	}
	return 0, 0
}

// walker turns back at the map's edge, and slides along the walls within it.
type walker struct {
	edges  move.Terrain
	change countdown
	step   move.Point
}

func (*walker) records() bool { return false }

func (w *walker) next(b *Bot) move.Point {
	if w.change.over(b.random) {
		w.step = along(b.random.Float64() * 2 * math.Pi).Vec().Point()
	}
	x, y := bounce(w.edges, b.at, w.step)
	w.step.X, w.step.Y = w.step.X*x, w.step.Y*y
	return w.step
}

// curver turns back at every wall, since a recorded path must not pass one.
type curver struct {
	change        countdown
	heading, turn float64
}

func (*curver) records() bool { return true }

func (c *curver) next(b *Bot) move.Point {
	if c.change.over(b.random) {
		c.turn = (b.random.Float64() - 0.5) * math.Pi * move.TickMillis / 1000
	}
	c.heading += c.turn
	step := along(c.heading)
	x, y := bounce(b.terrain, b.at, step)
	if step.X, step.Y = step.X*x, step.Y*y; x < 0 || y < 0 {
		c.heading = math.Atan2(step.Y, step.X)
	}
	return step
}

// Spread returns n free places, spread evenly over a map. It returns none if the
// map has no free tile.
func Spread(grid *move.Grid, n int) (places []move.Point) {
	b := grid.Bounds
	freeBefore := make([]int, b.Height+1) // by row
	for y := range b.Height {
		freeBefore[y+1] = freeBefore[y]
		for x := range b.Width {
			if !grid.Solid(b.X+x, b.Y+y) {
				freeBefore[y+1]++
			}
		}
	}
	row, free := int32(0), []int32(nil)
	for i := 0; i < n && freeBefore[b.Height] > 0; i++ {
		// Rows get their share, and the golden ratio spreads each across its row.
		for rank := (2*i + 1) * freeBefore[b.Height] / (2 * n); freeBefore[row+1] <= rank; row++ {
			free = nil
		}
		if free == nil {
			for x := b.X; x < b.X+b.Width; x++ {
				if !grid.Solid(x, b.Y+row) {
					free = append(free, x)
				}
			}
		}
		_, across := math.Modf(float64(i+1) * math.Phi)
		places = append(places, move.Point{X: float64(free[int(across*float64(len(free)))]) + 0.5, Y: float64(b.Y+row) + 0.5})
	}
	return places
}
