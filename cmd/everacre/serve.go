package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/everacre/everacre/api"
	"github.com/everacre/everacre/api/cluster"
	"github.com/everacre/everacre/api/script"
	"github.com/everacre/everacre/world"
)

func init() { register[serveCommand]("serve", "Run a realm, and its gateway.") }

// serverFlags are those that serve and gateway share.
type serverFlags struct {
	HTTP         string   `default:"127.0.0.1:8080" help:"Where to listen for HTTP. :8080 is every address."`
	PublicURL    string   `placeholder:"URL" help:"The URL that clients use, if a proxy or NAT is in between."`
	TLSCert      string   `name:"tls-cert" placeholder:"FILE" help:"A PEM certificate chain, to serve HTTPS."`
	TLSKey       string   `name:"tls-key" placeholder:"FILE" help:"The certificate's PEM key."`
	AllowOrigin  []string `placeholder:"ORIGIN" help:"Another site whose pages may use this server, or *."`
	TrustedProxy []string `placeholder:"ADDR" help:"An address or network whose X-Forwarded headers are believed."`
	AdminToken   string   `placeholder:"TOKEN" help:"Opens the admin routes. By default one is made, and kept beside the database."`
	RealmSecret  string   `placeholder:"SECRET" help:"What a gateway and its realms share. By default, the admin token."`

	NoGuests       bool          `help:"Do not let guests in."`
	NoRegistration bool          `help:"Let only an admin make accounts."`
	GuestLife      time.Duration `default:"720h" help:"How long a guest who does not return is kept, counting only time in which the server runs."`

	LogFormat string `default:"text" enum:"text,json" help:"One of text and json."`
	LogLevel  string `default:"info" enum:"debug,info,warn,error" help:"One of debug, info, warn and error."`
}

func (f *serverFlags) config(out *output) api.Config {
	var level slog.Level
	_ = level.UnmarshalText([]byte(f.LogLevel)) // kong has checked it
	options := &slog.HandlerOptions{Level: level}
	var handler slog.Handler = slog.NewTextHandler(out.Stderr, options)
	if f.LogFormat == "json" {
		handler = slog.NewJSONHandler(out.Stderr, options)
	}
	return api.Config{
		HTTP: f.HTTP, PublicURL: f.PublicURL, TLSCert: f.TLSCert, TLSKey: f.TLSKey,
		Origins: f.AllowOrigin, Proxies: f.TrustedProxy, AdminToken: f.AdminToken, RealmSecret: f.RealmSecret,
		NoGuests: f.NoGuests, NoRegistration: f.NoRegistration, GuestLife: f.GuestLife, Log: slog.New(handler),
	}
}

type serveCommand struct {
	Dir           string `arg:"" optional:"" help:"The content folder, my-world by default. If neither it nor the database exists, the starter world is written there. A node of a cluster needs none."`
	DB            string `placeholder:"FILE" help:"The database. By default DIR.db, beside the folder."`
	UDP           string `default:"127.0.0.1:7777" help:"Where to listen for the live channel."`
	AdvertiseUDP  string `placeholder:"HOST:PORT" help:"The UDP address given to clients, for a server behind NAT."`
	Crowd         int    `default:"500" help:"Live zones split when a view holds more entities than this. 0 is never."`
	SendRate      int    `placeholder:"N" help:"Send to each client N times a second, up to 20. By default the rate falls as the realm fills."`
	History       int    `default:"100" help:"How many revisions of each map are kept."`
	Force         bool   `help:"Serve a folder that shares no map with the database."`
	Realm         string `default:"main" help:"The realm's name."`
	Gateway       string `placeholder:"URL" help:"The gateway that holds the accounts. By default, this process."`
	AcceptGateway string `placeholder:"ID" help:"Change to a gateway with another database, though its accounts own no character here. The refusal gives the id."`
	serverFlags
	clusterFlags
}

type clusterFlags struct {
	Cluster            []string `group:"Cluster" placeholder:"URL" help:"Run as one node of a realm, through these NATS servers."`
	Node               string   `group:"Cluster" placeholder:"NAME" help:"This node's name, which no other may have."`
	ClusterCredentials string   `group:"Cluster" placeholder:"FILE" help:"A NATS credentials file. A user and password, or a token, go in the URL."`
	ClusterCA          string   `group:"Cluster" name:"cluster-ca" placeholder:"FILE" help:"The PEM certificates that sign those of the NATS servers."`
	ClusterCert        string   `group:"Cluster" placeholder:"FILE" help:"A PEM certificate to show to NATS."`
	ClusterKey         string   `group:"Cluster" placeholder:"FILE" help:"That certificate's PEM key."`
	ClusterLogBytes    int64    `group:"Cluster" placeholder:"N" help:"How far the stream grows before it is trimmed. By default 64 MiB, or the database's size if that is more."`
}

// cluster returns nil for a lone server.
func (f *clusterFlags) cluster() api.Cluster {
	if len(f.Cluster) == 0 && f.Node == "" {
		return nil
	}
	return cluster.Config{
		URLs: f.Cluster, Node: f.Node, Credentials: f.ClusterCredentials,
		CA: f.ClusterCA, Cert: f.ClusterCert, Key: f.ClusterKey, LogBytes: f.ClusterLogBytes,
	}
}

func (c *serveCommand) Run(ctx context.Context, out *output) error {
	if c.Crowd < 0 || c.History < 1 {
		return errors.New("--crowd must be at least 0, and --history at least 1")
	}
	config := c.config(out)
	config.Dir, config.DB, config.Force, config.History = c.Dir, c.DB, c.Force, c.History
	config.UDP, config.AdvertiseUDP, config.Realm, config.Gateway = c.UDP, c.AdvertiseUDP, c.Realm, c.Gateway
	config.AcceptGateway, config.SendRate = c.AcceptGateway, c.SendRate
	if config.Crowd = c.Crowd; c.Crowd == 0 {
		config.Crowd = -1
	}
	config.Game, config.Scripts, config.Cluster = stockGame(), script.Engine{}, c.cluster()
	server, err := start(ctx, config, api.New)
	if server == nil {
		return err
	}
	fmt.Fprintf(out.Stdout, "Play:    %s/\nConsole: %[1]s/console\n", server.URL())
	return server.Run(ctx)
}

// stockGame has chat and wandering NPCs, unless a script defines its own.
func stockGame() *world.Game {
	game := &world.Game{}
	world.Chat.Handle(game, world.Say)
	game.Define("npc", world.Wander(4, 1.5))
	game.GiveWay()
	return game
}
