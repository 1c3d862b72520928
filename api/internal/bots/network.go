package bots

import (
	"math/rand/v2"
	"time"
)

// Network describes a bad network. The zero Network is a perfect one.
type Network struct {
	// RoundTrip is the least delay there and back. Up to Jitter is added each way.
	RoundTrip, Jitter time.Duration
	// Loss and Duplicates are the shares of datagrams, each way, from 0 to 1.
	Loss, Duplicates float64
}

// Carry calls deliver with the delay of each copy of a datagram that arrives.
func (n Network) Carry(random *rand.Rand, deliver func(delay time.Duration)) {
	copies := 1
	if random.Float64() < n.Loss {
		copies = 0
	} else if random.Float64() < n.Duplicates {
		copies = 2
	}
	for range copies {
		deliver(n.RoundTrip/2 + time.Duration(random.Float64()*float64(n.Jitter)))
	}
}
