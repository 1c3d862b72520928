package clustertest

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/everacre/everacre/api/internal/node"
	"github.com/everacre/everacre/api/internal/testing/apptest"
)

// Cluster is some NATS servers, and the nodes of one realm.
type Cluster struct {
	NATS  []*NATS
	Nodes []*Node
	t     testing.TB
}

// Node is one of the binary's processes, which keeps its addresses across restarts.
type Node struct {
	*apptest.Process
	Name, URL, DB string

	t     testing.TB
	args  []string
	whole sync.RWMutex
	mend  func()
}

// New starts so many NATS servers, and no node.
func New(t testing.TB, servers int) *Cluster {
	apptest.Binary(t)
	return &Cluster{NATS: StartNATS(t, servers, ""), t: t}
}

// Start starts so many NATS servers and the nodes a, b and c, which all get args, such as a
// folder. It waits until each role has a holder.
func Start(t testing.TB, servers int, args ...string) *Cluster {
	c := New(t, servers)
	for _, name := range []string{"a", "b", "c"} {
		c.Add(name, args...).Launch()
	}
	for _, n := range c.Nodes {
		n.AwaitReady(t)
	}
	c.AwaitWell()
	return c
}

// Add returns a node that is not running yet.
func (c *Cluster) Add(name string, args ...string) *Node {
	address := freeAddress()
	n := &Node{Name: name, URL: "http://" + address, DB: filepath.Join(c.t.TempDir(), name+".db"), t: c.t, mend: func() {}}
	var urls []string
	for _, s := range c.NATS {
		urls = append(urls, "nats://"+newCable(c.t, s.Address, &n.whole).Addr().String())
	}
	n.args = append([]string{"serve", "--cluster", strings.Join(urls, ","), "--node", name, "--db", n.DB, "--http", address}, args...)
	c.t.Cleanup(n.Mend)
	c.Nodes = append(c.Nodes, n)
	return n
}

// Args are those of its command.
func (n *Node) Args() []string { return n.args }

// Launch starts the node.
func (n *Node) Launch() { n.Process = apptest.Launch(n.t, n.args...) }

// Start starts the node, and waits until it serves.
func (n *Node) Start() *Node {
	n.Launch()
	n.AwaitReady(n.t)
	return n
}

// Freeze stops the process until Wake.
func (n *Node) Freeze() { n.signal("STOP") }

// Wake lets a frozen process go on.
func (n *Node) Wake() { n.signal("CONT") }

func (n *Node) signal(name string) {
	if err := exec.Command("sh", "-c", `kill -s "$0" "$1"`, name, strconv.Itoa(n.PID)).Run(); err != nil {
		n.t.Fatal(err)
	}
}

// Cut cuts the node off from NATS until Mend.
func (n *Node) Cut() {
	n.whole.Lock()
	n.mend = sync.OnceFunc(n.whole.Unlock)
}

// Mend undoes Cut.
func (n *Node) Mend() { n.mend() }

// Call sends an admin's request such as "GET /healthz", which may fail. Headers are names and values in turn.
func (n *Node) Call(route, content string, headers ...string) (status int, answer []byte, err error) {
	method, path, _ := strings.Cut(route, " ")
	r, err := http.NewRequest(method, n.URL+path, strings.NewReader(content))
	if err != nil {
		return 0, nil, err
	}
	r.Header.Set("X-Admin-Token", apptest.AdminToken)
	for header := range slices.Chunk(headers, 2) {
		r.Header.Set(header[0], header[1])
	}
	response, err := (&http.Client{Timeout: 20 * time.Second}).Do(r)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}

// Status asks the node about the cluster.
func (n *Node) Status() (s node.Status, err error) {
	_, answer, err := n.Call("GET /v1/admin/cluster", "")
	return s, errors.Join(err, json.Unmarshal(answer, &s))
}

// AwaitWell waits until the nodes, or all, are healthy and agree that each role is with one of them.
func (c *Cluster) AwaitWell(nodes ...*Node) {
	c.t.Helper()
	if len(nodes) == 0 {
		nodes = c.Nodes
	}
	apptest.Eventually(c.t, "the cluster is well", func() bool {
		time.Sleep(40 * time.Millisecond)
		var agreed []node.Role
		for _, n := range nodes {
			s, err := n.Status()
			if health, _, _ := n.Call("GET /healthz", ""); err != nil || health != http.StatusOK || agreed != nil && !slices.Equal(agreed, s.Roles) {
				return false
			}
			agreed = s.Roles
		}
		return !slices.ContainsFunc(agreed, func(r node.Role) bool { return !slices.Contains(nodes, c.Named(r.Node)) })
	})
}

// Named returns nil if there is no such node.
func (c *Cluster) Named(name string) *Node {
	if i := slices.IndexFunc(c.Nodes, func(n *Node) bool { return n.Name == name }); i >= 0 {
		return c.Nodes[i]
	}
	return nil
}

// Without returns the other nodes.
func (c *Cluster) Without(n *Node) []*Node {
	return slices.DeleteFunc(slices.Clone(c.Nodes), func(other *Node) bool { return other == n })
}

// Holder waits until a role has one.
func (c *Cluster) Holder(role string) (holder *Node) {
	c.t.Helper()
	apptest.Eventually(c.t, role+" has a holder", func() bool {
		for _, n := range c.Nodes {
			s, _ := n.Status()
			if slices.ContainsFunc(s.Roles, func(r node.Role) bool { return r.Name == role && r.Node == n.Name }) {
				holder = n
			}
		}
		return holder != nil
	})
	return holder
}

// Move has an operator put a role on a node.
func (c *Cluster) Move(role string, to *Node) {
	c.t.Helper()
	apptest.Eventually(c.t, role+" moves", func() bool {
		status, _, _ := to.Call("PUT /v1/admin/cluster/roles/"+role, `{"node":"`+to.Name+`"}`)
		return status == http.StatusOK
	})
}

// Stream waits until a stream of NATS has a leader, and describes it.
func (c *Cluster) Stream(name string) (info *jetstream.StreamInfo) {
	c.t.Helper()
	var urls []string
	for _, s := range c.NATS {
		urls = append(urls, s.URL())
	}
	apptest.Eventually(c.t, name+" has a leader", func() bool {
		conn, err := nats.Connect(strings.Join(urls, ","))
		if err != nil {
			return false
		}
		defer conn.Close()
		js, _ := jetstream.New(conn) // it fails only for options
		ctx, cancel := context.WithTimeout(c.t.Context(), time.Second)
		defer cancel()
		stream, err := js.Stream(ctx, name)
		if err != nil {
			return false
		}
		info = stream.CachedInfo()
		return len(c.NATS) == 1 || info.Cluster.Leader != ""
	})
	return info
}

// Leader returns the NATS server that leads the realm's stream, once the others are in step with it.
func (c *Cluster) Leader() (leader *NATS) {
	c.t.Helper()
	apptest.Eventually(c.t, "the stream's replicas are current", func() bool {
		group := c.Stream("EVERACRE_main").Cluster
		leader = c.NATS[slices.IndexFunc(c.NATS, func(s *NATS) bool { return s.Name == group.Leader })]
		return !slices.ContainsFunc(group.Replicas, func(p *jetstream.PeerInfo) bool { return !p.Current })
	})
	return leader
}
