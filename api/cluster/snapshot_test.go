package cluster

import (
	"log/slog"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/everacre/everacre/api/internal/testing/clustertest"
)

func TestTheChunksOfAnUploadThatDiedAreDropped(t *testing.T) {
	t.Parallel()
	check := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	m := &member{ctx: t.Context(), names: namesOf("main"), log: slog.New(slog.DiscardHandler)}
	m.config.URLs = []string{clustertest.StartNATS(t, 1, "")[0].URL()}
	check(nil, m.connect())
	defer m.conn.Close()
	check(nil, m.openObjects(1))
	whole, err := m.objects.PutBytes(m.ctx, "whole", []byte("kept"))
	check(nil, err)
	check(m.js.Publish(m.ctx, "$O.everacre_main.C.unfinished", []byte("lost")))
	// The whole object is a chunk and a description.
	for i, before := range []time.Time{time.Now().Add(-time.Hour), time.Now().Add(time.Hour)} {
		check(nil, m.dropUnfinished(m.ctx, []*jetstream.ObjectInfo{whole}, before))
		stream, err := m.js.Stream(m.ctx, "OBJ_everacre_main")
		check(nil, err)
		if got := stream.CachedInfo().State.Msgs; got != uint64(3-i) {
			t.Errorf("%d messages are left, and not %d", got, 3-i)
		}
	}
	check(m.objects.GetBytes(m.ctx, "whole"))
}
