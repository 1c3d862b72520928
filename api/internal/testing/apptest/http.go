package apptest

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

// Request sends a route such as "GET /healthz" to the server at url. The bearer
// token and the content may be empty.
func Request(t testing.TB, url, route, bearer, content string) (status int, answer string) {
	t.Helper()
	method, path, _ := strings.Cut(route, " ")
	r, err := http.NewRequestWithContext(t.Context(), method, url+path, strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	if bearer != "" {
		r.Header.Set("Authorization", "Bearer "+bearer)
	}
	response, err := (&http.Client{Timeout: Patience}).Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(data)
}

// Expect is Request that ends the test on any status but the given one.
func Expect(t testing.TB, status int, url, route, bearer, content string) string {
	t.Helper()
	got, answer := Request(t, url, route, bearer, content)
	if got != status {
		t.Fatalf("%s: got %d, want %d: %.300s", route, got, status, answer)
	}
	return answer
}
