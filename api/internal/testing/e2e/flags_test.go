package e2e

import (
	"strings"
	"testing"

	"github.com/everacre/everacre/api/internal/testing/apptest"
)

func TestTheSendRateFlagIsChecked(t *testing.T) {
	_, stderr, err := apptest.Run(t, "serve", t.TempDir(), "--send-rate", "21")
	if err == nil || !strings.Contains(stderr, "--send-rate must be from 1 to 20") {
		t.Errorf("got %v: %s", err, stderr)
	}
}
