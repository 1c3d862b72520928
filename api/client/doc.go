// Package client is the Go SDK: it logs in, keeps a cache of a world's maps, moves
// a player and watches the others.
//
//	c := client.New("http://127.0.0.1:8080")
//	conn, err := c.Play(ctx, "Ada", client.Options{})
//	if err != nil {
//		return err
//	}
//	defer conn.Close()
//	conn.Steer(world.Point{X: 5})
//	for _, e := range conn.Entities() {
//		fmt.Println(e.Name, e.Position)
//	}
//
// A [Client] is a login, a [Conn] a character in the world, and a [Cache] the
// zones that it has seen. The package links neither bbolt nor Echo.
package client
