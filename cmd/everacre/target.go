package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/everacre/everacre/store"
)

// targetFlags name a database, whether or not a server is running on it.
type targetFlags struct {
	DB         string `default:"my-world.db" placeholder:"FILE" help:"The database. If a server holds it, the command goes through that server."`
	URL        string `help:"A running server, in place of --db."`
	AdminToken string `placeholder:"TOKEN" help:"The server's admin token. By default, the one kept beside the database."`
}

// open returns either the database, which the caller closes, or its server.
func (t *targetFlags) open() (*store.Store, *adminClient, error) {
	server := &adminClient{url: t.URL, token: t.AdminToken, http: http.DefaultClient}
	if t.URL == "" {
		db, err := store.OpenExisting(t.DB)
		if !errors.Is(err, store.ErrLocked) {
			return db, nil, err
		}
		url, certificate, secure := strings.Cut(readTrimmed(store.URLFile(t.DB)), "\n")
		if server.url = url; url == "" {
			return nil, nil, fmt.Errorf("another process holds %s; if it is a server, name it with --url", t.DB)
		}
		if secure {
			server.http = pinnedTo(certificate)
		}
	}
	if server.token == "" {
		if server.token = readTrimmed(store.TokenFile(t.DB)); server.token == "" {
			return nil, nil, fmt.Errorf("the server at %s needs its admin token; give it with --admin-token", server.url)
		}
	}
	return nil, server, nil
}

// pinnedTo trusts only the certificate in a file. That stands in for the usual
// checks, since a server's certificate seldom names its loopback address.
func pinnedTo(file string) *http.Client {
	verify := func(state tls.ConnectionState) error {
		data, err := os.ReadFile(file)
		for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
			if bytes.Equal(block.Bytes, state.PeerCertificates[0].Raw) {
				return nil
			}
		}
		return cmp.Or(err, fmt.Errorf("its certificate is not the one in %s; after a renewal, try again in 10 s", file))
	}
	return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true, VerifyConnection: verify}}}
}

// readTrimmed returns "" for a file that cannot be read.
func readTrimmed(path string) string {
	data, _ := os.ReadFile(path)
	return strings.TrimSpace(string(data))
}

// adminClient calls a running server's admin routes.
type adminClient struct {
	url, token string
	http       *http.Client
}

// call sends request as JSON, unless it is nil, and decodes the answer.
func (a *adminClient) call(ctx context.Context, method, path string, request, answer any) error {
	body, err := a.stream(ctx, method, path, request)
	if err != nil {
		return err
	}
	defer body.Close()
	return json.NewDecoder(body).Decode(answer)
}

// stream is call for an answer that the caller reads and closes.
func (a *adminClient) stream(ctx context.Context, method, path string, request any) (io.ReadCloser, error) {
	var payload bytes.Buffer
	if request != nil {
		if err := json.NewEncoder(&payload).Encode(request); err != nil {
			return nil, err
		}
	}
	r, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(a.url, "/")+path, &payload)
	if err != nil {
		return nil, err
	}
	r.Header.Set("Authorization", "Bearer "+a.token)
	r.Header.Set("Content-Type", "application/json")
	response, err := a.http.Do(r)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the server (--url names another address): %w", err)
	}
	if response.StatusCode/100 == 2 {
		return response.Body, nil
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusUnauthorized {
		return nil, fmt.Errorf("%s refused the admin token; give the right one with --admin-token", a.url)
	}
	var problem struct{ Detail string }
	if json.NewDecoder(io.LimitReader(response.Body, 64<<10)).Decode(&problem) != nil || problem.Detail == "" {
		return nil, fmt.Errorf("%s answered %s", a.url, response.Status)
	}
	return nil, errors.New(problem.Detail)
}
