package bots

import (
	"math"
	"time"

	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/world/move"
)

const (
	// Watchers is how many of a swarm's bots decode what they are sent.
	Watchers = 16

	// lookEvery is the ticks between two looks by one watcher.
	lookEvery = 4

	// errorSteps is the parts of a tile in which errors are counted.
	errorSteps = 1000
)

// IsWatcher reports whether bot i of n is a watcher. They are evenly spaced.
func IsWatcher(i, n int) bool { return (i*Watchers+n/2)/n != ((i+1)*Watchers+n/2)/n }

// Result is what a swarm measured.
type Result struct {
	// Players are the bots in the world at the end, and Disconnects the sessions
	// lost on the way. A crossing to another shard or node loses none.
	Players     int `json:"players"`
	Disconnects int `json:"disconnects"`

	// MeanVisible is how many other entities a watcher holds, on average.
	MeanVisible float64 `json:"mean_visible"`
	// DownBytesPerClientSecond is the UDP or WebSocket payload that a bot receives.
	DownBytesPerClientSecond float64 `json:"down_bytes_per_client_s"`

	// Samples is how many errors were measured. With none, the errors mean nothing.
	Samples int `json:"samples"`

	// ErrorP99 and ErrorMax are the tiles between where a watcher would draw a
	// mover and where that really was at the moment shown, which is
	// PlaybackDelayMillis in the past on average.
	ErrorP99            float64 `json:"error_p99"`
	ErrorMax            float64 `json:"error_max"`
	PlaybackDelayMillis float64 `json:"playback_delay_ms"`

	Corrections int `json:"corrections"`

	// After all have stopped: Ghosts are the entities that a watcher holds but
	// should not, such as players who have left, or holds in the wrong place.
	// Missing are those that it lacks.
	Ghosts  int `json:"ghosts"`
	Missing int `json:"missing"`

	// If the watchers chatted: their lines, those that came back to the speaker,
	// and how long that took, on average and at most.
	ChatSaid           int     `json:"chat_said"`
	ChatHeard          int     `json:"chat_heard"`
	ChatDelayMillis    float64 `json:"chat_delay_ms"`
	ChatDelayMaxMillis float64 `json:"chat_delay_max_ms"`
}

// Judge compares what a swarm's watchers are shown with what its bots did. It
// belongs to the goroutine that steps the bots.
type Judge struct {
	// Chat has each watcher say a line about once a second.
	Chat bool

	bots, watchers []*Bot
	byID           map[uint64]*Bot

	turn           int
	began          int64
	bytes          int64
	looks, visible int
	delay          float64
	errors         [10 * errorSteps]int
	result         Result
}

// NewJudge starts measuring.
func NewJudge(now int64, bots []*Bot) *Judge {
	j := &Judge{bots: bots, byID: map[uint64]*Bot{}, began: now}
	for _, b := range bots {
		if j.byID[b.ID] = b; !b.client.Blind {
			j.watchers = append(j.watchers, b)
		}
	}
	j.bytes = j.received()
	return j
}

func (j *Judge) received() (bytes int64) {
	for _, b := range j.bots {
		b.mu.Lock()
		bytes += b.received
		b.mu.Unlock()
	}
	return bytes
}

// Look has some of the watchers compare. Call it after each tick's steps.
func (j *Judge) Look(now int64) {
	j.turn++
	for i := j.turn % lookEvery; i < len(j.watchers); i += lookEvery {
		// Another bot's clock stands for the movers', so a wrong one shows.
		j.look(now, j.watchers[i], j.bots[(i*7+j.turn)%len(j.bots)].Clock(now))
	}
	if j.Chat {
		// One at a time, so that the lines fall at all moments of a slow tick.
		j.watchers[j.turn%len(j.watchers)].chatIfDue(now)
	}
}

func (j *Judge) look(now int64, watcher *Bot, moversClock float64) {
	watcher.mu.Lock()
	defer watcher.mu.Unlock()
	c := watcher.client
	if c.Closed != 0 || !c.Ready {
		return
	}
	shown := c.Shown(now)
	j.looks, j.visible, j.delay = j.looks+1, j.visible+len(c.Entities)-1, j.delay+moversClock-shown
	for id, e := range c.Entities {
		if mover := j.byID[id]; mover != nil && mover != watcher {
			if truth, known := mover.truthAt(shown); known {
				off := truth.Distance(c.Play(now, e).Position)
				j.errors[int(min(off*errorSteps, float64(len(j.errors)-1)))]++
				j.result.Samples++
				j.result.ErrorMax = max(j.result.ErrorMax, off)
			}
		}
	}
}

// Stop ends the measurement, and stops the bots.
func (j *Judge) Stop(now int64) {
	r := &j.result
	seconds := (time.Duration(max(now-j.began, 1)) * time.Millisecond).Seconds()
	r.DownBytesPerClientSecond = rounded(float64(j.received()-j.bytes)/seconds/float64(len(j.bots)), 10)
	r.MeanVisible = rounded(float64(j.visible)/float64(max(j.looks, 1)), 10)
	r.PlaybackDelayMillis = rounded(j.delay/float64(max(j.looks, 1)), 1)
	step := 0
	for below := 0; below*100 < r.Samples*99; step++ {
		below += j.errors[step]
	}
	r.ErrorMax = rounded(r.ErrorMax, errorSteps)
	if r.ErrorP99 = min(float64(step)/errorSteps, r.ErrorMax); step == len(j.errors) {
		r.ErrorP99 = r.ErrorMax
	}
	for _, b := range j.bots {
		b.Move(nil)
	}
}

func rounded(v, parts float64) float64 { return math.Round(v*parts) / parts }

// Verdict checks what the watchers hold, once all has been still for a while.
func (j *Judge) Verdict(now int64) Result {
	r := j.result
	resting := map[uint64]place{}
	for _, b := range j.bots {
		b.mu.Lock()
		r.Disconnects += b.disconnects
		if r.Corrections += b.corrections; b.client.Closed != 0 || b.previous != nil {
			r.Disconnects++
		} else {
			body, _ := b.client.Body()
			resting[b.ID] = place{b.client.Map, body.Position}
		}
		b.mu.Unlock()
	}
	r.Players = len(resting)
	for _, watcher := range j.watchers {
		watcher.mu.Lock()
		if watcher.client.Closed == 0 && watcher.previous == nil {
			j.audit(now, watcher.client, resting, &r)
		}
		watcher.mu.Unlock()
	}
	j.judgeChat(&r)
	return r
}

type place struct {
	mapName string
	at      move.Vec
}

func (j *Judge) audit(now int64, c *replica.Replica, resting map[uint64]place, r *Result) {
	const viewSlack = 32 + 4 // a zone and a margin
	meX, meY := resting[c.Self].at.Tile()
	for id := range j.byID {
		p, playing := resting[id]
		if !playing || p.mapName != c.Map {
			if c.Entities[id] != nil {
				r.Ghosts++
			}
			continue
		}
		x, y := p.at.Tile()
		t, far := c.View.Tiles, max(x-meX, meX-x, y-meY, meY-y)
		listened := x >= t.X && x < t.X+t.Width && y >= t.Y && y < t.Y+t.Height
		switch e := c.Entities[id]; {
		case e == nil && (listened || far <= c.View.Distance):
			r.Missing++
		case e != nil && (!listened || far > c.View.Distance+viewSlack || e.Track.Play(c.Shown(now)).Position != p.at.Point()):
			r.Ghosts++
		}
	}
}
