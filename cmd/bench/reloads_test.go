package main

import "testing"

func TestReloadsCanFail(t *testing.T) {
	for found, sound := range map[tally]bool{{7, 7, 200}: true, {7, 0, 200}: false, {7, 7, 199}: false} {
		if err := found.judge(200); (err == nil) != sound {
			t.Errorf("%+v: %v", found, err)
		}
	}
	for figure, sound := range map[string]bool{"samples": true, "disconnects": false, "corrections": false, "wrong": false} {
		if err := judgeReloads(figures{figure: 1}); (err == nil) != sound {
			t.Errorf("%s: %v", figure, err)
		}
	}
}
