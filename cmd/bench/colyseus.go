package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// colyseus runs the peer's own harness, which has the same movement on the same
// 64 by 64 field.
func (b *bench) colyseus(players int, moves, variant string) work {
	return func(ctx context.Context) (figures, error) {
		harness := filepath.Join(b.shared, "peers", "colyseus", "run")
		if err := need(harness); err != nil {
			return nil, err
		}
		command := exec.CommandContext(ctx, "sh", harness, "--players", fmt.Sprint(players), "--side", fmt.Sprint(crowdSide),
			"--moves", moves, "--variant", variant, "--seconds", fmt.Sprint(max(int(b.measure.Seconds()), 4)))
		command.Stderr = os.Stderr
		output, err := command.Output()
		if err != nil {
			return nil, err
		}
		var r struct {
			Cores  float64 `json:"server_cpu_cores"`
			Client float64 `json:"down_bytes_per_client_s"`
			Mover  float64 `json:"bytes_per_mover_s"`
			Hz     float64 `json:"patch_hz_achieved"`
			MiB    float64 `json:"server_peak_mb"`
		}
		if err := json.Unmarshal(output, &r); err != nil {
			return nil, err
		}
		return figures{"packets": r.Hz, "cores": r.Cores, "client": r.Client, "mover": r.Mover, "MB": r.MiB * (1 << 20) / 1e6}, nil
	}
}
