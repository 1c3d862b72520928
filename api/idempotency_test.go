package api

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/everacre/everacre/api/internal/testing/apptest"
)

const testKey = "Idempotency-Key: 8e03978e-40d5-43e8-bc93-6894a57f9324"

func (s running) newPass() string {
	s.t.Helper()
	token := s.send("POST /v1/sessions", `{"guest":true}`).field(s.t, "token")
	return s.send("POST /v1/realms/main/pass", "", bearer(token)).field(s.t, "pass")
}

func TestARepeatedRequestCreatesOnce(t *testing.T) {
	config := testConfig(t)
	s := runServer(t, New, config)
	guest := s.send("POST /v1/sessions", `{"guest":true}`).field(t, "token")
	requests := []struct{ route, bearer, content, other string }{
		{"POST /v1/admin/entities", apptest.AdminToken, `{"map":"","kind":"sword"}`, `{"map":"","kind":"shield"}`},
		{"POST /v1/characters", s.newPass(), ``, `{"name":"Other"}`},
		{"POST /v1/characters", s.newPass(), `{"name":"Ada"}`, `{"name":"Other"}`},
		{"POST /v1/sessions", "", `{"guest":true}`, ""},
		{"POST /v1/accounts", "", `{"name":"Ada","password":"correct horse"}`, `{"name":"Bo","password":"correct horse"}`},
		{"POST /v1/accounts", guest, `{"name":"Cy","password":"correct horse"}`, ""},
	}
	var first []answer
	for _, r := range requests {
		answers := make([]answer, 3)
		var racing sync.WaitGroup
		for i := range answers {
			racing.Go(func() { answers[i] = s.send(r.route, r.content, bearer(r.bearer), testKey) })
		}
		racing.Wait()
		for _, a := range answers {
			if a.status != answers[0].status || a.status/100 != 2 || !strings.Contains(a.text, answers[0].field(t, "id")) {
				t.Errorf("%s: got %v and %v", r.route, answers[0].text, a.text)
			}
		}
		first = append(first, answers[0])
	}
	s.expect(204, "DELETE /v1/admin/entities/"+first[0].field(t, "id"), apptest.AdminToken, "")
	s.stop()

	s = runServer(t, New, config)
	for i, r := range requests {
		again := s.send(r.route, r.content, bearer(r.bearer), testKey)
		if again.status != first[i].status || again.field(t, "id") != first[i].field(t, "id") ||
			again.header.Get("Location") != first[i].header.Get("Location") {
			t.Errorf("%s after a restart: got %s, want %s", r.route, again.text, first[i].text)
		}
		if strings.Contains(again.text, "token") {
			s.expect(200, "GET /v1/accounts/me", again.field(t, "token"), "")
		}
		if r.other != "" {
			if got := s.send(r.route, r.other, bearer(r.bearer), testKey); got.status != 422 {
				t.Errorf("%s with another body: %d %s", r.route, got.status, got.text)
			}
		}
	}
	s.expect(404, "GET /v1/admin/entities/"+first[0].field(t, "id"), apptest.AdminToken, "")
}

func TestAKeyOpensNoAccount(t *testing.T) {
	s := runServer(t, NewGateway, testConfig(t))
	register := func(name, password, token string) answer {
		return s.send("POST /v1/accounts", fmt.Sprintf(`{"name":%q,"password":%q}`, name, password), bearer(token), testKey)
	}
	register("Ada", testPassword, "")
	if got := register("Ada", "a wrong guess", ""); got.status != 422 {
		t.Errorf("without its password: %d %s", got.status, got.text)
	}
	register("Bo", testPassword, s.send("POST /v1/sessions", `{"guest":true}`, testKey).field(t, "token"))
	if got := s.send("POST /v1/sessions", `{"guest":true}`, testKey); got.status != 422 {
		t.Errorf("a guest that has registered: %d %s", got.status, got.text)
	}
	if got := s.send("POST /v1/sessions", `{"guest":true}`, "Idempotency-Key: 1"); got.status != 400 {
		t.Errorf("a guest's key that anyone could guess: %d %s", got.status, got.text)
	}
}

func TestWhatAKeyMayBe(t *testing.T) {
	s := runServer(t, New, testConfig(t))
	create := func(key, content string) answer {
		return s.send("POST /v1/admin/entities", content, bearer(apptest.AdminToken), "Idempotency-Key: "+key)
	}
	const nowhere = `{"map":""}`
	if refused, mended := create("1", `{"map":"none"}`), create("1", nowhere); refused.status != 400 || mended.status != 201 {
		t.Errorf("a refusal should not use a key up: %d, then %d", refused.status, mended.status)
	}
	if bare, quoted := create("2", nowhere), create(`"2"`, `{ "map": "" }`); bare.text != quoted.text || bare.text == create("3", nowhere).text {
		t.Errorf("got %s and %s", bare.text, quoted.text)
	}
	if longest, over := create(strings.Repeat("k", 255), nowhere), create(strings.Repeat("k", 256), nowhere); longest.status != 201 || over.status != 400 {
		t.Errorf("got %d and %d", longest.status, over.status)
	}
}
