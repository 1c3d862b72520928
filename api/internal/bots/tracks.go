package bots

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world/move"
)

const (
	maxTrackFile    = 64 << 20
	maxTrackSamples = 4 << 20 // in all, at 20 Hz
)

type timedPoint struct {
	seconds float64
	move.Point
}

// ReadTracks reads a CSV file with the columns track, t, x and y, in seconds and
// tiles. Each bot then plays one of its tracks, forward and backward.
func ReadTracks(file io.Reader) (Moves, error) {
	data, err := io.ReadAll(io.LimitReader(file, maxTrackFile+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxTrackFile {
		return nil, errors.New("the file is over 64 MiB")
	}
	samples, err := readSamples(bytes.TrimPrefix(data, []byte("\ufeff")))
	if err != nil {
		return nil, err
	}
	var tracks [][]move.Point
	total := 0.0
	for _, s := range samples {
		if total += (s[len(s)-1].seconds - s[0].seconds) * 1000 / move.TickMillis; total > maxTrackSamples {
			return nil, errors.New("the tracks last over 58 hours in all; t must be in seconds")
		}
		if track := resample(s); len(track) > 1 {
			tracks = append(tracks, track)
		}
	}
	if len(tracks) == 0 {
		return nil, errors.New("no track lasts as long as 0.05 s")
	}
	return func(random *rand.Rand, bounds patch.Rect, start move.Point) (Mover, move.Point) {
		r := &runner{track: tracks[random.IntN(len(tracks))], way: 1, mirror: move.Point{X: 1, Y: 1}}
		r.index = random.IntN(len(r.track))
		return r, r.fit(bounds, start)
	}, nil
}

// resample returns a track's position at each tick.
func resample(samples []timedPoint) (track []move.Point) {
	const slack = 1e-6
	for i := 1; i < len(samples); {
		from, to := samples[i-1], samples[i]
		at := samples[0].seconds + float64(len(track))*move.TickMillis/1000
		if at > to.seconds+slack {
			i++
			continue
		}
		track = append(track, from.Add(to.Sub(from.Point).Scale((at-from.seconds)/(to.seconds-from.seconds))))
	}
	return track
}

// runner plays a track forward and backward. Where that meets a wall, the rest
// of it is mirrored.
type runner struct {
	track      []move.Point
	index, way int
	mirror     move.Point
}

// fit moves a start as little as it must for the whole track to lie on the map.
func (r *runner) fit(b patch.Rect, start move.Point) move.Point {
	var low, high move.Point
	for _, p := range r.track {
		p = p.Sub(r.track[r.index])
		low, high = move.Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}, move.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	axis := func(at, low, high float64, first, length int32) float64 {
		least, most := float64(first)+0.5-low, float64(first+length)-0.5-high
		if least > most {
			return at
		}
		return min(max(at, least), most)
	}
	return move.Point{X: axis(start.X, low.X, high.X, b.X, b.Width), Y: axis(start.Y, low.Y, high.Y, b.Y, b.Height)}
}

func (*runner) records() bool { return true }

func (r *runner) next(b *Bot) move.Point {
	if to := r.index + r.way; to < 0 || to == len(r.track) {
		r.way = -r.way
	}
	step := r.track[r.index+r.way].Sub(r.track[r.index])
	r.index += r.way
	step.X, step.Y = step.X*r.mirror.X, step.Y*r.mirror.Y
	x, y := bounce(b.terrain, b.at, step)
	if x != 0 {
		r.mirror.X, r.mirror.Y = r.mirror.X*x, r.mirror.Y*y
	}
	return move.Point{X: step.X * x, Y: step.Y * y}
}
