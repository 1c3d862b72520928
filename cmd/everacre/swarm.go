package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/everacre/everacre/api/swarm"
)

func init() {
	register[swarmCommand]("swarm", "Bring bots into a running server, and measure what they see.")
}

type swarmCommand struct {
	URL        string  `arg:"" help:"The server, such as http://127.0.0.1:8080."`
	Map        string  `required:"" placeholder:"NAME" help:"The map that the bots spread over."`
	Players    int     `default:"50" help:"How many bots."`
	Moves      string  `default:"walk" help:"idle, walk, curve, or a CSV file with the columns track,t,x,y."`
	Seconds    float64 `default:"10" help:"How long to measure, once all are in."`
	Transport  string  `default:"udp" enum:"udp,websocket" help:"The bots' way in: udp or websocket."`
	Chat       bool    `help:"Have the watchers chat, and time their lines."`
	AdminToken string  `placeholder:"TOKEN" help:"The server's admin token."`
	Realm      string  `placeholder:"NAME" help:"The realm, if not the first."`
	Seed       uint64  `default:"1" help:"Picks the bots' random moves."`
	JSON       bool    `help:"Print one JSON object."`

	RoundTrip   time.Duration `group:"A bad network" placeholder:"150ms" help:"Delay there and back."`
	Jitter      time.Duration `group:"A bad network" placeholder:"30ms" help:"The most further delay, each way."`
	Loss        float64       `group:"A bad network" placeholder:"0.05" help:"The share of datagrams lost, each way. UDP only."`
	Duplicates  float64       `group:"A bad network" placeholder:"0.02" help:"The share that arrive twice. UDP only."`
	ChangePorts bool          `group:"A bad network" help:"Change every bot's port half-way. UDP only."`
}

func (c *swarmCommand) Run(ctx context.Context, out *output) error {
	r, err := swarm.Run(ctx, swarm.Options{
		URL: c.URL, Realm: c.Realm, AdminToken: c.AdminToken, Map: c.Map, Players: c.Players, Moves: c.Moves,
		Duration: time.Duration(c.Seconds * float64(time.Second)), Seed: c.Seed,
		Transport: swarm.Transport(c.Transport), ChangePorts: c.ChangePorts, Chat: c.Chat,
		Network: swarm.Network{RoundTrip: c.RoundTrip, Jitter: c.Jitter, Loss: c.Loss, Duplicates: c.Duplicates},
		OnPhase: func(p swarm.Phase) { fmt.Fprintf(out.Stderr, "%s %s\n", time.Now().Format(time.TimeOnly), p) },
	})
	if err != nil && !errors.Is(err, swarm.ErrNoSamples) {
		return err
	}
	return errors.Join(err, c.print(out, r))
}

func (c *swarmCommand) print(out *output, r swarm.Result) error {
	if c.JSON {
		return out.JSON(r)
	}
	_, err := fmt.Fprintf(out.Stdout, `Players:   %d, with %d disconnects and %d corrections
In view:   %.1f entities, for %.0f bytes a second
Playback:  %.0f ms late, and off by %.3f tile at p99 and %.3f at most, in %d samples
At rest:   %d ghosts, %d missing
`, r.Players, r.Disconnects, r.Corrections, r.MeanVisible, r.DownBytesPerClientSecond,
		r.PlaybackDelayMillis, r.ErrorP99, r.ErrorMax, r.Samples, r.Ghosts, r.Missing)
	if err == nil && c.Chat {
		_, err = fmt.Fprintf(out.Stdout, "Chat:      %d of %d lines heard, after %.0f ms, and %.0f at most\n",
			r.ChatHeard, r.ChatSaid, r.ChatDelayMillis, r.ChatDelayMaxMillis)
	}
	return err
}
