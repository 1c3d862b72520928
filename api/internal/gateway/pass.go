package gateway

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/everacre/everacre/api/internal/body"
)

const (
	passLife   = 5 * time.Minute
	passPrefix = "p1." // the format's version
	maxPass    = 4096
)

var passEncoding = base64.RawURLEncoding.Strict()

// Pass lets one account into one realm for a short while.
type Pass struct {
	Pass      string `json:"pass"`
	URL       string `json:"url"` // empty for the realm in this process
	ExpiresIn int    `json:"expires_in"`

	// Nodes are the URLs of a cluster's nodes, each of which answers every route.
	Nodes []string `json:"nodes,omitempty"`
}

// Holder is who a pass was given to.
type Holder struct {
	Profile
	Session string `json:"session,omitempty"`
	Epoch   uint64 `json:"epoch,omitempty"` // the account's, at that moment
}

// claims is the content of a pass, which is passPrefix, the claims' JSON, a dot
// and an Ed25519 signature of what precedes the dot.
type claims struct {
	Holder
	Realm   string `json:"realm"`
	Expires int64  `json:"expires"` // Unix seconds
}

// Pass signs a pass for a token's account.
func (g *Gateway) Pass(token, realmName string) (Pass, error) {
	a, session, err := g.authenticate(token)
	if err != nil {
		return Pass{}, err
	}
	if err := g.passes.Take(a.ID, g.Now()); err != nil {
		return Pass{}, err
	}
	url, err := g.realmURL(realmName)
	if err != nil {
		return Pass{}, err
	}
	g.touch(token, &a, session)
	holder := Holder{profileOf(&a), sessionID(a.Sessions[session]), a.Epoch}
	content, err := json.Marshal(claims{holder, realmName, g.Now().Add(passLife).Unix()})
	signed := passPrefix + passEncoding.EncodeToString(content)
	pass := signed + "." + passEncoding.EncodeToString(ed25519.Sign(g.key, []byte(signed)))
	return Pass{Pass: pass, URL: url, ExpiresIn: int(passLife / time.Second)}, err
}

func badPass(format string, args ...any) error {
	return body.Problemf(http.StatusUnauthorized, "bad_pass", format+"; get one from POST /v1/realms/{realm}/pass", args...)
}

// readPass returns the holder of a pass that key signed for a realm.
func readPass(pass string, key ed25519.PublicKey, realm string, now time.Time) (Holder, error) {
	dot := strings.LastIndexByte(pass, '.')
	if !strings.HasPrefix(pass, passPrefix) || dot < len(passPrefix) || len(pass) > maxPass {
		return Holder{}, badPass("this route needs a pass as its bearer token")
	}
	signature, err := passEncoding.DecodeString(pass[dot+1:])
	if err != nil || !ed25519.Verify(key, []byte(pass[:dot]), signature) {
		return Holder{}, badPass("the pass was not signed by this realm's gateway")
	}
	var c claims
	content, err := passEncoding.DecodeString(pass[len(passPrefix):dot])
	switch {
	case err != nil || json.Unmarshal(content, &c) != nil:
		return Holder{}, badPass("the pass is unreadable")
	case c.Realm != realm:
		return Holder{}, badPass("the pass is for the realm %q, and this is %q", c.Realm, realm)
	case now.Unix() >= c.Expires:
		return Holder{}, badPass("the pass has expired")
	}
	return c.Holder, nil
}
