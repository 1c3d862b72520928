package memo

import (
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func bySize(v int) int { return v - entryOverhead }

func TestManyWhoAskAtOnceShareOneComputation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, release := New[string](1000, bySize), make(chan struct{})
		var computed, answered atomic.Int32
		for range 2000 {
			go func() {
				v, _ := c.Get("a", func() (int, error) {
					computed.Add(1)
					<-release
					return 500, nil
				})
				if v == 500 {
					answered.Add(1)
				}
			}()
		}
		synctest.Wait()
		close(release)
		synctest.Wait()
		if computed.Load() != 1 || answered.Load() != 2000 {
			t.Errorf("computed %d times for %d answers", computed.Load(), answered.Load())
		}
	})
}

func TestWhatIsForgotten(t *testing.T) {
	c := New[string](1000, bySize)
	for i, step := range []struct {
		key      string
		size     int
		err      error
		computes bool
	}{
		{"a", 500, nil, true},
		{"a", 500, nil, false},
		{"huge", 1001, nil, true},
		{"huge", 1001, nil, true},
		{"a", 500, nil, false},
		{"b", 500, errors.New("failed"), true},
		{"b", 500, nil, true},
	} {
		computed := false
		_, err := c.Get(step.key, func() (int, error) {
			computed = true
			return step.size, step.err
		})
		if computed != step.computes || !errors.Is(err, step.err) {
			t.Errorf("step %d: computed %v, error %v", i, computed, err)
		}
	}
}

// A new revision's diff meets a cache that is full of popular, older ones.
func TestAFullCacheKeepsToItsSizeAndTakesWhatIsNew(t *testing.T) {
	const size, room = 10_000, 100
	c, computed := New[int](size*room, bySize), 0
	ask := func(key int) { _, _ = c.Get(key, func() (int, error) { computed++; return size, nil }) }
	for i := range 40 * room {
		ask(i % (2 * room))
	}
	if held := c.results.EstimatedSize(); held > room {
		t.Errorf("it holds %d results", held)
	}
	computed = 0
	for range 1000 {
		ask(-1)
	}
	if computed > 20 {
		t.Errorf("the new result was computed %d times", computed)
	}
}

func TestPanicLeavesNoEntry(t *testing.T) {
	c := New[string](1000, bySize)
	func() {
		defer func() { _ = recover() }()
		_, _ = c.Get("a", func() (int, error) { panic("broken") })
	}()
	if v, err := c.Get("a", func() (int, error) { return 500, nil }); v != 500 || err != nil {
		t.Errorf("got %d, %v", v, err)
	}
}
