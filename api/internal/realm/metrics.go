package realm

import (
	"io"
	"sync/atomic"

	"github.com/VictoriaMetrics/metrics"
)

var secondsBuckets = []float64{
	.0001, .00025, .0005, .001, .002, .003, .005, .0075, .01, .0125, .015, .02, .025, .035, .05, .1, .25, .5, 1, 5,
}

func (r *Realm) register(set *metrics.Set) {
	r.tickSeconds = set.NewPrometheusHistogramExt("everacre_tick_seconds", secondsBuckets)
	r.saveSeconds = set.NewPrometheusHistogramExt("everacre_checkpoint_seconds", secondsBuckets)
	stats := &r.totals
	set.NewGauge("everacre_players", func() float64 { return float64(r.Connections()) })
	set.NewGauge("everacre_sessions", func() float64 { return float64(stats.Sessions.Load()) })
	set.RegisterMetricsWriter(func(w io.Writer) {
		var corrections, resets atomic.Uint64
		for run := range r.runners {
			corrections.Add(run.shard.Stats.Corrections.Load())
			resets.Add(run.shard.Stats.Resets.Load())
		}
		for _, c := range []struct {
			name  string
			total *atomic.Uint64
		}{
			{"received_bytes", &stats.BytesIn}, {"sent_bytes", &stats.BytesOut},
			{"received_packets", &stats.PacketsIn}, {"sent_packets", &stats.PacketsOut},
			{"resent_packets", &stats.Resends}, {"refused_datagrams", &stats.Refused},
			{"corrections", &corrections}, {"fresh_states", &resets},
			{"missed_broadcasts", &stats.MissedBroadcast}, {"expired_sessions", &stats.Expired},
		} {
			metrics.WriteCounterUint64(w, "everacre_"+c.name+"_total", c.total.Load())
		}
	})
}
