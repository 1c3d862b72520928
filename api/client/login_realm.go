package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/everacre/everacre/world"
)

// Realm is a world that a gateway lists.
type Realm struct {
	Name    string `json:"name"`
	URL     string `json:"url"`
	Players int    `json:"players"`
}

// Character is one of an account's characters in a realm.
type Character struct {
	ID   world.ID `json:"id"`
	Name string   `json:"name"`
	Map  string   `json:"map"`
	X    float64  `json:"x"`
	Y    float64  `json:"y"`
}

type realmPass struct {
	Pass      string `json:"pass"`
	URL       string `json:"url"`
	ExpiresIn int    `json:"expires_in"`

	realm          string
	renew, expires time.Time
}

// Realms lists the realms that are online.
func (c *Client) Realms(ctx context.Context) ([]Realm, error) {
	var answer struct{ Realms []Realm }
	err := c.call(ctx, http.MethodGet, c.url, "/v1/realms", "", nil, &answer)
	return answer.Realms, err
}

// Pass returns the realm's URL, and a bearer token for its routes, a game's own
// among them. Ask again for each request: the Client renews it as needed.
func (c *Client) Pass(ctx context.Context) (realmURL, pass string, err error) {
	if realmURL, pass, err = c.homePass(ctx); err != nil {
		return "", "", err
	}
	return c.nodesOf(realmURL).URL(), pass, nil
}

// homePass is Pass, with a URL that stays the same whichever node is in use.
func (c *Client) homePass(ctx context.Context) (realmURL, pass string, err error) {
	c.mu.Lock()
	held, token := c.pass, c.token
	c.mu.Unlock()
	realm := cmp.Or(c.Realm, held.realm)
	if realm != held.realm {
		held = realmPass{}
	}
	if time.Now().Before(held.renew) {
		return held.URL, held.Pass, nil
	}
	fresh, err := c.requestPass(ctx, realm, token)
	if err != nil {
		// While the gateway is down, the old pass serves for as long as it lasts.
		refusal, refused := errors.AsType[*Problem](err)
		if (!refused || refusal.Status >= 500) && time.Now().Before(held.expires) {
			return held.URL, held.Pass, nil
		}
		return "", "", err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.token == token {
		c.pass = fresh
	}
	return fresh.URL, fresh.Pass, nil
}

func (c *Client) requestPass(ctx context.Context, realm, token string) (realmPass, error) {
	if token == "" {
		return realmPass{}, ErrLoggedOut
	}
	if realm == "" {
		realms, err := c.Realms(ctx)
		if err != nil || len(realms) == 0 {
			return realmPass{}, cmp.Or(err, ErrNoRealm)
		}
		realm = realms[0].Name
	}
	var p struct {
		realmPass
		Nodes []string `json:"nodes"`
	}
	p.realm = realm
	asked := time.Now()
	err := c.call(ctx, http.MethodPost, c.url, "/v1/realms/"+url.PathEscape(realm)+"/pass", token, nil, &p)
	if len(p.Nodes) > 0 {
		p.URL = c.url
		c.nodesOf(c.url).Learn(p.Nodes)
	}
	life := time.Duration(p.ExpiresIn) * time.Second
	p.renew, p.expires = asked.Add(life/2), asked.Add(life)
	return p.realmPass, err
}

// Characters lists the account's characters in the realm.
func (c *Client) Characters(ctx context.Context) ([]Character, error) {
	var answer struct{ Characters []Character }
	_, err := c.callRealm(ctx, http.MethodGet, "/v1/characters", nil, &answer)
	return answer.Characters, err
}

// CreateCharacter makes a character in the realm.
func (c *Client) CreateCharacter(ctx context.Context, name string) (character Character, err error) {
	_, err = c.callRealm(ctx, http.MethodPost, "/v1/characters", map[string]string{"name": name}, &character)
	return character, err
}

// CreateCharacterWith also sends options, as JSON, to the game's OnCreate hooks. A
// refusal is a *Problem with the code "refused", and the game's text as its Detail.
func (c *Client) CreateCharacterWith(ctx context.Context, name string, options any) (character Character, err error) {
	_, err = c.callRealm(ctx, http.MethodPost, "/v1/characters", map[string]any{"name": name, "options": options}, &character)
	return character, err
}

// DeleteCharacter removes a character for good.
func (c *Client) DeleteCharacter(ctx context.Context, id world.ID) error {
	_, err := c.callRealm(ctx, http.MethodDelete, fmt.Sprintf("/v1/characters/%d", id), nil, nil)
	return err
}

// CallRealm calls a game's own route, such as "/shop/buy", with a valid pass. It
// sends request as JSON and decodes the answer, and either may be nil. A refusal
// is a *Problem, whose Detail is the text that the route gave to http.Error.
func (c *Client) CallRealm(ctx context.Context, method, path string, request, answer any) error {
	// Joined to the realm's URL, anything else could name another host for the pass.
	if !strings.HasPrefix(path, "/") {
		return fmt.Errorf("a route's path starts with a slash, unlike %q", path)
	}
	_, err := c.callRealm(ctx, method, path, request, answer)
	return err
}

// callRealm is CallRealm, and returns the realm's URL.
func (c *Client) callRealm(ctx context.Context, method, path string, request, answer any) (string, error) {
	for retried := false; ; retried = true {
		realmURL, pass, err := c.homePass(ctx)
		if err != nil {
			return "", err
		}
		err = c.call(ctx, method, realmURL, path, pass, request, answer)
		refusal, refused := errors.AsType[*Problem](err)
		stale := refused && refusal.Code == "bad_pass"
		if stale || err != nil && !refused && !c.nodesOf(realmURL).IsCluster() {
			// The realm may have a new key or a new address: ask the gateway.
			c.mu.Lock()
			c.pass.renew = time.Time{}
			c.mu.Unlock()
		}
		if !stale || retried {
			return realmURL, err
		}
	}
}
