package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/content"
	"github.com/everacre/everacre/world"
)

// Config describes a Server. The zero Config serves the folder my-world on
// loopback. Errors name a field by the flag that sets it in the everacre command.
type Config struct {
	// Game holds the components, hooks and message handlers. Nil has none.
	Game *world.Game
	// Scripts runs the script that the folder names, beside Game, and builds its client
	// module. It is script.Engine{}, or nil for a program that need not link that.
	Scripts content.Engine

	// Dir is the content folder, "my-world" by default. If neither it nor the
	// database exists, the starter world is written there.
	Dir string
	// DB is the database's file, by default Dir with ".db" added.
	DB string
	// Force serves a folder that shares no map with the database.
	Force bool
	// History is how many revisions of each map are kept, 100 by default.
	History int
	// Crowd is how many entities a view may hold before live zones split: 500 by
	// default, and without limit if it is negative.
	Crowd int
	// SendRate is how many times a second each client is sent to, from 1 to 20. By
	// default it falls as the realm fills.
	SendRate int
	// Migrations run before the world loads, in order, each once.
	Migrations []Migration

	// HTTP and UDP are where to listen: by default 127.0.0.1:8080 and
	// 127.0.0.1:7777. Port 0 picks a free one.
	HTTP, UDP string
	// PublicURL and AdvertiseUDP are where clients reach those two, if a proxy or
	// NAT is in between. The URL may end in a path, which a proxy may pass on or not.
	PublicURL, AdvertiseUDP string
	// TLSCert and TLSKey name PEM files, which are read again when they change.
	TLSCert, TLSKey string
	// Origins are the other sites whose pages may use the server, such as
	// "https://example.com", or "*" for all.
	Origins []string
	// Proxies are the addresses or networks whose X-Forwarded headers are believed.
	Proxies []string
	// AdminToken opens the admin routes. By default one is made, and kept in a
	// file beside the database.
	AdminToken string

	// Realm is the realm's name, "main" by default.
	Realm string
	// Gateway is the URL of the gateway that holds the accounts. By default this
	// server is its own.
	Gateway string
	// RealmSecret is what a gateway and its realms share. It defaults to AdminToken.
	RealmSecret string
	// AcceptGateway lets a realm that has characters change to a gateway with another
	// database, whose accounts own none of them. It is the id that the refusal gives.
	AcceptGateway string

	// NoGuests and NoRegistration turn those ways in off, except for an admin.
	NoGuests, NoRegistration bool
	// GuestLife is how long a guest who does not return is kept, with its
	// characters: 30 days by default. Only time in which the server ran counts.
	GuestLife time.Duration
	// Login is the game's own way in. It gets the JSON that a client sent as
	// "custom". The text of its error is shown to the player.
	Login func(ctx context.Context, credentials json.RawMessage) (Identity, error)

	// Cluster makes the server one node of a realm. Dir then has no default: a node
	// without one takes its content from the others.
	Cluster Cluster

	// Log defaults to slog.Default().
	Log *slog.Logger
}

// Identity is a player whom a game's own login vouches for.
type Identity struct {
	ID   string // the same at every login, and never another player's
	Name string
}

var realmName = regexp.MustCompile(`^[\pL\pN][\pL\pN\pM ._'-]{0,63}$`)

// settle fills in the defaults, and checks what it can without touching anything.
func (c *Config) settle() (err error) {
	if c.Dir != "" || c.Cluster == nil {
		c.Dir = filepath.Clean(cmp.Or(c.Dir, "my-world"))
	} else if c.DB == "" {
		return errors.New("a node with no folder needs a file of its own; name one with --db")
	}
	c.HTTP, c.UDP = cmp.Or(c.HTTP, "127.0.0.1:8080"), cmp.Or(c.UDP, "127.0.0.1:7777")
	c.Realm, c.Log = cmp.Or(c.Realm, "main"), cmp.Or(c.Log, slog.Default())
	if c.DB == "" {
		beside := c.Dir
		if base := filepath.Base(beside); base == "." || base == ".." {
			if beside, err = filepath.Abs(beside); err != nil {
				return err
			}
		}
		c.DB = beside + ".db"
	}
	if c.PublicURL, err = baseURL("--public-url", c.PublicURL); err != nil {
		return err
	}
	if c.Gateway, err = baseURL("--gateway", c.Gateway); err != nil {
		return err
	}
	c.Origins = slices.Clone(c.Origins)
	for i, origin := range c.Origins {
		if origin == "*" {
			continue
		}
		if c.Origins[i] = originOf(origin); c.Origins[i] == "" {
			return fmt.Errorf("--allow-origin %q is not like https://example.com, or *", origin)
		}
	}
	switch {
	case !realmName.MatchString(c.Realm):
		return fmt.Errorf("--realm %q must be up to 64 letters, digits, spaces, dots and dashes", c.Realm)
	case (c.TLSCert == "") != (c.TLSKey == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case c.GuestLife < 0:
		return errors.New("--guest-life cannot be negative")
	case c.History < 0:
		return errors.New("--history cannot be negative")
	case c.SendRate < 0 || c.SendRate > live.MaxSendRate:
		return fmt.Errorf("--send-rate must be from 1 to %d, or 0 to fall as the realm fills, and not %d", live.MaxSendRate, c.SendRate)
	case c.AdvertiseUDP != "" && !isHostPort(c.AdvertiseUDP):
		return fmt.Errorf("--advertise-udp %q is not like example.com:7777 or [2001:db8::1]:7777", c.AdvertiseUDP)
	case c.AdminToken != strings.TrimSpace(c.AdminToken):
		return errors.New("--admin-token cannot start or end with white space, which HTTP drops")
	case c.Gateway != "" && c.RealmSecret == "" && c.AdminToken == "":
		return errors.New("--gateway needs --realm-secret: the gateway's own, or else its admin token")
	case c.Gateway != "" && (c.Login != nil || c.NoGuests || c.NoRegistration):
		return errors.New("with --gateway, the ways to log in are set at that gateway, and not here")
	}
	return nil
}

func isHostPort(address string) bool {
	host, port, err := net.SplitHostPort(address)
	number, portErr := strconv.ParseUint(port, 10, 16)
	return err == nil && portErr == nil && host != "" && number != 0
}

// baseURL checks a URL that routes will be added to. It may be empty.
func baseURL(flag, text string) (string, error) {
	web := strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
	if text != "" && (!web || originOf(text) == "" || strings.ContainsAny(text, "?#")) {
		return "", fmt.Errorf("%s must be like https://example.com or http://10.0.0.5:8080", flag)
	}
	return strings.TrimRight(text, "/"), nil
}

// originOf returns a URL's origin as a browser writes it, or "".
func originOf(text string) string {
	u, err := url.Parse(strings.ToLower(text))
	if err != nil || u.Scheme == "" || u.Hostname() == "" || u.User != nil {
		return ""
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, defaultPort)
}

func parseProxies(list []string) (proxies []netip.Prefix, err error) {
	for _, text := range list {
		network, err := netip.ParsePrefix(text)
		if address, addressErr := netip.ParseAddr(text); addressErr == nil {
			network, err = address.Unmap().Prefix(address.Unmap().BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("--trusted-proxy %q is not like 10.0.0.5 or 10.0.0.0/8", text)
		}
		proxies = append(proxies, network)
	}
	return proxies, nil
}
