package api

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/content/starter"
	"github.com/everacre/everacre/world"
)

type schema struct {
	Ref        string `yaml:"$ref"`
	Type       string
	Required   []string
	Properties map[string]schema
	Items      *schema
}

type operation struct {
	Security  []map[string]any
	Responses map[string]struct {
		Content map[string]struct{ Schema *schema }
	}
}

type description struct {
	operations map[string]operation // by "GET /v1/maps/{map}"
	schemas    map[string]schema
}

func readDescription(t *testing.T) description {
	data, err := os.ReadFile("../docs/openapi.yaml")
	check(t, err)
	var file struct {
		Paths      map[string]struct{ Get, Post, Put, Patch, Delete *operation }
		Components struct{ Schemas map[string]schema }
	}
	check(t, yaml.Unmarshal(data, &file))
	d := description{map[string]operation{}, file.Components.Schemas}
	for route, p := range file.Paths {
		for method, op := range map[string]*operation{"GET": p.Get, "POST": p.Post, "PUT": p.Put, "PATCH": p.Patch, "DELETE": p.Delete} {
			if op != nil {
				d.operations[method+" "+route] = *op
			}
		}
	}
	return d
}

// mismatches lists the ways in which a decoded JSON value departs from a schema.
func (d description) mismatches(at string, v any, s schema) (found []string) {
	if s.Ref != "" {
		s = d.schemas[path.Base(s.Ref)]
	}
	kind := fmt.Sprintf("%T", v)
	switch v := v.(type) {
	case bool:
		kind = "boolean"
	case float64:
		if kind = "number"; s.Type == "integer" && v == float64(int64(v)) {
			kind = "integer"
		}
	case []any:
		kind = "array"
		for i := 0; i < len(v) && s.Items != nil; i++ {
			found = append(found, d.mismatches(at+"[]", v[i], *s.Items)...)
		}
	case map[string]any:
		kind = "object"
		for name, property := range s.Properties {
			if value, ok := v[name]; ok {
				found = append(found, d.mismatches(at+"."+name, value, property)...)
			} else if slices.Contains(s.Required, name) {
				found = append(found, at+" lacks "+name)
			}
		}
	}
	if s.Type != "" && kind != s.Type {
		found = append(found, fmt.Sprintf("%s is %s, not %s", at, kind, s.Type))
	}
	return found
}

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

func TestOpenAPIListsTheRoutesAndTheirGuards(t *testing.T) {
	s, described := runServer(t, New, testConfig(t)), readDescription(t).operations
	mounted := slices.DeleteFunc(s.rest.Routes(), func(route string) bool { return strings.HasPrefix(route, "HEAD ") })
	guest := client.New(s.URL())
	check(t, guest.Guest(t.Context()))
	_, pass, err := guest.Pass(t.Context())
	check(t, err)
	keys := map[string]string{"none": "", "token": guest.Token(), "pass": pass, "admin": apptest.AdminToken}

	for route, op := range described {
		i := slices.Index(mounted, pathParameter.ReplaceAllString(route, ":$1"))
		if i < 0 {
			t.Errorf("%s is described, but not mounted", route)
			continue
		}
		mounted = slices.Delete(mounted, i, i+1)
		if len(op.Security) != 1 {
			if strings.Contains(route, "/admin/") {
				t.Errorf("%s is described as open", route)
			}
			continue
		}
		for name, key := range keys {
			if _, right := op.Security[0][name]; !right {
				s.expect(401, pathParameter.ReplaceAllString(route, "1"), key, "")
			}
		}
	}
	if len(mounted) > 0 {
		t.Errorf("mounted, but not described: %v", mounted)
	}
}

