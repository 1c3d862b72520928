package rest

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/node"
	"github.com/everacre/everacre/api/internal/realm"
)

func (r *realmRoutes) mountCluster() {
	r.echo.GET("/v1/admin/cluster", r.admin(r.cluster))
	r.echo.PUT("/v1/admin/cluster/roles/:role", r.admin(r.moveRole))
}

var errAlone = body.Problemf(http.StatusNotFound, "no_cluster", "this server is not part of a cluster; see serve --cluster")

func (r *realmRoutes) cluster(c echo.Context) error {
	if r.options.Node == nil {
		return errAlone
	}
	return respond(c, http.StatusOK, r.options.Node.Status())
}

func (r *realmRoutes) moveRole(c echo.Context) error {
	n, role := r.options.Node, param(c, "role")
	if n == nil {
		return errAlone
	}
	var in struct {
		Node string `json:"node"`
	}
	if err := decode(c, &in); err != nil {
		return err
	}
	if !slices.ContainsFunc(n.Status().Roles, func(known node.Role) bool { return known.Name == role }) {
		return notFound("there is no role %.64q; GET /v1/admin/cluster lists them", role)
	}
	if !n.Holds(role) {
		return realm.Elsewhere{Role: role}
	}
	if err := n.Move(c.Request().Context(), role, in.Node); errors.Is(err, node.ErrRefused) {
		return body.Problemf(http.StatusConflict, "cannot_move", "%v", err)
	} else if err != nil {
		return body.Problemf(http.StatusServiceUnavailable, "cluster_unavailable", "%v", err)
	}
	return respond(c, http.StatusOK, n.Status())
}

// NodeURLs lists the URLs of a cluster's nodes, or none.
func (s *Server) NodeURLs() []string {
	if s.options.Node == nil {
		return nil
	}
	return s.options.Node.Status().URLs()
}

// nodeOrigins lists those of the pages that a cluster's nodes serve.
func (s *Server) nodeOrigins() (origins []string) {
	for _, text := range s.NodeURLs() {
		if u, err := url.Parse(strings.ToLower(text)); err == nil {
			origin := strings.TrimSuffix(u.Scheme+"://"+u.Host, map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
			origins = append(origins, origin, strings.Replace(origin, "//127.0.0.1:", "//localhost:", 1))
		}
	}
	return origins
}
