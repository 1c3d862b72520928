package content

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// BenchmarkSave reads one saved map, the sample game's largest, among few maps
// and among ten times as many. It leaves out the wait for quiet and the storing.
func BenchmarkSave(b *testing.B) {
	for _, copies := range []int{1, 10} {
		b.Run(fmt.Sprint(12*copies, "maps"), func(b *testing.B) {
			dir, game := b.TempDir(), shared(b, "mana")
			must(b, os.CopyFS(dir, os.DirFS(game)))
			for i := 1; i < copies; i++ {
				must(b, os.CopyFS(filepath.Join(dir, fmt.Sprint("maps", i)), os.DirFS(filepath.Join(game, "maps"))))
			}
			const file = "maps/099-8.tmx"
			text, err := os.ReadFile(filepath.Join(dir, file))
			must(b, err)
			sink := &bench{maps: map[string]*Map{}}
			l := newLibrary(dir, nil, sink)
			l.update(time.Now(), l.folder.Scan())
			for b.Loop() {
				text, sink.calls = append(text, '\n'), nil
				clear(sink.maps)
				must(b, os.WriteFile(filepath.Join(dir, file), text, 0o644))
				l.update(time.Now(), l.folder.Refresh([]string{file}, false))
				equal(b, "published", sink.calls, []string{stem(file)})
			}
		})
	}
}
