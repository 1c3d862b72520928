//go:build !linux

package main

import (
	"context"
	"errors"
	"time"
)

func measureFloor(context.Context, traffic, time.Duration) (float64, error) {
	return 0, errors.ErrUnsupported
}

func serveFloor(context.Context) error { return errors.ErrUnsupported }
