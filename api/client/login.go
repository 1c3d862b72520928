package client

import (
	"bytes"
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/everacre/everacre/api/internal/body"
)

const (
	maxLoginAnswer = 4 << 20
	loginTimeout   = 60 * time.Second
)

// Problem is a server's refusal. Its Detail is fit to show to a player.
type Problem = body.Problem

// Refusals that callers tell apart with errors.Is.
var (
	ErrWrongLogin  error = body.Problemf(http.StatusUnauthorized, "wrong_login", "the name or password is wrong")
	ErrLoggedOut   error = body.Problemf(http.StatusUnauthorized, "logged_out", "log in first")
	ErrBanned      error = body.Problemf(http.StatusForbidden, "banned", "this account is banned")
	ErrNotFound    error = body.Problemf(http.StatusNotFound, "not_found", "there is no such thing")
	ErrNameTaken   error = body.Problemf(http.StatusConflict, "name_taken", "that name is taken")
	ErrRateLimited error = body.Problemf(http.StatusTooManyRequests, "rate_limited", "too many attempts")
	ErrNoRealm     error = body.Problemf(http.StatusServiceUnavailable, "realm_offline", "no realm is online")
)

// Client is one player's login to a server. Set its fields before the first
// call; it is then safe for concurrent use.
//
// Once it has had a pass from a cluster, it goes on with another node when one does
// not answer. A request that may have been carried out is repeated there only if
// that does no harm; any other fails, and the next goes to the other node.
type Client struct {
	// HTTP sends the requests. Nil means http.DefaultClient.
	HTTP *http.Client
	// AdminToken, if set, lifts the server's limits for one address.
	AdminToken string
	// Realm names the realm to play in. Empty means the first that is listed,
	// which the Client then keeps to.
	Realm string

	url string

	mu    sync.Mutex
	token string
	pass  realmPass
	nodes *nodesByURL // a pointer keeps a Client comparable, as it was released
}

// New returns a Client, not yet logged in, for the server or gateway at a URL
// such as "http://127.0.0.1:8080".
func New(url string) *Client {
	if !strings.Contains(url, "://") {
		url = "http://" + url
	}
	return &Client{url: strings.TrimRight(url, "/")}
}

// Token returns the session's token, or "". Keep it secret, and give it to
// SetToken to come back as the same player: a guest has no other way.
func (c *Client) Token() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.token
}

// SetToken resumes the session that Token came from.
func (c *Client) SetToken(token string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.token, c.pass = token, realmPass{realm: c.pass.realm}
}

// Guest logs in as a new guest.
func (c *Client) Guest(ctx context.Context) error {
	return c.startSession(ctx, "/v1/sessions", "", map[string]any{"guest": true})
}

// Register makes an account and logs in to it. A guest becomes that account,
// and keeps its characters.
func (c *Client) Register(ctx context.Context, name, password string) error {
	return c.startSession(ctx, "/v1/accounts", c.Token(), map[string]any{"name": name, "password": password})
}

// LogIn logs in to an account.
func (c *Client) LogIn(ctx context.Context, name, password string) error {
	return c.startSession(ctx, "/v1/sessions", "", map[string]any{"name": name, "password": password})
}

// LogInWith logs in through the game's own login, which gets credentials as JSON.
func (c *Client) LogInWith(ctx context.Context, credentials any) error {
	return c.startSession(ctx, "/v1/sessions", "", map[string]any{"custom": credentials})
}

func (c *Client) startSession(ctx context.Context, path, bearer string, request any) error {
	var answer struct{ Token string }
	if err := c.call(ctx, http.MethodPost, c.url, path, bearer, request, &answer); err != nil {
		return err
	}
	c.SetToken(answer.Token)
	return nil
}

// LogOut ends the session.
func (c *Client) LogOut(ctx context.Context) error {
	return c.endSession(ctx, "/v1/sessions/current", nil)
}

// DeleteAccount removes the account and its characters in every realm, for
// good. The password is ignored for an account that has none.
func (c *Client) DeleteAccount(ctx context.Context, password string) error {
	return c.endSession(ctx, "/v1/accounts/me", map[string]string{"password": password})
}

func (c *Client) endSession(ctx context.Context, path string, request any) error {
	if err := c.call(ctx, http.MethodDelete, c.url, path, c.Token(), request, nil); err != nil {
		return err
	}
	c.SetToken("")
	return nil
}

// ChangePassword sets a new password, and ends the account's other sessions.
func (c *Client) ChangePassword(ctx context.Context, oldPassword, newPassword string) error {
	request := map[string]string{"old_password": oldPassword, "password": newPassword}
	return c.call(ctx, http.MethodPut, c.url, "/v1/accounts/me/password", c.Token(), request, nil)
}

// call sends request as JSON and decodes the answer. Either may be nil.
func (c *Client) call(ctx context.Context, method, url, path, bearer string, request, answer any) (err error) {
	var payload []byte
	if request != nil {
		if payload, err = body.Marshal(body.JSON, request); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout(ctx))
	defer cancel()
	r, err := http.NewRequestWithContext(ctx, method, url+path, bytes.NewReader(payload))
	if err != nil {
		return err
	}
	r.Header.Set("Content-Type", body.JSON)
	if bearer != "" {
		r.Header.Set("Authorization", "Bearer "+bearer)
	}
	if c.AdminToken != "" {
		r.Header.Set("X-Admin-Token", c.AdminToken)
	}
	nodes := c.nodesOf(url)
	if nodes.IsCluster() {
		markRepeatable(r, path, request)
	}
	response, err := nodes.Client(c.HTTP).Do(r) //nolint:bodyclose // ReadResponse closes it
	if err != nil {
		return err
	}
	return body.ReadResponse(response, maxLoginAnswer, answer)
}
