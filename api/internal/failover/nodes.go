// Package failover lets a client go on with another of a cluster's nodes when one does
// not answer, and says how soon to enter again.
package failover

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	maxNodes = 64

	// A node that is silent is avoided for longer than one that says it cannot serve, so
	// that while a role has no holder, a client turns only among those that live.
	silentPause = 30 * time.Second
	ailingPause = time.Second
)

// Nodes are the servers that answer for one URL. It is safe for concurrent use.
type Nodes struct {
	home string

	mu      sync.Mutex
	urls    []string // home first; none until it is known to be a cluster
	current string
	avoided map[string]time.Time // until when
}

// New returns the nodes of the server at a URL that has no slash at its end.
func New(home string) *Nodes {
	return &Nodes{home: home, current: home, avoided: map[string]time.Time{}}
}

// Learn takes the nodes that a pass or an entry names. It leaves out those that would
// get in the clear what is sent to home by TLS.
func (n *Nodes) Learn(named []string) {
	if len(named) == 0 {
		return
	}
	urls := []string{n.home}
	for _, text := range named[:min(len(named), maxNodes)] {
		text = strings.TrimRight(text, "/")
		u, err := url.Parse(text)
		safe := err == nil && (u.Scheme == "https" || u.Scheme == "http" && !strings.HasPrefix(n.home, "https:"))
		if safe && !slices.Contains(urls, text) {
			urls = append(urls, text)
		}
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.urls = urls
	for node := range n.avoided {
		if !slices.Contains(urls, node) {
			delete(n.avoided, node)
		}
	}
}

// IsCluster reports whether any node has been named.
func (n *Nodes) IsCluster() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.urls != nil
}

// URL returns that of the node in use.
func (n *Nodes) URL() string {
	if order := n.order(); order != nil {
		return order[0]
	}
	return n.home
}

// order lists the nodes, best first, and keeps to the first from then on.
func (n *Nodes) order() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.urls == nil {
		return nil
	}
	now, order := time.Now(), slices.Clone(n.urls)
	if i := slices.Index(order, n.current); i > 0 {
		order = slices.Concat(order[i:], order[:i])
	}
	wait := func(node string) time.Duration { return max(n.avoided[node].Sub(now), 0) }
	slices.SortStableFunc(order, func(a, b string) int { return cmp.Compare(wait(a), wait(b)) })
	n.current = order[0]
	return order
}

func (n *Nodes) avoid(node string, pause time.Duration) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if until := time.Now().Add(pause); until.After(n.avoided[node]) {
		n.avoided[node] = until
	}
}

// Silent notes that a session has timed out. Its entry's WebSocket URL says with which node.
func (n *Nodes) Silent(webSocket string) {
	for _, node := range n.order() {
		if strings.HasPrefix(webSocket, "ws"+strings.TrimPrefix(node, "http")+"/v1/") {
			n.avoid(node, silentPause)
		}
	}
}
