package gateway

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"github.com/everacre/everacre/api/internal/body"
)

// A realm and its gateway prove themselves to each other by signing each report
// and each reply with a secret that neither sends. A reply's signature covers
// the report's, so an old reply is of no use.
const (
	ReportPath      = "/v1/realm-reports"
	SignatureHeader = "X-Everacre-Signature"

	maxClockGap   = time.Minute
	maxReply      = 16 << 20
	reportTimeout = 5 * time.Second
)

func sign(secret, purpose string, content []byte) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(purpose + "\n"))
	mac.Write(content)
	return hex.EncodeToString(mac.Sum(nil))
}

func verify(secret, purpose string, content []byte, signature string) bool {
	return secret != "" && hmac.Equal([]byte(signature), []byte(sign(secret, purpose, content)))
}

func wrongSecret(who string) error {
	return body.Problemf(http.StatusUnauthorized, "wrong_secret",
		"the %s does not know the secret; give the gateway and its realms the same --realm-secret", who)
}

// Remote is the Link to a gateway in another process.
type Remote struct{ URL, Secret string }

// Exchange implements Link.
func (r *Remote) Exchange(ctx context.Context, report Report) (reply Reply, err error) {
	content, err := json.Marshal(report)
	if err != nil {
		return reply, err
	}
	ctx, cancel := context.WithTimeout(ctx, reportTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.URL+ReportPath, bytes.NewReader(content))
	if err != nil {
		return reply, err
	}
	signature := sign(r.Secret, "report", content)
	request.Header.Set("Content-Type", body.JSON)
	request.Header.Set(SignatureHeader, signature)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return reply, body.ReadProblem(response)
	}
	if content, err = io.ReadAll(io.LimitReader(response.Body, maxReply)); err != nil {
		return reply, err
	}
	if !verify(r.Secret, "reply "+signature, content, response.Header.Get(SignatureHeader)) {
		return reply, wrongSecret("gateway")
	}
	return reply, json.Unmarshal(content, &reply)
}

// Answer is the gateway's end of Remote.Exchange.
func (g *Gateway) Answer(ctx context.Context, from netip.Addr, content []byte, signature string) (reply []byte, replySignature string, err error) {
	if !verify(g.Secret, "report", content, signature) {
		return nil, "", wrongSecret("realm")
	}
	var report Report
	if err := json.Unmarshal(content, &report); err != nil || report.Realm == "" || report.URL == "" {
		return nil, "", body.Problemf(http.StatusBadRequest, "bad_request", "the report is unreadable; run the same release on both")
	}
	if gap := g.Now().Sub(report.Sent).Abs(); gap > maxClockGap {
		return nil, "", body.Problemf(http.StatusUnauthorized, "wrong_clock",
			"the clocks of the realm and the gateway differ by %v; set them right", gap.Round(time.Second))
	}
	report.URL = withHost(report.URL, from)
	answer, err := g.Exchange(ctx, report)
	if err != nil {
		return nil, "", err
	}
	reply, err = json.Marshal(answer)
	return reply, sign(g.Secret, "reply "+signature, reply), err
}

// withHost makes a usable URL for a realm that listens on every address.
func withHost(realmURL string, host netip.Addr) string {
	u, err := url.Parse(realmURL)
	if err != nil {
		return realmURL
	}
	if address, err := netip.ParseAddr(u.Hostname()); err == nil && address.IsUnspecified() {
		u.Host = net.JoinHostPort(host.String(), u.Port())
	}
	return u.String()
}
