package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// colyseus runs the peer's own harness, which has the same movement on the same
// 64 by 64 field.
func (b *bench) colyseus(players int, moves, variant string) func(context.Context, string) error {
	return func(ctx context.Context, name string) error {
		harness := filepath.Join(b.shared, "peers", "colyseus", "run")
		if _, err := os.Stat(harness); err != nil {
			return fmt.Errorf("there is no %s: %w", harness, errors.ErrUnsupported)
		}
		command := exec.CommandContext(ctx, "sh", harness, "--players", fmt.Sprint(players), "--side", "64",
			"--moves", moves, "--variant", variant, "--seconds", fmt.Sprint(max(int(b.measure.Seconds()), 4)))
		command.Stderr = os.Stderr
		output, err := command.Output()
		if err != nil {
			return err
		}
		var r struct {
			Cores  float64 `json:"server_cpu_cores"`
			Client float64 `json:"down_bytes_per_client_s"`
			Mover  float64 `json:"bytes_per_mover_s"`
			MiB    float64 `json:"server_peak_mb"`
		}
		if err := json.Unmarshal(output, &r); err != nil {
			return err
		}
		b.results.add(name, figures{"cores": r.Cores, "client": r.Client, "mover": r.Mover, "MB": r.MiB * (1 << 20) / 1e6})
		return nil
	}
}
