package main

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
)

func init() { register[versionCommand]("version", "Print this build's version.") }

type versionCommand struct {
	JSON bool `help:"Print one JSON object."`
}

func (c *versionCommand) Run(_ context.Context, out *output) error {
	version, platform := "(devel)", runtime.GOOS+"/"+runtime.GOARCH
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	if c.JSON {
		return out.JSON(map[string]string{"version": version, "go": runtime.Version(), "platform": platform})
	}
	_, err := fmt.Fprintln(out.Stdout, "everacre", version, runtime.Version(), platform)
	return err
}
