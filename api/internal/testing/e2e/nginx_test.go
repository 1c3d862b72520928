package e2e

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/everacre/everacre/api/internal/testing/apptest"
)

func TestNginx(t *testing.T) {
	t.Parallel()
	nginx, err := exec.LookPath("nginx")
	if err != nil {
		nginx, err = exec.LookPath("/usr/sbin/nginx") // which is on root's PATH only
	}
	if err != nil {
		apptest.Missing(t, "nginx")
	}
	keys := t.TempDir()
	certificate := filepath.Join(keys, "fullchain.pem")
	apptest.WriteCertificate(t, certificate, filepath.Join(keys, "privkey.pem"))
	runNodeTests(t, "nginx", needChromium(t), "EVERACRE_BINARY="+apptest.Binary(t),
		"NGINX="+nginx, "NGINX_KEYS="+keys, "NODE_EXTRA_CA_CERTS="+certificate)
}
