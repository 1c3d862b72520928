package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/internal/testing/apptest"
)

// A write that meets the disk's first failure gets 503, and stands unless the
// server then dies. Either way a retry must leave one entity.
func TestARetryAfter503CreatesOnce(t *testing.T) {
	for _, crash := range []bool{false, true} {
		dir := filepath.Join(t.TempDir(), "world")
		server := apptest.Start(t, "serve", dir)
		create := func() int {
			r, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+"/v1/admin/entities",
				strings.NewReader(`{"map":"village","x":30,"y":26,"kind":"reward"}`))
			noError(t, err)
			r.Header = http.Header{"Authorization": {"Bearer " + apptest.AdminToken}, "Idempotency-Key": {"order-7"}}
			response, err := http.DefaultClient.Do(r)
			noError(t, err)
			defer response.Body.Close()
			return response.StatusCode
		}
		restart := func() {
			server.Kill()
			server = apptest.Start(t, "serve", dir)
		}
		addEntity(t, server) // so that nothing else waits to be saved
		freeSpace := failWrites(t, server)
		if status := create(); status != http.StatusServiceUnavailable {
			t.Fatalf("with a full disk: %d", status)
		}
		if crash {
			restart()
		} else {
			freeSpace()
		}
		apptest.Eventually(t, "the retry succeeds", func() bool { return create() == http.StatusCreated })
		restart()
		status := create()
		list := asAdmin(t, 200, server.URL, "GET /v1/admin/entities?map=village", "")
		if n := strings.Count(list, "reward"); n != 1 || status != http.StatusCreated {
			t.Errorf("crash %v: %d entities, and status %d", crash, n, status)
		}
	}
}
