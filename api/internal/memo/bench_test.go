package memo

import "testing"

func BenchmarkHit(b *testing.B) {
	c := New[[2]int](64<<20, bySize)
	for i := 0; b.Loop(); i++ {
		_, _ = c.Get([2]int{i % 1000}, func() (int, error) { return 500, nil })
	}
}

// Each Conn of the Go SDK may have a cache of its own.
func BenchmarkNew(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		_, _ = New[int](64<<20, bySize).Get(1, func() (int, error) { return 500, nil })
	}
}
