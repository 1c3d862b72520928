package cluster_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nkeys"

	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/api/internal/testing/clustertest"
)

func run(t *testing.T, args ...string) {
	t.Helper()
	if _, log, err := apptest.Run(t, args...); err != nil {
		t.Fatal(err, log)
	}
}

func TestAReleasedDatabaseBecomesAClusterAndComesBack(t *testing.T) {
	t.Parallel()
	dir, backup := apptest.Copy(t, "../testdata/schema1"), filepath.Join(t.TempDir(), "world.backup")
	packed := must(os.ReadFile(filepath.Join(dir, "world.backup.gz")))
	apptest.WriteFile(t, backup, must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(packed))))))
	lone := filepath.Join(t.TempDir(), "lone.db")
	run(t, "restore", backup, "--db", lone)
	server := apptest.Start(t, "serve", dir, "--db", lone)
	released := admin(t, http.StatusOK, server.URL, "GET /v1/admin/characters", "")
	check(t, server.Stop())
	if strings.Contains(released, `"total":0`) {
		t.Fatal("the fixture has no characters")
	}

	for round := range 2 { // the second is from a node's backup, restored on two machines
		c := clustertest.New(t, 1)
		a, b, twin := c.Add("a", dir), c.Add("b"), c.Add("twin")
		run(t, "restore", backup, "--db", a.DB)
		run(t, "restore", backup, "--db", twin.DB)
		a.Start()
		b.Start()
		twin.Start()
		c.AwaitWell()
		if got := admin(t, http.StatusOK, b.URL, "GET /v1/admin/characters", ""); got != released {
			t.Errorf("round %d: the characters are %s, and were %s", round, got, released)
		}
		admin(t, http.StatusCreated, b.URL, "POST /v1/admin/entities", `{"map":"cellar","kind":"crate"}`)
		backup = filepath.Join(t.TempDir(), "node.backup")
		run(t, "backup", backup, "--db", b.DB)
		awaitSameData(t, c.Nodes...)
		if holder := c.Holder("main"); round == 1 {
			holder.Kill()
			c.AwaitWell(c.Without(holder)...)
			admin(t, http.StatusOK, c.Without(holder)[0].URL, "GET /v1/admin/entities?map=cellar", "")
		}
	}
	run(t, "restore", backup, "--db", lone, "--force")
	server = apptest.Start(t, "serve", dir, "--db", lone)
	if got := admin(t, http.StatusOK, server.URL, "GET /v1/admin/entities?map=cellar", ""); strings.Count(got, "crate") != 2 {
		t.Error(got)
	}
}

func TestANodeThatDoesNotBelongRefusesAndChangesNothing(t *testing.T) {
	t.Parallel()
	dir, c, other := market(t), clustertest.New(t, 1), clustertest.New(t, 1)
	a, b, stranger := c.Add("a", dir).Start(), c.Add("b").Start(), other.Add("stranger", market(t)).Start()
	c.AwaitWell()
	other.AwaitWell()
	check(t, stranger.Stop())
	check(t, b.Stop())
	refuses := func(want, db string, args []string) {
		t.Helper()
		before := must(os.ReadFile(db))
		_, log, err := apptest.Run(t, append(args, "--db", db, "--http", "127.0.0.1:0")...)
		if err == nil || !strings.Contains(log, want) || !bytes.Equal(before, must(os.ReadFile(db))) {
			t.Errorf("wanted %q and the same file; got %v: %s", want, err, log)
		}
	}
	refuses("is of another realm", stranger.DB, b.Args())
	refuses(`is running as "a"`, b.DB, append(b.Args(), "--node", "a"))
	refuses("there is no folder", b.DB, append(b.Args(), "my-world"))
	refuses("NATS has no stream EVERACRE_typo", b.DB, append(b.Args(), "--realm", "typo"))

	check(t, apptest.Start(t, "serve", dir, "--db", b.DB).Stop())
	refuses("has been written outside this cluster", b.DB, b.Args())

	t.Log("NATS is put back to an older state")
	check(t, a.Stop())
	putBack := c.NATS[0].Remember()
	a.Start()
	c.AwaitWell(a)
	check(t, a.Stop())
	putBack()
	refuses("is ahead of its stream", a.DB, a.Args())
}

func TestANewClusterIgnoresTheSnapshotsOfTheOneBefore(t *testing.T) {
	t.Parallel()
	c := clustertest.New(t, 1)
	old := c.Add("old", apptest.Copy(t, "../testdata/my-world")).Start()
	check(t, old.Stop())
	conn := must(nats.Connect(c.NATS[0].URL()))
	defer conn.Close()
	check(t, must(jetstream.New(conn)).DeleteStream(t.Context(), "EVERACRE_main"))
	awaitSameData(t, c.Add("a", market(t)).Start(), c.Add("b").Start())
}

func TestCredentialsAndTLS(t *testing.T) {
	t.Parallel()
	scratch := t.TempDir()
	cert, key := filepath.Join(scratch, "cert.pem"), filepath.Join(scratch, "key.pem")
	apptest.WriteCertificate(t, cert, key)
	secure := fmt.Sprintf("tls {cert_file: %q, key_file: %q, ca_file: %[1]q, verify: true}\nauthorization {user: realm, password: sesame}", cert, key)
	address := clustertest.StartNATS(t, 1, secure)[0].Address
	serve := func(url string, more ...string) []string {
		return append([]string{"serve", market(t), "--node", "a", "--cluster", url}, more...)
	}
	mutual := []string{"--cluster-ca", cert, "--cluster-cert", cert, "--cluster-key", key}
	server := apptest.Start(t, serve("tls://realm:sesame@"+address, mutual...)...)
	enter(t, server.URL, "Ada", "")

	operator, credentials := operatorMode(t)
	enter(t, apptest.Start(t, serve(clustertest.StartNATS(t, 1, operator)[0].URL(), "--cluster-credentials", credentials)...).URL, "Ada", "")

	for want, args := range map[string][]string{
		"Authorization Violation": serve("tls://realm:sesamo@"+address, mutual...),
		"certificate":             serve("tls://realm:sesame@" + address),
		"not like nats://":        serve("nats://realm:sesame@[" + address),
		"no such file":            serve("nats://"+address, "--cluster-credentials", "absent.creds"),
	} {
		if _, log, err := apptest.Run(t, args...); err == nil || !strings.Contains(log, want) || strings.Contains(log+server.Log(), "sesam") {
			t.Errorf("wanted %q and no password; got %v: %s", want, err, log)
		}
	}
}

// operatorMode returns the settings of a server that wants a credentials file, and that file.
func operatorMode(t *testing.T) (settings, credentials string) {
	operator, user := must(nkeys.CreateOperator()), must(nkeys.CreateUser())
	system, account := must(nkeys.CreateAccount()), must(nkeys.CreateAccount())
	systemID, accountID := must(system.PublicKey()), must(account.PublicKey())
	realm := jwt.NewAccountClaims(accountID)
	realm.Limits.DiskStorage, realm.Limits.MemoryStorage = jwt.NoLimit, jwt.NoLimit
	credentials = filepath.Join(t.TempDir(), "realm.creds")
	apptest.WriteFile(t, credentials, must(jwt.FormatUserConfig(must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account)), must(user.Seed()))))
	return fmt.Sprintf("operator: %q\nsystem_account: %q\nresolver: MEMORY\nresolver_preload {%[2]q: %q, %q: %q}",
		must(jwt.NewOperatorClaims(must(operator.PublicKey())).Encode(operator)),
		systemID, must(jwt.NewAccountClaims(systemID).Encode(operator)), accountID, must(realm.Encode(operator))), credentials
}
