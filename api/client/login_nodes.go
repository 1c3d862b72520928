package client

import (
	"crypto/rand"
	"net/http"
	"strings"

	"github.com/everacre/everacre/api/internal/failover"
)

type nodesByURL map[string]*failover.Nodes

// nodesOf returns the nodes that answer for the gateway's URL, or else for the realm's.
func (c *Client) nodesOf(url string) *failover.Nodes {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.nodes == nil {
		c.nodes = &nodesByURL{}
	}
	if (*c.nodes)[url] == nil {
		gateway := (*c.nodes)[c.url]
		c.nodes = &nodesByURL{c.url: gateway} // the last realm's are forgotten
		(*c.nodes)[url] = failover.New(url)
	}
	return (*c.nodes)[url]
}

// markRepeatable lets a POST that does no harm if carried out twice go on to another node.
func markRepeatable(r *http.Request, path string, request any) {
	fields, _ := request.(map[string]any)
	switch {
	case r.Method != http.MethodPost:
	case path == "/v1/sessions" && fields["custom"] != nil: // the game's credentials may be good only once
	case path == "/v1/sessions", path == "/v1/accounts", path == "/v1/characters":
		r.Header.Set("Idempotency-Key", rand.Text())
	case path == "/v1/edits",
		strings.HasPrefix(path, "/v1/realms/") && strings.HasSuffix(path, "/pass"),
		strings.HasPrefix(path, "/v1/characters/") && strings.HasSuffix(path, "/enter"):
		r.Header["Idempotency-Key"] = nil // not sent
	}
}