func TestOpenAPIDescribesTheAnswers(t *testing.T) {
	config := testConfig(t)
	check(t, starter.Write(config.Dir))
	files{"world.yaml": "tables: odds.csv\n", "odds.csv": "id,odds\nrain,3\n"}.save(t, config.Dir)
	config.Game = &world.Game{}
	world.NewTable[struct{}]("odds").Share(config.Game)
	s, d := runServer(t, New, config), readDescription(t)
	unvisited := maps.Clone(d.operations)
	values := map[string]any{"{map}": "village", "{x}": 0, "{y}": 0, "{revision}": 1, "{realm}": "main", "{name}": "heap", "{table}": "odds"}
	call := func(route, bearer, content string) (answer map[string]any) {
		t.Helper()
		delete(unvisited, route)
		filled := pathParameter.ReplaceAllStringFunc(route, func(name string) string { return fmt.Sprint(values[name]) })
		status, text := apptest.Request(t, s.URL(), filled+"?map=village&x=0&y=0&width=9&height=9", bearer, content)
		response, described := d.operations[route].Responses[fmt.Sprint(status)]
		if !described || status/100 != 2 {
			t.Fatalf("%s answered %d: %s", route, status, text)
		}
		if want := response.Content["application/json"].Schema; want != nil {
			check(t, json.Unmarshal([]byte(text), &answer))
			for _, mismatch := range d.mismatches(route+": answer", answer, *want) {
				t.Error(mismatch)
			}
		}
		return answer
	}
	const admin = apptest.AdminToken
	call("POST /v1/sync", "", `{"map":"village","zones":[{"x":0,"y":0}]}`)
	call("POST /v1/admin/maps/{map}/rollback", admin, `{"revision":1}`)
	call("POST /v1/admin/tables/{table}/rollback", admin, `{"revision":1}`)
	call("POST /v1/accounts", "", `{"name":"Ada","password":"old password"}`)
	account := call("POST /v1/sessions", "", `{"name":"Ada","password":"old password"}`)
	token := account["token"].(string)
	call("GET /v1/accounts/me", token, "")
	call("PUT /v1/accounts/me/password", token, `{"old_password":"old password","password":"new password"}`)
	pass := call("POST /v1/realms/{realm}/pass", token, "")["pass"].(string)

	values["{id}"] = call("POST /v1/characters", pass, `{"name":"Ada"}`)["id"]
	call("GET /v1/characters", pass, "")
	call("PATCH /v1/admin/maps/{map}/cells", admin, `{"cells":[{"x":1,"y":1,"solid":true},{"x":2,"y":1,"solid":false}]}`)
	call("GET /v1/admin/maps/{map}/edits", admin, "")
	call("POST /v1/edits", pass, `{"map":"village","zones":[{"x":0,"y":0}]}`)
	call("POST /v1/characters/{id}/enter", pass, "")
	call("POST /v1/admin/players/{id}/kick", admin, "")
	call("POST /v1/admin/players/{id}/ban", admin, "")
	character := values["{id}"]
	values["{id}"] = account["id"]
	call("PUT /v1/admin/accounts/{id}/ban", admin, `{"seconds":60}`)
	call("GET /v1/admin/accounts", admin, "")
	call("DELETE /v1/admin/accounts/{id}/ban", admin, "")
	values["{id}"] = character
	call("DELETE /v1/characters/{id}", pass, "")
	call("DELETE /v1/accounts/me", token, `{"password":"new password"}`)
	call("DELETE /v1/sessions/current", call("POST /v1/sessions", "", `{"guest":true}`)["token"].(string), "")

	values["{id}"] = call("POST /v1/admin/entities", admin, `{"map":"village","x":30,"y":26,"components":{"a":1}}`)["id"]
	call("PATCH /v1/admin/entities/{id}", admin, `{"x":31}`)
	call("GET /v1/admin/entities/{id}", admin, "")
	call("DELETE /v1/admin/entities/{id}", admin, "")

	// These have no JSON that a client reads, and tests of their own.
	for _, route := range []string{"GET /v1/events", "GET /v1/live", "GET /v1/game/client.js", "GET /v1/assets/{hash}", "POST /v1/realm-reports"} {
		delete(unvisited, route)
	}
	// These need a cluster, whose tests call them.
	delete(unvisited, "GET /v1/admin/cluster")
	delete(unvisited, "PUT /v1/admin/cluster/roles/{role}")
	for route := range unvisited {
		call(route, admin, "")
	}
}
