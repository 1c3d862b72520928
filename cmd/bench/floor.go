package main

// traffic is a server's datagrams: how many in a second, and their mean size.
type traffic struct {
	Clients                int
	Sent, SentSize         int
	Received, ReceivedSize int
	Ports                  []int // of the clients' sockets
}
