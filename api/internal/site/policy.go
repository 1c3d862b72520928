package site

import (
	"net/url"
	"regexp"
	"strings"
)

// plainHost matches what a policy can name. A realm chooses its own URL, and
// must not be able to add a directive with it.
var plainHost = regexp.MustCompile(`^[A-Za-z0-9.-]+(:[0-9]+)?$`)

var plainPath = regexp.MustCompile(`^[A-Za-z0-9._~/-]*$`)

// securityPolicy allows a page its own files, its realms' client modules and
// nothing inline, and lets no string become markup.
func securityPolicy(host string, peers []string) string {
	connect, scripts := []string{"'self'"}, []string{"'self'"}
	if plainHost.MatchString(host) {
		// Older versions of Safari do not count a WebSocket as 'self'.
		connect = append(connect, "ws://"+host, "wss://"+host)
	}
	for _, peer := range peers {
		u, err := url.Parse(peer)
		if err != nil || (u.Scheme != "http" && u.Scheme != "https") {
			continue
		}
		peerHost := u.Host
		if strings.HasPrefix(peerHost, "[") && u.Port() != "" {
			peerHost = "*:" + u.Port() // a policy has no syntax for an IPv6 address
		} else if !plainHost.MatchString(peerHost) {
			continue
		} else if plainPath.MatchString(u.Path) {
			scripts = append(scripts, u.Scheme+"://"+peerHost+strings.TrimRight(u.Path, "/")+"/v1/game/client.js")
		}
		socket := strings.Replace(u.Scheme, "http", "ws", 1)
		connect = append(connect, u.Scheme+"://"+peerHost, socket+"://"+peerHost)
	}
	return "default-src 'none'; script-src " + strings.Join(scripts, " ") + "; style-src 'self'; img-src 'self'; " +
		"connect-src " + strings.Join(connect, " ") + "; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
}
